//! The one submission that `check` is given: a folder, an archive, or a file among others.

use std::path::Path;

use anyhow::{Context, Result};

use super::names::{self, Wanted};
use super::tree::{self, Entry};
use super::{Skip, Student, Submission, archive};
use crate::assignment::Assignment;

pub fn single(path: &Path, assignment: &Assignment, skip: Skip) -> Result<Submission> {
    let real = path
        .canonicalize()
        .with_context(|| format!("there is no file or folder {}", path.display()))?;
    let last =
        |path: &Path| names::composed(&path.file_name().unwrap_or_default().to_string_lossy());
    let name = last(if real.is_dir() { &real } else { path });
    let submission = |id: &str, entries| Submission {
        student: Student { id: id.into(), ..Student::default() },
        entries,
        ..Submission::default()
    };
    if real.is_dir() {
        let entries = tree::walk(&real, tree::DEEPEST, skip)
            .context("give the folder that holds your work, or the file itself")?;
        return Ok(submission(&name, entries));
    }
    let folder = real.parent().unwrap_or(&real);
    let file = Entry { path: name.clone(), place: tree::plain_file(&real, folder) };
    if let Some(stem) = archive::stem(&name) {
        return Ok(submission(stem, vec![file]));
    }
    // Its neighbours come along, for imports and for the other parts, but not other students' files.
    let wanted: Vec<Wanted> = assignment.wanted_files().into_iter().map(Wanted::new).collect();
    let owner = |name: &str| wanted.iter().find_map(|it| it.student(name));
    let id = owner(&name);
    let mut entries =
        tree::walk(folder, 2, skip).or_else(|_| tree::walk(folder, 1, skip)).unwrap_or_default();
    let packages: Vec<String> =
        entries.iter().filter_map(|it| Some(it.path.strip_suffix("__init__.py")?.into())).collect();
    entries.retain(|entry| {
        let near = !entry.path.contains('/')
            || packages.iter().any(|it| !it.is_empty() && entry.path.starts_with(it));
        let own = owner(&entry.path).is_none_or(|it| Some(it) == id);
        near && own
            && entry.path != name
            && entry.place.is_ok()
            && archive::stem(&entry.path).is_none()
    });
    entries.insert(0, file);
    Ok(Submission {
        chosen: Some(name),
        ..submission(&id.unwrap_or_else(|| last(folder)), entries)
    })
}
