//! The files of an assignment, on disk or in the binary.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, DirEntry};
use walkdir::WalkDir;

use crate::builtin::Builtins;
use crate::disk::{self, MB};
use crate::text;

pub const MANIFEST: &str = "assignment.yaml";
const LARGEST_FILE: u64 = 64 * MB;

#[derive(Clone)]
pub enum Folder {
    Disk(PathBuf),
    Builtin(&'static Dir<'static>),
}

impl Folder {
    /// A folder of that name comes before a built-in.
    pub fn find(name: &Path, builtins: Builtins) -> Result<Self> {
        if name.join(MANIFEST).is_file() {
            return Ok(Self::Disk(name.into()));
        }
        if name.ends_with(MANIFEST) && name.is_file() {
            let parent = name.parent().filter(|it| !it.as_os_str().is_empty());
            return Ok(Self::Disk(parent.unwrap_or(Path::new(".")).into()));
        }
        if let Some(dir) = builtins.assignments.dirs().find(|dir| dir.path() == name) {
            return Ok(Self::Builtin(dir));
        }
        let names = builtins.assignment_names();
        let name = name.to_string_lossy();
        let cure = match text::nearest(&name, names.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if name.ends_with(".zip") => "unzip it, and give the folder".into(),
            None => format!("the built-ins are {}", names.join(", ")),
        };
        bail!(
            "`{name}` is neither a folder that holds {MANIFEST} nor a built-in assignment; {cure}"
        )
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Disk(path) => path,
            Self::Builtin(dir) => dir.path(),
        }
    }

    pub fn on_disk(&self) -> Option<&Path> {
        matches!(self, Self::Disk(_)).then(|| self.path())
    }

    pub fn name(&self) -> String {
        let path = self.on_disk().and_then(|path| path.canonicalize().ok());
        let name = path.as_deref().unwrap_or(self.path()).file_name();
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn has(&self, name: &str) -> bool {
        match self {
            Self::Disk(path) => path.join(name).is_file(),
            Self::Builtin(dir) => dir.get_file(dir.path().join(name)).is_some(),
        }
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.path().join(name);
        match self {
            Self::Disk(_) => disk::read(&path, LARGEST_FILE),
            Self::Builtin(dir) => dir
                .get_file(&path)
                .map(|file| file.contents().to_vec())
                .with_context(|| format!("the built-in assignment has no {name}")),
        }
    }

    /// Every file in the subfolder `under`, sorted, by its path within the assignment.
    pub fn list(&self, under: &str) -> Vec<String> {
        let mut paths = Vec::new();
        match self {
            Self::Disk(path) => {
                let walk = WalkDir::new(path.join(under)).follow_links(true).into_iter().flatten();
                paths.extend(walk.filter(|it| it.file_type().is_file()).map(|it| it.into_path()));
            }
            Self::Builtin(dir) => embedded(dir, &mut paths),
        }
        let relative =
            |path: &PathBuf| Some(path.strip_prefix(self.path()).ok()?.to_str()?.to_owned());
        let mut names: Vec<String> = paths.iter().filter_map(relative).collect();
        names.retain(|name| name.starts_with(under) && !disk::name_of(name).starts_with('.'));
        names.sort();
        names
    }
}

fn embedded(dir: &Dir, paths: &mut Vec<PathBuf>) {
    for entry in dir.entries() {
        match entry {
            DirEntry::Dir(dir) => embedded(dir, paths),
            DirEntry::File(file) => paths.push(file.path().into()),
        }
    }
}
