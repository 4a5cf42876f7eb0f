//! Points each way of naming a crate, in one item's tokens, at that crate's place in the bundle.
//!
//! ```text
//! pub(crate) fn f() { crate::g(::other::X) }
//! pub(in crate::kit) fn f() { crate::kit::g(crate::other::X) }
//! ```

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use program::paths::{as_dollar_crate, Import, Path};
use program::resolve::Extern;
use project::cargo::CrateId;
use quote::{quote, ToTokens};
use syntax::tokens::{anywhere, name_of, regroup, stream_of, trees, Shapes};

use super::attributes;
use super::imports::{use_trees, Imports};

pub struct Rewriter<'x, 'a> {
    pub imports: Imports<'x, 'a>,
    /// The crate that `$crate` means.
    pub home: CrateId,
    /// The crate that a plain `crate` means.
    pub caller: CrateId,
    pub is_solution: bool,
    /// Whether `pub(crate)` is to mean the whole bundle.
    pub widens: bool,
    /// Each `mod name;` that it has met, whose file the bundle lacks.
    pub module_files: Vec<Span>,
}

#[derive(Clone, Copy, Default)]
struct Within {
    /// In a macro's arguments or patterns, where an attribute may be needed for a match.
    is_matched: bool,
    /// Where a lone `crate` is a word to be matched, and not the start of a path.
    matches_crate: bool,
}

/// Replacement tokens, and how many of the original ones they replace.
type Rewritten = Option<(TokenStream, usize)>;

impl Rewriter<'_, '_> {
    pub fn rewrite_item(&mut self, code: &TokenStream) -> TokenStream {
        self.rewrite(code, Within::default())
    }

    fn rewrite(&mut self, code: &TokenStream, within: Within) -> TokenStream {
        let level = trees(code);
        let mut output = Vec::with_capacity(level.len());
        let mut at = 0;
        while at < level.len() {
            if level.is_punct(at + 2, ';')
                && level.is_word(at, "mod")
                && level.ident(at + 1).is_some()
            {
                self.module_files.push(level[at].span());
            }
            let rewritten = if let Some(brackets) = level.attribute(at) {
                self.attribute(&level[at..=brackets], within)
            } else if let Some(rules) = level.macro_definition(at) {
                self.definition(&level[at..=rules])
            } else if level.macro_call(at).is_some() {
                self.call(&level[at..at + 3])
            } else if let Some(rewritten) = self.import(&level, at, within) {
                Some(rewritten)
            } else {
                let placed = |(path, length)| (in_place_of(path, &level[at..at + length]), length);
                self.crate_path(&level, at, within).map(placed)
            };
            match (rewritten, &level[at]) {
                (Some((tokens, length)), _) => {
                    output.extend(tokens);
                    at += length - 1;
                }
                (None, TokenTree::Group(group)) => {
                    let mut contents = self.rewrite(&group.stream(), within);
                    if level.is_word(at.wrapping_sub(2), "mod") && !within.is_matched {
                        contents.extend(
                            self.imports
                                .added_to_inner_module(self.caller, &group.stream()),
                        );
                    }
                    output.push(regroup(group, contents));
                }
                (None, other) => output.push(other.clone()),
            }
            at += 1;
        }
        output.into_iter().collect()
    }

    fn attribute(&mut self, attribute: &[TokenTree], within: Within) -> Rewritten {
        let last = attribute.len() - 1;
        let brackets = attribute.group(last)?;
        let contents = if within.is_matched {
            Some(brackets.stream())
        } else {
            attributes::filtered(&brackets.stream(), self.is_solution)
        };
        let mut output = TokenStream::new();
        if let Some(contents) = contents {
            output.extend(stream_of(&attribute[..last]));
            output.extend([regroup(brackets, self.rewrite(&contents, within))]);
        }
        Some((output, attribute.len()))
    }

    fn definition(&mut self, definition: &[TokenTree]) -> Rewritten {
        let last = definition.len() - 1;
        let rules = definition.group(last)?;
        let mut is_pattern = false;
        let rewritten = rules.stream().into_iter().map(|token| match token {
            TokenTree::Group(group) => {
                is_pattern = !is_pattern;
                let within = Within {
                    is_matched: is_pattern,
                    matches_crate: is_pattern,
                };
                regroup(&group, self.rewrite(&group.stream(), within))
            }
            other => other,
        });
        let mut output = stream_of(&definition[..last]);
        output.extend([regroup(rules, rewritten.collect())]);
        Some((output, definition.len()))
    }

    fn call(&mut self, call: &[TokenTree]) -> Rewritten {
        let (name, arguments) = call.macro_call(0)?;
        let (tree, name) = (self.imports.resolver.tree, name_of(name));
        let mut output = call.to_vec();
        if name != "stringify" || tree.macros.contains_key(&name) {
            let inside = Within {
                is_matched: true,
                matches_crate: tree
                    .rules_named(&name)
                    .any(|it| it.matches_the_word_crate()),
            };
            output[2] = regroup(arguments, self.rewrite(&arguments.stream(), inside));
        }
        Some((stream_of(&output), call.len()))
    }

    /// Rewrites a `use` in a body leaf by leaf, if it starts a path with `::` or has an empty list.
    /// Token by token, `use ::name` would lose its name, and `use path::{}` need a pruned module.
    fn import(&mut self, level: &[TokenTree], at: usize, within: Within) -> Rewritten {
        if !level.is_word(at, "use") || within.matches_crate {
            return None;
        }
        let end = (at..level.len()).find(|&at| level.is_punct(at, ';'))?;
        let code = stream_of(&level[at..=end]);
        let is_special = |level: &[TokenTree], at| {
            level.is_leading_separator(at)
                || level.group(at).is_some_and(|it| it.stream().is_empty())
        };
        if !anywhere(&code, is_special) {
            return None;
        }
        let item = syn::parse2(code).ok()?;
        let imports = Import::all_of(&item).into_iter().map(|import| {
            let first = &import.path.segments[0];
            let krate = match first.as_str() {
                _ if import.path.is_global => self.extern_named(first),
                "crate" => Some(Extern::Crate(self.caller)),
                other => as_dollar_crate(other).map(Extern::Crate),
            };
            match krate {
                Some(krate) => import.starting_at(self.imports.names.refer_to(&krate)),
                None => import,
            }
        });
        let tree = use_trees(&imports.collect::<Vec<_>>());
        let tree = match &tree[..] {
            [only] => only.clone(),
            several => quote!({#(#several),*}),
        };
        Some((quote!(use #tree;), end + 1 - at))
    }

    fn extern_named(&self, name: &str) -> Option<Extern> {
        let named_in = |krate| self.imports.resolver.extern_named(krate, name);
        named_in(self.caller).or(named_in(self.home))
    }

    fn path_to(&mut self, krate: CrateId) -> Path {
        self.imports.names.refer_to(&Extern::Crate(krate))
    }

    fn path_to_extern(&mut self, name: &Ident) -> Option<Path> {
        let krate = self.extern_named(&name_of(name))?;
        Some(self.imports.names.refer_to(&krate))
    }

    /// Rewrites the ways of naming a crate: `crate`, `$crate`, `::name` and `extern crate name`.
    fn crate_path(&mut self, level: &[TokenTree], at: usize, within: Within) -> Rewritten {
        if level.is_leading_separator(at) {
            let starts_path =
                level.is_path_separator(at + 3) || level.is_word(at.wrapping_sub(1), "use");
            if !starts_path {
                return None;
            }
            return Some((
                self.path_to_extern(level.ident(at + 2)?)?
                    .into_token_stream(),
                3,
            ));
        }
        if level.is_punct(at, '$') && level.is_word(at + 1, "crate") {
            let path = self.path_to(self.home);
            return Some((quote!($#path), 2));
        }
        if level.is_word(at, "extern") && level.is_word(at + 1, "crate") {
            let (name, path) = (
                level.get(at + 2)?,
                level
                    .ident(at + 2)
                    .and_then(|it| self.path_to_extern(it))
                    .filter(|path| !path.is_global),
            );
            let alias = if level.is_word(at + 3, "as") {
                quote!()
            } else {
                quote!(as #name)
            };
            return Some((
                path.map_or(
                    stream_of(&level[at..at + 3]),
                    |path| quote!(use #path #alias),
                ),
                3,
            ));
        }
        let restriction = level
            .delimited(at + 1, Delimiter::Parenthesis)
            .filter(|_| level.is_word(at, "pub"));
        if restriction.is_some_and(|group| group.stream().to_string() == "crate") {
            let path = self.path_to(self.caller);
            let restriction = if self.caller == CrateId::BINARY || self.widens {
                quote!(crate)
            } else {
                quote!(in #path)
            };
            return Some((quote!(pub(#restriction)), 2));
        }
        let krate = match level.ident(at)?.to_string().as_str() {
            "crate" if within.matches_crate && !level.is_path_separator(at + 1) => return None,
            "crate" => self.caller,
            other => as_dollar_crate(other)?,
        };
        Some((self.path_to(krate).into_token_stream(), 1))
    }
}

/// `tokens`, placed in the source where `replaced` stood, so that they are spaced as it was.
pub fn in_place_of(tokens: TokenStream, replaced: &[TokenTree]) -> TokenStream {
    let (first, last) = (replaced[0].span(), replaced[replaced.len() - 1].span());
    let placed = tokens.into_iter().map(|mut token| {
        token.set_span(first.join(last).unwrap_or(first));
        token
    });
    placed.collect()
}
