//! Replaces the invisible groups around a macro's fragments with the parentheses that they need.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Expr, Type};

use crate::visible_impl;

/// `items`, in a form that means the same as text.
pub fn with_explicit_groups(items: TokenStream) -> syn::Result<TokenStream> {
    if !has_invisible_group(&items) {
        return Ok(items);
    }
    let mut file: syn::File = syn::parse2(visible_impl::hide(&items))?;
    OpenGroups.visit_file_mut(&mut file);
    // syn writes the parentheses that the shape of the tree demands.
    Ok(visible_impl::restore(&file.into_token_stream()))
}

fn has_invisible_group(code: &TokenStream) -> bool {
    code.clone().into_iter().any(|tree| match tree {
        TokenTree::Group(group) => {
            group.delimiter() == Delimiter::None || has_invisible_group(&group.stream())
        }
        _ => false,
    })
}

struct OpenGroups;

impl VisitMut for OpenGroups {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        visit_mut::visit_expr_mut(self, expression);
        if let Expr::Group(group) = expression {
            let (attributes, inner) = (&group.attrs, &mut *group.expr);
            *expression = if attributes.is_empty() {
                std::mem::replace(inner, Expr::PLACEHOLDER)
            } else {
                parse_quote!(#(#attributes)* (#inner))
            };
        }
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        if let Type::Group(group) = ty {
            *ty = match &*group.elem {
                Type::TraitObject(object) if object.bounds.len() > 1 => parse_quote!((#object)),
                Type::ImplTrait(opaque) if opaque.bounds.len() > 1 => parse_quote!((#opaque)),
                inner => inner.clone(),
            };
        }
    }
}
