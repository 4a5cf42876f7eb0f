//! Stands in for `env_logger` beside the mute `log`.

pub fn init() {
    static LOGGER: std::sync::OnceLock<()> = std::sync::OnceLock::new();
    LOGGER.set(()).expect("the logger is set up twice");
}
