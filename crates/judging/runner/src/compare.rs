//! Compares an output with the expected one, token by token.

use std::fmt;
use std::str::FromStr;

use crate::text::quoted;

/// testlib's allowance for rounding, by which 0.300001 is within 1e-6 of 0.3.
const SLACK: f64 = 1e-15;

/// How alike two outputs have to be. By default their tokens are the same, however spaced.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    /// ASCII letters match in either case.
    pub ignores_case: bool,
    /// Which white space counts.
    pub spacing: Spacing,
    /// Numbers match if they differ by at most this.
    pub absolute_tolerance: Option<f64>,
    /// Numbers match if they differ by at most this share of the expected one.
    pub relative_tolerance: Option<f64>,
    /// That share is of the contestant's number instead, as in cargo-compete.
    pub is_relative_to_output: bool,
}

/// Which white space has to be the same in two outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spacing {
    /// None: it only parts tokens.
    #[default]
    Tokens,
    /// Line breaks, but for a last one.
    TokensByLine,
    /// All of it, but for a last line break and the CR of a CRLF.
    Lines,
    /// All of it.
    Exact,
}

/// An absolute or relative error that numbers may have: at least 0, and below 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance(f64);

/// A tolerance that is negative, no number, or so large that almost any number would match.
#[derive(Debug, thiserror::Error)]
#[error("expected a number that is at least 0 and below 1, such as 1e-6")]
pub struct BadTolerance;

impl TryFrom<f64> for Tolerance {
    type Error = BadTolerance;

    fn try_from(error: f64) -> Result<Self, BadTolerance> {
        if !(0.0..1.0).contains(&error) {
            return Err(BadTolerance);
        }
        Ok(Self(error))
    }
}

impl FromStr for Tolerance {
    type Err = BadTolerance;

    fn from_str(text: &str) -> Result<Self, BadTolerance> {
        text.parse::<f64>().map_err(|_| BadTolerance)?.try_into()
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Comparison {
    /// Numbers match within an absolute or a relative error, as they do in testlib.
    pub fn within(Tolerance(error): Tolerance) -> Self {
        Self {
            absolute_tolerance: Some(error + SLACK),
            relative_tolerance: Some(error + SLACK),
            ..Self::default()
        }
    }

    /// Where `output` first departs from `expected`, as a sentence.
    pub fn first_difference(&self, expected: &[u8], output: &[u8]) -> Option<String> {
        let (mut wanted, mut given) = (self.tokens(expected), self.tokens(output));
        loop {
            let (offset, difference) = match (wanted.next(), given.next()) {
                (None, None) => return None,
                (Some((_, right)), Some((_, found))) if self.matches(right, found) => continue,
                (Some((_, right)), None) => {
                    // A missing line is better named by its first word than by the break before it.
                    let mut rest = [right].into_iter().chain(wanted.map(|(_, it)| it));
                    let right = rest.find(|it| !is_space(it[0])).unwrap_or(right);
                    return Some(format!("expected {}, but the output ended", quoted(right)));
                }
                (right, Some((offset, found))) => {
                    let right = right.map_or("nothing more".to_owned(), |(_, it)| quoted(it));
                    (offset, format!("expected {right}, found {}", quoted(found)))
                }
            };
            let lines = output[..offset].split(|&byte| byte == b'\n');
            let (line, before) = (1..).zip(lines).last()?;
            let words = before.split(|&byte| is_space(byte));
            let token = words.filter(|word| !word.is_empty()).count() + 1;
            return Some(format!("line {line}, token {token}: {difference}"));
        }
    }

    /// Each token with its offset. A byte of white space that counts is a token too.
    fn tokens<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = (usize, &'a [u8])> {
        let spacing = self.spacing;
        let counts = move |offset: usize| match (spacing, &text[offset..]) {
            (_, [first, ..]) if !is_space(*first) => true,
            (Spacing::Exact, _) => true,
            (Spacing::Tokens, _) | (_, b"\n" | [b'\r', b'\n', ..]) => false,
            (_, rest) => spacing == Spacing::Lines || rest.starts_with(b"\n"),
        };
        text.chunk_by(|&left, &right| !is_space(left) && !is_space(right))
            .scan(0, |end, token| {
                *end += token.len();
                Some((*end - token.len(), token))
            })
            .filter(move |&(offset, _)| counts(offset))
    }

    fn matches(&self, right: &[u8], found: &[u8]) -> bool {
        if right == found || (self.ignores_case && right.eq_ignore_ascii_case(found)) {
            return true;
        }
        let (Some(right), Some(found)) = (number(right), number(found)) else {
            return false;
        };
        let base = if self.is_relative_to_output {
            found
        } else {
            right
        };
        let relative = self.relative_tolerance.map(|share| share * base.abs());
        let mut allowed = self.absolute_tolerance.into_iter().chain(relative);
        allowed.any(|error| (found - right).abs() <= error)
    }
}

/// C's `isspace`, which unlike Rust's has the vertical tab.
fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

fn number(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_first_difference() {
        let plain = Comparison::default();
        let close = Comparison::within(Tolerance(1e-3));
        let any_case = Comparison {
            ignores_case: true,
            ..plain
        };
        let [by_line, lines, exact] = [Spacing::TokensByLine, Spacing::Lines, Spacing::Exact]
            .map(|spacing| Comparison { spacing, ..plain });
        let of_output = Comparison {
            relative_tolerance: Some(0.5),
            is_relative_to_output: true,
            ..plain
        };
        let relative = Comparison {
            absolute_tolerance: None,
            ..close
        };
        for (comparison, expected, output, difference) in [
            (plain, "1 2\r\n\r\n3", " 1\n2\x0b3\n", ""),
            (plain, "", "\n", ""),
            (
                plain,
                "1\n2 3\n",
                "1\n2 4\n",
                "line 2, token 2: expected `3`, found `4`",
            ),
            (plain, "1 2", "1", "expected `2`, but the output ended"),
            (
                plain,
                "1",
                "1\n\n2",
                "line 3, token 1: expected nothing more, found `2`",
            ),
            (
                plain,
                "1",
                "\u{feff}1",
                "line 1, token 1: expected `1`, found `\\u{feff}1`",
            ),
            (
                plain,
                "1",
                "1.0",
                "line 1, token 1: expected `1`, found `1.0`",
            ),
            (
                plain,
                "Yes",
                "YES",
                "line 1, token 1: expected `Yes`, found `YES`",
            ),
            (lines, "1 2\n3\n", "1 2\r\n3", ""),
            (lines, "1\n2\n", "1\n", "expected `2`, but the output ended"),
            (
                lines,
                "1\n",
                "1 \n",
                "line 1, token 2: expected nothing more, found ` `",
            ),
            (
                lines,
                "1\n",
                "1\n\n",
                "line 1, token 2: expected nothing more, found `\\n`",
            ),
            (by_line, "1 2\n3\n", " 1  2 \r\n3", ""),
            (
                by_line,
                "1 2",
                "1\n2",
                "line 1, token 2: expected `2`, found `\\n`",
            ),
            (of_output, "1", "2", ""),
            (
                of_output,
                "2",
                "1",
                "line 1, token 1: expected `2`, found `1`",
            ),
            (
                Comparison::within(Tolerance(1e-6)),
                "0.300000",
                "0.300001",
                "",
            ),
            (any_case, "Yes", "YES", ""),
            (exact, "1 2\n", "1 2\n", ""),
            (
                exact,
                "1 2\n",
                "1 2",
                "expected `\\n`, but the output ended",
            ),
            (close, "0 1000 x", "-0.0009 1.0009e3 x", ""),
            (
                close,
                "1000",
                "1001.1",
                "line 1, token 1: expected `1000`, found `1001.1`",
            ),
            (
                close,
                "1",
                "nan",
                "line 1, token 1: expected `1`, found `nan`",
            ),
            (
                close,
                "inf",
                "5",
                "line 1, token 1: expected `inf`, found `5`",
            ),
            (
                relative,
                "0",
                "1e-9",
                "line 1, token 1: expected `0`, found `1e-9`",
            ),
        ] {
            let found = comparison.first_difference(expected.as_bytes(), output.as_bytes());
            assert_eq!(
                found.unwrap_or_default(),
                difference,
                "{expected:?} {output:?}"
            );
        }
    }
}
