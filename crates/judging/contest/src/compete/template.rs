//! The part of Liquid that a path is written in: `{{ variable }}` and `{{ variable | kebabcase }}`.

use anyhow::{bail, ensure, Context, Result};
use heck::ToKebabCase;
use runner::text::quoted;

pub(super) fn render(template: &str, variable: impl Fn(&str) -> Option<String>) -> Result<String> {
    ensure!(!template.contains("{%"), "Liquid's tags are not supported");
    let mut parts = template.split("{{");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (expression, rest) = part.split_once("}}").context("a `{{` is not closed")?;
        let mut words = expression.trim_matches('-').split('|').map(str::trim);
        let name = words.next().unwrap_or_default();
        let mut value = variable(name)
            .with_context(|| format!("there is no variable {}", quoted(name.as_bytes())))?;
        for filter in words {
            value = match filter {
                "kebabcase" => value.to_kebab_case(),
                "downcase" => value.to_lowercase(),
                "upcase" => value.to_uppercase(),
                _ => bail!("the filter {} is not supported", quoted(filter.as_bytes())),
            };
        }
        text += &value;
        text += rest;
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fills_in_variables_and_refuses_what_it_does_not_know() {
        let rendered = |template| {
            let text = render(template, |name| match name {
                "bin_alias" => Some("SumOf_{{Two}}".to_owned()),
                _ => None,
            });
            text.unwrap_or_else(|error| error.to_string())
        };
        assert_eq!(rendered("./{{bin_alias}}.yml"), "./SumOf_{{Two}}.yml");
        assert_eq!(rendered("{{ bin_alias | kebabcase }}/x"), "sum-of-two/x");
        assert_eq!(rendered("{{ other }}"), "there is no variable `other`");
        assert_eq!(rendered("{{ bin_alias"), "a `{{` is not closed");
        assert_eq!(
            rendered("{{ bin_alias | size }}"),
            "the filter `size` is not supported"
        );
    }
}
