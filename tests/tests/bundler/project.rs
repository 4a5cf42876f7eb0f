//! A throwaway cargo project, and what the tests do with one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use tests::{executable, run, workspace_root, Finished};

pub struct Project(TempDir);

pub fn cases_folder(kind: &str) -> PathBuf {
    workspace_root().join("tests/bundler-cases").join(kind)
}

/// Runs `check` on each entry of a folder, on all cores, and fails if any of them does.
pub fn check_each(folder: &Path, check: fn(&Path)) {
    let entries = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let pending = std::sync::Mutex::new(entries.collect::<Vec<_>>());
    assert!(!pending.lock().unwrap().is_empty());
    let work = || {
        let cases = std::iter::from_fn(|| pending.lock().unwrap().pop());
        let failed = cases.filter(|case| std::panic::catch_unwind(|| check(case)).is_err());
        failed.collect::<Vec<_>>()
    };
    let failed: Vec<_> = std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .flat_map(|it| it.join().unwrap())
            .collect()
    });
    assert!(failed.is_empty(), "these cases failed: {failed:#?}");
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
        Self(tempfile::tempdir().unwrap())
    }

    /// Writes the files of a script, whose format `tests/README.md` gives.
    pub fn from_script(script: &str) -> Self {
        let project = Self::empty();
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
                    project.write(&format!("{folder}/Cargo.toml"), manifest);
                }
                [file] if file.contains('.') => project.write(file, body),
                _ => {}
            }
        }
        project
    }

    /// Copies a folder, in which each manifest is stored as `Cargo.toml.in`.
    pub fn copy_of(folder: &Path) -> Self {
        let project = Self::empty();
        project.copy_in(folder, "");
        project
    }

    pub fn copy_in(&self, source: &Path, destination: &str) {
        if source.is_file() {
            let destination = destination.replace("Cargo.toml.in", "Cargo.toml");
            return self.write(&destination, fs::read(source).unwrap());
        }
        for entry in fs::read_dir(source).unwrap().map(Result::unwrap) {
            if entry.file_name() != "target" {
                let inner = Path::new(destination).join(entry.file_name());
                self.copy_in(&entry.path(), inner.to_str().unwrap());
            }
        }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Package names repeat across projects, so each must build in a target folder of its own.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("RUST_LOG");
        command.env("CARGO_TARGET_DIR", self.path("target"));
        command
    }

    pub fn bundle(&self, flags: &str) -> Finished {
        run(self
            .command(executable("xtask"))
            .arg("bundle")
            .args(flags.split_whitespace()))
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
        let edition = bundle
            .lines()
            .next()
            .unwrap()
            .rsplit(' ')
            .next()
            .unwrap()
            .trim_end_matches('.');
        self.write("plain/app.rs", bundle);
        let compile = |rustc: &std::ffi::OsStr, options: &[&str]| {
            let mut command = self.command(rustc);
            let compiled = run(command
                .args(["--edition", edition, "--out-dir=plain", "plain/app.rs"])
                .args(options));
            assert_eq!(compiled.code, Some(0), "{}\n{bundle}", compiled.stderr);
        };
        if let Some(old) = std::env::var_os("OLD_RUSTC").filter(|_| edition == "2021") {
            compile(&old, &["--emit=metadata"]);
        }
        compile("rustc".as_ref(), &[]);
        let finished = run(&mut self.command(self.path("plain/app")));
        assert_eq!(finished.code, Some(0), "{}", finished.stderr);
        finished.stdout
    }

    /// Checks that bundling fails with all of `phrases`, and that the last good file survives.
    pub fn assert_refused<'p>(&self, flags: &str, phrases: impl IntoIterator<Item = &'p str>) {
        self.write("out/app.rs", "the last good bundle");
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
        assert_eq!(self.read("out/app.rs"), "the last good bundle");
        assert_eq!(fs::read_dir(self.path("out")).unwrap().count(), 1);
    }
}
