//! Turns items into text. Every layout writes the very tokens that it is given and chooses only the
//! white space between them, and the text is then read back to check that.

mod atoms;
mod comments;
mod explicit;
mod layout;

pub use comments::{line_comment, Comment, Comments};

use std::collections::HashSet;

use anyhow::{Context, Result};
use proc_macro2::{Span, TokenStream, TokenTree};

use self::atoms::{Atom, Class, Reader};
use self::explicit::with_explicit_groups;
use self::layout::{place_like, written, Spacing};
use crate::tokens::flat_trees;

/// `depth` indents the text as if it were inside that many modules.
pub enum Layout<'a> {
    /// The author's own, and with `comments` also the author's comments and blank lines.
    AsWritten {
        depth: usize,
        comments: Option<&'a mut Comments>,
    },
    /// prettyplease's, for code with no layout of its own, such as a macro's output.
    Formatted {
        depth: usize,
    },
    Minified,
}

/// Some whole lines.
#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// For each line, the line of the author's file that it shows. Empty unless it is as written.
    pub source_lines: Vec<Option<usize>>,
}

/// Prints items, or a module's inner attributes, as whole lines.
///
/// The arguments of the `stringifying` macros keep their spacing in every layout.
pub fn print(code: TokenStream, layout: Layout, stringifying: &HashSet<String>) -> Result<Printed> {
    if code.is_empty() {
        return Ok(Printed::default());
    }
    let code = with_explicit_groups(code)?;
    let is_as_written = matches!(layout, Layout::AsWritten { .. });
    let reader = Reader {
        may_stringify: &|name| stringifying.contains(name),
        ..Reader::UNPLACED
    };
    let (atoms, spacing) = match layout {
        Layout::AsWritten { depth, comments } => {
            let home = home_of(&code);
            let is_placed = &|span| home.join(span).is_some();
            let mut atoms = Reader {
                is_placed,
                ..reader
            }
            .atoms_of(&code);
            let keeps_blank_lines = comments.is_some();
            if let Some(comments) = comments {
                atoms = comments.mixed_into(atoms);
            }
            (
                atoms,
                Spacing::Placed {
                    depth,
                    keeps_blank_lines,
                },
            )
        }
        Layout::Formatted { depth } => {
            let mut atoms = reader.atoms_of(&code);
            place_like(&mut atoms, formatted(code).unwrap_or_default());
            (
                atoms,
                Spacing::Placed {
                    depth,
                    keeps_blank_lines: false,
                },
            )
        }
        Layout::Minified => (reader.atoms_of(&code), Spacing::Squeezed),
    };
    let mut texts = [spacing, Spacing::Spread]
        .into_iter()
        .map(|spacing| written(&atoms, spacing));
    let mut printed = texts
        .find(|it| reads_back_as(&it.text, &atoms))
        .context("its text would not read back as the same tokens")?;
    if !is_as_written {
        printed.source_lines.clear();
    }
    Ok(printed)
}

/// A span in the file where `code` was written. Included code and rewritten parts lie elsewhere.
fn home_of(code: &TokenStream) -> Span {
    let level = flat_trees(code);
    let mut words = level
        .iter()
        .filter(|tree| matches!(tree, TokenTree::Ident(_)))
        .map(TokenTree::span);
    words
        .find(|span| span.start() < span.end())
        .unwrap_or_else(Span::call_site)
}

fn formatted(code: TokenStream) -> Option<Vec<Atom>> {
    let text = prettyplease::unparse(&syn::parse2(code).ok()?);
    Some(Reader::PLACED.atoms_of(&text.parse().ok()?))
}

fn reads_back_as(text: &str, atoms: &[Atom]) -> bool {
    let expected = atoms.iter().filter(|atom| atom.class != Class::Comment);
    text.parse().is_ok_and(|code| {
        let found = Reader::UNPLACED.atoms_of(&code);
        found
            .iter()
            .map(|atom| &atom.text)
            .eq(expected.map(|atom| &atom.text))
    })
}

#[cfg(test)]
mod tests {
    use proc_macro2::{Delimiter, Group};
    use quote::{quote, ToTokens};

    use super::*;

    /// The item as loading leaves it, having been through syn.
    fn item(source: &str) -> TokenStream {
        syn::parse_str::<syn::File>(source)
            .unwrap()
            .into_token_stream()
    }

    fn printed(code: TokenStream, layout: Layout) -> String {
        print(code, layout, &["stringify".to_owned()].into())
            .unwrap()
            .text
    }

    #[test]
    fn no_layout_changes_what_prettyplease_would() {
        for (body, squeezed) in [
            (
                "thread_local!(static X: u8 = 0);",
                "thread_local!(static X:u8=0);",
            ),
            (
                "vec![1,]; dbg!(a, b,); matches!(a, b,);",
                "vec![1,];dbg!(a,b,);matches!(a,b,);",
            ),
            ("1. ..2.; 1. .max(t.0.1.2)", "1. ..2.;1. .max(t.0.1.2)"),
            ("a / *b < -c & &d; || &&e", "a/ *b< -c& &d;||&&e"),
            (
                "m!(r #x # \"s\" b 'c' 'l 'm = > < <); <A<B<C>>>::f",
                "m!(r #x # \"s\" b 'c' 'l 'm= >< <);<A<B<C>>>::f",
            ),
            ("match x { _ => { 1 } }", "match x{_=>{1}}"),
        ] {
            let code = item(&format!("fn f() {{ {body} }}"));
            assert_eq!(
                printed(code.clone(), Layout::Minified),
                format!("fn f(){{{squeezed}}}\n")
            );
            for layout in [
                Layout::Formatted { depth: 1 },
                Layout::AsWritten {
                    depth: 0,
                    comments: None,
                },
            ] {
                let again = printed(item(&printed(code.clone(), layout)), Layout::Minified);
                assert_eq!(again, format!("fn f(){{{squeezed}}}\n"));
            }
        }
    }

    #[test]
    fn a_text_that_would_read_differently_is_spread_out() {
        let text = printed(item("m!(0 . $x);"), Layout::Minified);
        assert_eq!(text, "m ! ( 0 . $ x ) ;\n");
    }

    #[test]
    fn stringify_keeps_its_spacing_when_minified() {
        let text = printed(
            item("const A: &str = stringify!(a+b  - c);"),
            Layout::Minified,
        );
        assert_eq!(text, "const A:&str=stringify!(a+b - c);\n");
    }

    #[test]
    fn fragments_get_the_parentheses_that_they_need() {
        let [sum, ty] =
            [quote!(1 + 2), quote!(dyn A + B)].map(|it| Group::new(Delimiter::None, it));
        let text = printed(
            quote!(fn f(a: &#ty) { g(#sum, #sum * 3); }),
            Layout::Formatted { depth: 1 },
        );
        assert_eq!(
            text,
            "    fn f(a: &(dyn A + B)) {\n        g(1 + 2, (1 + 2) * 3);\n    }\n"
        );
    }

    #[test]
    fn the_authors_layout_survives_with_or_without_comments() {
        let source = "/// Doc.\nfn f() { // why\n  m!(a+b, /* c /* d */ */ \"x // y\n z\");\n\n  // last\n}\n";
        let comments = Some(&mut Comments::of(source));
        assert_eq!(
            printed(item(source), Layout::AsWritten { depth: 0, comments }),
            source
        );
        let bare = printed(
            item(source),
            Layout::AsWritten {
                depth: 1,
                comments: None,
            },
        );
        assert_eq!(
            bare,
            "    /// Doc.\n    fn f() {\n      m!(a+b, \"x // y\n z\");\n    }\n"
        );
    }
}
