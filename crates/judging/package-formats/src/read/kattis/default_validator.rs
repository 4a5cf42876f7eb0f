//! The flags of the default output validator, as a comparison for the runner.

use anyhow::{bail, Context, Result};
use runner::Comparison;

pub fn comparison(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison {
        ignores_case: true,
        ..Comparison::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags.next().and_then(|word| word.parse::<f64>().ok());
            let number = number.filter(|number| number.is_finite() && *number >= 0.0);
            number.with_context(|| format!("the validator flag {flag} needs a tolerance after it"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignores_case = false,
            "space_change_sensitive" => comparison.spacing = runner::Spacing::Exact,
            "float_absolute_tolerance" => comparison.absolute_tolerance = Some(tolerance()?),
            "float_relative_tolerance" => comparison.relative_tolerance = Some(tolerance()?),
            "float_tolerance" => {
                comparison.absolute_tolerance = Some(tolerance()?);
                comparison.relative_tolerance = comparison.absolute_tolerance;
            }
            _ => bail!("the default validator has no flag {flag:?}"),
        }
    }
    Ok(comparison)
}
