//! `grades.csv`, and the sheet of items that wait for a person.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::disk;
use crate::grade::store::Store;
use crate::gradebook::Book;
use crate::results::{Results, Verdict};
use crate::text;

/// Text that a spreadsheet will not take for a formula.
fn cell(text: &str) -> String {
    let formula = text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']);
    format!("{}{}", if formula { "'" } else { "" }, text::one_line(text))
}

/// Excel reads UTF-8 only after a byte order mark, which plain ASCII can do without.
fn finish(writer: csv::Writer<Vec<u8>>) -> Result<Vec<u8>> {
    let bytes = writer.into_inner()?;
    Ok([if bytes.is_ascii() { &b""[..] } else { b"\xef\xbb\xbf" }, &bytes].concat())
}

pub fn grades(results: &Results, items: &[(String, f64)]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let head = ["id", "name", "score", "max_score", "complete", "late_days"];
    writer.write_record(
        head.map(String::from).into_iter().chain(items.iter().map(|it| cell(&it.0))),
    )?;
    let shown = |value: Option<f64>| value.map_or(String::new(), |it| it.to_string());
    for graded in &results.submissions {
        let late = graded
            .late
            .as_ref()
            .map_or(String::new(), |late| late.days.map_or("flagged".into(), |it| it.to_string()));
        let head = [
            cell(&graded.id),
            cell(graded.name.as_deref().unwrap_or_default()),
            graded.score.to_string(),
            graded.max_score.to_string(),
            graded.complete.to_string(),
            late,
        ];
        let scores: BTreeMap<_, _> = graded
            .cases
            .iter()
            .filter(|it| it.verdict != Verdict::Skipped)
            .map(|it| (&it.id, it.score))
            .collect();
        writer.write_record(
            head.into_iter()
                .chain(items.iter().map(|(id, _)| shown(scores.get(id).copied().flatten()))),
        )?;
    }
    for absent in &results.absent {
        let head = [
            cell(&absent.id),
            cell(absent.name.as_deref().unwrap_or_default()),
            shown(absent.score),
            String::new(),
            absent.score.is_some().to_string(),
            String::new(),
        ];
        writer.write_record(head.into_iter().chain(items.iter().map(|_| String::new())))?;
    }
    finish(writer)
}

/// A sheet that a person has changed is never touched again: the next one gets a number.
pub fn write_pending(store: &Store, results: &Results, book: &Book) -> Result<Option<PathBuf>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["student", "name", "case", "max_points", "points", "comment", "task"])?;
    let mut any = false;
    for graded in results.submissions.iter().filter(|it| !it.complete) {
        for case in graded.cases.iter().filter(|it| it.is_open()) {
            let name = graded.name.as_deref().unwrap_or_default();
            writer.write_record(
                [&graded.id, name, &case.id, &case.max_score.to_string(), "", "", &case.message]
                    .map(cell),
            )?;
            any = true;
        }
    }
    let (sheet, list) = (finish(writer)?, store.state("sheets.json"));
    let mut blank_sheets: BTreeSet<String> = disk::read_json(&list)?.unwrap_or_default();
    let mut number = 1;
    let path = loop {
        let path = store.root().join(if number == 1 {
            "pending.csv".into()
        } else {
            format!("pending-{number}.csv")
        });
        let untouched =
            fs::read(&path).is_ok_and(|bytes| blank_sheets.contains(&disk::sha256(&bytes)));
        if untouched || !(path.exists() || book.remembers(&path)) {
            break path;
        }
        number += 1;
    };
    if !any {
        return Ok(path.exists().then(|| fs::remove_file(&path)).transpose().map(|_| None)?);
    }
    blank_sheets.insert(disk::sha256(&sheet));
    disk::write_json(&list, &blank_sheets)?;
    disk::write(&path, sheet)?;
    Ok(Some(path))
}
