//! Makes a bundle run in the judge's edition as its parts ran in theirs.
//!
//! rustc compiles it both ways. Where the two builds differ, the text is rewritten, compiled again
//! and compared with the same reference. What still differs is reported.

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::Edition;
use itertools::Itertools;
use project::rustc::span_in_root;

use crate::drops::Rewrites;
use crate::ir::{Build, Divergence, Position, Sighting};
use crate::mixed::{through_a_macro, MixedText};
use crate::probe::Rustc;

/// A bundle after [`align`].
pub struct Alignment {
    /// Its lines have the numbers that they had.
    pub text: String,
    /// Whether rustc accepted it. If not, nothing could be compared.
    pub compiles: bool,
    pub differences: Vec<Difference>,
}

/// A place where the bundle does not run as the original does.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Difference {
    /// The line of the bundle.
    pub line: usize,
    pub cause: Cause,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A value whose destructor does something is dropped at another moment.
    Drop,
    /// Another function is called, as by `.into_iter()` on an array.
    Call,
    /// rustc gave this error for the reference, so nothing is known.
    NoReference(String),
}

/// # Errors
///
/// If rustc cannot be run.
pub fn align(source: &MixedText, rustc: &Rustc) -> Result<Alignment> {
    let reference = source.reference();
    // Parsing takes time, and most bundles need no rewrite.
    let mut rewrites = None;
    let mut aligned = Alignment {
        text: source.text.to_owned(),
        compiles: false,
        differences: Vec::new(),
    };
    if source.edition < Edition::E2024 && reference.edition >= Edition::E2024 {
        aligned.text = rewrites.insert(Rewrites::of(source)).text();
    }
    for (rank, cfgs) in rustc.configurations.iter().enumerate() {
        let probe = rustc.start(&aligned.text, source.edition, cfgs)?;
        let expected = rustc.compile_reference(&reference, cfgs)?;
        let mut compiled = probe.finish()?;
        let expected = match &expected {
            Ok(ir) => Build::read(ir),
            Err(errors) if compiled.is_ok() => {
                aligned.compiles |= rank == 0;
                aligned.differences.push(without_reference(errors));
                continue;
            }
            Err(errors) => match with_inferred_arguments(source, errors) {
                Some((text, origins)) => {
                    let (text, origins) = (&text, &origins);
                    return align(
                        &MixedText {
                            text,
                            origins,
                            ..*source
                        },
                        rustc,
                    );
                }
                None => continue,
            },
        };
        let (mut text, mut remaining) = (aligned.text.clone(), Vec::new());
        let mut is_wrapped = false;
        loop {
            let pointers = match &compiled {
                Ok(ir) => {
                    let divergences = expected.divergences_from(&Build::read(ir));
                    remaining = divergences.iter().map(Difference::of).collect();
                    aligned.text = text;
                    aligned.compiles |= rank == 0;
                    divergences
                }
                // A temporary that lives too long, or not long enough, may upset the borrow checker.
                Err(errors) => errors.iter().map(pointed_at_by).collect(),
            };
            if pointers.is_empty() {
                break;
            }
            // Calls also differ where the two builds only number their closures differently.
            let may_be_renumbered =
                !reference.markers.is_empty() && pointers.iter().any(|it| it.is_in_calls);
            if may_be_renumbered && !is_wrapped {
                is_wrapped = true;
                text = aligned.text.clone();
            } else {
                let rewrites = rewrites.get_or_insert_with(|| Rewrites::of(source));
                let choose = |it: &&Divergence| rewrites.choose(&it.lines, &it.temporaries);
                if pointers.iter().filter(choose).count() == 0 {
                    break;
                }
                text = rewrites.text();
            }
            let probed = if is_wrapped {
                &through_a_macro(&text)
            } else {
                &text
            };
            compiled = rustc.start(probed, source.edition, cfgs)?.finish()?;
        }
        aligned.differences.extend(remaining);
    }
    aligned.differences = aligned.differences.into_iter().unique().collect();
    aligned.differences.sort_by_key(|it| it.line);
    Ok(aligned)
}

impl Difference {
    fn of(divergence: &Divergence) -> Self {
        Self {
            line: divergence.line.unwrap_or(1),
            cause: if divergence.is_in_calls {
                Cause::Call
            } else {
                Cause::Drop
            },
        }
    }
}

/// Migration gives a name to each `impl Trait` argument of some functions, so a call that lists the
/// generics has too few. Returns the text and its origins with those added, if rustc found any.
///
/// ```text
/// parsed::<u32>(row, f)
/// parsed::<u32, _>(row, f)
/// ```
fn with_inferred_arguments(
    source: &MixedText,
    errors: &[Diagnostic],
) -> Option<(String, Vec<(usize, Edition)>)> {
    let too_few = errors.iter().filter(|it| has_code(it, "E0107"));
    let suggestions = too_few.flat_map(|it| &it.children).flat_map(|it| &it.spans);
    let insertions = suggestions.filter_map(|span| {
        let count = span.suggested_replacement.as_ref()?.matches(',').count();
        let (line, column) = (span.line_start, span.column_start);
        Some((
            source.offset_of(Position { line, column })?,
            ", _".repeat(count),
        ))
    });
    let (mut text, mut origins) = (source.text.to_owned(), source.origins.to_vec());
    for (offset, arguments) in insertions.unique().sorted().rev() {
        text.insert_str(offset, &arguments);
        let later = origins.iter_mut().filter(|it| it.0 > offset);
        later.for_each(|it| it.0 += arguments.len());
    }
    if text == source.text {
        return None;
    }
    Some((text, origins))
}

fn has_code(error: &Diagnostic, code: &str) -> bool {
    error.code.as_ref().is_some_and(|it| it.code == code)
}

fn without_reference(errors: &[Diagnostic]) -> Difference {
    let span = errors
        .iter()
        .flat_map(|it| &it.spans)
        .find(|it| it.is_primary);
    let message = errors.first().map_or("it crashed", |it| &it.message);
    Difference {
        line: span.map_or(1, |it| it.line_start),
        cause: Cause::NoReference(message.to_owned()),
    }
}

fn pointed_at_by(error: &Diagnostic) -> Divergence {
    let mut divergence = Divergence::default();
    for span in &error.spans {
        let is_temporary = span.is_primary && has_code(error, "E0716");
        let span = span_in_root(span);
        divergence.lines.push(span.line_start);
        if is_temporary {
            let (line, column) = (span.line_end, span.column_end.saturating_sub(1));
            divergence
                .temporaries
                .push(Sighting::MadeAt(Position { line, column }));
        }
    }
    divergence
}
