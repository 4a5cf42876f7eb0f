//! Compiles Java, whatever its file is called, and Kotlin; and starts the result.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use runner::text::quoted;
use runner::Program;
use walkdir::WalkDir;

use crate::build::{contents, Build};
use crate::{CompileError, Language};

/// What a JVM needs beside its heap.
const OVERHEAD_MIB: u64 = 64;
/// A JVM refuses a larger stack.
const MAX_STACK_MIB: u64 = 1024;
/// An array has to fit in the old generation. This makes that 7/8 of the heap rather than 2/3.
const COLLECTOR_FLAGS: [&str; 2] = ["-XX:+UseSerialGC", "-XX:NewRatio=7"];
/// A confined JVM can write only to its working folder.
const FILE_FLAGS: [&str; 2] = ["-XX:-UsePerfData", "-Djava.io.tmpdir=."];
/// What the constant pool of a class with a `main` method holds: its name and its signature.
const MAIN_CONSTANTS: [&[u8]; 2] = [b"\x01\x00\x04main", b"([Ljava/lang/String;)V"];
const JAVAC_FLAGS: &str = "-J-Duser.language=en -nowarn -encoding UTF-8 -cp . -d .";
const MISNAMED: &str = "should be declared in a file named ";
const JAR: &str = "main.jar";

/// Compiled classes, as the last arguments of `java`.
#[derive(Clone, Debug)]
pub(crate) struct Classes {
    arguments: Vec<OsString>,
}

impl Classes {
    fn new(build: &Build, start: impl IntoIterator<Item = OsString>) -> Self {
        let mut arguments = Vec::new();
        if build.options.online_judge {
            arguments.push("-DONLINE_JUDGE=true".into());
        }
        arguments.extend(start);
        Self { arguments }
    }

    pub fn program(&self, memory_mib: u64) -> Program {
        let heap = memory_mib - OVERHEAD_MIB.min(memory_mib / 4);
        let stack = memory_mib.min(MAX_STACK_MIB);
        Program::new("java")
            .args([format!("-Xmx{heap}m"), format!("-Xss{stack}m")])
            .args(COLLECTOR_FLAGS)
            .args(FILE_FLAGS)
            .args(["-Dfile.encoding=UTF-8"])
            .args(&self.arguments)
    }
}

/// The entry, if it is the name of a class rather than of a file.
pub(crate) fn entry_class(entry: Option<&str>) -> Option<&str> {
    match Language::of_file(Path::new(entry?), b"") {
        Some(Language::Java | Language::Kotlin) => None,
        _ => entry,
    }
}

fn compiler(build: &Build) -> Program {
    let flags = FILE_FLAGS.map(|flag| format!("-J{flag}"));
    build.toolchain.program().args(flags)
}

pub(crate) fn java(build: &Build) -> Result<Classes, CompileError> {
    let mut javac = compiler(build).args(JAVAC_FLAGS.split(' '));
    // An older compiler knows no later release, and most code does not need it.
    let declared = build.options.version.as_deref().and_then(first_number);
    if let Some(release) = declared {
        if Some(release) < first_number(&build.toolchain.version) {
            javac = javac.args(["--release".to_owned(), release.max(8).to_string()]);
        }
    }
    let folder = build
        .cache
        .folder((build.key()?, javac.words()), |folder| {
            let Err(error) = build.run(javac.clone().args(build.units), folder) else {
                return Ok(());
            };
            let said = error.to_string();
            let wanted = said
                .split_once(MISNAMED)
                .and_then(|(_, rest)| rest.lines().next());
            let texts = contents(build.units)?;
            match (wanted, texts.as_slice()) {
                // The complaint may quote the source, so the name is not to be trusted as a path.
                (Some(wanted), [text])
                    if Path::new(wanted).file_name() == Some(wanted.as_ref()) =>
                {
                    fs::write(folder.join(wanted), text)?;
                    let renamed = javac.clone().args([folder.join(wanted)]);
                    build.run(renamed, folder).map(drop)
                }
                _ => Err(error),
            }
        })?;
    let main = main_class(&folder, build)?;
    Ok(Classes::new(
        build,
        ["-cp".into(), folder.into(), main.into()],
    ))
}

pub(crate) fn kotlin(build: &Build) -> Result<Classes, CompileError> {
    let kotlinc = compiler(build).args(["-nowarn", "-include-runtime", "-d", JAR]);
    let folder = build.cache.folder(build.key()?, |folder| {
        build.run(kotlinc.args(build.units), folder).map(drop)
    })?;
    let jar = folder.join(JAR).into();
    let main = match entry_class(build.entry) {
        Some(class) => class.to_owned(),
        None if build.entry.is_some() && build.units.len() > 1 => {
            class_of_kotlin_file(&build.units[0])?
        }
        // The compiler has noted the class, if only one has a `main`.
        None => return Ok(Classes::new(build, ["-jar".into(), jar])),
    };
    Ok(Classes::new(build, ["-cp".into(), jar, main.into()]))
}

/// The class that holds a file's functions: `a.b.SumKt` for `sum.kt` with `package a.b`.
fn class_of_kotlin_file(file: &Path) -> std::io::Result<String> {
    let text = String::from_utf8_lossy(&fs::read(file)?).into_owned();
    let package = text.lines().find_map(|line| line.strip_prefix("package "));
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut class = stem.replace(|it: char| !it.is_alphanumeric(), "_") + "Kt";
    if let Some(first) = class.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    Ok(match package {
        Some(package) => format!("{}.{class}", package.trim().trim_end_matches(';')),
        None => class,
    })
}

fn first_number(text: &str) -> Option<u32> {
    text.split(|it: char| !it.is_ascii_digit())
        .find_map(|digits| digits.parse().ok())
}

/// Of the classes with a `main`: the entry, or `Main`, or the one named as the first unit is, or
/// the first.
fn main_class(classes: &Path, build: &Build) -> Result<String, CompileError> {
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
    let called = |wanted: &str| {
        let mut names = candidates.iter();
        names.find(|name| *name == wanted || name.rsplit('.').next() == Some(wanted))
    };
    let stem = build.units[0]
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let class = entry_class(build.entry);
    let best = match (class, build.entry) {
        (Some(class), _) => called(class),
        (None, Some(_)) => called(&stem).or(called("Main")).or(candidates.first()),
        (None, None) => called("Main").or(called(&stem)).or(candidates.first()),
    };
    best.cloned().ok_or_else(|| {
        let named = class.map(|it| format!(" {}", quoted(it.as_bytes())));
        let named = named.unwrap_or_default();
        CompileError::Rejected(format!("no class{named} has a `main(String[])` method"))
    })
}

fn has_main(class: &[u8]) -> bool {
    let holds = |constant: &&[u8]| class.windows(constant.len()).any(|it| it == *constant);
    MAIN_CONSTANTS.iter().all(holds)
}
