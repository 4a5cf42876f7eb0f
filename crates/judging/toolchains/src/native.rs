//! Compiles C, C++ and Rust. The compiler lists the files that it read, and a binary is named by
//! their contents, so a change to any header or module leads to a new one.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;

use crate::cache::{self, Cache};
use crate::toolchain::{run_step, Toolchain};
use crate::{CompileError, Language};
use runner::Program;

/// The compiler's own headers change only with its version.
const SYSTEM_HEADERS: [&str; 2] = ["/usr/include", "/usr/lib"];
const SEARCH_PATH_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
/// A file with the paths of all that the last compilation read, one a line.
const INPUT_LIST: &str = "inputs";
const OUTPUT: &str = "output.exe";
const RULES: &str = "output.d";

/// The path of the binary made from `units`, whose first is the main one.
pub(super) fn build(
    cache: &Cache,
    toolchain: &Toolchain,
    units: &[PathBuf],
    header_folders: &[PathBuf],
) -> Result<PathBuf, CompileError> {
    let attempts = attempts(toolchain, units, header_folders);
    let folder = cache.place((
        toolchain,
        &attempts,
        cache::contents(units)?,
        SEARCH_PATH_VARIABLES.map(env::var_os),
    ))?;
    let _claim = cache.claim(&folder)?;
    let listed = fs::read_to_string(folder.join(INPUT_LIST)).unwrap_or_default();
    let inputs = listed.lines().map(PathBuf::from).collect_vec();
    if let Some(binary) = binary_for(&folder, &inputs).filter(|binary| binary.exists()) {
        return Ok(binary);
    }

    let started = SystemTime::now();
    let [usual, other] = attempts;
    let printed = run_step(usual, &folder).or_else(|error| match error {
        CompileError::Rejected(_) => run_step(other, &folder).map_err(|_| error),
        _ => Err(error),
    })?;
    let rules = match toolchain.language {
        Language::Rust => fs::read(folder.join(RULES))?,
        _ => printed,
    };
    let inputs = prerequisites(&String::from_utf8_lossy(&rules));
    let compiling = started..=SystemTime::now();
    let was_edited = |input: &PathBuf| {
        let modified = input.metadata().and_then(|metadata| metadata.modified());
        modified.is_ok_and(|time| compiling.contains(&time))
    };
    // Without a sure record of what went in, the binary gets a name that is never looked up.
    let binary = binary_for(&folder, &inputs)
        .filter(|_| !inputs.iter().any(was_edited))
        .unwrap_or_else(|| binary_named(&folder, cache::fingerprint(started)));
    fs::rename(folder.join(OUTPUT), &binary)?;
    let lines = inputs.iter().map(|input| input.display());
    fs::write(folder.join(INPUT_LIST), lines.format("\n").to_string())?;
    Ok(binary)
}

/// The command to try first, and one for code that needs another standard or edition.
fn attempts(toolchain: &Toolchain, units: &[PathBuf], header_folders: &[PathBuf]) -> [Program; 2] {
    let compiler = toolchain.program().args(["-o", OUTPUT]);
    let standards = match toolchain.language {
        Language::Rust => {
            let rustc = compiler
                .args(["-Copt-level=3", "-Cstrip=debuginfo", "--cap-lints=allow"])
                .args([
                    "--crate-name=main",
                    &format!("--emit=link,dep-info={RULES}"),
                ])
                .args([&units[0]]);
            return ["--edition=2021", "--edition=2024"].map(|it| rustc.clone().args([it]));
        }
        Language::C => ["-std=gnu17", "-std=gnu2x"],
        _ => ["-std=gnu++2b", "-std=gnu++14"],
    };
    // Searched last, so that a file named `queue` beside the source does not hide `<queue>`.
    let folders = units[0].parent().into_iter();
    let folders = folders.chain(header_folders.iter().map(PathBuf::as_path));
    let compiler = compiler
        .args([
            "-O2",
            "-w",
            "-fmax-errors=5",
            "-DONLINE_JUDGE",
            "-MD",
            "-MF",
            "-",
        ])
        .args(folders.flat_map(|folder| [Path::new("-idirafter"), folder]))
        .args(units)
        .args(["-pthread", "-lm"]);
    standards.map(|standard| compiler.clone().args([standard]))
}

fn binary_for(folder: &Path, inputs: &[PathBuf]) -> Option<PathBuf> {
    let contents = cache::contents(inputs).ok().filter(|it| !it.is_empty())?;
    Some(binary_named(folder, cache::fingerprint(contents)))
}

fn binary_named(folder: &Path, name: String) -> PathBuf {
    folder.join(name + env::consts::EXE_SUFFIX)
}

/// What the rules of a makefile depend on, but for the system's headers.
fn prerequisites(rules: &str) -> Vec<PathBuf> {
    let joined = rules.replace("\r\n", "\n").replace("\\\n", " ");
    let rules = joined.lines().filter(|line| !line.starts_with('#'));
    let names = rules
        .filter_map(|rule| Some(rule.split_once(": ")?.1))
        .join(" ");
    // No path holds a NUL, so it can stand for an escaped space.
    let names = names.replace("\\ ", "\0").replace("\\#", "#");
    names
        .split_ascii_whitespace()
        .map(|name| PathBuf::from(name.replace('\0', " ").replace("$$", "$")))
        .filter(|path| !SYSTEM_HEADERS.iter().any(|system| path.starts_with(system)))
        .unique()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_names_in_a_make_rule() {
        let rules = "a.exe: /my\\ code/a.cpp /usr/include/stdio.h \\\n /p$$linux/\\#1.h\n\n/b.h:\nb.o: /b.c\n";
        let names = ["/my code/a.cpp", "/p$linux/#1.h", "/b.c"];
        assert_eq!(prerequisites(rules), names.map(PathBuf::from));
    }
}
