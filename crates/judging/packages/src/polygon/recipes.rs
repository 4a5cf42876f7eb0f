//! Makes, in the cache, what a package leaves out: generated tests, and the main solution's answers.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};
use runner::{capture_tool, CaseFiles, Interactor, Limits, Report};
use toolchains::{Compiler, Source};

use super::{Element, Programs};
use crate::files;
use crate::package::Case;

const TOOL_LIMITS: Limits = Limits::of_statement(60, 2 << 10).with_output_mib(1 << 10);
/// The file in a folder of the cache that has a program's standard output.
const PRINTED: &str = "printed";

/// How the files that a package lacks are made.
#[derive(Debug, Default)]
pub struct Recipes {
    /// By the name of the case.
    commands: HashMap<String, Command>,
    generators: HashMap<String, Source>,
    main_solution: Option<Source>,
}

#[derive(Debug)]
struct Command {
    generator: String,
    arguments: Vec<String>,
    /// The file that is the test, if the generator writes several.
    file: Option<String>,
}

impl Recipes {
    pub(super) fn read(
        problem: Element,
        testset: Element,
        programs: &Programs,
        cases: &[Case],
    ) -> Result<Self> {
        let mut recipes = Self::default();
        for (test, case) in testset.all("tests/test").zip(cases) {
            if !case.input.is_file() {
                let command = test
                    .attribute("cmd")
                    .and_then(shlex::split)
                    .unwrap_or_default();
                let (generator, arguments) = command.split_first().with_context(|| {
                    format!("{} is missing, and no command makes it", case.name)
                })?;
                if !recipes.generators.contains_key(generator) {
                    let source = programs.source(executable(problem, generator)?)?;
                    recipes.generators.insert(generator.clone(), source);
                }
                let command = Command {
                    generator: generator.clone(),
                    arguments: arguments.to_vec(),
                    file: test.attribute("from-file").map(str::to_owned),
                };
                recipes.commands.insert(case.name.clone(), command);
            }
        }
        if let Some(case) = cases.iter().find(|case| case.answer.is_none()) {
            let mut solutions = problem.all("assets/solutions/solution");
            let main = solutions.find(|it| it.attribute("tag") == Some("main"));
            let main = main.with_context(|| {
                format!("{} has no answer, and there is no main solution", case.name)
            })?;
            recipes.main_solution = Some(programs.source(main)?);
        }
        Ok(recipes)
    }

    /// The files of `case`, with those that the package lacks made.
    pub fn files(
        &self,
        case: &Case,
        compiler: &Compiler,
        interactor: Option<&Interactor>,
    ) -> Result<CaseFiles> {
        let input = match self.commands.get(&case.name) {
            Some(command) => self.generate(command, compiler)?,
            None => files::tidied(&case.input, compiler)?,
        };
        let answer = match (&case.answer, &self.main_solution) {
            (None, Some(main)) => Some(solve(main, &input, compiler, interactor)?),
            (Some(answer), _) => Some(files::tidied(answer, compiler)?),
            (None, None) => None,
        };
        Ok(CaseFiles { input, answer })
    }

    fn generate(&self, command: &Command, compiler: &Compiler) -> Result<PathBuf> {
        let name = format!("the generator {}", command.generator);
        let generator = compiler.compile(&self.generators[&command.generator]);
        let generator = generator
            .context(name.clone())?
            .program(TOOL_LIMITS.memory_mib);
        let generator = generator.args(&command.arguments);
        let folder = compiler.cached(&generator, |folder| {
            let run = capture_tool(&generator.clone().in_folder(folder), None, TOOL_LIMITS)?;
            succeeded(&name, &run.report)?;
            anyhow::Ok(fs::write(folder.join(PRINTED), run.output)?)
        })?;
        let file = command.file.as_deref().unwrap_or(PRINTED);
        // A generator may pad the number that names its file.
        let padded = (1..=3).map(|width| folder.join(format!("{file:0>width$}")));
        let found = padded.into_iter().find(|path| path.is_file());
        found.with_context(|| format!("{name} wrote no file {file:?}"))
    }
}

fn executable<'a>(problem: Element<'a>, name: &str) -> Result<Element<'a>> {
    let is_named = |executable: &Element| {
        let path = executable.all("source").find_map(|it| it.attribute("path"));
        let path = Path::new(path.unwrap_or_default());
        [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()))
    };
    let found = problem.all("files/executables/executable").find(is_named);
    found.with_context(|| format!("there is no generator named {name:?}"))
}

/// The answer is the main solution's output or, in an interactive problem, the interactor's.
fn solve(
    main: &Source,
    input: &Path,
    compiler: &Compiler,
    interactor: Option<&Interactor>,
) -> Result<PathBuf> {
    let name = "the main solution";
    let main = compiler.compile(main).context(name)?;
    let main = main.program(TOOL_LIMITS.memory_mib).in_fresh_folder();
    let key = (&main, format!("{interactor:?}"), files::bytes(input)?);
    let folder = compiler.cached(key, |folder| {
        let answer = folder.join(PRINTED);
        let Some(interactor) = interactor else {
            let run = runner::capture(&main, Some(input), TOOL_LIMITS)?;
            succeeded(name, &run.report)?;
            return Ok(fs::write(answer, run.output)?);
        };
        let case = CaseFiles {
            input: input.to_owned(),
            answer: None,
        };
        let interactor = interactor.clone().keeping_output_in(answer);
        succeeded(name, &interactor.play(&case, &main, TOOL_LIMITS)?)
    })?;
    Ok(folder.join(PRINTED))
}

fn succeeded(name: &str, report: &Report) -> Result<()> {
    ensure!(
        report.outcome.is_accepted(),
        "{name} fails: {}{}",
        report.outcome.reason,
        runner::text::indented(&report.stderr_tail)
    );
    Ok(())
}
