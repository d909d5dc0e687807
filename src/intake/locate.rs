//! Finds a part's file in a submission, or says why it cannot.

use encoding_rs::UTF_8;

use super::Contents;
use super::contents::TWIN;
use super::names::{Wanted, may_be_work};
use crate::assignment::Assignment;
use crate::disk::{self, Files, name_of};
use crate::judge::Finding;
use crate::results::Verdict;
use crate::run::Source;
use crate::text::{self, Decoded};

pub struct Located {
    /// Where it was in the submission.
    pub path: String,
    /// The file under its proper name, with those around it.
    pub source: Source,
    pub notes: Vec<String>,
}

impl Contents {
    pub fn locate(&self, pattern: &str, assignment: &Assignment) -> Result<Located, Finding> {
        let all: Vec<Wanted> = assignment.wanted_files().into_iter().map(Wanted::new).collect();
        let wanted = Wanted::new(pattern);
        let elsewhere = |name: &str| all.iter().any(|it| it.pattern != pattern && it.is(name));
        let could_be = |path: &&String| {
            wanted.is(name_of(path)) || (wanted.is_near(name_of(path)) && !elsewhere(name_of(path)))
        };
        let mut candidates: Vec<&String> = self.files.keys().filter(could_be).collect();

        if let Some(chosen) = self.chosen.as_ref().filter(|it| self.files.contains_key(*it)) {
            let extension = |name: &str| name.rsplit('.').next().map(str::to_lowercase);
            let fitting =
                all.iter().find(|it| extension(&it.pattern) == extension(chosen)).or(all.first());
            let unclaimed = !all.iter().any(|it| it.is_near(chosen));
            if could_be(&chosen) || (unclaimed && fitting.is_some_and(|it| it.pattern == pattern)) {
                candidates = vec![chosen];
            }
        } else if let Some(folder) =
            assignment.spec.folder.as_deref().map(|it| it.trim_matches('/'))
        {
            let tree = format!("/{}", disk::folder_of(folder));
            if self.files.keys().any(|path| format!("/{path}").contains(&tree)) {
                let misplaced = candidates.first().copied();
                candidates.retain(|path| {
                    format!("/{}", disk::folder_of(path)).ends_with(&format!("/{folder}/"))
                });
                if let (Some(path), true) = (misplaced, candidates.is_empty()) {
                    let message = format!(
                        "Only files in {folder}/ count, and yours is at {path}. Move it there."
                    );
                    return Err(Finding::new(Verdict::Missing, message)
                        .because(format!("{pattern} is in the wrong folder")));
                }
            }
        }

        let rank = |path: &String| {
            (
                !wanted.is(name_of(path)),
                path.matches('/').count()
                    - path.matches(TWIN).count().min(path.matches('/').count()),
            )
        };
        candidates.sort_by_key(|path| rank(path));
        let Some(path) = candidates.first().copied() else { return Err(self.absent(&wanted)) };
        candidates.retain(|other| self.files[*other] != self.files[path]);
        let rivals: Vec<&String> =
            candidates.iter().copied().filter(|other| rank(other) == rank(path)).collect();
        if !rivals.is_empty() {
            let names = text::list([path].into_iter().chain(rivals), 6);
            let message = format!(
                "More than one file could be {pattern}: {names}. None was graded. Keep only the one that is meant."
            );
            return Err(Finding::new(Verdict::Error, message)
                .because(format!("more than one file could be {pattern}")));
        }
        let mut notes = Vec::new();
        if !wanted.is(name_of(path)) {
            notes.push(format!("{path} was graded as {pattern}. Give it exactly that name."));
        }
        if !candidates.is_empty() {
            notes.push(format!("{path} was graded, and not {}.", text::list(candidates, 5)));
        }
        let source = self.around(path, pattern, &mut notes);
        if Decoded::new(&source.files[&source.main]).text.trim().is_empty() {
            let message = format!("{path} is empty. Save your work in it, and hand it in again.");
            return Err(
                Finding::new(Verdict::Missing, message).because(format!("{pattern} is empty"))
            );
        }
        Ok(Located { path: path.clone(), source, notes })
    }

    fn absent(&self, wanted: &Wanted) -> Finding {
        let pattern = wanted.pattern.replace("{student}", "<username>");
        let hides_it = |path: &&String| may_be_work(path, std::slice::from_ref(wanted));
        if let Some(path) = self.left_out.keys().find(hides_it) {
            let message = format!(
                "{pattern} could not be read from {path}, because {}.",
                self.left_out[path]
            );
            return Finding::new(Verdict::Error, message).because("a file could not be read");
        }
        let found = match self.files.is_empty() {
            true => "Nothing was handed in.".into(),
            false => format!("The submission has {}.", text::list(self.files.keys(), 6)),
        };
        let message = format!("There is no file named {pattern}. {found}");
        Finding::new(Verdict::Missing, message).because(format!("{pattern} is missing"))
    }

    /// The files of the folder that the program runs in.
    fn around(&self, path: &str, pattern: &str, notes: &mut Vec<String>) -> Source {
        let folder = disk::folder_of(path);
        let within = disk::folder_of(pattern);
        let root = folder
            .strip_suffix(within)
            .filter(|it| it.is_empty() || it.ends_with('/'))
            .unwrap_or(folder);
        let own = |(name, bytes): (&String, &Vec<u8>)| {
            Some((name.strip_prefix(root)?.to_owned(), bytes.clone()))
        };
        let mut files: Files = self.files.iter().filter_map(own).collect();
        let bytes = files.remove(&path[root.len()..]).unwrap_or_default();
        let main = match pattern.contains(['*', '{']) {
            true => format!(
                "{within}{}",
                name_of(path)
                    .strip_suffix(".txt")
                    .filter(|_| !pattern.ends_with(".txt"))
                    .unwrap_or(name_of(path))
            ),
            false => pattern.into(),
        };
        files.retain(|name, _| !name.starts_with(&format!("{main}/")));
        files.insert(main.clone(), bytes);
        for (name, bytes) in &mut files {
            // Of the compilers, only Java's stumbles over a byte order mark.
            if name.ends_with(".java") && bytes.starts_with("\u{feff}".as_bytes()) {
                bytes.drain(..3);
            }
            let is_source = [".py", ".c", ".h", ".cpp", ".cc", ".java", ".js"]
                .iter()
                .any(|it| name.ends_with(it));
            let Some(decoded) =
                is_source.then(|| Decoded::new(bytes)).filter(|it| it.encoding != UTF_8)
            else {
                continue;
            };
            // A Python file that names its own encoding is right as it is.
            let declares = decoded.text.lines().take(2).any(|line| {
                line.starts_with('#')
                    && line.contains("coding")
                    && !line.to_lowercase().contains("utf")
            });
            if !declares || bytes.contains(&0) {
                notes.push(format!(
                    "{name} was saved as {}, and was read as that. Save it as UTF-8.",
                    decoded.encoding.name()
                ));
                *bytes = decoded.text.into_bytes();
            }
        }
        Source { main, files, trusted: false }
    }
}
