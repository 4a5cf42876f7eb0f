//! A rustc that stays inside the driver, expanding one request after another.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::process::{Command, Stdio};

use anyhow::{bail, ensure, Context, Result};
use project::cargo::{Crate, Project};
use project::work_folder::WorkFolder;
use project::Task;

use super::library::{folder_of, Library};

/// Each request nests one expansion deeper than the last.
const ROOT: &str = r#"#![no_std]
#![recursion_limit = "100000000"]
macro_rules! parse {
    ($level:tt $mixed:tt $($code:tt)*) => { ::driver::__xtask!(record $level $mixed [$($code)*]); };
}
::driver::__xtask!(wait);
"#;

pub struct Server {
    rustc: Task,
    /// The driver's lines, among whatever rustc and the macros print.
    printed: BufReader<PipeReader>,
    folder: WorkFolder,
    requests: usize,
}

impl Server {
    /// The macros see the variables and the folder that they would while cargo compiles `caller`.
    pub fn start(
        project: &Project,
        library: Library,
        caller: &Crate,
        variables: &HashMap<String, String>,
    ) -> Result<Self> {
        let folder = WorkFolder::claim(&project.work_folder("macros"))?;
        let root = folder.path().join("root.rs");
        fs::write(&root, ROOT)?;
        let (printed, printer) = io::pipe()?;
        let mut command = Command::new(&library.rustc);
        command
            .args(["--crate-name", &caller.name(), "--crate-type=lib"])
            .args(["--edition=2021", "--emit=metadata", "--cap-lints=allow"])
            .arg(format!("--extern=driver={}", library.file.display()))
            .arg(root)
            .arg("--out-dir")
            .arg(folder.path())
            .env(
                "CARGO",
                std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()),
            )
            .envs(variables)
            .current_dir(match caller.package.source {
                None => &project.metadata.workspace_root,
                Some(_) => folder_of(&caller.package.manifest_path),
            })
            .stdin(Stdio::piped())
            .stdout(printer.try_clone()?)
            .stderr(printer);
        let rustc = Task::start(&mut command)?;
        // It holds the pipe's other end, which would hide that rustc has stopped.
        drop(command);
        let mut server = Self {
            rustc,
            printed: BufReader::new(printed),
            folder,
            requests: 0,
        };
        server.listen()?;
        Ok(server)
    }

    /// The lines with which the driver answers.
    pub fn ask(&mut self, request: &str) -> Result<Vec<String>> {
        // rustc reads a file of one name only once.
        self.requests += 1;
        let file = self.folder.path().join(format!("{}.rs", self.requests));
        fs::write(&file, request)?;
        let input = self.rustc.child.stdin.as_mut().context("no pipe")?;
        writeln!(input, "{file:?}").context("rustc has stopped")?;
        let (lines, complaints) = self.listen()?;
        ensure!(!lines.is_empty(), "rustc rejects its input:\n{complaints}");
        Ok(lines)
    }

    /// Reads up to the empty line by which the driver says that it waits.
    fn listen(&mut self) -> Result<(Vec<String>, String)> {
        let (mut lines, mut others) = (Vec::new(), String::new());
        for line in (&mut self.printed).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            match line.strip_prefix("__xtask ") {
                Some("\"\"") => return Ok((lines, others.trim().to_owned())),
                Some(text) => lines.push(syn::parse_str::<syn::LitStr>(text)?.value()),
                None if line.is_empty() => {}
                None => others.extend([&line, "\n"]),
            }
        }
        bail!("rustc has stopped:\n{}", others.trim())
    }
}
