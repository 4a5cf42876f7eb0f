//! The one form of every refusal and warning: a place, a problem and its remedies.

use std::fmt::{self, Display};

use cargo_metadata::semver::Version;
use itertools::Itertools;

use crate::origin::Origin;

/// Why a program is refused, or what to beware of in its bundle.
///
/// Its text gives the place, the problem and the edits that would help. The other remedies change
/// how the bundler is called, so only a front end can word them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Diagnostic {
    /// Where the cause is written, if it is in a file.
    pub place: Option<Origin>,
    /// What is wrong.
    pub problem: String,
    /// What else bears on it.
    pub notes: Vec<Diagnostic>,
    /// What the user can do, the most promising first.
    pub remedies: Vec<Remedy>,
}

/// One thing that the user can do about a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Remedy {
    /// Change the project as this says.
    Edit(String),
    /// Say where the manifest is.
    NameManifest,
    /// Say which package is meant.
    NamePackage,
    /// Write the bundle to another folder.
    WriteElsewhere,
    /// Ask why an item is kept, starting from the largest of these.
    AskWhy(Vec<CrateSize>),
    /// Minify the libraries.
    Minify,
    /// Give the judge's real limit and crates.
    DescribeSite,
    /// Leave some crate that the problem lies in to a judge that has it.
    NameProvidingSite,
    /// Leave this registry crate, which the problem lies in, to a judge that has it.
    LeaveToSite {
        /// The package's name.
        package: String,
        /// The project's version of it.
        version: Version,
        /// The known sites that provide it.
        sites: Vec<String>,
    },
    /// Inline even the crates that the site provides.
    InlineSiteCrates,
    /// Compare the bundle with cargo's build on samples.
    CompareWithCargo,
    /// Have the bundle written without compiling it, and mend it by hand.
    SkipVerification,
    /// Accept that the bundle may behave differently from cargo's build.
    AllowDifferences,
    /// Say whether the cfgs and variables of cargo's configuration go into the bundle.
    DecideCargoConfig,
}

/// How much of a bundle one crate takes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CrateSize {
    /// The bytes of all its modules.
    pub bytes: usize,
    /// Its name.
    pub name: String,
    /// The bytes and path of each module, the largest first.
    pub modules: Vec<(usize, String)>,
}

impl Diagnostic {
    /// A problem with no place.
    pub fn new(problem: impl Display) -> Self {
        Self {
            place: None,
            problem: format!("{problem:#}"),
            notes: Vec::new(),
            remedies: Vec::new(),
        }
    }

    /// The first of `all`, with the next few as its notes.
    pub fn first_of(all: Vec<Self>) -> Option<Self> {
        const MAX_NOTES: usize = 3;
        let mut all = all.into_iter().unique();
        let mut first = all.next()?;
        for mut note in all.take(MAX_NOTES) {
            note.remedies.retain(|it| !first.remedies.contains(it));
            first.notes.push(note);
        }
        Some(first)
    }

    /// Gives it a place.
    #[must_use]
    pub fn at(self, place: Origin) -> Self {
        let place = Some(place);
        Self { place, ..self }
    }

    /// Adds a remedy.
    #[must_use]
    pub fn with(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    /// Adds a change to the project as a remedy.
    #[must_use]
    pub fn with_edit(self, edit: impl Display) -> Self {
        self.with(Remedy::Edit(edit.to_string()))
    }
}

/// Keeps the diagnostic that an error is; any other failure becomes one with no place.
impl From<anyhow::Error> for Diagnostic {
    fn from(error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(Self::new)
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.problem)?;
        for note in &self.notes {
            write!(f, "\n  note: {note}")?;
        }
        for remedy in &self.remedies {
            if let Remedy::Edit(edit) = remedy {
                write!(f, "\n  help: {edit}")?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}
