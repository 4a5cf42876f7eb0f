//! Expands the attribute and derive macros on one item, in rustc's order.
//!
//! `#[cfg_attr(condition, a_macro)]` with a condition left for the judge gives the item in both forms.

use anyhow::{ensure, Context, Result};
use proc_macro2::{Ident, TokenStream, TokenTree};
use proc_macros::Form;
use quote::{quote, ToTokens};
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syntax::tokens::{
    anywhere, flat_trees, name_of, names_in, regroup, split_at_commas, stream_of, trees, Shapes,
};

use super::expander::{Expander, Procedure};
use crate::load::disabled::RemoveDisabled;
use crate::paths::Path;

/// An attribute's contents, and all of its tokens.
type Attribute = (Vec<TokenTree>, TokenStream);

impl<'x> Expander<'x, '_> {
    /// What `item` becomes, without its own `#[cfg]`s; `None` if it has no procedural macro.
    pub fn expand_attributes(&mut self, item: &TokenStream) -> Result<Option<TokenStream>> {
        let (mut attributes, rest) = split_attributes(item);
        attributes.retain(|(contents, _)| !contents.is_word(0, "cfg"));
        let with = |attributes: &[Attribute]| {
            let written = attributes.iter().map(|(_, tokens)| tokens);
            quote!(#(#written)* #rest)
        };
        let mut derived = TokenStream::new();
        let mut helpers = Vec::new();
        let mut has_derived = false;
        for at in 0..attributes.len() {
            let contents = attributes[at].0.clone();
            let (before, after) = (&attributes[..at], &attributes[at + 1..]);
            if contents.is_word(0, "derive") {
                let (procedures, others) = self.split_derive(&contents)?;
                let seen = before.iter().filter(|(it, _)| !it.is_word(0, "derive"));
                let seen = with(&seen.chain(after).cloned().collect::<Vec<_>>());
                for (procedure, name) in procedures {
                    self.move_to(&name);
                    derived.extend(self.run(
                        procedure,
                        &name,
                        TokenStream::new(),
                        derive_input(&seen, &procedure.1.helpers)?,
                    )?);
                    helpers.extend(&procedure.1.helpers);
                    has_derived = true;
                    attributes[at].1 = if others.is_empty() {
                        TokenStream::new()
                    } else {
                        quote!(#[derive(#(#others),*)])
                    };
                }
            } else if self.is_procedural(&contents)? {
                // The item comes back for the rest once the derives above have been taken off.
                if has_derived {
                    break;
                }
                let (before, after) = (before.to_vec(), after.to_vec());
                if let Some((condition, inner)) = split_cfg_attr(&contents) {
                    let inner = inner.into_iter().map(|it| (Vec::new(), quote!(#[#(#it)*])));
                    let on = with(&[before.clone(), inner.collect(), after.clone()].concat());
                    let off = with(&[before, after].concat());
                    return Ok(Some(
                        quote!(#[cfg(#condition)] #on #[cfg(not(#condition))] #off),
                    ));
                }
                let follows_derive = before.iter().any(|(it, _)| it.is_word(0, "derive"));
                let input = with(&[before, after].concat());
                return self
                    .run_attribute(&contents, input, follows_derive)
                    .map(Some);
            }
        }
        if !has_derived {
            return Ok(None);
        }
        let item = without_helpers(&with(&attributes), &helpers);
        Ok(Some(quote!(#item #derived)))
    }

    fn run_attribute(
        &mut self,
        contents: &[TokenTree],
        input: TokenStream,
        follows_derive: bool,
    ) -> Result<TokenStream> {
        let (procedure, name) = self
            .named_by(contents, Form::Attribute)?
            .context("no macro")?;
        let options = contents.group(contents.len() - 1).map(|it| it.stream());
        let output = self.run(procedure, &name, options.unwrap_or_default(), input.clone())?;
        // rustc derives from the item as it was before the attribute, and plain source cannot.
        ensure!(
            !follows_derive || Parts::of(&input).survive_in(&Parts::of(&output)),
            "`{name}` changes the fields of an item after a `derive` above it has read them"
        );
        Ok(output)
    }

    fn is_procedural(&self, attribute: &[TokenTree]) -> Result<bool> {
        if let Some((_, inner)) = split_cfg_attr(attribute) {
            return inner
                .iter()
                .try_fold(false, |any, it| Ok(any || self.is_procedural(it)?));
        }
        Ok(if attribute.is_word(0, "derive") {
            !self.split_derive(attribute)?.0.is_empty()
        } else {
            self.named_by(attribute, Form::Attribute)?.is_some()
        })
    }

    /// The procedural macros in `derive(..)`, and the paths of the others.
    fn split_derive(&self, attribute: &[TokenTree]) -> Result<(Vec<Named<'x>>, Vec<TokenStream>)> {
        let list = attribute.group(1).map(|it| it.stream()).unwrap_or_default();
        let (mut procedures, mut others) = (Vec::new(), Vec::new());
        for path in split_at_commas(&list) {
            match self.named_by(&path, Form::Derive)? {
                Some(found) => procedures.push(found),
                None => others.push(stream_of(&path)),
            }
        }
        Ok((procedures, others))
    }

    /// The macro whose path `tokens` start with.
    fn named_by(&self, tokens: &[TokenTree], form: Form) -> Result<Option<Named<'x>>> {
        let is_in_path = |&at: &usize| tokens.ident(at).is_some() || tokens.is_punct(at, ':');
        let positions = (0..tokens.len()).take_while(is_in_path);
        let words: Vec<_> = positions.filter_map(|at| tokens.ident(at)).collect();
        let path = Path {
            is_global: tokens.is_path_separator(0),
            segments: words.iter().copied().map(name_of).collect(),
        };
        Ok(self
            .procedure(&path, form)?
            .zip(words.last().copied().cloned()))
    }
}

/// A macro, and the word that calls it.
type Named<'x> = (Procedure<'x>, Ident);

fn split_attributes(item: &TokenStream) -> (Vec<Attribute>, TokenStream) {
    let level = trees(item);
    let mut attributes = Vec::new();
    let mut at = 0;
    while let Some(brackets) = level.attribute(at) {
        let contents = level.group(brackets).map(|it| flat_trees(&it.stream()));
        attributes.push((
            contents.unwrap_or_default(),
            stream_of(&level[at..=brackets]),
        ));
        at = brackets + 1;
    }
    (attributes, stream_of(&level[at..]))
}

fn split_cfg_attr(attribute: &[TokenTree]) -> Option<(TokenStream, Vec<Vec<TokenTree>>)> {
    let arguments = attribute
        .group(1)
        .filter(|_| attribute.is_word(0, "cfg_attr"))?;
    let mut arguments = split_at_commas(&arguments.stream()).into_iter();
    Some((stream_of(&arguments.next()?), arguments.collect()))
}

/// A derive sees only the fields that are switched on.
fn derive_input(item: &TokenStream, helpers: &[String]) -> Result<TokenStream> {
    let mut item: syn::Item = syn::parse2(item.clone())?;
    RemoveDisabled.visit_item_mut(&mut item);
    let input = item.into_token_stream();
    let is_condition = |level: &[TokenTree], at| {
        let contents = level.attribute(at).and_then(|at| level.group(at));
        let words = contents
            .map(|it| names_in(&it.stream()))
            .unwrap_or_default();
        match words.first().map(String::as_str) {
            Some("cfg_attr") => words.iter().any(|it| helpers.contains(it)),
            first => first == Some("cfg"),
        }
    };
    ensure!(
        !anywhere(&input, is_condition),
        "what this procedural macro derives depends on a `cfg` that is the judge's to decide"
    );
    Ok(input)
}

fn without_helpers(code: &TokenStream, helpers: &[&String]) -> TokenStream {
    let level = trees(code);
    let is_helper = |at: usize| {
        let contents = level.attribute(at).and_then(|at| level.group(at));
        let contents = contents
            .map(|it| flat_trees(&it.stream()))
            .unwrap_or_default();
        helpers.iter().any(|name| contents.is_word(0, name)) && !contents.is_path_separator(1)
    };
    let kept = (0..level.len()).filter(|&at| !is_helper(at) && (at == 0 || !is_helper(at - 1)));
    let stripped = kept.map(|at| match &level[at] {
        TokenTree::Group(group) => regroup(group, without_helpers(&group.stream(), helpers)),
        other => other.clone(),
    });
    stripped.collect()
}

/// For each type in some items, its name and then those of its variants and fields.
#[derive(Default)]
struct Parts(Vec<Vec<String>>);

impl Parts {
    fn of(items: &TokenStream) -> Self {
        let mut parts = Self::default();
        let file = syn::parse2::<syn::File>(items.clone());
        for item in file.iter().flat_map(|it| &it.items) {
            if let Ok(definition) = syn::parse2::<syn::DeriveInput>(item.to_token_stream()) {
                parts.0.push(vec![name_of(&definition.ident)]);
                parts.visit_data(&definition.data);
            }
        }
        parts
    }

    fn survive_in(&self, other: &Self) -> bool {
        self.0.iter().all(|it| other.0.contains(it))
    }

    fn add(&mut self, name: Option<&Ident>) {
        if let Some(last) = self.0.last_mut() {
            last.push(name.map(name_of).unwrap_or_default());
        }
    }
}

impl Visit<'_> for Parts {
    fn visit_variant(&mut self, variant: &syn::Variant) {
        self.add(Some(&variant.ident));
        self.visit_fields(&variant.fields);
    }

    fn visit_field(&mut self, field: &syn::Field) {
        self.add(field.ident.as_ref());
    }
}
