//! Runs procedural macros, on stable Rust, and gives their output as tokens.
//!
//! rustc shows nobody a macro's output. So `library` compiles the macro's crate again with a
//! `driver` added, which calls the real functions and prints what they return, and `server` keeps
//! one rustc inside that driver. `request` and `reply` are the two directions of their exchange.
//! Text has no hygiene, so `marks` remembers who wrote each token, and `hygiene` renames the
//! variables that would otherwise meet.
//!
//! The compiled macros are stored in `target/bundler/macros`. One from a registry or git then needs
//! no cargo run; one in a folder is checked for changes each time.

mod entries;
mod fragments;
mod hygiene;
mod library;
mod marks;
mod positions;
mod reply;
mod request;
mod server;

pub use entries::{Entry, Form};
pub use fragments::{flatten_fragments, has_fragment, visit_arguments, Piece};
pub use hygiene::keep_variables_apart;
pub use marks::{Mark, Marks};

use std::collections::hash_map::{Entry as Slot, HashMap};

use anyhow::{anyhow, Result};
use cargo_metadata::Edition;
use proc_macro2::TokenStream;
use project::cargo::{CrateId, Graph, Project};
use project::Waiting;

use self::library::Libraries;
use self::reply::Reply;
use self::request::Request;
use self::server::Server;

/// One use of a procedural macro.
pub struct Invocation<'a> {
    pub home: CrateId,
    /// That of the macro's crate, which is also that of every token that it writes.
    pub edition: Edition,
    pub caller: CrateId,
    /// Those that cargo sets for the caller.
    pub variables: &'a HashMap<String, String>,
    pub name: &'a str,
    /// What an attribute has in its parentheses.
    pub options: TokenStream,
    pub input: TokenStream,
    pub line: usize,
    /// Who wrote the call, and so owns the names that the macro writes without hygiene.
    pub call_site: Mark,
    /// Whether a macro of this name may show how its arguments are spaced.
    pub may_stringify: &'a dyn Fn(&str) -> bool,
}

/// The running macros. As under cargo, each calling crate has processes of its own, within which a
/// macro's statics last.
pub struct Macros<'a> {
    project: &'a Project,
    graph: &'a Graph<'a>,
    libraries: Libraries<'a>,
    /// By the macro's crate and the caller's. A failure is kept, so as to cost one attempt only.
    servers: HashMap<(CrateId, CrateId), Result<Server>>,
    /// The answers of [`Self::may_read_positions`].
    read_positions: HashMap<CrateId, bool>,
    pub marks: Marks,
}

impl<'a> Macros<'a> {
    pub fn new(project: &'a Project, graph: &'a Graph<'a>) -> Self {
        Self {
            project,
            graph,
            libraries: Libraries::new(project, graph),
            servers: HashMap::new(),
            read_positions: HashMap::new(),
            marks: Marks::default(),
        }
    }

    /// Whether the macros of a crate may read a token's file or column, which are not cargo's.
    pub fn may_read_positions(&mut self, home: CrateId) -> bool {
        let search = || positions::may_read_positions(self.project, self.graph[home].package);
        *self.read_positions.entry(home).or_insert_with(search)
    }

    pub fn run(&mut self, call: &Invocation) -> Result<TokenStream> {
        let server = match self.servers.entry((call.home, call.caller)) {
            Slot::Occupied(running) => running.into_mut(),
            Slot::Vacant(slot) => {
                let start = |library| {
                    let mut variables = self.graph.config.variables_of_build();
                    variables.extend(call.variables.clone());
                    Server::start(self.project, library, &self.graph[call.caller], &variables)
                };
                // A stored library stops loading when the compiler is updated.
                let stored = self.libraries.stored(call.home).map(start);
                slot.insert(match stored {
                    Some(Ok(server)) => Ok(server),
                    _ => self.libraries.build(call.home).and_then(start),
                })
            }
        };
        let server = server.as_mut().map_err(|error| anyhow!("{error:#}"))?;
        let request = Request::of(call);
        let _waiting = Waiting::on(format!("the procedural macro `{}`", call.name));
        let lines = server.ask(&request.text)?;
        Reply::read(&lines)?.into_tokens(call, &request.spans, &mut self.marks)
    }
}
