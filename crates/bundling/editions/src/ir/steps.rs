//! Reduces a function to the steps that matter: its calls, its drops and its branches.

use std::collections::HashMap;

use super::effects::{is_drop, Effect};
use super::order::Event;
use super::{call_in, symbol_at, Build, Function};

/// Calls that only make or throw a panic's message, which each edition does in its own way, or that
/// have no effect.
const IGNORED: [&str; 5] = [
    "core::fmt::Arguments",
    "core::fmt::rt::",
    "core::panicking::",
    "std::panicking::begin_panic",
    "llvm.",
];

/// The blocks of a function, numbered in the order of a depth-first walk from the entry. Moving a
/// drop does not change that order, so it numbers the events alike in both builds.
#[derive(Default)]
pub struct Body<'t> {
    pub blocks: Vec<Block<'t>>,
    /// The function's own stack slots.
    slots: HashMap<&'t str, Slot<'t>>,
}

#[derive(Default)]
pub struct Block<'t> {
    pub steps: Vec<Step<'t>>,
    pub successors: Vec<usize>,
    /// The flag that chooses the first successor when it is set, and otherwise the second.
    pub tested_flag: Option<&'t str>,
}

pub struct Step<'t> {
    pub action: Action<'t>,
    pub instruction: &'t str,
}

#[derive(Clone, Copy)]
pub enum Action<'t> {
    Call(Event<'t>),
    /// With the slot or pointer that holds the value.
    Drop(Event<'t>, Effect, &'t str),
    /// A read or write of memory that a destructor could reach too.
    Touch,
    SetFlag(&'t str, bool),
}

pub struct Slot<'t> {
    pub first_use: &'t str,
    pub is_sized: bool,
    /// Whether it is only ever loaded, or set to a constant.
    is_plain: bool,
}

impl<'t> Body<'t> {
    pub fn of(function: &Function<'t>, build: &Build<'t>) -> Self {
        let mut reader = Reader {
            build,
            body: Self::default(),
            sources: HashMap::new(),
            loads: HashMap::new(),
            seen: HashMap::new(),
            calls: HashMap::new(),
        };
        let blocks = blocks_in(&function.lines);
        let mut order = Vec::new();
        let mut numbers = HashMap::new();
        let mut pending = Vec::from_iter(function.lines.first().map(|it| label_of(it)));
        while let Some(label) = pending.pop() {
            if let (false, Some(lines)) = (numbers.contains_key(label), blocks.get(label)) {
                numbers.insert(label, order.len());
                let (block, successors) = reader.read_block(lines);
                pending.extend(successors.iter().rev());
                order.push((block, successors));
            }
        }
        for (mut block, successors) in order {
            block.successors = successors
                .iter()
                .flat_map(|it| numbers.get(it))
                .copied()
                .collect();
            reader.body.blocks.push(block);
        }
        reader.finish()
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step<'t>> {
        self.blocks.iter().flat_map(|block| &block.steps)
    }

    pub fn has(&self, call: Event) -> bool {
        self.steps()
            .any(|step| matches!(step.action, Action::Call(it) if it == call))
    }

    /// The slot of this name, unless it is a variable's.
    pub fn temporary(&self, name: &str) -> Option<&Slot<'t>> {
        name.strip_prefix('_')?.parse::<u32>().ok()?;
        self.slots.get(name)
    }
}

struct Reader<'t, 'b> {
    build: &'b Build<'t>,
    body: Body<'t>,
    /// For a pointer to a field, the pointer to the whole.
    sources: HashMap<&'t str, &'t str>,
    /// For a loaded value, the slot that it came from.
    loads: HashMap<&'t str, &'t str>,
    /// The order in which values were first used.
    seen: HashMap<&'t str, usize>,
    calls: HashMap<&'t str, usize>,
}

impl<'t> Reader<'t, '_> {
    fn read_block(&mut self, lines: &[&'t str]) -> (Block<'t>, Vec<&'t str>) {
        let (mut block, mut successors) = (Block::default(), Vec::new());
        for line in lines {
            let instruction = line.trim_start();
            let mut labels = instruction.split("label %").skip(1).map(symbol_at);
            if let Some(condition) = instruction.strip_prefix("br i1 %") {
                block.tested_flag = self.loads.get(symbol_at(condition)).copied();
            } else if let Some(action) = self.read_instruction(instruction) {
                block.steps.push(Step {
                    action,
                    instruction,
                });
                // A drop that unwinds is a panic inside a destructor, which is not followed.
                if matches!(action, Action::Drop(..)) {
                    successors.extend(labels.next());
                    continue;
                }
            }
            successors.extend(labels);
        }
        (block, successors)
    }

    fn read_instruction(&mut self, instruction: &'t str) -> Option<Action<'t>> {
        let (result, operation) = match instruction.strip_prefix('%') {
            Some(assignment) => assignment.split_once(" = ")?,
            None => ("", instruction),
        };
        let verb = symbol_at(operation);
        let constant = ["store i8 0,", "store i8 1,"].iter();
        let constant = constant
            .map(|it| operation.starts_with(it))
            .position(|it| it);
        let mut operands = Vec::new();
        for operand in operation.split('%').skip(1).map(symbol_at) {
            let whole = self.sources.get(operand).copied().unwrap_or(operand);
            let count = self.seen.len();
            let is_first = *self.seen.entry(whole).or_insert(count) == count;
            if let Some(slot) = self.body.slots.get_mut(whole) {
                slot.is_plain &= verb == "load" || constant.is_some();
                if is_first {
                    slot.first_use = instruction;
                }
            }
            operands.push(whole);
        }
        let is_own = |pointer: &&str| *pointer == "_0" || self.body.slots.contains_key(pointer);
        let is_shared = operation.contains("ptr @") || !operands.last().is_some_and(is_own);
        match (verb, operands.first()) {
            ("alloca", _) => {
                let slot = Slot {
                    first_use: instruction,
                    is_sized: !operation.starts_with("alloca [0 x"),
                    is_plain: true,
                };
                self.body.slots.insert(result, slot);
            }
            ("getelementptr", Some(whole)) => drop(self.sources.insert(result, whole)),
            ("trunc", Some(value)) => {
                let slot = self.loads.get(value).copied();
                self.loads.extend(slot.map(|slot| (result, slot)));
            }
            ("load", Some(slot)) if !is_shared => drop(self.loads.insert(result, slot)),
            ("store", _) if operands.last().is_some_and(is_own) => {
                return Some(Action::SetFlag(operands.last()?, constant? == 1));
            }
            ("load" | "store" | "atomicrmw" | "cmpxchg", _) => return Some(Action::Touch),
            _ => {
                let (symbol, _) = call_in(instruction)?;
                if symbol.starts_with("llvm.mem") && !operands.iter().all(is_own) {
                    return Some(Action::Touch);
                }
                return self.call(symbol, operands.first().copied().unwrap_or(""));
            }
        }
        None
    }

    fn call(&mut self, symbol: &'t str, argument: &'t str) -> Option<Action<'t>> {
        let name = self.build.name_of(symbol).trim_start_matches('<');
        if is_drop(name) {
            let number = self.seen.get(argument).copied().unwrap_or(0);
            let effect = self.build.effect_of(symbol);
            return Some(Action::Drop(Event { symbol, number }, effect, argument));
        }
        let is_ignored = |it| name.starts_with(it) || symbol.starts_with(it);
        if IGNORED.into_iter().any(is_ignored) || name.contains("::panic_cold_") {
            return None;
        }
        let count = self.calls.entry(symbol).or_default();
        *count += 1;
        let number = *count;
        Some(Action::Call(Event { symbol, number }))
    }

    /// Numbers the values of each type by their first use, and keeps only the flags that rustc adds
    /// for values that may have been moved. It clears those on entry.
    fn finish(mut self) -> Body<'t> {
        let mut values: HashMap<&str, Vec<usize>> = HashMap::new();
        for step in self.body.steps() {
            if let Action::Drop(Event { symbol, number }, ..) = step.action {
                values.entry(symbol).or_default().push(number);
            }
        }
        for numbers in values.values_mut() {
            numbers.sort_unstable();
            numbers.dedup();
        }
        let entry = self.body.blocks.first().map_or(&[][..], |it| &it.steps);
        let is_flag = |name| self.body.temporary(name).is_some_and(|it| it.is_plain);
        let flags = entry.iter().filter_map(|step| match step.action {
            Action::SetFlag(name, false) if is_flag(name) => Some(name),
            _ => None,
        });
        let flags: Vec<_> = flags.collect();
        for block in &mut self.body.blocks {
            block.tested_flag.take_if(|flag| !flags.contains(flag));
            block.steps.retain_mut(|step| match &mut step.action {
                Action::SetFlag(name, _) => flags.contains(name),
                Action::Drop(event, ..) => {
                    event.number = values[event.symbol].partition_point(|&it| it < event.number);
                    true
                }
                _ => true,
            });
        }
        self.body
    }
}

/// The instructions of each block, by its label.
fn blocks_in<'t>(lines: &[&'t str]) -> HashMap<&'t str, Vec<&'t str>> {
    let paragraphs = lines.split(|line| line.is_empty());
    let block = |paragraph: &[&'t str]| {
        let (label, rest) = paragraph.split_first()?;
        let instructions = rest.iter().filter(|line| !line.starts_with(';'));
        Some((label_of(label), instructions.copied().collect()))
    };
    paragraphs.filter_map(block).collect()
}

fn label_of(line: &str) -> &str {
    symbol_at(line).trim_end_matches(':')
}
