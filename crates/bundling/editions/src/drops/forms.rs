//! Forms of code that drop their temporaries at the same moment in every edition.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::spanned::Spanned;
use syn::{parse_quote_spanned, BinOp, Expr, ExprIf};
use syntax::tokens::{anywhere, Shapes};

/// An `if let` with an `else` as it runs before 2024: the temporaries live through both branches.
pub fn if_let_as_match(choice: &ExprIf) -> Option<Expr> {
    let (Expr::Let(binding), Some((else_token, otherwise))) = (&*choice.cond, &choice.else_branch)
    else {
        return None;
    };
    let (attributes, then) = (&choice.attrs, &choice.then_branch);
    let (pattern, scrutinee) = (&binding.pat, &binding.expr);
    let last_arm = quote_spanned!(else_token.span=> _ => #otherwise);
    let keyword = syn::Token![match](choice.if_token.span);
    Some(syn::parse_quote!(#(#attributes)* #keyword #scrutinee { #pattern => #then #last_arm }))
}

/// The conditions that `&&` joins, if any of them is a `let`.
pub fn let_chain(condition: &Expr) -> Option<Vec<&Expr>> {
    let mut links = Vec::new();
    let mut rest = condition;
    while let Expr::Binary(syn::ExprBinary {
        left,
        op: BinOp::And(_),
        right,
        ..
    }) = rest
    {
        links.push(&**right);
        rest = left;
    }
    links.push(rest);
    links.reverse();
    links
        .iter()
        .any(|link| matches!(link, Expr::Let(_)))
        .then_some(links)
}

/// An `if let` as it runs in 2024: the temporaries are gone before the `else` branch starts.
/// A chain of conditions, which earlier editions lack, becomes nested `if`s.
pub fn if_let_with_early_drop(choice: &ExprIf) -> Option<Expr> {
    let links = let_chain(&choice.cond)?;
    let (attributes, then, span) = (&choice.attrs, &choice.then_branch, choice.if_token.span);
    let nested = |innermost: TokenStream, otherwise: TokenStream| {
        let inside_out = links.iter().rev();
        inside_out.fold(
            innermost,
            |inner, link| quote_spanned!(span=> if #link { #inner } #otherwise),
        )
    };
    let Some((else_token, otherwise)) = &choice.else_branch else {
        let nested = nested(quote!(#then;), quote!());
        return Some(syn::parse_quote!(#(#attributes)* #nested));
    };
    let jumps = anywhere(&choice.to_token_stream(), |level, at| {
        (level.is_word(at, "break") || level.is_word(at, "continue"))
            && !level.is_punct(at + 1, '\'')
    });
    // A labelled block keeps what rustc knows about each branch, but allows no plain `break`.
    Some(if jumps {
        let taken = nested(
            quote!(::core::option::Option::Some(#then)),
            quote!(else { ::core::option::Option::None }),
        );
        let last_arm = quote_spanned!(else_token.span=> _ => #otherwise);
        parse_quote_spanned!(span=> #(#attributes)* match match () { () => #taken } {
            ::core::option::Option::Some(__value) => __value, #last_arm
        })
    } else {
        let taken = nested(quote!(break 'if_let #then;), quote!());
        let rest = quote_spanned!(else_token.span=> break 'if_let #otherwise;);
        parse_quote_spanned!(span=> #(#attributes)* 'if_let: { #taken #rest })
    })
}

/// A block's tail as it runs in 2024: a match arm drops its temporaries before the block's variables.
pub fn tail_with_early_drop(tail: &Expr) -> Expr {
    let keyword = syn::Token![match](tail.span());
    match tail {
        // It may expand to statements.
        Expr::Macro(_) => syn::parse_quote!(#keyword () { () => { #tail } }),
        _ => syn::parse_quote!(#keyword () { () => #tail }),
    }
}

/// A borrowed temporary as a place in `variable`, which decides when it is dropped.
pub fn stored_in(variable: &Ident, temporary: &Expr) -> Expr {
    syn::parse_quote!((*{ #variable = #temporary; &mut #variable }))
}
