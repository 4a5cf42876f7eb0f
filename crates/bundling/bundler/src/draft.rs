//! Takes one pruning of a program through the later stages to a text, and tries terser prunings if
//! that is over the limit.

use std::collections::HashMap;

use anyhow::{bail, Result};
use cargo_metadata::Edition;
use proc_macro2::TokenTree;
use program::load::Environments;
use program::resolve::Resolver;
use program::tree::NodeId;
use project::cargo::{instruction_options, lints_in_manifests, Project};
use project::site::System;
use project::{Diagnostic, Remedy};
use prune::{prune, Kept, Tactics};
use syntax::tokens::{anywhere, Shapes};

use crate::emit::{emit, Listing, Style};
use crate::findings::Findings;
use crate::fold::fold;
use crate::options::Options;
use crate::reconcile::reconcile;
use crate::relocate::relocate;
use crate::{licence, platform, refusals};

/// The values of [`Tactics::max_growth`] that a bundle over the limit tries in turn.
const MACRO_GROWTH_STEPS: [Option<usize>; 3] = [None, Some(4), Some(1)];

/// A loaded program, and what it is being bundled for.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub project: &'a Project,
    pub options: &'a Options,
    pub resolver: &'a Resolver<'a>,
    pub environments: &'a Environments,
    pub edition: Edition,
}

/// The text of one pruning, which may yet be over the limit.
pub struct Draft {
    pub kept: Kept,
    pub listing: Listing,
    pub text: String,
    pub warnings: Vec<Diagnostic>,
    /// How many differences were found in it.
    differences: usize,
}

impl Draft {
    /// Fails with the first of the refusals in `findings`, if it finds any.
    pub fn of(program: &Program, kept: Kept, findings: &mut Findings) -> Result<Self> {
        let Program {
            project,
            resolver,
            environments,
            edition,
            ..
        } = *program;
        let (tree, graph) = (resolver.tree, resolver.graph);
        refusals::check_kept(resolver, &kept, environments, findings);
        findings.raise_refusals()?;

        let mut reconciled = reconcile(resolver, &kept, edition)?;
        findings.differences.append(&mut reconciled.differences);
        let code_of = |id| {
            let changed = reconciled
                .items
                .remove(&id)
                .or_else(|| kept.cut_macros.get(&id).cloned());
            (id, changed.unwrap_or_else(|| tree[id].tokens.clone()))
        };
        let items: HashMap<_, _> = kept.printed(tree).into_iter().map(code_of).collect();
        let workspace = project.metadata.workspace_root.as_ref();
        let folded = fold(resolver, &kept, environments, &items, workspace, findings);
        refusals::check_folded(resolver, &folded, findings);

        let crates = kept.crates(tree);
        let lints = lints_in_manifests(project, graph, &crates);
        let relocated = relocate(resolver, &kept, &folded, edition, &lints, findings);
        let found = differences::find(resolver, &kept, &items, &relocated.code, edition);
        findings.differences.extend(found.differences);
        findings.type_paths = found.type_paths;
        findings
            .macros_to_write_out
            .extend(found.macros_to_write_out);
        findings.raise_refusals()?;

        let style = Style {
            edition,
            minify: program.options.minify,
            headings: licence::headings(graph, &crates[1..]),
        };
        let listing = emit(resolver, &kept, &relocated, &style)?;
        let mut warnings = Vec::new();
        let is_own = |id: NodeId| graph[tree[id].krate].is_local();
        let tests_instructions = |level: &[TokenTree], at| {
            level.is_word(at, "target_feature") && level.is_punct(at + 1, '=')
        };
        if tree.words.contains("target_feature")
            && items
                .iter()
                .any(|(&id, code)| is_own(id) && anywhere(code, tests_instructions))
        {
            warnings.extend(instruction_options(&graph.config));
        }
        Ok(Self {
            kept,
            text: listing.text(),
            listing,
            warnings,
            differences: findings.differences.len(),
        })
    }

    /// The first pruning that fits the limit, or else the smallest.
    pub fn shrunk(mut self, program: &Program) -> Self {
        let steps = itertools::iproduct!([false, true], MACRO_GROWTH_STEPS).skip(1);
        for (drops_unnamed_arguments, max_growth) in steps {
            if program.options.site.limit.excess_of(&self.text).is_none() {
                break;
            }
            let tactics = Tactics {
                max_growth,
                drops_unnamed_arguments,
            };
            match Self::of(
                program,
                prune(program.resolver, tactics),
                &mut Findings::default(),
            ) {
                Ok(terser)
                    if terser.text.len() <= self.text.len()
                        && terser.differences <= self.differences =>
                {
                    self = terser
                }
                _ => {}
            }
        }
        for &id in &self.kept.dropped_for_argument {
            let problem = format!(
                "to fit the limit, the impls for types of {} that the program never names are left out",
                program.resolver.graph[id].name()
            );
            self.warnings
                .push(Diagnostic::new(problem).with(Remedy::CompareWithCargo));
        }
        self
    }

    pub fn warn_of_unix(&mut self, options: &Options) {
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
            warning.place = self.listing.origin_of(line);
            self.warnings.push(warning);
        }
    }

    /// `notes` may tell why a crate was inlined.
    pub fn check_size(&self, options: &Options, notes: &[Diagnostic]) -> Result<()> {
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
