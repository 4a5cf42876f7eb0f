//! Finds each language's compiler or interpreter.

use std::collections::HashMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

use itertools::Itertools;
use runner::text::quoted;
use runner::{capture_tool, Confinement, Program};

use crate::build::USUAL_LIMITS;
use crate::language::{Recipe, TABLE};
use crate::script::is_executable;
use crate::{CompileError, Language};

/// What a path may be glued to in a compiler's flags, besides `--name=`.
const PATH_PREFIXES: [&str; 8] = [
    "-I",
    "-L",
    "-B",
    "-idirafter",
    "-iquote",
    "-isystem",
    "@",
    "",
];

/// A compiler or an interpreter that works. It is part of every key in the cache.
#[derive(Debug, Hash)]
pub(crate) struct Toolchain {
    pub language: Language,
    /// The command, after a wrapper such as `ccache` if there is one.
    words: Vec<String>,
    /// The user's own, which go after ours and so win.
    pub flags: Vec<OsString>,
    /// The files and folders that `flags` name.
    pub flag_paths: Vec<PathBuf>,
    pub version: String,
}

impl Toolchain {
    pub fn program(&self) -> Program {
        // Its cache is outside the folder that a confined compiler may write to.
        Program::new(&self.words[0])
            .args(&self.words[1..])
            .env("CCACHE_DISABLE", "1")
    }

    /// The toolchain that `command` starts, which may be a path or several words as for a shell.
    fn probe(language: Language, command: &str, confinement: Confinement) -> Option<Self> {
        let mut words = if Path::new(command).is_file() {
            vec![command.to_owned()]
        } else {
            crate::command::split(command)?
        };
        let first_flag = words.iter().position(|word| word.starts_with(['-', '@']));
        let flags = words.split_off(first_flag.unwrap_or(words.len()));
        let (flags, flag_paths): (_, Vec<_>) = flags.iter().map(|it| anchored(it)).unzip();
        // A wrapper looks for the compiler from the folder of the build.
        for word in words.iter_mut().skip(1) {
            if word.contains('/') && Path::new(word).is_file() {
                *word = path::absolute(&word).ok()?.to_str()?.to_owned();
            }
        }
        let name = words.first()?.clone();
        let mut toolchain = Self {
            language,
            words,
            flags,
            flag_paths: flag_paths.into_iter().flatten().collect(),
            version: String::new(),
        };

        let row = language.row();
        if row.version_query.is_empty() {
            let file = in_path(name.as_ref())?.canonicalize().ok()?;
            toolchain.version = format!("{file:?} {:?}", file.metadata().ok()?.modified().ok()?);
            return Some(toolchain);
        }
        let query = toolchain
            .program()
            .args(row.version_query)
            .confined(confinement);
        let answer = capture_tool(&query, None, USUAL_LIMITS).ok()?;
        if !answer.status?.success() {
            return None;
        }
        toolchain.version = String::from_utf8_lossy(&answer.output).into_owned();
        if matches!(row.recipe, Recipe::Python | Recipe::Node) {
            toolchain.words = vec![toolchain.version.lines().next()?.to_owned()];
        }
        Some(toolchain)
    }
}

/// A flag whose path, if it has one, still holds in the folder that the compiler runs in.
fn anchored(flag: &str) -> (OsString, Option<PathBuf>) {
    let long_name = match flag.find('=') {
        Some(end) if flag.starts_with("--") => Some(&flag[..=end]),
        _ => None,
    };
    for prefix in PATH_PREFIXES.into_iter().chain(long_name) {
        match flag.strip_prefix(prefix).map(path::absolute) {
            Some(Ok(path)) if path.exists() => {
                let mut flag = OsString::from(prefix);
                flag.push(&path);
                return (flag, Some(path));
            }
            _ => {}
        }
    }
    (flag.into(), None)
}

/// Each language's toolchain, looked for once.
#[derive(Debug)]
pub(crate) struct Toolchains(HashMap<Language, OnceLock<Option<Toolchain>>>);

impl Toolchains {
    pub fn new() -> Self {
        let slots = TABLE.iter().map(|row| (row.language, OnceLock::new()));
        Self(slots.collect())
    }

    pub fn find(
        &self,
        language: Language,
        confinement: Confinement,
    ) -> Result<&Toolchain, CompileError> {
        let row = language.row();
        let chosen = row.variable.and_then(|name| env::var(name).ok());
        let commands = match chosen.as_deref().map(str::trim) {
            None | Some("") => row.commands.to_vec(),
            Some(command) => vec![command],
        };
        let first_working = || {
            commands
                .iter()
                .find_map(|it| Toolchain::probe(language, it, confinement))
        };
        let found = self.0[&language].get_or_init(first_working);
        found.as_ref().ok_or_else(|| CompileError::MissingTool {
            language,
            tools: commands.iter().map(|it| quoted(it.as_bytes())).join(" or "),
        })
    }
}

/// The file that the system would start for the command `name`.
pub(crate) fn in_path(name: &OsStr) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    let mut files = env::split_paths(&folders).map(|folder| folder.join(name));
    files.find(|file| is_executable(file))
}
