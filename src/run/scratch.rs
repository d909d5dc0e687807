//! The copy of a submission that it may write to, put back between cases only if it changed.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::RwLock;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::User;
use crate::disk::{self, Files};

/// Past these, a folder counts as over its limit of disk space.
const MOST_NEW_ENTRIES: usize = 5000;
const DEEPEST: usize = 64;

/// A fork on another thread would keep a program open for writing, and so unable to run.
pub static FORKING: RwLock<()> = RwLock::new(());

pub struct Scratch {
    path: PathBuf,
    pub owner: Option<User>,
    pub files: Files,
    /// Every file and folder as it was written. Empty if the copy is known to have changed.
    stamps: Vec<(PathBuf, Stamp)>,
}

type Stamp = (i64, u64, u32);

fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.mtime(), metadata.len(), metadata.mode())
}

impl Scratch {
    pub fn new(path: PathBuf, files: Files, owner: Option<User>) -> Result<Self> {
        let mut scratch = Self { path, owner, files, stamps: Vec::new() };
        scratch.reset(&Files::new(), &[])?;
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn changed(&self) -> bool {
        let same = |(path, was): &(PathBuf, Stamp)| {
            fs::symlink_metadata(path).is_ok_and(|it| stamp(&it) == *was)
        };
        self.stamps.is_empty() || !self.stamps.iter().all(same)
    }

    /// Readies the copy for a case, with `extra` files and without those that it has to write.
    pub fn reset(&mut self, extra: &Files, without: &[String]) -> Result<()> {
        let special = !extra.is_empty() || without.iter().any(|name| self.files.contains_key(name));
        if special || self.changed() {
            let own = self.files.iter().filter(|(name, _)| !without.contains(name));
            self.stamps = self.fill(own.chain(extra)).context("cannot write the scratch copy")?;
        }
        if special {
            self.stamps.clear();
        }
        Ok(())
    }

    fn fill<'a>(
        &self,
        files: impl Iterator<Item = (&'a String, &'a Vec<u8>)>,
    ) -> Result<Vec<(PathBuf, Stamp)>> {
        empty(&self.path)?;
        for (name, bytes) in files {
            let path = self.path.join(name);
            if name.contains('/') {
                fs::create_dir_all(self.path.join(disk::folder_of(name)))?;
            }
            let mode = disk::mode_for(bytes);
            let _no_fork = (mode & 0o100 != 0).then(|| FORKING.write());
            let mut file = File::create(path)?;
            file.write_all(bytes)?;
            file.set_permissions(Permissions::from_mode(mode))?;
        }
        // With everything dated long ago, any write shows, however coarse the clock.
        let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        let settle = |entry: Result<walkdir::DirEntry, walkdir::Error>| {
            let path = entry?.into_path();
            let file = File::open(&path)?;
            if let Some(owner) = self.owner {
                std::os::unix::fs::fchown(&file, Some(owner.uid), Some(owner.gid))?;
            }
            file.set_modified(long_ago)?;
            Ok((path, stamp(&file.metadata()?)))
        };
        WalkDir::new(&self.path).into_iter().map(settle).collect()
    }

    /// Bytes beyond those of the files that it was given.
    pub fn growth(&self, extra: &Files) -> u64 {
        let given = self.files.values().chain(extra.values());
        let (mut total, mut entries) = (0u64, 0);
        for entry in WalkDir::new(&self.path) {
            entries += 1;
            let too_many = entries > MOST_NEW_ENTRIES + self.files.len();
            match entry {
                Ok(entry) if entry.depth() > DEEPEST || too_many => return u64::MAX,
                // A link counts as the file that it stands for, which is what a build keeps of it.
                Ok(entry) if entry.path().is_file() => {
                    total += fs::metadata(entry.path()).map_or(0, |it| it.len())
                }
                // A folder that cannot be read could hide anything.
                Err(error)
                    if error
                        .io_error()
                        .is_some_and(|it| it.kind() == io::ErrorKind::PermissionDenied) =>
                {
                    return u64::MAX;
                }
                _ => {}
            }
        }
        total.saturating_sub(given.map(|bytes| bytes.len() as u64).sum())
    }

    /// A plain file that the program left, never one that a link points at.
    pub fn read(&self, name: &str, most: u64) -> Option<Vec<u8>> {
        let path = self.path.join(name).canonicalize().ok()?;
        (path.starts_with(&self.path) && path.is_file()).then(|| disk::read(&path, most).ok())?
    }

    /// Makes what a build left the state that every case starts from.
    pub fn keep(&mut self) -> Result<()> {
        let mut files = Files::new();
        for entry in WalkDir::new(&self.path).into_iter().flatten() {
            let name = entry.path().strip_prefix(&self.path)?.to_string_lossy();
            files.extend(self.read(&name, u32::MAX.into()).map(|bytes| (name.into_owned(), bytes)));
        }
        self.files = files;
        self.stamps.clear();
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // The workspace tries again.
        let _ = remove(&self.path);
    }
}

pub fn remove(folder: &Path) -> io::Result<()> {
    empty(folder)?;
    fs::remove_dir(folder)
}

/// Works at any depth and with any modes, by moving subfolders up instead of descending.
fn empty(root: &Path) -> io::Result<()> {
    let open_up = |path: &Path| fs::set_permissions(path, Permissions::from_mode(0o700));
    open_up(root)?;
    let (mut folders, mut moved) = (vec![root.to_owned()], 0);
    let unique = fastrand::u64(..);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_type()?.is_dir() {
                moved += 1;
                let place = root.join(format!("{unique}-{moved}"));
                open_up(&entry.path())?;
                fs::rename(entry.path(), &place)?;
                folders.push(place);
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        if folder != root {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}
