//! A temporary folder to run the binary in, and ways to read what it says.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_rubricate");
pub const RIGHT_SUMS: &str =
    "a = int(input('First: '))\nb = int(input('Second: '))\nprint('Sum:', a + b)\n";

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn source(path: &str) -> String {
    fs::read_to_string(project(path)).unwrap()
}

/// Replaces text that must be there.
pub fn edit(text: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(text.into(), |text: String, (old, new)| {
        assert!(text.contains(old), "{old:?} is not in the text");
        text.replace(old, new)
    })
}

/// Says that a test is skipped where it can be seen, or fails it in CI.
pub fn available(what: &str, found: bool) -> bool {
    if !found {
        assert!(std::env::var_os("CI").is_none(), "{what} is missing, and CI may skip nothing");
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // `eprintln!` would be captured.
        let line = format!("SKIPPED (in part or whole) {test}: {what} is missing\n");
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    found
}

pub fn has(tool: &str) -> bool {
    let version = if tool == "unzip" { "-v" } else { "--version" };
    available(tool, Command::new(tool).arg(version).output().is_ok_and(|it| it.status.success()))
}

/// The path of the interpreter that `doctor` finds.
pub fn python(major: u8) -> Option<String> {
    let report = Folder::new().run("doctor").stdout_text();
    let line = report.lines().find(|line| line.contains(&format!("✓ Python {major}.")));
    available(&format!("Python {major}"), line.is_some());
    Some(line?.split_once(" at ")?.1.into())
}

pub fn zip(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("e2e-").tempdir().unwrap())
    }

    /// With the assignment `sums`: one visible dialogue, and whatever `more` adds to its YAML.
    pub fn with_sums(more: &str) -> Self {
        let folder = Self::new();
        folder.write("sums/solution.py", RIGHT_SUMS);
        folder.assignment("sums", &format!("    file: sums.py\n    reference: solution.py\n    cases:\n      - {{name: small, input: [2, 3]}}\n{more}"));
        folder
    }

    /// Writes an assignment of one part, and makes its goldens.
    pub fn assignment(&self, name: &str, part: &str) {
        self.write(
            &format!("{name}/assignment.yaml"),
            format!("format: 1\ntitle: Sums\nparts:\n  - name: {name}\n{part}"),
        );
        self.run(&format!("golden {name}")).success();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_else(|_| panic!("no {name}")))
            .into()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        self.write(name, edit(&self.read(name), &[(old, new)]));
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(line).unwrap()).current_dir(self.path("")).stdin(Stdio::null());
        command.env("NO_COLOR", "1").env("TZ", "UTC");
        command
    }

    pub fn run(&self, line: &str) -> Assert {
        self.command(line).assert()
    }

    /// Grades `class` into `graded`, and gives the results.
    pub fn grade(&self, assignment: &str) -> Value {
        self.run(&format!("grade {assignment} class")).success();
        self.json("graded/results.json")
    }

    /// The one submission of `check --json`.
    pub fn check(&self, arguments: &str) -> Value {
        let output = self.command(&format!("check {arguments} --json")).output().unwrap();
        let results: Result<Value, _> = serde_json::from_slice(&output.stdout);
        results.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))["submissions"][0].take()
    }

    /// The first case of `sums`, for this program.
    pub fn try_sums(&self, program: impl AsRef<[u8]>) -> Value {
        self.write("work/sums.py", program);
        self.check("sums work")["cases"][0].take()
    }

    /// A student's feedback text, on one line.
    pub fn feedback(&self, id: &str) -> String {
        unwrapped(&self.read(&format!("graded/feedback/{id}.txt")))
    }
}

pub fn unwrapped(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

pub trait Said {
    fn stdout_text(&self) -> String;
    /// Asserts that either stream has each of these, wherever lines were broken.
    fn says(self, parts: &[&str]) -> Self;
}

impl Said for Assert {
    fn stdout_text(&self) -> String {
        String::from_utf8_lossy(&self.get_output().stdout).into()
    }

    #[track_caller]
    fn says(self, parts: &[&str]) -> Self {
        let text = self.stdout_text() + &String::from_utf8_lossy(&self.get_output().stderr);
        parts.iter().for_each(|part| {
            assert!(unwrapped(&text).contains(part), "{part:?} is not in:\n{text}")
        });
        self
    }
}

/// Reading `results.json`.
pub trait Results {
    fn items(&self, key: &str) -> &[Value];
    /// The submission or the case with this id.
    fn by(&self, id: &str) -> &Value;
    fn number(&self, key: &str) -> f64;
    fn text(&self, key: &str) -> &str;
    /// The id and the message of each case that cost points.
    fn losses(&self) -> Vec<String>;
    fn scores(&self) -> Vec<(&str, f64)>;
}

impl Results for Value {
    fn items(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    #[track_caller]
    fn by(&self, id: &str) -> &Value {
        let found =
            self.items("submissions").iter().chain(self.items("cases")).find(|it| it["id"] == id);
        found.unwrap_or_else(|| panic!("no {id} among {:?}", self.scores()))
    }

    fn number(&self, key: &str) -> f64 {
        self[key].as_f64().unwrap()
    }

    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn losses(&self) -> Vec<String> {
        let lost = |it: &&Value| {
            it["verdict"] == "error"
                || (it["verdict"] != "skipped"
                    && it["bonus"] == false
                    && it["score"].as_f64().is_some_and(|score| score < it.number("max_score")))
        };
        self.items("cases")
            .iter()
            .filter(lost)
            .map(|it| format!("{}: {}", it.text("id"), it.text("message")))
            .collect()
    }

    fn scores(&self) -> Vec<(&str, f64)> {
        self.items("submissions").iter().map(|it| (it.text("id"), it.number("score"))).collect()
    }
}

/// A name, edits to a right program, and what the feedback must say.
pub type Variant = (&'static str, &'static [(&'static str, &'static str)], &'static str);

/// Asserts that each variant lost points, and that its feedback shows why.
pub fn assert_all_caught(folder: &Folder, results: &Value, variants: &[Variant]) {
    let missed = |(name, _, shown): &&Variant| {
        results.by(name).losses().is_empty() || !folder.feedback(name).contains(shown)
    };
    let missed: Vec<String> = variants
        .iter()
        .filter(missed)
        .map(|it| format!("{} ({}): {:?}", it.0, it.2, results.by(it.0).losses().first()))
        .collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

/// The names and texts of the files in a folder of the project.
pub fn programs(folder: &str) -> Vec<(String, String)> {
    let paths = fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| {
            (path.file_stem().unwrap().to_string_lossy().into(), fs::read_to_string(&path).unwrap())
        })
        .collect()
}

pub fn as_windows_saves_it(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

/// Whether any process has `mark` in its command line.
pub fn is_running(mark: &str) -> bool {
    let listing = Command::new("ps").args(["-A", "-ww", "-o", "args"]).output().unwrap();
    String::from_utf8_lossy(&listing.stdout).contains(mark)
}

/// Waits for something that another process is about to do.
#[track_caller]
pub fn eventually(what: &str, happened: impl Fn() -> bool) {
    let waited = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        happened()
    });
    assert!(waited, "{what} did not happen");
}
