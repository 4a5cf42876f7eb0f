//! Finds the macros that print, count or tell apart arguments that change in the bundle: a path, a
//! `cfg`, a folded built-in macro, or what migration has rewritten.

use cargo_metadata::Edition;
use editions::RAW_KEYWORDS;
use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use program::tree::Tree;
use syntax::macro_rules::{calls_in, definitions_in, nested_calls, Rules};
use syntax::tokens::{anywhere, flat_trees, name_of, names_in, Shapes};

use crate::audience::Audience;
use crate::{Found, Item};

pub(crate) fn find(audience: &Audience, edition: Edition, found: &mut Found) {
    let (tree, graph) = (audience.resolver.tree, audience.resolver.graph);
    for item in audience.items {
        let calls = calls_in(item.before);
        if calls.is_empty() {
            continue;
        }
        let macros = Macros::around(tree, item);
        let of_program =
            |(name, _): &(String, _)| is_shown_by(audience, name) || !macros.named(name).is_empty();
        let before = calls.into_iter().filter(of_program).collect_vec();
        if before.is_empty() {
            continue;
        }
        let is_older = graph[tree[item.id].krate].target.edition < edition;
        let file = tree.files.get(&tree[item.id].origin.file);
        let may_be_migrated = is_older
            && (file.is_some_and(|it| it.before_migration.is_some())
                || item.is_own && graph[tree[item.id].krate].target.edition == Edition::E2015);
        let is_respelt = |level: &[TokenTree], at| {
            is_decided_cfg(level, at)
                || is_older && RAW_KEYWORDS.iter().any(|word| level.is_word(at, word))
        };
        for ((name, before), (_, after)) in before
            .into_iter()
            .zip(calls_in(item.code).into_iter().filter(of_program))
        {
            let text = after.to_string();
            let has_moved = before.to_string() != text;
            let reads_differently = has_moved
                || anywhere(&after, is_respelt)
                || item.is_own && is_respaced(tree, item, &after);
            let can_tell = (reads_differently || may_be_migrated)
                && macros.shows_text(audience, &name, &[])
                && (reads_differently || is_migrated(tree, item, &before))
                || macros.spells_a_keyword_otherwise(&name, &after)
                || anywhere(&after, is_decided_cfg)
                    && macros
                        .named(&name)
                        .into_iter()
                        .any(Rules::looks_inside_cfgs)
                || has_moved && macros.take_other_rules(&name, before, after);
            if !can_tell {
                continue;
            }
            let is_this_call = |level: &[TokenTree], at| {
                level.macro_call(at).is_some_and(|(called, it)| {
                    name_of(called) == name && it.stream().to_string() == text
                })
            };
            if let Some(call) = audience.first_with_effect(item.code, &is_this_call) {
                let problem = format!(
                    "the arguments of `{name}!` change in the bundle, in a way that it can tell"
                );
                let difference = tree.origin_of(item.id, call).diagnostic(problem);
                found
                    .differences
                    .push(difference.with_edit("give the argument a plain name of its own first"));
                if has_moved {
                    found.macros_to_write_out.insert(name);
                }
            }
        }
    }
}

/// Whether one of std's macros makes text of its arguments that the program can get at.
fn is_shown_by(audience: &Audience, name: &str) -> bool {
    name == "stringify" || name == "assert" && audience.reads_panics
}

/// Whether `arguments` are not in their file as it was written. Those that a macro may have put
/// together count only if migration has put them there.
fn is_migrated(tree: &Tree, item: &Item, arguments: &TokenStream) -> bool {
    let squeezed = |code: &TokenStream| code.to_string().replace(' ', "");
    let arguments = squeezed(arguments);
    let has_them = |text: &String| squeezed(&text.parse().unwrap_or_default()).contains(&arguments);
    let Some(file) = tree.files.get(&tree[item.id].origin.file) else {
        return false;
    };
    let is_assembled = !item.is_own || tree[item.id].is_generated;
    !has_them(file.before_migration.as_ref().unwrap_or(&file.text))
        && (!is_assembled || has_them(&file.text))
}

/// rustc spaces the tokens that a macro writes in a way of its own.
fn is_respaced(tree: &Tree, item: &Item, arguments: &TokenStream) -> bool {
    let is_written_by_macro = |level: &[TokenTree], at: usize| {
        let span = level[at].span();
        if tree[item.id].is_generated {
            !tree.is_written_in(item.id, span)
        } else {
            span.start() == span.end()
        }
    };
    tree.macro_rules(item.id).is_none()
        && names_in(arguments).len() > 1
        && anywhere(arguments, is_written_by_macro)
}

/// Whether this is a `cfg` or `cfg_attr` whose condition has become `all()` or `any()`.
fn is_decided_cfg(level: &[TokenTree], at: usize) -> bool {
    let is_cfg = level.is_word(at, "cfg") || level.is_word(at, "cfg_attr");
    is_cfg
        && level.group(at + 1).is_some_and(|group| {
            flat_trees(&group.stream())
                .group(1)
                .is_some_and(|operands| operands.stream().is_empty())
        })
}

/// The program's macros, with those that one item defines inside itself.
struct Macros<'a> {
    tree: &'a Tree,
    local: Vec<(String, Rules)>,
}

impl<'a> Macros<'a> {
    fn around(tree: &'a Tree, item: &Item) -> Self {
        let mut local = Vec::new();
        if tree.macro_rules(item.id).is_none() {
            let definitions = definitions_in(item.before).into_iter();
            local.extend(definitions.map(|(name, rules)| (name, Rules::parse(&rules))));
        }
        Self { tree, local }
    }

    fn named(&self, name: &str) -> Vec<&Rules> {
        let local = self.local.iter().filter(|it| it.0 == name);
        local
            .map(|it| &it.1)
            .chain(self.tree.rules_named(name))
            .collect()
    }

    /// Whether `name!` makes text of some argument, to an effect. `callers` have led to it.
    fn shows_text(&self, audience: &Audience, name: &str, callers: &[&str]) -> bool {
        const MAX_DEPTH: usize = 8;
        if is_shown_by(audience, name) || callers.len() > MAX_DEPTH {
            return true;
        }
        let callers = [callers, &[name]].concat();
        self.named(name)
            .into_iter()
            .flat_map(Rules::bodies)
            .any(|body| {
                let passing = calls_in(body)
                    .into_iter()
                    .filter(|(_, it)| anywhere(it, |level, at| level.is_punct(at, '$')));
                let mut called = passing
                    .map(|(name, _)| name)
                    .unique()
                    .filter(|it| !callers.contains(&it.as_str()));
                called.any(|called| {
                    let is_call = |level: &[TokenTree], at| {
                        level.is_word(at, &called) && level.macro_call(at).is_some()
                    };
                    self.shows_text(audience, &called, &callers)
                        && audience.first_with_effect(body, &is_call).is_some()
                })
            })
    }

    /// Whether a call has `gen` where the macro has `r#gen`, or the reverse. A rule tells those apart.
    fn spells_a_keyword_otherwise(&self, name: &str, arguments: &TokenStream) -> bool {
        let has =
            |code: &TokenStream, word: &str| anywhere(code, |level, at| level.is_word(at, word));
        let mut spellings = RAW_KEYWORDS
            .iter()
            .flat_map(|&raw| [(raw, &raw[2..]), (&raw[2..], raw)]);
        spellings.any(|(given, other)| {
            let mut definitions = self.tree.macros.get(name).into_iter().flatten();
            self.tree.words.contains(given.trim_start_matches("r#"))
                && has(arguments, given)
                && definitions.any(|&id| has(&self.tree[id].tokens, other))
        })
    }

    fn take_other_rules(&self, name: &str, before: TokenStream, after: TokenStream) -> bool {
        let rules_taken = |arguments| {
            let calls = nested_calls(vec![(name.to_owned(), arguments)], |name| self.named(name));
            calls.into_iter().map(|call| call.rule).collect_vec()
        };
        names_in(&before) != names_in(&after) && rules_taken(before) != rules_taken(after)
    }
}
