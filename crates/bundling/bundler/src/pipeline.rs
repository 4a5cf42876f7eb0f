//! Runs the stages in order, from cargo's graph to a text within the site's limit.
//!
//! Some needs show only in a later stage, and then the program is loaded again: more of `log` or
//! `libc`, a later edition, or macros that have to be written out.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use cargo_metadata::Edition;
use program::attributes::{is_export, EXPORTING};
use program::load::{load, Choices};
use program::resolve::{Globs, Resolver};
use project::cargo::{unlinked_crates, Binary, Config, CrateId, Graph, Project, Supply};
use project::site::SizeLimit;
use project::{Diagnostic, Remedy};
use prune::{prune, Kept, Tactics};
use syntax::tokens::anywhere;

use crate::draft::{Draft, Program};
use crate::findings::Findings;
use crate::logging::Logging;
use crate::options::Options;
use crate::product::Bundle;
use crate::reconcile::Submission;
use crate::site_crates::SiteCrates;
use crate::toolchain::Toolchain;
use crate::type_paths::CompiledCode;
use crate::verify::Source;
use crate::{logging, mismatches};

/// Up to this size a table or file is read even if the limit is lower, so that a bundle over the
/// limit can say where its bytes are.
const ALWAYS_READ: usize = 200_000;

/// `on_likely_text` may be given a text that has yet to be checked, and that most often is the bundle's.
pub fn bundle(
    project: &Project,
    binary: Binary,
    options: &Options,
    on_likely_text: &mut dyn FnMut(Source),
) -> Result<Bundle, Diagnostic> {
    let mut written_out = BTreeSet::new();
    let mut as_written = None;
    loop {
        let mut findings = Findings::default();
        let outcome =
            with_pruned_program(project, binary, options, &written_out, |program, kept| {
                let draft = Draft::of(program, kept, &mut findings)?;
                finish(program, draft, &findings, on_likely_text)
            });
        let outcome = outcome.map_err(Diagnostic::from);
        if findings.macros_to_write_out.is_subset(&written_out) {
            return better_of(as_written, outcome);
        }
        as_written.get_or_insert(outcome);
        written_out.extend(findings.macros_to_write_out);
    }
}

/// Writing macros out may fail for reasons of its own, which are of no use to the user.
fn better_of(
    as_written: Option<Result<Bundle, Diagnostic>>,
    written_out: Result<Bundle, Diagnostic>,
) -> Result<Bundle, Diagnostic> {
    let is_a_choice =
        |it: &Remedy| matches!(it, Remedy::AllowDifferences | Remedy::DecideCargoConfig);
    match (as_written, written_out) {
        (Some(Err(_)), Err(refusal)) if refusal.remedies.iter().any(is_a_choice) => Err(refusal),
        (Some(outcome), Err(_)) | (_, outcome) => outcome,
    }
}

fn finish(
    program: &Program,
    draft: Draft,
    findings: &Findings,
    on_likely_text: &mut dyn FnMut(Source),
) -> Result<Bundle> {
    let Program {
        project,
        resolver,
        options,
        edition,
        ..
    } = *program;
    let mut differences = options.admit(findings.differences.clone())?;
    let mut draft = draft.shrunk(program);
    let inlined = draft.kept.crates(resolver.tree);
    let site_crates = SiteCrates::named_in(&draft.text, resolver.graph, &options.site);
    let mismatches = mismatches::all(
        project,
        resolver.graph,
        &inlined,
        &site_crates.linked,
        options,
    );
    draft.check_size(options, &mismatches)?;

    let submission = Submission {
        resolver,
        kept: &draft.kept,
        listing: &draft.listing,
        edition,
        site_crates: &site_crates,
    };
    let aligned = submission.aligned(project, options, on_likely_text)?;
    differences.extend(options.admit(aligned.differences)?);
    draft.text = aligned.text;
    draft.check_size(options, &mismatches)?;
    draft.warn_of_unix(options);

    let mut toolchain = aligned.toolchain;
    if !findings.type_paths.is_empty() {
        let binary = resolver.graph.binary;
        let toolchain = match &toolchain {
            Some(prepared) => prepared,
            None => toolchain.insert(Arc::new(Toolchain::prepare(
                project,
                binary,
                options,
                &site_crates,
                false,
            )?)),
        };
        let cfgs = &options.site.configurations(|_| true)[0];
        let code = CompiledCode::of(project, toolchain, &draft.text, edition, cfgs)?;
        let confirmed = findings
            .type_paths
            .iter()
            .filter(|it| code.has_path_from(it.0));
        differences.extend(options.admit(confirmed.map(|it| it.1.clone()).collect())?);
    }
    Ok(Bundle {
        edition,
        warnings: [mismatches, draft.warnings, differences].concat(),
        origins: draft.listing.origins(),
        site_crates,
        toolchain,
        is_in_doubt: !draft.kept.dropped_for_argument.is_empty()
            || aligned.is_unchecked && !options.allows_differences,
        is_downgraded: !newer_crates(resolver, &draft.kept, edition).is_empty(),
        text: draft.text,
    })
}

pub fn why(project: &Project, binary: Binary, options: &Options, item: &str) -> Result<String> {
    with_pruned_program(
        project,
        binary,
        options,
        &BTreeSet::new(),
        |program, kept| {
            // The question is also worth asking about what gets a program refused.
            let kept = match Draft::of(program, kept, &mut Findings::default()) {
                Ok(draft) => draft.shrunk(program).kept,
                Err(_) => prune(program.resolver, Tactics::default()),
            };
            prune::explain(program.resolver, &kept, item)
        },
    )
}

/// Loads and prunes the program, and hands it to `finish`.
fn with_pruned_program<T>(
    project: &Project,
    binary: Binary,
    options: &Options,
    written_out: &BTreeSet<String>,
    finish: impl FnOnce(&Program, Kept) -> Result<T>,
) -> Result<T> {
    let widened = project.widened_for(binary)?;
    let project = widened.as_ref().unwrap_or(project);
    let mut graph = Graph::of(project, binary, &options.site)?;
    graph.config = Config::of(binary.folder(), options.cargo_config)?;
    // A cfg that the judge sets too leaves nothing to decide.
    graph.config.cfgs.retain(|cfg| {
        !graph
            .configurations
            .iter()
            .all(|it| it.contains(&cfg.as_cfg()))
    });
    logging::stub_out(&mut graph, Logging::Mute);
    leave_libc_unread(&mut graph);
    let (SizeLimit::Bytes(limit) | SizeLimit::Characters(limit)) = options.site.limit;
    let mut choices = Choices {
        edition: options
            .site
            .edition
            .unwrap_or(binary.target.edition.max(Edition::E2021)),
        written_out: written_out.clone(),
        max_piece_size: limit.max(ALWAYS_READ),
    };
    let mut knows_links = false;
    loop {
        let edition = choices.edition;
        log::debug!("loading {} as edition {edition}", binary.name());
        let (tree, environments) = load(project, &graph, &choices)?;
        let globs = Globs::of(&tree, &graph);
        let resolver = Resolver::new(&tree, &graph, &globs);
        let kept = prune(&resolver, Tactics::default());

        let mut needed = kept.crates(&tree).into_iter();
        if let Some(unread) = needed.find(|&id| graph[id].supply == Supply::Unread) {
            graph.set_supply(unread, Supply::Source);
            continue;
        }
        if let Some(more) = logging::outgrown(&resolver, &kept) {
            logging::stub_out(&mut graph, more);
            continue;
        }
        let exporting = if knows_links {
            Vec::new()
        } else {
            exporting_libraries(&resolver, &kept)
        };
        if !exporting.is_empty() {
            knows_links = true;
            let unlinked = unlinked_crates(project, &graph)?;
            if exporting.iter().any(|id| unlinked.contains(id)) {
                unlinked.into_iter().for_each(|id| graph.set_unlinked(id));
                continue;
            }
        }
        let newer = newer_crates(&resolver, &kept, edition);
        if let (Some(&newer), None) = (newer.first(), options.site.edition) {
            choices.edition = graph[newer].target.edition;
            continue;
        }
        let program = Program {
            project,
            options,
            resolver: &resolver,
            environments: &environments,
            edition,
        };
        return finish(&program, kept);
    }
}

/// The libraries with kept code that takes effect merely by being linked, as an allocator does.
fn exporting_libraries(resolver: &Resolver, kept: &Kept) -> Vec<CrateId> {
    let tree = resolver.tree;
    if !EXPORTING.iter().any(|&it| tree.words.contains(it)) {
        return Vec::new();
    }
    let of_libraries = tree
        .ids()
        .filter(|&id| tree[id].krate != CrateId::BINARY && kept.contains(id));
    let exporting = of_libraries.filter(|&id| anywhere(&tree[id].tokens, is_export));
    exporting.map(|id| tree[id].krate).collect()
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

/// The kept crates that were written for a later edition than `edition`.
fn newer_crates(resolver: &Resolver, kept: &Kept, edition: Edition) -> Vec<CrateId> {
    let mut crates = kept.crates(resolver.tree);
    crates.retain(|&id| {
        let krate = &resolver.graph[id];
        krate.supply == Supply::Source && krate.target.edition > edition
    });
    crates
}
