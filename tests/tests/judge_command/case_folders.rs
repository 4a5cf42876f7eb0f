//! The folders of `runner-cases`: each holds a judge, a contestant and the right result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;

use tests::{has_tool, workspace_root};

use super::*;

/// The tool that a file with each ending needs.
const TOOLS: [(&str, &str); 4] = [
    ("py", "python3"),
    ("c", "gcc"),
    ("cpp", "g++"),
    ("java", "javac"),
];

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            files.extend(files_in(&path));
        } else {
            files.insert(path.clone(), fs::read(path).unwrap());
        }
    }
    files
}

fn check(original: &Path) {
    let case: Value =
        serde_json::from_slice(&fs::read(original.join("case.json")).unwrap()).unwrap();
    let (folder, scratch) = (tempdir().unwrap(), tempdir().unwrap());
    for (path, bytes) in files_in(original) {
        let needed = TOOLS
            .iter()
            .find(|(ending, _)| path.extension() == Some(ending.as_ref()));
        if needed.is_some_and(|(_, tool)| !has_tool(tool)) {
            return;
        }
        let copy = folder.path().join(path.strip_prefix(original).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(&copy, bytes).unwrap();
        fs::set_permissions(copy, path.metadata().unwrap().permissions()).unwrap();
    }
    let before = files_in(folder.path());
    let mut command = judge(&folder, "--json --save");
    command
        .arg(scratch.path().join("saved"))
        .env("XDG_CACHE_HOME", scratch.path());
    command.args(shlex::split(case["arguments"].as_str().unwrap()).unwrap());
    for (variable, value) in case["environment"].as_object().into_iter().flatten() {
        command.env(variable, value.as_str().unwrap());
    }
    let finished = run(&mut command);

    let context = format!("{}: {finished:?}", original.display());
    assert!(
        files_in(folder.path()) == before,
        "files changed in {context}"
    );
    assert!(
        case.get("verdicts").or(case.get("exit")).is_some(),
        "no result is asked of {context}"
    );
    if let Some(expected) = case["verdicts"].as_array() {
        let verdicts = field(&finished, "verdict");
        assert_eq!(verdicts.len(), expected.len(), "{context}");
        for (verdict, allowed) in verdicts.iter().zip(expected) {
            assert!(
                allowed
                    .as_str()
                    .unwrap()
                    .split('|')
                    .contains(verdict.as_str()),
                "{context}"
            );
        }
    }
    if let Some(expected) = case["scores"].as_array() {
        let scores = objects(&finished)
            .iter()
            .map(|it| it["score"].clone())
            .collect_vec();
        assert_eq!(&scores, expected, "{context}");
    }
    let code = Value::from(finished.code);
    match &case["exit"] {
        Value::Null => {}
        Value::Array(codes) => assert!(codes.contains(&code), "{context}"),
        expected => assert_eq!(code, *expected, "{context}"),
    }
    if let Some(words) = case["says"].as_str() {
        assert_holds(&(finished.stdout.clone() + &finished.stderr), &[words]);
    }
    if let Some(words) = case["never_says"].as_str() {
        assert!(
            !field(&finished, "reason").concat().contains(words),
            "{context}"
        );
    }
}

#[test]
fn each_gets_its_result() {
    let entries = fs::read_dir(workspace_root().join("tests/runner-cases")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let folders = paths.filter(|path| path.is_dir()).collect_vec();
    assert!(!folders.is_empty());
    // Most of their time is spent waiting for a limit.
    thread::scope(|scope| {
        for folder in &folders {
            scope.spawn(|| check(folder));
        }
    });
}
