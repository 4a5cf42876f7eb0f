//! Leads from the bundle's text back to the tokens that were printed, and so to their files.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use program::tree::Tree;
use project::origin::Origin;

use crate::emit::{Listing, Part};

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

/// Where a line of the bundle was written; failing that, where its item was.
pub fn source_of_line(listing: &Listing, mut line: usize, tree: &Tree) -> Option<Origin> {
    let part = listing.parts.iter().find(|part| {
        let count = part.text.matches('\n').count();
        let is_inside = line <= count;
        line -= if is_inside { 0 } else { count };
        is_inside
    })?;
    let lines = source_lines(part, tree);
    Some(part.origin.at_line(lines[line.saturating_sub(1)]))
}

/// For each line of a part, the line that it was written on; failing that, its item's first line.
pub fn source_lines(part: &Part, tree: &Tree) -> Vec<usize> {
    let node = &tree[part.node];
    let mut lines = vec![part.origin.line; part.text.lines().count()];
    // Going backwards lets the first token of a line decide.
    for (printed, written) in pairs_in(part).into_iter().rev() {
        let is_own = !written.byte_range().is_empty() && !node.is_generated;
        let line = written.start().line;
        if is_own && (node.origin.line..=node.last_line).contains(&line) {
            lines[printed.start().line - 1] = line;
        }
    }
    lines
}
