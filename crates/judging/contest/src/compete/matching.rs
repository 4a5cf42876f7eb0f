//! A suite's `match`: how an output is held against the answer.

use std::path::Path;

use anyhow::{ensure, Result};
use runner::{Checker, Comparison, Confinement, Program, Spacing, Style};
use serde::Deserialize;

/// Turns testlib's arguments into the variables that a suite's command reads, and its exit code
/// into testlib's. A command that the shell cannot start is no verdict on the contestant.
const ADAPTER: &str = r#"
export INPUT=$4 ACTUAL_OUTPUT=$5
if [ "$3" = answered ]; then export EXPECTED_OUTPUT=$6; else unset EXPECTED_OUTPUT; fi
cd "$2" || exit 3
bash -c "$1"
case $? in 0) exit 0 ;; 126 | 127) exit 3 ;; *) exit 1 ;; esac
"#;

/// How a case of a suite is judged.
#[derive(Clone, Debug, PartialEq)]
pub enum Matching {
    /// By comparing the output with the answer.
    Comparison(Comparison),
    /// By a command for bash, which accepts by exiting with 0.
    Command(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Match {
    Exact,
    SplitWhitespace,
    Lines,
    Float {
        relative_error: Option<f64>,
        absolute_error: Option<f64>,
    },
    Checker {
        cmd: String,
        #[serde(rename = "shell")]
        _shell: Shell,
    },
}

#[derive(Deserialize)]
pub(super) enum Shell {
    Bash,
}

impl Match {
    pub fn checked(self) -> Result<Matching> {
        let mut comparison = Comparison::default();
        comparison.spacing = match self {
            Self::Checker { cmd, .. } => return Ok(Matching::Command(cmd)),
            Self::Exact => Spacing::Exact,
            Self::SplitWhitespace => Spacing::Tokens,
            Self::Lines => Spacing::Lines,
            Self::Float {
                relative_error,
                absolute_error,
            } => {
                let errors = [relative_error, absolute_error].map(Option::unwrap_or_default);
                ensure!(
                    errors.iter().all(|it| (0.0..f64::INFINITY).contains(it)),
                    "the errors of `Float` are numbers that are not negative"
                );
                [comparison.relative_tolerance, comparison.absolute_tolerance] = errors.map(Some);
                comparison.is_relative_to_output = true;
                Spacing::TokensByLine
            }
        };
        Ok(Matching::Comparison(comparison))
    }
}

/// The checker of a [`Matching::Command`], which starts in `folder`, for a case that may have no answer.
pub fn bash_checker(
    command: &str,
    has_answer: bool,
    folder: &Path,
    confinement: Confinement,
) -> Checker {
    let answered = if has_answer { "answered" } else { "unanswered" };
    let bash = Program::new("bash").args(["-c", ADAPTER, "bash", command]);
    let bash = bash.args([folder]).args([answered]).in_fresh_folder();
    Checker::program(bash.confined(confinement), Style::Testlib)
}
