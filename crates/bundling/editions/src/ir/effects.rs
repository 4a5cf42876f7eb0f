//! What dropping a value does, found by following its destructor's calls.

use std::collections::HashSet;

use super::{call_in, Build, CRATE_NAME};

/// How much a drop can be noticed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    /// It only frees memory.
    None,
    /// It gives up a borrow, a lock or a counted reference. Two of these may swap.
    Release,
    Any,
}

/// The effects of the standard library's destructors, apart from dropping their contents. The
/// first prefix that fits counts, and a type that is not here may do anything.
const STANDARD: [(&str, Effect); 13] = [
    ("alloc::", Effect::None),
    ("core::cell::Borrow", Effect::Release),
    ("core::cell::RefMut", Effect::Release),
    ("core::cell::Ref<", Effect::Release),
    ("core::", Effect::None),
    ("hashbrown::", Effect::None),
    ("std::collections::", Effect::None),
    ("std::hash::", Effect::None),
    (IO_ERROR, Effect::None),
    ("std::io::stdio::", Effect::Release),
    ("std::sync::poison::", Effect::Release),
    ("std::sync::mutex::", Effect::Release),
    ("std::sync::reentrant_lock::", Effect::Release),
];

/// It may hold a boxed error, which counts as any trait object only if the program puts one in.
const IO_ERROR: &str = "std::io::error::";

const COUNTED: [&str; 2] = ["alloc::rc::", "alloc::sync::"];
/// The methods of `Rc`, `Arc` and `Weak` whose result depends on the other references.
const COUNTING: [&str; 8] = [
    "get_mut",
    "into_inner",
    "make_mut",
    "strong_count",
    "try_unwrap",
    "unwrap_or_clone",
    "upgrade",
    "weak_count",
];

pub fn is_drop_glue(name: &str) -> bool {
    name.starts_with("core::ptr::drop_")
}

/// Whether a function drops its argument: whole, or by its `Drop` impl alone.
pub fn is_drop(name: &str) -> bool {
    is_drop_glue(name) || name.ends_with("core::ops::drop::Drop>::drop")
}

impl<'t> Build<'t> {
    /// The effect of calling the destructor `symbol`.
    pub(super) fn effect_of(&self, symbol: &'t str) -> Effect {
        let mut known = self.effects.borrow_mut();
        *known.entry(symbol).or_insert_with(|| self.follow(symbol))
    }

    fn follow(&self, destructor: &'t str) -> Effect {
        let (mut effect, mut pending, mut seen) = (Effect::None, vec![destructor], HashSet::new());
        while let Some(symbol) = pending.pop() {
            if effect == Effect::Any || !seen.insert(symbol) {
                continue;
            }
            let Some(function) = self.functions.get(symbol) else {
                // A call through a pointer.
                let tables = self.virtual_drops.iter();
                pending.extend(tables.filter(|it| is_drop_glue(self.name_of(it))));
                continue;
            };
            let name = function.name.trim_start_matches('<');
            if name.contains(IO_ERROR) && self.boxes_own_errors() {
                pending.push("");
            }
            if is_drop_glue(name) && function.lines.is_empty() {
                // A site's crate has compiled it already, so only the type tells.
                let paths =
                    name.split_inclusive(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
                for path in paths.filter(|it| it.contains("::")) {
                    effect = effect.max(self.effect_by_path(path));
                }
                if name.contains("dyn ") {
                    pending.push("");
                }
            } else if is_drop(name) || is_outside_std(name) {
                let own = self.effect_by_path(name);
                effect = effect.max(own);
                if name.starts_with(IO_ERROR) || own == Effect::Release && !is_counted(name) {
                    continue;
                }
            }
            let lines = function.lines.iter();
            pending.extend(lines.filter_map(|line| Some(call_in(line.trim_start())?.0)));
        }
        effect
    }

    /// Whether an `io::Error` is ever made from a trait object or a type of the program's.
    fn boxes_own_errors(&self) -> bool {
        let is_maker = |name: &str| {
            let argument = name.strip_prefix("<std::io::error::Error>::");
            argument
                .is_some_and(|it| it.contains("dyn ") || it.contains(&format!("{CRATE_NAME}::")))
        };
        *self
            .boxes_own_errors
            .get_or_init(|| self.functions.values().any(|it| is_maker(it.name)))
    }

    fn effect_by_path(&self, path: &str) -> Effect {
        let counts = |name: &str| {
            is_counted(name.trim_start_matches('<')) && COUNTING.iter().any(|it| name.ends_with(it))
        };
        let counts_references = || self.functions.values().any(|it| counts(it.name));
        if is_counted(path) && *self.counts_references.get_or_init(counts_references) {
            return Effect::Release;
        }
        let known = STANDARD.iter().find(|(prefix, _)| path.starts_with(prefix));
        known.map_or(Effect::Any, |&(_, effect)| effect)
    }
}

fn is_counted(path: &str) -> bool {
    COUNTED.iter().any(|prefix| path.starts_with(prefix))
}

/// Whether a path starts with a crate that is no part of the standard library.
fn is_outside_std(path: &str) -> bool {
    path.split_once("::").is_some_and(|(first, _)| {
        let is_crate = first.chars().all(|c| c.is_alphanumeric() || c == '_');
        is_crate && !["alloc", "core", "hashbrown", "std", "__rustc"].contains(&first)
    })
}
