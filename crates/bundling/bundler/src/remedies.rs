//! Advice for a refusal inside a registry crate, whose source nobody can mend during a contest.

use cargo_metadata::Package;
use project::cargo::Project;
use project::origin::identity_of;
use project::site::Site;
use project::{Diagnostic, Remedy};

/// `refusal`, with the way to avoid the registry crate that it points into, if it does.
pub fn with_way_around(refusal: Diagnostic, project: &Project) -> Diagnostic {
    let Some(file) = refusal.place.as_ref().map(|it| identity_of(&it.file)) else {
        return refusal;
    };
    let holds_file = |package: &&Package| {
        let folder = package.manifest_path.parent();
        package.source.as_ref().is_some_and(|it| it.is_crates_io())
            && folder.is_some_and(|it| file.starts_with(identity_of(it.as_ref())))
    };
    let Some(package) = project.metadata.packages.iter().find(holds_file) else {
        return refusal;
    };
    let sites = Site::all().iter();
    let providing = sites.filter(|it| it.provides(&package.name, &package.version));
    refusal.with(Remedy::LeaveToSite {
        package: package.name.to_string(),
        version: package.version.clone(),
        sites: providing.map(|site| site.name.clone()).collect(),
    })
}
