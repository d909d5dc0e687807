//! Grades one part of one submission: its file, its interpreter and its cases.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::Grader;
use super::score::{error_of, foregone};
use super::trial::Trial;
use crate::assignment::{Case, Part, Test};
use crate::disk::{self, MB};
use crate::intake::{Contents, Submission};
use crate::judge::syntax::Syntax;
use crate::judge::{Finding, ending, source};
use crate::results::{self, CaseResult, Graded, GradedFile, Kind, Verdict};
use crate::run::{Interpreter, Interpreters, Language, Limits, Runner, Session, Source, Unbuilt};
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
            (None, _) => Err(Finding::new(Verdict::Pending, "This part has no file.")),
            (_, Some(trouble)) => Err(Finding::new(
                Verdict::Error,
                format!("The submission could not be read: {trouble}."),
            )),
            (Some(file), None) => contents.locate(file, self.assignment),
        };
        let mut located = match located {
            Ok(located) => located,
            Err(mut finding) => {
                if part.bonus && finding.verdict == Verdict::Missing {
                    finding = Finding::new(Verdict::Skipped, "This bonus was not attempted.");
                }
                return graded.cases.extend(self.plan.all_alike(part, &finding));
            }
        };
        located.notes.retain(|note| !graded.notes.contains(note));
        graded.notes.extend(located.notes);
        let source = &mut located.source;
        source.files.extend(part.supply.clone());
        let attempt = self.best_attempt(part, source).unwrap_or_else(|error| Attempt {
            cases: self.plan.all_alike(part, &error_of(&error)),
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
        let crashed = first.has(Verdict::Crash);
        let needs = syntax_of(source).ok().and_then(|it| it.needs_python2(crashed));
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
        let (limits, mut trial) = (part.roomy_limits(), None);
        if python.is_some() || part.runs() {
            match start(self.runner, part, source, python, limits)? {
                Ok(session) => {
                    let show_all = self.plan.picks.is_some();
                    trial = Some(Trial {
                        show_all,
                        ..Trial::new(part, source, session, &mut self.tools, limits)
                    });
                }
                Err(unbuilt) => {
                    let cases = self.plan.all_alike(part, &ending::unbuilt(&unbuilt, &source.main));
                    return Ok(Attempt { cases, python });
                }
            }
        }
        let mut order: Vec<(usize, &Case)> =
            self.plan.picked(part).into_iter().enumerate().collect();
        // Hidden cases go last, so that no other can see what they leave behind.
        order.sort_by_key(|(_, case)| (case.hidden, case.test.kind() == Kind::Call));
        let syntax = LazyCell::new(|| syntax_of(source));
        let mut findings = BTreeMap::new();
        for (place, case) in order {
            (self.progress)(case);
            self.runner.workspace.check_interrupt()?;
            let finding = foregone(part, case).map(Ok).or_else(|| match &case.test {
                Test::Source(rule) => Some(Ok(syntax
                    .as_ref()
                    .map_or_else(Finding::clone, |it| source::check(rule, it)))),
                Test::File { template } => Some(Ok(differs(source, template.as_deref()))),
                _ => trial.as_mut()?.case(case),
            });
            let finding = finding.context("the program was not started")?;
            findings.insert(place, (case, finding.unwrap_or_else(|error| error_of(&error))));
        }
        Ok(Attempt { cases: self.plan.scored(part, findings.into_values()), python })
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
        let mut trial = Trial::new(part, source, session, &mut self.tools, limits);
        for case in part.cases.iter().filter(|case| case.points > 0.0) {
            let Some(finding) = trial.case(case).transpose()? else { continue };
            if finding.verdict.is_failure()
                || (finding.verdict == Verdict::Format && part.wording > Some(0.0))
            {
                return Ok((Some((&case.id, finding)), trial.pace.slowest()));
            }
        }
        Ok((None, trial.pace.slowest()))
    }
}

pub(super) fn start<'a>(
    runner: &'a Runner,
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

fn syntax_of(source: &Source) -> Result<Syntax, Finding> {
    let bytes = &source.files[&source.main];
    let too_large =
        || Finding::new(Verdict::Limit, "The file is over 1 MB, which is too large to check.");
    (bytes.len() as u64 <= MB).then(|| Syntax::parse(bytes)).ok_or_else(too_large)
}

fn differs(source: &Source, template: Option<&[u8]>) -> Finding {
    let (name, bytes) = (&source.main, &source.files[&source.main]);
    let words = |bytes| text::without_spaces(&Decoded::new(bytes).text);
    match template {
        Some(template) if words(template) == words(bytes) => Finding::new(
            Verdict::Wrong,
            format!("{name} is still as it was handed out. Fill it in."),
        ),
        _ => Finding::pass(),
    }
}
