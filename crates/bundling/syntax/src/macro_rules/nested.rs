//! Follows macro calls inside bodies into the calls that they make, going by names alone.

use proc_macro2::{Ident, Span, TokenStream};

use super::Rules;
use crate::tokens::{for_each_level, name_of, Shapes};

/// How many calls are followed at most.
const MAX_CALLS: usize = 1000;

/// One call, as one of the macros of that name takes it.
pub struct NestedCall<'r> {
    pub name: String,
    pub arguments: TokenStream,
    pub rules: &'r Rules,
    /// The rule that certainly matches.
    pub rule: Option<usize>,
}

/// The name and arguments of each macro call, at any depth.
pub fn calls_in(code: &TokenStream) -> Vec<(String, TokenStream)> {
    let mut calls = Vec::new();
    for_each_level(code, &mut |level| {
        let found = (0..level.len()).filter_map(|at| level.macro_call(at));
        calls.extend(found.map(|(name, arguments)| (name_of(name), arguments.stream())));
    });
    calls
}

/// The name and rules of each `macro_rules!`, at any depth.
pub fn definitions_in(code: &TokenStream) -> Vec<(String, TokenStream)> {
    let mut definitions = Vec::new();
    for_each_level(code, &mut |level| {
        for rules in (0..level.len()).filter_map(|at| level.macro_definition(at)) {
            let found = level.ident(rules - 1).zip(level.group(rules));
            definitions.extend(found.map(|(name, rules)| (name_of(name), rules.stream())));
        }
    });
    definitions
}

/// `pending`, and the calls that their expansions hold.
pub fn nested_calls<'r>(
    mut pending: Vec<(String, TokenStream)>,
    rules_named: impl Fn(&str) -> Vec<&'r Rules>,
) -> Vec<NestedCall<'r>> {
    let home = Ident::new("crate", Span::call_site());
    let mut calls = Vec::new();
    while let Some((name, arguments)) = pending.pop().filter(|_| calls.len() < MAX_CALLS) {
        for rules in rules_named(&name) {
            pending.extend(
                rules
                    .expand(&arguments, &home)
                    .iter()
                    .flat_map(|it| calls_in(&it.tokens)),
            );
            let rule = rules.rule_for(&arguments, rules.edition);
            calls.push(NestedCall {
                name: name.clone(),
                arguments: arguments.clone(),
                rules,
                rule,
            });
        }
    }
    calls
}
