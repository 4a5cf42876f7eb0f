//! Decides what the bundle keeps: whatever `main` can reach, by name or without one.
//!
//! Compiling proves little here, since a program that has lost a `Drop` or a constant pattern still
//! compiles. So every rule errs towards keeping.

mod bounds;
mod calls;
mod expansions;
mod hygiene;
mod impl_headers;
mod inner_impls;
mod members;
mod references;
mod roots;
mod templates;
mod why;

pub use why::explain;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use proc_macro2::TokenStream;
use program::paths::{Binding, Path};
use program::resolve::{Ambient, Resolution, Resolver, Target, Viewpoint};
use program::tree::{Kind, Namespace, NodeId, Tree};
use project::cargo::CrateId;

use self::calls::Walk;
use self::expansions::Expansions;
use self::impl_headers::Requirement;
use self::members::Members;
use self::references::References;
use self::roots::Root;

/// The crate and file in which a macro is called, which give meaning to the `crate`, `cfg` and
/// `include_str!` in its body.
pub type Caller = (CrateId, Arc<path::Path>);

#[derive(Default)]
pub struct Kept {
    /// Each kept node, with the one that first needed it.
    causes: HashMap<NodeId, Option<NodeId>>,
    /// The definitions of the macros that lose some of the items in their bodies.
    pub cut_macros: HashMap<NodeId, TokenStream>,
    /// The crates whose types were left out by [`Tactics::drops_unnamed_arguments`].
    pub dropped_for_argument: BTreeSet<CrateId>,
    /// The expanded calls that appear as the author wrote them, rather than as their expansion.
    pub calls_as_written: HashSet<NodeId>,
    /// For each module, the names that it needs to have imported.
    pub ambient: HashMap<NodeId, BTreeSet<Ambient>>,
    pub callers: HashMap<NodeId, BTreeSet<Caller>>,
    /// The crates that kept code needs and cannot have, each with the items that do.
    pub unavailable: BTreeMap<CrateId, BTreeSet<NodeId>>,
}

impl Kept {
    pub fn contains(&self, id: NodeId) -> bool {
        self.causes.contains_key(&id)
    }

    fn meets(&self, requirements: &[Requirement]) -> bool {
        let is_met = |any_of: &Requirement| any_of.iter().any(|&id| self.contains(id));
        requirements.iter().all(is_met)
    }
}

/// What may be tried when a bundle is too large.
#[derive(Clone, Copy, Default)]
pub struct Tactics {
    /// How many times longer than a macro its kept expansions may be. Beyond that the calls stay as
    /// written, which is shorter but can keep functions that nothing uses.
    pub max_growth: Option<usize>,
    /// Whether to leave out `impl Pow<BigInt> for Ratio` if nothing names `BigInt`, which is of a
    /// third crate, and `Ratio` has other impls of `Pow`. Inference could still choose that impl if
    /// the bounds of all the others fail, so the bundle has to be compiled.
    pub drops_unnamed_arguments: bool,
}

pub fn prune(resolver: &Resolver, tactics: Tactics) -> Result<Kept> {
    let tree = resolver.tree;
    let mut pruner = Pruner {
        tree,
        resolver,
        kept: Kept::default(),
        pending: VecDeque::new(),
        cause: None,
        members: Members::index(resolver, tactics),
        roots: roots::all(resolver),
        expansions: Expansions::default(),
        modules_with_code: HashSet::new(),
        followed: HashSet::new(),
        loose_names: HashSet::new(),
        macro_bodies: HashMap::new(),
    };
    let root = tree.root_of(CrateId::BINARY);
    pruner.keep(root);
    pruner.follow_path(Viewpoint::of(root), &Path::of_name("main"));
    pruner.enable_unconditional_impls();
    while !pruner.pending.is_empty() {
        while let Some(id) = pruner.pending.pop_front() {
            pruner.visit(id)?;
            pruner.settle_mentions(|_| true);
        }
        pruner.keep_roots();
        // Which calls are worth restoring shows only once nothing else is left to keep.
        if pruner.pending.is_empty() {
            pruner.restore_calls(tactics.max_growth)?;
            pruner.settle_mentions(|_| true);
        }
    }
    pruner.cut_macros();
    pruner.note_dropped_arguments();
    Ok(pruner.kept)
}

struct Pruner<'a> {
    tree: &'a Tree,
    resolver: &'a Resolver<'a>,
    kept: Kept,
    /// Kept nodes whose references have yet to be followed. Taking the oldest first makes each
    /// node's chain of causes a short one.
    pending: VecDeque<NodeId>,
    /// The node on whose behalf others are being kept.
    cause: Option<NodeId>,
    members: Members,
    /// The roots whose requirements are not met yet.
    roots: Vec<Root>,
    expansions: Expansions,
    modules_with_code: HashSet<NodeId>,
    /// The paths already followed from each module.
    followed: HashSet<(NodeId, Path)>,
    loose_names: HashSet<(CrateId, String)>,
    /// The references of each macro that has a call which is not expanded.
    macro_bodies: HashMap<NodeId, Rc<References>>,
}

impl Pruner<'_> {
    fn keep(&mut self, id: NodeId) {
        self.keep_for(self.cause, id);
    }

    fn keep_for(&mut self, cause: Option<NodeId>, id: NodeId) {
        if !self.kept.contains(id) {
            self.kept.causes.insert(id, cause);
            self.pending.push_back(id);
        }
    }

    fn keep_roots(&mut self) {
        for root in std::mem::take(&mut self.roots) {
            if self.kept.meets(&root.requirements) {
                let mut causes = root.requirements.iter().flatten().copied();
                self.keep_for(causes.rfind(|&id| self.kept.contains(id)), root.id);
            } else {
                self.roots.push(root);
            }
        }
    }

    /// Keeps what a path leads to and through.
    fn keep_resolution(&mut self, from: Viewpoint, found: &Resolution) {
        let node = &self.tree[from.node];
        found.via.iter().for_each(|&id| self.keep(id));
        for target in &found.targets {
            match *target {
                Target::Node(id) => self.keep(id),
                Target::Foreign => {}
                Target::Unavailable(krate) => {
                    self.kept
                        .unavailable
                        .entry(krate)
                        .or_default()
                        .insert(from.node);
                }
            }
        }
        for member in &found.members {
            self.mention_member(from, member);
        }
        if self.tree.import(from.node).is_none() && !found.ambient.is_empty() {
            let ambient = self.kept.ambient.entry(node.module).or_default();
            ambient.extend(found.ambient.iter().cloned());
        }
    }

    fn visit(&mut self, id: NodeId) -> Result<()> {
        let node = &self.tree[id];
        self.cause = Some(id);
        if let Some(parent) = node.parent {
            self.keep(parent);
        }
        self.enable_impls_waiting_for(id);
        self.use_template_of(id);
        match &node.kind {
            // A macro's body counts where it is called.
            Kind::Module { .. } | Kind::Use | Kind::MacroRules(_) => Ok(()),
            Kind::Import(_) => {
                if let Some(source) = self.resolver.glob_source(id) {
                    self.keep_resolution(Viewpoint::of(id), source);
                }
                Ok(())
            }
            Kind::Transcription(_) => self.visit_expanded(id),
            Kind::Trait | Kind::Impl(_) => {
                self.enable_members_of(id);
                self.visit_code(id)
            }
            Kind::Member { .. } => {
                self.keep_counterparts_of(id);
                self.visit_code(id)
            }
            Kind::Item | Kind::Enum { .. } | Kind::Alias(_) | Kind::Opaque => self.visit_code(id),
        }
    }

    fn visit_code(&mut self, id: NodeId) -> Result<()> {
        let node = &self.tree[id];
        if self.modules_with_code.insert(node.module) {
            self.keep_imports_of_unknowns(node.module, id);
        }
        let (references, mut walk) = (References::of_item(&node.tokens), Walk::default());
        self.follow(Viewpoint::of(id), &references, &mut walk)?;
        self.finish_walk(id, &references, walk);
        Ok(())
    }

    fn keep_imports_of_unknowns(&mut self, module: NodeId, user: NodeId) {
        for import in self
            .resolver
            .imports_of_unknowns(module, self.tree[user].module)
        {
            self.keep(import);
            let found = self.resolver.resolve_import(import, Namespace::Type);
            self.keep_resolution(
                Viewpoint::of(import),
                &Resolution {
                    members: Vec::new(),
                    ..found
                },
            );
        }
    }

    /// Follows the references of an item, or of a macro body as expanded inside that item.
    fn follow(&mut self, outer: Viewpoint, references: &References, walk: &mut Walk) -> Result<()> {
        let imports = [outer.imports, &references.imports].concat();
        let mut opened = outer.opened.to_vec();
        // An import inside a body cannot be dropped, so its target must stay. The second round is
        // for those that rely on a glob below them.
        for import in references.imports.iter().chain(&references.imports) {
            for &namespace in &Namespace::ALL {
                let from = Viewpoint {
                    imports: &imports,
                    opened: &opened,
                    ..outer
                };
                let found = self.resolver.resolve(from, &import.path, namespace);
                self.keep_resolution(from, &found);
                if import.binding == Binding::Glob && namespace == Namespace::Type {
                    for module in found.nodes().filter(|&id| self.tree.is_module(id)) {
                        self.keep_imports_of_unknowns(module, outer.node);
                        opened.push(module);
                    }
                }
            }
        }

        let from = Viewpoint {
            imports: &imports,
            opened: &opened,
            ..outer
        };
        references
            .paths
            .iter()
            .for_each(|path| self.follow_path(from, path));
        references
            .members
            .iter()
            .for_each(|name| self.mention_member(from, name));
        references
            .loose
            .iter()
            .for_each(|name| self.follow_loose(from, name));
        self.follow_calls(from, references, walk)
    }

    fn follow_path(&mut self, from: Viewpoint, path: &Path) {
        let module = self.tree[from.node].module;
        let key = (module, path.clone());
        if from.imports.is_empty() && self.followed.contains(&key) {
            return;
        }
        let mut names_a_member = false;
        for namespace in [Namespace::Type, Namespace::Value] {
            let found = match path.as_name() {
                Some(name) => self.resolver.in_scope(from, name, namespace),
                None => self.resolver.resolve(from, path, namespace),
            };
            // A lone name is never a module; it is some variable that shares a module's name.
            let is_module =
                |target: &Target| matches!(*target, Target::Node(id) if self.tree.is_module(id));
            if path.as_name().is_none() || !found.targets.iter().all(is_module) {
                self.keep_resolution(from, &found);
            }
            names_a_member |= !found.members.is_empty();
        }
        // Which member is meant depends on the item's bounds, and not only on its module.
        if from.imports.is_empty() && !names_a_member {
            self.followed.insert(key);
        }
    }

    /// Keeps everything of this name that the code at `from` could possibly reach.
    fn follow_loose(&mut self, from: Viewpoint, name: &str) {
        let krate = self.tree[from.node].krate;
        self.mention_member(from, name);
        self.use_every_member(krate, name);
        let as_first_segment = self
            .resolver
            .resolve(from, &Path::of_name(name), Namespace::Type);
        self.keep_resolution(from, &as_first_segment);
        if !self.loose_names.insert((krate, name.to_owned())) {
            return;
        }
        for name in self
            .members
            .names_of_traits_with(name)
            .into_iter()
            .chain([name.to_owned()])
        {
            for &id in self.tree.declarations.get(&name).into_iter().flatten() {
                if self.members.can_reach(krate, self.tree[id].krate) {
                    self.keep_declaration(id, &name);
                }
            }
        }
    }

    /// Keeps a declaration, what it imports, and every glob that passes it on.
    fn keep_declaration(&mut self, id: NodeId, name: &str) {
        self.keep(id);
        for namespace in Namespace::ALL {
            let found = self.resolver.resolve_import(id, namespace);
            self.keep_resolution(Viewpoint::of(id), &found);
            for glob in self.resolver.globs_offering(name, namespace) {
                self.keep(glob);
            }
        }
    }
}
