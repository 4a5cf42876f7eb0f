//! What cargo tells rustc about one crate, and the judge will not: features, a build script's cfgs,
//! variables, and the files beside the source. Each is folded into the code that asks for it.

mod builtins;
mod cfg;

pub use builtins::{builtin_start, deferred_refusal, reads_environment};
pub use cfg::is_disabled;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::BuildScript;
use editions::Migration;
use proc_macro2::TokenStream;
use project::cargo::{cargo_variables, Crate};
use project::origin::Origin;

/// The largest source or included file that is read.
const MAX_FILE_BYTES: u64 = 64 << 20;

#[cfg_attr(test, derive(Default))]
pub struct Environment {
    /// The cfgs that are on, as a name and perhaps a value.
    cfgs: HashSet<(String, Option<String>)>,
    /// Whether to leave unknown cfgs, such as `ONLINE_JUDGE`, to the judge's compiler.
    leaves_unknown_cfgs: bool,
    /// Whether to switch off what is for platforms that no judge runs on.
    drops_rare_platforms: bool,
    pub variables: HashMap<String, String>,
    pub migration: Migration,
}

impl Environment {
    pub fn of(krate: &Crate, script: Option<&BuildScript>, migration: Migration) -> Self {
        let features = krate.features.iter().cloned();
        let mut cfgs: HashSet<_> = features.map(|f| ("feature".to_owned(), Some(f))).collect();
        let mut variables = cargo_variables(krate);
        if let Some(script) = script {
            cfgs.extend(script.cfgs.iter().map(|cfg| match cfg.split_once('=') {
                Some((name, value)) => {
                    let value = value.trim().trim_matches('"');
                    (name.trim().to_owned(), Some(value.to_owned()))
                }
                None => (cfg.clone(), None),
            }));
            variables.extend(script.env.iter().cloned());
            variables.insert("OUT_DIR".to_owned(), script.out_dir.to_string());
        }
        Self {
            cfgs,
            leaves_unknown_cfgs: krate.is_local(),
            drops_rare_platforms: krate.is_libc(),
            variables,
            migration,
        }
    }

    pub fn sets_cfg(&self, name: &str) -> bool {
        self.cfgs.iter().any(|(set, _)| set == name)
    }

    /// The tokens of a source file, in the bundle's edition and with its cfgs evaluated.
    pub fn read_source(&self, file: &Path) -> Result<TokenStream> {
        self.lex(&self.source_text(file)?, file)
    }

    /// The text that a source file's tokens are read from, after the same clean-up as rustc's.
    pub fn source_text(&self, file: &Path) -> Result<String> {
        let fixed = self.migration.fixed_text(file).map(str::to_owned);
        let text = fixed.map_or_else(|| read_text(file), Ok)?;
        let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let has_shebang = text
            .strip_prefix("#!")
            .is_some_and(|rest| !rest.trim_start().starts_with('['));
        if has_shebang {
            text.drain(..text.find('\n').unwrap_or(text.len()));
        }
        Ok(text)
    }

    /// As [`Self::read_source`], for text that is already at hand.
    pub fn lex(&self, text: &str, file: &Path) -> Result<TokenStream> {
        let tokens = text.parse().map_err(|error: proc_macro2::LexError| {
            let (file, line) = (file.into(), error.span().start().line);
            Origin { file, line }.diagnostic(
                "syntax error: unbalanced delimiter, unclosed literal or stray character",
            )
        })?;
        Ok(self.evaluate_cfgs(&self.migration.modernise(tokens)).tokens)
    }
}

fn read_bytes(file: &Path) -> Result<Vec<u8>> {
    let read = || {
        let metadata = file.metadata()?;
        anyhow::ensure!(metadata.is_file(), "it is not a regular file");
        anyhow::ensure!(metadata.len() <= MAX_FILE_BYTES, "it is over 64 MiB");
        Ok(std::fs::read(file)?)
    };
    read().with_context(|| format!("cannot read {}", file.display()))
}

fn read_text(file: &Path) -> Result<String> {
    String::from_utf8(read_bytes(file)?).with_context(|| format!("{} is not UTF-8", file.display()))
}
