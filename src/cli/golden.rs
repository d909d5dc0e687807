use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Exit, Machine, say};
use crate::assignment::{Assignment, Folder};
use crate::author::golden::{self, Drift};
use crate::builtin::Builtins;
use crate::disk;
use crate::report::student_text::{BOLD, GREEN, RED, wrap};
use crate::text::{count, one_line};

const LONGEST_DIFF: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// A folder that holds assignment.yaml or, with --check, the name of a built-in
    assignment: PathBuf,
    /// Write nothing, and show what drifted, is missing or is left over
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args, builtins: Builtins) -> Result<Exit> {
    let assignment = Assignment::draft(Folder::find(&args.assignment, builtins)?, builtins)?;
    let target = (!args.check).then(|| {
        assignment.folder.on_disk().with_context(|| format!("a built-in cannot be changed: add --check, or copy it with `rubricate new DIR --from {}`", assignment.name))
    });
    let target = target.transpose()?;
    let goldens = golden::make(&assignment, &args.machine.runner(&assignment, [])?)?;
    let drifts = goldens.drift(&assignment)?;
    for (path, drift) in &drifts {
        let (state, done, diff) = match drift {
            Drift::Missing => ("missing", "new", ""),
            Drift::Changed(diff) => ("drifted", "changed", diff.as_str()),
            Drift::LeftOver => ("left over", "removed", ""),
        };
        say(&format!(
            "{BOLD}{}: {}{BOLD:#}\n{}",
            if args.check { state } else { done },
            one_line(path),
            coloured(diff)
        ));
        match (target, goldens.files.get(path)) {
            (Some(folder), Some(bytes)) => disk::write(&folder.join(path), bytes)?,
            (Some(folder), None) => fs::remove_file(folder.join(path))?,
            (None, _) => {}
        }
    }
    for disagreement in &goldens.disagreements {
        say(&format!(
            "{BOLD}The reference does not give the stated answer{BOLD:#}\n{}",
            wrap("  ", disagreement)
        ));
    }
    let all = count(goldens.files.len(), "golden");
    say(&match (drifts.len(), args.check) {
        (0, _) => format!("{all}, all up to date.\n"),
        (drifted, true) => format!(
            "{all}, {drifted} out of date. If the change is meant, run this without --check.\n"
        ),
        (drifted, false) => format!("{all}, {drifted} updated.\n"),
    });
    Ok(match goldens.disagreements.is_empty() {
        false if !args.check => Exit::Usage,
        agree => Exit::of(false, args.check && !(agree && drifts.is_empty())),
    })
}

pub fn coloured(diff: &str) -> String {
    let line = |line: &str| match line.chars().next() {
        Some('-') => format!("  {RED}{line}{RED:#}\n"),
        Some('+') => format!("  {GREEN}{line}{GREEN:#}\n"),
        _ => format!("  {line}\n"),
    };
    let more = diff
        .lines()
        .count()
        .checked_sub(LONGEST_DIFF + 1)
        .map(|more| format!("  and {}\n", count(more + 1, "more line")));
    diff.lines().take(LONGEST_DIFF).map(line).chain(more).collect()
}
