//! Finds code that needs Unix in a bundle for a site that builds on Windows. Verification cannot,
//! since it compiles for this machine.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syntax::tokens::{anywhere, split_at_commas, string_value, trees, Shapes};

/// The modules of `std::os` that Windows lacks.
const UNIX_ONLY: [&str; 3] = ["fd", "linux", "unix"];

/// The line and name of each such module that `bundle` would use on Windows, with these cfgs.
pub fn unix_modules_in(bundle: &str, cfgs: &[String]) -> Vec<(usize, String)> {
    let mut found = Vec::new();
    if UNIX_ONLY.iter().any(|name| bundle.contains(name)) {
        let code = bundle.parse().unwrap_or_default();
        let has_own_os = anywhere(&code, |level, at| {
            level.is_word(at, "mod") && level.is_word(at + 1, "os")
        });
        search(&code, cfgs, !has_own_os, &mut found);
    }
    found
}

/// `is_in_std` is whether a path that starts with `os` means std's module here.
fn search(code: &TokenStream, cfgs: &[String], is_in_std: bool, found: &mut Vec<(usize, String)>) {
    let (level, mut at) = (trees(code), 0);
    while at < level.len() {
        let is_in_std = is_in_std || level.is_word(at.wrapping_sub(3), "std");
        let brackets = level.attribute(at);
        let attribute = brackets.and_then(|at| level.group(at));
        let attribute = attribute.map(|it| trees(&it.stream())).unwrap_or_default();
        let condition = attribute.group(1).filter(|_| attribute.is_word(0, "cfg"));
        if condition.is_some_and(|it| !holds(&trees(&it.stream()), cfgs)) {
            let is_inner = level.is_punct(at + 1, '!');
            let is_end = |&at: &usize| {
                level.is_punct(at, ';') || level.delimited(at, Delimiter::Brace).is_some()
            };
            match (at..level.len()).find(is_end) {
                Some(end) if !is_inner => at = end,
                _ => return,
            }
        } else if is_in_std && level.is_word(at, "os") && level.is_path_separator(at + 1) {
            let paths = match level.group(at + 3) {
                Some(list) => split_at_commas(&list.stream()),
                None => vec![level[at + 3..].to_vec()],
            };
            let names = paths.iter().filter_map(|path| path.ident(0));
            let names = names.filter(|name| UNIX_ONLY.iter().any(|it| name == it));
            found.extend(names.map(|name| (name.span().start().line, name.to_string())));
        } else if let Some(group) = level.group(at) {
            search(&group.stream(), cfgs, is_in_std, found);
        }
        at += 1;
    }
}

/// Whether a predicate holds in a release build for 64-bit Windows.
fn holds(predicate: &[TokenTree], cfgs: &[String]) -> bool {
    let name = predicate.ident(0).map(ToString::to_string);
    let operands = predicate.group(1).map(|it| split_at_commas(&it.stream()));
    let mut operands = operands.iter().flatten().map(|it| holds(it, cfgs));
    match (name.as_deref(), predicate.get(2).and_then(string_value)) {
        (Some("all"), _) => operands.all(|it| it),
        (Some("any"), _) => operands.any(|it| it),
        (Some("not"), _) => !operands.all(|it| it),
        (_, Some(value)) => ["windows", "x86_64", "64", "little"].contains(&value.as_str()),
        (name, None) => name == Some("windows") || cfgs.iter().any(|it| name == Some(it)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_windows_compiles_counts() {
        let bundle = "use std::os::unix::io::FromRawFd;
            use std::{io, os::{raw, fd::AsRawFd}};
            #[cfg(unix)] fn f<A, B>() { use std::os::unix; }
            #[cfg(not(any(windows, local)))] use std::os::unix::{a, b};
            mod m { #![cfg(target_os = \"linux\")] fn f() {} use std::os::linux; }
            fn g() { #[cfg(not(ONLINE_JUDGE))] std::os::fd::f(); std::os::linux::g(); }
            #[cfg(ONLINE_JUDGE)] use std::os::fd;
            mod os { pub fn fd() {} } fn h() { os::fd() }";
        let found = unix_modules_in(bundle, &["ONLINE_JUDGE".to_owned()]);
        let expected = [(1, "unix"), (2, "fd"), (6, "linux"), (7, "fd")];
        assert_eq!(found, expected.map(|(line, name)| (line, name.to_owned())));
    }
}
