//! The result of pruning, and the list of what is still to be looked at.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::path;
use std::sync::Arc;

use proc_macro2::TokenStream;
use program::resolve::Ambient;
use program::tree::{Kind, NodeId, Tree};
use project::cargo::CrateId;

use crate::impl_headers::Requirement;

/// The crate and file in which a macro is called, which give meaning to the `crate`, `cfg` and
/// `include_str!` in its body.
pub type Caller = (CrateId, Arc<path::Path>);

/// A call of one of the program's macros.
pub struct MacroCall {
    /// The item that it stands in, or whose macros lead to it.
    pub node: NodeId,
    pub definition: NodeId,
    pub arguments: TokenStream,
}

#[derive(Default)]
pub struct Kept {
    /// Each kept node, with the one that first needed it.
    pub(crate) causes: HashMap<NodeId, Option<NodeId>>,
    /// The definitions of the macros that lose some of the items in their bodies.
    pub cut_macros: HashMap<NodeId, TokenStream>,
    /// The crates whose types were left out by [`crate::Tactics::drops_unnamed_arguments`].
    pub dropped_for_argument: BTreeSet<CrateId>,
    /// The expanded calls that appear as the author wrote them, rather than as their expansion.
    pub calls_as_written: HashSet<NodeId>,
    /// For each module, the names that it needs to have imported.
    pub ambient: HashMap<NodeId, BTreeSet<Ambient>>,
    pub callers: HashMap<NodeId, BTreeSet<Caller>>,
    /// The calls that stay as written, in bodies or among items.
    pub macro_calls: Vec<MacroCall>,
    /// The items that define a macro inside themselves.
    pub with_local_macros: BTreeSet<NodeId>,
    /// The crates that kept code needs and cannot have, each with the items that do.
    pub unavailable: BTreeMap<CrateId, BTreeSet<NodeId>>,
}

impl Kept {
    pub fn contains(&self, id: NodeId) -> bool {
        self.causes.contains_key(&id)
    }

    /// What the bundle has of a node's children, with calls written out where they have to be.
    pub fn children_of(&self, tree: &Tree, parent: NodeId) -> Vec<NodeId> {
        let kept = tree[parent]
            .children
            .iter()
            .filter(|&&id| self.contains(id));
        let written = kept.flat_map(|&id| match tree[id].kind {
            Kind::Transcription(_) if !self.calls_as_written.contains(&id) => {
                self.children_of(tree, id)
            }
            _ => vec![id],
        });
        written.collect()
    }

    /// The crates that the bundle has any part of.
    pub fn crates(&self, tree: &Tree) -> Vec<CrateId> {
        let kept = tree
            .crates
            .iter()
            .filter(|(_, krate)| self.contains(krate.root));
        kept.map(|(&id, _)| id).collect()
    }

    /// The nodes whose tokens the bundle has, each before those inside it.
    pub fn printed(&self, tree: &Tree) -> Vec<NodeId> {
        let mut pending: Vec<_> = self
            .crates(tree)
            .into_iter()
            .rev()
            .map(|id| tree.root_of(id))
            .collect();
        let mut printed = Vec::new();
        while let Some(id) = pending.pop() {
            printed.push(id);
            if matches!(
                tree[id].kind,
                Kind::Module { .. } | Kind::Trait | Kind::Impl(_)
            ) {
                pending.extend(self.children_of(tree, id).into_iter().rev());
            }
        }
        printed
    }

    pub(crate) fn meets(&self, requirements: &[Requirement]) -> bool {
        let is_met = |any_of: &Requirement| any_of.iter().any(|&id| self.contains(id));
        requirements.iter().all(is_met)
    }
}

#[derive(Default)]
pub(crate) struct Worklist {
    pub kept: Kept,
    /// Kept nodes whose references have yet to be followed. Taking the oldest first makes each
    /// node's chain of causes a short one.
    pending: VecDeque<NodeId>,
    /// The node on whose behalf others are being kept.
    pub cause: Option<NodeId>,
}

impl Worklist {
    pub fn keep(&mut self, id: NodeId) {
        self.keep_for(self.cause, id);
    }

    pub fn keep_for(&mut self, cause: Option<NodeId>, id: NodeId) {
        if !self.kept.contains(id) {
            self.kept.causes.insert(id, cause);
            self.pending.push_back(id);
        }
    }

    /// The next node to look at, which becomes the cause.
    pub fn take_next(&mut self) -> Option<NodeId> {
        let id = self.pending.pop_front()?;
        self.cause = Some(id);
        Some(id)
    }

    pub fn is_done(&self) -> bool {
        self.pending.is_empty()
    }
}
