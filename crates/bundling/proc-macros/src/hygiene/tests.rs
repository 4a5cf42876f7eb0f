use proc_macro2::TokenStream;
use quote::quote;
use syntax::tokens::{regroup, trees};

use super::*;

/// `body` as plain source, where each token after `@` is one macro's own.
fn plain(body: &str) -> Result<String> {
    fn marked(code: TokenStream, own: Span) -> TokenStream {
        let level = trees(&code);
        let kept = (0..level.len()).filter(|&at| !level.is_punct(at, '@'));
        let tokens = kept.map(|at| match level[at].clone() {
            TokenTree::Group(group) => regroup(&group, marked(group.stream(), own)),
            mut token => {
                let is_label = level.follows_punct(at, '\'');
                if level.follows_punct(at - usize::from(is_label), '@') {
                    token.set_span(own);
                }
                token
            }
        });
        tokens.collect()
    }
    let mut marks = Marks::default();
    let mark = marks.fresh(None);
    let body = marked(
        body.parse().unwrap(),
        marks.span_for(mark, cargo_metadata::Edition::E2021, 1),
    );
    let mut piece = Piece::Item(syn::parse2(quote!(fn f() { #body })).unwrap());
    keep_variables_apart(&mut piece, &marks, &|name| name == "show")?;
    let text = piece.to_token_stream().to_string().replace(' ', "");
    Ok(text["fnf(){".len()..text.len() - 1].to_owned())
}

#[test]
fn renames_only_what_would_capture() {
    for (body, expected) in [
        (
            "let x = 1; let @x = 2; x + @x",
            "let x = 1; let x_1 = 2; x + x_1",
        ),
        (
            "let x = 1; { let @x = x; @x }; x",
            "let x = 1; { let x = x; x }; x",
        ),
        ("let g = 1; @g(g)", "let g_1 = 1; g(g_1)"),
        ("let x_1 = 0; let @x = 1; x", "let x_1 = 0; let x_1_ = 1; x"),
        (
            "let P { @x } = p; P { @x, y: x }.x",
            "let P { x: x_1 } = p; P { x: x_1, y: x }.x",
        ),
        (
            "'a: loop { @'a: loop { break 'a } }",
            "'a: loop { 'a_1: loop { break 'a } }",
        ),
        (
            "match v { @None => None, @n => n }",
            "match v { None => None, n_1 => n }",
        ),
        (
            "if let @x = 1 { @x } else { x }",
            "if let x = 1 { x } else { x }",
        ),
        ("for @i in i { |@N| N + i }", "for i_2 in i { |N_1| N + i }"),
        (
            r#"let @x = 1; print!("{x}"); print!(@"{x}{y}", y = @x)"#,
            r#"let x_1 = 1; print!("{x}"); print!("{x_1}{y}", y = x_1)"#,
        ),
        (
            "let @n = 1; read!(n: u8); add!(@n => n.n)",
            "let n_1 = 1; read!(n: u8); add!(n_1 => n.n)",
        ),
    ] {
        assert_eq!(plain(body).unwrap(), expected.replace(' ', ""), "{body}");
    }
}

#[test]
fn refuses_where_an_unknown_macro_decides() {
    for body in [
        "let n = 1; read!(@n: u8); n",
        "macro_rules! m { () => { let @x = 1; x } }",
        "let @x = 1; show!(@x); x",
        "let @x = 1; m!(P { @x }); x",
        r#"let @x = 1; m!(@"{x}"); x"#,
    ] {
        assert!(plain(body).is_err(), "{body}");
    }
}
