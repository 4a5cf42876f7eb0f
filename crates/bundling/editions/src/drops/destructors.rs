//! What a program has that can tell when a value is dropped. Freeing memory cannot, so most
//! programs have nothing, and their code stays as written in any edition.

use std::collections::HashSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::Expr;
use syntax::tokens::{anywhere, for_each_level, names_in, stream_of, Shapes};

/// Types of std's whose guards any function may hand out.
const GUARDED: [&str; 3] = ["Mutex", "RefCell", "RwLock"];
/// Types of std's that act when dropped, and that count only if a function returns one.
const ACTING: [&str; 8] = [
    "BufWriter",
    "Drain",
    "LineWriter",
    "PeekMut",
    "Receiver",
    "Sender",
    "StdinLock",
    "SyncSender",
];
/// The methods that make those.
const MAKING: [&str; 4] = ["drain", "lock", "peek_mut", "splice"];

#[derive(Default)]
pub struct Destructors {
    has_drop_impl: bool,
    has_guards: bool,
    /// The types that implement `Drop` or hold one that does, and the functions that return one.
    makers: HashSet<String>,
}

impl Destructors {
    /// `items` are all of the program's, with each member of an impl as an item of its own.
    pub fn of<'t>(items: impl Iterator<Item = &'t TokenStream>) -> Self {
        let mut found = Self::default();
        // Each type with the names in its definition, and each function with those in its result.
        let mut declared: Vec<(String, Vec<String>)> = Vec::new();
        for item in items {
            for_each_level(item, &mut |level| {
                for at in 0..level.len() {
                    found.read_word(level, at, &mut declared);
                }
            });
        }
        while let Some(at) = declared
            .iter()
            .position(|(_, names)| names.iter().any(|name| found.makers.contains(name)))
        {
            found.makers.insert(declared.swap_remove(at).0);
        }
        found
    }

    fn read_word(
        &mut self,
        level: &[TokenTree],
        at: usize,
        declared: &mut Vec<(String, Vec<String>)>,
    ) {
        let Some(word) = level.ident(at).map(ToString::to_string) else {
            return;
        };
        let is_end = |&at: &usize| {
            level.is_punct(at, ';') || level.delimited(at, Delimiter::Brace).is_some()
        };
        let end = || (at..level.len()).find(is_end).unwrap_or(level.len() - 1);
        let name = || level.ident(at + 1).map(ToString::to_string);
        match word.as_str() {
            "Drop" if level.is_word(at + 1, "for") => {
                self.has_drop_impl = true;
                let mut path = (at + 2..level.len()).filter(|&at| !level.is_path_separator(at + 1));
                self.makers
                    .extend(path.find_map(|at| level.ident(at)).map(ToString::to_string));
            }
            "enum" | "struct" | "type" => {
                declared.extend(name().map(|name| (name, owned_names(&level[at + 1..=end()]))))
            }
            "fn" => {
                let arrow =
                    (at..end()).find(|&at| level.is_punct(at, '-') && level.is_punct(at + 1, '>'));
                let result = arrow
                    .map(|arrow| owned_names(&level[arrow + 2..end().max(arrow + 2)]))
                    .unwrap_or_default();
                self.has_guards |= result.iter().any(|name| ACTING.contains(&name.as_str()));
                declared.extend(name().map(|name| (name, result)));
            }
            word => self.has_guards |= GUARDED.contains(&word),
        }
    }

    /// Whether the program has a destructor of its own.
    pub fn has_custom(&self) -> bool {
        self.has_drop_impl
    }

    /// Whether it may show when the temporaries of `code` are dropped.
    pub fn may_show_in(&self, code: &TokenStream) -> bool {
        let acts = |level: &[TokenTree], at| {
            level
                .ident(at)
                .is_some_and(|word| ACTING.iter().chain(&MAKING).any(|it| word == it))
        };
        self.has_drop_impl || self.has_guards || anywhere(code, acts)
    }

    /// Whether it may show that a temporary is dropped before some variables, rather than after.
    /// Releasing a guard is no event that another release could come before.
    pub fn may_show_order_of(&self, temporary: &str) -> bool {
        self.has_drop_impl || temporary.contains("Writer")
    }

    /// Whether `code` names a type or function that gives a value with such a destructor.
    pub fn may_be_made_in(&self, code: &TokenStream) -> bool {
        names_in(code).iter().any(|name| self.makers.contains(name))
    }

    /// Whether, going by names, this value has a destructor of the program's.
    pub fn is_made_by(&self, value: &Expr) -> bool {
        let is_maker = |name: &syn::Ident| self.makers.contains(&name.to_string());
        match value {
            Expr::Call(syn::ExprCall { func: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. }) => self.is_made_by(inner),
            Expr::MethodCall(call) => is_maker(&call.method),
            Expr::Path(syn::ExprPath { path, .. }) | Expr::Struct(syn::ExprStruct { path, .. }) => {
                let mut names = path.segments.iter().rev().map(|segment| &segment.ident);
                let (last, owner) = (names.next(), names.next());
                // Of `Type::new`, the type says more than the function.
                owner
                    .filter(|it| it.to_string().starts_with(char::is_uppercase))
                    .or(last)
                    .is_some_and(is_maker)
            }
            _ => false,
        }
    }
}

/// The names in a type, unless it is a reference or a pointer, which drops nothing.
fn owned_names(ty: &[TokenTree]) -> Vec<String> {
    match ty.is_punct(0, '&') || ty.is_punct(0, '*') {
        true => Vec::new(),
        false => names_in(&stream_of(ty)),
    }
}
