//! The flags of `bundle` that a project can save in its manifests, under `metadata.xtask`.

use std::path::{Path, PathBuf};

use anyhow::{bail, Context, Result};
use bundler::{
    Binary, CargoConfig, Edition, Features, Options, Project, ProvidedCrate, Site, SizeLimit,
};
use clap::builder::PossibleValuesParser;
use serde::Deserialize;
use serde_json::Value;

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
    #[arg(long, value_name = "PATH", conflicts_with = "no_verify")]
    rustc: Option<PathBuf>,

    /// Compare the bundle with cargo's release build on this input, or on each in this folder
    ///
    /// Standard output and the exit status have to be the same. Each run gets 30 s and 256 MiB of
    /// output. In a folder, the bundle also has to exit with 0 and print the tokens of NAME.ans or
    /// NAME.out; for a lone input, a wrong answer is only a warning.
    #[arg(long, value_name = "INPUT_OR_DIR", conflicts_with = "no_verify")]
    pub check_with: Option<PathBuf>,

    /// Let --check-with accept numbers within this absolute or relative error of the answer's
    #[arg(long, value_name = "ERROR")]
    pub tolerance: Option<f64>,

    /// Neither compile nor judge the bundle
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    no_verify: Option<bool>,
}

impl Settings {
    /// These, with gaps filled from the binary's package and then from its workspace.
    pub fn or_saved(self, project: &Project, binary: Binary) -> Result<Self> {
        let workspace = &project.metadata;
        let of_package = Self::read(&binary.package.metadata, binary.folder(), "package")?;
        let root = workspace.workspace_root.as_ref();
        let of_workspace = Self::read(&workspace.workspace_metadata, root, "workspace")?;
        Ok(self.or(of_package.or(of_workspace)))
    }

    fn read(metadata: &Value, folder: &Path, table: &str) -> Result<Self> {
        let read = || -> Result<Self> {
            let Some(saved) = metadata["xtask"].as_object() else {
                return Ok(Self::default());
            };
            let flags = saved.iter().filter(|(key, _)| *key != "solvers");
            let flags = flags.map(|(key, value)| (key.replace('_', "-"), as_flag(key, value)));
            let mut settings: Self = serde_json::from_value(flags.collect())?;
            settings.out = settings.out.map(|it| folder.join(it));
            settings.check_with = settings.check_with.map(|it| folder.join(it));
            if let Some(rustc) = settings
                .rustc
                .as_mut()
                .filter(|it| it.components().count() > 1)
            {
                *rustc = folder.join(&rustc);
            }
            settings.options().map(|_| settings)
        };
        let manifest = folder.join("Cargo.toml");
        read().with_context(|| format!("in [{table}.metadata.xtask] of {}", manifest.display()))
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
        ("edition", Value::Number(year)) => year.to_string().into(),
        _ => value.clone(),
    }
}
