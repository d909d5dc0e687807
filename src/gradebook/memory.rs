//! What earlier runs were told, so that forgetting a flag loses nothing.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::adjust::{Adjustment, Decision};
use crate::disk;
use crate::grade::store::Store;

const FILE: &str = "memory.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    pub assignment: String,
    /// By the full path of the file that they came from.
    pub adjustments: BTreeMap<String, Vec<Adjustment>>,
    /// Its name and its bytes.
    pub roster: Option<(String, Vec<u8>)>,
    pub column: Option<String>,
    pub due: Option<String>,
    /// When each file, `roster` and `due` was last given, in milliseconds.
    given: BTreeMap<String, i64>,
}

impl Memory {
    pub fn load(store: &Store) -> Result<Self> {
        Ok(disk::read_json(&store.state(FILE))?.unwrap_or_default())
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        disk::write_json(&store.state(FILE), self)
    }

    pub fn is_empty(&self) -> bool {
        self.adjustments.is_empty() && self.roster.is_none() && self.due.is_none()
    }

    pub fn note_given(&mut self, what: impl Iterator<Item = String>) {
        let now = jiff::Timestamp::now().as_millisecond();
        self.given.extend(what.map(|it| (it, now)));
    }

    /// Takes over what a shard was told more recently.
    pub fn inherit(&mut self, mut other: Self) {
        other.given.retain(|what, time| self.given.get(what).is_none_or(|ours| ours < time));
        for (path, rows) in other.adjustments {
            match self.adjustments.get_mut(&path) {
                _ if other.given.contains_key(&path) => self.replace(path, rows),
                Some(ours) => keep_bases(ours, &rows),
                None => {}
            }
        }
        if other.given.contains_key("roster") {
            (self.roster, self.column) = (other.roster, other.column);
        }
        if other.given.contains_key("due") {
            self.due = other.due;
        }
        self.given.append(&mut other.given);
        if self.assignment.is_empty() {
            self.assignment = other.assignment;
        }
    }

    /// A file that is given again replaces what it said before.
    pub fn replace(&mut self, path: String, mut rows: Vec<Adjustment>) {
        self.adjustments.values().for_each(|earlier| keep_bases(&mut rows, earlier));
        self.adjustments.insert(path, rows);
    }

    pub fn check_conflicts(&self) -> Result<()> {
        let mut seen = BTreeMap::new();
        for (path, row) in
            self.adjustments.iter().flat_map(|(path, rows)| rows.iter().map(move |row| (path, row)))
        {
            let (other_path, other) = *seen.entry(row.subject()).or_insert((path, row));
            if other.decision != row.decision && !matches!(row.decision, Decision::Comment(_)) {
                let (student, case, what) = row.subject();
                let cure = match [other_path, path].into_iter().find(|it| !Path::new(it).exists()) {
                    Some(gone) => format!(
                        "The file {gone} is remembered, but no longer there. If it has moved, drop it with --forget and that path."
                    ),
                    None => {
                        "Mend one and give it with --adjust, or drop one with --forget FILE.".into()
                    }
                };
                bail!(
                    "conflict: row {} of {other_path} and row {} of {path} disagree on the {what} of {}. {cure}",
                    other.row,
                    row.row,
                    format!("{student} {case}").trim(),
                );
            }
        }
        Ok(())
    }
}

/// A decision that has not changed still rests on the submission that it was made for.
fn keep_bases(rows: &mut [Adjustment], earlier: &[Adjustment]) {
    let earlier: BTreeMap<_, _> = earlier.iter().map(|it| (it.subject(), it)).collect();
    for row in rows.iter_mut().filter(|row| row.basis.is_none()) {
        row.basis = earlier
            .get(&row.subject())
            .filter(|it| it.decision == row.decision)
            .and_then(|it| it.basis.clone());
    }
}
