//! Whose score a regrade changed, and why.

use std::collections::{BTreeMap, BTreeSet};

use crate::disk;
use crate::grade::store::{Roll, Store};
use crate::results::{Change, Graded, Results};
use crate::text;

/// The results that are about to be replaced.
#[derive(Default)]
pub struct Before {
    submissions: BTreeMap<String, Graded>,
    assignment_changed: bool,
}

impl Before {
    /// Results that cannot be read leave nothing to compare with, and stop nothing.
    pub fn load(store: &Store, roll: &Roll) -> Self {
        let results = disk::read_json::<Results>(&store.root().join("results.json")).ok().flatten();
        let Some(results) = results.filter(|it| it.assignment == roll.assignment) else {
            return Self::default();
        };
        Self {
            submissions: results.submissions.into_iter().map(|it| (it.id.clone(), it)).collect(),
            assignment_changed: store
                .roll()
                .ok()
                .flatten()
                .is_some_and(|it| it.fingerprint != roll.fingerprint),
        }
    }

    /// Who had results, and is not on this roll.
    pub fn gone(&self, roll: &Roll) -> Vec<String> {
        let present: BTreeSet<&String> = roll.students.iter().map(|it| &it.id).collect();
        self.submissions.keys().filter(|id| !present.contains(id)).cloned().collect()
    }

    pub fn changes(self, results: &Results) -> Vec<Change> {
        let change = |now: &Graded| {
            let was = self.submissions.get(&now.id).filter(|was| was.score != now.score)?;
            let interpreters = |it: &Graded| {
                it.files.iter().map(|file| file.interpreter.clone()).collect::<Vec<_>>()
            };
            let penalty = |it: &Graded| it.late.as_ref().map_or(0.0, |late| late.penalty);
            let reasons = [
                (was.sha256 != now.sha256, "the submission changed"),
                (self.assignment_changed, "the assignment changed"),
                (was.adjustments != now.adjustments, "the adjustments changed"),
                (penalty(was) != penalty(now), "the late penalty changed"),
                (
                    was.sha256 == now.sha256 && interpreters(was) != interpreters(now),
                    "the interpreter changed",
                ),
            ];
            let mut why = text::list(reasons.iter().filter(|it| it.0).map(|it| it.1), 5);
            if why.is_empty() {
                why = "it was graded again".into();
            }
            let differs = now.cases.iter().filter(|case| {
                !was.cases.iter().any(|it| it.id == case.id && it.score == case.score)
            });
            let cases = text::list(differs.map(|case| &case.id), 4);
            Some(Change {
                id: now.id.clone(),
                before: was.score,
                after: now.score,
                why: if cases.is_empty() { why } else { format!("{why} ({cases})") },
            })
        };
        results.submissions.iter().filter_map(change).collect()
    }
}
