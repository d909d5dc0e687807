//! Finds the level of a class at which its students are, below wrappers and sections.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::lms::{GRADESCOPE_METADATA, Reader};
use super::names::{self, Wanted};
use super::tree::{self, Entry};
use super::{Skip, archive};
use crate::run::Workspace;

/// The files and folders at the top of a class, by name.
pub type Tops = BTreeMap<String, Top>;

pub enum Top {
    File(Entry),
    Folder(Result<Vec<Entry>, String>),
}

impl Top {
    pub fn files(&self) -> &[Entry] {
        match self {
            Self::File(entry) => std::slice::from_ref(entry),
            Self::Folder(entries) => entries.as_deref().unwrap_or_default(),
        }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder(_))
    }

    fn has_work(&self, wanted: &[Wanted]) -> bool {
        self.files().iter().any(|entry| names::may_be_work(&entry.path, wanted))
    }
}

/// What is at the students' level, and the names of the files above it.
pub fn find(
    class: &Path,
    wanted: &[Wanted],
    skip: Skip,
    workspace: &Workspace,
) -> Result<(Tops, Vec<String>)> {
    let open = |folder: &Path, top: &Top| match folder.is_dir() {
        true => list(folder, skip),
        false => Ok(by_top(top.files())),
    };
    let mut tops =
        if class.is_dir() { list(class, skip)? } else { by_top(&tree::unpack(class, workspace)?) };
    let (mut folder, mut outside) = (class.to_owned(), Vec::new());
    while let Some(name) = wrapper(&tops, wanted, class) {
        folder.push(&name);
        let inner = open(&folder, &tops[&name])?;
        outside.extend(tops.into_keys().filter(|it| *it != name));
        tops = inner;
    }
    if !are_sections(&tops, wanted) {
        return Ok((tops, outside));
    }
    let mut all = Tops::new();
    for (section, top) in tops {
        if !top.is_folder() {
            outside.push(section);
            continue;
        }
        for (name, inner) in open(&folder.join(&section), &top)? {
            let name = if all.contains_key(&name) { format!("{section}/{name}") } else { name };
            all.insert(name, inner);
        }
    }
    Ok((all, outside))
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
        if let Some((top, rest)) = entry.path.split_once('/')
            && let Top::Folder(Ok(inner)) =
                tops.entry(top.into()).or_insert(Top::Folder(Ok(Vec::new())))
        {
            inner.extend((!rest.is_empty()).then(|| entry.moved(rest)));
        }
    }
    for file in entries.iter().filter(|it| !it.path.contains('/')) {
        let mut name = file.path.clone();
        // An archive can give one name to a file and to a folder.
        while tops.contains_key(&name) {
            name += " (the file)";
        }
        tops.insert(name, Top::File(file.clone()));
    }
    tops
}

pub fn reader<'w>(tops: &Tops, wanted: &'w [Wanted]) -> Reader<'w> {
    let files: Vec<&Entry> =
        tops.values().filter(|it| !it.is_folder()).flat_map(Top::files).collect();
    Reader::new(&files, wanted)
}

/// The one folder at the top, if it holds a class and not one student's work.
fn wrapper(tops: &Tops, wanted: &[Wanted], class: &Path) -> Option<String> {
    let mut folders = tops.iter().filter(|(_, top)| top.is_folder());
    let (name, only) = folders.next().filter(|_| folders.next().is_none())?;
    if !may_be_above_students(tops, wanted) {
        return None;
    }
    let inner = by_top(only.files());
    let reader = reader(&inner, wanted);
    let from_lms = inner.iter().any(|(name, top)| {
        name == GRADESCOPE_METADATA || reader.claim(name, top.is_folder()).is_some()
    });
    let named_like_archive =
        class.file_name().and_then(|it| archive::stem(it.to_str()?)) == Some(name);
    let many = holders(&inner, wanted).is_some_and(|it| it.len() > 1 || named_like_archive);
    (from_lms || many || wrapper(&inner, wanted, class).is_some()).then(|| name.clone())
}

/// Whether every folder holds the same file of several people, each of whom is in no other.
fn are_sections(tops: &Tops, wanted: &[Wanted]) -> bool {
    let mut seen = BTreeSet::new();
    let is_section = |top: &Top| {
        let inner = by_top(top.files());
        let with = |file| holders(&inner, std::slice::from_ref(file));
        wanted.iter().filter_map(with).any(|it| it.len() > 1)
            && holders(&inner, wanted).is_some_and(|it| it.into_iter().all(|it| seen.insert(it)))
    };
    let folders: Vec<&Top> = tops.values().filter(|it| it.is_folder()).collect();
    folders.len() > 1 && may_be_above_students(tops, wanted) && folders.into_iter().all(is_section)
}

/// No work lies loose here, and no LMS has named anything.
fn may_be_above_students(tops: &Tops, wanted: &[Wanted]) -> bool {
    let reader = reader(tops, wanted);
    tops.iter().all(|(name, top)| match top {
        Top::File(_) => name != GRADESCOPE_METADATA && !top.has_work(wanted),
        Top::Folder(_) => reader.claim(name, true).is_none(),
    })
}

/// Who has work here, if all of it is someone's.
fn holders(tops: &Tops, wanted: &[Wanted]) -> Option<BTreeSet<String>> {
    let holder = |(name, top): (&String, &Top)| match top {
        Top::File(_) => owner(name, wanted),
        Top::Folder(_) => Some(name.clone()),
    };
    tops.iter().filter(|(_, top)| top.has_work(wanted)).map(holder).collect()
}

/// Whose a file is, by its name alone.
pub fn owner(name: &str, wanted: &[Wanted]) -> Option<String> {
    archive::stem(name).map(Into::into).or_else(|| wanted.iter().find_map(|it| it.student(name)))
}
