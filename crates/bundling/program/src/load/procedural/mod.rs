//! Puts the output of procedural macros into the tree.
//!
//! A macro crate is loaded as one `macro_rules!` stand-in for each of its macros, so that imports
//! and re-exports resolve as for any other. A use that cannot be expanded becomes an obstacle,
//! which matters only if that code is kept.

mod attributes;
mod bodies;
mod calls;
mod expander;
mod suspects;

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{anyhow, Error, Result};
use proc_macro2::TokenStream;
use proc_macros::{flatten_fragments, keep_variables_apart, Entry, Form, Macros, Piece};
use project::cargo::{CrateId, Graph, Project, Supply};
use project::Remedy;
use quote::ToTokens;
use syntax::tokens::{names_in, outer_attributes, Shapes};

use self::bodies::BodyExpander;
use self::expander::Expander;
use self::suspects::{may_be_procedural, passes_lone_crate, Mention, Suspects};
use super::expand::{Call, MAX_DEPTH};
use super::{Loader, Place};
use crate::environment::is_disabled;
use crate::paths::Path;
use crate::resolve::{Globs, Resolver};
use crate::tree::{Expansion, Kind, NodeId, Tree, WritingOut};

/// The macros of each procedural macro crate that the judge lacks.
pub struct Catalogue(HashMap<CrateId, Vec<Entry>>);

impl Catalogue {
    pub fn of(&self, krate: CrateId) -> &[Entry] {
        self.0.get(&krate).map_or(&[], Vec::as_slice)
    }

    fn has(&self, name: &str) -> bool {
        self.0.values().flatten().any(|entry| entry.name == name)
    }
}

pub struct Procedures<'a> {
    pub catalogue: Catalogue,
    pub macros: Macros<'a>,
    pub suspects: Suspects,
    /// Whether some library passes a lone `crate` to a macro.
    has_lone_crate: bool,
    /// Whether any crate, inlined or the judge's, could supply one.
    may_exist: bool,
    /// Items that wait, as opaque nodes, for their attributes to resolve.
    attributed: Vec<(NodeId, Place)>,
    /// Those of them that are to be added as they are written.
    plain: HashSet<NodeId>,
    /// The nodes that may hold marks.
    rewritten: BTreeSet<NodeId>,
}

impl<'a> Procedures<'a> {
    pub fn new(project: &'a Project, graph: &'a Graph<'a>) -> Self {
        let crates = graph
            .ids()
            .filter(|&id| graph[id].supply == Supply::ProceduralMacro);
        let entries_of = |id: CrateId| {
            let source = std::fs::read_to_string(&graph[id].target.src_path);
            (id, Entry::all_in(&source.unwrap_or_default()))
        };
        Self {
            catalogue: Catalogue(crates.map(entries_of).collect()),
            macros: Macros::new(project, graph),
            suspects: Suspects::default(),
            has_lone_crate: false,
            may_exist: graph
                .ids()
                .any(|id| matches!(graph[id].supply, Supply::ProceduralMacro | Supply::Site)),
            attributed: Vec::new(),
            plain: HashSet::new(),
            rewritten: BTreeSet::new(),
        }
    }

    pub fn notice_lone_crate(&mut self, code: &TokenStream) {
        self.has_lone_crate = self.has_lone_crate || passes_lone_crate(code);
    }

    pub fn suspects_in(&self, tree: &Tree) -> Suspects {
        Suspects::of(tree, &self.catalogue, self.has_lone_crate)
    }

    fn expander<'x>(&'x mut self, resolver: &'x Resolver<'x>, node: NodeId) -> Expander<'x, 'a> {
        Expander {
            resolver,
            catalogue: &self.catalogue,
            macros: &mut self.macros,
            suspects: &mut self.suspects,
            node,
            imports: Vec::new(),
            line: resolver.tree[node].origin.line,
        }
    }
}

impl Loader<'_> {
    /// Sets an item or member aside if one of its attributes may be a macro, and says so.
    pub(super) fn set_aside(&mut self, element: &impl ToTokens, place: &Place) -> bool {
        let procedures = &self.procedures;
        if !procedures.may_exist {
            return false;
        }
        let tokens = element.to_token_stream();
        let attributes = outer_attributes(&tokens);
        let waits = !is_disabled(&tokens)
            && !attributes.iter().any(|it| it.is_word(0, "test"))
            && attributes
                .iter()
                .any(|it| may_be_procedural(it, &procedures.catalogue));
        if waits && (procedures.catalogue.0.is_empty() || procedures.plain.contains(&place.parent))
        {
            // A macro that the judge runs may declare anything, as `#[ext(Name)] impl` does.
            self.tree.scope_mut(place.module).has_unknown_names = true;
            return false;
        }
        if waits {
            let node = self.add_node(Kind::Opaque, tokens, &syn::Visibility::Inherited, place);
            self.procedures.attributed.push((node, place.clone()));
        }
        waits
    }

    /// Expands the items set aside whose macros resolve by now.
    pub(super) fn expand_attributed(&mut self, globs: &Globs) -> Result<()> {
        for (node, place) in std::mem::take(&mut self.procedures.attributed) {
            let resolver = Resolver::new(&self.tree, self.graph, globs);
            let mut expander = self.procedures.expander(&resolver, node);
            let output = expander
                .expand_attributes(&self.tree[node].tokens)
                .transpose();
            let line = expander.line;
            match output {
                None => self.procedures.attributed.push((node, place)),
                Some(output) => {
                    if !self.add_output(node, &place, output, line)? {
                        self.add_as_written(node, &place)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds the items set aside whose attributes are no macros of ours, and says if there were any.
    pub(super) fn release_attributed(&mut self) -> Result<bool> {
        let waiting = std::mem::take(&mut self.procedures.attributed);
        waiting
            .iter()
            .try_for_each(|(node, place)| self.add_as_written(*node, place))?;
        Ok(!waiting.is_empty())
    }

    fn add_as_written(&mut self, node: NodeId, place: &Place) -> Result<()> {
        self.procedures.plain.insert(node);
        let first = self.tree.next_id();
        self.replace(
            node,
            place,
            self.tree[node].tokens.clone(),
            &TokenStream::new(),
        )?;
        if self.procedures.rewritten.contains(&node) {
            self.note_rewritten_since(first);
        }
        Ok(())
    }

    /// Expands a call among items if it is of a procedural macro, and says whether it is.
    pub(super) fn expand_procedural_call(&mut self, call: &Call, globs: &Globs) -> Result<bool> {
        if self.procedures.suspects.is_empty() {
            return Ok(false);
        }
        let resolver = Resolver::new(&self.tree, self.graph, globs);
        let mut expander = self.procedures.expander(&resolver, call.node);
        let Some(procedure) = expander.procedure(&call.path, Form::Function).transpose() else {
            return Ok(false);
        };
        let run = |it| expander.run(it, &call.name, TokenStream::new(), call.arguments.clone());
        let output = procedure.and_then(run);
        self.add_output(
            call.node,
            &call.place,
            output,
            self.tree[call.node].origin.line,
        )?;
        Ok(true)
    }

    /// Says whether it could; otherwise `node` has an obstacle.
    fn add_output(
        &mut self,
        node: NodeId,
        place: &Place,
        output: Result<TokenStream>,
        line: usize,
    ) -> Result<bool> {
        let first = self.tree.next_id();
        let conditions = self.tree[node].conditions.clone();
        let problem = match output {
            Err(problem) => problem,
            Ok(_) if self.tree.ancestry(node).count() > MAX_DEPTH => {
                anyhow!("the expansion of this procedural macro does not end")
            }
            Ok(output) => {
                if self.replace(node, place, output, &conditions)? {
                    self.prefer_writing_out(place, WritingOut::Required);
                    self.note_rewritten_since(first);
                    // Its last token may be the macro's own, which is on the line of the call.
                    for id in self.tree[node].children.clone() {
                        self.tree[id].last_line =
                            self.tree[id].last_line.max(self.tree[node].last_line);
                    }
                    return Ok(true);
                }
                anyhow!("the expansion of this procedural macro does not parse in its place")
            }
        };
        self.add_obstacle(node, line, &problem);
        Ok(false)
    }

    /// Makes `code` stand in place of `node`, if it parses there.
    fn replace(
        &mut self,
        node: NodeId,
        place: &Place,
        code: TokenStream,
        conditions: &TokenStream,
    ) -> Result<bool> {
        let Some(generated) = self.parse_generated(node, code, conditions) else {
            return Ok(false);
        };
        self.tree[node].kind = Kind::Transcription(Expansion {
            path: Path::of_name("_"),
            definition: node,
            shared_names: Vec::new(),
            writing_out: WritingOut::Required,
        });
        self.add_generated(generated, &place.under(node))?;
        Ok(true)
    }

    /// Whether a call of a `macro_rules!` among items may lead to a procedural macro, or come from one.
    pub(super) fn needs_marks(&self, call: &Call, definition: NodeId) -> bool {
        let suspects = &self.procedures.suspects;
        self.procedures.rewritten.contains(&call.node)
            || suspects.in_code(&self.tree[definition].tokens) != Mention::None
            || suspects.in_arguments(&call.arguments) != Mention::None
    }

    pub(super) fn note_rewritten_since(&mut self, first: NodeId) {
        self.procedures
            .rewritten
            .extend((first.0..self.tree.next_id().0).map(NodeId));
    }

    /// Refuses a call that stays unexpanded, if a procedural macro is hidden in it.
    pub(super) fn check_unexpanded(&mut self, call: &Call, definition: NodeId) {
        let suspects = &self.procedures.suspects;
        let mentions =
            [&self.tree[definition].tokens, &call.arguments].map(|it| suspects.in_code(it));
        if mentions.contains(&Mention::Used) {
            let problem = anyhow!(
                "`{}!` leads to a procedural macro, and cannot be expanded",
                call.name
            );
            self.add_obstacle(call.node, self.tree[call.node].origin.line, &problem);
        }
    }

    /// Expands the macros inside items, and says whether there were any.
    pub(super) fn expand_bodies(&mut self) -> bool {
        if self.procedures.suspects.is_empty() {
            return false;
        }
        let globs = Globs::of(&self.tree, self.graph);
        let mut has_expanded = false;
        for id in in_source_order(&self.tree) {
            let is_rewritten = self.procedures.rewritten.contains(&id);
            let is_suspect =
                || self.procedures.suspects.in_code(&self.tree[id].tokens) != Mention::None;
            let is_due = self.tree.macro_rules(id).is_none()
                && !self.tree.obstacles.contains_key(&id)
                && (is_rewritten || is_suspect());
            let Some(mut piece) = is_due.then(|| piece_of(&self.tree, id)).flatten() else {
                continue;
            };
            let resolver = Resolver::new(&self.tree, self.graph, &globs);
            let mut bodies =
                BodyExpander::new(self.procedures.expander(&resolver, id), is_rewritten);
            piece.visit(&mut bodies);
            if let Some((line, problem)) = bodies.failure {
                self.add_obstacle(id, line, &problem);
            } else if bodies.expansions > 0 {
                has_expanded = true;
                self.procedures.rewritten.insert(id);
                self.tree.prefer_writing_out(id, WritingOut::Required);
                self.set_tokens(id, piece.into_token_stream());
                self.tree.words.extend(names_in(&self.tree[id].tokens));
            }
        }
        has_expanded
    }

    /// Turns what macros wrote into plain source.
    pub(super) fn erase_marks(&mut self) {
        for id in std::mem::take(&mut self.procedures.rewritten) {
            let Procedures {
                macros, suspects, ..
            } = &self.procedures;
            let mut tokens = self.tree[id].tokens.clone();
            let mut outcome = Ok(());
            if let Some(mut piece) = piece_of(&self.tree, id) {
                outcome = keep_variables_apart(&mut piece, &macros.marks, &|it| {
                    suspects.may_stringify(it)
                });
                tokens = piece.into_token_stream();
            }
            let editions = self.tree.expansion_editions.entry(id).or_default();
            let tokens = macros.marks.erase(&flatten_fragments(&tokens), editions);
            self.set_tokens(id, tokens);
            if let Err(problem) = outcome {
                let refusal = self.tree[id]
                    .origin
                    .diagnostic(problem)
                    .with_edit("rename your variable");
                self.tree.obstacles.insert(id, refusal);
            }
        }
    }

    fn set_tokens(&mut self, id: NodeId, tokens: TokenStream) {
        fn update<T: syn::parse::Parse>(syntax: &mut T, tokens: &TokenStream) {
            if let Ok(changed) = syn::parse2(tokens.clone()) {
                *syntax = changed;
            }
        }
        match &mut self.tree[id].kind {
            Kind::Impl(header) => update(header, &tokens),
            Kind::Alias(alias) => update(alias, &tokens),
            _ => {}
        }
        self.tree[id].tokens = tokens;
    }

    fn add_obstacle(&mut self, id: NodeId, line: usize, problem: &Error) {
        let refusal = self.tree[id]
            .origin
            .at_line(line)
            .diagnostic(problem)
            .with_edit("write what the macro generates here")
            .with(Remedy::NameProvidingSite);
        self.tree.obstacles.entry(id).or_insert(refusal);
    }
}

/// A macro with statics gives what it gave under cargo only if it is called in the same order.
fn in_source_order(tree: &Tree) -> Vec<NodeId> {
    let mut pending: Vec<_> = tree.crates.values().map(|it| it.root).collect();
    let mut ordered = Vec::new();
    while let Some(id) = pending.pop() {
        ordered.push(id);
        pending.extend(tree[id].children.iter().rev());
    }
    ordered
}

/// The syntax of a node that can hold expressions or types.
fn piece_of(tree: &Tree, id: NodeId) -> Option<Piece> {
    let tokens = tree[id].tokens.clone();
    match (&tree[id].kind, &tree[tree.container_of(id)].kind) {
        (Kind::Module { .. } | Kind::Use | Kind::Import(_) | Kind::Transcription(_), _) => None,
        (_, Kind::Impl(_)) => syn::parse2(tokens).ok().map(Piece::ImplMember),
        (_, Kind::Trait) => syn::parse2(tokens).ok().map(Piece::TraitMember),
        _ => syn::parse2(tokens).ok().map(Piece::Item),
    }
}
