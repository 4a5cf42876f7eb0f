use serde_json::json;
use tempfile::TempDir;

use super::*;

fn problem(title: &str, url: &str) -> Problem {
    let sent = json!({
        "name": title, "url": url, "timeLimit": 2500, "memoryLimit": 256,
        "tests": [{"input": "1 2\n", "output": "3\n"}],
        "input": {"type": "file", "fileName": title}, "output": {"type": "stdout"},
    });
    serde_json::from_value(sent).unwrap()
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn add(folder: &Path, title: &str, url: &str) -> Result<Added> {
    Package::for_folder(folder)?.add(&problem(title, url), "2024")
}

#[test]
fn a_name_that_another_url_has_gets_a_suffix_and_edits_stay() {
    let folder = folder_with(&[
        ("template.rs", "\u{feff}// mine"),
        ("src/bin/b.rs", "early"),
    ]);
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let name = |title, url| add(folder.path(), title, url).unwrap().name;
    assert_eq!(
        [name("A. X", "1"), name("A. Y", "2"), name("B. Z", "3")],
        ["a", "a-2", "b"]
    );
    assert_eq!(
        [read("src/bin/a-2.rs"), read("src/bin/b.rs")],
        ["// mine", "early"]
    );

    let cases = folder.path().join("testcases/a-2");
    fs::write(folder.path().join("src/bin/a-2.rs"), "solved").unwrap();
    fs::write(cases.join("problem.toml"), "url = '2'").unwrap();
    fs::write(cases.join("sample-1.in"), "5 5\n").unwrap();
    fs::remove_file(cases.join("sample-1.out")).unwrap();
    let again = add(&folder.path().join("src/bin"), "A. Y", "2").unwrap();
    assert_eq!(again.kept_samples, [cases.join("sample-1.in")]);
    assert!(!cases.join("sample-1.out").exists());
    assert_eq!(read("src/bin/a-2.rs"), "solved");
    assert_eq!(read("testcases/a-2/problem.toml"), "url = '2'");
}

#[test]
fn a_title_and_a_url_stay_text() {
    let folder = folder_with(&[]);
    let text = "https://atcoder.jp/../x\"\r\nchecker = 'rm' # \\ \u{202e}\u{7f}\0*/";
    let added = add(folder.path(), text, text).unwrap();
    let file = ProblemFile::in_folder(added.problem_file.parent().unwrap())
        .unwrap()
        .unwrap();
    assert_eq!(file.url.as_deref(), Some(text));
    let expected = json!({"site": "atcoder", "time-limit": 2.5, "memory-limit": 256});
    assert_eq!(json!(file.settings), expected);
    let source = fs::read_to_string(added.source).unwrap();
    assert!(source.is_ascii() && !source.contains('\r'), "{source}");
    assert_eq!(source.lines().nth(3), Some("fn main() {"));
}

#[test]
fn cargo_competes_binaries_keep_their_problems() {
    let manifest = "[package]\nname = 'r'\n[package.metadata.cargo-compete.bin]\n\
        r-a = { alias = 'a', problem = '1' }\n[[bin]]\nname = 'r-a'\npath = 'src/bin/a.rs'\n\
        [[bin]]\nname = 'other'\npath = 'src/bin/b.rs'";
    let folder = folder_with(&[
        ("Cargo.toml", manifest),
        ("src/bin/a.rs", ""),
        ("src/bin/b.rs", ""),
    ]);
    let name = |title, url| add(folder.path(), title, url).unwrap().name;
    assert_eq!(
        [name("A. Y", "2"), name("A. X", "1"), name("B. Z", "3")],
        ["a-2", "a", "b-2"]
    );
}

#[test]
fn a_new_package_is_a_workspace_unless_the_one_above_takes_it_in() {
    let folder = folder_with(&[
        ("Cargo.toml", "[workspace]\nmembers = ['abc*']"),
        ("abc1/.keep", ""),
        ("other/.keep", ""),
    ]);
    assert!(add(folder.path(), "A. X", "1").is_err());
    for (name, is_workspace) in [("abc1", false), ("other", true)] {
        let package = folder.path().join(name);
        assert!(add(&package, "A. X", "1").unwrap().is_package_new);
        let manifest = fs::read_to_string(package.join("Cargo.toml")).unwrap();
        assert_eq!(manifest.contains("[workspace]"), is_workspace);
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_package_is_not_followed() {
    let (folder, outside) = (folder_with(&[]), folder_with(&[]));
    std::os::unix::fs::symlink(outside.path(), folder.path().join("testcases")).unwrap();
    let error = add(folder.path(), "A. X", "1").unwrap_err();
    assert!(format!("{error:#}").contains("leads out of the package"));
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
}
