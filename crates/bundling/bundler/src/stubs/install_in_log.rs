
fn install(shown: LevelFilter, format: Format) -> Result<(), log::SetLoggerError> {
    struct Silent(LevelFilter, Format);
    impl log::Log for Silent {
        fn enabled(&self, metadata: &log::Metadata) -> bool { metadata.level() <= self.0 }
        fn log(&self, record: &log::Record) {
            if record.level() <= self.0 { self.1(record) }
        }
        fn flush(&self) {}
    }
    log::set_logger(Box::leak(Box::new(Silent(shown, format))))
}
