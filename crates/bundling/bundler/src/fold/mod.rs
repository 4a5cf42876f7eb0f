//! Writes into the kept code what only cargo's build knows: features, variables, included files and
//! positions. No later stage reads the environment or the source's folder.

mod positions;

pub use positions::start_of_position_call;

use std::collections::{BTreeMap, HashMap};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use program::environment::{Obstruction, Unfolded};
use program::load::Environments;
use program::paths::Path;
use program::resolve::{Resolver, Viewpoint};
use program::tree::{Namespace, NodeId, Tree};
use project::cargo::{CargoConfig, CrateId, Setting};
use prune::Kept;
use quote::quote;
use syntax::tokens::{anywhere, first_where, regroup, stream_of, string_value, trees, Shapes};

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
    set_kept_variables(resolver, &mut folded, findings);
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

/// `cargo run` also gives the program the configuration's variables. If those are kept, `main` sets
/// the ones that the user's code may read.
fn set_kept_variables(resolver: &Resolver, folded: &mut Folded, findings: &mut Findings) {
    let (tree, config) = (resolver.tree, &resolver.graph.config);
    let readers = ["var", "var_os", "vars", "vars_os"];
    if config.choice == Some(CargoConfig::Drop)
        || !readers.iter().any(|&it| tree.words.contains(it))
    {
        return;
    }
    let mut statements = TokenStream::new();
    for variable @ Setting { name, value, .. } in &config.variables {
        let mut own = folded
            .iter()
            .filter(|(&id, _)| resolver.graph[tree[id].krate].is_local());
        let mention = own.find_map(|(&id, versions)| {
            let is_name =
                |level: &[TokenTree], at: usize| string_value(&level[at]).as_ref() == Some(name);
            Some(tree.origin_of(id, first_where(&versions[0].code, is_name)?))
        });
        match (mention, config.choice) {
            (Some(origin), None) => findings
                .refusals
                .push(variable.undecided_variable().at(origin)),
            (Some(_), _) => statements.extend(
                quote!(#[allow(unused_unsafe)] unsafe { ::std::env::set_var(#name, #value); }),
            ),
            (None, _) => {}
        }
    }
    if statements.is_empty() {
        return;
    }
    let root = tree.root_of(CrateId::BINARY);
    let mains = resolver.resolve(
        Viewpoint::of(root),
        &Path::of_name("main"),
        Namespace::Value,
    );
    for id in mains.nodes() {
        match folded.get_mut(&id) {
            Some(versions) => versions[0].code = starting_with(&statements, &versions[0].code),
            None => findings.refusals.push(tree[id].origin
                .diagnostic("the variables of cargo's configuration cannot be set in a `main` that a macro writes")
                .with_edit("write `fn main` outside the macro")),
        }
    }
}

/// `function`, with `statements` at the start of its body.
fn starting_with(statements: &TokenStream, function: &TokenStream) -> TokenStream {
    let mut level = trees(function);
    let last = level.len().wrapping_sub(1);
    if let Some(body) = level.delimited(last, Delimiter::Brace) {
        let contents = trees(&body.stream());
        let mut start = 0;
        while contents.is_punct(start, '#') && contents.is_punct(start + 1, '!') {
            start += 3;
        }
        let (attributes, rest) = (stream_of(&contents[..start]), stream_of(&contents[start..]));
        level[last] = regroup(body, quote!(#attributes #statements #rest));
    }
    level.into_iter().collect()
}
