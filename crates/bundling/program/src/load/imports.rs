//! Adds `use` and `extern crate` items, with a node for each thing that they name.

use proc_macro2::{TokenStream, TokenTree};
use syn::Visibility;
use syntax::tokens::{names_in, outer_attributes, Shapes};

use super::builder::{Builder, Place};
use crate::paths::Import;
use crate::tree::{Kind, Node, WritingOut};

pub fn add_imports(
    builder: &mut Builder,
    all: Vec<Import>,
    tokens: TokenStream,
    vis: &Visibility,
    place: &Place,
) {
    let item = builder.add_node(Kind::Use, tokens, vis, place);
    for import in all {
        let name = import.name();
        let id = builder.tree.push(Node {
            kind: Kind::Import(import),
            tokens: TokenStream::new(),
            parent: Some(item),
            children: Vec::new(),
            origin: builder.tree[item].origin.clone(),
            conditions: builder.tree[item].conditions.clone(),
            ..builder.tree[item]
        });
        match name {
            Some(name) => {
                builder.tree.declare(place.module, &name, id, &[]);
                builder.tree.scope_mut(place.module).imports.push(id);
            }
            None => builder.tree.scope_mut(place.module).globs.push(id),
        }
    }
}

pub fn add_extern_crate(
    builder: &mut Builder,
    item: &syn::ItemExternCrate,
    tokens: TokenStream,
    place: &Place,
) {
    builder.prefer_writing_out(place, WritingOut::Preferred);
    let import = Import::of_extern_crate(item);
    let real = import.path.last_name().to_owned();
    let macro_use = outer_attributes(&tokens)
        .into_iter()
        .find(|a| a.is_word(0, "macro_use"));
    let krate = builder.tree.crates.get_mut(&place.krate);
    if let Some(krate) = krate.filter(|krate| krate.root == place.module) {
        krate
            .extern_aliases
            .extend(import.name().map(|alias| (alias, real.clone())));
        let only = |attribute: Vec<TokenTree>| Some(names_in(&attribute.group(1)?.stream()));
        krate
            .macro_uses
            .extend(macro_use.map(|attribute| (real, only(attribute))));
    }
    add_imports(builder, vec![import], tokens, &item.vis, place);
}
