//! Finds what would show that the stand-in for `env_logger` knows no message's module or position.

use proc_macro2::{Span, TokenStream, TokenTree};
use program::tree::Kind;
use project::cargo::Supply;
use syntax::tokens::{
    anywhere, first_where, flat_trees, names_in, split_at_commas, string_value, Shapes,
};

use crate::audience::{prints, Audience};
use crate::shapes::closure_in;
use crate::Found;

pub(crate) fn find(audience: &Audience, found: &mut Found) {
    let items = audience.items;
    let (tree, graph) = (audience.resolver.tree, audience.resolver.graph);
    let mut crates = items.iter().map(|it| &graph[tree[it.id].krate]);
    if !crates.any(|it| matches!(it.supply, Supply::Stub(_)) && it.name() == "env_logger") {
        return;
    }
    let own = || items.iter().filter(|it| it.is_own);
    let filters_modules = own().any(|it| anywhere(it.code, may_filter_a_module));
    for item in own() {
        let mut report = |token: Option<Span>, problem: &str| {
            let origin = token.map(|it| tree.origin_of(item.id, it));
            found
                .differences
                .extend(origin.map(|it| it.diagnostic(problem)));
        };
        let is_noticed = may_be_noticed(item.code);
        report(
            first_where(item.code, asks_where_a_record_is_from).filter(|_| is_noticed),
            "in the bundle a log's record has no target, module, file or line",
        );
        if !filters_modules {
            continue;
        }
        let asks = |level: &[TokenTree], at| {
            level.is_word(at, "log_enabled") && level.macro_call(at).is_some()
        };
        let is_fmt = matches!(&tree[item.id].kind, Kind::Member { name } if name == "fmt");
        let printing = |level: &[TokenTree], at| {
            is_fmt && (level.is_word(at, "print") || level.is_word(at, "println"))
                || is_noticed && (level.is_word(at, "Record") || formats(level, at))
        };
        report(
            audience.first_with_effect(item.code, &asks).or_else(|| first_where(item.code, printing)),
            "what is logged goes by the highest level of all the filters in the bundle, whatever their modules",
        );
    }
}

fn may_filter_a_module(level: &[TokenTree], at: usize) -> bool {
    const LEVELS: [&str; 7] = ["", "off", "error", "warn", "info", "debug", "trace"];
    let (Some(name), Some(arguments)) = (level.ident(at), level.group(at + 1)) else {
        return false;
    };
    let texts = || {
        split_at_commas(&arguments.stream())
            .into_iter()
            .map(|it| string_value(&it[0]))
    };
    let is_level =
        |text: Option<String>| text.is_some_and(|it| LEVELS.contains(&it.to_lowercase().as_str()));
    let has_filter = || !texts().next_back().is_some_and(is_level);
    match name.to_string().as_str() {
        "filter_module" => true,
        "filter" => flat_trees(&arguments.stream()).is_word(0, "Some"),
        "default_filter_or" | "filter_or" | "parse_filters" => has_filter(),
        "set_var" => has_filter() && texts().next().flatten().is_none_or(|it| it.contains("LOG")),
        _ => false,
    }
}

/// A `.format(..)` that is given a closure.
fn formats(level: &[TokenTree], at: usize) -> bool {
    level.follows_punct(at, '.')
        && level.is_word(at, "format")
        && level
            .group(at + 1)
            .is_some_and(|it| closure_in(&flat_trees(&it.stream())).is_some())
}

/// Whether a format in this item does more than write to its buffer: it prints, or reaches a
/// static, a cell or a lock. Being `Fn`, it has no other way to change anything.
fn may_be_noticed(item: &TokenStream) -> bool {
    const SHARED: [&str; 5] = ["lock", "send", "store", "unsafe", "with"];
    let acts = |code: &TokenStream| {
        let changes = |name: &String| SHARED.contains(&name.as_str()) || name.starts_with("fetch_");
        prints(code) || names_in(code).iter().any(changes)
    };
    anywhere(item, |level, at| {
        level.is_word(at, "Record") && acts(item)
            || formats(level, at) && level.group(at + 1).is_some_and(|it| acts(&it.stream()))
    })
}

fn asks_where_a_record_is_from(level: &[TokenTree], at: usize) -> bool {
    const GETTERS: [&str; 6] = [
        "file",
        "file_static",
        "line",
        "module_path",
        "module_path_static",
        "target",
    ];
    level.follows_punct(at, '.')
        && level.group(at + 1).is_some_and(|it| it.stream().is_empty())
        && GETTERS.iter().any(|it| level.is_word(at, it))
}
