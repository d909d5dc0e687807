//! Schedules cases and checkers, and adds up the points.

mod calls;
mod checked;
pub mod class;
mod deep;
mod pace;
mod part;
mod rate;
mod score;
pub mod store;
pub mod tools;
mod trial;

use anyhow::Result;
use globset::GlobMatcher;

use crate::assignment::{Assignment, Case, Part};
use crate::disk;
use crate::intake::{Contents, Submission};
use crate::results::Graded;
use crate::run::Runner;
use tools::Tools;

#[derive(Clone, Default)]
pub struct Plan {
    /// Only these cases, and each of them whole.
    pub picks: Option<GlobMatcher>,
    /// Search deeply, on this many threads.
    pub deep: Option<usize>,
}

impl Plan {
    /// A pattern matches a case's id, its name, or its part.
    pub fn includes(&self, id: &str) -> bool {
        let (part, name) = id.split_once('/').unwrap_or_default();
        self.picks.as_ref().is_none_or(|picks| [id, part, name].iter().any(|it| picks.is_match(it)))
    }
}

/// Grades submissions one after another, on one thread.
pub struct Grader<'a> {
    assignment: &'a Assignment,
    runner: &'a Runner,
    plan: &'a Plan,
    tools: Tools<'a>,
    /// Told of each case before it runs.
    pub progress: &'a dyn Fn(&Case),
}

impl<'a> Grader<'a> {
    pub fn new(assignment: &'a Assignment, runner: &'a Runner, plan: &'a Plan) -> Self {
        Self { assignment, runner, plan, tools: Tools::new(assignment, runner), progress: &|_| {} }
    }

    /// Fails only if it is interrupted: any other trouble is the verdict `error`.
    pub fn submission(&mut self, submission: &Submission, contents: &Contents) -> Result<Graded> {
        let mut graded = Graded {
            id: submission.student.id.clone(),
            sha256: disk::fingerprint(&contents.files),
            notes: [submission.notes.clone(), contents.notes()].concat(),
            ..Graded::default()
        };
        for part in &self.assignment.parts {
            if self.is_picked(part) {
                self.part(part, submission, contents, &mut graded);
            }
            self.runner.workspace.check_interrupt()?;
        }
        graded.add_up();
        Ok(graded)
    }

    fn is_picked(&self, part: &Part) -> bool {
        part.items().any(|(id, _)| self.plan.includes(&id))
    }
}
