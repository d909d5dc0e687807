//! Text from outside: decoding it, and making it safe and short enough to show.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A text file, and how to write it back as it came.
pub struct Decoded {
    pub text: String,
    pub encoding: &'static Encoding,
    bom: Vec<u8>,
}

impl Decoded {
    /// Reads UTF-8, UTF-16 or, failing those, Windows-1252.
    pub fn new(bytes: &[u8]) -> Self {
        let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or_else(|| match bytes {
            [1..=127, 0, 1..=127, 0, ..] => (UTF_16LE, 0),
            [0, 1..=127, 0, 1..=127, ..] => (UTF_16BE, 0),
            _ if str::from_utf8(bytes).is_ok() => (UTF_8, 0),
            _ => (WINDOWS_1252, 0),
        });
        let (bom, rest) = bytes.split_at(bom);
        let text = encoding.decode_without_bom_handling(rest).0.into_owned();
        Self { text, encoding, bom: bom.to_vec() }
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.bom.clone();
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend(self.encoding.encode(text).0.iter());
        }
        bytes
    }
}

pub fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Whether a terminal, a browser or XML would act on this character, or hide it.
fn hidden(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Spells out every [`hidden`] character.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(hidden) {
        return text.into();
    }
    let spell = |c: char| match c as u32 {
        _ if !hidden(c) => c.to_string(),
        code @ ..0x100 => format!("\\x{code:02x}"),
        code => format!("\\u{code:04x}"),
    };
    text.chars().map(spell).collect::<String>().into()
}

/// As [`visible`], for a place that has room for one line.
pub fn one_line(text: &str) -> String {
    visible(text).replace('\n', "\\n").replace('\t', "\\t")
}

pub fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// JSON leaves some control characters as they are, and a terminal would act on them.
pub fn json_for_terminal(json: &str) -> String {
    let escape = |c: char| {
        if hidden(c) { format!("\\u{:04x}", c as u32) } else { c.into() }
    };
    json.chars().map(escape).collect()
}

pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A piece of a program's text, to stand in a sentence.
pub fn quote(text: &str) -> String {
    format!("`{}`", one_line(&clip(text, 90)))
}

/// "1 case", "5,478 cases".
pub fn count(n: usize, noun: &str) -> String {
    let mut digits = n.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {noun}{}", if n == 1 { "" } else { "s" })
}

/// "a, b, c and 4 more".
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let shown: Vec<&str> = items.iter().take(most).map(T::as_ref).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The choice that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = clip(word, 200).to_lowercase();
    choices
        .into_iter()
        .map(|choice| (strsim::osa_distance(&word, &choice.to_lowercase()), choice))
        .filter(|(distance, _)| *distance <= 1 + word.len() / 4)
        .min()
        .map(|(_, choice)| choice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_in_thousands() {
        let counts = [1, 999, 5478, 255_168, 1_000_000].map(|n| count(n, "game"));
        assert_eq!(
            counts,
            ["1 game", "999 games", "5,478 games", "255,168 games", "1,000,000 games"]
        );
    }

    #[test]
    fn a_file_is_written_back_in_the_encoding_it_came_in() {
        for bytes in [&b"caf\xe9"[..], b"\xef\xbb\xbfcaf\xc3\xa9", b"\xff\xfec\0a\0f\0\xe9\0"] {
            let decoded = Decoded::new(bytes);
            assert_eq!(decoded.text, "café");
            assert_eq!(decoded.encode(&decoded.text), bytes);
        }
    }
}
