//! Grades a class on all cores, and skips what an earlier run has graded already.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::{env, fs, thread};

use anyhow::Result;

use super::store::Store;
use super::{Grader, Plan};
use crate::assignment::Assignment;
use crate::disk;
use crate::intake::Submission;
use crate::run::{self, Language, Runner};

pub struct Job<'a> {
    pub assignment: &'a Assignment,
    pub runner: &'a Runner,
    pub plan: &'a Plan,
    pub store: &'a Store,
    pub threads: usize,
    pub fresh: bool,
}

impl Job<'_> {
    /// Leaves the results in the store, and tells how many were there before.
    pub fn grade(
        &self,
        submissions: &[&Submission],
        progress: &(dyn Fn() + Sync),
    ) -> Result<usize> {
        let setting = self.setting();
        let (next, reused, failed) =
            (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
        on_threads(self.threads.min(submissions.len()), || {
            let mut grader = Grader::new(self.assignment, self.runner, self.plan);
            while let Some(submission) = submissions
                .get(next.fetch_add(1, Ordering::Relaxed))
                .filter(|_| !failed.load(Ordering::Relaxed))
            {
                self.runner.workspace.check_interrupt()?;
                let contents = submission.read();
                let handed_in = (
                    disk::fingerprint(&contents.files),
                    &contents.left_out,
                    &submission.notes,
                    &submission.trouble,
                );
                let key = disk::sha256(format!("{setting}{handed_in:?}").as_bytes());
                if !self.fresh && self.store.holds(&submission.student.id, &key) {
                    reused.fetch_add(1, Ordering::Relaxed);
                } else {
                    let graded = grader.submission(submission, &contents)?;
                    self.store
                        .save(graded, key)
                        .inspect_err(|_| failed.store(true, Ordering::Relaxed))?;
                }
                progress();
            }
            Ok(())
        })?;
        Ok(reused.into_inner())
    }

    /// Everything besides a submission that its results depend on.
    fn setting(&self) -> String {
        let stamp = |path| fs::metadata(path).ok().map(|it| (it.len(), it.modified().ok()));
        let mut tools = Vec::new();
        for part in &self.assignment.parts {
            if let Language::Command { build, run } = &part.language {
                let words = build.iter().chain([run]).flat_map(|it| it.split_whitespace());
                tools.extend(
                    words.filter(|it| !it.contains('/')).filter_map(run::find_on_path).map(stamp),
                );
            }
        }
        let pythons = self.assignment.pythons.iter().map(|major| self.runner.pythons.get(*major));
        let pythons: Vec<_> = pythons.map(|it| it.map(|it| (&it.executable, it.version))).collect();
        let build = env::current_exe().ok().and_then(stamp).map(|it| it.0);
        let deep = self.plan.deep.is_some();
        format!(
            "{:?}",
            (
                env!("CARGO_PKG_VERSION"),
                build,
                &self.assignment.fingerprint,
                pythons,
                tools,
                self.runner.containment(),
                deep
            )
        )
    }
}

/// Runs `work` on each of `threads` threads, and gives the first error.
pub fn on_threads(threads: usize, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(&work)).collect();
        workers
            .into_iter()
            .try_for_each(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
