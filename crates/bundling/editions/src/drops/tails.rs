//! Keeps the moment at which the temporaries of a block's last expression are dropped.

use itertools::Itertools;
use proc_macro2::TokenTree;
use quote::{format_ident, ToTokens};
use syn::spanned::Spanned;
use syn::{parse_quote, Block, Expr, Stmt};

use super::masks::is_mask;
use super::temporaries::{for_each_temporary, leaves_temporaries, tail_of, Use};
use super::{forms, Doubt, Position, Rewriter};
use crate::Hazard;

impl Rewriter<'_, '_> {
    pub(super) fn keep_early_drops(&mut self, block: &mut Block, position: Position) {
        let has_let = block.stmts.iter().any(|it| matches!(it, Stmt::Local(_)));
        let is_told_apart = has_variables(block) || position == Position::Operand;
        // A tail that is a reference may extend its temporary's life, in every edition.
        let tail =
            tail_of(block).filter(|tail| is_told_apart && !matches!(tail, Expr::Reference(_)));
        let Some(tail) = tail else { return };
        // Braces around a metavariable may only be carrying tokens to another macro.
        let is_masked = tail
            .to_token_stream()
            .into_iter()
            .next()
            .is_some_and(|first| matches!(first, TokenTree::Ident(name) if is_mask(&name)))
            && matches!(tail, Expr::Macro(_) | Expr::Path(_));
        if (has_let || !is_masked)
            && leaves_temporaries(tail)
            && self.change.destructors.may_show_in(&tail.to_token_stream())
        {
            *tail = forms::tail_with_early_drop(tail);
            self.is_changed = true;
        }
    }

    /// No form keeps a tail's temporaries alive without naming them, and only types tell which
    /// expressions those are. So this goes by rustc's lint, and is in doubt where that is blind.
    pub(super) fn keep_late_drops(&mut self, block: &mut Block, position: Position) {
        if position == Position::EndsScope && self.flagged.len() + self.settled.len() > 0 {
            self.name_flagged_temporaries(block);
        }
        let is_unseen_order = self.change.escapes_lints && has_variables(block);
        let Some(tail) =
            tail_of(block).filter(|_| is_unseen_order || position == Position::Operand)
        else {
            return;
        };
        let destructors = self.change.destructors;
        for_each_temporary(tail, |temporary, _| {
            let line = temporary.span().start().line;
            let has_destructor = destructors.is_made_by(temporary);
            if has_destructor || destructors.has_custom() {
                self.doubts.push(Doubt {
                    line,
                    has_destructor,
                });
            }
        });
    }

    /// Declares a variable for each at the top of the block, so that it is dropped last.
    fn name_flagged_temporaries(&mut self, block: &mut Block) {
        let Some(tail) = tail_of(block) else { return };
        let mut variables = Vec::new();
        let mut variable_for = |rewriter: &mut Self, temporary: &Expr| {
            rewriter.settle(temporary).then(|| {
                rewriter.variables += 1;
                variables.push(format_ident!("__temporary_{}", rewriter.variables));
                variables[variables.len() - 1].clone()
            })
        };
        for_each_temporary(tail, |temporary, usage| {
            if let Some(variable) = (usage == Use::Borrowed)
                .then(|| variable_for(self, temporary))
                .flatten()
            {
                *temporary = forms::stored_in(&variable, temporary);
            }
        });
        let assignment = scrutinee_of(tail).and_then(|scrutinee| {
            let variable = variable_for(self, scrutinee)?;
            let value = std::mem::replace(scrutinee, parse_quote!(#variable));
            Some(parse_quote!(#variable = #value;))
        });
        let last = block.stmts.len() - 1;
        block.stmts.splice(last..last, assignment);
        block.stmts.splice(
            ..0,
            variables.iter().map(|name| parse_quote!(let mut #name;)),
        );
        self.is_changed |= !variables.is_empty();
    }

    /// Whether rustc flagged this expression, which then counts as dealt with.
    pub(super) fn settle(&mut self, expression: &Expr) -> bool {
        let span = expression.span();
        let text = || {
            span.source_text()
                .unwrap_or_default()
                .replace(char::is_whitespace, "")
        };
        let is_it = |hazard: &&Hazard| {
            hazard.origin.line == span.start().line && hazard.temporary == Some(text())
        };
        let found = self.flagged.iter().position(is_it);
        if let Some(at) = found.filter(|_| !self.settled.contains(&span.byte_range())) {
            self.flagged.remove(at);
            self.settled.push(span.byte_range());
        }
        self.settled.contains(&span.byte_range())
    }
}

fn has_variables(block: &Block) -> bool {
    let mut statements = block.stmts.iter().dropping_back(1);
    statements.any(|statement| matches!(statement, Stmt::Local(_) | Stmt::Macro(_)))
}

fn scrutinee_of(expression: &mut Expr) -> Option<&mut Expr> {
    match expression {
        Expr::Match(choice) => Some(&mut choice.expr),
        Expr::If(choice) => scrutinee_of(&mut choice.cond),
        Expr::Let(binding) => Some(&mut binding.expr),
        _ => None,
    }
}
