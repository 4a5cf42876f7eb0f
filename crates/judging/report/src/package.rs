//! Prints a package's events: a row a submission, or a solution's trial, and what is wrong besides.

use std::io;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use packages::{Event, Game, LabelStatus, Plan, Remark, Row, Severity, Summary};
use runner::text::shown;
use runner::Outcome;

use crate::console::{warn, Console, Line, Tone};
use crate::json::json_line;
use crate::table::{Column, Table};
use crate::trial::{saved_line, TrialPrinter, Wording};

/// What only the command line can put into words about a package.
pub trait PackageWording: Wording {
    /// The command that plays the submission with this path on one case.
    fn replay_submission(&self, path: &str, case: &str) -> String;

    /// The flag, if any, that made the run leave something out.
    fn shortcut(&self) -> Option<&str>;
}

/// Prints the events of one run on a package.
pub struct PackagePrinter<'a> {
    console: Console,
    wording: &'a dyn PackageWording,
    trial: TrialPrinter<'a>,
    /// With what is planned.
    table: Option<(Table, Plan)>,
    progress: ProgressBar,
    has_heading: bool,
}

impl<'a> PackagePrinter<'a> {
    /// A printer that hands the trial of a solution from outside to `trial`.
    pub fn new(console: Console, wording: &'a dyn PackageWording, trial: TrialPrinter<'a>) -> Self {
        Self {
            console,
            wording,
            trial,
            table: None,
            progress: ProgressBar::hidden(),
            has_heading: false,
        }
    }

    /// Prints what there is to say of `event`.
    pub fn print(&mut self, event: Event) -> io::Result<()> {
        let (console, progress) = (self.console, self.progress.clone());
        match event {
            Event::Planned(plan) => self.begin(plan),
            Event::Running(path) => {
                progress.set_message(shown(path));
                Ok(())
            }
            Event::Remarked(remark) => progress.suspend(|| self.remark(&remark)),
            Event::Inferred(time) => progress.suspend(|| {
                console.say(format_args!(
                    "{} (inferred from the submissions)",
                    time_limit(time)
                ))
            }),
            Event::Settled(row) => {
                progress.inc(1);
                progress.suspend(|| self.row(&row))
            }
            Event::Trial(event) => {
                progress.finish_and_clear();
                self.trial.print(event)
            }
            Event::Graded(group, outcome) => {
                let name = if group.is_empty() { "total" } else { &group };
                let verdict = Line::toned(outcome.verdict, outcome.verdict);
                let line = Line::from(format_args!("{}: ", shown(name))).then(verdict);
                console.say(line.then(format_args!(", score {}", score(&outcome))))
            }
            Event::Finished(summary) => {
                progress.finish_and_clear();
                self.totals(&summary)
            }
        }
    }

    fn begin(&mut self, plan: Plan) -> io::Result<()> {
        let links = match plan.linked_cases {
            0 => String::new(),
            count => format!(" ({count} are links to others, and are not played again)"),
        };
        let time = plan
            .time_limit
            .map(|time| format!("{}; ", time_limit(time)));
        self.console.say(format_args!(
            "cases: {}{links}; {}memory limit: {} MiB",
            plan.cases,
            time.unwrap_or_default(),
            plan.memory_mib
        ))?;
        let score = plan.is_scored.then_some(Column::Right(8));
        let words = [4, 10, 5, 3].map(Column::Left).into_iter();
        let mut table = Table::new(
            words
                .chain(score)
                .chain([Column::Right(8), Column::Left(0)]),
        );
        for [path, label] in &plan.submissions {
            table.fit([String::new(), shown(path), shown(label)]);
        }
        // It shows only on a terminal.
        let template = match plan.submissions.len() {
            0 => "{spinner} {wide_msg}",
            _ => "{spinner} {bar:30} {pos}/{len} {wide_msg}",
        };
        self.progress = ProgressBar::new(plan.submissions.len() as u64)
            .with_style(ProgressStyle::with_template(template).map_err(io::Error::other)?)
            .with_finish(ProgressFinish::AndClear);
        self.table = Some((table, plan));
        Ok(())
    }

    fn remark(&self, remark: &Remark) -> io::Result<()> {
        match remark.severity {
            Severity::Warning => warn(&remark.text),
            Severity::LeftOut => {}
            Severity::Broken | Severity::Unchecked => self.console.error(&remark.text)?,
        }
        Ok(())
    }

    fn row(&mut self, row: &Row) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_heading, true) {
            let heading = [
                "",
                "submission",
                "label",
                "got",
                "score",
                "slowest",
                "cases",
            ];
            self.cells(heading.map(Line::from))?;
        }
        let (tone, mark, reason) = match &row.status {
            LabelStatus::Met => (Tone::Good, "ok", None),
            LabelStatus::MetSoFar(_) => (Tone::Doubtful, "ok?", None),
            LabelStatus::Missed(reason) => (Tone::Bad, "MISS", Some(reason)),
            LabelStatus::Skipped(reason) => (Tone::Doubtful, "skip", Some(reason)),
            LabelStatus::Unjudged(reason) => (Tone::Bad, "FAIL", Some(reason)),
        };
        let verdict = match &row.total {
            Some(total) => Line::toned(total.verdict, total.verdict),
            None if row.is_unbuilt => Line::toned(Tone::Bad, "CE"),
            None => Line::default(),
        };
        let reports = row
            .games
            .iter()
            .filter_map(|game| game.result.as_ref().ok());
        let slowest = reports.map(|it| it.cpu_time.unwrap_or(it.wall_time)).max();
        let slowest = slowest.map(|time| format!("{} ms", time.as_millis()));
        self.cells([
            Line::toned(tone, mark),
            shown(&row.path).into(),
            shown(&row.label).into(),
            verdict,
            row.total.as_ref().map(score).unwrap_or_default().into(),
            slowest.unwrap_or_default().into(),
            self.tally(row).into(),
        ])?;
        if let Some(reason) = reason {
            self.console.say(format_args!("    {reason}"))?;
        }
        self.games(row)
    }

    fn games(&self, row: &Row) -> io::Result<()> {
        for game in &row.games {
            if let Ok(report) = &game.result {
                let line = json_line(&game.case, report, Some(&row.path));
                self.console.json(&line)?;
            }
        }
        // The reason is about the first game with no verdict or, failing that, the first offence.
        let blamed = row.games.iter().filter(|game| game.is_to_blame);
        let culprit = blamed.min_by_key(|game| game.result.is_ok());
        if let Some(remedy) = culprit.and_then(|game| game.remedy) {
            let advice = self.wording.advice(remedy);
            self.console.say(format_args!("    help: {advice}"))?;
        }
        for game in &row.games {
            if let Some(line) = saved_line(&game.case, &game.saved) {
                self.console.say(line)?;
            }
        }
        culprit.map_or(Ok(()), |game| {
            let command = self.wording.replay_submission(&row.path, &game.case);
            self.console.say(format_args!("    reproduce: {command}"))
        })
    }

    fn cells(&self, cells: [Line; 7]) -> io::Result<()> {
        let Some((table, plan)) = &self.table else {
            return Ok(());
        };
        let mut cells = Vec::from(cells);
        if !plan.is_scored {
            cells.remove(4);
        }
        self.console.say(table.row(cells))
    }

    /// How many cases got each verdict.
    fn tally(&self, row: &Row) -> String {
        let (Some((_, plan)), false) = (&self.table, row.games.is_empty()) else {
            return String::new();
        };
        let verdict = |game: &Game| match &game.result {
            Ok(report) => report.outcome.verdict.to_string(),
            Err(_) => "not judged".to_owned(),
        };
        let counts = row.games.iter().map(verdict).counts();
        let played = row.games.iter().map(verdict).unique();
        let mut parts = played
            .map(|it| format!("{} {it}", counts[&it]))
            .collect_vec();
        parts.extend(counted([(
            plan.cases.saturating_sub(row.games.len()),
            "not played",
        )]));
        // A Polygon checker may give points although the tests have none.
        let points = row.total.as_ref().map(score).unwrap_or_default();
        if !plan.is_scored && !matches!(&*points, "" | "0") {
            parts.push(format!("score {points}"));
        }
        parts.join(", ")
    }

    fn totals(&self, summary: &Summary) -> io::Result<()> {
        let (mut met, mut missed, mut skipped, mut unjudged, mut unplayed) = (0, 0, 0, 0, 0);
        for status in &summary.statuses {
            match status {
                LabelStatus::Met => met += 1,
                LabelStatus::MetSoFar(cases) => (met, unplayed) = (met + 1, unplayed + cases),
                LabelStatus::Missed(_) => missed += 1,
                LabelStatus::Skipped(_) => skipped += 1,
                LabelStatus::Unjudged(_) => unjudged += 1,
            }
        }
        if !summary.statuses.is_empty() {
            let so_far = if unplayed > 0 { " so far" } else { "" };
            let others = counted([(skipped, "skipped"), (unjudged, "could not be judged")]);
            self.console.say(format_args!(
                "{met} of {} submissions get what their labels allow{so_far}{}",
                met + missed,
                others.map(|other| format!("; {other}")).join("")
            ))?;
        }
        let noun = if unplayed == 1 { "game" } else { "games" };
        let games = counted([(unplayed, noun)]).map(|it| it + " that could break a label");
        let left_out = games
            .chain(summary.shortcuts.iter().map(|it| it.to_string()))
            .join(", ");
        if let (Some(flag), false) = (self.wording.shortcut(), left_out.is_empty()) {
            self.console
                .say(format_args!("left out by {flag}: {left_out}"))?;
        }
        let with = |severity| {
            summary
                .remarks
                .iter()
                .filter(move |it| it.severity == severity)
        };
        for remark in with(Severity::LeftOut) {
            self.console
                .say(format_args!("not checked: {}", remark.text))?;
        }
        let mut errors = with(Severity::Unchecked).chain(with(Severity::Broken));
        errors.next().map_or(Ok(()), |first| {
            let more = counted([(errors.count(), "more above")]).map(|it| format!(" (and {it})"));
            let first = first.text.lines().next().unwrap_or_default();
            let line = Line::toned(Tone::Bad, "the package does not pass:");
            self.console
                .say(line.then(format_args!(" {first}{}", more.format(""))))
        })
    }
}

fn time_limit(time: Duration) -> String {
    format!("time limit: {} s", time.as_secs_f64())
}

/// Shares of a group's points add up to the whole only within rounding.
fn score(outcome: &Outcome) -> String {
    let rounded = outcome
        .score
        .map(|score| (score.value() * 1e6).round() / 1e6);
    rounded.unwrap_or_default().to_string()
}

fn counted<const N: usize>(counts: [(usize, &str); N]) -> impl Iterator<Item = String> + '_ {
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    counts.map(|(count, what)| format!("{count} {what}"))
}
