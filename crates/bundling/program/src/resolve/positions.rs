//! Tells a call of `line!`, `column!`, `file!` or `module_path!` from one of a namesake.

use proc_macro2::TokenTree;
use syntax::tokens::{name_of, Shapes};

use super::Resolver;
use crate::environment::builtin_start;
use crate::tree::NodeId;

const POSITION_MACROS: [&str; 4] = ["column", "file", "line", "module_path"];

/// Whether a macro with one of those names is called here.
pub fn names_a_position_macro(level: &[TokenTree], at: usize) -> bool {
    let call = level.macro_call(at);
    call.is_some_and(|(name, _)| POSITION_MACROS.iter().any(|it| name == it))
}

impl Resolver<'_> {
    /// If `at` is the name in a call of one of them inside `id`: where the path to it starts.
    pub fn start_of_position_call(
        &self,
        id: NodeId,
        level: &[TokenTree],
        at: usize,
    ) -> Option<usize> {
        if !names_a_position_macro(level, at) || level.follows_punct(at, '$') {
            return None;
        }
        let name = name_of(level.ident(at)?);
        match builtin_start(&level[..at]) {
            Some(start) if start == at && self.is_own_macro(id, &name) => None,
            Some(start) => Some(start),
            None if self.tree.macros.contains_key(&name) => None,
            // A crate may pass std's on, as `log` does.
            None => {
                let mut start = at;
                while level.follows_path_separator(start) {
                    start -= if level.is_leading_separator(start - 2) {
                        2
                    } else {
                        3
                    };
                }
                Some(start)
            }
        }
    }
}
