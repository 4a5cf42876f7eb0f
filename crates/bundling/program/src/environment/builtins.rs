//! Replaces the built-in macros that read the environment or the disk with their results.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use proc_macro2::{Delimiter, Group, Ident, Literal, TokenStream, TokenTree};
use project::Diagnostic;
use quote::quote;
use syntax::tokens::{
    anywhere, flat_trees, name_of, regroup, split_at_commas, string_value, trees, Shapes,
};

use super::cfg::Truth;
use super::{read_bytes, read_text, Environment};

const MAX_INCLUDE_DEPTH: usize = 32;

/// A call of a built-in macro that had to stay as it is.
pub struct Unfolded {
    /// Its name.
    pub call: Ident,
    pub obstruction: Obstruction,
    /// The macro in whose rules it stands.
    pub within: Option<String>,
}

pub enum Obstruction {
    /// It would not do on the judge what it does under cargo.
    Refused(Diagnostic),
    /// An `option_env!` of a metavariable. It can stay, unless a call names one of cargo's variables.
    UnknownVariable,
}

/// How many of `before` remain without the `std::` or `::core::` that leads to a built-in macro.
/// `None` if another path leads there, so that the macro is somebody's own.
pub fn builtin_start(before: &[TokenTree]) -> Option<usize> {
    if before.follows_punct(before.len(), '$') {
        return None;
    }
    if !before.follows_path_separator(before.len()) {
        return Some(before.len());
    }
    let start = before.len().checked_sub(3)?;
    if !before.is_word(start, "std") && !before.is_word(start, "core") {
        return None;
    }
    if !before.follows_path_separator(start) {
        Some(start)
    } else if before.is_leading_separator(start - 2) {
        Some(start - 2)
    } else {
        None
    }
}

const FOLDED: [&str; 6] = [
    "cfg",
    "env",
    "include",
    "include_bytes",
    "include_str",
    "option_env",
];

/// Whether `code` calls a built-in macro that reads the environment or the disk.
pub fn reads_environment(code: &TokenStream) -> bool {
    anywhere(code, |level, at| {
        level
            .macro_call(at)
            .is_some_and(|(name, _)| FOLDED.iter().any(|it| name == it))
    })
}

impl Environment {
    /// Folds `cfg!`, `env!`, `option_env!` and the `include` family in code written in `file`, and
    /// the cfgs in the rules of the macros that it defines.
    ///
    /// ```text
    /// (cfg!(feature = "on"), env!("CARGO_PKG_NAME"))
    /// (true, "app")
    /// ```
    ///
    /// `is_own` tells the bare names that the program has given to macros of its own.
    pub fn fold_builtins(
        &self,
        code: &TokenStream,
        file: &Path,
        is_own: &dyn Fn(&str) -> bool,
    ) -> (TokenStream, Vec<Unfolded>) {
        let mut folder = Folder {
            environment: self,
            file,
            depth: 0,
            is_own,
            unfolded: Vec::new(),
        };
        (folder.fold(code), folder.unfolded)
    }

    /// The file that an `include!` with these arguments names.
    pub fn included_file(&self, arguments: &TokenStream, file: &Path) -> Result<PathBuf> {
        let folder = file.parent().unwrap_or(file);
        Ok(folder.join(self.first_argument(arguments)?))
    }

    fn variable(&self, arguments: &TokenStream) -> Result<String> {
        let name = self.first_argument(arguments)?;
        let value = self.cargos_value_of(&name)?.cloned();
        let value = value.or_else(|| std::env::var(&name).ok());
        value.with_context(|| format!("the variable {name} is not set"))
    }

    fn cargos_value_of(&self, name: &str) -> Result<Option<&String>> {
        let undecided = self.undecided_variables.iter().find(|it| it.name == name);
        match (self.variables.get(name), undecided) {
            (None, Some(setting)) => bail!(setting.undecided_variable()),
            (value, _) => Ok(value),
        }
    }

    fn first_argument(&self, arguments: &TokenStream) -> Result<String> {
        let arguments = split_at_commas(arguments);
        self.constant_text(arguments.first().context("it has no argument")?)
    }

    /// The value of a literal, or of `concat!`, `env!` and `stringify!` over literals.
    fn constant_text(&self, expression: &[TokenTree]) -> Result<String> {
        if let [literal @ TokenTree::Literal(_)] = expression {
            return Ok(string_value(literal).unwrap_or_else(|| literal.to_string()));
        }
        let call = expression.len().checked_sub(3);
        if let Some((name, arguments)) = call.and_then(|at| expression.macro_call(at)) {
            let arguments = arguments.stream();
            match (name.to_string().as_str(), &flat_trees(&arguments)[..]) {
                ("env", _) => return self.variable(&arguments),
                ("stringify", [TokenTree::Ident(word)]) => return Ok(word.to_string()),
                ("concat", _) => {
                    let pieces = split_at_commas(&arguments);
                    return pieces.iter().map(|p| self.constant_text(p)).collect();
                }
                _ => {}
            }
        }
        bail!("its argument is not made of literals, `concat!` and `env!`")
    }
}

struct Folder<'a> {
    environment: &'a Environment,
    /// Where the code is written, and how many `include!`s lead there.
    file: &'a Path,
    depth: usize,
    is_own: &'a dyn Fn(&str) -> bool,
    unfolded: Vec<Unfolded>,
}

impl Folder<'_> {
    fn fold(&mut self, code: &TokenStream) -> TokenStream {
        let level = trees(code);
        let mut output: Vec<TokenTree> = Vec::with_capacity(level.len());
        let mut at = 0;
        while at < level.len() {
            if let Some((result, start)) = self.fold_call(&level, at, &output) {
                output.truncate(start);
                output.extend(result);
                at += 3;
                continue;
            }
            output.push(match level.group(at) {
                Some(group) => regroup(group, self.fold_group(&level, at, &group.stream())),
                None => level[at].clone(),
            });
            at += 1;
        }
        output.into_iter().collect()
    }

    fn fold_group(
        &mut self,
        level: &[TokenTree],
        at: usize,
        contents: &TokenStream,
    ) -> TokenStream {
        let first = self.unfolded.len();
        if (3..=at.min(4)).any(|back| level.macro_definition(at - back) == Some(at)) {
            let rules = self.fold(&self.environment.evaluate_cfgs_in_rules(contents));
            for unfolded in &mut self.unfolded[first..] {
                unfolded.within = level.ident(at - 1).map(name_of);
            }
            return rules;
        }
        let folded = self.fold(contents);
        // Documentation is not worth a refusal.
        if self.unfolded.len() > first
            && trees(contents).is_word(0, "doc")
            && level.follows_punct(at, '#')
            && !has_metavariable(contents)
        {
            self.unfolded.truncate(first);
            return quote!(doc = "");
        }
        folded
    }

    /// The result of the call at `at`, and how much of the output `before` stays in front of it.
    fn fold_call(
        &mut self,
        level: &[TokenTree],
        at: usize,
        before: &[TokenTree],
    ) -> Option<(TokenStream, usize)> {
        let ((call, arguments), start) = (level.macro_call(at)?, builtin_start(before)?);
        let name = call.to_string();
        if start == before.len() && FOLDED.contains(&name.as_str()) && (self.is_own)(&name) {
            return None;
        }
        let obstruction = match self.result_of(call, arguments) {
            Ok(result) => return Some((result?, start)),
            Err(_) if name == "option_env" && has_metavariable(&arguments.stream()) => {
                Obstruction::UnknownVariable
            }
            Err(error) => Obstruction::Refused(error.downcast().unwrap_or_else(|error| {
                Diagnostic::new(format!("{name}!: {error:#}"))
                    .with_edit("correct it, or write its value here")
            })),
        };
        self.unfolded.push(Unfolded {
            call: call.clone(),
            obstruction,
            within: None,
        });
        Some((level[at..at + 3].iter().cloned().collect(), before.len()))
    }

    /// `None` for any other macro.
    fn result_of(&self, name: &Ident, call: &Group) -> Result<Option<TokenStream>> {
        let (environment, arguments) = (self.environment, &call.stream());
        let literal = |literal: Literal| quote!(#literal);
        let included = || environment.included_file(arguments, self.file);
        Ok(Some(match name.to_string().as_str() {
            "stringify" => quote!(#name! #call),
            "cfg" => match split_at_commas(arguments)
                .first()
                .map(|it| environment.truth_of(it))
            {
                Some(Truth::Known(value)) => quote!(#value),
                Some(Truth::Open(rest)) => {
                    let rest = regroup(call, rest);
                    quote!(#name! #rest)
                }
                None => return Ok(None),
            },
            "env" => literal(Literal::string(&environment.variable(arguments)?)),
            // Any other variable is the judge's to set, as `ONLINE_JUDGE` is.
            "option_env" => {
                match environment.cargos_value_of(&environment.first_argument(arguments)?)? {
                    Some(value) => quote!(::core::option::Option::Some(#value)),
                    None => return Ok(None),
                }
            }
            "include_str" => literal(Literal::string(&read_text(
                &included()?,
                environment.max_piece_size,
            )?)),
            "include_bytes" => literal(Literal::byte_string(&read_bytes(
                &included()?,
                environment.max_piece_size,
            )?)),
            "include" => self.expression_in(&included()?)?,
            _ => return Ok(None),
        }))
    }

    fn expression_in(&self, file: &Path) -> Result<TokenStream> {
        ensure!(
            self.depth < MAX_INCLUDE_DEPTH,
            "files include each other in a cycle"
        );
        let source = self.environment.read_source(file)?;
        ensure!(
            source.cut_tables.is_empty(),
            self.environment.table_too_large()
        );
        let mut inner = Folder {
            file,
            depth: self.depth + 1,
            unfolded: Vec::new(),
            ..*self
        };
        let code = inner.fold(&source.tokens);
        for unfolded in inner.unfolded {
            if let Obstruction::Refused(refusal) = unfolded.obstruction {
                bail!(refusal);
            }
        }
        Ok(match &trees(&code)[..] {
            [TokenTree::Literal(_)] => code,
            [TokenTree::Group(group)] if group.delimiter() != Delimiter::Brace => code,
            _ => quote!((#code)),
        })
    }
}

fn has_metavariable(code: &TokenStream) -> bool {
    anywhere(code, |level, at| level.is_punct(at, '$'))
}
