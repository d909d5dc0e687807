//! The command line: a small file for each command, and one place for exit codes.

mod audit;
mod bundle;
mod check;
mod doctor;
mod golden;
mod grade;
mod gradescope;
mod merge;
mod new;
mod play;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use annotate_snippets::Renderer;
use anyhow::Result;
use clap::{CommandFactory, Parser};
use indicatif::{ProgressBar, ProgressStyle};

use crate::assignment::{Assignment, spec};
use crate::builtin::Builtins;
use crate::diagnostic::Diagnostic;
use crate::report::student_text::RED;
use crate::run::{self, Interrupted, Runner};
use crate::text;

/// An autograder for first programming courses.
///
/// ASSIGNMENT is a folder that holds assignment.yaml, or the name of a built-in.
#[derive(Parser)]
#[command(name = "rubricate", version, max_term_width = 100)]
enum Command {
    /// Judge one submission, and explain what to mend first
    Check(check::Args),
    /// Judge a class, and write grades, feedback and a report
    Grade(grade::Args),
    /// Run the reference and write the golden transcripts
    Golden(golden::Args),
    /// Run a built-in reference, for a person or on a pipe
    Play(play::Args),
    /// Start an assignment from a built-in, or from a solution and sample runs
    New(new::Args),
    /// Plant bugs in a Python model solution, and list those that the cases miss
    Audit(audit::Args),
    /// Pack an assignment for students, or for Gradescope
    Bundle(bundle::Args),
    /// Join the shards of one class
    Merge(merge::Args),
    /// Show the interpreters and the containment that this machine offers
    Doctor(Machine),
    /// Print the JSON Schema of assignment.yaml, for editors
    Schema,
    /// Print a script that completes rubricate's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// What a Gradescope bundle runs
    #[command(hide = true)]
    Gradescope { root: PathBuf },
}

#[derive(Clone, Copy)]
enum Exit {
    Done = 0,
    /// Lost points, a drifted golden, or a missed bug.
    Found = 1,
    /// The call or the assignment is wrong.
    Usage = 2,
    /// The grader could not judge something.
    Error = 3,
    Interrupted = 130,
}

impl Exit {
    fn of(error: bool, found: bool) -> Self {
        if error {
            Self::Error
        } else if found {
            Self::Found
        } else {
            Self::Done
        }
    }
}

/// Parses this process's arguments, and does what they ask.
pub fn run(builtins: Builtins) -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(args) => check::run(args, builtins),
        Command::Grade(args) => grade::run(args, builtins),
        Command::Golden(args) => golden::run(args, builtins),
        Command::Play(args) => play::run(args, builtins),
        Command::New(args) => new::run(args, builtins),
        Command::Audit(args) => audit::run(args, builtins),
        Command::Bundle(args) => bundle::run(args, builtins),
        Command::Merge(args) => merge::run(args),
        Command::Doctor(machine) => doctor::run(machine, builtins),
        Command::Gradescope { root } => gradescope::run(&root, builtins),
        Command::Schema => {
            say(&spec::schema());
            Ok(Exit::Done)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "rubricate", &mut script);
            say(&text::lossy(&script));
            Ok(Exit::Done)
        }
    };
    ExitCode::from(outcome.unwrap_or_else(complain) as u8)
}

fn complain(error: anyhow::Error) -> Exit {
    let (exit, message) = match error.downcast_ref::<Diagnostic>() {
        _ if error.is::<Interrupted>() => (
            Exit::Interrupted,
            "Interrupted. Submissions that `grade` had finished are kept.".into(),
        ),
        Some(diagnostic) => (Exit::Usage, diagnostic.render(&Renderer::styled())),
        None => {
            (Exit::Usage, format!("{RED}error{RED:#}: {}", text::visible(&format!("{error:#}"))))
        }
    };
    warn(&message);
    exit
}

/// A reader that has gone away, such as `head`, is no error.
fn say(text: &str) {
    let _ = anstream::stdout().write_all(text.as_bytes());
}

fn warn(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// It shows only on a terminal, and leaves nothing behind.
fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length as u64)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear)
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, Into::into)
}

/// The flags of every command that runs programs.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Running programs")]
struct Machine {
    /// The Python 3 to use
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
    /// The Python 2.7 to use
    #[arg(long, value_name = "PATH")]
    python2: Option<PathBuf>,
    /// Let programs read this too, such as a toolchain in an unusual place (repeatable)
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
    /// Run programs with limits only: they can then do all that you can
    #[arg(long)]
    no_sandbox: bool,
}

impl Machine {
    fn options(&self, protect: Vec<PathBuf>) -> run::Options {
        run::Options {
            python: self.python.clone(),
            python2: self.python2.clone(),
            no_sandbox: self.no_sandbox,
            allow_read: self.allow_read.clone(),
            protect,
            user: None,
        }
    }

    /// No program can read the assignment's folder, or `others`.
    fn runner<'p>(
        &self,
        assignment: &Assignment,
        others: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<Runner> {
        let protect = assignment
            .folder
            .on_disk()
            .map(PathBuf::from)
            .into_iter()
            .chain(others.into_iter().cloned());
        Runner::new(self.options(protect.collect()))
    }
}

/// The assignment's folder is part of no submission.
fn skipped(assignment: &Assignment) -> Vec<PathBuf> {
    assignment.folder.on_disk().and_then(|it| it.canonicalize().ok()).into_iter().collect()
}
