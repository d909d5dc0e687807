//! Reads an uncaught exception of Java or Node from standard error.

use std::sync::LazyLock;

use regex::Regex;

use super::Finding;
use crate::results::Verdict;
use crate::text::clip;

static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r#"(?m)^(?:Exception in thread "[^"]*" (?:[\w$]+\.)*)?(?<kind>[\w$]*(?:Exception|Error))(?<said>: .*)?\n\s+at "#,
        r"^\s+at .*?(?<file>[^\s():]+):(?<line>\d+)",
    ]
    .map(|it| Regex::new(it).expect("a valid pattern"))
});

pub fn finding(errors: &str, who: &str) -> Option<Finding> {
    if errors.contains("Could not find or load main class") {
        let message =
            "Java did not find your class. Name it like its file, and remove any `package` line.";
        return Some(Finding::new(Verdict::Crash, message).because("the class was not found"));
    }
    let [exception, frame] = &*PATTERNS;
    let found = exception.captures(errors)?;
    let own = errors.lines().filter(|it| !it.contains("java.base/") && !it.contains("node:"));
    let frames: Vec<_> = own.filter_map(|it| frame.captures(it)).collect();
    let place = frames.first().map_or(String::new(), |it| {
        format!(" on line {} of {}", clip(&it["line"], 10), clip(&it["file"], 80))
    });
    let kind = clip(&found["kind"], 80);
    let said = clip(found.name("said").map_or("", |it| it.as_str().trim_end_matches('.')), 200);
    let message = format!("{who} stopped with {kind}{place}{said}.");
    let mut finding = Finding::new(Verdict::Crash, message).because(kind);
    // The outermost frame is in the graded file.
    let in_main =
        frames.iter().find(|it| frames.last().is_some_and(|main| main["file"] == it["file"]));
    finding.detail().line = in_main.and_then(|it| it["line"].parse().ok());
    Some(finding)
}
