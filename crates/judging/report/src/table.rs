//! Pads cells into columns. Rows are made one at a time, so that a long run shows each as it ends.

use crate::console::Line;

/// A column's side and its least width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// For words.
    Left(usize),
    /// For numbers.
    Right(usize),
}

/// The columns of a table, which are two spaces apart.
#[derive(Clone, Debug)]
pub struct Table(Vec<Column>);

impl Table {
    /// A table with these columns.
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        Self(columns.into_iter().collect())
    }

    /// Widens the first columns to hold `cells`.
    pub fn fit(&mut self, cells: impl IntoIterator<Item = impl Into<Line>>) {
        for (Column::Left(width) | Column::Right(width), cell) in self.0.iter_mut().zip(cells) {
            *width = cell.into().width().max(*width);
        }
    }

    /// `cells` in the first columns.
    pub fn row(&self, cells: impl IntoIterator<Item = impl Into<Line>>) -> Line {
        let mut row = Line::default();
        for (index, (column, cell)) in self.0.iter().zip(cells).enumerate() {
            let cell: Line = cell.into();
            let (Column::Left(width) | Column::Right(width)) = *column;
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            row = row.then(if index == 0 { "" } else { "  " });
            row = match column {
                Column::Left(_) => row.then(cell).then(padding),
                Column::Right(_) => row.then(padding).then(cell),
            };
        }
        row
    }

    /// All of `rows` at once, in columns that fit them.
    pub fn rows(mut self, rows: &[Vec<String>]) -> Vec<Line> {
        rows.iter().for_each(|cells| self.fit(cells));
        rows.iter().map(|cells| self.row(cells)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::Tone;

    #[test]
    fn pads_by_what_is_seen() {
        let mut table = Table::new([Column::Left(0), Column::Right(3)]);
        table.fit(["é\x1b"]);
        assert_eq!(table.row(["é\x1b", "1"]), Line::from("é\\u{1b}    1"));
        let coloured = Line::toned(Tone::Good, "AC");
        assert_eq!(
            table.row([coloured.clone(), 1234.into()]),
            coloured.then("       1234")
        );
    }
}
