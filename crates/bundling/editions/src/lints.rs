//! The lints of rustc's that say what must change between editions.

use cargo_metadata::Edition;

const INTO_2018: [&str; 2] = ["anonymous_parameters", "keyword_idents_2018"];

const INTO_2021: [&str; 7] = [
    "array_into_iter",
    "bare_trait_objects",
    "ellipsis_inclusive_range_patterns",
    CLOSURE_CAPTURES,
    "rust_2021_incompatible_or_patterns",
    "rust_2021_prefixes_incompatible_syntax",
    "rust_2021_prelude_collisions",
];

/// Code that edition 2024 rejects, or whose macros it matches differently.
const INTO_2024: [&str; 10] = [
    "dependency_on_unit_never_type_fallback",
    "deprecated_safe_2024",
    "edition_2024_expr_fragment_specifier",
    "impl_trait_overcaptures",
    "keyword_idents_2024",
    "missing_unsafe_on_extern",
    "rust_2024_guarded_string_incompatible_syntax",
    "rust_2024_incompatible_pat",
    "rust_2024_prelude_collisions",
    "unsafe_attr_outside_unsafe",
];

// Code that two editions both accept, but run differently.
pub const CLOSURE_CAPTURES: &str = "rust_2021_incompatible_closure_captures";
pub const TAIL_TEMPORARIES: &str = "tail_expr_drop_order";

pub const BOXED_SLICES: &str = "boxed_slice_into_iter";

/// The lints that carry code from any earlier edition into `edition`.
pub fn lints_into(edition: Edition) -> Vec<&'static str> {
    let mut lints = [&INTO_2018[..], &INTO_2021].concat();
    if edition >= Edition::E2024 {
        lints.extend(INTO_2024.iter().chain(&[BOXED_SLICES, TAIL_TEMPORARIES]));
    }
    lints
}
