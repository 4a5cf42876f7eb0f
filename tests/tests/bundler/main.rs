//! `xtask bundle`, end to end.

mod cargo_config;
mod cases;
mod choosing;
mod command_line;
mod drop_order;
mod git_dependency;
mod limits;
mod project;
mod sites;
mod solvers;
