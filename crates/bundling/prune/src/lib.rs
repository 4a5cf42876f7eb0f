//! Decides what the bundle keeps: whatever `main` can reach, by name or without one.
//!
//! Compiling proves little here, since a program that has lost a `Drop` or a constant pattern still
//! compiles. So every rule errs towards keeping.
//!
//! | Item | Stays if |
//! |---|---|
//! | An inherent method or constant | Its type is kept, and its name is used as a member anywhere |
//! | A trait's method, with all its implementations | Its name is used where the trait is in scope or a bound, or anywhere once the trait occurs in a `dyn`, an `impl Trait` or an associated type |
//! | An impl of a trait | Its type and trait are kept. One of a std trait, such as `Drop`, an operator or `Iterator`, stays whole |
//! | An inherent impl under a macro that the judge runs | Its module is kept |
//! | An uncalled function or `const _` | It holds an impl that would stay by those rules |
//! | A constant in a pattern or format string; a variant or field | The code or type around it stays |
//! | An exported symbol, a global allocator | Always |
//!
//! A library's macro call among items becomes whichever is shorter: the used part of its expansion,
//! or the call itself, with the macro cut down to the items that some call needs. It stays a call
//! where writing it out could change its meaning, or it is not certain which rule rustc takes.

mod bounds;
mod expansions;
mod follower;
mod impl_headers;
mod inner_impls;
mod kept;
mod members;
mod references;
mod roots;
mod templates;
mod why;
mod writing_out;

pub use kept::{Caller, Kept, MacroCall};
pub use why::explain;

use program::paths::Path;
use program::resolve::{Resolver, Viewpoint};
use program::tree::{Kind, NodeId, Tree};
use project::cargo::CrateId;

use self::expansions::Expansions;
use self::follower::Follower;
use self::roots::Root;

/// What may be tried when a bundle is too large.
#[derive(Clone, Copy, Default)]
pub struct Tactics {
    /// How many times longer than a macro its kept expansions may be. Beyond that the calls stay as
    /// written, which is shorter but can keep functions that nothing uses.
    pub max_growth: Option<usize>,
    /// Whether to leave out `impl Pow<BigInt> for Ratio` if nothing names `BigInt`, which is of a
    /// third crate, and `Ratio` has other impls of `Pow`. Inference could still choose that impl if
    /// the bounds of all the others fail, so the bundle has to be compiled.
    pub drops_unnamed_arguments: bool,
}

/// What `main` reaches. Whether all of that can go into a bundle is for later stages to say.
pub fn prune(resolver: &Resolver, tactics: Tactics) -> Kept {
    let tree = resolver.tree;
    let mut pruner = Pruner {
        tree,
        follower: Follower::new(resolver, tactics),
        roots: roots::all(resolver),
        expansions: Expansions::new(tree),
    };
    pruner.keep_all_from(tree.root_of(CrateId::BINARY), tactics.max_growth);

    let Follower { work, members, .. } = pruner.follower;
    let mut kept = work.kept;
    kept.cut_macros = pruner.expansions.cut_macros(&kept);
    kept.dropped_for_argument = members.dropped_for_argument(&kept);
    kept
}

struct Pruner<'a> {
    tree: &'a Tree,
    follower: Follower<'a>,
    /// The roots whose requirements are not met yet.
    roots: Vec<Root>,
    expansions: Expansions<'a>,
}

impl Pruner<'_> {
    fn keep_all_from(&mut self, root: NodeId, max_growth: Option<usize>) {
        let follower = &mut self.follower;
        follower.work.keep(root);
        follower.follow_path(Viewpoint::of(root), &Path::of_name("main"));
        follower
            .members
            .enable_unconditional_impls(&mut follower.work);
        while !self.follower.work.is_done() {
            while let Some(id) = self.follower.work.take_next() {
                self.visit(id);
                self.follower.settle_mentions();
            }
            self.keep_roots();
            // Which calls are worth restoring shows only once nothing else is left to keep.
            if self.follower.work.is_done() {
                self.expansions
                    .restore_calls(&mut self.follower, max_growth);
                self.follower.settle_mentions();
            }
        }
    }

    fn keep_roots(&mut self) {
        let work = &mut self.follower.work;
        for root in std::mem::take(&mut self.roots) {
            if work.kept.meets(&root.requirements) {
                let mut causes = root.requirements.iter().flatten().copied();
                work.keep_for(causes.rfind(|&id| work.kept.contains(id)), root.id);
            } else {
                self.roots.push(root);
            }
        }
    }

    fn visit(&mut self, id: NodeId) {
        let (node, follower) = (&self.tree[id], &mut self.follower);
        if let Some(parent) = node.parent {
            follower.work.keep(parent);
        }
        follower
            .members
            .enable_impls_waiting_for(&mut follower.work, id);
        self.expansions.use_template_of(id);
        match &node.kind {
            // A macro's body counts where it is called.
            Kind::Module { .. } | Kind::Use | Kind::MacroRules(_) => {}
            Kind::Import(_) => {
                if let Some(source) = follower.resolver.glob_source(id) {
                    follower.keep_resolution(Viewpoint::of(id), source);
                }
            }
            Kind::Transcription(_) => self.expansions.visit(follower, id),
            Kind::Trait | Kind::Impl(_) => {
                follower.members.enable_members_of(&mut follower.work, id);
                follower.follow_code(id);
            }
            Kind::Member { .. } => {
                follower
                    .members
                    .keep_counterparts_of(&mut follower.work, id);
                follower.follow_code(id);
            }
            Kind::Item | Kind::Enum { .. } | Kind::Alias(_) | Kind::Opaque => {
                follower.follow_code(id)
            }
        }
    }
}
