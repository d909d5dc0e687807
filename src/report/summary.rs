//! What an instructor sees first: the table of scores, and what needs their attention.

use super::Written;
use super::digest;
use super::student_text::{BOLD, DIM, GREEN, RED, YELLOW, wrap};
use crate::gradebook::Book;
use crate::results::{Graded, Kind, Level, Results, Verdict};
use crate::text::{self, count, one_line};

/// A longer class is for the report.
const MOST_ROWS: usize = 60;
const MOST_NOTES: usize = 12;

pub fn terminal(written: &Written) -> String {
    let results = &written.results;
    let mut out = format!("{BOLD}{}{BOLD:#}\n\n", one_line(&results.title));
    let label = |it: &Graded| {
        one_line(&text::clip(
            &it.name.as_ref().map_or(it.id.clone(), |name| format!("{} {name}", it.id)),
            40,
        ))
    };
    let rows = &results.submissions[..results.submissions.len().min(MOST_ROWS)];
    let width = rows.iter().map(|it| label(it).chars().count()).max().unwrap_or(0).max(7);
    out += &format!("{DIM}{:width$}  {:>13}  first problem{DIM:#}\n", "student", "score");
    for graded in rows {
        let problem =
            digest::problems(graded).into_iter().find(|it| !it.is_advice() && !it.lead.bonus);
        let style = problem
            .as_ref()
            .map_or(GREEN, |it| if it.lead.verdict.is_failure() { RED } else { YELLOW });
        let problem = problem.map_or(String::new(), |it| {
            format!("{}: {}", it.lead.verdict, one_line(&text::clip(&it.lead.cause, 64)))
        });
        let score = format!(
            "{} / {}{}",
            graded.score,
            graded.max_score,
            if graded.complete { " " } else { "*" }
        );
        out +=
            format!("{:width$}  {style}{score:>14}{style:#} {problem}", label(graded)).trim_end();
        out += "\n";
    }
    if results.submissions.len() > rows.len() {
        out += &format!("and {} more\n", results.submissions.len() - rows.len());
    }
    let incomplete = if results.submissions.iter().all(|it| it.complete) {
        ""
    } else {
        " A * marks a score that is not complete."
    };
    out += &format!("\n{}.{incomplete}\n", statistics(results));
    let changes: Vec<String> = results
        .changes
        .iter()
        .map(|it| format!("{}: {} to {}, because {}", it.id, it.before, it.after, it.why))
        .collect();
    for (heading, notes) in
        [("Changed since the last run", &changes), ("Needs your attention", &written.attention)]
    {
        if !notes.is_empty() {
            out += &format!("\n{BOLD}{heading}{BOLD:#}\n");
            out.extend(
                notes.iter().take(MOST_NOTES).map(|note| wrap("  - ", &text::clip(note, 500))),
            );
            out.extend(
                (notes.len() > MOST_NOTES)
                    .then(|| format!("  and {} more, in the report\n", notes.len() - MOST_NOTES)),
            );
        }
    }
    let width = written.files.iter().map(|it| it.0.as_os_str().len()).max().unwrap_or(0);
    out += "\n";
    out.extend(written.files.iter().map(|(path, purpose)| {
        format!("{:width$}  {DIM}{purpose}{DIM:#}\n", one_line(&path.to_string_lossy()))
    }));
    out
}

pub fn statistics(results: &Results) -> String {
    let mut scores: Vec<f64> = results.submissions.iter().map(|it| it.score).collect();
    scores.sort_by(f64::total_cmp);
    let size = scores.len();
    if size == 0 {
        return "No submissions".into();
    }
    let (mean, median) = (
        scores.iter().sum::<f64>() / size as f64,
        (scores[(size - 1) / 2] + scores[size / 2]) / 2.0,
    );
    format!("{}, median {median:.1}, mean {mean:.1}", count(size, "submission"))
}

/// The most urgent first.
pub fn attention(results: &Results, book: &Book, gone: Vec<String>) -> Vec<String> {
    let all = &results.submissions;
    let ids = |test: &dyn Fn(&Graded) -> bool| {
        all.iter().filter(|it| test(it)).map(|it| it.id.clone()).collect::<Vec<_>>()
    };
    let mut notes = Vec::new();
    if results.containment.level != Level::Full {
        notes.push("The submissions ran without full containment.".into());
    }
    if let Some(column) = book.column().filter(|_| book.column_may_be_anothers()) {
        notes.push(format!("The gradebook's column {} had grades already, and is not named like this assignment. If it is another's, do not upload. If it is right, say so with --column.", text::quote(column)));
    }
    for graded in all {
        let errors = digest::problems(graded)
            .into_iter()
            .filter(|it| it.lead.verdict == Verdict::Error)
            .map(|it| it.lead.message.clone());
        notes.extend(
            errors.chain(graded.attention.clone()).map(|note| format!("{}: {note}", graded.id)),
        );
    }
    let label = |id: &String, name: &Option<String>| {
        name.as_ref().filter(|it| *it != id).map_or(id.clone(), |name| format!("{name} ({id})"))
    };
    let lists = [
        ("Belongs to no student", results.unclaimed.clone()),
        ("Was in the last run, but is no longer in the class", gone),
        ("Handed in nothing", results.absent.iter().map(|it| label(&it.id, &it.name)).collect()),
        ("Not on the roster, or matches it twice", results.not_on_roster.clone()),
        ("Adjustments with no submission or case to apply to", book.orphans()),
        (
            "Not complete, so left as they were in the gradebook",
            ids(&|it| book.column().is_some() && !it.complete),
        ),
        (
            "Could not be decided automatically",
            ids(&|it| {
                it.cases
                    .iter()
                    .any(|case| case.verdict == Verdict::Pending && case.kind != Kind::Manual)
            }),
        ),
        ("Late", ids(&|it| it.late.as_ref().is_some_and(|late| late.days.is_some()))),
        (
            "Flagged late by the LMS, with no penalty applied",
            ids(&|it| it.late.as_ref().is_some_and(|late| late.days.is_none())),
        ),
        (
            "Has no known time for --due; give one in the `submitted` column of --adjust",
            book.untimed(),
        ),
        ("The deep search found a fault", ids(&Graded::has_deep_fault)),
        (
            "The deep search failed",
            ids(&|it| !it.has_deep_fault() && it.deep.iter().any(|deep| deep.fault.is_some())),
        ),
        (
            "Has no file, or an empty one, for any part",
            ids(&|it| it.files.is_empty() && it.has(Verdict::Missing)),
        ),
        ("Has a note about its files", ids(&|it| !it.notes.is_empty())),
    ];
    notes.extend(
        lists
            .into_iter()
            .filter(|it| !it.1.is_empty())
            .map(|(what, names)| format!("{what} ({}): {}", names.len(), names.join(", "))),
    );
    let open = all.iter().filter(|it| !it.complete).flat_map(|it| &it.cases);
    let unmarked = open.filter(|it| it.kind == Kind::Manual && it.is_open()).count();
    if unmarked > 0 {
        notes.push(format!("Still to be marked by hand: {}.", count(unmarked, "item")));
    }
    notes.extend(
        book.column()
            .map(|it| format!("The grades are in the gradebook's column {}.", text::quote(it))),
    );
    notes
}
