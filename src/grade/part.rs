//! Grades one part of one submission: its file, its interpreter, its cases and its wording.

use std::cell::LazyCell;
use std::time::Duration;

use anyhow::{Result, bail};

use super::Grader;
use super::case::{Pace, Trial};
use crate::assignment::{Case, Part, Test};
use crate::disk::{self, MB};
use crate::intake::{Contents, Submission};
use crate::judge::syntax::Syntax;
use crate::judge::{Finding, ending, source};
use crate::results::{self, CaseResult, Graded, GradedFile, Kind, Verdict};
use crate::run::{Interpreter, Interpreters, Language, Limits, Session, Source, Unbuilt};
use crate::text::{self, Decoded};

const LONGEST_SOURCE_SHOWN: usize = 100_000;

/// The results of a part under one interpreter.
struct Attempt<'a> {
    cases: Vec<CaseResult>,
    python: Option<&'a Interpreter>,
}

impl Attempt<'_> {
    fn score(&self) -> f64 {
        results::sum(self.cases.iter().filter_map(|case| case.score))
    }

    fn has(&self, verdict: Verdict) -> bool {
        self.cases.iter().any(|case| case.verdict == verdict)
    }

    /// Whether another interpreter could do better.
    fn fell_short(&self) -> bool {
        self.has(Verdict::Build)
            || self.cases.iter().any(|case| {
                case.failed()
                    && case.max_score > 0.0
                    && !matches!(case.kind, Kind::Source | Kind::File)
            })
    }
}

impl<'a> Grader<'a> {
    pub(super) fn part(
        &mut self,
        part: &'a Part,
        submission: &Submission,
        contents: &Contents,
        graded: &mut Graded,
    ) {
        let located = match (&part.file, &submission.trouble) {
            (None, _) => Err(Finding::pass()),
            (_, Some(trouble)) => Err(Finding::new(
                Verdict::Error,
                format!("The submission could not be read: {trouble}."),
            )),
            (Some(file), None) => contents.locate(file, self.assignment),
        };
        let mut located = match located {
            Ok(located) => located,
            Err(finding) if part.bonus && finding.verdict == Verdict::Missing => {
                return graded.cases.extend(self.all_alike(
                    part,
                    &Finding::new(Verdict::Skipped, "This bonus was not attempted."),
                ));
            }
            Err(finding) => return graded.cases.extend(self.all_alike(part, &finding)),
        };
        located.notes.retain(|note| !graded.notes.contains(note));
        graded.notes.extend(located.notes);
        let source = &mut located.source;
        source.files.extend(part.supply.clone());
        let attempt = self.best_attempt(part, source).unwrap_or_else(|error| Attempt {
            cases: self.all_alike(part, &error_of(&error)),
            python: None,
        });
        graded.files.push(GradedFile {
            part: part.name.clone(),
            sha256: disk::sha256(&contents.files[&located.path]),
            path: located.path,
            interpreter: attempt.python.map(ToString::to_string),
            source: text::clip(
                &Decoded::new(&source.files[&source.main]).text,
                LONGEST_SOURCE_SHOWN,
            ),
        });
        if !attempt.has(Verdict::Build) && !attempt.has(Verdict::Error) {
            graded.deep.extend(self.deep(part, source, attempt.python));
        }
        graded.cases.extend(attempt.cases);
    }

    fn best_attempt(&mut self, part: &'a Part, source: &Source) -> Result<Attempt<'a>> {
        let has_rules = part.cases.iter().any(|case| matches!(case.test, Test::Source(_)));
        let (allowed, pythons) = (&self.assignment.pythons, &self.runner.pythons);
        if part.language != Language::Python
            || !source.main.ends_with(".py")
            || !(part.runs() || has_rules)
        {
            return self.attempt(part, source, None);
        }
        let first = self.attempt(part, source, Some(pythons.first_of(allowed)?))?;
        if allowed.len() == 1 || !first.fell_short() {
            return Ok(first);
        }
        pythons.first_of(&[3])?;
        let syntax = Syntax::parse(&source.files[&source.main]);
        let mixed_types = first.cases.iter().any(|case| case.cause.starts_with("TypeError"));
        let needs =
            syntax.needs_python2().or((mixed_types && syntax.reads_bare_numbers())
                .then_some("numbers from a bare `input()`"));
        let Some(python2) = pythons.get(2) else {
            let Some(needs) = needs else { return Ok(first) };
            bail!(
                "{} uses {needs}, so it needs Python 2, which was not found. {}",
                source.main,
                Interpreters::how_to_get(2)
            );
        };
        let second = self.attempt(part, source, Some(python2))?;
        let tie_goes_to_2 =
            needs.is_some() || (first.has(Verdict::Build) && !second.has(Verdict::Build));
        let better =
            second.score() > first.score() || (second.score() == first.score() && tie_goes_to_2);
        Ok(if better || second.has(Verdict::Error) { second } else { first })
    }

    fn attempt(
        &mut self,
        part: &'a Part,
        source: &Source,
        python: Option<&'a Interpreter>,
    ) -> Result<Attempt<'a>> {
        let limits = part.roomy_limits();
        let session = match (python.is_some() || part.runs())
            .then(|| start(self.runner, part, source, python, limits))
            .transpose()?
        {
            Some(Err(unbuilt)) => {
                return Ok(Attempt {
                    cases: self.all_alike(part, &ending::unbuilt(&unbuilt, &source.main)),
                    python,
                });
            }
            Some(Ok(session)) => Some(session),
            None => None,
        };
        let picked = self.picked(part);
        let show_all = self.plan.picks.is_some();
        let mut trial = session.map(|session| Trial {
            part,
            source,
            session,
            tools: &mut self.tools,
            pace: Pace::new(limits),
            show_all,
        });
        let mut order: Vec<usize> = (0..picked.len()).collect();
        // Hidden cases go last, so that no other can see what they leave behind.
        order
            .sort_by_key(|index| (picked[*index].hidden, picked[*index].test.kind() == Kind::Call));
        let bytes = &source.files[&source.main];
        let syntax = LazyCell::new(|| Syntax::parse(bytes));
        let mut findings = vec![Finding::pass(); picked.len()];
        for index in order {
            let case = picked[index];
            (self.progress)(case);
            self.runner.workspace.check_interrupt()?;
            let finding = match (foregone(part, case), &case.test, &mut trial) {
                (Some(finding), ..) => Ok(finding),
                (_, Test::Dialogue(dialogue), Some(trial)) => trial.dialogue(&case.id, dialogue),
                (_, Test::Calls(calls), Some(trial)) => trial.calls(&case.id, calls),
                (_, Test::Source(_), _) if bytes.len() as u64 > MB => Ok(Finding::new(
                    Verdict::Limit,
                    "The file is over 1 MB, which is too large to check.",
                )),
                (_, Test::Source(rule), _) => Ok(source::check(rule, &syntax)),
                (_, Test::File { template }, _) => {
                    Ok(differs(&source.main, bytes, template.as_deref()))
                }
                _ => Err(anyhow::anyhow!("the program was not started")),
            };
            findings[index] = finding.unwrap_or_else(|error| error_of(&error));
        }
        drop(trial);
        Ok(Attempt { cases: self.scored(part, picked.into_iter().zip(findings)), python })
    }

    /// For `audit`: the first case whose run costs this program points, and the CPU time of
    /// the slowest run.
    pub fn first_loss(
        &mut self,
        part: &'a Part,
        source: &Source,
        limits: Limits,
    ) -> Result<(Option<(&'a str, Finding)>, Duration)> {
        let session =
            match self.runner.start(&part.language, &self.assignment.pythons, source, limits)? {
                Ok(session) => session,
                Err(unbuilt) => {
                    return Ok((
                        Some((&part.name, ending::unbuilt(&unbuilt, &source.main))),
                        Duration::ZERO,
                    ));
                }
            };
        let mut trial = Trial {
            part,
            source,
            session,
            tools: &mut self.tools,
            pace: Pace::new(limits),
            show_all: false,
        };
        for case in part.cases.iter().filter(|case| case.points > 0.0) {
            let finding = match &case.test {
                Test::Dialogue(dialogue) => trial.dialogue(&case.id, dialogue)?,
                Test::Calls(calls) => trial.calls(&case.id, calls)?,
                _ => continue,
            };
            if finding.verdict.is_failure()
                || (finding.verdict == Verdict::Format && part.wording > Some(0.0))
            {
                return Ok((Some((&case.id, finding)), trial.pace.slowest()));
            }
        }
        Ok((None, trial.pace.slowest()))
    }

    /// Picking the wording item picks every case that it depends on.
    fn picked(&self, part: &'a Part) -> Vec<&'a Case> {
        let all = part.wording.is_some() && self.plan.includes(&part.wording_id());
        part.cases.iter().filter(|case| all || self.plan.includes(&case.id)).collect()
    }

    fn all_alike(&self, part: &'a Part, finding: &Finding) -> Vec<CaseResult> {
        let own = |case| foregone(part, case).filter(|_| finding.verdict != Verdict::Skipped);
        self.scored(
            part,
            self.picked(part)
                .into_iter()
                .map(|case| (case, own(case).unwrap_or_else(|| finding.clone()))),
        )
    }

    fn scored(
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
        cases.retain(|case| self.plan.includes(&case.id));
        let charged = cases.iter().any(|case| case.verdict == Verdict::Format);
        cases.extend(wording.filter(|it| charged || self.plan.includes(&it.id)));
        cases
    }
}

pub(super) fn start<'a>(
    runner: &'a crate::run::Runner,
    part: &Part,
    source: &Source,
    python: Option<&'a Interpreter>,
    limits: Limits,
) -> Result<Result<Session<'a>, Unbuilt>> {
    match python {
        Some(python) => runner.start_python(python, source, limits),
        None => runner.start(&part.language, &[], source, limits),
    }
}

pub(super) fn error_of(error: &anyhow::Error) -> Finding {
    Finding::new(Verdict::Error, format!("This could not be graded: {error:#}"))
}

/// The finding of a case that does not depend on what the file holds.
fn foregone(part: &Part, case: &Case) -> Option<Finding> {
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

fn differs(name: &str, bytes: &[u8], template: Option<&[u8]>) -> Finding {
    let words = |bytes| Decoded::new(bytes).text.split_whitespace().collect::<String>();
    match template {
        Some(template) if words(template) == words(bytes) => Finding::new(
            Verdict::Wrong,
            format!("{name} is still as it was handed out. Fill it in."),
        ),
        _ => Finding::pass(),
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
                "The behaviour is right, but the words differ from the handout's. {}",
                item.message
            )
        }
        Verdict::Pass => (item.message, item.hidden, item.detail) = (String::new(), false, None),
        _ => item.detail = None,
    }
    Some(item)
}
