//! Prints a trial: a row or a JSON object a case, and what a person needs to mend a failure.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use runner::text::{printable_lines, shown};
use runner::{CaseText, Remedy, Report, Transcript, Unjudged, Verdict};
use trial::{Event, Game, Origin, Saved, Summary};

use crate::console::{warn, Console, Format, Line, Tone};
use crate::json::json_line;
use crate::table::{Column, Table};

const DIALOGUE_LINES: usize = 10;
/// An output that gets no verdict is for a person to read, so more of it is shown.
const UNANSWERED_LINES: usize = 100;
/// A case's file is shown if it is no larger than this.
const SHOWN_CASE_BYTES: usize = 400;
const DIALOGUE_TITLE: &str = "end of the dialogue (< judge, > contestant)";
const STDERR_TITLE: &str = "end of standard error";

/// What only the command line can put into words, since only it knows the flags.
pub trait Wording {
    /// The command that plays the case called `name` again. `saved` is its input's copy, if any.
    fn replay(&self, name: &str, saved: Option<&Path>) -> String;

    /// How to do what `remedy` says.
    fn advice(&self, remedy: Remedy) -> String;
}

/// Prints the events of one trial.
pub struct TrialPrinter<'a> {
    console: Console,
    wording: &'a dyn Wording,
    shows_stderr: bool,
    submission: Option<&'a str>,
    table: Table,
    /// Only the first failure with each verdict is shown in full.
    explained: HashSet<Verdict>,
    progress: Option<ProgressBar>,
}

impl<'a> TrialPrinter<'a> {
    /// A printer that has seen no event.
    pub fn new(console: Console, wording: &'a dyn Wording) -> Self {
        Self {
            console,
            wording,
            shows_stderr: false,
            submission: None,
            table: Table::new([Column::Left(0), Column::Right(0)]),
            explained: HashSet::new(),
            progress: None,
        }
    }

    /// Whether to show the end of the contestant's standard error for every case.
    #[must_use]
    pub fn showing_stderr(mut self, shows_stderr: bool) -> Self {
        self.shows_stderr = shows_stderr;
        self
    }

    /// Names the contestant in each JSON object, for a run that tries several.
    #[must_use]
    pub fn for_submission(mut self, name: &'a str) -> Self {
        self.submission = Some(name);
        self
    }

    /// Prints what there is to say of `event`.
    pub fn print(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Listed(names) => names.iter().for_each(|name| self.table.fit([shown(name)])),
            Event::Stressing(count) => {
                let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} cases{msg}");
                self.progress =
                    Some(ProgressBar::new(count).with_style(style.map_err(io::Error::other)?));
            }
            Event::Shrinking => {
                self.progress
                    .iter()
                    .for_each(|it| it.set_message(", shrinking the failure"));
            }
            Event::Played(game) if self.is_quiet_win(&game) => {
                self.progress.iter().for_each(|progress| progress.inc(1));
            }
            Event::Played(mut game) => self.above_progress(|this| this.played(&mut game))?,
            Event::Unjudged(mut game) => self.above_progress(|this| this.unjudged(&mut game))?,
            Event::Unmade(error) => self.above_progress(|this| {
                let help = error.remedy().map(|remedy| this.help_line(remedy));
                let lines = [error.to_string()].into_iter().chain(help);
                this.console.error(lines.collect::<Vec<_>>().join("\n"))
            })?,
            Event::Finished(summary) => {
                self.progress
                    .take()
                    .iter()
                    .for_each(ProgressBar::finish_and_clear);
                self.totals(&summary)?;
            }
        }
        Ok(())
    }

    /// Random cases are many, so their wins get no row unless a program reads it or they are kept.
    fn is_quiet_win(&self, game: &Game<Report>) -> bool {
        game.origin == Origin::Random && game.saved.is_none() && self.console.format == Format::Text
    }

    fn above_progress(
        &mut self,
        print: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(progress) = self.progress.clone() else {
            return print(self);
        };
        progress.inc(1);
        progress.suspend(|| print(self))
    }

    fn played(&mut self, game: &mut Game<Report>) -> io::Result<()> {
        let report = &game.result;
        let verdict = report.outcome.verdict;
        if game.origin == Origin::Shrunk {
            self.console.say(format_args!(
                "shrunk to a smaller case that also gets {verdict}"
            ))?;
            return self.failure(game, true);
        }
        self.console
            .json(&json_line(&game.name, report, self.submission))?;
        let stderr = if self.shows_stderr {
            &report.stderr_tail[..]
        } else {
            &[]
        };
        let has_more_than_json = verdict != Verdict::Accepted
            || game.saved.is_some()
            || !is_message_in_reason(report)
            || !stderr.is_empty();
        if self.console.format == Format::Json && !has_more_than_json {
            return Ok(());
        }
        self.row(
            Line::toned(verdict, format_args!("{verdict:<3}")),
            &game.name,
            game.is_interactive,
            report,
        )?;
        if verdict == Verdict::Accepted {
            for line in &report.outcome.feedback.lines {
                self.console.say(format_args!("    {line}"))?;
            }
            self.block(STDERR_TITLE, stderr)?;
            return self.saved(game);
        }
        let is_first = self.explained.insert(verdict);
        let is_in_full = match game.origin {
            Origin::Listed(_) => is_first,
            origin => origin != Origin::RandomBeforeShrunk,
        };
        self.failure(game, is_in_full)
    }

    fn row(&self, mark: Line, name: &str, is_interactive: bool, report: &Report) -> io::Result<()> {
        let mut figures = String::new();
        if is_interactive {
            figures += &format!("{:>5} questions ", report.outcome.questions);
        }
        figures += &format!(
            "{:>5} ms",
            report.cpu_time.unwrap_or(report.wall_time).as_millis()
        );
        if let Some(kib) = report.peak_kib {
            figures += &format!(" {:>7.1} MiB", kib as f64 / 1024.0);
        }
        if let Some(score) = report.outcome.score {
            figures += &format!("  score {score}");
        }
        self.console
            .say(mark.then(" ").then(self.table.row([shown(name), figures])))
    }

    /// What goes under the row of a game that was lost.
    fn failure(&self, game: &mut Game<Report>, is_in_full: bool) -> io::Result<()> {
        let report = &mut game.result;
        self.console
            .say(format_args!("    {}", report.outcome.reason))?;
        if !is_message_in_reason(report) {
            self.block("the judge's message", &report.outcome.feedback.lines)?;
        }
        if is_in_full {
            if !game.is_interactive || game.origin == Origin::Shrunk {
                game.text
                    .iter()
                    .try_for_each(|text| self.small_files(text))?;
            }
            self.dialogue(&mut report.transcript, game.is_interactive, DIALOGUE_LINES)?;
        }
        if is_in_full || self.shows_stderr {
            self.block(STDERR_TITLE, &report.stderr_tail)?;
        }
        if let Some(remedy) = report.remedy {
            self.console.say(self.help_line(remedy))?;
        }
        self.saved(game)?;
        if is_in_full {
            self.console.say(self.replay_line(game))?;
        }
        Ok(())
    }

    fn unjudged(&self, game: &mut Game<Unjudged>) -> io::Result<()> {
        let (name, remedy) = (shown(&game.name), game.result.remedy());
        let mut lines = vec![format!("case {name}: {}", game.result)];
        match &mut game.result {
            Unjudged::NoAnswer(report) => {
                self.row(
                    Line::toned(Tone::Doubtful, "?  "),
                    &game.name,
                    false,
                    report,
                )?;
                self.console.say("    there is no answer to compare with")?;
                self.dialogue(&mut report.transcript, false, UNANSWERED_LINES)?;
                return self.block(STDERR_TITLE, &report.stderr_tail);
            }
            Unjudged::Case { .. } => return self.console.error(&game.result),
            Unjudged::Judge(failure) => {
                lines.extend(block(
                    DIALOGUE_TITLE,
                    &failure.transcript.last_lines(DIALOGUE_LINES)?,
                ));
            }
            _ => {}
        }
        lines.extend(remedy.map(|remedy| self.help_line(remedy)));
        lines.extend(saved_line(&game.name, &game.saved));
        lines.push(self.replay_line(game));
        self.console.error(lines.join("\n"))
    }

    fn totals(&self, summary: &Summary) -> io::Result<()> {
        if summary.played + summary.unanswered == 0 && summary.unjudged > 0 {
            return self.console.error("no case could be judged");
        }
        self.console.say(summary)
    }

    fn dialogue(
        &self,
        transcript: &mut Transcript,
        is_interactive: bool,
        count: usize,
    ) -> io::Result<()> {
        let mut lines = transcript.last_lines(count)?;
        if is_interactive {
            return self.block(DIALOGUE_TITLE, &lines);
        }
        for line in lines.iter_mut().filter(|line| line.starts_with('>')) {
            line.remove(0);
        }
        self.block("end of the output", &lines)
    }

    fn small_files(&self, text: &CaseText) -> io::Result<()> {
        for (title, bytes) in [
            ("case", Some(&text.input)),
            ("expected", text.answer.as_ref()),
        ] {
            match bytes {
                Some(bytes) if bytes.len() <= SHOWN_CASE_BYTES => {
                    self.block(title, &printable_lines(bytes, SHOWN_CASE_BYTES))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn block(&self, title: &str, lines: &[String]) -> io::Result<()> {
        block(title, lines).map_or(Ok(()), |text| self.console.say(text))
    }

    fn saved(&self, game: &Game<Report>) -> io::Result<()> {
        saved_line(&game.name, &game.saved).map_or(Ok(()), |line| self.console.say(line))
    }

    fn help_line(&self, remedy: Remedy) -> String {
        format!("    help: {}", self.wording.advice(remedy))
    }

    fn replay_line<R>(&self, game: &Game<R>) -> String {
        let saved = match &game.saved {
            Some(Ok(saved)) => saved.case.as_deref(),
            _ => None,
        };
        format!("    reproduce: {}", self.wording.replay(&game.name, saved))
    }
}

fn is_message_in_reason(report: &Report) -> bool {
    match report.outcome.feedback.lines.as_slice() {
        [line] => report.outcome.reason.contains(line.trim()),
        lines => lines.is_empty(),
    }
}

fn block(title: &str, lines: &[String]) -> Option<String> {
    if lines.is_empty() {
        return None;
    }
    Some(format!("    {title}:\n      {}", lines.join("\n      ")))
}

/// Warns instead, if the game could not be saved.
pub(crate) fn saved_line(name: &str, saved: &Option<io::Result<Saved>>) -> Option<String> {
    match saved.as_ref()? {
        Ok(Saved {
            case,
            transcript,
            is_cut,
        }) => {
            let files = case.iter().chain([transcript]).map(shown).join(" and ");
            let note = if *is_cut { " (only its start)" } else { "" };
            Some(format!("    saved: {files}{note}"))
        }
        Err(error) => {
            warn(format_args!("cannot save {}: {error}", shown(name)));
            None
        }
    }
}
