//! Lists the macros that a procedural macro crate defines, which all stand in its root file.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::{quote, ToTokens};
use syn::{Attribute, Item, ItemFn};
use syntax::macro_rules::Rules;
use syntax::tokens::{ident_of, name_of, names_in};

/// How many `macro_rules!` calls deep a definition is looked for.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Function,
    Attribute,
    Derive,
}

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub form: Form,
    /// The attributes that a derive reads, which mean nothing once it has run.
    pub helpers: Vec<String>,
    function: Ident,
    conditions: TokenStream,
}

impl Entry {
    /// The entries in this root file; none if it cannot be read, which cargo will then report.
    pub fn all_in(source: &str) -> Vec<Self> {
        let mut finder = Finder::default();
        if let Ok(file) = syn::parse_file(source) {
            finder.search(file.items, &[], 0);
        }
        finder.entries
    }

    /// What stands for it among the program's names. All its calls are expanded, so only an import
    /// inside a function takes this into a bundle.
    pub fn stand_in(&self) -> TokenStream {
        let name = ident_of(&self.name);
        let complaint = "a call of this procedural macro escaped the bundler";
        quote!(#[macro_export] macro_rules! #name { ($($t:tt)*) => { compile_error!(#complaint) } })
    }

    /// The driver's match arm for it.
    pub(super) fn arm(&self) -> TokenStream {
        let (name, function, conditions) = (&self.name, &self.function, &self.conditions);
        let options = if self.form == Form::Attribute {
            quote!(options,)
        } else {
            quote!()
        };
        quote!(#conditions #name => crate::#function(#options input),)
    }

    fn of(function: &ItemFn, outer: &[Attribute]) -> Option<Self> {
        let mut words = function.attrs.iter().find_map(|attribute| {
            let words = names_in(&attribute.meta.to_token_stream());
            let defines = words.first().is_some_and(|it| it.starts_with("proc_macro"));
            if defines {
                Some(words.into_iter())
            } else {
                None
            }
        })?;
        let own_name = name_of(&function.sig.ident);
        let (form, name) = match words.next()?.as_str() {
            "proc_macro" => (Form::Function, own_name),
            "proc_macro_attribute" => (Form::Attribute, own_name),
            "proc_macro_derive" => (Form::Derive, words.next()?),
            _ => return None,
        };
        let attributes = outer.iter().chain(&function.attrs);
        let conditions = attributes.filter(|it| it.path().is_ident("cfg"));
        Some(Self {
            name,
            form,
            helpers: words.skip(1).collect(),
            function: function.sig.ident.clone(),
            conditions: quote!(#(#conditions)*),
        })
    }
}

#[derive(Default)]
struct Finder {
    entries: Vec<Entry>,
    /// A crate with many derives often writes their functions with one of these.
    declarative: HashMap<Ident, Rules>,
}

impl Finder {
    fn search(&mut self, items: Vec<Item>, outer: &[Attribute], depth: usize) {
        for item in items {
            match item {
                Item::Fn(function) => self.entries.extend(Entry::of(&function, outer)),
                Item::Macro(it) => match it.ident {
                    Some(name) => drop(self.declarative.insert(name, Rules::parse(&it.mac.tokens))),
                    None if depth < MAX_DEPTH => {
                        let generated = self.generated_by(&it.mac).unwrap_or_default();
                        self.search(generated, &[outer, &it.attrs].concat(), depth + 1);
                    }
                    None => {}
                },
                _ => {}
            }
        }
    }

    fn generated_by(&self, call: &syn::Macro) -> Option<Vec<Item>> {
        let rules = self.declarative.get(call.path.get_ident()?)?;
        let expanded = rules.expand(&call.tokens, &ident_of("crate"))?;
        Some(syn::parse2::<syn::File>(expanded.tokens).ok()?.items)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_form_even_when_a_macro_writes_it() {
        let entries = Entry::all_in(
            "/// proc_macro\n#[proc_macro] pub fn r#try() {} fn helper() {}
             #[inline] #[proc_macro_attribute] pub fn wrap() {}
             macro_rules! derive { ($t:ident, $f:ident $(, $h:ident)*) => {
                 #[proc_macro_derive($t, attributes($($h),*))] pub fn $f() {}
             } }
             #[cfg(unix)] derive!(Show, show, skip, rename);",
        );
        let found: Vec<_> = entries.iter().map(|it| (&*it.name, it.form)).collect();
        let forms = [Form::Function, Form::Attribute, Form::Derive];
        assert!(found
            .into_iter()
            .eq(["try", "wrap", "Show"].into_iter().zip(forms)));
        assert_eq!(entries[2].helpers, ["skip", "rename"]);
        let arm = quote!(#[cfg(unix)] "Show" => crate::show(input),);
        assert_eq!(entries[2].arm().to_string(), arm.to_string());
    }
}
