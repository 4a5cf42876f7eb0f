//! Problems as the browser extension Competitive Companion sends them.

mod http;
mod listener;
mod problem;

pub use http::{Refusal, MAX_BODY_MIB};
pub use listener::{Listener, PORTS};
pub use problem::{Batch, Problem, Sample};
