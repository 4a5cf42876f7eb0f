//! Finds the items that a macro's body spells out, so that one which no call needs can be cut from
//! the macro itself. The calls can then stay as written, and still cost only what is used.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Delimiter, LineColumn, Span, TokenStream, TokenTree};
use program::environment::is_disabled;
use program::tree::{Kind, NodeId, Tree};
use project::cargo::CrateId;
use syntax::tokens::{flat_trees, regroup, trees, Shapes};

const ITEM_KEYWORDS: [&str; 6] = ["const", "enum", "fn", "impl", "pub", "struct"];

/// An item in a macro's body, from which each call makes a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Template {
    pub definition: NodeId,
    end: LineColumn,
}

/// An item's first word and last token. They keep their spans through every expansion.
#[derive(Clone, Copy)]
struct Ends(Span, Span);

#[derive(Default)]
pub struct Templates {
    /// The items of each macro looked at so far, by where they end.
    items: HashMap<NodeId, HashMap<LineColumn, Ends>>,
}

impl Templates {
    /// The template of a generated node, if that can be cut from its macro.
    pub fn of(&mut self, tree: &Tree, id: NodeId) -> Option<Template> {
        let is_item = matches!(
            tree[id].kind,
            Kind::Item | Kind::Enum { .. } | Kind::Impl(_) | Kind::Member { .. }
        );
        if !is_item || !tree[id].is_generated {
            return None;
        }
        let definition = tree.ancestry(id).find_map(|id| match &tree[id].kind {
            Kind::Transcription(expansion) => Some(expansion.definition),
            _ => None,
        })?;
        if !can_be_cut(tree, definition) {
            return None;
        }
        let items = self.items.entry(definition).or_insert_with(|| {
            let mut items = HashMap::new();
            retain_in_rules(&tree[definition].tokens, &mut |item| {
                items.extend(Ends::of(item).map(|ends| (ends.1.end(), ends)));
                true
            });
            items
        });
        let ends = Ends::of(&flat_trees(&tree[id].tokens))?;
        let (end, original) = (ends.1.end(), items.get(&ends.1.end())?);
        let is_same = is_same_place(ends.0, original.0) && is_same_place(ends.1, original.1);
        if is_same {
            Some(Template { definition, end })
        } else {
            None
        }
    }
}

/// The solution's macros read as their author wrote them.
pub fn can_be_cut(tree: &Tree, definition: NodeId) -> bool {
    !tree[definition].is_generated && tree[definition].krate != CrateId::BINARY
}

/// A macro's definition without those of the `unused` templates that are in it. A macro that only
/// its own crate can call also loses the items that a `cfg` switches off there, such as tests.
pub fn without(tree: &Tree, definition: NodeId, unused: &HashSet<Template>) -> TokenStream {
    let is_private = tree
        .macro_rules(definition)
        .is_some_and(|it| !it.is_exported);
    retain_in_rules(&tree[definition].tokens, &mut |item| {
        let template = Ends::of(item).map(|ends| Template {
            definition,
            end: ends.1.end(),
        });
        let is_off = || {
            let header = header_of(item);
            is_disabled(&header) && syn::parse2::<syn::Item>(header).is_ok()
        };
        !(template.is_some_and(|it| unused.contains(&it))
            || is_private && item.is_punct(0, '#') && is_off())
    })
}

/// The tokens with an empty body and plain names for metavariables, which parse if they are one item.
fn header_of(item: &[TokenTree]) -> TokenStream {
    let plain = |at: usize| match &item[at] {
        TokenTree::Group(group) if at + 1 == item.len() => Some(regroup(group, TokenStream::new())),
        TokenTree::Group(group) if !item.follows_punct(at, '$') => {
            let mut contents = trees(&group.stream());
            contents.retain(|it| {
                !matches!(it, TokenTree::Punct(it) if it.as_char() == '$')
                    || group.delimiter() == Delimiter::Bracket
            });
            Some(regroup(group, contents.into_iter().collect()))
        }
        _ if item.is_punct(at, '$') && item.ident(at + 1).is_some() => None,
        other => Some(other.clone()),
    };
    (0..item.len()).filter_map(plain).collect()
}

impl Ends {
    /// `None` unless the tokens start, after any attributes, as an item does.
    fn of(item: &[TokenTree]) -> Option<Self> {
        let mut first = 0;
        while let Some(brackets) = item.attribute(first) {
            first = brackets + 1;
        }
        let is_item = ITEM_KEYWORDS.iter().any(|word| item.is_word(first, word));
        if is_item {
            Some(Self(item[first].span(), item[item.len() - 1].span()))
        } else {
            None
        }
    }
}

fn is_same_place(one: Span, other: Span) -> bool {
    // Tokens that no file holds all have the same empty span.
    let is_real = one.start() != one.end();
    is_real && one.start() == other.start() && one.join(other).is_some()
}

fn retain_in_rules(
    definition: &TokenStream,
    keeps: &mut impl FnMut(&[TokenTree]) -> bool,
) -> TokenStream {
    let mut level = trees(definition);
    if let Some(at) = (0..level.len()).find_map(|at| level.macro_definition(at)) {
        if let Some(rules) = level.group(at) {
            let parts = trees(&rules.stream());
            let cut = (0..parts.len()).map(|at| match parts.group(at) {
                Some(body) if parts.follows_punct(at, '>') => {
                    regroup(body, retain(&body.stream(), false, keeps))
                }
                _ => parts[at].clone(),
            });
            level[at] = regroup(rules, cut.collect());
        }
    }
    level.into_iter().collect()
}

/// Drops the items that `keeps` rejects. A repetition cannot lose one directly, as it might end up
/// with nothing to repeat; and what is passed to another macro is not ours to cut.
fn retain(
    code: &TokenStream,
    is_repetition: bool,
    keeps: &mut impl FnMut(&[TokenTree]) -> bool,
) -> TokenStream {
    let level = trees(code);
    let ends_item =
        |at: usize| level.is_punct(at, ';') || level.delimited(at, Delimiter::Brace).is_some();
    let mut output = Vec::new();
    let (mut start, mut output_start) = (0, 0);
    for at in 0..level.len() {
        let is_for_a_macro =
            level.follows_punct(at, '!') || level.is_punct(at.wrapping_sub(2), '!');
        output.push(match level.group(at).filter(|_| !is_for_a_macro) {
            Some(group) => regroup(
                group,
                retain(&group.stream(), level.follows_punct(at, '$'), keeps),
            ),
            None => level[at].clone(),
        });
        if ends_item(at) {
            // An inner attribute belongs to what is around the item.
            if !is_repetition && !level.is_punct(start + 1, '!') && !keeps(&level[start..=at]) {
                output.truncate(output_start);
            }
            (start, output_start) = (at + 1, output.len());
        }
    }
    output.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_items_that_the_macro_itself_writes_are_cut() {
        for (body, left) in [
            (
                "#[inline] pub fn a() {} const B: u8 = 1; use c::d;",
                "use c::d;",
            ),
            ("trait T { fn a(); type B; }", "trait T { type B; }"),
            ("$(fn $a() {})*", "$(fn $a() {})*"),
            (
                "$(#[$m])* fn a() {} $v fn b() {}",
                "$(#[$m])* fn a() {} $v fn b() {}",
            ),
            ("other! { fn a() {} } fn b() {}", "other! { fn a() {} }"),
            ("#![allow(x)] fn a() {}", "#![allow(x)] fn a() {}"),
        ] {
            let definition = |body| {
                format!("macro_rules! m {{ () => {{ {body} }} }}")
                    .parse::<TokenStream>()
                    .unwrap()
            };
            let cut = retain_in_rules(&definition(body), &mut |item| Ends::of(item).is_none());
            assert_eq!(cut.to_string(), definition(left).to_string());
        }
    }
}
