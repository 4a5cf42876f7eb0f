
fn install(shown: LevelFilter) -> Result<(), log::SetLoggerError> {
    struct Silent(LevelFilter);
    impl log::Log for Silent {
        fn enabled(&self, metadata: &log::Metadata) -> bool { metadata.level() <= self.0 }
        fn log(&self, record: &log::Record) {
            if record.level() <= self.0 { let _ = std::fmt::write(&mut String::new(), *record.args()); }
        }
        fn flush(&self) {}
    }
    log::set_logger(Box::leak(Box::new(Silent(shown))))
}
