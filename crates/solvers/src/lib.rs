//! Solutions to interactive problems.
