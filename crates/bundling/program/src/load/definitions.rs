//! Adds `macro_rules!` definitions, and declares the exported ones in their crate's root.

use cargo_metadata::Edition;
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::quote;
use syntax::macro_rules::Rules;
use syntax::tokens::{outer_attributes, regroup, trees, Shapes};

use super::builder::{Builder, Place};
use crate::tree::{Kind, MacroRules, Namespace, WritingOut};

pub fn add_macro_rules(
    builder: &mut Builder,
    name: String,
    mut tokens: TokenStream,
    place: &Place,
) {
    let export = outer_attributes(&tokens)
        .into_iter()
        .find(|a| a.is_word(0, "macro_export"));
    if export.as_ref().is_some_and(|a| a.group(1).is_some()) {
        tokens = with_local_inner_macros(&tokens, false);
    }
    if builder.graph[place.krate].target.edition <= Edition::E2018 {
        tokens = with_2018_patterns(&tokens);
    }
    let mut level = trees(&tokens);
    let body = (0..level.len()).find_map(|at| level.macro_definition(at));
    let body = body.and_then(|at| Some((at, level.group(at)?.clone())));
    let mut rules = Rules::parse(&body.as_ref().map(|it| it.1.stream()).unwrap_or_default());
    // Only its own crate can call a private macro, so its cfgs are that crate's.
    if let (Some((at, body)), None) = (body, &export) {
        let environment = &builder.environments[&place.krate];
        level[at] = regroup(&body, environment.evaluate_cfgs_in_rules(&body.stream()));
        tokens = level.into_iter().collect();
    }
    // A definition that another macro wrote has that macro's edition.
    if place.expansion.is_none() {
        rules = rules.in_edition(builder.graph[place.krate].target.edition);
    }
    let kind = Kind::MacroRules(MacroRules {
        name: name.clone(),
        rules,
        is_exported: export.is_some(),
    });
    let id = builder.add_node(kind, tokens, &syn::parse_quote!(pub), place);
    if export.is_some() {
        builder.prefer_writing_out(place, WritingOut::Required);
        builder.tree.declare(
            builder.tree.root_of(place.krate),
            &name,
            id,
            &[Namespace::Macro],
        );
    }
    builder.tree.macros.entry(name).or_default().push(id);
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
