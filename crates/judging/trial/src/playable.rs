//! A case together with the judge that knows it, as a trial needs it.

use std::fs::File;
use std::sync::Arc;

use process::Scratch;
use runner::{CaseFiles, CaseText, FileJudge, Limits, Program, Report, Unjudged};

/// A case that can be played and saved.
pub trait Playable: Send + Sync {
    /// What reports call it.
    fn name(&self) -> String;

    /// Plays one game.
    fn play(&self, contestant: &Program, limits: Limits) -> Result<Report, Unjudged>;

    /// What its files hold, byte for byte, or `None` for a game that needs none.
    fn text(&self) -> Result<Option<CaseText>, Unjudged>;

    /// Its files on disk, which the contestant must not read.
    fn files(&self) -> Option<&CaseFiles> {
        None
    }

    /// Whether the contestant gets replies, rather than the case itself.
    fn is_interactive(&self) -> bool {
        true
    }

    /// Cases that are strictly simpler than this one, the boldest cuts first.
    fn simpler(&self) -> Vec<Box<dyn Playable>> {
        Vec::new()
    }
}

/// A case on disk.
pub struct FileCase {
    judge: Arc<FileJudge>,
    files: Option<CaseFiles>,
}

impl FileCase {
    /// The case in `files`, which is refused at once if its input cannot be opened.
    pub fn open(judge: &Arc<FileJudge>, files: CaseFiles) -> Result<Self, Unjudged> {
        File::open(&files.input).map_err(|cause| Unjudged::unreadable(&files.input, cause))?;
        Ok(Self {
            judge: judge.clone(),
            files: Some(judge.case(files)),
        })
    }

    /// The game of an interactor in the plain style, which makes up its own case.
    pub fn without_files(judge: &Arc<FileJudge>) -> Self {
        Self {
            judge: judge.clone(),
            files: None,
        }
    }
}

impl Playable for FileCase {
    fn name(&self) -> String {
        let files = self.files.as_ref();
        files.map_or("game".to_owned(), |files| files.input.display().to_string())
    }

    fn play(&self, contestant: &Program, limits: Limits) -> Result<Report, Unjudged> {
        self.judge
            .play(&self.files.clone().unwrap_or_default(), contestant, limits)
    }

    fn text(&self) -> Result<Option<CaseText>, Unjudged> {
        self.files.as_ref().map(CaseText::read_verbatim).transpose()
    }

    fn files(&self) -> Option<&CaseFiles> {
        self.files.as_ref()
    }

    fn is_interactive(&self) -> bool {
        matches!(*self.judge, FileJudge::Interactive(_))
    }
}

/// A case that has files only for the length of a game.
pub struct MemoryCase {
    /// What reports call it.
    pub name: String,
    /// Its input and its answer.
    pub text: CaseText,
    /// Its judge.
    pub judge: Arc<FileJudge>,
}

impl Playable for MemoryCase {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn play(&self, contestant: &Program, limits: Limits) -> Result<Report, Unjudged> {
        let (scratch, CaseText { input, answer }) = (Scratch::new()?, &self.text);
        let answer = answer.as_ref().map(|it| scratch.write("case.ans", it));
        let files = CaseFiles {
            input: scratch.write("case.in", input)?,
            answer: answer.transpose()?,
        };
        self.judge.play(&files, contestant, limits)
    }

    fn text(&self) -> Result<Option<CaseText>, Unjudged> {
        Ok(Some(self.text.clone()))
    }

    fn is_interactive(&self) -> bool {
        matches!(*self.judge, FileJudge::Interactive(_))
    }
}
