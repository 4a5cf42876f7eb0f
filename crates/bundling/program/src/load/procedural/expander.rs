//! Expands one call as seen from one place in the program.

use anyhow::{bail, Context, Result};
use proc_macro2::{Ident, TokenStream};
use proc_macros::{Entry, Form, Invocation, Macros};
use project::cargo::CrateId;

use super::suspects::Suspects;
use super::Catalogue;
use crate::paths::{Binding, Import, Path};
use crate::resolve::{Resolver, Viewpoint};
use crate::tree::{Namespace, NodeId};

pub struct Expander<'x, 'a> {
    pub resolver: &'x Resolver<'x>,
    pub catalogue: &'x Catalogue,
    pub macros: &'x mut Macros<'a>,
    pub suspects: &'x mut Suspects,
    pub node: NodeId,
    /// Those of the blocks around the call.
    pub imports: Vec<Import>,
    /// Where the latest call is, for an error to point at.
    pub line: usize,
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
        let node = &self.resolver.tree[self.node];
        if !node.is_generated {
            self.line = name.span().start().line;
        }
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
        let call = Invocation {
            home,
            edition: self.resolver.graph[home].target.edition,
            caller,
            variables: &self.resolver.tree.crates[&caller].environment.variables,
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
        Ok(self.with_cfgs_evaluated(&output))
    }

    pub fn with_cfgs_evaluated(&self, code: &TokenStream) -> TokenStream {
        let tree = self.resolver.tree;
        tree.crates[&tree[self.node].krate]
            .environment
            .evaluate_cfgs(code)
            .tokens
    }
}
