//! Reads functions and bindings from tokens, which in a macro's rules need not parse.

use std::ops::Range;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syntax::tokens::{flat_trees, name_of, names_in, split_at_commas, stream_of, Shapes};

pub struct Function {
    pub name: String,
    /// Every name in the patterns of its parameters.
    pub parameters: Vec<String>,
    pub body: TokenStream,
}

impl Function {
    /// `None` for any other item.
    pub fn of(item: &TokenStream) -> Option<Self> {
        let level = flat_trees(item);
        let keyword = (0..level.len()).find(|&at| level.is_word(at, "fn"))?;
        let lists =
            (keyword..level.len()).filter_map(|at| level.delimited(at, Delimiter::Parenthesis));
        // A bound such as `Fn(u8)` adds nothing, since it has no colon.
        let parameters = lists.flat_map(|it| split_at_commas(&it.stream()));
        let patterns = parameters.filter_map(|it| {
            let colon = (0..it.len()).find(|&at| it.is_punct(at, ':'))?;
            Some(names_in(&stream_of(&it[..colon])))
        });
        Some(Self {
            name: name_of(level.ident(keyword + 1)?),
            parameters: patterns.flatten().filter(|it| it != "mut").collect(),
            body: level.delimited(level.len() - 1, Delimiter::Brace)?.stream(),
        })
    }
}

/// For `let [mut] name [: Type] = value` or `if let Some(name) = a.b()`: the name and the value.
pub fn binding(level: &[TokenTree], at: usize) -> Option<(String, Range<usize>)> {
    // After `while` or `&&` the value decides what runs, and its end is not a semicolon.
    let steers = level.is_word(at.wrapping_sub(1), "while") || level.follows_punct(at, '&');
    if !level.is_word(at, "let") || steers {
        return None;
    }
    let is_condition = level.is_word(at.wrapping_sub(1), "if");
    let is_end = |&at: &usize| {
        level.is_punct(at, ';') || is_condition && level.delimited(at, Delimiter::Brace).is_some()
    };
    let end = (at..level.len()).find(is_end).unwrap_or(level.len());
    let sign = (at..end).find(|&at| level.is_punct(at, '='))?;
    let pattern = at + 1 + usize::from(level.is_word(at + 1, "mut"));
    let is_plain = sign == pattern + 1
        || level.is_punct(pattern + 1, ':') && !level.is_path_separator(pattern + 1);
    // Whether a getter such as `info.location()` has a value does not depend on where code stands.
    let is_getter = end == sign + 5
        && level.is_punct(sign + 2, '.')
        && level
            .group(sign + 4)
            .is_some_and(|it| it.stream().is_empty());
    let name = match level.group(pattern + 1).map(|it| flat_trees(&it.stream())) {
        Some(inner) if level.is_word(pattern, "Some") && inner.len() == 1 && is_getter => {
            name_of(inner.ident(0)?)
        }
        None if is_plain && !is_condition => name_of(level.ident(pattern)?),
        _ => return None,
    };
    Some((name, sign + 1..end))
}

/// The first parameter and the body of the closure that these tokens are.
pub fn closure_in(level: &[TokenTree]) -> Option<(String, TokenStream)> {
    let start = usize::from(level.is_word(0, "move"));
    if !level.is_punct(start, '|') {
        return None;
    }
    let end = (start + 1..level.len()).find(|&at| level.is_punct(at, '|'))?;
    Some((
        name_of(level.ident(start + 1)?),
        stream_of(&level[end + 1..]),
    ))
}
