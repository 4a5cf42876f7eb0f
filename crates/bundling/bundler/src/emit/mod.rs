//! Lays the kept nodes out as one file: the binary, then a module for each library.

mod attributes;
mod differences;
mod header;
mod imports;
mod licence;
mod listing;
mod modules;
mod names;
mod relocate;
mod remarks;

pub use header::program_in_title;
pub use listing::{Listing, Part};

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use cargo_metadata::Edition;
use proc_macro2::{TokenStream, TokenTree};
use program::resolve::Resolver;
use program::tree::{Kind, NodeId, Tree};
use project::cargo::{CrateId, Graph};
use project::origin::Origin;
use prune::Kept;
use syntax::print::Layout;
use syntax::tokens::anywhere;

use self::licence::Notices;
use self::names::Names;
use self::remarks::Remarks;

pub struct OutputSettings {
    pub edition: Edition,
    pub minify: bool,
    /// What `file!()` is relative to.
    pub workspace: PathBuf,
}

/// The bundle, and warnings about what it may do differently.
pub fn emit(
    resolver: &Resolver,
    kept: &Kept,
    rewritten: &HashMap<NodeId, TokenStream>,
    settings: &OutputSettings,
) -> Result<(Listing, Vec<String>)> {
    let tree = resolver.tree;
    let emitter = Emitter {
        tree,
        graph: resolver.graph,
        resolver,
        kept,
        rewritten,
        names: Names::choose(resolver),
        remarks: RefCell::default(),
        stringifying_macros: tree.macros_leading_to("stringify", |id| kept.contains(id)),
        warnings: RefCell::default(),
        settings,
    };
    let mut solution = Listing::default();
    emitter.write_contents(tree.root_of(CrateId::BINARY), 0, &mut solution)?;
    let mut libraries = Listing::default();
    let mut notices = Notices::default();
    for krate in emitter.kept_crates().filter(|&id| id != CrateId::BINARY) {
        emitter.write_library(krate, &mut notices, &mut libraries)?;
    }

    let mut listing = Listing::default();
    emitter.write_header(&mut listing)?;
    let order = match emitter.solution_hides_a_macro_from(&libraries) {
        true => [libraries, solution],
        false => [solution, libraries],
    };
    listing
        .parts
        .extend(order.into_iter().flat_map(|it| it.parts));
    Ok((listing, emitter.warnings.into_inner().into_iter().collect()))
}

struct Emitter<'a> {
    tree: &'a Tree,
    graph: &'a Graph<'a>,
    resolver: &'a Resolver<'a>,
    kept: &'a Kept,
    /// The items that had to change for the bundle's edition.
    rewritten: &'a HashMap<NodeId, TokenStream>,
    names: Names<'a>,
    remarks: RefCell<Remarks>,
    stringifying_macros: HashSet<String>,
    warnings: RefCell<BTreeSet<String>>,
    settings: &'a OutputSettings,
}

impl Emitter<'_> {
    fn warn(&self, origin: &Origin, warning: &str) {
        self.warnings
            .borrow_mut()
            .insert(format!("{origin}: {warning}"));
    }

    fn code_of(&self, id: NodeId) -> &TokenStream {
        let changed = self.rewritten.get(&id).or(self.kept.cut_macros.get(&id));
        changed.unwrap_or(&self.tree[id].tokens)
    }

    fn may_stringify(&self, macro_name: &str) -> bool {
        self.stringifying_macros.contains(macro_name)
    }

    fn kept_crates(&self) -> impl Iterator<Item = CrateId> + '_ {
        let crates = self.tree.crates.iter();
        crates
            .filter(|(_, krate)| self.kept.contains(krate.root))
            .map(|(&id, _)| id)
    }

    /// The solution is the binary, plus the module of its own package's library that has its name.
    fn is_solution(&self, id: NodeId) -> bool {
        let krate = self.tree[id].krate;
        let binary = &self.graph[CrateId::BINARY];
        let has_its_name = |id| matches!(&self.tree[id].kind, Kind::Module { name, .. } if *name == binary.name() && self.tree[id].parent.is_some());
        krate == CrateId::BINARY
            || self.graph[krate].package.id == binary.package.id
                && self.tree.ancestry(id).any(has_its_name)
    }

    fn is_minified(&self, id: NodeId) -> bool {
        self.settings.minify && !self.is_solution(id)
    }

    /// A `macro_rules!` in the binary's root would stay in scope in the libraries below it.
    fn solution_hides_a_macro_from(&self, libraries: &Listing) -> bool {
        let (root, text) = (self.tree.root_of(CrateId::BINARY), libraries.text());
        self.tree.macros.iter().any(|(name, definitions)| {
            let reaches_root =
                |&id: &NodeId| self.kept.contains(id) && self.resolver.extent_of(id) == root;
            definitions.iter().any(reaches_root) && text.contains(&format!("{name}!"))
        })
    }

    /// Writes code that nobody wrote.
    fn write(
        &self,
        id: NodeId,
        code: TokenStream,
        depth: usize,
        listing: &mut Listing,
    ) -> Result<()> {
        let text = self.print(id, code.clone(), Layout::Formatted { depth })?;
        self.push_item(id, text, code, listing);
        Ok(())
    }

    fn print(&self, id: NodeId, code: TokenStream, layout: Layout) -> Result<String> {
        let layout = if self.is_minified(id) {
            Layout::Minified
        } else {
            layout
        };
        // Tabs save a tenth of a library's bytes; but a string's own lines have to stay as they are.
        let takes_tabs = !self.is_solution(id) && !anywhere(&code, is_multiline_literal);
        let text = syntax::print::print(code, layout, &self.stringifying_macros);
        let text = text.map(|text| if takes_tabs { with_tabs(&text) } else { text });
        text.map_err(|error| {
            let problem = format!(
                "this item cannot be printed, which is probably the bundler's fault: {error}"
            );
            self.tree[id]
                .origin
                .refusal(problem, "simplify the macro calls in it")
        })
    }

    fn push(&self, id: NodeId, text: String, listing: &mut Listing) {
        self.push_item(id, text, TokenStream::new(), listing);
    }

    fn push_item(&self, id: NodeId, text: String, code: TokenStream, listing: &mut Listing) {
        let node = &self.tree[id];
        let module = if self.tree.is_module(id) {
            id
        } else {
            node.module
        };
        listing.parts.extend((!text.is_empty()).then(|| Part {
            text,
            node: id,
            code,
            krate: node.krate,
            module: self.tree.module_path(module),
            origin: node.origin.clone(),
        }));
    }
}

fn is_multiline_literal(level: &[TokenTree], at: usize) -> bool {
    matches!(&level[at], TokenTree::Literal(it) if it.to_string().contains('\n'))
}

/// `text` with a tab for every four spaces of indentation.
fn with_tabs(text: &str) -> String {
    let mut tabbed = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let rest = line.trim_start_matches("    ");
        tabbed.extend(std::iter::repeat_n('\t', (line.len() - rest.len()) / 4));
        tabbed += rest;
    }
    tabbed
}
