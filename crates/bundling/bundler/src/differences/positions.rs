//! Finds what shows where code stands: positions, module paths and the names of types.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use program::tree::{Kind, Tree};
use syntax::macro_rules::definitions_in;
use syntax::tokens::{anywhere, flat_trees, for_each_level, name_of, names_in, Shapes};

use super::audience::{prints, uses_variable, Audience, Source};
use super::Item;
use crate::findings::Findings;
use crate::fold::start_of_position_call;

const EDIT: &str = "write it only to standard error";

pub(super) fn find(audience: &Audience, items: &[Item], findings: &mut Findings) {
    let tree = audience.resolver.tree;
    let mut report = |item: &Item, token: Option<Span>, problem: &str| {
        let origin = token.map(|it| tree.origin_of(item.id, it));
        findings
            .differences
            .extend(origin.map(|it| it.diagnostic(problem).with_edit(EDIT)));
    };
    let has_any = |words: &[&str]| words.iter().any(|&it| tree.words.contains(it));
    let own = || items.iter().filter(|it| it.is_own);

    if has_any(&["type_name", "type_name_of_val"]) {
        // A registry's `Debug` impls are kept whether or not anything is printed with them.
        let is_fmt =
            |it: &Item| matches!(&tree[it.id].kind, Kind::Member { name } if name == "fmt");
        for item in items.iter().filter(|it| it.is_own || !is_fmt(it)) {
            let found = with_effect(audience, items, item, &|level, at| {
                names_a_type(tree, level, at)
            });
            report(
                item,
                found,
                "the name of a type has another path in the bundle",
            );
        }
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
                || has_hook && is_method(level, at, &["location"])
        };
        let reads_one = |level: &[TokenTree], at| {
            is_method(level, at, &["backtrace", "column", "file", "line"])
        };
        // What a registry's crate takes, as `log` does, shows only if the user's code reads it.
        let mut foreign = items.iter().filter(|it| !it.is_own);
        let is_handed_one = foreign.any(|it| anywhere(it.code, takes_position));
        for item in own() {
            let mut found = with_effect(audience, items, item, &takes_position);
            if has_hook {
                found = found.or_else(|| printed_by_hook(audience, item.code));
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
        find_position_macros(audience, item, findings);
    }
}

/// Those that folding has left, which are nearly all in the rules of a macro.
fn find_position_macros(audience: &Audience, item: &Item, findings: &mut Findings) {
    let tree = audience.resolver.tree;
    let is_position = |level: &[TokenTree], at| {
        start_of_position_call(audience.resolver, item.id, level, at).is_some()
    };
    let Some(token) = audience.first_with_effect(item.code, &is_position) else {
        return;
    };
    let problem = "a position or module path taken inside this macro would be the bundle's";
    findings.differences.push(
        tree.origin_of(item.id, token)
            .diagnostic(problem)
            .with_edit(EDIT),
    );
    let definitions = definitions_in(item.before).into_iter();
    let at_fault = definitions.filter(|(_, rules)| anywhere(rules, is_position));
    findings
        .macros_to_write_out
        .extend(at_fault.map(|(name, _)| name));
}

/// As [`Audience::first_with_effect`], but a function counts only if the judge may call it, and
/// one that only returns the value passes the question on to its callers.
fn with_effect(audience: &Audience, items: &[Item], item: &Item, source: Source) -> Option<Span> {
    let found = audience.first_with_effect(item.code, source)?;
    let level = flat_trees(item.code);
    let name = (0..level.len())
        .find(|&at| level.is_word(at, "fn"))
        .and_then(|at| level.ident(at + 1));
    let body = level.delimited(level.len() - 1, Delimiter::Brace);
    let is_free = matches!(audience.resolver.tree[item.id].kind, Kind::Item);
    let (Some(name), Some(body), true) = (name, body, is_free) else {
        return Some(found);
    };
    let has_statement = anywhere(&body.stream(), |level, at| {
        level.is_punct(at, ';') || level.is_punct(at, '=')
    });
    let is_call = |level: &[TokenTree], at| level.ident(at) == Some(name);
    let is_plain_import = |it: &Item| {
        matches!(audience.resolver.tree[it.id].kind, Kind::Use)
            && !anywhere(it.code, |level, at| {
                is_call(level, at) && level.is_word(at + 1, "as")
            })
    };
    let mut callers = items
        .iter()
        .filter(|it| it.id != item.id && !is_plain_import(it));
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
    let is_renamed = level.is_word(at + 1, "as");
    if level.is_word(at, "type_name_of_val") {
        return is_renamed
            || !(at + 1 == level.len()
                || level.is_punct(at + 1, ';')
                || level.is_punct(at + 1, ','));
    }
    if !level.is_word(at, "type_name") || !level.is_path_separator(at + 1) {
        return level.is_word(at, "type_name") && is_renamed;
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

/// A panic's description starts with its position. This finds a hook that prints one whole.
fn printed_by_hook(audience: &Audience, code: &TokenStream) -> Option<Span> {
    let mut parameters = Vec::new();
    for_each_level(code, &mut |level| {
        for at in 0..level.len() {
            if level.is_word(at, "PanicHookInfo") || level.is_word(at, "PanicInfo") {
                let reference = (2..at).rfind(|&at| level.is_punct(at, '&'));
                parameters.extend(reference.and_then(|at| level.ident(at - 2)).map(name_of));
            }
            if let (true, Some(hook)) = (level.is_word(at, "set_hook"), level.group(at + 1)) {
                let mut names = names_in(&hook.stream()).into_iter();
                parameters.extend(
                    names.find(|it| !["std", "boxed", "Box", "new", "move"].contains(&it.as_str())),
                );
            }
        }
    });
    let shows_one = |level: &[TokenTree], at: usize| {
        let arguments = level
            .macro_call(at)
            .map(|(_, it)| it.stream())
            .unwrap_or_default();
        let is_whole = |level: &[TokenTree], at: usize| {
            let takes_a_part = level.is_punct(at + 1, '.') && !level.is_word(at + 2, "to_string");
            !takes_a_part && parameters.iter().any(|name| uses_variable(name, level, at))
        };
        ["print", "println", "write", "writeln", "format"]
            .iter()
            .any(|it| level.is_word(at, it))
            && prints(code)
            && anywhere(&arguments, is_whole)
            && !anywhere(&arguments, |level, at| level.is_word(at, "stderr"))
    };
    audience.first_with_effect(code, &shows_one)
}
