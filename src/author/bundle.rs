//! Packs an assignment for students or for Gradescope. Files go in only if they are needed.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::assignment::spec::Scalar;
use crate::assignment::{Assignment, Case, Code, MANIFEST, Part, Program, Test, yaml};
use crate::disk::{self, Files};
use crate::run::Language;

/// The command that an assignment may need on Gradescope, and Ubuntu's package for it.
const PACKAGES: [(&str, &str); 7] = [
    ("gcc", "build-essential"),
    ("cc", "build-essential"),
    ("g++", "build-essential"),
    ("make", "make"),
    ("javac", "default-jdk-headless"),
    ("node", "nodejs"),
    ("clang", "clang"),
];

pub fn for_students(assignment: &Assignment) -> Result<Files> {
    let files = pack(assignment, |case| !case.hidden)?;
    let mut references = assignment.parts.iter().flat_map(|part| &part.reference);
    if let Some(reference) = references.find(|it| files.contains_key(&it.name)) {
        anyhow::bail!(
            "{} is a reference, but a checker imports it or a case supplies it, so it would reach students: move what they need into a file of its own",
            reference.name
        );
    }
    Ok(files)
}

pub fn for_gradescope(assignment: &Assignment, binary: Vec<u8>) -> Result<Files> {
    ensure!(
        binary.starts_with(b"\x7fELF"),
        "Gradescope runs Linux: give a rubricate that was built for x86-64 Linux with --binary FILE"
    );
    let prefixed = |(name, bytes)| (format!("assignments/{}/{name}", assignment.name), bytes);
    let mut files: Files = pack(assignment, |_| true)?.into_iter().map(prefixed).collect();
    let mut needs: BTreeSet<String> = assignment
        .pythons
        .iter()
        .chain(&[3])
        .map(|major| format!("python{major}:python{major}"))
        .collect();
    let checkers = assignment
        .parts
        .iter()
        .flat_map(|part| part.cases.iter().filter_map(checker_of))
        .map(|it| Language::of(&it.name));
    for language in assignment.parts.iter().map(|part| part.language.clone()).chain(checkers) {
        let Language::Command { build, run } = language else { continue };
        let uses = |command: &str| {
            build.iter().chain([&run]).any(|it| it.split_whitespace().any(|word| word == command))
        };
        needs.extend(
            PACKAGES
                .iter()
                .filter(|it| uses(it.0))
                .map(|(command, package)| format!("{command}:{package}")),
        );
    }
    files.extend([
        ("needs".into(), needs.into_iter().map(|it| it + "\n").collect::<String>().into()),
        ("setup.sh".into(), include_bytes!("setup.sh").into()),
        ("run_autograder".into(), include_bytes!("run_autograder.sh").into()),
        ("rubricate".into(), binary),
    ]);
    Ok(files)
}

fn checker_of(case: &Case) -> Option<&Program> {
    match &case.test {
        Test::Dialogue(it) => it.checker.as_ref(),
        Test::Calls(it) => it.checker.as_ref(),
        _ => None,
    }
}

/// The assignment with only the cases to `keep`, and without references or solutions.
/// The YAML is written afresh, because a comment may give something away.
fn pack(assignment: &Assignment, keep: impl Fn(&Case) -> bool) -> Result<Files> {
    let mut spec = assignment.spec.clone();
    let mut paths = BTreeSet::new();
    for (part, spec) in assignment.parts.iter().zip(&mut spec.parts) {
        let kept: Vec<&Case> = part.cases.iter().filter(|case| keep(case)).collect();
        let entry = |(index, case): (usize, &crate::assignment::spec::CaseSpec)| {
            let step = &kept.iter().find(|it| it.entry == index)?.step;
            let mut case = case.clone();
            case.step = Some(Scalar(step.clone())).filter(|it| it.0 != part.name || index > 0);
            // The calls are in the golden, so their generator is never run.
            case.calls = case.calls.map(|_| Scalar(crate::assignment::FROM_GOLDEN.into()));
            Some(case)
        };
        spec.cases = spec.cases.iter().enumerate().filter_map(entry).collect();
        let is_builtin = |name: &Scalar| name.starts_with("builtin:");
        spec.reference.take_if(|it| !is_builtin(it));
        spec.deep.take_if(|it| !is_builtin(&it.generator));
        (spec.audit, spec.wording) = (None, part.wording);
        if !kept.is_empty() {
            paths.extend(spec.supply.iter().flatten().map(|(_, path)| path.0.clone()));
            paths.extend(needs(part, &kept).filter(|path| assignment.folder.has(path)));
        }
    }
    spec.parts.retain(|part| !part.cases.is_empty());
    ensure!(
        !spec.parts.is_empty(),
        "every case of {} is hidden, so there is nothing to give to students",
        assignment.name
    );
    let mut files: Files = paths
        .into_iter()
        .map(|path| Ok((path.trim_start_matches("./").into(), assignment.folder.read(&path)?)))
        .collect::<Result<_>>()?;
    files.insert(MANIFEST.into(), yaml::write(&spec)?.into());
    Ok(files)
}

fn needs<'a>(part: &'a Part, cases: &'a [&Case]) -> impl Iterator<Item = String> + 'a {
    let files_of = |program: &Program| match &program.code {
        Code::Files(files) => {
            files.keys().map(|name| format!("{}{name}", disk::folder_of(&program.name))).collect()
        }
        Code::Builtin(_) => Vec::new(),
    };
    let checkers = part.checker.iter().chain(cases.iter().filter_map(|case| checker_of(case)));
    cases
        .iter()
        .flat_map(|case| [case.needs.clone(), case.goldens()].concat())
        .chain(checkers.flat_map(files_of))
}
