//! The entry point: one binary, the options for it, and what can be done with the two.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{anyhow, Result};
use project::cargo::{Binary, Config, Project};
use project::Diagnostic;

use crate::options::Options;
use crate::pipeline;
use crate::product::Bundle;
use crate::remedies;
use crate::verify::{Compilation, Purpose, Source};

/// Parsing and printing recurse once for each operator of a long expression.
const STACK_BYTES: usize = 256 << 20;

/// One binary to be bundled in one way.
pub struct Request<'p> {
    project: &'p Project,
    binary: Binary<'p>,
    options: Options,
}

impl<'p> Request<'p> {
    /// A request for `binary`, which comes from [`Project::select`] on `project`.
    pub fn new(project: &'p Project, binary: Binary<'p>, options: Options) -> Self {
        Self {
            project,
            binary,
            options,
        }
    }

    /// The binary, with the features of the options.
    pub fn binary(&self) -> Binary<'_> {
        self.binary.with_features(&self.options.features)
    }

    /// Makes the bundle. It works on a thread of its own, so the caller needs no large stack.
    ///
    /// # Errors
    ///
    /// If the program cannot go into one file, or that file is over the site's limit.
    pub fn bundle(&self) -> Result<Bundle, Diagnostic> {
        self.bundle_with(&mut |_| {})
    }

    /// [`Self::bundle`] and then [`Self::compile`], but sooner: rustc starts while the editions are
    /// still being compared, and starts again only if that changes the text.
    ///
    /// # Errors
    ///
    /// As those two.
    pub fn bundle_and_compile(&self, purpose: Purpose) -> Result<(Bundle, Compilation)> {
        let mut early = None;
        let bundle = self.bundle_with(&mut |source| {
            early = Some((source.text.to_owned(), self.start(source, purpose)));
        })?;
        let compilation = match early.filter(|(text, _)| *text == bundle.text) {
            Some((_, started)) => started?,
            None => self.compile(&bundle, purpose)?,
        };
        Ok((bundle, compilation))
    }

    /// Says why `item`, such as `Dsu::new` or a crate's name, is in the bundle: the chain of items
    /// from `main` that keeps it, a line each.
    ///
    /// # Errors
    ///
    /// If the program cannot be read, or has nothing of that name.
    pub fn why(&self, item: &str) -> Result<String> {
        on_large_stack(|| pipeline::why(self.project, self.binary(), &self.options, item))
    }

    /// Starts to compile a bundle of this request as a judge would. Several can compile at once.
    pub fn compile(&self, bundle: &Bundle, purpose: Purpose) -> Result<Compilation> {
        self.start(bundle.as_source(), purpose)
    }

    /// Has cargo build the original program for release, and returns the executable.
    pub fn build_original(&self) -> Result<PathBuf> {
        self.binary().build_under(self.project, &self.config()?)
    }

    /// The variables of cargo's configuration that `cargo run` would give the original, unless they
    /// are dropped.
    pub fn variables_of_original(&self) -> Result<HashMap<String, String>> {
        Ok(self.config()?.variables_of_build())
    }

    fn bundle_with(
        &self,
        on_likely_text: &mut (dyn FnMut(Source) + Send),
    ) -> Result<Bundle, Diagnostic> {
        let (project, options) = (self.project, &self.options);
        on_large_stack(|| {
            Ok(pipeline::bundle(
                project,
                self.binary(),
                options,
                on_likely_text,
            )?)
        })
        .map_err(|error| remedies::with_way_around(error.into(), project))
    }

    fn start(&self, source: Source, purpose: Purpose) -> Result<Compilation> {
        Compilation::start(self.project, self.binary(), &self.options, source, purpose)
    }

    fn config(&self) -> Result<Config> {
        Config::of(self.binary.folder(), self.options.cargo_config)
    }
}

fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK_BYTES);
        let outcome = worker.spawn_scoped(scope, work)?.join();
        outcome.map_err(|_| anyhow!("the bundler crashed, which is a bug in it"))?
    })
}
