//! Makes, in the cache, what a package leaves out: generated tests, and the main solution's answers.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};
use package_formats::Recipe;
use process::Scratch;
use runner::text::{indented, shown};
use runner::{CaseFiles, CaseText, Limits, Report};
use toolchains::Source;

use super::Jury;

const LIMITS: Limits = Limits::of_statement(60, runner::JUDGE_MEMORY_MIB).with_output_mib(1 << 10);
/// The file in a folder of the cache that has a program's standard output.
const PRINTED: &str = "printed";

impl Jury {
    /// The files of the case with this index, with those that the package lacks made.
    pub(super) fn make_files(&self, index: usize) -> Result<CaseFiles> {
        let (recipes, mut files) = (&self.package.recipes, self.files[index].clone());
        if let Some(recipe) = recipes.inputs.get(&self.package.cases[index].name) {
            files.input = self.generate(recipe)?;
        }
        if let (None, Some(main)) = (&files.answer, &recipes.main_solution) {
            files.answer = Some(self.solve(main, &files)?);
        }
        Ok(files)
    }

    fn generate(&self, recipe: &Recipe) -> Result<PathBuf> {
        let name = format!("the generator {}", shown(&recipe.generator));
        let source = &self.package.recipes.generators[&recipe.generator];
        let generator = self.builder.tool(source).context(name.clone())?;
        let generator = generator.args(&recipe.arguments);
        let folder = self.builder.compiler.cached(&generator, |folder| {
            let run = runner::capture_tool(&generator.clone().in_folder(folder), None, LIMITS)?;
            succeeded(&name, &run.report)?;
            anyhow::Ok(write_anew(&folder.join(PRINTED), &run.output)?)
        })?;
        let file = recipe.file.as_deref().unwrap_or(PRINTED);
        // A generator may pad the number that names its file.
        let padded = (1..=3).map(|width| format!("{file:0>width$}"));
        let mut paths = padded.map(|name| folder.join(name));
        let found = paths.find(|path| path.parent() == Some(&folder) && is_plain_file(path));
        found.with_context(|| format!("{name} wrote no file {file:?}"))
    }

    /// The answer is the main solution's output or, in an interactive problem, the interactor's.
    fn solve(&self, main: &Source, files: &CaseFiles) -> Result<PathBuf> {
        let name = "the main solution";
        let main = self.solution_with(main, LIMITS.memory_mib).context(name)?;
        let input = CaseText::read(files)?.input;
        let validation = &self.package.validation;
        let interactor = validation
            .interactor
            .as_ref()
            .map(|it| (&it.files, &it.options.version));
        let key = (&main, interactor, validation.passes, &input);
        let folder = self.builder.compiler.cached(key, |folder| {
            let answer = folder.join(PRINTED);
            if let Some(interactor) = &self.interactor {
                // It may leave the verdict to the checker, which needs the answer first.
                let interactor = interactor.clone().trusted().keeping_output_in(answer);
                return succeeded(name, &interactor.play(files, &main, LIMITS)?);
            }
            let scratch = Scratch::new()?;
            let run = runner::capture(&main, Some(&scratch.write("input", &input)?), LIMITS)?;
            succeeded(name, &run.report)?;
            Ok(fs::write(answer, run.output)?)
        })?;
        Ok(folder.join(PRINTED))
    }
}

/// A generator could have left a link there, to a file that it cannot write itself.
fn write_anew(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    if path.symlink_metadata().is_ok() {
        fs::remove_file(path)?;
    }
    fs::write(path, contents)
}

fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.is_file())
}

fn succeeded(name: &str, report: &Report) -> Result<()> {
    ensure!(
        report.outcome.is_accepted(),
        "{name} fails: {}{}",
        report.outcome.reason,
        indented(&report.stderr_tail)
    );
    Ok(())
}
