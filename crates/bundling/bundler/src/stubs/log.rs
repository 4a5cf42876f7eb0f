//! Stands in for `log`. A message is evaluated and formatted when the real crate would do so, and
//! then thrown away.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

#[macro_export]
macro_rules! log {
    (target: $target:expr, $level:expr, $($message:tt)+) => {{
        let level: $crate::Level = $level;
        if level <= $crate::max_level() && level <= $crate::STATIC_MAX_LEVEL {
            $crate::discard(format_args!($($message)+), level, &$target);
        }
    }};
    ($level:expr, $($message:tt)+) => { $crate::log!(target: "", $level, $($message)+) };
}

#[macro_export]
macro_rules! error {
    (target: $target:expr, $($message:tt)+) => { $crate::log!(target: $target, $crate::Level::Error, $($message)+) };
    ($($message:tt)+) => { $crate::log!($crate::Level::Error, $($message)+) };
}

#[macro_export]
macro_rules! warn {
    (target: $target:expr, $($message:tt)+) => { $crate::log!(target: $target, $crate::Level::Warn, $($message)+) };
    ($($message:tt)+) => { $crate::log!($crate::Level::Warn, $($message)+) };
}

#[macro_export]
macro_rules! info {
    (target: $target:expr, $($message:tt)+) => { $crate::log!(target: $target, $crate::Level::Info, $($message)+) };
    ($($message:tt)+) => { $crate::log!($crate::Level::Info, $($message)+) };
}

#[macro_export]
macro_rules! debug {
    (target: $target:expr, $($message:tt)+) => { $crate::log!(target: $target, $crate::Level::Debug, $($message)+) };
    ($($message:tt)+) => { $crate::log!($crate::Level::Debug, $($message)+) };
}

#[macro_export]
macro_rules! trace {
    (target: $target:expr, $($message:tt)+) => { $crate::log!(target: $target, $crate::Level::Trace, $($message)+) };
    ($($message:tt)+) => { $crate::log!($crate::Level::Trace, $($message)+) };
}

#[macro_export]
macro_rules! log_enabled {
    (target: $target:expr, $level:expr) => {{
        let level: $crate::Level = $level;
        level <= $crate::max_level() && level <= $crate::STATIC_MAX_LEVEL && $crate::is_shown(level, &$target)
    }};
    ($level:expr) => { $crate::log_enabled!(target: "", $level) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level { Error = 1, Warn, Info, Debug, Trace }

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LevelFilter { Off, Error, Warn, Info, Debug, Trace }

const LEVELS: [Level; 5] = { use Level::*; [Error, Warn, Info, Debug, Trace] };
const FILTERS: [LevelFilter; 6] = { use LevelFilter::*; [Off, Error, Warn, Info, Debug, Trace] };
const NAMES: [&str; 6] = ["OFF", "ERROR", "WARN", "INFO", "DEBUG", "TRACE"];

pub const STATIC_MAX_LEVEL: LevelFilter = FILTERS[[
    #[cfg(feature = "release_max_level_off")] 0,
    #[cfg(feature = "release_max_level_error")] 1,
    #[cfg(feature = "release_max_level_warn")] 2,
    #[cfg(feature = "release_max_level_info")] 3,
    #[cfg(feature = "release_max_level_debug")] 4,
    #[cfg(feature = "release_max_level_trace")] 5,
    #[cfg(feature = "max_level_off")] 0,
    #[cfg(feature = "max_level_error")] 1,
    #[cfg(feature = "max_level_warn")] 2,
    #[cfg(feature = "max_level_info")] 3,
    #[cfg(feature = "max_level_debug")] 4,
    5][0]];

static MAX_LEVEL: AtomicU8 = AtomicU8::new(0);
/// What the logger lets through and how it formats that, once there is one.
pub static LOGGER: std::sync::OnceLock<(LevelFilter, Box<dyn Fn(&Record) + Send + Sync>)> = std::sync::OnceLock::new();

pub fn max_level() -> LevelFilter { FILTERS[MAX_LEVEL.load(Relaxed) as usize] }

pub fn set_max_level(filter: LevelFilter) { MAX_LEVEL.store(filter as u8, Relaxed) }

pub fn is_shown(level: Level, _target: &str) -> bool { LOGGER.get().is_some_and(|it| level <= it.0) }

pub fn discard(message: std::fmt::Arguments, level: Level, target: &str) {
    if let (true, Some((_, format))) = (is_shown(level, target), LOGGER.get()) { format(&Record(message, level)) }
}

impl Level {
    pub fn max() -> Self { Self::Trace }
    pub fn iter() -> impl Iterator<Item = Self> { LEVELS.iter().copied() }
    pub fn as_str(&self) -> &'static str { NAMES[*self as usize] }
    pub fn to_level_filter(&self) -> LevelFilter { FILTERS[*self as usize] }
    pub fn increment_severity(&self) -> Self { LEVELS[(*self as usize).min(4)] }
    pub fn decrement_severity(&self) -> Self { LEVELS[(*self as usize).saturating_sub(2)] }
}

impl LevelFilter {
    pub fn max() -> Self { Self::Trace }
    pub fn iter() -> impl Iterator<Item = Self> { FILTERS.iter().copied() }
    pub fn as_str(&self) -> &'static str { NAMES[*self as usize] }
    pub fn to_level(&self) -> Option<Level> { Some(LEVELS[(*self as usize).checked_sub(1)?]) }
    pub fn increment_severity(&self) -> Self { FILTERS[(*self as usize + 1).min(5)] }
    pub fn decrement_severity(&self) -> Self { FILTERS[(*self as usize).saturating_sub(1)] }
}

macro_rules! level_traits {
    ($($level:ident in $all:ident beside $other:ident),*) => {$(
        impl PartialEq<$other> for $level {
            fn eq(&self, other: &$other) -> bool { *self as u8 == *other as u8 }
        }
        impl PartialOrd<$other> for $level {
            fn partial_cmp(&self, other: &$other) -> Option<std::cmp::Ordering> { (*self as u8).partial_cmp(&(*other as u8)) }
        }
        impl std::fmt::Display for $level {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.pad(NAMES[*self as usize]) }
        }
        impl std::str::FromStr for $level {
            type Err = ParseLevelError;
            fn from_str(name: &str) -> Result<Self, Self::Err> {
                $all.iter().copied().find(|&it| NAMES[it as usize].eq_ignore_ascii_case(name)).ok_or(ParseLevelError(()))
            }
        }
    )*};
}
level_traits!(Level in LEVELS beside LevelFilter, LevelFilter in FILTERS beside Level);

#[derive(Debug, PartialEq, Eq)]
pub struct ParseLevelError(());

impl std::error::Error for ParseLevelError {}

impl std::fmt::Display for ParseLevelError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("attempted to convert a string that doesn't match an existing log level")
    }
}

#[derive(Debug)]
pub struct SetLoggerError(pub ());

impl std::error::Error for SetLoggerError {}

impl std::fmt::Display for SetLoggerError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("attempted to set a logger after the logging system was already initialized")
    }
}

pub struct Record<'a>(std::fmt::Arguments<'a>, Level);

impl<'a> Record<'a> {
    pub fn args(&self) -> &std::fmt::Arguments<'a> { &self.0 }
    pub fn level(&self) -> Level { self.1 }
    pub fn target(&self) -> &'a str { "" }
    pub fn metadata(&self) -> &Self { self }
    pub fn module_path(&self) -> Option<&'a str> { None }
    pub fn module_path_static(&self) -> Option<&'static str> { None }
    pub fn file(&self) -> Option<&'a str> { None }
    pub fn file_static(&self) -> Option<&'static str> { None }
    pub fn line(&self) -> Option<u32> { None }
}
