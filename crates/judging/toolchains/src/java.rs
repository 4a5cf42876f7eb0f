//! Compiles Java whatever its file is called, and finds the class to start.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use crate::cache::{self, Cache};
use crate::toolchain::{run_step, Toolchain};
use crate::CompileError;

/// What the constant pool of a class with a `main` method holds: its name and its signature.
const MAIN_CONSTANTS: [&[u8]; 2] = [b"\x01\x00\x04main", b"([Ljava/lang/String;)V"];
const FLAGS: &str = "-J-Duser.language=en -nowarn -encoding UTF-8 -cp . -d .";
const MISNAMED: &str = "should be declared in a file named ";

/// The folder of the classes made from `units`.
pub(super) fn build(
    cache: &Cache,
    toolchain: &Toolchain,
    units: &[PathBuf],
) -> Result<PathBuf, CompileError> {
    let texts = cache::contents(units)?;
    let javac = toolchain.program().args(FLAGS.split(' '));
    cache.folder((toolchain, FLAGS, units, &texts), |folder| {
        let error = match run_step(javac.clone().args(units), folder) {
            Ok(_) => return Ok(()),
            Err(error) => error,
        };
        let said = error.to_string();
        let wanted = said
            .split_once(MISNAMED)
            .and_then(|(_, rest)| rest.lines().next());
        let (Some(wanted), [text]) = (wanted, texts.as_slice()) else {
            return Err(error);
        };
        fs::write(folder.join(wanted), text)?;
        run_step(javac.clone().args([wanted]), folder).map(drop)
    })
}

/// Of the classes with a `main`: `entry`, or `Main`, or the one named as `unit` is, or the first.
pub(super) fn main_class(
    classes: &Path,
    entry: Option<&str>,
    unit: &Path,
) -> Result<String, CompileError> {
    let mut candidates = Vec::new();
    for file in WalkDir::new(classes).sort_by_file_name() {
        let path = file.map_err(std::io::Error::from)?.into_path();
        if path.extension().is_some_and(|ending| ending == "class") && has_main(&fs::read(&path)?) {
            let name = path
                .strip_prefix(classes)
                .unwrap_or(&path)
                .with_extension("");
            candidates.push(name.iter().map(|part| part.display()).join("."));
        }
    }
    let entry = entry.map(|entry| entry.trim_end_matches(".java"));
    let stem = unit.file_stem().and_then(|stem| stem.to_str());
    let rank = |name: &String| {
        let is_called = |wanted| Some(name.as_str()) == wanted || name.rsplit('.').next() == wanted;
        [entry, Some("Main"), stem].map(|wanted| !is_called(wanted))
    };
    let best = candidates.into_iter().min_by_key(rank);
    best.ok_or_else(|| CompileError::Rejected("no class has a `main(String[])` method".to_owned()))
}

fn has_main(class: &[u8]) -> bool {
    let holds = |constant: &&[u8]| class.windows(constant.len()).any(|it| it == *constant);
    MAIN_CONSTANTS.iter().all(holds)
}
