//! Sorts the files of a class out among its students.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::lms::{self, GRADESCOPE_METADATA};
use super::names::Wanted;
use super::tops::{self, Top, Tops, owner};
use super::tree::Entry;
use super::{Skip, Student, Submission};
use crate::assignment::Assignment;
use crate::disk::{self, MB};
use crate::run::Workspace;
use crate::text::{self, count};

pub struct Class {
    /// Sorted by id.
    pub submissions: Vec<Submission>,
    /// Files that belong to no student.
    pub unclaimed: Vec<String>,
}

pub fn discover(
    class: &Path,
    assignment: &Assignment,
    skip: Skip,
    workspace: &Workspace,
) -> Result<Class> {
    ensure!(class.exists(), "there is no folder or archive {}", class.display());
    let wanted: Vec<Wanted> = assignment.wanted_files().into_iter().map(Wanted::new).collect();
    let (tops, outside) = tops::find(class, &wanted, skip, workspace)?;
    let mut found = sort_out(&tops, &wanted)?;
    found.unclaimed.extend(outside);
    ensure!(
        !found.submissions.is_empty(),
        "{} holds no submissions{}. It should have a folder for each student, or be a download from an LMS. To judge one submission, use `rubricate check`.",
        class.display(),
        if found.unclaimed.is_empty() {
            String::new()
        } else {
            format!(", only {}", text::list(&found.unclaimed, 5))
        },
    );
    Ok(found)
}

fn sort_out(tops: &Tops, wanted: &[Wanted]) -> Result<Class> {
    let gradescope = match tops.get(GRADESCOPE_METADATA) {
        Some(Top::File(Entry { place: Ok(path), .. })) => {
            lms::gradescope(text::lossy(&disk::read(path, 256 * MB)?))?
        }
        _ => BTreeMap::new(),
    };
    let reader = tops::reader(tops, wanted);
    let (mut attempts, mut strays) = (Attempts::default(), Vec::new());
    let named = |id: String| Student { id, ..Student::default() };
    let mut from_lms = !gradescope.is_empty();
    for (name, top) in tops.iter().filter(|(name, _)| *name != GRADESCOPE_METADATA) {
        if let Some(students) = gradescope.get(name).filter(|it| !it.is_empty()) {
            students.iter().for_each(|student| attempts.add(student.clone(), top, Some(name)));
        } else if let Some(claim) = reader.claim(name, top.is_folder()) {
            from_lms = true;
            attempts.add(claim.student, top, claim.name.as_deref());
        } else {
            strays.push((name, top));
        }
    }
    for (name, students) in gradescope.into_iter().filter(|(name, _)| !tops.contains_key(name)) {
        let absent = Top::Folder(Err(format!("the export lists {name}, but has no such folder")));
        students.into_iter().for_each(|student| attempts.add(student, &absent, None));
    }
    let (mut loose, mut spellings) = (Vec::new(), BTreeMap::new());
    for (name, top) in strays {
        let has_work = || {
            top.files()
                .iter()
                .any(|entry| wanted.iter().any(|it| it.is_near(disk::name_of(&entry.path))))
        };
        let id = match top {
            _ if from_lms && !has_work() => None,
            Top::Folder(_) => Some(name.clone()),
            // A student types the name of each file, and may not mind its capitals.
            Top::File(_) => owner(name, wanted)
                .map(|id| spellings.entry(id.to_lowercase()).or_insert(id).clone()),
        };
        match id {
            Some(id) => attempts.add(named(id), top, Some(name)),
            None => loose.push((name, top)),
        }
    }
    let mut unclaimed = Vec::new();
    for (name, top) in loose {
        // `jdoe_notes.txt` goes with `jdoe_sums.py`.
        let id = name
            .rmatch_indices('_')
            .map(|(at, _)| &name[..at])
            .find(|id| !from_lms && attempts.0.contains_key(*id));
        match (id, top) {
            (Some(id), _) => attempts.add(named(id.into()), top, Some(name)),
            (None, Top::File(_)) if from_lms && name == "index.html" => {}
            (None, Top::File(Entry { place: Err(reason), .. })) => {
                unclaimed.push(format!("{name} (left out: {reason})"))
            }
            (None, Top::File(_)) => unclaimed.push(name.clone()),
            (None, Top::Folder(_)) => {
                let files = top.files().iter().filter(|it| !it.is_folder());
                unclaimed.extend(files.map(|it| format!("{name}/{}", it.path)));
            }
        }
    }
    Ok(Class { submissions: attempts.latest(), unclaimed })
}

/// By student, and then by time.
#[derive(Default)]
struct Attempts(BTreeMap<String, BTreeMap<Option<String>, Submission>>);

impl Attempts {
    /// A file is added under `name`, if it has one; a folder's files keep theirs.
    fn add(&mut self, student: Student, top: &Top, name: Option<&str>) {
        let attempts = self.0.entry(student.id.clone()).or_default();
        let attempt = attempts
            .entry(student.submitted.clone())
            .or_insert_with(|| Submission { student: student.clone(), ..Submission::default() });
        attempt.student.flagged_late |= student.flagged_late;
        match top {
            Top::File(entry) => attempt.entries.extend(name.map(|name| entry.moved(name))),
            Top::Folder(Ok(entries)) => attempt.entries.extend_from_slice(entries),
            Top::Folder(Err(trouble)) => attempt.trouble = Some(trouble.clone()),
        }
    }

    fn latest(self) -> Vec<Submission> {
        let latest = |mut attempts: BTreeMap<Option<String>, Submission>| {
            let (time, mut submission) = attempts.pop_last()?;
            if !attempts.is_empty() {
                let time = time.unwrap_or_default().replace('T', " ");
                submission.notes.push(format!(
                    "The latest of {} was graded, from {time}.",
                    count(attempts.len() + 1, "attempt")
                ));
            }
            Some(submission)
        };
        self.0.into_values().filter_map(latest).collect()
    }
}
