//! What each online judge accepts. The table itself is `sites.toml`.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::LazyLock;

use anyhow::{Context, Error, Result};
use cargo_metadata::semver::Version;
use cargo_metadata::Edition;
use itertools::Itertools;
use serde::Deserialize;

/// An online judge: the rules that a bundle for it has to meet.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Site {
    /// Its name, in lower case.
    pub name: String,
    /// The largest submission that it takes.
    pub limit: SizeLimit,
    /// The version of its compiler, such as `1.89`, if that is known.
    pub rust: Option<String>,
    /// Its edition; `None` where it offers both 2021 and 2024.
    pub edition: Option<Edition>,
    /// The system that it builds on, if that is known.
    pub system: Option<System>,
    /// The cfgs that it compiles with, if they are known.
    cfgs: Option<Vec<String>>,
    /// The crates.io packages that it links, so that they need not be inlined.
    #[serde(default)]
    crates: BTreeMap<String, Release>,
    /// The features that it turns on in those beyond their defaults, if that is known.
    features: Option<BTreeMap<String, Vec<String>>>,
    /// The packages that the user says it links, which take the place of those above.
    #[serde(skip)]
    promised: Vec<ProvidedCrate>,
    /// Whether the packages of the table are inlined all the same.
    #[serde(skip)]
    inlines_crates: bool,
}

/// An operating system.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    /// Any distribution of it.
    Linux,
    /// Where `std::os::unix` and `std::os::fd` are missing.
    Windows,
}

/// The cfg that a site is taken to set, or not, where the table does not say.
const USUAL_CFG: &str = "ONLINE_JUDGE";

/// An inclusive bound on the size of a submission.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SizeLimit {
    /// In bytes of UTF-8.
    Bytes(usize),
    /// In Unicode characters.
    Characters(usize),
}

/// A package that a site links, written `NAME@VERSION`, as in `rand@0.8` or `rand@0.8.5`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct ProvidedCrate {
    name: String,
    release: Release,
}

/// A version, whose last numbers may be left out.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Release {
    as_written: String,
    version: Version,
}

impl Site {
    /// Every known site, starting with the strictest, `default`.
    pub fn all() -> &'static [Self] {
        static SITES: LazyLock<BTreeMap<String, Vec<Site>>> = LazyLock::new(|| {
            toml::from_str(include_str!("sites.toml")).expect("the table of sites is valid")
        });
        &SITES["site"]
    }

    /// Counts `provided` among the site's crates, in place of any other version of it.
    pub fn provide(&mut self, provided: ProvidedCrate) {
        self.promised.push(provided);
    }

    /// Has the crates of the table inlined. Their names are still in scope on the site.
    pub fn forget_crates(&mut self) {
        self.inlines_crates = true;
    }

    /// The names by which a submission can reach the site's crates.
    pub fn crate_names(&self) -> impl Iterator<Item = String> + '_ {
        let promised = self.promised.iter().map(|it| &it.name);
        let packages = self.crates.keys().chain(promised);
        let names = packages.map(|package| match package.as_str() {
            "ac-library-rs" => "ac_library".to_owned(),
            other => other.replace('-', "_"),
        });
        names.unique()
    }

    /// Each set of cfgs that the site may compile a program with, the likeliest first. Only the
    /// cfgs that the program `tests` are given.
    pub fn configurations(&self, tests: impl Fn(&str) -> bool) -> Vec<Vec<String>> {
        let mut all = match &self.cfgs {
            Some(known) => vec![known.clone()],
            None => vec![vec![USUAL_CFG.to_owned()], Vec::new()],
        };
        all.iter_mut().for_each(|cfgs| cfgs.retain(|it| tests(it)));
        all.dedup();
        all
    }

    /// Whether the site has this package in a version that cargo would count as compatible.
    pub fn provides(&self, package: &str, version: &Version) -> bool {
        let mut offered = self.releases_of(package).into_iter();
        offered.any(|release| release.is_compatible_with(version))
    }

    pub fn releases_of(&self, package: &str) -> Vec<&Release> {
        let promised = self.promised_releases(package);
        if promised.is_empty() && !self.inlines_crates {
            return self.crates.get(package).into_iter().collect();
        }
        promised
    }

    pub fn promised_releases(&self, package: &str) -> Vec<&Release> {
        let spelling = |name: &str| name.replace('_', "-");
        let promised = self.promised.iter();
        let namesakes = promised.filter(|it| spelling(&it.name) == spelling(package));
        namesakes.map(|it| &it.release).collect()
    }

    /// The features that the site turns on in a package beyond its defaults, if that is known.
    pub fn features_of(&self, package: &str) -> Option<&[String]> {
        let features = self.features.as_ref()?.get(package);
        let is_from_table = self.promised_releases(package).is_empty();
        if is_from_table {
            Some(features.map_or(&[][..], Vec::as_slice))
        } else {
            None
        }
    }
}

impl Default for Site {
    fn default() -> Self {
        Self::all()[0].clone()
    }
}

impl FromStr for Site {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let sites = Self::all();
        let site = sites.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        site.cloned().with_context(|| {
            let known = sites.iter().map(|site| &site.name).join(", ");
            format!("no site is named {name:?}; there are: {known}")
        })
    }
}

impl SizeLimit {
    /// What is wrong with the size of `text`, as in "70000 bytes, over the limit of 65535".
    pub fn excess_of(self, text: &str) -> Option<String> {
        let (size, limit, unit) = match self {
            Self::Bytes(limit) => (text.len(), limit, "bytes"),
            Self::Characters(limit) => (text.chars().count(), limit, "characters"),
        };
        if size > limit {
            Some(format!("{size} {unit}, over the limit of {limit}"))
        } else {
            None
        }
    }
}

impl FromStr for ProvidedCrate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('@').filter(|(name, _)| !name.is_empty());
        let (name, release) = parts.context("expected CRATE@VERSION, as in rand@0.8")?;
        Ok(Self {
            name: name.to_owned(),
            release: release.to_owned().try_into()?,
        })
    }
}

impl TryFrom<String> for ProvidedCrate {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl Release {
    fn is_compatible_with(&self, other: &Version) -> bool {
        let series = |version: &Version| match (version.major, version.minor) {
            (0, 0) => (0, 0, version.patch),
            (0, minor) => (0, minor, 0),
            (major, _) => (major, 0, 0),
        };
        series(&self.version) == series(other)
    }
}

impl TryFrom<String> for Release {
    type Error = Error;

    fn try_from(as_written: String) -> Result<Self> {
        let missing = 2_usize.saturating_sub(as_written.matches('.').count());
        let version = format!("{as_written}{}", ".0".repeat(missing)).parse().ok();
        let version = version
            .with_context(|| format!("{as_written:?} is not a version, such as 0.8 or 0.8.5"))?;
        Ok(Self {
            as_written,
            version,
        })
    }
}

impl Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.as_written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn provides(site: &Site, package: &str, version: &str) -> bool {
        site.provides(package, &version.parse().unwrap())
    }

    #[test]
    fn a_site_provides_the_versions_that_cargo_counts_as_compatible() {
        let atcoder: Site = "AtCoder".parse().unwrap();
        assert_eq!(atcoder.crates.len(), 68);
        assert!(provides(&atcoder, "regex", "1.0.3") && provides(&atcoder, "rand", "0.9.0"));
        assert!(!provides(&atcoder, "rand", "0.8.5") && !provides(&atcoder, "log", "0.4.0"));
        assert!(!provides(&Site::default(), "rand", "0.9.2"));
    }

    #[test]
    fn a_promised_crate_replaces_the_tables() {
        let mut site: Site = "atcoder".parse().unwrap();
        site.provide("rand@0.8".parse().unwrap());
        site.provide("num_traits@1".parse().unwrap());
        assert!(provides(&site, "rand", "0.8.5") && !provides(&site, "rand", "0.9.2"));
        site.forget_crates();
        assert!(provides(&site, "num-traits", "1.2.3") && !provides(&site, "regex", "1.11.2"));
        for bad in ["rand", "rand@", "@0.8", "rand@x", "rand@0.8.5.1"] {
            assert!(bad.parse::<ProvidedCrate>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_site_whose_cfgs_are_unknown_may_or_may_not_set_the_usual_one() {
        let of = |site: &str, tests: bool| site.parse::<Site>().unwrap().configurations(|_| tests);
        assert_eq!(of("atcoder", true), [["atcoder"]]);
        assert_eq!(of("kattis", true), [&["ONLINE_JUDGE"][..], &[]]);
        assert_eq!(of("kattis", false), [[""; 0]]);
    }

    #[test]
    fn a_limit_counts_in_its_own_unit() {
        assert_eq!(SizeLimit::Characters(2).excess_of("問題"), None);
        let excess = SizeLimit::Bytes(5).excess_of("問題");
        assert_eq!(excess.unwrap(), "6 bytes, over the limit of 5");
    }
}
