//! Walks a folder for its cases, and refuses it if a file that looks like one would go unplayed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::listing::Listings;
use super::names::{Kind, Name, ANSWER_WORDS, INPUT_WORDS};
use super::CaseFiles;
use crate::text::shown;
use crate::unjudged::Unjudged;

/// Finds cases and their answers.
#[derive(Debug, Default)]
pub struct CaseFinder {
    skipped: Vec<PathBuf>,
    listings: Listings,
}

/// A file below the folder that is searched.
struct Found {
    path: PathBuf,
    name: Name,
    kind: Kind,
    /// Its folder's counterparts among the answers, as `out/easy` is that of `in/easy`.
    answer_folders: Vec<PathBuf>,
    is_in_answer_folder: bool,
}

impl CaseFinder {
    /// Passes over `folder` when it lies below the one that is searched.
    #[must_use]
    pub fn skipping(mut self, folder: &Path) -> Self {
        self.skipped.extend(folder.canonicalize());
        self
    }

    /// The cases that `path` names, in order: itself, unless it is a folder.
    ///
    /// A folder gives every file below it that is named as an input (`1.in`, `in1.txt`, `in/1.txt`)
    /// or has an answer (`01` with `01.a`). If none is named so, it gives every file but answers,
    /// programs and documents. Links are followed; hidden files and `target` folders are left out.
    pub fn find(&mut self, path: &Path) -> Result<Vec<CaseFiles>, Unjudged> {
        let cases = self.find_any(path)?;
        if cases.is_empty() {
            return Err(Unjudged::case(path, "the folder holds no case files"));
        }
        Ok(cases)
    }

    /// As [`Self::find`] does, but a folder may hold no cases.
    pub fn find_any(&mut self, path: &Path) -> Result<Vec<CaseFiles>, Unjudged> {
        if !path.is_dir() {
            let file = self.classify(path.to_owned(), path.parent().unwrap_or(path));
            return Ok(vec![self.with_answer(&file)?]);
        }
        let files = self.files_below(path)?.into_iter();
        let files = files.map(|file| self.classify(file, path)).collect_vec();
        let has_named_inputs = files.iter().any(|file| file.kind == Kind::Input);
        let named = files.iter().filter(|file| file.kind == Kind::Input);
        let mut cases: Vec<_> = named.map(|file| self.with_answer(file)).try_collect()?;
        let taken = places(cases.iter().map(|case| &case.input));
        for file in files.iter().filter(|file| file.kind == Kind::Unmarked) {
            if belongs_to(&file.path, &taken) {
                continue;
            }
            let case = self.with_answer(file)?;
            if case.answer.is_some() || !has_named_inputs {
                cases.push(case);
            }
        }
        refuse_strays(&files, &cases)?;
        cases.sort_by(|left, right| left.input.cmp(&right.input));
        Ok(cases)
    }

    /// A broken link is among them, to be reported if it is a case.
    fn files_below(&self, folder: &Path) -> Result<Vec<PathBuf>, Unjudged> {
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
        let mut files = Vec::new();
        for entry in walk.into_iter().filter_entry(|it| !self.is_skipped(it)) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(entry.into_path()),
                // What a link to a folder above it holds is found anyway.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => match error.path() {
                    Some(link) if is_hidden(link) => {}
                    Some(link) if link.is_symlink() && !link.exists() => files.push(link.into()),
                    _ => return Err(Unjudged::case(folder, format!("cannot read it: {error}"))),
                },
            }
        }
        files.sort();
        Ok(files)
    }

    fn is_skipped(&self, entry: &DirEntry) -> bool {
        let path = entry.path();
        if is_hidden(path) || !entry.file_type().is_dir() {
            return is_hidden(path);
        }
        let is_ours = ["failures", "CACHEDIR.TAG"].map(|it| path.join(it).exists());
        (entry.file_name() == "target" && is_ours.contains(&true))
            || path
                .canonicalize()
                .is_ok_and(|it| self.skipped.contains(&it))
    }

    /// Only the folders from `root` down say anything about the file.
    fn classify(&mut self, path: PathBuf, root: &Path) -> Found {
        let name = name_of(&path);
        let own_folder = path.parent().unwrap_or(root);
        let (mut answer_folders, mut is_in_answer_folder) = (Vec::new(), false);
        for folder in own_folder.ancestors().take_while(|it| it.starts_with(root)) {
            let (word, above) = (name_of(folder), folder.parent().unwrap_or(folder));
            let mut siblings = |words: &[&str]| {
                let named = words.iter().filter(|word| **word != "a");
                let found = named.flat_map(|word| self.listings.find(above, word));
                found.filter(|it| it.is_dir()).collect_vec()
            };
            if INPUT_WORDS.contains(&word.as_str()) {
                let below = own_folder.strip_prefix(folder).unwrap_or(own_folder);
                answer_folders.extend(siblings(&ANSWER_WORDS).iter().map(|it| it.join(below)));
            } else if word.as_str() != "a" && ANSWER_WORDS.contains(&word.as_str()) {
                is_in_answer_folder |= !siblings(&INPUT_WORDS).is_empty();
            }
        }
        let kind = match name.kind() {
            Kind::Other => Kind::Other,
            _ if is_in_answer_folder => Kind::Answer,
            Kind::Unmarked if !answer_folders.is_empty() => Kind::Input,
            // `in/time_out.txt` is an input, whatever its last word.
            Kind::Answer if !answer_folders.is_empty() && name.ending() == "txt" => Kind::Input,
            kind => kind,
        };
        Found {
            path,
            name,
            kind,
            answer_folders,
            is_in_answer_folder,
        }
    }

    fn with_answer(&mut self, file: &Found) -> Result<CaseFiles, Unjudged> {
        let (input, names) = (file.path.clone(), file.name.answers());
        let own_folder = input.parent().unwrap_or(&input);
        let elsewhere = file.answer_folders.iter().flat_map(|folder| {
            let names = names.iter().map(String::as_str).chain([file.name.as_str()]);
            names.map(move |name| (folder.as_path(), name))
        });
        let beside = names.iter().map(|name| (own_folder, name.as_str()));
        let mut answers = elsewhere.chain(beside).map(|(folder, name)| {
            let mut found = self.listings.find(folder, name);
            found.retain(|answer| *answer != input && !answer.is_dir());
            found
        });
        let found = answers.find(|found| !found.is_empty()).unwrap_or_default();
        // Of `A.out` and `a.out`, `a.in` takes the one that starts as it does.
        let closest = found
            .into_iter()
            .max_set_by_key(|it| shared_start(it, &input));
        if let [one, other, ..] = closest.as_slice() {
            let (one, other) = (shown(one), shown(other));
            let cause = format!("its answer may be {one} or {other}; remove one of them");
            return Err(Unjudged::case(&input, cause));
        }
        let answer = closest.into_iter().next();
        Ok(CaseFiles { input, answer })
    }
}

/// Fails on a file that is named like the `cases`, but belongs to none of them.
fn refuse_strays(files: &[Found], cases: &[CaseFiles]) -> Result<(), Unjudged> {
    let inputs = || cases.iter().map(|case| &case.input);
    let answers = || cases.iter().filter_map(|case| case.answer.as_ref());
    let played: HashSet<_> = inputs().chain(answers()).collect();
    let played_places = places(inputs().chain(answers()));
    let series: HashSet<_> = inputs().map(|it| name_of(it).series()).collect();
    let answer_endings: HashSet<_> = answers()
        .map(|it| name_of(it).ending().to_owned())
        .collect();
    for file in files.iter().filter(|file| !played.contains(&file.path)) {
        let name = &file.name;
        let has_answers_ending =
            ANSWER_WORDS.contains(&name.ending()) && answer_endings.contains(name.ending());
        let cause = match file.kind {
            _ if belongs_to(&file.path, &played_places) => continue,
            Kind::Answer if name.has_number() || has_answers_ending || file.is_in_answer_folder => {
                "it looks like an answer, but no input goes with it"
            }
            Kind::Unmarked
                if name.is_wrapped_input()
                    || (name.has_number() && series.contains(&name.series())) =>
            {
                "it looks like a case, but is not named as an input is"
            }
            _ => continue,
        };
        return Err(Unjudged::case(
            &file.path,
            format!("{cause}; rename or move it"),
        ));
    }
    Ok(())
}

/// A file's folder, and its name without the ending.
type Place = (PathBuf, String);

fn place(file: &Path) -> Place {
    let folder = file.parent().unwrap_or(file).to_owned();
    (folder, name_of(file).without_ending().to_owned())
}

fn places<'a>(files: impl Iterator<Item = &'a PathBuf>) -> HashSet<Place> {
    files.map(|file| place(file)).collect()
}

/// Whether `file` only adds endings to a name in `places`, as `1.in.bak` and `1.my.out` do.
fn belongs_to(file: &Path, places: &HashSet<Place>) -> bool {
    let (folder, name) = (place(file).0, name_of(file));
    let mut stems = name.stems();
    stems.any(|stem| places.contains(&(folder.clone(), stem.to_owned())))
}

fn name_of(path: &Path) -> Name {
    Name::of(path.file_name().unwrap_or_default())
}

fn is_hidden(path: &Path) -> bool {
    let name = name_of(path);
    name.as_str().starts_with('.') || name.as_str().ends_with('~')
}

fn shared_start(one: &Path, other: &Path) -> usize {
    let [one, other] = [one, other].map(|it| it.file_name().unwrap_or_default().as_encoded_bytes());
    one.iter()
        .zip(other)
        .take_while(|(left, right)| left == right)
        .count()
}
