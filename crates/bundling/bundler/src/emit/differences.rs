//! Warns about an item that could tell that it has been moved into a bundle.

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use program::tree::NodeId;
use project::cargo::Supply;
use syntax::macro_rules::{calls_in, nested_calls};
use syntax::tokens::{anywhere, flat_trees, names_in, Shapes};

use super::Emitter;

/// Keywords of later editions, which an older crate's names get an `r#` for.
const NEW_KEYWORDS: [&str; 5] = ["r#async", "r#await", "r#dyn", "r#gen", "r#try"];

impl Emitter<'_> {
    /// `moved` is the item as the bundle has it.
    pub(super) fn warn_of_differences(&self, id: NodeId, moved: &TokenStream) {
        let node = &self.tree[id];
        let krate = &self.graph[node.krate];
        if !krate.is_local() {
            return;
        }
        let warn = |warning: &str| self.warn(&node.origin, warning);
        let has_word = |word| self.tree.words.contains(word);
        let mentions =
            |word| has_word(word) && anywhere(moved, |level, at| level.is_word(at, word));
        if has_word("set_hook") && mentions("location") || mentions("Backtrace") {
            warn("source positions are different in the bundle");
        }
        if mentions("log_enabled") && self.has_logging_filters() {
            warn("`log_enabled!` goes by the highest level of all the filters in the bundle, whatever their modules");
        }

        let of_program = |code| {
            calls_in(code)
                .into_iter()
                .filter(|(name, _)| self.tree.macros.contains_key(name) || name == "stringify")
        };
        let calls = of_program(self.code_of(id)).collect_vec();
        if calls.is_empty() {
            return;
        }
        for ((name, before), (_, after)) in calls.into_iter().zip(of_program(moved)) {
            let is_older = krate.target.edition < self.settings.edition;
            let is_renamed = |level: &[TokenTree], at| {
                is_older && NEW_KEYWORDS.iter().any(|word| level.is_word(at, word))
            };
            let shows_change = self.may_stringify(&name)
                && anywhere(&after, |level, at| {
                    is_decided_cfg(level, at) || is_renamed(level, at)
                });
            let matches_change = anywhere(&after, is_decided_cfg)
                && self
                    .tree
                    .rules_named(&name)
                    .any(|it| it.looks_inside_cfgs());
            // rustc spaces the tokens that a macro writes in a way of its own.
            let shows_spacing =
                node.is_generated && self.may_stringify(&name) && names_in(&after).len() > 1;
            if shows_change
                || shows_spacing
                || matches_change
                || self.takes_other_rules(&name, before, after)
            {
                warn(&format!(
                    "the arguments of `{name}!` change in the bundle, in a way that it can tell"
                ));
            }
        }
    }

    fn takes_other_rules(&self, name: &str, before: TokenStream, after: TokenStream) -> bool {
        let rules_taken = |arguments| {
            let calls = nested_calls(vec![(name.to_owned(), arguments)], |name| {
                self.tree.rules_named(name).collect()
            });
            calls.into_iter().map(|call| call.rule).collect_vec()
        };
        names_in(&before) != names_in(&after) && rules_taken(before) != rules_taken(after)
    }

    /// Whether the stand-in for `env_logger` is given filters, which may name modules.
    fn has_logging_filters(&self) -> bool {
        let setters = [
            "default_filter_or",
            "filter_module",
            "filter_or",
            "parse_filters",
            "set_var",
        ];
        let is_own =
            |id: NodeId| self.kept.contains(id) && self.graph[self.tree[id].krate].is_local();
        let sets_filter = |level: &[TokenTree], at: usize| {
            let has_module = level.is_word(at, "filter")
                && level
                    .group(at + 1)
                    .is_some_and(|it| flat_trees(&it.stream()).is_word(0, "Some"));
            has_module || setters.iter().any(|name| level.is_word(at, name))
        };
        let mut crates = self.kept_crates().map(|id| &self.graph[id]);
        crates.any(|it| matches!(it.supply, Supply::Stub(_)) && it.name() == "env_logger")
            && self
                .tree
                .ids()
                .any(|id| is_own(id) && anywhere(&self.tree[id].tokens, sets_filter))
    }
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
