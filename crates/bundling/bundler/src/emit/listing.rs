//! The bundle's text, with a record of where each part came from.

use itertools::Itertools;
use project::cargo::CrateId;
use project::origin::Origin;

#[derive(Default)]
pub struct Listing {
    pub parts: Vec<Part>,
}

/// Some whole lines.
pub struct Part {
    pub text: String,
    pub krate: CrateId,
    /// The path of the module that it is in.
    pub module: String,
    pub origin: Origin,
}

impl Listing {
    pub fn text(&self) -> String {
        self.parts.iter().map(|part| part.text.as_str()).collect()
    }

    /// A table of bytes by crate and by module, the largest first.
    pub fn size_table(&self) -> String {
        let bytes_of = |parts: &[&Part]| parts.iter().map(|part| part.text.len()).sum::<usize>();
        let mut table = format!("{:>9}  crate or module\n", "bytes");
        let crates = self.parts.iter().into_group_map_by(|part| part.krate);
        for parts in crates
            .values()
            .sorted_by_key(|parts| (!bytes_of(parts), parts[0].krate))
        {
            let name = parts[0].module.split("::").next().unwrap_or_default();
            table += &format!("{:>9}  {name}\n", bytes_of(parts));
            let modules = parts.iter().copied().into_group_map_by(|part| &part.module);
            let rows = modules
                .iter()
                .map(|(module, parts)| (bytes_of(parts), *module));
            for (bytes, module) in rows.sorted().rev().filter(|_| modules.len() > 1) {
                let suffix = if module == name { " (root)" } else { "" };
                table += &format!("{bytes:>9}    {module}{suffix}\n");
            }
        }
        table
    }
}
