//! Finds the impls inside a body. The whole program sees them, even if the body never runs.

use std::collections::HashSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use program::paths::{dollar_crate, Path};
use program::resolve::{Resolver, Viewpoint};
use program::tree::{Namespace, NodeId};
use quote::quote;
use syntax::tokens::{anywhere, flat_trees, name_of, names_in, stream_of, Shapes};

use super::impl_headers::{Locals, Needs, Requirement};

/// A body whose macros take more expansions than this is taken to hold an impl that matters.
const MAX_EXPANSIONS: usize = 256;

pub struct InnerImpls<'a> {
    resolver: &'a Resolver<'a>,
    /// The names of the macros that may write an impl.
    implementing: HashSet<String>,
}

/// The search of one item.
struct Search {
    id: NodeId,
    expansions: usize,
    found: Vec<Vec<Requirement>>,
}

impl<'a> InnerImpls<'a> {
    pub fn new(resolver: &'a Resolver<'a>) -> Self {
        let tree = resolver.tree;
        let mut implementing = HashSet::new();
        // Each macro or renaming import, with the names that it leads to.
        let mut others = Vec::new();
        for (name, definitions) in &tree.macros {
            for &id in definitions {
                let rules = tree.macro_rules(id).into_iter();
                let mut bodies = rules.flat_map(|it| it.rules.bodies());
                if bodies.any(|body| anywhere(body, starts_impl)) {
                    implementing.insert(name.clone());
                } else {
                    others.push((name, names_in(&tree[id].tokens)));
                }
            }
        }
        for (name, declarations) in &tree.declarations {
            let imports = declarations.iter().filter_map(|&id| tree.import(id));
            let originals = imports
                .map(|it| it.path.last_name())
                .filter(|it| it != name);
            others.extend(originals.map(|original| (name, vec![original.to_owned()])));
        }
        loop {
            let count = implementing.len();
            for (name, words) in &others {
                if words.iter().any(|word| implementing.contains(word)) {
                    implementing.insert((*name).clone());
                }
            }
            if implementing.len() == count {
                return Self {
                    resolver,
                    implementing,
                };
            }
        }
    }

    /// For each impl inside the item `id`, what has to be kept before it can matter.
    pub fn requirements_in(&self, id: NodeId) -> Vec<Vec<Requirement>> {
        let item = &self.resolver.tree[id].tokens;
        let mut search = Search {
            id,
            expansions: 0,
            found: Vec::new(),
        };
        self.search(item, &Locals::default(), &mut search);
        search.found
    }

    /// Whether an impl, or a macro call that writes one, may start here.
    pub fn may_start(&self, level: &[TokenTree], at: usize) -> bool {
        starts_impl(level, at) || self.may_implement(level, at)
    }

    fn may_implement(&self, level: &[TokenTree], at: usize) -> bool {
        let call = level
            .macro_call(at)
            .filter(|_| !self.implementing.is_empty());
        call.is_some_and(|(name, arguments)| {
            let (name, tree) = (name_of(name), self.resolver.tree);
            let is_implementing = |name: &String| self.implementing.contains(name);
            // One of std's macros never calls its argument, as in `vec![value; 3]`.
            let may_call_argument =
                tree.macros.contains_key(&name) || tree.declarations.contains_key(&name);
            is_implementing(&name)
                || may_call_argument && names_in(&arguments.stream()).iter().any(is_implementing)
        })
    }

    fn search(&self, block: &TokenStream, outer: &Locals, search: &mut Search) {
        let mut level = flat_trees(block);
        let mut locals = outer.clone();
        let mut at = 0;
        while at < level.len() {
            if self.may_implement(&level, at) {
                match self.expansion(&level, at, &locals, search) {
                    // The expansion is read next, since it may declare types for the whole block.
                    Some(expansion) => {
                        let expansion = flat_trees(&quote!(; #expansion;));
                        level.splice(at..at + 3, expansion);
                        continue;
                    }
                    None => search.found.push(Vec::new()),
                }
            }
            note_declaration(&level, at, &mut locals);
            at += 1;
        }
        for at in 0..level.len() {
            if starts_impl(&level, at) {
                search
                    .found
                    .extend(self.requirements_of(&level[at..], &locals, search.id));
            } else if let Some(group) = level.group(at) {
                let mut locals = locals.clone();
                // A macro can put its arguments among any declarations.
                locals.hides_anything |=
                    level.follows_punct(at, '!') || level.is_punct(at.wrapping_sub(2), '!');
                self.search(&group.stream(), &locals, search);
            }
        }
    }

    /// What the call at this position expands to, if it can only mean one macro.
    fn expansion(
        &self,
        level: &[TokenTree],
        at: usize,
        locals: &Locals,
        search: &mut Search,
    ) -> Option<TokenStream> {
        let tree = self.resolver.tree;
        let (name, arguments) = level.macro_call(at)?;
        let name = name_of(name);
        search.expansions += 1;
        if search.expansions > MAX_EXPANSIONS || locals.hides(&name) {
            return None;
        }
        let mut path = Path::of_name(&name);
        let mut start = at;
        while level.follows_path_separator(start) {
            start = start.checked_sub(3)?;
            path.segments.insert(0, name_of(level.ident(start)?));
        }
        let found = self
            .resolver
            .resolve(Viewpoint::of(search.id), &path, Namespace::Macro);
        let definition = found.nodes().next().filter(|_| found.targets.len() == 1)?;
        let home = dollar_crate(tree[definition].krate);
        let rules = &tree.macro_rules(definition)?.rules;
        Some(rules.expand(&arguments.stream(), &home)?.tokens)
    }

    /// `None` if what starts with `impl` is only a type.
    fn requirements_of(
        &self,
        rest: &[TokenTree],
        locals: &Locals,
        id: NodeId,
    ) -> Option<Vec<Requirement>> {
        let end = (0..rest.len()).find(|&at| rest.delimited(at, Delimiter::Brace).is_some())?;
        let header = stream_of(&rest[..end]);
        let needs =
            syn::parse2(quote!(#header {})).map(|it| Needs::of(self.resolver, id, &it, locals));
        Some(needs.map(|it| it.requirements).unwrap_or_default())
    }
}

fn note_declaration(level: &[TokenTree], at: usize, locals: &mut Locals) {
    let is_any = |words: &[&str]| words.iter().any(|word| level.is_word(at, word));
    let name = || level.ident(at + 1).map(name_of);
    if is_any(&["struct", "enum", "union", "trait"]) {
        // A declaration under a `cfg` may be absent, and let an outer name show through.
        let is_conditional = level[..at]
            .iter()
            .rev()
            .take_while(|it| !ends_statement(it))
            .any(mentions_cfg);
        if is_conditional {
            locals.unknown.extend(name())
        } else {
            locals.declared.extend(name())
        }
    } else if is_any(&["type", "mod"]) {
        locals.unknown.extend(name());
    } else if level.macro_definition(at).is_some() {
        locals.unknown.extend(level.ident(at + 2).map(name_of));
    } else if is_any(&["use", "extern"]) {
        let end = (at..level.len()).find(|&at| level.is_punct(at, ';'));
        let import = stream_of(&level[at..end.unwrap_or(level.len())]);
        locals.unknown.extend(names_in(&import));
        locals.hides_anything |= anywhere(&import, |level, at| level.is_punct(at, '*'));
    }
    // Paths in a module start from another scope.
    locals.hides_anything |= level.is_word(at, "mod");
}

fn mentions_cfg(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(it) if names_in(&it.stream()).iter().any(|name| name.starts_with("cfg")))
}

fn ends_statement(token: &TokenTree) -> bool {
    let level = std::slice::from_ref(token);
    level.is_punct(0, ';') || level.delimited(0, Delimiter::Brace).is_some()
}

/// Whether an `impl` block may start here, as opposed to an `impl Trait` type.
pub fn starts_impl(level: &[TokenTree], at: usize) -> bool {
    let follows_group = |delimiter| level.delimited(at.wrapping_sub(1), delimiter).is_some();
    level.is_word(at, "impl")
        && (at == 0
            || [';', '*', '+', '?']
                .iter()
                .any(|&it| level.follows_punct(at, it))
            || level.is_word(at - 1, "unsafe")
            || level.is_punct(at.wrapping_sub(2), '$')
            || follows_group(Delimiter::Brace)
            || follows_group(Delimiter::Bracket))
}
