//! What a case's files hold, as a contest would store it.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use process::Scratch;

use super::CaseFiles;
use crate::compare::Comparison;
use crate::text;
use crate::unjudged::Unjudged;

/// The contents of a case's files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CaseText {
    /// The input file's.
    pub input: Vec<u8>,
    /// The answer file's.
    pub answer: Option<Vec<u8>>,
}

impl CaseText {
    /// Reads the files, and gives their [`clean`](Self::clean) text.
    pub fn read(files: &CaseFiles) -> Result<Self, Unjudged> {
        Ok(Self::read_verbatim(files)?.clean()?)
    }

    /// Reads the files byte for byte.
    pub fn read_verbatim(files: &CaseFiles) -> Result<Self, Unjudged> {
        let read = |path: &Path| fs::read(path).map_err(|cause| Unjudged::unreadable(path, cause));
        Ok(Self {
            input: read(&files.input)?,
            answer: files.answer.as_deref().map(read).transpose()?,
        })
    }

    /// The text as [`text::decode`] gives it, with LF for CRLF.
    pub fn clean(self) -> io::Result<Self> {
        let clean = |saved: Vec<u8>| {
            let mut bytes = Vec::with_capacity(saved.len());
            text::decode(saved.as_slice()).read_to_end(&mut bytes)?;
            io::Result::Ok(text::with_plain_line_ends(bytes))
        };
        Ok(Self {
            input: clean(self.input)?,
            answer: self.answer.map(clean).transpose()?,
        })
    }

    /// Whether `output` has the tokens of the answer, and there are some.
    pub(crate) fn is_answered_by(&self, output: &[u8]) -> bool {
        let answer = self.answer.as_deref().unwrap_or_default();
        !answer.trim_ascii().is_empty()
            && Comparison::default()
                .first_difference(answer, output)
                .is_none()
    }
}

/// A case as it was before the game, so that nothing that a contestant does can change it.
pub(crate) struct Snapshot<'a> {
    pub files: &'a CaseFiles,
    pub text: CaseText,
}

impl<'a> Snapshot<'a> {
    pub fn take(files: &'a CaseFiles) -> Result<Self, Unjudged> {
        let mut text = CaseText::default();
        if *files != CaseFiles::default() {
            text = CaseText::read(files)?;
        }
        Ok(Self { files, text })
    }

    /// Files for a judge to read. They are the user's own where those hold just this text, since a
    /// judge may go by their names, and otherwise copies in `scratch`.
    pub fn files_for_judge(&self, scratch: &Scratch) -> io::Result<CaseFiles> {
        let file = |path: &PathBuf, text: &Vec<u8>, copy: &str| {
            if path.is_file() && fs::read(path).is_ok_and(|now| now == *text) {
                return Ok(path.clone());
            }
            scratch.write(copy, text)
        };
        let answer = self.files.answer.as_ref().zip(self.text.answer.as_ref());
        Ok(CaseFiles {
            input: file(&self.files.input, &self.text.input, "case.in")?,
            answer: answer
                .map(|(path, text)| file(path, text, "case.ans"))
                .transpose()?,
        })
    }
}
