//! From results to what people and other systems read. Each format has a file.

mod changes;
mod class_page;
mod csv;
mod digest;
pub mod gradescope;
pub mod junit;
mod marked;
pub mod student_page;
pub mod student_text;
pub mod summary;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::disk;
use crate::grade::store::{Roll, Store};
use crate::gradebook::Book;
use crate::results::{Graded, Results};

const FEEDBACK: &str = "feedback";
const FEEDBACK_ZIP: &str = "feedback.zip";

/// What feedback says of the assignment.
#[derive(Clone, Copy)]
pub struct About<'a> {
    pub title: &'a str,
    /// How to start the command that runs a case again.
    pub command: &'a str,
}

pub struct Written {
    pub results: Results,
    /// What the instructor should look at.
    pub attention: Vec<String>,
    /// The files that are worth naming, each with what it is for.
    pub files: Vec<(PathBuf, &'static str)>,
}

/// Writes every report of a class from what the store holds, one submission at a time.
pub fn write_all(
    store: &Store,
    roll: &Roll,
    book: &mut Book,
    junit: Option<&Path>,
) -> Result<Written> {
    let root = store.root();
    let before = changes::Before::load(store, roll);
    let command = check_command(&[&roll.assignment]);
    let about = About { title: &roll.title, command: &command };
    let stems = file_stems(roll);
    let (mut submissions, mut ours) = (Vec::new(), BTreeSet::new());
    for place in roll.places() {
        let mut graded = store.load(&roll.students[place].id)?;
        book.apply(place, &mut graded);
        submissions.push(graded.clone().summary());
        for (name, text) in feedback_files(&graded.for_student(), &stems[place], about)? {
            disk::write(&root.join(FEEDBACK).join(&name), text)?;
            ours.insert(Path::new(FEEDBACK).join(name));
        }
    }
    let results =
        Results::new(&roll.assignment, &roll.title, roll.containment.clone(), submissions);
    let mut results = Results { shard: roll.shard, unclaimed: roll.unclaimed.clone(), ..results };
    let gone = before.gone(roll);
    results.changes = before.changes(&results);
    let gradebook = book.close(&mut results);
    book.save(store)?;

    let mut files = vec![
        (root.join("index.html"), "the report"),
        (root.join("grades.csv"), "the scores"),
        (root.join(FEEDBACK), "a page and a text for each student"),
    ];
    let attention = summary::attention(&results, book, gone);
    let shown: Vec<&str> = roll.places().map(|place| stems[place].as_str()).collect();
    class_page::write(&root.join("index.html"), &results, &shown, &attention, store)?;
    disk::write(&root.join("grades.csv"), csv::grades(&results, &roll.items)?)?;
    files.extend(
        csv::write_pending(store, &results, book)?
            .map(|path| (path, "fill in, and give to --adjust")),
    );
    if let Some((name, bytes)) = gradebook {
        disk::write(&root.join(&name), bytes)?;
        files.push((root.join(&name), "upload as grades"));
        ours.insert(name.into());
    }
    let page = |place: usize| {
        Some((
            roll.students[place].return_as.as_ref()?,
            root.join(FEEDBACK).join(format!("{}.html", stems[place])),
        ))
    };
    let pages: Vec<_> = roll.places().filter_map(page).collect();
    if !pages.is_empty() {
        disk::write_zip(
            &root.join(FEEDBACK_ZIP),
            pages.into_iter().map(|(name, path)| Ok((name, fs::read(path)?))),
        )?;
        files.push((root.join(FEEDBACK_ZIP), "upload as feedback"));
        ours.insert(FEEDBACK_ZIP.into());
    }
    if let Some(path) = junit {
        junit::write(path, &results)?;
    }
    disk::write_with(&root.join("results.json"), |writer| {
        Ok(serde_json::to_writer_pretty(writer, &results)?)
    })?;

    remove_outdated(store, &ours)?;
    store.finish(roll)?;
    Ok(Written { results, attention, files })
}

/// Removes what an earlier run wrote and this one did not, and nothing that a person put there.
fn remove_outdated(store: &Store, ours: &BTreeSet<PathBuf>) -> Result<()> {
    let list = store.state("written.json");
    let earlier: BTreeSet<PathBuf> = disk::read_json(&list)?.unwrap_or_default();
    for path in earlier.difference(ours).filter(|it| disk::stays_inside(&it.to_string_lossy())) {
        // It may be gone already.
        let _ = fs::remove_file(store.root().join(path));
    }
    disk::write_json(&list, ours)
}

/// `rubricate check` with these arguments, quoted for a shell.
pub fn check_command(arguments: &[&str]) -> String {
    format!("rubricate check {}", shlex::try_join(arguments.iter().copied()).unwrap_or_default())
}

fn feedback_files(graded: &Graded, stem: &str, about: About) -> Result<Vec<(String, String)>> {
    let mut text = anstream::adapter::strip_str(&student_text::feedback(
        graded,
        about,
        student_text::Length::Full,
    ))
    .to_string();
    let mut files = vec![(format!("{stem}.html"), student_page::render(graded, about)?)];
    for problem in digest::problems(graded) {
        if let Some(svg) = problem.lead.detail.as_ref().and_then(|it| it.svg.clone()) {
            let name = format!("{stem}.{}.svg", problem.lead.id.replace('/', "."));
            text += &format!("\nYour drawing in {} is in {name}.\n", problem.lead.id);
            files.push((name, svg));
        }
    }
    files.push((format!("{stem}.txt"), text));
    Ok(files)
}

/// A file name for each student: the id itself where that is safe and no other's.
fn file_stems(roll: &Roll) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let stem = |id: &str| {
        let safe = |c: char| if c.is_alphanumeric() || "-_.@ ".contains(c) { c } else { '_' };
        let stem: String = id.chars().map(safe).take(40).collect();
        match stem == id && !id.starts_with(['.', '-']) && taken.insert(id.to_lowercase()) {
            true => stem,
            false => format!(
                "{}-{}",
                stem.trim_start_matches(['.', '-']),
                &disk::sha256(id.as_bytes())[..8]
            ),
        }
    };
    roll.students.iter().map(|it| it.id.as_str()).map(stem).collect()
}
