//! Expands the macro calls that stand among items, so that what they generate joins the tree.

use std::collections::HashSet;

use anyhow::Result;
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use project::cargo::CrateId;
use quote::{quote, ToTokens};
use syn::parse::{Parse, ParseStream, Parser};
use syn::Visibility;
use syntax::tokens::{anywhere, for_each_level, name_of, names_in, Shapes};

use super::builder::{conditions_in, Builder, Place};
use super::items::{add_impl_members, add_items, add_trait_members};
use super::procedural::Procedures;
use crate::environment::reads_environment;
use crate::paths::{dollar_crate, Path};
use crate::resolve::{Globs, Resolver, Target, Viewpoint};
use crate::tree::{Expansion, Kind, Namespace, NodeId, WritingOut};

/// A call nested deeper than this stays unexpanded.
pub const MAX_DEPTH: usize = 512;
/// So does every call once the tree is this large, which stops a macro that never does.
const MAX_NODES: usize = 500_000;

pub struct Call {
    pub node: NodeId,
    pub path: Path,
    /// The last word of the path.
    pub name: Ident,
    pub arguments: TokenStream,
    pub place: Place,
}

/// Adds a call as an opaque node, which it remains unless it can be expanded.
pub fn add_call(builder: &mut Builder, call: &syn::Macro, tokens: TokenStream, place: &Place) {
    let node = builder.add_node(Kind::Opaque, tokens, &Visibility::Inherited, place);
    let Some(last) = call.path.segments.last() else {
        return;
    };
    builder.calls.push(Call {
        name: last.ident.clone(),
        node,
        path: (&call.path).into(),
        arguments: call.tokens.clone(),
        place: place.clone(),
    });
}

/// The one macro that a call means on every target.
pub fn definition_of(builder: &Builder, call: &Call, globs: &Globs) -> Option<NodeId> {
    let resolver = Resolver::new(&builder.tree, builder.graph, globs);
    let found = resolver.resolve(Viewpoint::of(call.node), &call.path, Namespace::Macro);
    match found.targets[..] {
        [Target::Node(definition)] => Some(definition),
        _ => None,
    }
}

pub fn expand(
    builder: &mut Builder,
    procedures: &mut Procedures,
    call: Call,
    definition: NodeId,
) -> Result<()> {
    let depth = call.place.expansion.map_or(0, |(_, depth)| depth) + 1;
    let is_within_limits = depth <= MAX_DEPTH && builder.tree.next_id().0 <= MAX_NODES;
    let home = dollar_crate(builder.tree[definition].krate);
    let expanded = builder
        .tree
        .macro_rules(definition)
        .filter(|_| is_within_limits);
    let is_marked = procedures.needs_marks(&builder.tree, &call, definition);
    let line = builder.tree[call.node].origin.line;
    let expanded = expanded.and_then(|it| {
        let mut expanded = it.rules.expand(&call.arguments, &home)?;
        if is_marked {
            let expand = |arguments: &_| Some(it.rules.expand(arguments, &home)?.tokens);
            let marks = &mut procedures.macros.marks;
            expanded.tokens = marks.transcribe(
                (
                    &it.name,
                    builder.graph[builder.tree[definition].krate].target.edition,
                ),
                &call.arguments,
                line,
                expand,
            )?;
        }
        Some(expanded)
    });
    let Some(expanded) = expanded else {
        procedures.check_unexpanded(&mut builder.tree, &call, definition);
        leave_unexpanded(builder, &call);
        return Ok(());
    };
    let evaluated = builder.environments[&call.place.krate].evaluate_cfgs(&expanded.tokens);
    let conditions = conditions_in(&builder.tree[call.node].tokens);
    let Some(generated) = parse_generated(builder, call.node, evaluated.tokens, &conditions) else {
        procedures.check_unexpanded(&mut builder.tree, &call, definition);
        leave_unexpanded(builder, &call);
        return Ok(());
    };

    let in_body: HashSet<String> = names_of_its_own(&expanded.body);
    let mut shared_names = names_in(&call.arguments);
    shared_names.retain(|name| !is_marked && in_body.contains(name));
    builder.tree[call.node].kind = Kind::Transcription(Expansion {
        path: call.path,
        definition,
        shared_names,
        writing_out: WritingOut::Optional,
    });
    let place = Place {
        parent: call.node,
        expansion: Some((line, depth)),
        ..call.place
    };
    // A body may take a feature's, file's or variable's name from its arguments.
    let is_shared = builder
        .tree
        .macro_rules(definition)
        .is_some_and(|it| it.is_exported);
    // An exported macro can be written for only one crate, which had best be the solution.
    let means_this_library =
        is_shared && place.krate != CrateId::BINARY && has_plain_crate(&expanded.body);
    let must_fold_cfgs = evaluated.decided_any
        && (is_shared || takes_cfg_from_call(&expanded.body, &call.arguments));
    if must_fold_cfgs || reads_environment(&expanded.body) || means_this_library {
        builder.prefer_writing_out(&place, WritingOut::Preferred);
    }
    let first = builder.tree.next_id();
    add_generated(builder, generated, &place)?;
    if is_marked {
        builder.prefer_writing_out(&place, WritingOut::Required);
        procedures.note_rewritten_since(&builder.tree, first);
    }
    Ok(())
}

pub fn add_generated(builder: &mut Builder, generated: Generated, place: &Place) -> Result<()> {
    match generated {
        Generated::Items(items) => add_items(builder, items, place)?,
        Generated::ImplMembers(members) => add_impl_members(builder, members, place),
        Generated::TraitMembers(members) => add_trait_members(builder, members, place),
    }
    Ok(())
}

pub fn parse_generated(
    builder: &Builder,
    call: NodeId,
    code: TokenStream,
    conditions: &TokenStream,
) -> Option<Generated> {
    match builder.tree[builder.tree.container_of(call)].kind {
        Kind::Impl(_) => parse_each(code, conditions).map(Generated::ImplMembers),
        Kind::Trait => parse_each(code, conditions).map(Generated::TraitMembers),
        _ => parse_each(code, conditions).map(Generated::Items),
    }
}

pub fn leave_unexpanded(builder: &mut Builder, call: &Call) {
    if builder.tree.container_of(call.node) == call.place.module {
        builder.tree.scope_mut(call.place.module).has_unknown_names = true;
    }
}

pub enum Generated {
    Items(Vec<syn::Item>),
    ImplMembers(Vec<syn::ImplItem>),
    TraitMembers(Vec<syn::TraitItem>),
}

/// Parses a list, and puts the call's own `conditions` on each element.
pub fn parse_each<T: Parse + ToTokens>(
    code: TokenStream,
    conditions: &TokenStream,
) -> Option<Vec<T>> {
    let list = |input: ParseStream| {
        let mut elements = Vec::new();
        while !input.is_empty() {
            let element: T = input.parse()?;
            elements.push(if conditions.is_empty() {
                element
            } else {
                syn::parse2(quote!(#conditions #element))?
            });
        }
        Ok(elements)
    };
    list.parse2(code).ok()
}

/// The identifiers that a macro's body writes itself, as opposed to its metavariables.
fn names_of_its_own(body: &TokenStream) -> HashSet<String> {
    let mut names = HashSet::new();
    for_each_level(body, &mut |level| {
        let literal = (0..level.len()).filter(|&at| !level.follows_punct(at, '$'));
        names.extend(literal.filter_map(|at| level.ident(at).map(name_of)));
    });
    names
}

/// Whether `code` names its caller's crate, as `crate::` and `pub(crate)` do.
fn has_plain_crate(code: &TokenStream) -> bool {
    anywhere(code, |level, at| {
        level.is_word(at, "crate") && !level.follows_punct(at, '$')
    })
}

/// Whether a `cfg` may come from the call, and so cannot be folded in the macro's definition.
fn takes_cfg_from_call(body: &TokenStream, arguments: &TokenStream) -> bool {
    let is_cfg =
        |level: &[TokenTree], at| level.is_word(at, "cfg") || level.is_word(at, "cfg_attr");
    let is_spelt_out = |it: &Group| !anywhere(&it.stream(), |level, at| level.is_punct(at, '$'));
    anywhere(arguments, is_cfg)
        || anywhere(body, |level, at| {
            is_cfg(level, at) && !level.group(at + 1).is_some_and(is_spelt_out)
        })
}
