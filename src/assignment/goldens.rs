//! Where the goldens are, and reading them into their cases.

use anyhow::Result;

use super::{Assignment, Case, Dialogue, Purpose, Test};
use crate::disk::{self, Files};
use crate::run::Input;
use crate::text;
use crate::transcript::{Transcript, repl};

impl Case {
    /// The path of its golden transcript, unless it needs none.
    pub fn golden(&self) -> Option<String> {
        let needed = match &self.test {
            Test::Dialogue(it) => matches!(it.purpose, Purpose::Text) && !it.answered,
            Test::Calls(it) => !it.answered,
            _ => false,
        };
        needed.then(|| format!("golden/{}.txt", self.id))
    }

    /// Each file that it must write, with the path of that file's golden.
    pub fn golden_files(&self) -> Vec<(String, String)> {
        let Test::Dialogue(dialogue) = &self.test else { return Vec::new() };
        let path = |name: &String| (name.clone(), format!("golden/{}.files/{name}", self.id));
        dialogue.script.writes.iter().map(path).collect()
    }

    pub fn goldens(&self) -> Vec<String> {
        self.golden().into_iter().chain(self.golden_files().into_iter().map(|it| it.1)).collect()
    }

    /// A checker can judge a dialogue that has no answer.
    pub fn can_do_without_golden(&self) -> bool {
        matches!(&self.test, Test::Dialogue(it) if it.checker.is_some() && it.script.writes.is_empty())
    }

    /// Takes in its goldens, and says whether they are still of this case.
    fn adopt(&mut self, goldens: &Files) -> bool {
        let files = self.golden_files();
        let text = self.golden().and_then(|path| goldens.get(&path)).map(|it| text::lossy(it));
        match (&mut self.test, text) {
            (Test::Dialogue(dialogue), text) => {
                let written = files
                    .into_iter()
                    .filter_map(|(name, path)| Some((name, goldens.get(&path)?.clone())));
                dialogue.written = written.collect();
                if let Some(text) = text {
                    dialogue.expected = Transcript::parse(&text);
                }
                follows_script(dialogue)
            }
            (Test::Calls(calls), Some(text)) => {
                calls.expected = repl::parse(&text);
                let stored =
                    calls.expected.iter().map(|it| (it.expression.clone(), it.transcript.typed()));
                match &calls.script.calls[..] {
                    [(expression, lines)] => {
                        stored.map(|it| it.0 == *expression && lines.starts_with(&it.1)).eq([true])
                    }
                    _ => {
                        calls.script.calls = stored.collect();
                        !calls.expected.is_empty()
                    }
                }
            }
            _ => true,
        }
    }
}

fn follows_script(dialogue: &Dialogue) -> bool {
    match &dialogue.script.input {
        Input::Typed(lines) => {
            lines.starts_with(&dialogue.expected.typed()) && !dialogue.expected.starved()
        }
        Input::Piped(_) => true,
    }
}

impl Assignment {
    pub fn with_goldens(mut self) -> Result<Self> {
        let mut all = Files::from([(String::new(), self.fingerprint.into_bytes())]);
        let rerun = format!("run `rubricate golden {}`", self.folder.path().display());
        for part in &mut self.parts {
            for case in &mut part.cases {
                let mut goldens = Files::new();
                for path in case.goldens() {
                    if self.folder.has(&path) {
                        goldens.insert(path.clone(), self.folder.read(&path)?);
                    } else if part.reference.is_some() || !case.can_do_without_golden() {
                        let help = match part.reference {
                            Some(_) => rerun,
                            None => format!(
                                "give the part a `reference` and {rerun}, or write that file"
                            ),
                        };
                        return Err(self.document.error(
                            &case.at,
                            format!("this case has no golden: {path} is missing"),
                            help,
                        ));
                    }
                }
                if !case.adopt(&goldens) {
                    return Err(self.document.error(
                        &case.at,
                        "this case has changed since its golden was made",
                        rerun,
                    ));
                }
                all.append(&mut goldens);
            }
        }
        // A part may have no golden of its own, so each learns from all.
        let (mut comparers, mut tests) = (Vec::new(), Vec::new());
        for part in &mut self.parts {
            comparers.push(&mut part.comparer);
            tests.extend(part.cases.iter().map(|case| &case.test));
        }
        for test in tests {
            if let Test::Dialogue(dialogue) = test {
                comparers.iter_mut().for_each(|it| it.facts.learn(&dialogue.expected));
            }
        }
        self.fingerprint = disk::fingerprint(&all);
        Ok(self)
    }
}
