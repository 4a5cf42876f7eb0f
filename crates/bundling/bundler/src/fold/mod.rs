//! Writes into the kept code what only cargo's build knows: features, variables, included files and
//! positions. No later stage reads the environment or the source's folder.

mod positions;
mod variables;

use std::collections::{BTreeMap, HashMap};

use proc_macro2::{TokenStream, TokenTree};
use program::environment::{Obstruction, Unfolded};
use program::load::Environments;
use program::resolve::Resolver;
use program::tree::{NodeId, Tree};
use project::cargo::CrateId;
use prune::Kept;
use syntax::tokens::{anywhere, string_value, Shapes};

use crate::findings::Findings;

/// The code of each node that the bundle prints. A macro's body takes its meaning from its callers,
/// so it has a version for each; any other node has one.
pub type Folded = BTreeMap<NodeId, Vec<Version>>;

pub struct Version {
    /// The crate that a plain `crate` means in it.
    pub caller: CrateId,
    pub code: TokenStream,
}

/// `items` has the code of each printed node, and `workspace` is what `file!()` is relative to.
pub fn fold(
    resolver: &Resolver,
    kept: &Kept,
    environments: &Environments,
    items: &HashMap<NodeId, TokenStream>,
    workspace: &std::path::Path,
    findings: &mut Findings,
) -> Folded {
    let tree = resolver.tree;
    let mut folded = Folded::new();
    for id in kept.printed(tree) {
        let code = positions::folded(resolver, id, &items[&id], workspace);
        let own = [(tree[id].krate, tree[id].origin.file.clone())].into();
        for (caller, file) in kept.callers.get(&id).unwrap_or(&own) {
            let environment = &environments[caller];
            let (code, unfolded) =
                environment.fold_builtins(&code, file, &|name| resolver.is_own_macro(id, name));
            for Unfolded {
                call,
                obstruction,
                within,
            } in unfolded
            {
                let origin = tree.origin_of(id, call.span());
                match obstruction {
                    Obstruction::Refused(refusal) => findings.refusals.push(refusal.at(origin)),
                    Obstruction::UnknownVariable => {
                        let mut names = environment.variable_names();
                        let Some(name) = names.find(|name| may_be_passed(name, tree, kept)) else {
                            continue;
                        };
                        let problem = format!("this `option_env!` may be given `{name}`, which the judge will not set");
                        findings.differences.push(
                            origin
                                .diagnostic(problem)
                                .with_edit("call `option_env!` outside the macro"),
                        );
                    }
                }
                findings.macros_to_write_out.extend(within);
            }
            folded.entry(id).or_default().push(Version {
                caller: *caller,
                code,
            });
        }
    }
    variables::set_kept(resolver, &mut folded, findings);
    folded
}

/// Whether kept code spells out this variable's name, or how it starts.
fn may_be_passed(variable: &str, tree: &Tree, kept: &Kept) -> bool {
    const MIN_PREFIX: usize = 4;
    let spells_it = |level: &[TokenTree], at: usize| {
        let is_start = |text: String| {
            text == variable || text.len() >= MIN_PREFIX && variable.starts_with(&text)
        };
        level.is_word(at, variable) || string_value(&level[at]).is_some_and(is_start)
    };
    tree.ids()
        .any(|id| kept.contains(id) && anywhere(&tree[id].tokens, spells_it))
}
