//! The lints of rustc's that say what must change between editions.

use cargo_metadata::Edition;

const INTO_2018: [&str; 2] = ["anonymous_parameters", "keyword_idents_2018"];

const INTO_2021: [&str; 7] = [
    "array_into_iter",
    "bare_trait_objects",
    "ellipsis_inclusive_range_patterns",
    "rust_2021_incompatible_closure_captures",
    "rust_2021_incompatible_or_patterns",
    "rust_2021_prefixes_incompatible_syntax",
    "rust_2021_prelude_collisions",
];

/// What 2024 drops at another moment is not here, since those lints miss some of it.
const INTO_2024: [&str; 11] = [
    "boxed_slice_into_iter",
    "dependency_on_unit_never_type_fallback",
    "deprecated_safe_2024",
    "edition_2024_expr_fragment_specifier",
    OVERCAPTURES,
    "keyword_idents_2024",
    "missing_unsafe_on_extern",
    "rust_2024_guarded_string_incompatible_syntax",
    "rust_2024_incompatible_pat",
    "rust_2024_prelude_collisions",
    "unsafe_attr_outside_unsafe",
];

pub const OVERCAPTURES: &str = "impl_trait_overcaptures";

/// The lints that carry code from any earlier edition into `edition`.
pub fn lints_into(edition: Edition) -> Vec<&'static str> {
    let mut lints = [&INTO_2018[..], &INTO_2021].concat();
    if edition >= Edition::E2024 {
        lints.extend(INTO_2024);
    }
    lints
}
