//! Typed values from a YAML map, with errors that name the file and the key.

use std::path::Path;
use std::time::Duration;

use anyhow::{anyhow, bail, Context, Error, Result};
use yaml_rust2::yaml::Hash;
use yaml_rust2::{Yaml, YamlLoader};

use crate::files;

#[derive(Clone, Debug, Default)]
pub struct Map {
    /// The file, and the keys that lead to this map.
    place: String,
    values: Hash,
}

impl Map {
    /// The map in a file, after `edit` has had its text. A file that is missing is empty.
    pub fn read(path: &Path, edit: impl Fn(String) -> String) -> Result<Self> {
        let text = edit(files::text(path)?.unwrap_or_default());
        Self::parse(&text, path.display().to_string())
    }

    pub fn parse(text: &str, place: String) -> Result<Self> {
        let documents = YamlLoader::load_from_str(text).context(place.clone())?;
        Self::new(documents.first(), place)
    }

    fn new(value: Option<&Yaml>, place: String) -> Result<Self> {
        let values = match value {
            Some(Yaml::Hash(values)) => values.clone(),
            None | Some(Yaml::Null | Yaml::BadValue) => Hash::new(),
            Some(_) => bail!("{place}: expected keys with values"),
        };
        Ok(Self { place, values })
    }

    /// Takes from `outer` the values of those `keys` that this map lacks.
    pub fn inherit(&mut self, outer: &Self, keys: &[&str]) {
        for &key in keys {
            if let (None, Some(value)) = (self.get(key), outer.get(key)) {
                self.values
                    .insert(Yaml::String(key.to_owned()), value.clone());
            }
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = String> + '_ {
        self.values.keys().filter_map(scalar)
    }

    /// A warning for each key that is not one of the words in `known`.
    pub fn unknown_keys<'a>(&'a self, known: &'a str) -> impl Iterator<Item = String> + 'a {
        self.keys()
            .filter(|key| !known.split_whitespace().any(|word| word == key))
            .map(|key| format!("{}: the unknown key {key:?} is ignored", self.place))
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn map(&self, key: &str) -> Result<Self> {
        Self::new(self.get(key), format!("{}: {key}", self.place))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        let text = |value| scalar(value).ok_or_else(|| self.error(key, "expected one value"));
        self.get(key).map(text).transpose()
    }

    /// The items of a list, or the words of a text.
    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        if let Some(Yaml::Array(items)) = self.get(key) {
            let words: Option<_> = items.iter().map(scalar).collect();
            return words.ok_or_else(|| self.error(key, "expected a list of words"));
        }
        let text = self.text(key)?.unwrap_or_default();
        Ok(text.split_whitespace().map(str::to_owned).collect())
    }

    pub fn numbers(&self, key: &str) -> Result<Vec<f64>> {
        let number = |word: &String| {
            let number = word.parse().ok().filter(|number: &f64| !number.is_nan());
            number.ok_or_else(|| self.error(key, format!("{word:?} is not a number")))
        };
        self.words(key)?.iter().map(number).collect()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        match self.numbers(key)?[..] {
            [] => Ok(None),
            [number] if number.is_finite() => Ok(Some(number)),
            _ => Err(self.error(key, "expected one number")),
        }
    }

    /// A number that is at least 1.
    pub fn size(&self, key: &str) -> Result<Option<f64>> {
        match self.number(key)? {
            Some(size) if size < 1.0 => Err(self.error(key, "expected at least 1")),
            size => Ok(size),
        }
    }

    pub fn seconds(&self, key: &str) -> Result<Option<Duration>> {
        let seconds = self.number(key)?.map(files::seconds).transpose();
        seconds.map_err(|error| self.error(key, error))
    }

    pub fn error(&self, key: &str, fault: impl std::fmt::Display) -> Error {
        anyhow!("{}: {key}: {fault}", self.place)
    }

    fn get(&self, key: &str) -> Option<&Yaml> {
        let value = self.values.get(&Yaml::String(key.to_owned()));
        value.filter(|value| !value.is_null())
    }
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}
