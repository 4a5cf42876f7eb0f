//! Makes what works only at the root of a crate: attributes and `extern crate`s.

use std::collections::BTreeSet;

use cargo_metadata::Edition;
use proc_macro2::{Ident, TokenStream};
use program::resolve::{Extern, Resolver};
use project::cargo::{CrateId, Graph, Supply};
use quote::quote;
use syntax::tokens::ident_of;

use super::attributes;

const PROVOKED_BY_PRUNING: [&str; 3] = ["dead_code", "unused_imports", "unused_macros"];

/// What the bundle's root has for the sake of `crates`. `externs` are those that it names itself,
/// and `lints` those that the manifests switch off.
pub fn additions(
    resolver: &Resolver,
    crates: &[CrateId],
    externs: &BTreeSet<String>,
    edition: Edition,
    lints: &[&str],
) -> TokenStream {
    let tree = resolver.tree;
    let hoisted = attributes::hoisted(crates.iter().map(|&id| &tree[tree.root_of(id)].tokens));
    let lints = allowed_lints(resolver.graph, crates, edition, lints);
    let with_macros = site_crates_with_macros(resolver, crates);
    let plain = externs
        .difference(&with_macros)
        .filter(|name| *name != "std");
    let plain = plain.map(|name| ident_of(name));
    let with_macros = with_macros.iter().map(|name| ident_of(name));
    quote! {
        #hoisted #![allow(#(#lints),*)]
        #(pub extern crate #plain;)* #(#[macro_use] pub extern crate #with_macros;)*
    }
}

fn allowed_lints(
    graph: &Graph,
    crates: &[CrateId],
    edition: Edition,
    of_manifests: &[&str],
) -> Vec<Ident> {
    let mut lints = PROVOKED_BY_PRUNING.to_vec();
    // Edition 2024 only turns this lint into an error; the code means what it did.
    if edition >= Edition::E2024 && crates.iter().any(|&id| graph[id].target.edition < edition) {
        lints.push("static_mut_refs");
    }
    lints.extend(of_manifests);
    lints.into_iter().map(ident_of).collect()
}

/// `#[macro_use] extern crate` works only at the root, so the judge's crates are declared there.
fn site_crates_with_macros(resolver: &Resolver, crates: &[CrateId]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for &krate in crates {
        for (name, _) in &resolver.tree.crates[&krate].macro_uses {
            match resolver.extern_named(krate, name) {
                Some(Extern::Crate(id)) if resolver.graph[id].supply == Supply::Site => {
                    names.insert(resolver.graph[id].name());
                }
                _ => {}
            }
        }
    }
    names
}
