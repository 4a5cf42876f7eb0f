//! Finds kept code that cannot go into the bundle, and says where it is and what to do.

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use program::environment::Environment;
use program::load::Environments;
use program::paths::Path;
use program::resolve::{Resolver, Target, Viewpoint};
use program::tree::{Kind, Namespace, NodeId, Tree, WritingOut};
use project::cargo::{CrateId, Setting};
use project::origin::Origin;
use prune::Kept;
use syntax::macro_rules::{calls_in, definitions_in};
use syntax::tokens::{anywhere, first_where, for_each_level, name_of, string_value, Shapes};

use crate::findings::Findings;
use crate::fold::Folded;

/// Checks what pruning has kept.
pub fn check_kept(
    resolver: &Resolver,
    kept: &Kept,
    environments: &Environments,
    findings: &mut Findings,
) {
    let tree = resolver.tree;
    let of_loading = tree.refusals.iter().filter(|(&id, _)| kept.contains(id));
    findings
        .refusals
        .extend(of_loading.map(|(_, it)| it.clone()));
    check_crates(resolver, kept, findings);
    check_calls_among_items(tree, kept, findings);
    check_split_cfgs(tree, kept, environments, findings);
}

/// Checks the code that is going to be printed.
pub fn check_folded(resolver: &Resolver, folded: &Folded, findings: &mut Findings) {
    let (tree, config) = (resolver.tree, &resolver.graph.config);
    let undecided = if config.choice.is_none() {
        &config.cfgs[..]
    } else {
        &[]
    };
    for cfg in undecided {
        let mut versions = folded
            .iter()
            .flat_map(|(&id, all)| all.iter().map(move |it| (id, &it.code)));
        let test = versions.find_map(|(id, code)| {
            Some(tree.origin_of(id, first_where(code, |level, at| tests(cfg, level, at))?))
        });
        findings
            .refusals
            .extend(test.map(|origin| cfg.undecided_cfg().at(origin)));
    }
}

/// Whether this is a `cfg`, `cfg_attr` or `cfg!` whose condition has `cfg` in it.
fn tests(cfg: &Setting, level: &[TokenTree], at: usize) -> bool {
    let is_it = |level: &[TokenTree], at: usize| {
        let value = level.get(at + 2).filter(|_| level.is_punct(at + 1, '='));
        level.is_word(at, &cfg.name) && value.and_then(string_value) == cfg.value
    };
    let arguments = level.group(at + 1 + usize::from(level.is_punct(at + 1, '!')));
    (level.is_word(at, "cfg") || level.is_word(at, "cfg_attr"))
        && arguments.is_some_and(|it| anywhere(&it.stream(), is_it))
}

/// Refuses code that needs more of a crate than its stand-in has.
fn check_crates(resolver: &Resolver, kept: &Kept, findings: &mut Findings) {
    for (&krate, users) in &kept.unavailable {
        let name = &resolver.graph[krate].package.name;
        let places = users.iter().map(|&id| mention_of(resolver, krate, id));
        findings.refusals.extend(places.dedup().map(|place| {
            place
                .diagnostic(format!("this uses a part of `{name}` that its stand-in lacks"))
                .with_edit(format!("set logging up with `{name}::init()` or a `Builder` that writes to standard error"))
        }));
    }
}

fn check_calls_among_items(tree: &Tree, kept: &Kept, findings: &mut Findings) {
    for &call in kept.calls_as_written.iter().sorted() {
        if matches!(&tree[call].kind, Kind::Transcription(it) if it.writing_out == WritingOut::Required)
        {
            let problem = "this macro call declares a module file or an exported macro, and cannot be written out without changing its meaning";
            let refusal = tree[call].origin.diagnostic(problem);
            findings
                .refusals
                .push(refusal.with_edit("move that declaration out of the macro"));
        }
    }
}

fn check_split_cfgs(
    tree: &Tree,
    kept: &Kept,
    environments: &Environments,
    findings: &mut Findings,
) {
    let mut check = |name: &str, rules: &TokenStream, calls: Vec<(NodeId, &TokenStream)>| {
        if !anywhere(rules, |level, at| {
            level.is_word(at, "cfg") || level.is_word(at, "cfg_attr")
        }) {
            return;
        }
        for (caller, arguments) in calls {
            if splits_a_cfg(arguments, rules, &environments[&tree[caller].krate]) {
                let problem = format!("`{name}!` assembles a test of a feature or another cfg of cargo's from its arguments");
                let edit =
                    "write the `cfg!(..)` or `#[cfg(..)]` whole, in the call or in the macro";
                findings
                    .refusals
                    .push(tree[caller].origin.diagnostic(problem).with_edit(edit));
                findings.macros_to_write_out.insert(name.to_owned());
            }
        }
    };
    let by_macro = kept
        .macro_calls
        .iter()
        .into_group_map_by(|call| call.definition);
    for (id, calls) in by_macro.into_iter().sorted_by_key(|it| it.0) {
        let name = tree.macro_rules(id).map_or("", |it| &it.name);
        check(
            name,
            &tree[id].tokens,
            calls.iter().map(|it| (it.node, &it.arguments)).collect(),
        );
    }
    for &id in &kept.with_local_macros {
        let calls = calls_in(&tree[id].tokens);
        for (name, rules) in definitions_in(&tree[id].tokens) {
            let of_this = calls.iter().filter(|it| it.0 == name);
            check(&name, &rules, of_this.map(|it| (id, &it.1)).collect());
        }
    }
}

/// Whether a `cfg` that only cargo can decide is split between a call and its macro, so that
/// neither half can be folded. Whole attributes in the arguments were folded as the file was read.
fn splits_a_cfg(arguments: &TokenStream, definition: &TokenStream, caller: &Environment) -> bool {
    let names_an_option = |level: &[TokenTree], at: usize| {
        level.is_word(at, "feature") && level.is_punct(at + 1, '=')
            || level
                .ident(at)
                .is_some_and(|name| name != "feature" && caller.sets_cfg(&name.to_string()))
    };
    let is_split = |level: &[TokenTree], at: usize| {
        level.is_punct(at, '$')
            && (names_an_option(level, at.wrapping_sub(2)) || anywhere(arguments, names_an_option))
    };
    anywhere(definition, |level, at| {
        let is_cfg = level.is_word(at, "cfg") || level.is_word(at, "cfg_attr");
        let predicate = level.group(at + 1).or(level.group(at + 2));
        is_cfg && predicate.is_some_and(|predicate| anywhere(&predicate.stream(), is_split))
    })
}

/// The first line of the item `user` that names something in `krate`.
fn mention_of(resolver: &Resolver, krate: CrateId, user: NodeId) -> Origin {
    let node = &resolver.tree[user];
    let leads_there = |name: &str| {
        Namespace::ALL.into_iter().any(|namespace| {
            let found = resolver.resolve(Viewpoint::of(user), &Path::of_name(name), namespace);
            found.targets.contains(&Target::Unavailable(krate))
        })
    };
    let mut lines = Vec::new();
    for_each_level(&node.tokens, &mut |level| {
        let idents = (0..level.len()).filter_map(|at| level.ident(at));
        let mentions = idents.filter(|ident| !node.is_generated && leads_there(&name_of(ident)));
        lines.extend(mentions.map(|ident| ident.span().start().line));
    });
    node.origin
        .at_line(lines.into_iter().min().unwrap_or(node.origin.line))
}
