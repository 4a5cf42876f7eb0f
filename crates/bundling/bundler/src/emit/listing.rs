//! The bundle's text, with a record of where each part came from.

use itertools::Itertools;
use proc_macro2::TokenStream;
use program::tree::NodeId;
use project::cargo::CrateId;
use project::origin::Origin;
use project::CrateSize;

#[derive(Default)]
pub struct Listing {
    pub parts: Vec<Part>,
}

/// Some whole lines.
pub struct Part {
    pub text: String,
    /// What it is of, and the tokens that were printed, if it is a whole item.
    pub node: NodeId,
    pub code: TokenStream,
    /// The line of `origin`'s file that each line shows, where that is known.
    pub source_lines: Vec<Option<usize>>,
    pub krate: CrateId,
    /// The path of the module that it is in.
    pub module: String,
    pub origin: Origin,
}

impl Listing {
    pub fn text(&self) -> String {
        self.parts.iter().map(|part| part.text.as_str()).collect()
    }

    /// Where each line was written; failing that, where its item was.
    pub fn origins(&self) -> Vec<Origin> {
        let of_part = |part: &Part| {
            let lines = (0..part.text.matches('\n').count())
                .map(|at| part.source_lines.get(at).copied().flatten());
            lines
                .map(|line| part.origin.at_line(line.unwrap_or(part.origin.line)))
                .collect_vec()
        };
        self.parts.iter().flat_map(of_part).collect()
    }

    /// The same for one line, counting from 1.
    pub fn origin_of(&self, line: usize) -> Option<Origin> {
        self.origins().into_iter().nth(line.checked_sub(1)?)
    }

    /// The bytes of each crate, the largest first.
    pub fn sizes(&self) -> Vec<CrateSize> {
        let size_of = |parts: Vec<&Part>| {
            let bytes = parts.iter().map(|part| (&part.module, part.text.len()));
            let modules = bytes.into_grouping_map().sum().into_iter();
            let modules = modules.map(|(module, bytes)| (bytes, module.clone()));
            let name = parts[0].module.split("::").next().unwrap_or_default();
            CrateSize {
                bytes: parts.iter().map(|part| part.text.len()).sum(),
                name: name.to_owned(),
                modules: modules.sorted().rev().collect(),
            }
        };
        let crates = self.parts.iter().into_group_map_by(|part| part.krate);
        crates.into_values().map(size_of).sorted().rev().collect()
    }
}
