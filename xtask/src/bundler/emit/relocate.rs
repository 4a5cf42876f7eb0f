//! Rewrites one item's tokens so that they mean in the bundle what they meant in their own crate.

use anyhow::Result;
use itertools::Itertools;
use proc_macro2::{Delimiter, Literal, TokenStream, TokenTree};
use quote::{quote, ToTokens};

use super::{attributes, Emitter};
use crate::bundler::cargo::CrateId;
use crate::bundler::environment::{builtin_start, deferred_refusal};
use crate::bundler::origin::Origin;
use crate::bundler::paths::as_dollar_crate;
use crate::bundler::prune::Caller;
use crate::bundler::resolve::Extern;
use crate::bundler::tokens::{flat_trees, ident_of, name_of, regroup, stream_of, trees, Shapes};
use crate::bundler::tree::{Kind, Node, NodeId};

const LOCATION_MACROS: [&str; 4] = ["column", "file", "line", "module_path"];

impl Emitter<'_> {
    /// Relocates `code`, which is all or part of the node `id`.
    pub(super) fn relocate(&self, id: NodeId, code: &TokenStream) -> Result<TokenStream> {
        let node = &self.tree[id];
        self.relocate_for(id, code, &(node.krate, node.origin.file.clone()))
    }

    /// A macro's body takes its meaning from its callers, so they all have to agree.
    pub(super) fn relocate_definition(&self, id: NodeId) -> Result<TokenStream> {
        let node = &self.tree[id];
        let Some(callers) = self.kept.callers.get(&id) else {
            return self.relocate(id, &node.tokens);
        };
        let versions = callers
            .iter()
            .map(|caller| self.relocate_for(id, &node.tokens, caller));
        let versions: Vec<_> = versions.try_collect()?;
        versions.into_iter().unique_by(ToString::to_string).exactly_one().map_err(|_| {
            node.origin.refusal(
                "this macro means different things to its callers, through `crate`, a feature test, a variable or an included file",
                "write `$crate`, and move the other three into a function or constant beside the macro",
            )
        })
    }

    fn relocate_for(&self, id: NodeId, code: &TokenStream, caller: &Caller) -> Result<TokenStream> {
        let (krate, file) = caller;
        let code = self.tree.crates[krate]
            .environment
            .fold_builtins(code, file);
        let relocator = Relocator {
            emitter: self,
            id,
            node: &self.tree[id],
            caller: *krate,
        };
        relocator.rewrite(&code, Setting::default())
    }
}

struct Relocator<'a> {
    emitter: &'a Emitter<'a>,
    id: NodeId,
    node: &'a Node,
    /// The crate that a plain `crate` means.
    caller: CrateId,
}

#[derive(Clone, Copy, Default)]
struct Setting {
    /// In a macro's arguments or patterns, where an attribute may be needed for a match.
    is_matched: bool,
    is_in_rules: bool,
    /// Inside something that will be printed as it was written.
    is_spelt: bool,
    /// Where a lone `crate` is a word to be matched, and not the start of a path.
    matches_crate: bool,
}

/// Replacement tokens, and how many of the original ones they replace.
type Rewritten = Option<(TokenStream, usize)>;

impl Relocator<'_> {
    fn rewrite(&self, code: &TokenStream, setting: Setting) -> Result<TokenStream> {
        let level = trees(code);
        let mut output = Vec::with_capacity(level.len());
        let mut at = 0;
        while at < level.len() {
            self.check(&level, at)?;
            let rewritten = if let Some(brackets) = level.attribute(at) {
                self.attribute(&level[at..=brackets], setting)?
            } else if let Some(rules) = level.macro_definition(at) {
                self.definition(&level[at..=rules], setting)?
            } else if level.macro_call(at).is_some() {
                self.call(&level[at..at + 3], &mut output, setting)?
            } else {
                let placed = |(path, length)| (in_place_of(path, &level[at..at + length]), length);
                self.crate_path(&level, at, setting).map(placed)
            };
            match (rewritten, &level[at]) {
                (Some((tokens, length)), _) => {
                    output.extend(tokens);
                    at += length - 1;
                }
                (None, TokenTree::Group(group)) => {
                    let mut contents = self.rewrite(&group.stream(), setting)?;
                    if level.is_word(at.wrapping_sub(2), "mod") && !setting.is_matched {
                        contents.extend(
                            self.emitter
                                .imports_for_inner_module(self.caller, &group.stream()),
                        );
                    }
                    output.push(regroup(group, contents));
                }
                (None, other) => output.push(other.clone()),
            }
            at += 1;
        }
        Ok(output.into_iter().collect())
    }

    fn origin_of(&self, token: &TokenTree) -> Origin {
        let line = token.span().start().line;
        let is_own = (self.node.origin.line..=self.node.last_line).contains(&line);
        self.node
            .origin
            .at_line(if is_own { line } else { self.node.origin.line })
    }

    /// Reports what cannot be carried into a single file.
    fn check(&self, level: &[TokenTree], at: usize) -> Result<()> {
        let origin = || self.origin_of(&level[at]);
        if let Some(problem) = deferred_refusal(level, at) {
            return Err(origin().refusal(problem, "correct it, or write its value here"));
        }
        if level.is_word(at, "mod") && level.ident(at + 1).is_some() && level.is_punct(at + 2, ';')
        {
            return Err(origin().refusal(
                "this module's file cannot be inlined from inside a function or an unexpanded macro",
                "declare the module directly in its parent module",
            ));
        }
        let is_type_name = level.is_word(at, "type_name") || level.is_word(at, "type_name_of_val");
        let is_local = || self.emitter.graph[self.node.krate].is_local();
        if is_type_name && is_local() && self.emitter.tree.crates.len() > 1 {
            self.emitter.warn(
                &origin(),
                "the names of library types start differently in the bundle",
            );
        }
        Ok(())
    }

    fn attribute(&self, attribute: &[TokenTree], setting: Setting) -> Result<Rewritten> {
        let (opening, Some(brackets)) = (
            &attribute[..attribute.len() - 1],
            attribute.group(attribute.len() - 1),
        ) else {
            return Ok(None);
        };
        let is_for_extern_crate = matches!(self.node.kind, Kind::Use)
            && flat_trees(&brackets.stream()).is_word(0, "macro_use");
        let contents = match setting.is_matched {
            true => Some(brackets.stream()),
            false if is_for_extern_crate => None,
            false => attributes::filtered(&brackets.stream(), self.emitter.is_solution(self.id)),
        };
        let mut output = TokenStream::new();
        if let Some(contents) = contents {
            output.extend(stream_of(opening));
            output.extend([regroup(brackets, self.rewrite(&contents, setting)?)]);
        }
        Ok(Some((output, attribute.len())))
    }

    fn definition(&self, definition: &[TokenTree], outer: Setting) -> Result<Rewritten> {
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
        let is_spelt = own.is_some_and(|own| {
            let is_plain =
                !self.emitter.is_minified(self.id) || self.emitter.may_stringify(&own.name);
            is_plain && !self.node.is_generated && rules.delimiter() == Delimiter::Brace
        });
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
                        is_spelt: outer.is_spelt || is_spelt,
                    };
                    regroup(&group, self.rewrite(&group.stream(), setting)?)
                }
                other => other,
            });
        }
        output.push(regroup(&rules, rewritten.into_iter().collect()));
        let mut output = stream_of(&output);
        if is_spelt {
            output = self.emitter.printer.spelt_item(&output);
        }
        Ok(Some((output, definition.len())))
    }

    /// `before` is the output so far, from which a folded macro's `std::` is removed.
    fn call(
        &self,
        call: &[TokenTree],
        before: &mut Vec<TokenTree>,
        setting: Setting,
    ) -> Result<Rewritten> {
        let Some((name, arguments)) = call.macro_call(0) else {
            return Ok(None);
        };
        let is_ours = self.emitter.tree.macros.contains_key(&name_of(name));
        if !is_ours && LOCATION_MACROS.iter().any(|location| name == location) {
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
        let is_spelt = may_stringify
            || is_ours && !self.emitter.is_minified(self.id) && !self.node.is_generated;
        let mut contents = arguments.stream();
        if !is_stringify {
            let inside = Setting {
                is_matched: true,
                matches_crate: self.has_crate_pattern(&name_of(name)),
                is_spelt: setting.is_spelt || is_spelt,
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
        if is_spelt && !setting.is_spelt {
            contents = self.emitter.printer.spelt_tokens(&contents);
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
        let tree = self.emitter.tree;
        let definitions = tree.macros.get(macro_name).into_iter().flatten();
        let mut rules = definitions.filter_map(|&id| tree.macro_rules(id));
        rules.any(|it| it.rules.matches_the_word_crate())
    }

    fn location(&self, name: &str, span: proc_macro2::Span) -> Literal {
        let tree = self.emitter.tree;
        match name {
            "line" => Literal::u32_suffixed(span.start().line as u32),
            "column" => Literal::u32_suffixed(span.start().column as u32 + 1),
            "file" => {
                let file = &self.node.origin.file;
                let file = file.strip_prefix(&self.emitter.workspace).unwrap_or(file);
                Literal::string(&file.to_string_lossy())
            }
            _ => Literal::string(&tree.module_path(self.node.module)),
        }
    }

    /// Rewrites the ways of naming a crate: `crate`, `$crate`, `::name` and `extern crate name`.
    fn crate_path(&self, level: &[TokenTree], at: usize, setting: Setting) -> Rewritten {
        let names = &self.emitter.names;
        let path_to = |krate: CrateId| names.path_to(&Extern::Crate(krate));
        let extern_at = |at: usize| {
            let name = name_of(level.ident(at)?);
            let named_in = |krate| self.emitter.resolver.extern_named(krate, &name);
            Some(names.path_to(&named_in(self.caller).or(named_in(self.node.krate))?))
        };
        if level.is_leading_separator(at) {
            let starts_path =
                level.is_path_separator(at + 3) || level.is_word(at.wrapping_sub(1), "use");
            return Some((
                starts_path.then(|| extern_at(at + 2))??.into_token_stream(),
                3,
            ));
        }
        if level.is_punct(at, '$') && level.is_word(at + 1, "crate") {
            let path = path_to(self.node.krate);
            return Some((quote!($#path), 2));
        }
        if level.is_word(at, "extern") && level.is_word(at + 1, "crate") {
            let (name, path) = (
                level.get(at + 2)?,
                extern_at(at + 2).filter(|path| !path.is_global),
            );
            let alias = (!level.is_word(at + 3, "as")).then(|| quote!(as #name));
            return Some((
                path.map_or(
                    stream_of(&level[at..at + 3]),
                    |path| quote!(use #path #alias),
                ),
                3,
            ));
        }
        let restriction = level
            .delimited(at + 1, Delimiter::Parenthesis)
            .filter(|_| level.is_word(at, "pub"));
        if restriction.is_some_and(|group| group.stream().to_string() == "crate") {
            let path = path_to(self.caller);
            let restriction = if self.caller == CrateId::BINARY {
                quote!(#path)
            } else {
                quote!(in #path)
            };
            return Some((quote!(pub(#restriction)), 2));
        }
        let krate = match level.ident(at)?.to_string().as_str() {
            "crate" if setting.matches_crate && !level.is_path_separator(at + 1) => return None,
            "crate" => self.caller,
            other => as_dollar_crate(other)?,
        };
        Some((path_to(krate).into_token_stream(), 1))
    }
}

/// `tokens`, placed in the source where `replaced` stood, so that they are spaced as it was.
fn in_place_of(tokens: TokenStream, replaced: &[TokenTree]) -> TokenStream {
    let (first, last) = (replaced[0].span(), replaced[replaced.len() - 1].span());
    let placed = tokens.into_iter().map(|mut token| {
        token.set_span(first.join(last).unwrap_or(first));
        token
    });
    placed.collect()
}
