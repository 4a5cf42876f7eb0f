//! Refuses a call of a 2024 macro that would take another rule in an earlier edition.

use anyhow::Result;
use cargo_metadata::Edition;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use program::tree::NodeId;
use syntax::macro_rules::{calls_in, nested_calls, Rules};
use syntax::tokens::{anywhere, for_each_level, name_of, Shapes};

use super::Reconciler;

impl Reconciler<'_> {
    /// In 2024 `$e:expr` also matches `_` and `const { .. }`, which an earlier edition cannot say.
    pub(super) fn check_expression_fragments(&self) -> Result<()> {
        if self.edition >= Edition::E2024 {
            return Ok(());
        }
        let is_new_expression = |level: &[TokenTree], at: usize| {
            level.is_word(at, "_")
                || level.is_word(at, "const") && level.delimited(at + 1, Delimiter::Brace).is_some()
        };
        let passes_one = |arguments: &TokenStream| anywhere(arguments, is_new_expression);
        let (definitions, items): (Vec<_>, Vec<_>) = self
            .printed_items()
            .into_iter()
            .partition(|&id| self.tree.macro_rules(id).is_some());
        let mut inner_calls = definitions
            .iter()
            .flat_map(|&id| calls_in(&self.tree[id].tokens));
        let macros_pass_one = inner_calls.any(|(name, arguments)| {
            self.tree.macros.contains_key(&name) && passes_one(&arguments)
        });
        for id in items {
            let mut calls = calls_in(&self.tree[id].tokens);
            calls.retain(|(_, arguments)| macros_pass_one || passes_one(arguments));
            if let Some(name) = self.macro_matching_differently(id, calls) {
                return Err(self.tree[id].origin.refusal(
                    format!("`{name}!` takes `_` or `const {{ .. }}` for an expression here, which it would not in edition {}", self.edition),
                    "put that argument in parentheses, or give the macro a rule for it",
                ));
            }
        }
        Ok(())
    }

    /// Follows `calls` into the calls that they make, and names the first that would take another rule.
    fn macro_matching_differently(
        &self,
        item: NodeId,
        calls: Vec<(String, TokenStream)>,
    ) -> Option<String> {
        let local = local_macros(&self.tree[item].tokens, self.edition_of(item));
        let rules_named = |name: &str| {
            let local = local.iter().filter(|(defined, _)| defined == name);
            self.tree
                .rules_named(name)
                .chain(local.map(|(_, rules)| rules))
                .collect()
        };
        let mut calls = nested_calls(calls, rules_named).into_iter();
        Some(
            calls
                .find(|call| call.rules.would_differ_in(self.edition, &call.arguments))?
                .name,
        )
    }
}

/// The macros that are defined inside an item.
fn local_macros(item: &TokenStream, edition: Edition) -> Vec<(String, Rules)> {
    let mut macros = Vec::new();
    for_each_level(item, &mut |level| {
        macros.extend((0..level.len()).filter_map(|at| {
            let rules = level.group(level.macro_definition(at)?)?.stream();
            Some((
                name_of(level.ident(at + 2)?),
                Rules::parse(&rules).in_edition(edition),
            ))
        }));
    });
    macros
}
