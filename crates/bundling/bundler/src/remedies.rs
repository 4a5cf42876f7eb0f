//! Advice for a refusal inside a registry crate, whose source nobody can mend during a contest.

use std::path::Path;

use anyhow::{anyhow, Error};
use cargo_metadata::semver::Version;
use cargo_metadata::Package;
use itertools::Itertools;
use project::cargo::Project;
use project::origin::identity_of;
use project::site::Site;

/// `error`, with the flags that avoid the registry crate that it points into, if it does.
pub fn with_way_around(error: Error, project: &Project) -> Error {
    let message = format!("{error:#}");
    let is_pointed_into = |package: &&Package| {
        let folder = Path::new(&package.manifest_path).parent();
        package.source.as_ref().is_some_and(|it| it.is_crates_io())
            && folder
                .is_some_and(|it| message.contains(&*identity_of(it).join("").to_string_lossy()))
    };
    match project.metadata.packages.iter().find(is_pointed_into) {
        Some(package) => anyhow!(
            "{message}\n  help: {}",
            way_around(&package.name, &package.version)
        ),
        None => error,
    }
}

fn way_around(name: &str, version: &Version) -> String {
    let sites = Site::all().iter().filter(|it| it.provides(name, version));
    let flags = sites.map(|site| format!("--site {}", site.name));
    let flags = flags
        .chain([format!("--provided {name}@{version}")])
        .join(" or ");
    format!(
        "that is in {name}, so if cargo builds it, the fault is the bundler's. \
         If the judge has that crate, pass {flags}; the same goes for a crate that needs it"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sites_that_have_the_crate_are_named() {
        let advice = way_around("rand", &Version::new(0, 8, 5));
        assert!(
            advice.contains("pass --site dmoj or --provided rand@0.8.5;"),
            "{advice}"
        );
    }
}
