//! `--deep`: plays generated dialogues until one fails or time is up, and shortens what it finds.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Grader;
use super::part::start;
use super::score::{error_of, score};
use super::tools::{Generated, Tools};
use super::trial::Trial;
use crate::assignment::{Assignment, DeepSearch, Dialogue, Part};
use crate::judge::Finding;
use crate::results::{Deep, Kind, Verdict};
use crate::run::{Ending, Input, Interpreter, Runner, Script, Source};
use crate::text::count;
use crate::transcript::Transcript;

const TIME_TO_SHORTEN: Duration = Duration::from_secs(8);

impl<'a> Grader<'a> {
    pub(super) fn deep(
        &mut self,
        part: &'a Part,
        source: &Source,
        python: Option<&'a Interpreter>,
    ) -> Option<Deep> {
        let (threads, settings) = (self.plan.deep?, part.deep.as_ref()?);
        let mut deep =
            Deep { part: part.name.clone(), ran: 0, total: 0, message: String::new(), fault: None };
        let target =
            Target { assignment: self.assignment, runner: self.runner, part, source, python };
        let found = self.tools.generate(&settings.generator).and_then(|cases| {
            deep.total = cases.len();
            target.search(&cases, settings, threads, &mut deep.ran)
        });
        let (ran, all) = (deep.ran, count(deep.total, "dialogue"));
        let fault = found.unwrap_or_else(|error| Some(error_of(&error)));
        deep.message = match &fault {
            Some(fault) if fault.verdict == Verdict::Error => "The search failed.".into(),
            Some(_) => format!("Found a fault in number {ran} of {all}, and stopped there."),
            None if ran == deep.total => format!("No fault in all {all}."),
            None => format!(
                "No fault in {ran} of {all} ({}%); then its {} s were up.",
                100 * ran / deep.total,
                settings.seconds
            ),
        };
        deep.fault = fault.map(|finding| {
            score(part, &format!("{}/deep", part.name), Kind::Dialogue, 0.0, finding)
        });
        Some(deep)
    }
}

struct Target<'t, 'a> {
    assignment: &'a Assignment,
    runner: &'a Runner,
    part: &'a Part,
    source: &'t Source,
    python: Option<&'a Interpreter>,
}

impl<'a> Target<'_, 'a> {
    fn with_trial<T>(&self, work: impl FnOnce(&mut Trial<'_, 'a>) -> Result<T>) -> Result<T> {
        let limits = self.part.roomy_limits();
        let session = start(self.runner, self.part, self.source, self.python, limits)?
            .ok()
            .context("the program no longer builds")?;
        let tools = &mut Tools::new(self.assignment, self.runner);
        work(&mut Trial::new(self.part, self.source, session, tools, limits))
    }

    /// Cases are taken in order, so the fault that is reported does not depend on the threads.
    fn search(
        &self,
        cases: &[Generated],
        settings: &DeepSearch,
        threads: usize,
        ran: &mut usize,
    ) -> Result<Option<Finding>> {
        let deadline = Instant::now() + Duration::from_secs(settings.seconds.into());
        let (next, faults) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let play_on = |trial: &mut Trial| {
            while Instant::now() < deadline && faults.lock().is_ok_and(|it| it.is_empty()) {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(case) = cases.get(index) else { break };
                if let (Some(fault), Ok(mut faults)) =
                    (fault(trial, case, case.lines(), case.transcript.as_deref())?, faults.lock())
                {
                    faults.push((index, fault));
                }
            }
            Ok(())
        };
        super::class::on_threads(threads, || self.with_trial(play_on))?;
        *ran = next.into_inner().min(cases.len());
        let first =
            faults.into_inner().unwrap_or_default().into_iter().min_by_key(|(index, _)| *index);
        let Some((index, finding)) = first else { return Ok(None) };
        *ran = index + 1;
        self.with_trial(|trial| shorten(trial, &cases[index], finding)).map(Some)
    }
}

/// What goes wrong on these lines. They may end before the dialogue does.
fn fault(
    trial: &mut Trial,
    case: &Generated,
    lines: Vec<String>,
    transcript: Option<&str>,
) -> Result<Option<Finding>> {
    let part = trial.part;
    let script = Script {
        input: Input::Typed(lines),
        wishes: case.wish.clone(),
        seed: case.seed,
        ..Script::default()
    };
    let expected = match transcript {
        Some(text) => Transcript::parse(text),
        None if part.checker.is_some() && part.reference.is_none() => Transcript::default(),
        None => {
            let run = trial.tools.reference(part, &script)?;
            if !run.transcript.starved() && run.ending != Ending::Exited(0) {
                // What the reference cannot take is no fair input.
                return Ok(None);
            }
            run.as_read(0)
        }
    };
    let dialogue =
        Dialogue { script, expected, checker: part.checker.clone(), ..Dialogue::default() };
    let finding = trial.dialogue(&format!("{}/deep", part.name), &dialogue)?;
    Ok(finding.verdict.is_failure().then_some(finding))
}

/// Drops runs of lines, and pairs of lines, for as long as the same fault still shows.
fn shorten(trial: &mut Trial, case: &Generated, mut finding: Finding) -> Result<Finding> {
    let deadline = Instant::now() + TIME_TO_SHORTEN;
    let mut lines = case.lines();
    'shorter: while trial.part.reference.is_some() {
        let size = lines.len();
        let tails = (0..size).map(|keep| (keep..size).collect::<Vec<_>>());
        let singles = (0..size).map(|at| vec![at]);
        let pairs =
            (0..size).flat_map(|first| (first + 1..size).map(move |second| vec![first, second]));
        for dropped in tails.chain(singles).chain(pairs).take_while(|_| Instant::now() < deadline) {
            let kept = lines.iter().enumerate().filter(|(at, _)| !dropped.contains(at));
            let kept: Vec<String> = kept.map(|(_, line)| line.clone()).collect();
            if let Some(again) =
                fault(trial, case, kept.clone(), None)?.filter(|it| it.verdict == finding.verdict)
            {
                (lines, finding) = (kept, again);
                continue 'shorter;
            }
        }
        break;
    }
    Ok(finding)
}
