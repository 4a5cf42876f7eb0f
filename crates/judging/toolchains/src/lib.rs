//! Turns source code into a [`Program`], as a judge would, and keeps the result for next time.
//!
//! ```no_run
//! let compiler = toolchains::Compiler::in_user_cache();
//! let program = compiler.resolve("a.cpp".as_ref(), 256)?;
//! # Ok::<(), toolchains::CompileError>(())
//! ```
//!
//! A build is cached by its compiler, its flags and the contents of every file that it read. To add
//! a language, give it a row in `language.rs`, and a recipe if none fits.

#![warn(missing_docs)]

mod build;
pub mod command;
mod go;
mod inputs;
mod interpreted;
mod jvm;
mod language;
mod native;
mod resolve;
mod script;
mod source;
mod stack;
mod toolchain;

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::{env, io};

use cache::Cache;
use itertools::Itertools;
use runner::text::quoted;
use runner::{Confinement, Program, Remedy};

use build::{run_step, Build};
use interpreted::NodeScript;
use jvm::Classes;
pub use language::Language;
use language::Recipe;
use script::{make_executable, write_executable};
pub use source::{BuildOptions, Source};
pub use stack::with_stack;
use toolchain::Toolchains;

const USUAL_STACK_MIB: u64 = 256;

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
    /// The interpreter that a script's `#!` line names is not installed.
    #[error("its first line names {0}, which is not installed")]
    MissingInterpreter(String),
    /// No file is in a language that is supported.
    #[error("{0} is in no supported language")]
    Unsupported(String),
    /// A file that is named as a program is no binary, no script and in no supported language.
    #[error("{0} is no executable program, and in no supported language ({all})", all = Language::all_names())]
    NoProgram(String),
    /// The compiler or the `build` script failed. It holds what that said.
    #[error("does not compile: {0}")]
    Rejected(String),
    /// The compiler or the `build` script went past its limits.
    #[error("does not compile: the build {0}")]
    OverLimit(String),
    /// A signal told this process to end.
    #[error("interrupted")]
    Interrupted,
    /// A file could not be read or written.
    #[error(transparent)]
    System(#[from] io::Error),
}

impl CompileError {
    /// What the user might do about it.
    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Rejected(said) if runner::looks_denied(said) => Some(Remedy::Unconfined),
            _ => None,
        }
    }
}

/// A program that is ready to run.
#[derive(Clone, Debug)]
pub struct Compiled {
    runtime: Runtime,
    /// The cache's copy of its files, if it runs from there.
    copy: Option<PathBuf>,
    confinement: Confinement,
}

#[derive(Clone, Debug)]
enum Runtime {
    Direct(Program),
    Jvm(Classes),
    Node(NodeScript),
}

impl Compiled {
    /// The command that starts it. A JVM and Node size their heap and stack by the limit on memory.
    pub fn program(&self, memory_mib: u64) -> Program {
        let program = match &self.runtime {
            Runtime::Direct(program) => program.clone(),
            Runtime::Jvm(classes) => classes.program(memory_mib),
            Runtime::Node(script) => script.program(memory_mib),
        };
        program.reading(&self.copy).confined(self.confinement)
    }
}

/// Compiles programs into a cache, which threads and processes may share.
#[derive(Debug)]
pub struct Compiler {
    cache: Cache,
    toolchains: Toolchains,
    confinement: Confinement,
}

impl Compiler {
    /// A compiler whose cache is `folder`, which is made when first needed.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            cache: Cache::new(folder),
            toolchains: Toolchains::new(),
            confinement: Confinement::default(),
        }
    }

    /// A compiler whose cache is `xtask` in `$XDG_CACHE_HOME`, or else in `~/.cache`.
    pub fn in_user_cache() -> Self {
        let base = match env::var_os("XDG_CACHE_HOME") {
            Some(folder) if !folder.is_empty() => PathBuf::from(folder),
            _ => env::home_dir().unwrap_or_default().join(".cache"),
        };
        Self::new(base.join("xtask"))
    }

    /// Sets how compilers, build scripts and the resulting programs are confined.
    #[must_use]
    pub fn confined(mut self, confinement: Confinement) -> Self {
        self.confinement = confinement;
        self
    }

    /// The folder of its cache. A program from it may read its own part, even if that is hidden.
    pub fn folder(&self) -> &Path {
        self.cache.root()
    }

    /// Compiles a copy of `source`, or runs its `build` script there.
    pub fn compile(&self, source: &Source) -> Result<Compiled, CompileError> {
        if source.has_scripts() {
            return self.build_by_script(source);
        }
        let language = source.language();
        let units = language.map_or_else(Vec::new, |language| source.units(language));
        let (Some(language), Some(first)) = (language, units.first()) else {
            let names = source.files.keys().map(|it| it.display()).join(" ");
            return Err(CompileError::Unsupported(quoted(names.as_bytes())));
        };
        let is_for_jvm = matches!(language.row().recipe, Recipe::Javac | Recipe::Kotlinc);
        let entry = source.entry.as_deref();
        let names_a_class = is_for_jvm && jvm::entry_class(entry).is_some();
        if let Some(entry) = entry {
            if !source.is_entry(first) && !names_a_class {
                let entry = quoted(entry.as_bytes());
                let problem = format!("the entry point {entry} is none of its {language} files");
                return Err(CompileError::Rejected(problem));
            }
        }
        let copy = self.cached(("source", &source.files), |folder| source.write_to(folder))?;
        let units: Vec<_> = units.iter().map(|name| copy.join(name)).collect();
        let compiled = self.build(language, &copy, &units, entry, &source.options)?;
        Ok(Compiled {
            copy: Some(copy),
            ..compiled
        })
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
        home: &Path,
        units: &[PathBuf],
        entry: Option<&str>,
        options: &BuildOptions,
    ) -> Result<Compiled, CompileError> {
        let build = Build {
            cache: &self.cache,
            toolchain: self.toolchains.find(language, self.confinement)?,
            home,
            units,
            entry,
            options,
            confinement: self.confinement,
        };
        let runtime = match language.row().recipe {
            Recipe::Gcc | Recipe::Rustc => {
                let stack_mib = options.stack_mib.unwrap_or(USUAL_STACK_MIB);
                Runtime::Direct(Program::new(with_stack(
                    &native::build(&build)?,
                    stack_mib,
                )?))
            }
            Recipe::Go => Runtime::Direct(Program::new(go::build(&build)?)),
            Recipe::Javac => Runtime::Jvm(jvm::java(&build)?),
            Recipe::Kotlinc => Runtime::Jvm(jvm::kotlin(&build)?),
            Recipe::Python => Runtime::Direct(interpreted::python(&build)?),
            Recipe::Node => Runtime::Node(NodeScript::check(&build)?),
        };
        Ok(Compiled {
            runtime,
            copy: None,
            confinement: self.confinement,
        })
    }

    fn build_by_script(&self, source: &Source) -> Result<Compiled, CompileError> {
        let folder = self.cached(("scripts", &source.files), |folder| {
            // Archives lose the permission, and a script may start any file beside it.
            source.write_each(folder, write_executable)?;
            if folder.join("build").is_file() {
                let script = Program::new(folder.join("build")).confined(self.confinement);
                run_step(script, folder, &source.options)?;
            }
            make_executable(&folder.join("run"))
                .map_err(|_| CompileError::Rejected("`build` made no file named `run`".to_owned()))
        })?;
        Ok(Compiled {
            runtime: Runtime::Direct(Program::new(folder.join("run"))),
            copy: Some(folder),
            confinement: self.confinement,
        })
    }
}
