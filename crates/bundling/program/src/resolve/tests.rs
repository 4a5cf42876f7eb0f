use itertools::Itertools;

use super::*;
use crate::load::fixture::with_program;

const LIBRARY: &str = "pub mod prelude { pub use crate::shapes::*; pub use crate::Kind::*; }
    mod shapes { pub struct Square {} pub fn area() {} fn hidden() {} pub use crate::prelude::*; }
    pub enum Kind { Flat }
    #[macro_export] macro_rules! shout { () => {} }";

/// Where `path` leads from `fn main`, as the file and line of each target.
fn places(main: &str, path: &str, namespace: Namespace) -> String {
    let path = Path::from(&syn::parse_str::<syn::Path>(path).unwrap());
    let describe = |resolver: &Resolver| {
        let from = Viewpoint::of(resolver.tree.declarations["main"][0]);
        let found = resolver.resolve(from, &path, namespace);
        let places = found.targets.iter().map(|target| match *target {
            Target::Node(id) => {
                let origin = &resolver.tree[id].origin;
                format!(
                    "{}:{}",
                    origin.file.file_stem().unwrap().display(),
                    origin.line
                )
            }
            other => format!("{other:?}"),
        });
        places.sorted().join(" ")
    };
    with_program(&[("main.rs", main), ("lib.rs", LIBRARY)], describe).unwrap()
}

#[test]
fn follows_imports_and_circular_globs() {
    let main = "use kit::prelude::*; use kit::prelude::area as size; fn main() {}";
    for (path, namespace, expected) in [
        ("Square", Namespace::Type, "lib:2"),
        ("Square", Namespace::Value, ""),
        ("size", Namespace::Value, "lib:2"),
        ("Flat", Namespace::Value, "lib:3"),
        ("hidden", Namespace::Value, ""),
        ("::kit::Kind::Flat", Namespace::Value, "lib:3"),
        ("std::mem::swap", Namespace::Value, "Foreign"),
    ] {
        assert_eq!(places(main, path, namespace), expected, "{path}");
    }
}

#[test]
fn a_declaration_hides_a_glob_unless_it_is_conditional() {
    let area = |attribute| {
        let main = format!("use kit::prelude::*; {attribute} fn area() {{}} fn main() {{}}");
        places(&main, "area", Namespace::Value)
    };
    assert_eq!(area(""), "main:1");
    assert_eq!(area("#[cfg(unix)]"), "lib:2 main:1");
}

#[test]
fn a_macro_is_the_nearest_above_or_else_an_imported_one() {
    let own = "macro_rules! shout { () => {} }";
    for (before, after, expected) in [
        (format!("{own}\n{own}"), own, "main:2"),
        (format!("#[macro_use] mod m {{ {own} }}"), "", "main:1"),
        (format!("mod m {{ {own} }}"), own, "lib:4"),
    ] {
        let main = format!("#[macro_use] extern crate kit; {before}\nfn main() {{}}\n{after}");
        assert_eq!(places(&main, "shout", Namespace::Macro), expected, "{main}");
    }
}
