//! Rewrites the panics of editions before 2021, where a lone message is no format string, and
//! the one call of `into_iter` whose meaning shows without types.

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::quote;
use syntax::tokens::{
    anywhere, flat_trees, is_keyword, regroup, stream_of, string_value, trees, Shapes,
};

#[derive(Clone, Copy)]
pub struct OldForms<'a> {
    /// Whether a token was written before edition 2021.
    pub is_old: &'a dyn Fn(Span) -> bool,
    /// Whether the program has a macro of this name.
    pub is_own: &'a dyn Fn(&str) -> bool,
    /// Whether a message has to be formatted rather than thrown, as in a constant.
    pub formats_messages: bool,
}

impl OldForms<'_> {
    pub fn rewrite(self, code: &TokenStream) -> TokenStream {
        let level = trees(code);
        let mut is_constant = false;
        let rewritten = level.iter().enumerate().map(|(at, tree)| {
            let follows_item = level.follows_punct(at, ';')
                || level
                    .delimited(at.wrapping_sub(1), Delimiter::Brace)
                    .is_some();
            let is_in_type = "*<,".chars().any(|symbol| level.follows_punct(at, symbol));
            is_constant = is_constant && !follows_item || level.is_word(at, "const") && !is_in_type;
            let TokenTree::Group(group) = tree else {
                let borrows_array = level.is_word(at, "into_iter")
                    && level.follows_punct(at, '.')
                    && is_array_at(&level, at.wrapping_sub(2))
                    && (self.is_old)(tree.span());
                return if borrows_array {
                    Ident::new("iter", tree.span()).into()
                } else {
                    tree.clone()
                };
            };
            let inner = Self {
                formats_messages: self.formats_messages || is_constant,
                ..self
            };
            let contents = inner.rewrite(&group.stream());
            let called = at
                .checked_sub(2)
                .and_then(|name| Some(level.macro_call(name)?.0));
            let modern = called.and_then(|name| inner.arguments_for(name, &trees(&contents)));
            regroup(group, modern.unwrap_or(contents))
        });
        rewritten.collect()
    }

    /// Whether a panic's arguments come from a repetition, and so may be a lone message or a format
    /// string with its values. [`Self::rewrite`] takes them for the second.
    pub fn forwards_a_message(self, code: &TokenStream) -> bool {
        anywhere(code, |level, at| {
            level.macro_call(at).is_some_and(|(callee, arguments)| {
                let arguments = trees(&arguments.stream());
                self.message_start(callee, &arguments).is_some_and(|start| {
                    let mut rest = arguments[start..].split(|it| it.to_string() == ",");
                    rest.next().is_some_and(repeats)
                })
            })
        })
    }

    /// Where the message starts, if this is an old call of one of std's macros that panic.
    fn message_start(self, callee: &Ident, arguments: &[TokenTree]) -> Option<usize> {
        let name = callee.to_string();
        let start = match name.as_str() {
            "panic" | "unreachable" => 0,
            "assert" | "debug_assert" => {
                let mut commas = (0..arguments.len()).filter(|&at| arguments.is_punct(at, ','));
                let comma = commas.find(|&at| is_one_expression(&arguments[..at]));
                comma.map_or(0, |at| at + 1)
            }
            _ => return None,
        };
        let is_message = start > 0 || !name.ends_with("assert") || repeats(arguments);
        if !is_message || !(self.is_old)(callee.span()) || (self.is_own)(&name) {
            return None;
        }
        Some(start)
    }

    /// `None` if the arguments mean the same as they are.
    fn arguments_for(self, callee: &Ident, arguments: &[TokenTree]) -> Option<TokenStream> {
        let start = self.message_start(callee, arguments)?;
        let end = arguments.len() - usize::from(arguments.follows_punct(arguments.len(), ','));
        let (condition, message) = (stream_of(&arguments[..start]), arguments.get(start..end)?);
        if !is_one_expression(message) {
            return None;
        }
        let message = stream_of(message);
        let modern = match &flat_trees(&message)[..] {
            [literal] if string_value(literal).is_some() => {
                let text = string_value(literal).filter(|text| text.contains(['{', '}']))?;
                let escaped = Literal::string(&text.replace('{', "{{").replace('}', "}}"));
                quote!(#escaped)
            }
            _ if self.formats_messages || callee == "unreachable" => quote!("{}", #message),
            _ => quote!("{}", ::std::panic::panic_any(#message)),
        };
        Some(quote!(#condition #modern))
    }
}

/// A repetition does not count, since it may be a format string with its arguments.
fn is_one_expression(tokens: &[TokenTree]) -> bool {
    fn without_dollars(code: &[TokenTree]) -> TokenStream {
        let kept = (0..code.len()).filter(|&at| !code.is_punct(at, '$'));
        kept.map(|at| {
            code.group(at)
                .map_or(code[at].clone(), |it| regroup(it, quote!()))
        })
        .collect()
    }
    !repeats(tokens) && syn::parse2::<syn::Expr>(without_dollars(tokens)).is_ok()
}

fn repeats(tokens: &[TokenTree]) -> bool {
    (0..tokens.len()).any(|at| tokens.is_punct(at, '$') && tokens.group(at + 1).is_some())
}

/// Whether `[..]` stands at this position, and is no index, macro call or attribute.
fn is_array_at(level: &[TokenTree], at: usize) -> bool {
    let starts_expression = match level.get(at.wrapping_sub(1)) {
        Some(TokenTree::Ident(word)) => is_keyword(word),
        Some(TokenTree::Punct(punct)) => !"!?#".contains(punct.as_char()),
        other => other.is_none(),
    };
    starts_expression && level.delimited(at, Delimiter::Bracket).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_forms_keep_their_meaning() {
        let forms = OldForms {
            is_old: &|_| true,
            is_own: &|name| name == "debug_assert",
            formats_messages: false,
        };
        for (old, new) in [
            (r#"panic!("{x}",)"#, r#"panic!("{{x}}")"#),
            ("panic!($e)", r#"panic!("{}", ::std::panic::panic_any($e))"#),
            (
                r#"assert!(f::<A, B>(), "{}")"#,
                r#"assert!(f::<A, B>(), "{{}}")"#,
            ),
            (
                "const fn f() { panic!(M) }",
                r#"const fn f() { panic!("{}", M) }"#,
            ),
            (
                "pub const C: () = panic!(M);",
                r#"pub const C: () = panic!("{}", M);"#,
            ),
            ("unreachable!(m)", r#"unreachable!("{}", m)"#),
            ("for x in [1].into_iter() {}", "for x in [1].iter() {}"),
            (
                r#"panic!("{}", 1); panic!(); panic!($($a)*); assert!(a); debug_assert!(a, b)"#,
                "",
            ),
            (
                "vec![1].into_iter(); a[0].into_iter(); fn f<const N: u8>() {}",
                "",
            ),
        ] {
            let new = if new.is_empty() { old } else { new };
            let rewritten = forms.rewrite(&old.parse().unwrap()).to_string();
            assert_eq!(rewritten.replace(' ', ""), new.replace(' ', ""));
        }
    }
}
