//! The folder of `--out`: proof that it is ours, its lock, and what is kept between runs.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::assignment::Assignment;
use crate::assignment::spec::LateRules;
use crate::disk;
use crate::intake::{Class, Student};
use crate::results::{self, Containment, Graded, Shard, Verdict};

/// The subfolder that marks a folder as ours.
pub const STATE: &str = ".rubricate";

pub struct Store {
    root: PathBuf,
    _lock: File,
}

/// All that the reports need to know of the assignment and the class, so that `merge` needs neither.
#[derive(Clone, Serialize, Deserialize)]
pub struct Roll {
    pub format: u32,
    pub version: String,
    pub assignment: String,
    pub title: String,
    pub fingerprint: String,
    pub late: Option<LateRules>,
    /// The id and the points of each case.
    pub items: Vec<(String, f64)>,
    pub containment: Containment,
    /// The whole class, in every shard.
    pub students: Vec<Student>,
    pub unclaimed: Vec<String>,
    pub shard: Option<Shard>,
}

impl Roll {
    pub fn new(
        assignment: &Assignment,
        class: &Class,
        containment: Containment,
        shard: Option<Shard>,
    ) -> Self {
        Self {
            format: results::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            assignment: assignment.name.clone(),
            title: assignment.title.clone(),
            fingerprint: assignment.fingerprint.clone(),
            late: assignment.spec.late.clone(),
            items: assignment.parts.iter().flat_map(|part| part.items()).collect(),
            containment,
            students: class.submissions.iter().map(|it| it.student.clone()).collect(),
            unclaimed: class.unclaimed.clone(),
            shard,
        }
    }

    /// The places, in the sorted class, of this shard's students.
    pub fn places(&self) -> impl Iterator<Item = usize> + use<> {
        let Shard { index, of } = self.shard.unwrap_or(Shard { index: 1, of: 1 });
        (index - 1..self.students.len()).step_by(of)
    }
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// A hash of all that the results depend on.
    key: String,
    graded: Graded,
}

impl Store {
    pub fn open(root: &Path) -> Result<Self> {
        let state = root.join(STATE);
        ensure!(!root.is_file(), "{} is a file: give --out a folder", root.display());
        let foreign = !state.is_dir() && fs::read_dir(root).is_ok_and(|mut it| it.next().is_some());
        ensure!(
            !foreign,
            "{} holds files that rubricate did not write: give --out a new or empty folder",
            root.display()
        );
        let lock = fs::create_dir_all(&state).and_then(|()| File::create(state.join("lock")));
        let lock = lock.with_context(|| {
            format!("cannot write to {}: give --out another folder", root.display())
        })?;
        // Some network file systems have no locks, and grading there is better than not.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(
                "another run is using {}: wait for it, or give --out another folder",
                root.display()
            );
        }
        for entry in WalkDir::new(root).max_depth(3).into_iter().flatten() {
            if entry.file_name().to_string_lossy().starts_with(disk::UNFINISHED) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(Self { root: root.into(), _lock: lock })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn state(&self, name: &str) -> PathBuf {
        self.root.join(STATE).join(name)
    }

    fn record(&self, id: &str) -> PathBuf {
        self.state("graded").join(format!("{}.json", &disk::sha256(id.as_bytes())[..32]))
    }

    /// An error may have passed since, so a submission that had one is graded again.
    pub fn holds(&self, id: &str, key: &str) -> bool {
        matches!(disk::read_json::<Record>(&self.record(id)), Ok(Some(it)) if it.key == key && !it.graded.has(Verdict::Error))
    }

    pub fn save(&self, graded: Graded, key: String) -> Result<()> {
        disk::write_json(&self.record(&graded.id), &Record { key, graded })
    }

    /// The results before any adjustment.
    pub fn load(&self, id: &str) -> Result<Graded> {
        let record: Option<Record> = disk::read_json(&self.record(id))?;
        Ok(record
            .with_context(|| {
                format!("{} has no results for {id}: grade it again", self.root.display())
            })?
            .graded)
    }

    pub fn copy_from(&self, other: &Self, id: &str) -> Result<()> {
        other.load(id)?;
        disk::write(&self.record(id), fs::read(other.record(id))?)
    }

    /// The roll of the last run that finished.
    pub fn roll(&self) -> Result<Option<Roll>> {
        let roll: Option<Roll> = disk::read_json(&self.state("roll.json"))?;
        ensure!(
            roll.as_ref().is_none_or(|it| it.format <= results::FORMAT),
            "{} was written by a newer rubricate: upgrade, or choose another folder",
            self.root.display()
        );
        Ok(roll)
    }

    /// Until the run finishes, the folder holds results of two runs, which must not be merged.
    pub fn begin(&self) -> Result<()> {
        disk::write(&self.state("running"), "")
    }

    pub fn finish(&self, roll: &Roll) -> Result<()> {
        disk::write_json(&self.state("roll.json"), roll)?;
        Ok(fs::remove_file(self.state("running"))?)
    }

    pub fn is_finished(&self) -> bool {
        !self.state("running").exists()
    }
}
