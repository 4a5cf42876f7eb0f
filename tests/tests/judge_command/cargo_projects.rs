//! A source file that is a binary or an example of a cargo project.

use super::*;

const MANIFEST: &str = "[package]\nname = 'kit'\nedition = '2024'\n[workspace]";
/// Edition 2021 would keep the borrow through `else`, and panic.
const LIBRARY_USER: &str = r#"fn main() {
    let cell = std::cell::RefCell::new(None::<u8>);
    if let Some(_) = *cell.borrow() {} else { cell.replace(None); println!("{}", kit::two()) };
}"#;

#[test]
fn it_is_built_with_the_projects_crates_and_edition_wherever_a_program_goes() {
    let folder = folder_with(&[
        ("Cargo.toml", MANIFEST),
        ("src/lib.rs", "pub fn two() -> u8 { 2 }"),
        ("src/bin/a.rs", LIBRARY_USER),
        ("examples/brute.rs", LIBRARY_USER),
        ("src/bin/broken.rs", "fn main() { kit::three() }"),
        ("lone.rs", "fn main() { println!(\"2\") }"),
        ("s/1.in", ""),
        ("s/1.out", "2"),
    ]);
    let play = |arguments| {
        let mut command = judge(&folder, arguments);
        run(command.env("XDG_CACHE_HOME", folder.path().join(".cache")))
    };
    for arguments in [
        "--json --case s -- src/bin/a.rs",
        "--json --random 1 --generator src/bin/a.rs --reference examples/brute.rs -- lone.rs",
    ] {
        let finished = play(arguments);
        assert_eq!(field(&finished, "verdict"), ["AC"], "{finished:?}");
    }
    let broken = play("--case s -- src/bin/broken.rs");
    assert_eq!(broken.code, Some(2));
    assert_holds(&broken.stderr, &["broken.rs:1", "`three`"]);
}
