//! Compiles a bundle with plain rustc, as a judge would.

mod compiler;
mod site_crates;

pub use site_crates::SiteCrate;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{anyhow, Error, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use editions::BOXED_SLICES;
use itertools::Itertools;
use project::cargo::{Binary, CrateId, Project};
use project::origin::Origin;
use project::work_folder::WorkFolder;

use self::compiler::{Compiler, Run};
use crate::options::Options;
use crate::product::Bundle;

const MAX_ERRORS_SHOWN: usize = 3;
const TOO_NEW_LINT: &str = "clippy::incompatible_msrv";

/// Why a bundle is compiled.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Only to see that it compiles and links.
    Check,
    /// To run it, optimised.
    Run,
}

/// A run of rustc on a bundle. Dropping it stops the compiler.
pub struct Compilation {
    rustc: Run,
    /// Looks for what is too new for the site, where the site's compiler is not at hand.
    clippy: Option<Run>,
    compiler: Compiler,
    folder: WorkFolder,
}

/// A bundle that rustc has accepted. Its executable lasts as long as this value.
pub struct Compiled {
    /// What the bundle uses that the site's compiler lacks.
    pub warnings: Vec<String>,
    folder: WorkFolder,
}

impl Compiled {
    /// The program.
    pub fn executable(&self) -> PathBuf {
        executable_in(self.folder.path())
    }
}

impl Compilation {
    pub(crate) fn start(
        project: &Project,
        binary: Binary,
        options: &Options,
        bundle: &Bundle,
        purpose: Purpose,
    ) -> Result<Self> {
        let folder = WorkFolder::claim(&project.work_folder("verify"))?;
        let source = folder.path().join(format!("{}.rs", binary.name()));
        std::fs::write(&source, &bundle.text)?;

        let crates_for = |compiler: &Compiler| {
            let (crates, scratch) = (&bundle.site_crates, folder.path());
            site_crates::build(crates, project, compiler, purpose, scratch)
        };
        let mut compiler = Compiler::choose(options, binary.folder())?;
        let mut linking = crates_for(&compiler);
        // The project's versions of the site's crates may be too new for the site's compiler.
        if linking.is_err() && compiler.site_version.is_some() {
            compiler = Compiler::of_project(binary.folder());
            linking = crates_for(&compiler);
        }
        let linking = linking?;
        let on_bundle = |mut command: Command| {
            command.args(["--error-format=json", "--edition", bundle.edition.as_str()]);
            command
                .arg("-Cdebug-assertions=off")
                .args(&linking)
                .arg(&source);
            command
        };

        let mut rustc = on_bundle(compiler.command());
        rustc.arg("-o").arg(executable_in(folder.path()));
        if purpose == Purpose::Run {
            // Optimising takes most of a run, and little of a bundle changes between two runs.
            let mut incremental = OsString::from("-Cincremental=");
            incremental.push(project.work_folder("incremental"));
            rustc.args(["-O", "-Ccodegen-units=16"]).arg(incremental);
        }
        if !bundle.downgraded.is_empty() {
            rustc.args(["--force-warn", BOXED_SLICES]);
        }
        let rustc = Run::start(rustc, folder.path().join("rustc.json"))?;

        let is_stand_in = compiler.site_version.is_none() && options.rustc.is_none();
        let version = options.site.rust.as_ref().filter(|_| is_stand_in);
        let clippy = version.and_then(|version| {
            let configuration = format!("msrv = {version:?}\n");
            std::fs::write(folder.path().join("clippy.toml"), configuration).ok()?;
            let mut clippy = on_bundle(compiler.clippy());
            clippy.env("CLIPPY_CONF_DIR", folder.path());
            clippy.args(["--cap-lints=allow", "--force-warn", TOO_NEW_LINT]);
            clippy
                .args(["--emit=metadata", "--out-dir"])
                .arg(folder.path());
            Run::start(clippy, folder.path().join("clippy.json")).ok()
        });
        Ok(Self {
            rustc,
            clippy,
            compiler,
            folder,
        })
    }

    /// Waits for rustc's opinion of `bundle`, the one that this was started on.
    ///
    /// # Errors
    ///
    /// If it does not compile, or would run differently in the site's edition.
    pub fn finish(mut self, bundle: &Bundle) -> Result<Compiled> {
        let (status, messages) = self.rustc.wait()?;
        if !status.success() {
            return Err(self.rejection(bundle, status, &messages));
        }
        for diagnostic in diagnostics_in(&messages) {
            let item =
                item_of(&diagnostic, bundle).filter(|(it, _)| bundle.downgraded.contains(it));
            let changes_meaning = lint_of(&diagnostic) == BOXED_SLICES;
            if let Some((_, origin)) = item.filter(|_| changes_meaning) {
                let problem = format!(
                    "this item may run differently in edition {}: {}",
                    bundle.edition, diagnostic.message
                );
                return Err(
                    origin.refusal(problem, "write `.iter()`, or `.into_vec().into_iter()`")
                );
            }
        }
        let advice = self.clippy.as_mut().map(Run::wait).transpose()?;
        let warnings = advice.map(|(_, messages)| too_new_in(&messages, bundle));
        Ok(Compiled {
            warnings: warnings.unwrap_or_default(),
            folder: self.folder,
        })
    }

    fn rejection(&self, bundle: &Bundle, status: ExitStatus, messages: &str) -> Error {
        let errors = diagnostics_in(messages).filter(|it| it.level == DiagnosticLevel::Error);
        let described = errors.take(MAX_ERRORS_SHOWN).map(|error| {
            let origin = item_of(&error, bundle).map(|(_, it)| format!("in the item at {it}:\n"));
            let rendered = error.rendered.as_ref().unwrap_or(&error.message);
            format!("{}{}", origin.unwrap_or_default(), rendered.trim_end())
        });
        let cause = described.reduce(|all, next| all + "\n" + &next);
        let cause = cause.unwrap_or_else(|| messages.trim_end().to_owned());

        let mut remedies = Vec::new();
        if let Some(version) = &self.compiler.site_version {
            remedies.push(format!(
                "this is the site's Rust {version}, so avoid what is newer"
            ));
        }
        if !bundle.downgraded.is_empty() {
            let edition = bundle.edition;
            remedies.push(format!(
                "the judge has only edition {edition}, so avoid what is newer"
            ));
        }
        if !bundle.site_crates.is_empty() {
            remedies.push("if an inlined crate and one of the site's have to share a type, pass --no-site-crates".to_owned());
        }
        remedies.push("if `cargo build --release` accepts the original with this compiler, the fault is probably the bundler's. To get past it, write that item another way; leave its crate to a judge that has it, with --site or --provided; or mend by hand what --no-verify writes".to_owned());
        let remedies = remedies.join("\n  help: ");
        anyhow!("the bundle does not compile ({status})\n{cause}\n  help: {remedies}")
    }
}

fn diagnostics_in(messages: &str) -> impl Iterator<Item = Diagnostic> + '_ {
    messages.lines().flat_map(serde_json::from_str)
}

fn lint_of(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

fn item_of(diagnostic: &Diagnostic, bundle: &Bundle) -> Option<(CrateId, Origin)> {
    let span = diagnostic.spans.iter().find(|span| span.is_primary)?;
    bundle.sources.item_at(span.line_start)
}

/// Clippy's findings, as warnings that point at the original source.
fn too_new_in(messages: &str, bundle: &Bundle) -> Vec<String> {
    let findings = diagnostics_in(messages).filter(|it| lint_of(it) == TOO_NEW_LINT);
    let described = findings.filter_map(|finding| {
        let (_, origin) = item_of(&finding, bundle)?;
        let line = finding.spans.first()?.text.first()?;
        let width = line.highlight_end.saturating_sub(line.highlight_start);
        let code = line
            .text
            .chars()
            .skip(line.highlight_start.saturating_sub(1));
        let code: String = code.take(width).collect();
        let message = finding.message.replace(
            "current MSRV (Minimum Supported Rust Version)",
            "the site's Rust",
        );
        Some(format!(
            "{origin}: `{code}` will not compile on the judge: {message}"
        ))
    });
    described.unique().collect()
}

fn executable_in(folder: &Path) -> PathBuf {
    folder
        .join("bundle")
        .with_extension(std::env::consts::EXE_EXTENSION)
}
