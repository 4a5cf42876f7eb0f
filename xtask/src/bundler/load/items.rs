//! Turns syn's items into nodes of the tree, and declares their names.

use std::rc::Rc;

use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use syn::visit_mut::VisitMut;
use syn::{Fields, ForeignItem, ImplItem, Item, TraitItem, Visibility};

use super::disabled::RemoveDisabled;
use super::{Loader, Place};
use crate::bundler::cargo::Supply;
use crate::bundler::environment::is_disabled;
use crate::bundler::macro_rules::Rules;
use crate::bundler::paths::Import;
use crate::bundler::refusals;
use crate::bundler::tokens::{
    anywhere, flat_trees, name_of, names_in, outer_attributes, regroup, stream_of, trees, Shapes,
};
use crate::bundler::tree::{Kind, MacroRules, Namespace, Node, NodeId, Reach, WritingOut};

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
            Item::ExternCrate(it) => self.add_extern_crate(it, tokens, place)?,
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

    fn add_imports(
        &mut self,
        all: Vec<Import>,
        tokens: TokenStream,
        vis: &Visibility,
        place: &Place,
    ) {
        let item = self.add_node(Kind::Use, tokens, vis, place);
        for import in all {
            let name = import.name();
            let id = self.tree.push(Node {
                kind: Kind::Import(import),
                tokens: TokenStream::new(),
                parent: Some(item),
                children: Vec::new(),
                origin: self.tree[item].origin.clone(),
                conditions: self.tree[item].conditions.clone(),
                ..self.tree[item]
            });
            match name {
                Some(name) => {
                    self.tree.declare(place.module, &name, id, &[]);
                    self.tree.scope_mut(place.module).imports.push(id);
                }
                None => self.tree.scope_mut(place.module).globs.push(id),
            }
        }
    }

    fn add_extern_crate(
        &mut self,
        item: &syn::ItemExternCrate,
        tokens: TokenStream,
        place: &Place,
    ) -> Result<()> {
        self.prefer_writing_out(place, WritingOut::Preferred);
        let (real, import) = (name_of(&item.ident), Import::of_extern_crate(item));
        let macro_use = outer_attributes(&tokens)
            .into_iter()
            .find(|a| a.is_word(0, "macro_use"));
        if let (Some(&id), Some(_)) = (self.graph[place.krate].externs.get(&real), &macro_use) {
            // Its macros cannot be listed, so there is no telling whether one is used.
            if matches!(
                self.graph[id].supply,
                Supply::ProceduralMacro | Supply::Edition2015
            ) {
                return Err(refusals::of_crate(
                    &self.graph[id],
                    &place.origin(item.ident.span()),
                ));
            }
        }
        let krate = self.tree.crates.get_mut(&place.krate);
        if let Some(krate) = krate.filter(|krate| krate.root == place.module) {
            krate
                .extern_aliases
                .extend(import.name().map(|alias| (alias, real.clone())));
            let only = |attribute: Vec<TokenTree>| Some(names_in(&attribute.group(1)?.stream()));
            krate
                .macro_uses
                .extend(macro_use.map(|attribute| (real, only(attribute))));
        }
        self.add_imports(vec![import], tokens, &item.vis, place);
        Ok(())
    }

    fn add_macro_rules(&mut self, name: String, mut tokens: TokenStream, place: &Place) {
        let export = outer_attributes(&tokens)
            .into_iter()
            .find(|a| a.is_word(0, "macro_export"));
        if export.as_ref().is_some_and(|a| a.group(1).is_some()) {
            tokens = with_local_inner_macros(&tokens);
        }
        let level = trees(&tokens);
        let rules = (0..level.len()).find_map(|at| level.group(level.macro_definition(at)?));
        let kind = Kind::MacroRules(MacroRules {
            name: name.clone(),
            rules: Rc::new(Rules::parse(&rules.map(|g| g.stream()).unwrap_or_default())),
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
        // An included expression has to be in place before anyone asks what it refers to.
        if matches!(kind, Kind::Item | Kind::Member { .. }) && words.iter().any(|w| w == "include")
        {
            tokens = self.environment(place).fold_builtins(&tokens, &origin.file);
            words = names_in(&tokens);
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

/// Spells out what `#[macro_export(local_inner_macros)]` means: `name!(..)` is `$crate::name!(..)`.
fn with_local_inner_macros(code: &TokenStream) -> TokenStream {
    let level = trees(code);
    let mut output = TokenStream::new();
    for (at, tree) in level.iter().enumerate() {
        let is_bare = !level.follows_path_separator(at) && !level.follows_punct(at, '$');
        if is_bare && level.macro_call(at).is_some() {
            output.extend(quote!($crate::));
        }
        output.extend([match tree {
            TokenTree::Group(group) if group.delimiter() != Delimiter::None => {
                regroup(group, with_local_inner_macros(&group.stream()))
            }
            other => other.clone(),
        }]);
    }
    output
}
