//! Who is in the class, which submission is whose, and the gradebook filled in.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::layout::{self, Layout, System};
use super::table::{self, Row, Table, plain};
use crate::intake::Student;
use crate::results;

const ADDED_COLUMN: &str = "grade";
/// The times of Moodle's English worksheets.
const TIMES: [&str; 4] = [
    "%A, %d %B %Y, %I:%M %p",
    "%A, %B %d, %Y, %I:%M %p",
    "%A, %d %B %Y, %H:%M",
    "%A, %B %d, %Y, %H:%M",
];

pub struct Roster {
    table: Table,
    layout: Layout,
    pub members: Vec<Member>,
}

pub struct Member {
    pub id: String,
    pub name: Option<String>,
    /// Every identifier that the row gives, as [`key`]s, the best first.
    pub keys: Vec<String>,
    pub submitted: Option<String>,
    row: usize,
}

/// An identifier without what a spreadsheet or an LMS adds or takes away.
pub fn key(id: &str) -> String {
    let id = id.trim_start_matches(['#', '\'']).to_lowercase();
    let digits = id.strip_suffix(".0").unwrap_or(&id);
    if digits.bytes().all(|it| it.is_ascii_digit()) && digits.contains(|c| c != '0') {
        digits.trim_start_matches('0').into()
    } else {
        id
    }
}

/// A name as Canvas runs it together and as it is spoken: `doejane` and `janedoe`.
fn spellings(name: &str) -> Vec<String> {
    use unicode_normalization::UnicodeNormalization;
    let words: Vec<String> = name
        .split([' ', ',', '_'])
        .map(|it| plain(&it.nfd().collect::<String>()))
        .filter(|it| !it.is_empty())
        .collect();
    (0..words.len()).map(|turn| [&words[turn..], &words[..turn]].concat().concat()).collect()
}

impl Roster {
    pub fn parse(
        path: &str,
        bytes: &[u8],
        titles: [&str; 2],
        column: Option<&str>,
    ) -> Result<Self> {
        let expected = "a roster needs a column such as `id`, `username`, `email` or `name`";
        let table = Table::parse(path, bytes, expected, layout::is_header)?;
        let layout = Layout::of(&table, titles, column)?;
        let mut members: Vec<Member> = Vec::new();
        let mut seen = BTreeMap::new();
        for (index, row) in
            table.rows.iter().enumerate().filter(|(_, row)| !layout::is_points_row(row))
        {
            let Some(member) = member(&layout, row, index) else { continue };
            if let Some(first) = seen.insert(key(&member.id), row.line) {
                let message = format!("`{}` is in row {first} too", member.id);
                return Err(table.error(
                    row,
                    layout.ids.first().copied().unwrap_or(0),
                    &message,
                    "keep one row for each student",
                ));
            }
            members.push(member);
        }
        ensure!(!members.is_empty(), "{path} lists no students");
        Ok(Self { table, layout, members })
    }

    /// The member that each student is. Where two could be meant, there is none.
    pub fn join(&self, students: &[Student]) -> Vec<Option<usize>> {
        let (mut by_key, mut by_name) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for (index, member) in self.members.iter().enumerate() {
            member.keys.iter().enumerate().for_each(|(rank, key)| {
                by_key.entry(key.as_str()).or_default().push((rank, index))
            });
            member
                .name
                .iter()
                .flat_map(|it| spellings(it))
                .for_each(|name| by_name.entry(name).or_default().push((0, index)));
        }
        let best = |found: Option<&Vec<(usize, usize)>>| {
            let (rank, index) = *found?.iter().min()?;
            found?.iter().all(|it| it.0 > rank || it.1 == index).then_some(index)
        };
        let ids: Vec<String> = students.iter().map(|it| key(&it.id)).collect();
        let by_id = |student: &Student| {
            let id = key(&student.id);
            if student.return_as.is_some()
                && matches!(self.layout.system, System::Canvas | System::Moodle)
            {
                // The LMS's own id is in the first column. The same number in another is chance.
                return by_key.get(id.as_str())?.iter().find(|it| it.0 == 0).map(|it| it.1);
            }
            // Clones are named `<assignment>-<login>`, so most of the class starts alike.
            let shared = |at: &usize| {
                2 * ids.iter().filter(|it| it.starts_with(&id[..=*at])).count() > ids.len()
            };
            let logins = id
                .match_indices('-')
                .map(|it| it.0)
                .filter(shared)
                .map(|at| id[at + 1..].to_owned());
            let keys =
                [id.clone()].into_iter().chain(student.email.as_deref().map(key)).chain(logins);
            // Brightspace's own ids are not those of its gradebook.
            keys.filter(|it| {
                !it.is_empty()
                    && (self.layout.system != System::Brightspace || student.name.is_none())
            })
            .find_map(|it| best(by_key.get(it.as_str())))
        };
        let mut joined: Vec<Option<usize>> = students.iter().map(by_id).collect();
        // Where the ids are of one kind, a namesake with another id is another person.
        let ids_agree = joined.iter().any(Option::is_some);
        let taken: std::collections::BTreeSet<usize> = joined.iter().flatten().copied().collect();
        for (student, slot) in students
            .iter()
            .zip(&mut joined)
            .filter(|(student, slot)| slot.is_none() && !(ids_agree && student.name.is_some()))
        {
            let spelt = spellings(student.name.as_deref().unwrap_or(&student.id));
            *slot =
                spelt.first().and_then(|it| best(by_name.get(it))).filter(|it| !taken.contains(it));
        }
        let mut claims = vec![0; self.members.len()];
        joined.iter().flatten().for_each(|index| claims[*index] += 1);
        joined.into_iter().map(|slot| slot.filter(|index| claims[*index] == 1)).collect()
    }

    /// The name of the filled-in file.
    pub fn file_name(&self) -> String {
        let extension =
            self.table.path.rsplit('.').next().filter(|it| ["tsv", "txt", "xls"].contains(it));
        format!("gradebook.{}", extension.unwrap_or("csv"))
    }

    pub fn column(&self) -> &str {
        Some(self.table.header.get(self.layout.grade))
            .filter(|it| !it.is_empty())
            .unwrap_or(ADDED_COLUMN)
    }

    /// Whether the column has grades already, and was taken only because there is no other.
    pub fn may_be_anothers(&self) -> bool {
        let grade = |member: &Member| self.table.rows[member.row].get(self.layout.grade);
        self.layout.guessed && self.members.iter().any(|it| table::number(grade(it)).is_some())
    }

    pub fn is_excused(&self, member: usize) -> bool {
        self.table.rows[self.members[member].row].get(self.layout.grade).eq_ignore_ascii_case("EX")
    }

    /// The export with each member's `(score, max_score)` in its grade cell, scaled to the
    /// gradebook's own maximum, and nothing else changed.
    pub fn filled(&self, scores: &BTreeMap<usize, (f64, f64)>) -> Vec<u8> {
        let (table, column) = (&self.table, self.layout.grade);
        let out_of = table::number(&self.layout.out_of).filter(|it| *it > 0.0);
        let mut edits = Vec::new();
        let added = column == table.header.cells.len();
        edits.extend(added.then(|| table.put(&table.header, column, ADDED_COLUMN)));
        for (index, member) in
            self.members.iter().enumerate().filter(|(index, _)| !self.is_excused(*index))
        {
            let grade = scores.get(&index).map(|(score, max)| {
                let mut scaled =
                    out_of.filter(|_| *max > 0.0).map_or(*score, |out_of| score * out_of / max);
                if self.layout.system == System::Moodle {
                    // Moodle refuses a grade over the maximum.
                    scaled = scaled.min(out_of.unwrap_or(scaled));
                }
                let grade = results::round((scaled * 100.0).round() / 100.0).to_string();
                if self.layout.out_of.contains(',') { grade.replace('.', ",") } else { grade }
            });
            edits.extend(
                grade
                    .or(added.then(String::new))
                    .map(|it| table.put(&table.rows[member.row], column, &it)),
            );
        }
        table.edited(edits)
    }
}

fn member(layout: &Layout, row: &Row, index: usize) -> Option<Member> {
    let mut ids: Vec<&str> =
        layout.ids.iter().map(|at| row.get(*at).trim_start_matches('#')).collect();
    if let (System::Moodle, Some(id)) =
        (layout.system, ids.iter_mut().find(|it| it.ends_with(|c: char| c.is_ascii_digit())))
    {
        *id = &id[id.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    }
    let name = layout.names.iter().map(|at| row.get(*at)).collect::<Vec<_>>().join(" ");
    let name = Some(name.trim().to_owned()).filter(|it| !it.is_empty());
    // In an LMS's export, a row without an id is a total or a setting.
    let by_name = name.as_deref().filter(|_| layout.system == System::Plain);
    let id = ids
        .iter()
        .copied()
        .chain(by_name)
        .find(|it| it.contains(char::is_alphanumeric))?
        .to_owned();
    let mailboxes = ids.iter().filter_map(|it| Some(it.split_once('@')?.0));
    let keys = ids.iter().copied().chain(mailboxes).map(key).collect();
    let submitted = TIMES
        .iter()
        .find_map(|it| jiff::civil::DateTime::strptime(it, row.get(layout.submitted)).ok());
    Some(Member { id, name, keys, submitted: submitted.map(|it| it.to_string()), row: index })
}
