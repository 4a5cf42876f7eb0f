//! Looks at the calls of macros whose meaning may depend on the edition, in ways that nothing rewrites.

use anyhow::Result;
use cargo_metadata::Edition;
use editions::is_array_at;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use program::tree::NodeId;
use syntax::macro_rules::{calls_in, nested_calls, Rules};
use syntax::tokens::{anywhere, for_each_level, name_of, names_in, Shapes};

use super::Reconciler;

impl Reconciler<'_> {
    /// Checks older `code` for what only types could decide, where rustc has not seen the types.
    pub(super) fn check_unlinted(
        &mut self,
        id: NodeId,
        code: &TokenStream,
        is_before_2021: bool,
    ) -> Result<()> {
        let (origin, edition) = (&self.tree[id].origin, self.edition);
        let iterates = anywhere(code, |level, at| {
            level.is_word(at, "into_iter") && level.follows_punct(at, '.')
        });
        if iterates && is_before_2021 && self.may_get_an_array(id, code) {
            let problem = format!("`.into_iter()` on an array yields references here, but values in edition {edition}");
            return self.object(
                id,
                origin,
                problem,
                "write `.iter()`, or `IntoIterator::into_iter(..)`",
            );
        }
        let has_closure = || anywhere(code, |level, at| level.is_punct(at, '|'));
        let uses_field = || {
            anywhere(code, |level, at| {
                let is_part = matches!(
                    level.get(at + 1),
                    Some(TokenTree::Ident(_) | TokenTree::Literal(_))
                );
                let is_call = level
                    .group(at + 2)
                    .is_some_and(|it| it.delimiter() == Delimiter::Parenthesis)
                    || level.is_path_separator(at + 2);
                level.is_punct(at, '.') && !level.follows_punct(at, '.') && is_part && !is_call
            })
        };
        let has_destructor =
            || self.destructors().may_be_made_in(code) || self.is_given_a_destructor(id);
        if is_before_2021 && has_closure() && uses_field() && has_destructor() {
            let problem = format!("a closure here may capture less, and so drop it at another time, in edition {edition}");
            return self.object(
                id,
                origin,
                problem,
                "start the closure with `let _ = &variable;`, and raise its crate's edition",
            );
        }
        let problem = match () {
            () if !self.is_own(id) => return Ok(()),
            () if iterates && (is_before_2021 || self.has_boxed_slices()) => {
                "`.into_iter()` on an array or a boxed slice"
            }
            () if is_before_2021 && has_closure() && self.destructors().has_custom() => {
                "a closure that uses part of a variable"
            }
            () => return Ok(()),
        };
        self.output.warnings.push(format!(
            "{origin}: {problem} would run differently here in edition {edition}"
        ));
        Ok(())
    }

    /// Whether this is a macro, and some call of it makes a value with a destructor of the program's.
    pub(super) fn is_given_a_destructor(&self, id: NodeId) -> bool {
        self.tree.macro_rules(id).is_some_and(|definition| {
            let mut calls = self
                .printed_items()
                .into_iter()
                .flat_map(|user| calls_in(&self.tree[user].tokens));
            calls.any(|(name, arguments)| {
                name == definition.name && self.destructors().may_be_made_in(&arguments)
            })
        })
    }

    fn has_boxed_slices(&self) -> bool {
        let names_one = |level: &[TokenTree], at: usize| {
            level.is_word(at, "into_boxed_slice")
                || level.is_word(at, "Box")
                    && [2, 4]
                        .iter()
                        .any(|far| level.delimited(at + far, Delimiter::Bracket).is_some())
        };
        self.tree
            .ids()
            .any(|id| self.kept.contains(id) && anywhere(&self.tree[id].tokens, names_one))
    }

    /// Whether a variable that is plainly an array is iterated, or a call passes one.
    fn may_get_an_array(&self, id: NodeId, code: &TokenStream) -> bool {
        let is_declared_array = |item: &TokenStream, name: &str| {
            anywhere(item, |level, at| {
                level.is_word(at, name)
                    && (level.is_punct(at + 1, '=') || level.is_punct(at + 1, ':'))
                    && level.delimited(at + 2, Delimiter::Bracket).is_some()
            })
        };
        let iterates_own = anywhere(code, |level, at| {
            level.is_word(at + 2, "into_iter")
                && level
                    .ident(at)
                    .is_some_and(|name| is_declared_array(code, &name.to_string()))
        });
        let name = self.tree.macro_rules(id).map(|definition| &definition.name);
        let passes_array = |user: NodeId| {
            let item = &self.tree[user].tokens;
            calls_in(item)
                .iter()
                .filter(|(called, _)| Some(called) == name)
                .any(|(_, arguments)| {
                    anywhere(arguments, |level, at| {
                        is_array_at(level, at) && !level.follows_punct(at, '&')
                    }) || names_in(arguments)
                        .iter()
                        .any(|name| is_declared_array(item, name))
                })
        };
        iterates_own || self.printed_items().into_iter().any(passes_array)
    }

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
