//! What a user means by the first word of a command.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use runner::text::{self, quoted};
use runner::Program;

use crate::script::{self, is_executable, is_script};
use crate::toolchain::in_path;
use crate::{BuildOptions, CompileError, Compiler, Language};

/// Enough of a file to hold its first line, and to tell a binary from a text.
const START_BYTES: u64 = 1024;

impl Compiler {
    /// The program that a user means by `name`.
    ///
    /// | `name` | Is |
    /// |---|---|
    /// | An executable script with a `#!` line | Run by that interpreter, if it is installed |
    /// | A source file | Compiled where it lies, with `ONLINE_JUDGE` set |
    /// | Another script, executable or not | Run by its interpreter |
    /// | A command in `PATH`, or a binary | Left to the system |
    ///
    /// A file in the current folder needs no `./`, and an executable one goes before `PATH`.
    ///
    /// # Errors
    ///
    /// If it does not compile, or is a file of none of these kinds.
    pub fn resolve(&self, name: &OsStr, memory_mib: u64) -> Result<Program, CompileError> {
        let options = BuildOptions {
            online_judge: true,
            ..BuildOptions::default()
        };
        self.resolve_with(name, memory_mib, options)
    }

    /// As [`Self::resolve`] does, with these `options` for a source file.
    pub fn resolve_with(
        &self,
        name: &OsStr,
        memory_mib: u64,
        mut options: BuildOptions,
    ) -> Result<Program, CompileError> {
        options.stack_mib = Some(memory_mib);
        let program = self.find_or_build(name, memory_mib, &options)?;
        Ok(program.confined(self.confinement))
    }

    fn find_or_build(
        &self,
        name: &OsStr,
        memory_mib: u64,
        options: &BuildOptions,
    ) -> Result<Program, CompileError> {
        let given = Path::new(name);
        let is_command = Language::of_file(given, b"").is_none()
            && given.file_name() == Some(name)
            && !is_executable(given)
            && in_path(name).is_some();
        if is_command || !given.is_file() {
            return Ok(Program::new(name));
        }
        let path = path::absolute(given)?;
        let mut start = Vec::new();
        // A binary may be executable and yet not readable.
        let Ok(file) = File::open(&path) else {
            return Ok(Program::new(path));
        };
        text::decode(file)
            .take(START_BYTES)
            .read_to_end(&mut start)?;
        let is_binary = start.contains(&0);
        let language = Language::of_file(&path, &start);
        // Some file systems mark every file as executable, so the mark alone proves nothing.
        let is_marked = is_executable(&path);
        let is_plain_shell = match path.extension() {
            Some(ending) => ending == "sh",
            None => is_marked,
        };

        match (script::interpreter(&start), language) {
            (Some(interpreter), None) => Ok(interpreter.args([self.as_unix_text(path)?])),
            (Some(interpreter), Some(language)) if is_marked => {
                Ok(interpreter.args([self.as_utf8(path, language)?]))
            }
            _ if is_marked && (is_binary || cfg!(windows)) => Ok(Program::new(path)),
            (_, Some(language)) => {
                let home = path.parent().unwrap_or(&path).to_owned();
                let unit = self.as_utf8(path, language)?;
                Ok(self
                    .build(language, &home, &[unit], None, options)?
                    .program(memory_mib))
            }
            (None, None) if is_script(&start) => {
                let line = start[2..].split(|&it| it == b'\n').next();
                Err(CompileError::MissingInterpreter(quoted(
                    line.unwrap_or_default().trim_ascii(),
                )))
            }
            _ if is_plain_shell && !is_binary => {
                Ok(Program::new("sh").args([self.as_unix_text(path)?]))
            }
            _ => Err(CompileError::NoProgram(quoted(name.as_encoded_bytes()))),
        }
    }

    /// The file, or a copy if its compiler could not read it. Only the file has its neighbours.
    fn as_utf8(&self, path: PathBuf, language: Language) -> io::Result<PathBuf> {
        let saved = fs::read(&path)?;
        let text = text::read(&path)?;
        let is_past_a_bom = saved.ends_with(&text) && language != Language::Java;
        if text == saved || is_past_a_bom {
            return Ok(path);
        }
        self.copy_of(&path, &text)
    }

    /// The script, or a copy if a shell would stumble over it.
    fn as_unix_text(&self, path: PathBuf) -> io::Result<PathBuf> {
        let saved = fs::read(&path)?;
        let text = text::with_plain_line_ends(text::read(&path)?);
        if text == saved {
            return Ok(path);
        }
        self.copy_of(&path, &text)
    }

    fn copy_of(&self, path: &Path, text: &[u8]) -> io::Result<PathBuf> {
        let name = path.file_name().unwrap_or_default();
        let folder = self.cached(("copy", name, text), |folder| {
            fs::write(folder.join(name), text)
        })?;
        Ok(folder.join(name))
    }
}
