//! Number theory on `u64`.
