//! Gets rustc's migration advice on one crate. A registry crate never changes, so its advice is
//! stored, and a repeated bundle need not start cargo for it.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::Edition;
use project::cargo::{BuildOutput, Crate, Project};

use super::lints::lints_into;

/// `ask_cargo` checks the whole program with the lints on.
pub fn advice_on(
    project: &Project,
    krate: &Crate,
    edition: Edition,
    ask_cargo: impl FnOnce() -> Result<Rc<BuildOutput>>,
) -> Result<Vec<Diagnostic>> {
    let lints = lints_into(edition);
    let file = place_to_store(project, krate, &lints);
    let stored = file
        .as_ref()
        .and_then(|file| serde_json::from_slice(&fs::read(file).ok()?).ok());
    if let Some(advice) = stored {
        return Ok(advice);
    }
    let checked = ask_cargo()?;
    let reports = checked.diagnostics.iter();
    let own = reports.filter(|report| report.target.src_path == krate.target.src_path);
    let advice = own.map(|report| &report.message);
    let advice = advice.filter(|it| {
        it.code
            .as_ref()
            .is_some_and(|lint| lints.contains(&lint.code.as_str()))
    });
    let advice: Vec<_> = advice.cloned().collect();
    if let Some(file) = file {
        // Failing to store it costs only time.
        let _ = store(&file, &advice);
    }
    Ok(advice)
}

/// `None` for a crate whose code may change, as its build script's output may.
fn place_to_store(project: &Project, krate: &Crate, lints: &[&str]) -> Option<PathBuf> {
    let has_script = krate.package.targets.iter().any(|it| it.is_custom_build());
    if has_script || !krate.is_from_crates_io() {
        return None;
    }
    let key = cache::fingerprint((&krate.target.src_path, &krate.features, lints));
    Some(
        project
            .work_folder("advice")
            .join(format!("{}-{key}.json", krate.name())),
    )
}

/// A file that is cut short does not parse, and so counts as missing.
fn store(file: &Path, advice: &[Diagnostic]) -> std::io::Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    fs::write(file, serde_json::to_vec(advice)?)
}
