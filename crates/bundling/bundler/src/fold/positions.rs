//! Replaces the built-in macros that give a position with what they give in the original.
//!
//! ```text
//! (file!(), line!(), module_path!())
//! ("kit/src/a.rs", 7u32, "kit::a")
//! ```
//!
//! In a macro's rules they stay, since each call gives them another value.

use std::path::Path;

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use program::environment::builtin_start;
use program::resolve::Resolver;
use program::tree::NodeId;
use syntax::tokens::{anywhere, name_of, regroup, trees, Shapes};

const POSITION_MACROS: [&str; 4] = ["column", "file", "line", "module_path"];

fn is_named_like_one(level: &[TokenTree], at: usize) -> bool {
    let call = level.macro_call(at);
    call.is_some_and(|(name, _)| POSITION_MACROS.iter().any(|it| name == it))
}

/// If `at` is the name in a call of one of them inside `id`: where the path to it starts.
pub fn start_of_position_call(
    resolver: &Resolver,
    id: NodeId,
    level: &[TokenTree],
    at: usize,
) -> Option<usize> {
    if !is_named_like_one(level, at) || level.follows_punct(at, '$') {
        return None;
    }
    let name = name_of(level.ident(at)?);
    match builtin_start(&level[..at]) {
        Some(start) if start == at && resolver.is_own_macro(id, &name) => None,
        Some(start) => Some(start),
        None if resolver.tree.macros.contains_key(&name) => None,
        // A crate may pass std's on, as `log` does.
        None => {
            let mut start = at;
            while level.follows_path_separator(start) {
                start -= if level.is_leading_separator(start - 2) {
                    2
                } else {
                    3
                };
            }
            Some(start)
        }
    }
}

/// `code` is that of `id`, and `workspace` is what `file!()` is relative to.
pub fn folded(
    resolver: &Resolver,
    id: NodeId,
    code: &TokenStream,
    workspace: &Path,
) -> TokenStream {
    if !anywhere(code, is_named_like_one) {
        return code.clone();
    }
    let item = Item {
        resolver,
        id,
        workspace,
    };
    item.fold(code, &resolver.tree.module_path(resolver.tree[id].module))
}

struct Item<'a> {
    resolver: &'a Resolver<'a>,
    id: NodeId,
    workspace: &'a Path,
}

impl Item<'_> {
    fn fold(&self, code: &TokenStream, module: &str) -> TokenStream {
        let level = trees(code);
        let mut output = Vec::with_capacity(level.len());
        let mut at = 0;
        while at < level.len() {
            let call =
                start_of_position_call(self.resolver, self.id, &level, at).zip(level.ident(at));
            let value = call.and_then(|(start, name)| {
                Some((start, self.value_of(name, level[start].span(), module)?))
            });
            let is_text = level
                .macro_call(at)
                .is_some_and(|(name, _)| name == "stringify");
            let unchanged = if is_text {
                Some(at + 2)
            } else {
                level.macro_definition(at)
            };
            if let Some((start, value)) = value {
                output.truncate(output.len() - (at - start));
                output.push(value.into());
                at += 2;
            } else if let Some(last) = unchanged {
                output.extend_from_slice(&level[at..=last]);
                at = last;
            } else if let Some(group) = level.group(at) {
                let module = match level.ident(at.wrapping_sub(1)) {
                    Some(name) if level.is_word(at.wrapping_sub(2), "mod") => {
                        &format!("{module}::{name}")
                    }
                    _ => module,
                };
                output.push(regroup(group, self.fold(&group.stream(), module)));
            } else {
                output.push(level[at].clone());
            }
            at += 1;
        }
        output.into_iter().collect()
    }

    /// `first` is the first token of the call. `None` if the value is not known.
    fn value_of(&self, name: &Ident, first: Span, module: &str) -> Option<Literal> {
        let (tree, id) = (self.resolver.tree, self.id);
        let is_written_here = tree.is_written_in(id, first);
        let is_included = !is_written_here
            && !tree[id].is_generated
            && name.span().source_text().is_some_and(|it| *name == it);
        match name.to_string().as_str() {
            "line" => Some(Literal::u32_suffixed(tree.line_of_call(id, name) as u32)),
            "column" if is_written_here => {
                Some(Literal::u32_suffixed(first.start().column as u32 + 1))
            }
            "file" if !is_included => {
                let file = &tree.files.get(&tree[id].origin.file)?.path;
                let file = file.strip_prefix(self.workspace).unwrap_or(file);
                Some(Literal::string(&file.to_string_lossy()))
            }
            "module_path" => Some(Literal::string(module)),
            _ => None,
        }
    }
}
