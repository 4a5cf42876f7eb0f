//! The table that `bundle` prints: a row for each file written.

use std::path::PathBuf;

use trial::Summary;

pub struct Row {
    pub file: PathBuf,
    pub bytes: usize,
    /// The games, if the binary has a judge and was verified.
    pub games: Option<Summary>,
}

pub fn render(rows: &[Row]) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let name_of = |row: &Row| {
        row.file
            .strip_prefix(&here)
            .unwrap_or(&row.file)
            .display()
            .to_string()
    };
    let Some(width) = rows.iter().map(|row| name_of(row).chars().count()).max() else {
        return String::new();
    };
    let mut table = format!("{:width$}    bytes", "file");
    if rows.iter().any(|row| row.games.is_some()) {
        table += "  cases won  most questions  slowest";
    }
    for row in rows {
        table += &format!("\n{:width$}  {:>7}", name_of(row), row.bytes);
        if let Some(games) = &row.games {
            let won = format!("{}/{}", games.won, games.played);
            let (questions, millis) = (games.most_questions, games.slowest.as_millis());
            table += &format!("  {won:>9}  {questions:>14}  {millis:>4} ms");
        }
    }
    table + "\n"
}
