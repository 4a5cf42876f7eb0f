//! Finds the ways by which a panic's message or position gets back into the program.

use proc_macro2::{Span, TokenStream, TokenTree};
use program::resolve::Resolver;
use prune::Kept;
use syntax::tokens::{anywhere, flat_trees, for_each_level, name_of, Shapes};

use crate::audience::{uses_variable, Audience};
use crate::shapes::closure_in;

const HOOK_ARGUMENTS: [&str; 2] = ["PanicHookInfo", "PanicInfo"];

/// Whether the user's code both catches panics and looks inside what it may have caught.
pub fn reads_panic_messages(resolver: &Resolver, kept: &Kept) -> bool {
    let tree = resolver.tree;
    let uses_any = |words: &[&str]| {
        let is_one = |level: &[TokenTree], at| words.iter().any(|it| level.is_word(at, it));
        let mut own = tree
            .ids()
            .filter(|&id| kept.contains(id) && resolver.graph[tree[id].krate].is_local());
        words.iter().any(|&it| tree.words.contains(it))
            && own.any(|id| anywhere(&tree[id].tokens, is_one))
    };
    uses_any(&[
        "downcast",
        "downcast_mut",
        "downcast_ref",
        "is",
        "payload_as_str",
    ]) && uses_any(&["catch_unwind", "join", "set_hook"])
}

/// What a hook is given holds the panic's position. This finds where that may have an effect.
pub(crate) fn position_used_by_hook(audience: &Audience, item: &TokenStream) -> Option<Span> {
    let sets_a_hook = |level: &[TokenTree], at| level.is_word(at, "set_hook");
    let is_argument_type =
        |level: &[TokenTree], at| HOOK_ARGUMENTS.iter().any(|it| level.is_word(at, it));
    if !anywhere(item, |level, at| {
        sets_a_hook(level, at) || is_argument_type(level, at)
    }) {
        return None;
    }
    let mut hooks = Vec::new();
    for_each_level(item, &mut |level| {
        for at in 0..level.len() {
            if is_argument_type(level, at) {
                let reference = (2..at).rfind(|&at| level.is_punct(at, '&'));
                let name = reference
                    .filter(|&at| level.follows_punct(at, ':'))
                    .and_then(|at| level.ident(at - 2));
                hooks.extend(name.map(|it| (name_of(it), item.clone())));
            }
            let is_boxed = level.is_word(at, "new") && level.is_word(at.wrapping_sub(3), "Box");
            if let (true, Some(argument)) = (is_boxed, level.group(at + 1)) {
                hooks.extend(closure_in(&flat_trees(&argument.stream())));
            }
        }
    });
    hooks.into_iter().find_map(|(name, body)| {
        let holds_position = |level: &[TokenTree], at: usize| {
            let is_declared = level.is_punct(at + 1, ':') || level.follows_punct(at, '|');
            let takes_payload =
                level.is_word(at + 2, "payload") || level.is_word(at + 2, "payload_as_str");
            uses_variable(&name, level, at) && !is_declared && !takes_payload
        };
        audience.first_in_part(item, &body, &holds_position)
    })
}
