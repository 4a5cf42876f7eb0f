//! The flags that say how to bundle. A project can save them in its manifests, under
//! `metadata.xtask`, and in a `problem.toml`.

use std::path::{Path, PathBuf};

use anyhow::{bail, Context, Result};
use bundler::{
    Binary, CargoConfig, Edition, Features, Options, Project, ProvidedCrate, Site, SizeLimit,
};
use clap::builder::PossibleValuesParser;
use contest::ProblemFile;
use serde::Deserialize;
use serde_json::Value;

use super::solution_of;
use crate::messages::near;
use crate::test::flag_of;

#[derive(clap::Args, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[command(next_help_heading = "Settings")]
pub struct Settings {
    /// Write DIR/NAME.rs [default: target/submissions]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Use this site's size limit, edition, compiler and crates [default: std only, 65,535 bytes]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Site::all().iter().map(|it| it.name.as_str())))]
    #[serde(alias = "judge")]
    site: Option<String>,

    /// Override the site's size limit
    #[arg(long, value_name = "COUNT")]
    max_bytes: Option<usize>,

    /// Override the site's edition
    #[arg(long, value_name = "YEAR", value_parser = ["2021", "2024"])]
    edition: Option<String>,

    /// Leave this crate to the judge, as in rand@0.8 (repeatable)
    #[arg(long, value_name = "CRATE@VERSION")]
    provided: Option<Vec<ProvidedCrate>>,

    /// Inline even the crates that the site provides
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    no_site_crates: Option<bool>,

    /// Turn on these features of the package, separated by commas or spaces
    #[arg(long, short = 'F', value_name = "LIST")]
    features: Option<Vec<String>>,

    /// Leave out the package's default features
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    no_default_features: Option<bool>,

    /// Squeeze the libraries; the solution stays readable
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    minify: Option<bool>,

    /// Keep or drop the cfgs and variables that .cargo/config.toml and RUSTFLAGS set [default: refuse code that tests one]
    #[arg(long, value_name = "CHOICE", value_parser = ["keep", "drop"])]
    cargo_config: Option<String>,

    /// Only warn of code that may behave differently in the bundle
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    allow_differences: Option<bool>,

    /// Verify with this compiler [default: the site's version if rustup has it, or else cargo's]
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,

    // Only `bundle` has these as flags.
    #[arg(skip)]
    pub check_with: Option<PathBuf>,
    #[arg(skip)]
    pub tolerance: Option<f64>,
    #[arg(skip)]
    pub no_verify: Option<bool>,
}

impl Settings {
    /// These, with gaps filled from the binary's `problem.toml`, its package and then its workspace.
    pub fn or_saved(self, project: &Project, binary: Binary) -> Result<Self> {
        let workspace = &project.metadata;
        let of_problem = solution_of(project, binary)
            .problem_file()?
            .map(Self::of_problem);
        let of_problem = of_problem.transpose()?.unwrap_or_default();
        let of_package = Self::of_manifest(&binary.package.metadata, binary.folder(), "package")?;
        let root = workspace.workspace_root.as_ref();
        let of_workspace = Self::of_manifest(&workspace.workspace_metadata, root, "workspace")?;
        Ok(self.or(of_problem.or(of_package.or(of_workspace))))
    }

    /// These, with `site` unless they name one.
    pub fn or_site(mut self, site: Option<&str>) -> Self {
        self.site = self.site.or(site.map(str::to_owned));
        self
    }

    fn of_problem(file: ProblemFile) -> Result<Self> {
        let read = || {
            let mut own = Vec::new();
            for (key, value) in &file.settings {
                let name = key.replace('_', "-");
                if name == "tolerance" || flag_of::<Self>(&name).is_some() {
                    own.push((key, value));
                } else if flag_of::<crate::test::Play>(&name).is_none() {
                    bail!("`{key}` is none of the settings that `xtask test --help` lists");
                }
            }
            Self::read(own, &file.path.with_file_name(""))
        };
        read().with_context(|| format!("in {}", near(&file.path).display()))
    }

    fn of_manifest(metadata: &Value, folder: &Path, table: &str) -> Result<Self> {
        let saved = metadata["xtask"].as_object().into_iter().flatten();
        let manifest = folder.join("Cargo.toml");
        Self::read(saved.filter(|(key, _)| *key != "solvers"), folder)
            .with_context(|| format!("in [{table}.metadata.xtask] of {}", manifest.display()))
    }

    /// Paths start from `folder`.
    fn read<'a>(
        saved: impl IntoIterator<Item = (&'a String, &'a Value)>,
        folder: &Path,
    ) -> Result<Self> {
        let flags = saved
            .into_iter()
            .map(|(key, value)| (key.replace('_', "-"), as_flag(key, value)));
        let mut settings: Self = serde_json::from_value(flags.collect())?;
        settings.out = settings.out.map(|it| folder.join(it));
        settings.check_with = settings.check_with.map(|it| folder.join(it));
        match &mut settings.rustc {
            Some(rustc) if rustc.components().count() > 1 => *rustc = folder.join(&rustc),
            _ => {}
        }
        settings.options().map(|_| settings)
    }

    fn or(self, mut saved: Self) -> Self {
        // What was saved to adjust one site says nothing about another.
        let sites = self.site.as_ref().zip(saved.site.as_ref());
        if sites.is_some_and(|(own, saved)| !own.eq_ignore_ascii_case(saved)) {
            (saved.max_bytes, saved.edition, saved.provided, saved.rustc) = Default::default();
        }
        let asks_to_verify = self.check_with.is_some() || self.rustc.is_some();
        Self {
            out: self.out.or(saved.out),
            site: self.site.or(saved.site),
            max_bytes: self.max_bytes.or(saved.max_bytes),
            edition: self.edition.or(saved.edition),
            provided: self.provided.or(saved.provided),
            no_site_crates: self.no_site_crates.or(saved.no_site_crates),
            features: self.features.or(saved.features),
            no_default_features: self.no_default_features.or(saved.no_default_features),
            minify: self.minify.or(saved.minify),
            cargo_config: self.cargo_config.or(saved.cargo_config),
            allow_differences: self.allow_differences.or(saved.allow_differences),
            rustc: self.rustc.or(saved.rustc),
            check_with: self
                .check_with
                .or(saved.check_with.filter(|_| self.no_verify != Some(true))),
            tolerance: self.tolerance.or(saved.tolerance),
            no_verify: self
                .no_verify
                .or(saved.no_verify.filter(|_| !asks_to_verify)),
        }
    }

    pub fn verifies(&self) -> bool {
        self.no_verify != Some(true)
    }

    pub fn options(&self) -> Result<Options> {
        let mut site: Site = self.site.as_deref().unwrap_or("default").parse()?;
        site.limit = self.max_bytes.map_or(site.limit, SizeLimit::Bytes);
        site.edition = match self.edition.as_deref() {
            None => site.edition,
            Some("2021") => Some(Edition::E2021),
            Some("2024") => Some(Edition::E2024),
            Some(other) => bail!("the edition is 2021 or 2024, not {other}"),
        };
        if self.no_site_crates == Some(true) {
            site.forget_crates();
        }
        for provided in self.provided.iter().flatten() {
            site.provide(provided.clone());
        }
        let cargo_config = match self.cargo_config.as_deref() {
            None => None,
            Some("keep") => Some(CargoConfig::Keep),
            Some("drop") => Some(CargoConfig::Drop),
            Some(other) => bail!("cargo-config is keep or drop, not {other}"),
        };
        Ok(Options {
            site,
            features: Features {
                enabled: self.features.clone().unwrap_or_default(),
                without_defaults: self.no_default_features == Some(true),
            },
            minify: self.minify == Some(true),
            rustc: self.rustc.clone(),
            cargo_config,
            allows_differences: self.allow_differences == Some(true),
        })
    }
}

/// Lets a saved value be written as it is on the command line.
fn as_flag(key: &str, value: &Value) -> Value {
    match (key, value) {
        ("features" | "provided", Value::String(_)) => Value::Array(vec![value.clone()]),
        ("tolerance", Value::String(text)) => {
            text.parse::<f64>().map_or(value.clone(), Value::from)
        }
        ("edition", Value::Number(year)) => year.to_string().into(),
        _ => value.clone(),
    }
}
