//! What the compiler's own attributes are.

use proc_macro2::{TokenStream, TokenTree};
use syntax::tokens::{anywhere, flat_trees, name_of, outer_attributes, Shapes};

/// The common ones. Any other is looked up, and left alone if it is not a macro.
const BUILT_IN_ATTRIBUTES: [&str; 21] = [
    "allow",
    "automatically_derived",
    "cfg",
    "clippy",
    "cold",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "forbid",
    "inline",
    "macro_export",
    "macro_use",
    "must_use",
    "non_exhaustive",
    "path",
    "repr",
    "rustfmt",
    "target_feature",
    "track_caller",
    "warn",
];

/// Attributes that hand an item to the linker or the runtime.
pub const EXPORTING: [&str; 6] = [
    "export_name",
    "global_allocator",
    "link_section",
    "no_mangle",
    "panic_handler",
    "used",
];

/// Whether an attribute of this name is certainly no procedural macro.
pub fn is_built_in(name: &str) -> bool {
    BUILT_IN_ATTRIBUTES.contains(&name)
}

/// Whether one of an item's attributes may be a procedural macro.
pub fn has_macro_attribute(item: &TokenStream) -> bool {
    let attributes = outer_attributes(item);
    let mut names = attributes.iter().filter_map(|it| it.ident(0).map(name_of));
    names.any(|name| !is_built_in(&name) && name != "cfg_attr")
}

/// Whether the attribute that starts at `at` may hand its item to the linker or the runtime.
pub fn is_export(level: &[TokenTree], at: usize) -> bool {
    let attribute = level.attribute(at).and_then(|at| level.group(at));
    attribute.is_some_and(|it| anywhere(&it.stream(), is_exporting_word))
}

/// Whether an attribute with these contents does that and nothing else.
pub(crate) fn only_exports(contents: &[TokenTree]) -> bool {
    match contents.group(1) {
        Some(inner) if contents.is_word(0, "unsafe") => only_exports(&flat_trees(&inner.stream())),
        _ => is_exporting_word(contents, 0),
    }
}

fn is_exporting_word(level: &[TokenTree], at: usize) -> bool {
    EXPORTING.iter().any(|name| level.is_word(at, name))
}
