//! Compares an output with the expected one, token by token.

use crate::text::{quoted, without_bom};

/// How alike two outputs have to be. By default their tokens are the same, however spaced.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    /// ASCII letters match in either case.
    pub ignores_case: bool,
    /// The white space has to be the same too.
    pub is_spacing_exact: bool,
    /// Numbers match if they differ by at most this.
    pub absolute_tolerance: Option<f64>,
    /// Numbers match if they differ by at most this share of the expected one.
    pub relative_tolerance: Option<f64>,
}

impl Comparison {
    /// Numbers match within an absolute or a relative `error`.
    pub fn within(error: f64) -> Self {
        Self {
            absolute_tolerance: Some(error),
            relative_tolerance: Some(error),
            ..Self::default()
        }
    }

    /// Where `output` first departs from `expected`, as a sentence. A BOM on `expected` is ignored.
    pub fn first_difference(&self, expected: &[u8], output: &[u8]) -> Option<String> {
        let (mut wanted, mut given) = (self.tokens(without_bom(expected)), self.tokens(output));
        loop {
            let (offset, difference) = match (wanted.next(), given.next()) {
                (None, None) => return None,
                (Some((_, right)), Some((_, found))) if self.matches(right, found) => continue,
                (Some((_, right)), None) => {
                    return Some(format!("expected {}, but the output ended", quoted(right)));
                }
                (right, Some((offset, found))) => {
                    let right = right.map_or("nothing more".to_owned(), |(_, it)| quoted(it));
                    (offset, format!("expected {right}, found {}", quoted(found)))
                }
            };
            let lines = output[..offset].split(|&byte| byte == b'\n');
            let (line, before) = (1..).zip(lines).last()?;
            let token = self
                .tokens(before)
                .filter(|(_, it)| !is_space(it[0]))
                .count()
                + 1;
            return Some(format!("line {line}, token {token}: {difference}"));
        }
    }

    /// Each token with its offset. Where spacing is exact, a run of white space is a token.
    fn tokens<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = (usize, &'a [u8])> {
        let keeps_space = self.is_spacing_exact;
        text.chunk_by(|&left, &right| is_space(left) == is_space(right))
            .scan(0, |end, run| {
                *end += run.len();
                Some((*end - run.len(), run))
            })
            .filter(move |(_, run)| keeps_space || !is_space(run[0]))
    }

    fn matches(&self, right: &[u8], found: &[u8]) -> bool {
        if right == found || (self.ignores_case && right.eq_ignore_ascii_case(found)) {
            return true;
        }
        number(right)
            .zip(number(found))
            .is_some_and(|(right, found)| {
                let relative = self.relative_tolerance.map(|share| share * right.abs());
                let mut allowed = self.absolute_tolerance.into_iter().chain(relative);
                allowed.any(|error| (found - right).abs() <= error)
            })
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
        let close = Comparison::within(1e-3);
        let any_case = Comparison {
            ignores_case: true,
            ..plain
        };
        let exact = Comparison {
            is_spacing_exact: true,
            ..plain
        };
        let relative = Comparison {
            absolute_tolerance: None,
            ..close
        };
        for (comparison, expected, output, difference) in [
            (plain, "\u{feff}1 2\r\n\r\n3", " 1\n2\x0b3\n", ""),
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
