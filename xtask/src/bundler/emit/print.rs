//! Turns tokens into text, laid out by prettyplease or squeezed.

use std::cell::RefCell;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::{format_ident, quote};

const VERBATIM: &str = "__xtask_verbatim_";

#[derive(Default)]
pub struct Printer {
    verbatim: RefCell<Vec<String>>,
}

#[derive(Clone, Copy)]
pub enum Layout {
    /// Indented as if inside this many modules.
    Pretty {
        depth: usize,
    },
    Minified,
}

impl Printer {
    /// A token that is printed as exactly `text`.
    pub fn verbatim(&self, text: &str) -> TokenStream {
        let mut texts = self.verbatim.borrow_mut();
        let known = texts.iter().position(|known| known == text);
        let number = known.unwrap_or_else(|| {
            texts.push(text.to_owned());
            texts.len() - 1
        });
        let placeholder = format_ident!("{VERBATIM}{number}_");
        quote!(#placeholder)
    }

    /// Prints items, or a module's inner attributes, as whole lines.
    pub fn print(&self, code: TokenStream, layout: Layout) -> syn::Result<String> {
        if code.is_empty() {
            return Ok(String::new());
        }
        let mut text = match layout {
            Layout::Pretty { depth } => pretty(code, depth)?,
            // Going through prettyplease turns invisible groups into the parentheses they need.
            Layout::Minified => minified(pretty(code, 0)?.parse()?),
        };
        if text.contains(VERBATIM) {
            for (number, original) in self.verbatim.borrow().iter().enumerate() {
                text = text.replace(&format!("{VERBATIM}{number}_"), original);
            }
        }
        Ok(text)
    }
}

/// Indenting text would reach into string literals, so real modules are printed and cut off.
fn pretty(mut code: TokenStream, depth: usize) -> syn::Result<String> {
    for _ in 0..depth {
        code = quote!(mod m { #code });
    }
    let text = prettyplease::unparse(&syn::parse2(code)?);
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    Ok(lines[depth..lines.len() - depth].concat())
}

fn minified(code: TokenStream) -> String {
    let mut text = String::new();
    squeeze(code, &mut text);
    text + "\n"
}

fn squeeze(code: TokenStream, text: &mut String) {
    let mut previous: Option<TokenTree> = None;
    for token in code {
        if previous.is_some_and(|previous| would_fuse(&previous, &token)) {
            text.push(' ');
        }
        match &token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Brace => ('{', '}'),
                    Delimiter::Bracket => ('[', ']'),
                    Delimiter::Parenthesis | Delimiter::None => ('(', ')'),
                };
                text.push(open);
                squeeze(group.stream(), text);
                text.push(close);
            }
            other => *text += &other.to_string(),
        }
        previous = Some(token);
    }
}

/// Whether two tokens need a space between them to stay the same two tokens.
fn would_fuse(left: &TokenTree, right: &TokenTree) -> bool {
    use TokenTree::{Group, Ident, Literal, Punct};
    match (left, right) {
        (Group(_), _) | (_, Group(_)) => false,
        (Ident(_) | Literal(_), Ident(_) | Literal(_)) => true,
        (Ident(_), Punct(right)) => matches!(right.as_char(), '\'' | '#'),
        (Literal(left), Punct(right)) => {
            matches!(right.as_char(), '\'' | '#')
                || right.as_char() == '.' && left.to_string().ends_with('.')
        }
        (Punct(left), Punct(_)) => {
            left.spacing() == Spacing::Alone && !",;".contains(left.as_char())
        }
        (Punct(left), _) => left.as_char() == '#',
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn minified_code_has_the_same_tokens() {
        let code = r##"fn f<'a>(x: &'a mut u8) { m!(1. .. 2, a / *b, c < -d, & &e, r #x, # "s", b 'c'); 'l: loop { break 'l } }"##;
        let spelling = |text: &str| {
            let mut tokens = Vec::new();
            crate::bundler::tokens::for_each_level(&text.parse().unwrap(), &mut |level| {
                let leaves = level.iter().filter(|it| !matches!(it, TokenTree::Group(_)));
                tokens.extend(leaves.map(ToString::to_string));
            });
            tokens
        };
        let squeezed = minified(code.parse().unwrap());
        assert!(squeezed.len() < code.len());
        assert_eq!(spelling(&squeezed), spelling(code));
        for apart in ["< -", "& &", "/ *", "1. .."] {
            assert!(squeezed.contains(apart), "{squeezed}");
        }
    }
}
