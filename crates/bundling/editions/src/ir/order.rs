//! Compares the order of two functions' events, by what can come directly before each.

use std::collections::{BTreeSet, HashSet};

use super::effects::Effect;
use super::steps::{Action, Body};

/// Each value that may have been moved doubles the states, so there has to be an end.
const MAX_STATES: usize = 200_000;

/// A call or a drop, named so that both builds of a function agree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Event<'t> {
    /// What is called.
    pub symbol: &'t str,
    /// Which call of it this is, or which value of its type is dropped.
    pub number: usize,
}

/// What has happened last on some path.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Past<'t> {
    event: Option<Event<'t>>,
    has_touched_memory: bool,
}

/// The events that can follow something in one function, and not in the other. `None` if there are
/// too many paths to tell.
pub fn displaced_events<'t>(ours: &Body<'t>, theirs: &Body<'t>) -> Option<HashSet<Event<'t>>> {
    let (ours, theirs) = (successions(ours)?, successions(theirs)?);
    let different = ours.symmetric_difference(&theirs);
    Some(different.map(|&(_, event)| event).collect())
}

fn successions<'t>(body: &Body<'t>) -> Option<HashSet<(Past<'t>, Event<'t>)>> {
    let (mut successions, mut seen) = (HashSet::new(), HashSet::new());
    let mut pending = vec![(0, Past::default(), BTreeSet::new())];
    while let Some(state) = pending.pop() {
        if seen.len() > MAX_STATES {
            return None;
        }
        let (Some(block), true) = (body.blocks.get(state.0), seen.insert(state.clone())) else {
            continue;
        };
        let (_, mut past, mut flags) = state;
        for step in &block.steps {
            let after_event = Past {
                has_touched_memory: false,
                ..past
            };
            let (before, event) = match step.action {
                Action::Call(event) => (after_event, event),
                Action::Drop(event, Effect::Any, _) => (past, event),
                Action::Drop(event, Effect::Release, _) => {
                    successions.insert((after_event, event));
                    continue;
                }
                Action::Drop(_, Effect::None, _) => continue,
                Action::Touch => {
                    past.has_touched_memory = true;
                    continue;
                }
                Action::SetFlag(flag, is_set) => {
                    flags.remove(flag);
                    flags.extend(Some(flag).into_iter().filter(|_| is_set));
                    continue;
                }
            };
            successions.insert((before, event));
            past = Past {
                event: Some(event),
                has_touched_memory: false,
            };
        }
        for (at, &next) in block.successors.iter().enumerate() {
            let is_taken = |flag| flags.contains(flag) == (at == 0);
            if block.tested_flag.is_none_or(is_taken) {
                pending.push((next, past, flags.clone()));
            }
        }
    }
    Some(successions)
}
