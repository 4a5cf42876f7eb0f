//! Runs the stages in order, from cargo's graph to a text within the site's limit.

use std::sync::Arc;

use anyhow::{bail, Result};
use cargo_metadata::Edition;
use program::load;
use program::resolve::{Globs, Resolver};
use project::cargo::{Binary, Config, CrateId, Graph, Project, Supply};
use project::origin;
use project::site::System;
use project::{Diagnostic, Remedy};
use prune::{prune, Kept, Tactics};

use crate::emit::{self, Listing, OutputSettings};
use crate::logging::Logging;
use crate::options::Options;
use crate::product::{Bundle, SourceMap};
use crate::reconcile::{reconcile, source_of_line, Submission};
use crate::site_crates::SiteCrates;
use crate::{logging, mismatches, platform, refusals};

/// The values of [`Tactics::max_growth`] that a bundle over the limit tries in turn.
const MACRO_GROWTH_STEPS: [usize; 2] = [4, 1];

pub fn bundle(project: &Project, binary: Binary, options: &Options) -> Result<Bundle> {
    with_pruned_program(project, binary, options, |resolver, kept, settings| {
        let mut draft = Draft::of(resolver, kept, settings)?.shrunk(resolver, settings, options);
        let inlined = kept_crates(resolver, &draft.kept);
        let site_crates = SiteCrates::named_in(&draft.text, resolver.graph, &options.site);
        let mismatches = mismatches::all(
            project,
            resolver.graph,
            &inlined,
            &site_crates.linked,
            options,
        );
        draft.check_size(options, &mismatches)?;
        let mut differences = options.admit(std::mem::take(&mut draft.differences))?;

        let submission = Submission {
            resolver,
            kept: &draft.kept,
            listing: &draft.listing,
            edition: settings.edition,
            site_crates: &site_crates,
        };
        let aligned = submission.aligned(project, options)?;
        differences.extend(options.admit(aligned.differences)?);
        draft.text = aligned.text;
        draft.check_size(options, &mismatches)?;
        draft.warn_of_unix(resolver, options);
        Ok(Bundle {
            edition: settings.edition,
            warnings: [mismatches, draft.warnings, differences].concat(),
            sources: SourceMap::of(&draft.listing, resolver.tree),
            site_crates,
            toolchain: aligned.toolchain.map(Arc::new),
            is_in_doubt: !draft.kept.dropped_for_argument.is_empty()
                || aligned.is_unchecked && !options.allows_differences,
            is_downgraded: !newer_crates(resolver, &draft.kept, settings.edition).is_empty(),
            text: draft.text,
        })
    })
}

pub fn why(project: &Project, binary: Binary, options: &Options, item: &str) -> Result<String> {
    with_pruned_program(project, binary, options, |resolver, kept, settings| {
        // The question is also worth asking about what gets a program refused.
        let kept = match Draft::of(resolver, kept, settings) {
            Ok(draft) => draft.shrunk(resolver, settings, options).kept,
            Err(_) => prune(resolver, Tactics::default())?,
        };
        prune::explain(resolver, &kept, item)
    })
}

/// Loads and prunes the program, and hands it to `finish`.
fn with_pruned_program<T>(
    project: &Project,
    binary: Binary,
    options: &Options,
    finish: impl FnOnce(&Resolver, Kept, &OutputSettings) -> Result<T>,
) -> Result<T> {
    let widened = project.widened_for(binary)?;
    let project = widened.as_ref().unwrap_or(project);
    let mut graph = Graph::of(project, binary, &options.site)?;
    graph.config = Config::of(binary.folder(), options.cargo_config)?;
    logging::stub_out(&mut graph, Logging::Mute);
    leave_libc_unread(&mut graph);
    let natural_edition = binary.target.edition.max(Edition::E2021);
    let mut settings = OutputSettings {
        edition: options.site.edition.unwrap_or(natural_edition),
        minify: options.minify,
        workspace: origin::identity_of(project.metadata.workspace_root.as_ref()),
    };

    // Only pruning shows whether `libc`, more of `log` or a later edition is needed.
    loop {
        log::debug!("loading {} as edition {}", binary.name(), settings.edition);
        let tree = load::load(project, &graph, settings.edition)?;
        let globs = Globs::of(&tree, &graph);
        let resolver = Resolver::new(&tree, &graph, &globs);
        let kept = prune(&resolver, Tactics::default())?;

        let mut needed = kept_crates(&resolver, &kept).into_iter();
        if let Some(unread) = needed.find(|&id| graph[id].supply == Supply::Unread) {
            graph.set_supply(unread, Supply::Source);
            continue;
        }
        if let Some(more) = logging::outgrown(&resolver, &kept) {
            logging::stub_out(&mut graph, more);
            continue;
        }
        let newer = newer_crates(&resolver, &kept, settings.edition);
        if let (Some(&newer), None) = (newer.first(), options.site.edition) {
            settings.edition = graph[newer].target.edition;
            continue;
        }
        return finish(&resolver, kept, &settings);
    }
}

/// `libc` is slow to read, and most programs have it only through code that is pruned, such as
/// `rand`'s seeding from the system.
fn leave_libc_unread(graph: &mut Graph) {
    for id in graph.ids().collect::<Vec<_>>() {
        if graph[id].is_libc() && graph[id].supply == Supply::Source {
            graph.set_supply(id, Supply::Unread);
        }
    }
}

/// The text of one pruning, which may yet be over the limit.
struct Draft {
    kept: Kept,
    listing: Listing,
    text: String,
    warnings: Vec<Diagnostic>,
    /// What may behave differently from cargo's build.
    differences: Vec<Diagnostic>,
}

impl Draft {
    fn of(resolver: &Resolver, kept: Kept, settings: &OutputSettings) -> Result<Self> {
        let mut obstacles = resolver.tree.obstacles.iter();
        if let Some((_, refusal)) = obstacles.find(|(&id, _)| kept.contains(id)) {
            bail!(refusal.clone());
        }
        refusals::check_crates(resolver, &kept)?;
        let reconciled = reconcile(resolver, &kept, settings.edition)?;
        let (listing, warnings) = emit::emit(resolver, &kept, &reconciled.items, settings)?;
        Ok(Self {
            kept,
            text: listing.text(),
            listing,
            differences: reconciled.differences,
            warnings: warnings.into_iter().map(Diagnostic::new).collect(),
        })
    }

    /// The first pruning that fits the limit, or else the smallest.
    fn shrunk(mut self, resolver: &Resolver, settings: &OutputSettings, options: &Options) -> Self {
        let growths = [None].into_iter().chain(MACRO_GROWTH_STEPS.map(Some));
        let steps = itertools::iproduct!([false, true], growths).skip(1);
        for (drops_unnamed_arguments, max_growth) in steps {
            if options.site.limit.excess_of(&self.text).is_none() {
                break;
            }
            let tactics = Tactics {
                max_growth,
                drops_unnamed_arguments,
            };
            let Ok(kept) = prune(resolver, tactics) else {
                continue;
            };
            let terser = Self::of(resolver, kept, settings).ok();
            self = terser
                .filter(|it| it.text.len() <= self.text.len())
                .unwrap_or(self);
        }
        for &id in &self.kept.dropped_for_argument {
            let problem = format!(
                "to fit the limit, the impls for types of {} that the program never names are left out",
                resolver.graph[id].name()
            );
            self.warnings
                .push(Diagnostic::new(problem).with(Remedy::CompareWithCargo));
        }
        self
    }

    fn warn_of_unix(&mut self, resolver: &Resolver, options: &Options) {
        let site = &options.site;
        if site.system != Some(System::Windows) {
            return;
        }
        for (line, name) in platform::unix_modules_in(&self.text, &site.configurations(|_| true)[0])
        {
            let problem = format!(
                "`std::os::{name}` will not compile on {}, which is reported to build on Windows",
                site.name
            );
            let mut warning = Diagnostic::new(problem)
                .with_edit("use `std::io::stdin()` and `stdout()`, or put it under `#[cfg(unix)]`");
            warning.place = source_of_line(&self.listing, line, resolver.tree);
            self.warnings.push(warning);
        }
    }

    /// `notes` may tell why a crate was inlined.
    fn check_size(&self, options: &Options, notes: &[Diagnostic]) -> Result<()> {
        let Some(excess) = options.site.limit.excess_of(&self.text) else {
            return Ok(());
        };
        let mut refusal = Diagnostic::new(format!("the bundle is {excess}"))
            .with(Remedy::AskWhy(self.listing.sizes()));
        refusal.notes = notes.to_vec();
        if !options.minify {
            refusal = refusal.with(Remedy::Minify);
        }
        bail!(refusal.with(Remedy::DescribeSite))
    }
}

fn kept_crates(resolver: &Resolver, kept: &Kept) -> Vec<CrateId> {
    let loaded = resolver.tree.crates.iter();
    let kept = loaded.filter(|(_, krate)| kept.contains(krate.root));
    kept.map(|(&id, _)| id).collect()
}

/// The kept crates that were written for a later edition than `edition`.
fn newer_crates(resolver: &Resolver, kept: &Kept, edition: Edition) -> Vec<CrateId> {
    let mut crates = kept_crates(resolver, kept);
    crates.retain(|&id| {
        let krate = &resolver.graph[id];
        krate.supply == Supply::Source && krate.target.edition > edition
    });
    crates
}
