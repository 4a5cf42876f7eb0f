//! Turns syn's items into nodes of the tree, and declares their names.

use anyhow::Result;
use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::visit_mut::VisitMut;
use syn::{Fields, ForeignItem, ImplItem, Item, TraitItem, Visibility};
use syntax::tokens::{anywhere, flat_trees, name_of, outer_attributes, Shapes};

use super::builder::{Builder, Place};
use super::definitions::add_macro_rules;
use super::disabled::RemoveDisabled;
use super::expand::add_call;
use super::imports::{add_extern_crate, add_imports};
use super::modules::{add_included, add_module};
use super::procedural::set_aside;
use crate::environment::is_disabled;
use crate::paths::Import;
use crate::tree::{Kind, Namespace};

const TYPE: &[Namespace] = &[Namespace::Type];
const VALUE: &[Namespace] = &[Namespace::Value];
const TYPE_AND_VALUE: &[Namespace] = &[Namespace::Type, Namespace::Value];

fn has_attribute(syntax: &TokenStream, name: &str) -> bool {
    outer_attributes(syntax).iter().any(|a| a.is_word(0, name))
}

/// The tokens of `syntax` without its switched-off parts; `None` if all of it is off or a test.
fn enabled_tokens<T: ToTokens>(
    syntax: &mut T,
    remove: fn(&mut RemoveDisabled, &mut T),
) -> Option<TokenStream> {
    let tokens = syntax.to_token_stream();
    if is_disabled(&tokens) || has_attribute(&tokens, "test") || has_attribute(&tokens, "bench") {
        return None;
    }
    if !anywhere(&tokens, |level, at| level.is_word(at, "cfg")) {
        return Some(tokens);
    }
    remove(&mut RemoveDisabled, syntax);
    Some(syntax.to_token_stream())
}

pub fn add_items(builder: &mut Builder, items: Vec<Item>, place: &Place) -> Result<()> {
    items
        .into_iter()
        .try_for_each(|item| add_item(builder, item, place))
}

pub fn add_item(builder: &mut Builder, mut item: Item, place: &Place) -> Result<()> {
    if set_aside(builder, &item, place) {
        return Ok(());
    }
    // Containers are emptied first, so that each token is looked at once and not once a level.
    match item {
        Item::Mod(module) => {
            let attributes = &module.attrs;
            return if is_disabled(&quote!(#(#attributes)*)) {
                Ok(())
            } else {
                add_module(builder, module, place)
            };
        }
        Item::Impl(mut header) => {
            let members = std::mem::take(&mut header.items);
            let tokens = header.to_token_stream();
            if !is_disabled(&tokens) {
                let kind = Kind::Impl(header.into());
                let id = builder.add_node(kind, tokens, &Visibility::Inherited, place);
                add_impl_members(builder, members, &place.under(id));
            }
            return Ok(());
        }
        Item::Trait(mut header) => {
            let members = std::mem::take(&mut header.items);
            let tokens = header.to_token_stream();
            if !is_disabled(&tokens) {
                let id = builder.add_node(Kind::Trait, tokens, &header.vis, place);
                builder
                    .tree
                    .declare(place.module, &name_of(&header.ident), id, TYPE);
                add_trait_members(builder, members, &place.under(id));
            }
            return Ok(());
        }
        _ => {}
    }

    let Some(tokens) = enabled_tokens(&mut item, RemoveDisabled::visit_item_mut) else {
        return Ok(());
    };
    let (kind, visibility, name, namespaces) = match &item {
        Item::Const(it) => (Kind::Item, &it.vis, &it.ident, VALUE),
        Item::Fn(it) => (Kind::Item, &it.vis, &it.sig.ident, VALUE),
        Item::Static(it) => (Kind::Item, &it.vis, &it.ident, VALUE),
        Item::Union(it) => (Kind::Item, &it.vis, &it.ident, TYPE),
        Item::Type(it) => (Kind::Alias(it.clone().into()), &it.vis, &it.ident, TYPE),
        Item::Struct(it) => match it.fields {
            Fields::Named(_) => (Kind::Item, &it.vis, &it.ident, TYPE),
            _ => (Kind::Item, &it.vis, &it.ident, TYPE_AND_VALUE),
        },
        Item::Enum(it) => {
            let variants = it.variants.iter().map(|v| name_of(&v.ident)).collect();
            (Kind::Enum { variants }, &it.vis, &it.ident, TYPE)
        }
        _ => return add_unnamed(builder, &item, tokens, place),
    };
    let id = builder.add_node(kind, tokens, visibility, place);
    builder
        .tree
        .declare(place.module, &name_of(name), id, namespaces);
    Ok(())
}

/// Adds an item that declares no name, or several.
fn add_unnamed(
    builder: &mut Builder,
    item: &Item,
    tokens: TokenStream,
    place: &Place,
) -> Result<()> {
    match item {
        Item::Use(it) => add_imports(builder, Import::all_of(it), tokens, &it.vis, place),
        Item::ExternCrate(it) => add_extern_crate(builder, it, tokens, place),
        Item::ForeignMod(it) => {
            let names = it.items.iter().filter_map(|item| match item {
                ForeignItem::Fn(function) => Some(name_of(&function.sig.ident)),
                ForeignItem::Static(value) => Some(name_of(&value.ident)),
                _ => None,
            });
            match names.collect::<Vec<_>>() {
                names if names.len() == it.items.len() && !names.is_empty() => {
                    add_values(builder, &names, tokens, place);
                }
                _ => add_unknown(builder, tokens, place),
            }
        }
        Item::Macro(it) => match (&it.ident, it.mac.path.segments.last()) {
            (Some(name), _) => add_macro_rules(builder, name_of(name), tokens, place),
            (_, Some(last)) if last.ident == "include" => add_included(builder, it, place)?,
            (_, Some(last)) if last.ident == "thread_local" => {
                let level = flat_trees(&it.mac.tokens);
                let is_static =
                    |&at: &usize| level.is_word(at, "static") && !level.follows_punct(at, '\'');
                let statics = (0..level.len()).filter(is_static);
                let names = statics.filter_map(|at| level.ident(at + 1).map(name_of));
                add_values(builder, &names.collect::<Vec<_>>(), tokens, place);
            }
            _ => add_call(builder, &it.mac, tokens, place),
        },
        _ => add_unknown(builder, tokens, place),
    }
    Ok(())
}

fn add_values(builder: &mut Builder, names: &[String], tokens: TokenStream, place: &Place) {
    let id = builder.add_node(Kind::Item, tokens, &syn::parse_quote!(pub), place);
    for name in names {
        builder.tree.declare(place.module, name, id, VALUE);
    }
}

fn add_unknown(builder: &mut Builder, tokens: TokenStream, place: &Place) {
    builder.add_node(Kind::Opaque, tokens, &Visibility::Inherited, place);
    builder.tree.scope_mut(place.module).has_unknown_names = true;
}

pub fn add_impl_members(builder: &mut Builder, members: Vec<ImplItem>, place: &Place) {
    for mut member in members {
        if set_aside(builder, &member, place) {
            continue;
        }
        let tokens = enabled_tokens(&mut member, RemoveDisabled::visit_impl_item_mut);
        match (&member, tokens) {
            (_, None) => {}
            (ImplItem::Macro(it), Some(tokens)) => add_call(builder, &it.mac, tokens, place),
            (ImplItem::Fn(it), Some(t)) => add_member(builder, Some(&it.sig.ident), t, place),
            (ImplItem::Const(it), Some(t)) => add_member(builder, Some(&it.ident), t, place),
            (_, Some(tokens)) => add_member(builder, None, tokens, place),
        }
    }
}

pub fn add_trait_members(builder: &mut Builder, members: Vec<TraitItem>, place: &Place) {
    for mut member in members {
        if set_aside(builder, &member, place) {
            continue;
        }
        let tokens = enabled_tokens(&mut member, RemoveDisabled::visit_trait_item_mut);
        match (&member, tokens) {
            (_, None) => {}
            (TraitItem::Macro(it), Some(tokens)) => add_call(builder, &it.mac, tokens, place),
            (TraitItem::Fn(it), Some(t)) => add_member(builder, Some(&it.sig.ident), t, place),
            (TraitItem::Const(it), Some(t)) => add_member(builder, Some(&it.ident), t, place),
            (_, Some(tokens)) => add_member(builder, None, tokens, place),
        }
    }
}

fn add_member(
    builder: &mut Builder,
    name: Option<&syn::Ident>,
    tokens: TokenStream,
    place: &Place,
) {
    let named = |name| Kind::Member {
        name: name_of(name),
    };
    builder.add_node(
        name.map_or(Kind::Opaque, named),
        tokens,
        &Visibility::Inherited,
        place,
    );
}
