//! Writes each crate's modules, with the kept items in them.

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};
use program::tree::{Kind, NodeId};
use project::cargo::{CrateId, Supply};
use quote::quote;
use syntax::print::Layout;
use syntax::tokens::{ident_of, regroup, trees, Shapes};

use super::licence::{comment, has_licence_file, Notices};
use super::listing::Listing;
use super::Emitter;

impl Emitter<'_> {
    pub(super) fn write_library(
        &self,
        id: CrateId,
        notices: &mut Notices,
        listing: &mut Listing,
    ) -> Result<()> {
        let (krate, root) = (&self.graph[id], self.tree.root_of(id));
        let (heading, lints) = match krate.supply {
            Supply::Stub(_) => (
                comment(&format!(
                    "A stand-in for {} that writes nothing.",
                    krate.name()
                )),
                None,
            ),
            _ if krate.package.source.is_none() => {
                let is_foreign = krate.package.id != self.graph.binary.package.id
                    && has_licence_file(krate.package);
                (
                    if is_foreign {
                        notices.of(krate.package)
                    } else {
                        String::new()
                    },
                    None,
                )
            }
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
        let text = self.print(
            id,
            filled(&shell, quote!(contents!();)),
            Layout::Formatted { depth },
        )?;
        let (opening, closing) = text.rsplit_once("contents!();").unwrap_or((&text, ""));
        self.push(id, format!("{}\n", opening.trim_end()), listing);
        let is_indented = self.is_solution(id);
        self.write_contents(id, depth + usize::from(is_indented), listing)?;
        let closing = match is_indented || self.settings.minify {
            true => closing.trim_start_matches('\n').to_owned(),
            false => format!("}} // {}\n", self.tree.module_path(id)),
        };
        self.push(id, closing, listing);
        Ok(())
    }

    pub(super) fn write_contents(
        &self,
        module: NodeId,
        depth: usize,
        listing: &mut Listing,
    ) -> Result<()> {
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
            self.write_item(id, depth, listing)?;
        }
        self.write_last_remarks(module, depth, listing);
        Ok(())
    }

    fn write_item(&self, id: NodeId, depth: usize, listing: &mut Listing) -> Result<()> {
        let node = &self.tree[id];
        if self.tree.is_module(id) {
            self.write_remarks(id, true, depth, listing);
            return self.write_module(id, self.relocate(id, &node.tokens)?, depth, listing);
        }
        let is_as_written = !node.is_generated
            && match node.kind {
                Kind::Use => false,
                Kind::Trait | Kind::Impl(_) => self
                    .kept_children(id)
                    .iter()
                    .all(|&id| !self.tree[id].is_generated),
                _ => true,
            };
        self.write_remarks(id, is_as_written, depth, listing);
        let code = self.tokens_of(id)?;
        if !is_as_written {
            return self.write(id, code, depth, listing);
        }
        let mut comments = self.is_solution(id).then(|| self.comments_around(id));
        let comments = comments.as_deref_mut();
        let text = self.print(id, code.clone(), Layout::AsWritten { depth, comments })?;
        self.push_item(id, text, code, listing);
        Ok(())
    }

    /// Moves the solution's module to the front, unless it would pass a macro that it may need.
    fn solution_first(&self, mut items: Vec<NodeId>) -> Vec<NodeId> {
        let affects_macros = |&id: &NodeId| {
            matches!(
                self.tree[id].kind,
                Kind::MacroRules(_)
                    | Kind::Transcription(_)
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
            Kind::Transcription(_) if !self.kept.calls_as_written.contains(&id) => {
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
            _ => {
                let moved = self.relocate(id, self.code_of(id))?;
                self.warn_of_differences(id, &moved);
                Ok(moved)
            }
        }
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
