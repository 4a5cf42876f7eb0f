//! The crates that one binary links, each with the features that this binary alone turns on.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Index;

use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, NodeDep, Package, PackageId, Target};
use cargo_platform::{Cfg, CfgExpr, Platform};
use itertools::Itertools;

use super::{stdout_of, Binary, Config, Project};
use crate::site::Site;

/// A position in a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CrateId(pub usize);

impl CrateId {
    pub const BINARY: Self = Self(0);
}

/// How a crate gets into the submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supply {
    /// Its source is inlined.
    Source,
    /// This stand-in is inlined.
    Stub(&'static str),
    /// Its source is left unread, in the hope that no kept code needs it.
    Unread,
    /// The judge links it.
    Site,
    /// Only what its macros write is inlined.
    ProceduralMacro,
}

pub struct Crate<'p> {
    pub package: &'p Package,
    pub target: &'p Target,
    pub supply: Supply,
    pub features: BTreeSet<String>,
    /// Its dependencies, by the names that its source uses.
    pub externs: BTreeMap<String, CrateId>,
    /// The `cfg` predicates under which it is linked; empty if it always is.
    pub platforms: Vec<String>,
    /// Whether rustc is known to leave it out of the program, because no compiled code names it.
    pub is_unlinked: bool,
}

/// The binary first, then its dependencies, nearest first.
pub struct Graph<'p> {
    pub binary: Binary<'p>,
    /// Cargo's configuration, with the user's choice about it.
    pub config: Config,
    /// Each set of cfgs that the site may compile with, the likeliest first.
    pub configurations: Vec<Vec<String>>,
    crates: Vec<Crate<'p>>,
}

impl Crate<'_> {
    pub fn name(&self) -> String {
        self.target.name.replace('-', "_")
    }

    /// Whether it is the user's own code, from a folder or from git, rather than a registry's.
    pub fn is_local(&self) -> bool {
        let source = self.package.source.as_ref();
        source.is_none_or(|source| source.repr.starts_with("git+"))
    }

    /// Whether it is `libc`, which holds megabytes of definitions for dozens of platforms.
    pub fn is_libc(&self) -> bool {
        self.package.name == "libc" && self.is_from_crates_io()
    }

    pub fn is_from_crates_io(&self) -> bool {
        let source = self.package.source.as_ref();
        source.is_some_and(|source| source.is_crates_io())
    }
}

impl<'p> Graph<'p> {
    pub fn of(project: &'p Project, binary: Binary<'p>, site: &Site) -> Result<Self> {
        let mut activated = Activated::ask_cargo(project, binary, &[])?;
        if project.covers_all_platforms {
            activated.add_missing(Activated::ask_cargo(project, binary, &["--target=all"])?);
        }
        let mut graph = Self {
            binary,
            config: Config::default(),
            configurations: site.configurations(|_| true),
            crates: Vec::new(),
        };
        let new_crate = |package: &'p Package, target: &'p Target| {
            let features = activated.features.get(&package.id).cloned();
            let mut krate = Crate {
                package,
                target,
                supply: Supply::Source,
                features: features.unwrap_or_default(),
                externs: BTreeMap::new(),
                platforms: Vec::new(),
                is_unlinked: false,
            };
            krate.supply = supply_of(&krate, site);
            krate
        };
        graph.crates.push(new_crate(binary.package, binary.target));

        let mut ids = HashMap::new();
        let mut links = Vec::new();
        let mut next = 0;
        while let Some(dependent) = graph.crates.get(next) {
            for link in activated.links_of(project, dependent) {
                let id = *ids.entry(&link.package.id).or_insert_with(|| {
                    graph.crates.push(new_crate(link.package, link.target));
                    CrateId(graph.crates.len() - 1)
                });
                graph.crates[next].externs.insert(link.name, id);
                links.push((id, link.platforms));
            }
            next += 1;
        }
        for (id, platforms) in links.into_iter().into_group_map() {
            if platforms.iter().all(|of_link| !of_link.is_empty()) {
                graph.crates[id.0].platforms = platforms.concat();
            }
        }
        Ok(graph)
    }

    pub fn ids(&self) -> impl Iterator<Item = CrateId> {
        (0..self.crates.len()).map(CrateId)
    }

    pub fn set_supply(&mut self, id: CrateId, supply: Supply) {
        self.crates[id.0].supply = supply;
    }

    pub fn set_unlinked(&mut self, id: CrateId) {
        self.crates[id.0].is_unlinked = true;
    }

    /// `id` and everything that it depends on, directly or not.
    pub fn closure(&self, id: CrateId) -> BTreeSet<CrateId> {
        let mut reached = BTreeSet::new();
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                pending.extend(self[id].externs.values());
            }
        }
        reached
    }
}

impl<'p> Index<CrateId> for Graph<'p> {
    type Output = Crate<'p>;

    fn index(&self, id: CrateId) -> &Crate<'p> {
        &self.crates[id.0]
    }
}

fn supply_of(krate: &Crate, site: &Site) -> Supply {
    if krate.is_from_crates_io() && site.provides(&krate.package.name, &krate.package.version) {
        Supply::Site
    } else if krate.target.is_proc_macro() {
        Supply::ProceduralMacro
    } else {
        Supply::Source
    }
}

fn library_of(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| {
        target.is_lib() || target.is_rlib() || target.is_dylib() || target.is_proc_macro()
    })
}

/// One dependency of one crate.
struct Link<'p> {
    name: String,
    package: &'p Package,
    target: &'p Target,
    platforms: Vec<String>,
}

/// What `cargo tree` reports for one package. `cargo metadata` cannot: it unites the features and
/// optional dependencies of the whole workspace, tests included.
#[derive(Default)]
struct Activated<'p> {
    features: HashMap<&'p PackageId, BTreeSet<String>>,
    edges: BTreeSet<(&'p PackageId, &'p PackageId)>,
}

impl<'p> Activated<'p> {
    fn ask_cargo(project: &'p Project, binary: Binary, options: &[&str]) -> Result<Self> {
        // An optional dependency is a feature too, so with none there is nothing to ask.
        let mut packages = project.metadata.packages.iter();
        if packages.all(|it| it.features.is_empty()) && !binary.has_extra_features() {
            let nodes = project.metadata.resolve.iter().flat_map(|it| &it.nodes);
            let edges = nodes.flat_map(|node| node.deps.iter().map(|to| (&node.id, &to.pkg)));
            return Ok(Self {
                edges: edges.collect(),
                features: HashMap::new(),
            });
        }
        let mut command = binary.cargo("tree");
        command.args(["--edges=normal,no-proc-macro", "--prefix=depth"]);
        if binary.target.is_example() {
            command.arg("--edges=dev");
        }
        let listing = stdout_of(command.arg("--format=|{f}|{p}").args(options))?;

        let mut activated = Self::default();
        let mut ancestors: Vec<&PackageId> = Vec::new();
        for line in listing.lines().filter(|line| !line.is_empty()) {
            let (depth, features, package) = parse_tree_line(project, line)
                .with_context(|| format!("cannot read this line of `cargo tree`: {line}"))?;
            ancestors.truncate(depth);
            if let Some(parent) = ancestors.last() {
                activated.edges.insert((parent, &package.id));
            }
            ancestors.push(&package.id);
            activated.features.insert(&package.id, features);
        }
        Ok(activated)
    }

    fn add_missing(&mut self, other: Self) {
        self.edges.extend(other.edges);
        for (package, features) in other.features {
            self.features.entry(package).or_insert(features);
        }
    }

    fn links_of(&self, project: &'p Project, dependent: &Crate<'p>) -> Vec<Link<'p>> {
        let own_library = library_of(dependent.package)
            .filter(|_| dependent.target.is_bin() || dependent.target.is_example())
            .map(|target| Link {
                name: target.name.replace('-', "_"),
                package: dependent.package,
                target,
                platforms: Vec::new(),
            });
        let nodes = project.metadata.resolve.iter().flat_map(|r| &r.nodes);
        let dependencies = nodes
            .filter(|node| node.id == dependent.package.id && dependent.supply == Supply::Source)
            .flat_map(|node| &node.deps)
            .filter_map(|dependency| link_to(project, dependent, dependency))
            .filter(|link| {
                let edge = (&dependent.package.id, &link.package.id);
                link.target.is_proc_macro() || self.edges.contains(&edge)
            });
        own_library.into_iter().chain(dependencies).collect()
    }
}

fn link_to<'p>(project: &'p Project, dependent: &Crate, dependency: &NodeDep) -> Option<Link<'p>> {
    let kinds = dependency.dep_kinds.iter();
    let linked = kinds.filter(|info| {
        info.kind == DependencyKind::Normal
            || info.kind == DependencyKind::Development && dependent.target.is_example()
    });
    let platforms = linked
        .map(|info| match &info.target {
            Some(Platform::Cfg(predicate)) => {
                about_platform(predicate, true).map(|it| it.to_string())
            }
            _ => None,
        })
        .collect_vec();
    if platforms.is_empty() {
        return None;
    }
    let package = &project.metadata[&dependency.pkg];
    Some(Link {
        name: dependency.name.clone(),
        package,
        target: library_of(package)?,
        platforms: Option::from_iter(platforms).unwrap_or_default(),
    })
}

/// A condition on the platform alone that has the value `wanted` wherever `predicate` may have it;
/// `None` if that is everywhere.
///
/// Only the platform is the same to cargo and to the judge's compiler. For one, cargo takes
/// `debug_assertions` to hold even in a release build.
fn about_platform(predicate: &CfgExpr, wanted: bool) -> Option<CfgExpr> {
    match predicate {
        CfgExpr::Not(operand) => Some(CfgExpr::Not(about_platform(operand, !wanted)?.into())),
        CfgExpr::All(operands) | CfgExpr::Any(operands) => {
            let is_all = matches!(predicate, CfgExpr::All(_));
            let operands = operands.iter().map(|it| about_platform(it, wanted));
            let operands = if is_all == wanted {
                operands.flatten().collect()
            } else {
                operands.collect::<Option<_>>()?
            };
            Some(if is_all {
                CfgExpr::All(operands)
            } else {
                CfgExpr::Any(operands)
            })
        }
        CfgExpr::Value(Cfg::Name(name) | Cfg::KeyPair(name, _)) => match name.as_str() {
            "target_feature" => None,
            name if name.starts_with("target_") || name == "unix" || name == "windows" => {
                Some(predicate.clone())
            }
            _ => None,
        },
        CfgExpr::True | CfgExpr::False => None,
    }
}

/// Reads `DEPTH|FEATURES|NAME vVERSION (SOURCE)`.
fn parse_tree_line<'p>(
    project: &'p Project,
    line: &str,
) -> Option<(usize, BTreeSet<String>, &'p Package)> {
    let (depth, features, description) = line.splitn(3, '|').collect_tuple()?;
    let (name, version) = description.split(' ').next_tuple()?;
    let namesakes = project.metadata.packages.iter().filter(|package| {
        package.name.as_str() == name && format!("v{}", package.version) == version
    });
    // A folder, a git repository and the registry can each hold the same name and version.
    let package = namesakes.max_by_key(|package| match &package.source {
        Some(source) => source.is_crates_io() != description.replace(" (*)", "").contains('('),
        None => {
            let folder = package.manifest_path.parent();
            folder.is_some_and(|folder| description.contains(&format!("({folder})")))
        }
    })?;
    let features = features.split_terminator(',').map(str::to_owned);
    Some((depth.parse().ok()?, features.collect(), package))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_platform_can_switch_a_dependency_off() {
        for (predicate, expected) in [
            ("debug_assertions", None),
            ("not(ONLINE_JUDGE)", None),
            ("any(unix, local)", None),
            ("not(all(unix, local))", None),
            ("all(unix, debug_assertions)", Some("all(unix)")),
            ("not(any(windows, test))", Some("not(any(windows))")),
        ] {
            let found = about_platform(&predicate.parse().unwrap(), true);
            assert_eq!(
                found.map(|it| it.to_string()).as_deref(),
                expected,
                "{predicate}"
            );
        }
    }
}
