//! The steps from a binary to the file that is uploaded, each with its warnings shown.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bundler::{Binary, Bundle, Compilation, Compiled, Project, Purpose, Request};

use super::Settings;
use crate::bundle::worded;
use crate::messages::{near, warn};

pub struct Upload<'p> {
    pub request: Request<'p>,
    pub file: PathBuf,
}

impl<'p> Upload<'p> {
    /// `all` are the binaries of this run, whose files must not collide.
    pub fn plan(
        project: &'p Project,
        binary: Binary<'p>,
        settings: &Settings,
        all: &[Binary],
    ) -> Result<Self> {
        let usual = project.metadata.target_directory.join("submissions");
        let folder: &Path = settings.out.as_deref().unwrap_or(usual.as_ref());
        Ok(Self {
            request: Request::new(project, binary, settings.options()?),
            file: folder.join(binary.file_among(all)),
        })
    }

    pub fn bundle(&self) -> Result<Bundle> {
        let bundle = self.request.bundle()?;
        warn(bundle.warnings.iter().map(worded));
        Ok(bundle)
    }

    pub fn bundle_and_start(&self, purpose: Purpose) -> Result<(Bundle, Compilation)> {
        let (bundle, compilation) = self.request.bundle_and_compile(purpose)?;
        warn(bundle.warnings.iter().map(worded));
        Ok((bundle, compilation))
    }

    pub fn build(&self, purpose: Purpose) -> Result<(Bundle, Compiled)> {
        let (bundle, compilation) = self.bundle_and_start(purpose)?;
        let compiled = compilation.finish(&bundle)?;
        warn(&compiled.warnings);
        Ok((bundle, compiled))
    }

    pub fn save(&self, bundle: &Bundle) -> Result<()> {
        let file = near(&self.file);
        let replaced = bundle.save(&self.file)?;
        warn(replaced.map(|other| {
            format!(
                "{} held the bundle of {other}, which is now overwritten",
                file.display()
            )
        }));
        Ok(())
    }
}
