//! Follows the paths and macro calls in an item to what they name.
//!
//! A call inside a body is not expanded: the macro's whole body counts as code at that place.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};
use program::paths::{dollar_crate, Binding, Path};
use program::resolve::{Resolution, Resolver, Target, Viewpoint};
use program::tree::{Kind, Namespace, NodeId, Tree};
use project::cargo::CrateId;
use syntax::tokens::{names_in, regroup, trees, Shapes};

use crate::bounds::{self, CalledMacros};
use crate::kept::{MacroCall, Worklist};
use crate::members::Members;
use crate::references::References;
use crate::Tactics;

/// What is learnt while following one item through the macros that it calls.
#[derive(Default)]
struct Walk {
    entered: HashSet<NodeId>,
    argument_names: BTreeSet<String>,
    /// Whether some macro may put its arguments into paths.
    splices_paths: bool,
    /// Whether some macro imports from the program's modules, which the code around it then sees.
    opens_scope: bool,
}

pub struct Follower<'a> {
    tree: &'a Tree,
    pub resolver: &'a Resolver<'a>,
    pub work: Worklist,
    pub members: Members<'a>,
    modules_with_code: HashSet<NodeId>,
    /// The paths already followed from each module.
    followed: HashSet<(NodeId, Path)>,
    loose_names: HashSet<(CrateId, String)>,
    /// The references of each macro that has a call which is not expanded.
    macro_bodies: HashMap<NodeId, Rc<References>>,
}

impl<'a> Follower<'a> {
    pub fn new(resolver: &'a Resolver<'a>, tactics: Tactics) -> Self {
        Self {
            tree: resolver.tree,
            resolver,
            work: Worklist::default(),
            members: Members::index(resolver, tactics),
            modules_with_code: HashSet::new(),
            followed: HashSet::new(),
            loose_names: HashSet::new(),
            macro_bodies: HashMap::new(),
        }
    }

    /// Whether a macro has a call that is not expanded, such as one in a body.
    pub fn has_entered(&self, definition: NodeId) -> bool {
        self.macro_bodies.contains_key(&definition)
    }

    /// Uses every member that has been mentioned, whatever the bounds around it.
    pub fn settle_mentions(&mut self) {
        self.members.settle_mentions(&mut self.work, |_| true);
    }

    fn mention_member(&mut self, from: Viewpoint, name: &str) {
        for trait_in_scope in self.members.mention(&mut self.work, from, name) {
            self.keep_resolution(from, &trait_in_scope);
        }
    }

    /// Keeps what a path leads to and through.
    pub fn keep_resolution(&mut self, from: Viewpoint, found: &Resolution) {
        let node = &self.tree[from.node];
        found.via.iter().for_each(|&id| self.work.keep(id));
        for target in &found.targets {
            match *target {
                Target::Node(id) => self.work.keep(id),
                Target::Foreign => {}
                Target::Unavailable(krate) => {
                    self.work
                        .kept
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
            let ambient = self.work.kept.ambient.entry(node.module).or_default();
            ambient.extend(found.ambient.iter().cloned());
        }
    }

    /// Keeps what the code of `id` refers to.
    pub fn follow_code(&mut self, id: NodeId) {
        let node = &self.tree[id];
        if self.modules_with_code.insert(node.module) {
            self.keep_imports_of_unknowns(node.module, id);
        }
        let (references, mut walk) = (References::of_item(&node.tokens), Walk::default());
        if references.defines_macro {
            self.work.kept.with_local_macros.insert(id);
        }
        self.follow(Viewpoint::of(id), &references, &mut walk);
        self.finish_walk(id, &references, walk);
    }

    fn keep_imports_of_unknowns(&mut self, module: NodeId, user: NodeId) {
        for import in self
            .resolver
            .imports_of_unknowns(module, self.tree[user].module)
        {
            self.work.keep(import);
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
    fn follow(&mut self, outer: Viewpoint, references: &References, walk: &mut Walk) {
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

    pub fn follow_path(&mut self, from: Viewpoint, path: &Path) {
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
        self.members.use_every_member(&mut self.work, krate, name);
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
        self.work.keep(id);
        for namespace in Namespace::ALL {
            let found = self.resolver.resolve_import(id, namespace);
            self.keep_resolution(Viewpoint::of(id), &found);
            for glob in self.resolver.globs_offering(name, namespace) {
                self.work.keep(glob);
            }
        }
    }

    fn follow_calls(&mut self, from: Viewpoint, references: &References, walk: &mut Walk) {
        walk.splices_paths |= references.splices_paths;
        walk.opens_scope |= references.has_unreadable_import;
        for (path, arguments) in &references.calls {
            let definitions = self.keep_macro(from, path, arguments);
            if definitions.is_empty() && !references.defines_macro {
                continue;
            }
            self.enter(from, definitions, walk);
            for name in names_in(arguments) {
                if !walk.argument_names.insert(name.clone()) {
                    continue;
                }
                // An argument may end up naming a method, or another macro.
                self.mention_member(from, &name);
                if self.tree.macros.contains_key(&name)
                    || self.tree.declarations.contains_key(&name)
                {
                    let passed = self.keep_macro(from, &Path::of_name(&name), arguments);
                    self.enter(from, passed, walk);
                }
            }
        }
    }

    /// Falls back on names alone where macros have made the paths in an item unknowable.
    fn finish_walk(&mut self, id: NodeId, item: &References, walk: Walk) {
        let macros = CalledMacros {
            definitions: &walk.entered,
            open_scope: walk.opens_scope,
            erase_anything: walk
                .entered
                .iter()
                .any(|it| self.macro_bodies[it].erases_anything),
        };
        bounds::apply(
            self.tree,
            &mut self.members,
            &mut self.work,
            id,
            item,
            &macros,
        );
        let mut loose = BTreeSet::new();
        if walk.splices_paths || walk.opens_scope {
            loose = walk.argument_names;
        }
        if walk.opens_scope {
            loose.extend(item.names().cloned());
            for definition in walk.entered {
                loose.extend(self.body_of(definition).names().cloned());
            }
        }
        for name in loose {
            self.follow_loose(Viewpoint::of(id), &name);
        }
    }

    fn enter(&mut self, from: Viewpoint, definitions: Vec<NodeId>, walk: &mut Walk) {
        for definition in definitions {
            if walk.entered.insert(definition) {
                let body = self.body_of(definition);
                walk.opens_scope |= body.imports.iter().any(|import| {
                    let found = self.resolver.resolve(from, &import.path, Namespace::Type);
                    let opens =
                        |id| self.tree.is_module(id) || matches!(self.tree[id].kind, Kind::Trait);
                    found
                        .targets
                        .iter()
                        .any(|&it| matches!(it, Target::Node(id) if opens(id)))
                });
                self.follow(from, &body, walk);
            }
        }
    }

    /// Keeps the macro that a call names, and returns its definitions.
    pub fn keep_macro(
        &mut self,
        from: Viewpoint,
        path: &Path,
        arguments: &TokenStream,
    ) -> Vec<NodeId> {
        let node = &self.tree[from.node];
        let mut found = self.resolver.resolve(from, path, Namespace::Macro);
        found.members.clear();
        self.keep_resolution(from, &found);
        let definitions: Vec<_> = found
            .nodes()
            .filter(|&id| self.tree.macro_rules(id).is_some())
            .collect();
        for &definition in &definitions {
            self.work.kept.macro_calls.push(MacroCall {
                node: from.node,
                definition,
                arguments: arguments.clone(),
            });
            let callers = self.work.kept.callers.entry(definition).or_default();
            callers.insert((node.krate, node.origin.file.clone()));
        }
        definitions
    }

    fn body_of(&mut self, definition: NodeId) -> Rc<References> {
        let tree = self.tree;
        let scan = || {
            let rules = tree
                .macro_rules(definition)
                .into_iter()
                .flat_map(|it| it.rules.bodies());
            let bodies = rules.map(|body| with_dollar_crate_named(body, tree[definition].krate));
            Rc::new(References::of_macro_bodies(bodies))
        };
        self.macro_bodies
            .entry(definition)
            .or_insert_with(scan)
            .clone()
    }
}

fn with_dollar_crate_named(body: &TokenStream, home: CrateId) -> TokenStream {
    let level = trees(body);
    let is_dollar_crate = |at: usize| level.is_punct(at, '$') && level.is_word(at + 1, "crate");
    let kept = (0..level.len()).filter(|&at| !is_dollar_crate(at.wrapping_sub(1)));
    let renamed = kept.map(|at| match &level[at] {
        TokenTree::Group(group) => regroup(group, with_dollar_crate_named(&group.stream(), home)),
        _ if is_dollar_crate(at) => dollar_crate(home).into(),
        other => other.clone(),
    });
    renamed.collect()
}
