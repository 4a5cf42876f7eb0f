//! What cargo tells the compiler about a package.

use std::collections::HashMap;

use super::Crate;

/// The variables that cargo sets while it compiles `krate`.
pub fn cargo_variables(krate: &Crate) -> HashMap<String, String> {
    fn or_empty(value: &Option<impl ToString>) -> String {
        value.as_ref().map(ToString::to_string).unwrap_or_default()
    }
    let package = krate.package;
    let mut variables = vec![
        ("CRATE_NAME", krate.name()),
        ("MANIFEST_DIR", or_empty(&package.manifest_path.parent())),
        ("MANIFEST_PATH", package.manifest_path.to_string()),
        ("PKG_AUTHORS", package.authors.join(":")),
        ("PKG_DESCRIPTION", or_empty(&package.description)),
        ("PKG_HOMEPAGE", or_empty(&package.homepage)),
        ("PKG_LICENSE", or_empty(&package.license)),
        ("PKG_LICENSE_FILE", or_empty(&package.license_file)),
        ("PKG_NAME", package.name.to_string()),
        ("PKG_README", or_empty(&package.readme)),
        ("PKG_REPOSITORY", or_empty(&package.repository)),
        ("PKG_RUST_VERSION", or_empty(&package.rust_version)),
        ("PKG_VERSION", package.version.to_string()),
        ("PKG_VERSION_MAJOR", package.version.major.to_string()),
        ("PKG_VERSION_MINOR", package.version.minor.to_string()),
        ("PKG_VERSION_PATCH", package.version.patch.to_string()),
        ("PKG_VERSION_PRE", package.version.pre.to_string()),
    ];
    if krate.target.is_bin() || krate.target.is_example() {
        variables.push(("BIN_NAME", krate.target.name.clone()));
    }
    let prefixed = |(name, value)| (format!("CARGO_{name}"), value);
    variables.into_iter().map(prefixed).collect()
}
