//! Runs the calls of one case, and finds the simplest that fails.

use std::ops::Range;

use anyhow::Result;

use super::trial::Trial;
use crate::assignment::Calls;
use crate::judge::{Comparer, Finding};
use crate::run::CallScript;
use crate::text::count;

/// More calls than this are never run one by one.
const MOST_APART: usize = 100;

impl Trial<'_, '_> {
    pub(super) fn calls(&mut self, id: &str, calls: &Calls) -> Result<Finding> {
        let all = calls.expected.len();
        let (together, failed_at) = self.batch(id, calls, 0..all, &calls.script)?;
        let Some(first) = failed_at.filter(|_| all <= MOST_APART) else { return Ok(together) };
        // A function may rightly remember its calls in a global, for the length of one dialogue.
        let mut worst = Finding::pass();
        for index in (first..all).chain(0..first) {
            let call = vec![calls.script.calls[index].clone()];
            let script = CallScript { calls: call, unstarted: true, ..calls.script.clone() };
            let (alone, failed) = self.batch(id, calls, index..index + 1, &script)?;
            if failed.is_some() {
                // What is shown must fail when the student tries it.
                return Ok(if index == first { together } else { alone });
            }
            worst = std::cmp::max_by_key(worst, alone, |it| it.verdict);
        }
        Ok(worst)
    }

    /// Runs the `script` of some of the calls in one process, and tells which was the first to fail.
    fn batch(
        &mut self,
        id: &str,
        calls: &Calls,
        range: Range<usize>,
        script: &CallScript,
    ) -> Result<(Finding, Option<usize>)> {
        let run = self.session.call(script, self.pace.limits(&self.session))?;
        self.pace.note(&run);
        let (mut worst, mut failures) = (Finding::pass(), Vec::new());
        for (index, actual) in range.clone().zip(&run.calls) {
            let expected = &calls.expected[index];
            let finding = match &calls.checker {
                Some(checker) if expected != actual && actual.returned.is_some() => {
                    self.checked_call(id, calls, (index, actual), checker, &run)?
                }
                _ => {
                    self.part.comparer.call(expected, actual, &calls.allow, &run, self.part.limits)
                }
            };
            failures.extend(finding.verdict.is_failure().then_some(index));
            // Generators give the simplest calls first.
            if finding.verdict > worst.verdict && !worst.verdict.is_failure() {
                worst = finding;
            }
        }
        if failures.len() > 1 && run.calls.len() == range.len() {
            worst.message += &format!(
                " {} of {} went wrong; this is the simplest.",
                failures.len(),
                count(range.len(), "call")
            );
        }
        if let Some(actual) = run.calls.first().filter(|_| self.show_all && worst.detail.is_none())
        {
            worst = Comparer::show_call(worst, &calls.expected[range.start], actual, None);
        }
        Ok((worst, failures.first().copied()))
    }
}
