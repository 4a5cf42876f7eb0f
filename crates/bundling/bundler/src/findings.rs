//! What the stages after pruning find wrong with the kept code.

use std::collections::BTreeSet;

use differences::PathSource;
use project::Diagnostic;

/// A stage notes what it finds and goes on. The pipeline alone decides what comes of it.
#[derive(Default)]
pub struct Findings {
    /// What cannot go into a bundle.
    pub refusals: Vec<Diagnostic>,
    /// What can, but may behave differently from cargo's build.
    pub differences: Vec<Diagnostic>,
    /// More such, if rustc confirms them.
    pub type_paths: Vec<(PathSource, Diagnostic)>,
    /// The macros, by name, that cause some differences only by staying macros. With their calls
    /// written out, the bundle may be exact.
    pub macros_to_write_out: BTreeSet<String>,
}

impl Findings {
    /// Fails if there is any refusal so far.
    pub fn raise_refusals(&self) -> Result<(), Diagnostic> {
        Diagnostic::first_of(self.refusals.clone()).map_or(Ok(()), Err)
    }
}
