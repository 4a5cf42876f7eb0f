//! Makes cases with a program, and their answers with another.

use std::path::Path;
use std::sync::Arc;

use process::Scratch;
use runner::text::indented;
use runner::{capture_tool, CaseText, FileJudge, Limits, Program, Unjudged};

use crate::playable::{MemoryCase, Playable};

/// A source of random cases for a [`FileJudge`].
pub struct Generator {
    /// Gets a seed as its last argument, and prints a case.
    pub program: Program,
    /// Reads a case and prints its answer.
    pub reference: Option<Program>,
    /// Judges the cases.
    pub judge: Arc<FileJudge>,
}

impl Generator {
    /// The case `seed-SEED`. Both programs get the time of a checker for a contestant with `limits`.
    pub fn case(&self, seed: u64, limits: Limits) -> Result<Box<dyn Playable>, Unjudged> {
        let output_of = |role, program: &Program, input: Option<&Path>| {
            let captured = capture_tool(program, input, limits.for_helper())?;
            let (outcome, stderr) = (captured.report.outcome, captured.report.stderr_tail);
            if outcome.is_accepted() {
                return Ok(captured.output);
            }
            let (reason, said) = (outcome.reason, indented(&stderr));
            Err(Unjudged::Generation {
                problem: format!("with seed {seed}, the {role} {reason}{said}"),
                remedy: captured.report.remedy,
            })
        };
        let input = output_of(
            "generator",
            &self.program.clone().args([seed.to_string()]),
            None,
        )?;
        let answer = self.reference.as_ref().map(|reference| {
            let scratch = Scratch::new()?;
            output_of(
                "reference",
                reference,
                Some(&scratch.write("case.in", &input)?),
            )
        });
        let text = CaseText {
            answer: answer.transpose()?,
            input,
        };
        Ok(Box::new(MemoryCase {
            name: format!("seed-{seed}"),
            text,
            judge: self.judge.clone(),
        }))
    }
}
