//! Turns one binary of any cargo project into one file for an online judge.
//!
//! ```no_run
//! use bundler::{Options, Project, Purpose, Request, Selection};
//!
//! let project = Project::open(None)?;
//! for binary in project.select(&Selection::default())? {
//!     let site = "atcoder".parse()?;
//!     let request = Request::new(&project, binary, Options { site, ..Options::default() });
//!     let bundle = request.bundle()?;
//!     request.compile(&bundle, Purpose::Check)?.finish(&bundle)?;
//!     print!("{}", bundle.text);
//! }
//! # anyhow::Ok(())
//! ```
//!
//! The crate's README describes the stages, each of which is a module.

#![warn(missing_docs)]

mod differences;
mod draft;
mod emit;
mod findings;
mod fold;
mod licence;
mod logging;
mod mismatches;
mod options;
mod pipeline;
mod platform;
mod product;
mod reconcile;
mod refusals;
mod relocate;
mod remedies;
mod request;
mod site_crates;
mod solution;
mod toolchain;
mod verify;

pub use cargo_metadata::Edition;
pub use options::Options;
pub use product::Bundle;
pub use project::cargo::{Binary, CargoConfig, Features, Project, Selection};
pub use project::origin::Origin;
pub use project::site::{ProvidedCrate, Site, SizeLimit};
pub use project::{on_progress, CrateSize, Diagnostic, Progress, Remedy};
pub use request::Request;
pub use verify::{Compilation, Compiled, Purpose};
