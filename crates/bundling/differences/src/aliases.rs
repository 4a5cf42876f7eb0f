//! Finds a built-in macro that is called by another name, where no stage would recognise it.
//!
//! ```text
//! use std::line as here;          macro_rules! call { ($name:ident) => { $name!() } }
//! here!()                         call!(line)
//! ```

use std::collections::HashMap;

use cargo_metadata::Edition;
use proc_macro2::TokenTree;
use syntax::macro_rules::{calls_in, definitions_in};
use syntax::tokens::{anywhere, for_each_level, name_of, Shapes};

use crate::audience::Audience;
use crate::Found;

/// Those whose result depends on the file that they stand in, on cargo, or on tokens that may change.
const BUILT_IN: [&str; 11] = [
    "cfg",
    "column",
    "env",
    "file",
    "include",
    "include_bytes",
    "include_str",
    "line",
    "module_path",
    "option_env",
    "stringify",
];
/// Those that take a lone message for no format string before edition 2021.
const PANICKING: [&str; 3] = ["assert", "panic", "unreachable"];

pub(crate) fn find(audience: &Audience, found: &mut Found) {
    let (tree, graph) = (audience.resolver.tree, audience.resolver.graph);
    let own = || audience.items.iter().filter(|it| it.is_own);
    // Each alias with the macro that it stands for, and each macro that may call what it is given.
    let (mut aliases, mut callers) = (HashMap::new(), Vec::new());
    let is_built_in = |name: &str| BUILT_IN.contains(&name) && !tree.macros.contains_key(name);
    for item in own() {
        let is_old = graph[tree[item.id].krate].target.edition < Edition::E2021;
        let mut calls_an_argument = false;
        for_each_level(item.before, &mut |level| {
            for at in 0..level.len() {
                calls_an_argument |= level.is_punct(at, '$') && level.macro_call(at + 1).is_some();
                if !level.is_word(at + 1, "as") {
                    continue;
                }
                if let Some((name, alias)) = level.ident(at).map(name_of).zip(level.ident(at + 2)) {
                    let is_read =
                        is_old && audience.reads_panics && PANICKING.contains(&name.as_str());
                    if is_built_in(&name) || is_read {
                        aliases.insert(name_of(alias), name);
                    }
                }
            }
        });
        if calls_an_argument {
            callers.extend(definitions_in(item.before).into_iter().map(|it| it.0));
        }
    }
    if aliases.is_empty() && callers.is_empty() {
        return;
    }
    let is_passed = |level: &[TokenTree], at: usize| {
        let is_alone = !level.is_punct(at + 1, '!')
            && !level.is_punct(at + 1, '.')
            && !level.is_path_separator(at + 1);
        is_alone && level.ident(at).is_some_and(|it| is_built_in(&name_of(it)))
    };
    for item in own() {
        for (name, arguments) in calls_in(item.before) {
            let problem = match aliases.get(&name) {
                Some(real) => format!("`{name}!` is another name for `{real}!`, whose result may change in the bundle"),
                None if callers.contains(&name) && anywhere(&arguments, is_passed) => {
                    found.macros_to_write_out.insert(name.clone());
                    format!("`{name}!` may call a built-in macro that it is given, whose result may change in the bundle")
                }
                None => continue,
            };
            let is_call = |level: &[TokenTree], at| {
                level.is_word(at, &name) && level.macro_call(at).is_some()
            };
            if let Some(call) = audience.first_with_effect(item.code, &is_call) {
                let difference = tree.origin_of(item.id, call).diagnostic(problem);
                found
                    .differences
                    .push(difference.with_edit("call the built-in macro by its own name"));
            }
        }
    }
}
