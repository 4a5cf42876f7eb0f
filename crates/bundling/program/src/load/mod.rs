//! Reads the binary, and each crate that it mentions, into one [`Tree`].

mod builder;
mod definitions;
mod disabled;
mod expand;
#[cfg(test)]
pub mod fixture;
mod imports;
mod items;
mod modules;
mod nested_exports;
mod procedural;
mod reports;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::{bail, Result};
use cargo_metadata::Edition;
use itertools::Itertools;
use proc_macro2::TokenStream;
use proc_macros::Entry;
use project::cargo::{CrateId, Graph, Project, Supply};
use project::origin::{identity_of, Origin};

use self::builder::{Builder, Place};
use self::expand::{definition_of, expand, leave_unexpanded, Call};
use self::modules::Folder;
use self::procedural::{Catalogue, Procedures};
use self::reports::Reports;
use crate::environment::{is_disabled, Environment};
use crate::resolve::Globs;
use crate::tree::{Kind, LoadedCrate, Node, Reach, Tree};

/// How to load a program.
pub struct Choices {
    /// The edition that all of it is read as.
    pub edition: Edition,
    /// The `macro_rules!` whose calls are expanded even inside bodies, by name.
    pub written_out: BTreeSet<String>,
    /// No bundle can hold a table of more tokens, or an included file of more bytes, so those are
    /// not read.
    pub max_piece_size: usize,
}

/// What cargo tells rustc about each loaded crate.
pub type Environments = BTreeMap<CrateId, Environment>;

/// Reads the binary of `graph`, and each crate that it mentions.
pub fn load(project: &Project, graph: &Graph, choices: &Choices) -> Result<(Tree, Environments)> {
    let catalogue = Catalogue::of_graph(graph);
    let mut loader = Loader {
        graph,
        builder: Builder::new(graph, &catalogue),
        reports: Reports::new(project, graph, choices),
        procedures: Procedures::new(project, graph, &catalogue, &choices.written_out),
    };
    loader.load_crate(CrateId::BINARY)?;
    loader.expand_calls()?;
    // What a body's macros write may name a crate that nothing else does.
    while loader.procedures.expand_bodies(&mut loader.builder) {
        loader.expand_calls()?;
    }
    loader.refuse_cut_tables()?;
    loader.procedures.finish(&mut loader.builder.tree);
    Ok((loader.builder.tree, loader.builder.environments))
}

struct Loader<'a> {
    graph: &'a Graph<'a>,
    builder: Builder<'a>,
    reports: Reports<'a>,
    procedures: Procedures<'a>,
}

impl Loader<'_> {
    /// Loads every dependency whose name occurs in the source so far. Skipping the rest keeps a
    /// long list of unused dependencies free.
    fn load_mentioned_crates(&mut self) -> Result<()> {
        loop {
            let loaded = self.builder.tree.crates.keys();
            let mut externs = loaded.flat_map(|&id| &self.graph[id].externs);
            let next = externs.find(|&(name, id)| {
                self.graph[*id].supply != Supply::Site
                    && !self.builder.tree.crates.contains_key(id)
                    && self.builder.tree.words.contains(name)
            });
            let Some((name, &id)) = next else {
                return Ok(());
            };
            if let Err(problem) = self.load_crate(id) {
                self.postpone(problem, name, id)?;
            }
        }
    }

    /// Refuses a crate that could not be read only if it is kept, since its name may be a mere variable's.
    fn postpone(&mut self, problem: anyhow::Error, name: &str, id: CrateId) -> Result<()> {
        let mut macro_uses = self
            .builder
            .tree
            .crates
            .values()
            .flat_map(|it| &it.macro_uses);
        let is_used_unseen = macro_uses.any(|(used, _)| used == name);
        let Some(root) = self
            .builder
            .tree
            .crates
            .get(&id)
            .filter(|_| !is_used_unseen)
            .map(|it| it.root)
        else {
            return Err(problem);
        };
        // A glob of it then counts as a use.
        self.builder.tree.scope_mut(root).has_unknown_names = true;
        self.builder.tree.refusals.insert(root, problem.into());
        Ok(())
    }

    fn load_crate(&mut self, id: CrateId) -> Result<()> {
        let krate = &self.graph[id];
        self.builder
            .environments
            .insert(id, self.reports.environment_of(id)?);
        let file: Arc<Path> = identity_of(krate.target.src_path.as_ref()).into();
        let root = self.builder.tree.next_id();
        self.builder.tree.push(Node {
            kind: Kind::Module {
                name: krate.name(),
                has_macro_use: false,
            },
            tokens: TokenStream::new(),
            krate: id,
            module: root,
            parent: None,
            children: Vec::new(),
            origin: Origin {
                file: file.clone(),
                line: 1,
            },
            last_line: 1,
            reach: Reach::Everywhere,
            conditions: TokenStream::new(),
            is_generated: false,
        });
        let loaded = LoadedCrate {
            root,
            extern_aliases: HashMap::new(),
            macro_uses: Vec::new(),
        };
        self.builder.tree.crates.insert(id, loaded);

        let tokens = match krate.supply {
            Supply::Stub(text) => {
                self.builder.environments[&id]
                    .lex(text.to_owned(), &file)?
                    .tokens
            }
            Supply::Unread => {
                self.builder.tree.scope_mut(root).has_unknown_names = true;
                return Ok(());
            }
            Supply::ProceduralMacro => {
                let entries = self.builder.catalogue.of(id);
                entries
                    .iter()
                    .unique_by(|it| &it.name)
                    .map(Entry::stand_in)
                    .collect()
            }
            _ => self.builder.read(id, krate.target.src_path.as_ref())?,
        };
        let source = modules::parse_file(tokens, &file)?;
        let attributes = &source.attrs;
        self.builder.tree[root].tokens = quote::quote!(#(#attributes)*);
        if is_disabled(&self.builder.tree[root].tokens) {
            self.builder.tree[root].tokens = TokenStream::new();
            return Ok(());
        }
        let place = Place {
            krate: id,
            module: root,
            parent: root,
            folder: Folder::beside(krate.target.src_path.as_ref()),
            files: [file].into(),
            expansion: None,
        };
        items::add_items(&mut self.builder, source.items, &place)
    }

    /// Goes round until nothing changes, since an expansion can define or import another's macro.
    fn expand_calls(&mut self) -> Result<()> {
        loop {
            self.load_mentioned_crates()?;
            let (builder, procedures) = (&mut self.builder, &mut self.procedures);
            let size = builder.tree.next_id();
            while let Some((id, place)) = builder.exporting.pop() {
                nested_exports::lift_exports(builder, id, &place)?;
            }
            let globs = Globs::of(&builder.tree, self.graph);
            procedures.find_suspects(builder);
            procedures.expand_attributed(builder, &globs)?;
            let mut waiting = Vec::new();
            // In source order and depth first, as a definition may shadow an earlier one.
            let mut stack: Vec<Call> = builder.calls.drain(..).rev().collect();
            while let Some(call) = stack.pop() {
                if !procedures.expand_call(builder, &call, &globs)? {
                    match definition_of(builder, &call, &globs) {
                        Some(definition) => expand(builder, procedures, call, definition)?,
                        None => waiting.push(call),
                    }
                }
                stack.extend(builder.calls.drain(..).rev());
            }
            builder.calls = waiting;
            if builder.tree.next_id() == size && !procedures.release_attributed(builder)? {
                break;
            }
        }
        for call in std::mem::take(&mut self.builder.calls) {
            leave_unexpanded(&mut self.builder, &call);
        }
        Ok(())
    }

    /// A table that was not read is harmless in an item that is pruned. Where a macro could have
    /// passed it on, nobody knows which item that is.
    fn refuse_cut_tables(&mut self) -> Result<()> {
        let Builder {
            tree,
            environments,
            cut_tables,
            ..
        } = &mut self.builder;
        for (table, id) in cut_tables
            .iter()
            .cartesian_product(tree.ids().collect_vec())
        {
            let node = &tree[id];
            if node.origin.file != table.file
                || !(node.origin.line..=node.last_line).contains(&table.line)
            {
                continue;
            }
            let refusal = environments[&node.krate]
                .table_too_large()
                .at(table.clone());
            match node.kind {
                Kind::MacroRules(_) | Kind::Transcription(_) => bail!(refusal),
                Kind::Module { .. } | Kind::Trait | Kind::Impl(_) => {}
                _ => drop(tree.refusals.insert(id, refusal)),
            }
        }
        Ok(())
    }
}
