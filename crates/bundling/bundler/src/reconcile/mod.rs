//! Makes each kept item mean in the bundle's edition what it meant in its own. Where no rewrite
//! does that, it refuses the user's own code, and warns about other people's.

mod macro_calls;

use std::cell::OnceCell;
use std::collections::HashMap;

use anyhow::Result;
use cargo_metadata::Edition;
use editions::{with_same_drops, Destructors, Doubt, Hazard, Move, OldForms};
use itertools::Itertools;
use proc_macro2::{Span, TokenStream, TokenTree};
use program::resolve::Resolver;
use program::tree::{Kind, NodeId, Tree};
use project::cargo::Supply;
use project::origin::Origin;
use prune::Kept;
use syntax::tokens::{anywhere, flat_trees, names_in, outer_attributes, Shapes};

const NAME_THE_TEMPORARY: &str =
    "give the temporary value a `let` of its own, so that all editions agree";

#[derive(Default)]
pub struct Reconciled {
    /// The tokens of the items that may have changed.
    pub items: HashMap<NodeId, TokenStream>,
    pub warnings: Vec<String>,
}

pub fn reconcile(resolver: &Resolver, kept: &Kept, edition: Edition) -> Result<Reconciled> {
    let tree = resolver.tree;
    let mut reconciler = Reconciler {
        tree,
        resolver,
        kept,
        edition,
        destructors: &OnceCell::new(),
        output: Reconciled::default(),
    };
    let is_foreign = |id| reconciler.edition_of(tree.root_of(id)) != edition;
    if tree.crates.keys().copied().any(is_foreign) || !tree.expansion_editions.is_empty() {
        for id in reconciler.printed_items() {
            reconciler.reconcile_item(id)?;
        }
        reconciler.check_expression_fragments()?;
    }
    let warnings = std::mem::take(&mut reconciler.output.warnings);
    reconciler.output.warnings = warnings.into_iter().unique().collect();
    Ok(reconciler.output)
}

struct Reconciler<'a> {
    tree: &'a Tree,
    resolver: &'a Resolver<'a>,
    kept: &'a Kept,
    edition: Edition,
    destructors: &'a OnceCell<Destructors>,
    output: Reconciled,
}

impl<'a> Reconciler<'a> {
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

    fn destructors(&self) -> &'a Destructors {
        let kept = self.tree.ids().filter(|&id| self.kept.contains(id));
        self.destructors
            .get_or_init(|| Destructors::of(kept.map(|id| &self.tree[id].tokens)))
    }

    /// The item, and the definitions of the macros that wrote it.
    fn authors_of(&self, id: NodeId) -> Vec<NodeId> {
        let calls = self
            .tree
            .ancestry(id)
            .skip(1)
            .filter(|_| self.tree[id].is_generated);
        let definitions = calls.filter_map(|call| match &self.tree[call].kind {
            Kind::Transcription(expansion) => Some(expansion.definition),
            _ => None,
        });
        [id].into_iter().chain(definitions).unique().collect()
    }

    /// Whether it has code that rustc did not compile, or not with these types, when it was asked.
    fn escapes_lints(&self, id: NodeId) -> bool {
        let node = &self.tree[id];
        let mut callers = self.kept.callers.get(&id).into_iter().flatten();
        callers.any(|(caller, _)| *caller != node.krate)
            || self
                .authors_of(id)
                .iter()
                .any(|&author| self.tree[author].krate != node.krate)
            || anywhere(&node.tokens, is_judges_cfg)
            || self
                .tree
                .ancestry(id)
                .any(|id| anywhere(&self.tree[id].conditions, is_judges_cfg))
    }

    fn reconcile_item(&mut self, id: NodeId) -> Result<()> {
        let (tree, authors) = (self.tree, self.authors_of(id));
        let editions = authors
            .iter()
            .map(|&author| self.edition_of(author))
            .collect_vec();
        let expanded = tree
            .expansion_editions
            .get(&id)
            .map_or(&[][..], Vec::as_slice);
        let all_editions = || {
            editions
                .iter()
                .copied()
                .chain(expanded.iter().map(|it| it.1))
        };
        if all_editions().all(|edition| edition == self.edition) {
            return Ok(());
        }
        // A token that lies in a macro's file is that macro's.
        let files = authors.iter().map(|&id| {
            flat_trees(&tree[id].tokens)
                .last()
                .map(|token| token.span())
        });
        let mut files = files.zip(&editions).skip(1).collect_vec();
        files.extend(
            expanded
                .iter()
                .map(|(file, edition)| (Some(*file), edition)),
        );
        let edition_of = &|span: Span| {
            let home = files
                .iter()
                .find(|(file, _)| file.is_some_and(|it| it.join(span).is_some()));
            home.map_or(editions[0], |(_, &edition)| edition)
        };

        let mut code = self
            .kept
            .cut_macros
            .get(&id)
            .unwrap_or(&tree[id].tokens)
            .clone();
        if all_editions().any(|edition| edition < Edition::E2021) {
            code = OldForms {
                is_old: &|span| edition_of(span) < Edition::E2021,
                is_own: &|name| tree.macros.contains_key(name),
                formats_messages: self.formats_messages(id),
            }
            .rewrite(&code);
        }
        let mut hazards = self.hazards_in(&authors);
        // The other hazards of a macro lie in what else it generates.
        hazards.retain(|it| {
            anywhere(&code, |level, at| {
                level[at].span().start().line == it.origin.line
            })
        });
        let is_new = |edition: &Edition| *edition >= Edition::E2024;
        let crosses = |edition: Edition| is_new(&edition) != is_new(&self.edition);
        if all_editions().any(crosses) {
            let change = Move {
                into: self.edition,
                edition_of,
                destructors: self.destructors(),
                escapes_lints: self.escapes_lints(id) || expanded.iter().any(|it| crosses(it.1)),
            };
            let doubts;
            (code, doubts) = with_same_drops(&code, &change, &mut hazards);
            doubts
                .into_iter()
                .try_for_each(|doubt| self.report_doubt(id, doubt))?;
        }
        for hazard in hazards {
            let problem = format!(
                "this may run differently in edition {}: {}",
                self.edition, hazard.description
            );
            let remedy = match hazard.temporary {
                Some(_) => NAME_THE_TEMPORARY,
                None => "run `cargo fix --edition` on its crate, and raise its edition",
            };
            self.object(id, &hazard.origin, problem, remedy)?;
        }
        if editions.iter().any(|&edition| edition < self.edition) && self.escapes_lints(id) {
            self.check_unlinted(id, &code, editions.iter().any(|&it| it < Edition::E2021))?;
        }
        for &(file, edition) in expanded {
            let depends_on_types = |level: &[TokenTree], at: usize| {
                (level.is_word(at, "into_iter") || level.is_punct(at, '|'))
                    && file.join(level[at].span()).is_some()
            };
            if edition < self.edition && anywhere(&code, depends_on_types) {
                self.check_unlinted(id, &code, edition < Edition::E2021)?;
            }
        }
        self.output.items.insert(id, code);
        Ok(())
    }

    /// Whether the message of an old `panic!` is to be formatted, rather than thrown as it is.
    /// `core` always formats it, and a macro may be called in a constant, where nothing is thrown.
    fn formats_messages(&self, id: NodeId) -> bool {
        let root = &self.tree[self.tree.root_of(self.tree[id].krate)];
        let reads_payloads = ["downcast", "downcast_ref"]
            .iter()
            .any(|&word| self.tree.words.contains(word));
        outer_attributes(&root.tokens)
            .iter()
            .any(|it| it.is_word(0, "no_std"))
            || self.tree.macro_rules(id).is_some() && !reads_payloads
    }

    /// What rustc found in an item, or in the call and the macros that it was generated from.
    fn hazards_in(&self, authors: &[NodeId]) -> Vec<&'a Hazard> {
        let tree = self.tree;
        let written = authors
            .iter()
            .filter_map(|&id| tree.ancestry(id).find(|&id| !tree[id].is_generated));
        let written = written.filter(|&id| {
            !matches!(
                tree[id].kind,
                Kind::Module { .. } | Kind::Trait | Kind::Impl(_)
            )
        });
        let within = |id: NodeId| {
            let node = &tree[id];
            let hazards = tree.crates[&node.krate]
                .environment
                .migration
                .hazards
                .iter();
            hazards.filter(move |it| {
                (node.origin.line..=node.last_line).contains(&it.origin.line)
                    && it.origin.file == node.origin.file
            })
        };
        let may_show = |hazard: &&Hazard| {
            hazard
                .temporary
                .as_ref()
                .is_none_or(|it| self.destructors().may_show_order_of(it))
        };
        written.flat_map(within).filter(may_show).collect()
    }

    fn report_doubt(&mut self, id: NodeId, doubt: Doubt) -> Result<()> {
        let node = &self.tree[id];
        let origin = node.origin.at_line(
            doubt
                .line
                .clamp(node.origin.line, node.last_line.max(node.origin.line)),
        );
        let problem = format!(
            "a temporary here may be dropped at another time in edition {}",
            self.edition
        );
        if doubt.has_destructor || self.is_given_a_destructor(id) {
            return self.object(id, &origin, problem, NAME_THE_TEMPORARY);
        }
        if self.is_own(id) {
            self.output.warnings.push(format!("{origin}: {problem}"));
        }
        Ok(())
    }

    fn is_own(&self, id: NodeId) -> bool {
        self.resolver.graph[self.tree[id].krate].is_local()
    }

    /// Refuses the user's own code, and warns about code that the user cannot change.
    fn object(&mut self, id: NodeId, origin: &Origin, problem: String, remedy: &str) -> Result<()> {
        if self.is_own(id) {
            return Err(origin.refusal(problem, remedy));
        }
        self.output.warnings.push(format!("{origin}: {problem}"));
        Ok(())
    }
}

/// Whether this is a `cfg` that only a judge sets, such as `ONLINE_JUDGE`.
fn is_judges_cfg(level: &[TokenTree], at: usize) -> bool {
    let is_unknown = |name: &String| name.contains("judge") || name.starts_with(char::is_uppercase);
    level.is_word(at, "cfg")
        && level
            .group(at + 1)
            .is_some_and(|it| names_in(&it.stream()).iter().any(is_unknown))
}
