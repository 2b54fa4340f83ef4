//! Text in columns.

use super::printable;

/// Values under their labels.
pub type Rows = Vec<(&'static str, String)>;

pub fn labelled(rows: &Rows) -> String {
    let lines: Vec<_> =
        rows.iter().map(|(label, value)| format!("{label:<12}{}", printable(value))).collect();
    lines.join("\n")
}

/// Rows of equal length. The first column stands to the left, and the others, of numbers, to the right.
pub fn table(heading: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = std::iter::once(heading).chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let cell = |(column, text): (usize, &String)| match (column, widths[column]) {
        (0, width) => format!("{text:<width$}"),
        (_, width) => format!("  {text:>width$}"),
    };
    let line = |row: &Vec<String>| printable(row.iter().enumerate().map(cell).collect::<String>().trim_end());
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn cells<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(String::from).into()
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
