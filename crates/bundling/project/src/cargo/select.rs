//! Finds the binaries that the user means: by name, alias, source file or package.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use cargo_metadata::Package;
use itertools::Itertools;
use serde_json::Value;

use super::{Binary, Project};
use crate::origin::identity_of;
use crate::{Diagnostic, Remedy};

const MAX_NAMES_SHOWN: usize = 30;

/// Which binaries to take. If none is named, every binary of the packages in question.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Names of binaries or examples, cargo-compete aliases, or source files ending in `.rs`.
    pub names: Vec<String>,
    /// Names or aliases of binaries only.
    pub bins: Vec<String>,
    /// Names or aliases of examples only.
    pub examples: Vec<String>,
    /// The packages to look in. If none is given, a name is looked for in the home package first,
    /// and then in the whole workspace.
    pub packages: Vec<String>,
    /// The home package, where that is not what `cargo build` would build.
    pub home: Option<String>,
}

impl Selection {
    /// The first source file among the names.
    pub fn source_file(&self) -> Option<&Path> {
        self.names.iter().find_map(|name| as_source_file(name))
    }
}

impl Project {
    /// The selected binaries, each once.
    ///
    /// # Errors
    ///
    /// If there is none, or a name is unknown or ambiguous.
    pub fn select(&self, selection: &Selection) -> Result<Vec<Binary<'_>>> {
        let chosen = selection.packages.iter().map(|name| self.member(name));
        let chosen: Vec<_> = chosen.try_collect()?;
        let home = selection.home.as_ref().and_then(|it| self.member(it).ok());
        let (near, all) = if chosen.is_empty() {
            (
                home.map_or_else(|| self.default_packages(), |it| vec![it]),
                self.metadata.workspace_packages(),
            )
        } else {
            (chosen.clone(), chosen)
        };
        let [near, all] =
            [near, all].map(|it| it.into_iter().flat_map(Binary::all_of).collect_vec());
        ensure!(!all.is_empty(), "there is no binary to bundle here");

        let pools = Pools { near, all };
        let names = selection.names.iter().map(|it| (it, Kind::Either));
        let bins = selection.bins.iter().map(|it| (it, Kind::Bin));
        let examples = selection.examples.iter().map(|it| (it, Kind::Example));
        let named = names.chain(bins).chain(examples);
        let mut found: Vec<_> = named
            .map(|(name, kind)| pools.find(name, kind))
            .try_collect()?;
        if found.is_empty() {
            found.extend(pools.near.iter().filter(|it| Kind::Bin.admits(it)));
        }
        ensure!(
            !found.is_empty(),
            "this package has no binary; name one of these: {}",
            pools.known(Kind::Either)
        );
        Ok(found.into_iter().unique_by(Binary::description).collect())
    }

    fn member(&self, name: &str) -> Result<&Package> {
        let members = self.metadata.workspace_packages();
        let member = members.iter().find(|it| it.name.as_str() == name);
        member.copied().with_context(|| {
            let known = listed(members.iter().map(|it| it.name.as_str()));
            format!("no package is named {name:?}; there are: {known}")
        })
    }
}

impl Binary<'_> {
    /// The relative path for its bundle: `NAME.rs`, or `PACKAGE/NAME.rs` if that is not unique
    /// among `selected`.
    pub fn file_among(&self, selected: &[Binary]) -> PathBuf {
        // Some file systems ignore case.
        let is_namesake = |other: &&Binary| other.name().eq_ignore_ascii_case(self.name());
        let mut file = PathBuf::new();
        if selected.iter().filter(is_namesake).count() > 1 {
            file.push(self.package.name.as_str());
            if self.target.is_example() {
                file.push("examples");
            }
        }
        file.join(format!("{}.rs", self.name()))
    }

    fn has_alias(&self, alias: &str) -> bool {
        let kind = if self.target.is_example() {
            "example"
        } else {
            "bin"
        };
        is_alias(
            &self.package.metadata["cargo-compete"][kind],
            self.name(),
            alias,
        )
    }
}

/// Reads cargo-compete's `NAME = { alias = ALIAS }`, and its older `ALIAS = { name = NAME }`.
fn is_alias(table: &Value, name: &str, alias: &str) -> bool {
    table[name]["alias"] == alias || table[alias]["name"] == name
}

#[derive(Clone, Copy)]
enum Kind {
    Bin,
    Example,
    Either,
}

impl Kind {
    fn admits(self, binary: &Binary) -> bool {
        match self {
            Self::Bin => binary.target.is_bin(),
            Self::Example => binary.target.is_example(),
            Self::Either => true,
        }
    }
}

/// The programs of the home package, and of all packages in question.
struct Pools<'p> {
    near: Vec<Binary<'p>>,
    all: Vec<Binary<'p>>,
}

impl<'p> Pools<'p> {
    fn find(&self, name: &str, kind: Kind) -> Result<Binary<'p>> {
        let source = as_source_file(name).map(identity_of);
        let is_meant = |binary: &Binary| match &source {
            Some(file) => identity_of(binary.target.src_path.as_ref()) == *file,
            None => binary.name() == name || binary.has_alias(name),
        };
        // Binaries come before examples, near before far, and names before aliases.
        let ranked = [&self.near, &self.all].into_iter().enumerate();
        let best = ranked
            .flat_map(|(distance, pool)| pool.iter().map(move |binary| (distance, *binary)))
            .filter(|(_, binary)| kind.admits(binary) && is_meant(binary))
            .min_set_by_key(|(distance, it)| {
                (it.target.is_example(), *distance, it.name() != name)
            });
        let noun = match kind {
            Kind::Example => "example",
            _ => "binary",
        };
        match (&best[..], source) {
            ([(_, binary)], _) => Ok(*binary),
            ([], None) => bail!(
                "no {noun} is named {name:?}; there are: {}",
                self.known(kind)
            ),
            ([], Some(file)) if !file.is_file() => bail!("there is no file {name}"),
            ([], Some(_)) => bail!(
                "{name} is not the main file of a binary or example; there are: {}",
                self.known(kind)
            ),
            (several, _) => {
                let meanings = several.iter().map(|(_, it)| it.description()).join(" or ");
                let problem = format!("{name:?} could mean {meanings}");
                Err(Diagnostic::new(problem).with(Remedy::NamePackage).into())
            }
        }
    }

    fn known(&self, kind: Kind) -> String {
        listed(
            self.all
                .iter()
                .filter(|it| kind.admits(it))
                .map(Binary::name),
        )
    }
}

fn as_source_file(name: &str) -> Option<&Path> {
    if name.ends_with(".rs") {
        Some(Path::new(name))
    } else {
        None
    }
}

fn listed<'n>(names: impl Iterator<Item = &'n str>) -> String {
    let names = names.sorted().dedup().collect_vec();
    match names.split_at_checked(MAX_NAMES_SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ if names.is_empty() => "none".to_owned(),
        _ => names.join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_of_alias_are_read() {
        let table = serde_json::json!({ "r7-a": { "alias": "a" }, "b": { "name": "r7-b" } });
        assert!(is_alias(&table, "r7-a", "a") && is_alias(&table, "r7-b", "b"));
        assert!(!is_alias(&table, "r7-a", "b") && !is_alias(&Value::Null, "a", "a"));
    }
}
