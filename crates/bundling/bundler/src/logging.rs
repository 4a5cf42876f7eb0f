//! Swaps `log` and `env_logger` for stand-ins that write nothing, unless the program has a logger of
//! its own.

use program::resolve::Resolver;
use program::tree::Kind;
use project::cargo::{CrateId, Graph, Supply};
use prune::Kept;
use syntax::tokens::{anywhere, Shapes};

/// How much of logging a bundle holds. Each is tried in turn, the smallest first.
#[derive(Clone, Copy)]
pub enum Logging {
    /// For a program that only calls `env_logger::init()` and logs below the level of an error.
    Mute,
    /// Stand-ins that keep track of the level.
    Levels,
    /// The real `log`.
    Real,
}

const MUTE_LOG: &str = include_str!("stubs/mute_log.rs");
const MUTE_ENV_LOGGER: &str = include_str!("stubs/mute_env_logger.rs");
const LOG_STUB: &str = include_str!("stubs/log.rs");
const ENV_LOGGER_OVER_STUB: &str = concat!(
    include_str!("stubs/env_logger.rs"),
    include_str!("stubs/install_in_stub.rs")
);
const ENV_LOGGER_OVER_LOG: &str = concat!(
    include_str!("stubs/env_logger.rs"),
    include_str!("stubs/install_in_log.rs")
);

pub fn stub_out(graph: &mut Graph, logging: Logging) {
    let named = |name: &str| {
        let is_replaceable = |&id: &CrateId| {
            let krate = &graph[id];
            krate.package.name.as_str() == name
                && !krate.is_local()
                && matches!(krate.supply, Supply::Source | Supply::Stub(_))
        };
        graph.ids().filter(is_replaceable).collect::<Vec<_>>()
    };
    let (logs, loggers) = (named("log"), named("env_logger"));
    let has_key_values = |id: CrateId| graph[id].features.iter().any(|name| name.starts_with("kv"));
    // Of two versions of `log`, the older forwards to the newer.
    let can_stub_log = matches!(logs[..], [log] if !has_key_values(log));
    let (log, logger) = match logging {
        Logging::Mute if can_stub_log => (Supply::Stub(MUTE_LOG), MUTE_ENV_LOGGER),
        Logging::Levels if can_stub_log => (Supply::Stub(LOG_STUB), ENV_LOGGER_OVER_STUB),
        _ => (Supply::Source, ENV_LOGGER_OVER_LOG),
    };
    logs.into_iter().for_each(|id| graph.set_supply(id, log));
    loggers
        .into_iter()
        .for_each(|id| graph.set_supply(id, Supply::Stub(logger)));
}

/// What to try next, if `log` is a stand-in and the program needs more than that has.
pub fn outgrown(resolver: &Resolver, kept: &Kept) -> Option<Logging> {
    let (graph, words) = (resolver.graph, &resolver.tree.words);
    let supplied_by = |stub| {
        graph
            .ids()
            .filter(move |&id| graph[id].supply == Supply::Stub(stub))
    };
    let is_lacking = |stub| supplied_by(stub).any(|id| kept.unavailable.contains_key(&id));
    let is_mute = supplied_by(MUTE_LOG).next().is_some();
    let is_stubbed = is_mute || supplied_by(LOG_STUB).next().is_some();
    let installers = ["set_logger", "set_boxed_logger", "set_logger_racy"];
    if is_lacking(LOG_STUB) || is_stubbed && installers.iter().any(|&it| words.contains(it)) {
        return Some(Logging::Real);
    }
    // The program or cargo's configuration may set `RUST_LOG`.
    let may_have_filter =
        words.contains("set_var") || graph.config.variables_of_build().contains_key("RUST_LOG");
    let needs_levels = is_lacking(MUTE_LOG)
        || is_lacking(MUTE_ENV_LOGGER)
        || is_mute && (may_have_filter || has_logging_glob(resolver, kept));
    if needs_levels {
        Some(Logging::Levels)
    } else {
        None
    }
}

/// A name that is missing behind a glob looks like one of std's, so it would go unnoticed.
fn has_logging_glob(resolver: &Resolver, kept: &Kept) -> bool {
    let tree = resolver.tree;
    let mut code = tree
        .ids()
        .filter(|&id| kept.contains(id) || matches!(tree[id].kind, Kind::Use));
    code.any(|id| {
        anywhere(&tree[id].tokens, |level, at| {
            let is_list_with_glob = || {
                level
                    .group(at + 3)
                    .is_some_and(|it| anywhere(&it.stream(), |level, at| level.is_punct(at, '*')))
            };
            (level.is_word(at, "log") || level.is_word(at, "env_logger"))
                && level.is_path_separator(at + 1)
                && (level.is_punct(at + 3, '*') || is_list_with_glob())
        })
    })
}
