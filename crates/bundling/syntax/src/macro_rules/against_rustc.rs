//! A differential test: rustc and the matcher each expand thousands of random calls.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::process::{Command, Stdio};

use cargo_metadata::Edition;
use itertools::Itertools;
use proc_macro2::{Ident, Span, TokenStream};

use super::Rules;

const CASES: usize = 1000;

/// Each fragment, with arguments that it matches.
#[rustfmt::skip]
const SAMPLES: [(&str, &[&str]); 13] = [
    ("block", &["{}", "{ 1 }"]),
    ("expr", &["a", "1", "-1", "a + b", "f::<A, B>(x)", "|a, b| a", "&x", "[1]", "(a, b)", "a < b", "S {}", "{ 1 }", "true", "a..", "m!()", "if a {} else {}"]),
    ("ident", &["a", "fn", "r#fn", "self", "true", "dyn", "const"]),
    ("item", &["struct S;", "pub fn f() {}", "#[a] use a;"]),
    ("lifetime", &["'a", "'static"]),
    ("literal", &["1", "-1", "\"s\"", "false", "1.5"]),
    ("meta", &["a", "a(b)", "a = 1", "a::b"]),
    ("pat", &["a", "_", "A | B", "Some(x)", "1..=2", "&a", "ref a", "(a, b)", "-1"]),
    ("pat_param", &["a", "_", "[a, ..]", "x @ 1"]),
    ("path", &["a", "::a::b", "Vec<u8>", "Fn(u8)"]),
    ("tt", &["_", "=>", "<<=", "(a b)", "const {}", "|", "+", "<", "::", "!", "let", "#", "?"]),
    ("ty", &["a", "u8", "&'a T", "Vec<Vec<u8>>", "[u8; 2]", "(A, B)", "dyn A + B", "fn(u8) -> u8", "_", "<T>::U", "!"]),
    ("vis", &["pub", "pub(crate)"]),
];

struct Case {
    rules: String,
    /// The kinds that an outer macro captures the arguments as, if there is one.
    forwarded_as: Vec<&'static str>,
    arguments: Vec<&'static str>,
    separator: &'static str,
}

/// A hasher that keeps hashing its own state is a seeded source of random numbers.
fn pick<T: Copy>(random: &mut DefaultHasher, choices: &[T]) -> T {
    random.write_u8(0);
    choices[random.finish() as usize % choices.len()]
}

/// A rule's pattern, and the tokens that print what it captures.
fn random_rule(random: &mut DefaultHasher) -> (String, &'static str) {
    let [first, second] = [(); 2].map(|()| pick(random, &SAMPLES).0);
    let (pattern, shown) = pick(
        random,
        &[
            ("$x:FIRST", "[$x]"),
            ("$x:FIRST", "[$x]"),
            ("$x:FIRST, $y:SECOND", "[$x][$y]"),
            ("$($x:FIRST),* $(,)?", "$([$x])*"),
            ("$($x:FIRST, $y:SECOND),+", "$([$x][$y])+"),
            ("$x:FIRST $(, $($y:tt)+)?", "[$x]$($([$y])+)?"),
            ("$x:tt $y:SECOND", "[$x][$y]"),
            ("$x:ident $($y:tt)*", "[$x]$([$y])*"),
            ("$x:vis $y:ident", "[$x][$y]"),
            ("$(a)? $(, a)* $(, 1)?", ""),
            ("($($x:FIRST),*) $($y:tt)*", "$([$x])* $([$y])*"),
            ("$(- $x:literal)? $(& $y:SECOND)?", "$([$x])? $([$y])?"),
        ],
    );
    (
        pattern.replace("FIRST", first).replace("SECOND", second),
        shown,
    )
}

impl Case {
    fn random(random: &mut DefaultHasher, number: usize) -> Self {
        let rules = (0..3)
            .map(|_| random_rule(random))
            .chain([("$($x:tt)*".to_owned(), "$([$x])*")]);
        let rules = rules.enumerate().map(|(at, (pattern, shown))| {
            format!("({pattern}) => {{ compile_error!(stringify!({number} @ {at} {shown})); }};")
        });
        let rules = rules.collect();
        let is_forwarded = pick(random, &[true, false]);
        let (kinds, arguments) = (0..pick(random, &[1, 1, 2, 2, 3]))
            .map(|_| {
                let (kind, samples) = pick(random, &SAMPLES);
                (kind, pick(random, samples))
            })
            .unzip();
        Self {
            rules,
            forwarded_as: if is_forwarded { kinds } else { Vec::new() },
            arguments,
            separator: pick(random, &[" , ", " , ", " "]),
        }
    }

    /// The rule of the outer macro, whose body is `wrap` of the inner macro's arguments.
    fn outer(&self, wrap: impl Fn(String) -> String) -> (String, String) {
        if self.forwarded_as.is_empty() {
            let body = wrap("$($x)*".to_owned());
            return (
                format!("($($x:tt)*) => {{ {body} }}"),
                self.arguments.join(self.separator),
            );
        }
        let kinds = self.forwarded_as.iter().enumerate();
        let pattern = kinds.map(|(at, kind)| format!("[$x{at}:{kind}]")).join("");
        let body = wrap(
            (0..self.arguments.len())
                .map(|at| format!("$x{at}"))
                .join(self.separator),
        );
        let arguments = self.arguments.iter().map(|it| format!("[{it}]")).join("");
        (format!("({pattern}) => {{ {body} }}"), arguments)
    }

    fn source(&self) -> String {
        let (outer, arguments) = self.outer(|passed| format!("inner!({passed});"));
        format!(
            "macro_rules! inner {{ {} }} macro_rules! outer {{ {outer} }} outer!({arguments});\n",
            self.rules
        )
    }

    fn expanded(&self, edition: Edition) -> Option<String> {
        let expand = |rules: &str, arguments: TokenStream| {
            let rules = Rules::parse(&rules.parse().unwrap()).in_edition(edition);
            Some(
                rules
                    .expand(&arguments, &Ident::new("home", Span::call_site()))?
                    .tokens,
            )
        };
        let (outer, arguments) = self.outer(|passed| passed);
        Some(expand(&self.rules, expand(&outer, arguments.parse().unwrap())?)?.to_string())
    }
}

/// Without spaces, or the parentheses that we put around a pattern.
fn bare(text: &str) -> String {
    text.replace([' ', '(', ')'], "")
}

fn complaints_about(source: &str, edition: Edition) -> String {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args([
        "--edition",
        edition.as_str(),
        "--error-format=short",
        "--emit=metadata",
        "-",
    ]);
    let mut rustc = rustc
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    rustc
        .stdin
        .take()
        .unwrap()
        .write_all(source.as_bytes())
        .unwrap();
    String::from_utf8(rustc.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn the_matcher_agrees_with_rustc_or_is_unsure() {
    for (seed, edition) in [(1, Edition::E2021), (2, Edition::E2024)] {
        let mut random = DefaultHasher::new();
        random.write_u8(seed);
        let cases = (0..CASES)
            .map(|number| Case::random(&mut random, number))
            .collect_vec();
        let messages = complaints_about(&cases.iter().map(Case::source).join(""), edition);

        // A call that rustc rejects is in no program, so there any answer will do.
        let messages = messages.split("<anon>:").filter_map(|message| {
            let (line, message) = message.split_once(':')?;
            Some((
                line.parse::<usize>().ok()? - 1,
                bare(message.split_once("error")?.1).replace('\n', ""),
            ))
        });
        let by_case: HashMap<_, _> = messages.into_group_map();
        let (mut accepted, mut sure) = (0, 0);
        for (number, case) in cases.iter().enumerate() {
            let Some([message]) = by_case.get(&number).map(Vec::as_slice) else {
                continue;
            };
            if !message.starts_with(&format!(":{number}@")) {
                continue;
            }
            accepted += 1;
            if let Some(ours) = case.expanded(edition) {
                sure += 1;
                let ours = bare(&ours).replace("compile_error!stringify!", ":");
                assert!(
                    message.starts_with(ours.strip_suffix(';').unwrap()),
                    "{edition}: {}rustc{message}\nours{ours}",
                    case.source()
                );
            }
        }
        assert!(
            accepted > CASES / 3 && sure * 100 > accepted * 95,
            "sure of {sure} in {accepted}"
        );
    }
}
