//! Relocates macro definitions and calls, and folds those that give a position in the source.

use anyhow::Result;
use proc_macro2::{Literal, TokenTree};
use program::environment::builtin_start;
use quote::ToTokens;
use syntax::tokens::{ident_of, name_of, regroup, stream_of, Shapes};

use super::{in_place_of, Relocator, Rewritten, Setting};

const LOCATION_MACROS: [&str; 4] = ["column", "file", "line", "module_path"];

impl Relocator<'_> {
    pub(super) fn definition(&self, definition: &[TokenTree], outer: Setting) -> Result<Rewritten> {
        let mut output = definition.to_vec();
        let Some(TokenTree::Group(rules)) = output.pop() else {
            return Ok(None);
        };
        let own = self
            .emitter
            .tree
            .macro_rules(self.id)
            .filter(|_| !outer.is_in_rules);
        if let Some(name) = self
            .emitter
            .names
            .exported_name(self.id)
            .filter(|_| own.is_some())
        {
            output.splice(
                2..,
                in_place_of(ident_of(&name).into_token_stream(), &definition[2..3]),
            );
        }
        let environment = &self.emitter.tree.crates[&self.caller].environment;
        let mut is_pattern = false;
        let mut rewritten = Vec::new();
        for token in environment.evaluate_cfgs_in_rules(&rules.stream()) {
            rewritten.push(match token {
                TokenTree::Group(group) => {
                    is_pattern = !is_pattern;
                    let setting = Setting {
                        is_matched: is_pattern,
                        is_in_rules: true,
                        matches_crate: is_pattern,
                    };
                    regroup(&group, self.rewrite(&group.stream(), setting)?)
                }
                other => other,
            });
        }
        output.push(regroup(&rules, rewritten.into_iter().collect()));
        Ok(Some((stream_of(&output), definition.len())))
    }

    /// `before` is the output so far, from which a folded macro's `std::` is removed.
    pub(super) fn call(
        &self,
        call: &[TokenTree],
        before: &mut Vec<TokenTree>,
        setting: Setting,
    ) -> Result<Rewritten> {
        let Some((name, arguments)) = call.macro_call(0) else {
            return Ok(None);
        };
        let is_ours = self.emitter.tree.macros.contains_key(&name_of(name));
        let is_location = LOCATION_MACROS.iter().any(|location| name == location)
            && match builtin_start(before) {
                Some(start) => {
                    start < before.len() || !self.emitter.is_own_macro(self.id, &name_of(name))
                }
                None => !is_ours,
            };
        if is_location {
            let is_known = !setting.is_in_rules && !self.node.is_generated;
            if let Some(start) = builtin_start(before).filter(|_| is_known) {
                let first = before.get(start).unwrap_or(&call[0]).span();
                before.truncate(start);
                return Ok(Some((
                    self.location(&name_of(name), first).into_token_stream(),
                    3,
                )));
            }
            let warning = "positions and module paths taken inside this macro will be the bundle's";
            self.emitter.warn(&self.node.origin, warning);
        }

        let is_stringify = name == "stringify" && !is_ours;
        let may_stringify = self.emitter.may_stringify(&name_of(name));
        let mut contents = arguments.stream();
        if !is_stringify {
            let inside = Setting {
                is_matched: true,
                matches_crate: self.has_crate_pattern(&name_of(name)),
                ..setting
            };
            contents = self.rewrite(&contents, inside)?;
        }
        if may_stringify
            && !setting.is_in_rules
            && contents.to_string() != arguments.stream().to_string()
        {
            let warning = "a path in these macro arguments changes in the bundle, which `stringify!` would show";
            self.emitter.warn(&self.origin_of(&call[0]), warning);
        }
        Ok(Some((
            stream_of(&[
                call[0].clone(),
                call[1].clone(),
                regroup(arguments, contents),
            ]),
            3,
        )))
    }

    fn has_crate_pattern(&self, macro_name: &str) -> bool {
        let mut all = self.emitter.tree.rules_named(macro_name);
        all.any(|rules| rules.matches_the_word_crate())
    }

    fn location(&self, name: &str, span: proc_macro2::Span) -> Literal {
        let tree = self.emitter.tree;
        match name {
            "line" => Literal::u32_suffixed(span.start().line as u32),
            "column" => Literal::u32_suffixed(span.start().column as u32 + 1),
            "file" => {
                let file = &self.node.origin.file;
                let file = file
                    .strip_prefix(&self.emitter.settings.workspace)
                    .unwrap_or(file);
                Literal::string(&file.to_string_lossy())
            }
            _ => Literal::string(&tree.module_path(self.node.module)),
        }
    }
}
