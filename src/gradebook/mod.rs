//! What people bring to the automatic results: the roster, adjustments and the due time.

mod adjust;
mod apply;
mod late;
mod layout;
mod memory;
mod roster;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
pub use late::Due;
pub use memory::Memory;
use roster::{Roster, key};

use crate::disk::{self, MB};
use crate::grade::store::{Roll, Store};
use crate::results::{Absent, Results};
use adjust::{Decision, Known, TOTAL};

const LARGEST_TABLE: u64 = 20 * MB;

#[derive(clap::Args)]
#[command(next_help_heading = "Gradebook (each is remembered in --out)")]
pub struct Options {
    /// The gradebook that the LMS exported, or a plain CSV of students
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column for this assignment, if it has several
    #[arg(long, value_name = "TITLE")]
    column: Option<String>,
    /// A CSV of marks, overrides, comments, extensions and waivers (repeatable)
    #[arg(long, value_name = "FILE")]
    adjust: Vec<PathBuf>,
    /// When the assignment was due, such as "2026-10-13 23:59"
    #[arg(long, value_name = "TIME")]
    due: Option<String>,
    /// Drop a remembered file of adjustments, or `roster`, or `due` (repeatable)
    #[arg(long, value_name = "FILE")]
    forget: Vec<PathBuf>,
}

impl Options {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.roster.iter().chain(&self.adjust)
    }
}

pub struct Book<'a> {
    roll: &'a Roll,
    memory: Memory,
    roster: Option<Roster>,
    /// The roster's member for each student of the roll.
    members: Vec<Option<usize>>,
    due: Option<Due>,
}

fn full_path(path: &Path) -> String {
    let absolute = || std::path::absolute(path).unwrap_or(path.into());
    path.canonicalize().unwrap_or_else(|_| absolute()).to_string_lossy().into_owned()
}

impl<'a> Book<'a> {
    /// Reads and checks everything, so that a mistake shows before the long run and not after.
    pub fn open(roll: &'a Roll, mut memory: Memory, options: &Options) -> Result<Self> {
        for path in &options.forget {
            let known = match path.to_str() {
                Some("roster") => (memory.roster.take(), memory.column.take()).0.is_some(),
                Some("due") => memory.due.take().is_some(),
                _ => memory.adjustments.remove(&full_path(path)).is_some(),
            };
            ensure!(
                known,
                "--forget {}: this is not remembered; the files that are: {}",
                path.display(),
                crate::text::list(memory.adjustments.keys(), 20)
            );
        }
        ensure!(
            memory.is_empty() || memory.assignment == roll.assignment,
            "--out holds the roster, due time or adjustments of {}: choose another folder for {}",
            memory.assignment,
            roll.assignment
        );
        memory.assignment = roll.assignment.clone();
        if let Some(path) = &options.roster {
            memory.roster = Some((path.display().to_string(), disk::read(path, LARGEST_TABLE)?));
        }
        let given = options
            .roster
            .iter()
            .map(|_| "roster".into())
            .chain(options.due.iter().map(|_| "due".into()));
        memory.note_given(given.chain(options.adjust.iter().map(|path| full_path(path))));
        memory.column = options.column.clone().or(memory.column);
        memory.due = options.due.clone().or(memory.due);
        let parse = |(path, bytes): &(String, Vec<u8>)| {
            Roster::parse(path, bytes, [&roll.assignment, &roll.title], memory.column.as_deref())
        };
        let roster = memory.roster.as_ref().map(parse).transpose()?;
        let members =
            roster.as_ref().map_or(vec![None; roll.students.len()], |it| it.join(&roll.students));
        let due = memory.due.as_deref().map(Due::parse).transpose()?;
        let mut book = Self { roll, memory, roster, members, due };
        book.follow_students();
        for path in &options.adjust {
            let rows = adjust::parse(
                &path.display().to_string(),
                &disk::read(path, LARGEST_TABLE)?,
                &book.known(),
            )?;
            book.memory.replace(full_path(path), rows);
        }
        book.memory.check_conflicts()?;
        Ok(book)
    }

    /// Someone who had handed in nothing was known by the roster's id, and may have another now.
    fn follow_students(&mut self) {
        let known = self.known().students.into_iter().filter(|(_, ids)| ids.len() == 1);
        let ids: BTreeMap<String, String> = known.map(|(key, ids)| (key, ids[0].into())).collect();
        for row in self.memory.adjustments.values_mut().flatten() {
            row.student = ids.get(&key(&row.student)).unwrap_or(&row.student).clone();
        }
    }

    fn known(&self) -> Known<'_> {
        let mut students: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        self.roll
            .students
            .iter()
            .for_each(|it| students.entry(key(&it.id)).or_default().push(&it.id));
        let own_ids: BTreeSet<String> = students.keys().cloned().collect();
        let joined =
            self.roll.students.iter().zip(&self.members).filter_map(|(student, member)| {
                Some((student.id.as_str(), &self.roster.as_ref()?.members[(*member)?]))
            });
        for (id, member) in
            joined.chain(self.absentees().map(|(_, member)| (member.id.as_str(), member)))
        {
            let names: BTreeSet<String> =
                member.keys.iter().cloned().chain(member.name.as_deref().map(key)).collect();
            for name in names.into_iter().filter(|it| !it.is_empty() && !own_ids.contains(it)) {
                students.entry(name).or_default().push(id);
            }
        }
        Known { students, items: &self.roll.items }
    }

    fn absentees(&self) -> impl Iterator<Item = (usize, &roster::Member)> {
        let present: BTreeSet<usize> = self.members.iter().flatten().copied().collect();
        self.roster
            .iter()
            .flat_map(|it| it.members.iter().enumerate())
            .filter(move |(index, _)| !present.contains(index))
    }

    /// The heading of the roster's column that is filled in, if any is.
    pub fn column(&self) -> Option<&str> {
        self.roster.as_ref().filter(|_| self.roll.shard.is_none()).map(Roster::column)
    }

    pub fn column_may_be_anothers(&self) -> bool {
        self.roster.as_ref().is_some_and(Roster::may_be_anothers)
    }

    pub fn remembers(&self, path: &Path) -> bool {
        self.memory.adjustments.contains_key(&full_path(path))
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        self.memory.save(store)
    }

    /// Adds what the roster says of the whole class, and gives the gradebook to upload: its
    /// name and bytes. A shard has only part of the class, so it gets neither.
    pub fn close(&self, results: &mut Results) -> Option<(String, Vec<u8>)> {
        let roster = self.roster.as_ref().filter(|_| self.roll.shard.is_none())?;
        let mut scores = BTreeMap::new();
        for (graded, member) in results.submissions.iter().zip(&self.members) {
            match member {
                Some(member) if graded.complete => {
                    scores.insert(*member, (graded.score, graded.max_score));
                }
                Some(_) => {}
                None => results.not_on_roster.push(graded.id.clone()),
            }
        }
        let max_score = results.submissions.iter().map(|it| it.max_score).fold(0.0, f64::max);
        for (index, member) in self.absentees() {
            let score =
                self.memory.adjustments.values().flatten().find_map(|it| match it.decision {
                    Decision::Points(points) if it.student == member.id && it.case == TOTAL => {
                        Some(points)
                    }
                    _ => None,
                });
            scores.extend(score.map(|score| (index, (score, max_score))));
            results.absent.push(Absent { id: member.id.clone(), name: member.name.clone(), score });
        }
        Some((roster.file_name(), roster.filled(&scores)))
    }

    /// Remembered adjustments that have no effect, because their submission or case is not there.
    pub fn orphans(&self) -> Vec<String> {
        let known = self.known();
        let present: BTreeSet<&String> = self.roll.students.iter().map(|it| &it.id).collect();
        let orphan = |it: &&adjust::Adjustment| {
            let on_roster = known.students.contains_key(&key(&it.student));
            let student = it.student == adjust::EVERYONE
                || present.contains(&it.student)
                || (on_roster && it.case == TOTAL);
            !student
                || !(["", TOTAL].contains(&it.case.as_str())
                    || known.items.iter().any(|item| item.0 == it.case))
        };
        let files = self.memory.adjustments.iter();
        files
            .flat_map(|(path, rows)| {
                rows.iter().filter(orphan).map(move |it| {
                    format!(
                        "row {} of {} ({} {})",
                        it.row,
                        disk::name_of(path),
                        it.student,
                        it.case
                    )
                })
            })
            .collect()
    }
}
