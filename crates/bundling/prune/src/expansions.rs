//! The rules for a macro call among items. The bundle holds either the kept part of its expansion,
//! or the call, with its macro cut down to the items that some call needs.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use proc_macro2::TokenStream;
use program::resolve::Viewpoint;
use program::tree::{Kind, Namespace, NodeId, Tree, WritingOut};
use project::cargo::CrateId;
use syntax::tokens::{flat_trees, Shapes};

use super::templates::{self, Template, Templates};
use crate::follower::Follower;
use crate::writing_out::can_write_out;
use crate::Kept;

pub struct Expansions<'a> {
    tree: &'a Tree,
    /// Kept calls that will be written out, unless that turns out to be longer.
    splittable: Vec<NodeId>,
    templates: Templates,
    /// The templates of kept nodes.
    used: HashSet<Template>,
    /// What the calls that stay as written would generate, if its template stayed in the macro.
    spared: Vec<(NodeId, Template)>,
}

impl<'a> Expansions<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            splittable: Vec::new(),
            templates: Templates::default(),
            used: HashSet::new(),
            spared: Vec::new(),
        }
    }

    /// Decides, for an outermost call, whether its expansion may be kept in part.
    pub fn visit(&mut self, follower: &mut Follower, call: NodeId) {
        let node = &self.tree[call];
        let (Kind::Transcription(expansion), false) = (&node.kind, node.is_generated) else {
            return;
        };
        match (expansion.writing_out, can_write_out(self.tree, call)) {
            (WritingOut::Required | WritingOut::Preferred, true) => {}
            // The solution itself always reads as its author wrote it.
            (WritingOut::Optional, true) if node.krate != CrateId::BINARY => {
                self.splittable.push(call);
            }
            _ => self.keep_as_written(follower, call),
        }
    }

    pub fn use_template_of(&mut self, kept: NodeId) {
        let template = self.templates.of(self.tree, kept);
        self.used.extend(template);
    }

    /// Goes back to the calls themselves wherever that is shorter. With `max_growth`, it does so
    /// even at the price of keeping more, where expansions are that many times their macros' size.
    pub fn restore_calls(&mut self, follower: &mut Follower, max_growth: Option<usize>) {
        for (id, template) in std::mem::take(&mut self.spared) {
            if self.is_needed(follower, template) {
                self.keep_generated(follower, id)
            } else {
                self.spared.push((id, template))
            }
        }
        let calls = std::mem::take(&mut self.splittable).into_iter();
        let by_macros = calls.into_group_map_by(|&call| self.macros_behind(call));
        for (definitions, calls) in by_macros.into_iter().sorted() {
            let restored = self.worth_restoring(follower, &definitions, &calls, max_growth);
            for call in calls {
                if restored.contains(&call) {
                    self.keep_as_written(follower, call)
                } else {
                    self.splittable.push(call)
                }
            }
        }
    }

    /// Each macro that can be cut, without what all its calls can do without.
    pub fn cut_macros(&self, kept: &Kept) -> HashMap<NodeId, TokenStream> {
        let unused: HashSet<_> = self.spared.iter().map(|it| it.1).collect();
        let definitions = kept
            .callers
            .keys()
            .filter(|&&id| templates::can_be_cut(self.tree, id));
        definitions
            .map(|&id| (id, templates::without(self.tree, id, &unused)))
            .collect()
    }

    /// Which of `calls`, all of the same macros, are better left as written.
    fn worth_restoring(
        &mut self,
        follower: &Follower,
        definitions: &BTreeSet<NodeId>,
        calls: &[NodeId],
        max_growth: Option<usize>,
    ) -> HashSet<NodeId> {
        let (mut complete, mut free, mut unused) = (HashSet::new(), Vec::new(), HashSet::new());
        for &call in calls {
            let mut lost = Vec::new();
            if self.loses_only_templates(follower, call, &mut lost) {
                if lost.is_empty() {
                    complete.insert(call);
                }
                free.push(call);
                unused.extend(lost);
            }
        }
        if complete.len() == calls.len() {
            return complete;
        }
        let cut = definitions
            .iter()
            .map(|&id| templates::without(self.tree, id, &unused));
        let macro_size: usize = cut.map(|tokens| size_of(&tokens)).sum();
        if max_growth
            .is_some_and(|growth| self.size_written_out(follower, calls) > growth * macro_size)
        {
            return calls.iter().copied().collect();
        }
        let call_size: usize = free.iter().map(|&id| size_of(&self.tree[id].tokens)).sum();
        if self.size_written_out(follower, &free) > macro_size + call_size {
            free.into_iter().collect()
        } else {
            complete
        }
    }

    /// Whether all that is dropped below `id` could be cut from its macro; those go into `lost`.
    fn loses_only_templates(
        &mut self,
        follower: &Follower,
        id: NodeId,
        lost: &mut Vec<Template>,
    ) -> bool {
        let tree = self.tree;
        let mut generated = tree[id]
            .children
            .iter()
            .filter(|&&it| tree[it].is_generated);
        generated.all(|&child| {
            if follower.work.kept.contains(child)
                || matches!(tree[child].kind, Kind::Transcription(_))
            {
                return self.loses_only_templates(follower, child, lost);
            }
            let template = self.unneeded_template_of(follower, child);
            lost.extend(template);
            template.is_some()
        })
    }

    fn unneeded_template_of(&mut self, follower: &Follower, id: NodeId) -> Option<Template> {
        let template = self.templates.of(self.tree, id);
        template.filter(|&it| !self.is_needed(follower, it))
    }

    /// A call that is not expanded, such as one in a body, could need any part of its macro.
    fn is_needed(&self, follower: &Follower, template: Template) -> bool {
        self.used.contains(&template) || follower.has_entered(template.definition)
    }

    fn size_written_out(&self, follower: &Follower, calls: &[NodeId]) -> usize {
        let generated = calls
            .iter()
            .flat_map(|&call| self.tree.with_generated(call));
        let pieces = generated.filter(|&id| !matches!(self.tree[id].kind, Kind::Transcription(_)));
        let kept = pieces.filter(|&id| follower.work.kept.contains(id));
        kept.map(|id| size_of(&self.tree[id].tokens)).sum()
    }

    fn macros_behind(&self, call: NodeId) -> BTreeSet<NodeId> {
        let definition = |id: NodeId| match &self.tree[id].kind {
            Kind::Transcription(expansion) => Some(expansion.definition),
            _ => None,
        };
        self.tree
            .with_generated(call)
            .into_iter()
            .filter_map(definition)
            .collect()
    }

    fn keep_as_written(&mut self, follower: &mut Follower, call: NodeId) {
        follower.work.kept.calls_as_written.insert(call);
        self.keep_generated(follower, call)
    }

    /// Keeps a call that stays as written, or a piece of its expansion, with all that is in it.
    fn keep_generated(&mut self, follower: &mut Follower, id: NodeId) {
        let node = &self.tree[id];
        follower.work.cause = node.parent;
        follower.work.keep(id);
        follower.work.cause = Some(id);
        match &node.kind {
            Kind::Transcription(expansion) => {
                follower.keep_macro(Viewpoint::of(id), &expansion.path, &node.tokens);
            }
            // This import is not rewritten, so it needs what a path in a body would.
            Kind::Import(_) => {
                for namespace in Namespace::ALL {
                    let found = follower.resolver.resolve_import(id, namespace);
                    follower.keep_resolution(Viewpoint::of(node.parent.unwrap_or(id)), &found);
                }
            }
            _ => {}
        }
        for &child in &node.children {
            match self.unneeded_template_of(follower, child) {
                Some(template) => self.spared.push((child, template)),
                None if self.tree[child].is_generated => self.keep_generated(follower, child),
                None => {}
            }
        }
    }
}

/// The number of tokens, without the documentation that a library loses anyway.
fn size_of(code: &TokenStream) -> usize {
    let level = flat_trees(code);
    let size_at = |at: usize| match level.group(at) {
        Some(group)
            if level.follows_punct(at, '#') && flat_trees(&group.stream()).is_word(0, "doc") =>
        {
            0
        }
        Some(group) => 2 + size_of(&group.stream()),
        None => usize::from(!level.is_punct(at, '#')),
    };
    (0..level.len()).map(size_at).sum()
}
