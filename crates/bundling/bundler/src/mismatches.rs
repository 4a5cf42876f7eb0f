//! Warns where the project is set up differently from the judge: in its release profile, or in the
//! versions and features of the judge's crates.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use project::cargo::{unusual_options, Crate, CrateId, Graph, Project};
use project::site::Site;
use project::{Diagnostic, Remedy};

use crate::options::Options;
use crate::site_crates::SiteCrate;

/// `inlined` are the crates in the bundle, and `linked` those that it takes from the site.
pub fn all(
    project: &Project,
    graph: &Graph,
    inlined: &[CrateId],
    linked: &[SiteCrate],
    options: &Options,
) -> Vec<Diagnostic> {
    let site = &options.site;
    let profile = unusual_options(project, &graph.config).into_iter();
    let versions = graph
        .ids()
        .filter_map(|id| of_version(graph, id, inlined.contains(&id), site));
    let features = linked
        .iter()
        .filter_map(|linked| of_features(graph, &graph[linked.id], inlined, site));
    profile.chain(versions).chain(features).collect()
}

fn of_version(graph: &Graph, id: CrateId, is_inlined: bool, site: &Site) -> Option<Diagnostic> {
    let (name, version) = (graph[id].package.name.as_str(), &graph[id].package.version);
    let offered = site.releases_of(name);
    let is_promised = !site.promised_releases(name).is_empty();
    let is_own = graph[id].package.id == graph.binary.package.id;
    if is_own || offered.is_empty() || !(is_inlined || is_promised) {
        return None;
    }
    let problem = if !graph[id].is_from_crates_io() {
        "is not from crates.io".to_owned()
    } else if !site.provides(name, version) {
        let offered = offered.iter().join(" or ");
        format!("is incompatible with the judge's {name} {offered}")
    } else {
        return None;
    };
    Some(Diagnostic::new(format!(
        "the project's {name} {version} {problem}, so it is not left to the judge"
    )))
}

/// Only features that inlined code asks for by name count: the site's crates settle their own.
fn of_features(
    graph: &Graph,
    krate: &Crate,
    inlined: &[CrateId],
    site: &Site,
) -> Option<Diagnostic> {
    let (name, version) = (krate.package.name.as_str(), &krate.package.version);
    let offered = with_implied(site.features_of(name)?, &krate.package.features);
    let asked = inlined
        .iter()
        .flat_map(|&id| &graph[id].package.dependencies)
        .filter(|dependency| dependency.name == name && dependency.req.matches(version))
        .flat_map(|dependency| &dependency.features);
    let missing = asked
        .filter(|it| krate.features.contains(*it) && !offered.contains(it.as_str()))
        .unique()
        .join("`, `");
    if missing.is_empty() {
        return None;
    }
    let problem = format!("{} does not turn on `{missing}` in {name}", site.name);
    Some(Diagnostic::new(problem).with(Remedy::InlineSiteCrates))
}

/// The default features and `extra`, with all that they turn on.
fn with_implied<'f>(
    extra: &'f [String],
    table: &'f BTreeMap<String, Vec<String>>,
) -> BTreeSet<&'f str> {
    let mut features = BTreeSet::new();
    let mut pending = extra
        .iter()
        .map(String::as_str)
        .chain(["default"])
        .collect_vec();
    while let Some(feature) = pending.pop() {
        // `dependency/feature` also turns on the feature that has the dependency's name.
        let feature = feature.split('/').next().unwrap_or(feature);
        if features.insert(feature) {
            pending.extend(table.get(feature).into_iter().flatten().map(String::as_str));
        }
    }
    features
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_imply_others() {
        let table = "default = ['std']\nstd = ['alloc', 'serde?/std']\nmore = ['rand/std']\nx = []";
        let (table, extra) = (toml::from_str(table).unwrap(), ["more".to_owned()]);
        let features = with_implied(&extra, &table);
        assert!(["std", "alloc", "more", "rand"]
            .iter()
            .all(|it| features.contains(it)));
        assert!(!features.contains("x") && !features.contains("serde"));
    }
}
