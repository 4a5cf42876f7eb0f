//! A problem's name, which has to serve as a binary's, a module's and a file's.

use std::fmt;

use anyhow::{ensure, Result};

const MAX_LENGTH: usize = 40;
/// Names that cargo forbids for a binary, or that would hide something from the two crates.
const RESERVED: [&str; 14] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "main",
    "lib",
    "bin",
    "test",
    "std",
    "core",
    "alloc",
    "log",
    "env-logger",
    "gen",
];
/// Windows has no files by these names, nor by `com` or `lpt` and a digit.
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

pub struct Name(String);

impl Name {
    pub fn parse(text: &str) -> Result<Self> {
        let is_word = |word: &str| {
            !word.is_empty()
                && word
                    .bytes()
                    .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
        };
        ensure!(
            text.starts_with(|first: char| first.is_ascii_lowercase())
                && text.split('-').all(is_word),
            "{text:?} is not a valid name: start with a letter, and join words of lower-case \
             letters and digits with hyphens, as in find-the-coin"
        );
        ensure!(
            text.len() <= MAX_LENGTH,
            "the name is longer than {MAX_LENGTH} characters"
        );
        let name = Self(text.to_owned());
        let is_keyword = syn::parse_str::<syn::Ident>(&name.module()).is_err();
        ensure!(!is_keyword, "the name `{text}` is a Rust keyword");
        let is_port = matches!(
            text.as_bytes(),
            [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
        );
        let is_reserved = RESERVED.contains(&text) || DEVICES.contains(&text) || is_port;
        ensure!(
            !is_reserved,
            "the name `{text}` is reserved by Rust, cargo or Windows"
        );
        Ok(name)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn module(&self) -> String {
        self.0.replace('-', "_")
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
