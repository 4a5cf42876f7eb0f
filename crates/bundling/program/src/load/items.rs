//! Turns syn's items into nodes of the tree, and declares their names.

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};
use project::cargo::CrateId;
use quote::{quote, ToTokens};
use syn::visit_mut::VisitMut;
use syn::{Fields, ForeignItem, ImplItem, Item, TraitItem, Visibility};
use syntax::tokens::{
    anywhere, flat_trees, name_of, names_in, outer_attributes, stream_of, Shapes,
};

use super::disabled::RemoveDisabled;
use super::{Loader, Place};
use crate::environment::is_disabled;
use crate::paths::Import;
use crate::tree::{Kind, Namespace, Node, NodeId, Reach};

const TYPE: &[Namespace] = &[Namespace::Type];
const VALUE: &[Namespace] = &[Namespace::Value];
const TYPE_AND_VALUE: &[Namespace] = &[Namespace::Type, Namespace::Value];

/// The `#[cfg]` attributes that `syntax` starts with.
pub fn conditions_in(syntax: &TokenStream) -> TokenStream {
    let attributes = outer_attributes(syntax);
    let conditions = attributes.iter().filter(|a| a.is_word(0, "cfg"));
    let conditions = conditions.map(|condition| stream_of(condition));
    quote!(#(#[#conditions])*)
}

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

impl Loader<'_> {
    pub(super) fn add_items(&mut self, items: Vec<Item>, place: &Place) -> Result<()> {
        items
            .into_iter()
            .try_for_each(|item| self.add_item(item, place))
    }

    pub(super) fn add_item(&mut self, mut item: Item, place: &Place) -> Result<()> {
        if self.set_aside(&item, place) {
            return Ok(());
        }
        // Containers are emptied first, so that each token is looked at once and not once a level.
        match item {
            Item::Mod(module) => {
                let attributes = &module.attrs;
                return match is_disabled(&quote!(#(#attributes)*)) {
                    true => Ok(()),
                    false => self.add_module(module, place),
                };
            }
            Item::Impl(mut header) => {
                let members = std::mem::take(&mut header.items);
                let tokens = header.to_token_stream();
                if !is_disabled(&tokens) {
                    let kind = Kind::Impl(header.into());
                    let id = self.add_node(kind, tokens, &Visibility::Inherited, place);
                    self.add_impl_members(members, &place.under(id));
                }
                return Ok(());
            }
            Item::Trait(mut header) => {
                let members = std::mem::take(&mut header.items);
                let tokens = header.to_token_stream();
                if !is_disabled(&tokens) {
                    let id = self.add_node(Kind::Trait, tokens, &header.vis, place);
                    self.tree
                        .declare(place.module, &name_of(&header.ident), id, TYPE);
                    self.add_trait_members(members, &place.under(id));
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
            _ => return self.add_unnamed(&item, tokens, place),
        };
        let id = self.add_node(kind, tokens, visibility, place);
        self.tree
            .declare(place.module, &name_of(name), id, namespaces);
        Ok(())
    }

    /// Adds an item that declares no name, or several.
    fn add_unnamed(&mut self, item: &Item, tokens: TokenStream, place: &Place) -> Result<()> {
        match item {
            Item::Use(it) => self.add_imports(Import::all_of(it), tokens, &it.vis, place),
            Item::ExternCrate(it) => self.add_extern_crate(it, tokens, place),
            Item::ForeignMod(it) => {
                let names = it.items.iter().filter_map(|item| match item {
                    ForeignItem::Fn(function) => Some(name_of(&function.sig.ident)),
                    ForeignItem::Static(value) => Some(name_of(&value.ident)),
                    _ => None,
                });
                match names.collect::<Vec<_>>() {
                    names if names.len() == it.items.len() && !names.is_empty() => {
                        self.add_values(&names, tokens, place);
                    }
                    _ => self.add_unknown(tokens, place),
                }
            }
            Item::Macro(it) => match (&it.ident, it.mac.path.segments.last()) {
                (Some(name), _) => self.add_macro_rules(name_of(name), tokens, place),
                (_, Some(last)) if last.ident == "include" => self.add_included(it, place)?,
                (_, Some(last)) if last.ident == "thread_local" => {
                    let level = flat_trees(&it.mac.tokens);
                    let is_static =
                        |&at: &usize| level.is_word(at, "static") && !level.follows_punct(at, '\'');
                    let statics = (0..level.len()).filter(is_static);
                    let names = statics.filter_map(|at| level.ident(at + 1).map(name_of));
                    self.add_values(&names.collect::<Vec<_>>(), tokens, place);
                }
                _ => self.add_call(&it.mac, tokens, place),
            },
            _ => self.add_unknown(tokens, place),
        }
        Ok(())
    }

    fn add_values(&mut self, names: &[String], tokens: TokenStream, place: &Place) {
        let id = self.add_node(Kind::Item, tokens, &syn::parse_quote!(pub), place);
        for name in names {
            self.tree.declare(place.module, name, id, VALUE);
        }
    }

    fn add_unknown(&mut self, tokens: TokenStream, place: &Place) {
        self.add_node(Kind::Opaque, tokens, &Visibility::Inherited, place);
        self.tree.scope_mut(place.module).has_unknown_names = true;
    }

    pub(super) fn add_impl_members(&mut self, members: Vec<ImplItem>, place: &Place) {
        for mut member in members {
            if self.set_aside(&member, place) {
                continue;
            }
            let tokens = enabled_tokens(&mut member, RemoveDisabled::visit_impl_item_mut);
            match (&member, tokens) {
                (_, None) => {}
                (ImplItem::Macro(it), Some(tokens)) => self.add_call(&it.mac, tokens, place),
                (ImplItem::Fn(it), Some(t)) => self.add_member(Some(&it.sig.ident), t, place),
                (ImplItem::Const(it), Some(t)) => self.add_member(Some(&it.ident), t, place),
                (_, Some(tokens)) => self.add_member(None, tokens, place),
            }
        }
    }

    pub(super) fn add_trait_members(&mut self, members: Vec<TraitItem>, place: &Place) {
        for mut member in members {
            if self.set_aside(&member, place) {
                continue;
            }
            let tokens = enabled_tokens(&mut member, RemoveDisabled::visit_trait_item_mut);
            match (&member, tokens) {
                (_, None) => {}
                (TraitItem::Macro(it), Some(tokens)) => self.add_call(&it.mac, tokens, place),
                (TraitItem::Fn(it), Some(t)) => self.add_member(Some(&it.sig.ident), t, place),
                (TraitItem::Const(it), Some(t)) => self.add_member(Some(&it.ident), t, place),
                (_, Some(tokens)) => self.add_member(None, tokens, place),
            }
        }
    }

    fn add_member(&mut self, name: Option<&syn::Ident>, tokens: TokenStream, place: &Place) {
        let named = |name| Kind::Member {
            name: name_of(name),
        };
        self.add_node(
            name.map_or(Kind::Opaque, named),
            tokens,
            &Visibility::Inherited,
            place,
        );
    }

    pub(super) fn add_node(
        &mut self,
        kind: Kind,
        mut tokens: TokenStream,
        visibility: &Visibility,
        place: &Place,
    ) -> NodeId {
        let level = flat_trees(&tokens);
        let is_code = |tree: &&TokenTree| matches!(tree, TokenTree::Ident(_));
        let span_of =
            |tree: Option<&TokenTree>| tree.map_or(proc_macro2::Span::call_site(), TokenTree::span);
        let origin = place.origin(span_of(level.iter().find(is_code)));
        let last_line = match place.expansion {
            Some(_) => origin.line,
            None => span_of(level.last()).end().line,
        };
        let mut words = names_in(&tokens);
        let is_body = matches!(kind, Kind::Item | Kind::Member { .. });
        // An included expression has to be in place before anyone asks what it refers to.
        if is_body && words.iter().any(|w| w == "include") {
            tokens = self
                .environment(place)
                .fold_builtins(&tokens, &origin.file, &|name| {
                    self.tree.macros.contains_key(name)
                });
            words = names_in(&tokens);
        }
        if is_body && words.iter().any(|w| w == "macro_export") {
            self.exporting.push((self.tree.next_id(), place.clone()));
        }
        if place.krate != CrateId::BINARY && words.iter().any(|w| w == "crate") {
            self.procedures.notice_lone_crate(&tokens);
        }
        self.tree.words.extend(words);
        self.tree.push(Node {
            kind,
            conditions: conditions_in(&tokens),
            tokens,
            krate: place.krate,
            module: place.module,
            parent: Some(place.parent),
            children: Vec::new(),
            origin,
            last_line,
            reach: self.reach_of(visibility, place),
            is_generated: place.expansion.is_some(),
        })
    }

    fn reach_of(&self, visibility: &Visibility, place: &Place) -> Reach {
        match visibility {
            Visibility::Public(_) => Reach::Everywhere,
            Visibility::Inherited => Reach::Within(place.module),
            Visibility::Restricted(to) if to.path.is_ident("self") => Reach::Within(place.module),
            Visibility::Restricted(to) if to.path.is_ident("super") => {
                Reach::Within(self.tree[place.module].module)
            }
            Visibility::Restricted(_) => Reach::Within(self.tree.root_of(place.krate)),
        }
    }
}
