//! From findings to the points of a part's cases and of its wording item.

use super::Plan;
use crate::assignment::{Case, Part, Test};
use crate::judge::Finding;
use crate::results::{CaseResult, Kind, Verdict};
use crate::run::Language;

impl Plan {
    /// Picking the wording item picks every case that it depends on.
    pub(super) fn picked<'a>(&self, part: &'a Part) -> Vec<&'a Case> {
        let all = part.wording.is_some() && self.includes(&part.wording_id());
        part.cases.iter().filter(|case| all || self.includes(&case.id)).collect()
    }

    /// For a part whose file cannot be run.
    pub(super) fn all_alike(&self, part: &Part, finding: &Finding) -> Vec<CaseResult> {
        let own = |case| foregone(part, case).filter(|_| finding.verdict != Verdict::Skipped);
        self.scored(
            part,
            self.picked(part)
                .into_iter()
                .map(|case| (case, own(case).unwrap_or_else(|| finding.clone()))),
        )
    }

    pub(super) fn scored<'a>(
        &self,
        part: &Part,
        findings: impl Iterator<Item = (&'a Case, Finding)>,
    ) -> Vec<CaseResult> {
        let result = |(case, finding): (&Case, Finding)| {
            let about_this_case = finding.verdict.is_failure()
                && !matches!(finding.verdict, Verdict::Build | Verdict::Missing);
            CaseResult {
                step: case.step.clone(),
                hidden: case.hidden,
                hint: case.hint.clone().filter(|_| about_this_case),
                ..score(part, &case.id, case.test.kind(), case.points, finding)
            }
        };
        let mut cases: Vec<CaseResult> = findings.map(result).collect();
        let wording = part.wording.and_then(|points| wording(part, points, &cases));
        cases.retain(|case| self.includes(&case.id));
        let charged = cases.iter().any(|case| case.verdict == Verdict::Format);
        cases.extend(wording.filter(|it| charged || self.includes(&it.id)));
        cases
    }
}

pub(super) fn error_of(error: &anyhow::Error) -> Finding {
    Finding::new(Verdict::Error, format!("This could not be graded: {error:#}"))
}

/// The finding of a case that does not depend on what the file holds.
pub(super) fn foregone(part: &Part, case: &Case) -> Option<Finding> {
    let applies = match case.test.kind() {
        Kind::Call | Kind::Drawing => part.language == Language::Python,
        Kind::Source => part.file.as_ref().is_some_and(|it| it.ends_with(".py")),
        _ => true,
    };
    match &case.test {
        Test::Manual(task) => Some(Finding::new(Verdict::Pending, task)),
        _ => (!applies).then(|| Finding::new(Verdict::Skipped, "This applies only to Python.")),
    }
}

pub(super) fn score(
    part: &Part,
    id: &str,
    kind: Kind,
    points: f64,
    finding: Finding,
) -> CaseResult {
    let Finding { verdict, message, cause, detail } = finding;
    let score = match verdict {
        Verdict::Pending | Verdict::Error => None,
        _ => Some(if verdict.keeps_points() { points } else { 0.0 }),
    };
    let cause = if verdict == Verdict::Pass { String::new() } else { cause };
    CaseResult {
        id: id.into(),
        kind,
        verdict,
        score,
        max_score: points,
        bonus: part.bonus,
        message,
        step: part.name.clone(),
        hidden: false,
        cause,
        hint: None,
        detail,
    }
}

/// Charged once for any number of cases in other words, and earned by a program that holds
/// at least one dialogue.
fn wording(part: &Part, points: f64, cases: &[CaseResult]) -> Option<CaseResult> {
    let has_dialogues = cases.iter().any(|case| case.kind == Kind::Dialogue);
    let witnesses = cases
        .iter()
        .filter(|case| case.kind == if has_dialogues { Kind::Dialogue } else { Kind::Call });
    let reworded = cases.iter().filter(|case| case.verdict == Verdict::Format);
    let simplest = reworded.min_by_key(|case| {
        (case.hidden, case.kind != Kind::Dialogue, case.detail.as_ref().map(|it| it.input.len()))
    });
    let rank =
        |case: &&CaseResult| (case.verdict != Verdict::Pass, case.score.is_some(), case.hidden);
    let witness = simplest.or(witnesses.clone().min_by_key(rank))?;
    let mut item = CaseResult {
        id: part.wording_id(),
        kind: Kind::Wording,
        max_score: points,
        hint: None,
        ..witness.clone()
    };
    item.step = witnesses.clone().next_back().map_or(item.step, |case| case.step.clone());
    item.score = item.score.map(|_| if item.verdict == Verdict::Pass { points } else { 0.0 });
    match item.verdict {
        Verdict::Format => {
            item.message = format!(
                "The logic passes, but the output differs from the handout's. {}",
                item.message
            )
        }
        Verdict::Pass => (item.message, item.hidden, item.detail) = (String::new(), false, None),
        _ => item.detail = None,
    }
    Some(item)
}
