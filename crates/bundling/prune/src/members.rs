//! The rules for traits, impls and their members, which are reached through types and not paths.
//!
//! - An impl is enabled once its type and its trait are kept.
//! - An enabled impl of a foreign trait is kept whole, since std may call any of it.
//! - An inherent member is kept once its name is used as a member anywhere.
//! - A trait's member is kept, with all its overrides, once its name is used where the trait is in
//!   scope or among the `bounds`.
//! - A trait is also kept where it is in scope and one of its members' names is used.

use std::collections::{BTreeSet, HashMap, HashSet};

use program::resolve::{Resolution, Resolver, Target, Viewpoint};
use program::tree::{Kind, Namespace, NodeId, Tree};
use project::cargo::CrateId;

use super::impl_headers::{require_arguments, Locals, Needs, Requirement};
use crate::kept::{Kept, Worklist};
use crate::Tactics;

/// A member's name, after its trait; or, for an inherent one, after the root of its crate.
type MemberName = (NodeId, String);

pub struct Members<'a> {
    tree: &'a Tree,
    resolver: &'a Resolver<'a>,
    /// The crates whose members each crate can call.
    reach: HashMap<CrateId, BTreeSet<CrateId>>,
    requirements: HashMap<NodeId, Vec<Requirement>>,
    /// For each type or trait, the impls that require it.
    waiting: HashMap<NodeId, Vec<NodeId>>,
    /// Impls of traits in the tree, with the candidates for that trait.
    traits_of: HashMap<NodeId, Vec<NodeId>>,
    traits_with: HashMap<String, Vec<NodeId>>,
    /// The names under which each trait is declared or imported.
    trait_names: HashMap<NodeId, BTreeSet<String>>,
    traits_by_name: HashMap<String, Vec<NodeId>>,
    /// The impls that [`Tactics::drops_unnamed_arguments`] gives more requirements, with how many
    /// of them they had before.
    narrowed: Vec<(NodeId, usize)>,

    enabled: HashSet<NodeId>,
    /// The names in use, each with the node that first used it.
    used: HashMap<MemberName, Option<NodeId>>,
    /// Members of enabled impls and kept traits whose name has not been used yet.
    dormant: HashMap<MemberName, Vec<NodeId>>,
    mentioned_in: HashSet<(NodeId, String)>,
    /// The traits' members that the current item names, and can call only through its bounds.
    unsettled: Vec<MemberName>,
    callable_anywhere: HashSet<NodeId>,
}

impl<'a> Members<'a> {
    pub fn index(resolver: &'a Resolver<'a>, tactics: Tactics) -> Self {
        let tree = resolver.tree;
        let mut members = Self {
            tree,
            resolver,
            reach: HashMap::new(),
            requirements: HashMap::new(),
            waiting: HashMap::new(),
            traits_of: HashMap::new(),
            traits_with: HashMap::new(),
            trait_names: HashMap::new(),
            traits_by_name: HashMap::new(),
            narrowed: Vec::new(),
            enabled: HashSet::new(),
            used: HashMap::new(),
            dormant: HashMap::new(),
            mentioned_in: HashSet::new(),
            unsettled: Vec::new(),
            callable_anywhere: HashSet::new(),
        };
        for &krate in tree.crates.keys() {
            members.reach.insert(krate, resolver.graph.closure(krate));
        }
        let mut impls = Vec::new();
        for id in tree.ids() {
            match &tree[id].kind {
                Kind::Impl(header) => {
                    impls.push((id, Needs::of(resolver, id, header, &Locals::default())))
                }
                Kind::Member { name }
                    if matches!(tree[tree.container_of(id)].kind, Kind::Trait) =>
                {
                    members
                        .traits_with
                        .entry(name.clone())
                        .or_default()
                        .push(tree.container_of(id));
                }
                _ => {}
            }
        }
        if tactics.drops_unnamed_arguments {
            members.narrowed = require_arguments(tree, &mut impls);
        }
        for (id, needs) in impls {
            members.index_impl(id, needs);
        }
        for (name, declarations) in &tree.declarations {
            for &id in declarations {
                let imported = resolver.resolve_import(id, Namespace::Type);
                for target in imported.nodes().chain([id]) {
                    if matches!(tree[target].kind, Kind::Trait) {
                        members
                            .trait_names
                            .entry(target)
                            .or_default()
                            .insert(name.clone());
                        members
                            .traits_by_name
                            .entry(name.clone())
                            .or_default()
                            .push(target);
                    }
                }
            }
        }
        members
    }

    pub fn can_reach(&self, from: CrateId, to: CrateId) -> bool {
        self.reach[&from].contains(&to)
    }

    /// Every name that some trait with this member goes by.
    pub fn names_of_traits_with(&self, member: &str) -> BTreeSet<String> {
        let traits = self.traits_with.get(member).into_iter().flatten();
        traits.flat_map(|id| self.trait_names[id].clone()).collect()
    }

    pub fn traits_going_by(&self, name: &str) -> &[NodeId] {
        self.traits_by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn all_traits(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.trait_names.keys().copied()
    }

    pub fn has_unsettled_mentions(&self) -> bool {
        !self.unsettled.is_empty()
    }

    fn index_impl(&mut self, id: NodeId, needs: Needs) {
        self.traits_of
            .extend(needs.local_trait.map(|candidates| (id, candidates)));
        for &required in needs.requirements.iter().flatten() {
            self.waiting.entry(required).or_default().push(id);
        }
        self.requirements.insert(id, needs.requirements);
    }

    pub fn enable_unconditional_impls(&mut self, work: &mut Worklist) {
        let requirements = self.requirements.iter();
        let free = requirements.filter(|(_, required)| required.is_empty());
        for id in free.map(|(&id, _)| id).collect::<BTreeSet<_>>() {
            self.enable_impl(work, id);
        }
    }

    pub fn enable_impls_waiting_for(&mut self, work: &mut Worklist, kept: NodeId) {
        for id in self.waiting.remove(&kept).unwrap_or_default() {
            if work.kept.meets(&self.requirements[&id]) {
                self.enable_impl(work, id);
            }
        }
    }

    /// The crates whose types have lost an impl to [`Tactics::drops_unnamed_arguments`].
    pub fn dropped_for_argument(&self, kept: &Kept) -> BTreeSet<CrateId> {
        let mut crates = BTreeSet::new();
        for &(id, count) in &self.narrowed {
            let (subjects, arguments) = self.requirements[&id].split_at(count);
            if kept.meets(subjects) && !kept.contains(id) {
                crates.extend(arguments.iter().flatten().map(|&it| self.tree[it].krate));
            }
        }
        crates
    }

    fn enable_impl(&mut self, work: &mut Worklist, id: NodeId) {
        // An inherent impl is kept only through its members.
        if self.is_inherent(id) {
            self.enable_members_of(work, id)
        } else {
            work.keep(id)
        }
    }

    pub fn enable_members_of(&mut self, work: &mut Worklist, owner: NodeId) {
        if !self.enabled.insert(owner) {
            return;
        }
        for member in self.tree.contents(owner) {
            let names = self.names_that_reach(member);
            match names.iter().find_map(|name| self.used.get(name)) {
                Some(&user) => work.keep_for(user, member),
                None if names.is_empty() => work.keep(member),
                None => {}
            }
            for name in names {
                self.dormant.entry(name).or_default().push(member);
            }
        }
    }

    /// A member that is kept for any reason needs its declaration, and that needs all its impls.
    pub fn keep_counterparts_of(&mut self, work: &mut Worklist, member: NodeId) {
        if !self.is_inherent(self.tree.container_of(member)) {
            self.names_that_reach(member)
                .into_iter()
                .for_each(|name| self.use_member(work, name));
        }
    }

    /// Notes that the code at `from` uses some member of this name. Returns how each trait that has
    /// one comes to be in scope there.
    pub fn mention(&mut self, work: &mut Worklist, from: Viewpoint, name: &str) -> Vec<Resolution> {
        let mut in_scope = Vec::new();
        let node = &self.tree[from.node];
        let traits = self.traits_with.get(name).cloned().unwrap_or_default();
        let is_new = self.mentioned_in.insert((node.module, name.to_owned()));
        if is_new {
            for krate in self.reach[&node.krate].clone() {
                if let Some(loaded) = self.tree.crates.get(&krate) {
                    self.use_member(work, (loaded.root, name.to_owned()));
                }
            }
        }
        for id in traits {
            let mut is_callable = self.callable_anywhere.contains(&id);
            if is_new || !from.imports.is_empty() {
                for trait_name in self.trait_names[&id].clone() {
                    let found = self.resolver.in_scope(from, &trait_name, Namespace::Type);
                    if found.targets.contains(&Target::Node(id)) {
                        in_scope.push(found);
                        is_callable = true;
                    }
                }
            }
            let member = (id, name.to_owned());
            if is_callable {
                self.use_member(work, member);
            } else if !self.used.contains_key(&member) {
                self.unsettled.push(member);
            }
        }
        in_scope
    }

    /// Uses the members that were mentioned since the last call, of the traits that are bounds.
    pub fn settle_mentions(&mut self, work: &mut Worklist, is_bound: impl Fn(NodeId) -> bool) {
        for member in std::mem::take(&mut self.unsettled) {
            if is_bound(member.0) {
                self.use_member(work, member);
            }
        }
    }

    /// Uses this member of every trait that `krate` can reach, in scope or not.
    pub fn use_every_member(&mut self, work: &mut Worklist, krate: CrateId, name: &str) {
        for id in self.traits_with.get(name).cloned().unwrap_or_default() {
            if self.can_reach(krate, self.tree[id].krate) {
                self.use_member(work, (id, name.to_owned()));
            }
        }
    }

    /// From now on, and for all mentions so far, the trait's members count as inherent ones do.
    pub fn make_callable_anywhere(&mut self, work: &mut Worklist, id: NodeId) {
        if !self.callable_anywhere.insert(id) {
            return;
        }
        let root = self.tree.root_of(self.tree[id].krate);
        for member in self.tree.contents(id) {
            if let Kind::Member { name } = &self.tree[member].kind {
                if self.used.contains_key(&(root, name.clone())) {
                    self.use_member(work, (id, name.clone()));
                }
            }
        }
    }

    fn use_member(&mut self, work: &mut Worklist, name: MemberName) {
        for member in self.dormant.remove(&name).unwrap_or_default() {
            work.keep(member);
        }
        self.used.entry(name).or_insert(work.cause);
    }

    fn is_inherent(&self, owner: NodeId) -> bool {
        matches!(&self.tree[owner].kind, Kind::Impl(header) if header.trait_.is_none())
    }

    /// Empty for a member that is needed whether or not anyone names it.
    fn names_that_reach(&self, member: NodeId) -> Vec<MemberName> {
        let Kind::Member { name } = &self.tree[member].kind else {
            return Vec::new();
        };
        let owner = self.tree.container_of(member);
        let declarers = match self.traits_of.get(&owner) {
            Some(traits) => traits.clone(),
            None if self.is_inherent(owner) => {
                return vec![(self.tree.root_of(self.tree[owner].krate), name.clone())];
            }
            None if matches!(self.tree[owner].kind, Kind::Trait) => vec![owner],
            None => Vec::new(),
        };
        // A trait's declaration of it may be hidden in a macro that could not be expanded.
        let is_declared = |id: &NodeId| {
            let traits = self.traits_with.get(name);
            traits.is_some_and(|all| all.contains(id))
        };
        if declarers.iter().all(is_declared) {
            declarers.iter().map(|&id| (id, name.clone())).collect()
        } else {
            Vec::new()
        }
    }
}
