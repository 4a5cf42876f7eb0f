//! The rules for a macro call inside a body. It is not expanded: the macro's whole body counts as
//! code at that place.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};
use program::environment::Environment;
use program::paths::{dollar_crate, Path};
use program::resolve::{Target, Viewpoint};
use program::tree::{Kind, Namespace, NodeId};
use project::cargo::CrateId;
use syntax::tokens::{anywhere, names_in, regroup, trees, Shapes};

use super::references::References;
use super::Pruner;

/// What is learnt while following one item through the macros that it calls.
#[derive(Default)]
pub struct Walk {
    entered: HashSet<NodeId>,
    argument_names: BTreeSet<String>,
    /// Whether some macro may put its arguments into paths.
    splices_paths: bool,
    /// Whether some macro imports from the program's modules, which the code around it then sees.
    opens_scope: bool,
}

impl Pruner<'_> {
    pub(super) fn follow_calls(
        &mut self,
        from: Viewpoint,
        references: &References,
        walk: &mut Walk,
    ) -> Result<()> {
        walk.splices_paths |= references.splices_paths;
        walk.opens_scope |= references.has_unreadable_import;
        for (path, arguments) in &references.calls {
            let definitions = self.keep_macro(from, path, arguments)?;
            if definitions.is_empty() && !references.defines_macro {
                continue;
            }
            self.enter(from, definitions, walk)?;
            for name in names_in(arguments) {
                if !walk.argument_names.insert(name.clone()) {
                    continue;
                }
                // An argument may end up naming a method, or another macro.
                self.mention_member(from, &name);
                if self.tree.macros.contains_key(&name)
                    || self.tree.declarations.contains_key(&name)
                {
                    let passed = self.keep_macro(from, &Path::of_name(&name), arguments)?;
                    self.enter(from, passed, walk)?;
                }
            }
        }
        Ok(())
    }

    /// Falls back on names alone where macros have made the paths in an item unknowable.
    pub(super) fn finish_walk(&mut self, id: NodeId, item: &References, walk: Walk) {
        self.apply_bounds(id, item, &walk.entered, walk.opens_scope);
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

    fn enter(&mut self, from: Viewpoint, definitions: Vec<NodeId>, walk: &mut Walk) -> Result<()> {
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
                self.follow(from, &body, walk)?;
            }
        }
        Ok(())
    }

    /// Keeps the macro that a call names, and returns its definitions.
    pub(super) fn keep_macro(
        &mut self,
        from: Viewpoint,
        path: &Path,
        arguments: &TokenStream,
    ) -> Result<Vec<NodeId>> {
        let node = &self.tree[from.node];
        let mut found = self.resolver.resolve(from, path, Namespace::Macro);
        found.members.clear();
        self.keep_resolution(from, &found);
        let definitions: Vec<_> = found
            .nodes()
            .filter(|&id| self.tree.macro_rules(id).is_some())
            .collect();
        for &definition in &definitions {
            let environment = &self.tree.crates[&node.krate].environment;
            if splits_a_cfg(arguments, &self.tree[definition].tokens, environment) {
                return Err(node.origin.refusal(
                    format!("`{}!` assembles a test of a feature or a build script's cfg from its arguments", path.last_name()),
                    "write the `cfg!(..)` or `#[cfg(..)]` whole, in the call or in the macro",
                ));
            }
            let callers = self.kept.callers.entry(definition).or_default();
            callers.insert((node.krate, node.origin.file.clone()));
        }
        Ok(definitions)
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

/// Whether a `cfg` that only cargo can decide is split between a call and its macro, so that
/// neither half can be folded. Whole attributes in the arguments were folded as the file was read.
fn splits_a_cfg(arguments: &TokenStream, definition: &TokenStream, caller: &Environment) -> bool {
    let names_an_option = |level: &[TokenTree], at: usize| {
        level.is_word(at, "feature") && level.is_punct(at + 1, '=')
            || level
                .ident(at)
                .is_some_and(|name| name != "feature" && caller.sets_cfg(&name.to_string()))
    };
    let is_split = |level: &[TokenTree], at: usize| {
        level.is_punct(at, '$')
            && (names_an_option(level, at.wrapping_sub(2)) || anywhere(arguments, names_an_option))
    };
    anywhere(definition, |level, at| {
        let is_cfg = level.is_word(at, "cfg") || level.is_word(at, "cfg_attr");
        let predicate = level.group(at + 1).or(level.group(at + 2));
        is_cfg && predicate.is_some_and(|predicate| anywhere(&predicate.stream(), is_split))
    })
}
