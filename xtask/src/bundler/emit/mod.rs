//! Lays the kept nodes out as one file: the binary, then a module for each library.

mod attributes;
mod imports;
mod licence;
mod listing;
mod names;
mod print;
mod relocate;
mod spelling;

pub use listing::Listing;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use cargo_metadata::Edition;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use self::licence::{comment, Notices};
use self::listing::Part;
use self::names::Names;
use self::print::{Layout, Printer};
use super::cargo::{CrateId, Graph, Supply};
use super::origin::Origin;
use super::prune::Kept;
use super::resolve::{Extern, Resolver};
use super::tokens::{ident_of, names_in, regroup, trees, Shapes};
use super::tree::{Kind, NodeId, Tree};

pub struct Style {
    pub edition: Edition,
    pub minify: bool,
    /// What `file!()` is relative to.
    pub workspace: PathBuf,
}

/// The bundle, and warnings about what it may do differently.
pub fn emit(resolver: &Resolver, kept: &Kept, style: Style) -> Result<(Listing, Vec<String>)> {
    let tree = resolver.tree;
    let emitter = Emitter {
        tree,
        graph: resolver.graph,
        resolver,
        kept,
        names: Names::choose(resolver),
        printer: Printer::default(),
        stringifying_macros: stringifying_macros(tree, kept),
        warnings: RefCell::default(),
        edition: style.edition,
        minify: style.minify,
        workspace: style.workspace,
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
    names: Names<'a>,
    printer: Printer,
    stringifying_macros: HashSet<String>,
    warnings: RefCell<BTreeSet<String>>,
    edition: Edition,
    minify: bool,
    workspace: PathBuf,
}

impl Emitter<'_> {
    fn warn(&self, origin: &Origin, warning: &str) {
        self.warnings
            .borrow_mut()
            .insert(format!("{origin}: {warning}"));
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
        self.minify && !self.is_solution(id)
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

    fn write_header(&self, listing: &mut Listing) -> Result<()> {
        let root = self.tree.root_of(CrateId::BINARY);
        let (name, edition) = (self.graph.binary.name(), self.edition);
        let title = comment(&format!(
            "{name}, bundled by xtask for Rust edition {edition}."
        ));
        self.push(root, title, listing);

        let own = self.relocate(root, &self.tree[root].tokens)?;
        let roots = self
            .kept_crates()
            .map(|id| &self.tree[self.tree.root_of(id)].tokens);
        let hoisted = attributes::hoisted(roots);
        let is_migrated = |id| self.graph[id].target.edition < edition;
        // Edition 2024 only turns this lint into an error; the code means what it did.
        let static_mut_refs = (edition >= Edition::E2024 && self.kept_crates().any(is_migrated))
            .then(|| quote!(, static_mut_refs));
        let externs = self.root_externs();
        let header = quote!(#own #hoisted #![allow(dead_code, unused_imports, unused_macros #static_mut_refs)] #externs);
        self.write(root, header, 0, listing)
    }

    /// `#[macro_use] extern crate` works only at the root, so the judge's crates are declared there.
    fn root_externs(&self) -> TokenStream {
        let mut with_macros = BTreeSet::new();
        for krate in self.kept_crates() {
            for (name, _) in &self.tree.crates[&krate].macro_uses {
                if let Some(Extern::Crate(id)) = self.resolver.extern_named(krate, name) {
                    with_macros.extend(
                        (self.graph[id].supply == Supply::Site).then(|| self.graph[id].name()),
                    );
                }
            }
        }
        let plain = self.names.root_externs.borrow();
        let plain = plain
            .difference(&with_macros)
            .filter(|name| *name != "std")
            .map(|name| ident_of(name));
        let with_macros = with_macros.iter().map(|name| ident_of(name));
        quote!(#(pub extern crate #plain;)* #(#[macro_use] pub extern crate #with_macros;)*)
    }

    fn write_library(
        &self,
        id: CrateId,
        notices: &mut Notices,
        listing: &mut Listing,
    ) -> Result<()> {
        let (krate, root) = (&self.graph[id], self.tree.root_of(id));
        let (heading, lints) = match krate.supply {
            Supply::Stub(_) => (
                comment(&format!(
                    "A stand-in for {} that does nothing.",
                    krate.name()
                )),
                None,
            ),
            _ if krate.is_local() => (String::new(), None),
            _ => (notices.of(krate.package), Some(quote!(#[allow(warnings)]))),
        };
        self.push(root, format!("\n{heading}"), listing);
        let platform = self.names.platform_of(id);
        let attributes = self.relocate(root, &self.tree[root].tokens)?;
        let name = self.names.module_of(id).map(ident_of);
        let shell = quote!(#platform #lints pub mod #name { #attributes });
        self.write_module(root, shell, 0, listing)
    }

    /// A library's modules are not indented: they read as their own files do, and save a tenth of
    /// their bytes. Their closing braces are labelled instead.
    fn write_module(
        &self,
        id: NodeId,
        shell: TokenStream,
        depth: usize,
        listing: &mut Listing,
    ) -> Result<()> {
        let text = self.print(id, filled(&shell, quote!(contents!();)), depth)?;
        let (opening, closing) = text.rsplit_once("contents!();").unwrap_or((&text, ""));
        self.push(id, format!("{}\n", opening.trim_end()), listing);
        let is_indented = self.is_solution(id);
        self.write_contents(id, depth + usize::from(is_indented), listing)?;
        let closing = match is_indented || self.minify {
            true => closing.trim_start_matches('\n').to_owned(),
            false => format!("}} // {}\n", self.tree.module_path(id)),
        };
        self.push(id, closing, listing);
        Ok(())
    }

    fn write_contents(&self, module: NodeId, depth: usize, listing: &mut Listing) -> Result<()> {
        let start = listing.parts.len();
        self.write(module, self.added_imports(module), depth, listing)?;
        let mut follows_import = true;
        for id in self.solution_first(self.kept_children(module)) {
            let is_import = matches!(self.tree[id].kind, Kind::Use);
            let is_first =
                listing.parts.len() == start && module != self.tree.root_of(CrateId::BINARY);
            let is_packed = is_first || is_import && follows_import || self.is_minified(id);
            if !is_packed {
                self.push(module, "\n".to_owned(), listing);
            }
            follows_import = is_import;
            match self.tree[id].kind {
                Kind::Module { .. } => {
                    let shell = self.relocate(id, &self.tree[id].tokens)?;
                    self.write_module(id, shell, depth, listing)?;
                }
                _ => self.write(id, self.tokens_of(id)?, depth, listing)?,
            }
        }
        Ok(())
    }

    /// Moves the solution's module to the front, unless it would pass a macro that it may need.
    fn solution_first(&self, mut items: Vec<NodeId>) -> Vec<NodeId> {
        let affects_macros = |&id: &NodeId| {
            matches!(
                self.tree[id].kind,
                Kind::MacroRules(_)
                    | Kind::Expanded(_)
                    | Kind::Opaque
                    | Kind::Module {
                        has_macro_use: true,
                        ..
                    }
            )
        };
        let solution = items.iter().position(|&id| self.is_solution(id));
        if let Some(at) = solution.filter(|&at| !items[..=at].iter().any(affects_macros)) {
            items[..=at].rotate_right(1);
        }
        items
    }

    /// What the bundle has of a node's children, with calls written out where they have to be.
    fn kept_children(&self, parent: NodeId) -> Vec<NodeId> {
        let kept = self.tree[parent]
            .children
            .iter()
            .filter(|&&id| self.kept.contains(id));
        let written = kept.flat_map(|&id| match self.tree[id].kind {
            Kind::Expanded(_) if !self.kept.calls_as_written.contains(&id) => {
                self.kept_children(id)
            }
            _ => vec![id],
        });
        written.collect()
    }

    fn tokens_of(&self, id: NodeId) -> Result<TokenStream> {
        let node = &self.tree[id];
        match &node.kind {
            Kind::Use => self.kept_imports(id),
            Kind::MacroRules(definition) => {
                let is_hidden =
                    |other| self.kept.contains(other) && self.names.exported_name(other).is_none();
                let mut earlier = self.resolver.macros_above(id, &definition.name).into_iter();
                if self.names.exported_name(id).is_some() && earlier.any(is_hidden) {
                    let problem = "this exported macro shadows a private macro of the same name";
                    return Err(node.origin.refusal(problem, "rename one of the two"));
                }
                self.relocate_definition(id)
            }
            Kind::Trait | Kind::Impl(_) => {
                let members = self
                    .kept_children(id)
                    .into_iter()
                    .map(|id| self.tokens_of(id));
                Ok(filled(
                    &self.relocate(id, &node.tokens)?,
                    members.collect::<Result<_>>()?,
                ))
            }
            _ => self.relocate(id, &node.tokens),
        }
    }

    fn write(
        &self,
        id: NodeId,
        code: TokenStream,
        depth: usize,
        listing: &mut Listing,
    ) -> Result<()> {
        self.push(id, self.print(id, code, depth)?, listing);
        Ok(())
    }

    fn print(&self, id: NodeId, code: TokenStream, depth: usize) -> Result<String> {
        let layout = match self.is_minified(id) {
            true => Layout::Minified,
            false => Layout::Pretty { depth },
        };
        self.printer.print(code, layout).map_err(|error| {
            let problem =
                format!("this item does not parse once it is moved into the bundle: {error}");
            self.tree[id]
                .origin
                .refusal(problem, "simplify the macro calls in it")
        })
    }

    fn push(&self, id: NodeId, text: String, listing: &mut Listing) {
        let node = &self.tree[id];
        let module = if self.tree.is_module(id) {
            id
        } else {
            node.module
        };
        listing.parts.extend((!text.is_empty()).then(|| Part {
            text,
            krate: node.krate,
            module: self.tree.module_path(module),
            origin: node.origin.clone(),
        }));
    }
}

/// `shell`, which ends in braces, with `contents` added inside them.
fn filled(shell: &TokenStream, contents: TokenStream) -> TokenStream {
    let mut level: Vec<TokenTree> = trees(shell);
    let last = level.len().wrapping_sub(1);
    if let Some(braces) = level.group(last) {
        level[last] = regroup(
            braces,
            braces.stream().into_iter().chain(contents).collect(),
        );
    }
    level.into_iter().collect()
}

/// The kept macros that call `stringify!`, themselves or through others.
fn stringifying_macros(tree: &Tree, kept: &Kept) -> HashSet<String> {
    let definitions = tree
        .macros
        .iter()
        .flat_map(|(name, all)| all.iter().map(move |&id| (name, id)));
    let kept = definitions.filter(|&(_, id)| kept.contains(id));
    let words: Vec<_> = kept
        .map(|(name, id)| (name, names_in(&tree[id].tokens)))
        .collect();
    let mut found = HashSet::from(["stringify".to_owned()]);
    while let Some((name, _)) = words.iter().find(|(name, words)| {
        !found.contains(*name) && words.iter().any(|word| found.contains(word))
    }) {
        found.insert(name.to_string());
    }
    found
}
