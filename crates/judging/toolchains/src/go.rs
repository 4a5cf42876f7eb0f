//! Compiles Go.

use std::path::PathBuf;
use std::{env, fs};

use crate::build::Build;
use crate::CompileError;

/// The path of the binary.
pub(crate) fn build(build: &Build) -> Result<PathBuf, CompileError> {
    let binary = format!("main{}", env::consts::EXE_SUFFIX);
    // Go compiles its standard library on first use, which is worth keeping.
    let shared = build
        .cache
        .folder(("go", build.toolchain), |_| Ok::<_, CompileError>(()))?;
    let folder = build.cache.folder(build.key()?, |folder| {
        // The files of a program have to be in one folder, and under names that Go does not skip.
        let mut names = Vec::new();
        for (number, unit) in build.units.iter().enumerate() {
            let stem = unit.file_stem().unwrap_or_default().to_string_lossy();
            let name = format!("{number}.{stem}.unit.go");
            let origin = format!("//line {stem}.go:1\n", stem = stem.escape_debug());
            let text = runner::text::read(unit)?;
            fs::write(folder.join(&name), [origin.into_bytes(), text].concat())?;
            names.push(name);
        }
        let go = (build.toolchain.program())
            .args(["build", "-o", &binary])
            .args(names)
            .writing([&shared])
            .env("GOCACHE", &shared)
            .env("GO111MODULE", "off")
            .env("GOTOOLCHAIN", "local")
            .env("CGO_ENABLED", "0");
        build.run(go, folder).map(drop)
    })?;
    Ok(folder.join(binary))
}
