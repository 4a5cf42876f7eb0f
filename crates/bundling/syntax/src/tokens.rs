//! Recognises small shapes in token lists. Macro arguments have no syntax tree, so most stages
//! work on tokens and treat code inside and outside macros alike.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};

/// Keywords that cannot start a path or name a macro.
const KEYWORDS: [&str; 36] = [
    "_", "as", "async", "await", "break", "const", "continue", "dyn", "else", "enum", "extern",
    "false", "fn", "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub",
    "ref", "return", "static", "struct", "trait", "true", "type", "unsafe", "use", "where",
    "while", "yield",
];

/// Words that mean nothing yet, but are names only in raw form.
const RESERVED: [&str; 13] = [
    "abstract", "become", "box", "do", "final", "gen", "macro", "override", "priv", "try",
    "typeof", "unsized", "virtual",
];

pub fn trees(stream: &TokenStream) -> Vec<TokenTree> {
    stream.clone().into_iter().collect()
}

/// The top-level tokens, with the invisible groups around macro fragments opened.
pub fn flat_trees(stream: &TokenStream) -> Vec<TokenTree> {
    let mut flat = Vec::new();
    for tree in stream.clone() {
        match tree {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                flat.extend(flat_trees(&group.stream()));
            }
            other => flat.push(other),
        }
    }
    flat
}

pub fn stream_of(trees: &[TokenTree]) -> TokenStream {
    trees.iter().cloned().collect()
}

/// `group` with other contents, at the same place in the source.
pub fn regroup(group: &Group, contents: TokenStream) -> TokenTree {
    let mut changed = Group::new(group.delimiter(), contents);
    changed.set_span(group.span());
    changed.into()
}

/// The name that an identifier declares or refers to: `r#type` is `type`.
pub fn name_of(ident: &Ident) -> String {
    let name = ident.to_string();
    name.strip_prefix("r#").map(str::to_owned).unwrap_or(name)
}

/// The identifier for a name, raw where the name is a keyword in some edition.
pub fn ident_of(name: &str) -> Ident {
    let span = Span::call_site();
    if name != "_" && (KEYWORDS.contains(&name) || RESERVED.contains(&name)) {
        Ident::new_raw(name, span)
    } else {
        Ident::new(name, span)
    }
}

pub fn is_keyword(ident: &Ident) -> bool {
    KEYWORDS.contains(&ident.to_string().as_str())
}

pub fn is_reserved(ident: &Ident) -> bool {
    RESERVED.iter().any(|word| ident == word)
}

/// Calls `visit` with the token list of `stream` and of every group within it.
pub fn for_each_level(stream: &TokenStream, visit: &mut impl FnMut(&[TokenTree])) {
    let level = flat_trees(stream);
    visit(&level);
    for tree in &level {
        if let TokenTree::Group(group) = tree {
            for_each_level(&group.stream(), visit);
        }
    }
}

/// Whether `shape` holds at any position, at any depth.
pub fn anywhere(stream: &TokenStream, shape: impl Fn(&[TokenTree], usize) -> bool) -> bool {
    first_where(stream, shape).is_some()
}

/// A token at which `shape` holds. Those of one level come before those in its groups.
pub fn first_where(
    stream: &TokenStream,
    shape: impl Fn(&[TokenTree], usize) -> bool,
) -> Option<Span> {
    fn search(stream: &TokenStream, shape: &dyn Fn(&[TokenTree], usize) -> bool) -> Option<Span> {
        let level = flat_trees(stream);
        if let Some(at) = (0..level.len()).find(|&at| shape(&level, at)) {
            return Some(level[at].span());
        }
        level.iter().find_map(|tree| match tree {
            TokenTree::Group(group) => search(&group.stream(), shape),
            _ => None,
        })
    }
    search(stream, &shape)
}

/// Every name in `stream`, at any depth.
pub fn names_in(stream: &TokenStream) -> Vec<String> {
    let mut names = Vec::new();
    for_each_level(stream, &mut |level| {
        names.extend((0..level.len()).filter_map(|at| level.ident(at).map(name_of)));
    });
    names
}

/// Looks at one position of a token list. Positions past either end hold nothing, so
/// `at.wrapping_sub(1)` is always safe to ask about.
pub trait Shapes {
    fn ident(&self, at: usize) -> Option<&Ident>;
    fn group(&self, at: usize) -> Option<&Group>;
    fn is_punct(&self, at: usize, symbol: char) -> bool;
    fn is_path_separator(&self, at: usize) -> bool;

    fn is_word(&self, at: usize, word: &str) -> bool {
        self.ident(at).is_some_and(|ident| ident == word)
    }

    fn follows_punct(&self, at: usize, symbol: char) -> bool {
        self.is_punct(at.wrapping_sub(1), symbol)
    }

    fn follows_path_separator(&self, at: usize) -> bool {
        self.is_path_separator(at.wrapping_sub(2))
    }

    fn delimited(&self, at: usize, delimiter: Delimiter) -> Option<&Group> {
        self.group(at).filter(|g| g.delimiter() == delimiter)
    }

    /// `name!(arguments)`, three tokens long.
    fn macro_call(&self, at: usize) -> Option<(&Ident, &Group)> {
        if !self.is_punct(at + 1, '!') {
            return None;
        }
        let name = self.ident(at).filter(|name| !is_keyword(name))?;
        Some((name, self.group(at + 2)?))
    }

    /// `macro_rules! name { rules }`, as the position of the rules.
    fn macro_definition(&self, at: usize) -> Option<usize> {
        let is_definition = self.is_word(at, "macro_rules") && self.is_punct(at + 1, '!');
        let rules = at + 3 + usize::from(self.is_punct(at + 2, '$'));
        if is_definition && self.group(rules).is_some() {
            Some(rules)
        } else {
            None
        }
    }

    /// `#[..]` or `#![..]`, as the position of the brackets.
    fn attribute(&self, at: usize) -> Option<usize> {
        let brackets = at + 1 + usize::from(self.is_punct(at + 1, '!'));
        let is_attribute =
            self.is_punct(at, '#') && self.delimited(brackets, Delimiter::Bracket).is_some();
        if is_attribute {
            Some(brackets)
        } else {
            None
        }
    }

    /// Whether the `::` at this position starts a path, rather than continuing one.
    fn is_leading_separator(&self, at: usize) -> bool {
        self.is_path_separator(at) && self.ident(at.wrapping_sub(1)).is_none_or(is_keyword)
    }
}

impl Shapes for [TokenTree] {
    fn ident(&self, at: usize) -> Option<&Ident> {
        match self.get(at)? {
            TokenTree::Ident(ident) => Some(ident),
            _ => None,
        }
    }

    fn group(&self, at: usize) -> Option<&Group> {
        match self.get(at)? {
            TokenTree::Group(group) => Some(group),
            _ => None,
        }
    }

    fn is_punct(&self, at: usize, symbol: char) -> bool {
        matches!(self.get(at), Some(TokenTree::Punct(punct)) if punct.as_char() == symbol)
    }

    fn is_path_separator(&self, at: usize) -> bool {
        let starts_pair = |at: usize| {
            matches!(self.get(at), Some(TokenTree::Punct(punct))
                if punct.as_char() == ':' && punct.spacing() == Spacing::Joint)
        };
        starts_pair(at) && self.is_punct(at + 1, ':')
    }
}

/// The contents of the outer attributes that `item` starts with.
pub fn outer_attributes(item: &TokenStream) -> Vec<Vec<TokenTree>> {
    let level = flat_trees(item);
    let mut attributes = Vec::new();
    let mut at = 0;
    while let Some(brackets) = level.attribute(at) {
        attributes.extend(level.group(brackets).map(|g| flat_trees(&g.stream())));
        at = brackets + 1;
    }
    attributes
}

/// The pieces between top-level commas, without an empty last one.
pub fn split_at_commas(stream: &TokenStream) -> Vec<Vec<TokenTree>> {
    flat_trees(stream)
        .split(|tree| matches!(tree, TokenTree::Punct(punct) if punct.as_char() == ','))
        .filter(|piece| !piece.is_empty())
        .map(<[TokenTree]>::to_vec)
        .collect()
}

/// The text of a string literal.
pub fn string_value(tree: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = tree else {
        return None;
    };
    match syn::Lit::new(literal.clone()) {
        syn::Lit::Str(string) => Some(string.value()),
        _ => None,
    }
}
