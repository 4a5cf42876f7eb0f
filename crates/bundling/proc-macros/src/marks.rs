//! Remembers which expansion wrote a token, by giving its tokens spans that nothing else has.

use std::collections::HashMap;

use cargo_metadata::Edition;
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syntax::tokens::{anywhere, regroup};

/// Two variables of one name are the same variable only if they have the same mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mark(usize);

impl Mark {
    /// That of code written in the source.
    pub const NONE: Self = Self(0);
}

/// The `macro_rules!` that a token comes from, and the mark that it had there.
pub type Descent = (String, Mark);

#[derive(Default)]
pub struct Marks {
    by_span: HashMap<String, (Mark, Edition)>,
    /// For each mark after the first.
    descents: Vec<Option<Descent>>,
}

impl Marks {
    pub fn of(&self, span: Span) -> Mark {
        self.by_span.get(&key(span)).map_or(Mark::NONE, |it| it.0)
    }

    pub fn occur_in(&self, code: &TokenStream) -> bool {
        !self.descents.is_empty()
            && anywhere(code, |level, at| self.of(level[at].span()) != Mark::NONE)
    }

    pub(super) fn descent_of(&self, mark: Mark) -> Option<&Descent> {
        self.descents.get(mark.0.checked_sub(1)?)?.as_ref()
    }

    pub(super) fn fresh(&mut self, descent: Option<Descent>) -> Mark {
        self.descents.push(descent);
        Mark(self.descents.len())
    }

    pub(super) fn span_for(&mut self, mark: Mark, edition: Edition, line: usize) -> Span {
        let span = new_spans(line, 1)[0];
        self.by_span.insert(key(span), (mark, edition));
        span
    }

    /// Has `transcribe` expand a call of the `macro_rules!` `name`, and marks what its body adds.
    pub fn transcribe(
        &mut self,
        (name, edition): (&str, Edition),
        arguments: &TokenStream,
        line: usize,
        transcribe: impl FnOnce(&TokenStream) -> Option<TokenStream>,
    ) -> Option<TokenStream> {
        // The arguments travel under spans of their own, since the body may have any of theirs.
        let mut own_spans = Vec::new();
        respan(arguments, &mut |word| {
            own_spans.push(word.span());
            word.span()
        });
        let tickets = new_spans(1, own_spans.len());
        let mut unused = tickets.iter();
        let mut ticketed = |word: &TokenTree| unused.next().copied().unwrap_or(word.span());
        let output = transcribe(&respan(arguments, &mut ticketed))?;

        let mut spans: HashMap<_, _> = tickets.into_iter().map(key).zip(own_spans).collect();
        let (mut by_old_mark, mut by_author) = (HashMap::new(), HashMap::new());
        Some(respan(&output, &mut |word| {
            *spans.entry(key(word.span())).or_insert_with(|| {
                let written = self.by_span.get(&key(word.span())).copied();
                let (old, edition) = written.unwrap_or((Mark::NONE, edition));
                let fresh = || self.fresh(Some((name.to_owned(), old)));
                let mark = *by_old_mark.entry(old).or_insert_with(fresh);
                let span = || self.span_for(mark, edition, line);
                *by_author.entry((mark, edition)).or_insert_with(span)
            })
        }))
    }

    /// `code` in which what macros wrote has no place in any source, but still shows its edition:
    /// it gets the empty span that stands for that edition in `editions`, which grows as needed.
    pub fn erase(&self, code: &TokenStream, editions: &mut Vec<(Span, Edition)>) -> TokenStream {
        let erased = code.clone().into_iter().map(|mut tree| {
            if let TokenTree::Group(group) = &tree {
                tree = regroup(group, self.erase(&group.stream(), editions));
            }
            // A mark lies on the line of the outermost call. `line!` gives that, and a `column!`
            // is refused there.
            let keeps_span = match &tree {
                TokenTree::Ident(word) => word == "line" || word == "column",
                TokenTree::Group(group) => group.delimiter() == Delimiter::None,
                _ => false,
            };
            if let Some(&(_, edition)) = self.by_span.get(&key(tree.span())).filter(|_| !keeps_span)
            {
                let known = editions.iter().find(|it| it.1 == edition).map(|it| it.0);
                let span = known.unwrap_or_else(empty_span);
                if known.is_none() {
                    editions.push((span, edition));
                }
                tree.set_span(span);
            }
            tree
        });
        erased.collect()
    }
}

/// A span of no length in a file of its own, which only the lexer's errors have.
fn empty_span() -> Span {
    ")".parse::<TokenStream>()
        .map_or_else(|error| error.span(), |_| Span::call_site())
}

/// Spans can be compared only by their `Debug` text, which is a range among all the text ever read.
fn key(span: Span) -> String {
    format!("{span:?}")
}

fn new_spans(line: usize, count: usize) -> Vec<Span> {
    let text = "\n".repeat(line.saturating_sub(1)) + &"x ".repeat(count);
    let words: TokenStream = text.parse().unwrap_or_default();
    words.into_iter().map(|word| word.span()).collect()
}

/// Gives each word and visible group the span that `choose` picks. Punctuation has no hygiene.
fn respan(code: &TokenStream, choose: &mut dyn FnMut(&TokenTree) -> Span) -> TokenStream {
    let respanned = code.clone().into_iter().map(|mut tree| {
        if let TokenTree::Group(group) = &tree {
            tree = regroup(group, respan(&group.stream(), choose));
        }
        match &tree {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {}
            TokenTree::Punct(_) => {}
            _ => tree.set_span(choose(&tree)),
        }
        tree
    });
    respanned.collect()
}
