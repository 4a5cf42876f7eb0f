//! Writes out the body of a rule with what its pattern captured.

use std::collections::HashMap;

use itertools::Itertools;
use proc_macro2::{Delimiter, Ident, Punct, Spacing, TokenStream, TokenTree};

use super::{token_length, Capture, Captures, Repetition};
use crate::tokens::{anywhere, regroup, trees, Shapes};

/// Stops a macro that grows without end.
const MAX_TOKENS: usize = 1 << 20;

type Bindings<'c> = HashMap<&'c str, &'c Capture>;

pub fn transcribe(
    body: &TokenStream,
    captures: &Captures,
    dollar_crate: &Ident,
) -> Option<TokenStream> {
    let bindings = captures.iter().map(|(name, value)| (name.as_str(), value));
    let mut transcriber = Transcriber {
        dollar_crate,
        budget: MAX_TOKENS,
    };
    transcriber.write(body, &bindings.collect())
}

struct Transcriber<'a> {
    dollar_crate: &'a Ident,
    budget: usize,
}

impl Transcriber<'_> {
    fn write(&mut self, body: &TokenStream, bindings: &Bindings) -> Option<TokenStream> {
        let level = trees(body);
        let mut output = TokenStream::new();
        let mut rest = &level[..];
        while !rest.is_empty() {
            self.budget = self.budget.checked_sub(1)?;
            let (written, length) = self.write_next(rest, bindings)?;
            output.extend(written);
            rest = rest.get(length..)?;
        }
        Some(output)
    }

    /// The output for the start of `rest`, and how many trees that took.
    fn write_next(
        &mut self,
        rest: &[TokenTree],
        bindings: &Bindings,
    ) -> Option<(TokenStream, usize)> {
        if let Some(group) = rest.group(0) {
            let contents = self.write(&group.stream(), bindings)?;
            return Some((regroup(group, contents).into(), 1));
        }
        if rest.is_punct(0, '$') {
            if let Some(group) = rest.delimited(1, Delimiter::Parenthesis) {
                let repetition = Repetition::parse(&rest[2..])?;
                let written = self.write_repeated(&group.stream(), &repetition, bindings)?;
                return Some((written, 2 + repetition.len()));
            }
            if rest.is_word(1, "crate") {
                return Some((TokenTree::from(self.dollar_crate.clone()).into(), 2));
            }
            let name = rest.ident(1).map(Ident::to_string).unwrap_or_default();
            match bindings.get(name.as_str()) {
                Some(Capture::One(tokens)) => return Some((detached(trees(tokens)), 2)),
                Some(Capture::Many(_)) => return None,
                // The variable belongs to a macro that this one defines.
                None => {}
            }
        }
        let length = token_length(rest);
        Some((detached(rest.get(..length)?.to_vec()), length))
    }

    fn write_repeated(
        &mut self,
        body: &TokenStream,
        repetition: &Repetition,
        bindings: &Bindings,
    ) -> Option<TokenStream> {
        let is_used = |name: &str| {
            anywhere(body, |level, at| {
                level.is_punct(at, '$') && level.is_word(at + 1, name)
            })
        };
        let repeating = bindings
            .iter()
            .filter_map(|(&name, capture)| match capture {
                Capture::Many(each) if is_used(name) => Some((name, each)),
                _ => None,
            })
            .collect_vec();
        let lengths = repeating.iter().map(|(_, each)| each.len());
        let mut output = TokenStream::new();
        let mut round_bindings = bindings.clone();
        for round in 0..lengths.dedup().exactly_one().ok()? {
            if round > 0 {
                output.extend(detached(repetition.separator.clone()));
            }
            round_bindings.extend(repeating.iter().map(|(name, each)| (*name, &each[round])));
            output.extend(self.write(body, &round_bindings)?);
        }
        Some(output)
    }
}

/// The same tokens, unable to fuse into one operator with whatever is written next.
fn detached(mut tokens: Vec<TokenTree>) -> TokenStream {
    if let Some(TokenTree::Punct(last)) = tokens.last_mut() {
        *last = Punct::new(last.as_char(), Spacing::Alone);
    }
    tokens.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use proc_macro2::Span;

    use super::*;

    fn transcribed(body: &str) -> Option<String> {
        let one = |text: &str| Capture::One(text.parse().unwrap());
        let captures = [
            ("less", one("<")),
            ("two", Capture::Many(vec![one("a"), one("b")])),
            ("none", Capture::Many(Vec::new())),
        ];
        let captures = captures.map(|(name, it)| (name.to_owned(), it)).into();
        let home = Ident::new("home", Span::call_site());
        Some(transcribe(&body.parse().unwrap(), &captures, &home)?.to_string())
    }

    #[test]
    fn repeats_and_keeps_operators_apart() {
        assert_eq!(
            transcribed("$($less $two)=>* $($none),*").unwrap(),
            "< a => < b"
        );
        assert_eq!(transcribed("<$less= $crate").unwrap(), "< < = home");
    }

    #[test]
    fn rejects_what_rustc_rejects() {
        for body in ["$two", "$($two $none)*", "$($less)*"] {
            assert_eq!(transcribed(body), None, "{body}");
        }
    }
}
