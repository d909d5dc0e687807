//! The self-contained page of one student.

use anyhow::Result;
use askama::Template;

use super::About;
use super::digest::{self, Problem, Step};
use super::marked::{self, Row};
use crate::results::{CaseResult, Graded, GradedFile};
use crate::text;

#[derive(Template)]
#[template(path = "student.html")]
struct Page<'a> {
    graded: &'a Graded,
    title: &'a str,
    total: String,
    remarks: Vec<&'a str>,
    steps: Vec<Step<'a>>,
    problems: Vec<Card<'a>>,
    /// Drawings that no problem shows.
    drawings: Vec<(&'a str, &'a str)>,
    listings: Vec<Listing<'a>>,
}

/// One problem, as both pages show it.
#[derive(Template)]
#[template(path = "card.html")]
pub(super) struct Card<'a> {
    case: &'a CaseResult,
    cost: String,
    others: String,
    command: Option<String>,
    sides: Vec<(&'static str, Vec<Row>)>,
    line: Option<(usize, &'a str)>,
}

impl<'a> Card<'a> {
    pub(super) fn new(graded: &'a Graded, problem: &Problem<'a>, command: &str) -> Self {
        let case = problem.lead;
        let mut sides = Vec::new();
        if let Some(detail) = &case.detail {
            sides.extend(["Expected", "Actual"].into_iter().zip(marked::rows(detail, 14, 5)));
            sides.retain(|(_, rows)| !rows.is_empty());
        }
        let cost = if problem.is_advice() && graded.cases.iter().any(|it| it.id == case.id) {
            "advice".into()
        } else {
            problem.cost()
        };
        Self {
            case,
            cost,
            others: problem.others(),
            command: problem.command(graded, command),
            sides,
            line: digest::source_line(graded, case),
        }
    }
}

/// A message as HTML, with what stands in backquotes set as code.
pub(super) fn with_code(message: &str) -> String {
    let piece = |(at, piece): (usize, &str)| {
        let Ok(escaped) = askama::filters::escape(piece, askama::filters::Html);
        if at % 2 == 1 { format!("<code>{escaped}</code>") } else { escaped.to_string() }
    };
    message.split('`').enumerate().map(piece).collect()
}

struct Listing<'a> {
    file: &'a GradedFile,
    /// Each line, and whether a case stopped on it.
    lines: Vec<(&'a str, bool)>,
}

/// `graded` must hold only what the student may learn.
pub fn render(graded: &Graded, about: About) -> Result<String> {
    let mut problems = digest::problems(graded);
    problems.extend(graded.deep.iter().flat_map(|it| &it.fault).map(Problem::of));
    let unseen = graded.cases.iter().filter(|case| !case.failed());
    let listing = |file| {
        let file: &GradedFile = file;
        let stops = problems.iter().filter(|it| it.lead.part() == file.part && !it.is_advice());
        let stops: Vec<usize> = stops.filter_map(|it| it.lead.detail.as_ref()?.line).collect();
        Listing {
            file,
            lines: file
                .source
                .lines()
                .zip(1..)
                .map(|(line, number)| (line, stops.contains(&number)))
                .collect(),
        }
    };
    let page = Page {
        graded,
        title: about.title,
        total: digest::total(graded),
        remarks: digest::remarks(graded),
        steps: digest::steps(graded),
        problems: problems.iter().map(|it| Card::new(graded, it, about.command)).collect(),
        drawings: unseen
            .filter_map(|case| Some((case.id.as_str(), case.detail.as_ref()?.svg.as_deref()?)))
            .collect(),
        listings: graded.files.iter().map(listing).collect(),
    };
    // Markup is escaped by the templates; control characters are spelt out here.
    Ok(text::visible(&page.render()?).into())
}
