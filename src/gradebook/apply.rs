//! Applies the adjustments and the late rules to one submission's results.

use super::Book;
use super::adjust::{Adjustment, Decision, EVERYONE, TOTAL};
use crate::results::{CaseResult, Graded, Kind, Late, Verdict};

impl Book<'_> {
    /// `place` is the student's place in the roll.
    pub fn apply(&mut self, place: usize, graded: &mut Graded) {
        let student = &self.roll.students[place];
        let member = self.members[place].and_then(|index| Some((self.roster.as_ref()?, index)));
        let listed = member.map(|(roster, index)| &roster.members[index]);
        graded.name = listed.and_then(|it| it.name.clone()).or(student.name.clone());
        if member.is_some_and(|(roster, index)| roster.is_excused(index)) {
            graded
                .attention
                .push("The gradebook has this student as excused, and was left so.".into());
        }

        let mut rows: Vec<&mut Adjustment> = self
            .memory
            .adjustments
            .values_mut()
            .flatten()
            .filter(|it| it.student == student.id || it.student == EVERYONE)
            .collect();
        // A student's own row beats one for everyone, but nothing beats a waiver.
        rows.sort_by_key(|it| (it.decision == Decision::Waive, it.student != EVERYONE));
        let (mut total, mut due) = (None, self.due.clone());
        let mut submitted =
            student.submitted.clone().or(listed.and_then(|it| it.submitted.clone()));
        let mut told: Vec<String> = Vec::new();
        for row in rows {
            if matches!(row.decision, Decision::Points(_))
                && row.student != EVERYONE
                && *row.basis.get_or_insert(graded.sha256.clone()) != graded.sha256
            {
                graded.attention.push(format!("The submission has changed since {} was adjusted. The adjustment still applies: look again.", row.case));
            }
            let case = graded.cases.iter_mut().find(|it| it.id == row.case);
            told.extend(match (&row.decision, case) {
                (Decision::Points(points), None) => {
                    total = Some(*points).filter(|_| row.case == TOTAL).or(total);
                    None
                }
                (Decision::Points(_) | Decision::Waive, Some(case))
                    if case.verdict == Verdict::Skipped && row.student == EVERYONE =>
                {
                    None
                }
                (Decision::Points(points), Some(case)) => {
                    if *points > case.max_score {
                        graded.attention.push(format!(
                            "{} was given {points}, but is now worth only {}.",
                            case.id, case.max_score
                        ));
                    }
                    Some(mark(case, points.min(case.max_score)))
                }
                (Decision::Waive, Some(case)) => {
                    mark(case, case.max_score);
                    case.message = "Waived: it gives full points.".into();
                    Some(format!("{} was waived, and gives full points.", case.id))
                }
                (Decision::Waive, None) => None,
                (Decision::Comment(text), _) if row.case.is_empty() => {
                    Some(format!("Comment: {text}"))
                }
                (Decision::Comment(text), _) => Some(format!("Comment on {}: {text}", row.case)),
                (Decision::Extension(extension), _) => {
                    due = self.due.as_ref().and_then(|due| due.extended(extension));
                    let days = if extension.parse::<f64>().is_ok() {
                        if extension == "1" { " day" } else { " days" }
                    } else {
                        ""
                    };
                    Some(format!("Extension: {extension}{days}."))
                }
                (Decision::Submitted(time), _) => {
                    Some(format!("Counted as handed in at {}.", submitted.insert(time.clone())))
                }
            });
        }
        for line in told {
            if !graded.adjustments.contains(&line) {
                graded.adjustments.push(line);
            }
        }
        graded.add_up();

        match (&due, &submitted) {
            (Some(due), Some(submitted)) => {
                graded.late =
                    due.charge(submitted, &self.roll.late.clone().unwrap_or_default(), graded)
            }
            _ if student.flagged_late => {
                let message =
                    "The LMS marks this as late, but gives no time, so no penalty was applied."
                        .into();
                graded.late = Some(Late { days: None, penalty: 0.0, message });
            }
            _ => {}
        }
        if let Some(total) = total {
            graded.adjustments.push(format!(
                "The total was set to {total}; it would have been {}.",
                graded.score
            ));
            (graded.score, graded.complete) = (total, true);
        }
    }

    /// Students whose lateness cannot be judged although there is a due time.
    pub fn untimed(&self) -> Vec<String> {
        let adjusted = |id: &str| {
            self.memory
                .adjustments
                .values()
                .flatten()
                .any(|it| it.student == id && matches!(it.decision, Decision::Submitted(_)))
        };
        let listed = |member: &Option<usize>| {
            self.roster
                .as_ref()
                .zip(*member)
                .is_some_and(|(roster, it)| roster.members[it].submitted.is_some())
        };
        let students = self.roll.students.iter().zip(&self.members).filter(|_| self.due.is_some());
        students
            .filter(|(student, member)| {
                student.submitted.is_none() && !listed(member) && !adjusted(&student.id)
            })
            .map(|(student, _)| student.id.clone())
            .collect()
    }
}

/// Sets a case's points, and says so in words for the student.
fn mark(case: &mut CaseResult, points: f64) -> String {
    let told = match case.score {
        Some(before) if case.kind != Kind::Manual => {
            format!("{} was changed from {before} to {points} of {}.", case.id, case.max_score)
        }
        _ => format!("{} was marked {points} of {}.", case.id, case.max_score),
    };
    if points >= case.max_score {
        (case.verdict, case.message, case.cause, case.hint) =
            (Verdict::Pass, told.clone(), String::new(), None);
    } else if !case.failed() {
        (case.verdict, case.message, case.cause, case.detail) =
            (Verdict::Wrong, told.clone(), format!("points off for {}", case.id), None);
    }
    case.score = Some(points);
    told
}
