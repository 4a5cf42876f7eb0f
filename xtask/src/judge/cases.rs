//! Turns the `--case` arguments into games to play.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use itertools::Itertools;
use judges::{Case, Interactor, Limits, Problem, Program, Report};

/// Files that sit beside cases without being cases.
const COMPANION_EXTENSIONS: [&str; 5] = ["ans", "a", "out", "interaction", "md"];

/// A case, with the judge that knows it.
pub enum Game {
    Own(Case),
    External {
        interactor: Interactor,
        input: PathBuf,
    },
}

impl Game {
    pub fn name(&self) -> String {
        match self {
            Self::Own(case) => case.name().to_owned(),
            Self::External { input, .. } => input.display().to_string(),
        }
    }

    pub fn run(&self, contestant: &Program, limits: Limits) -> Result<Report> {
        let report = match self {
            Self::Own(case) => case.run(contestant, limits),
            Self::External { interactor, input } => interactor.run(input, contestant, limits),
        };
        report.with_context(|| format!("case {}", self.name()))
    }
}

pub fn of_problem(problem: &Problem, arguments: &[PathBuf]) -> Result<Vec<Game>> {
    let game = |path: &PathBuf| file_or_stock_case(problem, path).map(Game::Own);
    expand_folders(arguments)?.iter().map(game).collect()
}

pub fn of_interactor(interactor: &Interactor, arguments: &[PathBuf]) -> Result<Vec<Game>> {
    let game = |input: PathBuf| {
        File::open(&input).with_context(|| format!("{}: cannot read the case", input.display()))?;
        Ok(Game::External {
            interactor: interactor.clone(),
            input,
        })
    };
    expand_folders(arguments)?.into_iter().map(game).collect()
}

/// The case in the file at `path` or, if there is no such file, the stock case of that name.
pub fn file_or_stock_case(problem: &Problem, path: &Path) -> Result<Case> {
    if !matches!(path.try_exists(), Ok(false)) {
        return Ok(problem.read_case(path)?);
    }
    let stock = problem.stock_cases();
    if let Some(case) = stock.iter().find(|case| path == Path::new(case.name())) {
        return Ok(case.clone());
    }
    let names = stock.iter().map(Case::name).join(", ");
    bail!(
        "{}: no such file, and none of the stock cases ({names})",
        path.display()
    )
}

fn expand_folders(arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let expand = |path: &PathBuf| {
        if path.is_dir() {
            cases_in(path)
        } else {
            Ok(vec![path.clone()])
        }
    };
    arguments.iter().map(expand).flatten_ok().collect()
}

/// The `.in` files below `folder` or, if it has none, all that could be cases.
fn cases_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let has_extension = |file: &Path, wanted: &str| file.extension().is_some_and(|it| it == wanted);
    let mut files = files_below(folder)?;
    if files.iter().any(|file| has_extension(file, "in")) {
        files.retain(|file| has_extension(file, "in"));
    }
    files.retain(|file| {
        !COMPANION_EXTENSIONS
            .iter()
            .any(|other| has_extension(file, other))
    });
    ensure!(
        !files.is_empty(),
        "{}: the folder holds no case files",
        folder.display()
    );
    files.sort();
    Ok(files)
}

fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let unreadable = || format!("{}: cannot read the folder", folder.display());
    for entry in fs::read_dir(folder).with_context(unreadable)? {
        let entry = entry.with_context(unreadable)?;
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        // A link to a folder is not followed, as it could lead in a circle.
        if entry.file_type()?.is_dir() {
            files.extend(files_below(&path)?);
        } else if path.is_file() || !path.exists() {
            files.push(path);
        }
    }
    Ok(files)
}
