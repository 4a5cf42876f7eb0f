//! Writes a call as source for the driver, with its tokens on their own lines and spaced as they
//! were, since a macro can see both.

use std::fmt::Write;

use itertools::Itertools;
use proc_macro2::{Delimiter, LineColumn, Spacing, Span, TokenStream, TokenTree};
use syntax::visible_impl;

use super::Invocation;

pub struct Request {
    pub text: String,
    /// The span of each visible token, in the order in which the driver numbers them.
    pub spans: Vec<Span>,
}

impl Request {
    pub fn of(call: &Invocation) -> Self {
        let mut writer = Writer {
            line: call.line,
            ..Writer::default()
        };
        for code in [&call.options, &call.input] {
            writer.text += " [";
            writer.write(&visible_impl::restore(code));
            writer.text += "]";
        }
        let (name, code, fragments) = (call.name, writer.text, writer.fragments);
        let margin = "\n".repeat(call.line.saturating_sub(1));
        // Only a `macro_rules!` can make the invisible groups that rustc's parser honours.
        let text = if fragments.is_empty() {
            format!("{margin}::driver::__xtask! {{ expand {name:?} [] {code} }}")
        } else {
            let numbered = fragments.iter().enumerate();
            let pattern = numbered
                .map(|(at, (kind, _))| format!("($f{at}:{kind})"))
                .join("");
            let passed = (0..fragments.len()).map(|at| format!("($f{at})")).join("");
            let given = fragments
                .iter()
                .map(|(_, text)| format!("({text})"))
                .join("");
            format!(
                "macro_rules! with {{ ({pattern} $($code:tt)*) => {{ \
                 ::driver::__xtask! {{ expand {name:?} [{passed}] $($code)* }} }} }} \
                 {margin}with! {{ {given} {code} }}"
            )
        };
        let spans = writer.spans;
        Self { text, spans }
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    line: usize,
    /// Where the last token ended in its own source.
    end: Option<LineColumn>,
    /// The spacing of the last token, if it is punctuation.
    spacing: Option<Spacing>,
    spans: Vec<Span>,
    /// Each fragment's specifier and text.
    fragments: Vec<(&'static str, String)>,
    is_in_fragment: bool,
}

impl Writer {
    fn write(&mut self, code: &TokenStream) {
        for tree in code.clone() {
            match &tree {
                TokenTree::Group(group) => match group.delimiter() {
                    Delimiter::None => self.write_fragment(&group.stream()),
                    Delimiter::Parenthesis => {
                        self.write_group("(", &group.stream(), ")", group.span())
                    }
                    Delimiter::Bracket => self.write_group("[", &group.stream(), "]", group.span()),
                    Delimiter::Brace => self.write_group("{", &group.stream(), "}", group.span()),
                },
                leaf => {
                    let spacing = match leaf {
                        TokenTree::Punct(punct) => Some(punct.spacing()),
                        _ => None,
                    };
                    self.spans.push(leaf.span());
                    self.put(
                        &leaf.to_string(),
                        leaf.span().start(),
                        leaf.span().end(),
                        spacing,
                    );
                }
            }
        }
    }

    fn write_group(&mut self, open: &str, contents: &TokenStream, close: &str, span: Span) {
        let (start, end) = (span.start(), span.end());
        let beside = |place: LineColumn, step| LineColumn {
            column: place.column.saturating_add_signed(step),
            ..place
        };
        self.spans.push(span);
        self.put(open, start, beside(start, 1), None);
        self.write(contents);
        self.put(close, beside(end, -1), end, None);
    }

    fn write_fragment(&mut self, contents: &TokenStream) {
        use syn::parse::Parser;
        let kind = match syn::parse2::<syn::Expr>(contents.clone()) {
            Ok(syn::Expr::Infer(_)) => Some("ty"),
            // A fragment cannot hold another, so there parentheses have to do.
            Ok(_) if self.is_in_fragment && super::fragments::needs_parentheses(contents) => {
                return self.write_group("(", contents, ")", Span::call_site());
            }
            Ok(_) => Some("expr"),
            _ if syn::parse2::<syn::Type>(contents.clone()).is_ok() => Some("ty"),
            _ if syn::Pat::parse_multi.parse2(contents.clone()).is_ok() => Some("pat"),
            _ => None,
        };
        let Some(kind) = kind.filter(|_| !self.is_in_fragment) else {
            return self.write(contents);
        };
        let outside = std::mem::take(&mut self.text);
        self.is_in_fragment = true;
        self.write(contents);
        self.is_in_fragment = false;
        let inside = std::mem::replace(&mut self.text, outside);
        let _ = write!(self.text, " __xtask_fragment_{} ", self.fragments.len());
        self.fragments.push((kind, inside));
    }

    fn put(&mut self, token: &str, start: LineColumn, end: LineColumn, spacing: Option<Spacing>) {
        let is_close = match self.spacing {
            Some(Spacing::Joint) => true,
            Some(Spacing::Alone) if spacing.is_some() && token != "'" => false,
            _ => self.end == Some(start) && start != end,
        };
        if !is_close {
            let breaks = start.line.saturating_sub(self.line);
            self.text += &if breaks > 0 {
                "\n".repeat(breaks)
            } else {
                " ".to_owned()
            };
            self.line += breaks;
        }
        self.text += token;
        self.line += token.matches('\n').count();
        (self.end, self.spacing) = (Some(end), spacing);
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::Group;
    use quote::quote;

    use super::*;

    fn written(code: &TokenStream) -> Writer {
        let mut writer = Writer {
            line: 1,
            ..Writer::default()
        };
        writer.write(code);
        writer
    }

    #[test]
    fn keeps_lines_and_spacing() {
        let source = "a+b - -c::<&'x T>(1. ..2, [ d ])\n\n{e}";
        let writer = written(&source.parse().unwrap());
        assert_eq!(writer.text.trim_start(), source);
    }

    #[test]
    fn sets_fragments_aside_by_kind() {
        let fragment = |code: &str| Group::new(Delimiter::None, code.parse().unwrap());
        let (sum, list) = (fragment("1+2"), fragment("Vec<u8>"));
        let product = Group::new(Delimiter::None, quote!(#sum * 3));
        let writer = written(&quote!(#product, #list));
        let squeezed = |text: &String| text.replace(' ', "");
        assert_eq!(
            squeezed(&writer.text),
            "__xtask_fragment_0,__xtask_fragment_1"
        );
        let fragments = writer
            .fragments
            .iter()
            .map(|(kind, text)| format!("{kind} {}", squeezed(text)));
        assert_eq!(fragments.collect_vec(), ["expr (1+2)*3", "ty Vec<u8>"]);
    }
}
