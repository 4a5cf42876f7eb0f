//! Compares two builds of one program by their unoptimised LLVM IR. There every generic has its
//! types, every drop is a call, and what a destructor does can be followed.
//!
//! Whatever is not recognised counts as something that the program could notice.

mod effects;
mod order;
mod positions;
mod steps;

pub use positions::Position;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};

use self::effects::Effect;
use self::order::Event;
use self::steps::{Action, Body};

/// The name under which both builds are compiled.
pub const CRATE_NAME: &str = "bundle";

/// The IR of one build.
#[derive(Default)]
pub struct Build<'t> {
    functions: BTreeMap<&'t str, Function<'t>>,
    /// The destructors that a trait object may have.
    virtual_drops: Vec<&'t str>,
    metadata: Vec<&'t str>,
    metadata_by_id: OnceCell<HashMap<&'t str, &'t str>>,
    counts_references: OnceCell<bool>,
    boxes_own_errors: OnceCell<bool>,
    effects: RefCell<HashMap<&'t str, Effect>>,
}

struct Function<'t> {
    /// Its Rust path, from the comment that rustc writes above it.
    name: &'t str,
    header: &'t str,
    /// Empty if another crate defines it.
    lines: Vec<&'t str>,
}

/// A function that runs differently in the two builds.
#[derive(Default)]
pub struct Divergence {
    /// The line to report.
    pub line: Option<usize>,
    /// Whether it calls something else, rather than only dropping at other moments.
    pub is_in_calls: bool,
    /// The lines where the values in question are made, and where either build drops them.
    pub lines: Vec<usize>,
    /// The temporaries that the reference drops together with those values.
    pub temporaries: Vec<Sighting>,
}

/// Where a temporary first shows in the IR.
#[derive(Clone, Copy)]
pub enum Sighting {
    MadeAt(Position),
    /// A value of no size takes no code to make, so it shows in the call that borrows it.
    PassedAt(Position),
}

impl<'t> Build<'t> {
    pub fn read(ir: &'t str) -> Self {
        let mut build = Self::default();
        let (mut name, mut lines) = ("", ir.lines());
        while let Some(line) = lines.next() {
            match line.as_bytes().first() {
                Some(b'!') => build.metadata.push(line),
                Some(b';') if !line.starts_with("; Function Attrs") => name = line[1..].trim(),
                Some(b'@') if line.starts_with("@vtable") => {
                    let symbols = line.split(" ptr @").skip(1).map(symbol_at);
                    build.virtual_drops.extend(symbols.take(1));
                }
                Some(b'd') => {
                    let is_defined = line.starts_with("define");
                    let mut function = Function {
                        name: std::mem::take(&mut name),
                        header: line,
                        lines: Vec::new(),
                    };
                    if is_defined {
                        let body = lines.by_ref().take_while(|&line| line != "}");
                        function.lines.extend(body);
                    }
                    let symbol = line.split_once('@').map_or("", |(_, it)| symbol_at(it));
                    build.functions.insert(symbol, function);
                }
                _ => {}
            }
        }
        build
    }

    /// The program's functions that `other` runs differently from this build, the reference.
    pub fn divergences_from(&self, other: &Build) -> Vec<Divergence> {
        let own = self
            .functions
            .iter()
            .filter(|(symbol, it)| is_own(symbol, it.name));
        // A function that only one build has shows as another call in its caller.
        let pairs = own.filter_map(|(symbol, ours)| Some((ours, other.functions.get(*symbol)?)));
        pairs
            .filter_map(|(ours, theirs)| self.divergence(ours, other, theirs))
            .collect()
    }

    fn divergence<'o>(
        &self,
        function: &Function<'t>,
        other: &Build<'o>,
        other_function: &Function<'o>,
    ) -> Option<Divergence> {
        let (ours, theirs) = (Body::of(function, self), Body::of(other_function, other));
        let mut divergence = Divergence::default();
        let function_line = || self.line_of_function(function.header);
        let Some(displaced) = order::displaced_events(&ours, &theirs) else {
            divergence.line = function_line();
            return Some(divergence);
        };
        if displaced.is_empty() {
            return None;
        }
        let is_displaced = |event: &Event| displaced.contains(event);
        let line_of = |instruction| Some(self.position_of(instruction)?.line);

        let mut moments = Vec::new();
        for step in ours.steps() {
            match step.action {
                Action::Call(event) if !theirs.has(event) && !divergence.is_in_calls => {
                    divergence.is_in_calls = true;
                    divergence.line = line_of(step.instruction);
                }
                Action::Drop(event, ..) if is_displaced(&event) => {
                    moments.extend(self.position_of(step.instruction));
                }
                _ => {}
            }
        }
        for step in ours.steps() {
            let Action::Drop(event, _, value) = step.action else {
                continue;
            };
            let moment = self.position_of(step.instruction);
            let temporary = ours.temporary(value);
            let Some(temporary) =
                temporary.filter(|_| moments.iter().any(|&it| Some(it) == moment))
            else {
                continue;
            };
            let position = self.position_of(temporary.first_use);
            divergence.temporaries.extend(position.map(|position| {
                if temporary.is_sized {
                    Sighting::MadeAt(position)
                } else {
                    Sighting::PassedAt(position)
                }
            }));
            if is_displaced(&event) {
                divergence.lines.extend(position.map(|it| it.line));
            }
        }
        divergence.lines.extend(moments.iter().map(|it| it.line));
        for step in theirs.steps() {
            if matches!(step.action, Action::Drop(event, ..) if is_displaced(&event)) {
                let moment = other.position_of(step.instruction);
                divergence.lines.extend(moment.map(|it| it.line));
            }
        }
        let first = divergence.lines.first().copied();
        divergence.line = divergence.line.or(first).or_else(function_line);
        Some(divergence)
    }

    fn name_of(&self, symbol: &'t str) -> &'t str {
        self.functions.get(symbol).map_or(symbol, |it| it.name)
    }
}

/// Whether the program defines this function, rather than only instantiating it.
fn is_own(symbol: &str, name: &str) -> bool {
    // A mangled name starts with the crate of its definition, as `Cs<hash>_<length><name>`.
    let first_crate = symbol
        .split_once("Cs")
        .and_then(|(_, it)| it.split_once('_'));
    first_crate.is_none_or(|(_, it)| {
        it.trim_start_matches(char::is_numeric)
            .starts_with(CRATE_NAME)
    }) || name.contains(&format!(" as {CRATE_NAME}::")) && name.starts_with('<')
}

/// The name that `text`, which follows an `@` or a `%`, starts with.
fn symbol_at(text: &str) -> &str {
    let length = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => text.bytes().position(|byte| b" ,()".contains(&byte)),
    };
    &text[..length.unwrap_or(text.len())]
}

/// The symbol that an instruction calls, and what follows it. The symbol is empty for a pointer.
fn call_in(instruction: &str) -> Option<(&str, &str)> {
    let operation = match instruction.strip_prefix('%') {
        Some(assignment) => assignment.split_once(" = ")?.1,
        None => instruction,
    };
    let verbs = ["call ", "invoke ", "tail call "];
    let operands = verbs.iter().find_map(|it| operation.strip_prefix(it))?;
    let start = operands.find(['@', '%']).unwrap_or(0);
    Some(match operands[start..].strip_prefix('@') {
        Some(rest) => rest.split_at(symbol_at(rest).len()),
        None => ("", operands),
    })
}
