//! Writes what has to stand at the very top: the title, root attributes and `extern crate`s.

use std::collections::BTreeSet;

use anyhow::Result;
use cargo_metadata::Edition;
use itertools::Itertools;
use proc_macro2::{Ident, TokenStream};
use program::resolve::Extern;
use project::cargo::{CrateId, Supply};
use quote::quote;
use syntax::tokens::ident_of;

use super::licence::comment;
use super::listing::Listing;
use super::{attributes, Emitter};

const PROVOKED_BY_PRUNING: [&str; 3] = ["dead_code", "unused_imports", "unused_macros"];

/// Errors that a `[lints]` table may switch off. A bundle has no manifest, so it allows those named.
const DENIED_BY_DEFAULT: [&str; 5] = [
    "arithmetic_overflow",
    "invalid_reference_casting",
    "overflowing_literals",
    "static_mut_refs",
    "unconditional_panic",
];

const SIGNATURE: &str = ", bundled by xtask";

/// The program that a bundle's title names, if `text` starts with one.
pub fn program_in_title(text: &str) -> Option<&str> {
    let title = text.lines().next()?.strip_prefix("// ")?;
    Some(title.split_once(SIGNATURE)?.0)
}

impl Emitter<'_> {
    pub(super) fn write_header(&self, listing: &mut Listing) -> Result<()> {
        let root = self.tree.root_of(CrateId::BINARY);
        let (name, edition) = (self.graph.binary.description(), self.settings.edition);
        let title = comment(&format!("{name}{SIGNATURE} for Rust edition {edition}."));
        self.push(root, title, listing);

        let own = self.relocate(root, &self.tree[root].tokens)?;
        let roots = self
            .kept_crates()
            .map(|id| &self.tree[self.tree.root_of(id)].tokens);
        let hoisted = attributes::hoisted(roots);
        let (lints, externs) = (self.allowed_lints(), self.root_externs());
        self.write(
            root,
            quote!(#own #hoisted #![allow(#(#lints),*)] #externs),
            0,
            listing,
        )
    }

    fn allowed_lints(&self) -> Vec<Ident> {
        let mut lints = PROVOKED_BY_PRUNING.to_vec();
        let crates = self.kept_crates().map(|id| &self.graph[id]).collect_vec();
        // Edition 2024 only turns this lint into an error; the code means what it did.
        if self.settings.edition >= Edition::E2024
            && crates
                .iter()
                .any(|it| it.target.edition < self.settings.edition)
        {
            lints.push("static_mut_refs");
        }
        let manifests = crates
            .iter()
            .map(|it| it.package.manifest_path.clone().into());
        let manifests = manifests.chain([self.settings.workspace.join("Cargo.toml")]);
        let manifests: String = manifests.flat_map(std::fs::read_to_string).collect();
        lints.extend(
            DENIED_BY_DEFAULT
                .iter()
                .filter(|lint| manifests.contains(*lint)),
        );
        lints.into_iter().map(ident_of).collect()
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
