//! Finds and reads the files behind `mod name;` and `include!`, by rustc's rules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};
use project::origin::{identity_of, Origin};
use quote::{quote, ToTokens};
use syn::{parse_quote, Attribute, ItemMod};
use syntax::tokens::{flat_trees, name_of, split_at_commas, stream_of, string_value, Shapes};

use super::builder::{conditions_in, Builder, Place};
use super::items::{add_item, add_items};
use crate::environment::is_disabled;
use crate::tree::{Kind, Namespace, WritingOut};

/// Where a module's `mod` declarations look for their files.
#[derive(Clone)]
pub struct Folder {
    /// What `#[path]` is relative to.
    base: PathBuf,
    /// What a plain name is relative to: in `graph.rs`, that is `graph/`.
    for_children: PathBuf,
}

impl Folder {
    pub fn beside(file: &Path) -> Self {
        Self::at(file.parent().unwrap_or(file).to_owned())
    }

    fn at(folder: PathBuf) -> Self {
        Self {
            base: folder.clone(),
            for_children: folder,
        }
    }
}

pub fn parse_file(tokens: TokenStream, file: &Path) -> Result<syn::File> {
    let last_line = tokens
        .clone()
        .into_iter()
        .last()
        .map(|tree| tree.span().end().line);
    syn::parse2(tokens).map_err(|error| {
        // An error at the end of the input has no token to point at.
        let span = error.span();
        let line = if span.byte_range().is_empty() {
            last_line.unwrap_or(1)
        } else {
            span.start().line
        };
        let origin = Origin {
            file: file.into(),
            line,
        };
        origin.diagnostic(format!("syntax error: {error}")).into()
    })
}

pub fn add_module(builder: &mut Builder, mut module: ItemMod, place: &Place) -> Result<()> {
    if let Some(alternatives) = split_by_conditional_path(&module) {
        return alternatives
            .into_iter()
            .try_for_each(|m| add_module(builder, m, place));
    }
    let name = name_of(&module.ident);
    let path = module.attrs.iter().find_map(|a| path_in(&contents_of(a)));
    module.attrs.retain(|a| !a.path().is_ident("path"));

    let mut inner = place.clone();
    let items = if let Some((_, items)) = module.content.take() {
        builder.prefer_writing_out(place, WritingOut::Preferred);
        inner.folder = Folder::at(match path {
            Some(path) => place.folder.base.join(path),
            None => place.folder.for_children.join(&name),
        });
        items
    } else {
        builder.prefer_writing_out(place, WritingOut::Required);
        let origin = place.origin(module.ident.span());
        let is_conditional = module.attrs.iter().any(|a| a.path().is_ident("cfg"))
            || builder.tree.is_conditional(place.parent);
        match locate(&name, path, &place.folder, &origin) {
            Ok((file, folder)) => {
                let source;
                (source, inner) = open(builder, &file, place, &origin)?;
                inner.folder = folder;
                module.attrs.extend(source.attrs);
                source.items
            }
            // Only a compiler for which the condition holds may complain.
            Err(_) if is_conditional => {
                let complaint = format!("the file of module `{name}` is missing");
                vec![parse_quote!(compile_error!(#complaint);)]
            }
            Err(missing) => return Err(missing),
        }
    };

    let attributes = &module.attrs;
    let attributes = quote!(#(#attributes)*);
    if is_disabled(&attributes) {
        return Ok(());
    }
    let kind = Kind::Module {
        name: name.clone(),
        has_macro_use: module.attrs.iter().any(|a| a.path().is_ident("macro_use")),
    };
    module.content = Some((Default::default(), Vec::new()));
    module.semi = None;
    let id = builder.add_node(kind, module.to_token_stream(), &module.vis, place);
    builder.tree[id].conditions = conditions_in(&attributes);
    builder
        .tree
        .declare(place.module, &name, id, &[Namespace::Type]);
    (inner.module, inner.parent) = (id, id);
    add_items(builder, items, &inner)
}

/// Adds the items of an `include!` that stands among items.
pub fn add_included(builder: &mut Builder, call: &syn::ItemMacro, place: &Place) -> Result<()> {
    builder.prefer_writing_out(place, WritingOut::Required);
    let origin = place.origin(call.mac.bang_token.span);
    let file = builder.environments[&place.krate].included_file(&call.mac.tokens, &origin.file);
    let file = file.map_err(|error| origin.diagnostic(format!("include!: {error:#}")))?;
    let (source, inner) = open(builder, &file, place, &origin)?;
    let conditions = conditions_in(&call.to_token_stream());
    for item in source.items {
        add_item(builder, syn::parse2(quote!(#conditions #item))?, &inner)?;
    }
    Ok(())
}

/// Parses `file`, and gives the place of its items.
fn open(
    builder: &mut Builder,
    file: &Path,
    from: &Place,
    origin: &Origin,
) -> Result<(syn::File, Place)> {
    let identity: Arc<Path> = identity_of(file).into();
    if from.files.contains(&identity) {
        let problem = format!(
            "module cycle: {} ends up containing itself",
            identity.display()
        );
        return Err(origin.refusal(problem, "point this line at another file"));
    }
    if !file.exists() {
        let problem = format!("the file {} is missing", file.display());
        return Err(origin.refusal(problem, "create it, or correct this line"));
    }
    let tokens = builder.read(from.krate, file)?;
    let source = parse_file(tokens, &identity)?;
    let place = Place {
        files: from.files.iter().cloned().chain([identity]).collect(),
        folder: Folder::beside(file),
        expansion: None,
        ..from.clone()
    };
    Ok((source, place))
}

fn locate(
    name: &str,
    path: Option<String>,
    folder: &Folder,
    origin: &Origin,
) -> Result<(PathBuf, Folder)> {
    let missing = |files: String| {
        let problem = format!("the file of module `{name}` is missing");
        origin.refusal(problem, format!("create {files}"))
    };
    if let Some(path) = path {
        let file = folder.base.join(path);
        let folder = Folder::beside(&file);
        return if file.is_file() {
            Ok((file, folder))
        } else {
            Err(missing(file.display().to_string()))
        };
    }
    let for_children = folder.for_children.join(name);
    let named = folder.for_children.join(format!("{name}.rs"));
    let mod_rs = for_children.join("mod.rs");
    let both = format!("{} or {}", named.display(), mod_rs.display());
    match (named.is_file(), mod_rs.is_file()) {
        (true, false) => {
            let base = folder.for_children.clone();
            Ok((named, Folder { base, for_children }))
        }
        (false, true) => Ok((mod_rs, Folder::at(for_children))),
        (false, false) => Err(missing(both)),
        (true, true) => Err(origin.refusal(
            format!("module `{name}` has two files"),
            format!("delete {both}"),
        )),
    }
}

fn contents_of(attribute: &Attribute) -> Vec<TokenTree> {
    flat_trees(&attribute.meta.to_token_stream())
}

/// The value of `path = ".."`.
fn path_in(attribute: &[TokenTree]) -> Option<String> {
    attribute
        .get(2)
        .filter(|_| attribute.is_word(0, "path"))
        .and_then(string_value)
}

/// For a module with `#[cfg_attr(condition, path = "..")]`: one module for when the condition
/// holds, and one for when it does not.
fn split_by_conditional_path(module: &ItemMod) -> Option<[ItemMod; 2]> {
    module.attrs.iter().enumerate().find_map(|(at, attribute)| {
        let contents = contents_of(attribute);
        let arguments = contents
            .group(1)
            .filter(|_| contents.is_word(0, "cfg_attr"))?;
        let arguments = split_at_commas(&arguments.stream());
        let (condition, attributes) = arguments.split_first()?;
        attributes.iter().find_map(|inner| path_in(inner))?;

        let condition = stream_of(condition);
        let inner = attributes.iter().map(|inner| stream_of(inner));
        let inner = inner.map(|inner| parse_quote!(#[#inner]));
        let (mut with, mut without) = (module.clone(), module.clone());
        with.attrs
            .splice(at..=at, inner.chain([parse_quote!(#[cfg(#condition)])]));
        without.attrs[at] = parse_quote!(#[cfg(not(#condition))]);
        Some([with, without])
    })
}
