//! Lays the relocated code out as one file: the solution, then a module for each library. It chooses
//! only the order, the white space and the comments.

mod listing;
mod remarks;
mod title;

pub use listing::{Listing, Part};
pub use title::program_in_title;

use std::collections::{HashMap, HashSet};

use cargo_metadata::Edition;
use proc_macro2::{TokenStream, TokenTree};
use program::resolve::Resolver;
use program::tree::{Kind, NodeId, Tree};
use project::cargo::CrateId;
use project::Diagnostic;
use prune::Kept;
use quote::quote;
use syntax::print::{print, Layout, Printed};
use syntax::tokens::{anywhere, regroup, trees, Shapes};

use self::remarks::Remarks;
use crate::relocate::Relocated;
use crate::solution::is_solution;

pub struct Style {
    pub edition: Edition,
    pub minify: bool,
    /// The comment above each library.
    pub headings: HashMap<CrateId, String>,
}

pub fn emit(
    resolver: &Resolver,
    kept: &Kept,
    relocated: &Relocated,
    style: &Style,
) -> Result<Listing, Diagnostic> {
    let tree = resolver.tree;
    let mut emitter = Emitter {
        tree,
        resolver,
        kept,
        relocated,
        minify: style.minify,
        stringifying_macros: tree.macros_leading_to("stringify", |id| kept.contains(id)),
        remarks: Remarks::new(tree),
        listing: Listing::default(),
    };
    let root = tree.root_of(CrateId::BINARY);
    emitter.write_text(
        root,
        title::title(&resolver.graph.binary.description(), style.edition),
    );
    emitter.write_formatted(root, relocated.code[&root].clone(), 0)?;
    let mut listing = std::mem::take(&mut emitter.listing);

    emitter.write_contents(root, 0)?;
    let mut first = std::mem::take(&mut emitter.listing);
    for library in kept
        .crates(tree)
        .into_iter()
        .filter(|&id| id != CrateId::BINARY)
    {
        emitter.write_text(
            tree.root_of(library),
            format!("\n{}", style.headings[&library]),
        );
        emitter.write_module(tree.root_of(library), 0)?;
    }
    if emitter.solution_hides_a_macro_from(&emitter.listing.text()) {
        std::mem::swap(&mut first, &mut emitter.listing);
    }
    listing
        .parts
        .extend(first.parts.into_iter().chain(emitter.listing.parts));
    Ok(listing)
}

struct Emitter<'a> {
    tree: &'a Tree,
    resolver: &'a Resolver<'a>,
    kept: &'a Kept,
    relocated: &'a Relocated,
    minify: bool,
    stringifying_macros: HashSet<String>,
    remarks: Remarks<'a>,
    listing: Listing,
}

impl Emitter<'_> {
    fn is_solution(&self, id: NodeId) -> bool {
        is_solution(self.resolver, id)
    }

    fn is_minified(&self, id: NodeId) -> bool {
        self.minify && !self.is_solution(id)
    }

    /// A `macro_rules!` in the binary's root would stay in scope in the libraries below it.
    fn solution_hides_a_macro_from(&self, libraries: &str) -> bool {
        let root = self.tree.root_of(CrateId::BINARY);
        self.tree.macros.iter().any(|(name, definitions)| {
            let reaches_root =
                |&id: &NodeId| self.kept.contains(id) && self.resolver.extent_of(id) == root;
            definitions.iter().any(reaches_root) && libraries.contains(&format!("{name}!"))
        })
    }

    /// A library's modules are not indented: they read as their own files do, and save a tenth of
    /// their bytes. Their closing braces are labelled instead.
    fn write_module(&mut self, id: NodeId, depth: usize) -> Result<(), Diagnostic> {
        let shell = filled(&self.relocated.code[&id], quote!(contents!();));
        let text = self.print(id, shell, depth, false)?.text;
        let (opening, closing) = text.rsplit_once("contents!();").unwrap_or((&text, ""));
        self.write_text(id, format!("{}\n", opening.trim_end()));
        let is_indented = self.is_solution(id);
        self.write_contents(id, depth + usize::from(is_indented))?;
        if is_indented || self.minify {
            self.write_text(id, closing.trim_start_matches('\n').to_owned());
        } else {
            self.write_text(id, format!("}} // {}\n", self.tree.module_path(id)));
        }
        Ok(())
    }

    fn write_contents(&mut self, module: NodeId, depth: usize) -> Result<(), Diagnostic> {
        let tree = self.tree;
        let start = self.listing.parts.len();
        self.write_formatted(module, self.relocated.added_imports[&module].clone(), depth)?;
        let mut follows_import = true;
        for id in self.solution_first(self.kept.children_of(tree, module)) {
            let is_import = matches!(tree[id].kind, Kind::Use);
            let is_first =
                self.listing.parts.len() == start && module != tree.root_of(CrateId::BINARY);
            let is_packed = is_first || is_import && follows_import || self.is_minified(id);
            if !is_packed {
                self.write_text(module, "\n".to_owned());
            }
            follows_import = is_import;
            self.write_item(id, depth)?;
        }
        let node = &tree[module];
        if let Some(&last) = node.children.last() {
            let has_own_file = node.parent.is_none() || tree[last].origin.file != node.origin.file;
            if has_own_file && self.is_solution(last) {
                let comments = self.remarks.take_below(last, depth);
                self.write_text(last, comments);
            }
        }
        Ok(())
    }

    /// Moves the solution's module to the front, unless it would pass a macro that it may need.
    fn solution_first(&self, mut items: Vec<NodeId>) -> Vec<NodeId> {
        let affects_macros = |&id: &NodeId| match self.tree[id].kind {
            Kind::MacroRules(_) | Kind::Transcription(_) | Kind::Opaque => true,
            Kind::Module { has_macro_use, .. } => has_macro_use,
            _ => false,
        };
        if let Some(at) = items.iter().position(|&id| self.is_solution(id)) {
            if !items[..=at].iter().any(affects_macros) {
                items[..=at].rotate_right(1);
            }
        }
        items
    }

    fn write_item(&mut self, id: NodeId, depth: usize) -> Result<(), Diagnostic> {
        let (tree, node) = (self.tree, &self.tree[id]);
        let mut code = self.relocated.code[&id].clone();
        let mut is_as_written =
            !node.is_generated && !matches!(node.kind, Kind::Use) || tree.is_module(id);
        if matches!(node.kind, Kind::Trait | Kind::Impl(_)) {
            let members = self.kept.children_of(tree, id);
            is_as_written &= members.iter().all(|&id| !tree[id].is_generated);
            code = filled(
                &code,
                members
                    .iter()
                    .map(|id| self.relocated.code[id].clone())
                    .collect(),
            );
        }
        let comments = if self.is_solution(id) {
            self.remarks.take_above(id, is_as_written, depth)
        } else {
            self.remarks
                .take_notices(id, self.kept, self.resolver.graph[node.krate].is_local())
        };
        self.write_text(id, comments);
        if tree.is_module(id) {
            return self.write_module(id, depth);
        }
        let printed = self.print(id, code.clone(), depth, is_as_written)?;
        self.write(id, printed, code);
        Ok(())
    }

    /// Writes code that has no layout of its own, such as added imports.
    fn write_formatted(
        &mut self,
        id: NodeId,
        code: TokenStream,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let printed = self.print(id, code.clone(), depth, false)?;
        self.write(id, printed, code);
        Ok(())
    }

    fn print(
        &mut self,
        id: NodeId,
        code: TokenStream,
        depth: usize,
        is_as_written: bool,
    ) -> Result<Printed, Diagnostic> {
        let is_solution = self.is_solution(id);
        let layout = if self.is_minified(id) {
            Layout::Minified
        } else if !is_as_written {
            Layout::Formatted { depth }
        } else {
            let comments = if is_solution {
                Some(self.remarks.around(id))
            } else {
                None
            };
            Layout::AsWritten { depth, comments }
        };
        // Tabs save a tenth of a library's bytes; but a string's own lines have to stay as they are.
        let takes_tabs = !is_solution && !anywhere(&code, is_multiline_literal);
        let mut printed = print(code, layout, &self.stringifying_macros).map_err(|error| {
            let problem = format!(
                "this item cannot be printed, which is probably the bundler's fault: {error}"
            );
            self.tree[id]
                .origin
                .diagnostic(problem)
                .with_edit("simplify the macro calls in it")
        })?;
        if takes_tabs {
            printed.text = with_tabs(&printed.text);
        }
        Ok(printed)
    }

    fn write_text(&mut self, id: NodeId, text: String) {
        let source_lines = Vec::new();
        self.write(id, Printed { text, source_lines }, TokenStream::new());
    }

    fn write(&mut self, id: NodeId, printed: Printed, code: TokenStream) {
        if printed.text.is_empty() {
            return;
        }
        let node = &self.tree[id];
        let module = if self.tree.is_module(id) {
            id
        } else {
            node.module
        };
        self.listing.parts.push(Part {
            text: printed.text,
            node: id,
            code,
            source_lines: printed.source_lines,
            krate: node.krate,
            module: self.tree.module_path(module),
            origin: node.origin.clone(),
        });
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
