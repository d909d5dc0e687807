use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Exit, Machine};
use crate::assignment::Assignment;
use crate::builtin::Builtins;
use crate::grade::{Grader, Plan};
use crate::gradebook::Due;
use crate::report::{self, About};
use crate::results::Verdict;
use crate::run::{Options, Runner, User};
use crate::{disk, intake};

const NOBODY: User = User { uid: 65534, gid: 65534 };

/// `root` is `/autograder`.
pub fn run(root: &Path, builtins: Builtins) -> Result<Exit> {
    let folder = fs::read_dir(root.join("source/assignments"))?
        .next()
        .context("the bundle holds no assignment")??
        .path();
    let assignment = Assignment::load(&folder, builtins)?;
    // Landlock may be absent there, and then a change of user is all that guards the answers.
    let user = rustix::process::geteuid().is_root().then_some(NOBODY);
    let runner = Runner::new(Options { user, ..Machine::default().options(vec![root.into()]) })?;
    let submission = intake::single(&root.join("submission"), &assignment, &[])?;
    let mut graded = Grader::new(&assignment, &runner, &Plan::default())
        .submission(&submission, &submission.read())?;

    let metadata: Value =
        disk::read_json(&root.join("submission_metadata.json"))?.unwrap_or_default();
    // A student's own due date holds their extension.
    let due = ["/users/0/assignment/due_date", "/assignment/due_date"]
        .iter()
        .find_map(|it| metadata.pointer(it)?.as_str());
    if let (Some(rules), Some(due), Some(submitted)) =
        (&assignment.spec.late, due, metadata["created_at"].as_str())
    {
        graded.late = Due::parse(due)?.charge(submitted, rules, &mut graded);
    }
    let command = report::check_command(&[&assignment.name]);
    let results =
        report::gradescope::results(&graded, About { title: &assignment.title, command: &command });
    disk::write_json(&root.join("results/results.json"), &results)?;
    Ok(Exit::of(graded.has(Verdict::Error), false))
}
