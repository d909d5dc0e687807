//! Reads a CSV of what people decided: marks, overrides, comments, extensions and waivers.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::late::{Due, TIME_FORMS};
use super::roster::key;
use super::table::{self, Row, Table, plain};
use crate::{results, text};

pub const EVERYONE: &str = "*";
pub const TOTAL: &str = "total";

enum Column {
    Student,
    Case,
    Points,
    Extension,
    Submitted,
}

/// The names of each [`Column`], and then those of the comment.
const COLUMNS: [&[&str]; 6] = [
    &["student", "id", "studentid", "username"],
    &["case", "item"],
    &["points", "score"],
    &["extension", "due"],
    &["submitted"],
    &["comment", "comments"],
];
/// These are in the sheet of pending items, for whoever fills it in.
const IGNORED: [&str; 5] = ["", "name", "maxpoints", "task", "marker"];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Points(f64),
    Waive,
    Comment(String),
    Extension(String),
    Submitted(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Adjustment {
    pub student: String,
    /// A case's id, `total`, or nothing.
    pub case: String,
    pub decision: Decision,
    pub row: usize,
    /// The hash of the submission when this was first applied.
    pub basis: Option<String>,
}

impl Adjustment {
    /// Two adjustments of one subject must agree.
    pub fn subject(&self) -> (&str, &str, &'static str) {
        let what = match self.decision {
            Decision::Points(_) | Decision::Waive => "points",
            Decision::Comment(_) => "comment",
            Decision::Extension(_) => "extension",
            Decision::Submitted(_) => "time of submission",
        };
        (&self.student, &self.case, what)
    }
}

/// What rows may refer to.
pub struct Known<'a> {
    /// The id of each student, by each [`key`] that could mean them.
    pub students: BTreeMap<String, Vec<&'a str>>,
    pub items: &'a [(String, f64)],
}

pub fn parse(path: &str, bytes: &[u8], known: &Known) -> Result<Vec<Adjustment>> {
    let expected = "adjustments need the column `student`, and any of `case`, `points`, `comment`, `extension` and `submitted`";
    let is_header =
        |row: &Row, _: Option<&Row>| row.column(COLUMNS[0]).is_some() && row.cells.len() > 1;
    let table = Table::parse(path, bytes, expected, is_header)?;
    let columns = COLUMNS.map(|names| table.header.column(names));
    for (at, cell) in table.header.cells.iter().enumerate() {
        let name = plain(&cell.text);
        let near = text::nearest(&name, COLUMNS.iter().map(|names| names[0]));
        // A column of the marker's own is welcome, but a misspelt or doubled one would be lost.
        if let Some(near) =
            near.filter(|_| !columns.contains(&Some(at)) && !IGNORED.contains(&name.as_str()))
        {
            return Err(table.error(
                &table.header,
                at,
                &format!("the column `{}` would not be read", cell.text),
                &format!("have exactly one column named `{near}`"),
            ));
        }
    }
    anyhow::ensure!(
        columns[2..].iter().any(Option::is_some),
        "{path} has nothing to adjust: {expected}"
    );
    let mut adjustments: Vec<Adjustment> = Vec::new();
    let mut seen = BTreeMap::new();
    for row in &table.rows {
        for adjustment in (Reader { table: &table, row, columns, known }).adjustments()? {
            let (student, case, what) = adjustment.subject();
            let comment = if let Decision::Comment(text) = &adjustment.decision {
                text.clone()
            } else {
                String::new()
            };
            if let Some(first) =
                seen.insert((student.to_owned(), case.to_owned(), what, comment), row.line)
            {
                let message = format!(
                    "this is a duplicate: row {first} already gives the {what} of {student} {case}"
                );
                return Err(table.error(row, 0, message.trim(), "keep one of the two rows"));
            }
            adjustments.push(adjustment);
        }
    }
    Ok(adjustments)
}

struct Reader<'a> {
    table: &'a Table,
    row: &'a Row,
    columns: [Option<usize>; 6],
    known: &'a Known<'a>,
}

impl Reader<'_> {
    fn error(&self, column: Column, message: String, help: &str) -> anyhow::Error {
        self.table.error(self.row, self.columns[column as usize].unwrap_or(0), &message, help)
    }

    fn adjustments(&self) -> Result<Vec<Adjustment>> {
        let [student, case, points, extension, submitted, comment] =
            self.columns.map(|it| self.row.get(it));
        if [points, comment, extension, submitted].iter().all(|it| it.is_empty()) {
            return Ok(Vec::new());
        }
        let (student, (case, most)) = (self.student(student)?, self.case(case)?);
        let mut decisions = Vec::new();
        if !points.is_empty() {
            decisions.push((case.as_str(), self.points(points, &case, most)?));
        }
        if !comment.is_empty() {
            decisions.push((&case, Decision::Comment(comment.replace("\r\n", "\n"))));
        }
        if !extension.is_empty() {
            let help = format!(
                "give a number of days, a span such as 36h, or the new due time: {TIME_FORMS}"
            );
            Due::parse("2000-01-01")?.extended(extension).ok_or_else(|| {
                self.error(Column::Extension, format!("`{extension}` is no extension"), &help)
            })?;
            decisions.push(("", Decision::Extension(extension.into())));
        }
        if !submitted.is_empty() {
            Due::parse(submitted).map_err(|_| {
                self.error(Column::Submitted, format!("`{submitted}` is not a time"), TIME_FORMS)
            })?;
            decisions.push(("", Decision::Submitted(submitted.into())));
        }
        let adjustment = |(case, decision): (&str, Decision)| Adjustment {
            student: student.clone(),
            case: case.into(),
            decision,
            row: self.row.line,
            basis: None,
        };
        Ok(decisions.into_iter().map(adjustment).collect())
    }

    fn student(&self, text: &str) -> Result<String> {
        match self.known.students.get(&key(text)).map_or(&[][..], Vec::as_slice) {
            ids if ids.contains(&text) => Ok(text.into()),
            [id] => Ok((*id).into()),
            [] if text == EVERYONE || ["all", "everyone"].contains(&plain(text).as_str()) => {
                Ok(EVERYONE.into())
            }
            [] => {
                let near = text::nearest(text, self.known.students.keys().map(String::as_str));
                let help = near
                    .map_or("use an id from grades.csv, or `*` for everyone".into(), |it| {
                        format!("did you mean `{it}`?")
                    });
                Err(self.error(Column::Student, format!("unknown student `{text}`"), &help))
            }
            ids => Err(self.error(
                Column::Student,
                format!("`{text}` could be {}", ids.join(" or ")),
                "use the id from grades.csv",
            )),
        }
    }

    /// Its id, and the most that it can be given.
    fn case(&self, text: &str) -> Result<(String, f64)> {
        let items = self.known.items;
        if text.is_empty() || text.eq_ignore_ascii_case(TOTAL) {
            return Ok((text.to_lowercase(), results::sum(items.iter().map(|it| it.1))));
        }
        let text = text.trim_start_matches('\'');
        items.iter().find(|it| it.0.to_lowercase() == text.to_lowercase()).cloned().ok_or_else(
            || {
                let by_name = items
                    .iter()
                    .map(|it| it.0.as_str())
                    .find(|id| id.ends_with(&format!("/{text}")));
                let near =
                    by_name.or_else(|| text::nearest(text, items.iter().map(|it| it.0.as_str())));
                let help = near.map_or("use an id such as `part/name`, or `total`".into(), |it| {
                    format!("did you mean `{it}`?")
                });
                self.error(Column::Case, format!("unknown case `{text}`"), &help)
            },
        )
    }

    fn points(&self, text: &str, case: &str, most: f64) -> Result<Decision> {
        if case.is_empty() {
            return Err(self.error(
                Column::Points,
                "these points are for no case".into(),
                "name the case, or write `total` to replace the whole score",
            ));
        }
        // Where so many points are possible, `1.250` may be a thousand and more.
        let grouped = most >= 1000.0 && text.split_once('.').is_some_and(|it| it.1.len() == 3);
        match table::number(text).filter(|_| !grouped) {
            Some(points) if (0.0..=most).contains(&points) => {
                Ok(Decision::Points(results::round(points)))
            }
            Some(_) => Err(self.error(
                Column::Points,
                format!("{text} points are out of range for {case}"),
                &format!("give from 0 to {most}"),
            )),
            None if plain(text).starts_with("waive") && case != TOTAL => Ok(Decision::Waive),
            None => Err(self.error(
                Column::Points,
                format!("`{text}` is not a number of points"),
                "write a plain number such as 7.5, or `waive`",
            )),
        }
    }
}
