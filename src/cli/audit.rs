use std::path::PathBuf;

use anyhow::Result;

use super::{Exit, Machine, say};
use crate::assignment::Assignment;
use crate::author::audit;
use crate::builtin::Builtins;
use crate::report::student_text::BOLD;
use crate::text::{self, count, one_line};

#[derive(clap::Args)]
pub struct Args {
    /// A folder that holds assignment.yaml, or the name of a built-in
    assignment: PathBuf,
    /// The model solution to plant bugs in [default: the assignment's]
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args, builtins: Builtins) -> Result<Exit> {
    let assignment = Assignment::load(&args.assignment, builtins)?;
    let runner = args.machine.runner(&assignment, [])?;
    let mut missed = 0;
    for subject in audit::subjects(&assignment, args.solution.as_deref())? {
        let bar = super::progress_bar(0);
        let findings = subject.audit(&assignment, &runner, super::cores(), &|all| {
            bar.set_length(all as u64);
            bar.inc(1);
        })?;
        bar.finish_and_clear();
        let path = one_line(&subject.path.to_string_lossy());
        for (mutant, diff) in &findings.survivors {
            say(&format!(
                "{BOLD}survived: {} at {path}:{}{BOLD:#}\n{}\n",
                mutant.kind,
                mutant.line,
                super::golden::coloured(diff)
            ));
        }
        for entry in &findings.unused {
            say(&format!(
                "note: no bug on {} survives, so it need not be listed as harmless\n",
                text::quote(&entry.line)
            ));
        }
        let survived = findings.survivors.len();
        let caught = findings.planted - findings.excused - survived;
        say(&format!(
            "{}: {} planted, {caught} caught, {} listed as harmless, {survived} missed.\n",
            subject.part.name,
            count(findings.planted, "bug"),
            findings.excused
        ));
        missed += survived;
    }
    if missed > 0 {
        say(
            "\nAdd a case that catches each or, if it changes nothing that matters, list its line in the part:\n  audit:\n    harmless:\n      - {line: \"...\", reason: \"...\"}\n",
        );
    }
    Ok(Exit::of(false, missed > 0))
}
