//! Rewrites one item's tokens so that they mean in the bundle what they meant in their own crate.

mod crate_paths;
mod macros;

use anyhow::Result;
use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use program::environment::deferred_refusal;
use program::paths::Path;
use program::resolve::Viewpoint;
use program::tree::{Kind, Namespace, Node, NodeId};
use project::cargo::CrateId;
use project::origin::Origin;
use prune::Caller;
use syntax::tokens::{anywhere, flat_trees, regroup, stream_of, trees, Shapes};

use super::{attributes, Emitter};

impl Emitter<'_> {
    /// Relocates `code`, which is all or part of the node `id`.
    pub(super) fn relocate(&self, id: NodeId, code: &TokenStream) -> Result<TokenStream> {
        let node = &self.tree[id];
        self.relocate_for(id, code, &(node.krate, node.origin.file.clone()), false)
    }

    /// A macro's body takes its meaning from its callers, so they all have to agree.
    pub(super) fn relocate_definition(&self, id: NodeId) -> Result<TokenStream> {
        let node = &self.tree[id];
        let definition = self.code_of(id);
        let Some(callers) = self.kept.callers.get(&id) else {
            return self.relocate(id, definition);
        };
        let agreed = |widens| -> Result<Option<TokenStream>> {
            let versions = callers
                .iter()
                .map(|caller| self.relocate_for(id, definition, caller, widens));
            let versions: Vec<_> = versions.try_collect()?;
            Ok(versions
                .into_iter()
                .unique_by(ToString::to_string)
                .exactly_one()
                .ok())
        };
        if let Some(version) = agreed(false)? {
            return Ok(version);
        }
        let widened = agreed(true)?.ok_or_else(|| {
            node.origin.refusal(
                "this macro means different things to its callers, through `crate`, a feature test, a variable or an included file",
                "write `$crate`, and move the other three into a function or constant beside the macro",
            )
        })?;
        let warning = "what this macro declares as `pub(crate)` is visible in the whole bundle, where it may hide a namesake";
        self.warn(&node.origin, warning);
        Ok(widened)
    }

    /// Whether `name!` in this node means a macro of the program's, and not one of std's.
    fn is_own_macro(&self, id: NodeId, name: &str) -> bool {
        let found =
            self.resolver
                .resolve(Viewpoint::of(id), &Path::of_name(name), Namespace::Macro);
        let is_defined_inside = anywhere(&self.tree[id].tokens, |level, at| {
            level.macro_definition(at).is_some() && level.is_word(at + 2, name)
        });
        is_defined_inside || found.nodes().next().is_some()
    }

    fn relocate_for(
        &self,
        id: NodeId,
        code: &TokenStream,
        caller: &Caller,
        widens: bool,
    ) -> Result<TokenStream> {
        let (krate, file) = caller;
        let code = self.tree.crates[krate]
            .environment
            .fold_builtins(code, file, &|name| self.is_own_macro(id, name));
        let relocator = Relocator {
            emitter: self,
            id,
            node: &self.tree[id],
            caller: *krate,
            widens,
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
    /// Whether `pub(crate)` is to mean the whole bundle.
    widens: bool,
}

#[derive(Clone, Copy, Default)]
struct Setting {
    /// In a macro's arguments or patterns, where an attribute may be needed for a match.
    is_matched: bool,
    is_in_rules: bool,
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
            } else if let Some(rewritten) = self.import(&level, at, setting) {
                Some(rewritten)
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
        let sees_the_bundle = level.is_word(at, "type_name")
            || level.is_word(at, "type_name_of_val")
            || level.is_word(at, "Location") && level.is_word(at + 3, "caller");
        if sees_the_bundle && self.emitter.graph[self.node.krate].is_local() {
            self.emitter.warn(
                &origin(),
                "type names and source positions are different in the bundle",
            );
        }
        Ok(())
    }

    /// On the binary's root, `no_implicit_prelude` would reach into the libraries' modules.
    fn would_strip_libraries_of_prelude(&self, attribute: &TokenStream) -> bool {
        let would = self.id == self.emitter.tree.root_of(CrateId::BINARY)
            && flat_trees(attribute).is_word(0, "no_implicit_prelude")
            && self.emitter.kept_crates().nth(1).is_some();
        if would {
            let warning =
                "the bundle has the prelude, whose traits may hide methods of the same names";
            self.emitter.warn(&self.node.origin, warning);
        }
        would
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
            false if self.would_strip_libraries_of_prelude(&brackets.stream()) => None,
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
