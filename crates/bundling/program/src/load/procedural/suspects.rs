//! Tells by names alone which code may lead to a procedural macro, so that the rest costs nothing.
//!
//! A call that passes a lone `crate` is expanded by the same means. In the bundle that one token
//! becomes a path, which would no longer match. So are the calls of each macro that the loader is
//! asked to write out.

use std::collections::{BTreeSet, HashSet};

use proc_macro2::{TokenStream, TokenTree};
use proc_macros::Form;
use syntax::tokens::{anywhere, flat_trees, name_of, names_in, split_at_commas, Shapes};

use super::Catalogue;
use crate::attributes::is_built_in;
use crate::paths::{as_dollar_crate, Binding, Import};
use crate::tree::Tree;

const BUILT_IN_DERIVES: [&str; 9] = [
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
];

/// Whether an attribute with these contents could be, or derive, a procedural macro.
pub fn may_be_procedural(attribute: &[TokenTree], catalogue: &Catalogue) -> bool {
    let name = attribute.ident(0).map(name_of).unwrap_or_default();
    let arguments = || attribute.group(1).map(|it| it.stream()).unwrap_or_default();
    match name.as_str() {
        "derive" => names_in(&arguments())
            .iter()
            .any(|it| !BUILT_IN_DERIVES.contains(&it.as_str()) || catalogue.has(it)),
        "cfg_attr" => {
            let inner = split_at_commas(&arguments());
            inner
                .iter()
                .skip(1)
                .any(|it| may_be_procedural(it, catalogue))
        }
        name => !is_built_in(name),
    }
}

pub fn passes_lone_crate(code: &TokenStream) -> bool {
    let only_that = Suspects {
        has_lone_crate: true,
        ..Suspects::default()
    };
    only_that.in_code(code) != Mention::None
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    None,
    /// A lone name among some macro's arguments, which that macro may go on to call.
    Passed,
    Used,
}

#[derive(Clone, Default)]
pub struct Suspects {
    /// Function-like procedural macros, and each `macro_rules!` that leads to any kind.
    called: HashSet<String>,
    attributes: HashSet<String>,
    stringifying: HashSet<String>,
    written_out: BTreeSet<String>,
    has_lone_crate: bool,
}

impl Suspects {
    pub fn of(
        tree: &Tree,
        catalogue: &Catalogue,
        written_out: &BTreeSet<String>,
        has_lone_crate: bool,
    ) -> Self {
        let mut suspects = Self {
            called: written_out.iter().cloned().collect(),
            written_out: written_out.clone(),
            has_lone_crate,
            ..Self::default()
        };
        for entry in tree.crates.keys().flat_map(|&id| catalogue.of(id)) {
            match entry.form {
                Form::Function => suspects.called.insert(entry.name.clone()),
                _ => suspects.attributes.insert(entry.name.clone()),
            };
        }
        if suspects.is_empty() {
            return suspects;
        }
        suspects.stringifying = tree.macros_leading_to("stringify", |_| true);
        loop {
            let count = suspects.called.len() + suspects.attributes.len();
            tree.ids()
                .filter_map(|id| tree.import(id))
                .for_each(|it| suspects.add_alias(it));
            for (name, definitions) in &tree.macros {
                let leads_there = |&id| suspects.in_code(&tree[id].tokens) != Mention::None;
                if !suspects.called.contains(name) && definitions.iter().any(leads_there) {
                    suspects.called.insert(name.clone());
                }
            }
            if count == suspects.called.len() + suspects.attributes.len() {
                return suspects;
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.called.is_empty() && self.attributes.is_empty() && !self.has_lone_crate
    }

    pub fn may_stringify(&self, name: &str) -> bool {
        self.stringifying.contains(name)
    }

    pub fn add_alias(&mut self, import: &Import) {
        if let Binding::Renamed(alias) = &import.binding {
            for names in [&mut self.called, &mut self.attributes] {
                if names.contains(import.path.last_name()) {
                    names.insert(alias.clone());
                }
            }
        }
    }

    /// Takes note of a `macro_rules!` inside a function.
    pub fn add_definition(&mut self, name: &str, rules: &TokenStream) {
        if self.in_code(rules) != Mention::None {
            self.called.insert(name.to_owned());
        }
        let shows = |level: &[TokenTree], at| {
            level
                .ident(at)
                .is_some_and(|it| self.may_stringify(&name_of(it)))
        };
        if anywhere(rules, shows) {
            self.stringifying.insert(name.to_owned());
        }
    }

    /// What the calls of the macro with this name and these rules lead to.
    pub fn in_definition(&self, name: &str, rules: &TokenStream) -> Mention {
        if self.written_out.contains(name) {
            return Mention::Used;
        }
        self.in_code(rules)
    }

    pub fn in_code(&self, code: &TokenStream) -> Mention {
        self.scan(code, false)
    }

    pub fn in_arguments(&self, arguments: &TokenStream) -> Mention {
        self.scan(arguments, true)
    }

    fn scan(&self, code: &TokenStream, is_argument: bool) -> Mention {
        if self.is_empty() {
            return Mention::None;
        }
        let level = flat_trees(code);
        let mentions = level.iter().enumerate().map(|(at, tree)| match tree {
            TokenTree::Group(group) if at > 0 && level.attribute(at - 1) == Some(at) => {
                let names = names_in(&group.stream());
                if names.iter().any(|it| self.attributes.contains(it)) {
                    Mention::Used
                } else {
                    self.scan(&group.stream(), is_argument)
                }
            }
            TokenTree::Group(_) if level.is_word(at.wrapping_sub(1), "pub") => Mention::None,
            TokenTree::Group(group) => {
                let is_call = at >= 2 && level.macro_call(at - 2).is_some();
                self.scan(&group.stream(), is_argument || is_call)
            }
            TokenTree::Ident(word)
                if word == "crate" || as_dollar_crate(&word.to_string()).is_some() =>
            {
                let is_lone = !level.is_path_separator(at + 1)
                    && !level.is_word(at.wrapping_sub(1), "extern");
                if is_argument && is_lone {
                    Mention::Passed
                } else {
                    Mention::None
                }
            }
            TokenTree::Ident(_) => self.of_word(&level, at, is_argument),
            _ => Mention::None,
        });
        mentions.max().unwrap_or(Mention::None)
    }

    fn of_word(&self, level: &[TokenTree], at: usize, is_argument: bool) -> Mention {
        let name = level.ident(at).map(name_of).unwrap_or_default();
        let is_called = self.called.contains(&name);
        if !is_called && !self.attributes.contains(&name) || level.follows_punct(at, '$') {
            return Mention::None;
        }
        let is_alone = !level.is_path_separator(at + 1) && level.group(at + 1).is_none();
        match level.macro_call(at) {
            Some(_) if is_called => Mention::Used,
            None if is_argument && is_alone || level.is_word(at + 1, "as") => Mention::Passed,
            _ => Mention::None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_use_from_a_namesake() {
        let suspects = Suspects {
            called: HashSet::from(["double".to_owned()]),
            attributes: HashSet::from(["Error".to_owned()]),
            ..Suspects::default()
        };
        for (code, expected) in [
            ("let double = Error::new(double != 1);", Mention::None),
            ("m!(Error::Io, double(1), $double)", Mention::None),
            ("m!(double)", Mention::Passed),
            ("use pm::double as twice;", Mention::Passed),
            ("f([pm::double!(1)])", Mention::Used),
            ("#[derive(Debug, Error)] struct S;", Mention::Used),
        ] {
            assert_eq!(suspects.in_code(&code.parse().unwrap()), expected, "{code}");
        }
    }
}
