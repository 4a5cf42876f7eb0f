//! `test --watch`.

use super::*;

#[test]
fn each_save_of_a_library_or_a_case_gives_a_fresh_result() {
    let manifest = format!("{MANIFEST}[dependencies]\nkit = {{ path = 'kit' }}");
    let folder = folder_with(&[
        ("Cargo.toml", &manifest),
        ("src/main.rs", "fn main() { println!(\"{}\", kit::N) }"),
        (
            "kit/Cargo.toml",
            "[package]\nname = 'kit'\nedition = '2021'",
        ),
        ("kit/src/lib.rs", "pub const N: u8 = ;"),
        ("test/1.in", ""),
        ("test/1.out", "2"),
    ]);
    let watcher = Running::start(command(&folder, "test --watch"));
    assert_holds(&watcher.until("watching"), &["error: ", "lib.rs:1"]);

    write(&folder, "kit/src/lib.rs", "pub const N: u8 = 2;");
    assert_holds(
        &watcher.until("watching"),
        &["1 of 1 cases won", "upload: "],
    );

    write(&folder, "test/2.in", "");
    assert_holds(&watcher.until("watching"), &["no answer"]);
}

#[test]
fn a_save_during_a_game_hides_its_result() {
    // The first game lasts until the test has saved the source, and then lets it go on.
    let source = |answer| {
        format!(
            "fn main() {{
                std::fs::write(std::env::var(\"STARTED\").unwrap(), \"\").unwrap();
                while !std::path::Path::new(&std::env::var(\"GO\").unwrap()).exists() {{
                    std::thread::sleep(std::time::Duration::from_millis(5));
                }}
                println!(\"{answer}\");
            }}"
        )
    };
    let folder = folder_with(&[
        ("Cargo.toml", MANIFEST),
        ("src/main.rs", &source("stale")),
        ("test/1.in", ""),
        ("test/1.out", "fresh"),
    ]);
    let [started, go] = ["started", "go"].map(|name| folder.path().join(name));
    let mut command = command(&folder, "test --watch --unconfined --time-limit 600");
    command.env("STARTED", &started).env("GO", &go);
    let mut watcher = Running::start(command);
    while !started.exists() {
        assert!(watcher.child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(5));
    }
    write(&folder, "src/main.rs", &source("fresh "));
    fs::write(go, "").unwrap();
    let said = watcher.until("watching");
    assert!(
        said.contains("1 of 1 cases won") && !said.contains("stale"),
        "{said}"
    );
}
