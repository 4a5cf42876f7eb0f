//! An interpreter of `macro_rules!`, so that later stages can see the items that macros generate.
//!
//! Whatever it cannot expand is `None`, which those stages take as a reason to keep things.

#[cfg(test)]
mod against_rustc;
mod fragment;
mod matcher;
mod nested;
mod pattern;
mod transcriber;

pub use nested::{calls_in, definitions_in, nested_calls};

use std::collections::HashMap;

use cargo_metadata::Edition;
use proc_macro2::{Ident, Spacing, TokenStream, TokenTree};

use self::pattern::Pattern;
use super::tokens::{anywhere, flat_trees, Shapes};

/// The rules of one macro.
pub struct Rules {
    rules: Vec<Rule>,
    edition: Option<Edition>,
}

/// The answer when it is not certain what rustc would do. It is never taken for a mismatch.
struct Unsure;

struct Rule {
    pattern: TokenStream,
    /// `None` if the pattern has a fragment that cannot be matched here.
    matcher: Option<Pattern>,
    body: TokenStream,
}

/// The result of one call.
pub struct Transcription {
    pub tokens: TokenStream,
    /// The body of the rule that matched.
    pub body: TokenStream,
}

/// What a metavariable matched.
#[derive(Clone)]
enum Capture {
    One(TokenStream),
    Many(Vec<Capture>),
}

type Captures = HashMap<String, Capture>;

impl Rules {
    /// Reads what stands between the braces of a definition.
    pub fn parse(rules: &TokenStream) -> Self {
        let level = flat_trees(rules);
        let groups: Vec<_> = (0..level.len()).filter_map(|at| level.group(at)).collect();
        let rules = groups.chunks_exact(2).map(|pair| Rule {
            pattern: pair[0].stream(),
            matcher: Pattern::parse(&pair[0].stream()),
            body: pair[1].stream(),
        });
        Self {
            rules: rules.collect(),
            edition: None,
        }
    }

    /// Says which edition they were written in. Otherwise a call that depends on it is not expanded.
    pub fn in_edition(self, edition: Edition) -> Self {
        let edition = Some(edition);
        Self { edition, ..self }
    }

    pub fn bodies(&self) -> impl Iterator<Item = &TokenStream> {
        self.rules.iter().map(|rule| &rule.body)
    }

    pub fn matches_the_word_crate(&self) -> bool {
        let has_word =
            |rule: &Rule| anywhere(&rule.pattern, |level, at| level.is_word(at, "crate"));
        self.rules.iter().any(has_word)
    }

    /// Whether the rule that takes a call would not be the one to take it in another edition.
    pub fn would_differ_in(&self, other: Edition, arguments: &TokenStream) -> bool {
        self.edition > Some(other)
            && self.rule_for(arguments, self.edition) != self.rule_for(arguments, Some(other))
    }

    /// The position of the rule that certainly takes a call.
    fn rule_for(&self, arguments: &TokenStream, edition: Option<Edition>) -> Option<usize> {
        for (at, rule) in self.rules.iter().enumerate() {
            if matcher::capture(rule.matcher.as_ref()?, arguments, edition)
                .ok()?
                .is_some()
            {
                return Some(at);
            }
        }
        None
    }

    /// Whether a pattern spells out part of a `cfg`'s condition.
    pub fn looks_inside_cfgs(&self) -> bool {
        let spells_condition = |level: &[TokenTree], at: usize| {
            let is_cfg = level.is_word(at, "cfg") || level.is_word(at, "cfg_attr");
            is_cfg
                && level
                    .group(at + 1)
                    .is_some_and(|it| flat_trees(&it.stream()).ident(0).is_some())
        };
        self.rules
            .iter()
            .any(|rule| anywhere(&rule.pattern, spells_condition))
    }

    /// Expands one call, writing `dollar_crate` for each `$crate`.
    pub fn expand(&self, arguments: &TokenStream, dollar_crate: &Ident) -> Option<Transcription> {
        for rule in &self.rules {
            if let Some(captures) =
                matcher::capture(rule.matcher.as_ref()?, arguments, self.edition).ok()?
            {
                return Some(Transcription {
                    tokens: transcriber::transcribe(&rule.body, &captures, dollar_crate)?,
                    body: rule.body.clone(),
                });
            }
        }
        None
    }
}

const OPERATORS: [&str; 25] = [
    "<<=", ">>=", "...", "..=", "::", "->", "<-", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=",
    "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>", "..",
];

/// Whether some token of several symbols starts with these.
pub fn starts_operator(symbols: &str) -> bool {
    OPERATORS
        .iter()
        .any(|operator| operator.starts_with(symbols))
}

/// How many of these trees make up what rustc counts as one token, such as `=>` or `'a`.
pub fn token_length(trees: &[TokenTree]) -> usize {
    if trees.is_punct(0, '\'') {
        return 2;
    }
    if !matches!(trees, [TokenTree::Punct(_), TokenTree::Punct(_), ..]) {
        return 1;
    }
    let mut symbols = String::new();
    for tree in trees.iter().take(3) {
        let TokenTree::Punct(punct) = tree else { break };
        symbols.push(punct.as_char());
        if punct.spacing() == Spacing::Alone {
            break;
        }
    }
    let operator = OPERATORS.iter().find(|op| symbols.starts_with(**op));
    operator.map_or(1, |operator| operator.len())
}

fn spelling(token: &[TokenTree]) -> String {
    token.iter().map(TokenTree::to_string).collect()
}

/// What follows `$( .. )`: an optional separator, then `*`, `+` or `?`.
pub struct Repetition {
    separator: Vec<TokenTree>,
    operator: char,
}

impl Repetition {
    pub fn parse(trees: &[TokenTree]) -> Option<Self> {
        let operator_at = |at: usize| ['*', '+', '?'].into_iter().find(|&c| trees.is_punct(at, c));
        let first = token_length(trees);
        let length = if first == 1 && operator_at(0).is_some() {
            0
        } else {
            first
        };
        Some(Self {
            operator: operator_at(length)?,
            separator: trees[..length].to_vec(),
        })
    }

    /// How many trees it takes.
    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.separator.len() + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(rules: &str, arguments: &str) -> Option<String> {
        let home = Ident::new("home", proc_macro2::Span::call_site());
        let rules = Rules::parse(&rules.parse().unwrap());
        let expanded = rules.expand(&arguments.parse().unwrap(), &home)?;
        Some(expanded.tokens.to_string().replace(' ', ""))
    }

    #[test]
    fn expands_as_the_reference_describes() {
        for (rules, arguments, expected) in [
            (
                "($($t:ty),* $(,)?) => { $([$t])* }",
                "u8, Vec<(A, B)>,",
                "[u8][Vec<(A,B)>]",
            ),
            (
                "($($a:ident: $($b:literal)*);+) => { $($($a$b)|*)&+ }",
                "x: 1 -2; y:",
                "x1|x-2&",
            ),
            ("($a:tt $b:tt) => { [$a][$b] }", "=> 'x", "[=>]['x]"),
            ("(= $a:tt) => { split }; (=>) => { whole }", "=>", "whole"),
            ("($i:ident) => { name }; ($t:tt) => { other }", "_", "other"),
            ("(/** ignored */ a) => { yes }", "a", "yes"),
            ("($(a)? a) => { $crate::yes }", "a", "home::yes"),
            ("($v:vis fn $f:ident) => { [$v]$f }", "fn go", "[]go"),
            (
                "($(#[$m:meta])* @ $i:item) => { $($m)* $i }",
                "#[a(b)] @ struct S;",
                "a(b)structS;",
            ),
            (
                "($n:ident) => { ($x:expr) => { $n + $x } }",
                "k",
                "($x:expr)=>{k+$x}",
            ),
            (
                "($e:expr) => { one }; ($($t:tt)*) => { many }",
                "1 2",
                "many",
            ),
        ] {
            assert_eq!(
                expand(rules, arguments).as_deref(),
                Some(expected),
                "{rules}"
            );
        }
    }

    #[test]
    fn gives_up_rather_than_guess() {
        assert_eq!(expand("($a:ident) => {}", "1"), None);
        assert_eq!(expand("($e:expr) => { a }; (_) => { b }", "_"), None);
        assert_eq!(
            expand("($e:expr) => { a }; ($($t:tt)*) => { b }", "1 +"),
            None
        );
        assert_eq!(expand("($($(a)*)*) => { a }", "a"), None);
        assert_eq!(
            expand("($s:stmt) => { a }; ($($t:tt)*) => { b }", "x"),
            None
        );
    }
}
