//! What cargo tells rustc about one crate, and the judge will not: features, a build script's cfgs,
//! variables, and the files beside the source. Each is folded into the code that asks for it.

mod builtins;
mod cfg;

pub use builtins::{builtin_start, reads_environment, Obstruction, Unfolded};
pub use cfg::{is_disabled, is_off_on_judge};

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{ensure, Context, Result};
use cargo_metadata::BuildScript;
use editions::Migration;
use proc_macro2::{LexError, Span, TokenStream};
use project::cargo::{cargo_variables, CargoConfig, Config, Crate, Setting};
use project::origin::Origin;
use project::Diagnostic;
use syntax::limits::{self, TooDeep, MAX_NESTING, MAX_OPERATORS};
use syntax::visible_impl;

/// The largest source file that is read.
const MAX_SOURCE_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Environment {
    /// The cfgs that are on, as a name and perhaps a value.
    cfgs: HashSet<(String, Option<String>)>,
    /// Whether to leave unknown cfgs, such as `ONLINE_JUDGE`, to the judge's compiler.
    leaves_unknown_cfgs: bool,
    /// Whether to switch off what is for platforms that no judge runs on.
    drops_rare_platforms: bool,
    /// Whether `debug_assertions` is known to be off, rather than left to the judge.
    is_release: bool,
    /// Whether rustc leaves the crate out of the program.
    is_unlinked: bool,
    /// What cargo's configuration sets, while the user has not said what becomes of it.
    undecided_cfgs: HashSet<(String, Option<String>)>,
    undecided_variables: Vec<Setting>,
    /// The most bytes that an included file, and the most tokens that a table, can usefully have.
    max_piece_size: usize,
    pub variables: HashMap<String, String>,
    pub migration: Migration,
}

/// A source file, ready to be parsed.
pub struct Source {
    /// After the same clean-up as rustc's.
    pub text: String,
    /// In the bundle's edition, and with their cfgs evaluated.
    pub tokens: TokenStream,
    /// The lines of the tables that were emptied, because no bundle could hold them.
    pub cut_tables: Vec<usize>,
}

impl Environment {
    pub fn of(
        krate: &Crate,
        config: &Config,
        script: Option<&BuildScript>,
        migration: Migration,
        max_piece_size: usize,
    ) -> Self {
        let features = krate.features.iter().cloned();
        let mut cfgs: HashSet<_> = features.map(|f| ("feature".to_owned(), Some(f))).collect();
        let mut variables = HashMap::new();
        let configured = config
            .cfgs
            .iter()
            .map(|it| (it.name.clone(), it.value.clone()));
        let (mut undecided_cfgs, mut undecided_variables) = Default::default();
        match config.choice {
            None => {
                (undecided_cfgs, undecided_variables) =
                    (configured.collect(), config.variables.clone())
            }
            Some(CargoConfig::Keep) => {
                cfgs.extend(configured);
                variables = config.variables_of_build();
            }
            Some(CargoConfig::Drop) => {}
        }
        variables.extend(cargo_variables(krate));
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
            is_release: false,
            is_unlinked: krate.is_unlinked,
            undecided_cfgs,
            undecided_variables,
            max_piece_size,
            variables,
            migration,
        }
    }

    pub fn sets_cfg(&self, name: &str) -> bool {
        self.cfgs
            .iter()
            .chain(&self.undecided_cfgs)
            .any(|(set, _)| set == name)
    }

    /// The names of the variables that cargo sets, and the judge will not.
    pub fn variable_names(&self) -> impl Iterator<Item = &String> {
        self.variables
            .keys()
            .chain(self.undecided_variables.iter().map(|it| &it.name))
    }

    pub fn read_source(&self, file: &Path) -> Result<Source> {
        let fixed = self.migration.fixed_text(file).map(str::to_owned);
        let text = fixed.map_or_else(|| read_text(file, MAX_SOURCE_BYTES), Ok)?;
        let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let has_shebang = text
            .strip_prefix("#!")
            .is_some_and(|rest| !rest.trim_start().starts_with('['));
        if has_shebang {
            text.drain(..text.find('\n').unwrap_or(text.len()));
        }
        self.lex(text, file)
    }

    /// As [`Self::read_source`], for text that is already at hand.
    pub fn lex(&self, text: String, file: &Path) -> Result<Source> {
        let at = |span: Span| Origin {
            file: file.into(),
            line: span.start().line,
        };
        let mut tokens = text.parse().map_err(|error: LexError| {
            at(error.span()).diagnostic(
                "syntax error: unbalanced delimiter, unclosed literal or stray character",
            )
        })?;
        let count = limits::measure(&tokens).map_err(|error| {
            let (span, problem) = match error {
                TooDeep::Nesting(span) => (
                    span,
                    format!("brackets nest more than {MAX_NESTING} deep here"),
                ),
                TooDeep::Operators(span) => (
                    span,
                    format!("this expression has more than {MAX_OPERATORS} operators"),
                ),
            };
            at(span).refusal(problem, "split it up")
        })?;
        let mut cut_tables = Vec::new();
        if count > self.max_piece_size {
            tokens = limits::without_large_tables(&tokens, self.max_piece_size, &mut cut_tables);
        }
        if visible_impl::may_occur_in(&text) {
            tokens = visible_impl::hide(&tokens);
        }
        Ok(Source {
            text,
            tokens: self.evaluate_cfgs(&self.migration.modernise(tokens)).tokens,
            cut_tables,
        })
    }

    /// The refusal of one of a source's [`Source::cut_tables`].
    pub fn table_too_large(&self) -> Diagnostic {
        let problem = format!(
            "this table has more than {} tokens, so no bundle that holds it is within the limit",
            self.max_piece_size
        );
        Diagnostic::new(problem).with_edit("compute it when the program starts")
    }
}

fn read_bytes(file: &Path, max_bytes: usize) -> Result<Vec<u8>> {
    let read = || {
        let metadata = file.metadata()?;
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(
            metadata.len() <= max_bytes as u64,
            "it is over the limit of {max_bytes} bytes"
        );
        Ok(std::fs::read(file)?)
    };
    read().with_context(|| format!("cannot read {}", file.display()))
}

fn read_text(file: &Path, max_bytes: usize) -> Result<String> {
    String::from_utf8(read_bytes(file, max_bytes)?)
        .with_context(|| format!("{} is not UTF-8", file.display()))
}
