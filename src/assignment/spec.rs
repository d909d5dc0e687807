//! `assignment.yaml` as an instructor writes it. The doc comments here become the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rules::Rule;

/// A rubricate assignment.
#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "the keys of an assignment")]
#[schemars(title = "assignment.yaml")]
pub struct Spec {
    /// The version of this file's format: 1.
    pub format: u32,
    /// The name that students and reports see.
    pub title: Scalar,
    /// The versions of Python that are allowed: `[3]` (the default), `[2]` or `[3, 2]`.
    pub python: Option<Vec<u8>>,
    /// Where the files must be, if a submission has the folders above this one.
    pub folder: Option<Scalar>,
    /// What one case may use.
    pub limits: Option<Limits>,
    /// What lateness costs.
    pub late: Option<LateRules>,
    /// One part for each file to hand in.
    pub parts: Vec<PartSpec>,
}

pub fn schema() -> String {
    format!("{:#}\n", schemars::schema_for!(Spec).as_value())
}

/// Text, taken as typed: `yes`, `007` and `1.50` are not converted.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, extend("type" = ["string", "number", "boolean"]))]
pub struct Scalar(pub String);

impl std::ops::Deref for Scalar {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Copy, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "limits, such as `seconds: 2`")]
pub struct Limits {
    /// Seconds of CPU time. The default is 2.
    pub seconds: Option<f64>,
    /// Megabytes of memory. The default is 512.
    pub memory_mb: Option<u32>,
    /// Kilobytes of output, beyond twice the expected output. The default is 256.
    pub output_kb: Option<u32>,
    /// Megabytes written to files. The default is 32.
    pub disk_mb: Option<u32>,
    /// Processes and threads at once. The default is 64.
    pub processes: Option<u32>,
}

#[derive(Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "late rules, such as `penalty_per_day: 10`")]
pub struct LateRules {
    /// Minutes after the due time that are not late.
    pub grace_minutes: u32,
    /// Percent of the assignment's points that each begun day costs.
    pub penalty_per_day: f64,
    /// Work that is more than this many days late scores nothing.
    pub cutoff_days: Option<u32>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "the keys of a part")]
pub struct PartSpec {
    /// A short name, which starts the id of each case.
    pub name: Scalar,
    /// The file to hand in. It may hold `*` or `{student}`.
    pub file: Option<Scalar>,
    /// The command that compiles it. `{file}` stands for the file.
    pub build: Option<Scalar>,
    /// The command that starts it. A `.py` file needs none.
    pub run: Option<Scalar>,
    /// The program that gives the goldens: a file, or `builtin:NAME`.
    pub reference: Option<Scalar>,
    /// The program that judges each dialogue: a file, or `builtin:NAME`.
    pub checker: Option<Scalar>,
    /// More arguments for the checker, such as a Kattis validator's flags.
    pub checker_args: Option<Vec<Scalar>>,
    /// How output is compared. The default is `lines`.
    pub r#match: Option<Match>,
    /// Whether capitals matter. They do by default, except with `match: tokens`.
    pub case_sensitive: Option<bool>,
    /// With `match: tokens`: the white space must be the same too.
    pub space_change_sensitive: Option<bool>,
    /// Sets both tolerances. A number within either one is right.
    pub float_tolerance: Option<f64>,
    /// How far a number may be from the answer.
    pub float_absolute_tolerance: Option<f64>,
    /// How far a number may be from the answer, as a fraction of the answer.
    pub float_relative_tolerance: Option<f64>,
    /// The lines that carry behaviour. With them, other words are not a wrong answer.
    pub facts: Option<Vec<FactSpec>>,
    /// Patterns for lines that never carry a fact.
    pub asides: Option<Vec<Scalar>>,
    /// Lines that may be printed twice at no cost.
    pub repeats: Option<Vec<Repeat>>,
    /// The points that other words cost, once. The default is 5% of the part's automatic points.
    pub wording: Option<f64>,
    /// Replaces text in what a built-in reference or checker expects: `old: new`.
    pub reword: Option<BTreeMap<String, Scalar>>,
    /// Its points come on top, and leaving it out costs nothing.
    pub bonus: Option<bool>,
    /// The points of each case that gives none. The default is 1.
    pub points: Option<f64>,
    /// Replaces some of the assignment's limits.
    pub limits: Option<Limits>,
    /// Files to put beside the program in every case: `name: path in the assignment`.
    pub supply: Option<BTreeMap<String, Scalar>>,
    /// The exhaustive cases of `--deep`.
    pub deep: Option<DeepSpec>,
    /// What `audit` works on.
    pub audit: Option<AuditSpec>,
    /// What is checked, in the order of the handout.
    pub cases: Vec<CaseSpec>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Match {
    /// Every character counts.
    Exact,
    /// Trailing space, blank lines, colours and the space before an answer do not count.
    #[default]
    Lines,
    /// Only the words count, as in Kattis.
    Tokens,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a fact, with `name` and `pattern`")]
pub struct FactSpec {
    /// What feedback calls it, such as `the total`.
    pub name: Scalar,
    /// A regular expression that ignores capitals. What its groups capture must agree too.
    pub pattern: Scalar,
    /// How many matching lines make one fact, such as the rows of a board.
    pub lines: Option<usize>,
    /// Saying it twice in a row is a matter of wording.
    pub may_repeat: Option<bool>,
    /// In a dialogue it is no fact when its captured text, joined, matches this.
    pub unless: Option<Scalar>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a repeat, with `lines` and `before`")]
pub struct Repeat {
    /// How many lines may come twice. Blank lines are not counted.
    pub lines: usize,
    /// The line that they come before.
    pub before: Scalar,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "`generator`, and perhaps `seconds`")]
pub struct DeepSpec {
    /// The program that makes the cases: a file, or `builtin:NAME`.
    pub generator: Scalar,
    /// Seconds to spend on one submission. The default is 50.
    pub seconds: Option<u32>,
}

#[derive(Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "`solution` or `harmless`")]
pub struct AuditSpec {
    /// A model solution in Python. The default is the reference.
    pub solution: Option<Scalar>,
    /// Planted bugs that change nothing that the handout specifies.
    pub harmless: Vec<Harmless>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "`line`, `reason`, and perhaps `becomes`")]
pub struct Harmless {
    /// The solution's line, without its indentation.
    pub line: Scalar,
    /// What the line may become. Without this, any change to it.
    pub becomes: Option<Vec<Scalar>>,
    /// Why no case should catch it.
    pub reason: Scalar,
}

#[derive(Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "the keys of a case")]
pub struct CaseSpec {
    /// A short name. Cases from `files` are named by their path.
    pub name: Option<Scalar>,
    /// The step of the handout that this case, and those after it, belong to.
    pub step: Option<Scalar>,
    /// What it is worth. With 0 it is advice.
    pub points: Option<f64>,
    /// Students learn the verdict only.
    pub hidden: Option<bool>,
    /// Shown when it fails.
    pub hint: Option<Scalar>,
    /// The lines to type.
    pub input: Option<Vec<Scalar>>,
    /// A case for each matching file, piped whole. The answer is the `.ans` or `.out` beside it.
    pub files: Option<Scalar>,
    /// Arguments for the command line.
    pub args: Option<Vec<Scalar>>,
    /// Files to put beside the program: `name: path in the assignment`.
    pub supply: Option<BTreeMap<String, Scalar>>,
    /// Files that the program must write as the reference does.
    pub writes: Option<Vec<Scalar>>,
    /// The exit status to expect. The default is 0.
    pub exit: Option<u8>,
    /// Numbers that Python's `random` should give, in order.
    pub wish: Option<Vec<i64>>,
    /// Seeds Python's `random`. The default is 0.
    pub seed: Option<u32>,
    /// The program that judges this case: a file, or `builtin:NAME`.
    pub checker: Option<Scalar>,
    /// Have the checker judge what the turtle drew, and not the text.
    pub drawing: Option<bool>,
    /// Play the dialogue many times, and count how often a fact comes up.
    pub rate: Option<Rate>,
    /// A Python expression.
    pub call: Option<Scalar>,
    /// What the call returns, as the REPL shows it. Left out, the reference decides.
    pub returns: Option<Scalar>,
    /// A generator of many calls, which count as one case: a file, `builtin:NAME`, or `golden`
    /// for the calls that the golden lists.
    pub calls: Option<Scalar>,
    /// Ways in which a call may differ from the reference's.
    pub allow: Option<Vec<Allow>>,
    /// A rule for the Python source.
    pub source: Option<Rule>,
    /// The part's file must be there and not empty.
    pub exists: Option<bool>,
    /// The part's file must differ from this template.
    pub differs_from: Option<Scalar>,
    /// What a person marks.
    pub manual: Option<Scalar>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Allow {
    /// It may print more.
    MoreOutput,
    /// It may print anything, or nothing.
    AnyOutput,
    /// It may return anything.
    AnyReturn,
    /// It may do anything to its arguments.
    AnyArguments,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "`fact`, `at_most` and `runs`")]
pub struct Rate {
    /// The name of the fact to count.
    pub fact: Scalar,
    /// The percentage of dialogues in which it may come up.
    pub at_most: f64,
    /// How many dialogues to play before the result is too close to call.
    pub runs: u32,
    /// Type the input in a new order each time.
    pub shuffle_input: Option<bool>,
}
