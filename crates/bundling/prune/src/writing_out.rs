//! Tells whether a macro's expansion, written out as plain source, still means the same.

use std::collections::HashSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use program::tree::{Kind, NodeId, Tree};
use syn::visit::Visit;
use syntax::tokens::{anywhere, for_each_level, name_of, names_in, trees, Shapes};

/// Plain source loses two things: the hygiene that keeps a macro's variables apart from its
/// caller's, and the invisible parentheses around a fragment that is passed to another macro.
pub fn can_write_out(tree: &Tree, call: NodeId) -> bool {
    let mut shared_names = HashSet::new();
    let mut pieces = Vec::new();
    for id in tree.with_generated(call) {
        match &tree[id].kind {
            Kind::Transcription(expansion) => shared_names.extend(&expansion.shared_names),
            _ => pieces.push(&tree[id].tokens),
        }
    }
    pieces.into_iter().all(|piece| {
        let is_shared = |name: &String| shared_names.contains(name);
        let clashes = names_in(piece).iter().any(is_shared)
            && variables_of(tree, piece).iter().any(is_shared);
        !clashes && !passes_fragment_on(tree, piece, Inside::Code) && !shows_spacing(piece)
    })
}

/// rustc spaces the tokens that a macro writes in a way of its own, which `stringify!` shows.
fn shows_spacing(piece: &TokenStream) -> bool {
    anywhere(piece, |level, at| {
        level.macro_call(at).is_some_and(|(name, arguments)| {
            let shown = trees(&arguments.stream());
            name == "stringify"
                && shown.len() > 1
                && !shown.is_punct(0, '$')
                && !shown.is_punct(0, '\'')
        })
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Inside {
    Code,
    /// A call with one possible expansion, or a definition: a fragment of one token is safe.
    PlainMacro,
    /// A call of a macro in the tree, whose patterns can tell a fragment from its tokens.
    MatchingMacro,
}

fn passes_fragment_on(tree: &Tree, code: &TokenStream, inside: Inside) -> bool {
    let level = trees(code);
    level.iter().enumerate().any(|(at, token)| {
        let TokenTree::Group(group) = token else {
            return false;
        };
        if group.delimiter() == Delimiter::None && inside != Inside::Code {
            let length = trees(&group.stream()).len();
            if inside == Inside::MatchingMacro || length > 1 {
                return true;
            }
        }
        let entered = match at.checked_sub(2).and_then(|name| level.macro_call(name)) {
            Some((name, _)) if chooses_by_matching(tree, &name_of(name)) => Inside::MatchingMacro,
            Some(_) => Inside::PlainMacro,
            None if at >= 3 && level.macro_definition(at - 3).is_some() => Inside::PlainMacro,
            None => Inside::Code,
        };
        passes_fragment_on(tree, &group.stream(), inside.max(entered))
    })
}

/// Whether a macro of the program's has several rules, or passes its arguments on.
fn chooses_by_matching(tree: &Tree, name: &str) -> bool {
    let calls_another = |body| anywhere(body, |level, at| level.macro_call(at).is_some());
    tree.rules_named(name)
        .any(|rules| rules.bodies().count() > 1 || rules.bodies().any(calls_another))
}

/// The variables and labels that `piece` may bind.
fn variables_of(tree: &Tree, piece: &TokenStream) -> HashSet<String> {
    let mut variables = Variables::default();
    if let Ok(item) = syn::parse2::<syn::Item>(piece.clone()) {
        variables.visit_item(&item);
    } else if let Ok(member) = syn::parse2::<syn::TraitItem>(piece.clone()) {
        variables.visit_trait_item(&member);
    }
    // Any word among a macro's arguments could become a variable.
    for_each_level(piece, &mut |level| {
        for (name, arguments) in (0..level.len()).filter_map(|at| level.macro_call(at)) {
            let binds =
                |level: &[TokenTree], at| level.is_word(at, "let") || level.is_punct(at, '|');
            if tree.macros.contains_key(&name_of(name)) || anywhere(&arguments.stream(), binds) {
                variables.0.extend(names_in(&arguments.stream()));
            }
        }
    });
    let is_variable = |name: &String| name != "None" && syn::parse_str::<syn::Ident>(name).is_ok();
    variables.0.into_iter().filter(is_variable).collect()
}

#[derive(Default)]
struct Variables(HashSet<String>);

impl Visit<'_> for Variables {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.0.insert(name_of(&pattern.ident));
        syn::visit::visit_pat_ident(self, pattern);
    }

    fn visit_label(&mut self, label: &syn::Label) {
        self.0.insert(name_of(&label.name.ident));
    }
}
