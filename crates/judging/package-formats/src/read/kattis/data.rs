//! Reads `data/`: the cases, the tree of folders with their settings, and the validators' tests.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};
use itertools::Itertools;
use toolchains::Source;

use super::flags::{by_name, flags_for, is_called};
use super::generators::{self, Rule};
use super::problem::Problem;
use super::settings::GroupYaml;
use super::unplayed;
use super::yaml::{self, words};
use crate::package::{Case, ValidatorTest};
use crate::read::files;
use crate::remark::{Remark, Severity, Topic};

const MAX_DEPTH: usize = 20;
const MAX_ENTRIES: usize = 1_000_000;
const SETTINGS_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
/// The drafts had the plurals.
const TEST_FOLDERS: [(&str, Purpose); 6] = [
    ("invalid_input", Purpose::InvalidInput),
    ("invalid_inputs", Purpose::InvalidInput),
    ("invalid_output", Purpose::Output { is_valid: false }),
    ("invalid_outputs", Purpose::Output { is_valid: false }),
    ("valid_output", Purpose::Output { is_valid: true }),
    ("valid_outputs", Purpose::Output { is_valid: true }),
];
/// BAPCtools keeps files here that are neither cases nor the format's tests of validators.
const FOREIGN_FOLDERS: [&str; 5] = [
    "invalid_answer",
    "invalid_answers",
    "testing_tool_test",
    "fuzz",
    "bad",
];

/// A folder of cases with its settings, before the format's rules make a group of it.
pub struct Folder {
    pub name: String,
    /// Its own file of settings, which in 2025-09 is what makes it a group.
    pub settings: Option<GroupYaml>,
    pub entries: Vec<Entry>,
}

pub enum Entry {
    Case(usize),
    Folder(Box<Folder>),
}

impl Folder {
    pub fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Folder(folder) => Some(&**folder),
            Entry::Case(_) => None,
        })
    }

    pub fn cases(&self) -> Vec<usize> {
        let cases = self.entries.iter().flat_map(|entry| match entry {
            Entry::Case(index) => vec![*index],
            Entry::Folder(inner) => inner.cases(),
        });
        cases.collect()
    }

    /// Whether the settings of this folder, or of one below it, pass `test`.
    pub fn sets(&self, test: fn(&GroupYaml) -> bool) -> bool {
        self.settings.as_ref().is_some_and(test) || self.folders().any(|folder| folder.sets(test))
    }
}

pub struct Data {
    pub cases: Vec<Case>,
    pub root: Folder,
    pub tests: Vec<ValidatorTest>,
}

/// What the cases in a folder of `data/` are for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Judged,
    InvalidInput,
    Output { is_valid: bool },
}

pub fn read(
    problem: &Problem,
    input_validators: &[(String, Source)],
    remarks: &mut Vec<Remark>,
) -> Result<Data> {
    let rule: Rule = problem.settings(generators::FILE).unwrap_or_else(|error| {
        let text = format!("cannot tell whether every case is generated: {error}");
        remarks.push(Severity::Unchecked.on(Topic::Cases, text));
        Rule::default()
    });
    let mut reader = Reader {
        problem,
        data: problem.root.join("data"),
        input_validators: input_validators.iter().map(|it| Path::new(&it.0)).collect(),
        cases: Vec::new(),
        tests: Vec::new(),
        entries: 0,
        has_generators: problem.root.join(generators::FILE).exists(),
        ungenerated: Vec::new(),
        remarks,
    };
    let root = reader.root(&rule)?;
    ensure!(
        !reader.cases.is_empty(),
        "data/sample and data/secret hold no cases{}",
        reader.advice()
    );
    Ok(Data {
        cases: reader.cases,
        root,
        tests: reader.tests,
    })
}

struct Reader<'a> {
    problem: &'a Problem<'a>,
    data: PathBuf,
    input_validators: Vec<&'a Path>,
    cases: Vec<Case>,
    tests: Vec<ValidatorTest>,
    /// How many have been seen, as links to folders can make a small package endless.
    entries: usize,
    has_generators: bool,
    /// Those that no remark has named yet.
    ungenerated: Vec<String>,
    remarks: &'a mut Vec<Remark>,
}

impl Reader<'_> {
    fn root(&mut self, rule: &Rule) -> Result<Folder> {
        let own = self.folder_settings(&self.data.clone(), Some(rule))?;
        let (settings, mut entries) = (own.clone().unwrap_or_default(), Vec::new());
        for name in ["sample", "secret"] {
            let path = self.data.join(name);
            let folder = self.folder(&path, &settings, rule.folder(name), Purpose::Judged)?;
            entries.push(Entry::Folder(Box::new(folder)));
        }
        if !self.ungenerated.is_empty() {
            self.note_ungenerated("cases", Topic::Cases);
        } else if !self.cases.iter().any(|it| it.name.starts_with("secret/")) {
            self.lacks("data/secret holds no cases".to_owned());
        }
        for (name, purpose) in TEST_FOLDERS {
            self.folder(&self.data.join(name), &settings, rule.folder(name), purpose)?;
        }
        if !self.ungenerated.is_empty() {
            self.note_ungenerated("tests of the validators", Topic::Audit);
        }
        let unjudged = TEST_FOLDERS.map(|(name, _)| name);
        for path in files::entries(&self.data)? {
            if !(unjudged.iter().chain(&FOREIGN_FOLDERS)).any(|name| path.ends_with(name)) {
                self.note_unread(&path);
                let remark = unplayed::cases(self.problem.root, &path, &self.cases);
                self.remarks.extend(remark);
            }
        }
        Ok(Folder {
            name: String::new(),
            settings: own,
            entries,
        })
    }

    fn folder(
        &mut self,
        path: &Path,
        outer: &GroupYaml,
        rule: Option<&Rule>,
        purpose: Purpose,
    ) -> Result<Folder> {
        let name = files::name_in(&self.data, path);
        let listing = files::entries(path)?;
        self.entries += listing.len();
        ensure!(
            name.split('/').count() <= MAX_DEPTH && self.entries <= MAX_ENTRIES,
            "data/ is over {MAX_DEPTH} folders deep, or has over {MAX_ENTRIES} entries"
        );
        let own = self.folder_settings(path, rule)?;
        let settings = own.clone().unwrap_or_default().below(outer);
        let (mut entries, mut case_names, mut folder_names) = (Vec::new(), Vec::new(), Vec::new());
        // A case sorts by its name without `.in`: `a` comes before `a-2`.
        let base_name = |path: &PathBuf| {
            if path.is_dir() {
                path.clone()
            } else {
                path.with_extension("")
            }
        };
        for entry in listing.into_iter().sorted_by_cached_key(base_name) {
            let base = files::name_in(path, &base_name(&entry));
            let has_input = || entry.with_extension("in").exists();
            match (entry.is_dir(), entry.extension().and_then(|it| it.to_str())) {
                (true, Some("files")) if has_input() => {}
                (true, _) => {
                    let rule = rule.and_then(|rule| rule.folder(&base));
                    let inner = self.folder(&entry, &settings, rule, purpose)?;
                    if purpose == Purpose::Judged && inner.entries.is_empty() && name != "sample" {
                        self.lacks(format!("data/{} holds no cases", inner.name));
                    }
                    entries.push(Entry::Folder(Box::new(inner)));
                    folder_names.push(base);
                }
                (false, Some("in")) => {
                    entries.extend(self.add_case(entry, &settings, purpose)?);
                    case_names.push(base);
                }
                (false, Some("interaction")) if !has_input() => case_names.push(base),
                (false, Some("yaml")) if has_input() => {}
                _ => self.note_unread(&entry),
            }
        }
        let missing = rule.map(|rule| rule.missing(&case_names, &folder_names));
        let missing = missing.into_iter().flatten();
        self.ungenerated
            .extend(missing.map(|key| format!("{name}/{key}")));
        Ok(Folder {
            name,
            settings: own,
            entries,
        })
    }

    fn add_case(
        &mut self,
        input: PathBuf,
        group: &GroupYaml,
        purpose: Purpose,
    ) -> Result<Option<Entry>> {
        let case = self.case(input, group)?;
        let problem = self.problem;
        let is_plain = !problem.is_interactive && !problem.is_multi_pass;
        let advice = self.advice();
        let needed = |ending| {
            let (name, file) = (&case.name, case.input.with_extension(ending));
            ensure!(
                file.exists(),
                "data/{name}.in has no .{ending} file{advice}"
            );
            Ok(file)
        };
        let mut test = |output, is_valid| {
            self.tests.push(ValidatorTest {
                case: case.clone(),
                output,
                is_valid,
            });
        };
        match purpose {
            Purpose::InvalidInput => test(None, false),
            Purpose::Output { is_valid } => {
                needed("ans")?;
                test(None, true);
                if !problem.is_interactive {
                    test(Some(needed("out")?), is_valid);
                }
            }
            Purpose::Judged => {
                if is_plain {
                    needed("ans")?;
                }
                // What the statement shows as a sample's output has to be right.
                if is_plain && !problem.is_legacy() && case.name.starts_with("sample/") {
                    match (needed("out"), needed("ans.statement")) {
                        (Ok(output), _) => test(Some(output), true),
                        (_, Ok(_)) => {}
                        _ => test(case.answer.clone(), true),
                    }
                }
                self.cases.push(case);
                return Ok(Some(Entry::Case(self.cases.len() - 1)));
            }
        }
        Ok(None)
    }

    fn case(&mut self, input: PathBuf, group: &GroupYaml) -> Result<Case> {
        let beside = |ending| files::existing(input.with_extension(ending));
        let settings = match beside("yaml") {
            Some(file) => self.settings(&file)?.below(group),
            None => group.clone(),
        };
        let arguments = words(&settings.args);
        let flags_of = |validator: &&Path| {
            let own = flags_for(&settings.input_validator_args, Some(validator));
            [&own, arguments].concat()
        };
        let shared_flags = words(&self.problem.yaml.validator_flags);
        let own_flags = flags_for(&settings.output_validator_args, None);
        Ok(Case {
            name: files::name_in(&self.data, &input.with_extension("")),
            answer: beside("ans"),
            files: beside("files"),
            arguments: arguments.to_vec(),
            input_validator_flags: self.input_validators.iter().map(flags_of).collect(),
            output_validator_flags: [shared_flags, &own_flags].concat(),
            input,
            ..Case::default()
        })
    }

    /// BAPCtools writes a folder's settings from `generators.yaml`, so repositories leave them out.
    fn folder_settings(&mut self, folder: &Path, rule: Option<&Rule>) -> Result<Option<GroupYaml>> {
        let files = SETTINGS_FILES.map(|name| folder.join(name));
        match files.iter().filter(|file| file.exists()).at_most_one() {
            Ok(Some(file)) => self.settings(file).map(Some),
            Ok(None) => Ok(rule.and_then(|rule| rule.settings.clone())),
            Err(_) => bail!(
                "{} has both {}",
                files::name_in(self.problem.root, folder),
                SETTINGS_FILES.join(" and ")
            ),
        }
    }

    fn settings(&mut self, file: &Path) -> Result<GroupYaml> {
        let name = files::name_in(self.problem.root, file);
        let settings: GroupYaml = self.problem.settings(&name)?;
        for key in yaml::unknown_keys(&settings.others, GroupYaml::UNREAD_KEYS) {
            ensure!(
                !GroupYaml::UNSUPPORTED_KEYS.contains(&key),
                "{name}: `{key}` is not supported"
            );
            let text = format!("{name}: the unknown key {key:?} is ignored");
            self.remarks
                .push(Severity::Unchecked.on(Topic::Judging, text));
        }
        for (validator, _) in by_name(&settings.input_validator_args) {
            if !self
                .input_validators
                .iter()
                .any(|it| is_called(it, validator))
            {
                let text = format!("{name}: there is no input validator named {validator:?}");
                self.remarks
                    .push(Severity::Unchecked.on(Topic::Audit, text));
            }
        }
        Ok(settings)
    }

    fn note_unread(&mut self, file: &Path) {
        if !SETTINGS_FILES.iter().any(|name| file.ends_with(name)) {
            self.remarks
                .extend(unplayed::settings(self.problem.root, file));
        }
    }

    fn note_ungenerated(&mut self, what: &str, topic: Topic) {
        let names = unplayed::first_few(&std::mem::take(&mut self.ungenerated));
        let text = format!("{what} are missing ({names}){}", self.advice());
        self.remarks.push(Severity::Unchecked.on(topic, text));
    }

    /// What to add to a sentence about missing files.
    fn advice(&self) -> &'static str {
        if self.has_generators {
            "; generators.yaml is not run, so call `bt generate` first"
        } else {
            ""
        }
    }

    fn lacks(&mut self, text: String) {
        self.remarks
            .push(Severity::Unchecked.on(Topic::Cases, text));
    }
}
