//! Rewrites `use` items: the kept part of the original ones, and those that replace what cargo and
//! `#[macro_export]` used to put in scope.

use itertools::Itertools;
use proc_macro2::TokenStream;
use program::paths::{as_dollar_crate, Binding, Import, Path};
use program::resolve::{Ambient, Extern, Resolver};
use program::tree::{Namespace, NodeId};
use project::cargo::CrateId;
use prune::Kept;
use quote::quote;
use syntax::tokens::{anywhere, ident_of, names_in, Shapes};

use super::names::Names;

pub struct Imports<'x, 'a> {
    pub resolver: &'a Resolver<'a>,
    pub kept: &'a Kept,
    pub names: &'x mut Names<'a>,
}

impl Imports<'_, '_> {
    /// The imports that a module gains.
    pub fn added_to(&mut self, module: NodeId) -> TokenStream {
        let mut added = TokenStream::new();
        for ambient in self.kept.ambient.get(&module).into_iter().flatten() {
            added.extend(match ambient {
                Ambient::Crate(name, krate) => self.import_of_crate(name, krate, module),
                Ambient::GlobalCrate(_) => None,
                Ambient::Macro(name, definition) => {
                    self.import_of_macro(name, *definition, quote!())
                }
            });
        }
        if self.resolver.tree[module].parent.is_none() {
            let names = self.resolver.tree.scopes[&module].names.values().flatten();
            let exported = names
                .map(|&(id, _)| id)
                .filter(|&id| self.kept.contains(id));
            for definition in exported.sorted() {
                if let Some(it) = self.resolver.tree.macro_rules(definition) {
                    added.extend(self.import_of_macro(&it.name, definition, quote!(pub)));
                }
            }
        }
        added
    }

    /// The imports that a module inside a function gains. It is not in the tree, so its `body` tells.
    pub fn added_to_inner_module(&mut self, krate: CrateId, body: &TokenStream) -> TokenStream {
        let import = |name: String| {
            let Extern::Crate(id) = self.resolver.extern_named(krate, &name)? else {
                return None;
            };
            let starts_path = anywhere(body, |level, at| {
                level.is_word(at, &name) && level.is_path_separator(at + 1)
            });
            let is_declared = anywhere(body, |level, at| {
                level.is_word(at, "mod") && level.is_word(at + 1, &name)
            });
            let import = Import::named(&name, self.names.refer_to(&Extern::Crate(id)));
            if !starts_path || is_declared {
                return None;
            }
            Some(statements(&self.names.platform_of(id), &[import]))
        };
        names_in(body)
            .into_iter()
            .unique()
            .filter_map(import)
            .collect()
    }

    fn import_of_crate(
        &mut self,
        name: &str,
        krate: &Extern,
        module: NodeId,
    ) -> Option<TokenStream> {
        let import = Import::named(name, self.names.refer_to(krate));
        let is_in_prelude = import.path.is_global && import.binding == Binding::OwnName;
        if is_in_prelude {
            return None;
        }
        let import = self.in_module(import, module)?;
        let platform = match krate {
            Extern::Crate(id) => self.names.platform_of(*id),
            Extern::Sysroot(_) => TokenStream::new(),
        };
        Some(statements(&platform, &[import]))
    }

    fn import_of_macro(
        &self,
        name: &str,
        definition: NodeId,
        visibility: TokenStream,
    ) -> Option<TokenStream> {
        let import = Import::named(name, self.path_to_exported(definition)?);
        let platform = self.names.platform_of(self.resolver.tree[definition].krate);
        let conditions = self
            .resolver
            .tree
            .ancestry(definition)
            .map(|id| &self.resolver.tree[id].conditions);
        Some(statements(
            &quote!(#platform #(#conditions)* #visibility),
            &[import],
        ))
    }

    fn path_to_exported(&self, definition: NodeId) -> Option<Path> {
        let mut path = Path::of_name("crate");
        path.segments.push(self.names.exported_name(definition)?);
        Some(path)
    }

    /// What is left of a `use` or `extern crate` item. `lead` is its attributes and visibility.
    pub fn kept_of(&mut self, item: NodeId, lead: &TokenStream) -> TokenStream {
        let (node, kept) = (&self.resolver.tree[item], self.kept);
        let imports = node.children.iter().filter(|&&id| kept.contains(id));
        let imports = imports.filter_map(|&id| {
            let import = self.relocated(id)?;
            self.in_module(import, node.module)
        });
        statements(lead, &imports.collect_vec())
    }

    fn relocated(&mut self, id: NodeId) -> Option<Import> {
        let import = self.resolver.tree.import(id)?;
        let first = import.path.segments.first()?;
        let home = match first.as_str() {
            "crate" => Some(self.resolver.tree[id].krate),
            other => as_dollar_crate(other),
        };
        let ambient = [Namespace::Macro, Namespace::Type]
            .into_iter()
            .find_map(|namespace| self.resolver.resolve_import(id, namespace).ambient.pop());
        let path = match (home, ambient) {
            (Some(krate), _) => self.names.refer_to(&Extern::Crate(krate)),
            (_, Some(Ambient::Macro(_, definition))) => self.path_to_exported(definition)?,
            (_, Some(Ambient::Crate(_, krate) | Ambient::GlobalCrate(krate))) => {
                self.names.refer_to(&krate)
            }
            (None, None) => return Some(import.clone()),
        };
        if path.is_global && path.segments[0] == *first {
            return Some(import.clone());
        }
        Some(import.starting_at(path))
    }

    /// The import as `module` needs it. The bundle's root cannot import a crate under the name that
    /// it has there anyway: an inlined one needs nothing, and any other gets an `extern crate`.
    fn in_module(&mut self, import: Import, module: NodeId) -> Option<Import> {
        let segments = import.path.segments.iter().filter(|name| *name != "self");
        let is_in_root = module == self.resolver.tree.root_of(CrateId::BINARY);
        let is_bound_as = |name: &String| is_in_root && import.name().as_ref() == Some(name);
        match segments.collect_vec()[..] {
            [root, name] if root == "crate" && !import.path.is_global && is_bound_as(name) => None,
            [name] if is_bound_as(name) && (import.path.is_global || name == "alloc") => {
                self.names.root_externs.insert(name.clone());
                None
            }
            _ => Some(import),
        }
    }
}

/// One `use` for each first segment, each after `lead`: its attributes and visibility.
fn statements(lead: &TokenStream, imports: &[Import]) -> TokenStream {
    let trees = use_trees(imports);
    quote!(#(#lead use #trees;)*)
}

/// What follows `use`, for each first segment.
pub fn use_trees(imports: &[Import]) -> Vec<TokenStream> {
    let mut output = Vec::new();
    for (is_global, root) in [(false, quote!()), (true, quote!(::))] {
        let alike = imports
            .iter()
            .filter(|import| import.path.is_global == is_global);
        let leaves = alike.map(|import| (&import.path.segments[..], &import.binding));
        output.extend(
            branches(&leaves.collect_vec())
                .iter()
                .map(|branch| quote!(#root #branch)),
        );
    }
    output
}

/// Puts leaves back together into a tree, sharing their common prefixes.
fn branches(leaves: &[(&[String], &Binding)]) -> Vec<TokenStream> {
    let prefix_of = |&(segments, binding): &(&[String], &Binding)| {
        let is_last = segments.len() == 1 && *binding != Binding::Glob;
        segments.first().filter(|_| !is_last).cloned()
    };
    let mut output = Vec::new();
    for (prefix, group) in &leaves.iter().chunk_by(|leaf| prefix_of(leaf)) {
        let Some(prefix) = prefix.as_deref().map(ident_of) else {
            output.extend(group.map(|&(segments, binding)| leaf(segments, binding)));
            continue;
        };
        let rest = group
            .map(|&(segments, binding)| (&segments[1..], binding))
            .collect_vec();
        let has_self = rest.iter().any(|(segments, _)| *segments == ["self"]);
        output.push(match &branches(&rest)[..] {
            [only] if !has_self => quote!(#prefix::#only),
            several => quote!(#prefix::{#(#several),*}),
        });
    }
    output
}

fn leaf(segments: &[String], binding: &Binding) -> TokenStream {
    let name = segments.first().map(|name| ident_of(name));
    match binding {
        Binding::OwnName => quote!(#name),
        Binding::Renamed(alias) => {
            let alias = ident_of(alias);
            quote!(#name as #alias)
        }
        Binding::Glob => quote!(*),
    }
}
