//! Rewrites the `if let`s and block tails whose temporaries 2024 drops earlier than 2021 does.

mod destructors;
mod forms;
mod masks;
mod tails;
mod temporaries;
#[cfg(test)]
mod tests;

pub use destructors::Destructors;

use std::ops::Range;

use cargo_metadata::Edition;
use itertools::Itertools;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use syn::parse::Parser;
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Block, Expr, Stmt};
use syntax::tokens::{anywhere, regroup, stream_of, trees, Shapes};

use self::masks::Masks;
use self::temporaries::{for_each_temporary, leaves_temporaries};
use super::Hazard;

/// What has to be known about an item to move it into another edition.
pub struct Move<'a> {
    pub into: Edition,
    /// The edition that a token was written in.
    pub edition_of: &'a dyn Fn(Span) -> Edition,
    pub destructors: &'a Destructors,
    /// Whether it is a macro whose expansions rustc's lints have not all seen.
    pub escapes_lints: bool,
}

/// A temporary that may be dropped at another time, and that could not be rewritten.
pub struct Doubt {
    pub line: usize,
    /// Whether its type is known to have a destructor of the program's.
    pub has_destructor: bool,
}

/// `code` with the meaning that it had. The hazards that this settles are taken out of `flagged`.
pub fn with_same_drops(
    code: &TokenStream,
    change: &Move,
    flagged: &mut Vec<&Hazard>,
) -> (TokenStream, Vec<Doubt>) {
    let may_chain = || {
        change.into < Edition::E2024
            && anywhere(code, |level, at| {
                level.is_word(at, "let")
                    && (level.is_word(at.wrapping_sub(1), "if") || level.follows_punct(at, '&'))
            })
    };
    if flagged.is_empty() && !change.destructors.may_show_in(code) && !may_chain() {
        return (code.clone(), Vec::new());
    }
    let mut rewriter = Rewriter {
        change,
        flagged,
        settled: Vec::new(),
        masks: Masks::default(),
        doubts: Vec::new(),
        variables: 0,
        is_changed: false,
    };
    let rewritten = rewriter.rewrite(code.clone());
    (
        if rewriter.is_changed {
            rewritten
        } else {
            code.clone()
        },
        rewriter.doubts,
    )
}

struct Rewriter<'a, 'h> {
    change: &'a Move<'a>,
    flagged: &'a mut Vec<&'h Hazard>,
    /// Where those stand that have been dealt with. A macro may have written each several times.
    settled: Vec<Range<usize>>,
    masks: Masks,
    doubts: Vec<Doubt>,
    /// How many have been made up.
    variables: usize,
    is_changed: bool,
}

enum Direction {
    /// From an earlier edition into 2024.
    Up,
    Down,
}

/// Whether the temporaries of a block's tail, before 2024, end with the block or outlive it.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    EndsScope,
    Operand,
}

impl Rewriter<'_, '_> {
    fn direction(&self, span: Span) -> Option<Direction> {
        let is_new = |edition| edition >= Edition::E2024;
        match (
            is_new((self.change.edition_of)(span)),
            is_new(self.change.into),
        ) {
            (false, true) => Some(Direction::Up),
            (true, false) => Some(Direction::Down),
            _ => None,
        }
    }

    /// Rewrites tokens of any shape: what does not parse is taken apart until it does.
    fn rewrite(&mut self, code: TokenStream) -> TokenStream {
        if let Ok(mut expression) = syn::parse2::<Expr>(code.clone()) {
            self.visit_expr_mut(&mut expression);
            return expression.into_token_stream();
        }
        if let Ok(mut statements) = Block::parse_within.parse2(code.clone()) {
            statements
                .iter_mut()
                .for_each(|statement| self.visit_stmt_mut(statement));
            return quote!(#(#statements)*);
        }
        let level = trees(&code);
        let ends_piece = |at: &usize| {
            level.is_punct(*at, ',')
                || level.is_punct(*at, ';')
                || level.is_punct(*at, '>') && level.follows_punct(*at, '=')
        };
        let ends = (0..level.len()).filter(ends_piece).collect_vec();
        if ends.is_empty() {
            return self.rewrite_groups(&level);
        }
        let (mut output, mut start) = (TokenStream::new(), 0);
        for end in ends {
            let separator = end - usize::from(level.is_punct(end, '>'));
            output.extend(self.rewrite(stream_of(&level[start..separator])));
            output.extend(stream_of(&level[separator..=end]));
            start = end + 1;
        }
        output.extend(self.rewrite(stream_of(&level[start..])));
        output
    }

    fn rewrite_groups(&mut self, level: &[TokenTree]) -> TokenStream {
        let if_let =
            (0..level.len()).find(|&at| level.is_word(at, "if") && level.is_word(at + 1, "let"));
        if let Some(at) = if_let.filter(|&at| (at..level.len()).any(|at| level.is_word(at, "else")))
        {
            let span = level[at].span();
            if self.direction(span).is_some()
                && self.change.destructors.may_show_in(&stream_of(level))
            {
                self.doubts.push(Doubt {
                    line: span.start().line,
                    has_destructor: false,
                });
            }
        }
        let rewritten = level.iter().enumerate().map(|(at, tree)| {
            let TokenTree::Group(group) = tree else {
                return tree.clone().into();
            };
            // Braces here may hold anything, and only a `let` shows that they are a block.
            let contents = trees(&group.stream());
            let is_block = !level.follows_punct(at, '!')
                && (0..contents.len()).any(|at| contents.is_word(at, "let"));
            match syn::parse2::<Block>(tree.clone().into()) {
                Ok(mut block) if is_block => {
                    self.visit_block_mut(&mut block);
                    block.into_token_stream()
                }
                _ => regroup(group, self.rewrite(group.stream())).into(),
            }
        });
        rewritten.collect()
    }

    fn rewrite_rules(&mut self, rules: &TokenStream) -> TokenStream {
        let mut is_pattern = false;
        let rewritten = rules.clone().into_iter().map(|tree| {
            let TokenTree::Group(group) = &tree else {
                return tree;
            };
            is_pattern = !is_pattern;
            if is_pattern {
                self.masks.learn(&group.stream());
                return tree;
            }
            let masked = self.masks.put_on(&group.stream());
            let body = self.rewrite(masked);
            regroup(group, self.masks.take_off(&body))
        });
        rewritten.collect()
    }

    /// Visits an expression after which its temporaries are dropped in any case.
    fn visit_scope(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.visit_block_mut(block),
            _ => self.visit_expr_mut(expression),
        }
    }

    fn visit_block_at(&mut self, block: &mut Block, position: Position) {
        let direction = self.direction(block.brace_token.span.open());
        if matches!(direction, Some(Direction::Up)) {
            self.keep_late_drops(block, position);
        }
        let count = block.stmts.len();
        for (at, statement) in block.stmts.iter_mut().enumerate() {
            match statement {
                Stmt::Expr(inner, None) if at + 1 < count || position == Position::EndsScope => {
                    self.visit_scope(inner)
                }
                _ => self.visit_stmt_mut(statement),
            }
        }
        if matches!(direction, Some(Direction::Down)) {
            self.keep_early_drops(block, position);
        }
    }

    fn portable_if_let(&self, choice: &mut syn::ExprIf) -> Option<Expr> {
        let direction = self.direction(choice.if_token.span)?;
        let is_chain = forms::let_chain(&choice.cond)?.len() > 1;
        let matters = choice.else_branch.is_some()
            && leaves_temporaries(&mut choice.cond)
            && self
                .change
                .destructors
                .may_show_in(&choice.cond.to_token_stream());
        match direction {
            Direction::Up if matters => forms::if_let_as_match(choice),
            Direction::Down if matters || is_chain => forms::if_let_with_early_drop(choice),
            _ => None,
        }
    }
}

impl VisitMut for Rewriter<'_, '_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        self.visit_block_at(block, Position::EndsScope);
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Expr(inner, Some(_)) => self.visit_scope(inner),
            _ => visit_mut::visit_stmt_mut(self, statement),
        }
    }

    fn visit_local_init_mut(&mut self, initialiser: &mut syn::LocalInit) {
        self.visit_scope(&mut initialiser.expr);
        initialiser
            .diverge
            .iter_mut()
            .for_each(|(_, otherwise)| self.visit_scope(otherwise));
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.visit_pat_mut(&mut arm.pat);
        self.visit_scope(&mut arm.body);
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                self.visit_block_at(block, Position::Operand);
            }
            Expr::Closure(closure) => self.visit_scope(&mut closure.body),
            Expr::If(choice) => {
                self.visit_expr_mut(&mut choice.cond);
                self.visit_block_mut(&mut choice.then_branch);
                if let Some((_, otherwise)) = &mut choice.else_branch {
                    self.visit_scope(otherwise);
                    if !matches!(
                        **otherwise,
                        Expr::If(_) | Expr::Block(syn::ExprBlock { label: None, .. })
                    ) {
                        **otherwise = parse_quote!({ #otherwise });
                    }
                }
                if let Some(portable) = self.portable_if_let(choice) {
                    (*expression, self.is_changed) = (portable, true);
                }
            }
            _ => {
                // The lint also flags what `while let` and `?` expand to, which no edition changes.
                match expression {
                    Expr::While(syn::ExprWhile { cond, .. }) => {
                        for_each_temporary(cond, |it, _| _ = self.settle(it))
                    }
                    Expr::Try(_) => _ = self.settle(expression),
                    _ => {}
                }
                visit_mut::visit_expr_mut(self, expression);
            }
        }
    }

    fn visit_item_macro_mut(&mut self, item: &mut syn::ItemMacro) {
        match item.ident {
            Some(_) => item.mac.tokens = self.rewrite_rules(&item.mac.tokens),
            None => self.visit_macro_mut(&mut item.mac),
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if !call.path.is_ident("stringify") {
            call.tokens = self.rewrite(std::mem::take(&mut call.tokens));
        }
    }
}
