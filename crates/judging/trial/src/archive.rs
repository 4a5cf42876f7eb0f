//! Saves cases and transcripts. A file appears whole or not at all, and none is ever replaced, so
//! several runs can share a folder.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::playable::CaseText;
use process::SignalDeferral;
use runner::CaseFiles;
use runner::Transcript;

/// A folder of saved games, which is made when the first one is saved.
#[derive(Clone, Debug)]
pub struct Archive {
    folder: PathBuf,
}

/// Where a game was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    /// The case's input, if it has one. Its answer is beside it.
    pub case: Option<PathBuf>,
    /// The dialogue.
    pub transcript: PathBuf,
}

impl Archive {
    /// The archive in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
        }
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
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
    ) -> io::Result<Saved> {
        let _deferral = SignalDeferral::begin();
        fs::create_dir_all(&self.folder)?;
        let stem = Path::new(name)
            .file_stem()
            .unwrap_or("case".as_ref())
            .display()
            .to_string();
        let mut staged = self.stage(|file| dialogue.write_to(file))?;
        let case = case.map(|case| self.save_case(&stem, case)).transpose()?;
        let input = case
            .clone()
            .unwrap_or_else(|| self.folder.join(stem + ".in"));
        let mut transcript = input.with_extension("interaction");
        for number in 2.. {
            match place(staged, &transcript)? {
                Some(left) if !are_same(&left, &transcript)? => staged = left,
                _ => break,
            }
            transcript = input.with_extension(format!("{number}.interaction"));
        }
        Ok(Saved { case, transcript })
    }

    fn save_case(&self, stem: &str, case: &CaseText) -> io::Result<PathBuf> {
        let stage = |bytes: &Vec<u8>| self.stage(|file| file.write_all(bytes));
        let (mut input, answer) = (
            stage(&case.input)?,
            case.answer.as_ref().map(stage).transpose()?,
        );
        let mut path = self.folder.join(format!("{stem}.in"));
        for number in 2.. {
            let found = CaseFiles::beside(&path);
            if CaseText::read(&found).is_ok_and(|there| there == *case) {
                break;
            }
            // An answer that has lost its case must not be taken for this one's.
            if found.answer.is_none() {
                let Some(left) = place(input, &path)? else {
                    if let Some(answer) = answer {
                        place(answer, &path.with_extension("ans"))
                            .inspect_err(|_| drop(fs::remove_file(&path)))?;
                    }
                    break;
                };
                input = left;
            }
            path = self.folder.join(format!("{stem}-{number}.in"));
        }
        Ok(path)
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

/// Moves `staged` to `path`, or hands it back if that is taken.
fn place(staged: TempPath, path: &Path) -> io::Result<Option<TempPath>> {
    match staged.persist_noclobber(path) {
        Ok(()) => Ok(None),
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(Some(failure.path)),
        Err(failure) => Err(failure.error),
    }
}

/// Compares two files, which may be too large to hold.
fn are_same(left: &Path, right: &Path) -> io::Result<bool> {
    let (mut left, mut right) = (
        BufReader::new(File::open(left)?),
        BufReader::new(File::open(right)?),
    );
    loop {
        let (one, other) = (left.fill_buf()?, right.fill_buf()?);
        let length = one.len().min(other.len());
        if length == 0 || one[..length] != other[..length] {
            return Ok(one.is_empty() && other.is_empty());
        }
        left.consume(length);
        right.consume(length);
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
            .save("data/x.txt", Some(&case), &mut dialogue)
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
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 9);
    }

    #[test]
    fn runs_at_the_same_time_each_keep_their_own_files() {
        let folder = tempfile::tempdir().unwrap();
        let archive = &Archive::new(folder.path().join("new"));
        let saved = thread::scope(|scope| {
            let runs = (0..24).map(|run| {
                let input = (run / 2).to_string();
                scope.spawn(move || save(archive, &input, Some(&input), &run.to_string()))
            });
            runs.collect_vec()
                .into_iter()
                .map(|run| run.join().unwrap())
                .collect_vec()
        });
        for (run, Saved { case, transcript }) in saved.into_iter().enumerate() {
            let (case, input) = (case.unwrap(), (run / 2).to_string());
            let texts = [case.with_extension("ans"), case, transcript]
                .map(|it| fs::read_to_string(it).unwrap());
            assert_eq!(texts, [input.clone(), input, format!(">{run}\n")]);
        }
    }
}
