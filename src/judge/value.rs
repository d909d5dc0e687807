//! Compares Python values by their `repr`, as `==` would while minding the type.

use super::items::Matching;

/// Nothing that a case expects is nested deeper; past it, the text is compared as it is.
const DEEPEST: usize = 50;

pub fn same(expected: &str, actual: &str, matching: Matching) -> bool {
    if expected == actual {
        return true;
    }
    let [expected, actual] =
        [expected, actual].map(|repr| sorted(&mut tokens(repr).into_iter(), 0).concat());
    let numbers = Matching { case_sensitive: true, ..matching };
    let same_token = |(e, a): (&String, &String)| {
        e == a || (type_name(e) == "a float" && numbers.same_text(e, a))
    };
    expected.len() == actual.len() && expected.iter().zip(&actual).all(same_token)
}

/// What kind of value a `repr` shows, for a message.
pub fn type_name(repr: &str) -> &'static str {
    match repr.trim_start_matches('u').chars().next() {
        _ if repr == "None" => "None",
        _ if repr == "True" || repr == "False" => "a boolean",
        _ if repr.parse::<i128>().is_ok() => "an integer",
        _ if repr.parse::<f64>().is_ok() => "a float",
        Some('\'' | '"') => "a string",
        Some('[') => "a list",
        Some('(') => "a tuple",
        Some('{') => "a dictionary or a set",
        _ => "an object",
    }
}

/// Without white space, with one kind of quote, and without Python 2's `u'…'` and `5L`.
fn tokens(repr: &str) -> Vec<String> {
    let (mut tokens, mut chars) = (Vec::<String>::new(), repr.chars().peekable());
    let in_word = |c: &char| c.is_alphanumeric() || "._+-".contains(*c);
    while let Some(first) = chars.next() {
        let mut token = String::from(first);
        if first == '\'' || first == '"' {
            tokens.pop_if(|prefix| prefix == "u");
            token = "'".into();
            while let Some(c) = chars.next().filter(|c| *c != first) {
                match (c, if c == '\\' { chars.next() } else { None }) {
                    (_, Some(quote @ ('\'' | '"'))) => token.push(quote),
                    (c, escaped) => token.extend([c].into_iter().chain(escaped)),
                }
            }
        } else if in_word(&first) {
            token.extend(std::iter::from_fn(|| chars.next_if(in_word)));
            if token.strip_suffix('L').is_some_and(|it| it.parse::<f64>().is_ok()) {
                token.pop();
            }
        }
        tokens.extend((!first.is_whitespace()).then_some(token));
    }
    tokens
}

/// The comma-separated entries up to the next closing bracket, with those in braces sorted.
fn sorted(tokens: &mut impl Iterator<Item = String>, depth: usize) -> Vec<Vec<String>> {
    let (mut entries, mut entry) = (Vec::new(), Vec::new());
    while let Some(token) = tokens.next() {
        match token.as_str() {
            ")" | "]" | "}" if depth > 0 => break,
            "," => entries.push(std::mem::take(&mut entry)),
            "(" | "[" | "{" if depth < DEEPEST => {
                let mut inner = sorted(tokens, depth + 1);
                if token == "{" {
                    inner.sort();
                }
                entry.push(token);
                entry.extend(inner.concat());
                entry.push("end".into());
            }
            _ => entry.push(token),
        }
    }
    entries.push(entry);
    entries.iter_mut().for_each(|entry| entry.push(",".into()));
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_are_the_same_however_they_are_shown() {
        for (a, b) in [
            ("{'a': 1, 'b': [2]}", "{u'b': [2L], \"a\":1}"),
            ("\"it's\"", r"'it\'s'"),
            ("{3, 1}", "{1, 3}"),
        ] {
            assert!(same(a, b, Matching::default()), "{a} {b}");
        }
    }

    #[test]
    fn another_type_or_order_is_another_value() {
        for (a, b) in [
            ("1", "True"),
            ("5", "5.0"),
            ("5", "'5'"),
            ("[1, 2]", "[2, 1]"),
            ("[1]", "(1,)"),
            ("'a b'", "'ab'"),
            ("[[1], 2]", "[[1, 2]]"),
        ] {
            assert!(!same(a, b, Matching::default()), "{a} {b}");
        }
    }
}
