//! Rewrites the kept code so that it means in one file what it meant in its own crates.
//!
//! ```text
//! use kit::a::f;
//! use crate::kit::a::f; pub mod kit { .. }
//! ```

mod attributes;
mod imports;
mod names;
mod paths;
mod root;

use std::collections::HashMap;

use cargo_metadata::Edition;
use itertools::Itertools;
use proc_macro2::TokenStream;
use program::resolve::Resolver;
use program::tree::{Kind, NodeId};
use project::cargo::{CrateId, Supply};
use prune::Kept;
use quote::{quote, ToTokens};
use syntax::tokens::{anywhere, flat_trees, ident_of, stream_of, trees, Shapes};
use syntax::visible_impl;

use self::imports::Imports;
use self::names::Names;
use self::paths::{in_place_of, Rewriter};
use crate::findings::Findings;
use crate::fold::{Folded, Version};
use crate::solution::is_solution;

/// The bundle's code, as yet without a layout.
#[derive(Default)]
pub struct Relocated {
    /// That of each printed node. A module, trait or impl has only attributes between its braces.
    /// A library's root is such a module, and the binary's root is what stands at the very top.
    pub code: HashMap<NodeId, TokenStream>,
    /// What each module has to import besides.
    pub added_imports: HashMap<NodeId, TokenStream>,
}

/// `lints` are the ones that the manifests switch off.
pub fn relocate(
    resolver: &Resolver,
    kept: &Kept,
    folded: &Folded,
    edition: Edition,
    lints: &[&str],
    findings: &mut Findings,
) -> Relocated {
    let tree = resolver.tree;
    let mut relocator = Relocator {
        resolver,
        kept,
        names: Names::choose(resolver),
        findings,
    };
    let mut relocated = Relocated::default();
    for (&id, versions) in folded {
        relocated.code.insert(id, relocator.node(id, versions));
        if tree.is_module(id) {
            relocated
                .added_imports
                .insert(id, relocator.imports().added_to(id));
        }
    }
    let additions = root::additions(
        resolver,
        &kept.crates(tree),
        &relocator.names.root_externs,
        edition,
        lints,
    );
    let top = relocated.code.entry(tree.root_of(CrateId::BINARY));
    top.or_default().extend(additions);
    relocated
}

struct Relocator<'a> {
    resolver: &'a Resolver<'a>,
    kept: &'a Kept,
    names: Names<'a>,
    findings: &'a mut Findings,
}

impl<'a> Relocator<'a> {
    fn imports(&mut self) -> Imports<'_, 'a> {
        Imports {
            resolver: self.resolver,
            kept: self.kept,
            names: &mut self.names,
        }
    }

    fn node(&mut self, id: NodeId, versions: &[Version]) -> TokenStream {
        let node = &self.resolver.tree[id];
        let Version { caller, code } = &versions[0];
        match &node.kind {
            Kind::MacroRules(definition) => self.definition(id, &definition.name, versions),
            Kind::Use => {
                let level = flat_trees(code);
                let keyword = (0..level.len())
                    .find(|&at| level.is_word(at, "use") || level.is_word(at, "extern"));
                let lead =
                    attributes::without(&stream_of(&level[..keyword.unwrap_or(0)]), "macro_use");
                let lead = self.rewrite(id, &lead, *caller, false);
                self.imports().kept_of(id, &lead)
            }
            _ if node.parent.is_some() => self.rewrite(id, code, *caller, false),
            _ if node.krate == CrateId::BINARY => self.root_of_binary(id, code),
            _ => self.root_of_library(id, code),
        }
    }

    fn rewrite(
        &mut self,
        id: NodeId,
        code: &TokenStream,
        caller: CrateId,
        widens: bool,
    ) -> TokenStream {
        let (resolver, tree) = (self.resolver, self.resolver.tree);
        let mut rewriter = Rewriter {
            imports: self.imports(),
            home: tree[id].krate,
            caller,
            is_solution: is_solution(resolver, id),
            widens,
            module_files: Vec::new(),
        };
        let code = rewriter.rewrite_item(code);
        for declaration in rewriter.module_files {
            let problem = "this module's file cannot be inlined from inside a function or an unexpanded macro";
            let refusal = tree.origin_of(id, declaration).diagnostic(problem);
            self.findings
                .refusals
                .push(refusal.with_edit("declare the module directly in its parent module"));
        }
        if visible_impl::is_among(&tree.words) {
            return visible_impl::restore(&code);
        }
        code
    }

    /// There `no_implicit_prelude` would reach into the libraries' modules.
    fn root_of_binary(&mut self, id: NodeId, attributes: &TokenStream) -> TokenStream {
        const NO_PRELUDE: &str = "no_implicit_prelude";
        let tree = self.resolver.tree;
        let mut attributes = attributes.clone();
        if anywhere(&attributes, |level, at| level.is_word(at, NO_PRELUDE))
            && self.kept.crates(tree).len() > 1
        {
            let problem =
                "the bundle has the prelude, whose traits may hide methods of the same names";
            let difference = tree[id].origin.diagnostic(problem);
            self.findings
                .differences
                .push(difference.with_edit("put `#[no_implicit_prelude]` on a module instead"));
            attributes = attributes::without(&attributes, NO_PRELUDE);
        }
        self.rewrite(id, &attributes, CrateId::BINARY, false)
    }

    fn root_of_library(&mut self, id: NodeId, attributes: &TokenStream) -> TokenStream {
        let library = self.resolver.tree[id].krate;
        let krate = &self.resolver.graph[library];
        let is_fetched = krate.package.source.is_some() && !matches!(krate.supply, Supply::Stub(_));
        let lints = if is_fetched {
            quote!(#[allow(warnings)])
        } else {
            quote!()
        };
        let attributes = self.rewrite(id, attributes, library, false);
        let (platform, name) = (
            self.names.platform_of(library),
            self.names.module_of(library).map(ident_of),
        );
        quote!(#platform #lints pub mod #name { #attributes })
    }

    /// The versions of a macro all have to agree.
    fn definition(&mut self, id: NodeId, name: &str, versions: &[Version]) -> TokenStream {
        let origin = &self.resolver.tree[id].origin;
        let mut distinct = |widens| {
            let all = versions
                .iter()
                .map(|it| self.rewrite(id, &it.code, it.caller, widens));
            all.unique_by(ToString::to_string).collect_vec()
        };
        let mut all = distinct(false);
        if all.len() > 1 {
            all = distinct(true);
            self.findings.macros_to_write_out.insert(name.to_owned());
            if all.len() > 1 {
                let problem = "this macro means different things to its callers, through `crate`, a feature test, a variable or an included file";
                let edit = "write `$crate`, and move the other three into a function or constant beside the macro";
                self.findings
                    .refusals
                    .push(origin.diagnostic(problem).with_edit(edit));
            } else {
                let problem = "what this macro declares as `pub(crate)` is visible in the whole bundle, where it may hide a namesake";
                self.findings
                    .differences
                    .push(origin.diagnostic(problem).with_edit("write `pub`"));
            }
        }
        self.renamed(id, name, all.swap_remove(0))
    }

    /// A library's exported macro gets the name that it has in the bundle's root.
    fn renamed(&mut self, id: NodeId, name: &str, definition: TokenStream) -> TokenStream {
        let Some(exported) = self.names.exported_name(id) else {
            return definition;
        };
        let is_hidden =
            |other| self.kept.contains(other) && self.names.exported_name(other).is_none();
        if self
            .resolver
            .macros_above(id, name)
            .into_iter()
            .any(is_hidden)
        {
            let problem = "this exported macro shadows a private macro of the same name";
            let refusal = self.resolver.tree[id].origin.diagnostic(problem);
            self.findings
                .refusals
                .push(refusal.with_edit("rename one of the two"));
        }
        let mut level = trees(&definition);
        if let Some(rules) = (0..level.len()).find_map(|at| level.macro_definition(at)) {
            let name = in_place_of(
                ident_of(&exported).into_token_stream(),
                &level[rules - 1..rules],
            );
            level.splice(rules - 1..rules, name);
        }
        level.into_iter().collect()
    }
}
