//! Runs a package's own grader, which makes a group's verdict and score of its members'.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use anyhow::{ensure, Context, Result};
use itertools::Itertools;
use package_formats::worth::points;
use process::Scratch;
use runner::text::{indented, quoted};
use runner::{Limits, Outcome, Program, Verdict};

const LIMITS: Limits = Limits::of_statement(60, runner::JUDGE_MEMORY_MIB);
/// A verdict is written with the first code that it has, and a code is read as its first verdict.
const CODES: [(&str, Verdict); 9] = [
    ("AC", Verdict::Accepted),
    ("WA", Verdict::WrongAnswer),
    ("WA", Verdict::PresentationError),
    ("RTE", Verdict::RuntimeError),
    ("RTE", Verdict::MemoryLimitExceeded),
    ("TLE", Verdict::TimeLimitExceeded),
    ("TLE", Verdict::IdlenessLimitExceeded),
    ("MLE", Verdict::MemoryLimitExceeded),
    ("OLE", Verdict::PresentationError),
];

/// The grader's arguments, and its input.
type Question = (Vec<String>, String);

#[derive(Debug)]
pub struct Grader {
    program: Program,
    /// Most submissions ask the same few questions.
    answers: Mutex<HashMap<Question, (Verdict, f64)>>,
}

impl Grader {
    pub fn new(program: Program) -> Self {
        let answers = Mutex::default();
        Self { program, answers }
    }

    pub fn grade(&self, flags: &[String], members: &[Outcome]) -> Result<(Verdict, f64)> {
        let line = |member: &Outcome| format!("{} {}\n", code(member.verdict), points(member));
        let question = (flags.to_vec(), members.iter().map(line).join(""));
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().get(&question).copied();
        let (verdict, score) = known.map_or_else(|| self.ask(&question), Ok)?;
        answers().insert(question, (verdict, score));
        // A member's own verdict says more than its code does.
        let mut verdicts = members.iter().map(|member| member.verdict);
        let finer = verdicts.find(|&it| code(it) == code(verdict));
        Ok((finer.unwrap_or(verdict), score))
    }

    fn ask(&self, (flags, input): &Question) -> Result<(Verdict, f64)> {
        let scratch = Scratch::new()?;
        let input = scratch.write("results", input.as_bytes())?;
        let run = runner::capture_tool(&self.program.clone().args(flags), Some(&input), LIMITS)?;
        let (outcome, said) = (&run.report.outcome, indented(&run.report.stderr_tail));
        ensure!(
            outcome.is_accepted(),
            "the grader fails: {}{said}",
            outcome.reason
        );
        parse(&String::from_utf8_lossy(&run.output)).with_context(|| {
            let printed = quoted(run.output.trim_ascii());
            format!("the grader printed {printed}, not a verdict and a score{said}")
        })
    }
}

fn code(verdict: Verdict) -> &'static str {
    let found = CODES.iter().find(|(_, it)| *it == verdict);
    found.expect("every verdict has a code").0
}

fn parse(output: &str) -> Option<(Verdict, f64)> {
    let (code, score) = output.split_whitespace().collect_tuple()?;
    let (_, verdict) = CODES.iter().find(|(it, _)| *it == code)?;
    match score.parse::<f64>() {
        Ok(score) if score.is_finite() => Some((*verdict, score)),
        _ => None,
    }
}
