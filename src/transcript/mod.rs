//! What a person at the terminal would have seen, typed input included.

pub mod repl;

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Segment {
    Printed(String),
    /// Printed to standard error.
    Aside(String),
    /// A line of input, without its line end.
    Typed(String),
    /// A read when no input was left.
    Starved,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript(Vec<Segment>);

impl Transcript {
    pub fn printed(text: String) -> Self {
        Self::from_iter([Segment::Printed(text)])
    }

    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub fn push(&mut self, segment: Segment) {
        match (self.0.last_mut(), segment) {
            (_, Segment::Printed(text) | Segment::Aside(text)) if text.is_empty() => {}
            (Some(Segment::Printed(last)), Segment::Printed(text))
            | (Some(Segment::Aside(last)), Segment::Aside(text)) => last.push_str(&text),
            (_, segment) => self.0.push(segment),
        }
    }

    pub fn typed(&self) -> Vec<String> {
        let line = |segment: &Segment| match segment {
            Segment::Typed(line) => Some(line.clone()),
            _ => None,
        };
        self.0.iter().filter_map(line).collect()
    }

    /// Standard output alone.
    pub fn output(&self) -> String {
        let text = self.0.iter().filter_map(|segment| match segment {
            Segment::Printed(text) => Some(text.as_str()),
            _ => None,
        });
        text.collect()
    }

    /// Standard error alone.
    pub fn asides(&self) -> String {
        let text = self.0.iter().filter_map(|segment| match segment {
            Segment::Aside(text) => Some(text.as_str()),
            _ => None,
        });
        text.collect()
    }

    /// In bytes, with room for the host's record of each read.
    pub fn size(&self) -> usize {
        let size = |segment: &Segment| match segment {
            Segment::Printed(text) | Segment::Aside(text) => text.len(),
            Segment::Typed(line) => line.len() + 32,
            Segment::Starved => 0,
        };
        self.0.iter().map(size).sum()
    }

    /// About the first `most` bytes, up to the end of a line if there is one.
    pub fn beginning(&self, mut most: usize) -> Self {
        let mut beginning = Self::default();
        for segment in &self.0 {
            match segment {
                Segment::Printed(text) if text.len() > most => {
                    let kept = &text[..text.floor_char_boundary(most)];
                    let lines = kept.rfind('\n').map_or(kept, |end| &kept[..=end]);
                    beginning.push(Segment::Printed(lines.into()));
                    break;
                }
                Segment::Printed(text) => most -= text.len(),
                _ => {}
            }
            beginning.push(segment.clone());
        }
        beginning
    }

    pub fn starved(&self) -> bool {
        self.0.contains(&Segment::Starved)
    }

    /// The transcript as it is judged: no standard error, and nothing after input ran out.
    pub fn plain(&self) -> Self {
        let end = self.0.iter().position(|it| *it == Segment::Starved);
        let kept = &self.0[..end.map_or(self.0.len(), |at| at + 1)];
        kept.iter().filter(|it| !matches!(it, Segment::Aside(_))).cloned().collect()
    }

    /// As [`Self::plain`], for a program that says some of its lines on standard error.
    pub fn with_asides(&self) -> Option<Self> {
        let merge = |segment: &Segment| match segment {
            Segment::Aside(text) => Segment::Printed(text.clone()),
            other => other.clone(),
        };
        (!self.asides().is_empty()).then(|| self.0.iter().map(merge).collect::<Self>().plain())
    }

    /// As [`Self::plain`], for a program that reads to the end of its input and then answers.
    pub fn past_the_end(&self) -> Option<Self> {
        let end = self.0.iter().position(|it| *it == Segment::Starved)?;
        let answer = |it: &Segment| matches!(it, Segment::Printed(text) if !text.trim().is_empty());
        let rest = self.0.iter().filter(|it| **it != Segment::Starved).cloned();
        self.0[end..].iter().any(answer).then(|| rest.collect::<Self>().plain())
    }

    pub fn reworded(&self, changes: &[(String, String)]) -> Self {
        let reword = |segment: &Segment| match segment {
            Segment::Printed(text) => Segment::Printed(
                changes.iter().fold(text.clone(), |text, (old, new)| text.replace(old, new)),
            ),
            other => other.clone(),
        };
        self.0.iter().map(reword).collect()
    }

    /// Reads the text that `Display` writes.
    pub fn parse(mut text: &str) -> Self {
        let mut transcript = Self::default();
        while !text.is_empty() {
            let (printed, rest) = unescape_until(text, '«');
            transcript.push(Segment::Printed(printed));
            let Some(rest) = rest else { break };
            let (typed, rest) = unescape_until(rest, '»');
            let Some(rest) = rest else {
                transcript.push(Segment::Starved);
                break;
            };
            transcript.push(Segment::Typed(typed));
            text = rest.strip_prefix('\n').or(rest.strip_prefix("\r\n")).unwrap_or(rest);
        }
        transcript
    }
}

impl FromIterator<Segment> for Transcript {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        let mut transcript = Self::default();
        segments.into_iter().for_each(|segment| transcript.push(segment));
        transcript
    }
}

/// The text of a golden: input stands between `«` and `»`, and a last `«` is a starved read.
impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plain = self.plain();
        for (at, segment) in plain.0.iter().enumerate() {
            match segment {
                Segment::Printed(text) => f.write_str(&escape(text, at + 1 < plain.0.len()))?,
                Segment::Typed(line) => writeln!(f, "«{}»", escape(line, true))?,
                Segment::Starved => f.write_str("«")?,
                Segment::Aside(_) => {}
            }
        }
        Ok(())
    }
}

/// A program's own `«` or `»` gets a backslash. Backslashes are doubled only before such a mark,
/// so that all other text reads as it was printed.
fn escape(text: &str, mark_follows: bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut slashes = 0;
    for c in text.chars() {
        if matches!(c, '«' | '»') {
            escaped.push_str(&"\\".repeat(slashes + 1));
        }
        slashes = if c == '\\' { slashes + 1 } else { 0 };
        escaped.push(c);
    }
    escaped + &"\\".repeat(if mark_follows { slashes } else { 0 })
}

/// The text before the first bare `mark`, and what follows it.
fn unescape_until(mut text: &str, mark: char) -> (String, Option<&str>) {
    let mut plain = String::new();
    while let Some(at) = text.find(['«', '»']) {
        let before = text[..at].trim_end_matches('\\');
        let slashes = at - before.len();
        plain.push_str(&text[..before.len() + slashes / 2]);
        let (found, rest) = text[at..].split_at(mark.len_utf8());
        if slashes.is_multiple_of(2) && found.starts_with(mark) {
            return (plain, Some(rest));
        }
        plain.push_str(found);
        text = rest;
    }
    (plain + text, None)
}

#[cfg(test)]
pub mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    pub fn seeded() -> ProptestConfig {
        ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        }
    }

    pub fn transcripts() -> impl Strategy<Value = Transcript> {
        let segment = prop_oneof![
            "(a|«|»|\\\\|\n| |>>> |=> ){0,8}".prop_map(Segment::Printed),
            "[a«»\\\\ ]{0,5}".prop_map(Segment::Typed),
        ];
        prop::collection::vec(segment, 0..6).prop_map(Transcript::from_iter)
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_golden_reads_back_as_it_was_written(mut transcript in transcripts(), starved: bool) {
            if starved {
                transcript.push(Segment::Starved);
            }
            prop_assert_eq!(Transcript::parse(&transcript.to_string()), transcript);
        }
    }
}
