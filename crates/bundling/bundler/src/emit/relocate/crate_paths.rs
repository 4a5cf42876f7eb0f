//! Points each way of naming a crate at that crate's place in the bundle.

use proc_macro2::{Delimiter, TokenTree};
use program::paths::{as_dollar_crate, Import};
use program::resolve::Extern;
use project::cargo::CrateId;
use quote::{quote, ToTokens};
use syntax::tokens::{anywhere, name_of, stream_of, Shapes};

use super::{Relocator, Rewritten, Setting};
use crate::emit::imports::use_trees;

impl Relocator<'_> {
    /// Rewrites a `use` in a body leaf by leaf, if it starts a path with `::` or has an empty list.
    /// Token by token, `use ::name` would lose its name, and `use path::{}` need a pruned module.
    pub(super) fn import(&self, level: &[TokenTree], at: usize, setting: Setting) -> Rewritten {
        if !level.is_word(at, "use") || setting.matches_crate {
            return None;
        }
        let end = (at..level.len()).find(|&at| level.is_punct(at, ';'))?;
        let code = stream_of(&level[at..=end]);
        let is_special = |level: &[TokenTree], at| {
            level.is_leading_separator(at)
                || level.group(at).is_some_and(|it| it.stream().is_empty())
        };
        let item = anywhere(&code, is_special).then(|| syn::parse2(code).ok())??;
        let imports = Import::all_of(&item).into_iter().map(|import| {
            let first = &import.path.segments[0];
            let krate = match first.as_str() {
                _ if import.path.is_global => self.extern_named(first),
                "crate" => Some(Extern::Crate(self.caller)),
                other => as_dollar_crate(other).map(Extern::Crate),
            };
            match krate {
                Some(krate) => import.starting_at(self.emitter.names.path_to(&krate)),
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
        let named_in = |krate| self.emitter.resolver.extern_named(krate, name);
        named_in(self.caller).or(named_in(self.node.krate))
    }

    /// Rewrites the ways of naming a crate: `crate`, `$crate`, `::name` and `extern crate name`.
    pub(super) fn crate_path(&self, level: &[TokenTree], at: usize, setting: Setting) -> Rewritten {
        let names = &self.emitter.names;
        let path_to = |krate: CrateId| names.path_to(&Extern::Crate(krate));
        let extern_at =
            |at: usize| Some(names.path_to(&self.extern_named(&name_of(level.ident(at)?))?));
        if level.is_leading_separator(at) {
            let starts_path =
                level.is_path_separator(at + 3) || level.is_word(at.wrapping_sub(1), "use");
            return Some((
                starts_path.then(|| extern_at(at + 2))??.into_token_stream(),
                3,
            ));
        }
        if level.is_punct(at, '$') && level.is_word(at + 1, "crate") {
            let path = path_to(self.node.krate);
            return Some((quote!($#path), 2));
        }
        if level.is_word(at, "extern") && level.is_word(at + 1, "crate") {
            let (name, path) = (
                level.get(at + 2)?,
                extern_at(at + 2).filter(|path| !path.is_global),
            );
            let alias = (!level.is_word(at + 3, "as")).then(|| quote!(as #name));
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
            let path = path_to(self.caller);
            let restriction = if self.caller == CrateId::BINARY || self.widens {
                quote!(crate)
            } else {
                quote!(in #path)
            };
            return Some((quote!(pub(#restriction)), 2));
        }
        let krate = match level.ident(at)?.to_string().as_str() {
            "crate" if setting.matches_crate && !level.is_path_separator(at + 1) => return None,
            "crate" => self.caller,
            other => as_dollar_crate(other)?,
        };
        Some((path_to(krate).into_token_stream(), 1))
    }
}
