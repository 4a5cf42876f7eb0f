//! Prints the table of submissions against their labels, or a line of JSON for each game.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{ensure, Result};
use itertools::Itertools;
use runner::text::printable;
use runner::Limits;
use trial::Overall;

use crate::jury::Jury;
use crate::package::{Submission, TimeLimit};
use crate::record::{Finding, Record};

pub struct Table<'a> {
    jury: &'a Jury,
    /// Of the columns for the path and the label.
    widths: [usize; 2],
    met: usize,
    missed: usize,
    skipped: usize,
    unjudged: usize,
}

impl<'a> Table<'a> {
    pub fn new(jury: &'a Jury) -> Self {
        let widest = |[path, label]: [usize; 2], submission: &Submission| {
            let width = |text: &str| shown(text).chars().count();
            [
                path.max(width(&submission.path)),
                label.max(width(submission.label.name())),
            ]
        };
        let widths = jury.package.submissions.iter().fold([10, 5], widest);
        Self {
            jury,
            widths,
            met: 0,
            missed: 0,
            skipped: 0,
            unjudged: 0,
        }
    }

    pub fn heading(&self, limits: Limits) -> io::Result<()> {
        self.jury.say_limits(limits)?;
        self.cells([
            "",
            "submission",
            "label",
            "got",
            "score",
            "slowest",
            "cases",
        ])
    }

    pub fn row(&mut self, record: &Record, finding: &Finding) -> io::Result<()> {
        let (count, mark, reason) = match finding {
            Finding::Met => (&mut self.met, "ok", None),
            Finding::Missed(reason) => (&mut self.missed, "MISS", Some(reason)),
            Finding::Skipped(reason) => (&mut self.skipped, "skip", Some(reason)),
            Finding::Unjudged => (&mut self.unjudged, "FAIL", None),
        };
        *count += 1;
        let (verdict, score) = match (record.overall, finding) {
            (Some(grade), _) => (grade.verdict.to_string(), grade.shown_score().to_string()),
            (None, Finding::Met | Finding::Missed(_)) => ("CE".to_owned(), String::new()),
            (None, _) => Default::default(),
        };
        let slowest = record.evidence.iter().flatten().map(|game| game.time).max();
        let slowest = slowest.map_or(String::new(), |time| format!("{} ms", time.as_millis()));
        let (path, label) = (
            shown(&record.submission.path),
            shown(record.submission.label.name()),
        );
        self.cells([
            mark,
            &path,
            &label,
            &verdict,
            &score,
            &slowest,
            &tally(record),
        ])?;
        if let Some(reason) = reason {
            self.jury.say(format_args!("    {reason}"))?;
        }
        for game in record.games.iter().flatten() {
            match &game.result {
                Ok(line) if self.jury.options.is_json => writeln!(io::stdout(), "{line}")?,
                Ok(_) => {}
                Err(error) => writeln!(io::stderr(), "error: {path}, {error}")?,
            }
            if let Some(saved) = &game.saved {
                self.jury.say(format_args!("    {saved}"))?;
            }
        }
        Ok(())
    }

    pub fn standing(&self) -> Overall {
        match (self.unjudged, self.missed) {
            (0, 0) => Overall::Passed,
            (0, _) => Overall::Failed,
            _ => Overall::Unjudged,
        }
    }

    pub fn finish(self) -> Result<Overall> {
        let (met, judged) = (self.met, self.met + self.missed);
        ensure!(judged + self.unjudged > 0, "every submission was skipped");
        let others = [
            (self.skipped, "skipped"),
            (self.unjudged, "could not be judged"),
        ];
        let others = counted(others).map(|other| format!("; {other}")).join("");
        self.jury.say(format_args!(
            "{met} of {judged} submissions get what their labels allow{others}"
        ))?;
        Ok(self.standing())
    }

    fn cells(&self, cells: [&str; 7]) -> io::Result<()> {
        let [mark, path, label, verdict, score, slowest, cases] = cells;
        let [path_width, label_width] = self.widths;
        let score = match self.jury.package.is_scored {
            true => format!(" {score:>8}"),
            false => String::new(),
        };
        let line = format!(
            "{mark:<4} {path:<path_width$}  {label:<label_width$}  {verdict:<3}{score} {slowest:>8}  {cases}"
        );
        self.jury.say(line.trim_end())
    }
}

impl Jury {
    pub(crate) fn say_limits(&self, limits: Limits) -> io::Result<()> {
        let origin = match self.package.time_limit {
            TimeLimit::Given(_) => "",
            TimeLimit::Inferred { .. } => " (inferred from the submissions)",
        };
        self.say(format_args!(
            "cases: {}; time limit: {} s{origin}; memory limit: {} MiB",
            self.package.cases.len(),
            limits.cpu_time.as_secs_f64(),
            limits.memory_mib
        ))
    }

    /// A line for people. With JSON it keeps off standard output.
    pub(crate) fn say(&self, line: impl Display) -> io::Result<()> {
        match self.options.is_json {
            true => writeln!(io::stderr(), "{line}"),
            false => writeln!(io::stdout(), "{line}"),
        }
    }
}

/// How many cases got each verdict.
fn tally(record: &Record) -> String {
    let played = record.games.iter().flatten().count();
    if played == 0 {
        return String::new();
    }
    let verdicts = record
        .evidence
        .iter()
        .flatten()
        .map(|game| game.verdict)
        .collect_vec();
    let counts = verdicts.iter().counts();
    let judged = verdicts
        .iter()
        .unique()
        .map(|it| format!("{} {it}", counts[it]));
    let others = [
        (played - verdicts.len(), "not judged"),
        (record.games.len() - played, "not played"),
    ];
    judged.chain(counted(others)).join(", ")
}

fn counted(counts: [(usize, &str); 2]) -> impl Iterator<Item = String> + '_ {
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    counts.map(|(count, what)| format!("{count} {what}"))
}

fn shown(text: &str) -> String {
    printable(text.as_bytes(), usize::MAX)
}
