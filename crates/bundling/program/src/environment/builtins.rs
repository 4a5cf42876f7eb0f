//! Replaces the built-in macros that read the environment or the disk with their results.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use proc_macro2::{Delimiter, Group, Ident, Literal, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syntax::tokens::{anywhere, flat_trees, regroup, split_at_commas, string_value, trees, Shapes};

use super::cfg::Truth;
use super::{read_bytes, read_text, Environment};

const MAX_INCLUDE_DEPTH: usize = 32;
const DEFERRED_REFUSAL: &str = "__xtask_refusal";

/// The problem with a built-in macro that could not be folded. It is left in the code, so that it
/// is reported only if that code is kept.
pub fn deferred_refusal(level: &[TokenTree], at: usize) -> Option<String> {
    let (name, problem) = level.macro_call(at)?;
    (name == DEFERRED_REFUSAL).then(|| trees(&problem.stream()).first().and_then(string_value))?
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
    match before.follows_path_separator(start) {
        true => before.is_leading_separator(start - 2).then(|| start - 2),
        false => Some(start),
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

/// Where the code being folded is written.
#[derive(Clone, Copy)]
struct Source<'a> {
    file: &'a Path,
    /// How many `include!`s lead to it.
    depth: usize,
    is_own: &'a dyn Fn(&str) -> bool,
}

impl Environment {
    /// Folds `cfg!`, `env!`, `option_env!` and the `include` family in code written in `file`.
    ///
    /// `is_own` tells the bare names that the program has given to macros of its own.
    pub fn fold_builtins(
        &self,
        code: &TokenStream,
        file: &Path,
        is_own: &dyn Fn(&str) -> bool,
    ) -> TokenStream {
        let depth = 0;
        self.fold(
            code,
            Source {
                file,
                depth,
                is_own,
            },
        )
    }

    /// The file that an `include!` with these arguments names.
    pub fn included_file(&self, arguments: &TokenStream, file: &Path) -> Result<PathBuf> {
        let folder = file.parent().unwrap_or(file);
        Ok(folder.join(self.first_argument(arguments)?))
    }

    fn fold(&self, code: &TokenStream, source: Source) -> TokenStream {
        let level = trees(code);
        let mut output: Vec<TokenTree> = Vec::with_capacity(level.len());
        let mut at = 0;
        while at < level.len() {
            let call = level.macro_call(at).zip(builtin_start(&output));
            let folded = call.and_then(|((name, arguments), start)| {
                let is_bare_builtin = start == output.len() && FOLDED.iter().any(|it| name == it);
                if is_bare_builtin && (source.is_own)(&name.to_string()) {
                    return None;
                }
                let result = self.result_of(&name.to_string(), arguments, source);
                let refusal = |problem: anyhow::Error| {
                    let marker = Ident::new(DEFERRED_REFUSAL, name.span());
                    let problem = format!("{name}!: {problem:#}");
                    Some(quote_spanned!(name.span()=> #marker!(#problem)))
                };
                Some((result.unwrap_or_else(refusal)?, start))
            });
            if let Some((result, start)) = folded {
                output.truncate(start);
                output.extend(result);
                at += 3;
                continue;
            }
            output.push(match level.group(at) {
                Some(group) => regroup(group, self.fold(&group.stream(), source)),
                None => level[at].clone(),
            });
            at += 1;
        }
        output.into_iter().collect()
    }

    /// `None` for any other macro.
    fn result_of(&self, name: &str, call: &Group, source: Source) -> Result<Option<TokenStream>> {
        let Source { file, depth, .. } = source;
        let arguments = &call.stream();
        let literal = |literal: Literal| quote!(#literal);
        Ok(Some(match name {
            "stringify" => quote!(stringify! #call),
            "cfg" => match split_at_commas(arguments).first().map(|p| self.truth_of(p)) {
                Some(Truth::Known(value)) => quote!(#value),
                Some(Truth::Open(rest)) => quote!(cfg!(#rest)),
                None => return Ok(None),
            },
            "env" => literal(Literal::string(&self.variable(arguments)?)),
            // Any other variable is the judge's to set, as `ONLINE_JUDGE` is.
            "option_env" => match self.variables.get(&self.first_argument(arguments)?) {
                Some(value) => quote!(::core::option::Option::Some(#value)),
                None => return Ok(None),
            },
            "include_str" => {
                let text = read_text(&self.included_file(arguments, file)?)?;
                literal(Literal::string(&text))
            }
            "include_bytes" => {
                let bytes = read_bytes(&self.included_file(arguments, file)?)?;
                literal(Literal::byte_string(&bytes))
            }
            "include" => {
                ensure!(
                    depth < MAX_INCLUDE_DEPTH,
                    "files include each other in a cycle"
                );
                let included = self.included_file(arguments, file)?;
                let inner = Source {
                    file: &included,
                    depth: depth + 1,
                    ..source
                };
                let code = self.fold(&self.read_source(&included)?, inner);
                match &trees(&code)[..] {
                    [TokenTree::Literal(_)] => code,
                    [TokenTree::Group(group)] if group.delimiter() != Delimiter::Brace => code,
                    _ => quote!((#code)),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn variable(&self, arguments: &TokenStream) -> Result<String> {
        let name = self.first_argument(arguments)?;
        let value = self.variables.get(&name).cloned();
        let value = value.or_else(|| std::env::var(&name).ok());
        value.with_context(|| format!("the variable {name} is not set"))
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
