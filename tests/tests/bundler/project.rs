//! A throwaway cargo project, and what the tests do with one.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use tests::{executable, run, Finished};

pub struct Project {
    folder: TempDir,
    /// Held by a project that builds in [`shared_target`].
    shared_target_lock: Option<File>,
}

/// The target folder of every project with registry dependencies, which are thus compiled once.
fn shared_target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("bundler-cases")
}

/// The `xtask` under test: the one that `XTASK` names, or else this workspace's.
fn xtask_program() -> PathBuf {
    std::env::var_os("XTASK").map_or_else(|| executable("xtask").into(), PathBuf::from)
}

/// A guess, which costs only time when it is wrong.
fn has_registry_dependency(manifest: &str) -> bool {
    let is_dependency_table = |table: &&str| table.lines().next().unwrap_or("").contains("depend");
    let tables = manifest.split("\n[").filter(is_dependency_table);
    let mut entries = tables.flat_map(|table| table.lines().skip(1));
    entries.any(|line| line.contains('=') && !line.contains("path") && !line.contains("workspace"))
}

/// The files in `source`, by the paths that they get in `destination`.
fn files_of(source: &Path, destination: &Path) -> Vec<(String, Vec<u8>)> {
    if source.is_file() {
        let destination = destination.to_str().unwrap();
        let destination = destination.replace("Cargo.toml.in", "Cargo.toml");
        return vec![(destination, fs::read(source).unwrap())];
    }
    let entries = fs::read_dir(source).unwrap().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_name() != "target")
        .flat_map(|entry| files_of(&entry.path(), &destination.join(entry.file_name())))
        .collect()
}

/// The sections of a script: each starts with a line `-- title --`.
pub fn sections(script: &str) -> Vec<(&str, String)> {
    let mut sections: Vec<(&str, String)> = Vec::new();
    for line in script.lines() {
        match line
            .strip_prefix("-- ")
            .and_then(|it| it.strip_suffix(" --"))
        {
            Some(title) => sections.push((title, String::new())),
            None => sections.last_mut().unwrap().1.extend([line, "\n"]),
        }
    }
    sections
}

impl Project {
    pub fn empty() -> Self {
        Self::of_files(Vec::new())
    }

    fn of_files(files: Vec<(String, Vec<u8>)>) -> Self {
        let uses_registry = files.iter().any(|(file, contents)| {
            file.ends_with("Cargo.toml")
                && has_registry_dependency(&String::from_utf8_lossy(contents))
        });
        // Package names repeat across projects, and cargo tells them apart only by their files
        // being newer than its last build. So they take turns, and write once it is their turn.
        let shared_target_lock = uses_registry.then(|| {
            let lock = File::create(shared_target().with_extension("lock")).unwrap();
            lock.lock().unwrap();
            lock
        });
        let project = Self {
            folder: tempfile::tempdir().unwrap(),
            shared_target_lock,
        };
        for (file, contents) in files {
            project.write(&file, contents);
        }
        project
    }

    /// Writes the files of a script, whose format `tests/README.md` gives.
    pub fn from_script(script: &str) -> Self {
        let mut files = Vec::new();
        for (title, body) in sections(script) {
            match title.split(' ').collect::<Vec<_>>()[..] {
                ["crate", folder, ref edition @ ..] => {
                    let edition = edition.first().unwrap_or(&"2021");
                    let (name, root) = if folder == "." {
                        ("app", "[workspace]")
                    } else {
                        (folder, "")
                    };
                    let package = format!(
                        "[package]\nname = {name:?}\nversion = \"0.1.0\"\nedition = {edition:?}"
                    );
                    let manifest = format!("{package}\n{root}\n[dependencies]\n{body}");
                    files.push((format!("{folder}/Cargo.toml"), manifest.into()));
                }
                [file] if file.contains('.') => files.push((file.to_owned(), body.into())),
                _ => {}
            }
        }
        Self::of_files(files)
    }

    /// Copies a folder, in which each manifest is stored as `Cargo.toml.in`.
    pub fn copy_of(folder: &Path) -> Self {
        Self::of_files(files_of(folder, Path::new("")))
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env_remove("RUST_LOG");
        command.env("CARGO_TARGET_DIR", self.path("target"));
        if self.shared_target_lock.is_some() {
            command.env("CARGO_TARGET_DIR", shared_target());
        }
        // Optimising takes long, and changes no behaviour.
        command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
        command
    }

    pub fn xtask(&self) -> Command {
        self.command(xtask_program())
    }

    /// What `cargo run --release` prints in one of the project's folders.
    pub fn output_of_cargo(&self, folder: &str) -> String {
        let mut cargo = self.command(env!("CARGO"));
        cargo.args(["run", "--quiet", "--release"]);
        let finished = run(cargo.current_dir(self.path(folder)));
        assert_eq!(finished.code, Some(0), "{}", finished.stderr);
        finished.stdout
    }

    pub fn bundle(&self, flags: &str) -> Finished {
        run(self.xtask().arg("bundle").args(flags.split_whitespace()))
    }

    /// The bundle of the project's one binary.
    pub fn bundled(&self, flags: &str) -> String {
        let finished = self.bundle(&format!("--stdout {flags}"));
        assert_eq!(finished.code, Some(0), "{}", finished.stderr);
        finished.stdout
    }

    /// What a bundle prints, compiled by plain rustc in the edition that its first line gives.
    ///
    /// If `OLD_RUSTC` names another compiler, that one has to accept a 2021 bundle too.
    pub fn output_of(&self, bundle: &str) -> String {
        self.output_under("ONLINE_JUDGE", bundle)
    }

    /// As [`Self::output_of`], on a site that sets this cfg.
    pub fn output_under(&self, cfg: &str, bundle: &str) -> String {
        let edition = edition_of(bundle);
        self.write("plain/app.rs", bundle);
        let compile = |rustc: &OsStr, options: &[&str]| {
            let mut command = self.command(rustc);
            let compiled = run(command
                .args(["--edition", edition, "--out-dir=plain", "plain/app.rs"])
                .args(["--cfg", cfg])
                .args(options));
            assert_eq!(compiled.code, Some(0), "{}\n{bundle}", compiled.stderr);
        };
        if let Some(old) = std::env::var_os("OLD_RUSTC").filter(|_| edition == "2021") {
            compile(&old, &["--emit=metadata"]);
        }
        compile(
            "rustc".as_ref(),
            &["-Cdebug-assertions=off", "-Cstrip=debuginfo"],
        );
        let finished = run(&mut self.command(self.path("plain/app")));
        assert_eq!(finished.code, Some(0), "{}", finished.stderr);
        finished.stdout
    }

    /// What a bundle prints on a judge that links `dependencies`, which are lines of a manifest.
    pub fn output_with_crates(&self, cfg: &str, bundle: &str, dependencies: &str) -> String {
        let edition = edition_of(bundle);
        let package = format!("[package]\nname = \"on-judge\"\nedition = {edition:?}");
        let manifest = format!("{package}\n[workspace]\n[dependencies]\n{dependencies}");
        self.write("on-judge/Cargo.toml", manifest);
        self.write("on-judge/src/main.rs", bundle);
        // `RUSTFLAGS` would have the dependencies compiled anew.
        self.write(
            "on-judge/build.rs",
            format!(r#"fn main() {{ println!("cargo:rustc-cfg={cfg}") }}"#),
        );
        self.output_of_cargo("on-judge")
    }

    /// Checks that bundling fails with all of `phrases`, and that the last good file survives.
    pub fn assert_refused<'p>(&self, flags: &str, phrases: impl IntoIterator<Item = &'p str>) {
        let last_good = "// app, bundled by xtask for Rust edition 2021.\n";
        self.write("out/app.rs", last_good);
        let finished = self.bundle(&format!("--out out {flags}"));
        assert_eq!(
            (finished.code, finished.stdout.as_str()),
            (Some(1), ""),
            "{}",
            finished.stderr
        );
        for phrase in phrases {
            assert!(
                finished.stderr.contains(phrase),
                "no {phrase:?} in: {}",
                finished.stderr
            );
        }
        assert_eq!(self.read("out/app.rs"), last_good);
        assert_eq!(fs::read_dir(self.path("out")).unwrap().count(), 1);
    }
}

/// The edition that a bundle's first line gives.
fn edition_of(bundle: &str) -> &str {
    let (_, rest) = bundle
        .lines()
        .next()
        .unwrap()
        .rsplit_once("edition ")
        .unwrap();
    &rest[..4]
}
