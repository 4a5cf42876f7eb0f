//! Finds elements and values in XML, with errors that name them.

use std::str::FromStr;

use anyhow::{anyhow, Result};
use roxmltree::Node;

#[derive(Clone, Copy)]
pub struct Element<'a>(pub Node<'a, 'a>);

impl<'a> Element<'a> {
    /// The elements below this one at `path`, whose tags are joined by `/`.
    pub fn all(self, path: &str) -> impl Iterator<Item = Self> {
        let descend = |parents: Vec<Node<'a, 'a>>, tag| {
            let children = parents.iter().flat_map(Node::children);
            children.filter(|node| node.has_tag_name(tag)).collect()
        };
        let found = path.split('/').fold(vec![self.0], descend);
        found.into_iter().map(Self)
    }

    pub fn one(self, tag: &str) -> Result<Self> {
        let found = self.all(tag).next();
        found.ok_or_else(|| anyhow!("<{}> has no <{tag}>", self.tag()))
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.0.attribute(name)
    }

    pub fn required(self, name: &str) -> Result<&'a str> {
        let value = self.attribute(name);
        value.ok_or_else(|| anyhow!("<{}> has no {name}", self.tag()))
    }

    pub fn parsed<T: FromStr>(self, name: &str) -> Result<Option<T>> {
        self.attribute(name)
            .map(|text| self.parse(text))
            .transpose()
    }

    pub fn content<T: FromStr>(self) -> Result<T> {
        self.parse(self.0.text().unwrap_or_default())
    }

    fn parse<T: FromStr>(self, text: &str) -> Result<T> {
        let value = text.trim().parse();
        value.map_err(|_| anyhow!("{text:?} in <{}> is not a fit number", self.tag()))
    }

    fn tag(self) -> &'a str {
        self.0.tag_name().name()
    }
}
