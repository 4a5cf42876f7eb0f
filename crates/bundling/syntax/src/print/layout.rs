//! Writes atoms out. Layouts differ only in the white space between them.

use itertools::Itertools;

use super::atoms::{Atom, Class, Place};
use super::Printed;

const INDENT: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    /// The gaps and line breaks of the atoms' places, indented as if inside this many modules.
    Placed {
        depth: usize,
        keeps_blank_lines: bool,
    },
    /// One line, with a space only where one is needed.
    Squeezed,
    /// One line, with a space wherever one is allowed.
    Spread,
}

enum Gap {
    None,
    Space,
    Line { column: usize, follows_blank: bool },
}

pub fn written(atoms: &[Atom], spacing: Spacing) -> Printed {
    let (indent, keeps_blank_lines) = match spacing {
        Spacing::Placed {
            depth,
            keeps_blank_lines,
        } => (INDENT * depth, keeps_blank_lines),
        _ => (0, false),
    };
    let gaps = gaps_between(atoms, spacing);
    let columns = gaps.iter().filter_map(|gap| match gap {
        Gap::Line { column, .. } => Some(*column),
        _ => None,
    });
    let first_column = atoms
        .first()
        .and_then(|atom| Some(atom.place?.start.column));
    let margin = columns.chain(first_column).min().unwrap_or(0);

    let mut text = " ".repeat(indent);
    let mut source_lines = vec![None];
    for (atom, gap) in atoms.iter().zip(gaps) {
        match gap {
            Gap::None => {}
            Gap::Space => text.push(' '),
            Gap::Line {
                column,
                follows_blank,
            } => {
                for _ in 0..=usize::from(follows_blank && keeps_blank_lines) {
                    text.push('\n');
                    source_lines.push(None);
                }
                text.extend(std::iter::repeat_n(' ', indent + column - margin));
            }
        }
        text += &atom.text;
        let line = atom.place.map(|it| it.start.line);
        if let Some(unknown @ None) = source_lines.last_mut() {
            *unknown = line;
        }
        let breaks = 1..=atom.text.matches('\n').count();
        source_lines.extend(breaks.map(|count| Some(line? + count)));
    }
    text.push('\n');
    Printed { text, source_lines }
}

/// The gap before each atom.
fn gaps_between(atoms: &[Atom], spacing: Spacing) -> Vec<Gap> {
    let mut last_place = atoms.first().and_then(|atom| atom.place);
    let mut last_column = last_place.map_or(0, |place| place.start.column);
    let mut gaps = vec![Gap::None];
    for (left, right) in atoms.iter().tuple_windows() {
        let on_one_line = || match (left.place, right.place) {
            (Some(left), Some(right)) if left.end <= right.start => left.end < right.start,
            _ => is_usually_spaced(left, right),
        };
        let line_break = || line_break_between(last_place?, right.place?);
        let gap = match spacing {
            Spacing::Placed { .. } => line_break().filter(|_| !right.is_shown || on_one_line()),
            _ => None,
        };
        let is_spaced = || match spacing {
            Spacing::Squeezed if !right.is_shown => false,
            Spacing::Spread if !right.is_shown => true,
            _ => on_one_line(),
        };
        let gap = gap.unwrap_or_else(|| match () {
            () if left.ends_line() => Gap::Line {
                column: last_column,
                follows_blank: false,
            },
            () if is_spaced() || left.would_fuse_with(right) => Gap::Space,
            () => Gap::None,
        });
        if let Gap::Line { column, .. } = gap {
            last_column = column;
        }
        last_place = right.place.or(last_place);
        gaps.push(gap);
    }
    gaps
}

fn line_break_between(left: Place, right: Place) -> Option<Gap> {
    if right.start.line > left.end.line {
        Some(Gap::Line {
            column: right.start.column,
            follows_blank: right.start.line > left.end.line + 1,
        })
    } else {
        None
    }
}

/// A guess at rustfmt's choice, for atoms that never stood side by side.
fn is_usually_spaced(left: &Atom, right: &Atom) -> bool {
    let clings_right = matches!(
        left.text.as_str(),
        "(" | "[" | "." | "::" | "&" | "!" | "$" | "#" | "<"
    );
    let clings_left = match right.text.as_str() {
        ")" | "]" | "," | ";" | "." | "?" | ":" | ">" => true,
        "(" | "[" | "!" | "::" | "<" => {
            matches!(left.class, Class::Word | Class::Close) && !is_spaced_keyword(&left.text)
        }
        _ => false,
    };
    !clings_right && !clings_left
}

fn is_spaced_keyword(word: &str) -> bool {
    matches!(
        word,
        "as" | "if" | "in" | "let" | "match" | "mut" | "return" | "use"
    )
}

/// Gives `atoms` the places that they have in `model`, which is nearly the same code. A formatter
/// adds and drops punctuation, and may even lose or mangle tokens; none of that is taken over.
pub fn place_like(atoms: &mut [Atom], mut model: Vec<Atom>) {
    model.reverse();
    let is_optional = |atom: &Atom| {
        atom.class == Class::DocComment
            || matches!(atom.text.as_str(), "," | ";" | "{" | "}" | "(" | ")")
    };
    for atom in atoms {
        let is_same = |other: &Atom| {
            other.text == atom.text
                || other.class == Class::Symbol && other.text.starts_with(&atom.text)
        };
        let spare = model
            .iter()
            .rev()
            .take_while(|other| !is_same(other) && is_optional(other))
            .count();
        let found = model
            .len()
            .checked_sub(spare + 1)
            .filter(|&at| is_same(&model[at]));
        let place = found.and_then(|at| {
            model.truncate(at + 1);
            let other = &mut model[at];
            // What is left of an operator, such as `>>`, may be the next atom.
            other.text.drain(..atom.text.len());
            let place = other.place;
            model.pop_if(|other| other.text.is_empty());
            place
        });
        if !atom.is_shown {
            atom.place = place;
        }
    }
}
