//! The choices that a bundle is made with.

use std::path::PathBuf;

use project::cargo::{CargoConfig, Features};
use project::site::Site;
use project::{Diagnostic, Remedy};

/// How to bundle.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The rules that the bundle has to meet.
    pub site: Site,
    /// The features of the binary's package.
    pub features: Features,
    /// Whether to squeeze the libraries. The solution stays readable.
    pub minify: bool,
    /// The compiler to verify with. Otherwise it is the site's version if rustup has that, or else
    /// the project's.
    pub rustc: Option<PathBuf>,
    /// What becomes of the cfgs and variables in cargo's configuration. If this is not given, code
    /// that tests one of them is refused.
    pub cargo_config: Option<CargoConfig>,
    /// Whether code that may behave differently in the bundle gets a warning, and not a refusal.
    pub allows_differences: bool,
}

impl Options {
    /// `differences` as warnings if they are allowed, and otherwise as one refusal.
    pub(crate) fn admit(
        &self,
        differences: Vec<Diagnostic>,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        if self.allows_differences {
            return Ok(differences);
        }
        match Diagnostic::first_of(differences) {
            Some(refusal) => Err(refusal.with(Remedy::AllowDifferences)),
            None => Ok(Vec::new()),
        }
    }
}
