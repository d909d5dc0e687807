//! The transcript of a function call, written like a REPL.
//!
//! ```text
//! >>> ask([0, 0])
//! Which? «1»
//! => 1
//! => argument 1 is now [0, 7]
//! ```

use std::fmt;

use super::Transcript;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    pub expression: String,
    /// What the function printed and read.
    pub transcript: Transcript,
    /// As the REPL shows it; `None` if the call never came back.
    pub returned: Option<String>,
    /// The arguments that changed: their place, from 1, and their new value.
    pub changed: Vec<(usize, String)>,
}

impl Call {
    /// The name that the expression starts by calling.
    pub fn function(&self) -> &str {
        function_of(&self.expression)
    }
}

pub fn function_of(expression: &str) -> &str {
    let name = expression.split_once('(').map_or("", |(name, _)| name.trim());
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') { name } else { "" }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, ">>> {}", self.expression)?;
        for line in self.transcript.to_string().split_terminator('\n') {
            let escape = if looks_like_ours(line) { "\\" } else { "" };
            writeln!(f, "{escape}{line}")?;
        }
        if let Some(value) = &self.returned {
            writeln!(f, "=> {value}")?;
        }
        for (place, value) in &self.changed {
            writeln!(f, "=> argument {place} is now {value}")?;
        }
        Ok(())
    }
}

fn looks_like_ours(line: &str) -> bool {
    let line = line.trim_start_matches('\\');
    line.starts_with(">>> ") || line.starts_with("=> ")
}

/// Reads the calls that `Display` wrote.
pub fn parse(text: &str) -> Vec<Call> {
    let mut calls: Vec<(Call, String)> = Vec::new();
    for line in text.lines() {
        if let Some(expression) = line.strip_prefix(">>> ") {
            calls.push((Call { expression: expression.into(), ..Call::default() }, String::new()));
            continue;
        }
        let Some((call, dialogue)) = calls.last_mut() else { continue };
        match line.strip_prefix("=> ") {
            Some(value) if call.returned.is_none() => call.returned = Some(value.into()),
            Some(change) => call.changed.extend(parse_change(change)),
            None => dialogue.extend([&line[usize::from(looks_like_ours(line))..], "\n"]),
        }
    }
    let finish =
        |(call, text): (Call, String)| Call { transcript: Transcript::parse(&text), ..call };
    calls.into_iter().map(finish).collect()
}

fn parse_change(line: &str) -> Option<(usize, String)> {
    let (place, value) = line.strip_prefix("argument ")?.split_once(" is now ")?;
    Some((place.parse().ok()?, value.into()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::transcript::Segment;
    use crate::transcript::tests::{seeded, transcripts};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn printing_cannot_pass_for_returning(mut transcript in transcripts()) {
            transcript.push(Segment::Printed("=> 5\n".into()));
            let call = Call {
                expression: "add([2], 3)".into(),
                transcript,
                returned: Some("None".into()),
                changed: vec![(1, "[5]".into())],
            };
            prop_assert_eq!(parse(&call.to_string()), vec![call]);
        }
    }
}
