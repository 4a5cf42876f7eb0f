//! Expands the procedural macros inside one item, and each `macro_rules!` on the way to one. Every
//! other call stays as it is written.

use anyhow::{anyhow, ensure, Error, Result};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use proc_macros::{has_fragment, visit_arguments};
use quote::{quote, ToTokens};
use syn::parse::{Parse, ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Block, Expr, ImplItem, Item, Macro, Pat, Stmt, TraitItem, Type};
use syntax::macro_rules::Rules;
use syntax::tokens::{name_of, regroup, stream_of, Shapes};

use super::expander::{Expander, LocalMacro};
use super::suspects::Mention;
use crate::load::builder::conditions_in;
use crate::load::expand::{parse_each, MAX_DEPTH};
use crate::paths::Import;

/// Stops a macro that branches without end.
const MAX_EXPANSIONS: usize = 100_000;

pub struct BodyExpander<'x, 'a> {
    pub expander: Expander<'x, 'a>,
    /// The macros that the blocks around define, the nearest last.
    locals: Vec<LocalMacro>,
    /// How many expansions the code at hand lies in.
    depth: usize,
    pub expansions: usize,
    /// The first call that could not be expanded, and its line.
    pub failure: Option<(usize, Error)>,
}

impl<'x, 'a> BodyExpander<'x, 'a> {
    pub fn new(expander: Expander<'x, 'a>, is_expansion: bool) -> Self {
        Self {
            expander,
            locals: Vec::new(),
            depth: usize::from(is_expansion),
            expansions: 0,
            failure: None,
        }
    }

    fn output_of(&mut self, call: &Macro) -> Result<Option<TokenStream>> {
        self.expander
            .expand_call(call, &self.locals, self.depth > 0)
    }

    /// Reads the result of `expand` with `parse`, and lets `visit` go on inside it.
    fn expand_with<T>(
        &mut self,
        expand: impl FnOnce(&mut Self) -> Result<Option<TokenStream>>,
        parse: impl FnOnce(TokenStream) -> Option<T>,
        visit: impl FnOnce(&mut Self, &mut T),
    ) -> Option<T> {
        if self.failure.is_some() {
            return None;
        }
        let parsed = expand(self).and_then(|output| {
            let is_endless = self.depth > MAX_DEPTH || self.expansions > MAX_EXPANSIONS;
            ensure!(!is_endless, "the expansion of this macro does not end");
            let unreadable = || anyhow!("the expansion of this macro does not parse in its place");
            output
                .map(|it| parse(it).ok_or_else(unreadable))
                .transpose()
        });
        let mut parsed = parsed.unwrap_or_else(|error| {
            self.failure = Some((self.expander.line, error));
            None
        })?;
        self.expansions += 1;
        self.depth += 1;
        visit(self, &mut parsed);
        self.depth -= 1;
        Some(parsed)
    }

    /// Expands an item, member or statement: by its attributes, or as the call that it is.
    fn expand_element(
        &mut self,
        element: &impl ToTokens,
        call: Option<&Macro>,
    ) -> Result<Option<TokenStream>> {
        match call {
            Some(call) => self.output_of(call),
            None => self.expander.expand_attributes(&element.to_token_stream()),
        }
    }

    fn visit_list<T: Parse + ToTokens>(
        &mut self,
        list: &mut Vec<T>,
        call_in: fn(&T) -> Option<&Macro>,
        visit: fn(&mut Self, &mut T),
    ) {
        for mut element in std::mem::take(list) {
            let expanded = self.expand_with(
                |it| it.expand_element(&element, call_in(&element)),
                |output| parse_each(output, &conditions_in(&element.to_token_stream())),
                |it, inner| it.visit_list(inner, call_in, visit),
            );
            list.extend(expanded.unwrap_or_else(|| {
                visit(self, &mut element);
                vec![element]
            }));
        }
    }

    fn visit_statements(&mut self, statements: &mut Vec<Stmt>) {
        for statement in statements.iter() {
            if let Stmt::Item(item) = statement {
                self.add_imports(item);
            }
        }
        let count = statements.len();
        for (at, mut statement) in std::mem::take(statements).into_iter().enumerate() {
            let (call, has_semicolon) = match &statement {
                Stmt::Macro(it) => (Some(&it.mac), it.semi_token.is_some()),
                Stmt::Expr(Expr::Macro(it), semicolon) => (Some(&it.mac), semicolon.is_some()),
                Stmt::Item(item) => (call_in_item(item), true),
                _ => (None, true),
            };
            let is_value = !has_semicolon && at + 1 == count;
            let may_expand = call.is_some() || matches!(statement, Stmt::Item(_));
            let expanded = if may_expand {
                self.expand_with(
                    |it| it.expand_element(&statement, call),
                    |output| {
                        parse_statements(
                            output,
                            &conditions_in(&statement.to_token_stream()),
                            is_value,
                        )
                    },
                    Self::visit_statements,
                )
            } else {
                None
            };
            statements.extend(expanded.unwrap_or_else(|| {
                self.visit_stmt_mut(&mut statement);
                vec![statement]
            }));
        }
    }

    fn add_imports(&mut self, item: &Item) {
        let imports = match item {
            Item::Use(it) => Import::all_of(it),
            Item::ExternCrate(it) => vec![Import::of_extern_crate(it)],
            _ => Vec::new(),
        };
        imports
            .iter()
            .for_each(|it| self.expander.suspects.add_alias(it));
        self.expander.imports.extend(imports);
    }

    /// Expands the calls in arguments that are no syntax of Rust's, taking each for an expression.
    fn visit_tokens(&mut self, code: &TokenStream) -> TokenStream {
        let mut output: Vec<TokenTree> = Vec::new();
        for tree in code.clone() {
            output.push(tree);
            let last = output.len() - 1;
            if last < 2 || output.macro_call(last - 2).is_none() {
                if let Some(group) = output.group(last) {
                    output[last] = regroup(group, self.visit_tokens(&group.stream()));
                }
                continue;
            }
            let mut start = last - 2;
            while output.follows_path_separator(start) {
                start -= if output.is_leading_separator(start - 2) {
                    2
                } else {
                    3
                };
            }
            if let Ok(mut call) = syn::parse2::<Expr>(stream_of(&output[start..])) {
                self.visit_expr_mut(&mut call);
                output.truncate(start);
                output.push(Group::new(Delimiter::None, call.into_token_stream()).into());
            }
        }
        output.into_iter().collect()
    }
}

impl VisitMut for BodyExpander<'_, '_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let (imports, locals) = (self.expander.imports.len(), self.locals.len());
        self.visit_statements(&mut block.stmts);
        self.expander.imports.truncate(imports);
        self.locals.truncate(locals);
    }

    fn visit_item_macro_mut(&mut self, item: &mut syn::ItemMacro) {
        let Some(name) = item.ident.as_ref().map(name_of) else {
            return self.visit_macro_mut(&mut item.mac);
        };
        let rules = item.mac.tokens.clone();
        self.expander.suspects.add_definition(&name, &rules);
        // All its calls get expanded. It stays, emptied, to show which variables they see.
        let mention = self.expander.suspects.in_definition(&name, &rules);
        if mention == Mention::Used && !rules.is_empty() {
            item.mac.tokens = TokenStream::new();
            self.expansions += 1;
        }
        let mut rules = Rules::parse(&rules);
        // A definition that another macro wrote has that macro's edition.
        if self.depth == 0 {
            let resolver = self.expander.resolver;
            rules = rules.in_edition(
                resolver.graph[resolver.tree[self.expander.node].krate]
                    .target
                    .edition,
            );
        }
        self.locals.push(LocalMacro {
            name,
            rules,
            mention,
        });
    }

    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if let Some((_, items)) = &mut module.content {
            let imports = self.expander.imports.len();
            items.iter().for_each(|item| self.add_imports(item));
            self.visit_list(items, call_in_item, Self::visit_item_mut);
            self.expander.imports.truncate(imports);
        }
    }

    fn visit_item_impl_mut(&mut self, header: &mut syn::ItemImpl) {
        let mut members = std::mem::take(&mut header.items);
        visit_mut::visit_item_impl_mut(self, header);
        let call_in: fn(&ImplItem) -> Option<&Macro> = |member| match member {
            ImplItem::Macro(it) => Some(&it.mac),
            _ => None,
        };
        self.visit_list(&mut members, call_in, Self::visit_impl_item_mut);
        header.items = members;
    }

    fn visit_item_trait_mut(&mut self, header: &mut syn::ItemTrait) {
        let mut members = std::mem::take(&mut header.items);
        visit_mut::visit_item_trait_mut(self, header);
        let call_in: fn(&TraitItem) -> Option<&Macro> = |member| match member {
            TraitItem::Macro(it) => Some(&it.mac),
            _ => None,
        };
        self.visit_list(&mut members, call_in, Self::visit_trait_item_mut);
        header.items = members;
    }

    /// syn prints the parentheses that an expression needs in its new place.
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        let parse = |input: ParseStream| {
            let expression: Expr = input.parse()?;
            input.parse::<Option<syn::Token![;]>>().map(|_| expression)
        };
        let expanded = match &*expression {
            Expr::Macro(call) => self
                .expand_with(
                    |it| it.output_of(&call.mac),
                    |output| parse.parse2(output).ok(),
                    Self::visit_expr_mut,
                )
                .map(|it| match &call.attrs[..] {
                    [] => it,
                    attributes => parse_quote!(#(#attributes)* (#it)),
                }),
            _ => None,
        };
        match expanded {
            Some(expanded) => *expression = expanded,
            None => visit_mut::visit_expr_mut(self, expression),
        }
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        let expanded = match &*ty {
            Type::Macro(call) => self.expand_with(
                |it| it.output_of(&call.mac),
                |output| syn::parse2(output).ok(),
                Self::visit_type_mut,
            ),
            _ => None,
        };
        match expanded {
            Some(open @ (Type::TraitObject(_) | Type::ImplTrait(_))) => *ty = parse_quote!((#open)),
            Some(expanded) => *ty = expanded,
            None => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        let expanded = match &*pattern {
            Pat::Macro(call) => self.expand_with(
                |it| it.output_of(&call.mac),
                |output| Pat::parse_multi_with_leading_vert.parse2(output).ok(),
                Self::visit_pat_mut,
            ),
            _ => None,
        };
        match expanded {
            Some(open @ (Pat::Or(_) | Pat::Range(_))) => {
                *pattern = Pat::Paren(syn::PatParen {
                    attrs: Vec::new(),
                    paren_token: Default::default(),
                    pat: open.into(),
                });
            }
            Some(expanded) => *pattern = expanded,
            None => visit_mut::visit_pat_mut(self, pattern),
        }
    }

    /// A call that stays: one of std's or the judge's may still have ours among its arguments.
    fn visit_macro_mut(&mut self, call: &mut Macro) {
        let is_text = call
            .path
            .segments
            .last()
            .is_some_and(|it| it.ident == "stringify");
        let may_hold = self.expander.suspects.in_arguments(&call.tokens) != Mention::None
            || self.depth > 0 && has_fragment(&call.tokens);
        if is_text || !may_hold {
            return;
        }
        let before = self.expansions;
        let visited = visit_arguments(&call.tokens, |array| self.visit_expr_mut(array));
        let visited = visited.unwrap_or_else(|| self.visit_tokens(&call.tokens));
        if self.expansions > before {
            call.tokens = visited;
        }
    }
}

fn call_in_item(item: &Item) -> Option<&Macro> {
    match item {
        Item::Macro(it) if it.ident.is_none() => Some(&it.mac),
        _ => None,
    }
}

/// The statements in `code`, each under `conditions`. Unless the call `is_value` of its block, the
/// last one is closed.
fn parse_statements(
    code: TokenStream,
    conditions: &TokenStream,
    is_value: bool,
) -> Option<Vec<Stmt>> {
    let mut statements = Block::parse_within.parse2(code).ok()?;
    match statements.last_mut().filter(|_| !is_value) {
        Some(Stmt::Expr(_, semicolon)) => *semicolon = Some(Default::default()),
        Some(Stmt::Macro(it)) => it.semi_token = Some(Default::default()),
        _ => {}
    }
    if conditions.is_empty() {
        return Some(statements);
    }
    let conditional = statements.iter().map(|statement| match statement {
        Stmt::Expr(..) => quote!(#conditions { #statement }),
        _ => quote!(#conditions #statement),
    });
    Block::parse_within.parse2(conditional.collect()).ok()
}
