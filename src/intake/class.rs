//! Sorts the files of a class out among its students.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::lms::{self, GRADESCOPE_METADATA};
use super::names::{self, Wanted};
use super::tree::{self, Entry};
use super::{Skip, Student, Submission, archive};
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

/// The files and folders at the top of a class, by name.
type Tops = BTreeMap<String, Top>;

enum Top {
    File(Entry),
    Folder(Result<Vec<Entry>, String>),
}

impl Top {
    fn files(&self) -> &[Entry] {
        match self {
            Self::File(entry) => std::slice::from_ref(entry),
            Self::Folder(entries) => entries.as_deref().unwrap_or_default(),
        }
    }
}

pub fn discover(
    class: &Path,
    assignment: &Assignment,
    skip: Skip,
    workspace: &Workspace,
) -> Result<Class> {
    ensure!(class.exists(), "there is no folder or archive {}", class.display());
    let wanted: Vec<Wanted> = assignment.wanted_files().into_iter().map(Wanted::new).collect();
    let mut tops =
        if class.is_dir() { list(class, skip)? } else { by_top(&tree::unpack(class, workspace)?) };
    let (mut folder, mut outside) = (class.to_owned(), Vec::new());
    while let Some(name) = wrapper(&tops, &wanted, class) {
        folder.push(&name);
        let inner = tops.remove(&name).map(|it| it.files().to_vec()).unwrap_or_default();
        outside.extend(tops.into_keys());
        tops = if folder.is_dir() { list(&folder, skip)? } else { by_top(&inner) };
    }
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

fn list(class: &Path, skip: Skip) -> Result<Tops> {
    let root = class.canonicalize()?;
    let mut tops = Tops::new();
    for entry in fs::read_dir(class).with_context(|| format!("cannot read {}", class.display()))? {
        let path = entry?.path();
        let name = names::composed(&path.file_name().unwrap_or_default().to_string_lossy());
        let environment =
            ["venv", "env"].contains(&name.as_str()) && path.join("pyvenv.cfg").exists();
        if names::is_junk(&name) || environment || tree::is_foreign(&path, skip) {
            continue;
        }
        let top = match path.is_dir() {
            true => Top::Folder(
                tree::walk(&path, tree::DEEPEST, skip).map_err(|error| format!("{error:#}")),
            ),
            false => Top::File(Entry { path: name.clone(), place: tree::plain_file(&path, &root) }),
        };
        ensure!(
            tops.insert(name.clone(), top).is_none(),
            "two entries of {} read as {name}: rename one",
            class.display()
        );
    }
    Ok(tops)
}

fn by_top(entries: &[Entry]) -> Tops {
    let mut tops = Tops::new();
    for entry in entries {
        match entry.path.split_once('/') {
            Some((top, rest)) => {
                if let Top::Folder(Ok(inner)) =
                    tops.entry(top.into()).or_insert(Top::Folder(Ok(Vec::new())))
                {
                    inner.extend((!rest.is_empty()).then(|| entry.moved(rest)));
                }
            }
            None => {
                tops.insert(entry.path.clone(), Top::File(entry.clone()));
            }
        }
    }
    tops
}

/// The one folder at the top, if it holds a class and not one student's work.
fn wrapper(tops: &Tops, wanted: &[Wanted], class: &Path) -> Option<String> {
    let mut folders = tops.iter().filter(|(_, top)| matches!(top, Top::Folder(_)));
    let (name, only) = folders.next().filter(|_| folders.next().is_none())?;
    let inner = by_top(only.files());
    let reader = lms::Reader::new(inner.keys().map(String::as_str), wanted);
    let is_work = |entry: &Entry| {
        wanted.iter().any(|it| it.is_near(disk::name_of(&entry.path)))
            || archive::stem(&entry.path).is_some()
    };
    let beside = tops.iter().any(|(other, top)| other != name && top.files().iter().any(is_work));
    if beside || reader.claim(name, true).is_some() || tops.contains_key(GRADESCOPE_METADATA) {
        return None;
    }
    let from_lms = inner.iter().any(|(name, top)| {
        name == GRADESCOPE_METADATA || reader.claim(name, matches!(top, Top::Folder(_))).is_some()
    });
    let holders = inner.iter().filter(|(_, top)| top.files().iter().any(is_work)).map(
        |(name, top)| match top {
            Top::File(_) => owner(name, wanted),
            Top::Folder(_) => Some(name.clone()),
        },
    );
    let holders: BTreeSet<Option<String>> = holders.collect();
    let named_like_archive =
        class.file_name().and_then(|it| archive::stem(it.to_str()?)) == Some(name);
    let many = !holders.contains(&None) && (holders.len() > 1 || named_like_archive);
    let wrapped_again = wrapper(&inner, wanted, class).is_some();
    (from_lms || many || wrapped_again).then(|| name.clone())
}

/// Whose a file is, by its name alone.
fn owner(name: &str, wanted: &[Wanted]) -> Option<String> {
    archive::stem(name).map(Into::into).or_else(|| wanted.iter().find_map(|it| it.student(name)))
}

fn sort_out(tops: &Tops, wanted: &[Wanted]) -> Result<Class> {
    let gradescope = match tops.get(GRADESCOPE_METADATA) {
        Some(Top::File(Entry { place: Ok(path), .. })) => {
            lms::gradescope(text::lossy(&disk::read(path, 256 * MB)?))?
        }
        _ => BTreeMap::new(),
    };
    let reader = lms::Reader::new(tops.keys().map(String::as_str), wanted);
    let (mut attempts, mut strays) = (Attempts::default(), Vec::new());
    let named = |id: String| Student { id, ..Student::default() };
    let mut from_lms = !gradescope.is_empty();
    for (name, top) in tops.iter().filter(|(name, _)| *name != GRADESCOPE_METADATA) {
        let is_folder = matches!(top, Top::Folder(_));
        if let Some(students) = gradescope.get(name).filter(|it| !it.is_empty()) {
            students.iter().for_each(|student| attempts.add(student.clone(), top, Some(name)));
        } else if let Some(claim) = reader.claim(name, is_folder) {
            from_lms = true;
            attempts.add(claim.student, top, claim.name.as_deref());
        } else {
            strays.push((name, top));
        }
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
