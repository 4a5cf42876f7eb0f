
fn install(shown: LevelFilter) -> Result<(), log::SetLoggerError> {
    log::SHOWN.set(shown).map_err(|_| log::SetLoggerError(()))
}
