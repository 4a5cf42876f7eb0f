//! The table that `bundle` prints: a row for each file written.

use std::path::PathBuf;

use report::{Column, Table};
use trial::Summary;

use crate::messages::near;

pub struct Row {
    pub file: PathBuf,
    pub bytes: usize,
    /// The games, if the binary has a judge and was verified.
    pub games: Option<Summary>,
}

pub fn render(rows: &[Row]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut titles = vec!["file", "bytes"];
    if rows.iter().any(|row| row.games.is_some()) {
        titles.extend(["cases won", "most questions", "slowest"]);
    }
    let mut cells = vec![titles.into_iter().map(str::to_owned).collect()];
    for row in rows {
        let file = near(&row.file);
        let of_games = row.games.iter().flat_map(|games| {
            [
                format!("{}/{}", games.won, games.played),
                games.most_questions.to_string(),
                format!("{} ms", games.slowest.as_millis()),
            ]
        });
        let of_file = [file.display().to_string(), row.bytes.to_string()];
        cells.push(of_file.into_iter().chain(of_games).collect());
    }
    let columns = [Column::Left(0)].into_iter().chain([Column::Right(7); 4]);
    let lines = Table::new(columns).rows(&cells);
    lines
        .iter()
        .map(|line| format!("{}\n", line.as_str()))
        .collect()
}
