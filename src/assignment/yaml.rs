//! The only module that knows `serde_yaml`: reading, writing, and finding a key's line.

use std::fmt;

use anyhow::{Result, ensure};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny};
use serde_yaml::Value;

use crate::diagnostic::Diagnostic;
use crate::text;

/// The parser takes quadratic time on deeper brackets.
const DEEPEST: i32 = 200;

/// The text of a YAML file, and its name in messages.
#[derive(Clone)]
pub struct Document {
    pub path: String,
    pub text: String,
}

/// The way to a value: keys and list positions, with `/` between them.
#[derive(Clone, Default)]
pub struct At(String);

impl At {
    pub fn key(&self, key: impl fmt::Display) -> Self {
        Self(format!("{}/{key}", self.0))
    }
}

impl Document {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let mut depth = 0;
        for byte in self.text.bytes() {
            depth = (depth + i32::from(b"[{".contains(&byte)) - i32::from(b"]}".contains(&byte)))
                .max(0);
            ensure!(depth <= DEEPEST, "{} nests brackets over {DEEPEST} deep", self.path);
        }
        serde_yaml::from_str(&self.text).map_err(|error| {
            let (message, help) = explain(&error.to_string());
            self.diagnostic(&error, message, help)
        })
    }

    /// A mistake in the value that `at` leads to, or in the nearest one around it.
    pub fn error(
        &self,
        at: &At,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> anyhow::Error {
        let steps: Vec<&str> = at.0.split('/').skip(1).collect();
        let found = Seek(&steps).deserialize(serde_yaml::Deserializer::from_str(&self.text));
        let error = found.err().unwrap_or_else(|| de::Error::custom("not found"));
        self.diagnostic(&error, message.into(), Some(help.into()))
    }

    fn diagnostic(
        &self,
        at: &serde_yaml::Error,
        message: String,
        help: Option<String>,
    ) -> anyhow::Error {
        let (line, column) = at.location().map_or((1, 1), |at| (at.line(), at.column()));
        let source = self.text.lines().nth(line - 1).unwrap_or_default().into();
        Diagnostic { message, help, path: self.path.clone(), line, column, source }.into()
    }
}

/// Turns serde's words into an author's.
fn explain(error: &str) -> (String, Option<String>) {
    let error = error.split(" at line ").next().unwrap_or(error);
    let error = match error.split_once(": ") {
        Some((path, rest)) if !path.contains(' ') => rest,
        _ => error,
    };
    let quoted: Vec<&str> = error.split('`').skip(1).step_by(2).collect();
    let noun = if error.starts_with("unknown field") { "key" } else { "value" };
    match quoted.as_slice() {
        [word, choices @ ..] if error.starts_with("unknown ") => {
            let help = match text::nearest(word, choices.iter().copied()) {
                Some(choice) => format!("did you mean `{choice}`?"),
                None if noun == "key"
                    && !word.chars().all(|c| c.is_alphabetic() || "_-".contains(c)) =>
                {
                    "between { and }, a comma ends a value: put that value in quotes".into()
                }
                None => format!("the {noun}s here are {}", choices.join(", ")),
            };
            (format!("unknown {noun} `{word}`"), Some(help))
        }
        [key] if error.starts_with("missing field") => {
            (format!("the key `{key}` is missing"), Some(format!("add `{key}:` here")))
        }
        [key] if error.starts_with("duplicate field") => {
            (format!("the key `{key}` is given twice"), Some("remove one of them".into()))
        }
        _ => {
            let help = match error {
                _ if error.ends_with("expected a sequence") => "write a list, such as [a, b]",
                _ if error.ends_with("expected a string") => "put the text in quotes",
                _ if error.ends_with("expected a boolean") => "write true or false",
                _ if error.starts_with("invalid ") => {
                    "see docs/reference.md for what this key takes"
                }
                _ => {
                    "indent with spaces, close every bracket, and quote text that holds `: ` or starts with a sign"
                }
            };
            let words = [
                ("f64", "a number"),
                ("u32", "a whole number"),
                ("usize", "a whole number"),
                ("u8", "a number up to 255"),
                ("sequence", "list"),
            ];
            let error = words.iter().fold(error.to_owned(), |it, (old, new)| it.replace(old, new));
            (error, Some(help.into()))
        }
    }
}

/// Walks to a value and fails there, because only an error tells where the parser is.
struct Seek<'a>(&'a [&'a str]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("nothing")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let [step, rest @ ..] = self.0 {
            while let Some(key) = map.next_key::<String>()? {
                if key == *step {
                    return map.next_value_seed(Seek(rest));
                }
                map.next_value::<IgnoredAny>()?;
            }
        }
        Err(de::Error::custom("here"))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let [step, rest @ ..] = self.0 {
            for _ in 0..step.parse().unwrap_or(0) {
                list.next_element::<IgnoredAny>()?;
            }
            list.next_element_seed(Seek(rest))?;
        }
        Err(de::Error::custom("here"))
    }
}

/// Writes a value, without the keys that hold nothing.
pub fn write(value: &impl serde::Serialize) -> Result<String> {
    fn prune(value: &mut Value) {
        match value {
            Value::Mapping(map) => {
                map.retain(|_, value| !value.is_null());
                map.values_mut().for_each(prune);
            }
            Value::Sequence(list) => list.iter_mut().for_each(prune),
            _ => {}
        }
    }
    let mut value = serde_yaml::to_value(value)?;
    prune(&mut value);
    Ok(serde_yaml::to_string(&value)?)
}

/// Text as a scalar that reads back the same, in a list or after a key.
pub fn scalar(text: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-/".contains(c);
    if text.contains(char::is_alphanumeric)
        && text.chars().all(plain)
        && !text.eq_ignore_ascii_case("null")
    {
        text.into()
    } else {
        serde_json::Value::from(text).to_string()
    }
}
