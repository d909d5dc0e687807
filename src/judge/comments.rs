//! The rules that ask for comments.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::source::{Check, FUNCTION, wrong};
use super::syntax::{Syntax, children, within};
use crate::assignment::rules::Comments;
use crate::text;

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"(jan|feb|mar(ch)?|apr|may|jun|jul|aug|sep|oct|nov|dec)";
    let forms = [
        r"\b(19|20)\d\d",
        r"\b\d\d?/\d\d?\b",
        r"\b\d\d?[-.]\d\d?[-.]\d\d\b",
        &format!(r"\b{month}[a-z]*\.? ?\d"),
        &format!(r"\d(st|nd|rd|th)?( of)?[ -]?{month}"),
    ];
    Regex::new(&format!("(?i-u){}", forms.join("|"))).expect("a valid pattern")
});

fn is_comment(syntax: &Syntax, node: Node) -> bool {
    let text = syntax.text(node);
    let docstring = node.kind() == "string"
        && node.parent().is_some_and(|it| {
            it.byte_range() == node.byte_range() || matches!(it.kind(), "block" | "module")
        });
    let directive = text.starts_with("#!") || text.contains("-*-");
    (node.kind() == "comment" || docstring) && !directive && text.contains(char::is_alphanumeric)
}

pub fn check(syntax: &Syntax, comments: Comments) -> Check {
    let all: Vec<Node> = within(syntax.root())
        .filter(|it| matches!(it.kind(), "comment" | "string") && is_comment(syntax, *it))
        .collect();
    if comments == Comments::Functions {
        // What is defined inside a function is part of that function.
        let top = children(syntax.root());
        let functions = top
            .iter()
            .filter(|it| it.child_by_field_name("definition").unwrap_or(**it).kind() == FUNCTION);
        let above = |comment: &Node, function: &Node| {
            let between = syntax.source.get(comment.end_byte()..function.start_byte());
            comment.start_position().column == 0
                && between.is_some_and(|it| it.chars().all(|c| !c.is_alphanumeric()))
        };
        let commented = |function: &&Node| {
            let next = all.partition_point(|it| it.start_byte() < function.start_byte());
            all.get(next).is_some_and(|it| it.start_byte() < function.end_byte())
                || all[..next].last().is_some_and(|it| above(it, function))
        };
        if let Some(function) = functions.clone().find(|it| !commented(it)) {
            let name = within(*function)
                .find(|it| it.kind() == FUNCTION)
                .map_or("", |it| syntax.field(it, "name"));
            let message = format!(
                "{} has no comment or docstring. Say what it does, what it takes and what it returns.",
                text::quote(name)
            );
            return wrong(message, Some(*function))
                .map_err(|it| it.because("a function has no comment"));
        }
        return match functions.count() {
            0 => wrong("Your program has no functions to comment yet.".into(), None),
            _ => Ok(()),
        };
    }
    let opening = |it: &Node| {
        it.kind().contains("import")
            || it.kind() == "comment"
            // Such as `__date__ = "..."`.
            || syntax.text(*it).starts_with("__")
            || within(*it).take(2).any(|it| it.kind() == "string" && is_comment(syntax, it))
    };
    let code = children(syntax.root())
        .into_iter()
        .find(|it| !opening(it))
        .map_or(syntax.source.len(), |it| it.start_byte());
    if all.iter().all(|it| it.start_byte() >= code) {
        wrong(
            "The file should start with a comment that says what the program is for.".into(),
            None,
        )
    } else if comments == Comments::DatedHeader && !DATE.is_match(&syntax.source[..code]) {
        wrong("The comment at the top of the file should give the date.".into(), None)
    } else {
        Ok(())
    }
}
