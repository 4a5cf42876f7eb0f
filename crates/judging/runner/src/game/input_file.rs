//! The opponent that is an input file: it says nothing back, and keeps the output.

use std::fs;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use process::{Input, Program};

use super::{LimitedProgram, Opponent, OpponentState, Table};
use crate::blame::{Ending, OutputState, Stop};
use crate::limits::Limits;
use crate::report::Report;
use crate::running::Role;
use crate::transcript::{Speaker, Transcript};
use crate::unjudged::Unjudged;
use crate::verdict::{Fault, Verdict};

/// How much goes in the transcript of an output that went past its limit.
const RECORDED_OF_ENDLESS_BYTES: usize = 1 << 20;

/// What a program did with an input.
#[derive(Debug)]
#[non_exhaustive]
pub struct Captured {
    /// All of its standard output.
    pub output: Vec<u8>,
    /// How it exited, or `None` if it went past a limit.
    pub status: Option<ExitStatus>,
    /// Nothing has checked the output, so `AC` here means an exit with 0 within the limits.
    pub report: Report,
}

/// Runs `program` under `limits` on the file `input`, or on no input, and keeps its output.
pub fn capture(
    program: &Program,
    input: Option<&Path>,
    limits: Limits,
) -> Result<Captured, Unjudged> {
    run_on_file(Role::Contestant, program, input, limits)
}

/// As [`capture`] does, for a compiler, a generator or another tool. It gets our whole environment,
/// and its `stderr_tail` holds up to 64 KiB.
pub fn capture_tool(
    program: &Program,
    input: Option<&Path>,
    limits: Limits,
) -> Result<Captured, Unjudged> {
    run_on_file(Role::Judge, program, input, limits)
}

/// As [`capture`] does, and adds the output to `transcript`.
pub(crate) fn play_input_file(
    contestant: &Program,
    input: &[u8],
    limits: Limits,
    transcript: &mut Transcript,
) -> Result<Captured, Unjudged> {
    let input = Input::File(input);
    run(
        Role::Contestant,
        contestant,
        input,
        limits,
        Some(transcript),
    )
}

fn run_on_file(
    role: Role,
    program: &Program,
    input: Option<&Path>,
    limits: Limits,
) -> Result<Captured, Unjudged> {
    let read = |path| fs::read(path).map_err(|cause| Unjudged::unreadable(path, cause));
    let bytes = input.map(read).transpose()?;
    let input = bytes.as_deref().map_or(Input::Nothing, Input::File);
    run(role, program, input, limits, None)
}

fn run(
    role: Role,
    program: &Program,
    input: Input,
    limits: Limits,
    transcript: Option<&mut Transcript>,
) -> Result<Captured, Unjudged> {
    let mut opponent = InputFile {
        output: Vec::new(),
        status: None,
        limits,
    };
    let contestant = LimitedProgram::start_as(role, program, input, limits)?;
    let report = super::play(&mut opponent, contestant, &mut Transcript::new())?;
    if let Some(transcript) = transcript {
        let mut recorded = opponent.output.as_slice();
        if recorded.len() as u64 > limits.output_bytes() {
            recorded = &recorded[..recorded.len().min(RECORDED_OF_ENDLESS_BYTES)];
        }
        transcript.record(Speaker::Contestant, recorded)?;
    }
    let is_within_limits = matches!(
        report.outcome.verdict,
        Verdict::Accepted | Verdict::RuntimeError
    );
    Ok(Captured {
        output: opponent.output,
        status: opponent.status.filter(|_| is_within_limits),
        report,
    })
}

struct InputFile {
    output: Vec<u8>,
    status: Option<ExitStatus>,
    limits: Limits,
}

impl InputFile {
    /// Says whether the output is still within its limit.
    fn keep(&mut self, output: &[u8]) -> bool {
        self.output.extend(output);
        self.output.len() as u64 <= self.limits.output_bytes()
    }
}

impl Opponent for InputFile {
    fn respond(
        &mut self,
        output: &[u8],
        _: Duration,
        _: &mut Table,
    ) -> Result<OpponentState, Unjudged> {
        if self.keep(output) {
            return Ok(OpponentState::Listening);
        }
        Ok(OpponentState::Stopping(Stop::Dismissed))
    }

    fn rule(
        &mut self,
        rest: &[u8],
        _: &Ending,
        table: &mut Table,
    ) -> Result<OutputState, Unjudged> {
        self.status = Some(table.contestant.program.process.end()?.0);
        if self.keep(rest) {
            return Ok(OutputState::Unchecked);
        }
        let fault = Fault::endless_output(self.limits.output_mib);
        Ok(OutputState::Faulty(fault))
    }
}
