//! What the exit of an interactor or a checker means, in each convention. Nothing here does I/O.

use std::fmt;

use itertools::Itertools;

use super::crash;
use crate::remedy::Remedy;
use crate::score::{Score, ScoreKind};
use crate::text::shortened;
use crate::verdict::{Fault, Feedback, Outcome, Verdict};

const REASON_CHARS: usize = 1_000;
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
    /// `input`, or for a checker `input answer output`; exits 0, and prints `AC`, `WA`, or `OK` and
    /// a score.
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
    pub is_checker: bool,
    /// `None` after a signal.
    pub code: Option<i32>,
    /// A checker's. An interactor's goes to the contestant.
    pub stdout: Vec<String>,
    pub stderr: Vec<String>,
    /// The program and its own arguments.
    pub command: Vec<String>,
    /// The messages in Kattis's feedback folder.
    pub feedback: Vec<String>,
    /// The score files there, each with its text.
    pub scores: Vec<(ScoreKind, String)>,
}

impl Exit {
    pub fn all_said(&self) -> Vec<String> {
        [&self.feedback[..], &self.stdout, &self.stderr].concat()
    }
}

/// Why an exit gives no verdict.
#[derive(Default)]
pub(super) struct Unclear {
    /// Goes on from "exited with code 3", and is often empty.
    pub remark: &'static str,
    pub remedy: Option<Remedy>,
}

impl From<&'static str> for Unclear {
    fn from(remark: &'static str) -> Self {
        Self {
            remark,
            remedy: None,
        }
    }
}

impl Unclear {
    fn suggesting(style: Style, remark: &'static str) -> Self {
        Self {
            remark,
            remedy: Some(Remedy::UseStyle(style)),
        }
    }

    fn of_unknown_code(code: i32) -> Self {
        match code {
            42 | 43 => Self::suggesting(Style::Kattis, ", as in Kattis's style"),
            _ => Self::default(),
        }
    }
}

type Scored = (Verdict, Option<Score>);

/// The outcome that `exit` gives.
pub(super) fn outcome(style: Style, exit: &Exit) -> Result<Outcome, Unclear> {
    let code = exit.code.ok_or_else(Unclear::default)?;
    let said = exit.all_said();
    let last_line = &said[said.len().saturating_sub(1)..];
    let ((verdict, score), summary) = match (style, tcframe(&said)) {
        (Style::Kattis, _) if exit.feedback.is_empty() => (kattis(code, &exit.scores)?, last_line),
        (Style::Kattis, _) => (kattis(code, &exit.scores)?, &exit.feedback[..]),
        (Style::Plain, _) => ((plain(code, exit)?, None), &said[..]),
        (Style::Tcframe, Some(scored)) if code == 0 => (scored, &said[..]),
        (Style::Tcframe, _) if !exit.is_checker && code == 0 => {
            return Err(", but gave no `AC`, `WA`, or `OK` and a score".into());
        }
        (Style::Tcframe, _) if !exit.is_checker => return Err(Unclear::of_unknown_code(code)),
        // CMS's checkers, and others with tcframe's order of files, may answer by their exit code.
        (Style::Testlib | Style::Tcframe, _) => {
            let start = said
                .iter()
                .position(|line| starts_testlib_message(line, code));
            let message = start.map_or(last_line, |start| &said[start..]);
            (testlib(code, message, exit)?, message)
        }
    };
    let mut outcome = match verdict {
        Verdict::Accepted => Outcome::new(None, 0),
        _ => Outcome::new(
            Some(Fault::new(verdict, "the judge rejected the output")),
            0,
        ),
    };
    let words = summary
        .iter()
        .flat_map(|line| line.split_whitespace())
        .join(" ");
    if !words.is_empty() {
        outcome.reason = shortened(words, REASON_CHARS);
    }
    outcome.score = score;
    outcome.feedback = Feedback {
        has_score_file: !exit.scores.is_empty(),
        lines: said,
        ..Feedback::default()
    };
    Ok(outcome)
}

/// Whether testlib starts its message so when it exits with `code`.
fn starts_testlib_message(line: &str, code: i32) -> bool {
    grade_in(line, code).is_some()
        || match code {
            0 => line.starts_with("ok "),
            1 => line.starts_with("wrong answer "),
            2 | 4 => line.starts_with("wrong output format "),
            7 => points_in(line).is_some(),
            _ => code == 8 && line.starts_with("unexpected eof "),
        }
}

fn points_in(line: &str) -> Option<Score> {
    let points = line.strip_prefix("points ")?.split_whitespace().next()?;
    Score::parse(points, ScoreKind::Points)
}

/// The exit code of `_pc` is its grade, which may look like any other code.
fn grade_in(line: &str, code: i32) -> Option<Score> {
    let (grade, _) = line.strip_prefix("partially correct (")?.split_once(')')?;
    let grade = i32::from(grade.parse::<u16>().ok()?);
    if PARTIAL_BASES
        .iter()
        .all(|base| (base + grade) % 256 != code % 256)
    {
        return None;
    }
    Score::new(grade.into(), ScoreKind::Partial)
}

fn testlib(code: i32, message: &[String], exit: &Exit) -> Result<Scored, Unclear> {
    if let Some(grade) = message.first().and_then(|line| grade_in(line, code)) {
        return Ok((Verdict::Accepted, Some(grade)));
    }
    match code {
        0 if message.first().is_some_and(|line| line.starts_with("ok ")) => {
            Ok((Verdict::Accepted, None))
        }
        0 => Ok((uncontradicted(exit)?, None)),
        7 => match message
            .iter()
            .filter_map(|line| points_in(line))
            .all_equal_value()
        {
            Ok(points) => Ok((Verdict::Accepted, Some(points))),
            Err(_) => Err(", but did not give one `points NUMBER`".into()),
        },
        _ if crash::shows_in(&exit.stderr, &exit.command) => Err(Unclear::default()),
        1 => Ok((Verdict::WrongAnswer, None)),
        // 4 is output after the answer, and 8 is an early end.
        2 | 4 | 8 => Ok((Verdict::PresentationError, None)),
        _ => Err(Unclear::of_unknown_code(code)),
    }
}

fn kattis(code: i32, scores: &[(ScoreKind, String)]) -> Result<Scored, Unclear> {
    match (code, scores) {
        (42, []) => Ok((Verdict::Accepted, None)),
        (42, [(kind, text)]) => {
            let score = Score::parse(text, *kind).ok_or(", but its score file holds no number")?;
            Ok((Verdict::Accepted, Some(score)))
        }
        (42, _) => Err(", but wrote both a score and a multiplier".into()),
        (43, _) => Ok((Verdict::WrongAnswer, None)),
        _ => Err(Unclear::suggesting(
            Style::Testlib,
            ", but Kattis's style asks for 42 or 43",
        )),
    }
}

/// tcframe reads the first line. A judge that logs before it is still understood.
fn tcframe(said: &[String]) -> Option<Scored> {
    let position = |word| said.iter().position(|line| line.trim() == word);
    if position("WA").is_some() {
        return Some((Verdict::WrongAnswer, None));
    }
    let Some(index) = position("OK") else {
        return position("AC").map(|_| (Verdict::Accepted, None));
    };
    let points = said.get(index + 1)?.split_whitespace().next()?;
    let score = match points.strip_suffix('%') {
        Some(percent) => Score::parse(percent, ScoreKind::Percent),
        None => Score::parse(points, ScoreKind::Points),
    };
    Some((Verdict::Accepted, Some(score?)))
}

fn plain(code: i32, exit: &Exit) -> Result<Verdict, Unclear> {
    // Such judges often reject with an assertion, or by failing to read.
    let is_rejection = |line: &String| {
        ["AssertionError", "EOFError"]
            .iter()
            .any(|it| line.starts_with(it))
    };
    match code {
        0 => uncontradicted(exit),
        42 | 43 => Err(Unclear::of_unknown_code(code)),
        _ if exit.stderr.last().is_some_and(is_rejection) => Ok(Verdict::WrongAnswer),
        // A shell gives these for a command that is missing or was killed.
        126..=159 => Err(Unclear::default()),
        _ if crash::shows_in(&exit.stderr, &exit.command) => Err(Unclear::default()),
        _ => Ok(Verdict::WrongAnswer),
    }
}

/// Exit code 0 accepts, unless the judge's own words plainly say otherwise.
///
/// Trying the judge on garbage finds any other words. These few are for a judge that also crashes
/// on all output that is out of range, and so cannot be caught that way.
fn uncontradicted(exit: &Exit) -> Result<Verdict, Unclear> {
    let said = exit.all_said();
    if tcframe(&said).is_some_and(|scored| scored != (Verdict::Accepted, None)) {
        return Err(Unclear::suggesting(
            Style::Tcframe,
            ", but gave a verdict in words",
        ));
    }
    let last_words = said
        .last()
        .map_or(String::new(), |line| line.to_lowercase());
    let is_share = |line: &String| line.parse().is_ok_and(|it: f64| (0.0..1.0).contains(&it));
    if ["wa ", "wa:", "wrong answer"]
        .iter()
        .any(|it| last_words.starts_with(it))
        || matches!(&exit.stdout[..], [line] if is_share(line))
    {
        return Err(", which accepts, but printed a verdict that does not".into());
    }
    Ok(Verdict::Accepted)
}

#[cfg(test)]
mod tests {
    use super::Style::*;
    use super::*;

    fn shown(style: Style, exit: &Exit) -> String {
        match outcome(style, exit) {
            Ok(Outcome {
                verdict,
                score: Some(score),
                ..
            }) => format!("{verdict} {score} {:?}", score.kind()),
            Ok(outcome) => outcome.verdict.to_string(),
            Err(Unclear { remark, .. }) => format!("none{remark}"),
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
        let in_words = "none, but gave a verdict in words";
        for (style, code, stderr, expected) in [
            (Testlib, 0, "ok 3 queries", "AC"),
            (Testlib, 0, "AC", "AC"),
            (Testlib, 0, "WA", in_words),
            (Testlib, 0, "OK\n30", in_words),
            (
                Testlib,
                0,
                "Wrong Answer: 7",
                "none, which accepts, but printed a verdict that does not",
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
                "none, but did not give one `points NUMBER`",
            ),
            (
                Testlib,
                7,
                "points points_info=x",
                "none, but did not give one `points NUMBER`",
            ),
            (Testlib, 0, "partially correct (0) none", "AC 0 Partial"),
            (
                Testlib,
                7,
                "points 50\nok in part 1\nwrong answer in part 2",
                "AC 50 Points",
            ),
            (
                Testlib,
                7,
                "points 50\npoints 20",
                "none, but did not give one `points NUMBER`",
            ),
            (
                Testlib,
                1,
                "wrong answer found\npartially correct (1)",
                "WA",
            ),
            (Testlib, 1, "partially correct (1)", "AC 1 Partial"),
            (Testlib, 92, "partially correct (42) most", "AC 42 Partial"),
            (Testlib, 1, "partially correct (5) echoed", "WA"),
            (Testlib, 43, "", "none, as in Kattis's style"),
            (Kattis, 42, "", "AC"),
            (Kattis, 43, trace, "WA"),
            (Kattis, 0, "", "none, but Kattis's style asks for 42 or 43"),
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
