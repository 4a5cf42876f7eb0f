//! The JSON of one problem.

use std::time::Duration;

use serde::Deserialize;

use crate::site::site_of;

/// A problem from the browser. All its texts come from a web page.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    /// Its title, in any script.
    #[serde(rename = "name")]
    pub title: String,
    /// Its page.
    pub url: String,
    /// The statement's samples. Those of an interactive problem show a dialogue.
    #[serde(rename = "tests")]
    pub samples: Vec<Sample>,
    /// The problems that were sent together with it.
    #[serde(default)]
    pub batch: Batch,
    interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
}

/// One sample of a statement.
#[derive(Clone, Debug, Deserialize)]
pub struct Sample {
    /// What the solution reads.
    pub input: String,
    /// What it should print.
    pub output: String,
}

/// A contest, or a lone problem.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Batch {
    /// What its problems share.
    pub id: String,
    /// How many they are.
    pub size: usize,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Stream {
    #[serde(alias = "stdin", alias = "stdout")]
    Standard,
    File {
        #[serde(rename = "fileName")]
        name: String,
    },
    Regex {
        pattern: String,
    },
}

impl Problem {
    /// Whether the solution talks to an interactor.
    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// The name of its site, if the bundler knows that one.
    pub fn site(&self) -> Option<&'static str> {
        site_of(&self.url)
    }

    /// Its limit on time, unless none was sent or it is not between a millisecond and a day.
    pub fn time_limit(&self) -> Option<Duration> {
        match self.time_limit? {
            millis @ 1.0..=86_400_000.0 => Some(Duration::from_millis(millis.round() as u64)),
            _ => None,
        }
    }

    /// Its limit on memory, unless none was sent or it is not between a mebibyte and a tebibyte.
    pub fn memory_mib(&self) -> Option<u64> {
        match self.memory_limit? {
            mib @ 1.0..=1_048_576.0 => Some(mib.round() as u64),
            _ => None,
        }
    }

    /// The files that take the place of standard input and output on the site, if any do, as in
    /// "reads cow.in and writes cow.out".
    pub fn file_use(&self) -> Option<String> {
        let uses = [("reads", &self.input), ("writes", &self.output)];
        let phrases = uses.into_iter().filter_map(|(verb, stream)| match stream {
            Some(Stream::File { name }) => Some(format!("{verb} the file {name}")),
            Some(Stream::Regex { pattern }) => Some(format!("{verb} a file named like {pattern}")),
            Some(Stream::Standard) | None => None,
        });
        phrases.reduce(|first, second| format!("{first} and {second}"))
    }
}
