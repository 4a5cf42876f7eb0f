//! Adds `macro_rules!` definitions, and declares the exported ones in their crate's root.

use cargo_metadata::Edition;
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::quote;
use syntax::macro_rules::Rules;
use syntax::tokens::{outer_attributes, regroup, trees, Shapes};

use super::{Loader, Place};
use crate::tree::{Kind, MacroRules, Namespace, WritingOut};

impl Loader<'_> {
    pub(super) fn add_macro_rules(&mut self, name: String, mut tokens: TokenStream, place: &Place) {
        let export = outer_attributes(&tokens)
            .into_iter()
            .find(|a| a.is_word(0, "macro_export"));
        if export.as_ref().is_some_and(|a| a.group(1).is_some()) {
            tokens = with_local_inner_macros(&tokens, false);
        }
        if self.graph[place.krate].target.edition <= Edition::E2018 {
            tokens = with_2018_patterns(&tokens);
        }
        let level = trees(&tokens);
        let rules = (0..level.len()).find_map(|at| level.group(level.macro_definition(at)?));
        let mut rules = Rules::parse(&rules.map(|g| g.stream()).unwrap_or_default());
        // A definition that another macro wrote has that macro's edition.
        if place.expansion.is_none() {
            rules = rules.in_edition(self.graph[place.krate].target.edition);
        }
        let kind = Kind::MacroRules(MacroRules {
            name: name.clone(),
            rules,
            is_exported: export.is_some(),
        });
        let id = self.add_node(kind, tokens, &syn::parse_quote!(pub), place);
        if export.is_some() {
            self.prefer_writing_out(place, WritingOut::Required);
            self.tree.declare(
                self.tree.root_of(place.krate),
                &name,
                id,
                &[Namespace::Macro],
            );
        }
        self.tree.macros.entry(name).or_default().push(id);
    }
}

/// Spells out what `#[macro_export(local_inner_macros)]` means: `name!(..)` is `$crate::name!(..)`.
fn with_local_inner_macros(code: &TokenStream, is_rules: bool) -> TokenStream {
    let level = trees(code);
    let mut output = TokenStream::new();
    for (at, tree) in level.iter().enumerate() {
        let is_bare = !level.follows_path_separator(at) && !level.follows_punct(at, '$');
        if is_bare && level.macro_call(at).is_some() {
            output.extend(quote!($crate::));
        }
        // In a pattern, `$name:ident !(..)` is no call.
        let is_pattern = is_rules && level.is_punct(at + 1, '=');
        output.extend([match tree {
            TokenTree::Group(group) if group.delimiter() != Delimiter::None && !is_pattern => {
                let is_rules = at >= 3 && level.macro_definition(at - 3) == Some(at);
                regroup(group, with_local_inner_macros(&group.stream(), is_rules))
            }
            other => other.clone(),
        }]);
    }
    output
}

/// Before edition 2021, `$name:pat` matches what is now called `pat_param`.
fn with_2018_patterns(code: &TokenStream) -> TokenStream {
    let level = trees(code);
    let rewritten = level.iter().enumerate().map(|(at, tree)| match tree {
        TokenTree::Group(group) => regroup(group, with_2018_patterns(&group.stream())),
        _ if level.is_word(at, "pat")
            && level.follows_punct(at, ':')
            && level.is_punct(at.wrapping_sub(3), '$') =>
        {
            Ident::new("pat_param", tree.span()).into()
        }
        other => other.clone(),
    });
    rewritten.collect()
}
