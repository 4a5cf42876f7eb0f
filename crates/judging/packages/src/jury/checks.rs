//! Checks the package's own files: the inputs by their validators, and the validators by their tests.

use anyhow::{Context, Result};
use itertools::Itertools;
use package_formats::{Case, Severity, Topic, ValidatorTest};
use process::Scratch;
use runner::text::{self, indented, printable_lines, shown};
use runner::{CaseFiles, CaseText, Limits, Outcome, Program, Style, Unjudged, JUDGE_MEMORY_MIB};
use toolchains::CompileError;

use super::teller::Relay;
use super::twins::identity;
use super::Jury;
use crate::event::Event;

const LIMITS: Limits = Limits::of_statement(60, JUDGE_MEMORY_MIB);
/// Of each validator's refusals, only so many are told in full.
const TOLD_REFUSALS: usize = 5;
const SHOWN_LINES: usize = 5;
const SHOWN_LINE_CHARS: usize = 200;

struct InputValidator<'a> {
    /// Its place among the package's.
    index: usize,
    path: &'a str,
    program: Program,
}

pub struct Checks<'a> {
    pub jury: &'a Jury,
    pub relay: &'a Relay,
}

impl<'a> Checks<'a> {
    pub fn run(&self) -> Result<()> {
        let validators = self.input_validators()?;
        for validator in &validators {
            self.check_inputs(validator)?;
        }
        let validation = &self.jury.package.validation;
        let has_all = validators.len() == validation.input_validators.len();
        self.jury
            .all(&validation.tests, |test| match &test.output {
                Some(output) => self.test_output(test, &text::read(output)?),
                None => self.test_input(test, &validators, has_all),
            })?;
        Ok(())
    }

    /// Those that can be run.
    fn input_validators(&self) -> Result<Vec<InputValidator<'a>>> {
        let (jury, sources) = (self.jury, &self.jury.package.validation.input_validators);
        if sources.is_empty() {
            self.remark(
                Severity::LeftOut,
                "the inputs, since there is no input validator",
            )?;
        }
        let built = jury.all(sources.iter().enumerate(), |(index, (path, source))| {
            self.relay.tell(Event::Running(path.clone()))?;
            let (severity, error) = match jury.builder.with_own_files(source, JUDGE_MEMORY_MIB) {
                Ok(program) => {
                    return Ok(Some(InputValidator {
                        index,
                        path,
                        program,
                    }))
                }
                Err(error @ (CompileError::Rejected(_) | CompileError::OverLimit(_))) => {
                    (Severity::Broken, error)
                }
                Err(error @ (CompileError::Interrupted | CompileError::System(_))) => {
                    return Err(error).context(shown(path))
                }
                Err(error) => (Severity::LeftOut, error),
            };
            self.remark(
                severity,
                format!("the input validator {}: {error}", shown(path)),
            )?;
            Ok(None)
        })?;
        Ok(built.into_iter().flatten().collect())
    }

    fn check_inputs(&self, validator: &InputValidator) -> Result<()> {
        let cases = self.jury.package.cases.iter().zip(&self.jury.files);
        let distinct = cases.unique_by(|(case, files)| {
            let flags = &case.input_validator_flags[validator.index];
            (identity(&files.input), case.files.clone(), flags)
        });
        let refusals = self.jury.all(distinct, |(case, files)| {
            self.refusal(validator, case, files)
        })?;
        let mut refusals = refusals.into_iter().flatten();
        for refusal in refusals.by_ref().take(TOLD_REFUSALS) {
            self.remark(Severity::Broken, refusal)?;
        }
        match refusals.count() {
            0 => Ok(()),
            more => {
                let path = shown(validator.path);
                self.remark(
                    Severity::Broken,
                    format!("{path} refuses {more} more inputs"),
                )
            }
        }
    }

    /// How `validator` refuses the case's input, if it does.
    fn refusal(
        &self,
        validator: &InputValidator,
        case: &Case,
        files: &CaseFiles,
    ) -> Result<Option<String>> {
        self.relay.tell(Event::Running(validator.path.to_owned()))?;
        let mut program =
            (validator.program.clone()).args(&case.input_validator_flags[validator.index]);
        if let Some(folder) = &case.files {
            program = program.with_files_of(folder);
        }
        let files = CaseFiles {
            input: files.input.clone(),
            answer: None,
        };
        let scratch = Scratch::new()?;
        let input = scratch.write("input", &CaseText::read(&files)?.input)?;
        let run = runner::capture_tool(&program, Some(&input), LIMITS)?;
        let valid = match self.jury.package.format.style() {
            Style::Kattis => 42,
            _ => 0,
        };
        let ending = match run.status.and_then(|status| status.code()) {
            Some(code) if code == valid => return Ok(None),
            Some(code) => format!("exit code {code}, not {valid}"),
            None => run.report.outcome.reason,
        };
        let printed = printable_lines(&run.output, SHOWN_LINE_CHARS);
        let said = printed
            .iter()
            .chain(&run.report.stderr_tail)
            .tail(SHOWN_LINES);
        let (path, name) = (shown(validator.path), shown(&case.name));
        Ok(Some(format!(
            "{path} does not accept the input {name}: {ending}{}",
            indented(said)
        )))
    }

    fn test_input(
        &self,
        test: &ValidatorTest,
        validators: &[InputValidator],
        has_all: bool,
    ) -> Result<()> {
        let files = files_of(test);
        let mut refusals = validators
            .iter()
            .map(|it| self.refusal(it, &test.case, &files));
        let refusal = refusals.find_map(Result::transpose).transpose()?;
        let name = shown(&test.case.name);
        match (refusal, test.is_valid) {
            (Some(refusal), true) => self.remark(Severity::Broken, refusal),
            (None, false) if has_all => {
                let text = format!("no input validator refuses {name}, which should be invalid");
                self.remark(Severity::Broken, text)
            }
            // The validator that could refuse it is left out, as the summary says.
            _ => Ok(()),
        }
    }

    fn test_output(&self, test: &ValidatorTest, output: &[u8]) -> Result<()> {
        let jury = self.jury;
        let output = text::with_plain_line_ends(output.to_vec());
        let limits = jury.limits(LIMITS.cpu_time);
        // In Polygon, the tests are the checker's alone.
        let judged = match (&jury.checker, &jury.interactor) {
            (Some(checker), Some(_)) => checker.judge_output(&files_of(test), &output, limits),
            _ => jury
                .judge(&test.case)
                .judge_output(&files_of(test), &output, limits),
        };
        let problem = match verdict_or_failure(judged)? {
            Ok(outcome) if outcome.is_accepted() == test.is_valid => return Ok(()),
            Ok(outcome) if test.is_valid => format!("is refused: {}", outcome.reason),
            Ok(_) => "is accepted, but should be wrong".to_owned(),
            Err(failure) => format!("cannot be judged: {failure}"),
        };
        let name = shown(&test.case.name);
        self.remark(
            Severity::Broken,
            format!("the output given for {name} {problem}"),
        )
    }

    fn remark(&self, severity: Severity, text: impl Into<String>) -> Result<()> {
        self.relay
            .tell(Event::Remarked(severity.on(Topic::Audit, text)))
    }
}

fn files_of(test: &ValidatorTest) -> CaseFiles {
    CaseFiles {
        input: test.case.input.clone(),
        answer: test.case.answer.clone(),
    }
}

/// Sets a validator's own failure apart from those that end the run.
pub fn verdict_or_failure(judged: Result<Outcome, Unjudged>) -> Result<Result<Outcome, String>> {
    match judged {
        Ok(outcome) => Ok(Ok(outcome)),
        Err(Unjudged::Judge(failure)) => Ok(Err(failure.to_string())),
        Err(other) => Err(other.into()),
    }
}
