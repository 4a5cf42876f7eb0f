//! A case together with the judge that knows it, as a trial needs it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use process::Scratch;
use runner::text::without_bom;
use runner::CaseFiles;
use runner::FileJudge;
use runner::Limits;
use runner::Program;
use runner::{Report, Unjudged};

/// A case that can be played and saved.
pub trait Playable: Send + Sync {
    /// What reports call it.
    fn name(&self) -> String;

    /// Plays one game.
    fn play(&self, contestant: &Program, limits: Limits) -> Result<Report, Unjudged>;

    /// What its files hold, or `None` for a game that needs none.
    fn text(&self) -> Result<Option<CaseText>, Unjudged>;

    /// Whether the contestant gets replies, rather than the case itself.
    fn is_interactive(&self) -> bool {
        true
    }

    /// Cases that are strictly simpler than this one, the boldest cuts first.
    fn simpler(&self) -> Vec<Box<dyn Playable>> {
        Vec::new()
    }
}

/// The contents of a case's files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CaseText {
    /// The input file's.
    pub input: Vec<u8>,
    /// The answer file's.
    pub answer: Option<Vec<u8>>,
}

impl CaseText {
    /// Reads the files as they are.
    pub fn read(files: &CaseFiles) -> Result<Self, Unjudged> {
        let read = |path: &Path| fs::read(path).map_err(|cause| Unjudged::unreadable(path, cause));
        Ok(Self {
            input: read(&files.input)?,
            answer: files.answer.as_deref().map(read).transpose()?,
        })
    }

    /// Writes the files for the length of one game.
    pub(super) fn play(
        &self,
        judge: &FileJudge,
        contestant: &Program,
        limits: Limits,
    ) -> Result<Report, Unjudged> {
        let scratch = Scratch::new()?;
        let write = |name, text| scratch.write(name, text);
        let files = CaseFiles {
            input: write("case.in", &self.input)?,
            answer: self
                .answer
                .as_ref()
                .map(|answer| write("case.ans", answer))
                .transpose()?,
        };
        judge.play(&files, contestant, limits)
    }
}

/// A case on disk, or the one game of an interactor that takes no case.
pub struct FileCase {
    judge: Arc<FileJudge>,
    input: Option<PathBuf>,
}

impl FileCase {
    /// The case in the file `input`, which is refused at once if it cannot be opened.
    pub fn open(judge: &Arc<FileJudge>, input: PathBuf) -> Result<Self, Unjudged> {
        File::open(&input).map_err(|cause| Unjudged::unreadable(&input, cause))?;
        Ok(Self {
            judge: judge.clone(),
            input: Some(input),
        })
    }

    /// The game of an interactor in the plain style, which makes up its own case.
    pub fn without_files(judge: &Arc<FileJudge>) -> Self {
        Self {
            judge: judge.clone(),
            input: None,
        }
    }

    fn files(&self) -> Option<CaseFiles> {
        self.input.clone().map(|input| self.judge.case(input))
    }
}

impl Playable for FileCase {
    fn name(&self) -> String {
        self.input
            .as_ref()
            .map_or("game".to_owned(), |input| input.display().to_string())
    }

    /// An ordinary case is played as a contest would store it, with no BOM and no CRLF.
    fn play(&self, contestant: &Program, limits: Limits) -> Result<Report, Unjudged> {
        let files = self.files().unwrap_or_default();
        if !self.is_interactive() {
            let mut text = CaseText::read(&files)?;
            let mut needs_copy = tidy(&mut text.input, &files.input)? || !files.input.is_file();
            if let Some((answer, path)) = text.answer.as_mut().zip(files.answer.as_ref()) {
                needs_copy |= tidy(answer, path)?;
            }
            if needs_copy {
                return text.play(&self.judge, contestant, limits);
            }
        }
        self.judge.play(&files, contestant, limits)
    }

    fn text(&self) -> Result<Option<CaseText>, Unjudged> {
        self.files().as_ref().map(CaseText::read).transpose()
    }

    fn is_interactive(&self) -> bool {
        matches!(*self.judge, FileJudge::Interactive(_))
    }
}

/// Takes the BOM and the CRs of line ends out of a text, and says whether there were any.
fn tidy(bytes: &mut Vec<u8>, path: &Path) -> Result<bool, Unjudged> {
    match str::from_utf8(without_bom(bytes)) {
        Ok(text) if text.len() < bytes.len() || text.contains("\r\n") => {
            *bytes = text.replace("\r\n", "\n").into_bytes();
            Ok(true)
        }
        Err(_) if matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
            Err(Unjudged::case(path, "the file is UTF-16; save it as UTF-8"))
        }
        _ => Ok(false),
    }
}
