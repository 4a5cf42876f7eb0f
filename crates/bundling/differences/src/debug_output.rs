//! Finds where `{:?}` may print the path of a type, as it does for a `PhantomData`.
//!
//! ```text
//! println!("{:?}", PhantomData::<kit::S>)     PhantomData<kit::S>, or PhantomData<main::kit::S>
//! ```
//!
//! Only types tell what is formatted, so this names a suspect and rustc has to confirm it.

use proc_macro2::TokenTree;
use program::tree::{Kind, NodeId, Tree};
use project::Diagnostic;
use syntax::tokens::{anywhere, string_value, Shapes};

use crate::audience::Audience;

/// std's two types whose `Debug` prints a type's path, and the functions that give any other one.
const SOURCES_OF_PATHS: [&str; 4] = [
    "MaybeUninit",
    "PhantomData",
    "type_name",
    "type_name_of_val",
];

pub(crate) fn suspect(audience: &Audience) -> Option<Diagnostic> {
    let tree = audience.resolver.tree;
    if !SOURCES_OF_PATHS.iter().any(|&it| tree.words.contains(it)) {
        return None;
    }
    let is_source =
        |level: &[TokenTree], at| SOURCES_OF_PATHS.iter().any(|it| level.is_word(at, it));
    if !audience.items.iter().any(|it| anywhere(it.code, is_source)) {
        return None;
    }
    let is_debug_format = |level: &[TokenTree], at: usize| {
        string_value(&level[at]).is_some_and(|it| it.contains("?}"))
    };
    let own = audience.items.iter().filter(|it| it.is_own);
    own.filter(|it| !is_debug_method(tree, it.id))
        .find_map(|item| {
            let format = audience.first_with_effect(item.code, &is_debug_format)?;
            let problem = "`{:?}` may print a `PhantomData` or the like here, which names a type \
                           that has another path in the bundle";
            let difference = tree.origin_of(item.id, format).diagnostic(problem);
            Some(
                difference.with_edit("print it with `{}`, or give its holder a `Debug` of its own"),
            )
        })
}

/// Such a method runs only for a `{:?}` that stands elsewhere.
pub(crate) fn is_debug_method(tree: &Tree, id: NodeId) -> bool {
    tree.ancestry(id).any(|it| match &tree[it].kind {
        Kind::Impl(header) => header
            .trait_
            .as_ref()
            .is_some_and(|(path, _)| path.segments.last().is_some_and(|it| it.ident == "Debug")),
        _ => false,
    })
}
