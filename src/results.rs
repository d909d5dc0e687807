//! The one vocabulary of results, which `results.json` stores and every report reads.

use std::fmt;

use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub assignment: String,
    pub title: String,
    /// The version of rubricate.
    pub version: String,
    pub containment: Containment,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub submissions: Vec<Graded>,
    /// Files that belong to no student.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unclaimed: Vec<String>,
    /// On the roster, with nothing handed in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<Absent>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_on_roster: Vec<String>,
    /// How the scores differ from those of the run before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
}

impl Results {
    pub fn new(
        assignment: &str,
        title: &str,
        containment: Containment,
        submissions: Vec<Graded>,
    ) -> Self {
        Self {
            format: FORMAT,
            assignment: assignment.into(),
            title: title.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            containment,
            shard: None,
            submissions,
            unclaimed: Vec::new(),
            absent: Vec::new(),
            not_on_roster: Vec::new(),
            changes: Vec::new(),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.submissions.iter().any(|graded| graded.has(Verdict::Error))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Containment {
    pub level: Level,
    pub enforced: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    None,
    Partial,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub of: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Absent {
    pub id: String,
    pub name: Option<String>,
    /// The total that an adjustment gave.
    pub score: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub id: String,
    pub before: f64,
    pub after: f64,
    pub why: String,
}

/// The results of one submission.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Graded {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub score: f64,
    pub max_score: f64,
    pub complete: bool,
    /// Of everything that was handed in.
    pub sha256: String,
    pub files: Vec<GradedFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<Late>,
    /// Each adjustment, as the student is told.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<String>,
    /// What the instructor should look at.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attention: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deep: Vec<Deep>,
    pub cases: Vec<CaseResult>,
}

impl Graded {
    pub fn add_up(&mut self) {
        let counted = |case: &&CaseResult| !case.bonus && case.verdict != Verdict::Skipped;
        self.score = sum(self.cases.iter().filter_map(|case| case.score));
        self.max_score = sum(self.cases.iter().filter(counted).map(|case| case.max_score));
        self.complete = !self.cases.iter().any(CaseResult::is_open);
    }

    pub fn has(&self, verdict: Verdict) -> bool {
        let faults = self.deep.iter().flat_map(|deep| &deep.fault);
        self.cases.iter().chain(faults).any(|case| case.verdict == verdict)
    }

    pub fn has_deep_fault(&self) -> bool {
        self.deep.iter().flat_map(|deep| &deep.fault).any(|fault| fault.verdict.is_failure())
    }

    /// Leaves only what the student may learn.
    pub fn for_student(mut self) -> Self {
        self.attention.clear();
        for case in self.cases.iter_mut().filter(|case| case.hidden) {
            if case.verdict != Verdict::Pass {
                case.message = "This case is hidden, so only its verdict is shown.".into();
                case.cause = format!("a hidden case: {}", case.verdict);
            }
            (case.hint, case.detail) = (None, None);
        }
        self
    }

    /// Drops the bulk, for holding a whole class in memory.
    pub fn summary(mut self) -> Self {
        self.cases.iter_mut().for_each(|case| case.detail = None);
        self.files.iter_mut().for_each(|file| file.source.clear());
        self
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GradedFile {
    pub part: String,
    /// Where it was in the submission.
    pub path: String,
    pub sha256: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interpreter: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub source: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Late {
    /// Begun days; unknown where the LMS gives only a flag.
    pub days: Option<u32>,
    /// The points taken off.
    pub penalty: f64,
    pub message: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Deep {
    pub part: String,
    pub ran: usize,
    pub total: usize,
    pub message: String,
    pub fault: Option<CaseResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub id: String,
    pub kind: Kind,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: f64,
    pub bonus: bool,
    pub message: String,
    pub step: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// The same for cases that fail for one reason, in one submission or in many.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cause: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    pub fn part(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }

    /// Worth points, and not scored yet.
    pub fn is_open(&self) -> bool {
        self.score.is_none() && self.max_score > 0.0
    }

    /// The points that it cost; nothing for a bonus, or while it is open.
    pub fn lost(&self) -> f64 {
        match self.score {
            Some(score) if !self.bonus && self.verdict != Verdict::Skipped => {
                self.max_score - score
            }
            _ => 0.0,
        }
    }

    /// Whether there is something for the student to mend.
    pub fn failed(&self) -> bool {
        self.verdict.is_failure() || (self.kind == Kind::Wording && self.verdict == Verdict::Format)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Dialogue,
    Call,
    Drawing,
    Source,
    File,
    Wording,
    Manual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Format,
    Wrong,
    Crash,
    Timeout,
    Limit,
    Build,
    Missing,
    Skipped,
    Pending,
    Error,
}

impl Verdict {
    pub fn keeps_points(self) -> bool {
        matches!(self, Self::Pass | Self::Format)
    }

    /// The program was judged, and found wanting.
    pub fn is_failure(self) -> bool {
        !self.keeps_points() && !matches!(self, Self::Skipped | Self::Pending | Self::Error)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What a report needs to show why a case went as it did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    /// What the program was given, up to the first difference.
    pub input: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    pub expected: Excerpt,
    pub actual: Excerpt,
    /// A traceback, or what the compiler said.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub trace: String,
    /// The line of the graded file on which it stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub svg: Option<String>,
}

/// The lines of a transcript around its first difference.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    pub lines: Vec<Line>,
    /// The first line that differs; the number of lines if they ended too soon.
    pub mark: Option<usize>,
    /// How many lines were left out, before and after.
    pub omitted: (usize, usize),
}

/// A line as the terminal showed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub typed: Option<String>,
    /// The program asked for input here, and none was left.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub waits: bool,
}

/// Adds points without the dust of binary fractions.
pub fn sum(points: impl IntoIterator<Item = f64>) -> f64 {
    round(points.into_iter().sum())
}

pub fn round(points: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (points * 1e4).round() / 1e4 + 0.0
}
