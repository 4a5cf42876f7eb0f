//! One case of any problem, and the ways to play it.

use std::fmt::{self, Debug, Display};
use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use runner::{Limits, Outcome, Program, Report, Unjudged};

use super::Secret;
use crate::dialogue::{in_memory, serve, Parser};

/// A legal case of some problem. It displays as a case file.
#[derive(Clone)]
pub struct Case {
    name: String,
    secret: Arc<dyn AnySecret>,
}

impl Case {
    pub(crate) fn new(name: String, secret: impl Secret) -> Self {
        Self {
            name,
            secret: Arc::new(secret),
        }
    }

    /// The name that reports give this case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Plays a closure, which gets the judge's output and input, on this thread.
    ///
    /// An `Err` from it counts as a crash. A read that could never return fails, and makes the
    /// verdict `ILE`. Time and memory are not limited.
    pub fn play<E: Display>(
        &self,
        contestant: impl FnOnce(&mut dyn BufRead, &mut dyn Write) -> Result<(), E>,
    ) -> Outcome {
        in_memory::play(self.parser(), contestant)
    }

    /// Plays a program under `limits`, and ends every process that it starts.
    ///
    /// On Unix, a signal that would end this process, such as Ctrl-C, ends the program first.
    pub fn run(&self, program: &Program, limits: Limits) -> Result<Report, Unjudged> {
        log::debug!("playing {} on {}", program, self.name);
        runner::play_embedded(self.parser(), program, limits)
    }

    /// Plays whoever writes `input` and reads `output`.
    ///
    /// After a right answer it waits up to `linger` for `input` to end, to catch further output.
    /// It drops `output` first, for a contestant that reads to the end.
    /// Each stream gets a thread, which lives on while that stream blocks.
    pub fn serve(
        &self,
        input: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
        linger: Duration,
    ) -> io::Result<Outcome> {
        serve::serve(self.parser(), input, output, linger)
    }

    /// Legal cases that are strictly simpler than this one, the boldest cuts first. Following them
    /// for as long as a contestant fails leads to a small failing case.
    pub fn simpler(&self) -> Vec<Case> {
        self.secret.simpler_cases(&self.name)
    }

    pub(crate) fn parser(&self) -> Parser<'_> {
        self.secret.start()
    }
}

impl Display for Case {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.secret)
    }
}

impl Debug for Case {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {:?}", self.name, self.to_string())
    }
}

/// The part of [`Secret`] that works without knowing the problem.
trait AnySecret: Display + Send + Sync {
    fn start(&self) -> Parser<'_>;
    fn simpler_cases(&self, name: &str) -> Vec<Case>;
}

impl<S: Secret> AnySecret for S {
    fn start(&self) -> Parser<'_> {
        Parser::new(self)
    }

    fn simpler_cases(&self, name: &str) -> Vec<Case> {
        self.simpler()
            .into_iter()
            .map(|secret| Case::new(name.to_owned(), secret))
            .collect()
    }
}
