//! What the format does to a program before it is compiled: constants and included files.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{ensure, Result};
use toolchains::Source;

use super::settings::ProblemYaml;
use super::yaml::Shape;
use crate::package::includes::Includes;
use crate::read::files;

const MAX_GROWTH_MIB: usize = 1;

/// What each `name` and `name.variant` stands for, between double braces.
pub struct Constants(HashMap<String, String>);

impl Constants {
    pub fn of(yaml: &ProblemYaml) -> Self {
        let mut values = HashMap::new();
        for (name, constant) in yaml.constants.iter().flatten() {
            let variants = match constant {
                Shape::Text(value) => [("value".to_owned(), value.clone())].into(),
                Shape::Map(variants) => variants.clone(),
                Shape::List(_) => continue,
            };
            for (variant, value) in variants {
                if variant == "value" {
                    values.insert(name.clone(), value.clone());
                }
                values.insert(format!("{name}.{variant}"), value);
            }
        }
        Self(values)
    }

    /// A value is not searched for further constants.
    pub fn substitute(&self, text: &str) -> Result<String> {
        let mut result = String::new();
        for piece in text.split_inclusive("}}") {
            let braced = piece.strip_suffix("}}").and_then(|it| it.rsplit_once("{{"));
            match braced.and_then(|(before, name)| Some([before, self.0.get(name)?])) {
                Some(parts) => result.extend(parts),
                None => result.push_str(piece),
            }
            ensure!(
                result.len() <= text.len() + (MAX_GROWTH_MIB << 20),
                "the constants in problem.yaml add over {MAX_GROWTH_MIB} MiB to a file"
            );
        }
        Ok(result)
    }

    /// The program at `path`, with the constants filled in.
    pub fn source(&self, path: &Path) -> Result<Source> {
        let mut source = files::source(path)?;
        self.fill_in(&mut source)?;
        Ok(source)
    }

    pub fn fill_in(&self, source: &mut Source) -> Result<()> {
        for contents in source.files.values_mut() {
            if let Ok(text) = str::from_utf8(contents) {
                *contents = self.substitute(text)?.into_bytes();
            }
        }
        Ok(())
    }
}

pub fn includes(root: &Path, constants: &Constants) -> Result<Includes> {
    let (root, mut includes) = (root.join("include"), Includes::default());
    for folder in files::entries(&root)? {
        let code = files::name_in(&root, &folder);
        includes.0.insert(code, constants.source(&folder)?);
    }
    Ok(includes)
}

#[cfg(test)]
mod tests {
    use super::super::yaml::parse;
    use super::*;

    #[test]
    fn constants_are_filled_in_once() {
        let yaml = "constants: {a: '{{b}}', b: {value: 1.50, tex: x}, c: 7}";
        let constants = Constants::of(&parse(yaml, "").unwrap());
        let filled = constants.substitute("{{a}} {{{b}}} {{b.tex}}{{c.value}} {{d}} {{1}, {2}}");
        assert_eq!(filled.unwrap(), "{{b}} {1.50} x7 {{d}} {{1}, {2}}");

        let yaml = format!("constants: {{a: {}}}", "x".repeat(2000));
        let constants = Constants::of(&parse(&yaml, "").unwrap());
        assert!(constants.substitute(&"{{a}}".repeat(1000)).is_err());
    }
}
