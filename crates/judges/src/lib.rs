//! Judges for interactive problems.
