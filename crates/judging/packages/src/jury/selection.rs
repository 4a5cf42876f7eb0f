//! Finds the cases that a user means by a name.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};
use itertools::Itertools;
use package_formats::{Case, Package};
use runner::text::shown;

/// The indices of the cases with these `names`, in order. No name at all means every case.
pub fn cases(package: &Package, names: &[PathBuf]) -> Result<Vec<usize>> {
    if names.is_empty() {
        return Ok((0..package.cases.len()).collect());
    }
    let mut selected = BTreeSet::new();
    for name in names {
        selected.extend(named(package, name)?);
    }
    Ok(selected.into_iter().collect())
}

/// `name` is that of a case or a folder of cases, the path of its input, the end of a name, or
/// the number that ends one, without its leading zeros.
fn named(package: &Package, name: &Path) -> Result<Vec<usize>> {
    let matching =
        |test: &dyn Fn(&Case) -> bool| package.cases.iter().positions(test).collect_vec();
    let places = [package.root.join(name), std::path::absolute(name)?];
    let exact = matching(&|case| {
        Path::new(&case.name).starts_with(name)
            || places.iter().any(|it| case.input.starts_with(it))
    });
    let mut by_ending =
        matching(&|case| Path::new(&case.name).ends_with(name) || case.input.ends_with(name));
    if let ([], Some(number)) = (&by_ending[..], number_in(name.as_os_str())) {
        let number_of = |case: &Case| number_in(Path::new(&case.name).file_name()?);
        by_ending = matching(&|case| number_of(case) == Some(number));
    }
    let name_of = |index: usize| shown(&package.cases[index].name);
    match by_ending[..] {
        _ if !exact.is_empty() => Ok(exact),
        [only] => Ok(vec![only]),
        [one, other, ..] => {
            let (one, other) = (name_of(one), name_of(other));
            bail!("the case {} may be {one} or {other}", shown(name))
        }
        [] => bail!(
            "the package has no case {}; its cases have names such as {}",
            shown(name),
            name_of(package.cases.len() - 1)
        ),
    }
}

fn number_in(name: &OsStr) -> Option<u64> {
    name.to_str()?.parse().ok()
}
