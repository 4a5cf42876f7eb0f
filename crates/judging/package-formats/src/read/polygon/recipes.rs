//! Reads how to make what a package leaves out: generated tests, and the main solution's answers.

use std::path::Path;

use anyhow::{Context, Result};

use super::programs::Programs;
use super::xml::Element;
use crate::package::{Case, Recipe, Recipes};

pub fn read(
    problem: Element,
    testset: Element,
    programs: &Programs,
    cases: &[Case],
) -> Result<Recipes> {
    let mut recipes = Recipes::default();
    let tests = testset.all("tests/test").zip(cases);
    for (test, case) in tests.filter(|(_, case)| !case.input.is_file()) {
        let command = test.attribute("cmd").and_then(shlex::split);
        let (generator, arguments) = (command.as_deref().and_then(<[_]>::split_first))
            .with_context(|| format!("{} is missing, and no command makes it", case.name))?;
        if !recipes.generators.contains_key(generator) {
            let source = programs.source(executable(problem, generator)?)?;
            recipes.generators.insert(generator.clone(), source);
        }
        let recipe = Recipe {
            generator: generator.clone(),
            arguments: arguments.to_vec(),
            file: test.attribute("from-file").map(str::to_owned),
        };
        recipes.inputs.insert(case.name.clone(), recipe);
    }
    if let Some(case) = cases.iter().find(|case| case.answer.is_none()) {
        let mut solutions = problem.all("assets/solutions/solution");
        let main = solutions.find(|it| it.attribute("tag") == Some("main"));
        let lack = || format!("{} has no answer, and there is no main solution", case.name);
        recipes.main_solution = Some(programs.source(main.with_context(lack)?)?);
    }
    Ok(recipes)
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
