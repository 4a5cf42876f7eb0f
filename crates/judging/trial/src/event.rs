//! What a trial tells as it goes.

use std::io;

use runner::{CaseText, Report, Unjudged};

use crate::archive::Saved;
use crate::summary::Summary;

/// Takes events as they come. An error, such as a closed pipe, ends the run.
pub type Sink<'a, E = Event> = &'a mut dyn FnMut(E) -> io::Result<()>;

/// A step of a [`Trial`](crate::Trial).
#[derive(Debug)]
pub enum Event {
    /// The cases with these names are played next.
    Listed(Vec<String>),
    /// Up to this many random cases are played next.
    Stressing(u64),
    /// One more case is tried in the search for a smaller failure.
    Shrinking,
    /// A game has its verdict.
    Played(Box<Game<Report>>),
    /// A game has none.
    Unjudged(Box<Game<Unjudged>>),
    /// A random case could not be made.
    Unmade(Unjudged),
    /// The trial is over.
    Finished(Summary),
}

/// A case and what came of it. Its files have been saved already, so a failing sink loses none.
#[derive(Debug)]
pub struct Game<R> {
    /// The case's name.
    pub name: String,
    /// Where the case came from.
    pub origin: Origin,
    /// Whether the contestant got replies, rather than the case itself.
    pub is_interactive: bool,
    /// What the case holds, unless it was won or cannot be read.
    pub text: Option<CaseText>,
    /// The report, or why there is none.
    pub result: R,
    /// Where it was saved, if that was tried.
    pub saved: Option<io::Result<Saved>>,
}

/// Where a case came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It has this place among those of [`Event::Listed`].
    Listed(usize),
    /// A stress test made it.
    Random,
    /// A stress test made it, and a smaller case with the same verdict follows.
    RandomBeforeShrunk,
    /// It is that smaller case, which the totals leave out.
    Shrunk,
}
