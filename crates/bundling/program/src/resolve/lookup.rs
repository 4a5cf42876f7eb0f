//! Looks one name up in one module: among its own declarations, then through its globs.

use std::collections::HashMap;

use super::{Resolution, Resolver, Target};
use crate::tree::{Kind, Namespace, NodeId};

/// One name being looked for from one module.
struct Query<'q> {
    name: &'q str,
    namespace: Namespace,
    from: NodeId,
    /// Whether each module searched so far has the name.
    searched: HashMap<NodeId, bool>,
    found: Resolution,
}

impl Resolver<'_> {
    /// What `module` declares or imports as `name`, as seen from the module `from`.
    pub fn lookup(
        &self,
        module: NodeId,
        name: &str,
        namespace: Namespace,
        from: NodeId,
    ) -> Resolution {
        let mut query = Query {
            name,
            namespace,
            from,
            searched: HashMap::new(),
            found: Resolution::default(),
        };
        if self.tree.declarations.contains_key(name) || self.globs.has_variant(name) {
            self.search(module, &mut query);
        }
        query.found
    }

    /// Adds what `module` has for the query, and says whether it has anything.
    fn search(&self, module: NodeId, query: &mut Query) -> bool {
        if let Some(&has_name) = query.searched.get(&module) {
            return has_name;
        }
        query.searched.insert(module, false);
        let scope = &self.tree.scopes[&module];
        let (mut has_name, mut hides_globs) = (false, false);
        for &(id, namespaces) in scope.names.get(query.name).into_iter().flatten() {
            let mut found = match self.tree[id].kind {
                _ if !self.tree.is_visible(id, query.from) => continue,
                Kind::Import(_) => self.resolve_import(id, query.namespace),
                _ if namespaces.contains(&query.namespace) => Resolution::of(Target::Node(id)),
                _ => continue,
            };
            if !found.targets.is_empty() {
                has_name = true;
                // A foreign name may be in another namespace, and a conditional one may be absent.
                hides_globs |= self.tree[id].conditions.is_empty()
                    && found.members.is_empty()
                    && !found.targets.contains(&Target::Foreign);
                found.via.extend(self.tree.import(id).map(|_| id));
                found.members.clear();
                query.found.merge(found);
            }
        }
        let globs = if hides_globs {
            None
        } else {
            Some(self.globs.that_may_offer(self.tree, module, query.name))
        };
        for glob in globs.into_iter().flatten() {
            if self.tree.is_visible(glob, query.from) && self.search_glob(glob, query) {
                has_name = true;
                query.found.via.push(glob);
            }
        }
        query.searched.insert(module, has_name);
        has_name
    }

    fn search_glob(&self, glob: NodeId, query: &mut Query) -> bool {
        let mut has_name = false;
        for source in self
            .glob_source(glob)
            .into_iter()
            .flat_map(Resolution::nodes)
        {
            match &self.tree[source].kind {
                Kind::Module { .. } => has_name |= self.search(source, query),
                Kind::Enum { variants } if variants.iter().any(|name| name == query.name) => {
                    query.found.add(Target::Node(source));
                    has_name = true;
                }
                _ => {}
            }
        }
        has_name
    }
}
