//! Reads a submission's files into memory, and opens the archives among them.

use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;

use anyhow::Result;

use super::Submission;
use super::archive::{self, Budget, Unpacked};
use crate::disk::{self, Files, MB};
use crate::text;

const LARGEST_FILE: u64 = 10 * MB;
const LARGEST_ARCHIVE: u64 = 100 * MB;
const MOST_BYTES: u64 = 30 * MB;
const MOST_FILES: usize = 1000;
/// An archive, in an archive, in an archive.
const DEEPEST_ARCHIVE: usize = 3;
const UNPACKED_BYTES: u64 = 200 * MB;
const UNPACKED_FILES: usize = 20_000;

#[derive(Default)]
pub struct Contents {
    pub files: Files,
    /// What was handed in but not read, with the reason.
    pub left_out: BTreeMap<String, String>,
    pub chosen: Option<String>,
    size: u64,
}

impl Submission {
    pub fn read(&self) -> Contents {
        let mut contents = Contents { chosen: self.chosen.clone(), ..Contents::default() };
        let mut budget = Budget::new(UNPACKED_BYTES, UNPACKED_FILES);
        // If there is too much, the deepest and largest files are the ones to go.
        let size = |entry: &super::tree::Entry| {
            entry.place.as_ref().ok().and_then(|it| fs::metadata(it).ok()).map_or(0, |it| it.len())
        };
        let mut entries: Vec<_> = self
            .entries
            .iter()
            .map(|it| {
                (Some(&it.path) != self.chosen.as_ref(), it.path.matches('/').count(), size(it), it)
            })
            .collect();
        entries.sort_by_key(|(other, depth, size, _)| (*other, *size > MB, *depth));
        for (.., size, entry) in entries {
            let most =
                if archive::stem(&entry.path).is_some() { LARGEST_ARCHIVE } else { LARGEST_FILE };
            let bytes = entry.place.clone().and_then(|place| match size > most {
                true => Err(format!("it is over {} MB", most / MB)),
                false => disk::read(&place, most).map_err(|error| error.root_cause().to_string()),
            });
            contents.add(entry.path.clone(), bytes, 0, &mut budget);
        }
        contents
    }
}

impl Contents {
    fn add(&mut self, path: String, bytes: Unpacked, depth: usize, budget: &mut Budget) {
        if path.ends_with('/') {
            return;
        }
        let outcome = bytes.and_then(|bytes| match archive::stem(&path) {
            Some(_) if depth >= DEEPEST_ARCHIVE => {
                Err(format!("archives are nested over {DEEPEST_ARCHIVE} deep"))
            }
            Some(_) => self.unpack(&path, bytes, depth, budget).map_err(|error| error.to_string()),
            None => self.keep(path.clone(), bytes),
        });
        if let Err(reason) = outcome {
            self.left_out.insert(path, reason);
        }
    }

    /// Its files go into a folder of the archive's own name.
    fn unpack(
        &mut self,
        path: &str,
        bytes: Vec<u8>,
        depth: usize,
        budget: &mut Budget,
    ) -> Result<()> {
        let mut inside = Vec::new();
        archive::unpack(Cursor::new(bytes), LARGEST_FILE, budget, &mut |name, bytes| {
            inside.push((format!("{path}/{name}"), bytes));
            Ok(())
        })?;
        inside.sort_by_key(|(path, _)| path.matches('/').count());
        let environments: Vec<String> = inside
            .iter()
            .filter_map(|(it, _)| Some(format!("{}bin/", it.strip_suffix("pyvenv.cfg")?)))
            .collect();
        inside.retain(|(path, _)| !environments.iter().any(|it| path.starts_with(it)));
        inside.into_iter().for_each(|(path, bytes)| self.add(path, bytes, depth + 1, budget));
        Ok(())
    }

    fn keep(&mut self, mut path: String, bytes: Vec<u8>) -> Result<(), String> {
        if self.files.len() >= MOST_FILES || self.size + bytes.len() as u64 > MOST_BYTES {
            return Err(format!(
                "the submission is over {} or {} MB",
                text::count(MOST_FILES, "file"),
                MOST_BYTES / MB
            ));
        }
        let as_folder = format!("{path}/");
        let is_folder = self
            .files
            .range(as_folder.clone()..)
            .next()
            .is_some_and(|(it, _)| it.starts_with(&as_folder));
        if is_folder || path.match_indices('/').any(|(at, _)| self.files.contains_key(&path[..at]))
        {
            return Err("a file and a folder have the same name".into());
        }
        if self.files.get(&path).is_some_and(|it| *it != bytes) {
            path = format!(
                "{}{TWIN}{}/{}",
                disk::folder_of(&path),
                self.files.len(),
                disk::name_of(&path)
            );
        }
        self.size += bytes.len() as u64;
        self.files.insert(path, bytes);
        Ok(())
    }

    pub fn notes(&self) -> Vec<String> {
        let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        self.left_out
            .iter()
            .for_each(|(path, reason)| by_reason.entry(reason).or_default().push(path));
        by_reason
            .into_iter()
            .map(|(reason, paths)| format!("Left out because {reason}: {}.", text::list(paths, 5)))
            .collect()
    }
}

/// A second file of the same name is kept in a folder that starts like this, and is no less meant.
pub(super) const TWIN: &str = "another upload ";
