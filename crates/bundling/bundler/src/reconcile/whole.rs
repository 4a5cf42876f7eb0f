//! Has rustc confirm that the finished text runs in the bundle's edition as its parts did in theirs.

use std::fs;
use std::sync::Arc;

use anyhow::Result;
use cargo_metadata::Edition;
use editions::{align, Cause, Difference, MixedText, Rustc};
use program::resolve::Resolver;
use project::cargo::Project;
use project::work_folder::WorkFolder;
use project::Diagnostic;
use prune::Kept;

use super::tokens::pairs_in;
use super::Reconciler;
use crate::emit::Listing;
use crate::options::Options;
use crate::site_crates::SiteCrates;
use crate::toolchain::Toolchain;
use crate::verify::Source;

/// A program that has been laid out as one file.
pub struct Submission<'a> {
    pub resolver: &'a Resolver<'a>,
    pub kept: &'a Kept,
    pub listing: &'a Listing,
    pub edition: Edition,
    pub site_crates: &'a SiteCrates,
}

/// The text to submit.
#[derive(Default)]
pub struct Aligned {
    pub text: String,
    pub differences: Vec<Diagnostic>,
    /// Whether it had to be compared with the original, and did not compile.
    pub is_unchecked: bool,
    /// The compiler, if it was needed.
    pub toolchain: Option<Arc<Toolchain>>,
}

impl Submission<'_> {
    /// `before_comparing` is given the text as it stands, if rustc has to be waited for.
    pub fn aligned(
        &self,
        project: &Project,
        options: &Options,
        before_comparing: &mut dyn FnMut(Source),
    ) -> Result<Aligned> {
        let Self {
            resolver,
            kept,
            listing,
            edition,
            site_crates,
        } = *self;
        let (text, binary) = (listing.text(), resolver.graph.binary);
        let as_is = |text| {
            Ok(Aligned {
                text,
                ..Aligned::default()
            })
        };
        let origins = Reconciler::new(resolver, kept, edition).editions_in(listing);
        if origins.iter().all(|&(_, written_in)| written_in == edition) {
            return as_is(text);
        }
        let configurations = options.site.configurations(|name| text.contains(name));

        // The last text that gave no cause for complaint is stored, after a digest of all that led to it.
        let this_build = std::env::current_exe().and_then(|it| it.metadata()?.modified());
        let inputs = (&text, &origins, edition, &configurations, site_crates);
        let key = cache::fingerprint((inputs, &options.rustc, this_build.ok()));
        let cache = project.work_folder("editions");
        let stored = cache.join(binary.name()).with_extension("txt");
        if let Some(text) = fs::read_to_string(&stored)
            .unwrap_or_default()
            .strip_prefix(&key)
        {
            return as_is(text.to_owned());
        }

        let toolchain = Arc::new(Toolchain::prepare(
            project,
            binary,
            options,
            site_crates,
            false,
        )?);
        before_comparing(Source {
            text: &text,
            edition,
            site_crates,
            toolchain: Some(&toolchain),
        });
        let scratch = WorkFolder::claim(&project.work_folder("verify"))?;
        let showing = resolver
            .tree
            .macros_leading_to("stringify", |id| kept.contains(id));
        let source = MixedText {
            text: &text,
            edition,
            origins: &origins,
            keeps_arguments: &|name| showing.contains(name),
        };
        let rustc = Rustc {
            command: &|| toolchain.rustc(),
            arguments: &toolchain.linking,
            configurations: &configurations,
            scratch: scratch.path(),
            cache: &cache,
        };
        let alignment = align(&source, &rustc)?;
        if alignment.compiles && alignment.differences.is_empty() {
            let staged = scratch.path().join("aligned");
            // Failing to store it costs only time.
            let _ = fs::create_dir_all(&cache)
                .and_then(|()| fs::write(&staged, key + &alignment.text))
                .and_then(|()| fs::rename(&staged, &stored));
        }
        let describe = |difference: &Difference| {
            let (problem, edit) = words_for(&difference.cause, edition);
            let mut diagnostic = Diagnostic::new(problem).with_edit(edit);
            diagnostic.place = listing.origin_of(difference.line);
            diagnostic
        };
        Ok(Aligned {
            differences: alignment.differences.iter().map(describe).collect(),
            is_unchecked: !alignment.compiles,
            text: alignment.text,
            toolchain: Some(toolchain),
        })
    }
}

fn words_for(cause: &Cause, edition: Edition) -> (String, &'static str) {
    match cause {
        Cause::Drop => (
            format!("a destructor would run at another moment here in edition {edition}"),
            "give each temporary value a `let` of its own, and start a closure that uses a part of a variable with `let _ = &variable;`",
        ),
        Cause::Call => (
            format!("this would call another function in edition {edition}, as `.into_iter()` on an array or a boxed slice does"),
            "write `.iter()` or `IntoIterator::into_iter(..)`, which mean the same in every edition",
        ),
        Cause::NoReference(error) => (
            format!("it is not known how this runs in edition {edition}, since the bundle does not compile in its crates' own editions: {error}"),
            "give its crate that edition, with `cargo fix --edition`",
        ),
    }
}

impl Reconciler<'_> {
    /// Each offset of the text at which the edition that it was written in changes.
    fn editions_in(&self, listing: &Listing) -> Vec<(usize, Edition)> {
        let (mut origins, mut start) = (Vec::new(), 0);
        for part in &listing.parts {
            let authorship = self.authorship_of(part.node);
            origins.push((start, authorship.own));
            if authorship.editions().any(|it| it != authorship.own) {
                origins.extend(pairs_in(part).into_iter().map(|(printed, written)| {
                    let offset = start + printed.byte_range().start;
                    (offset, authorship.edition_of(written))
                }));
            }
            start += part.text.len();
        }
        origins.dedup_by_key(|&mut (_, edition)| edition);
        origins
    }
}
