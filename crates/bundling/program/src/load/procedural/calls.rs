//! Decides whether a call inside an item has to be expanded, and expands it.

use anyhow::{ensure, Result};
use proc_macro2::TokenStream;
use proc_macros::{has_fragment, Form};
use syntax::macro_rules::Rules;

use super::expander::Expander;
use super::suspects::Mention;
use crate::paths::{dollar_crate, Path};

/// A `macro_rules!` inside a function.
pub struct LocalMacro {
    pub name: String,
    pub rules: Rules,
    pub mention: Mention,
}

impl Expander<'_, '_> {
    /// What `call` gives, unless it can stay. `locals` are in scope, the nearest last.
    pub fn expand_call(
        &mut self,
        call: &syn::Macro,
        locals: &[LocalMacro],
        is_in_expansion: bool,
    ) -> Result<Option<TokenStream>> {
        let Some(name) = call.path.segments.last().map(|it| &it.ident) else {
            return Ok(None);
        };
        self.move_to(name);
        let (tree, path) = (self.resolver.tree, Path::from(&call.path));
        let mut definitions = Vec::new();
        if let Some(local) = locals.iter().rfind(|it| path.as_name() == Some(&it.name)) {
            definitions.push((tree[self.node].krate, &local.rules, local.mention));
        } else if let Some(procedure) = self.procedure(&path, Form::Function)? {
            return self
                .run(procedure, name, TokenStream::new(), call.tokens.clone())
                .map(Some);
        } else {
            for id in self.resolve(&path) {
                let home = tree[id].krate;
                let definition = tree
                    .macro_rules(id)
                    .filter(|_| self.catalogue.of(home).is_empty());
                let mention = self.suspects.in_code(&tree[id].tokens);
                definitions.extend(definition.map(|it| (home, &it.rules, mention)));
            }
        }

        let need = match definitions.iter().map(|&(.., mention)| mention).max() {
            None => Mention::None,
            // Written out, the fragment could match another rule.
            Some(_) if is_in_expansion && has_fragment(&call.tokens) => Mention::Used,
            Some(in_rules) => in_rules.max(self.suspects.in_arguments(&call.tokens)),
        };
        let output = match (need, &definitions[..]) {
            (Mention::Passed | Mention::Used, [(home, rules, _)]) => {
                let expand = |it: &_| Some(rules.expand(it, &dollar_crate(*home))?.tokens);
                self.macros.marks.transcribe(
                    (path.last_name(), self.resolver.graph[*home].target.edition),
                    &call.tokens,
                    self.line,
                    expand,
                )
            }
            _ => None,
        };
        ensure!(
            output.is_some() || need != Mention::Used,
            "`{name}!` has to be expanded along with a procedural macro, and it is not certain which of its rules applies"
        );
        Ok(output.map(|it| self.with_cfgs_evaluated(&it)))
    }
}
