//! What earlier releases saved and printed, kept in `stored`, still opens and still has its form.

use std::path::Path;

use tests::workspace_root;

use super::*;

/// Plays the saved cases in `stored/name` once for each of `commands`. That has to save the same
/// files again, and the first command has to print the objects of `stored/name.jsonl`.
fn assert_replays(stored: &Path, name: &str, arguments: &[&str], commands: &[&[&str]]) {
    let saved = tempdir().unwrap();
    let play = |contestant: &&[&str]| {
        let mut command = xtask();
        command.current_dir(stored).arg("judge").args(arguments);
        command
            .args(["--json", "--case", name, "--save"])
            .arg(saved.path());
        run(command.arg("--").args(*contestant))
    };
    let runs = commands.iter().map(play).collect_vec();

    let files = |folder: &Path| {
        let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
        let files = entries.map(|it| (it.file_name(), fs::read_to_string(it.path()).unwrap()));
        files.sorted().collect_vec()
    };
    assert_eq!(files(saved.path()), files(&stored.join(name)), "{runs:?}");

    let old_lines = fs::read_to_string(stored.join(name).with_extension("jsonl")).unwrap();
    for (old, new) in old_lines.lines().zip_eq(objects(&runs[0])) {
        let old: Value = serde_json::from_str(old).unwrap();
        for (field, value) in old.as_object().unwrap() {
            match field.as_str() {
                "reason" => assert!(new[field].is_string()),
                "cpu_ms" | "wall_ms" | "peak_kib" => assert!(new[field].is_u64()),
                _ => assert_eq!(new[field], *value, "{name}"),
            }
        }
    }
}

#[test]
fn cases_transcripts_and_json_keep_their_form() {
    let stored = workspace_root().join("tests/stored");
    for (name, behaviour) in [
        ("guess-the-modulo", "wrong-answer"),
        ("digit-products", "ask-50-times"),
        ("contrived-intelligence", "ask-50-times"),
    ] {
        assert_replays(&stored, name, &[name], &[&[CONTESTANT, behaviour]]);
    }
    let arguments = ["--interactor", &format!("'{INTERACTOR}' fair")];
    assert_replays(
        &stored,
        "interactor",
        &arguments,
        &[&[CONTESTANT, "wrong-answer"]],
    );
}

#[test]
#[cfg(unix)]
fn answers_passes_and_scores_keep_their_form() {
    let stored = workspace_root().join("tests/stored/format-2");
    assert_replays(
        &stored,
        "ordinary",
        &[],
        &[&["echo", "48"], &["echo", "47"]],
    );
    let arguments = [
        "--interactor",
        "sh passes.sh",
        "--style",
        "kattis",
        "--save-all",
    ];
    assert_replays(
        &stored,
        "passes",
        &arguments,
        &[&["sh", "-c", "read n; echo $((n * n))"]],
    );
}

#[test]
#[cfg(unix)]
fn saved_settings_keep_their_meaning() {
    let stored = workspace_root().join("tests/stored/format-2/settings");
    let read = |name| fs::read_to_string(stored.join(name)).unwrap();
    let folder = folder_with(&[
        ("Cargo.toml", &read("Cargo.toml.in")),
        ("src/main.rs", &read("src/main.rs")),
        ("samples/1.in", &read("samples/1.in")),
        ("samples/1.out", &read("samples/1.out")),
    ]);
    let finished = run(xtask().current_dir(&folder).arg("bundle"));
    assert_eq!(finished.code, Some(0), "{finished:?}");
    assert_holds(&finished.stderr, &["checked 1 input"]);
    assert_holds(&scripts::read(&folder, "sent/app.rs"), &["2024", "0.333"]);
}
