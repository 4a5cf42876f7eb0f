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
//! # Stages
//!
//! | Stage | Makes |
//! |---|---|
//! | [`project`] | The graph of crates that the binary links, with their features |
//! | [`program`] | One tree of all items, with cfgs evaluated and macros among items expanded |
//! | [`prune`] | The set of nodes that `main` reaches |
//! | `refusals` | A list of what cannot go into one file |
//! | `reconcile` | Each item in the bundle's edition, as far as syntax decides that |
//! | `fold` | Each item with variables, included files and positions written in |
//! | `relocate` | Each item with its paths pointing at their new places |
//! | [`differences`] | A list of what could tell that it has been moved |
//! | `emit` | The text. Every item is read back and compared with the tokens that went in |
//! | `reconcile` again | The text with what only types decide, such as the order of drops |
//! | `type_paths` | rustc's word on whether compiled code holds a type's path |
//! | `verify` | rustc's opinion of the text, once [`Request::compile`] asks for it |
//!
//! They do not run just once. `pipeline` loads the program again when a later stage shows that it
//! needs more of `log` or `libc`, a later edition, or some macros written out. `draft` repeats
//! pruning to emitting up to five times for a text that is over the limit.

#![warn(missing_docs)]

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
mod type_paths;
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
