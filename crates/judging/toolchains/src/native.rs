//! Compiles C, C++ and Rust. The compiler lists the files that it read, and a binary is named by
//! their contents, so a change to any header or module leads to a new one.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

use runner::Program;

use crate::build::{folders_in, joined, Build};
use crate::inputs::Inputs;
use crate::{CompileError, Language};

const HEADER_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
const LOCAL_HEADERS: &str = "/usr/local/include";
/// What the first line of a bundle says before the year.
const EDITION_MARK: &str = "Rust edition ";
const OUTPUT: &str = "output.exe";
/// Where rustc lists what it read. The C compilers print that.
const FRESH_RULES: &str = "output.d";
/// The list of the last compilation that succeeded.
const KEPT_RULES: &str = "inputs.d";

/// The path of the binary.
pub(crate) fn build(build: &Build) -> Result<PathBuf, CompileError> {
    let is_rust = build.toolchain.language == Language::Rust;
    let (attempts, searched) = if is_rust {
        (rustc_attempts(build)?, Vec::new())
    } else {
        (gcc_attempts(build)?, searched_for_headers(build))
    };
    let words: Vec<_> = attempts.iter().map(Program::words).collect();
    let claim = build.cache.claim((build.key()?, words, &searched))?;
    let folder = claim.path();
    let binary_named = |name: String| folder.join(name + env::consts::EXE_SUFFIX);

    let kept = fs::read_to_string(folder.join(KEPT_RULES)).unwrap_or_default();
    if let Some(binary) = Inputs::from_rules(&kept)
        .fingerprint(&searched)
        .map(binary_named)
    {
        if binary.exists() {
            return Ok(binary);
        }
    }

    let started = SystemTime::now();
    let mut rules = first_accepted(build, attempts, folder)?;
    if is_rust {
        rules = fs::read(folder.join(FRESH_RULES))?;
    }
    let rules = String::from_utf8_lossy(&rules);
    let inputs = Inputs::from_rules(&rules);
    let fingerprint = inputs.fingerprint(&searched);
    let compiling = started..=SystemTime::now();
    let was_edited = |input: &PathBuf| {
        let modified = input.metadata().and_then(|metadata| metadata.modified());
        modified.is_ok_and(|time| compiling.contains(&time))
    };
    let binary = binary_named(match fingerprint {
        Some(fingerprint) if !inputs.own.iter().any(was_edited) => fingerprint,
        // Without a sure record of what went in, the binary gets a name that is never looked up.
        _ => cache::fingerprint(started),
    });
    fs::rename(folder.join(OUTPUT), &binary)?;
    fs::write(folder.join(KEPT_RULES), rules.as_bytes())?;
    Ok(binary)
}

/// What the first attempt to succeed printed. If none does, the first one's complaint.
fn first_accepted(
    build: &Build,
    attempts: Vec<Program>,
    folder: &Path,
) -> Result<Vec<u8>, CompileError> {
    let mut first_complaint = None;
    for attempt in attempts {
        match build.run(attempt, folder) {
            Err(CompileError::Rejected(complaint)) => first_complaint.get_or_insert(complaint),
            other => return other,
        };
    }
    Err(CompileError::Rejected(first_complaint.unwrap_or_default()))
}

/// The command for each version to try. A declared version wins over the user's flags, and those
/// win over the table's versions.
fn for_each_version(
    build: &Build,
    compiler: Program,
    declared: Option<&str>,
    flag_name: &str,
    value: impl Fn(&str) -> String,
) -> Vec<Program> {
    let own_flags = &build.toolchain.flags;
    let compiler = compiler.args(own_flags);
    let is_chosen = own_flags
        .iter()
        .any(|it| it.to_string_lossy().starts_with(flag_name));
    let versions = match declared {
        Some(version) => vec![version],
        None if is_chosen => return vec![compiler],
        None => build.toolchain.language.row().versions.to_vec(),
    };
    let flags = versions
        .iter()
        .map(|it| format!("{flag_name}={}", value(it)));
    flags.map(|flag| compiler.clone().args([flag])).collect()
}

fn rustc_attempts(build: &Build) -> io::Result<Vec<Program>> {
    let mut rustc = (build.toolchain.program().args(["-o", OUTPUT]))
        .args(["-Copt-level=3", "-Cstrip=debuginfo", "--cap-lints=allow"])
        .args([
            "--crate-name=main",
            &format!("--emit=link,dep-info={FRESH_RULES}"),
        ])
        .args([&build.units[0]]);
    if build.options.online_judge {
        rustc = rustc.args(["--cfg", "ONLINE_JUDGE"]);
    }
    let text = fs::read(&build.units[0])?;
    let text = String::from_utf8_lossy(&text);
    let declared = build.options.version.as_deref().or(edition_in_title(&text));
    Ok(for_each_version(
        build,
        rustc,
        declared,
        "--edition",
        str::to_owned,
    ))
}

/// The year in a first line such as `// a, bundled by xtask for Rust edition 2024.`
fn edition_in_title(text: &str) -> Option<&str> {
    let title = text.lines().next()?.trim_start_matches('\u{feff}');
    let year = title
        .strip_prefix("//")?
        .rsplit_once(EDITION_MARK)?
        .1
        .get(..4)?;
    year.parse::<u16>().ok().and(Some(year))
}

fn gcc_attempts(build: &Build) -> io::Result<Vec<Program>> {
    let mut gcc = (build.toolchain.program().args(["-o", OUTPUT]))
        .args(["-O2", "-w", "-fmax-errors=5", "-MD", "-MF", "-"])
        .args([Path::new("-iquote"), build.home]);
    // Searched last, so that a file named `queue` beside the source does not hide `<queue>`.
    for folder in own_header_folders(build) {
        gcc = gcc.args([Path::new("-idirafter"), &folder]);
    }
    if build.options.online_judge {
        gcc = gcc.args(["-DONLINE_JUDGE"]);
    }
    for variable in HEADER_VARIABLES.into_iter().chain(["LIBRARY_PATH"]) {
        let folders = folders_in(variable);
        if !folders.is_empty() {
            gcc = gcc.env(variable, joined(&folders)?);
        }
    }
    // The compiler does not know every ending that people use.
    let code = match build.toolchain.language {
        Language::C => "c",
        _ => "c++",
    };
    let gcc = (gcc.args(["-x", code]).args(build.units)).args(["-x", "none", "-pthread", "-lm"]);
    // Compilers knew the newer standards by their working names first, and still do.
    let standard = |year: &str| match (code, year) {
        ("c", "23") => "gnu2x".to_owned(),
        ("c", _) => format!("gnu{year}"),
        (_, "20") => "gnu++2a".to_owned(),
        (_, "23") => "gnu++2b".to_owned(),
        _ => format!("gnu++{year}"),
    };
    let declared = build.options.version.as_deref();
    Ok(for_each_version(build, gcc, declared, "-std", standard))
}

fn own_header_folders(build: &Build) -> Vec<PathBuf> {
    let mut folders = vec![build.home.to_owned()];
    folders.extend(build.units[0].parent().map(Path::to_owned));
    folders.extend(
        build
            .options
            .header_folders
            .iter()
            .flat_map(std::path::absolute),
    );
    folders.dedup();
    folders
}

fn searched_for_headers(build: &Build) -> Vec<PathBuf> {
    let mut folders = own_header_folders(build);
    folders.extend(HEADER_VARIABLES.into_iter().flat_map(folders_in));
    folders.extend(build.toolchain.flag_paths.iter().cloned());
    folders.push(LOCAL_HEADERS.into());
    folders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_comment_on_the_first_line_names_the_edition() {
        for (text, edition) in [
            (
                "// a, bundled by xtask for Rust edition 2024.\r\n",
                Some("2024"),
            ),
            ("\u{feff}// Rust edition 2021", Some("2021")),
            ("// Any Rust edition will do.", None),
            ("\n// Rust edition 2024.", None),
        ] {
            assert_eq!(edition_in_title(text), edition, "{text}");
        }
    }
}
