//! The kinds of metavariable: which tokens each may start with, and how many it then takes.

use cargo_metadata::Edition;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream, Parser};

use super::{spelling, token_length, Unsure};
use crate::tokens::{flat_trees, is_keyword, is_reserved, stream_of, Shapes};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fragment {
    Block,
    Expr,
    Expr2021,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pat,
    PatParam,
    Path,
    Stmt,
    Tree,
    Type,
    Visibility,
}

use Fragment::*;

const SPECIFIERS: [(&str, Fragment); 15] = [
    ("block", Block),
    ("expr", Expr),
    ("expr_2021", Expr2021),
    ("ident", Ident),
    ("item", Item),
    ("lifetime", Lifetime),
    ("literal", Literal),
    ("meta", Meta),
    ("pat", Pat),
    ("pat_param", PatParam),
    ("path", Path),
    ("stmt", Stmt),
    ("tt", Tree),
    ("ty", Type),
    ("vis", Visibility),
];

/// The keywords and symbols that each kind of syntax may start with.
const STARTS_EXPRESSION: &str = "async box break continue do false for if loop match move return \
    static true try unsafe while yield ( [ { ! - * | || & && .. ... ..= < << :: ' #";
const STARTS_TYPE: &str = "_ dyn extern fn for impl typeof unsafe ( [ ! * & && ? ' < << ::";
const STARTS_PATTERN: &str = "( [ & && - .. ... ..= :: < <<";

/// How far past a fragment syn may look before it decides that the fragment has ended.
const LOOKAHEAD: usize = 4;

thread_local! {
    /// A captured fragment is an invisible group, which has only its span to remember its kind by.
    /// Each of these spans covers the name of one kind.
    static MARKS: [Span; 15] = SPECIFIERS.map(|(name, _)| {
        let word = name.parse::<TokenStream>().into_iter().flatten().next();
        word.map_or_else(Span::call_site, |word| word.span())
    });
}

impl Fragment {
    pub fn named(specifier: &str) -> Option<Self> {
        SPECIFIERS
            .iter()
            .find(|(name, _)| *name == specifier)
            .map(|&(_, fragment)| fragment)
    }

    /// The kind that `token` was captured as, if another macro has passed it on.
    fn of_forwarded(token: &TokenTree) -> Result<Option<Self>, Unsure> {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                let name = group.span().source_text().ok_or(Unsure)?;
                Self::named(&name).map(Some).ok_or(Unsure)
            }
            _ => Ok(None),
        }
    }

    /// Whether rustc commits to this fragment on seeing `token`. If the fragment then does not
    /// parse, that is an error, and no later rule is tried.
    pub fn may_start_with(
        self,
        token: &[TokenTree],
        edition: Option<Edition>,
    ) -> Result<bool, Unsure> {
        if matches!(self, Tree | Item | Stmt) {
            return Ok(true);
        }
        if let Some(forwarded) = Self::of_forwarded(&token[0])? {
            return Ok(self.may_start_with_forwarded(forwarded, token));
        }
        let text = match &token[0] {
            TokenTree::Literal(_) => {
                return Ok(matches!(self, Expr | Expr2021 | Literal | Pat | PatParam))
            }
            TokenTree::Group(group) => match group.delimiter() {
                Delimiter::Brace => "{".to_owned(),
                Delimiter::Bracket => "[".to_owned(),
                _ => "(".to_owned(),
            },
            _ if token.is_punct(0, '\'') => "'".to_owned(),
            _ => spelling(token),
        };
        let is_among = |list: &str| list.split(' ').any(|start| start == text);
        let is_word = token.ident(0).is_some();
        let is_name = || {
            token
                .ident(0)
                .is_some_and(|word| !is_keyword(word) && !is_reserved(word))
        };
        Ok(match self {
            // These depend on the edition of the token, which is not known.
            Expr | Expr2021 | Type if text == "gen" => return Err(Unsure),
            Expr if is_among("_ const") => edition.ok_or(Unsure)? >= Edition::E2024,
            Expr | Expr2021 => is_name() || is_among(STARTS_EXPRESSION),
            Type => is_name() || is_among(STARTS_TYPE),
            Pat | PatParam => is_word || is_among(STARTS_PATTERN) || self == Pat && text == "|",
            Visibility => is_word || text == "," || is_among(STARTS_TYPE),
            Path | Meta => is_word || text == "::",
            Ident => is_word && text != "_",
            Literal => is_among("- true false"),
            Lifetime => text == "'",
            Block => text == "{",
            Tree | Item | Stmt => true,
        })
    }

    fn may_start_with_forwarded(self, forwarded: Self, token: &[TokenTree]) -> bool {
        let is_value = matches!(forwarded, Expr | Expr2021 | Literal);
        match self {
            Expr | Expr2021 => is_value || matches!(forwarded, Block | Path),
            Type => matches!(forwarded, Type | Path),
            Pat | PatParam => is_value || matches!(forwarded, Meta | Pat | PatParam | Path | Type),
            Path | Meta => !matches!(forwarded, Item | Block | Visibility),
            Block => is_value || matches!(forwarded, Block | Stmt),
            Literal => {
                let inner = flat_trees(&stream_of(token));
                let unsigned = &inner[usize::from(inner.is_punct(0, '-'))..];
                let is_bool = unsigned.is_word(0, "true") || unsigned.is_word(0, "false");
                is_value
                    && unsigned.len() == 1
                    && (is_bool || matches!(unsigned[0], TokenTree::Literal(_)))
            }
            Ident | Lifetime => false,
            Tree | Item | Stmt | Visibility => true,
        }
    }

    /// The fragment that `rest` starts with, and how many trees it takes.
    pub fn take(self, rest: &[TokenTree]) -> Result<(TokenStream, usize), Unsure> {
        if matches!(self, Ident | Lifetime | Tree) {
            let length = token_length(rest);
            return Ok((stream_of(&rest[..length]), length));
        }
        let length = self.length_in(rest)?;
        let taken = rest.get(..length).ok_or(Unsure)?;
        let mut tokens = stream_of(taken);
        // syn looks through an invisible group around a pattern, so `x @ $p` needs real ones.
        if matches!(self, Pat | PatParam) && length > 1 {
            let pattern = syn::Pat::parse_multi_with_leading_vert.parse2(tokens.clone());
            if matches!(pattern, Ok(syn::Pat::Or(_) | syn::Pat::Range(_))) {
                tokens = quote!((#tokens));
            }
        }
        let mut group = Group::new(Delimiter::None, tokens);
        group.set_span(MARKS.with(|marks| marks[self as usize]));
        Ok((TokenTree::from(group).into(), length))
    }

    fn length_in(self, rest: &[TokenTree]) -> Result<usize, Unsure> {
        let forwarded = Self::of_forwarded(&rest[0])?;
        let is_last = rest.len() == 1 || rest.is_punct(1, ',') || rest.is_punct(1, ';');
        let parse: fn(ParseStream) -> syn::Result<()> = match self {
            Block => return Ok(1),
            Literal => return Ok(1 + usize::from(rest.is_punct(0, '-'))),
            Item | Meta | Path | Type | Visibility if forwarded == Some(self) => return Ok(1),
            Visibility if !rest.is_word(0, "pub") => return Ok(0),
            Expr | Expr2021 | Meta | Pat | PatParam | Path | Type if is_last => return Ok(1),
            Expr | Expr2021 => skip::<syn::Expr>,
            Item => skip::<syn::Item>,
            Meta => skip::<syn::Meta>,
            Pat => |input| syn::Pat::parse_multi_with_leading_vert(input).map(drop),
            PatParam => |input| syn::Pat::parse_single(input).map(drop),
            Path => skip::<syn::Path>,
            Type => skip::<syn::Type>,
            Visibility => skip::<syn::Visibility>,
            Stmt | Ident | Lifetime | Tree => return Err(Unsure),
        };
        let length = parsed_length(rest, parse)?;
        // rustc goes on where syn stops at `Fn(u8)`, and stops where syn goes on at `$path::name`.
        let has_parameters =
            matches!(self, Path | Type) && rest.delimited(length, Delimiter::Parenthesis).is_some();
        let extends_path = |at: usize| {
            (rest.is_path_separator(at + 1) || rest.is_punct(at + 1, '<'))
                && matches!(Self::of_forwarded(&rest[at]), Ok(Some(Path | Type)))
        };
        if has_parameters || (0..length).any(extends_path) {
            Err(Unsure)
        } else {
            Ok(length)
        }
    }
}

fn skip<T: Parse>(input: ParseStream) -> syn::Result<()> {
    input.parse::<T>().map(drop)
}

/// How many trees `parse` takes. It is shown more and more of them, so that a long list of
/// fragments takes linear time.
fn parsed_length(
    rest: &[TokenTree],
    parse: fn(ParseStream) -> syn::Result<()>,
) -> Result<usize, Unsure> {
    let measure = |input: ParseStream| {
        let mut cursor = input.cursor();
        parse(input)?;
        let mut length = 0;
        while let Some((_, next)) = cursor.token_tree().filter(|_| cursor < input.cursor()) {
            (cursor, length) = (next, length + 1);
        }
        let splits_a_group = cursor != input.cursor();
        input.parse::<TokenStream>()?;
        Ok(if splits_a_group { None } else { Some(length) })
    };
    let mut shown = 4 * LOOKAHEAD;
    loop {
        let window = rest.iter().take(shown).map(made_opaque);
        match measure
            .parse2(window.collect::<Result<_, _>>()?)
            .ok()
            .flatten()
        {
            Some(length) if length + LOOKAHEAD <= shown => return Ok(length),
            length if shown >= rest.len() => return length.ok_or(Unsure),
            _ => shown *= 4,
        }
    }
}

/// syn looks inside a forwarded fragment and rustc does not, so it gets the simplest of its kind.
fn made_opaque(token: &TokenTree) -> Result<TokenTree, Unsure> {
    let simplest = match Fragment::of_forwarded(token)? {
        Some(Expr | Expr2021 | Literal) => quote!(0),
        Some(Pat | PatParam) => quote!(_),
        Some(Path | Type) => quote!(a),
        _ => return Ok(token.clone()),
    };
    Ok(Group::new(Delimiter::None, simplest).into())
}
