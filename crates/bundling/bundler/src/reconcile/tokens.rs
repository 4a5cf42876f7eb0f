//! Leads from the bundle's text back to the tokens that were printed, and so to their files.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use crate::emit::Part;

/// Where each token of a part is in its text, and where it was written.
pub fn pairs_in(part: &Part) -> Vec<(Span, Span)> {
    let (mut printed, mut written) = (Vec::new(), Vec::new());
    if !part.code.is_empty() {
        list(part.text.parse().unwrap_or_default(), &mut printed);
        list(part.code.clone(), &mut written);
    }
    let mut written = written.into_iter().peekable();
    // Printing adds a few tokens, such as parentheses, and loses none.
    let pairs = printed.into_iter().filter_map(|(text, printed)| {
        let (_, written) = written.next_if(|(original, _)| *original == text)?;
        Some((printed, written))
    });
    pairs.collect()
}

fn list(code: TokenStream, tokens: &mut Vec<(String, Span)>) {
    for tree in code {
        match tree {
            TokenTree::Group(group) => {
                let is_block = group.delimiter() == Delimiter::Brace;
                if is_block {
                    tokens.push(("{".to_owned(), group.span_open()));
                }
                list(group.stream(), tokens);
                if is_block {
                    tokens.push(("}".to_owned(), group.span_close()));
                }
            }
            TokenTree::Ident(word) => tokens.push((word.to_string(), word.span())),
            TokenTree::Punct(it) if it.as_char() == '|' => tokens.push(("|".to_owned(), it.span())),
            _ => {}
        }
    }
}
