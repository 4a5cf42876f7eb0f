//! Reads from an impl's header which of the program's types and traits it depends on.

use std::collections::HashSet;

use program::resolve::{Resolver, Target, Viewpoint};
use program::tree::{Kind, Namespace, NodeId, Tree};
use syn::{GenericArgument, PathArguments, Type, TypeParamBound};
use syntax::tokens::name_of;

const MAX_ALIAS_DEPTH: usize = 16;

/// One of these nodes has to be kept; there are several where `cfg` chooses.
pub type Requirement = Vec<NodeId>;

/// What has to be kept before an impl can matter.
pub struct Needs {
    pub requirements: Vec<Requirement>,
    /// The trait that it implements, if that is in the tree.
    pub local_trait: Option<Requirement>,
    /// The types among the arguments of our own types and traits. They may be inferred, without
    /// ever being named, so they are no requirements.
    pub arguments: Vec<Requirement>,
}

/// The names that the body around an impl gives a meaning of its own.
#[derive(Clone, Default)]
pub struct Locals {
    /// Its types and traits, which nothing outside it can name.
    pub declared: HashSet<String>,
    /// Its aliases, imports and macros, which could stand for anything.
    pub unknown: HashSet<String>,
    /// Whether that goes for every name that it does not declare, as after a glob import.
    pub hides_anything: bool,
}

impl Locals {
    pub fn hides(&self, name: &str) -> bool {
        self.unknown.contains(name) || self.hides_anything && !self.declared.contains(name)
    }
}

impl Needs {
    pub fn of(resolver: &Resolver, id: NodeId, header: &syn::ItemImpl, locals: &Locals) -> Self {
        let mut subjects = Subjects {
            resolver,
            requirements: Vec::new(),
            arguments: Vec::new(),
        };
        let within = Within {
            node: id,
            generics: &header.generics,
            locals,
            depth: 0,
        };
        subjects.add_type(&header.self_ty, within);
        let mut local_trait = None;
        if let Some((path, _)) = &header.trait_ {
            match subjects.local_targets(path, within) {
                Some(traits) => {
                    local_trait = Some(traits.clone());
                    subjects.requirements.push(traits);
                    subjects.add_inferable(path, within);
                }
                None => subjects.add_arguments(path, within),
            }
        }
        Self {
            requirements: subjects.requirements,
            local_trait,
            arguments: subjects.arguments,
        }
    }
}

/// Makes an impl of one of our traits wait for those of its arguments that belong to a third crate,
/// if the type has an impl of that trait without any. Returns the impls, each with the number of
/// requirements that it had.
pub fn require_arguments(tree: &Tree, impls: &mut [(NodeId, Needs)]) -> Vec<(NodeId, usize)> {
    for (id, needs) in impls.iter_mut() {
        let involved = needs.requirements.iter().flatten().chain([&*id]);
        let crates: HashSet<_> = involved.map(|&it| tree[it].krate).collect();
        let is_foreign = |it: &NodeId| !crates.contains(&tree[*it].krate);
        needs
            .arguments
            .retain(|any_of| any_of.iter().all(is_foreign));
    }
    let plain = impls.iter().filter(|(_, needs)| needs.arguments.is_empty());
    let plain: HashSet<_> = plain.map(|(_, needs)| needs.requirements.clone()).collect();
    let mut narrowed = Vec::new();
    for (id, needs) in impls {
        let has_sibling = needs.local_trait.is_some() && plain.contains(&needs.requirements);
        if has_sibling && !needs.arguments.is_empty() {
            narrowed.push((*id, needs.requirements.len()));
            needs.requirements.append(&mut needs.arguments);
        }
    }
    narrowed
}

/// Collects the types without which an impl applies to nothing.
struct Subjects<'a> {
    resolver: &'a Resolver<'a>,
    requirements: Vec<Requirement>,
    arguments: Vec<Requirement>,
}

#[derive(Clone, Copy)]
struct Within<'a> {
    node: NodeId,
    generics: &'a syn::Generics,
    locals: &'a Locals,
    depth: usize,
}

impl Subjects<'_> {
    fn add_type(&mut self, ty: &Type, within: Within) {
        match ty {
            Type::Array(it) => self.add_type(&it.elem, within),
            Type::Group(it) => self.add_type(&it.elem, within),
            Type::Paren(it) => self.add_type(&it.elem, within),
            Type::Reference(it) => self.add_type(&it.elem, within),
            Type::Slice(it) => self.add_type(&it.elem, within),
            Type::Tuple(it) => it.elems.iter().for_each(|ty| self.add_type(ty, within)),
            Type::Path(it) if it.qself.is_none() => self.add_path(&it.path, within),
            Type::TraitObject(it) => {
                if let Some(TypeParamBound::Trait(bound)) = it.bounds.first() {
                    self.add_path(&bound.path, within);
                }
            }
            _ => {}
        }
    }

    /// Only the outermost type of ours counts, since its arguments may be inferred.
    fn add_path(&mut self, path: &syn::Path, within: Within) {
        let tree = self.resolver.tree;
        let Some(targets) = self.local_targets(path, within) else {
            return self.add_arguments(path, within);
        };
        match (&targets[..], targets.first().map(|&id| &tree[id].kind)) {
            (&[node], Some(Kind::Alias(alias))) if within.depth < MAX_ALIAS_DEPTH => {
                let (generics, depth) = (&alias.generics, within.depth + 1);
                self.add_type(
                    &alias.ty,
                    Within {
                        node,
                        generics,
                        locals: &Locals::default(),
                        depth,
                    },
                );
            }
            _ if targets
                .iter()
                .any(|&id| matches!(tree[id].kind, Kind::Alias(_))) => {}
            _ => {
                self.requirements.push(targets);
                self.add_inferable(path, within);
            }
        }
    }

    fn add_inferable(&mut self, path: &syn::Path, within: Within) {
        let count = self.requirements.len();
        self.add_arguments(path, within);
        self.arguments.extend(self.requirements.drain(count..));
    }

    fn add_arguments(&mut self, path: &syn::Path, within: Within) {
        if let Some(PathArguments::AngleBracketed(list)) =
            path.segments.last().map(|s| &s.arguments)
        {
            for argument in &list.args {
                if let GenericArgument::Type(ty) = argument {
                    self.add_type(ty, within);
                }
            }
        }
    }

    /// What the path names, if that is in the tree on every target. What a body declares is no
    /// node, so it gives a requirement that is never met.
    fn local_targets(&self, path: &syn::Path, within: Within) -> Option<Vec<NodeId>> {
        let first = &path.segments.first()?.ident;
        if within
            .generics
            .type_params()
            .any(|parameter| parameter.ident == *first)
        {
            return None;
        }
        if within.locals.hides(&name_of(first)) {
            return None;
        }
        if within.locals.declared.contains(&name_of(first)) {
            let is_lone = path.segments.len() == 1 && path.leading_colon.is_none();
            return if is_lone { Some(Vec::new()) } else { None };
        }
        let found =
            self.resolver
                .resolve(Viewpoint::of(within.node), &path.into(), Namespace::Type);
        let is_local = |target: &Target| matches!(*target, Target::Node(id) if !self.resolver.tree.is_module(id));
        let is_certain = !found.targets.is_empty() && found.targets.iter().all(is_local);
        if is_certain && found.members.is_empty() {
            Some(found.nodes().collect())
        } else {
            None
        }
    }
}
