//! Code as a flat list of what rustc counts as tokens, each with its text.

use proc_macro2::{Delimiter, LineColumn, Span, TokenStream, TokenTree};

use crate::macro_rules::{starts_operator, token_length};
use crate::tokens::{flat_trees, Shapes};

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// A name, keyword or lifetime.
    Word,
    Literal,
    Symbol,
    Open,
    Close,
    DocComment,
    Comment,
}

#[derive(Clone)]
pub struct Atom {
    pub text: String,
    pub class: Class,
    /// Where it stands in the text whose layout is being followed.
    pub place: Option<Place>,
    /// Whether `stringify!` may show the space before it.
    pub is_shown: bool,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub start: LineColumn,
    pub end: LineColumn,
}

/// How to turn tokens into atoms.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    /// Whether a token with this span gets its place. Looking places up takes time.
    pub is_placed: &'a dyn Fn(Span) -> bool,
    /// Whether a macro of this name may turn its arguments into a string.
    pub may_stringify: &'a dyn Fn(&str) -> bool,
}

/// Where the tokens being read stand.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Within {
    Code,
    Macro,
    StringifyingMacro,
}

impl Reader<'_> {
    pub const PLACED: Reader<'static> = Reader {
        is_placed: &|_| true,
        may_stringify: &|_| false,
    };
    pub const UNPLACED: Reader<'static> = Reader {
        is_placed: &|_| false,
        may_stringify: &|_| false,
    };

    pub fn atoms_of(self, code: &TokenStream) -> Vec<Atom> {
        let mut atoms = Vec::new();
        self.add_all(code, Within::Code, &mut atoms);
        atoms
    }

    fn add_all(self, code: &TokenStream, within: Within, atoms: &mut Vec<Atom>) {
        let level = flat_trees(code);
        let mut at = 0;
        while at < level.len() {
            if let Some(group) = level.group(at) {
                let (open, close) = match group.delimiter() {
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
                };
                let inner = self.inside(&level, at, within);
                atoms.push(self.atom(open.into(), Class::Open, [group.span_open(); 2], within));
                self.add_all(&group.stream(), inner, atoms);
                atoms.push(self.atom(close.into(), Class::Close, [group.span_close(); 2], inner));
                at += 1;
                continue;
            }
            let (text, class, length) = token_at(&level, at, within);
            let spans = [level[at].span(), level[at + length - 1].span()];
            atoms.push(self.atom(text, class, spans, within));
            at += length;
        }
    }

    /// Where the contents of the group at this position stand.
    fn inside(self, level: &[TokenTree], at: usize, within: Within) -> Within {
        let called = at
            .checked_sub(2)
            .and_then(|name| Some(level.macro_call(name)?.0));
        let defined = at
            .checked_sub(3)
            .and_then(|start| level.macro_definition(start).and(level.ident(at - 1)));
        match called.or(defined) {
            _ if within == Within::StringifyingMacro => within,
            Some(name) if (self.may_stringify)(&name.to_string()) => Within::StringifyingMacro,
            Some(_) => Within::Macro,
            None => within,
        }
    }

    fn atom(self, text: String, class: Class, [first, last]: [Span; 2], within: Within) -> Atom {
        let is_shown = within == Within::StringifyingMacro;
        let place = if is_shown || (self.is_placed)(first) {
            Some(Place {
                start: first.start(),
                end: last.end(),
            })
        } else {
            None
        };
        let place = place.filter(|place| place.start < place.end);
        Atom {
            text,
            class,
            place,
            is_shown,
        }
    }
}

/// The token that starts at this position, and how many trees it takes.
fn token_at(level: &[TokenTree], at: usize, within: Within) -> (String, Class, usize) {
    let (class, length) = match &level[at] {
        TokenTree::Ident(_) => (Class::Word, 1),
        TokenTree::Punct(_) => {
            if let Some((text, length)) = doc_comment_at(level, at) {
                return (text, Class::DocComment, length);
            }
            match token_length(&level[at..]).min(level.len() - at) {
                2 if level.is_punct(at, '\'') => (Class::Word, 2),
                1 if within == Within::Code && was_split(level, at) => (Class::Symbol, 2),
                length => (Class::Symbol, length),
            }
        }
        // The fields in `pair.0.1` are one token, which parsing splits too.
        _ if within == Within::Code
            && is_field_number(level, at)
            && is_field_number(level, at + 2) =>
        {
            (Class::Literal, 3)
        }
        _ => (Class::Literal, 1),
    };
    let text = match length {
        1 => level[at].to_string(),
        _ => level[at..at + length]
            .iter()
            .map(TokenTree::to_string)
            .collect(),
    };
    (text, class, length)
}

/// Whether these are the halves of an operator, such as `>>`, that parsing took apart.
fn was_split(level: &[TokenTree], at: usize) -> bool {
    let is_doubled = |symbol| level.is_punct(at, symbol) && level.is_punct(at + 1, symbol);
    ['>', '<', '&', '|'].into_iter().any(is_doubled) && {
        let (first, second) = (level[at].span(), level[at + 1].span());
        first.start() < first.end() && first.end() == second.start() && first.join(second).is_some()
    }
}

fn is_field_number(level: &[TokenTree], at: usize) -> bool {
    level.follows_punct(at, '.')
        && !level.follows_punct(at - 1, '.')
        && matches!(level.get(at), Some(TokenTree::Literal(number)) if number.to_string().parse::<u32>().is_ok())
}

/// The lexer makes an attribute of a doc comment, with every token in the comment's place.
fn doc_comment_at(level: &[TokenTree], at: usize) -> Option<(String, usize)> {
    let brackets = level.attribute(at)?;
    let text = level[at].span().source_text()?;
    if text.starts_with('/') {
        Some((text, brackets + 1 - at))
    } else {
        None
    }
}

impl Atom {
    /// Whether nothing may follow it on its line.
    pub fn ends_line(&self) -> bool {
        matches!(self.class, Class::Comment | Class::DocComment) && self.text.starts_with("//")
    }

    /// Whether it needs a space before `next`, for the two to stay the same two tokens.
    pub fn would_fuse_with(&self, next: &Self) -> bool {
        let first = next.text.chars().next().unwrap_or(' ');
        match (self.class, next.class) {
            (_, Class::Comment | Class::DocComment) => true,
            (Class::Word | Class::Literal, Class::Word | Class::Literal) => true,
            (Class::Word | Class::Literal, Class::Symbol) => {
                first == '#' || first == '.' && self.text.ends_with('.')
            }
            (Class::Symbol, Class::Symbol) => {
                let joined = format!("{}{first}", self.text);
                starts_operator(&joined) || matches!(joined.as_str(), "//" | "/*" | "##")
            }
            (Class::Symbol, Class::Literal) => self.text == "#",
            _ => false,
        }
    }
}
