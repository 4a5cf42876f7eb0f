//! Reads the driver's record of a macro's output back into tokens.
//!
//! A line `LEVEL [(AUTHOR KIND DETAILS) ..]` lists the tokens of one group, level 0 being the whole.
//! The author is the position of an input token whose span it has, `mixed` or `caller`.

use std::collections::HashMap;

use anyhow::{anyhow, bail, ensure, Context, Result};
use proc_macro2::{Delimiter, Group, Punct, Spacing, Span, TokenStream, TokenTree};
use syntax::tokens::{name_of, string_value, trees, Shapes};

use super::{has_fragment, Invocation, Marks};

const GARBLED: &str = "the driver's reply is garbled";

#[derive(Default)]
pub struct Reply {
    levels: HashMap<String, TokenStream>,
    /// How many tokens rustc saw in the input.
    counted: String,
}

impl Reply {
    pub fn read(lines: &[String]) -> Result<Self> {
        let mut reply = Self::default();
        for line in lines {
            match line.split_once(' ').context(GARBLED)? {
                ("counted", count) => reply.counted = count.to_owned(),
                ("panicked", cause) => bail!("it panicked: {cause}"),
                (level, entries) => {
                    let list: Group = syn::parse_str(entries).map_err(|_| anyhow!(GARBLED))?;
                    reply.levels.insert(level.to_owned(), list.stream());
                }
            }
        }
        Ok(reply)
    }

    /// The output, in which a token of the input has its span from `input` again.
    pub fn into_tokens(
        self,
        call: &Invocation,
        input: &[Span],
        marks: &mut Marks,
    ) -> Result<TokenStream> {
        ensure!(
            self.counted == input.len().to_string(),
            "rustc splits its input into other tokens than the bundler does"
        );
        let hygienic = marks.fresh(None);
        let reader = Reader {
            reply: &self,
            call,
            input,
            mixed_site: marks.span_for(hygienic, call.edition, call.line),
            call_site: marks.span_for(call.call_site, call.edition, call.line),
            marks,
        };
        reader.level("0")
    }
}

struct Reader<'a> {
    reply: &'a Reply,
    call: &'a Invocation<'a>,
    input: &'a [Span],
    mixed_site: Span,
    call_site: Span,
    marks: &'a Marks,
}

impl Reader<'_> {
    fn level(&self, number: &str) -> Result<TokenStream> {
        let entries = trees(self.reply.levels.get(number).context(GARBLED)?);
        let mut output = Vec::new();
        for at in 0..entries.len() {
            let entry = trees(&entries.group(at).context(GARBLED)?.stream());
            let [author, kind, details @ ..] = &entry[..] else {
                bail!(GARBLED);
            };
            let mut token = self.token(&kind.to_string(), details, &output)?;
            token.set_span(match author.to_string().as_str() {
                "mixed" => self.mixed_site,
                "caller" => self.call_site,
                position => *self
                    .input
                    .get(position.parse::<usize>()?)
                    .context(GARBLED)?,
            });
            output.push(token);
        }
        Ok(output.into_iter().collect())
    }

    fn token(&self, kind: &str, details: &[TokenTree], before: &[TokenTree]) -> Result<TokenTree> {
        let first = details.first().context(GARBLED)?;
        let punct = |spacing| {
            let symbol: syn::LitChar = syn::parse2(first.clone().into())?;
            Ok(Punct::new(symbol.value(), spacing).into())
        };
        let delimiter = match kind {
            "Word" => return Ok(first.clone()),
            "Joint" => return punct(Spacing::Joint),
            "Alone" => return punct(Spacing::Alone),
            "Parenthesis" => Delimiter::Parenthesis,
            "Bracket" => Delimiter::Bracket,
            "Brace" => Delimiter::Brace,
            _ => Delimiter::None,
        };
        let contents = self.level(&first.to_string())?;
        let callee = before.ident(before.len().wrapping_sub(2)).map(name_of);
        let spelling = details.get(1).and_then(string_value).unwrap_or_default();
        let is_shown = !spelling.is_empty() && callee.is_some_and(|it| self.shows(&it, &contents));
        let respelt = if is_shown {
            spelling.parse().ok()
        } else {
            None
        };
        Ok(Group::new(delimiter, respelt.unwrap_or(contents)).into())
    }

    /// Whether a call's arguments should be spaced as rustc prints them, and lose nothing by it.
    fn shows(&self, callee: &str, arguments: &TokenStream) -> bool {
        callee == "stringify"
            || (self.call.may_stringify)(callee)
                && !has_fragment(arguments)
                && !self.marks.occur_in(arguments)
    }
}
