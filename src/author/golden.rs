//! Runs the references, and tells how their transcripts differ from the stored goldens.

use anyhow::{Context, Result, bail, ensure};

use crate::assignment::{Assignment, Calls, Case, Dialogue, Part, Purpose, Test};
use crate::disk::Files;
use crate::grade::tools::Tools;
use crate::judge::{Finding, ending};
use crate::run::{CallScript, Language, Run, Runner};
use crate::text;
use crate::transcript::repl;

pub struct Goldens {
    /// By their paths in the assignment.
    pub files: Files,
    /// Answers in the YAML or the test data that the reference does not give.
    pub disagreements: Vec<String>,
}

pub enum Drift {
    Missing,
    Changed(String),
    LeftOver,
}

pub fn make(assignment: &Assignment, runner: &Runner) -> Result<Goldens> {
    let mut maker = Maker {
        tools: Tools::new(assignment, runner),
        goldens: Goldens { files: Files::new(), disagreements: Vec::new() },
    };
    for part in &assignment.parts {
        for case in &part.cases {
            let generated = matches!(&case.test, Test::Calls(calls) if calls.generator.is_some());
            let listed = matches!(&case.test, Test::Calls(calls) if calls.script.calls.is_empty());
            let made = match &case.test {
                _ if (part.reference.is_none() || listed) && !generated => {
                    maker.keep(assignment, case)
                }
                Test::Dialogue(dialogue) if matches!(dialogue.purpose, Purpose::Text) => {
                    maker.dialogue(part, case, dialogue)
                }
                Test::Calls(calls) => maker.calls(part, case, calls),
                _ => Ok(()),
            };
            runner.workspace.check_interrupt()?;
            made.map_err(|error| {
                assignment.document.error(
                    &case.at,
                    format!("no golden can be made for {}", case.id),
                    format!("{error:#}"),
                )
            })?;
        }
    }
    Ok(maker.goldens)
}

impl Goldens {
    pub fn drift(&self, assignment: &Assignment) -> Result<Vec<(String, Drift)>> {
        let (folder, mut drifts) = (&assignment.folder, Vec::new());
        for (path, bytes) in &self.files {
            match folder.has(path).then(|| folder.read(path)).transpose()? {
                None => drifts.push((path.clone(), Drift::Missing)),
                Some(old) if old != *bytes => drifts.push((
                    path.clone(),
                    Drift::Changed(super::diff(&text::lossy(&old), &text::lossy(bytes), 2)),
                )),
                Some(_) => {}
            }
        }
        let ours = |path: &String| path.ends_with(".txt") || path.contains(".files/");
        let left_over = folder
            .list("golden/")
            .into_iter()
            .filter(|path| ours(path) && !self.files.contains_key(path));
        drifts.extend(left_over.map(|path| (path, Drift::LeftOver)));
        Ok(drifts)
    }
}

struct Maker<'a> {
    tools: Tools<'a>,
    goldens: Goldens,
}

impl Maker<'_> {
    /// Without a reference, goldens are the author's own writing.
    fn keep(&mut self, assignment: &Assignment, case: &Case) -> Result<()> {
        for path in case.goldens() {
            if assignment.folder.has(&path) {
                self.goldens.files.insert(path.clone(), assignment.folder.read(&path)?);
            } else {
                ensure!(
                    case.can_do_without_golden(),
                    "give the part a `reference`, or write {path}"
                );
            }
        }
        Ok(())
    }

    fn disagree(&mut self, case: &Case, finding: Finding) {
        if !finding.verdict.keeps_points() {
            let message = finding
                .message
                .replace("Your program", "The reference")
                .replace("your program", "the reference");
            self.goldens.disagreements.push(format!("{}: {message}", case.id));
        }
    }

    fn dialogue(&mut self, part: &Part, case: &Case, dialogue: &Dialogue) -> Result<()> {
        let run = self.tools.reference(part, &dialogue.script)?;
        let transcript = run.as_read(dialogue.exit);
        ensure!(
            !transcript.starved(),
            "the reference asks for more input than the case has: add lines to `input`"
        );
        ends_well(&run, dialogue.exit, part)?;
        ensure!(
            run.granted > 0 || dialogue.script.wishes.is_empty(),
            "the reference draws no random number that could be the wish: it must be Python, and use `randint`, `randrange` or `choice`"
        );
        match case.golden() {
            Some(path) => {
                self.goldens.files.insert(path, transcript.to_string().into());
            }
            None if dialogue.checker.is_none() => self.disagree(
                case,
                part.comparer.dialogue(&dialogue.expected, dialogue.exit, &run, part.limits),
            ),
            None => {}
        }
        for (name, path) in case.golden_files() {
            let bytes = run
                .written
                .get(&name)
                .with_context(|| format!("the reference does not write {name}"))?;
            self.goldens.files.insert(path, bytes.clone());
        }
        Ok(())
    }

    fn calls(&mut self, part: &Part, case: &Case, calls: &Calls) -> Result<()> {
        let generated = calls.generator.as_ref().map(|it| self.tools.generate(it)).transpose()?;
        let given: Option<Vec<String>> =
            generated.as_ref().and_then(|all| all.iter().map(|it| it.transcript.clone()).collect());
        let is_builtin = part.reference.as_ref().is_some_and(|it| it.name.starts_with("builtin:"));
        let made = match (given, &generated) {
            (_, Some(all)) if all.is_empty() => bail!("the generator gives no calls"),
            (Some(transcripts), _) => {
                let mut made: Vec<_> = transcripts.iter().flat_map(|it| repl::parse(it)).collect();
                made.iter_mut()
                    .for_each(|call| call.transcript = call.transcript.reworded(&part.reword));
                made
            }
            _ if calls.answered && (is_builtin || part.language != Language::Python) => {
                return Ok(());
            }
            _ => {
                let mut script = calls.script.clone();
                for call in generated.iter().flatten() {
                    script.calls.push((
                        call.call.clone().context("each generated case needs a `call`")?,
                        call.lines(),
                    ));
                }
                let run = self.reference_calls(part, &script)?;
                if calls.answered {
                    self.disagree(
                        case,
                        part.comparer.call(
                            &calls.expected[0],
                            &run.calls[0],
                            &calls.allow,
                            &run,
                            part.limits,
                        ),
                    );
                }
                run.calls
            }
        };
        self.goldens.files.extend(
            case.golden().map(|path| {
                (path, made.iter().map(ToString::to_string).collect::<String>().into())
            }),
        );
        Ok(())
    }

    fn reference_calls(&mut self, part: &Part, script: &CallScript) -> Result<Run> {
        let run = self.tools.reference_calls(part, script)?;
        ensure!(
            !run.transcript.starved(),
            "the reference asks for more input than the call has: add lines to `input`"
        );
        ends_well(&run, 0, part)?;
        ensure!(
            run.calls.iter().all(|it| it.returned.is_some()),
            "the reference exits instead of returning"
        );
        Ok(run)
    }
}

fn ends_well(run: &Run, exit: i32, part: &Part) -> Result<()> {
    match ending::failure(run, exit, part.limits, "The reference") {
        Some(failure) => bail!("{}", failure.message),
        None => Ok(()),
    }
}
