//! Writes what has to stand at the very top: the title, root attributes and `extern crate`s.

use std::collections::BTreeSet;

use anyhow::Result;
use cargo_metadata::Edition;
use proc_macro2::TokenStream;
use quote::quote;

use super::licence::comment;
use super::listing::Listing;
use super::{attributes, Emitter};
use crate::bundler::cargo::{CrateId, Supply};
use crate::bundler::resolve::Extern;
use crate::bundler::tokens::ident_of;

impl Emitter<'_> {
    pub(super) fn write_header(&self, listing: &mut Listing) -> Result<()> {
        let root = self.tree.root_of(CrateId::BINARY);
        let (name, edition) = (self.graph.binary.name(), self.edition);
        let title = comment(&format!(
            "{name}, bundled by xtask for Rust edition {edition}."
        ));
        self.push(root, title, listing);

        let own = self.relocate(root, &self.tree[root].tokens)?;
        let roots = self
            .kept_crates()
            .map(|id| &self.tree[self.tree.root_of(id)].tokens);
        let hoisted = attributes::hoisted(roots);
        let is_migrated = |id| self.graph[id].target.edition < edition;
        // Edition 2024 only turns this lint into an error; the code means what it did.
        let static_mut_refs = (edition >= Edition::E2024 && self.kept_crates().any(is_migrated))
            .then(|| quote!(, static_mut_refs));
        let externs = self.root_externs();
        let header = quote!(#own #hoisted #![allow(dead_code, unused_imports, unused_macros #static_mut_refs)] #externs);
        self.write(root, header, 0, listing)
    }

    /// `#[macro_use] extern crate` works only at the root, so the judge's crates are declared there.
    fn root_externs(&self) -> TokenStream {
        let mut with_macros = BTreeSet::new();
        for krate in self.kept_crates() {
            for (name, _) in &self.tree.crates[&krate].macro_uses {
                if let Some(Extern::Crate(id)) = self.resolver.extern_named(krate, name) {
                    with_macros.extend(
                        (self.graph[id].supply == Supply::Site).then(|| self.graph[id].name()),
                    );
                }
            }
        }
        let plain = self.names.root_externs.borrow();
        let plain = plain
            .difference(&with_macros)
            .filter(|name| *name != "std")
            .map(|name| ident_of(name));
        let with_macros = with_macros.iter().map(|name| ident_of(name));
        quote!(#(pub extern crate #plain;)* #(#[macro_use] pub extern crate #with_macros;)*)
    }
}
