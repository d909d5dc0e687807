//! From YAML to a validated [`Assignment`].

mod cases;
mod folder;
mod goldens;
mod load;
mod programs;
pub mod rules;
pub mod spec;
pub mod yaml;

pub use folder::{Folder, MANIFEST};
pub use programs::with_imports;

use crate::builtin::{Builtin, Builtins};
use crate::disk::Files;
use crate::judge::Comparer;
use crate::results::Kind;
use crate::run::{CallScript, Language, Limits, Script};
use crate::transcript::Transcript;
use crate::transcript::repl::Call;
use rules::Rule;
use spec::{Allow, Rate, Spec};
use yaml::{At, Document};

/// The name of the item that a part with facts gets.
const WORDING: &str = "wording";
/// The value of `calls` for calls that only their golden lists.
pub const FROM_GOLDEN: &str = "golden";

pub struct Assignment {
    pub name: String,
    pub title: String,
    /// The major versions of Python that are allowed, the preferred one first.
    pub pythons: Vec<u8>,
    pub parts: Vec<Part>,
    /// Changes whenever anything that grading reads does.
    pub fingerprint: String,
    pub folder: Folder,
    pub spec: Spec,
    pub document: Document,
}

impl Assignment {
    /// Loads an assignment that is ready for grading.
    pub fn load(name: &std::path::Path, builtins: Builtins) -> anyhow::Result<Self> {
        Self::draft(Folder::find(name, builtins)?, builtins)?.with_goldens()
    }

    /// The names or patterns of the files to hand in.
    pub fn wanted_files(&self) -> Vec<&str> {
        let mut files: Vec<&str> = Vec::new();
        for file in self.parts.iter().filter_map(|part| part.file.as_deref()) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
        files
    }
}

pub struct Part {
    pub name: String,
    pub file: Option<String>,
    pub language: Language,
    pub reference: Option<Program>,
    pub comparer: Comparer,
    /// The points of the wording item, if the part has facts.
    pub wording: Option<f64>,
    pub reword: Vec<(String, String)>,
    pub bonus: bool,
    pub limits: Limits,
    pub supply: Files,
    pub checker: Option<Program>,
    pub checker_args: Vec<String>,
    pub deep: Option<DeepSearch>,
    pub cases: Vec<Case>,
}

impl Part {
    /// A name that fits `file`, for the instructor's own solution.
    pub fn model_file(&self) -> Option<String> {
        Some(self.file.as_ref()?.replace("{student}", "model").replace('*', "model"))
    }

    pub fn wording_id(&self) -> String {
        format!("{}/{WORDING}", self.name)
    }

    /// The id of each case and of the wording item, with its points.
    pub fn items(&self) -> impl Iterator<Item = (String, f64)> {
        let cases = self.cases.iter().map(|case| (case.id.clone(), case.points));
        cases.chain(self.wording.map(|points| (self.wording_id(), points)))
    }

    /// The limits, with room for twice the longest output that is expected.
    pub fn roomy_limits(&self) -> Limits {
        let size = |case: &Case| match &case.test {
            Test::Dialogue(it) => it.expected.size(),
            Test::Calls(it) => it
                .expected
                .iter()
                .map(|it| it.transcript.size() + it.returned.as_ref().map_or(0, String::len))
                .sum(),
            _ => 0,
        };
        let longest = self.cases.iter().map(size).max().unwrap_or(0) as u64;
        Limits { output: self.limits.output + 2 * longest, ..self.limits }
    }

    pub fn runs(&self) -> bool {
        self.cases.iter().any(|case| matches!(case.test, Test::Dialogue(_) | Test::Calls(_)))
    }
}

pub struct DeepSearch {
    pub generator: Program,
    pub seconds: u32,
}

pub struct Case {
    /// `part/name`.
    pub id: String,
    pub step: String,
    pub points: f64,
    pub hidden: bool,
    pub hint: Option<String>,
    pub test: Test,
    /// Its place in the YAML.
    pub at: At,
    /// Which entry of the part's `cases` it came from.
    pub entry: usize,
    /// The assignment's files that it needs, besides its goldens.
    pub needs: Vec<String>,
}

pub enum Test {
    Dialogue(Dialogue),
    Calls(Calls),
    Source(Rule),
    File { template: Option<Vec<u8>> },
    Manual(String),
}

impl Test {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Dialogue(Dialogue { purpose: Purpose::Drawing, .. }) => Kind::Drawing,
            Self::Dialogue(_) => Kind::Dialogue,
            Self::Calls(_) => Kind::Call,
            Self::Source(_) => Kind::Source,
            Self::File { .. } => Kind::File,
            Self::Manual(_) => Kind::Manual,
        }
    }
}

/// One run of the whole program.
#[derive(Clone, Default)]
pub struct Dialogue {
    pub script: Script,
    pub exit: i32,
    pub checker: Option<Program>,
    pub purpose: Purpose,
    pub expected: Transcript,
    /// The files that it must write.
    pub written: Files,
    /// The answer came with the test data, so there is no golden for it.
    pub answered: bool,
}

#[derive(Clone, Default)]
pub enum Purpose {
    #[default]
    Text,
    Drawing,
    Rate(Rate),
}

pub struct Calls {
    pub script: CallScript,
    /// Without one, a script that has no calls takes those of the golden.
    pub generator: Option<Program>,
    pub checker: Option<Program>,
    pub allow: Vec<Allow>,
    pub expected: Vec<Call>,
    /// The YAML says what it returns, so there is no golden for it.
    pub answered: bool,
}

/// A reference, a checker or a generator.
#[derive(Clone)]
pub struct Program {
    /// As the YAML names it.
    pub name: String,
    pub code: Code,
}

#[derive(Clone)]
pub enum Code {
    Builtin(Builtin),
    /// The file and those that it imports, by their paths from its folder.
    Files(std::sync::Arc<Files>),
}
