//! Reads the binary, and each crate that it mentions, into one [`Tree`].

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
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};
use cargo_metadata::{BuildScript, Edition};
use editions::{lints_into, Migration};
use itertools::Itertools;
use proc_macro2::TokenStream;
use proc_macros::Entry;
use project::cargo::{BuildOutput, Checks, CrateId, Goal, Graph, Project, Supply, HOST_PLATFORM};
use project::origin::{identity_of, Origin};

use self::expand::Call;
use self::modules::Folder;
use self::procedural::Procedures;
use crate::environment::Environment;
use crate::tree::{Kind, LoadedCrate, Node, NodeId, Reach, Tree};

/// Loads `graph` as code of the given edition.
pub fn load(project: &Project, graph: &Graph, edition: Edition) -> Result<Tree> {
    let mut loader = Loader {
        project,
        graph,
        edition,
        scripts: Checks::default(),
        lints: Checks::default(),
        tree: Tree::default(),
        calls: Vec::new(),
        exporting: Vec::new(),
        procedures: Procedures::new(project, graph),
    };
    loader.load_crate(CrateId::BINARY)?;
    loader.expand_calls()?;
    // What a body's macros write may name a crate that nothing else does.
    while loader.expand_bodies() {
        loader.expand_calls()?;
    }
    loader.erase_marks();
    Ok(loader.tree)
}

struct Loader<'a> {
    project: &'a Project,
    graph: &'a Graph<'a>,
    edition: Edition,
    /// Cargo's reports, each fetched only if some crate needs it.
    scripts: Checks,
    lints: Checks,
    tree: Tree,
    /// Macro calls that have yet to be expanded.
    calls: Vec<Call>,
    /// Functions that may export a macro.
    exporting: Vec<(NodeId, Place)>,
    procedures: Procedures<'a>,
}

/// Where the items being read belong.
#[derive(Clone)]
struct Place {
    krate: CrateId,
    module: NodeId,
    parent: NodeId,
    /// The file being read, after the files that led to it.
    files: Rc<[Arc<Path>]>,
    folder: Folder,
    /// Inside an expansion: the line of the outermost call, and how many calls deep this is.
    expansion: Option<(usize, usize)>,
}

impl Place {
    fn origin(&self, span: proc_macro2::Span) -> Origin {
        Origin {
            file: self.files[self.files.len() - 1].clone(),
            line: self.expansion.map_or(span.start().line, |(line, _)| line),
        }
    }

    fn under(&self, parent: NodeId) -> Self {
        Self {
            parent,
            ..self.clone()
        }
    }
}

impl Loader<'_> {
    /// Loads every dependency whose name occurs in the source so far. Skipping the rest keeps a
    /// long list of unused dependencies free.
    fn load_mentioned_crates(&mut self) -> Result<()> {
        loop {
            let loaded = self.tree.crates.keys();
            let mut externs = loaded.flat_map(|&id| &self.graph[id].externs);
            let next = externs.find(|&(name, id)| {
                self.graph[*id].supply != Supply::Site
                    && !self.tree.crates.contains_key(id)
                    && self.tree.words.contains(name)
            });
            let Some((name, &id)) = next else {
                return Ok(());
            };
            if let Err(problem) = self.load_crate(id) {
                self.postpone(problem, name, id)?;
            }
        }
    }

    /// Makes a crate that could not be read an obstacle, since its name may be a mere variable's.
    fn postpone(&mut self, problem: anyhow::Error, name: &str, id: CrateId) -> Result<()> {
        let mut macro_uses = self.tree.crates.values().flat_map(|it| &it.macro_uses);
        let is_used_unseen = macro_uses.any(|(used, _)| used == name);
        let Some(root) = self
            .tree
            .crates
            .get(&id)
            .filter(|_| !is_used_unseen)
            .map(|it| it.root)
        else {
            return Err(problem);
        };
        // A glob of it then counts as a use.
        self.tree.scope_mut(root).has_unknown_names = true;
        self.tree.obstacles.insert(root, problem.into());
        Ok(())
    }

    fn load_crate(&mut self, id: CrateId) -> Result<()> {
        let krate = &self.graph[id];
        let environment = Rc::new(self.environment_of(id)?);
        let file: Arc<Path> = identity_of(krate.target.src_path.as_ref()).into();
        let root = self.tree.next_id();
        self.tree.push(Node {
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
            environment: environment.clone(),
            extern_aliases: HashMap::new(),
            macro_uses: Vec::new(),
        };
        self.tree.crates.insert(id, loaded);

        let tokens = match krate.supply {
            Supply::Stub(text) => environment.lex(text, &file)?,
            Supply::Unread => {
                self.tree.scope_mut(root).has_unknown_names = true;
                return Ok(());
            }
            Supply::ProceduralMacro => {
                let entries = self.procedures.catalogue.of(id);
                entries
                    .iter()
                    .unique_by(|it| &it.name)
                    .map(Entry::stand_in)
                    .collect()
            }
            _ => environment.read_source(&file)?,
        };
        let source = modules::parse_file(tokens, &file)?;
        let attributes = &source.attrs;
        self.tree[root].tokens = quote::quote!(#(#attributes)*);
        if super::environment::is_disabled(&self.tree[root].tokens) {
            self.tree[root].tokens = TokenStream::new();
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
        self.add_items(source.items, &place)
    }

    fn environment_of(&self, id: CrateId) -> Result<Environment> {
        let krate = &self.graph[id];
        let is_real = krate.supply == Supply::Source;
        let mut migration = Migration::default();
        if is_real && krate.target.edition < self.edition {
            let goal = Goal::Migration {
                into: self.edition,
                lints: &lints_into(self.edition),
            };
            let ask_cargo = || self.lints.of(self.project, self.graph, goal, id);
            migration = Migration::of(self.project, krate, self.edition, ask_cargo)?;
        }
        let has_script = is_real && krate.package.targets.iter().any(|t| t.is_custom_build());
        let script = has_script.then(|| self.script_of(id)).transpose()?;
        Ok(Environment::of(krate, script.as_ref(), migration))
    }

    /// What the package's build script reported when it ran for the program.
    fn script_of(&self, id: CrateId) -> Result<BuildScript> {
        let (project, graph, package) = (self.project, self.graph, self.graph[id].package);
        let runs_in = |report: &BuildOutput| {
            let runs = report
                .scripts
                .iter()
                .filter(|run| run.package_id == package.id);
            runs.cloned().collect::<Vec<_>>()
        };
        let mut runs = runs_in(&*match self.lints.known(id) {
            Some(lints) => lints,
            None => self.scripts.of(project, graph, Goal::BuildScripts, id)?,
        });
        // It also ran, with other features, for somebody's build script.
        if runs.len() > 1 {
            runs = runs_in(&BuildOutput::of(
                project,
                graph,
                Goal::BuildScriptsApart,
                id,
            )?);
            runs.retain(|run| run.out_dir.iter().any(|folder| folder == HOST_PLATFORM));
        }
        runs.pop().with_context(|| {
            format!(
                "cargo did not run the build script of `{}` for this platform",
                package.name
            )
        })
    }

    fn environment(&self, place: &Place) -> Rc<Environment> {
        self.tree.crates[&place.krate].environment.clone()
    }
}
