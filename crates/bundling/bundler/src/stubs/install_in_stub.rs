
fn install(shown: LevelFilter, format: Format) -> Result<(), log::SetLoggerError> {
    log::LOGGER.set((shown, format)).map_err(|_| log::SetLoggerError(()))
}
