//! Reads `data/`: the cases, and the tree of groups with their settings.

use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};
use itertools::Itertools;

use super::scoring::Scheme;
use super::yaml::Map;
use super::Problem;
use crate::files;
use crate::grading::{Group, Member};
use crate::package::Case;

const MAX_DEPTH: usize = 20;
const SETTINGS_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const CASE_KEYS: [&str; 3] = ["args", "output_validator_args", "output_validator_flags"];
const KNOWN_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range \
    input_validator_flags output_validator_flags max_score score_aggregation require_pass args \
    input_validator_args output_validator_args answer_validator_args input_visualizer_args \
    output_visualizer_args static_validation_score static_validator_args full_feedback";

/// A folder of cases with its settings, before the format's rules make a group of it.
pub struct Folder {
    pub name: String,
    pub settings: Map,
    /// Whether it has a file of settings, which in 2025-09 is what makes it a group.
    pub has_settings: bool,
    pub entries: Vec<Entry>,
}

pub enum Entry {
    Case(usize),
    Folder(Folder),
}

impl Folder {
    pub fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Folder(folder) => Some(folder),
            Entry::Case(_) => None,
        })
    }

    /// Whether this folder or one below it sets `key`.
    pub fn sets(&self, key: &str) -> bool {
        self.settings.has(key) || self.folders().any(|folder| folder.sets(key))
    }
}

pub struct Data {
    pub cases: Vec<Case>,
    pub root: Group,
    /// The score that no submission can better, if the package says.
    pub best_score: Option<f64>,
}

impl Data {
    pub fn group_names(&self) -> Vec<&str> {
        let mut groups = vec![&self.root];
        let mut names = Vec::new();
        while let Some(group) = groups.pop() {
            names.push(group.name.as_str());
            groups.extend(group.members.iter().filter_map(|member| match member {
                Member::Group(inner) => Some(inner),
                Member::Case(_) => None,
            }));
        }
        names
    }
}

pub(super) fn read(
    problem: &Problem,
    is_scored_by_domjudge: bool,
    warnings: &mut Vec<String>,
) -> Result<Data> {
    let generators = problem.root.join("generators/generators.yaml");
    let mut reader = Reader {
        problem,
        // The file is no part of the format, so a fault in it is none in the package.
        generators: Map::read(&generators, |text| problem.constants.substitute(text))
            .unwrap_or_default(),
        data: problem.root.join("data"),
        cases: Vec::new(),
        warnings,
    };
    let folder = reader.folder(&reader.data.clone(), &Map::default())?;
    let mut cases = reader.cases;
    let advice = match generators.exists() {
        true => "; generators.yaml is not run, so generate them first",
        false => "",
    };
    ensure!(
        !cases.is_empty(),
        "data/sample and data/secret hold no cases{advice}"
    );
    if !cases.iter().any(|case| case.name.starts_with("secret/")) {
        warnings.push(format!("data/secret holds no cases{advice}"));
    }
    let scheme = Scheme::of(problem, &folder, is_scored_by_domjudge)?;
    Ok(Data {
        root: scheme.group(&folder, &mut cases)?,
        best_score: scheme.best_score(problem, &folder)?,
        cases,
    })
}

struct Reader<'a> {
    problem: &'a Problem<'a>,
    generators: Map,
    data: PathBuf,
    cases: Vec<Case>,
    warnings: &'a mut Vec<String>,
}

impl Reader<'_> {
    fn folder(&mut self, path: &Path, outer: &Map) -> Result<Folder> {
        let name = files::name_in(&self.data, path);
        ensure!(
            name.split('/').count() <= MAX_DEPTH,
            "data/{name} is nested too deeply"
        );
        let file = SETTINGS_FILES.map(|name| path.join(name));
        let file = file.into_iter().find(|file| file.exists());
        let mut settings = match &file {
            Some(file) => self.settings(file)?,
            None => self.settings_to_be_generated(&name).unwrap_or_default(),
        };
        self.warnings.extend(settings.unknown_keys(KNOWN_KEYS));
        settings.inherit(outer, &CASE_KEYS);

        let mut entries = Vec::new();
        // A case sorts by its name without `.in`: `a` comes before `a-2`.
        let base_name = |path: &PathBuf| match path.is_dir() {
            true => path.clone(),
            false => path.with_extension(""),
        };
        for path in files::entries(path)?.into_iter().sorted_by_key(base_name) {
            let ending = path.extension().and_then(|ending| ending.to_str());
            let is_judged =
                !name.is_empty() || path.ends_with("sample") || path.ends_with("secret");
            match (path.is_dir(), ending) {
                (true, Some("files")) => {}
                (true, _) if is_judged => {
                    entries.push(Entry::Folder(self.folder(&path, &settings)?))
                }
                (false, Some("in")) if is_judged => {
                    self.cases.push(self.case(path, &settings)?);
                    entries.push(Entry::Case(self.cases.len() - 1));
                }
                (false, Some("in")) => self.warn(&path, "is outside sample and secret"),
                (false, Some("ans")) if name != "sample" && !path.with_extension("in").exists() => {
                    self.warn(&path, "has no .in file");
                }
                _ => {}
            }
        }
        Ok(Folder {
            name,
            settings,
            has_settings: file.is_some(),
            entries,
        })
    }

    fn case(&self, input: PathBuf, group: &Map) -> Result<Case> {
        let name = files::name_in(&self.data, &input.with_extension(""));
        let beside = |ending| Some(input.with_extension(ending)).filter(|path| path.exists());
        let answer = beside("ans");
        ensure!(
            answer.is_some() || self.problem.is_interactive || self.problem.is_multi_pass,
            "data/{name}.in has no .ans file"
        );
        let mut settings = self.settings(&input.with_extension("yaml"))?;
        settings.inherit(group, &CASE_KEYS);
        let mut validator_flags = self.problem.yaml.words("validator_flags")?;
        validator_flags.extend(settings.words("output_validator_args")?);
        validator_flags.extend(match settings.map("output_validator_flags") {
            Ok(named) => named.words("flags")?,
            Err(_) => settings.words("output_validator_flags")?,
        });
        Ok(Case {
            name,
            answer,
            arguments: settings.words("args")?,
            validator_flags,
            files: beside("files"),
            input,
            ..Case::default()
        })
    }

    fn settings(&self, file: &Path) -> Result<Map> {
        Map::read(file, |text| self.problem.constants.substitute(text))
    }

    /// BAPCtools writes a folder's settings from `generators.yaml`, so repositories leave them out.
    fn settings_to_be_generated(&self, folder: &str) -> Result<Map> {
        let descend = |outer: Map, name| outer.map("data")?.map(name);
        let folder = folder
            .split_terminator('/')
            .try_fold(self.generators.clone(), descend)?;
        let file = SETTINGS_FILES.into_iter().find(|file| folder.has(file));
        file.map_or(Ok(Map::default()), |file| folder.map(file))
    }

    fn warn(&mut self, file: &Path, fault: &str) {
        let name = files::name_in(self.problem.root, file);
        self.warnings
            .push(format!("{name} {fault}, and is ignored"));
    }
}
