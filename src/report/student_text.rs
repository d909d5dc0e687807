//! One submission's feedback as text. Its colours are stripped where they are not wanted.

use anstyle::{AnsiColor, Style};

use super::About;
use super::digest::{self, Problem, State};
use super::marked::{self, Row};
use crate::results::{CaseResult, Graded, Kind, Verdict};
use crate::text::{self, count, one_line, visible};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
const TYPED: Style = AnsiColor::Cyan.on_default().bold();

const WIDTH: usize = 100;
const MOST_EXPLAINED: usize = 8;
const MOST_LISTED: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    /// Explains the first problem, and lists the others.
    Brief,
    /// Explains each problem.
    Full,
    /// Shows every case with its whole transcript.
    Whole,
}

pub fn feedback(graded: &Graded, about: About, length: Length) -> String {
    let name = graded.name.as_ref().map_or(String::new(), |name| format!(" ({name})"));
    let mut out = format!("{BOLD}{}{BOLD:#}\n", one_line(about.title));
    if length == Length::Full {
        out += &format!("For {}\n", one_line(&format!("{}{name}", graded.id)));
    }
    for file in &graded.files {
        let run = file.interpreter.as_ref().map_or(String::new(), |it| format!(", run with {it}"));
        let hash = if length == Length::Full {
            format!(", SHA-256 {}", &file.sha256[..12])
        } else {
            String::new()
        };
        out += &format!("{DIM}{}{run}{hash}{DIM:#}\n", one_line(&file.path));
    }
    out += &if length == Length::Whole {
        every_case(graded)
    } else {
        steps(graded) + &problems(graded, about, length)
    };
    for deep in &graded.deep {
        out += &format!(
            "\n{BOLD}Deep search of {}:{BOLD:#} {} It does not change the score.\n",
            deep.part, deep.message
        );
        out.extend(deep.fault.iter().map(|fault| explain(graded, &Problem::of(fault), None, 6)));
    }
    let remarks = digest::remarks(graded);
    if !remarks.is_empty() {
        out += &format!("\n{BOLD}Notes{BOLD:#}\n");
        out.extend(remarks.into_iter().map(|remark| wrap("  - ", remark)));
    }
    out + &format!("\n{BOLD}Score: {}{BOLD:#}\n", digest::total(graded))
}

fn steps(graded: &Graded) -> String {
    let steps = digest::steps(graded);
    let width = steps.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
    let line = |step: &digest::Step| {
        let style = [GREEN, RED, YELLOW, DIM][step.state as usize];
        let score = step.shown_score();
        let line = format!(
            "  {style}{}{style:#} {:width$}  {score:>5} / {:<4} {}",
            step.state.sign(),
            one_line(step.name),
            step.max_score.to_string(),
            step.remark()
        );
        format!("{}\n", line.trim_end())
    };
    format!("\n{}", steps.iter().map(line).collect::<String>())
}

fn problems(graded: &Graded, about: About, length: Length) -> String {
    let (advice, problems): (Vec<_>, Vec<_>) =
        digest::problems(graded).into_iter().partition(Problem::is_advice);
    let explained = if length == Length::Brief { 1 } else { MOST_EXPLAINED };
    let mut out = String::new();
    for (index, problem) in problems.iter().enumerate().take(explained) {
        out += &format!(
            "\n{BOLD}{}: {}{BOLD:#}\n",
            if index == 0 { "Start here" } else { "Then" },
            one_line(&problem.lead.step)
        );
        out += &explain(graded, problem, Some(about.command), 6);
    }
    let rest = problems.get(explained..).unwrap_or_default();
    let most = if length == Length::Brief { MOST_LISTED } else { usize::MAX };
    let unscored = graded.cases.iter().filter(|it| {
        it.verdict == Verdict::Pending && (length == Length::Full || it.kind != Kind::Manual)
    });
    let lists = [
        ("Other problems", rest.iter().take(most).map(|it| it.lead).collect::<Vec<_>>()),
        ("Advice, which costs no points", advice.iter().map(|it| it.lead).collect()),
        ("For a person to mark", unscored.collect()),
    ];
    for (index, (heading, cases)) in
        lists.into_iter().enumerate().filter(|(_, list)| !list.1.is_empty())
    {
        out += &format!("\n{BOLD}{heading}{BOLD:#}\n");
        out.extend(
            cases.iter().map(|case| wrap("  - ", &format!("{}: {}", case.id, case.message))),
        );
        if index == 0 && rest.len() > most {
            out += &format!("  and {}\n", count(rest.len() - most, "more problem"));
        }
    }
    out
}

fn every_case(graded: &Graded) -> String {
    graded
        .cases
        .iter()
        .map(|case| format!("\n{}", explain(graded, &Problem::of(case), None, usize::MAX)))
        .collect()
}

/// One case without colours, for another system to show.
pub fn plain_case(graded: &Graded, case: &CaseResult) -> String {
    anstream::adapter::strip_str(&explain(graded, &Problem::of(case), None, 10)).to_string()
}

/// `context` is the number of lines to show before the difference.
fn explain(graded: &Graded, problem: &Problem, command: Option<&str>, context: usize) -> String {
    let case = problem.lead;
    let (style, sign) = match case.verdict {
        _ if case.failed() => (RED, State::Failing),
        Verdict::Pass => (GREEN, State::Done),
        Verdict::Skipped => (DIM, State::Skipped),
        _ => (YELLOW, State::Waiting),
    };
    let mut out =
        format!("  {style}{} {}{style:#} ({})\n", sign.sign(), one_line(&case.id), problem.cost());
    out += &wrap("    ", &case.message);
    out.extend(case.hint.iter().map(|hint| wrap("    ", &format!("Hint: {hint}"))));
    if let Some(detail) = &case.detail {
        if !detail.input.is_empty() {
            let lines = detail.input.iter().map(|line| format!("«{}»", one_line(line)));
            out += &format!(
                "\n    Input: {TYPED}{}{TYPED:#}\n",
                text::clip(&lines.collect::<Vec<_>>().join(" "), 400)
            );
        }
        let [expected, actual] =
            marked::rows(detail, context, if context == usize::MAX { context / 2 } else { 2 });

        for (heading, rows, style) in [("Expected", expected, GREEN), ("Yours", actual, RED)] {
            if !rows.is_empty() {
                out += &format!(
                    "\n    {heading}:\n{}",
                    rows.iter().map(|row| show(row, style)).collect::<String>()
                );
            }
        }
        if !detail.trace.is_empty() {
            out += &format!(
                "\n{}",
                visible(&detail.trace)
                    .lines()
                    .map(|line| format!("    {line}\n"))
                    .collect::<String>()
            );
        }
        if let Some((number, line)) = digest::source_line(graded, case) {
            out += &format!(
                "\n    {DIM}line {number}:{DIM:#} {}\n",
                one_line(&text::clip(line.trim(), 160))
            );
        }
    }
    let more = [
        (problem.cases.len() > 1)
            .then(|| wrap("    ", &format!("The same cause fails {}.", problem.others()))),
        command
            .and_then(|it| problem.command(graded, it))
            .map(|it| format!("    To see all of it: {}\n", one_line(&it))),
    ];
    let more: String = more.into_iter().flatten().collect();
    out + if more.is_empty() { "" } else { "\n" } + &more
}

fn show(row: &Row, style: Style) -> String {
    let strong = style.bold().underline();
    let mut line = if row.marked { format!("    {style}>{style:#} ") } else { "      ".into() };
    line.extend(row.pieces.iter().map(|(differs, text)| {
        if *differs { format!("{strong}{text}{strong:#}") } else { text.clone() }
    }));
    line.extend(row.typed.iter().map(|typed| format!("{TYPED}«{typed}»{TYPED:#}")));
    line.extend(row.comment.iter().map(|comment| format!("{DIM}{comment}{DIM:#}")));
    let carets: String = row
        .pieces
        .iter()
        .map(|(differs, text)| if *differs { "^" } else { " " }.repeat(text.chars().count()))
        .collect();
    let carets = if carets.contains('^') {
        format!("      {style}{}{style:#}\n", carets.trim_end())
    } else {
        String::new()
    };
    format!("{}\n{carets}", line.trim_end())
}

/// Breaks text into lines, but never inside backquotes, where spaces matter.
pub fn wrap(lead: &str, text: &str) -> String {
    let (mut out, mut start) = (String::new(), lead.to_owned());
    for paragraph in visible(text).lines() {
        let mut quoted = false;
        let words = paragraph.split(|c| {
            quoted ^= c == '`';
            c == ' ' && !quoted
        });
        let mut line = String::new();
        for word in words {
            if !line.is_empty() && lead.len() + line.chars().count() + word.chars().count() > WIDTH
            {
                out += &format!("{start}{}\n", line.trim_end());
                (line, start) = (String::new(), " ".repeat(lead.len()));
            }
            line.extend([word, " "]);
        }
        out += &format!("{start}{}\n", line.trim_end());
        start = " ".repeat(lead.len());
    }
    out
}
