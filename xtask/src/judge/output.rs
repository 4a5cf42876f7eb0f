//! Prints results: a row or a JSON object a case, and what a person needs to mend a failure.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;
use itertools::Itertools;
use judges::{Case, Report, Verdict};
use serde_json::json;

use super::cases::Game;
use super::save::{self, Saved};
use super::Args;

const DIALOGUE_LINES: usize = 10;
/// A shrunk case is shown if its file is no larger than this.
const SHOWN_CASE_BYTES: usize = 400;

pub struct Output<'a> {
    args: &'a Args,
    name_width: usize,
    /// Only the first failure with each verdict is shown in full.
    explained: HashSet<Verdict>,
}

impl<'a> Output<'a> {
    pub fn new(args: &'a Args, games: &[Game]) -> Self {
        let widths = games.iter().map(|game| game.name().chars().count());
        Self {
            args,
            name_width: widths.max().unwrap_or(0),
            explained: HashSet::new(),
        }
    }

    /// A line for people. With `--json` it keeps off standard output.
    pub fn line(&self, line: impl Display) -> Result<()> {
        if self.args.json {
            writeln!(io::stderr(), "{line}")?;
        } else {
            writeln!(io::stdout(), "{line}")?;
        }
        Ok(())
    }

    pub fn result(&mut self, game: &Game, report: &mut Report) -> Result<()> {
        self.row(game, report)?;
        match report.outcome.verdict {
            Verdict::Accepted => Ok(()),
            verdict if self.explained.insert(verdict) => self.failure_in_full(game, report),
            _ => self.failure_in_brief(game, report),
        }
    }

    /// Random cases are many, so their wins get no row unless a program reads them.
    pub fn random_win(&self, game: &Game, report: &Report, progress: &ProgressBar) -> Result<()> {
        if self.args.json {
            progress.suspend(|| self.row(game, report))?;
        }
        Ok(())
    }

    pub fn row(&self, game: &Game, report: &Report) -> Result<()> {
        if self.args.json {
            writeln!(io::stdout(), "{}", json_object(&game.name(), report))?;
            if report.outcome.is_accepted() {
                return Ok(());
            }
        }
        let memory = report
            .peak_kib
            .map(|kib| format!(" {:>7.1} MiB", kib as f64 / 1024.0));
        self.line(format_args!(
            "{:<3} {:<width$} {:>6} questions {:>5} ms{}",
            report.outcome.verdict,
            game.name(),
            report.outcome.questions,
            report.cpu_time.unwrap_or(report.wall_time).as_millis(),
            memory.unwrap_or_default(),
            width = self.name_width,
        ))
    }

    pub fn failure_in_brief(&self, game: &Game, report: &mut Report) -> Result<()> {
        self.line(format_args!("    {}", report.outcome.reason))?;
        self.save(&game.name(), game, report).map(drop)
    }

    pub fn failure_in_full(&self, game: &Game, report: &mut Report) -> Result<()> {
        self.explain(&game.name(), game, report)
    }

    pub fn shrunk(&self, case: Case, report: &mut Report) -> Result<()> {
        self.line(format_args!(
            "shrunk to a smaller case that also gets {}",
            report.outcome.verdict
        ))?;
        let text = case.to_string();
        if text.len() <= SHOWN_CASE_BYTES {
            self.block("case", text.lines())?;
        }
        self.explain(&format!("{}-shrunk", case.name()), &Game::Own(case), report)
    }

    fn explain(&self, name: &str, game: &Game, report: &mut Report) -> Result<()> {
        self.line(format_args!("    {}", report.outcome.reason))?;
        let dialogue = report.transcript.last_lines(DIALOGUE_LINES)?;
        self.block("end of the dialogue (< judge, > contestant)", dialogue)?;
        self.block("end of standard error", &report.stderr_tail)?;
        let case = self
            .save(name, game, report)?
            .map_or(game.name().into(), |saved| saved.case);
        self.line(format_args!(
            "    reproduce: {}",
            self.args.replay_command(&case)
        ))
    }

    /// A folder that cannot be written costs the files, but not the verdict.
    fn save(&self, name: &str, game: &Game, report: &mut Report) -> Result<Option<Saved>> {
        let folder = self.args.save_folder();
        match save::failure(&folder, name, game, &mut report.transcript) {
            Ok(saved) => {
                let (case, transcript) = (saved.case.display(), saved.transcript.display());
                self.line(format_args!("    saved: {case} and {transcript}"))?;
                Ok(Some(saved))
            }
            Err(error) => {
                eprintln!(
                    "warning: cannot save {name} in {}: {error:#}",
                    folder.display()
                );
                Ok(None)
            }
        }
    }

    fn block(&self, title: &str, lines: impl IntoIterator<Item = impl Display>) -> Result<()> {
        let lines = lines
            .into_iter()
            .map(|line| format!("\n      {line}"))
            .join("");
        if lines.is_empty() {
            return Ok(());
        }
        self.line(format_args!("    {title}:{lines}"))
    }
}

/// The fields are joined here because `serde_json` would sort them by name.
fn json_object(case: &str, report: &Report) -> String {
    let milliseconds = |time: Duration| time.as_millis() as u64;
    let fields = [
        ("case", json!(case)),
        ("verdict", json!(report.outcome.verdict.to_string())),
        ("reason", json!(report.outcome.reason)),
        ("questions", json!(report.outcome.questions)),
        ("cpu_ms", json!(report.cpu_time.map(milliseconds))),
        ("wall_ms", json!(milliseconds(report.wall_time))),
        ("peak_kib", json!(report.peak_kib)),
    ];
    let fields = fields
        .iter()
        .map(|(name, value)| format!("\"{name}\":{value}"))
        .join(",");
    format!("{{{fields}}}")
}
