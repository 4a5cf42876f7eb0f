//! Writes a problem from the browser into a cargo package. No file is ever replaced.

mod manifest;
mod name;
#[cfg(test)]
mod tests;

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};
use runner::text::{self, shown};

use crate::problem_file::{self, ProblemFile};
use crate::{Problem, CASES_FOLDER};
use manifest::Manifest;

const TEMPLATE: &str = "template.rs";
const PLAIN_SOLUTION: &str = "\
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_ascii_whitespace();
}
";
/// To read all the input at once would wait for ever.
const INTERACTIVE_SOLUTION: &str = "\
fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
}
";

/// The cargo package that problems go to. It need not exist yet.
#[derive(Debug)]
pub struct Package {
    folder: PathBuf,
}

/// What became of a problem.
#[derive(Debug)]
pub struct Added {
    /// The name of its binary and of its cases' folder.
    pub name: String,
    /// The main file of its solution.
    pub source: PathBuf,
    /// Its `problem.toml`.
    pub problem_file: PathBuf,
    /// Whether the package was made for it.
    pub is_package_new: bool,
    /// Whether cargo will not see `source` until the manifest lists it.
    pub needs_listing: bool,
    /// The inputs of the samples that were there already, and differ from those sent.
    pub kept_samples: Vec<PathBuf>,
}

impl Package {
    /// The package in `folder`, or the one whose sources or cases are there, or else a new one.
    ///
    /// # Errors
    ///
    /// If the manifest cannot be read, or is only a workspace's.
    pub fn for_folder(folder: &Path) -> Result<Self> {
        let mut folder = std::path::absolute(folder)?;
        let nearest = folder
            .ancestors()
            .find(|it| it.join(manifest::NAME).exists());
        if let Some(root) = nearest {
            if ["src", CASES_FOLDER]
                .iter()
                .any(|part| folder.starts_with(root.join(part)))
            {
                folder = root.to_owned();
            }
        }
        ensure!(
            Manifest::in_folder(&folder)?.is_none_or(|it| it.has_package()),
            "{} has a workspace but no package; go to one of its members, or to a new folder",
            shown(folder.join(manifest::NAME))
        );
        Ok(Self { folder })
    }

    /// The folder of its manifest.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes whichever of the problem's solution, samples and `problem.toml` are not there yet.
    /// A package that has to be made first gets this `edition`.
    pub fn add(&self, problem: &Problem, edition: &str) -> Result<Added> {
        let template = self.template(problem)?;
        let manifest_text = Manifest::text_for(&self.folder, edition);
        let is_package_new = self.create(&self.folder.join(manifest::NAME), manifest_text)?;
        if is_package_new {
            self.create(&self.folder.join(".gitignore"), "/target\n")?;
        }
        let manifest = Manifest::in_folder(&self.folder)?.context("the manifest has gone")?;
        let mut names = name::candidates(&problem.title, &problem.url);
        let name = names.find(|name| self.is_free_for(name, &problem.url, &manifest));
        let name = name.context("every name is taken")?;

        let known_source = manifest.source_of(&name, &self.folder);
        let needs_listing = known_source.is_none() && !manifest.finds_binaries();
        let source = known_source.unwrap_or_else(|| self.usual_source(&name));
        self.create(&source, template)?;
        let cases = self.folder.join(CASES_FOLDER).join(&name);
        let problem_file = cases.join(problem_file::NAME);
        self.create(&problem_file, ProblemFile::text_for(problem)?)?;
        Ok(Added {
            kept_samples: self.add_samples(problem, &cases)?,
            name,
            source,
            problem_file,
            is_package_new,
            needs_listing,
        })
    }

    fn template(&self, problem: &Problem) -> Result<Vec<u8>> {
        let path = self.folder.join(TEMPLATE);
        if path.exists() {
            return text::read(&path).with_context(|| format!("cannot read {}", shown(&path)));
        }
        let body = if problem.is_interactive() {
            INTERACTIVE_SOLUTION
        } else {
            PLAIN_SOLUTION
        };
        let (title, url) = (shown(&problem.title), shown(&problem.url));
        Ok(format!("// {title}\n// {url}\n\n{body}").into_bytes())
    }

    fn usual_source(&self, name: &str) -> PathBuf {
        self.folder
            .join("src")
            .join("bin")
            .join(format!("{name}.rs"))
    }

    /// Whether no other problem has `name`. A solution that was started early is this one's.
    fn is_free_for(&self, name: &str, url: &str, manifest: &Manifest) -> bool {
        let has_own_source = manifest.source_of(name, &self.folder).is_some();
        if has_own_source && manifest.gives_to_another(&self.usual_source(name), name, &self.folder)
        {
            return false;
        }
        match ProblemFile::in_folder(&self.folder.join(CASES_FOLDER).join(name)) {
            Ok(Some(file)) => file.url.as_deref() == Some(url),
            Ok(None) => manifest.url_of(name).is_none_or(|other| other == url),
            Err(_) => false,
        }
    }

    /// Returns the inputs of those that were left as they are.
    fn add_samples(&self, problem: &Problem, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut kept = Vec::new();
        for (number, sample) in (1..).zip(&problem.samples) {
            let input = folder.join(format!("sample-{number}.in"));
            let files = [
                (input.with_extension("out"), &sample.output),
                (input.clone(), &sample.input),
            ];
            // Half of an edited pair would not go with the other half.
            let is_edited = |(path, sent): &(PathBuf, &String)| {
                fs::read(path).is_ok_and(|saved| saved != sent.as_bytes())
            };
            if files.iter().any(is_edited) {
                kept.push(input);
                continue;
            }
            for (path, sent) in files {
                self.create(&path, sent)?;
            }
        }
        Ok(kept)
    }

    /// Writes a file, whole or not at all, unless it exists. Says whether it did.
    fn create(&self, path: &Path, contents: impl AsRef<[u8]>) -> Result<bool> {
        if path.symlink_metadata().is_ok() {
            return Ok(false);
        }
        let folder = path.parent().unwrap_or(path);
        let create = || {
            let existing = folder.ancestors().find(|it| it.exists()).unwrap_or(folder);
            ensure!(
                existing
                    .canonicalize()?
                    .starts_with(self.folder.canonicalize()?),
                "{} leads out of the package",
                shown(existing)
            );
            fs::create_dir_all(folder)?;
            // Made as any other file is, since a temporary one would be private.
            let mut file =
                tempfile::Builder::new().make_in(folder, |it| fs::File::create_new(it))?;
            file.write_all(contents.as_ref())?;
            match file.persist_noclobber(path) {
                Ok(_) => Ok(true),
                Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
                Err(failure) => Err(failure.error.into()),
            }
        };
        create().with_context(|| format!("cannot write {}", shown(path)))
    }
}
