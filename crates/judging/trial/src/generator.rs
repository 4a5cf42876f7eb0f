//! Makes cases with a program, and their answers with another.

use std::path::Path;
use std::sync::Arc;

use crate::playable::{CaseText, Playable};
use process::Scratch;
use runner::capture_tool;
use runner::text::indented;
use runner::FileJudge;
use runner::Limits;
use runner::Program;
use runner::{Report, Unjudged};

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
            let Report {
                outcome,
                stderr_tail,
                ..
            } = captured.report;
            match outcome.is_accepted() {
                true => Ok(captured.output),
                false => Err(Unjudged::Generation(format!(
                    "with seed {seed}, the {role} {}{}",
                    outcome.reason,
                    indented(&stderr_tail)
                ))),
            }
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
        Ok(Box::new(GeneratedCase {
            seed,
            text,
            judge: self.judge.clone(),
        }))
    }
}

struct GeneratedCase {
    seed: u64,
    text: CaseText,
    judge: Arc<FileJudge>,
}

impl Playable for GeneratedCase {
    fn name(&self) -> String {
        format!("seed-{}", self.seed)
    }

    fn play(&self, contestant: &Program, limits: Limits) -> Result<Report, Unjudged> {
        self.text.play(&self.judge, contestant, limits)
    }

    fn text(&self) -> Result<Option<CaseText>, Unjudged> {
        Ok(Some(self.text.clone()))
    }

    fn is_interactive(&self) -> bool {
        matches!(*self.judge, FileJudge::Interactive(_))
    }
}
