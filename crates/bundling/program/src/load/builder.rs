//! The tree while it grows, with the work that its nodes still wait for.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};
use project::cargo::{CrateId, Graph};
use project::origin::{identity_of, Origin};
use quote::quote;
use syn::Visibility;
use syntax::tokens::{flat_trees, names_in, outer_attributes, stream_of, Shapes};

use super::expand::Call;
use super::modules::Folder;
use super::procedural::{passes_lone_crate, Catalogue};
use super::Environments;
use crate::tree::{Kind, Node, NodeId, Reach, SourceFile, Tree, WritingOut};

pub struct Builder<'a> {
    pub graph: &'a Graph<'a>,
    pub catalogue: &'a Catalogue,
    pub tree: Tree,
    pub environments: Environments,
    /// Macro calls that have yet to be expanded.
    pub calls: Vec<Call>,
    /// Functions that may export a macro.
    pub exporting: Vec<(NodeId, Place)>,
    /// Items that wait, as opaque nodes, for their attributes to resolve.
    pub attributed: Vec<(NodeId, Place)>,
    /// Those of them that are to be added as they are written.
    pub plain: HashSet<NodeId>,
    /// The tables that were too large to be read.
    pub cut_tables: Vec<Origin>,
    /// Whether some library passes a lone `crate` to a macro.
    pub has_lone_crate: bool,
}

/// Where the items being read belong.
#[derive(Clone)]
pub struct Place {
    pub krate: CrateId,
    pub module: NodeId,
    pub parent: NodeId,
    /// The file being read, after the files that led to it.
    pub files: Rc<[Arc<Path>]>,
    pub folder: Folder,
    /// Inside an expansion: the line of the outermost call, and how many calls deep this is.
    pub expansion: Option<(usize, usize)>,
}

impl Place {
    pub fn origin(&self, span: proc_macro2::Span) -> Origin {
        Origin {
            file: self.files[self.files.len() - 1].clone(),
            line: self.expansion.map_or(span.start().line, |(line, _)| line),
        }
    }

    pub fn under(&self, parent: NodeId) -> Self {
        Self {
            parent,
            ..self.clone()
        }
    }
}

impl<'a> Builder<'a> {
    pub fn new(graph: &'a Graph<'a>, catalogue: &'a Catalogue) -> Self {
        Self {
            graph,
            catalogue,
            tree: Tree::default(),
            environments: Environments::new(),
            calls: Vec::new(),
            exporting: Vec::new(),
            attributed: Vec::new(),
            plain: HashSet::new(),
            cut_tables: Vec::new(),
            has_lone_crate: false,
        }
    }

    /// The tokens of one of `krate`'s files.
    pub fn read(&mut self, krate: CrateId, path: &Path) -> Result<TokenStream> {
        let source = self.environments[&krate].read_source(path)?;
        let file: Arc<Path> = identity_of(path).into();
        let tables = source.cut_tables.iter().map(|&line| Origin {
            file: file.clone(),
            line,
        });
        self.cut_tables.extend(tables);
        let read = SourceFile {
            path: path.to_owned(),
            text: source.text,
            before_migration: self.environments[&krate]
                .migration
                .written_text(path)
                .map(str::to_owned),
        };
        self.tree.files.insert(file, read);
        Ok(source.tokens)
    }

    /// Notes on the calls around `place` that the bundle should hold their expansion.
    pub fn prefer_writing_out(&mut self, place: &Place, need: WritingOut) {
        if place.expansion.is_some() {
            self.tree.prefer_writing_out(place.parent, need);
        }
    }

    pub fn add_node(
        &mut self,
        kind: Kind,
        mut tokens: TokenStream,
        visibility: &Visibility,
        place: &Place,
    ) -> NodeId {
        let level = flat_trees(&tokens);
        let is_code = |tree: &&TokenTree| matches!(tree, TokenTree::Ident(_));
        let span_of =
            |tree: Option<&TokenTree>| tree.map_or(proc_macro2::Span::call_site(), TokenTree::span);
        let origin = place.origin(span_of(level.iter().find(is_code)));
        let last_line = match place.expansion {
            Some(_) => origin.line,
            None => span_of(level.last()).end().line,
        };
        let mut words = names_in(&tokens);
        let is_body = matches!(kind, Kind::Item | Kind::Member { .. });
        // An included expression has to be in place before anyone asks what it refers to.
        if is_body && words.iter().any(|w| w == "include") {
            let is_own = |name: &str| self.tree.macros.contains_key(name);
            // What cannot be folded stays, and is refused later if it is kept.
            (tokens, _) =
                self.environments[&place.krate].fold_builtins(&tokens, &origin.file, &is_own);
            words = names_in(&tokens);
        }
        if is_body && words.iter().any(|w| w == "macro_export") {
            self.exporting.push((self.tree.next_id(), place.clone()));
        }
        if place.krate != CrateId::BINARY && words.iter().any(|w| w == "crate") {
            self.has_lone_crate = self.has_lone_crate || passes_lone_crate(&tokens);
        }
        self.tree.words.extend(words);
        self.tree.push(Node {
            kind,
            conditions: conditions_in(&tokens),
            tokens,
            krate: place.krate,
            module: place.module,
            parent: Some(place.parent),
            children: Vec::new(),
            origin,
            last_line,
            reach: self.reach_of(visibility, place),
            is_generated: place.expansion.is_some(),
        })
    }

    fn reach_of(&self, visibility: &Visibility, place: &Place) -> Reach {
        match visibility {
            Visibility::Public(_) => Reach::Everywhere,
            Visibility::Inherited => Reach::Within(place.module),
            Visibility::Restricted(to) if to.path.is_ident("self") => Reach::Within(place.module),
            Visibility::Restricted(to) if to.path.is_ident("super") => {
                Reach::Within(self.tree[place.module].module)
            }
            Visibility::Restricted(_) => Reach::Within(self.tree.root_of(place.krate)),
        }
    }
}

/// The `#[cfg]` attributes that `syntax` starts with.
pub fn conditions_in(syntax: &TokenStream) -> TokenStream {
    let attributes = outer_attributes(syntax);
    let conditions = attributes.iter().filter(|a| a.is_word(0, "cfg"));
    let conditions = conditions.map(|condition| stream_of(condition));
    quote!(#(#[#conditions])*)
}
