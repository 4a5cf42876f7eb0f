//! Finds what shows where code stands: positions, module paths and the names of types.

use proc_macro2::{Span, TokenTree};
use program::tree::{Kind, Tree};
use syntax::macro_rules::definitions_in;
use syntax::tokens::{anywhere, name_of, Shapes};

use crate::audience::{prints, Audience, Source};
use crate::debug_output::is_debug_method;
use crate::panics::position_used_by_hook;
use crate::shapes::Function;
use crate::{Found, Item, PathSource};

const EDIT: &str = "write it only to standard error";

pub(crate) fn find(audience: &Audience, all: &mut Found) {
    let (tree, items) = (audience.resolver.tree, audience.items);
    let mut report = |item: &Item, token: Option<Span>, problem: &str| {
        let origin = token.map(|it| tree.origin_of(item.id, it));
        all.differences
            .extend(origin.map(|it| it.diagnostic(problem).with_edit(EDIT)));
    };
    let has_any = |words: &[&str]| words.iter().any(|&it| tree.words.contains(it));
    let own = || items.iter().filter(|it| it.is_own);

    if has_any(&["type_name", "type_name_of_val"]) {
        const PROBLEM: &str = "the name of a type has another path in the bundle";
        let find = |item| with_effect(audience, item, &|level, at| names_a_type(tree, level, at));
        for item in own() {
            report(item, find(item), PROBLEM);
        }
        // Much of a registry's crate is kept and never used, so there rustc has the last word. Its
        // `Debug` impls are left to `debug_output`.
        let foreign = items
            .iter()
            .filter(|it| !it.is_own && !is_debug_method(tree, it.id));
        let origins = foreign.filter_map(|it| Some(tree.origin_of(it.id, find(it)?)));
        all.type_paths
            .extend(origins.map(|it| (PathSource::TypeName, it.diagnostic(PROBLEM))));
    }
    if has_any(&["Location", "Backtrace", "set_hook"]) {
        let has_hook = has_any(&["set_hook"]);
        let takes_position = |level: &[TokenTree], at: usize| {
            level.is_word(at, "caller")
                && level.follows_path_separator(at)
                && has_any(&["Location"])
                || level.is_word(at, "force_capture")
                || level.is_word(at, "Backtrace")
                    && level.is_word(at + 3, "capture")
                    && has_any(&["set_var"])
        };
        let reads_one = |level: &[TokenTree], at| {
            is_method(level, at, &["backtrace", "column", "file", "line"])
        };
        // What a registry's crate takes, as `log` does, shows only if the user's code reads it.
        let mut foreign = items.iter().filter(|it| !it.is_own);
        let is_handed_one = foreign.any(|it| anywhere(it.code, takes_position));
        for item in own() {
            let mut found = with_effect(audience, item, &takes_position);
            if has_hook {
                found = found.or_else(|| position_used_by_hook(audience, item.code));
            }
            let has_holder = || {
                anywhere(item.code, |level, at| {
                    level.is_word(at, "Record") || level.is_word(at, "backtrace")
                })
            };
            if is_handed_one && has_holder() {
                found = found.or_else(|| audience.first_with_effect(item.code, &reads_one));
            }
            report(
                item,
                found,
                "positions in the source are different in the bundle",
            );
        }
    }
    for item in items {
        find_position_macros(audience, item, all);
    }
}

/// Those that folding has left, which are nearly all in the rules of a macro.
fn find_position_macros(audience: &Audience, item: &Item, all: &mut Found) {
    let tree = audience.resolver.tree;
    let is_position = |level: &[TokenTree], at| {
        audience
            .resolver
            .start_of_position_call(item.id, level, at)
            .is_some()
    };
    let Some(token) = audience.first_with_effect(item.code, &is_position) else {
        return;
    };
    let problem = "a position or module path taken inside this macro would be the bundle's";
    all.differences.push(
        tree.origin_of(item.id, token)
            .diagnostic(problem)
            .with_edit(EDIT),
    );
    let definitions = definitions_in(item.before).into_iter();
    let at_fault = definitions.filter(|(_, rules)| anywhere(rules, is_position));
    all.macros_to_write_out
        .extend(at_fault.map(|(name, _)| name));
}

/// As [`Audience::first_with_effect`], but a function counts only if the judge may call it, and
/// one that only returns the value passes the question on to its callers.
fn with_effect(audience: &Audience, item: &Item, source: Source) -> Option<Span> {
    let found = audience.first_with_effect(item.code, source)?;
    let is_free = matches!(audience.resolver.tree[item.id].kind, Kind::Item);
    let (Some(Function { name, body, .. }), true) = (Function::of(item.code), is_free) else {
        return Some(found);
    };
    let has_statement = anywhere(&body, |level, at| {
        level.is_punct(at, ';') || level.is_punct(at, '=')
    });
    let is_call = |level: &[TokenTree], at| level.ident(at).is_some_and(|it| name_of(it) == name);
    let mut callers = audience.items.iter().filter(|it| it.id != item.id);
    let only_returns = !has_statement && !prints(item.code);
    let has_effect = name == "main"
        || callers.any(|it| {
            if only_returns {
                audience.first_with_effect(it.code, &is_call).is_some()
            } else {
                audience.may_run(it.code, &is_call)
            }
        });
    if has_effect {
        Some(found)
    } else {
        None
    }
}

/// `type_name`, unless the type is spelt out and is certainly std's.
fn names_a_type(tree: &Tree, level: &[TokenTree], at: usize) -> bool {
    const PRIMITIVES: [&str; 17] = [
        "bool", "char", "f32", "f64", "i128", "i16", "i32", "i64", "i8", "isize", "str", "u128",
        "u16", "u32", "u64", "u8", "usize",
    ];
    if !level.is_word(at, "type_name") {
        return level.is_word(at, "type_name_of_val");
    }
    if !level.is_path_separator(at + 1) {
        return level.is_word(at + 1, "as");
    }
    let is_primitive = |name: String| {
        PRIMITIVES.contains(&name.as_str()) && !tree.declarations.contains_key(&name)
    };
    !(level.ident(at + 4).map(name_of).is_some_and(is_primitive) && level.is_punct(at + 5, '>'))
}

fn is_method(level: &[TokenTree], at: usize, names: &[&str]) -> bool {
    level.follows_punct(at, '.')
        && level.group(at + 1).is_some()
        && names.iter().any(|it| level.is_word(at, it))
}
