//! Asks rustc whether the code that a bundle instantiates holds the path of one of its types.

use std::fs;

use anyhow::Result;
use cargo_metadata::Edition;
use differences::PathSource;
use project::cargo::Project;
use project::rustc::Run;
use project::work_folder::WorkFolder;

use crate::toolchain::Toolchain;

/// What the bundle is compiled as, so that paths into it stand out.
const CRATE: &str = "xtask_probe";

/// LLVM's text, in which a comment names each function and each call, and a path is a constant.
pub struct CompiledCode(String);

impl CompiledCode {
    /// A text that does not compile has no code, and is left for verification to explain.
    pub fn of(
        project: &Project,
        toolchain: &Toolchain,
        text: &str,
        edition: Edition,
        cfgs: &[String],
    ) -> Result<Self> {
        let folder = WorkFolder::claim(&project.work_folder("verify"))?;
        let source = folder.path().join("probe.rs");
        let code = source.with_extension("ll");
        fs::write(&source, text)?;
        let mut rustc = toolchain.rustc();
        rustc.arg(&source).args(&toolchain.linking);
        rustc.args(["--crate-name", CRATE, "--edition", edition.as_str()]);
        rustc.args(cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        // Only this mangling keeps the type arguments in a function's name.
        rustc.args(["-Csymbol-mangling-version=v0", "-Cdebug-assertions=off"]);
        rustc.args(["--emit=llvm-ir", "-o"]).arg(&code);
        let report = Run::start(rustc, source.with_extension("json"))?.finish()?;
        if !report.status.success() {
            return Ok(Self(String::new()));
        }
        Ok(Self(fs::read_to_string(code)?))
    }

    pub fn has_path_from(&self, source: PathSource) -> bool {
        let prefix = format!("{CRATE}::");
        let names_a_type =
            |line: &str| line.contains(" core::any::type_name") && line.contains(&prefix);
        match source {
            PathSource::TypeName => self.0.lines().any(names_a_type),
            PathSource::Debug => {
                let constants = self
                    .0
                    .lines()
                    .filter(|it| it.starts_with('@') && it.contains(&prefix));
                let paths: Vec<&str> = constants.filter_map(|it| it.split(' ').next()).collect();
                let mut lines = self.0.split("\n}\n").flat_map(lines_if_debug);
                lines.any(|line| names_a_type(line) || paths.iter().any(|it| line.contains(it)))
            }
        }
    }
}

/// The lines of `function` if it is a `Debug::fmt`, and otherwise none.
fn lines_if_debug(function: &str) -> impl Iterator<Item = &str> {
    let names_debug =
        |line: &str| line.starts_with("; <") && line.ends_with(" as core::fmt::Debug>::fmt");
    function.lines().skip_while(move |it| !names_debug(it))
}
