//! The `results.json` that Gradescope reads.

use serde_json::{Value, json};

use super::About;
use super::student_text::{self, Length};
use crate::results::{CaseResult, Graded, Kind, Verdict};
use crate::text::count;

pub fn results(graded: &Graded, about: About) -> Value {
    // Manual items belong in Gradescope's own rubric.
    let automatic =
        |case: &&CaseResult| case.kind != Kind::Manual && case.verdict != Verdict::Skipped;
    let test = |(index, case): (usize, &CaseResult)| {
        let mut test = json!({
            "name": case.id,
            "number": (index + 1).to_string(),
            "status": if case.failed() || case.score.is_none() { "failed" } else { "passed" },
            "output": student_text::plain_case(graded, case),
            "output_format": "text",
            "visibility": if case.hidden { "hidden" } else { "visible" },
        });
        if let Some(score) = case.score {
            (test["score"], test["max_score"]) =
                (score.into(), if case.bonus { 0.0 } else { case.max_score }.into());
        }
        test
    };
    let mut visible = graded.clone();
    visible.cases.retain(|case| !case.hidden);
    if visible.cases.len() < graded.cases.len() {
        // The size of a penalty can tell the whole score, and so that of the hidden cases.
        let days = visible.late.take().and_then(|it| it.days);
        visible.add_up();
        visible.notes.push("Hidden cases are not counted here.".into());
        visible.notes.extend(days.map(|days| {
            format!(
                "It was {} late. Any penalty comes off the final score, and is not counted here.",
                count(days as usize, "day")
            )
        }));
    }
    let output = student_text::feedback(&visible, about, Length::Brief);
    let mut results = json!({
        "output": anstream::adapter::strip_str(&output).to_string(),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": graded.cases.iter().filter(automatic).enumerate().map(test).collect::<Vec<_>>(),
    });
    // What could not be graded is never a zero, so it leaves no total to record.
    if !graded.cases.iter().filter(automatic).any(CaseResult::is_open) {
        results["score"] = graded.score.into();
    }
    results
}
