//! Removes the fields, statements, arms and arguments that a false `cfg` switches off.
//!
//! A position that is missed here keeps its `#[cfg(any())]`, so it costs only bytes.

use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};

use crate::environment::is_disabled;

pub struct RemoveDisabled;

fn is_enabled(syntax: &impl ToTokens) -> bool {
    !is_disabled(&syntax.to_token_stream())
}

fn retain_enabled<T: ToTokens, P>(list: &mut Punctuated<T, P>) {
    let pairs = std::mem::take(list).into_pairs();
    *list = pairs.filter(|pair| is_enabled(pair.value())).collect();
}

/// Defines each `visit` method as: filter the named list, then go on into what is left.
macro_rules! filter_lists {
    ($($visit:ident: $node:ident.$list:ident;)*) => {$(
        fn $visit(&mut self, node: &mut syn::$node) {
            retain_enabled(&mut node.$list);
            visit_mut::$visit(self, node);
        }
    )*};
}

impl VisitMut for RemoveDisabled {
    filter_lists! {
        visit_expr_array_mut: ExprArray.elems;
        visit_expr_call_mut: ExprCall.args;
        visit_expr_method_call_mut: ExprMethodCall.args;
        visit_expr_struct_mut: ExprStruct.fields;
        visit_fields_named_mut: FieldsNamed.named;
        visit_fields_unnamed_mut: FieldsUnnamed.unnamed;
        visit_item_enum_mut: ItemEnum.variants;
        visit_pat_struct_mut: PatStruct.fields;
        visit_signature_mut: Signature.inputs;
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.retain(is_enabled);
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_match_mut(&mut self, expression: &mut syn::ExprMatch) {
        expression.arms.retain(is_enabled);
        visit_mut::visit_expr_match_mut(self, expression);
    }
}
