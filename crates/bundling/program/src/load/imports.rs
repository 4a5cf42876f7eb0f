//! Adds `use` and `extern crate` items, with a node for each thing that they name.

use proc_macro2::{TokenStream, TokenTree};
use syn::Visibility;
use syntax::tokens::{names_in, outer_attributes, Shapes};

use super::{Loader, Place};
use crate::paths::Import;
use crate::tree::{Kind, Node, WritingOut};

impl Loader<'_> {
    pub(super) fn add_imports(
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

    pub(super) fn add_extern_crate(
        &mut self,
        item: &syn::ItemExternCrate,
        tokens: TokenStream,
        place: &Place,
    ) {
        self.prefer_writing_out(place, WritingOut::Preferred);
        let import = Import::of_extern_crate(item);
        let real = import.path.last_name().to_owned();
        let macro_use = outer_attributes(&tokens)
            .into_iter()
            .find(|a| a.is_word(0, "macro_use"));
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
    }
}
