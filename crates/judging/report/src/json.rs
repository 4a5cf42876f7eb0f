//! A game's result as one line of JSON. Users store these, so a field may be added but never changed.

use std::fmt::Display;

use itertools::Itertools;
use serde_json::Value;

use runner::Report;

/// The object for the game on `case`. It has a field `submission` only if one is given.
pub fn json_line(case: &str, report: &Report, submission: Option<&str>) -> String {
    let text = |text: &str| Value::from(text).to_string();
    let outcome = &report.outcome;
    // The fields are joined here because `serde_json` would sort them by name.
    let fields = [
        ("case", text(case)),
        ("verdict", text(&outcome.verdict.to_string())),
        ("reason", text(&outcome.reason)),
        ("questions", outcome.questions.to_string()),
        (
            "cpu_ms",
            number(report.cpu_time.map(|time| time.as_millis())),
        ),
        ("wall_ms", report.wall_time.as_millis().to_string()),
        ("peak_kib", number(report.peak_kib)),
        ("score", number(outcome.score)),
    ];
    let fields = fields
        .into_iter()
        .chain(submission.map(|path| ("submission", text(path))));
    format!(
        "{{{}}}",
        fields
            .map(|(name, value)| format!("\"{name}\":{value}"))
            .join(",")
    )
}

fn number(value: Option<impl Display>) -> String {
    value.map_or("null".to_owned(), |value| value.to_string())
}
