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
        let (together, failed_at) = self.batch(id, calls, 0..all)?;
        if failed_at.is_none_or(|index| index == 0) || all > MOST_APART {
            return Ok(together);
        }
        // A function may rightly remember its calls, in a global, for the length of one game.
        let mut worst = Finding::pass();
        for index in failed_at.into_iter().chain(0..all) {
            let (alone, failed) = self.batch(id, calls, index..index + 1)?;
            match failed {
                Some(_) if failed == failed_at => return Ok(together),
                Some(_) => return Ok(alone),
                None => worst = std::cmp::max_by_key(worst, alone, |it| it.verdict),
            }
        }
        Ok(worst)
    }

    /// Runs some of the calls in one process, and tells which was the first to fail.
    fn batch(
        &mut self,
        id: &str,
        calls: &Calls,
        range: Range<usize>,
    ) -> Result<(Finding, Option<usize>)> {
        let some = (range.len() < calls.expected.len()).then(|| CallScript {
            calls: calls.script.calls[range.clone()].into(),
            ..calls.script.clone()
        });
        let run = self
            .session
            .call(some.as_ref().unwrap_or(&calls.script), self.pace.limits(&self.session))?;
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
