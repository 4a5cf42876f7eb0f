//! What the rewriting of drops leaves alone. The end-to-end cases run what it changes.

use cargo_metadata::Edition::{self, E2021, E2024};
use proc_macro2::TokenStream;

use super::{with_same_drops, Destructors, Move};

const NOISY: &str = "impl Drop for Noisy {} struct Holder(Noisy); fn make() -> Holder {}";

/// The result without spaces, and whether each doubt is about a known destructor.
fn moved(code: &str, from: Edition, program: &str) -> (String, Vec<bool>) {
    let program: TokenStream = program.parse().unwrap();
    let change = Move {
        into: if from == E2024 { E2021 } else { E2024 },
        edition_of: &|_| from,
        destructors: &Destructors::of([&program].into_iter()),
        escapes_lints: code.starts_with("macro_rules"),
    };
    let (code, doubts) = with_same_drops(&code.parse().unwrap(), &change, &mut Vec::new());
    (
        code.to_string().replace(' ', ""),
        doubts.iter().map(|it| it.has_destructor).collect(),
    )
}

#[test]
fn code_stays_as_written_where_no_drop_can_show() {
    for (code, program) in [
        (
            "fn f() { let a = 1; if let Some(x) = g().h() { x } else { g().len() } }",
            "",
        ),
        (
            "fn f() { if let Some(x) = self.next { 1 } else { 2 }; }",
            NOISY,
        ),
        ("fn f() { let a = 1; println!(\"{}\", g().h()) }", NOISY),
        ("fn f() { stringify!(if let A = g() {} else {}); }", NOISY),
    ] {
        for from in [E2021, E2024] {
            assert_eq!(moved(code, from, program), (code.replace(' ', ""), vec![]));
        }
    }
}

#[test]
fn braces_that_may_be_no_block_are_left_alone() {
    for body in [
        "trait $name: $($t)+ {}",
        "next!({ $($t)* }, { $name });",
        "next!(@step { $($t)* $($t)* } { a().b() });",
        "impl<$($t),*> A { m! {} m! {} }",
    ] {
        let code = format!("macro_rules! m {{ ($name:ident $($t:tt)*) => {{ {body} }} }}");
        assert_eq!(moved(&code, E2024, NOISY).0, code.replace(' ', ""));
    }
}

#[test]
fn a_macro_keeps_its_metavariables() {
    let rule = |body: &str| {
        format!("macro_rules! m {{ ($e:expr, $b:block, $($x:ident),*) => {{ {body} }} }}")
    };
    let (code, doubts) = moved(
        &rule("$(if let $x = $e.f($($x),*) $b else { $crate::g() };)*"),
        E2021,
        "RefCell",
    );
    let expected = rule("$(match $e.f($($x),*) { $x => $b _ => { $crate::g() } };)*");
    assert_eq!((code, doubts), (expected.replace(' ', ""), vec![]));
}

#[test]
fn what_cannot_be_rewritten_is_in_doubt() {
    for (code, expected) in [
        ("fn f() { g(unsafe { make().len() }, h()); }", vec![true]),
        ("fn f() { g(unsafe { other().len() }, h()); }", vec![false]),
        ("fn f() { g(unsafe { a.len() }, h()); }", vec![]),
        (
            "macro_rules! m { () => {{ let a = 1; other().len() }} }",
            vec![false],
        ),
        (
            "macro_rules! m { ($($p:pat)*) => { $(if let $p = f() {} else)* {} } }",
            vec![false],
        ),
    ] {
        assert_eq!(moved(code, E2021, NOISY).1, expected, "{code}");
    }
}
