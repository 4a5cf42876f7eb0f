//! Glob imports: where each one points, and which of them may bring in names that we cannot see.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use project::cargo::Graph;

use super::{Resolution, Resolver, Target};
use crate::tree::{Kind, Namespace, NodeId, Reach, Tree};

#[derive(Default)]
pub struct Globs {
    sources: HashMap<NodeId, Resolution>,
    /// The variants of every enum that some glob opens.
    variants: HashSet<String>,
    /// Globs of modules that export only their own items, by importing and opened module.
    /// Finding these from a name's declarations keeps a facade of many modules linear.
    plain: HashMap<(NodeId, NodeId), Vec<NodeId>>,
    /// All other globs, by importing module.
    forwarding: HashMap<NodeId, Vec<NodeId>>,
}

impl Globs {
    /// Repeats until the table is stable, since one glob's path may come from another glob.
    pub fn of(tree: &Tree, graph: &Graph) -> Self {
        let all = tree
            .scopes
            .values()
            .flat_map(|scope| &scope.globs)
            .copied()
            .sorted()
            .collect_vec();
        let mut globs = Self::default();
        for _ in 0..=all.len() {
            let resolver = Resolver::new(tree, graph, &globs);
            let resolve = |&glob| (glob, resolver.resolve_import(glob, Namespace::Type));
            let sources: HashMap<_, _> = all.iter().map(resolve).collect();
            if sources == globs.sources {
                break;
            }
            globs = Self::default();
            for &glob in &all {
                globs.index(tree, glob, &sources[&glob]);
            }
            globs.sources = sources;
        }
        globs
    }

    fn index(&mut self, tree: &Tree, glob: NodeId, source: &Resolution) {
        let exports_only_its_own = |module: NodeId| {
            let is_private =
                |&id: &NodeId| matches!(tree[id].reach, Reach::Within(it) if it == module);
            tree.scopes.get(&module).is_some_and(|scope| {
                !scope.has_unknown_names && scope.globs.iter().chain(&scope.imports).all(is_private)
            })
        };
        let importer = tree[glob].module;
        let list = match source.targets[..] {
            [Target::Node(opened)]
                if exports_only_its_own(opened) && !tree.ancestry(importer).contains(&opened) =>
            {
                self.plain.entry((importer, opened)).or_default()
            }
            _ => self.forwarding.entry(importer).or_default(),
        };
        list.push(glob);
        for opened in source.nodes() {
            if let Kind::Enum { variants } = &tree[opened].kind {
                self.variants.extend(variants.iter().cloned());
            }
        }
    }

    fn forwarding_in(&self, module: NodeId) -> &[NodeId] {
        self.forwarding.get(&module).map_or(&[], Vec::as_slice)
    }

    /// The globs of `module` that could bring in `name`.
    pub(super) fn that_may_offer(&self, tree: &Tree, module: NodeId, name: &str) -> Vec<NodeId> {
        let all = &tree.scopes[&module].globs;
        let declarations = tree.declarations.get(name).map_or(&[][..], Vec::as_slice);
        if all.len() <= declarations.len() {
            return all.clone();
        }
        // An exported macro is declared in its crate's root, wherever it is written.
        let homes = declarations
            .iter()
            .flat_map(|&id| [tree[id].module, tree.root_of(tree[id].krate)]);
        let plain = homes
            .filter_map(|home| self.plain.get(&(module, home)))
            .flatten();
        plain.chain(self.forwarding_in(module)).copied().collect()
    }

    pub(super) fn has_variant(&self, name: &str) -> bool {
        self.variants.contains(name)
    }
}

impl<'a> Resolver<'a> {
    /// What a glob import opens; `None` for any other node.
    pub fn glob_source(&self, glob: NodeId) -> Option<&'a Resolution> {
        self.globs.sources.get(&glob)
    }

    /// Every glob in the program that brings in something called `name`.
    pub fn globs_offering(&self, name: &str, namespace: Namespace) -> Vec<NodeId> {
        let offers = |glob: NodeId, source: &Resolution| {
            let mut modules = source.nodes().filter(|&id| self.tree.is_module(id));
            modules.any(|id| {
                !self
                    .lookup(id, name, namespace, self.tree[glob].module)
                    .targets
                    .is_empty()
            })
        };
        let sources = self.globs.sources.iter();
        sources
            .filter(|&(&glob, source)| offers(glob, source))
            .map(|(&glob, _)| glob)
            .collect()
    }

    /// The imports that give `module` things which are used without a name that we could follow:
    /// traits of std, whole foreign modules, and whatever unexpanded macros declare.
    pub fn imports_of_unknowns(&self, module: NodeId, from: NodeId) -> Vec<NodeId> {
        let mut imports = Vec::new();
        self.collect_unknowns(module, from, &mut HashMap::new(), &mut imports);
        imports
    }

    fn collect_unknowns(
        &self,
        module: NodeId,
        from: NodeId,
        searched: &mut HashMap<NodeId, bool>,
        imports: &mut Vec<NodeId>,
    ) -> bool {
        if let Some(&has_unknowns) = searched.get(&module) {
            return has_unknowns;
        }
        searched.insert(module, false);
        let scope = &self.tree.scopes[&module];
        let is_visible = |&&id: &&NodeId| self.tree.is_visible(id, from);
        let count_before = imports.len();
        for &import in scope.imports.iter().filter(is_visible) {
            imports.extend(self.as_foreign_trait(import));
        }
        for &glob in self.globs.forwarding_in(module).iter().filter(is_visible) {
            let sources = self.glob_source(glob).into_iter().flat_map(|s| &s.targets);
            let mut has_unknowns = false;
            for source in sources {
                has_unknowns |= match *source {
                    Target::Node(id) if self.tree.is_module(id) => {
                        self.collect_unknowns(id, from, searched, imports)
                    }
                    Target::Node(id) => !matches!(self.tree[id].kind, Kind::Enum { .. }),
                    Target::Foreign | Target::Unavailable(_) => true,
                };
            }
            if has_unknowns {
                imports.push(glob);
            }
        }
        let has_unknowns = scope.has_unknown_names || imports.len() > count_before;
        searched.insert(module, has_unknowns);
        has_unknowns
    }

    /// If the import could be of a trait that is not in the tree: it and the imports behind it.
    fn as_foreign_trait(&self, id: NodeId) -> Vec<NodeId> {
        let name = self
            .tree
            .import(id)
            .map_or("", |import| import.path.last_name());
        if !name.trim_start_matches('_').starts_with(char::is_uppercase) {
            return Vec::new();
        }
        let found = self.resolve_import(id, Namespace::Type);
        if found.targets.contains(&Target::Foreign) {
            [found.via, vec![id]].concat()
        } else {
            Vec::new()
        }
    }
}
