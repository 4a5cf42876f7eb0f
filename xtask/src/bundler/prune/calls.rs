//! The rules for macro calls.
//!
//! A call inside a body is not expanded: its macro's whole body counts as code at that place.
//! A call among items is, and the bundle holds either the call or the kept part of its expansion.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};

use super::hygiene::can_write_out;
use super::references::References;
use super::Pruner;
use crate::bundler::cargo::CrateId;
use crate::bundler::paths::{dollar_crate, Path};
use crate::bundler::resolve::Viewpoint;
use crate::bundler::tokens::{anywhere, names_in, regroup, trees, Shapes};
use crate::bundler::tree::{Kind, Namespace, NodeId, WritingOut};

/// What is learnt while following one item through the macros that it calls.
#[derive(Default)]
pub struct Walk {
    entered: HashSet<NodeId>,
    argument_names: BTreeSet<String>,
    /// Whether some macro may put its arguments where other names are in scope.
    moves_arguments: bool,
}

impl Pruner<'_> {
    pub(super) fn follow_calls(
        &mut self,
        from: Viewpoint,
        references: &References,
        walk: &mut Walk,
    ) -> Result<()> {
        walk.moves_arguments |= references.splices_paths;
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
                if self.tree.macros.contains_key(&name) {
                    let passed = self.keep_macro(from, &Path::of_name(&name), arguments)?;
                    self.enter(from, passed, walk)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn finish_walk(&mut self, id: NodeId, walk: Walk) {
        for name in walk.argument_names.iter().filter(|_| walk.moves_arguments) {
            self.follow_loose(Viewpoint::of(id), name);
        }
    }

    fn enter(&mut self, from: Viewpoint, definitions: Vec<NodeId>, walk: &mut Walk) -> Result<()> {
        for definition in definitions {
            if walk.entered.insert(definition) {
                let body = self.body_of(definition);
                walk.moves_arguments |= !body.imports.is_empty();
                self.follow(from, &body, walk)?;
            }
        }
        Ok(())
    }

    /// Keeps the macro that a call names, and returns its definitions.
    fn keep_macro(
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
            if passes_feature_to_cfg(arguments, &self.tree[definition].tokens) {
                return Err(node.origin.refusal(
                    format!("`{}!` assembles a feature test from its arguments", path.last_name()),
                    "write `cfg!(feature = \"..\")` or `#[cfg(feature = \"..\")]` whole, in the call or in the macro",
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

    /// Decides, for an outermost call, whether its expansion may be kept in part.
    pub(super) fn visit_expanded(&mut self, call: NodeId) -> Result<()> {
        let node = &self.tree[call];
        let (Kind::Expanded(expansion), false) = (&node.kind, node.is_generated) else {
            return Ok(());
        };
        match (expansion.writing_out, can_write_out(self.tree, call)) {
            (WritingOut::Required, false) => Err(node.origin.refusal(
                "this macro call declares a module file or an exported macro, and cannot be written out without changing its meaning",
                "move that declaration out of the macro",
            )),
            (WritingOut::Required | WritingOut::Preferred, true) => Ok(()),
            // The solution itself always reads as its author wrote it.
            (WritingOut::Optional, true) if node.krate != CrateId::BINARY => {
                self.splittable_calls.push(call);
                Ok(())
            }
            _ => self.keep_as_written(call),
        }
    }

    /// Goes back to the call itself, which is shorter, wherever all of its expansion is kept.
    pub(super) fn restore_complete_calls(&mut self) -> Result<()> {
        for call in std::mem::take(&mut self.splittable_calls) {
            let is_lost = |&id: &NodeId| {
                !self.kept.contains(id) && !matches!(self.tree[id].kind, Kind::Expanded(_))
            };
            match self.tree.with_generated(call).iter().any(is_lost) {
                true => self.splittable_calls.push(call),
                false => self.keep_as_written(call)?,
            }
        }
        Ok(())
    }

    fn keep_as_written(&mut self, call: NodeId) -> Result<()> {
        self.kept.calls_as_written.insert(call);
        for id in self.tree.with_generated(call) {
            self.keep(id);
            match &self.tree[id].kind {
                Kind::Expanded(expansion) => {
                    self.keep_macro(Viewpoint::of(id), &expansion.path, &self.tree[id].tokens)?;
                }
                // This import is not rewritten, so it needs what a path in a body would.
                Kind::Import(_) => {
                    for namespace in Namespace::ALL {
                        let found = self.resolver.resolve_import(id, namespace);
                        self.keep_resolution(
                            Viewpoint::of(self.tree[id].parent.unwrap_or(id)),
                            &found,
                        );
                    }
                }
                _ => {}
            }
        }
        Ok(())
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

/// Whether a feature test is split between a call and its macro, so that neither can be folded.
///
/// Whole `cfg` attributes in the arguments were folded when the file was read.
fn passes_feature_to_cfg(arguments: &TokenStream, definition: &TokenStream) -> bool {
    let sets_feature =
        |level: &[TokenTree], at| level.is_word(at, "feature") && level.is_punct(at + 1, '=');
    anywhere(definition, |level, at| {
        let is_cfg = level.is_word(at, "cfg") || level.is_word(at, "cfg_attr");
        let predicate = level
            .group(at + 1)
            .or(level.group(at + 2))
            .filter(|_| is_cfg);
        predicate.is_some_and(|predicate| {
            anywhere(&predicate.stream(), |level, at| {
                level.is_punct(at, '$')
                    && (at >= 2 && sets_feature(level, at - 2) || anywhere(arguments, sets_feature))
            })
        })
    })
}
