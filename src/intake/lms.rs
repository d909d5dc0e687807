//! The names that learning management systems give to what they hand out.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anyhow::Result;
use jiff::civil::DateTime;
use regex::Regex;
use serde::Deserialize;

use super::Student;
use super::names::Wanted;
use super::tree::Entry;
use crate::assignment::yaml::Document;
use crate::disk::{self, MB};
use crate::text::Decoded;

pub const GRADESCOPE_METADATA: &str = "submission_metadata.yml";

/// What the name of a file or folder at the top of a download says.
pub struct Claim {
    pub student: Student,
    /// The file's own name. Empty for a folder, and `None` for a receipt, which is not graded.
    pub name: Option<String>,
}

static PATTERNS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    [
        r"^(?<name>.+)_(?<id>\d+)_assignsubmission_(?<kind>file|onlinetext)(?:_(?<file>.*))?$",
        r"^(?<head>.+)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)$",
        r"^(?<id>\d+)-\d+ - (?<name>.+?) ?- (?<time>[A-Z][a-z]{2,8}\.? \d\d?, \d{4} \d{3,4}[ \u202f][AP]M)(?: - (?<file>.+))?$",
        r"^(?<head>(?<name>.*?)(?<late>(?:^|_)(?:LATE|late))?_(?<id>\d+)_\d{2,})_(?<file>.+)$",
        r"^(?<head>(?<late>LATE_|late_)?anon_(?<id>[[:alnum:]]+)_\d{2,})_(?<file>.+)$",
        r"^\D*_20\d\d_(?:0[1-9]|1[0-2])_[0-3]\d\D",
    ]
    .map(|it| Regex::new(it).expect("a valid pattern"))
});

/// Reads the names at the top of one download.
pub struct Reader<'a> {
    wanted: &'a [Wanted],
    /// Blackboard starts each name with the assignment's, which may hold underscores too.
    title: String,
    /// Numbers that come with several names, and so are a course's or a year's, not a Canvas user's.
    shared: BTreeSet<String>,
}

impl<'a> Reader<'a> {
    pub fn new(files: &[&Entry], wanted: &'a [Wanted]) -> Self {
        let mut names = BTreeMap::new();
        let mut shared = BTreeSet::new();
        for found in files.iter().filter_map(|it| canvas(&it.path)) {
            let name = found.name("name").map(|it| it.as_str());
            if *names.entry(found["id"].to_owned()).or_insert(name) != name {
                shared.insert(found["id"].to_owned());
            }
        }
        Self { wanted, title: blackboard_title(files).into(), shared }
    }

    pub fn claim(&self, top: &str, is_folder: bool) -> Option<Claim> {
        let [moodle, blackboard, brightspace, ..] = &*PATTERNS;
        let file =
            |found: &regex::Captures| found.name("file").map_or("", |it| it.as_str()).to_owned();
        let student = |id: &str, name: Option<&str>| Student {
            id: id.into(),
            name: name.map(Into::into),
            ..Student::default()
        };
        if let Some(found) = moodle.captures(top) {
            let return_as =
                format!("{}_{}_assignsubmission_file_/feedback.html", &found["name"], &found["id"]);
            let student = Student {
                return_as: Some(return_as),
                ..student(&found["id"], Some(&found["name"]))
            };
            Some(Claim { student, name: Some(file(&found)) })
        } else if let Some(found) = blackboard.captures(top) {
            let submitted =
                DateTime::strptime("%Y-%m-%d-%H-%M-%S", &found["time"]).ok()?.to_string();
            let student = Student {
                submitted: Some(submitted),
                ..student(found["head"].strip_prefix(&self.title)?, None)
            };
            Some(Claim { student, name: found.name("file").map(|it| it.as_str().into()) })
        } else if let Some(found) = brightspace.captures(top) {
            let student = Student {
                submitted: Some(brightspace_time(&found["time"])?),
                ..student(&found["id"], Some(&found["name"]))
            };
            Some(Claim { student, name: Some(file(&found)) })
        } else {
            let found = canvas(top).filter(|it| !is_folder && !self.shared.contains(&it["id"]))?;
            let name = found.name("name").map(|it| it.as_str()).filter(|it| !it.is_empty());
            let student = Student {
                flagged_late: found.name("late").is_some(),
                return_as: Some(format!("{}_feedback.html", &found["head"])),
                ..student(&found["id"], name)
            };
            Some(Claim { student, name: Some(self.before_upload(&found["file"])) })
        }
    }

    /// Canvas adds `-1`, `-2` and so on before the first dot of a file that it has seen before.
    fn before_upload(&self, name: &str) -> String {
        let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
        match stem.rsplit_once('-') {
            Some((stem, count))
                if count.parse::<u8>().is_ok()
                    && !count.starts_with('0')
                    && !self.wanted.iter().any(|it| it.is(name)) =>
            {
                format!("{stem}{extension}")
            }
            _ => name.into(),
        }
    }
}

fn canvas(name: &str) -> Option<regex::Captures<'_>> {
    let [.., named, anonymous, dated] = &*PATTERNS;
    anonymous.captures(name).or_else(|| named.captures(name).filter(|_| !dated.is_match(name)))
}

/// What comes before the username, as a receipt tells, or else all that the names share.
fn blackboard_title<'e>(files: &[&'e Entry]) -> &'e str {
    let head = |file: &'e Entry| Some(PATTERNS[1].captures(&file.path)?.name("head")?.as_str());
    let heads: Vec<&str> = files.iter().copied().filter_map(head).collect();
    let shared =
        |title: &&str| title.ends_with('_') && heads.iter().all(|head| head.starts_with(*title));
    let by_receipt = |file: &'e Entry| {
        let is_receipt = PATTERNS[1].captures(&file.path)?.name("file").is_none();
        let head = head(file).filter(|_| is_receipt)?;
        let receipt = Decoded::new(&disk::read(file.place.as_ref().ok()?, MB).ok()?).text;
        // `Name: Jane Doe (jdoe)`
        let username = receipt.lines().next()?.trim().strip_suffix(')')?.rsplit_once('(')?.1;
        head.strip_suffix(username).filter(|_| !username.is_empty()).filter(shared)
    };
    let first = heads.first().copied().unwrap_or_default();
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    files.iter().copied().find_map(by_receipt).or_else(|| starts.find(shared)).unwrap_or_default()
}

/// `Sep 24, 2024 926 PM`.
fn brightspace_time(time: &str) -> Option<String> {
    let words: Vec<&str> = time.split_whitespace().collect();
    let [month, day, year, clock, half] = words[..] else { return None };
    let spelt = format!("{} {day} {year} {clock:0>4} {half}", &month[..3]);
    Some(DateTime::strptime("%b %d, %Y %I%M %p", spelt).ok()?.to_string())
}

/// The students of each folder of a Gradescope export. A group has several.
pub fn gradescope(text: String) -> Result<BTreeMap<String, Vec<Student>>> {
    #[derive(Deserialize)]
    struct Entry {
        #[serde(rename = ":submitters", default)]
        submitters: Vec<Submitter>,
        #[serde(rename = ":created_at")]
        created_at: Option<String>,
    }
    #[derive(Deserialize)]
    struct Submitter {
        #[serde(rename = ":name")]
        name: Option<String>,
        #[serde(rename = ":sid")]
        sid: Option<String>,
        #[serde(rename = ":email")]
        email: Option<String>,
    }
    let entries: BTreeMap<String, Entry> =
        Document { path: GRADESCOPE_METADATA.into(), text }.parse()?;
    let students = |(folder, entry): (String, Entry)| {
        let submitted = entry.created_at.map(|it| it.replacen(' ', "T", 1).replace(' ', ""));
        let student = |it: Submitter| Student {
            id: [it.sid, it.email.clone()]
                .into_iter()
                .flatten()
                .find(|it| !it.trim().is_empty())
                .unwrap_or(folder.clone()),
            name: it.name,
            email: it.email,
            submitted: submitted.clone(),
            ..Student::default()
        };
        let students = entry.submitters.into_iter().map(student).collect();
        (folder, students)
    };
    Ok(entries.into_iter().map(students).collect())
}
