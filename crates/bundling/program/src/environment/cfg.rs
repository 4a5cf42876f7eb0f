//! Evaluates `cfg` predicates as far as one crate's features and build script decide them.

use std::env::consts::{ARCH, OS};

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syntax::tokens::{
    flat_trees, outer_attributes, regroup, split_at_commas, stream_of, string_value, trees, Shapes,
};

use super::Environment;
use crate::attributes::only_exports;

/// Cfgs that are off in every build of a submission.
const ALWAYS_OFF: [&str; 10] = [
    "bench", "clippy", "doc", "docsrs", "doctest", "feature", "fuzzing", "miri", "rustfmt", "test",
];

/// Cfgs, besides those that start with `target_`, that describe the judge's machine or flags.
const OF_THE_TARGET: [&str; 5] = [
    "debug_assertions",
    "overflow_checks",
    "panic",
    "unix",
    "windows",
];

pub(super) enum Truth {
    Known(bool),
    /// What is left for the judge's compiler.
    Open(TokenStream),
}

impl Truth {
    /// `all()` and `any()` are the spellings of true and false that every compiler accepts.
    fn into_predicate(self) -> TokenStream {
        match self {
            Self::Known(true) => quote!(all()),
            Self::Known(false) => quote!(any()),
            Self::Open(predicate) => predicate,
        }
    }
}

pub struct Evaluated {
    pub tokens: TokenStream,
    /// Whether any predicate turned out true or false.
    pub decided_any: bool,
}

/// Whether [`Environment::evaluate_cfgs`] marked this piece of syntax as switched off.
pub fn is_disabled(syntax: &TokenStream) -> bool {
    outer_attributes(syntax).iter().any(|attribute| {
        let predicate = attribute.group(1).map(|g| flat_trees(&g.stream()));
        attribute.is_word(0, "cfg")
            && predicate.is_some_and(|predicate| {
                predicate.is_word(0, "any")
                    && predicate.group(1).is_some_and(|g| g.stream().is_empty())
            })
    })
}

/// Whether a predicate is certainly false in a release build that sets these cfgs.
pub fn is_off_on_judge(predicate: &[TokenTree], cfgs: &[String]) -> bool {
    let judge = Environment {
        cfgs: cfgs.iter().map(|name| (name.clone(), None)).collect(),
        is_release: true,
        ..Environment::default()
    };
    matches!(judge.truth_of(predicate), Truth::Known(false))
}

impl Environment {
    /// Resolves the `cfg` and `cfg_attr` attributes in `code`; what is off gets `#[cfg(any())]`.
    ///
    /// In a crate that is not linked, it also drops the attributes that export an item.
    /// Macro definitions are left alone, because their cfgs belong to whoever calls them.
    pub fn evaluate_cfgs(&self, code: &TokenStream) -> Evaluated {
        let mut evaluator = Evaluator {
            environment: self,
            decided_any: false,
        };
        Evaluated {
            tokens: evaluator.rewrite(code, false),
            decided_any: evaluator.decided_any,
        }
    }

    /// As [`Self::evaluate_cfgs`], for the rules of a macro that this crate calls.
    pub(crate) fn evaluate_cfgs_in_rules(&self, rules: &TokenStream) -> TokenStream {
        let mut evaluator = Evaluator {
            environment: self,
            decided_any: false,
        };
        evaluator.rewrite(rules, true)
    }

    pub(super) fn truth_of(&self, predicate: &[TokenTree]) -> Truth {
        let open = || Truth::Open(stream_of(predicate));
        let Some(name) = predicate.ident(0).map(ToString::to_string) else {
            return open();
        };
        match (name.as_str(), predicate) {
            ("true", [_]) => Truth::Known(true),
            ("false", [_]) => Truth::Known(false),
            (_, [_]) => self.truth_of_option(name, None).unwrap_or_else(open),
            (_, [_, _, value]) => string_value(value)
                .and_then(|value| self.truth_of_option(name, Some(value)))
                .unwrap_or_else(open),
            ("not", [_, TokenTree::Group(operand)]) => {
                match &split_at_commas(&operand.stream())[..] {
                    [operand] => match self.truth_of(operand) {
                        Truth::Known(value) => Truth::Known(!value),
                        Truth::Open(rest) => Truth::Open(quote!(not(#rest))),
                    },
                    _ => open(),
                }
            }
            ("all" | "any", [operator, TokenTree::Group(operands)]) => {
                self.truth_of_list(operator, name == "any", &operands.stream())
            }
            _ => open(),
        }
    }

    /// One operand with the value `decisive` settles the list: true for `any`, false for `all`.
    fn truth_of_list(&self, operator: &TokenTree, decisive: bool, list: &TokenStream) -> Truth {
        let mut open = Vec::new();
        for operand in split_at_commas(list) {
            match self.truth_of(&operand) {
                Truth::Known(value) if value == decisive => return Truth::Known(decisive),
                Truth::Known(_) => {}
                Truth::Open(rest) => open.push(rest),
            }
        }
        if open.is_empty() {
            Truth::Known(!decisive)
        } else {
            Truth::Open(quote!(#operator(#(#open),*)))
        }
    }

    fn truth_of_option(&self, name: String, value: Option<String>) -> Option<Truth> {
        let is_rare = |value: &String| is_rare_platform(&name, value);
        if self.drops_rare_platforms && value.as_ref().is_some_and(is_rare)
            || self.is_release && name == "debug_assertions"
        {
            return Some(Truth::Known(false));
        }
        let is_of_target = name.starts_with("target_") || OF_THE_TARGET.contains(&name.as_str());
        let is_known = ALWAYS_OFF.contains(&name.as_str()) || !self.leaves_unknown_cfgs;
        let cfg = (name, value);
        let is_on = self.cfgs.contains(&cfg);
        let is_known = is_known && !self.undecided_cfgs.contains(&cfg);
        if is_on || is_known && !is_of_target {
            Some(Truth::Known(is_on))
        } else {
            None
        }
    }
}

/// Whether `name = "value"` holds neither on this machine nor on a judge's.
fn is_rare_platform(name: &str, value: &str) -> bool {
    let usual: &[&str] = match name {
        "target_os" => &["linux", "windows", OS],
        "target_arch" => &["x86_64", ARCH],
        "target_env" => &["", "gnu", "msvc", "musl"],
        "target_family" => &["unix", "windows"],
        "target_vendor" if OS != "macos" => &["pc", "unknown"],
        _ => return false,
    };
    !usual.contains(&value)
}

struct Evaluator<'e> {
    environment: &'e Environment,
    decided_any: bool,
}

impl Evaluator<'_> {
    /// Within a macro's tokens every attribute stays, since a pattern may be counting on it.
    fn rewrite(&mut self, code: &TokenStream, in_macro: bool) -> TokenStream {
        let level = trees(code);
        let mut output = Vec::with_capacity(level.len());
        let mut at = 0;
        while at < level.len() {
            let mut last = at;
            if let Some(brackets) = level.attribute(at) {
                last = brackets;
                if let Some(group) = level.group(brackets) {
                    for contents in self.rewrite_attribute(group.stream(), in_macro) {
                        output.extend_from_slice(&level[at..brackets]);
                        output.push(regroup(group, contents));
                    }
                }
            } else if let Some(rules) = level.macro_definition(at) {
                last = rules;
                output.extend_from_slice(&level[at..=rules]);
            } else if let Some(group) = level.group(at) {
                let callee = at.checked_sub(2).and_then(|name| level.macro_call(name));
                output.push(match callee {
                    Some((name, _)) if name == "stringify" => level[at].clone(),
                    _ => regroup(
                        group,
                        self.rewrite(&group.stream(), in_macro || callee.is_some()),
                    ),
                });
            } else {
                output.push(level[at].clone());
            }
            at = last + 1;
        }
        output.into_iter().collect()
    }

    /// The contents of the attributes that replace this one.
    fn rewrite_attribute(&mut self, contents: TokenStream, in_macro: bool) -> Vec<TokenStream> {
        let attribute = flat_trees(&contents);
        if self.environment.is_unlinked && only_exports(&attribute) {
            return if in_macro {
                vec![quote!(cfg(all()))]
            } else {
                Vec::new()
            };
        }
        let is_cfg = attribute.is_word(0, "cfg");
        let arguments = match attribute.group(1) {
            Some(group) if is_cfg || attribute.is_word(0, "cfg_attr") => {
                split_at_commas(&group.stream())
            }
            _ => return vec![contents],
        };
        let Some((predicate, attributes)) = arguments.split_first() else {
            return vec![contents];
        };
        let truth = self.environment.truth_of(predicate);
        self.decided_any |= matches!(truth, Truth::Known(_));
        let attributes = attributes.iter().map(|tokens| stream_of(tokens));
        match truth {
            Truth::Known(true) if !in_macro => attributes
                .flat_map(|attribute| self.rewrite_attribute(attribute, in_macro))
                .collect(),
            Truth::Known(false) if !in_macro && !is_cfg => Vec::new(),
            _ => {
                let (name, predicate) = (&attribute[0], truth.into_predicate());
                let attributes = attributes.flat_map(|inner| self.rewrite_attribute(inner, true));
                vec![quote!(#name(#predicate #(, #attributes)*))]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluated(code: &str, is_own: bool) -> String {
        let environment = Environment {
            cfgs: [("feature".to_owned(), Some("on".to_owned()))].into(),
            leaves_unknown_cfgs: is_own,
            ..Environment::default()
        };
        let evaluated = environment.evaluate_cfgs(&code.parse().unwrap());
        evaluated.tokens.to_string().replace(' ', "")
    }

    #[test]
    fn cargo_decides_features_and_the_judge_the_rest() {
        for (code, expected) in [
            (r#"#[cfg(feature = "on")] a"#, "a"),
            (r#"#[cfg(any(feature = "off", test))] a"#, "#[cfg(any())]a"),
            (
                r#"#[cfg(all(feature = "on", not(unix)))] a"#,
                "#[cfg(all(not(unix)))]a",
            ),
            (
                r#"#[cfg_attr(not(test), inline, cfg_attr(test, cold))] a"#,
                "#[inline]a",
            ),
            (r#"m!(#[cfg(feature = "on")] a)"#, "m!(#[cfg(all())]a)"),
            ("stringify!(#[cfg(test)])", "stringify!(#[cfg(test)])"),
            (
                "macro_rules! m { () => { #[cfg(test)] a } }",
                "macro_rules!m{()=>{#[cfg(test)]a}}",
            ),
        ] {
            assert_eq!(evaluated(code, true), expected);
        }
    }

    #[test]
    fn only_the_users_own_crates_keep_unknown_cfgs() {
        assert_eq!(
            evaluated("#[cfg(ONLINE_JUDGE)] a", true),
            "#[cfg(ONLINE_JUDGE)]a"
        );
        assert_eq!(evaluated("#[cfg(ONLINE_JUDGE)] a", false), "#[cfg(any())]a");
    }
}
