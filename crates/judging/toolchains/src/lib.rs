//! Turns source code into a [`Program`], as a judge would, and keeps the result for next time.

mod cache;
mod executable;
mod java;
mod language;
mod native;
mod toolchain;

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsStr;
use std::fs;
use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};

use cache::Cache;
use executable::{make_executable, source_language, write_executable};
pub use language::Language;
use runner::text::quoted;
use runner::Program;
use toolchain::{run_step, Toolchain, Toolchains};

/// What a JVM needs beside its heap.
const JVM_OVERHEAD_MIB: u64 = 64;
/// A JVM refuses a larger stack.
const JVM_MAX_STACK_MIB: u64 = 1024;
const PYTHON_SYNTAX_CHECK: &str =
    "import sys\nfor name in sys.argv[1:]: compile(open(name, 'rb').read(), name, 'exec')";

/// Why source code did not become a program.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CompileError {
    /// The language's compiler or interpreter is not installed.
    #[error("{language} needs {tools}, which is not installed")]
    MissingTool {
        /// The language.
        language: Language,
        /// The commands that were tried.
        tools: String,
    },
    /// No file is in a language that is supported.
    #[error("{0} is in no supported language (C, C++, Rust, Python, Java)")]
    Unsupported(String),
    /// The compiler or the `build` script failed. It holds what that said.
    #[error("does not compile: {0}")]
    Rejected(String),
    /// The compiler or the `build` script went past 60 s or 2 GiB.
    #[error("does not compile: the build {0}")]
    OverLimit(String),
    /// A signal told this process to end.
    #[error("interrupted")]
    Interrupted,
    /// A file could not be read or written.
    #[error(transparent)]
    System(#[from] io::Error),
}

/// The files of one program, apart from any folder.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Each file's contents, by its relative path.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The language, if the files' endings are not to decide.
    pub language: Option<Language>,
    /// The file or Java class to start from, if it is not the usual one.
    pub entry: Option<String>,
    /// Further folders to search for C and C++ headers.
    pub header_folders: Vec<PathBuf>,
}

impl Source {
    /// Whether scripts named `build` and `run` take the place of a compiler.
    pub fn has_scripts(&self) -> bool {
        ["build", "run"]
            .iter()
            .any(|name| self.files.contains_key(Path::new(name)))
    }

    /// The language given, or else the one that most files are in.
    pub fn language(&self) -> Option<Language> {
        let languages = self.files.iter();
        let languages = languages.filter_map(|(path, text)| Language::of_file(path, text));
        self.language.or_else(|| Language::prevailing(languages))
    }

    /// Writes the files into `folder`.
    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        self.write_each(folder, |path, contents| fs::write(path, contents))
    }

    fn write_each(
        &self,
        folder: &Path,
        write: fn(&Path, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        for (name, contents) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            write(&path, contents)?;
        }
        Ok(())
    }

    /// The files to compile. The one to start from comes first.
    fn units(&self, language: Language) -> Vec<&Path> {
        let names = self.files.keys().map(PathBuf::as_path);
        let mut units: Vec<_> = names.filter(|name| language.owns(name)).collect();
        units.sort_by_key(|&name| {
            let is_entry = self.entry.as_deref().map(Path::new) == Some(name);
            let stem = name.with_extension("").into_os_string();
            let usual = ["__main__", "main"];
            let rank = usual.iter().position(|it| stem.eq_ignore_ascii_case(it));
            (!is_entry, rank.unwrap_or(usual.len()))
        });
        units
    }
}

/// A program that is ready to run.
#[derive(Clone, Debug)]
pub struct Compiled(Runtime);

#[derive(Clone, Debug)]
enum Runtime {
    Direct(Program),
    Jvm { classes: PathBuf, main: String },
}

impl Compiled {
    /// The command that starts it. A JVM sizes its heap and stack by the limit on memory.
    pub fn program(&self, memory_mib: u64) -> Program {
        match &self.0 {
            Runtime::Direct(program) => program.clone(),
            Runtime::Jvm { classes, main } => {
                let heap = memory_mib - JVM_OVERHEAD_MIB.min(memory_mib / 2);
                let stack = memory_mib.min(JVM_MAX_STACK_MIB);
                Program::new("java")
                    .args([format!("-Xmx{heap}m"), format!("-Xss{stack}m")])
                    .args(["-XX:+UseSerialGC", "-XX:-UsePerfData"])
                    .args(["-Dfile.encoding=UTF-8", "-DONLINE_JUDGE=true", "-cp"])
                    .args([classes.as_os_str(), main.as_ref()])
            }
        }
    }
}

/// Compiles programs into a cache, which threads and processes may share.
#[derive(Debug)]
pub struct Compiler {
    cache: Cache,
    toolchains: Toolchains,
}

impl Compiler {
    /// A compiler whose cache is `folder`, which is made when first needed.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            cache: Cache::new(folder.into()),
            toolchains: Toolchains::default(),
        }
    }

    /// A compiler whose cache is `xtask` in `$XDG_CACHE_HOME`, or else in `~/.cache`.
    pub fn in_user_cache() -> Self {
        let chosen = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
        let usual = || env::home_dir().unwrap_or_default().join(".cache");
        Self::new(chosen.map_or_else(usual, PathBuf::from).join("xtask"))
    }

    /// The program that a user means by `name`: a source file is compiled where it lies, and
    /// anything else is left to the system.
    pub fn resolve(&self, name: &OsStr, memory_mib: u64) -> Result<Program, CompileError> {
        let Some(language) = source_language(Path::new(name))? else {
            return Ok(Program::new(name));
        };
        let path = std::path::absolute(name)?;
        let compiled = self.build(language, &[path], &Source::default())?;
        Ok(compiled.program(memory_mib))
    }

    /// Compiles a copy of `source`, or runs its `build` script there.
    pub fn compile(&self, source: &Source) -> Result<Compiled, CompileError> {
        if source.has_scripts() {
            return self.build_by_script(source);
        }
        let language = source.language();
        let units = language.map_or_else(Vec::new, |language| source.units(language));
        let Some(language) = language.filter(|_| !units.is_empty()) else {
            let names: Vec<_> = source.files.keys().map(|it| it.to_string_lossy()).collect();
            return Err(CompileError::Unsupported(quoted(
                names.join(" ").as_bytes(),
            )));
        };
        let copy = self.cached(("source", &source.files), |folder| source.write_to(folder))?;
        let units: Vec<_> = units.iter().map(|name| copy.join(name)).collect();
        self.build(language, &units, source)
    }

    /// The cache's folder for `key`. `fill` is called on it, empty, until it has once succeeded.
    pub fn cached<E: From<io::Error>>(
        &self,
        key: impl Hash,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        self.cache.folder(key, fill)
    }

    fn build(
        &self,
        language: Language,
        units: &[PathBuf],
        options: &Source,
    ) -> Result<Compiled, CompileError> {
        let toolchain = self.toolchains.find(language)?;
        let runtime = match language {
            Language::C | Language::Cpp | Language::Rust => {
                let headers = &options.header_folders;
                let binary = native::build(&self.cache, toolchain, units, headers)?;
                Runtime::Direct(Program::new(binary))
            }
            Language::Java => {
                let classes = java::build(&self.cache, toolchain, units)?;
                let main = java::main_class(&classes, options.entry.as_deref(), &units[0])?;
                Runtime::Jvm { classes, main }
            }
            Language::Python2 | Language::Python3 | Language::PyPy3 => {
                Runtime::Direct(self.check_python(toolchain, units)?)
            }
        };
        Ok(Compiled(runtime))
    }

    fn check_python(&self, python: &Toolchain, units: &[PathBuf]) -> Result<Program, CompileError> {
        // `-B` keeps `__pycache__` out of the user's folders.
        let interpreter = python.program().args(["-B"]);
        self.cached((python, cache::contents(units)?), |folder| {
            let check = interpreter.clone().args(["-c", PYTHON_SYNTAX_CHECK]);
            run_step(check.args(units), folder).map(drop)
        })?;
        Ok(interpreter.args([&units[0]]))
    }

    fn build_by_script(&self, source: &Source) -> Result<Compiled, CompileError> {
        let folder = self.cached(("scripts", &source.files), |folder| {
            // Archives lose the permission, and a script may start any file beside it.
            source.write_each(folder, write_executable)?;
            if folder.join("build").is_file() {
                run_step(Program::new(folder.join("build")), folder)?;
            }
            make_executable(&folder.join("run"))
                .map_err(|_| CompileError::Rejected("`build` made no file named `run`".to_owned()))
        })?;
        Ok(Compiled(Runtime::Direct(Program::new(folder.join("run")))))
    }
}
