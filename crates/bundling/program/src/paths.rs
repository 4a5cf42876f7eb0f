//! Paths and imports as plain lists of names.

use proc_macro2::{Ident, Span, TokenStream};
use project::cargo::CrateId;
use quote::{quote, ToTokens};
use syn::UseTree;
use syntax::tokens::{ident_of, name_of};

const DOLLAR_CRATE_PREFIX: &str = "__xtask_dollar_crate_";

/// The identifier that stands for `$crate` in the expansion of a macro from `krate`.
pub fn dollar_crate(krate: CrateId) -> Ident {
    let name = format!("{DOLLAR_CRATE_PREFIX}{}", krate.0);
    Ident::new(&name, Span::call_site())
}

/// The inverse of [`dollar_crate`].
pub fn as_dollar_crate(name: &str) -> Option<CrateId> {
    let number = name.strip_prefix(DOLLAR_CRATE_PREFIX)?;
    number.parse().ok().map(CrateId)
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path {
    /// Whether it starts with `::`.
    pub is_global: bool,
    pub segments: Vec<String>,
}

impl Path {
    pub fn of_name(name: &str) -> Self {
        Self {
            is_global: false,
            segments: vec![name.to_owned()],
        }
    }

    /// `::name`.
    pub fn of_crate(name: &str) -> Self {
        Self {
            is_global: true,
            ..Self::of_name(name)
        }
    }

    /// The name, if that is all there is.
    pub fn as_name(&self) -> Option<&str> {
        match &self.segments[..] {
            [name] if !self.is_global => Some(name),
            _ => None,
        }
    }

    /// The last segment, not counting the `self` of `use module::{self}`.
    pub fn last_name(&self) -> &str {
        let last = self.segments.iter().rfind(|name| *name != "self");
        last.map_or("self", String::as_str)
    }
}

impl From<&syn::Path> for Path {
    fn from(path: &syn::Path) -> Self {
        Self {
            is_global: path.leading_colon.is_some(),
            segments: path.segments.iter().map(|s| name_of(&s.ident)).collect(),
        }
    }
}

impl ToTokens for Path {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let root = if self.is_global { quote!(::) } else { quote!() };
        let segments = self.segments.iter().map(|name| ident_of(name));
        tokens.extend(quote!(#root #(#segments)::*));
    }
}

/// One leaf of a `use` tree.
#[derive(Clone, Debug)]
pub struct Import {
    pub path: Path,
    pub binding: Binding,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Binding {
    OwnName,
    Renamed(String),
    Glob,
}

impl Import {
    pub fn all_of(item: &syn::ItemUse) -> Vec<Self> {
        let mut imports = Vec::new();
        let prefix = Path {
            is_global: item.leading_colon.is_some(),
            segments: Vec::new(),
        };
        collect_leaves(&item.tree, prefix, &mut imports);
        imports
    }

    pub fn of_extern_crate(item: &syn::ItemExternCrate) -> Self {
        let alias = item.rename.as_ref().map(|(_, alias)| name_of(alias));
        let path = match (name_of(&item.ident).as_str(), alias.as_deref()) {
            ("self", _) => Path::of_name("crate"),
            // The real std has all of core, and Rust 1.70 finds a second `std` ambiguous.
            ("core", Some("std")) => Path::of_crate("std"),
            (name, _) => Path::of_crate(name),
        };
        let binding = alias.map_or(Binding::OwnName, Binding::Renamed);
        Self { path, binding }
    }

    /// Imports `path` under this name.
    pub fn named(name: &str, path: Path) -> Self {
        let binding = if path.last_name() == name {
            Binding::OwnName
        } else {
            Binding::Renamed(name.to_owned())
        };
        Self { path, binding }
    }

    /// The same import, with `path` in place of its first segment.
    pub fn starting_at(&self, mut path: Path) -> Self {
        path.segments
            .extend(self.path.segments.iter().skip(1).cloned());
        match &self.binding {
            Binding::OwnName => Self::named(self.path.last_name(), path),
            binding => Self {
                path,
                binding: binding.clone(),
            },
        }
    }

    /// The name that it declares. `as _` gets one that no source can spell.
    pub fn name(&self) -> Option<String> {
        match &self.binding {
            Binding::OwnName => Some(self.path.last_name().to_owned()),
            Binding::Renamed(alias) if alias == "_" => Some(format!("_ {}", self.path.last_name())),
            Binding::Renamed(alias) => Some(alias.clone()),
            Binding::Glob => None,
        }
    }
}

fn collect_leaves(tree: &UseTree, mut path: Path, imports: &mut Vec<Import>) {
    let binding = match tree {
        UseTree::Path(step) => {
            path.segments.push(name_of(&step.ident));
            return collect_leaves(&step.tree, path, imports);
        }
        UseTree::Group(group) => {
            for branch in &group.items {
                collect_leaves(branch, path.clone(), imports);
            }
            return;
        }
        UseTree::Name(leaf) => {
            path.segments.push(name_of(&leaf.ident));
            Binding::OwnName
        }
        UseTree::Rename(leaf) => {
            path.segments.push(name_of(&leaf.ident));
            Binding::Renamed(name_of(&leaf.rename))
        }
        UseTree::Glob(_) => Binding::Glob,
    };
    imports.push(Import { path, binding });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imports(code: &str) -> Vec<Import> {
        Import::all_of(&syn::parse_str(code).unwrap())
    }

    fn text(path: &Path) -> String {
        path.to_token_stream().to_string().replace(' ', "")
    }

    #[test]
    fn a_use_tree_becomes_its_leaves() {
        let leaves = imports("use ::a::{self, b::{C as D, *}, r#type, T as _, e::{}};");
        let paths: Vec<_> = leaves.iter().map(|it| text(&it.path)).collect();
        assert_eq!(
            paths,
            ["::a::self", "::a::b::C", "::a::b", "::a::r#type", "::a::T"]
        );
        let names: Vec<_> = leaves.iter().filter_map(Import::name).collect();
        assert_eq!(names, ["a", "D", "type", "_ T"]);
    }

    #[test]
    fn a_moved_import_keeps_its_name() {
        let home = imports("use crate::kit_crate;").remove(0).path;
        for (code, path, name) in [
            ("use kit;", "crate::kit_crate", "kit"),
            ("use kit::{self};", "crate::kit_crate::self", "kit"),
            ("use ::kit::a as b;", "crate::kit_crate::a", "b"),
        ] {
            let moved = imports(code)[0].starting_at(home.clone());
            assert_eq!(
                (&*text(&moved.path), moved.name().as_deref()),
                (path, Some(name))
            );
        }
    }

    #[test]
    fn dollar_crate_reads_back() {
        let name = dollar_crate(CrateId(12)).to_string();
        assert_eq!(as_dollar_crate(&name), Some(CrateId(12)));
        assert_eq!(as_dollar_crate("crate"), None);
    }
}
