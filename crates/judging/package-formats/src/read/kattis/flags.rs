//! The arguments that settings give to validators.

use std::collections::BTreeMap;
use std::path::Path;

use super::yaml::{Shape, Words};

/// A validator's arguments: for every one, or by name, or under the keys `name` and `flags`.
pub type Flags = Shape<String, BTreeMap<String, Words>>;

/// The arguments of the `validator` at this path, or of the only one.
pub fn flags_for(flags: &Option<Flags>, validator: Option<&Path>) -> Vec<String> {
    if let Some(Ok(for_all)) = flags.clone().map(Words::try_from) {
        return for_all.0;
    }
    let mut named = by_name(flags).into_iter();
    let own = named.find(|(name, _)| validator.is_none_or(|it| is_called(it, name)));
    own.map_or_else(Vec::new, |(_, flags)| flags.to_vec())
}

pub fn by_name(flags: &Option<Flags>) -> Vec<(&str, &[String])> {
    let Some(Shape::Map(map)) = flags else {
        return Vec::new();
    };
    match map.get("name").and_then(|name| name.0.first()) {
        Some(name) => vec![(name, map.get("flags").map_or(&[], |flags| &flags.0))],
        None => Vec::from_iter(map.iter().map(|(name, flags)| (&**name, &*flags.0))),
    }
}

pub fn is_called(program: &Path, name: &str) -> bool {
    [program.file_stem(), program.file_name()].contains(&Some(name.as_ref()))
}
