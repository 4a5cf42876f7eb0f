//! The ways in which a dialogue can fail.

use std::{fmt, io};

/// A failed read or send. It displays as one line that says what was expected.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input ended before the value began.
    EndOfInput {
        /// The caller's name for the value.
        expected: String,
    },
    /// The token is not of the type asked for, is not UTF-8, or is too long.
    Malformed {
        /// The caller's name for the value.
        expected: String,
        /// The start of the token.
        found: String,
    },
    /// The token is well formed, but outside the range asked for.
    OutOfRange {
        /// The caller's name for the value, with its range.
        expected: String,
        /// The start of the token.
        found: String,
    },
    /// The reader or the writer failed.
    Io(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EndOfInput { expected } => write!(f, "expected {expected}, but the input ended"),
            Self::Malformed { expected, found } => {
                write!(f, "expected {expected}, but found the malformed {found:?}")
            }
            Self::OutOfRange { expected, found } => {
                write!(f, "expected {expected}, but {found} is out of range")
            }
            Self::Io(error) => write!(f, "cannot talk to the judge: {error}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
