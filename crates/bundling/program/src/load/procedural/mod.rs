//! Puts the output of procedural macros into the tree.
//!
//! A macro crate is loaded as one `macro_rules!` stand-in for each of its macros, so that imports
//! and re-exports resolve as for any other. A use that cannot be expanded is refused only
//! if that code is kept.

mod attributes;
mod bodies;
mod expander;
mod suspects;

pub use suspects::passes_lone_crate;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{anyhow, Error, Result};
use proc_macro2::TokenStream;
use proc_macros::{flatten_fragments, keep_variables_apart, Entry, Form, Macros, Piece};
use project::cargo::{CrateId, Graph, Project, Supply};
use project::{Diagnostic, Remedy};
use quote::ToTokens;
use syntax::tokens::{names_in, outer_attributes, Shapes};

use self::bodies::BodyExpander;
use self::expander::Expander;
use self::suspects::{may_be_procedural, Mention, Suspects};
use super::builder::{Builder, Place};
use super::expand::{add_generated, parse_generated, Call, MAX_DEPTH};
use crate::environment::is_disabled;
use crate::paths::Path;
use crate::resolve::{Globs, Resolver};
use crate::tree::{Expansion, Kind, NodeId, Tree, WritingOut};

/// The macros of each procedural macro crate that the judge lacks.
pub struct Catalogue {
    entries: HashMap<CrateId, Vec<Entry>>,
    /// Whether any crate, inlined or the judge's, could supply one.
    may_have_any: bool,
}

impl Catalogue {
    pub fn of_graph(graph: &Graph) -> Self {
        let crates = graph
            .ids()
            .filter(|&id| graph[id].supply == Supply::ProceduralMacro);
        let entries_of = |id: CrateId| {
            let source = std::fs::read_to_string(&graph[id].target.src_path);
            (id, Entry::all_in(&source.unwrap_or_default()))
        };
        let mut supplies = graph.ids().map(|id| graph[id].supply);
        Self {
            entries: crates.map(entries_of).collect(),
            may_have_any: supplies.any(|it| matches!(it, Supply::ProceduralMacro | Supply::Site)),
        }
    }

    pub fn of(&self, krate: CrateId) -> &[Entry] {
        self.entries.get(&krate).map_or(&[], Vec::as_slice)
    }

    fn has(&self, name: &str) -> bool {
        self.entries
            .values()
            .flatten()
            .any(|entry| entry.name == name)
    }
}

/// Sets an item or member aside if one of its attributes may be a macro, and says so.
pub fn set_aside(builder: &mut Builder, element: &impl ToTokens, place: &Place) -> bool {
    let catalogue = builder.catalogue;
    if !catalogue.may_have_any {
        return false;
    }
    let tokens = element.to_token_stream();
    let attributes = outer_attributes(&tokens);
    let waits = !is_disabled(&tokens)
        && !attributes.iter().any(|it| it.is_word(0, "test"))
        && attributes.iter().any(|it| may_be_procedural(it, catalogue));
    if waits && (catalogue.entries.is_empty() || builder.plain.contains(&place.parent)) {
        // A macro that the judge runs may declare anything, as `#[ext(Name)] impl` does.
        builder.tree.scope_mut(place.module).has_unknown_names = true;
        return false;
    }
    if waits {
        let node = builder.add_node(Kind::Opaque, tokens, &syn::Visibility::Inherited, place);
        builder.attributed.push((node, place.clone()));
    }
    waits
}

/// The expansions that keep their hygiene: of procedural macros, and of whatever leads to one.
pub struct Procedures<'a> {
    catalogue: &'a Catalogue,
    written_out: &'a BTreeSet<String>,
    pub macros: Macros<'a>,
    suspects: Suspects,
    /// The nodes that may hold marks.
    rewritten: BTreeSet<NodeId>,
    /// Becomes [`Tree::differences`].
    differences: BTreeMap<NodeId, Diagnostic>,
}

impl<'a> Procedures<'a> {
    pub fn new(
        project: &'a Project,
        graph: &'a Graph<'a>,
        catalogue: &'a Catalogue,
        written_out: &'a BTreeSet<String>,
    ) -> Self {
        Self {
            catalogue,
            written_out,
            macros: Macros::new(project, graph),
            suspects: Suspects::default(),
            rewritten: BTreeSet::new(),
            differences: BTreeMap::new(),
        }
    }

    pub fn find_suspects(&mut self, builder: &Builder) {
        self.suspects = Suspects::of(
            &builder.tree,
            self.catalogue,
            self.written_out,
            builder.has_lone_crate,
        );
    }

    fn expander<'x>(
        &'x mut self,
        builder: &'x Builder,
        resolver: &'x Resolver<'x>,
        node: NodeId,
    ) -> Expander<'x, 'a> {
        Expander {
            resolver,
            environment: &builder.environments[&resolver.tree[node].krate],
            catalogue: self.catalogue,
            macros: &mut self.macros,
            suspects: &mut self.suspects,
            differences: &mut self.differences,
            node,
            imports: Vec::new(),
            line: resolver.tree[node].origin.line,
        }
    }

    /// Expands the items set aside whose macros resolve by now.
    pub fn expand_attributed(&mut self, builder: &mut Builder, globs: &Globs) -> Result<()> {
        for (node, place) in std::mem::take(&mut builder.attributed) {
            let resolver = Resolver::new(&builder.tree, builder.graph, globs);
            let mut expander = self.expander(builder, &resolver, node);
            let output = expander
                .expand_attributes(&builder.tree[node].tokens)
                .transpose();
            let line = expander.line;
            match output {
                None => builder.attributed.push((node, place)),
                Some(output) => {
                    if !self.add_output(builder, node, &place, output, line)? {
                        self.add_as_written(builder, node, &place)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds the items set aside whose attributes are no macros of ours, and says if there were any.
    pub fn release_attributed(&mut self, builder: &mut Builder) -> Result<bool> {
        let waiting = std::mem::take(&mut builder.attributed);
        waiting
            .iter()
            .try_for_each(|(node, place)| self.add_as_written(builder, *node, place))?;
        Ok(!waiting.is_empty())
    }

    fn add_as_written(&mut self, builder: &mut Builder, node: NodeId, place: &Place) -> Result<()> {
        builder.plain.insert(node);
        let first = builder.tree.next_id();
        replace(
            builder,
            node,
            place,
            builder.tree[node].tokens.clone(),
            &TokenStream::new(),
        )?;
        if self.rewritten.contains(&node) {
            self.note_rewritten_since(&builder.tree, first);
        }
        Ok(())
    }

    /// Expands a call among items if it is of a procedural macro, and says whether it is.
    pub fn expand_call(
        &mut self,
        builder: &mut Builder,
        call: &Call,
        globs: &Globs,
    ) -> Result<bool> {
        if self.suspects.is_empty() {
            return Ok(false);
        }
        let resolver = Resolver::new(&builder.tree, builder.graph, globs);
        let mut expander = self.expander(builder, &resolver, call.node);
        let Some(procedure) = expander.procedure(&call.path, Form::Function).transpose() else {
            return Ok(false);
        };
        let run = |it| expander.run(it, &call.name, TokenStream::new(), call.arguments.clone());
        let output = procedure.and_then(run);
        self.add_output(
            builder,
            call.node,
            &call.place,
            output,
            builder.tree[call.node].origin.line,
        )?;
        Ok(true)
    }

    /// Says whether it could; otherwise `node` has a refusal.
    fn add_output(
        &mut self,
        builder: &mut Builder,
        node: NodeId,
        place: &Place,
        output: Result<TokenStream>,
        line: usize,
    ) -> Result<bool> {
        let first = builder.tree.next_id();
        let conditions = builder.tree[node].conditions.clone();
        let problem = match output {
            Err(problem) => problem,
            Ok(_) if builder.tree.ancestry(node).count() > MAX_DEPTH => {
                anyhow!("the expansion of this procedural macro does not end")
            }
            Ok(output) => {
                if replace(builder, node, place, output, &conditions)? {
                    builder.prefer_writing_out(place, WritingOut::Required);
                    self.note_rewritten_since(&builder.tree, first);
                    // Its last token may be the macro's own, which is on the line of the call.
                    for id in builder.tree[node].children.clone() {
                        builder.tree[id].last_line =
                            builder.tree[id].last_line.max(builder.tree[node].last_line);
                    }
                    return Ok(true);
                }
                anyhow!("the expansion of this procedural macro does not parse in its place")
            }
        };
        refuse(&mut builder.tree, node, line, &problem);
        Ok(false)
    }

    /// Whether a call of a `macro_rules!` among items may lead to a procedural macro, or come from one.
    pub fn needs_marks(&self, tree: &Tree, call: &Call, definition: NodeId) -> bool {
        let suspects = &self.suspects;
        self.rewritten.contains(&call.node)
            || self.mention_in(tree, definition) != Mention::None
            || suspects.in_arguments(&call.arguments) != Mention::None
    }

    fn mention_in(&self, tree: &Tree, definition: NodeId) -> Mention {
        let name = tree.macro_rules(definition).map_or("", |it| &it.name);
        self.suspects.in_definition(name, &tree[definition].tokens)
    }

    pub fn note_rewritten_since(&mut self, tree: &Tree, first: NodeId) {
        self.rewritten
            .extend((first.0..tree.next_id().0).map(NodeId));
    }

    /// Refuses a call that stays unexpanded, if a procedural macro is hidden in it.
    pub fn check_unexpanded(&self, tree: &mut Tree, call: &Call, definition: NodeId) {
        let mentions = [
            self.mention_in(tree, definition),
            self.suspects.in_code(&call.arguments),
        ];
        if mentions.contains(&Mention::Used) {
            let problem = anyhow!(
                "`{}!` leads to a procedural macro, and cannot be expanded",
                call.name
            );
            refuse(tree, call.node, tree[call.node].origin.line, &problem);
        }
    }

    /// Expands the macros inside items, and says whether there were any.
    pub fn expand_bodies(&mut self, builder: &mut Builder) -> bool {
        if self.suspects.is_empty() {
            return false;
        }
        let globs = Globs::of(&builder.tree, builder.graph);
        let mut has_expanded = false;
        for id in in_source_order(&builder.tree) {
            let is_rewritten = self.rewritten.contains(&id);
            let is_suspect = || self.suspects.in_code(&builder.tree[id].tokens) != Mention::None;
            let is_due = builder.tree.macro_rules(id).is_none()
                && !builder.tree.refusals.contains_key(&id)
                && (is_rewritten || is_suspect());
            if !is_due {
                continue;
            }
            let Some(mut piece) = piece_of(&builder.tree, id) else {
                continue;
            };
            let resolver = Resolver::new(&builder.tree, builder.graph, &globs);
            let mut bodies = BodyExpander::new(self.expander(builder, &resolver, id), is_rewritten);
            piece.visit(&mut bodies);
            if let Some((line, problem)) = bodies.failure {
                refuse(&mut builder.tree, id, line, &problem);
            } else if bodies.expansions > 0 {
                has_expanded = true;
                self.rewritten.insert(id);
                builder.tree.prefer_writing_out(id, WritingOut::Required);
                set_tokens(&mut builder.tree, id, piece.into_token_stream());
                builder
                    .tree
                    .words
                    .extend(names_in(&builder.tree[id].tokens));
            }
        }
        has_expanded
    }

    /// Turns what macros wrote into plain source.
    pub fn finish(mut self, tree: &mut Tree) {
        tree.differences = self.differences;
        for id in std::mem::take(&mut self.rewritten) {
            let (macros, suspects) = (&self.macros, &self.suspects);
            let mut tokens = tree[id].tokens.clone();
            let mut outcome = Ok(());
            if let Some(mut piece) = piece_of(tree, id) {
                outcome = keep_variables_apart(&mut piece, &macros.marks, &|it| {
                    suspects.may_stringify(it)
                });
                tokens = piece.into_token_stream();
            }
            let editions = tree.expansion_editions.entry(id).or_default();
            let tokens = macros.marks.erase(&flatten_fragments(&tokens), editions);
            set_tokens(tree, id, tokens);
            if let Err(problem) = outcome {
                let refusal = tree[id]
                    .origin
                    .diagnostic(problem)
                    .with_edit("rename your variable");
                tree.refusals.insert(id, refusal);
            }
        }
    }
}

/// Makes `code` stand in place of `node`, if it parses there.
fn replace(
    builder: &mut Builder,
    node: NodeId,
    place: &Place,
    code: TokenStream,
    conditions: &TokenStream,
) -> Result<bool> {
    let Some(generated) = parse_generated(builder, node, code, conditions) else {
        return Ok(false);
    };
    builder.tree[node].kind = Kind::Transcription(Expansion {
        path: Path::of_name("_"),
        definition: node,
        shared_names: Vec::new(),
        writing_out: WritingOut::Required,
    });
    add_generated(builder, generated, &place.under(node))?;
    Ok(true)
}

fn set_tokens(tree: &mut Tree, id: NodeId, tokens: TokenStream) {
    fn update<T: syn::parse::Parse>(syntax: &mut T, tokens: &TokenStream) {
        if let Ok(changed) = syn::parse2(tokens.clone()) {
            *syntax = changed;
        }
    }
    match &mut tree[id].kind {
        Kind::Impl(header) => update(header, &tokens),
        Kind::Alias(alias) => update(alias, &tokens),
        _ => {}
    }
    tree[id].tokens = tokens;
}

fn refuse(tree: &mut Tree, id: NodeId, line: usize, problem: &Error) {
    let refusal = tree[id]
        .origin
        .at_line(line)
        .diagnostic(problem)
        .with_edit("write what the macro generates here")
        .with(Remedy::NameProvidingSite);
    tree.refusals.entry(id).or_insert(refusal);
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
