//! `xtask bundle`, end to end.

mod cases;
mod choosing;
mod command_line;
mod drop_order;
mod git_dependency;
mod project;
mod sites;
mod solvers;
