//! What a game prints to and reads from, and the transcript that this leaves.

use std::cell::RefCell;

use serde_json::{Value, json};

/// Reading gives `None` when input has ended, which `?` carries out of the game.
#[derive(Clone, Copy)]
pub struct Terminal<'a> {
    pub write: &'a dyn Fn(&str),
    pub read: &'a dyn Fn() -> Option<String>,
}

impl Terminal<'_> {
    pub fn print(self, line: &str) {
        (self.write)(&format!("{line}\n"));
    }

    pub fn input(self, prompt: &str) -> Option<String> {
        (self.write)(prompt);
        (self.read)()
    }

    /// The handouts assume an integer. A person who types something else is asked again.
    pub fn input_number(self, prompt: &str) -> Option<i64> {
        loop {
            if let Ok(number) = self.input(prompt)?.trim().parse() {
                return Some(number);
            }
        }
    }
}

/// Runs `dialogue` on scripted lines, and gives its transcript in the form of a golden.
pub fn record<T>(lines: &[impl ToString], dialogue: impl FnOnce(Terminal) -> T) -> (String, T) {
    let (text, lines) = (RefCell::new(String::new()), RefCell::new(lines.iter()));
    let read = || {
        let line = lines.borrow_mut().next().map(ToString::to_string);
        *text.borrow_mut() += &line.as_ref().map_or("«".into(), |line| format!("«{line}»\n"));
        line
    };
    let result =
        dialogue(Terminal { write: &|printed| text.borrow_mut().push_str(printed), read: &read });
    (text.into_inner(), result)
}

/// A generated call with the transcript to expect. `function` gives the `repr` of what it
/// returns, and the place and `repr` of the argument that it changes.
pub fn call(
    expression: String,
    input: &[i64],
    function: impl FnOnce(Terminal) -> (String, Option<(usize, String)>),
) -> Value {
    let (dialogue, (returned, changed)) = record(input, function);
    let changed = changed
        .map_or(String::new(), |(place, value)| format!("=> argument {place} is now {value}\n"));
    json!({"transcript": format!(">>> {expression}\n{dialogue}=> {returned}\n{changed}"), "call": expression, "input": input})
}

pub fn python_bool(truth: bool) -> String {
    if truth { "True" } else { "False" }.into()
}
