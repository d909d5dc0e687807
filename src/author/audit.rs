//! Plants bugs in a model solution, and finds those that the cases miss.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::mutate::{self, Mutant};
use crate::assignment::spec::{Harmless, PartSpec};
use crate::assignment::{Assignment, Code, Part};
use crate::disk::{self, Files, MB};
use crate::grade::class::on_threads;
use crate::grade::{Grader, Plan};
use crate::intake::Wanted;
use crate::judge::syntax::Syntax;
use crate::results::Verdict;
use crate::run::{Language, Limits, Runner, Source};

/// A part, and the model solution to plant bugs in.
pub struct Subject<'a> {
    pub part: &'a Part,
    pub path: PathBuf,
    source: Source,
    harmless: &'a [Harmless],
}

pub struct Findings<'a> {
    pub planted: usize,
    pub excused: usize,
    /// Each with its diff.
    pub survivors: Vec<(Mutant, String)>,
    /// Entries of `harmless` that excuse nothing.
    pub unused: Vec<&'a Harmless>,
}

pub fn subjects<'a>(
    assignment: &'a Assignment,
    solution: Option<&Path>,
) -> Result<Vec<Subject<'a>>> {
    let python = |(part, _): &(&Part, &PartSpec)| part.runs() && part.language == Language::Python;
    let mut parts: Vec<(&Part, &PartSpec)> =
        assignment.parts.iter().zip(&assignment.spec.parts).filter(python).collect();
    ensure!(
        !parts.is_empty(),
        "audit plants bugs in Python, and {} has no part in Python",
        assignment.name
    );
    if let Some(solution) = solution {
        let name = solution.file_name().unwrap_or_default().to_string_lossy();
        let fits =
            |part: &Part| part.file.as_deref().is_some_and(|file| Wanted::new(file).is_near(&name));
        let named = parts.iter().any(|(part, _)| fits(part));
        parts.retain(|(part, _)| if named { fits(part) } else { !part.bonus });
        let files: std::collections::BTreeSet<&str> =
            parts.iter().filter_map(|(part, _)| part.file.as_deref()).collect();
        ensure!(
            files.len() == 1,
            "it is not clear which part {name} solves: name it like one of {}",
            crate::text::list(files, 9)
        );
    }
    let mut subjects = Vec::new();
    for (part, spec) in parts {
        let named = spec
            .audit
            .as_ref()
            .and_then(|it| it.solution.as_deref())
            .zip(assignment.folder.on_disk());
        let (path, mut files) = match (
            solution.map(PathBuf::from).or(named.map(|(name, folder)| folder.join(name))),
            &part.reference,
        ) {
            (Some(path), _) => (path, Files::new()),
            (None, Some(it)) if it.name.ends_with(".py") => {
                let Code::Files(files) = &it.code else { continue };
                (assignment.folder.path().join(&it.name), (**files).clone())
            }
            _ => continue,
        };
        let main = part.model_file().unwrap_or_default();
        files.extend(part.supply.clone());
        files.insert(
            main.clone(),
            disk::read(&path, MB).context("give the model solution with --solution FILE")?,
        );
        let harmless = spec.audit.as_ref().map_or(&[][..], |it| &it.harmless);
        subjects.push(Subject {
            part,
            path,
            source: Source { main, files, trusted: false },
            harmless,
        });
    }
    ensure!(
        !subjects.is_empty(),
        "{} has no model solution in Python here: give one with --solution FILE",
        assignment.name
    );
    Ok(subjects)
}

impl<'a> Subject<'a> {
    pub fn audit(
        &self,
        assignment: &'a Assignment,
        runner: &'a Runner,
        threads: usize,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Findings<'a>> {
        let plan = Plan::default();
        let limits = self.part.roomy_limits();
        let (failure, slowest) =
            Grader::new(assignment, runner, &plan).first_loss(self.part, &self.source, limits)?;
        if let Some((id, finding)) = failure {
            bail!(
                "{} does not pass its own cases, so mend it or them first. {id}: {}",
                self.path.display(),
                finding.message
            );
        }
        // A planted endless loop should not cost the time that a student's slow program may take.
        let limits = Limits {
            time: limits.time.min(Duration::from_millis(300).max(10 * slowest)),
            ..limits
        };
        let syntax = Syntax::parse(&self.source.files[&self.source.main]);
        let mutants = mutate::mutants(&syntax);
        let (next, survived, invalid) =
            (AtomicUsize::new(0), Mutex::new(Vec::new()), AtomicUsize::new(0));
        on_threads(threads, || {
            let mut grader = Grader::new(assignment, runner, &plan);
            let mut source = self.source.clone();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(mutant) = mutants.get(index) else { return Ok(()) };
                source.files.insert(source.main.clone(), mutant.source.clone().into());
                match grader.first_loss(self.part, &source, limits)?.0 {
                    Some((_, finding)) if finding.verdict == Verdict::Build => {
                        invalid.fetch_add(1, Ordering::Relaxed);
                    }
                    Some(_) => {}
                    None => survived
                        .lock()
                        .map(|mut it| it.push(index))
                        .ok()
                        .context("a thread failed")?,
                }
                progress(mutants.len());
            }
        })?;
        let survived = survived.into_inner().unwrap_or_default();
        let planted = mutants.len() - invalid.into_inner();
        let survivors: Vec<Mutant> = mutants
            .into_iter()
            .enumerate()
            .filter(|(index, _)| survived.contains(index))
            .map(|it| it.1)
            .collect();
        let excuses = |entry: &Harmless, mutant: &Mutant| {
            entry.line.trim() == mutant.change.0
                && entry
                    .becomes
                    .as_ref()
                    .is_none_or(|all| all.iter().any(|it| it.trim() == mutant.change.1))
        };
        let unused = self
            .harmless
            .iter()
            .filter(|entry| !survivors.iter().any(|it| excuses(entry, it)))
            .collect();
        let missed = survivors
            .into_iter()
            .filter(|mutant| !self.harmless.iter().any(|it| excuses(it, mutant)));
        let with_diff = |mutant: Mutant| {
            let diff = super::diff(&syntax.source, &mutant.source, 1);
            (mutant, diff)
        };
        let survivors: Vec<_> = missed.map(with_diff).collect();
        Ok(Findings { planted, excused: survived.len() - survivors.len(), survivors, unused })
    }
}
