//! `cargo run` gives the program the variables of its configuration too, and the judge will not.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use program::paths::Path;
use program::resolve::{Resolver, Viewpoint};
use program::tree::Namespace;
use project::cargo::{CargoConfig, CrateId, Setting};
use quote::quote;
use syntax::tokens::{
    anywhere, first_where, flat_trees, regroup, stream_of, string_value, trees, Shapes,
};

use super::Folded;
use crate::findings::Findings;

const READERS: [&str; 4] = ["var", "var_os", "vars", "vars_os"];

/// Has `main` set those that the user's code may read, if they are kept, or refuses that code if
/// the user has not decided.
pub fn set_kept(resolver: &Resolver, folded: &mut Folded, findings: &mut Findings) {
    let (tree, config) = (resolver.tree, &resolver.graph.config);
    if config.choice == Some(CargoConfig::Drop)
        || !READERS.iter().any(|&it| tree.words.contains(it))
    {
        return;
    }
    let mut statements = TokenStream::new();
    for variable @ Setting { name, value, .. } in &config.variables {
        let mut own = folded
            .iter()
            .filter(|(&id, _)| resolver.graph[tree[id].krate].is_local());
        let is_log_filter = name == "RUST_LOG" && tree.words.contains("env_logger");
        let mention = own.find_map(|(&id, versions)| {
            let reads = |level: &[TokenTree], at: usize| {
                may_read(name, level, at) || is_log_filter && depends_on_log_level(level, at)
            };
            Some(tree.origin_of(id, first_where(&versions[0].code, reads)?))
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

/// Whether the code at `at` names this variable, or reads one whose name is computed. Those of
/// Rust's own tools are there for the tools, so they have to be named.
fn may_read(variable: &str, level: &[TokenTree], at: usize) -> bool {
    if string_value(&level[at]).is_some_and(|it| it == variable) {
        return true;
    }
    let Some(arguments) = level.group(at + 1).map(|it| flat_trees(&it.stream())) else {
        return false;
    };
    let is_computed = !matches!(arguments[..], [TokenTree::Literal(_)]);
    let is_of_env = level.follows_path_separator(at) && level.is_word(at.wrapping_sub(3), "env");
    let is_reader = is_of_env && READERS.iter().any(|it| level.is_word(at, it));
    is_reader && is_computed && !["CARGO_", "RUST"].iter().any(|it| variable.starts_with(it))
}

/// Whether the code at `at` may act on the level of logging: it asks for that, or has a message
/// that does more than name values.
fn depends_on_log_level(level: &[TokenTree], at: usize) -> bool {
    const LEVELS: [&str; 6] = ["debug", "error", "info", "log", "trace", "warn"];
    let runs_code = |level: &[TokenTree], at| {
        level
            .group(at)
            .is_some_and(|it| it.delimiter() != Delimiter::Bracket)
    };
    level.is_word(at, "log_enabled")
        || level.is_word(at, "max_level")
        || level.macro_call(at).is_some_and(|(name, message)| {
            LEVELS.iter().any(|it| name == it) && anywhere(&message.stream(), runs_code)
        })
}
