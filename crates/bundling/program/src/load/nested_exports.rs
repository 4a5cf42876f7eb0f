//! Lifts each `#[macro_export]` out of the function that it is written in, which may be pruned.

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use syntax::tokens::{flat_trees, regroup, stream_of, trees, Shapes};

use super::builder::{Builder, Place};
use super::modules::add_module;
use crate::tree::{NodeId, WritingOut};

/// The lifted copy gets a module of its own, so that it is in scope by path alone, as before.
pub fn lift_exports(builder: &mut Builder, id: NodeId, place: &Place) -> Result<()> {
    let mut exported = Vec::new();
    builder.tree[id].tokens = without_exports(&builder.tree[id].tokens, &mut exported);
    if exported.is_empty() {
        return Ok(());
    }
    builder.prefer_writing_out(place, WritingOut::Required);
    let name = format_ident!("__exports_{}", id.0);
    let within_module = builder
        .tree
        .ancestry(id)
        .take_while(|&it| it != place.module);
    let conditions = within_module.map(|it| &builder.tree[it].conditions);
    let module = syn::parse2(quote!(#(#conditions)* mod #name { #(#exported)* }))?;
    add_module(builder, module, &place.under(place.module))
}

/// `code` with its macros made local; `exported` gets them as they were.
fn without_exports(code: &TokenStream, exported: &mut Vec<TokenStream>) -> TokenStream {
    let level = trees(code);
    let mut output = TokenStream::new();
    let mut at = 0;
    while at < level.len() {
        let mut end = at;
        let mut local = TokenStream::new();
        let mut is_exported = false;
        while let Some(brackets) = level.attribute(end) {
            let contents = level.group(brackets).map(|it| flat_trees(&it.stream()));
            if contents.is_some_and(|it| it.is_word(0, "macro_export")) {
                is_exported = true
            } else {
                local.extend(stream_of(&level[end..=brackets]))
            }
            end = brackets + 1;
        }
        if let Some(rules) = level.macro_definition(end) {
            let last = rules + usize::from(level.is_punct(rules + 1, ';'));
            if is_exported {
                exported.push(stream_of(&level[at..=last]));
            }
            output.extend([local, stream_of(&level[end..=last])]);
            at = last + 1;
            continue;
        }
        let end = end.max(at + 1);
        output.extend(level[at..end].iter().map(|tree| match tree {
            TokenTree::Group(group) => regroup(group, without_exports(&group.stream(), exported)),
            other => other.clone(),
        }));
        at = end;
    }
    output
}
