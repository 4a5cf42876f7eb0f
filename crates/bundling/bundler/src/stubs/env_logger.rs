//! Stands in for `env_logger`. It sets the level that the real crate would, and writes nothing.

use log::LevelFilter;

pub const DEFAULT_FILTER_ENV: &str = "RUST_LOG";

pub fn init() { builder().init() }

pub fn try_init() -> Result<(), log::SetLoggerError> { builder().try_init() }

pub fn init_from_env(env: impl Into<Env>) { Builder::from_env(env).init() }

pub fn try_init_from_env(env: impl Into<Env>) -> Result<(), log::SetLoggerError> { Builder::from_env(env).try_init() }

pub fn from_env(env: impl Into<Env>) -> Builder { Builder::from_env(env) }

pub fn builder() -> Builder { Builder::from_default_env() }

/// A module and not an enum, so that asking for the missing `Stdout` is noticed: logs that go there
/// are part of the program's output.
#[allow(non_snake_case, non_upper_case_globals)]
pub mod Target {
    pub const Stderr: () = ();
}

pub mod fmt {
    pub use super::{Target, TimestampPrecision, WriteStyle};

    pub struct Formatter;

    impl Formatter {
        pub fn timestamp(&self) -> u8 { 0 }
        pub fn timestamp_seconds(&self) -> u8 { 0 }
        pub fn timestamp_millis(&self) -> u8 { 0 }
        pub fn timestamp_micros(&self) -> u8 { 0 }
        pub fn timestamp_nanos(&self) -> u8 { 0 }
    }

    impl std::io::Write for Formatter {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> { Ok(bytes.len()) }
        fn flush(&mut self) -> std::io::Result<()> { Ok(()) }
    }
}

pub enum TimestampPrecision {
    Seconds,
    Millis,
    Micros,
    Nanos,
}

pub enum WriteStyle {
    Auto,
    Always,
    Never,
}

/// The variable that holds the filters, and the filters for when it is not set.
pub struct Env(String, String);

impl Default for Env {
    fn default() -> Self { DEFAULT_FILTER_ENV.into() }
}

impl<T: Into<String>> From<T> for Env {
    fn from(variable: T) -> Self { Self(variable.into(), String::new()) }
}

impl Env {
    pub fn new() -> Self { Self::default() }
    pub fn filter(self, variable: impl Into<String>) -> Self { Self(variable.into(), String::new()) }
    pub fn filter_or(self, variable: impl Into<String>, default: impl Into<String>) -> Self { Self(variable.into(), default.into()) }
    pub fn default_filter_or(self, default: impl Into<String>) -> Self { self.filter_or(DEFAULT_FILTER_ENV, default) }
    pub fn write_style(self, _: impl Into<String>) -> Self { self }
    pub fn write_style_or(self, _: impl Into<String>, _: impl Into<String>) -> Self { self }
    pub fn default_write_style_or(self, _: impl Into<String>) -> Self { self }
}

/// The level of each module; `None` stands for the others.
#[derive(Default)]
pub struct Builder(std::collections::BTreeMap<Option<String>, LevelFilter>, Option<Format>);

type Format = Box<dyn Fn(&log::Record) + Send + Sync>;

impl Builder {
    pub fn new() -> Self { Self::default() }
    pub fn from_default_env() -> Self { std::mem::take(Self::default().parse_default_env()) }
    pub fn from_env(env: impl Into<Env>) -> Self { std::mem::take(Self::default().parse_env(env)) }
    pub fn parse_default_env(&mut self) -> &mut Self { self.parse_filters(&std::env::var(DEFAULT_FILTER_ENV).unwrap_or_default()) }
    pub fn parse_env(&mut self, env: impl Into<Env>) -> &mut Self {
        let Env(variable, default) = env.into();
        self.parse_filters(&std::env::var(variable).unwrap_or(default))
    }
    pub fn parse_filters(&mut self, filters: &str) -> &mut Self {
        for filter in filters.split('/').next().unwrap_or("").split(',').map(str::trim).filter(|it| !it.is_empty()) {
            let (module, level) = filter.split_once('=').unwrap_or((filter, ""));
            self.0.extend(match (filter.parse(), level.trim()) {
                (Ok(level), _) => Some((None, level)),
                (_, "") => Some((Some(module.into()), LevelFilter::Trace)),
                (_, level) => level.parse().ok().map(|level| (Some(module.into()), level)),
            });
        }
        self
    }
    pub fn parse_write_style(&mut self, _: &str) -> &mut Self { self }
    pub fn filter(&mut self, module: Option<&str>, level: LevelFilter) -> &mut Self {
        self.0.insert(module.map(String::from), level);
        self
    }
    pub fn filter_level(&mut self, level: LevelFilter) -> &mut Self { self.filter(None, level) }
    pub fn filter_module(&mut self, module: &str, level: LevelFilter) -> &mut Self { self.filter(Some(module), level) }
    pub fn format<F>(&mut self, format: F) -> &mut Self
    where
        F: Fn(&mut fmt::Formatter, &log::Record) -> std::io::Result<()> + Send + Sync + 'static,
    {
        self.1 = Some(Box::new(move |record| drop(format(&mut fmt::Formatter, record))));
        self
    }
    pub fn format_level(&mut self, _: bool) -> &mut Self { self }
    pub fn format_module_path(&mut self, _: bool) -> &mut Self { self }
    pub fn format_target(&mut self, _: bool) -> &mut Self { self }
    pub fn format_timestamp(&mut self, _: Option<TimestampPrecision>) -> &mut Self { self }
    pub fn format_indent(&mut self, _: Option<usize>) -> &mut Self { self }
    pub fn format_suffix(&mut self, _: &str) -> &mut Self { self }
    pub fn format_file(&mut self, _: bool) -> &mut Self { self }
    pub fn format_line_number(&mut self, _: bool) -> &mut Self { self }
    pub fn format_source_path(&mut self, _: bool) -> &mut Self { self }
    pub fn default_format(&mut self) -> &mut Self {
        self.1 = None;
        self
    }
    pub fn format_timestamp_secs(&mut self) -> &mut Self { self }
    pub fn format_timestamp_millis(&mut self) -> &mut Self { self }
    pub fn format_timestamp_micros(&mut self) -> &mut Self { self }
    pub fn format_timestamp_nanos(&mut self) -> &mut Self { self }
    pub fn is_test(&mut self, _: bool) -> &mut Self { self }
    pub fn target(&mut self, _: ()) -> &mut Self { self }
    pub fn write_style(&mut self, _: WriteStyle) -> &mut Self { self }
    pub fn init(&mut self) { self.try_init().expect("the logger is set up twice") }
    pub fn try_init(&mut self) -> Result<(), log::SetLoggerError> {
        let level = self.0.values().copied().max().unwrap_or(LevelFilter::Error);
        let plain: Format = Box::new(|record| { let _ = std::fmt::write(&mut String::new(), *record.args()); });
        install(level, self.1.take().unwrap_or(plain)).map(|()| log::set_max_level(level))
    }
}
