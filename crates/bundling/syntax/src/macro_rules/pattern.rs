//! Reads the pattern of one rule into a flat list of steps.

use std::ops::Range;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::fragment::Fragment;
use super::{spelling, token_length, Repetition};
use crate::tokens::{flat_trees, Shapes};

#[derive(Default)]
pub struct Pattern {
    pub steps: Vec<Step>,
    pub variables: Vec<String>,
}

pub enum Step {
    Token(String),
    Open(Delimiter),
    /// The end of a group, or of the whole pattern.
    Close,
    /// `depth` counts the repetitions around it.
    Variable {
        index: usize,
        depth: usize,
        fragment: Fragment,
    },
    /// The start of a repetition, which holds these variables.
    Repetition {
        variables: Range<usize>,
        depth: usize,
    },
    /// Goes on both at the next step and at that one.
    Fork(usize),
    Jump(usize),
}

impl Pattern {
    /// `None` if it is malformed, or has a fragment that is unknown here.
    pub fn parse(source: &TokenStream) -> Option<Self> {
        let mut pattern = Self::default();
        pattern.add_all(source, 0)?;
        pattern.steps.push(Step::Close);
        Some(pattern)
    }

    fn add_all(&mut self, source: &TokenStream, depth: usize) -> Option<()> {
        let level = flat_trees(source);
        let mut rest = &level[..];
        while !rest.is_empty() {
            rest = rest.get(self.add_first(rest, depth)?..)?;
        }
        Some(())
    }

    /// Adds what `trees` start with, and returns how many of them that is.
    fn add_first(&mut self, trees: &[TokenTree], depth: usize) -> Option<usize> {
        if let Some(length) = doc_comment_length(trees) {
            return Some(length);
        }
        if let Some(group) = trees.group(0) {
            self.steps.push(Step::Open(group.delimiter()));
            self.add_all(&group.stream(), depth)?;
            self.steps.push(Step::Close);
            return Some(1);
        }
        if !trees.is_punct(0, '$') {
            let length = token_length(trees);
            self.steps.push(Step::Token(spelling(trees.get(..length)?)));
            return Some(length);
        }
        if let Some(group) = trees.group(1) {
            let repetition = Repetition::parse(&trees[2..])?;
            self.add_repeated(&group.stream(), &repetition, depth)?;
            return Some(2 + repetition.len());
        }
        let fragment = Fragment::named(
            &trees
                .ident(3)
                .filter(|_| trees.is_punct(2, ':'))?
                .to_string(),
        )?;
        let index = self.variables.len();
        self.variables.push(trees.ident(1)?.to_string());
        self.steps.push(Step::Variable {
            index,
            depth,
            fragment,
        });
        Some(4)
    }

    fn add_repeated(
        &mut self,
        body: &TokenStream,
        repetition: &Repetition,
        depth: usize,
    ) -> Option<()> {
        let (start, first_variable) = (self.steps.len(), self.variables.len());
        let first_step = start + 2;
        self.steps.extend([Step::Close, Step::Jump(first_step)]);
        self.add_all(body, depth + 1)?;
        if repetition.operator != '?' {
            let separator = Some(spelling(&repetition.separator)).filter(|it| !it.is_empty());
            let after = self.steps.len() + 2 + usize::from(separator.is_some());
            self.steps.push(Step::Fork(after));
            self.steps.extend(separator.map(Step::Token));
            self.steps.push(Step::Jump(first_step));
        }
        let variables = first_variable..self.variables.len();
        self.steps[start] = Step::Repetition { variables, depth };
        if repetition.operator != '+' {
            self.steps[start + 1] = Step::Fork(self.steps.len());
        }
        Some(())
    }
}

/// A pattern ignores a doc comment. The lexer makes an attribute of it, all in one place.
fn doc_comment_length(trees: &[TokenTree]) -> Option<usize> {
    let brackets = trees.attribute(0)?;
    let place = trees[brackets].span();
    if place.start() != place.end() && place.end() == trees[0].span().end() {
        Some(brackets + 1)
    } else {
        None
    }
}
