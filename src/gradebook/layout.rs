//! Recognises whose gradebook a table is, and which of its columns mean what.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::table::{self, Row, Table, plain};
use crate::text;

const IDS: [&str; 16] = [
    "id",
    "identifier",
    "username",
    "login",
    "loginid",
    "userid",
    "netid",
    "studentid",
    "sid",
    "sisloginid",
    "sisuserid",
    "orgdefinedid",
    "idnumber",
    "github",
    "githubusername",
    "user",
];
const EMAILS: [&str; 2] = ["email", "emailaddress"];
const NAMES: [&str; 4] = ["name", "fullname", "studentname", "student"];

static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"^(.+?)\s*\(\d+\)$",
        r"^(.+?)\s*(?:\[[^0-9\]]*(?:([0-9][0-9.,]*))?[^\]]*\])?\s*\|\d+$",
        r"(?i)^(.+?) Points Grade(?:.*MaxPoints:([0-9][0-9.,]*))?",
        r"^\p{L}[\p{L}/:*() ]{3,}[0-9]+$",
    ]
    .map(|it| Regex::new(it).expect("a valid pattern"))
});

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Plain,
}

pub struct Layout {
    pub system: System,
    /// The columns that identify a student, the best first.
    pub ids: Vec<usize>,
    /// One column, or the first and the last name.
    pub names: Vec<usize>,
    /// Past the last column, if one has to be added.
    pub grade: usize,
    /// The grade column is neither named like the assignment nor chosen.
    pub guessed: bool,
    /// What the gradebook says the assignment is worth, as it is written there.
    pub out_of: String,
    /// When each student handed in.
    pub submitted: Option<usize>,
}

/// Moodle translates its headers, but not the shape of "Participant 123".
fn is_participant(row: &Row) -> bool {
    row.cells.len() >= 7 && PATTERNS[3].is_match(row.get(0))
}

pub fn is_header(row: &Row, next: Option<&Row>) -> bool {
    let known =
        [&IDS[..], &EMAILS, &NAMES, &["lastname"]].iter().any(|names| row.column(names).is_some());
    known || (row.cells.len() >= 7 && !is_participant(row) && next.is_some_and(is_participant))
}

pub fn is_points_row(row: &Row) -> bool {
    row.cells.iter().any(|it| plain(&it.text) == "pointspossible")
}

impl Layout {
    /// `titles` are the assignment's name and title; `chosen` is what `--column` gave.
    pub fn of(table: &Table, titles: [&str; 2], chosen: Option<&str>) -> Result<Self> {
        let header = &table.header;
        let [canvas, blackboard, brightspace, _] = &*PATTERNS;
        let has = |name| header.column(&[name]).is_some();
        let matches = |pattern: &Regex| header.cells.iter().any(|it| pattern.is_match(&it.text));
        let participants = table.rows.first().is_some_and(is_participant);
        let moodle_maximum = header.column(&["maximumgrade"]).or_else(|| moodle_maximum(table));
        let (system, pattern) = match () {
            _ if has("student")
                && has("id")
                && (has("section") || has("sisloginid") || matches(canvas)) =>
            {
                (System::Canvas, Some(canvas))
            }
            _ if has("endoflineindicator") => (System::Brightspace, Some(brightspace)),
            _ if has("username") && matches(blackboard) => (System::Blackboard, Some(blackboard)),
            _ if has("maximumgrade")
                || (participants
                    && header.column(&IDS[2..]) != Some(0)
                    && moodle_maximum.is_some()) =>
            {
                (System::Moodle, None)
            }
            _ => (System::Plain, None),
        };
        let mut ids: Vec<usize> =
            IDS.iter().chain(&EMAILS).filter_map(|name| header.column(&[name])).collect();
        let mut names: Vec<usize> = match (
            header.column(&["firstname", "givenname"]),
            header.column(&["lastname", "surname", "familyname"]),
        ) {
            (Some(first), Some(last)) => vec![first, last],
            (_, last) => header.column(&NAMES).or(last).into_iter().collect(),
        };
        if system == System::Plain
            && (ids.is_empty() || names.first() != header.column(&["student"]).as_ref())
        {
            ids.splice(0..0, header.column(&["student"]));
        }
        if system == System::Moodle && !has("identifier") {
            (ids, names) = ([vec![0], ids].concat(), vec![1]);
        }
        let title = |at: usize| pattern.and_then(|it| it.captures(header.get(at)));
        let items: Vec<(usize, &str)> = (0..header.cells.len())
            .filter_map(|at| Some((at, title(at)?.get(1)?.as_str())))
            .collect();
        let is_ours = |item: &(usize, &str)| titles.iter().any(|title| is_named(item.1, title));
        let grade = match (chosen, system) {
            (Some(chosen), _) => {
                let by_title =
                    items.iter().filter(|it| plain(it.1) == plain(chosen)).map(|it| it.0);
                let found: Vec<usize> = header
                    .column(&[&plain(chosen)])
                    .map_or_else(|| by_title.collect(), |it| vec![it]);
                only(
                    table,
                    &found,
                    &items,
                    &format!("no one column of {} is named `{chosen}`", table.path),
                )?
            }
            (None, System::Plain) => header
                .column(&["grade", "score", "points", &plain(titles[0]), &plain(titles[1])])
                .unwrap_or(header.cells.len()),
            (None, System::Moodle) => {
                let found = header.column(&["grade"]).or(moodle_maximum.map(|it| it - 1));
                only(
                    table,
                    found.as_slice(),
                    &items,
                    &format!("the grade column of {} was not found", table.path),
                )?
            }
            (None, _) => {
                let is_total = |it: &&(usize, &str)| {
                    ["total", "weightedtotal", "overallgrade"].contains(&plain(it.1).as_str())
                };
                let mut found: Vec<(usize, &str)> =
                    items.iter().filter(|it| !is_total(it)).copied().collect();
                if found.len() > 1 {
                    found.retain(is_ours);
                }
                let found: Vec<usize> = found.iter().map(|it| it.0).collect();
                only(
                    table,
                    &found,
                    &items,
                    &format!(
                        "it is not clear which column of {} is for `{}`",
                        table.path, titles[1]
                    ),
                )?
            }
        };
        let out_of = match system {
            System::Canvas => {
                table.rows.iter().find(|row| is_points_row(row)).map_or("", |row| row.get(grade))
            }
            System::Moodle => table.rows.first().map_or("", |row| row.get(moodle_maximum)),
            _ => title(grade).and_then(|it| it.get(2)).map_or("", |it| it.as_str()),
        };
        Ok(Self {
            system,
            ids,
            names,
            grade,
            guessed: chosen.is_none() && items.iter().any(|it| it.0 == grade && !is_ours(it)),
            out_of: out_of.into(),
            submitted: header.column(&["lastmodifiedsubmission"]),
        })
    }
}

/// Whether the words of one title all come, in a row, in the other: "Lab 5" is in "CS Lab 5: Games".
fn is_named(item: &str, title: &str) -> bool {
    let words = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric())
            .map(plain)
            .filter(|it| !it.is_empty())
            .collect::<Vec<_>>()
    };
    let within = |part: &str, whole: &str| {
        let words = words(whole);
        (0..words.len())
            .any(|from| (from..words.len()).any(|to| words[from..=to].concat() == plain(part)))
    };
    within(item, title) || within(title, item)
}

/// In any language, "Maximum grade" is the last column with one number in every row and a word after it.
fn moodle_maximum(table: &Table) -> Option<usize> {
    let first = table.rows.first()?;
    let constant = |at: &usize| {
        table::number(first.get(*at)).is_some()
            && table.rows.iter().all(|row| row.get(*at) == first.get(*at))
    };
    (2..first.cells.len())
        .rfind(|at| constant(at) && first.get(at + 1).contains(char::is_alphabetic))
}

fn only(table: &Table, found: &[usize], items: &[(usize, &str)], trouble: &str) -> Result<usize> {
    let [column] = found else {
        let columns: Vec<usize> = if items.is_empty() {
            (0..table.header.cells.len()).collect()
        } else {
            items.iter().map(|it| it.0).collect()
        };
        bail!(
            "{trouble}; choose one with --column: {}",
            text::list(columns.into_iter().map(|it| text::quote(table.header.get(it))), 40)
        );
    };
    Ok(*column)
}
