//! Tells whether a value may have an effect on the judge, or only ever goes to standard error.
//!
//! It follows a value into the macros that report, through variables and through the program's own
//! macros and functions. Wherever it loses sight of one, that value counts as having an effect.

use std::ops::Range;

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use program::environment::is_off_on_judge;
use program::resolve::Resolver;
use program::tree::Kind;
use project::cargo::Supply;
use syntax::format_string;
use syntax::tokens::{anywhere, flat_trees, name_of, stream_of, string_value, Shapes};

use crate::shapes::{binding, Function};
use crate::Item;

/// Whether the value of interest comes from the token at this position.
pub type Source<'s> = &'s dyn Fn(&[TokenTree], usize) -> bool;

pub struct Audience<'a> {
    pub resolver: &'a Resolver<'a>,
    pub items: &'a [Item<'a>],
    /// Whether a panic's message can get anywhere but to standard error.
    pub reads_panics: bool,
}

impl Audience<'_> {
    /// The first token of `source` in `code` whose value may have an effect.
    pub fn first_with_effect(&self, code: &TokenStream, source: Source) -> Option<Span> {
        self.first_in_part(code, code, source)
    }

    /// The same for one `part` of the item `whole`.
    pub fn first_in_part(
        &self,
        whole: &TokenStream,
        part: &TokenStream,
        source: Source,
    ) -> Option<Span> {
        if !anywhere(part, source) {
            return None;
        }
        let search = Search {
            audience: self,
            whole,
            source,
            followed: &[],
        };
        search.in_tokens(&flat_trees(part), false)
    }

    /// Whether `source` stands anywhere in `code` that the judge may run.
    pub fn may_run(&self, code: &TokenStream, source: Source) -> bool {
        let level = flat_trees(code);
        let mut at = 0;
        while at < level.len() {
            if let Some(end) = self.end_of_inert(&level, at) {
                at = end;
            } else if source(&level, at)
                || level
                    .group(at)
                    .is_some_and(|it| self.may_run(&it.stream(), source))
            {
                return true;
            } else {
                at += 1;
            }
        }
        false
    }

    /// Whether the judge may compile an item under these `#[cfg]` attributes.
    pub fn may_compile(&self, conditions: &TokenStream) -> bool {
        let level = flat_trees(conditions);
        !(0..level.len()).any(|at| self.is_switched_off(&level, at))
    }

    /// The end of an attribute, of an import that renames nothing, or of code that the judge does
    /// not run, if that starts here.
    fn end_of_inert(&self, level: &[TokenTree], at: usize) -> Option<usize> {
        let is_block = |at| level.delimited(at, Delimiter::Brace).is_some();
        if self.is_switched_off(level, at) {
            let is_last = |&at: &usize| {
                level.is_punct(at, ';')
                    || level.is_punct(at, ',')
                    || is_block(at) && !level.is_word(at + 1, "else")
            };
            return Some(
                (at..level.len())
                    .find(is_last)
                    .map_or(level.len(), |last| last + 1),
            );
        }
        if level.is_word(at, "use") && !level.is_punct(at + 1, '<') {
            let end = (at..level.len()).find(|&at| level.is_punct(at, ';'))?;
            let renames = anywhere(&stream_of(&level[at..end]), |level, at| {
                level.is_word(at, "as")
            });
            return if renames { None } else { Some(end) };
        }
        if !level.is_word(at, "if") {
            return level.attribute(at).map(|brackets| brackets + 1);
        }
        match level.macro_call(at + 1) {
            Some((name, predicate))
                if name == "cfg" && is_block(at + 4) && self.is_off(&predicate.stream()) =>
            {
                Some(at + 5)
            }
            _ if level.is_word(at + 1, "false") && is_block(at + 2) => Some(at + 3),
            _ => None,
        }
    }

    /// Whether a `#[cfg]` starts here that no judge meets.
    fn is_switched_off(&self, level: &[TokenTree], at: usize) -> bool {
        let brackets = level.attribute(at).and_then(|at| level.group(at));
        brackets.is_some_and(|brackets| {
            let contents = flat_trees(&brackets.stream());
            contents.is_word(0, "cfg")
                && contents
                    .group(1)
                    .is_some_and(|it| self.is_off(&it.stream()))
        })
    }

    fn is_off(&self, predicate: &TokenStream) -> bool {
        let predicate = flat_trees(predicate);
        self.resolver
            .graph
            .configurations
            .iter()
            .all(|cfgs| is_off_on_judge(&predicate, cfgs))
    }
}

/// Whether `code` writes to standard output by itself.
pub fn prints(code: &TokenStream) -> bool {
    anywhere(code, |level, at| {
        ["print", "println", "stdout"]
            .iter()
            .any(|it| level.is_word(at, it))
    })
}

/// Whether the token at `at` uses the variable `name`, by itself or in a format string.
pub fn uses_variable(name: &str, level: &[TokenTree], at: usize) -> bool {
    match &level[at] {
        TokenTree::Ident(word) => word == name && !level.follows_punct(at, '.'),
        other => {
            string_value(other).is_some_and(|it| format_string::captures(&it).any(|it| it == name))
        }
    }
}

#[derive(Clone, Copy)]
struct Search<'s> {
    audience: &'s Audience<'s>,
    /// The item or the macro's body, in which variables are looked for.
    whole: &'s TokenStream,
    source: Source<'s>,
    /// The variables, the macros with a `!` and the functions with `()` that the value came through.
    followed: &'s [String],
}

impl Search<'_> {
    /// `is_reported` is whether these tokens are part of a message for standard error.
    fn in_tokens(self, level: &[TokenTree], is_reported: bool) -> Option<Span> {
        let mut at = 0;
        while at < level.len() {
            let found;
            (found, at) = self.at(level, at, is_reported);
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// Looks at what starts at `at`, and also returns the position after that.
    fn at(self, level: &[TokenTree], at: usize, is_reported: bool) -> (Option<Span>, usize) {
        if let Some(end) = self.audience.end_of_inert(level, at) {
            return (None, end);
        }
        if let Some((variable, value)) = self.assignment(level, at) {
            let (end, value) = (value.end, &level[value]);
            let found = self.in_tokens(value, false);
            let has_effect = found.is_some()
                && (prints(&stream_of(value))
                    || self.may_be_stored(value)
                    || self.variable_has_effect(&variable));
            return (if has_effect { found } else { None }, end);
        }
        if !is_reported && (self.source)(level, at) {
            return (Some(level[at].span()), at + 1);
        }
        if let Some((name, arguments)) = level.macro_call(at) {
            let arguments = flat_trees(&arguments.stream());
            return (
                self.in_arguments(&name_of(name), &arguments, is_reported),
                at + 3,
            );
        }
        (self.in_group(level, at, is_reported), at + 1)
    }

    fn in_group(self, level: &[TokenTree], at: usize, is_reported: bool) -> Option<Span> {
        let group = level.group(at)?;
        let contents = flat_trees(&group.stream());
        if group.delimiter() == Delimiter::Brace {
            // Of a block in a message, only the last expression is part of that message.
            let last = (0..contents.len()).rfind(|&at| contents.is_punct(at, ';'));
            let (statements, value) = contents.split_at(last.map_or(0, |at| at + 1));
            return self
                .in_tokens(statements, false)
                .or_else(|| self.in_tokens(value, is_reported));
        }
        let found = self.in_tokens(&contents, false)?;
        if self.call_reports(level, at).unwrap_or(is_reported) {
            return self.in_tokens(&contents, true);
        }
        Some(found)
    }

    /// Whether the function that is called with the arguments at `at` only reports them. `None` if
    /// that depends on what becomes of its result.
    fn call_reports(self, level: &[TokenTree], at: usize) -> Option<bool> {
        let name = name_of(level.ident(at.wrapping_sub(1))?);
        if name == "expect" && !self.audience.reads_panics || self.starts_as(&name, &["take_hook"])
        {
            return Some(true);
        }
        let tree = self.audience.resolver.tree;
        let (mut free, mut prints_them) = (Vec::new(), false);
        for item in self.audience.items {
            let Some(function) = Function::of(item.code).filter(|it| it.name == name) else {
                continue;
            };
            prints_them |= prints(&function.body);
            if matches!(tree[item.id].kind, Kind::Item) {
                free.push(function);
            }
        }
        let step = format!("{name}()");
        let only_reports = |function: &Function| {
            let is_parameter = |level: &[TokenTree], at| {
                let mut names = function.parameters.iter();
                names.any(|name| uses_variable(name, level, at))
            };
            !self.follow(&step, &function.body, &is_parameter)
        };
        let is_method = level.follows_punct(at - 1, '.');
        if !is_method && !free.is_empty() && free.iter().all(only_reports) {
            Some(true)
        } else if prints_them {
            Some(false)
        } else {
            None
        }
    }

    /// `let name = value`, or for a buffer `name += value` or `name.push_str(value)`.
    fn assignment(self, level: &[TokenTree], at: usize) -> Option<(String, Range<usize>)> {
        let end = || {
            (at..level.len())
                .find(|&at| level.is_punct(at, ';'))
                .unwrap_or(level.len())
        };
        if let Some(found) = binding(level, at) {
            return Some(found);
        }
        let name = level.ident(at)?;
        let is_push = level.is_punct(at + 1, '.')
            && (level.is_word(at + 2, "push") || level.is_word(at + 2, "push_str"));
        let value = match level.group(at + 3) {
            Some(_) if is_push => at + 3..at + 4,
            _ if level.is_punct(at + 1, '+') && level.is_punct(at + 2, '=') => at + 3..end(),
            _ => return None,
        };
        if !self.starts_as(&name_of(name), &["String", "Vec", "format", "vec"]) {
            return None;
        }
        Some((name_of(name), value))
    }

    /// Whether `code` hands the value to a method of a mutable variable, as in `list.extend(value)`.
    fn may_be_stored(self, code: &[TokenTree]) -> bool {
        let is_mutable = |name: String| {
            anywhere(self.whole, |level, at| {
                level.is_word(at, "mut") && level.is_word(at + 1, &name)
            })
        };
        anywhere(&stream_of(code), |level, at| {
            level.is_punct(at + 1, '.')
                && level
                    .group(at + 3)
                    .is_some_and(|it| anywhere(&it.stream(), self.source))
                && level.ident(at).map(name_of).is_some_and(is_mutable)
        })
    }

    /// Whether a `let` gives the variable a value that has one of these words.
    fn starts_as(self, variable: &str, words: &[&str]) -> bool {
        anywhere(self.whole, |level, at| {
            binding(level, at).is_some_and(|(name, mut value)| {
                name == variable && value.any(|at| words.iter().any(|it| level.is_word(at, it)))
            })
        })
    }

    fn variable_has_effect(self, name: &str) -> bool {
        // Before the last function or macro, this name was another variable's.
        let steps = self.followed.iter().rev();
        let mut in_scope = steps.take_while(|it| !it.ends_with([')', '!']));
        if in_scope.any(|it| it == name) {
            return false;
        }
        let is_use = |level: &[TokenTree], at: usize| {
            let is_declared = level.is_word(at.wrapping_sub(1), "let")
                || level.is_word(at.wrapping_sub(2), "let");
            !is_declared && uses_variable(name, level, at)
        };
        // One that nothing uses is there for its destructor.
        !anywhere(self.whole, is_use) || self.follow(name, self.whole, &is_use)
    }

    /// Whether `source` has an effect in `code`, which the value reaches through `step`.
    fn follow(self, step: &str, code: &TokenStream, source: Source) -> bool {
        const MAX_STEPS: usize = 6;
        let search = Search {
            audience: self.audience,
            whole: code,
            source,
            followed: &[self.followed, &[step.to_owned()]].concat(),
        };
        self.followed.len() >= MAX_STEPS || search.in_tokens(&flat_trees(code), false).is_some()
    }

    fn in_arguments(self, name: &str, arguments: &[TokenTree], is_reported: bool) -> Option<Span> {
        let after_comma = |count: usize| {
            let mut commas = (0..arguments.len()).filter(|&at| arguments.is_punct(at, ','));
            commas.nth(count - 1).unwrap_or(arguments.len())
        };
        if !anywhere(&stream_of(arguments), self.source) {
            return None;
        }
        let message = match name {
            _ if self.audience.resolver.tree.macros.contains_key(name) => {
                return self.in_tokens(arguments, is_reported || self.only_reports(name));
            }
            "print" | "println" => return self.in_tokens(arguments, false),
            "write" | "writeln" => {
                return self.in_write(arguments.split_at(after_comma(1)), is_reported)
            }
            "eprint" | "eprintln" => 0,
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => return None,
            _ if self.audience.reads_panics => arguments.len(),
            "panic" | "todo" | "unimplemented" | "unreachable" => 0,
            "assert" => after_comma(1),
            "assert_eq" | "assert_ne" => after_comma(2),
            _ => arguments.len(),
        };
        let (operands, message) = arguments.split_at(message);
        self.in_tokens(operands, is_reported)
            .or_else(|| self.in_tokens(message, true))
    }

    fn in_write(
        self,
        (destination, message): (&[TokenTree], &[TokenTree]),
        is_reported: bool,
    ) -> Option<Span> {
        let variable = destination
            .ident(destination.len().wrapping_sub(1))
            .map(name_of)
            .unwrap_or_default();
        let is_stderr = (0..destination.len()).any(|at| destination.is_word(at, "stderr"))
            || self.starts_as(&variable, &["stderr"]);
        let is_quiet_buffer = || {
            self.starts_as(&variable, &["String", "Vec", "vec"])
                && !self.starts_as(&variable, &["stdout"])
                && !self.variable_has_effect(&variable)
        };
        if is_stderr || is_quiet_buffer() {
            return self.in_tokens(message, true);
        }
        self.in_tokens(destination, is_reported)
            .or_else(|| self.in_tokens(message, false))
    }

    /// Whether every macro of this name sends its arguments to standard error or nowhere.
    fn only_reports(self, name: &str) -> bool {
        let Resolver { tree, graph, .. } = self.audience.resolver;
        let step = format!("{name}!");
        let is_argument = |level: &[TokenTree], at: usize| {
            level.is_punct(at, '$') && level.ident(at + 1).is_some_and(|it| it != "crate")
        };
        let only_reports = |&id: &_| {
            let mut bodies = tree
                .macro_rules(id)
                .into_iter()
                .flat_map(|it| it.rules.bodies());
            matches!(graph[tree[id].krate].supply, Supply::Stub(_))
                || !self.audience.may_compile(&tree[id].conditions)
                || !bodies.any(|body| self.follow(&step, body, &is_argument))
        };
        self.followed.contains(&step) || tree.macros[name].iter().all(only_reports)
    }
}
