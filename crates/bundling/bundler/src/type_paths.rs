//! Asks rustc whether any `Debug` that the bundle instantiates holds the path of one of its types.

use std::fs;

use anyhow::Result;
use cargo_metadata::Edition;
use project::cargo::Project;
use project::rustc::Run;
use project::work_folder::WorkFolder;

use crate::toolchain::Toolchain;

/// What the bundle is compiled as, so that paths into it stand out.
const CRATE: &str = "xtask_probe";

/// A text that does not compile has none, and is left for verification to explain.
pub fn are_formatted(
    project: &Project,
    toolchain: &Toolchain,
    text: &str,
    edition: Edition,
    cfgs: &[String],
) -> Result<bool> {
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
    Ok(report.status.success() && has_path_in_debug(&fs::read_to_string(code)?))
}

/// In LLVM's text a comment names each function and each call, and a path is a constant.
fn has_path_in_debug(code: &str) -> bool {
    let prefix = format!("{CRATE}::");
    let has_path = |line: &&str| line.contains(&prefix);
    let constants = code.lines().filter(|it| it.starts_with('@'));
    let paths: Vec<&str> = constants
        .filter(has_path)
        .filter_map(|it| it.split(' ').next())
        .collect();
    let names_debug =
        |line: &str| line.starts_with("; <") && line.ends_with(" as core::fmt::Debug>::fmt");
    let gives_path = |line: &str| {
        line.contains(" core::any::type_name") && has_path(&line)
            || paths.iter().any(|it| line.contains(it))
    };
    code.split("\n}\n").any(|function| {
        let mut debug_body = function.lines().skip_while(|it| !names_debug(it));
        debug_body.any(gives_path)
    })
}
