//! Lists the stored bundler cases, so that each is a test with a name of its own.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut tests = String::new();
    for (folder, attribute) in [
        ("bundler-cases/projects", ""),
        ("bundler-cases/scripts", ""),
        (
            "bundler-cases/slow",
            "#[ignore = \"compiles registry crates\"]",
        ),
    ] {
        println!("cargo:rerun-if-changed={folder}");
        for entry in fs::read_dir(folder)? {
            let file = entry?.file_name();
            let name = Path::new(&file).file_stem().unwrap_or_default().display();
            let path = format!("{folder}/{}", file.display());
            tests += &format!("#[test] {attribute}\nfn {name}() {{ check({path:?}) }}\n");
        }
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("bundler_cases.rs"), tests)
}
