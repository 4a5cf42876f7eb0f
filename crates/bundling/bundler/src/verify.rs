//! Compiles a bundle with plain rustc, with the site's cfgs and crates.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic as Message;
use cargo_metadata::Edition;
use itertools::Itertools;
use project::cargo::{Binary, Project};
use project::origin::Origin;
use project::rustc::{span_in_root, Report, Run};
use project::work_folder::WorkFolder;
use project::{Diagnostic, Remedy};

use crate::options::Options;
use crate::product::Bundle;
use crate::site_crates::SiteCrates;
use crate::toolchain::Toolchain;

const MAX_ERRORS_SHOWN: usize = 3;
const TOO_NEW_LINT: &str = "clippy::incompatible_msrv";
const AMBIGUOUS_NAME: &str = "E0659";

/// Why a bundle is compiled.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Only to see that it compiles and links.
    Check,
    /// To run it, optimised.
    Run,
    /// To run it, optimised, but with overflow checks and debug assertions.
    RunChecked,
}

/// What rustc needs of a bundle, which may not be finished yet.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub text: &'a str,
    pub edition: Edition,
    pub site_crates: &'a SiteCrates,
    /// The compiler that has already been set up for it, if any.
    pub toolchain: Option<&'a Arc<Toolchain>>,
}

/// A run of rustc on a bundle. Dropping it stops the compiler.
pub struct Compilation {
    /// One for each set of cfgs that the site may use. The first makes the executable.
    runs: Vec<(Vec<String>, Run)>,
    /// Looks for what is too new for the site, where the site's compiler is not at hand.
    clippy: Option<Run>,
    toolchain: Arc<Toolchain>,
    folder: WorkFolder,
}

/// A bundle that rustc has accepted. Its executable lasts as long as this value.
pub struct Compiled {
    /// What the bundle uses that the site's compiler lacks.
    pub warnings: Vec<Diagnostic>,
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
        bundle: Source,
        purpose: Purpose,
    ) -> Result<Self> {
        let folder = WorkFolder::claim(&project.work_folder("verify"))?;
        let source = folder.path().join(format!("{}.rs", binary.name()));
        std::fs::write(&source, bundle.text)?;

        let (crates, optimises) = (bundle.site_crates, purpose != Purpose::Check);
        let toolchain = match bundle.toolchain {
            Some(prepared) if !optimises || crates.linked.is_empty() => prepared.clone(),
            _ => Toolchain::prepare(project, binary, options, crates, optimises)?.into(),
        };
        // A panic's message then gives `bundle/NAME.rs`, wherever that was compiled.
        let remapping = format!("--remap-path-prefix={}=bundle", folder.path().display());
        let on_bundle = |mut command: Command, cfgs: &[String]| {
            command.arg(&source).args(&toolchain.linking);
            command.args([
                "-Cdebug-assertions=off",
                "--edition",
                bundle.edition.as_str(),
            ]);
            command.arg(&remapping);
            command.args(cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
            command
        };
        let check_only = |mut command: Command, name: &str| {
            let output = folder.path().join(name).with_extension("rmeta");
            command.args(["--emit=metadata", "-o"]).arg(&output);
            Run::start(command, output.with_extension("json"))
        };

        let configurations = options.site.configurations(|it| bundle.text.contains(it));
        let mut rustc = on_bundle(toolchain.rustc(), &configurations[0]);
        rustc.arg("-o").arg(executable_in(folder.path()));
        if optimises {
            // Optimising takes most of a run, and little of a bundle changes between two runs.
            let mut incremental = OsString::from("-Cincremental=");
            if purpose == Purpose::RunChecked {
                rustc.args(["-Cdebug-assertions=on", "-Coverflow-checks=on"]);
                incremental.push(project.work_folder("incremental-checked"));
            } else {
                incremental.push(project.work_folder("incremental"));
            }
            rustc.args(["-O", "-Ccodegen-units=16"]).arg(incremental);
        }
        let mut runs = vec![Run::start(rustc, folder.path().join("rustc.json"))?];
        for (number, cfgs) in configurations.iter().enumerate().skip(1) {
            runs.push(check_only(
                on_bundle(toolchain.rustc(), cfgs),
                &number.to_string(),
            )?);
        }

        let is_stand_in = toolchain.site_version.is_none() && options.rustc.is_none();
        let version = options
            .site
            .rust
            .as_ref()
            .filter(|_| is_stand_in && purpose != Purpose::RunChecked);
        let clippy = version.and_then(|version| {
            let configuration = format!("msrv = {version:?}\n");
            std::fs::write(folder.path().join("clippy.toml"), configuration).ok()?;
            let mut clippy = on_bundle(toolchain.clippy(), &configurations[0]);
            clippy.env("CLIPPY_CONF_DIR", folder.path());
            clippy.args(["--cap-lints=allow", "--force-warn", TOO_NEW_LINT]);
            check_only(clippy, "clippy").ok()
        });
        Ok(Self {
            runs: configurations.into_iter().zip(runs).collect(),
            clippy,
            toolchain,
            folder,
        })
    }

    /// Waits for rustc's opinion of `bundle`, the one that this was started on.
    ///
    /// # Errors
    ///
    /// A [`Diagnostic`], if it does not compile.
    pub fn finish(self, bundle: &Bundle) -> Result<Compiled> {
        for (cfgs, run) in self.runs {
            let report = run.finish()?;
            if !report.status.success() {
                return Err(rejection(bundle, &self.toolchain, &cfgs, &report).into());
            }
        }
        let advice = self.clippy.map(Run::finish).transpose()?;
        Ok(Compiled {
            warnings: advice.map(|it| too_new_in(&it, bundle)).unwrap_or_default(),
            folder: self.folder,
        })
    }
}

fn rejection(
    bundle: &Bundle,
    toolchain: &Toolchain,
    cfgs: &[String],
    report: &Report,
) -> Diagnostic {
    let errors = report.errors().take(MAX_ERRORS_SHOWN).collect_vec();
    let place = errors.first().and_then(|it| source_of(it, bundle));
    let described = errors.iter().map(|error| {
        let origin = source_of(error, bundle).filter(|it| Some(it) != place.as_ref());
        let origin = origin.map(|it| format!("in the item at {it}:\n"));
        let rendered = error.rendered.as_ref().unwrap_or(&error.message);
        format!("{}{}", origin.unwrap_or_default(), rendered.trim_end())
    });
    let cause = described.reduce(|all, next| all + "\n" + &next);
    let cause =
        cause.unwrap_or_else(|| format!("{}\n{}", report.status, report.messages.trim_end()));
    let flags = cfgs
        .iter()
        .map(|it| format!(" with the judge's `--cfg {it}`"))
        .join("");

    let mut refusal = Diagnostic::new(format!("the bundle does not compile{flags}\n{cause}"));
    refusal.place = place;
    if errors.iter().any(|it| code_of(it) == AMBIGUOUS_NAME) {
        refusal = refusal.with_edit("all of the site's crates are in scope there, so start a path that means a module of yours with `self::`");
    }
    if let Some(version) = &toolchain.site_version {
        refusal = refusal.with_edit(format!(
            "this is the site's Rust {version}, so avoid what is newer"
        ));
    }
    if bundle.is_downgraded {
        let edition = bundle.edition;
        refusal = refusal.with_edit(format!(
            "the judge has only edition {edition}, so avoid what is newer"
        ));
    }
    if !bundle.site_crates.linked.is_empty() {
        refusal = refusal.with(Remedy::InlineSiteCrates);
    }
    refusal = refusal.with_edit("correct the error; or, if cargo accepts the original with this compiler and these cfgs, write that item another way");
    refusal = refusal.with(Remedy::NameProvidingSite);
    if !bundle.needs_compiling() {
        refusal = refusal.with(Remedy::SkipVerification);
    }
    refusal
}

fn code_of(message: &Message) -> &str {
    message.code.as_ref().map_or("", |code| &code.code)
}

fn source_of(message: &Message, bundle: &Bundle) -> Option<Origin> {
    let span = message.spans.iter().find(|span| span.is_primary)?;
    bundle.source_of(span_in_root(span).line_start)
}

/// Clippy's findings, as warnings that point at the original source.
fn too_new_in(report: &Report, bundle: &Bundle) -> Vec<Diagnostic> {
    let findings = report
        .diagnostics()
        .filter(|it| code_of(it) == TOO_NEW_LINT);
    let described = findings.filter_map(|finding| {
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
        let problem = format!("`{code}` will not compile on the judge: {message}");
        Some(source_of(&finding, bundle)?.diagnostic(problem))
    });
    described.unique().collect()
}

fn executable_in(folder: &Path) -> PathBuf {
    folder
        .join("bundle")
        .with_extension(std::env::consts::EXE_EXTENSION)
}
