//! Saves cases and transcripts. A file appears whole or not at all, and none is ever replaced, so
//! several runs can share a folder.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use process::SignalDeferral;
use runner::text::shown;
use runner::{CaseFiles, CaseText, Limits, Report, Transcript, Verdict};
use tempfile::TempPath;

const START_BYTES: u64 = 1 << 20;

/// A folder of saved games, which is made when the first one is saved.
#[derive(Clone, Debug)]
pub struct Archive {
    folder: PathBuf,
    /// By the path of each series's first file.
    series: Arc<Mutex<HashMap<PathBuf, Series>>>,
}

/// Where a game was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    /// The case's input, if it has one. Its answer is beside it.
    pub case: Option<PathBuf>,
    /// The dialogue.
    pub transcript: PathBuf,
    /// Whether that file lacks the end of the dialogue.
    pub is_cut: bool,
}

/// How much of a dialogue to save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All of it.
    Whole,
    /// Its first MiB.
    Start,
}

impl Extent {
    /// Only the start of a game that a limit ended, which may well be a loop that prints.
    pub fn of(report: &Report, limits: Limits) -> Self {
        match report.outcome.verdict {
            Verdict::TimeLimitExceeded
            | Verdict::MemoryLimitExceeded
            | Verdict::IdlenessLimitExceeded => Self::Start,
            _ if report.output_bytes > limits.output_bytes() => Self::Start,
            _ => Self::Whole,
        }
    }
}

/// Files whose names differ only by a number. Each is read once, however many are added.
#[derive(Debug, Default)]
struct Series {
    length: usize,
    by_contents: HashMap<u64, PathBuf>,
}

impl Series {
    /// The file whose contents have the hash `contents`, which `add` makes at a free name if there
    /// is none. `add` says whether the name was free, and `read` hashes a file that was there.
    fn find_or_add(
        &mut self,
        contents: u64,
        name: impl Fn(usize) -> PathBuf,
        read: impl Fn(&Path) -> io::Result<u64>,
        mut add: impl FnMut(&Path) -> io::Result<bool>,
    ) -> io::Result<PathBuf> {
        loop {
            if let Some(path) = self.by_contents.get(&contents) {
                return Ok(path.clone());
            }
            let path = name(self.length + 1);
            if add(&path)? {
                self.by_contents.insert(contents, path);
            } else if let Ok(other) = read(&path) {
                self.by_contents.entry(other).or_insert(path);
            }
            self.length += 1;
        }
    }
}

impl Archive {
    /// The archive in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            series: Arc::default(),
        }
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What to hide from a contestant. The folder itself may be the one that holds the solution.
    pub fn secrets(&self) -> Vec<PathBuf> {
        // Nothing that is saved later is readable either, once any name in the folder is hidden.
        let any_case = runner::CaseFiles {
            input: self.folder.join("saved.in"),
            answer: Some(self.folder.join("saved.ans")),
        };
        runner::case_secrets([&any_case])
    }

    /// Writes `NAME.in`, `NAME.ans` and `NAME.interaction`, where NAME is the stem of `name`.
    ///
    /// If a different case has that name, it takes `NAME-2`, `NAME-3` and so on. A different
    /// dialogue on the same case becomes `NAME.2.interaction`.
    pub fn save(
        &self,
        name: &str,
        case: Option<&CaseText>,
        dialogue: &mut Transcript,
        extent: Extent,
    ) -> io::Result<Saved> {
        let _deferral = SignalDeferral::begin();
        let stem = Path::new(name).file_stem().unwrap_or("case".as_ref());
        let stem = stem.to_string_lossy().replace(char::is_control, "_");
        // A hidden file would not be played again.
        let saved = self.save_as(stem.trim_start_matches('.'), case, dialogue, extent);
        saved.map_err(|error| {
            io::Error::new(error.kind(), format!("{}: {error}", shown(&self.folder)))
        })
    }

    fn save_as(
        &self,
        stem: &str,
        case: Option<&CaseText>,
        dialogue: &mut Transcript,
        extent: Extent,
    ) -> io::Result<Saved> {
        fs::create_dir_all(&self.folder)?;
        let most_bytes = match extent {
            Extent::Whole => u64::MAX,
            Extent::Start => START_BYTES,
        };
        let mut is_cut = false;
        let staged = self.stage(|file| {
            is_cut = dialogue.write_start_to(file, most_bytes)?;
            Ok(())
        })?;
        let case = case.map(|case| self.save_case(stem, case)).transpose()?;
        let input = case
            .clone()
            .unwrap_or_else(|| self.folder.join(format!("{stem}.in")));
        let name = |number| match number {
            1 => input.with_extension("interaction"),
            _ => input.with_extension(format!("{number}.interaction")),
        };
        let (contents, mut staged) = (hash_of_file(&staged)?, Some(staged));
        let transcript = self.in_series(name(1), |series| {
            series.find_or_add(contents, name, hash_of_file, |path| {
                place(&mut staged, path)
            })
        })?;
        Ok(Saved {
            case,
            transcript,
            is_cut,
        })
    }

    fn save_case(&self, stem: &str, case: &CaseText) -> io::Result<PathBuf> {
        let stage = |bytes: &Vec<u8>| self.stage(|file| file.write_all(bytes));
        let mut input = Some(stage(&case.input)?);
        let mut answer = case.answer.as_ref().map(stage).transpose()?;
        let name = |number| match number {
            1 => self.folder.join(format!("{stem}.in")),
            _ => self.folder.join(format!("{stem}-{number}.in")),
        };
        let read = |path: &Path| {
            let text = CaseText::read_verbatim(&saved_files(path));
            text.map(hash_of).map_err(io::Error::other)
        };
        let add = |path: &Path| {
            // An answer that has lost its case must not be taken for this one's.
            if saved_files(path).answer.is_some() || !place(&mut input, path)? {
                return Ok(false);
            }
            place(&mut answer, &path.with_extension("ans"))
                .inspect_err(|_| drop(fs::remove_file(path)))
        };
        self.in_series(name(1), |series| {
            series.find_or_add(hash_of(case), name, read, add)
        })
    }

    fn in_series<T>(&self, first: PathBuf, work: impl FnOnce(&mut Series) -> T) -> T {
        let mut all = self.series.lock().unwrap_or_else(PoisonError::into_inner);
        work(all.entry(first).or_default())
    }

    /// Writes a hidden file, which is removed unless it is placed.
    fn stage(&self, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<TempPath> {
        // Made this way, it has a new file's usual permissions.
        let mut file =
            tempfile::Builder::new().make_in(&self.folder, |path| File::create_new(path))?;
        write(file.as_file_mut())?;
        Ok(file.into_temp_path())
    }
}

fn saved_files(input: &Path) -> CaseFiles {
    let answers = ["ans", "a", "out"].map(|ending| input.with_extension(ending));
    CaseFiles {
        input: input.to_owned(),
        answer: answers.into_iter().find(|answer| answer.exists()),
    }
}

/// Moves what is `staged`, if anything, to `path`, and says whether that was free.
fn place(staged: &mut Option<TempPath>, path: &Path) -> io::Result<bool> {
    match staged
        .take()
        .map_or(Ok(()), |it| it.persist_noclobber(path))
    {
        Ok(()) => Ok(true),
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
            *staged = Some(failure.path);
            Ok(false)
        }
        Err(failure) => Err(failure.error),
    }
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The file may be too large to hold.
fn hash_of_file(path: &Path) -> io::Result<u64> {
    let (mut file, mut hasher) = (BufReader::new(File::open(path)?), DefaultHasher::new());
    loop {
        let length = match file.fill_buf()? {
            [] => return Ok(hasher.finish()),
            bytes => {
                hasher.write(bytes);
                bytes.len()
            }
        };
        file.consume(length);
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use itertools::Itertools;

    use super::*;
    use runner::Speaker;

    fn save(archive: &Archive, input: &str, answer: Option<&str>, output: &str) -> Saved {
        let case = CaseText {
            input: input.into(),
            answer: answer.map(Vec::from),
        };
        let mut dialogue = Transcript::new();
        dialogue
            .record(Speaker::Contestant, output.as_bytes())
            .unwrap();
        archive
            .save("data/x.txt", Some(&case), &mut dialogue, Extent::Whole)
            .unwrap()
    }

    #[test]
    fn nothing_is_replaced_or_saved_twice() {
        let folder = tempfile::tempdir().unwrap();
        let archive = Archive::new(folder.path());
        fs::write(folder.path().join("x-2.ans"), "stray").unwrap();
        for (input, answer, output, expected) in [
            ("1", None, "a", "x.in x.interaction"),
            ("1", None, "a", "x.in x.interaction"),
            ("1", None, "ab", "x.in x.2.interaction"),
            ("2", None, "a", "x-3.in x-3.interaction"),
            ("1", Some("5"), "a", "x-4.in x-4.interaction"),
            ("1", Some("5"), "a", "x-4.in x-4.interaction"),
        ] {
            let saved = save(&archive, input, answer, output);
            let paths = [saved.case.unwrap(), saved.transcript];
            assert_eq!(
                paths
                    .iter()
                    .map(|it| it.file_name().unwrap().display())
                    .join(" "),
                expected
            );
        }
        let later_run = Archive::new(folder.path());
        assert!(save(&later_run, "2", None, "a")
            .transcript
            .ends_with("x-3.interaction"));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 9);
    }

    #[test]
    fn runs_at_the_same_time_each_keep_their_own_files() {
        let folder = tempfile::tempdir().unwrap();
        let archive = || Archive::new(folder.path().join("new"));
        let saved = thread::scope(|scope| {
            let runs = (0..24).map(|run| {
                let input = (run / 2).to_string();
                scope.spawn(move || save(&archive(), &input, Some(&input), &run.to_string()))
            });
            runs.collect_vec()
                .into_iter()
                .map(|run| run.join().unwrap())
                .collect_vec()
        });
        for (
            run,
            Saved {
                case, transcript, ..
            },
        ) in saved.into_iter().enumerate()
        {
            let (case, input) = (case.unwrap(), (run / 2).to_string());
            let texts = [case.with_extension("ans"), case, transcript]
                .map(|it| fs::read_to_string(it).unwrap());
            assert_eq!(texts, [input.clone(), input, format!(">{run}\n")]);
        }
    }
}
