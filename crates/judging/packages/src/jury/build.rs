//! Builds a package's programs as its format does, and keeps a solution from the package's files.

use std::path::PathBuf;

use package_formats::{Format, Package};
use process::Confinement;
use runner::{Program, JUDGE_MEMORY_MIB};
use toolchains::{CompileError, Compiler, Language, Source};

use super::{Jury, Lack};

/// What Python 3 says of a `print` statement.
const SIGN_OF_PYTHON_2: &str = "Missing parentheses in call to";

#[derive(Debug)]
pub struct Builder {
    pub compiler: Compiler,
    confinement: Confinement,
    /// Whether a `.py` file that names no version may be from the days of Python 2.
    may_be_python_2: bool,
}

impl Builder {
    pub fn new(compiler: Compiler, package: &Package, confinement: Confinement) -> Self {
        Self {
            compiler: compiler.confined(confinement),
            confinement: confinement.for_untrusted(),
            may_be_python_2: package.format == Format::KattisLegacy,
        }
    }

    /// Refuses early, and by name, what would otherwise fail as each program starts.
    pub fn check_confinement(&self) -> Result<(), Lack> {
        Ok(self.confinement.check()?)
    }

    /// A program that works for the jury, such as a validator.
    pub fn tool(&self, source: &Source) -> Result<Program, CompileError> {
        self.program(source, JUDGE_MEMORY_MIB)
    }

    /// A program that finds its own files in its working folder.
    pub fn with_own_files(
        &self,
        source: &Source,
        memory_mib: u64,
    ) -> Result<Program, CompileError> {
        let program = self.program(source, memory_mib)?;
        if source.files.len() < 2 {
            return Ok(program);
        }
        let write = |folder: &_| source.write_to(folder);
        Ok(program.with_files_of(self.compiler.cached(("files", &source.files), write)?))
    }

    fn program(&self, source: &Source, memory_mib: u64) -> Result<Program, CompileError> {
        // The compiler is confined only where it can be, since it builds the user's own code too.
        self.confinement.check().map_err(std::io::Error::other)?;
        let mut source = source.clone();
        source.options.stack_mib = Some(memory_mib);
        let compiled = match self.compiler.compile(&source) {
            Err(CompileError::Rejected(said))
                if self.may_be_python_2 && said.contains(SIGN_OF_PYTHON_2) =>
            {
                source.language = Some(Language::Python2);
                self.compiler.compile(&source)
            }
            compiled => compiled,
        };
        let program = compiled?.program(memory_mib);
        Ok(program.in_fresh_folder().confined(self.confinement))
    }
}

impl Jury {
    /// A submission's program, with the included files. It cannot read the package.
    pub(super) fn solution(&self, source: &Source) -> Result<Program, CompileError> {
        self.solution_with(source, self.memory_mib())
    }

    pub(super) fn solution_with(
        &self,
        source: &Source,
        memory_mib: u64,
    ) -> Result<Program, CompileError> {
        let package = &self.package;
        let mut source = package.includes.added_to(source);
        source.options.limits = package.limits.build;
        // Only the user's own source has headers beside it, which may be in the package.
        if source.options.header_folders.is_empty() {
            source.options.hidden =
                Vec::from_iter(self.archive_file().chain([package.root.clone()]));
        }
        let program = self.builder.with_own_files(&source, memory_mib)?;
        Ok(program.hiding(self.secrets().chain([package.root.clone()])))
    }

    fn archive_file(&self) -> impl Iterator<Item = PathBuf> + '_ {
        self.package.archive.iter().map(|(file, _)| file.clone())
    }

    /// What no solution may read, wherever it lies: a case may be a link, or made in the cache.
    pub(super) fn secrets(&self) -> impl Iterator<Item = PathBuf> + '_ {
        let cases = self.files.iter();
        let cases = cases.flat_map(|files| files.answer.iter().chain([&files.input]));
        // The archive's own folder may be any, such as the one that holds an interpreter.
        let (archive, submissions) = (&self.options.archive, self.package.submissions.iter());
        let saved =
            submissions.filter_map(|it| Some(archive.folder().join(it.path.split('/').next()?)));
        let cache = self.builder.compiler.folder().to_owned();
        cases
            .cloned()
            .chain(saved)
            .chain(archive.secrets())
            .chain(self.archive_file())
            .chain([cache])
    }

    /// Why the package's rules refuse `source` before it is built, if they do.
    pub(super) fn refusal_of(&self, source: &Source) -> Option<String> {
        let bytes = source.files.values().map(Vec::len).sum::<usize>() as u64;
        if let Some(kib) = self.package.limits.code_kib {
            if bytes > kib << 10 {
                return Some(format!(
                    "its {bytes} bytes are over the limit on code, {kib} KiB"
                ));
            }
        }
        let (allowed, language) = (
            self.package.validation.languages.as_ref()?,
            source.language()?,
        );
        // `cppgmp` and `python3numpy` are a language with a library.
        let is_allowed = |code: &String| {
            let library = code.strip_prefix(language.code());
            matches!(library, Some("" | "gmp" | "numpy"))
        };
        if allowed.iter().any(is_allowed) {
            return None;
        }
        Some(format!("{language} is not among the problem's languages"))
    }
}
