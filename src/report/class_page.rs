//! The instructor's page: the distribution, what to look at, common failures, and everyone's cases.

use std::path::Path;

use anyhow::Result;
use askama::Template;

use super::digest::{self, Problem};
use super::student_page::{Card, with_code};
use super::summary;
use crate::disk;
use crate::grade::store::Store;
use crate::results::{CaseResult, Graded, Results, Verdict};
use crate::text::{self, count};

const MOST_CAUSES: usize = 12;

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    results: &'a Results,
    /// The name of each student's page.
    stems: &'a [&'a str],
    statistics: String,
    /// The range, the number of students, and the height in percent.
    bars: Vec<(String, usize, usize)>,
    attention: &'a [String],
    failures: Vec<Failure<'a>>,
    columns: &'a [CaseResult],
}

struct Failure<'a> {
    cause: &'a str,
    how_many: String,
    students: Vec<usize>,
    example: String,
}

pub fn write(
    path: &Path,
    results: &Results,
    stems: &[&str],
    attention: &[String],
    store: &Store,
) -> Result<()> {
    let mut failures = Vec::new();
    for common in digest::common_failures(results).into_iter().take(MOST_CAUSES) {
        let (place, case) = common.students[0];
        let graded = store.load(&results.submissions[place].id)?;
        let problem = digest::problems(&graded)
            .into_iter()
            .find(|it| it.lead.cause == common.cause)
            .unwrap_or(Problem::of(case));
        let example =
            Card::new(&graded, &problem, &super::check_command(&[&results.assignment])).render()?;
        let students: Vec<usize> = common.students.iter().map(|it| it.0).collect();
        failures.push(Failure {
            cause: common.cause,
            how_many: count(students.len(), "student"),
            students,
            example,
        });
    }
    let columns = results.submissions.first().map_or(&[][..], |it| &it.cases);
    let page = Page {
        results,
        stems,
        statistics: summary::statistics(results),
        bars: bars(&results.submissions),
        attention,
        failures,
        columns,
    };
    disk::write(path, text::visible(&page.render()?).as_bytes())
}

fn bars(submissions: &[Graded]) -> Vec<(String, usize, usize)> {
    let mut counts = [0; 10];
    for graded in submissions.iter().filter(|it| it.max_score > 0.0) {
        counts[((10.0 * graded.score / graded.max_score) as usize).min(9)] += 1;
    }
    let tallest = counts.into_iter().max().unwrap_or(0).max(1);
    let label = |tenth: usize| {
        if tenth == 9 { "90+".into() } else { format!("{}–{}", 10 * tenth, 10 * tenth + 9) }
    };
    counts
        .into_iter()
        .enumerate()
        .map(|(tenth, students)| (label(tenth), students, 100 * students / tallest))
        .collect()
}

impl Page<'_> {
    /// Colour is never the only sign.
    fn sign(case: &CaseResult) -> &'static str {
        match case.verdict {
            Verdict::Pass => "✓",
            Verdict::Format => "~",
            Verdict::Skipped => "–",
            Verdict::Pending => "?",
            Verdict::Error => "!",
            _ => "✗",
        }
    }
}
