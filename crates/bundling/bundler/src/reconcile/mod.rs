//! Makes the kept code mean in the bundle's edition what it meant in its own: item by item where
//! syntax decides, and then, in `whole`, with rustc's help.

mod fragments;
mod tokens;
mod whole;

pub use whole::Submission;

use std::cell::OnceCell;
use std::collections::HashMap;

use anyhow::Result;
use cargo_metadata::Edition;
use differences::reads_panic_messages;
use editions::OldForms;
use itertools::Itertools;
use proc_macro2::{Span, TokenStream};
use program::resolve::Resolver;
use program::tree::{Kind, NodeId, Tree};
use project::cargo::Supply;
use project::Diagnostic;
use prune::Kept;
use syntax::tokens::{flat_trees, outer_attributes, Shapes};

#[derive(Default)]
pub struct Reconciled {
    /// The tokens of the items that may have changed.
    pub items: HashMap<NodeId, TokenStream>,
    pub differences: Vec<Diagnostic>,
}

pub fn reconcile(resolver: &Resolver, kept: &Kept, edition: Edition) -> Result<Reconciled> {
    let reconciler = Reconciler::new(resolver, kept, edition);
    let mut output = Reconciled::default();
    if reconciler.has_other_editions() {
        for id in reconciler.printed_items() {
            reconciler.modernise(id, &mut output);
        }
        reconciler.check_expression_fragments()?;
    }
    Ok(output)
}

struct Reconciler<'a> {
    tree: &'a Tree,
    resolver: &'a Resolver<'a>,
    kept: &'a Kept,
    edition: Edition,
    reads_messages: OnceCell<bool>,
}

/// The editions that the tokens of one item were written in.
struct Authorship {
    own: Edition,
    /// A span in each file that macros took its tokens from, with that file's edition.
    others: Vec<(Span, Edition)>,
}

impl Authorship {
    fn edition_of(&self, token: Span) -> Edition {
        let mut others = self.others.iter();
        let home = others.find(|(file, _)| file.join(token).is_some());
        home.map_or(self.own, |&(_, edition)| edition)
    }

    fn editions(&self) -> impl Iterator<Item = Edition> + '_ {
        self.others.iter().map(|it| it.1).chain([self.own])
    }
}

impl<'a> Reconciler<'a> {
    fn new(resolver: &'a Resolver<'a>, kept: &'a Kept, edition: Edition) -> Self {
        Self {
            tree: resolver.tree,
            resolver,
            kept,
            edition,
            reads_messages: OnceCell::new(),
        }
    }

    fn has_other_editions(&self) -> bool {
        let is_other = |krate| self.edition_of(self.tree.root_of(krate)) != self.edition;
        self.tree.crates.keys().copied().any(is_other) || !self.tree.expansion_editions.is_empty()
    }

    /// The nodes with code whose tokens appear in the bundle.
    fn printed_items(&self) -> Vec<NodeId> {
        let is_as_written = |id| self.kept.calls_as_written.contains(&id);
        let is_printed = |&id: &NodeId| match self.tree[id].kind {
            _ if !self.kept.contains(id) || self.tree.ancestry(id).skip(1).any(is_as_written) => {
                false
            }
            Kind::Module { .. } | Kind::Use | Kind::Import(_) | Kind::Trait | Kind::Impl(_) => {
                false
            }
            Kind::Transcription(_) => is_as_written(id),
            _ => true,
        };
        self.tree.ids().filter(is_printed).collect()
    }

    fn edition_of(&self, id: NodeId) -> Edition {
        let krate = &self.resolver.graph[self.tree[id].krate];
        match krate.supply {
            Supply::Source => krate.target.edition,
            _ => self.edition,
        }
    }

    /// Covers the members of an impl or a trait too.
    fn authorship_of(&self, id: NodeId) -> Authorship {
        let tree = self.tree;
        let mut nodes = vec![id];
        if matches!(tree[id].kind, Kind::Trait | Kind::Impl(_)) {
            nodes.extend(tree.contents(id));
        }
        let generated = nodes.iter().filter(|&&id| tree[id].is_generated);
        let calls = generated.flat_map(|&id| tree.ancestry(id).skip(1));
        let definitions = calls.filter_map(|call| match &tree[call].kind {
            Kind::Transcription(expansion) => Some(expansion.definition),
            _ => None,
        });
        let of_rules = definitions.unique().filter_map(|definition| {
            let rules = flat_trees(&tree[definition].tokens).pop()?;
            Some((rules.span(), self.edition_of(definition)))
        });
        let of_procedures = nodes.iter().flat_map(|id| tree.expansion_editions.get(id));
        Authorship {
            own: self.edition_of(id),
            others: of_rules.chain(of_procedures.flatten().copied()).collect(),
        }
    }

    /// Rewrites the forms of editions before 2021.
    fn modernise(&self, id: NodeId, output: &mut Reconciled) {
        let (node, authorship) = (&self.tree[id], self.authorship_of(id));
        if authorship.editions().all(|it| it >= Edition::E2021) {
            return;
        }
        let code = self.kept.cut_macros.get(&id).unwrap_or(&node.tokens);
        let forms = OldForms {
            is_old: &|span| authorship.edition_of(span) < Edition::E2021,
            is_own: &|name| self.tree.macros.contains_key(name),
            formats_messages: self.formats_messages(id),
        };
        if forms.forwards_a_message(code) && self.reads_messages() {
            let problem = format!(
                "a lone message that this macro passes on to a panic is a format string in edition {}, and the program reads panics' messages",
                self.edition
            );
            let remedy = "give the macro a rule of its own for a lone message";
            let difference = node.origin.diagnostic(problem).with_edit(remedy);
            output.differences.push(difference);
        }
        output.items.insert(id, forms.rewrite(code));
    }

    /// Whether the message of an old `panic!` is to be formatted, rather than thrown as it is.
    /// `core` always formats it, and a macro may be called in a constant, where nothing is thrown.
    fn formats_messages(&self, id: NodeId) -> bool {
        let root = &self.tree[self.tree.root_of(self.tree[id].krate)];
        outer_attributes(&root.tokens)
            .iter()
            .any(|it| it.is_word(0, "no_std"))
            || self.tree.macro_rules(id).is_some() && !self.reads_messages()
    }

    fn reads_messages(&self) -> bool {
        *self
            .reads_messages
            .get_or_init(|| reads_panic_messages(self.resolver, self.kept))
    }
}
