//! A CSV file as people and spreadsheets save it. Each cell knows where it stands in the text,
//! which the `csv` crate does not tell, so that a few can be changed and all others left alone.

use std::ops::Range;

use anyhow::{Result, bail, ensure};

use crate::diagnostic::Diagnostic;
use crate::text::Decoded;

/// Titles and notes may take this many rows above the header.
const MOST_ROWS_ABOVE: usize = 20;

pub struct Table {
    pub path: String,
    pub file: Decoded,
    pub delimiter: char,
    pub header: Row,
    /// Without the empty ones.
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: usize,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    /// Unquoted and trimmed.
    pub text: String,
    pub span: Range<usize>,
}

impl Row {
    pub fn get(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|it| self.cells.get(it)).map_or("", |cell| &cell.text)
    }

    /// The column with one of these names, in any capitals and spacing. Earlier names come first.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.cells.iter().position(|cell| plain(&cell.text) == *name))
    }
}

/// Letters and digits only, in lower case.
pub fn plain(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

impl Table {
    /// `is_header` is given a row and the one after it; `expected` says what it looks for.
    pub fn parse(
        path: &str,
        bytes: &[u8],
        expected: &str,
        is_header: impl Fn(&Row, Option<&Row>) -> bool,
    ) -> Result<Self> {
        let workbook = bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0");
        ensure!(!workbook, "{path} is a spreadsheet's own file: save it as CSV");
        let file = Decoded::new(bytes);
        let reading = |delimiter| {
            let (mut rows, unclosed) = split(&file.text, delimiter);
            let header = (0..rows.len().min(MOST_ROWS_ABOVE))
                .filter(|at| is_header(&rows[*at], rows.get(at + 1)));
            // A title such as "Students" is no header, if a wider row is one.
            let header = header.min_by_key(|at| {
                rows[*at].cells.iter().filter(|it| !it.text.is_empty()).count() < 2
            })?;
            let header = rows.drain(..=header).next_back()?;
            Some((delimiter, header, rows, unclosed))
        };
        let best =
            ['|', '\t', ';', ','].into_iter().filter_map(reading).max_by_key(|it| it.1.cells.len());
        let Some((delimiter, header, mut rows, unclosed)) = best else {
            bail!("{path} has no header row: {expected}")
        };
        let repeats_header =
            |row: &Row| header.cells.iter().enumerate().all(|(at, cell)| row.get(at) == cell.text);
        rows.retain(|row| !repeats_header(row));
        let table = Self { path: path.into(), file, delimiter, header, rows };
        if let Some(row) = table.rows.last().filter(|_| unclosed) {
            return Err(table.error(
                row,
                row.cells.len() - 1,
                "this quotation mark is never closed",
                "close it, or remove it",
            ));
        }
        let width = table.header.cells.len();
        if let Some(row) =
            table.rows.iter().find(|row| row.cells.iter().skip(width).any(|it| !it.text.is_empty()))
        {
            return Err(table.error(
                row,
                width,
                "this row has more cells than the header",
                &format!("put quotation marks around a cell that holds `{delimiter}`"),
            ));
        }
        Ok(table)
    }

    pub fn error(&self, row: &Row, column: usize, message: &str, help: &str) -> anyhow::Error {
        let text = &self.file.text;
        let start = row.cells[0].span.start;
        let source = text[start..].split(['\r', '\n']).next().unwrap_or_default();
        let column =
            row.cells.get(column).map_or(0, |cell| text[start..cell.span.start].chars().count())
                + 1;
        let message = format!("row {}: {message}", row.line);
        Diagnostic {
            message,
            help: Some(help.into()),
            path: self.path.clone(),
            line: row.line,
            column,
            source: source.into(),
        }
        .into()
    }

    /// The file with each range replaced, in the encoding that it came in.
    pub fn edited(&self, mut edits: Vec<(Range<usize>, String)>) -> Vec<u8> {
        let mut text = self.file.text.clone();
        edits.sort_by_key(|(span, _)| span.start);
        edits.into_iter().rev().for_each(|(span, new)| text.replace_range(span, &new));
        self.file.encode(&text)
    }

    /// The edit that puts `value` into a cell, even one that the row is too short to have.
    pub fn put(&self, row: &Row, column: usize, value: &str) -> (Range<usize>, String) {
        let quoted = |span: &Range<usize>| self.file.text[span.clone()].starts_with('"');
        let cell = row.cells.get(column);
        let value = if value.contains(self.delimiter) || cell.is_some_and(|it| quoted(&it.span)) {
            format!("\"{value}\"")
        } else {
            value.into()
        };
        let end = row.cells[row.cells.len() - 1].span.end;
        match cell {
            Some(cell) => (cell.span.clone(), value),
            None => {
                (end..end, self.delimiter.to_string().repeat(column + 1 - row.cells.len()) + &value)
            }
        }
    }
}

/// The rows, and whether the text ends inside quotation marks.
fn split(text: &str, delimiter: char) -> (Vec<Row>, bool) {
    let (mut rows, mut cells, mut cell) = (Vec::new(), Vec::new(), String::new());
    let (mut start, mut line, mut first_line, mut quoted) = (0, 1, 1, false);
    let mut chars = text.char_indices().chain([(text.len(), '\n')]).peekable();
    while let Some((at, c)) = chars.next() {
        let ends_line = c == '\n'
            || (c == '\r' && chars.peek().is_some_and(|it| it.1 != '\n' || it.0 == text.len()));
        line += usize::from(ends_line);
        if c == '"' && quoted && chars.next_if(|it| it.1 == '"').is_some() {
            cell.push('"');
        } else if c == '"' && (quoted || cell.trim().is_empty()) {
            quoted = !quoted;
        } else if (quoted && at < text.len()) || !(c == delimiter || ends_line) {
            cell.push(c);
        } else {
            let end = if text[start..at].ends_with('\r') { at - 1 } else { at };
            let trimmed = cell.trim_matches(|c: char| {
                c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}' || c == '\x1a'
            });
            cells.push(Cell { text: crate::intake::composed(trimmed), span: start..end });
            (cell, start) = (String::new(), (at + 1).min(text.len()));
            if ends_line {
                rows.push(Row { line: first_line, cells: std::mem::take(&mut cells) });
                first_line = line;
            }
        }
    }
    rows.retain(|row| row.cells.iter().any(|cell| !cell.text.is_empty()));
    (rows, quoted)
}

/// A number with a decimal point or a decimal comma. `1,000` could be either, so it is none.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim_start_matches('\'').replace('\u{2212}', "-");
    let ambiguous =
        text.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole != "0");
    text.replacen(',', ".", 1).parse().ok().filter(|it: &f64| it.is_finite() && !ambiguous)
}
