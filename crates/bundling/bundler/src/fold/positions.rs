//! Replaces the built-in macros that give a position with what they give in the original.
//!
//! ```text
//! (file!(), line!(), module_path!())
//! ("kit/src/a.rs", 7u32, "kit::a")
//! ```
//!
//! In a macro's rules they stay, since each call gives them another value.

use std::path::Path;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use program::resolve::{names_a_position_macro, Resolver};
use program::tree::NodeId;
use syntax::tokens::{anywhere, regroup, trees, Shapes};

/// `code` is that of `id`, and `workspace` is what `file!()` is relative to.
pub fn folded(
    resolver: &Resolver,
    id: NodeId,
    code: &TokenStream,
    workspace: &Path,
) -> TokenStream {
    if !anywhere(code, names_a_position_macro) {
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
            let call = self
                .resolver
                .start_of_position_call(self.id, &level, at)
                .zip(level.ident(at));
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
