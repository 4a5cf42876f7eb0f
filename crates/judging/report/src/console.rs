//! The two output streams. All text passes through here, so no name can drive the terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use runner::Verdict;

/// Whom standard output is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// People.
    #[default]
    Text,
    /// Programs: an object a line. What is for people goes to standard error.
    Json,
}

/// How a word is coloured on a terminal, unless `NO_COLOR` is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// Green.
    Good,
    /// Red.
    Bad,
    /// Yellow.
    Doubtful,
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Good,
            _ => Self::Bad,
        }
    }
}

/// Text that is safe to print: every control character but line breaks and tabs is an escape.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    styled: String,
    width: usize,
}

impl Line {
    /// `text` in the colour of `tone`.
    pub fn toned(tone: impl Into<Tone>, text: impl Display) -> Self {
        let colour = match tone.into() {
            Tone::Good => AnsiColor::Green,
            Tone::Bad => AnsiColor::Red,
            Tone::Doubtful => AnsiColor::Yellow,
        };
        let (style, plain) = (
            Style::new().bold().fg_color(Some(colour.into())),
            Self::from(text),
        );
        Self {
            styled: format!("{style}{}{style:#}", plain.styled),
            ..plain
        }
    }

    /// This text, and then `more`.
    #[must_use]
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        let more = more.into();
        self.styled += &more.styled;
        self.width += more.width;
        self
    }

    /// The text as it is printed, to be part of a longer one.
    pub fn as_str(&self) -> &str {
        self.styled.trim_end_matches(' ')
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    fn write_to(&self, mut stream: impl Write) -> io::Result<()> {
        stream.write_all(format!("{}\n", self.as_str()).as_bytes())
    }
}

impl<T: Display> From<T> for Line {
    fn from(text: T) -> Self {
        let mut styled = String::new();
        for character in text.to_string().chars() {
            if character.is_control() && !matches!(character, '\n' | '\t') {
                styled.extend(character.escape_debug());
            } else {
                styled.push(character);
            }
        }
        let width = styled.chars().count();
        Self { styled, width }
    }
}

/// Writes to standard output and standard error.
#[derive(Clone, Copy, Debug, Default)]
pub struct Console {
    /// Whom standard output is for.
    pub format: Format,
}

impl Console {
    /// A result for people.
    pub fn say(self, line: impl Into<Line>) -> io::Result<()> {
        match self.format {
            Format::Text => line.into().write_to(anstream::stdout()),
            Format::Json => self.tell(line),
        }
    }

    /// A result for programs, if the format is theirs.
    pub fn json(self, object: &str) -> io::Result<()> {
        match self.format {
            Format::Text => Ok(()),
            Format::Json => writeln!(io::stdout(), "{object}"),
        }
    }

    /// A line on standard error.
    pub fn tell(self, line: impl Into<Line>) -> io::Result<()> {
        line.into().write_to(anstream::stderr())
    }

    /// Clears the screen, if standard error is a terminal.
    pub fn clear(self) -> io::Result<()> {
        if io::stderr().is_terminal() {
            anstream::stderr().write_all(b"\x1b[H\x1b[2J")?;
        }
        Ok(())
    }

    /// An error that does not end the run.
    pub fn error(self, error: impl Display) -> io::Result<()> {
        self.tell(Line::toned(Tone::Bad, "error:").then(format_args!(" {error}")))
    }
}

/// Prints a warning, if anybody reads standard error.
pub fn warn(warning: impl Display) {
    let line = Line::toned(Tone::Doubtful, "warning:").then(format_args!(" {warning}"));
    let _ = Console::default().tell(line);
}
