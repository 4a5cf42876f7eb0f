//! Finds, by syntax alone, the constructs whose temporaries an edition may drop at another moment.

use std::collections::HashSet;
use std::ops::Range;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{quote_spanned, ToTokens};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, Stmt, Token, UnOp};
use syntax::macro_rules::Repetition;
use syntax::tokens::{regroup, trees, Shapes};

/// Stands in for a repetition in a macro's body, so that the body parses.
const REPETITION: &str = "__repetition";

pub type Bytes = Range<usize>;

#[derive(Default)]
pub struct Constructs {
    pub choices: Vec<Choice>,
    /// The last expressions of blocks, with whether each is a macro call.
    pub tails: Vec<(Bytes, bool)>,
    /// In the order of their making.
    pub temporaries: Vec<Temporary>,
    /// The scopes that are blocks.
    pub blocks: HashSet<Bytes>,
}

/// An `if` or a `while` with a `let` in its condition, or a `match`.
#[derive(Default)]
pub struct Choice {
    pub whole: Bytes,
    pub keyword: Bytes,
    /// The `&&`s of a chain.
    pub links: Vec<Bytes>,
    /// Those of a lone `let`, or for a `match` no pattern.
    pub pattern: Option<Bytes>,
    pub scrutinee: Option<Bytes>,
    pub then: Bytes,
    /// The keyword `else`.
    pub otherwise: Option<Bytes>,
    pub follows_else: bool,
    /// Each `break` or `continue` in it that leaves it without a label, and its loop.
    pub jumps: Vec<(Bytes, Loop)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Loop {
    pub whole: Bytes,
    pub label: Option<String>,
}

/// A value that is used as a place, and so may need a temporary.
pub struct Temporary {
    pub value: Bytes,
    /// The expression at whose end editions before 2024 drop it.
    pub scope: Bytes,
    /// Where the call around it has its name.
    pub call: usize,
    pub is_scrutinee: bool,
}

impl Constructs {
    /// The arguments of the macros that `keeps_arguments` names are left out.
    pub fn of(text: &str, keeps_arguments: &dyn Fn(&str) -> bool) -> Self {
        let mut finder = Finder {
            found: Self::default(),
            keeps_arguments,
            scope: None,
            call: 0,
            enclosing: None,
            jumps: Vec::new(),
        };
        if let Ok(file) = text
            .parse()
            .map_err(syn::Error::from)
            .and_then(|it| syn::parse2(syntax::visible_impl::hide(&it)))
        {
            finder.visit_file(&file);
        }
        finder.found
    }
}

struct Finder<'k> {
    found: Constructs,
    keeps_arguments: &'k dyn Fn(&str) -> bool,
    /// `None` where no block can be put around the scope.
    scope: Option<Bytes>,
    call: usize,
    enclosing: Option<Loop>,
    jumps: Vec<(Bytes, Loop)>,
}

impl Finder<'_> {
    fn in_scope(&mut self, scope: Option<Bytes>, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, scope);
        visit(self);
        self.scope = outer;
    }

    /// Visits an expression after which its temporaries are dropped in any edition.
    fn visit_scope(&mut self, expression: &Expr) {
        self.in_scope(Some(bytes_of(expression)), |it| it.visit_expr(expression));
    }

    fn visit_statements(&mut self, statements: &[Stmt]) {
        for (at, statement) in statements.iter().enumerate() {
            let is_last = at + 1 == statements.len();
            match statement {
                Stmt::Expr(tail, None) if is_last => self.visit_tail(tail),
                Stmt::Macro(call) if is_last && call.semi_token.is_none() => {
                    self.found.tails.push((bytes_of(&call.mac), true));
                    self.visit_macro(&call.mac);
                }
                Stmt::Expr(inner, _) => self.visit_scope(inner),
                Stmt::Macro(call) => {
                    self.in_scope(Some(bytes_of(&call.mac)), |it| it.visit_macro(&call.mac));
                }
                _ => self.visit_stmt(statement),
            }
        }
    }

    fn visit_tail(&mut self, tail: &Expr) {
        let count = self.found.temporaries.len();
        self.visit_expr(tail);
        let mut inside = self.found.temporaries[count..].iter();
        let is_opaque = matches!(tail, Expr::Macro(_) | Expr::Path(_));
        // A tail that is a reference may extend its temporary's life, in every edition.
        let leaves_one = inside.any(|it| Some(&it.scope) == self.scope.as_ref());
        if (is_opaque || leaves_one) && !matches!(tail, Expr::Reference(_)) {
            self.found.tails.push((bytes_of(tail), is_opaque));
        }
    }

    fn visit_place(&mut self, operand: &Expr, is_scrutinee: bool) {
        self.visit_expr(operand);
        if let (Some(scope), true) = (self.scope.clone(), is_value(operand)) {
            self.found.temporaries.push(Temporary {
                value: bytes_of(operand),
                scope,
                call: self.call,
                is_scrutinee,
            });
        }
    }

    fn in_call(&mut self, name: Bytes, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.call, name.start);
        visit(self);
        self.call = outer;
    }

    fn visit_if(&mut self, choice: &syn::ExprIf, follows_else: bool) {
        let count = self.jumps.len();
        let links = links_of(&choice.cond);
        match links {
            Some(_) => self.visit_expr(&choice.cond),
            None => self.visit_scope(&choice.cond),
        }
        self.visit_block(&choice.then_branch);
        match choice.else_branch.as_ref().map(|(_, it)| &**it) {
            Some(Expr::If(next)) => {
                self.in_scope(Some(bytes_of(next)), |it| it.visit_if(next, true));
            }
            Some(otherwise) => self.visit_scope(otherwise),
            None => {}
        }
        let Some(links) = links else { return };
        let binding = match &*choice.cond {
            Expr::Let(binding) => Some(binding),
            _ => None,
        };
        let keyword = choice.if_token.span.byte_range();
        self.found.choices.push(Choice {
            whole: keyword.start..bytes_of(choice).end,
            keyword,
            links,
            pattern: binding.map(|it| bytes_of(&it.pat)),
            scrutinee: binding.map(|it| bytes_of(&it.expr)),
            then: bytes_of(&choice.then_branch),
            otherwise: choice.else_branch.as_ref().map(|(it, _)| bytes_of(it)),
            follows_else,
            jumps: self.jumps[count..].to_vec(),
        });
    }

    fn visit_loop_body(&mut self, label: &Option<syn::Label>, start: Bytes, body: &Block) {
        let inner = Loop {
            whole: start.start..bytes_of(body).end,
            label: label.as_ref().map(|it| it.name.to_string()),
        };
        let (outer, count) = (self.enclosing.replace(inner), self.jumps.len());
        self.visit_block(body);
        self.enclosing = outer;
        self.jumps.truncate(count);
    }

    /// Visits tokens of any shape, as far as parts of them parse.
    fn visit_tokens(&mut self, code: TokenStream) {
        if let Ok(list) = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(code.clone()) {
            return list.iter().for_each(|it| self.visit_place(it, false));
        }
        if let Ok(statements) = Block::parse_within.parse2(code.clone()) {
            // They need not become a block, so none of them is known to be its tail.
            return statements.iter().for_each(|statement| match statement {
                Stmt::Expr(inner, _) => self.visit_scope(inner),
                _ => self.visit_stmt(statement),
            });
        }
        for tree in code {
            let TokenTree::Group(group) = &tree else {
                continue;
            };
            match syn::parse2::<Block>(tree.clone().into()) {
                Ok(block) if block.stmts.len() > 1 => self.visit_block(&block),
                _ => self.visit_tokens(group.stream()),
            }
        }
    }
}

impl<'ast> Visit<'ast> for Finder<'_> {
    fn visit_block(&mut self, block: &Block) {
        self.found.blocks.insert(bytes_of(block));
        self.in_scope(Some(bytes_of(block)), |it| {
            it.visit_statements(&block.stmts)
        });
    }

    fn visit_local_init(&mut self, initialiser: &syn::LocalInit) {
        self.visit_scope(&initialiser.expr);
        if let Some((_, otherwise)) = &initialiser.diverge {
            self.visit_scope(otherwise);
        }
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.in_scope(None, |it| it.visit_pat(&arm.pat));
        self.visit_scope(&arm.body);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.visit_statements(&block.stmts),
            Expr::Closure(closure) => self.visit_scope(&closure.body),
            Expr::If(choice) => self.visit_if(choice, false),
            Expr::Match(choice) => {
                self.visit_place(&choice.expr, true);
                choice.arms.iter().for_each(|arm| self.visit_arm(arm));
                let keyword = choice.match_token.span.byte_range();
                self.found.choices.push(Choice {
                    whole: keyword.start..bytes_of(choice).end,
                    keyword,
                    scrutinee: Some(bytes_of(&choice.expr)),
                    ..Choice::default()
                });
            }
            Expr::While(repeated) => {
                let keyword = repeated.while_token.span.byte_range();
                match links_of(&repeated.cond) {
                    Some(links) => {
                        self.in_scope(None, |it| it.visit_expr(&repeated.cond));
                        self.found.choices.push(Choice {
                            whole: keyword.start..bytes_of(repeated).end,
                            keyword: keyword.clone(),
                            links,
                            then: bytes_of(&repeated.body),
                            ..Choice::default()
                        });
                    }
                    None => self.visit_scope(&repeated.cond),
                }
                self.visit_loop_body(&repeated.label, keyword, &repeated.body);
            }
            Expr::ForLoop(repeated) => {
                self.in_scope(Some(bytes_of(repeated)), |it| it.visit_expr(&repeated.expr));
                let keyword = bytes_of(&repeated.for_token);
                self.visit_loop_body(&repeated.label, keyword, &repeated.body);
            }
            Expr::Loop(repeated) => {
                let keyword = bytes_of(&repeated.loop_token);
                self.visit_loop_body(&repeated.label, keyword, &repeated.body);
            }
            Expr::Break(syn::ExprBreak { label: None, .. })
            | Expr::Continue(syn::ExprContinue { label: None, .. }) => {
                let keyword = expression.to_token_stream().into_iter().next();
                let keyword = keyword.map(|it| it.span().byte_range());
                self.jumps.extend(keyword.zip(self.enclosing.clone()));
                visit::visit_expr(self, expression);
            }
            Expr::Let(binding) => self.visit_place(&binding.expr, true),
            Expr::MethodCall(call) => self.in_call(bytes_of(&call.method), |it| {
                it.visit_place(&call.receiver, false);
                call.args
                    .iter()
                    .for_each(|argument| it.visit_expr(argument));
            }),
            Expr::Call(call) => self.in_call(bytes_of(&call.func), |it| {
                match &*call.func {
                    Expr::Path(_) => {}
                    callee => it.visit_place(callee, false),
                }
                call.args
                    .iter()
                    .for_each(|argument| it.visit_expr(argument));
            }),
            Expr::Index(index) => {
                self.visit_place(&index.expr, false);
                self.visit_expr(&index.index);
            }
            Expr::Binary(binary) => {
                for operand in [&binary.left, &binary.right] {
                    use BinOp::{And, Eq, Ge, Gt, Le, Lt, Ne, Or};
                    match binary.op {
                        And(_) | Or(_) if links_of(operand).is_none() => self.visit_scope(operand),
                        Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_) => {
                            self.visit_place(operand, false);
                        }
                        _ => self.visit_expr(operand),
                    }
                }
            }
            Expr::Reference(syn::ExprReference { expr: operand, .. })
            | Expr::Field(syn::ExprField { base: operand, .. })
            | Expr::Unary(syn::ExprUnary {
                op: UnOp::Deref(_),
                expr: operand,
                ..
            }) => self.visit_place(operand, false),
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = call.path.segments.last().map(|it| it.ident.to_string());
        match name.unwrap_or_default().as_str() {
            "macro_rules" => {
                let level = trees(&call.tokens);
                let groups = (0..level.len()).filter_map(|at| level.group(at));
                for body in groups.skip(1).step_by(2) {
                    let whole = bytes_of(&body.stream());
                    self.in_scope(Some(whole), |it| it.visit_tokens(masked(&body.stream())));
                }
            }
            name if (self.keeps_arguments)(name) => {}
            _ => self.visit_tokens(call.tokens.clone()),
        }
    }
}

/// Where some syntax is in the text. Unlike `Spanned`, this looks at no more than two tokens' spans.
fn bytes_of(syntax: &impl ToTokens) -> Bytes {
    let level = trees(&syntax.to_token_stream());
    let bounds = level.first().zip(level.last());
    bounds.map_or(0..0, |(first, last)| {
        first.span().byte_range().start..last.span().byte_range().end
    })
}

/// The `&&`s that join a condition, if any part of it is a `let`.
fn links_of(condition: &Expr) -> Option<Vec<Bytes>> {
    let (mut links, mut rest, mut has_let) = (Vec::new(), condition, false);
    while let Expr::Binary(
        binary @ syn::ExprBinary {
            op: BinOp::And(_), ..
        },
    ) = rest
    {
        links.push(bytes_of(&binary.op));
        has_let |= matches!(*binary.right, Expr::Let(_));
        rest = &binary.left;
    }
    if has_let || matches!(rest, Expr::Let(_)) {
        Some(links)
    } else {
        None
    }
}

/// Whether it computes a value, rather than naming a place. A path may name a constant.
fn is_value(expression: &Expr) -> bool {
    match expression {
        Expr::Paren(inner) => is_value(&inner.expr),
        Expr::Path(path) => {
            let mut name = path.path.segments.iter().map(|it| it.ident.to_string());
            name.next_back()
                .is_some_and(|it| it.starts_with(char::is_uppercase))
        }
        Expr::Unary(unary) => !matches!(unary.op, UnOp::Deref(_)),
        Expr::Field(_) | Expr::Index(_) | Expr::Lit(_) | Expr::Reference(_) => false,
        _ => true,
    }
}

/// A macro's body as plain Rust at the same places: a name for each metavariable, or a block after
/// `else`, and a macro call for each repetition.
fn masked(body: &TokenStream) -> TokenStream {
    let (level, mut output, mut at) = (trees(body), TokenStream::new(), 0);
    while at < level.len() {
        let is_dollar = level.is_punct(at, '$');
        let repeated = level.group(at + 1).filter(|_| is_dollar);
        let repeated = repeated.and_then(|it| Some((it, Repetition::parse(&level[at + 2..])?)));
        let length = match &repeated {
            Some((_, repetition)) => 2 + repetition.len(),
            None => 1 + usize::from(is_dollar && level.ident(at + 1).is_some()),
        };
        let first = level[at].span();
        let span = first.join(level[at + length - 1].span()).unwrap_or(first);
        let braced = |contents| {
            let mut braces = Group::new(Delimiter::Brace, contents);
            braces.set_span(span);
            TokenTree::from(braces)
        };
        match (repeated, &level[at]) {
            (Some((group, _)), _) => {
                let (name, braces) = (
                    Ident::new(REPETITION, span),
                    braced(masked(&group.stream())),
                );
                output.extend(quote_spanned!(span=> #name! #braces));
            }
            _ if length == 1 => output.extend([match &level[at] {
                TokenTree::Group(group) => regroup(group, masked(&group.stream())),
                other => other.clone(),
            }]),
            _ if level.is_word(at.wrapping_sub(1), "else") || level.is_word(at + 2, "else") => {
                output.extend([braced(TokenStream::new())]);
            }
            _ => output.extend(quote_spanned!(span=> Fragment)),
        }
        at += length;
    }
    output
}
