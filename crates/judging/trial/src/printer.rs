//! Prints results: a row or a JSON object a case, and what a person needs to mend a failure.
//!
//! Files are saved before anything is printed, so a reader that has gone costs none of them.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indicatif::ProgressBar;
use itertools::Itertools;

use crate::summary::Summary;
use crate::{json_line, Playable, Saved, TrialOptions};
use runner::text::{printable, printable_lines};
use runner::Transcript;
use runner::Verdict;
use runner::{Report, Unjudged};

const DIALOGUE_LINES: usize = 10;
/// A case's file is shown if it is no larger than this.
const SHOWN_CASE_BYTES: usize = 400;
const DIALOGUE_TITLE: &str = "end of the dialogue (< judge, > contestant)";

/// How much to say about a failure.
#[derive(PartialEq, Eq)]
pub(super) enum Detail {
    Brief,
    Full,
    /// In full for the first failure with each verdict.
    FullOnce,
}

pub(super) struct Printer<'a> {
    options: &'a TrialOptions<'a>,
    name_width: usize,
    explained: HashSet<Verdict>,
    has_unchecked_output: bool,
}

impl<'a> Printer<'a> {
    pub fn new(options: &'a TrialOptions<'a>) -> Self {
        Self {
            options,
            name_width: 0,
            explained: HashSet::new(),
            has_unchecked_output: false,
        }
    }

    pub fn fit_names(&mut self, names: impl Iterator<Item = String>) {
        self.name_width = names.map(|name| name.chars().count()).max().unwrap_or(0);
    }

    pub fn game(
        &mut self,
        case: &dyn Playable,
        report: &mut Report,
        detail: Detail,
    ) -> io::Result<()> {
        let is_kept = self.options.saves_all || !report.outcome.is_accepted();
        let saved = is_kept.then(|| self.save(&case.name(), case, &mut report.transcript));
        self.row(case, report)?;
        self.explain(case, report, saved.flatten(), detail)
    }

    /// Random cases are many, so their wins get no row unless a program reads it or they are kept.
    pub fn random_win(
        &mut self,
        case: &dyn Playable,
        report: &mut Report,
        progress: &ProgressBar,
    ) -> io::Result<()> {
        self.has_unchecked_output |= report.is_output_unchecked;
        if self.options.is_json || self.options.saves_all {
            progress.suspend(|| self.game(case, report, Detail::Brief))?;
        }
        Ok(())
    }

    pub fn row(&mut self, case: &dyn Playable, report: &Report) -> io::Result<()> {
        self.has_unchecked_output |= report.is_output_unchecked;
        let outcome = &report.outcome;
        if self.options.is_json {
            writeln!(io::stdout(), "{}", json_line(&case.name(), report, None))?;
            if outcome.is_accepted() && !self.options.saves_all && is_message_in_reason(report) {
                return Ok(());
            }
        }
        let milliseconds = report.cpu_time.unwrap_or(report.wall_time).as_millis();
        let columns = [
            case.is_interactive()
                .then(|| format!("{:>6} questions", outcome.questions)),
            Some(format!("{milliseconds:>5} ms")),
            report
                .peak_kib
                .map(|kib| format!("{:>7.1} MiB", kib as f64 / 1024.0)),
            outcome.score.map(|score| format!(" score {score}")),
        ];
        let (name, width) = (
            printable(case.name().as_bytes(), usize::MAX),
            self.name_width,
        );
        self.line(format_args!(
            "{:<3} {name:<width$} {}",
            outcome.verdict,
            columns.iter().flatten().join(" ")
        ))
    }

    /// What goes under a game's row.
    pub fn explain(
        &mut self,
        case: &dyn Playable,
        report: &mut Report,
        saved: Option<Saved>,
        detail: Detail,
    ) -> io::Result<()> {
        if report.outcome.is_accepted() {
            if !self.options.is_json || !is_message_in_reason(report) {
                report
                    .message
                    .iter()
                    .try_for_each(|line| self.line(format_args!("    {line}")))?;
            }
            return self.line_if_any(saved_line(saved.as_ref()));
        }
        self.line(format_args!("    {}", report.outcome.reason))?;
        if !is_message_in_reason(report) {
            self.line_if_any(block("the judge's message", &report.message))?;
        }
        let is_first = self.explained.insert(report.outcome.verdict);
        if detail == Detail::Brief || (detail == Detail::FullOnce && !is_first) {
            return self.line_if_any(saved_line(saved.as_ref()));
        }
        let mut dialogue = report.transcript.last_lines(DIALOGUE_LINES)?;
        if case.is_interactive() {
            self.line_if_any(block(DIALOGUE_TITLE, &dialogue))?;
        } else {
            self.small_files(case)?;
            for line in dialogue.iter_mut().filter(|line| line.starts_with('>')) {
                line.remove(0);
            }
            self.line_if_any(block("end of the output", &dialogue))?;
        }
        self.line_if_any(block("end of standard error", &report.stderr_tail))?;
        self.line_if_any(saved_line(saved.as_ref()))?;
        self.line(self.replay_line(case, saved.as_ref()))
    }

    pub fn shrunk(&mut self, case: &dyn Playable, report: &mut Report) -> io::Result<()> {
        let saved = self.save(
            &format!("{}-shrunk", case.name()),
            case,
            &mut report.transcript,
        );
        self.line(format_args!(
            "shrunk to a smaller case that also gets {}",
            report.outcome.verdict
        ))?;
        self.small_files(case)?;
        self.explain(case, report, saved, Detail::Full)
    }

    pub fn unjudged(&self, case: &dyn Playable, error: &mut Unjudged) -> io::Result<()> {
        let headline = format!("case {}: {error}", case.name());
        let Unjudged::Judge(failure) = error else {
            return self.error(error);
        };
        let transcript = &mut failure.transcript;
        let saved = self.save(&case.name(), case, transcript);
        let parts = [
            Some(headline),
            block(DIALOGUE_TITLE, &transcript.last_lines(DIALOGUE_LINES)?),
            saved_line(saved.as_ref()),
            Some(self.replay_line(case, saved.as_ref())),
        ];
        self.error(parts.iter().flatten().join("\n"))
    }

    pub fn error(&self, error: impl Display) -> io::Result<()> {
        writeln!(io::stderr(), "error: {error}")
    }

    pub fn totals(&self, summary: &Summary, unjudged: usize) -> io::Result<()> {
        match unjudged {
            0 => self.line(summary)?,
            _ if summary.played == 0 => self.error("no case could be judged")?,
            _ => self.line(format_args!(
                "{summary}; {unjudged} more could not be judged"
            ))?,
        }
        if self.has_unchecked_output {
            warn("the interactor wrote an output file that went unchecked; if a checker gives the verdict, pass it with --checker");
        }
        Ok(())
    }

    /// A folder that cannot be written costs the files, but not the verdict.
    pub fn save(
        &self,
        name: &str,
        case: &dyn Playable,
        transcript: &mut Transcript,
    ) -> Option<Saved> {
        let archive = &self.options.archive;
        let text = case.text().map_err(io::Error::other);
        let saved = text.and_then(|text| archive.save(name, text.as_ref(), transcript));
        let folder = archive.folder().display();
        saved
            .map_err(|error| warn(format_args!("cannot save {name} in {folder}: {error}")))
            .ok()
    }

    fn small_files(&self, case: &dyn Playable) -> io::Result<()> {
        let Ok(Some(text)) = case.text() else {
            return Ok(());
        };
        for (title, bytes) in [("case", Some(text.input)), ("expected", text.answer)] {
            if let Some(bytes) = bytes.filter(|bytes| bytes.len() <= SHOWN_CASE_BYTES) {
                self.line_if_any(block(title, &printable_lines(&bytes, SHOWN_CASE_BYTES)))?;
            }
        }
        Ok(())
    }

    fn replay_line(&self, case: &dyn Playable, saved: Option<&Saved>) -> String {
        let name = case.name();
        let file = saved.map_or(Some(Path::new(&name)), |saved| saved.case.as_deref());
        format!("    reproduce: {}", (self.options.replay_command)(file))
    }

    /// A line for people. With JSON it keeps off standard output.
    fn line(&self, line: impl Display) -> io::Result<()> {
        match self.options.is_json {
            true => writeln!(io::stderr(), "{line}"),
            false => writeln!(io::stdout(), "{line}"),
        }
    }

    fn line_if_any(&self, line: Option<String>) -> io::Result<()> {
        line.map_or(Ok(()), |line| self.line(line))
    }
}

fn is_message_in_reason(report: &Report) -> bool {
    match report.message.as_slice() {
        [line] => report.outcome.reason.contains(line.trim()),
        lines => lines.is_empty(),
    }
}

fn block(title: &str, lines: &[String]) -> Option<String> {
    (!lines.is_empty()).then(|| format!("    {title}:\n      {}", lines.join("\n      ")))
}

fn saved_line(saved: Option<&Saved>) -> Option<String> {
    let Saved { case, transcript } = saved?;
    let files = case.iter().chain([transcript]).map(|file| file.display());
    Some(format!("    saved: {}", files.format(" and ")))
}

fn warn(warning: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {warning}");
}
