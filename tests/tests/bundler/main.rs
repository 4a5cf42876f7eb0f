//! `xtask bundle`, end to end.

mod command_line;
mod project;
mod projects;
mod scripts;
mod solvers;
