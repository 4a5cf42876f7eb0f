//! Renames the variables and labels that only hygiene tells apart, so that an expansion means the
//! same as plain source.
//!
//! Each use is looked up as rustc would. Every nearer binding of its name would capture it in plain
//! source, so it is renamed on a second walk.

#[cfg(test)]
mod tests;
mod unparsed;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem;

use anyhow::{bail, Result};
use proc_macro2::{Ident, Span, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, Lit, Member, Pat, Stmt};
use syntax::format_string::{position_in, rename_captures};
use syntax::tokens::{for_each_level, name_of, Shapes};

use self::unparsed::Unparsed;
use super::{visit_arguments, Mark, Marks, Piece};

/// A label's name starts with its apostrophe.
type Variable = (String, Mark);

/// Renames what has to be in `piece`, and drops each `macro_rules!` in it that has no rules left.
pub fn keep_variables_apart(
    piece: &mut Piece,
    marks: &Marks,
    may_stringify: &dyn Fn(&str) -> bool,
) -> Result<()> {
    let mut authors: HashMap<String, HashSet<Mark>> = HashMap::new();
    for_each_level(&piece.to_token_stream(), &mut |level| {
        for word in (0..level.len()).filter_map(|at| level.ident(at)) {
            authors
                .entry(name_of(word))
                .or_default()
                .insert(marks.of(word.span()));
        }
    });
    let mut scopes = Scopes {
        marks,
        may_stringify,
        authors,
        variables: Vec::new(),
        macros: Vec::new(),
        new_names: BTreeMap::new(),
        is_renaming: false,
        is_refutable: false,
        unsure: None,
    };
    piece.visit(&mut scopes);
    scopes.is_renaming = true;
    piece.visit(&mut scopes);
    match scopes.unsure {
        Some(name) => {
            bail!("a macro's own `{name}` cannot be kept apart from another `{name}` here")
        }
        None => Ok(()),
    }
}

struct Scopes<'a> {
    marks: &'a Marks,
    may_stringify: &'a dyn Fn(&str) -> bool,
    /// Every word of the piece, with the marks that it occurs under.
    authors: HashMap<String, HashSet<Mark>>,
    /// Those in scope, the nearest last.
    variables: Vec<Variable>,
    /// The local macros in scope, each with how many of the variables its body sees.
    macros: Vec<(String, usize)>,
    new_names: BTreeMap<Variable, String>,
    is_renaming: bool,
    /// Inside a pattern where a capitalised name is a constant or a variant.
    is_refutable: bool,
    /// A name that could not be told apart.
    unsure: Option<String>,
}

impl Scopes<'_> {
    fn new_name(&self, variable: &Variable) -> Option<String> {
        self.new_names
            .get(variable)
            .filter(|_| self.is_renaming)
            .cloned()
    }

    fn bind(&mut self, prefix: &str, word: &mut Ident) {
        let variable = (
            format!("{prefix}{}", name_of(word)),
            self.marks.of(word.span()),
        );
        rename(word, self.new_name(&variable));
        self.variables.push(variable);
    }

    /// Where in `variables` a use leads. A local macro's body also sees what its definition did.
    fn binding_of(&self, name: &str, span: Span) -> Option<usize> {
        let (mut mark, mut visible) = (self.marks.of(span), &self.variables[..]);
        loop {
            if let Some(at) = visible.iter().rposition(|it| it.0 == name && it.1 == mark) {
                return Some(at);
            }
            let (definition, earlier) = self.marks.descent_of(mark)?;
            let (_, count) = self.macros.iter().rfind(|it| it.0 == *definition)?;
            (mark, visible) = (*earlier, visible.get(..*count)?);
        }
    }

    /// Notes what would capture this use, and gives its new name if it has one.
    fn refer(&mut self, name: &str, span: Span) -> Option<String> {
        let binding = self.binding_of(name, span);
        let nearer = &self.variables[binding.map_or(0, |at| at + 1)..];
        for captor in nearer.iter().filter(|it| it.0 == name) {
            if binding.is_some_and(|at| self.variables[at] == *captor) {
                self.unsure = Some(name.to_owned());
            }
            let mut new_name = format!(
                "{}_{}",
                name.trim_start_matches('\''),
                self.new_names.len() + 1
            );
            while self.authors.contains_key(&new_name) {
                new_name.push('_');
            }
            self.new_names.entry(captor.clone()).or_insert(new_name);
        }
        self.new_name(&self.variables[binding?])
    }

    fn use_word(&mut self, prefix: &str, word: &mut Ident) {
        let new_name = self.refer(&format!("{prefix}{}", name_of(word)), word.span());
        rename(word, new_name);
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let (variables, macros) = (self.variables.len(), self.macros.len());
        visit(self);
        self.variables.truncate(variables);
        self.macros.truncate(macros);
    }

    fn bind_pattern(&mut self, pattern: &mut Pat, is_refutable: bool) {
        let outer = mem::replace(&mut self.is_refutable, is_refutable);
        self.visit_pat_mut(pattern);
        self.is_refutable = outer;
    }

    fn visit_format_arguments(&mut self, array: &mut Expr, format_at: usize) {
        let Expr::Array(array) = array else {
            return self.visit_expr_mut(array);
        };
        let mut named = Vec::new();
        for (at, argument) in array.elems.iter_mut().enumerate().rev() {
            match without_groups(argument) {
                Expr::Assign(it) if at > format_at => {
                    named.push(it.left.to_token_stream().to_string());
                    self.visit_expr_mut(&mut it.right);
                }
                Expr::Lit(syn::ExprLit {
                    lit: Lit::Str(format),
                    ..
                }) if at == format_at => {
                    let (text, span) = (format.value(), format.span());
                    let renamed = rename_captures(&text, |name| {
                        let is_captured = !named.iter().any(|it| it == name);
                        if is_captured {
                            self.refer(name, span)
                        } else {
                            None
                        }
                    });
                    if renamed != text {
                        *format = syn::LitStr::new(&renamed, span);
                    }
                }
                other => self.visit_expr_mut(other),
            }
        }
    }
}

impl VisitMut for Scopes<'_> {
    fn visit_item_mut(&mut self, item: &mut Item) {
        if let Item::Macro(syn::ItemMacro {
            ident: Some(name),
            mac,
            ..
        }) = item
        {
            mac.tokens = self.visit_tokens(&mac.tokens, Unparsed::default());
            return self.macros.push((name_of(name), self.variables.len()));
        }
        // An item inside a function sees none of its variables, but they still hide other names.
        self.scoped(|it| visit_mut::visit_item_mut(it, item));
    }

    fn visit_impl_item_mut(&mut self, member: &mut syn::ImplItem) {
        self.scoped(|it| visit_mut::visit_impl_item_mut(it, member));
    }

    fn visit_trait_item_mut(&mut self, member: &mut syn::TraitItem) {
        self.scoped(|it| visit_mut::visit_trait_item_mut(it, member));
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.scoped(|it| visit_mut::visit_block_mut(it, block));
        let is_spent = |statement: &Stmt| matches!(statement, Stmt::Item(Item::Macro(it)) if it.ident.is_some() && it.mac.tokens.is_empty());
        block.stmts.retain(|it| !self.is_renaming || !is_spent(it));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        if let Some(init) = &mut local.init {
            self.visit_local_init_mut(init);
        }
        let is_refutable = local.init.as_ref().is_some_and(|it| it.diverge.is_some());
        self.bind_pattern(&mut local.pat, is_refutable);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|it| {
            it.bind_pattern(&mut arm.pat, true);
            it.visit_expr_mut(&mut arm.body);
        });
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Path(it) if it.qself.is_none() && it.path.get_ident().is_some() => {
                self.use_word("", &mut it.path.segments[0].ident);
            }
            Expr::Let(it) => {
                self.visit_expr_mut(&mut it.expr);
                self.bind_pattern(&mut it.pat, true);
            }
            Expr::If(choice) => {
                self.scoped(|it| {
                    it.visit_expr_mut(&mut choice.cond);
                    it.visit_block_mut(&mut choice.then_branch);
                });
                if let Some((_, otherwise)) = &mut choice.else_branch {
                    self.visit_expr_mut(otherwise);
                }
            }
            Expr::ForLoop(each) => self.scoped(|it| {
                it.visit_expr_mut(&mut each.expr);
                each.label
                    .iter_mut()
                    .for_each(|label| it.visit_label_mut(label));
                it.bind_pattern(&mut each.pat, false);
                it.visit_block_mut(&mut each.body);
            }),
            Expr::Block(_) | Expr::Closure(_) | Expr::Loop(_) | Expr::While(_) => {
                self.scoped(|it| visit_mut::visit_expr_mut(it, expression));
            }
            Expr::Break(syn::ExprBreak {
                label: Some(label), ..
            })
            | Expr::Continue(syn::ExprContinue {
                label: Some(label), ..
            }) => {
                self.use_word("'", &mut label.ident);
                visit_mut::visit_expr_mut(self, expression);
            }
            _ => visit_mut::visit_expr_mut(self, expression),
        }
    }

    fn visit_label_mut(&mut self, label: &mut syn::Label) {
        self.bind("'", &mut label.name.ident);
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        if !self.is_refutable || !is_capitalised(&pattern.ident) {
            self.bind("", &mut pattern.ident);
        }
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        visit_mut::visit_field_value_mut(self, field);
        if !ends_with_name(&field.expr, &field.member) {
            field.colon_token.get_or_insert_default();
        }
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        visit_mut::visit_field_pat_mut(self, field);
        if !ends_with_name(&field.pat, &field.member) {
            field.colon_token.get_or_insert_default();
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let name = call
            .path
            .segments
            .last()
            .map(|it| name_of(&it.ident))
            .unwrap_or_default();
        if name == "stringify" {
            return;
        }
        let around = Unparsed {
            is_call: true,
            is_shown: (self.may_stringify)(&name),
            may_be_fields: false,
        };
        let parsed = position_in(&name)
            .filter(|_| !around.is_shown)
            .and_then(|format_at| {
                visit_arguments(&call.tokens, |array| {
                    self.visit_format_arguments(array, format_at)
                })
            });
        let visited = parsed.unwrap_or_else(|| self.visit_tokens(&call.tokens, around));
        if self.is_renaming && !self.new_names.is_empty() {
            call.tokens = visited;
        }
    }
}

fn rename(word: &mut Ident, new_name: Option<String>) {
    if let Some(name) = new_name {
        *word = Ident::new(&name, word.span());
    }
}

fn is_capitalised(word: &Ident) -> bool {
    name_of(word).starts_with(char::is_uppercase)
}

/// Whether `Point { x }` can still be short for `Point { x: x }`.
fn ends_with_name(value: &impl ToTokens, field: &Member) -> bool {
    let last = value.to_token_stream().into_iter().last();
    matches!((last, field), (Some(TokenTree::Ident(last)), Member::Named(name)) if last == *name)
}

fn without_groups(expression: &mut Expr) -> &mut Expr {
    match expression {
        Expr::Group(group) => without_groups(&mut group.expr),
        other => other,
    }
}
