//! Stands in for `log` while no message could pass the filter that an unset `RUST_LOG` gives. The
//! macros that need more name an item that is missing, so that using them is noticed.

#[macro_export]
macro_rules! trace {
    (target: $target:expr, $($message:tt)+) => { if false { let _ = (&$target, format_args!($($message)+)); } };
    ($($message:tt)+) => { if false { let _ = format_args!($($message)+); } };
}

#[macro_export]
macro_rules! debug { ($($message:tt)+) => { $crate::trace!($($message)+) }; }

#[macro_export]
macro_rules! info { ($($message:tt)+) => { $crate::trace!($($message)+) }; }

#[macro_export]
macro_rules! warn { ($($message:tt)+) => { $crate::trace!($($message)+) }; }

#[macro_export]
macro_rules! error { ($($message:tt)+) => { $crate::missing() }; }

#[macro_export]
macro_rules! log { ($($message:tt)+) => { $crate::missing() }; }

#[macro_export]
macro_rules! log_enabled { ($($message:tt)+) => { $crate::missing() }; }
