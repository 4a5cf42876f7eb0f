//! Glob imports: where each one points, and which of them may bring in names that we cannot see.

use std::collections::{HashMap, HashSet};

use super::{Resolution, Resolver, Target};
use crate::bundler::cargo::{Graph, Supply};
use crate::bundler::tree::{Kind, Namespace, NodeId, Tree};

#[derive(Default)]
pub struct Globs {
    sources: HashMap<NodeId, Resolution>,
    /// The variants of every enum that some glob opens.
    variants: HashSet<String>,
}

impl Globs {
    /// Repeats until the table is stable, since one glob's path may come from another glob.
    pub fn of(tree: &Tree, graph: &Graph) -> Self {
        let all: Vec<NodeId> = tree.scopes.values().flat_map(|s| s.globs.clone()).collect();
        let mut globs = Self::default();
        for _ in 0..=all.len() {
            let resolver = Resolver::new(tree, graph, &globs);
            let resolve = |&glob| (glob, resolver.resolve_import(glob, Namespace::Type));
            let sources: HashMap<_, _> = all.iter().map(resolve).collect();
            if sources == globs.sources {
                break;
            }
            globs.sources = sources;
        }
        for source in globs.sources.values().flat_map(Resolution::nodes) {
            if let Kind::Enum { variants } = &tree[source].kind {
                globs.variants.extend(variants.iter().cloned());
            }
        }
        globs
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
        for &glob in scope.globs.iter().filter(is_visible) {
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
            imports.extend(has_unknowns.then_some(glob));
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
        let could_be_trait = found.targets.iter().any(|target| match *target {
            Target::Node(_) => false,
            Target::Foreign => true,
            Target::Unavailable(krate) => self.graph[krate].supply == Supply::Edition2015,
        });
        match could_be_trait {
            true => [found.via, vec![id]].concat(),
            false => Vec::new(),
        }
    }
}
