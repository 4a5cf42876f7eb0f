//! Why a solver gave up.

use std::fmt;

/// A fault of the judge, which leaves a solver with no honest answer. It displays as one line.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The judge's output ended early, was malformed or was out of range.
    Protocol(protocol::Error),
    /// No legal secret fits all the replies.
    Contradiction {
        /// The reply that ruled out the last possibility.
        reply: i64,
    },
    /// The judge reported that it had rejected a question.
    Rejected,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Protocol(error) => write!(f, "{error}"),
            Self::Contradiction { reply } => {
                write!(
                    f,
                    "no legal secret fits the replies, the last being {reply}"
                )
            }
            Self::Rejected => write!(f, "the judge replied -1: it rejected the question"),
        }
    }
}

impl std::error::Error for Error {}

impl From<protocol::Error> for Error {
    fn from(error: protocol::Error) -> Self {
        Self::Protocol(error)
    }
}
