//! Reads case files: values separated by any white space, with errors that name the line.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use runner::text::{decode, quoted, shown};

const MAX_FILE_BYTES: usize = 1 << 20;

/// Why a case was refused. It displays the file, the line and the cause.
#[derive(Debug)]
pub struct CaseError {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
}

impl CaseError {
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self {
            file: Some(path.to_owned()),
            ..self
        }
    }
}

impl Display for CaseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(formatter, "{}: ", shown(file))?;
        }
        if let Some(line) = self.line {
            write!(formatter, "line {line}: ")?;
        }
        formatter.write_str(&self.cause)
    }
}

impl std::error::Error for CaseError {}

pub(crate) fn read_text(path: &Path) -> Result<String, CaseError> {
    let error = |line, cause| CaseError {
        file: None,
        line,
        cause,
    };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| {
            decode(file)
                .take(MAX_FILE_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
        })
        .map_err(|cause| error(None, format!("cannot read the case: {cause}")))?;
    let line_at = |before: &[u8]| Some(before.split(|&byte| byte == b'\n').count());
    if bytes.len() > MAX_FILE_BYTES {
        let cause = "the file goes past 1 MiB, the limit for a case".to_owned();
        return Err(error(line_at(&bytes[..MAX_FILE_BYTES]), cause));
    }
    String::from_utf8(bytes).map_err(|invalid| {
        let line = line_at(&invalid.as_bytes()[..invalid.utf8_error().valid_up_to()]);
        error(line, "the file is not UTF-8 or UTF-16 text".to_owned())
    })
}

/// The tokens of a case file.
pub struct CaseReader<'a> {
    tokens: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
    /// The line of the last token read.
    line: usize,
}

impl<'a> CaseReader<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        let tokens = lines
            .flat_map(|(number, line)| line.split_whitespace().map(move |token| (number, token)));
        Self {
            tokens: Box::new(tokens),
            line: 1,
        }
    }

    /// An error at the last token read.
    pub fn error(&self, cause: String) -> CaseError {
        CaseError {
            file: None,
            line: Some(self.line),
            cause,
        }
    }

    /// Reads any word. `name` is what an error calls it.
    pub fn token(&mut self, name: impl Display) -> Result<&'a str, CaseError> {
        let Some((line, token)) = self.tokens.next() else {
            return Err(self.error(format!("the case ends before {name}")));
        };
        self.line = line;
        Ok(token)
    }

    /// Reads an integer within `range`.
    pub fn integer<T>(
        &mut self,
        name: impl Display,
        range: RangeInclusive<T>,
    ) -> Result<T, CaseError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let token = self.token(&name)?;
        let value = token.parse().ok().filter(|value| range.contains(value));
        value.ok_or_else(|| {
            let (least, most, found) = (range.start(), range.end(), quoted(token.as_bytes()));
            self.error(format!(
                "{name} must be an integer from {least} to {most}, but is {found}"
            ))
        })
    }

    /// Reads `count` integers within `range`.
    pub fn integers<T>(
        &mut self,
        count: usize,
        name: &str,
        range: RangeInclusive<T>,
    ) -> Result<Vec<T>, CaseError>
    where
        T: FromStr + PartialOrd + Display + Clone,
    {
        (1..=count)
            .map(|place| self.integer(format_args!("{name} {place} of {count}"), range.clone()))
            .collect()
    }

    pub(super) fn finish(mut self) -> Result<(), CaseError> {
        let Some((line, token)) = self.tokens.next() else {
            return Ok(());
        };
        self.line = line;
        let extra = quoted(token.as_bytes());
        Err(self.error(format!(
            "too many values: the case is complete before {extra}"
        )))
    }
}
