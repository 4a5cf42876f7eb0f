//! What a user might change after a failure. The command line words it with its own flags.

use crate::external::Style;

/// A change of settings that may mend a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Give the judge more time.
    LongerJudgeTime,
    /// Call the judge in this style.
    UseStyle(Style),
    /// Call the judge in another style, or name the checker that goes with it.
    OtherStyle,
    /// Name a checker, or say that the interactor decides alone.
    NameChecker,
    /// Run the programs unconfined, as one seems to have been refused something.
    Unconfined,
}
