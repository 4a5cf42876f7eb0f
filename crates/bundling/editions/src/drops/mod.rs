//! Rewrites constructs into forms that drop their temporaries at the same moment in every edition.
//!
//! Only what rustc points at is rewritten, and rustc checks the result. So a form here may be wrong
//! for some code: that code is then refused.

mod constructs;
mod edits;

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::Edition;
use itertools::Itertools;

use self::constructs::{Bytes, Choice, Constructs};
use self::edits::{Edits, Layer};
use crate::ir::Sighting;
use crate::mixed::MixedText;

/// The constructs of a bundle, and which of them have been chosen for rewriting.
pub struct Rewrites<'a> {
    source: &'a MixedText<'a>,
    all: Constructs,
    line_starts: Vec<usize>,
    choices: BTreeSet<usize>,
    tails: BTreeSet<usize>,
    temporaries: BTreeSet<usize>,
}

impl<'a> Rewrites<'a> {
    /// Starts with the chains of conditions, if the bundle's edition lacks them.
    pub fn of(source: &'a MixedText<'a>) -> Self {
        let all = Constructs::of(source.text, source.keeps_arguments);
        let is_chain = |it: &Choice| !it.links.is_empty() && source.edition < Edition::E2024;
        let breaks = source.text.match_indices('\n').map(|(at, _)| at + 1);
        Self {
            source,
            line_starts: [0].into_iter().chain(breaks).collect(),
            choices: all.choices.iter().positions(is_chain).collect(),
            tails: BTreeSet::new(),
            temporaries: BTreeSet::new(),
            all,
        }
    }

    /// Chooses the next constructs to try for a difference on these lines, the least intrusive kind
    /// first. Returns whether there were any.
    pub fn choose(&mut self, lines: &[usize], temporaries: &[Sighting]) -> bool {
        let is_new = |edition| edition >= Edition::E2024;
        let is_pointed_at = |range: Bytes| {
            let line_at = |at| self.line_starts.partition_point(|&start| start <= at);
            let covered = line_at(range.start)..=line_at(range.end.saturating_sub(1));
            is_new(self.source.edition_at(range.start)) != is_new(self.source.edition)
                && lines.iter().any(|line| covered.contains(line))
        };
        let choices = self.all.choices.iter().positions(|it| {
            it.pattern.is_some()
                && is_pointed_at(it.keyword.start..it.then.end)
                && (it.otherwise.is_some() || is_new(self.source.edition))
        });
        let tails = self.all.tails.iter();
        let tails = tails.positions(|(tail, _)| is_pointed_at(tail.clone()));
        let temporaries = temporaries.iter().filter_map(|&it| self.temporary_at(it));
        let (choices, tails, temporaries) =
            (choices.collect(), tails.collect(), temporaries.collect());

        let add = |chosen: &mut BTreeSet<usize>, mut more: BTreeSet<usize>| {
            let is_more = !more.is_subset(chosen);
            chosen.append(&mut more);
            is_more
        };
        add(&mut self.choices, choices)
            || if is_new(self.source.edition) {
                add(&mut self.temporaries, temporaries)
            } else {
                add(&mut self.tails, tails)
            }
    }

    fn temporary_at(&self, sighting: Sighting) -> Option<usize> {
        // An inner one comes before those around it.
        let mut all = self.all.temporaries.iter();
        match sighting {
            Sighting::MadeAt(position) => {
                let offset = self.source.offset_of(position)?;
                all.position(|it| it.value.contains(&offset))
            }
            Sighting::PassedAt(position) => {
                let offset = self.source.offset_of(position)?;
                all.position(|it| it.call == offset)
            }
        }
    }

    /// The bundle with the chosen constructs rewritten. Its lines keep their numbers.
    pub fn text(&self) -> String {
        let mut edits = Edits::default();
        let scrutinees = self.name_temporaries(&mut edits);
        for (at, choice) in self.all.choices.iter().enumerate() {
            let scrutinee = choice.scrutinee.as_ref();
            let variable = scrutinee.and_then(|it| scrutinees.get(&(it.start, it.end)));
            if variable.is_none() && !self.choices.contains(&at) {
                continue;
            }
            if choice.follows_else {
                edits.wrap(&choice.whole, Layer::Value, "{ ", " }");
            }
            if self.source.edition >= Edition::E2024 {
                self.as_match(choice, variable, &mut edits);
            } else {
                self.as_nested_ifs(choice, &mut edits);
            }
        }
        self.label_jumps(&mut edits);
        // A match arm drops its temporaries before the block's variables, as 2024 does a tail's.
        for (tail, may_be_statements) in self.tails.iter().map(|&at| &self.all.tails[at]) {
            if *may_be_statements {
                edits.wrap(tail, Layer::Operand, "match () { () => { ", " } }");
            } else {
                edits.wrap(tail, Layer::Operand, "match () { () => ", " }");
            }
        }
        edits.applied_to(self.source.text)
    }

    /// Gives each temporary a variable that ends where the temporary did before 2024. Returns those
    /// of the scrutinees, which may be moved from and so have to stay variables.
    ///
    /// ```text
    /// { let a = f(); g().len() }
    /// { let mut t; { let a = f(); (*(t = g(), &mut t).1).len() } }
    /// ```
    fn name_temporaries(&self, edits: &mut Edits) -> BTreeMap<(usize, usize), String> {
        let (mut scrutinees, mut scopes) = (BTreeMap::new(), BTreeMap::<_, String>::new());
        for (number, &at) in self.temporaries.iter().enumerate() {
            let temporary = &self.all.temporaries[at];
            let (name, value) = (format!("_temporary{number}"), &temporary.value);
            let declarations = scopes.entry((temporary.scope.start, temporary.scope.end));
            *declarations.or_default() += &format!("let mut {name}; ");
            if temporary.is_scrutinee {
                scrutinees.insert((value.start, value.end), name);
            } else {
                let (before, after) = (format!("(*({name} = "), format!(", &mut {name}).1)"));
                edits.wrap(value, Layer::Operand, &before, &after);
            }
        }
        for ((start, end), declarations) in scopes {
            // An expression that starts with a block would end there as a statement.
            let (before, after) = if self.all.blocks.contains(&(start..end)) {
                (format!("{{ {declarations}"), " }")
            } else {
                (format!("{{ {declarations}("), ") }")
            };
            edits.wrap(&(start..end), Layer::Scope, &before, after);
        }
        scrutinees
    }

    /// Keeps a scrutinee's temporaries through both branches, as editions before 2024 do.
    ///
    /// ```text
    /// if let P = e { a } else { b }
    /// match e { P => { a }, _ => { b } }      or      (t = e, match t { .. }).1
    /// ```
    fn as_match(&self, choice: &Choice, variable: Option<&String>, edits: &mut Edits) {
        let Some(scrutinee) = &choice.scrutinee else {
            return;
        };
        let text = self.source.text;
        let header = choice.keyword.start..scrutinee.start;
        let pattern = choice.pattern.clone().map_or("", |it| &text[it]);
        let breaks = |text: &str| text.matches('\n').count();
        let breaks = "\n".repeat(breaks(&text[header.clone()]) - breaks(pattern));
        match variable {
            Some(name) => {
                edits.replace(header, &format!("({name} = {breaks}"));
                edits.wrap(scrutinee, Layer::Scope, "", &format!(", match {name}"));
                edits.wrap(&choice.whole, Layer::Construct, "", ").1");
            }
            None => edits.replace(header, &format!("match {breaks}")),
        }
        if choice.pattern.is_some() {
            let arms = choice.then.start..choice.whole.end;
            let end = choice.otherwise.as_ref().map_or(", _ => {} }", |_| " }");
            edits.wrap(&arms, Layer::Scope, &format!("{{ {pattern} => "), end);
            if let Some(keyword) = &choice.otherwise {
                edits.replace(keyword.clone(), ", _ =>");
            }
        }
    }

    /// Drops a condition's temporaries before the `else`, as 2024 does, and needs no chains.
    ///
    /// ```text
    /// if let P = e && c { a } else { b }
    /// 'if_let: { if let P = e { if c { break 'if_let { a }; } } break 'if_let { b }; }
    /// ```
    fn as_nested_ifs(&self, choice: &Choice, edits: &mut Edits) {
        for link in &choice.links {
            edits.replace(link.clone(), "{ if");
        }
        let ends = " }".repeat(choice.links.len());
        let (then, whole) = (&choice.then, &choice.whole);
        if &self.source.text[choice.keyword.clone()] == "while" {
            edits.replace(choice.keyword.clone(), "loop { if");
            edits.wrap(
                then,
                Layer::Scope,
                "{ ",
                &format!("; continue; }}{ends} break; }}"),
            );
        } else if let Some(keyword) = &choice.otherwise {
            edits.wrap(whole, Layer::Construct, "'if_let: { ", "; }");
            edits.wrap(
                then,
                Layer::Scope,
                "{ break 'if_let ",
                &format!("; }}{ends}"),
            );
            edits.replace(keyword.clone(), "break 'if_let");
        } else {
            edits.wrap(then, Layer::Scope, "", &ends);
        }
    }

    /// A `break` or `continue` can leave a labelled block only by a label.
    fn label_jumps(&self, edits: &mut Edits) {
        let choices = self.choices.iter().map(|&at| &self.all.choices[at]);
        let labelled = choices.filter(|it| it.otherwise.is_some());
        let labelled = labelled.filter(|_| self.source.edition < Edition::E2024);
        let jumps = labelled.flat_map(|it| &it.jumps).unique();
        for (target, jumps) in jumps.into_group_map_by(|(_, target)| target) {
            let label = target.label.as_deref().unwrap_or("'jump");
            if target.label.is_none() {
                edits.wrap(&target.whole, Layer::Value, "'jump: ", "");
            }
            for (keyword, _) in jumps {
                edits.wrap(keyword, Layer::Construct, "", &format!(" {label}"));
            }
        }
    }
}
