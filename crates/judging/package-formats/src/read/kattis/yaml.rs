//! Reads YAML into serde's types, and has the values that the format lets people write in several ways.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use anyhow::{anyhow, bail, ensure, Error, Result};
use itertools::Itertools;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, DeserializeOwned, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::NonFiniteFloatPolicy;

use crate::read::files;

const MAX_DEPTH: usize = 64;
/// What aliases stand for counts too.
const MAX_VALUES: usize = 250_000;

/// The keys of a map that no field has taken.
pub type OtherKeys = BTreeMap<String, IgnoredAny>;

/// The value of the file `name`, whose text this is. An empty file gives the default.
pub fn parse<T: DeserializeOwned + Default>(text: &str, name: &str) -> Result<T> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_nodes: MAX_VALUES,
            enforce_alias_anchor_ratio: false,
        },
        strict_booleans: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    match serde_saphyr::from_str_with_options::<Option<T>>(text, options) {
        Ok(value) => Ok(value.unwrap_or_default()),
        Err(error) if error.budget_breach().is_some() => bail!(
            "{name}: it has over {MAX_VALUES} values, with what its aliases stand for, or is \
             nested more than {MAX_DEPTH} deep"
        ),
        Err(error) => {
            let line = error.location().and_then(|place| {
                let line = text.lines().nth((place.line() as usize).checked_sub(1)?)?;
                Some(format!(
                    ": {}",
                    runner::text::quoted(line.trim().as_bytes())
                ))
            });
            bail!("{name}: {error}{}", line.unwrap_or_default())
        }
    }
}

/// The keys of `others` that are not among the words in `known`.
pub fn unknown_keys<'a>(others: &'a OtherKeys, known: &'a str) -> impl Iterator<Item = &'a str> {
    let keys = others.keys().map(String::as_str);
    keys.filter(|key| !known.split_whitespace().contains(key))
}

/// One value, a list of `L`, or the map `M`.
#[derive(Clone, Debug)]
pub enum Shape<L = IgnoredAny, M = IgnoredAny> {
    Text(String),
    List(Vec<L>),
    Map(M),
}

// An untagged enum would hide what is wrong inside a list or a map, and where.
impl<'de, L: Deserialize<'de>, M: Deserialize<'de>> Deserialize<'de> for Shape<L, M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor(PhantomData))
    }
}

struct ShapeVisitor<L, M>(PhantomData<(L, M)>);

impl<'de, L: Deserialize<'de>, M: Deserialize<'de>> Visitor<'de> for ShapeVisitor<L, M> {
    type Value = Shape<L, M>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Shape::Text(text.to_owned()))
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<Self::Value, E> {
        Ok(Shape::Text(truth.to_string()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Shape::Text(number.to_string()))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Shape::Text(number.to_string()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Shape::Text(format!("{number:?}")))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        M::deserialize(MapAccessDeserializer::new(entries)).map(Shape::Map)
    }
}

/// One value as text, though it may look like a number or a truth.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Shape")]
pub struct Text(pub String);

impl TryFrom<Shape> for Text {
    type Error = Error;

    fn try_from(shape: Shape) -> Result<Self> {
        match shape {
            Shape::Text(text) => Ok(Self(text)),
            _ => bail!("expected one value"),
        }
    }
}

/// The items of a list, or the words of a text.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Shape<String>")]
pub struct Words(pub Vec<String>);

impl<M> TryFrom<Shape<String, M>> for Words {
    type Error = Error;

    fn try_from(shape: Shape<String, M>) -> Result<Self> {
        match shape {
            Shape::Text(text) => Ok(Self(text.split_whitespace().map_into().collect())),
            Shape::List(words) => Ok(Self(words)),
            Shape::Map(_) => bail!("expected a list of words"),
        }
    }
}

/// The words of a key that may be absent.
pub fn words(words: &Option<Words>) -> &[String] {
    words.as_ref().map_or(&[], |words| &words.0)
}

/// A finite number.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Text")]
pub struct Number(pub f64);

impl TryFrom<Text> for Number {
    type Error = Error;

    fn try_from(Text(text): Text) -> Result<Self> {
        match text.trim().parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Self(number)),
            _ => bail!("{text:?} is not a number"),
        }
    }
}

/// A number that is at least 1.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Number")]
pub struct Size(pub f64);

impl TryFrom<Number> for Size {
    type Error = Error;

    fn try_from(Number(size): Number) -> Result<Self> {
        ensure!((1.0..=1e9).contains(&size), "expected 1 to 10^9");
        Ok(Self(size))
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Number")]
pub struct Seconds(pub Duration);

impl TryFrom<Number> for Seconds {
    type Error = Error;

    fn try_from(Number(seconds): Number) -> Result<Self> {
        files::seconds(seconds).map(Self)
    }
}

/// A least and a greatest number, which may be infinite. One number stands for both.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Shape<Text>")]
pub struct Range(pub f64, pub f64);

impl TryFrom<Shape<Text>> for Range {
    type Error = Error;

    fn try_from(shape: Shape<Text>) -> Result<Self> {
        let text = match shape {
            Shape::Text(text) => text,
            Shape::List(items) => items.into_iter().map(|item| item.0).join(" "),
            Shape::Map(_) => String::new(),
        };
        let text = text.replace(".inf", "inf");
        let numbers: Result<Vec<f64>, _> = text.split_whitespace().map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[least @ most] | &[least, most]) if least <= most => Ok(Self(least, most)),
            _ => Err(anyhow!("expected a least and a greatest number")),
        }
    }
}
