//! Finds what is too deep or too large to parse, before syn takes the stack or the memory for it.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use crate::tokens::{is_keyword, regroup, trees, Shapes};

/// How deep brackets of any kind may nest.
pub const MAX_NESTING: usize = 1_000;
/// How many operators one expression may chain, counting those of the expressions around it.
pub const MAX_OPERATORS: usize = 100_000;
/// What a keyword or an operator that groups to the right counts as, since syn recurses for those.
const RECURSIVE_WEIGHT: usize = 10;

/// Code that is past a limit, and where.
#[derive(Debug)]
pub enum TooDeep {
    /// [`MAX_NESTING`].
    Nesting(Span),
    /// [`MAX_OPERATORS`].
    Operators(Span),
}

/// How many tokens `code` has, unless it is too deep.
pub fn measure(code: &TokenStream) -> Result<usize, TooDeep> {
    measure_inside(code, 0, 0)
}

fn measure_inside(code: &TokenStream, nesting: usize, outer: usize) -> Result<usize, TooDeep> {
    let (mut count, mut operators, mut open_angles) = (0, outer, 0_usize);
    let mut previous: Option<TokenTree> = None;
    for tree in code.clone() {
        let follows_block =
            matches!(&previous, Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Brace);
        match &tree {
            TokenTree::Punct(symbol) => match symbol.as_char() {
                ';' => (operators, open_angles) = (outer, 0),
                ',' | '#' => operators = outer,
                '>' if open_angles > 0 => open_angles -= 1,
                '<' if previous.as_ref().is_some_and(is_type_name) => open_angles += 1,
                // It may open a list of generics.
                '<' if matches!(previous, Some(TokenTree::Ident(_))) => {
                    operators += MAX_OPERATORS / MAX_NESTING
                }
                '=' | '|' | '@' => operators += RECURSIVE_WEIGHT,
                _ if previous.as_ref().is_some_and(ends_operand) => operators += 1,
                _ => operators += RECURSIVE_WEIGHT,
            },
            TokenTree::Ident(word) if follows_block && word != "else" && word != "as" => {
                (operators, open_angles) = (outer, 0)
            }
            TokenTree::Literal(_) if follows_block => operators = outer,
            TokenTree::Ident(word) => operators += RECURSIVE_WEIGHT * usize::from(is_keyword(word)),
            TokenTree::Literal(_) => {}
            TokenTree::Group(_) => operators += 1,
        }
        if nesting + open_angles > MAX_NESTING {
            return Err(TooDeep::Nesting(tree.span()));
        }
        if operators > MAX_OPERATORS {
            return Err(TooDeep::Operators(tree.span()));
        }
        if let TokenTree::Group(group) = &tree {
            count += measure_inside(&group.stream(), nesting + open_angles + 1, operators)?;
        }
        count += 1;
        previous = Some(tree);
    }
    Ok(count)
}

fn ends_operand(tree: &TokenTree) -> bool {
    !matches!(tree, TokenTree::Punct(_))
}

fn is_type_name(tree: &TokenTree) -> bool {
    matches!(tree, TokenTree::Ident(word) if word.to_string().starts_with(char::is_uppercase))
}

/// `code` with each `[..]`, `vec!` and `match` of more than `max_tokens` emptied. `lines` gets where those start.
pub fn without_large_tables(
    code: &TokenStream,
    max_tokens: usize,
    lines: &mut Vec<usize>,
) -> TokenStream {
    let level = trees(code);
    let cut = (0..level.len()).map(|at| match level.group(at) {
        Some(table) if is_table(&level, at) => {
            if has_at_most(&table.stream(), &mut max_tokens.clone()) {
                return level[at].clone();
            }
            lines.push(table.span().start().line);
            regroup(table, TokenStream::new())
        }
        Some(group) => regroup(
            group,
            without_large_tables(&group.stream(), max_tokens, lines),
        ),
        None => level[at].clone(),
    });
    cut.collect()
}

fn is_table(level: &[TokenTree], at: usize) -> bool {
    let is_block = |at| level.delimited(at, Delimiter::Brace).is_some();
    let mut header = (0..at)
        .rev()
        .take_while(|&at| !is_block(at) && !level.is_punct(at, ';'));
    level.delimited(at, Delimiter::Bracket).is_some()
        || level.follows_punct(at, '!') && level.is_word(at.wrapping_sub(2), "vec")
        || is_block(at) && header.any(|at| level.is_word(at, "match"))
}

fn has_at_most(code: &TokenStream, left: &mut usize) -> bool {
    code.clone().into_iter().all(|tree| {
        let Some(rest) = left.checked_sub(1) else {
            return false;
        };
        *left = rest;
        match tree {
            TokenTree::Group(group) => has_at_most(&group.stream(), left),
            _ => true,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lists_pass_and_long_chains_do_not() {
        let passes = |piece: &str, count| measure(&piece.repeat(count).parse().unwrap()).is_ok();
        for piece in [
            "-1, ",
            "a += 1; ",
            "fn f() {} ",
            "1 => {} ",
            "/// Doc.\n",
            "A<B>, ",
        ] {
            assert!(passes(piece, 11_000), "{piece}");
        }
        for piece in [
            "!",
            "a = ",
            "if a {} else ",
            "return ",
            "A<B, ",
            "a<",
            "a @ ",
        ] {
            assert!(!passes(piece, 11_000), "{piece}");
        }
        assert!(passes("1 + ", MAX_OPERATORS) && !passes("1 + ", MAX_OPERATORS + 1));
    }

    #[test]
    fn only_tables_are_emptied() {
        let code = "mod m { fn f() { g([1, 2, 3], [1], vec!(1, 2, 3)); match x { 1 => 2 } } }";
        let mut lines = Vec::new();
        let cut = without_large_tables(&code.parse().unwrap(), 3, &mut lines);
        let cut = cut.to_string().replace(' ', "");
        assert_eq!(
            (&*cut, lines.len()),
            ("modm{fnf(){g([],[1],vec!());matchx{}}}", 3)
        );
    }
}
