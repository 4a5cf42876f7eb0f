//! Turns one binary of any cargo project into one file that needs only std.
//!
//! | Stage | Job |
//! |---|---|
//! | [`cargo`] | which crates the binary links, and with which features |
//! | [`logging`] | stand-ins for `log` and `env_logger` |
//! | [`load`] | source into a [`tree`], by way of [`edition`], [`environment`] and [`macro_rules`] |
//! | [`prune`] | what `main` reaches, as [`resolve`] finds it |
//! | [`refusals`] | whether all of that can go into one file |
//! | [`emit`] | the text, with every path pointing at its new place |
//! | [`verify`] | rustc's opinion of the text |

mod cargo;
mod edition;
mod emit;
mod environment;
mod load;
mod logging;
mod macro_rules;
mod origin;
mod paths;
mod prune;
mod refusals;
mod resolve;
mod site;
mod tokens;
mod tree;
mod verify;

pub use cargo::{Binary, Project};
pub use site::{Profile, Site};
pub use verify::{Compilation, Purpose};

use anyhow::{bail, Result};
use cargo_metadata::{Edition, PackageId};

use self::cargo::{CrateId, Graph, Supply};
use self::emit::{Listing, Style};
use self::resolve::{Globs, Resolver};

pub struct Options {
    pub profile: Profile,
    pub minify: bool,
}

pub struct Bundle {
    pub text: String,
    pub edition: Edition,
    /// Places where the bundle may behave differently, and that do not justify a refusal.
    pub warnings: Vec<String>,
    listing: Listing,
    /// The crates that the judge has to link, by their names.
    externs: Vec<(String, PackageId)>,
    /// The crates that were written for a later edition than the bundle's.
    downgraded: Vec<CrateId>,
}

impl Bundle {
    /// Whether any of the bundle's code comes from `file`.
    pub fn is_made_from(&self, file: &std::path::Path) -> bool {
        let file = edition::identity_of(file);
        self.listing
            .parts
            .iter()
            .any(|part| *part.origin.file == file)
    }

    /// Whether only rustc can tell if the bundle is right, so that it must be asked regardless.
    pub fn needs_compiling(&self) -> bool {
        !self.downgraded.is_empty()
    }
}

pub fn bundle(project: &Project, binary: Binary, options: &Options) -> Result<Bundle> {
    let mut graph = Graph::of(project, binary, &options.profile)?;
    if graph[CrateId::BINARY].supply == Supply::Edition2015 {
        return Err(refusals::of_old_binary(&graph));
    }
    logging::stub_out(&mut graph);
    let mut edition = options
        .profile
        .edition
        .unwrap_or(binary.target.edition.max(Edition::E2021));

    // Only pruning shows whether the real `log` or a later edition is needed; each costs a rerun.
    loop {
        let tree = load::load(project, &graph, edition)?;
        let globs = Globs::of(&tree, &graph);
        let resolver = Resolver::new(&tree, &graph, &globs);
        let kept = prune::prune(&resolver)?;
        log::debug!(
            "{}: {} nodes in {} crates",
            binary.name(),
            tree.next_id().0,
            tree.crates.len()
        );

        let needs_more = |log: &CrateId| {
            logging::installs_own_logger(&tree) || kept.unavailable.contains_key(log)
        };
        if let Some(log) = logging::stubbed_log(&graph).filter(needs_more) {
            graph.set_supply(log, Supply::Source);
            continue;
        }
        let is_newer = |&id: &CrateId| {
            graph[id].supply == Supply::Source
                && graph[id].target.edition > edition
                && kept.contains(tree.root_of(id))
        };
        let downgraded: Vec<_> = tree.crates.keys().copied().filter(is_newer).collect();
        if let (Some(&newer), None) = (downgraded.first(), options.profile.edition) {
            edition = graph[newer].target.edition;
            continue;
        }
        refusals::check_crates(&resolver, &kept)?;
        let mut warnings = refusals::check_edition(&resolver, &kept, edition)?;
        let style = Style {
            edition,
            minify: options.minify,
            workspace: edition::identity_of(project.metadata.workspace_root.as_ref()),
        };
        let (listing, more_warnings) = emit::emit(&resolver, &kept, style)?;
        warnings.extend(more_warnings);
        let provided = graph
            .ids()
            .map(|id| &graph[id])
            .filter(|it| it.supply == Supply::Site);
        let bundle = Bundle {
            text: listing.text(),
            edition,
            warnings,
            listing,
            externs: provided
                .map(|it| (it.name(), it.package.id.clone()))
                .collect(),
            downgraded,
        };
        return within_limit(bundle, options);
    }
}

fn within_limit(bundle: Bundle, options: &Options) -> Result<Bundle> {
    let (bytes, limit) = (bundle.text.len(), options.profile.max_bytes);
    if bytes > limit {
        let minify = if options.minify {
            ""
        } else {
            "shrink the libraries with --minify, "
        };
        let table = bundle.listing.size_table();
        bail!("the bundle is {bytes} bytes, over the limit of {limit}\n{table}  help: {minify}use less of the largest modules, or raise --max-bytes");
    }
    Ok(bundle)
}
