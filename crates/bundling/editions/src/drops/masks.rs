//! Lets syn parse the body of a macro, by standing plain Rust in for each metavariable.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syntax::macro_rules::Repetition;
use syntax::tokens::{for_each_level, regroup, stream_of, trees, Shapes};

const PREFIX: &str = "__xtask_mask_";

#[derive(Default)]
pub struct Masks {
    /// The fragment specifier of each metavariable.
    kinds: HashMap<String, String>,
    masked: Vec<Masked>,
}

enum Masked {
    /// Stood in for by this many trees, starting with the mask's name.
    Variable(TokenStream, usize),
    /// A block, stood in for by braces around the mask's name.
    Block(TokenStream),
    /// Stood in for by a macro call with the same contents; this is what follows the parentheses.
    Repetition(TokenStream),
}

/// Whether a name stands for something that only a macro's caller knows.
pub fn is_mask(name: &proc_macro2::Ident) -> bool {
    name.to_string().starts_with(PREFIX)
}

impl Masks {
    pub fn learn(&mut self, pattern: &TokenStream) {
        for_each_level(pattern, &mut |level| {
            let starts = (0..level.len())
                .filter(|&at| level.is_punct(at, '$') && level.is_punct(at + 2, ':'));
            let declared = |at| {
                Some((
                    level.ident(at + 1)?.to_string(),
                    level.ident(at + 3)?.to_string(),
                ))
            };
            self.kinds.extend(starts.filter_map(declared));
        });
    }

    pub fn put_on(&mut self, body: &TokenStream) -> TokenStream {
        let level = trees(body);
        let mut output = TokenStream::new();
        let mut at = 0;
        while at < level.len() {
            let (tokens, length) = self
                .mask_at(&level[at..])
                .unwrap_or_else(|| match &level[at] {
                    TokenTree::Group(group) => {
                        (regroup(group, self.put_on(&group.stream())).into(), 1)
                    }
                    other => (other.clone().into(), 1),
                });
            output.extend(tokens);
            at += length;
        }
        output
    }

    fn mask_at(&mut self, rest: &[TokenTree]) -> Option<(TokenStream, usize)> {
        if !rest.is_punct(0, '$') {
            return None;
        }
        let name = format_ident!("{PREFIX}{}", self.masked.len(), span = rest[0].span());
        if let Some(group) = rest.delimited(1, Delimiter::Parenthesis) {
            let length = 2 + Repetition::parse(&rest[2..])?.len();
            self.masked
                .push(Masked::Repetition(stream_of(&rest[2..length])));
            let mut braces = Group::new(Delimiter::Brace, self.put_on(&group.stream()));
            braces.set_span(group.span());
            return Some((quote!(#name! #braces), length));
        }
        let kind = self.kinds.get(&rest.ident(1)?.to_string());
        let original = stream_of(&rest[..2]);
        let (masked, mask) = match kind.map(String::as_str) {
            Some("block") => (Masked::Block(original), quote!({ #name })),
            Some("item" | "stmt") => (Masked::Variable(original, 3), quote!(#name! {})),
            _ => (Masked::Variable(original, 1), quote!(#name)),
        };
        self.masked.push(masked);
        Some((mask, 2))
    }

    pub fn take_off(&self, code: &TokenStream) -> TokenStream {
        let level = trees(code);
        let mut output = TokenStream::new();
        let mut at = 0;
        while at < level.len() {
            let mut length = 1;
            match (
                self.behind(&level[at]),
                level.group(at),
                level.group(at + 2),
            ) {
                (Some(Masked::Variable(original, trees)), ..) => {
                    output.extend(original.clone());
                    length = *trees;
                }
                (Some(Masked::Repetition(end)), _, Some(braces)) => {
                    let mut contents =
                        Group::new(Delimiter::Parenthesis, self.take_off(&braces.stream()));
                    contents.set_span(braces.span());
                    output.extend(quote::quote_spanned!(level[at].span()=> $ #contents #end));
                    length = 3;
                }
                (_, Some(group), _) => match group
                    .stream()
                    .into_iter()
                    .next()
                    .and_then(|it| self.behind(&it))
                {
                    Some(Masked::Block(original)) => output.extend(original.clone()),
                    _ => output.extend([regroup(group, self.take_off(&group.stream()))]),
                },
                _ => output.extend([level[at].clone()]),
            }
            at += length;
        }
        output
    }

    fn behind(&self, token: &TokenTree) -> Option<&Masked> {
        let TokenTree::Ident(name) = token else {
            return None;
        };
        self.masked.get(
            name.to_string()
                .strip_prefix(PREFIX)?
                .parse::<usize>()
                .ok()?,
        )
    }
}
