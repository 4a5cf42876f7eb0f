//! Line I/O and flushing for interactive problems.
