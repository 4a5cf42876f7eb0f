//! Reads BAPCtools' `generators.yaml`, which is never run, for the settings that it would write
//! and the cases that it has yet to make.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::de::IgnoredAny;
use serde::Deserialize;

use super::settings::GroupYaml;
use super::yaml::{OtherKeys, Shape};

pub const FILE: &str = "generators/generators.yaml";
const CASE_KEYS: [&str; 6] = ["generate", "copy", "in", "ans", "out", "interaction"];

/// A case is a command, nothing, or a map. A folder is a map.
type Entries = BTreeMap<Option<String>, Option<Shape<IgnoredAny, Rule>>>;

/// What the file says of a folder or a case.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Rule {
    /// The entries of a list get numbers in front of their names.
    data: Option<Shape<Entries, Entries>>,
    include: Option<Vec<IgnoredAny>>,
    count: Option<Shape>,
    #[serde(rename = "test_group.yaml", alias = "testdata.yaml")]
    pub settings: Option<GroupYaml>,
    #[serde(flatten)]
    others: OtherKeys,
}

impl Rule {
    /// The rule for the folder that is called `name` inside this one.
    pub fn folder(&self, name: &str) -> Option<&Self> {
        let mut folders = self.folders();
        let found = folders.find(|(key, _)| self.key_of(name) == Some(*key));
        found.map(|(_, rule)| rule)
    }

    /// The keys of the entries that are not all there, if this folder holds these `cases` and
    /// `folders`.
    pub fn missing(&self, cases: &[String], folders: &[String]) -> Vec<&str> {
        let mut unclaimed = cases.iter().collect_vec();
        let mut missing = Vec::new();
        // A rule with a count claims every name that starts with its key, so it chooses last.
        let wanted = self
            .cases()
            .sorted_by_key(|(key, count)| (count.is_some(), !key.len()));
        for (key, count) in wanted {
            let is_its_own = |name: &&String| match (self.key_of(name), count) {
                (Some(rest), Some(_)) => rest.starts_with(key),
                (rest, _) => rest == Some(key),
            };
            for _ in 0..count.unwrap_or(1) {
                let Some(index) = unclaimed.iter().position(is_its_own) else {
                    missing.push(key);
                    break;
                };
                unclaimed.swap_remove(index);
            }
        }
        if unclaimed.len() < self.include.as_ref().map_or(0, Vec::len) {
            missing.push("include");
        }
        for (key, rule) in self.folders() {
            if !rule.is_empty() && !folders.iter().any(|it| self.key_of(it) == Some(key)) {
                missing.push(key);
            }
        }
        missing.into_iter().unique().collect()
    }

    fn is_empty(&self) -> bool {
        self.missing(&[], &[]).is_empty()
    }

    /// `name` without the number that a list would give it.
    fn key_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        if !matches!(self.data, Some(Shape::List(_))) {
            return Some(name);
        }
        let (number, key) = name.split_once('-').unwrap_or((name, ""));
        number.parse::<u32>().ok().map(|_| key)
    }

    /// Each case's key, and its count if it has one.
    fn cases(&self) -> impl Iterator<Item = (&str, Option<usize>)> {
        self.entries().filter_map(|(key, rule)| match rule {
            Some(rule) if rule.is_folder() => None,
            rule => Some((key, rule.and_then(Self::count))),
        })
    }

    fn folders(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.entries().filter_map(|(key, rule)| match rule {
            Some(rule) if rule.is_folder() => Some((key, rule)),
            _ => None,
        })
    }

    fn entries(&self) -> impl Iterator<Item = (&str, Option<&Self>)> {
        let maps = match &self.data {
            Some(Shape::List(maps)) => maps.as_slice(),
            Some(Shape::Map(map)) => std::slice::from_ref(map),
            _ => &[],
        };
        maps.iter().flatten().map(|(key, value)| {
            let rule = match value {
                Some(Shape::Map(rule)) => Some(rule),
                _ => None,
            };
            (key.as_deref().unwrap_or_default(), rule)
        })
    }

    fn is_folder(&self) -> bool {
        self.count.is_none() && !CASE_KEYS.iter().any(|key| self.others.contains_key(*key))
    }

    /// It is a number, a list, or a range such as `-4..=5`.
    fn count(&self) -> Option<usize> {
        let count = match self.count.as_ref()? {
            Shape::List(values) => Some(values.len()),
            Shape::Text(text) => match text.split_once("..=") {
                Some((first, last)) => {
                    let ends = first.parse::<i64>().ok().zip(last.parse().ok());
                    ends.map(|(first, last)| (first..=last).take(1 << 10).count())
                }
                None => text.parse().ok(),
            },
            Shape::Map(_) => None,
        };
        Some(count.unwrap_or(1))
    }
}

#[cfg(test)]
mod tests {
    use super::super::yaml::parse;
    use super::*;

    #[test]
    fn knows_which_entries_are_not_made_yet() {
        let counted = "data: [a: {count: 1..=2, generate: g}, a-big: g, '': {in: x}]";
        let nested = "data: [easy: {data: {1: g}}, none: {data: []}]";
        for (yaml, cases, folders, missing) in [
            ("data: {1: {in: x}, big: g, hand: }", "1 hand", "", "big"),
            (counted, "1-a-1 2-a-2 3-a-big 4", "", ""),
            (counted, "1-a-1 3-a-big 4", "", "a"),
            (counted, "1-a-1 2-a-2 a-big 4", "", "a-big"),
            (nested, "", "1-easy", ""),
            (nested, "", "", "easy"),
            ("include: [sample]", "", "", "include"),
            ("include: [sample]", "1", "", ""),
        ] {
            let names = |names: &str| names.split_whitespace().map_into().collect_vec();
            let rule: Rule = parse(yaml, "").unwrap();
            let found = rule.missing(&names(cases), &names(folders));
            assert_eq!(found.join(" "), missing, "{yaml} with {cases}");
        }
    }
}
