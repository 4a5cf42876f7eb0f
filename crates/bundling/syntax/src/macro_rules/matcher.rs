//! Matches a call's arguments against one pattern as rustc does: it follows every way through the
//! pattern at once, a token at a time, and never goes back.

use cargo_metadata::Edition;
use proc_macro2::{TokenStream, TokenTree};

use super::pattern::{Pattern, Step};
use super::{spelling, token_length, Capture, Captures, Unsure};
use crate::tokens::{trees, Shapes};

/// Stops a repetition that can match nothing, for ever. rustc rejects such a pattern.
const MAX_STEPS_A_TOKEN: usize = 10_000;

/// What the variables capture, or `None` if rustc would go on to the next rule.
///
/// `edition` is the macro's, where that is known.
pub fn capture(
    pattern: &Pattern,
    arguments: &TokenStream,
    edition: Option<Edition>,
) -> Result<Option<Captures>, Unsure> {
    let mut matcher = Matcher {
        pattern,
        edition,
        history: Vec::new(),
    };
    let start = Way {
        step: 0,
        last_event: None,
    };
    match matcher.through_level(arguments, vec![start])?[..] {
        [] => Ok(None),
        [way] => Ok(Some(matcher.captures_of(way))),
        _ => Err(Unsure),
    }
}

struct Matcher<'p> {
    pattern: &'p Pattern,
    edition: Option<Edition>,
    /// What all the ways have captured, each as a list that runs backwards.
    history: Vec<Event>,
}

/// One way through the pattern.
#[derive(Clone, Copy)]
struct Way {
    step: usize,
    last_event: Option<usize>,
}

struct Event {
    previous: Option<usize>,
    variable: usize,
    depth: usize,
    capture: Capture,
}

impl Way {
    fn advanced(self) -> Self {
        Self {
            step: self.step + 1,
            ..self
        }
    }
}

impl Matcher<'_> {
    /// The ways that take all of `tokens` and then close.
    fn through_level(
        &mut self,
        tokens: &TokenStream,
        mut ways: Vec<Way>,
    ) -> Result<Vec<Way>, Unsure> {
        let (level, steps) = (trees(tokens), &self.pattern.steps);
        let mut rest = &level[..];
        let mut budget = MAX_STEPS_A_TOKEN;
        while !rest.is_empty() && !ways.is_empty() {
            let token = rest.get(..token_length(rest)).ok_or(Unsure)?;
            let (mut literal, mut parsing) = (Vec::new(), Vec::new());
            for way in self.settled(ways, &mut budget)? {
                match (&steps[way.step], token.group(0)) {
                    (Step::Token(text), None) if *text == spelling(token) => {
                        literal.push(way.advanced())
                    }
                    (Step::Open(delimiter), Some(group)) if *delimiter == group.delimiter() => {
                        literal.push(way.advanced());
                    }
                    (
                        &Step::Variable {
                            index,
                            depth,
                            fragment,
                        },
                        _,
                    ) if fragment.may_start_with(token, self.edition)? => {
                        parsing.push((way, index, depth, fragment));
                    }
                    _ => {}
                }
            }
            let length;
            (ways, length) = match (&parsing[..], token) {
                ([], [TokenTree::Group(group)]) => {
                    (self.through_level(&group.stream(), literal)?, 1)
                }
                ([], _) => (literal, token.len()),
                (&[(way, variable, depth, fragment)], _) if literal.is_empty() => {
                    let (tokens, length) = fragment.take(rest)?;
                    (
                        vec![self
                            .record(way, variable, depth, Capture::One(tokens))
                            .advanced()],
                        length,
                    )
                }
                // rustc reports an ambiguity.
                _ => return Err(Unsure),
            };
            rest = &rest[length..];
            if length > 0 {
                budget = MAX_STEPS_A_TOKEN;
            }
        }
        let ways = self.settled(ways, &mut budget)?.into_iter();
        let closing = ways.filter(|way| matches!(steps[way.step], Step::Close));
        Ok(closing.map(Way::advanced).collect())
    }

    /// Follows `ways` until each is at a step that needs a token.
    fn settled(&mut self, mut ways: Vec<Way>, budget: &mut usize) -> Result<Vec<Way>, Unsure> {
        let mut settled = Vec::new();
        while let Some(mut way) = ways.pop() {
            *budget = budget.checked_sub(1).ok_or(Unsure)?;
            match &self.pattern.steps[way.step] {
                &Step::Jump(step) => ways.push(Way { step, ..way }),
                &Step::Fork(step) => ways.extend([Way { step, ..way }, way.advanced()]),
                Step::Repetition { variables, depth } => {
                    for variable in variables.clone() {
                        way = self.record(way, variable, *depth, Capture::Many(Vec::new()));
                    }
                    ways.push(way.advanced());
                }
                _ => settled.push(way),
            }
        }
        Ok(settled)
    }

    fn record(&mut self, way: Way, variable: usize, depth: usize, capture: Capture) -> Way {
        let last_event = Some(self.history.len());
        self.history.push(Event {
            previous: way.last_event,
            variable,
            depth,
            capture,
        });
        Way { last_event, ..way }
    }

    fn captures_of(&self, way: Way) -> Captures {
        let backwards = std::iter::successors(way.last_event, |&at| self.history[at].previous);
        let events: Vec<_> = backwards.map(|at| &self.history[at]).collect();
        let mut captures = vec![Capture::Many(Vec::new()); self.pattern.variables.len()];
        for event in events.into_iter().rev() {
            captures[event.variable].put(event.depth, event.capture.clone());
        }
        self.pattern
            .variables
            .iter()
            .cloned()
            .zip(captures)
            .collect()
    }
}

impl Capture {
    /// Adds `capture` to the latest round of each of `depth` repetitions.
    fn put(&mut self, depth: usize, capture: Self) {
        match (self, depth) {
            (Self::Many(rounds), 1) => rounds.push(capture),
            (Self::Many(rounds), 2..) => {
                if let Some(latest) = rounds.last_mut() {
                    latest.put(depth - 1, capture);
                }
            }
            (whole, _) => *whole = capture,
        }
    }
}
