//! Finds the values that an expression may leave behind for an enclosing scope to drop.

use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Stmt, UnOp};

use super::masks::is_mask;

/// These macros of std's drop their temporaries themselves, or do not return.
const TIDY_MACROS: [&str; 14] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "panic",
    "print",
    "println",
    "todo",
    "unimplemented",
    "unreachable",
];

/// What is done with a temporary.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Borrowed,
    Matched,
    /// It is inside a macro call, or a fragment.
    Unknown,
}

/// Calls `visit` with each expression that may become a temporary, in the order of creation.
/// Without types, a method's receiver counts even where the method consumes it.
pub fn for_each_temporary(expression: &mut Expr, visit: impl FnMut(&mut Expr, Use)) {
    Finder(visit).visit_expr_mut(expression);
}

pub fn leaves_temporaries(expression: &mut Expr) -> bool {
    let mut found = false;
    for_each_temporary(expression, |_, _| found = true);
    found
}

/// The last expression of a block. A macro call in braces is one too, though syn says otherwise.
pub fn tail_of(block: &mut Block) -> Option<&mut Expr> {
    let last = block.stmts.last_mut()?;
    if let Stmt::Macro(syn::StmtMacro {
        attrs,
        mac,
        semi_token: None,
    }) = last
    {
        let (attrs, mac) = (attrs.clone(), mac.clone());
        *last = Stmt::Expr(Expr::Macro(syn::ExprMacro { attrs, mac }), None);
    }
    match last {
        Stmt::Expr(tail, None) => Some(tail),
        _ => None,
    }
}

struct Finder<F>(F);

impl<F: FnMut(&mut Expr, Use)> Finder<F> {
    /// Visits an operand that has to be a place, so that a value there needs a temporary.
    fn place(&mut self, operand: &mut Expr, usage: Use) {
        self.visit_expr_mut(operand);
        if is_value(operand) {
            (self.0)(operand, usage);
        }
    }
}

impl<F: FnMut(&mut Expr, Use)> VisitMut for Finder<F> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::MethodCall(call) => {
                self.place(&mut call.receiver, Use::Borrowed);
                call.args
                    .iter_mut()
                    .for_each(|argument| self.visit_expr_mut(argument));
            }
            Expr::Call(call) if !matches!(*call.func, Expr::Path(_)) => {
                self.place(&mut call.func, Use::Borrowed);
                call.args
                    .iter_mut()
                    .for_each(|argument| self.visit_expr_mut(argument));
            }
            Expr::Index(index) => {
                self.place(&mut index.expr, Use::Borrowed);
                self.visit_expr_mut(&mut index.index);
            }
            Expr::Binary(binary) if is_comparison(binary.op) => {
                self.place(&mut binary.left, Use::Borrowed);
                self.place(&mut binary.right, Use::Borrowed);
            }
            Expr::Reference(reference) => self.place(&mut reference.expr, Use::Borrowed),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                self.place(&mut unary.expr, Use::Borrowed)
            }
            // The field may be moved out.
            Expr::Field(field) => self.place(&mut field.base, Use::Matched),
            Expr::Match(choice) => self.place(&mut choice.expr, Use::Matched),
            Expr::Let(binding) => self.place(&mut binding.expr, Use::Matched),
            Expr::If(choice) if matches!(*choice.cond, Expr::Let(_)) => {
                self.visit_expr_mut(&mut choice.cond)
            }
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                tail_of(block)
                    .into_iter()
                    .for_each(|tail| self.visit_expr_mut(tail));
            }
            Expr::Macro(call) if TIDY_MACROS.iter().any(|name| call.mac.path.is_ident(name)) => {}
            Expr::Macro(_) => (self.0)(expression, Use::Unknown),
            Expr::Path(path) if path.path.get_ident().is_some_and(is_mask) => {
                (self.0)(expression, Use::Unknown)
            }
            // Each part of these is a scope of its own.
            Expr::Async(_)
            | Expr::Closure(_)
            | Expr::Const(_)
            | Expr::ForLoop(_)
            | Expr::If(_)
            | Expr::Loop(_)
            | Expr::While(_) => {}
            _ => visit_mut::visit_expr_mut(self, expression),
        }
    }
}

fn is_comparison(operator: BinOp) -> bool {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    matches!(operator, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

/// Whether it computes a value that may have a destructor, rather than naming a place.
fn is_value(expression: &Expr) -> bool {
    match expression {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            is_value(expr)
        }
        Expr::Path(path) => {
            let name = path.path.segments.last().map(|last| last.ident.to_string());
            name.is_some_and(|name| name.starts_with(char::is_uppercase))
        }
        Expr::Unary(unary) => !matches!(unary.op, UnOp::Deref(_)),
        Expr::Cast(_) | Expr::Field(_) | Expr::Index(_) | Expr::Lit(_) | Expr::Reference(_) => {
            false
        }
        _ => true,
    }
}
