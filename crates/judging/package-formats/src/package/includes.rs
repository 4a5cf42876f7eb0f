//! The files that a package adds to every submission, such as a driver.

use std::collections::HashMap;
use std::path::PathBuf;

use toolchains::Source;

/// By the code of the language, or `default`.
#[derive(Debug, Default)]
pub struct Includes(pub HashMap<String, Source>);

impl Includes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `source` with the included files, which leave its language as it is.
    pub fn added_to(&self, source: &Source) -> Source {
        let mut whole = source.clone();
        whole.language = source.language();
        let own = whole.language.and_then(|it| self.0.get(it.code()));
        let Some(included) = own.or(self.0.get("default")) else {
            return whole;
        };
        if whole.entry.is_none() {
            // An included file that has the usual name of an entry, in any folder, starts first.
            let is_driver =
                |name: &&PathBuf| whole.language.is_some_and(|it| it.is_usual_entry(name));
            let driver = included.files.keys().find(is_driver);
            let entry = driver.or(only_file(source));
            whole.entry = entry.map(|name| name.display().to_string());
        }
        whole.files.extend(included.files.clone());
        whole
    }
}

fn only_file(source: &Source) -> Option<&PathBuf> {
    match Vec::from_iter(source.files.keys())[..] {
        [name] => Some(name),
        _ => None,
    }
}
