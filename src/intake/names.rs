//! File names: what is junk, what a part's `file` matches, and what is a near miss.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::archive;
use crate::disk;

pub const STUDENT: &str = "{student}";

/// Whether a path is that of a wanted file, or of an archive that may hold one.
pub fn may_be_work(path: &str, wanted: &[Wanted]) -> bool {
    wanted.iter().any(|it| it.is_near(disk::name_of(path))) || archive::stem(path).is_some()
}

pub fn is_junk(name: &str) -> bool {
    let names =
        ["__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini"];
    name.starts_with('.') || names.contains(&name) || name.ends_with('~') || name.ends_with(".pyc")
}

/// macOS writes accents as separate characters.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// A part's `file`, ready to be held against many names.
pub struct Wanted {
    pub pattern: String,
    exact: Regex,
    /// For tidied names: any capitals and separators, and any prefix or none.
    loose: Regex,
}

impl Wanted {
    pub fn new(pattern: &str) -> Self {
        let name = crate::disk::name_of(pattern);
        let escaped = |text: &str| regex::escape(text).replace(r"\*", ".*");
        let with_student =
            |text: &str, student: &str| text.replacen(&regex::escape(STUDENT), student, 1);
        let exact = with_student(&escaped(name), "(.+)");
        let (prefix, rest) = match name.strip_prefix(STUDENT) {
            Some(rest) if rest.starts_with('.') => ("(.+)", rest),
            Some(rest) => ("(?:(.+?)[-_ .]*)?", rest.trim_start_matches(['_', '-'])),
            None if name.contains(['*', '{']) => ("", name),
            None => ("(?:(.+?)[-_ .]+)?", name),
        };
        let spaced = |piece: &str| -> String {
            piece
                .chars()
                .filter(|c| !"-_ ".contains(*c))
                .map(|c| escaped(&c.to_string()) + "[-_ ]*")
                .collect()
        };
        let loose = rest.split(STUDENT).map(spaced).collect::<Vec<_>>().join("(.+)");
        let compile = |pattern: String| Regex::new(&pattern).expect("everything in it is escaped");
        Self {
            pattern: pattern.into(),
            exact: compile(format!("^{exact}$")),
            loose: compile(format!("(?i)^{prefix}{loose}$")),
        }
    }

    pub fn is(&self, name: &str) -> bool {
        self.exact.is_match(name)
    }

    /// Other capitals, a copy's suffix, a prefix too many or too few, or a slip of a letter or two.
    pub fn is_near(&self, name: &str) -> bool {
        self.loose_match(name).is_some() || self.misspelt(name).is_some()
    }

    /// Whose file this is, in a folder of everyone's files.
    pub fn student(&self, name: &str) -> Option<String> {
        let exact = self.exact.captures(name).and_then(|it| Some(it.get(1)?.as_str().to_owned()));
        exact.or_else(|| self.loose_match(name)?).or_else(|| self.misspelt(name)?)
    }

    fn loose_match(&self, name: &str) -> Option<Option<String>> {
        tidied(name)
            .iter()
            .find_map(|name| Some(self.loose.captures(name)?.get(1).map(|it| it.as_str().into())))
    }

    fn misspelt(&self, name: &str) -> Option<Option<String>> {
        let wanted = crate::disk::name_of(&self.pattern)
            .trim_start_matches(STUDENT)
            .trim_start_matches('_')
            .to_lowercase();
        let (student, name) = name
            .rsplit_once('_')
            .filter(|_| self.pattern.contains(STUDENT))
            .map_or((None, name), |it| (Some(it.0.into()), it.1));
        let name = name.to_lowercase();
        let ((stem, extension), (wanted, wanted_extension)) =
            (name.rsplit_once('.')?, wanted.rsplit_once('.')?);
        let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
        let close = strsim::osa_distance(stem, wanted) <= (wanted.len() / 4).min(2);
        (close && extension == wanted_extension && digits(stem) == digits(wanted))
            .then_some(student)
    }
}

/// The name, then without an added extension, and then without the suffix of a copy as well.
fn tidied(name: &str) -> [String; 3] {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"(?i-u)(\.[a-z+]{1,4})\.(?:txt|py)$",
            r"(?i-u)(?: ?\(\d+\)|-\d\d?|[-_ ]+copy(?: \(?\d+\)?)?| \d\d?)(\.[a-z+]+)$",
        ]
        .map(|it| Regex::new(it).expect("a valid pattern"))
    });
    let plain = PATTERNS[0].replace(name, "$1").into_owned();
    let first = PATTERNS[1].replace(&plain, "$1").into_owned();
    [name.into(), plain, first]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_misses_are_recognised() {
        let wanted = Wanted::new("averages.py");
        for name in [
            "Averages.py",
            "averages (1).py",
            "averages.py.txt",
            "averages-2.py",
            "averages copy.py",
            "jo_averages.py",
            "avreages.py",
            "averages.py.py",
        ] {
            assert!(wanted.is_near(name) && !wanted.is(name), "{name}");
        }
        for name in ["averages.c", "myaverages2.py", "sums.py", "averages.txt"] {
            assert!(!wanted.is_near(name), "{name}");
        }
    }

    #[test]
    fn another_number_is_another_file() {
        let wanted = Wanted::new("{student}_Game1.py");
        assert_eq!(wanted.student("j_doe_game1 (2).py").as_deref(), Some("j_doe"));
        assert!(wanted.is_near("Game1.py") && wanted.is_near("jo_Game_1.py"));
        assert!(!wanted.is_near("jo_Game2.py") && !wanted.is_near("jo_Game.py"));
    }
}
