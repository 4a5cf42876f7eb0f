//! Expands one call as seen from one place in the program.

use std::collections::BTreeMap;

use anyhow::{bail, ensure, Context, Result};
use editions::RAW_KEYWORDS;
use proc_macro2::{Ident, TokenStream, TokenTree};
use proc_macros::{has_fragment, Entry, Form, Invocation, Macros};
use project::cargo::CrateId;
use project::Diagnostic;
use syntax::macro_rules::Rules;
use syntax::tokens::{anywhere, string_value, Shapes};

use super::suspects::{Mention, Suspects};
use super::Catalogue;
use crate::environment::Environment;
use crate::paths::{dollar_crate, Binding, Import, Path};
use crate::resolve::{Resolver, Viewpoint};
use crate::tree::{Namespace, NodeId};

pub struct Expander<'x, 'a> {
    pub resolver: &'x Resolver<'x>,
    /// That of the node's crate.
    pub environment: &'x Environment,
    pub catalogue: &'x Catalogue,
    pub macros: &'x mut Macros<'a>,
    pub suspects: &'x mut Suspects,
    pub differences: &'x mut BTreeMap<NodeId, Diagnostic>,
    pub node: NodeId,
    /// Those of the blocks around the call.
    pub imports: Vec<Import>,
    /// Where the latest call is, for an error to point at.
    pub line: usize,
}

/// A `macro_rules!` inside a function.
pub struct LocalMacro {
    pub name: String,
    pub rules: Rules,
    pub mention: Mention,
}

pub type Procedure<'x> = (CrateId, &'x Entry);

impl<'x> Expander<'x, '_> {
    /// The macros that `path` may mean, of any kind.
    pub fn resolve(&self, path: &Path) -> Vec<NodeId> {
        let mut opened = Vec::new();
        let resolve = |path, opened: &[NodeId], namespace| {
            let (node, imports) = (self.node, &self.imports[..]);
            let from = Viewpoint {
                node,
                imports,
                opened,
            };
            let found = self.resolver.resolve(from, path, namespace);
            found.nodes().collect::<Vec<_>>()
        };
        for glob in self.imports.iter().filter(|it| it.binding == Binding::Glob) {
            let found = resolve(&glob.path, &opened, Namespace::Type);
            opened.extend(
                found
                    .into_iter()
                    .filter(|&id| self.resolver.tree.is_module(id)),
            );
        }
        resolve(path, &opened, Namespace::Macro)
    }

    /// The procedural macro of this form that `path` means, if it means one.
    pub fn procedure(&self, path: &Path, form: Form) -> Result<Option<Procedure<'x>>> {
        let tree = self.resolver.tree;
        let mut found = Vec::new();
        for id in self.resolve(path) {
            let (home, name) = (tree[id].krate, tree.macro_rules(id).map(|it| &it.name));
            let entry = self
                .catalogue
                .of(home)
                .iter()
                .find(|it| Some(&it.name) == name);
            if entry.map_or(Form::Function, |it| it.form) == form {
                found.push(entry.map(|entry| (home, entry)));
            }
        }
        if found.len() > 1 && found.iter().any(Option::is_some) {
            bail!("`{}` may mean more than one macro here", path.last_name());
        }
        Ok(found.pop().flatten())
    }

    /// Notes that the next call is the one that `name` stands in.
    pub fn move_to(&mut self, name: &Ident) {
        self.line = self.resolver.tree.line_of_call(self.node, name);
    }

    /// `name` is the last word of the call's path.
    pub fn run(
        &mut self,
        (home, entry): Procedure,
        name: &Ident,
        options: TokenStream,
        input: TokenStream,
    ) -> Result<TokenStream> {
        self.move_to(name);
        let caller = self.resolver.tree[self.node].krate;
        if self.macros.may_read_positions(home) {
            let origin = self.resolver.tree[self.node].origin.at_line(self.line);
            let problem = format!("the procedural macro `{name}` may read the file, column or source text of a token, and is given other ones than under cargo");
            self.differences
                .insert(self.node, origin.diagnostic(problem));
        }
        let is_migrated = self.environment.migration.has_fixes();
        let raw_names = RAW_KEYWORDS.iter().filter(|word| {
            let is_it = |level: &[TokenTree], at| level.is_word(at, word);
            is_migrated && (anywhere(&input, is_it) || anywhere(&options, is_it))
        });
        let raw_names: Vec<_> = raw_names.collect();
        let call = Invocation {
            home,
            edition: self.resolver.graph[home].target.edition,
            caller,
            variables: &self.environment.variables,
            name: &entry.name,
            options,
            input,
            line: self.line,
            call_site: self.macros.marks.of(name.span()),
            may_stringify: &|name| self.suspects.may_stringify(name),
        };
        let output = self.macros.run(&call);
        let output =
            output.with_context(|| format!("the procedural macro `{name}` gives no expansion"))?;
        for word in raw_names {
            if anywhere(&output, |level, at| {
                string_value(&level[at]).is_some_and(|it| it.contains(word))
            }) {
                let origin = self.resolver.tree[self.node].origin.at_line(self.line);
                let problem = format!("the procedural macro `{name}` makes text of a name that has to be `{word}` in the bundle's edition");
                self.differences.insert(
                    self.node,
                    origin.diagnostic(problem).with_edit("choose another name"),
                );
            }
        }
        Ok(self.with_cfgs_evaluated(&output))
    }

    pub fn with_cfgs_evaluated(&self, code: &TokenStream) -> TokenStream {
        self.environment.evaluate_cfgs(code).tokens
    }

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
                definitions.extend(definition.map(|it| {
                    (
                        home,
                        &it.rules,
                        self.suspects.in_definition(&it.name, &tree[id].tokens),
                    )
                }));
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
