//! Explains why an item is in the bundle: the chain of items from `main` that keeps it.

use std::collections::HashMap;

use anyhow::{ensure, Result};
use itertools::Itertools;
use program::resolve::Resolver;
use program::tree::{Kind, NodeId, Tree};
use project::cargo::{CrateId, Supply};
use quote::ToTokens;
use syntax::tokens::{name_of, names_in};

use super::Kept;

const MAX_CHAINS: usize = 3;

/// `item` is a name, after any of the crate, modules and type that it is in: `Dsu::new`.
pub fn explain(resolver: &Resolver, kept: &Kept, item: &str) -> Result<String> {
    let (tree, graph) = (resolver.tree, resolver.graph);
    let item = item.trim_end_matches(['!', '(', ')']).replace('-', "_");
    let wanted = item
        .split("::")
        .filter(|it| !matches!(*it, "" | "crate"))
        .collect_vec();
    let names = Names::of(tree);
    let matches = tree.ids().filter(|&id| {
        names
            .path_of(id)
            .is_some_and(|path| is_meant(&wanted, &path))
    });
    let (inside, outside): (Vec<_>, Vec<_>) = matches.partition(|&id| kept.contains(id));
    if inside.is_empty() {
        let is_named = |&id: &CrateId| wanted.first() == Some(&graph[id].name().as_str());
        let unread = graph
            .ids()
            .filter(is_named)
            .find(|id| !tree.crates.contains_key(id));
        ensure!(
            !outside.is_empty() || unread.is_some(),
            "nothing in the program is named {item}; give a crate, module, type or function, as in `Dsu::new`"
        );
        let is_provided = unread.is_some_and(|id| graph[id].supply == Supply::Site);
        let reason = if is_provided {
            ": the judge provides it"
        } else {
            ""
        };
        return Ok(format!("{item} is not in the bundle{reason}\n"));
    }

    let chains = inside
        .iter()
        .map(|&id| kept.chain_to(id))
        .sorted_by_key(Vec::len);
    let shown = chains
        .take(MAX_CHAINS)
        .map(|chain| names.describe_chain(&chain));
    let mut text = shown.collect_vec().join("\n");
    if inside.len() > MAX_CHAINS {
        text += &format!(
            "\n{} more of this name are kept\n",
            inside.len() - MAX_CHAINS
        );
    }
    Ok(text)
}

/// The path may have more in between, so that a re-exported item is found under its short path.
fn is_meant(wanted: &[&str], path: &[String]) -> bool {
    let mut rest = path.iter();
    wanted.last().copied() == path.last().map(String::as_str)
        && wanted
            .iter()
            .all(|name| rest.any(|segment| segment == name))
}

impl Kept {
    fn chain_to(&self, id: NodeId) -> Vec<NodeId> {
        let mut chain = std::iter::successors(Some(id), |id| self.causes[id]).collect_vec();
        chain.reverse();
        chain
    }
}

struct Names<'t> {
    tree: &'t Tree,
    declared: HashMap<NodeId, &'t String>,
}

impl<'t> Names<'t> {
    fn of(tree: &'t Tree) -> Self {
        let all = tree.declarations.iter().chain(&tree.macros).sorted();
        let pairs = all.flat_map(|(name, ids)| ids.iter().map(move |&id| (id, name)));
        let declared = pairs.filter(|&(id, _)| tree.import(id).is_none()).collect();
        Self { tree, declared }
    }

    /// An impl goes by the name of its type.
    fn name_of(&self, id: NodeId) -> Option<String> {
        match &self.tree[id].kind {
            Kind::Module { name, .. } | Kind::Member { name } => Some(name.clone()),
            Kind::Impl(header) => match &*header.self_ty {
                syn::Type::Path(it) => it.path.segments.last().map(|it| name_of(&it.ident)),
                other => names_in(&other.to_token_stream()).pop(),
            },
            _ => self.declared.get(&id).map(|name| (*name).clone()),
        }
    }

    fn path_of(&self, id: NodeId) -> Option<Vec<String>> {
        self.name_of(id)
            .filter(|_| !matches!(self.tree[id].kind, Kind::Impl(_)))?;
        let mut path = self
            .tree
            .ancestry(id)
            .filter_map(|id| self.name_of(id))
            .collect_vec();
        path.reverse();
        Some(path)
    }

    fn describe(&self, id: NodeId) -> String {
        let node = &self.tree[id];
        match (&node.kind, self.path_of(id)) {
            (_, Some(path)) => path.join("::"),
            (Kind::Impl(header), _) => {
                let of_trait = header
                    .trait_
                    .as_ref()
                    .map(|(path, _)| format!("{} for ", compact(path)));
                format!(
                    "impl {}{}",
                    of_trait.unwrap_or_default(),
                    compact(&header.self_ty)
                )
            }
            (Kind::Transcription(expansion), _) => {
                format!("a call of {}!", expansion.path.last_name())
            }
            (Kind::Import(import), _) => format!("use {}", import.path.segments.join("::")),
            _ => format!("an item of {}", self.tree.module_path(node.module)),
        }
    }

    /// A line for each link, which says how the item above keeps this one.
    fn describe_chain(&self, chain: &[NodeId]) -> String {
        let tree = self.tree;
        let line =
            |link: &str, id: NodeId| format!("{link}{} ({})\n", self.describe(id), tree[id].origin);
        let links = chain.iter().tuple_windows().map(|(&cause, &id)| {
            let link = match tree[id].kind {
                _ if tree[cause].parent == Some(id) => "  is in ",
                _ if tree[id].parent == Some(cause) => "  holds ",
                Kind::Impl(_) => "  has ",
                Kind::Member { .. } => "  may use ",
                _ => "  needs ",
            };
            line(link, id)
        });
        line("", chain[0]) + &links.collect::<String>()
    }
}

fn compact(syntax: &impl ToTokens) -> String {
    let text = syntax.to_token_stream().to_string();
    let joins = [
        (" :: ", "::"),
        (" <", "<"),
        ("< ", "<"),
        (" >", ">"),
        (" ,", ","),
        ("& ", "&"),
    ];
    joins
        .iter()
        .fold(text, |text, (spaced, joined)| text.replace(spaced, joined))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_is_named_by_any_parts_of_its_path_in_order() {
        let path = ["kit", "dsu", "Dsu", "new"].map(str::to_owned);
        let means = |item: &str| is_meant(&item.split("::").collect_vec(), &path);
        assert!(means("new") && means("Dsu::new") && means("kit::Dsu::new"));
        assert!(!means("Dsu") && !means("Dsu::kit::new") && !means("Tree::new"));
    }
}
