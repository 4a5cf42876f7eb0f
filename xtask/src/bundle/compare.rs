//! `--check-with`: runs the bundle on samples, against their answers and against cargo's build.

use std::io::Write;
use std::path::Path;
use std::process::ExitStatus;

use anyhow::{bail, ensure, Context, Result};
use bundler::Request;
use itertools::{EitherOrBoth, Itertools};
use runner::{CaseFiles, CaseText, Comparison, Limits, Program};

use crate::messages::warn;

/// The inputs to check a bundle on.
pub struct Samples {
    cases: Vec<(CaseFiles, CaseText)>,
    comparison: Comparison,
    /// A folder's samples have to be solved. A lone input only has to be treated as cargo's build does.
    must_be_solved: bool,
}

impl Samples {
    pub fn find(path: &Path, tolerance: Option<runner::Tolerance>) -> Result<Self> {
        let cases = runner::find_cases(path)?;
        let texts: Vec<_> = cases.iter().map(CaseText::read).try_collect()?;
        Ok(Self {
            cases: cases.into_iter().zip(texts).collect(),
            comparison: tolerance.map(Comparison::within).unwrap_or_default(),
            must_be_solved: path.is_dir(),
        })
    }

    /// Fails on the first difference, and otherwise says what was checked.
    pub fn check(&self, request: &Request, bundled: &Path) -> Result<String> {
        let program = |executable: &Path| {
            let secrets = runner::case_secrets(self.cases.iter().map(|it| &it.0));
            Program::new(executable).hiding(secrets)
        };
        let variables = request.variables_of_original()?.into_iter();
        let original = variables.fold(program(&request.build_original()?), |it, (name, value)| {
            it.env(name, value)
        });
        let bundled = program(bundled);
        let mut answered = 0;
        for (case, text) in &self.cases {
            let is_answered = self.check_case(case, text, &original, &bundled);
            answered +=
                usize::from(is_answered.with_context(|| format!("on {}", case.input.display()))?);
        }
        let count = self.cases.len();
        let inputs = if count == 1 { "input" } else { "inputs" };
        let answers = match answered {
            0 => "no expected output (.out or .ans) was matched".to_owned(),
            _ => format!("the expected output on {answered} of them"),
        };
        Ok(format!(
            "checked {count} {inputs}: the same as cargo's build on each, and {answers}"
        ))
    }

    /// Whether the case has an answer, which the bundle gave.
    fn check_case(
        &self,
        case: &CaseFiles,
        text: &CaseText,
        original: &Program,
        bundled: &Program,
    ) -> Result<bool> {
        let (expected_status, expected) = run(original, &text.input).context("cargo's build")?;
        let (status, output) = run(bundled, &text.input).context("the bundle")?;
        same_lines(&expected, &output)?;
        ensure!(
            status == expected_status,
            "cargo's build ends with {expected_status} and the bundle with {status}"
        );
        ensure!(
            status.success() || !self.must_be_solved,
            "it ends with {status}, as cargo's build does"
        );
        let (Some(file), Some(answer)) = (&case.answer, &text.answer) else {
            return Ok(false);
        };
        let Some(difference) = self.comparison.first_difference(answer, &output) else {
            return Ok(true);
        };
        let complaint = format!("wrong answer, against {}: {difference}", file.display());
        ensure!(
            !self.must_be_solved,
            "{complaint}\n  help: cargo's build prints the same; if numbers may differ a little, pass --tolerance"
        );
        warn([complaint]);
        Ok(false)
    }
}

fn same_lines(expected: &[u8], output: &[u8]) -> Result<()> {
    let is_line_end = |byte: &u8| *byte == b'\n';
    let mut lines = expected
        .split_inclusive(is_line_end)
        .zip_longest(output.split_inclusive(is_line_end));
    let differs = |pair: &EitherOrBoth<&[u8]>| pair.as_ref().left() != pair.as_ref().right();
    let Some((index, pair)) = lines.find_position(differs) else {
        return Ok(());
    };
    let (expected, found) = pair.left_and_right();
    bail!(
        "line {} of the output differs\n  cargo's build: {}\n  the bundle:    {}\n  \
         help: unless the program is random or a warning above explains it, the fault is probably the bundler's",
        index + 1,
        shown(expected),
        shown(found)
    )
}

fn shown(line: Option<&[u8]>) -> String {
    line.map_or("(no such line)".to_owned(), |line| {
        format!(
            "{:?}",
            String::from_utf8_lossy(&line[..line.len().min(200)])
        )
    })
}

fn run(program: &Program, input: &[u8]) -> Result<(ExitStatus, Vec<u8>)> {
    let limits = Limits::of_statement(30, 4096).with_output_mib(256);
    let mut copy = tempfile::NamedTempFile::new()?;
    copy.write_all(input)?;
    let captured = runner::capture(program, Some(copy.path()), limits)?;
    let status = captured.status.context(captured.report.outcome.reason)?;
    Ok((status, captured.output))
}
