//! Lists the files of a folder or an archive, without the junk.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::archive::{self, Budget};
use super::{Skip, names};
use crate::assignment::MANIFEST;
use crate::disk::MB;
use crate::run::Workspace;
use crate::text::count;

pub const DEEPEST: usize = 32;
const ENVIRONMENT: [&str; 9] =
    ["bin", "lib", "lib64", "include", "share", "conda-meta", "Scripts", "Lib", "Include"];
const MOST_FILES: usize = 20_000;
const CLASS_BYTES: u64 = 2048 * MB;
const CLASS_FILES: usize = 200_000;
const LARGEST_IN_CLASS: u64 = 100 * MB;

#[derive(Clone)]
pub struct Entry {
    pub path: String,
    /// Where its bytes are, or why it was left out.
    pub place: Result<PathBuf, String>,
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }

    pub fn moved(&self, path: impl Into<String>) -> Self {
        Self { path: path.into(), place: self.place.clone() }
    }
}

/// Whether a folder is the assignment, a set of results, or the inside of a virtual environment.
pub fn is_foreign(folder: &Path, skip: Skip) -> bool {
    let parent = folder.parent().unwrap_or(folder);
    let in_environment =
        || ["pyvenv.cfg", "conda-meta"].iter().any(|mark| parent.join(mark).exists());
    (ENVIRONMENT.iter().any(|name| folder.ends_with(name)) && in_environment())
        || folder.join(crate::grade::store::STATE).exists()
        || folder.canonicalize().is_ok_and(|it| skip.contains(&it))
}

/// The files of one submission's folder, down to `depth`.
pub fn walk(root: &Path, depth: usize, skip: Skip) -> Result<Vec<Entry>> {
    let real_root =
        root.canonicalize().with_context(|| format!("cannot read {}", root.display()))?;
    // A student may work in the folder of the assignment, whose answers stay out of the copy.
    let is_assignment = skip.contains(&real_root) && root.join(MANIFEST).exists();
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let answer = name == "golden"
            || name == MANIFEST
            || name.ends_with(".ans")
            || name.ends_with(".out");
        let unwanted = names::is_junk(&name)
            || (is_assignment && answer)
            || (entry.file_type().is_dir() && is_foreign(entry.path(), skip));
        entry.depth() == 0 || !unwanted
    };
    let mut entries = Vec::new();
    for entry in WalkDir::new(&real_root)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(wanted)
    {
        let entry = entry.map_err(|error| anyhow::anyhow!("{error}"))?;
        if !entry.file_type().is_dir() {
            let path = names::composed(&entry.path().strip_prefix(&real_root)?.to_string_lossy());
            entries.push(Entry { path, place: plain_file(entry.path(), &real_root) });
            ensure!(
                entries.len() <= MOST_FILES,
                "{} holds more than {}",
                root.display(),
                count(MOST_FILES, "file")
            );
        }
    }
    Ok(entries)
}

/// A link counts only if it stays within `root`.
pub fn plain_file(path: &Path, root: &Path) -> Result<PathBuf, String> {
    match path.canonicalize() {
        Ok(real) if real.starts_with(root) && real.is_file() => Ok(real),
        _ if path.is_symlink() => Err("it is a link to something outside the submission".into()),
        _ => Err("it is not a plain file".into()),
    }
}

/// Unpacks a class into the workspace. Files are stored by number, so no name reaches the disk.
pub fn unpack(path: &Path, workspace: &Workspace) -> Result<Vec<Entry>> {
    let (folder, mut entries) = (workspace.folder()?, Vec::new());
    let mut keep = |path, unpacked: archive::Unpacked| {
        workspace.check_interrupt()?;
        let file = folder.join(entries.len().to_string());
        let place = match unpacked {
            Ok(bytes) => fs::write(&file, bytes).map(|()| Ok(file))?,
            Err(reason) => Err(reason),
        };
        entries.push(Entry { path, place });
        Ok(())
    };
    let unpacked = archive::unpack(
        File::open(path)?,
        LARGEST_IN_CLASS,
        &mut Budget::new(CLASS_BYTES, CLASS_FILES),
        &mut keep,
    );
    unpacked.with_context(|| {
        format!(
            "cannot unpack {}; download it again, or unpack it and give the folder",
            path.display()
        )
    })?;
    entries.retain(|it| !it.path.is_empty());
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries.dedup_by(|twin, kept| {
        let bytes = |entry: &Entry| entry.place.clone().map(|it| fs::read(it).ok());
        if twin.path == kept.path && bytes(twin) != bytes(kept) {
            kept.place = Err(archive::DOUBLED.into());
        }
        twin.path == kept.path
    });
    Ok(entries)
}
