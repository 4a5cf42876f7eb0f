//! Lists what a piece of code could be referring to, judging by its tokens alone.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use program::paths::{Import, Path};
use syntax::format_string;
use syntax::tokens::{flat_trees, is_keyword, name_of, names_in, stream_of, string_value, Shapes};

use super::inner_impls::starts_impl;

/// Attributes whose arguments name nothing in the program.
const INERT_ATTRIBUTES: [&str; 9] = [
    "allow", "cfg", "deny", "doc", "expect", "forbid", "inline", "repr", "warn",
];

#[derive(Default)]
pub struct References {
    pub paths: BTreeSet<Path>,
    /// Macro calls, with their arguments.
    pub calls: Vec<(Path, TokenStream)>,
    /// Names of methods and associated items, whose owner only type checking could tell.
    pub members: BTreeSet<String>,
    /// Names that could mean an item of any module.
    pub loose: BTreeSet<String>,
    pub imports: Vec<Import>,
    /// Whether a macro here builds paths out of its arguments, as `$module::$function` does.
    pub splices_paths: bool,
    /// Whether a `use` here holds a metavariable.
    pub has_unreadable_import: bool,
    pub defines_macro: bool,
    /// The names that follow `dyn`, or `impl` in a type.
    pub erased: Vec<String>,
    /// Whether one of those two words is where a macro could put it before any name.
    pub erases_anything: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    /// The top level of an item, where a `fn` is the item itself.
    Item,
    Body,
    Macro,
}

impl References {
    pub fn of_item(item: &TokenStream) -> Self {
        let mut references = Self::default();
        references.scan(item, Within::Item);
        references
    }

    pub fn of_macro_bodies(bodies: impl Iterator<Item = TokenStream>) -> Self {
        let mut references = Self::default();
        bodies.for_each(|body| references.scan(&body, Within::Macro));
        references
    }

    /// Every name that it mentions, in any role.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let paths = self
            .paths
            .iter()
            .chain(self.calls.iter().map(|(path, _)| path));
        paths.flat_map(|path| &path.segments).chain(&self.members)
    }

    fn scan(&mut self, code: &TokenStream, within: Within) {
        let level = flat_trees(code);
        let mut at = 0;
        while at < level.len() {
            at = self.scan_at(&level, at, within);
        }
    }

    /// Reads what starts at `at`, and returns the position after it.
    fn scan_at(&mut self, level: &[TokenTree], at: usize, within: Within) -> usize {
        if let Some(brackets) = level.attribute(at) {
            let contents = level.group(brackets).map(|g| flat_trees(&g.stream()));
            let is_inert = |c: &[TokenTree]| INERT_ATTRIBUTES.iter().any(|name| c.is_word(0, name));
            // A derive that the judge provides may read a string here as a format.
            if let Some(contents) = contents.filter(|it| !is_inert(it)) {
                self.scan(&stream_of(&contents), Within::Macro);
            }
            return brackets + 1;
        }
        match &level[at] {
            TokenTree::Group(group) if within == Within::Item => {
                self.scan(&group.stream(), Within::Body)
            }
            TokenTree::Group(group) => self.scan(&group.stream(), within),
            TokenTree::Literal(_) if within == Within::Macro => {
                let text = string_value(&level[at]).unwrap_or_default();
                self.paths
                    .extend(format_string::captures(&text).map(Path::of_name));
            }
            TokenTree::Literal(_) => {}
            TokenTree::Punct(punct) if punct.as_char() == '\'' => return at + 2,
            TokenTree::Punct(punct) if punct.as_char() == '$' => {
                return self.scan_variable(level, at)
            }
            TokenTree::Punct(_) => {}
            TokenTree::Ident(_) => return self.scan_word(level, at, within),
        }
        at + 1
    }

    /// A metavariable or repetition that touches `::` makes a path that no one can follow.
    fn scan_variable(&mut self, level: &[TokenTree], at: usize) -> usize {
        let is_repetition = level.group(at + 1).is_some();
        let leads_path = level.is_path_separator(at + 2);
        self.splices_paths |= level.follows_path_separator(at) || is_repetition && leads_path;
        if is_repetition {
            let starts_with_separator = |g: &Group| flat_trees(&g.stream()).is_path_separator(0);
            self.splices_paths |= level.group(at + 1).is_some_and(starts_with_separator);
            return at + 1;
        }
        if !leads_path {
            return at + 2;
        }
        let (rest, end) = segments_from(level, at + 4);
        self.loose.extend(rest);
        end
    }

    fn scan_word(&mut self, level: &[TokenTree], at: usize, within: Within) -> usize {
        let Some(word) = level.ident(at) else {
            return at + 1;
        };
        if let Some(rules) = level.macro_definition(at) {
            self.defines_macro = true;
            self.scan(&stream_of(&level[rules..=rules]), Within::Macro);
            return rules + 1;
        }
        if is_keyword(word) {
            return self.scan_keyword(level, at, within);
        }
        if level.follows_punct(at, '.') {
            let is_call = level.delimited(at + 1, Delimiter::Parenthesis).is_some()
                || level.is_path_separator(at + 1);
            if is_call || within == Within::Macro {
                self.members.insert(name_of(word));
            }
            let ends_range = level.follows_punct(at - 1, '.');
            if !ends_range {
                return at + 1;
            }
        }
        self.scan_path(level, at, within)
    }

    fn scan_path(&mut self, level: &[TokenTree], at: usize, within: Within) -> usize {
        let (segments, end) = segments_from(level, at);
        let path = Path {
            is_global: level.follows_path_separator(at),
            segments,
        };
        // `<T as Trait>::name` looks just like a global path.
        if path.is_global {
            self.members.insert(path.segments[0].clone());
        }
        if let Some((_, arguments)) = level.macro_call(end - 1) {
            self.scan(&arguments.stream(), Within::Macro);
            // These expand to a call of whichever `write_fmt` the destination has.
            if matches!(path.last_name(), "write" | "writeln") {
                self.members.insert("write_fmt".to_owned());
            }
            self.calls.push((path, arguments.stream()));
            return end + 2;
        }
        let names_a_field_or_variable = within != Within::Macro
            && level.is_punct(end, ':')
            && !level.is_path_separator(end)
            && path
                .as_name()
                .is_some_and(|name| name.starts_with(char::is_lowercase));
        if !names_a_field_or_variable {
            self.paths.insert(path);
        }
        end
    }

    fn scan_keyword(&mut self, level: &[TokenTree], at: usize, within: Within) -> usize {
        let is_import = level.is_word(at, "use") && !level.is_punct(at + 1, '<')
            || level.is_word(at, "extern") && level.is_word(at + 1, "crate");
        if is_import {
            let end = (at..level.len()).find(|&at| level.is_punct(at, ';'));
            let end = end.map_or(level.len(), |semicolon| semicolon + 1);
            self.scan_import(stream_of(&level[at..end]));
            return end;
        }
        let is_header = within == Within::Item && starts_impl(level, at);
        if level.is_word(at, "dyn") || level.is_word(at, "impl") && !is_header {
            // Braces end a type, unless they hold a constant argument.
            let is_end = |&at: &usize| {
                let is_argument = level.follows_punct(at, '<') || level.follows_punct(at, ',');
                level.is_punct(at, ';')
                    || level.delimited(at, Delimiter::Brace).is_some() && !is_argument
            };
            let end = (at..level.len()).find(is_end).unwrap_or(level.len());
            self.erased.extend(names_in(&stream_of(&level[at..end])));
            self.erases_anything |= within == Within::Macro;
        }
        let declared = level.ident(at + 1).filter(|name| !is_keyword(name));
        let declares_member = level.is_word(at, "fn") || level.is_word(at, "const");
        if let Some(name) = declared.filter(|_| declares_member && within != Within::Item) {
            // It may implement a trait's member, which then has to stay in the trait.
            self.members.insert(name_of(name));
        }
        if level.is_word(at, "mod") {
            let body = (at + 2..at + 4).find_map(|at| level.delimited(at, Delimiter::Brace));
            self.loose
                .extend(body.iter().flat_map(|body| names_in(&body.stream())));
        }
        let declares = level.is_word(at, "fn") || level.is_word(at, "mod");
        at + 1 + usize::from(declares && declared.is_some())
    }

    fn scan_import(&mut self, item: TokenStream) {
        match syn::parse2(item.clone()) {
            Ok(syn::Item::Use(item)) => self.imports.extend(Import::all_of(&item)),
            Ok(syn::Item::ExternCrate(item)) => self.imports.push(Import::of_extern_crate(&item)),
            _ => {
                self.loose.extend(names_in(&item));
                self.has_unreadable_import = true;
            }
        }
    }
}

/// The names in `a::b::c` from `start` on, and the position after the last.
fn segments_from(level: &[TokenTree], start: usize) -> (Vec<String>, usize) {
    let mut segments = Vec::new();
    let (mut at, mut end) = (start, start);
    while let Some(segment) = level.ident(at) {
        segments.push(name_of(segment));
        end = at + 1;
        if !level.is_path_separator(end) {
            break;
        }
        at += 3;
    }
    (segments, end)
}
