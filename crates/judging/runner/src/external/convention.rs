//! What the exit of an interactor or a checker means, in each convention. Nothing here does I/O.

use std::fmt;

use itertools::Itertools;

use super::crash;
use crate::score::{Score, ScoreKind};
use crate::text::shortened;
use crate::verdict::{Decision, Verdict};

const REASON_CHARS: usize = 1_000;
/// How testlib starts its message.
const TESTLIB_STARTS: [&str; 6] = [
    "ok ",
    "wrong answer ",
    "wrong output format ",
    "unexpected eof ",
    POINTS,
    PARTIAL,
];
const POINTS: &str = "points ";
const PARTIAL: &str = "partially correct (";
/// Where testlib's `_pc` exit codes start, without and with `TESTSYS` defined.
const PARTIAL_BASES: [i32; 2] = [0, 50];

/// A convention for calling an interactor or a checker. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// `input output [answer]`; exit 0 accepts, 1 is a wrong answer and 2 is malformed output.
    /// `quitp` and `_pc` accept with a score.
    Testlib,
    /// `input answer feedback_dir/`; exit 42 accepts and 43 rejects.
    Kattis,
    /// `input`; exits 0, and gives `AC`, `WA`, or `OK` and a score on standard error.
    Tcframe,
    /// No arguments; exit 0 accepts, and any other code but a crash's rejects.
    Plain,
}

impl fmt::Display for Style {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// All that a judge's program left behind.
#[derive(Default)]
pub(super) struct Exit {
    /// `None` after a signal.
    pub code: Option<i32>,
    pub stderr: Vec<String>,
    /// The program and its own arguments.
    pub command: Vec<String>,
    /// The messages in Kattis's feedback folder.
    pub feedback: Vec<String>,
    /// The score files there, each with its text.
    pub scores: Vec<(ScoreKind, String)>,
}

/// The decision that `exit` gives. An error is a remark, often empty, on why it gives none.
pub(super) fn decide(style: Style, exit: &Exit) -> Result<Decision, String> {
    let code = exit.code.ok_or("")?;
    let stderr = exit.stderr.as_slice();
    let (verdict, score, summary) = match style {
        Style::Testlib => {
            let start = stderr
                .iter()
                .rposition(|line| TESTLIB_STARTS.iter().any(|it| line.starts_with(it)));
            let message = &stderr[start.unwrap_or(stderr.len().saturating_sub(1))..];
            let (verdict, score) = testlib(code, message.first().map_or("", String::as_str), exit)?;
            (verdict, score, message)
        }
        Style::Kattis => {
            let (verdict, score) = kattis(code, &exit.scores)?;
            let last_line = &stderr[stderr.len().saturating_sub(1)..];
            (
                verdict,
                score,
                if exit.feedback.is_empty() {
                    last_line
                } else {
                    &exit.feedback
                },
            )
        }
        Style::Tcframe if code == 0 => {
            let (verdict, score) =
                tcframe(stderr).ok_or(", but gave no `AC`, `WA`, or `OK` and a score")?;
            (verdict, score, stderr)
        }
        Style::Tcframe => return Err(other_style(code)),
        Style::Plain => (plain(code, exit)?, None, stderr),
    };
    let words = summary
        .iter()
        .flat_map(|line| line.split_whitespace())
        .join(" ");
    Ok(Decision {
        verdict,
        score,
        reason: shortened(words, REASON_CHARS),
        message: [&exit.feedback, stderr].concat(),
    })
}

fn testlib(code: i32, message: &str, exit: &Exit) -> Result<(Verdict, Option<Score>), String> {
    let stderr = exit.stderr.as_slice();
    // The exit code of `_pc` is its grade, which may look like any other code.
    let grade = message
        .strip_prefix(PARTIAL)
        .and_then(|rest| Some(rest.split_once(')')?.0));
    let is_the_code = |grade: &&str| {
        grade.parse().is_ok_and(|grade: u16| {
            PARTIAL_BASES
                .iter()
                .any(|base| (base + i32::from(grade)) % 256 == code % 256)
        })
    };
    if let Some(grade) = grade.filter(is_the_code) {
        return Ok((Verdict::Accepted, Score::parse(grade, ScoreKind::Partial)));
    }
    match code {
        0 => Ok((uncontradicted(stderr)?, None)),
        7 => {
            let points = message
                .strip_prefix(POINTS)
                .and_then(|rest| rest.split_whitespace().next());
            let score = points.and_then(|points| Score::parse(points, ScoreKind::Points));
            Ok((
                Verdict::Accepted,
                Some(score.ok_or(", but gave no `points NUMBER`")?),
            ))
        }
        _ if crash::shows_in(stderr, &exit.command) => Err(String::new()),
        1 => Ok((Verdict::WrongAnswer, None)),
        // 4 is output after the answer, and 8 is an early end.
        2 | 4 | 8 => Ok((Verdict::PresentationError, None)),
        _ => Err(other_style(code)),
    }
}

fn kattis(code: i32, scores: &[(ScoreKind, String)]) -> Result<(Verdict, Option<Score>), String> {
    match (code, scores) {
        (42, []) => Ok((Verdict::Accepted, None)),
        (42, [(kind, text)]) => {
            let score = Score::parse(text, *kind).ok_or(", but its score file holds no number")?;
            Ok((Verdict::Accepted, Some(score)))
        }
        (42, _) => Err(", but wrote both a score and a multiplier".to_owned()),
        (43, _) => Ok((Verdict::WrongAnswer, None)),
        _ => Err(", but Kattis's style asks for 42 or 43; is it --style testlib?".to_owned()),
    }
}

/// tcframe reads the first line. A judge that logs before it is still understood.
fn tcframe(stderr: &[String]) -> Option<(Verdict, Option<Score>)> {
    let position = |word| stderr.iter().position(|line| line.trim() == word);
    if position("WA").is_some() {
        return Some((Verdict::WrongAnswer, None));
    }
    let Some(index) = position("OK") else {
        return position("AC").map(|_| (Verdict::Accepted, None));
    };
    let points = stderr.get(index + 1)?.split_whitespace().next()?;
    let score = match points.strip_suffix('%') {
        Some(percent) => Score::parse(percent, ScoreKind::Percent),
        None => Score::parse(points, ScoreKind::Points),
    };
    Some((Verdict::Accepted, Some(score?)))
}

fn plain(code: i32, exit: &Exit) -> Result<Verdict, String> {
    let stderr = exit.stderr.as_slice();
    // Such judges often reject with an assertion, or by failing to read.
    let is_rejection = |line: &String| {
        ["AssertionError", "EOFError"]
            .iter()
            .any(|it| line.starts_with(it))
    };
    match code {
        0 => uncontradicted(stderr),
        42 | 43 => Err(other_style(code)),
        _ if stderr.last().is_some_and(is_rejection) => Ok(Verdict::WrongAnswer),
        // A shell gives these for a command that is missing or was killed.
        126..=159 => Err(String::new()),
        _ if crash::shows_in(stderr, &exit.command) => Err(String::new()),
        _ => Ok(Verdict::WrongAnswer),
    }
}

/// Exit code 0 accepts, unless the judge's own words say otherwise.
fn uncontradicted(stderr: &[String]) -> Result<Verdict, String> {
    if tcframe(stderr).is_some_and(|decision| decision != (Verdict::Accepted, None)) {
        return Err(", but gave a verdict in words, as with --style tcframe".to_owned());
    }
    let rejects = |line: &String| {
        ["WA ", "WA:"].iter().any(|it| line.starts_with(it))
            || line.to_lowercase().starts_with("wrong answer")
    };
    match stderr.last().is_some_and(rejects) {
        true => Err(", which accepts, but its words reject, so no --style fits".to_owned()),
        false => Ok(Verdict::Accepted),
    }
}

fn other_style(code: i32) -> String {
    match code {
        42 | 43 => ", as with --style kattis".to_owned(),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::Style::*;
    use super::*;

    fn shown(style: Style, exit: &Exit) -> String {
        match decide(style, exit) {
            Ok(Decision {
                verdict,
                score: Some(score),
                ..
            }) => format!("{verdict} {score} {:?}", score.kind()),
            Ok(decision) => decision.verdict.to_string(),
            Err(remark) => format!("none{remark}"),
        }
    }

    fn exit(code: i32, stderr: &str) -> Exit {
        Exit {
            code: Some(code),
            stderr: stderr.lines().map(str::to_owned).collect(),
            ..Exit::default()
        }
    }

    #[test]
    fn each_style_reads_its_exits() {
        let trace = "Traceback (most recent call last):\nKeyError: 7";
        let in_words = "none, but gave a verdict in words, as with --style tcframe";
        for (style, code, stderr, expected) in [
            (Testlib, 0, "ok 3 queries", "AC"),
            (Testlib, 0, "AC", "AC"),
            (Testlib, 0, "WA", in_words),
            (Testlib, 0, "OK\n30", in_words),
            (
                Testlib,
                0,
                "Wrong Answer: 7",
                "none, which accepts, but its words reject, so no --style fits",
            ),
            (Testlib, 1, "wrong answer 7", "WA"),
            (Testlib, 1, trace, "none"),
            (Testlib, 2, "", "PE"),
            (Testlib, 3, "FAIL bad test", "none"),
            (
                Testlib,
                7,
                "log\npoints 12.5 good\nenough",
                "AC 12.5 Points",
            ),
            (
                Testlib,
                7,
                "points nan",
                "none, but gave no `points NUMBER`",
            ),
            (
                Testlib,
                7,
                "points points_info=x",
                "none, but gave no `points NUMBER`",
            ),
            (Testlib, 0, "partially correct (0) none", "AC 0 Partial"),
            (Testlib, 1, "partially correct (1)", "AC 1 Partial"),
            (Testlib, 92, "partially correct (42) most", "AC 42 Partial"),
            (Testlib, 1, "partially correct (5) echoed", "WA"),
            (Testlib, 43, "", "none, as with --style kattis"),
            (Kattis, 42, "", "AC"),
            (Kattis, 43, trace, "WA"),
            (
                Kattis,
                0,
                "",
                "none, but Kattis's style asks for 42 or 43; is it --style testlib?",
            ),
            (Tcframe, 0, "AC", "AC"),
            (Tcframe, 0, "WA\ntoo low", "WA"),
            (Tcframe, 0, "OK\n9 of 10", "AC 9 Points"),
            (Tcframe, 0, "OK\n25%", "AC 25 Percent"),
            (
                Tcframe,
                0,
                "OK",
                "none, but gave no `AC`, `WA`, or `OK` and a score",
            ),
            (Tcframe, 1, "AC", "none"),
            (Plain, 0, "", "AC"),
            (Plain, 0, "WA", in_words),
            (Plain, 1, "Case #1 failed:\ntoo many", "WA"),
            (Plain, 255, "", "WA"),
            (
                Plain,
                1,
                "Traceback (most recent call last):\nAssertionError",
                "WA",
            ),
            (Plain, 1, trace, "none"),
            (Plain, 139, "", "none"),
        ] {
            assert_eq!(
                shown(style, &exit(code, stderr)),
                expected,
                "{style} {code} {stderr:?}"
            );
        }
        for style in [Testlib, Kattis, Tcframe, Plain] {
            assert_eq!(
                shown(
                    style,
                    &Exit {
                        code: None,
                        ..exit(0, "AC")
                    }
                ),
                "none"
            );
        }
    }

    #[test]
    fn a_score_file_counts_only_with_an_acceptance() {
        for (code, kind, text, expected) in [
            (42, ScoreKind::Points, "0\r\n", "AC 0 Points"),
            (42, ScoreKind::Multiplier, "0.25", "AC 0.25 Multiplier"),
            (
                42,
                ScoreKind::Points,
                "many",
                "none, but its score file holds no number",
            ),
            (43, ScoreKind::Points, "5", "WA"),
        ] {
            let scores = vec![(kind, text.to_owned())];
            assert_eq!(
                shown(
                    Kattis,
                    &Exit {
                        scores,
                        ..exit(code, "")
                    }
                ),
                expected
            );
        }
    }
}
