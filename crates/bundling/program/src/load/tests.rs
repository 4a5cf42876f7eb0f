use itertools::Itertools;

use super::fixture::with_program;

/// The path of everything that the loaded crates declare.
fn declared(files: &[(&str, &str)]) -> anyhow::Result<Vec<String>> {
    with_program(files, |resolver| {
        let tree = resolver.tree;
        let paths = tree.scopes.iter().flat_map(|(&module, scope)| {
            let names = scope.names.keys();
            names.map(move |name| format!("{}::{name}", tree.module_path(module)))
        });
        paths.sorted().collect()
    })
}

#[test]
fn finds_module_files_where_rustc_does() {
    let found = declared(&[
        (
            "main.rs",
            r#"mod a; mod b; mod c { #[path = "x.rs"] mod d; } include!("more.rs");"#,
        ),
        ("a.rs", "mod inner;"),
        ("a/inner.rs", "fn one() {}"),
        ("b/mod.rs", "\u{feff}fn two() {}\r\n"),
        ("c/x.rs", "fn three() {}"),
        ("more.rs", "fn four() {}"),
    ]);
    let expected = [
        "a",
        "a::inner",
        "a::inner::one",
        "b",
        "b::two",
        "c",
        "c::d",
        "c::d::three",
        "four",
    ];
    assert_eq!(found.unwrap(), expected.map(|it| format!("app::{it}")));
}

#[test]
fn leaves_out_what_is_switched_off_or_never_named() {
    let main = r#"#[cfg(test)] mod absent; #[test] fn a() {} #[cfg(feature = "x")] fn b() {} #[cfg(unix)] fn c() {}"#;
    let found = declared(&[("main.rs", main), ("lib.rs", "not Rust")]);
    assert_eq!(found.unwrap(), ["app::c"]);
}

#[test]
fn expands_a_call_whose_macro_another_call_brings_in() {
    let main = "make!(late); macro_rules! import { () => { use kit::make; } } import!();";
    let library = "fn f() { #[macro_export] macro_rules! make { ($n:ident) => { struct $n; } } }";
    let found = declared(&[("main.rs", main), ("lib.rs", library)]).unwrap();
    assert!(found.contains(&"app::late".to_owned()), "{found:?}");
}

#[test]
fn a_bad_module_is_reported_at_its_line() {
    for (other, expected) in [
        (("b.rs", ""), "main.rs:2: the file of module `a` is missing"),
        (("a.rs", "\n\nfn"), "a.rs:3: syntax error"),
        (
            ("a.rs", r#"#[path = "a.rs"] mod again;"#),
            "a.rs:1: module cycle",
        ),
    ] {
        let error = declared(&[("main.rs", "\nmod a;"), other])
            .unwrap_err()
            .to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_crate_that_cannot_be_read_is_refused_only_if_kept() {
    let files = [
        ("main.rs", "fn main() { let kit = 1; }"),
        ("lib.rs", "mod missing;"),
    ];
    let refusals = with_program(&files, |it| it.tree.refusals.values().join("")).unwrap();
    assert!(
        refusals.contains("lib.rs:1: the file of module `missing`"),
        "{refusals}"
    );
}
