//! Judges a function call: what it returned, printed and read, and did to its arguments.

use super::difference::remark;
use super::facts::Setting;
use super::{Comparer, Comparison, Finding, ending, value};
use crate::assignment::spec::Allow;
use crate::results::Verdict;
use crate::run::{Limits, Run};
use crate::text::quote;
use crate::transcript::Transcript;
use crate::transcript::repl::Call;

impl Comparer {
    pub fn call(
        &self,
        expected: &Call,
        actual: &Call,
        allow: &[Allow],
        run: &Run,
        limits: Limits,
    ) -> Finding {
        if expected == actual {
            return Finding::pass();
        }
        let who = format!(
            "`{}`",
            if expected.function().is_empty() { &expected.expression } else { expected.function() }
        );
        let setting = if allow.contains(&Allow::MoreOutput) {
            Setting::CallThatMayPrintMore
        } else {
            Setting::Call
        };
        let comparison = match allow.contains(&Allow::AnyOutput) && !actual.transcript.starved() {
            true => Comparison::Same,
            false => self.compare_either(&expected.transcript, &actual.transcript, setting),
        };
        let (finding, marks) = match (comparison, &actual.returned) {
            (comparison, None) if !actual.transcript.starved() => {
                let marks = match comparison {
                    Comparison::Different(difference) => Some(difference.marks),
                    _ => None,
                };
                let exited = Finding::new(
                    Verdict::Wrong,
                    format!("{who} ended the whole program instead of returning."),
                );
                (ending::failure(run, 0, limits, &who).unwrap_or(exited), marks)
            }
            (Comparison::Different(difference), _) => {
                // Without a dialogue, a wrong value says more than what was printed with it.
                let value = self
                    .value(expected, actual, allow, &who)
                    .filter(|_| expected.transcript.typed().is_empty());
                (
                    value.unwrap_or_else(|| difference.finding(Verdict::Wrong, &who)),
                    Some(difference.marks),
                )
            }
            (comparison, _) => match (
                self.arguments(expected, actual, allow, &who)
                    .or_else(|| self.value(expected, actual, allow, &who)),
                comparison,
            ) {
                (Some(finding), _) => (finding, None),
                (None, Comparison::Wording { difference, .. }) => {
                    (difference.finding(Verdict::Format, &who), Some(difference.marks))
                }
                (None, _) => return Finding::pass(),
            },
        };
        Self::show_call(finding, expected, actual, marks)
    }

    /// Adds both calls as a REPL would show them. `marks` are lines of what they printed.
    pub fn show_call(
        finding: Finding,
        expected: &Call,
        actual: &Call,
        marks: Option<[usize; 2]>,
    ) -> Finding {
        let [shown, seen] = [expected, actual].map(|call| Transcript::parse(&call.to_string()));
        let marks = marks.map(|it| it.map(|line| line + 1)).or_else(|| {
            let [e, a] =
                [expected, actual].map(|call| 1 + super::lines_of(&call.transcript.plain()).len());
            let same_value = usize::from(expected.returned == actual.returned);
            finding.verdict.is_failure().then_some([e + same_value, a + same_value])
        });
        let mut finding = finding.showing(&shown, &seen, marks);
        finding.detail().call = Some(expected.expression.clone());
        finding
    }

    fn compare_either(
        &self,
        expected: &Transcript,
        actual: &Transcript,
        setting: Setting,
    ) -> Comparison {
        let with_asides = actual.with_asides().map(|it| self.compare(expected, &it, setting));
        with_asides
            .filter(|it| matches!(it, Comparison::Same))
            .unwrap_or_else(|| self.compare(expected, &actual.plain(), setting))
    }

    fn arguments(
        &self,
        expected: &Call,
        actual: &Call,
        allow: &[Allow],
        who: &str,
    ) -> Option<Finding> {
        let call = quote(&expected.expression);
        let places = expected.changed.iter().chain(&actual.changed).map(|(place, _)| *place);
        for place in places.filter(|_| !allow.contains(&Allow::AnyArguments)) {
            let [should, is] = [expected, actual]
                .map(|call| call.changed.iter().find(|it| it.0 == place).map(|it| it.1.as_str()));
            let message = match (should, is) {
                (Some(should), Some(is)) if value::same(should, is, self.matching) => continue,
                (Some(should), Some(is)) => format!(
                    "{call} changed argument {place} to {}, but should change it to {}.{}",
                    quote(is),
                    quote(should),
                    remark(should, is)
                ),
                (Some(should), None) => format!(
                    "{call} left argument {place} as it was, but should change it to {}. Change the very one that you are given, not a copy.",
                    quote(should)
                ),
                (None, is) => format!(
                    "{call} changed argument {place} to {}, but should leave it as it was.",
                    quote(is.unwrap_or_default())
                ),
            };
            return Some(
                Finding::new(Verdict::Wrong, message)
                    .because(format!("{who} leaves its argument wrong")),
            );
        }
        None
    }

    fn value(&self, expected: &Call, actual: &Call, allow: &[Allow], who: &str) -> Option<Finding> {
        let call = quote(&expected.expression);
        let (should, is) = (expected.returned.as_deref()?, actual.returned.as_deref()?);
        if allow.contains(&Allow::AnyReturn) || value::same(should, is, self.matching) {
            return None;
        }
        let (should_be, is_a) = (value::type_name(should), value::type_name(is));
        let printed = actual.transcript.output().contains(should.trim_matches(['\'', '"']));
        let why = match (should_be, is_a) {
            _ if should_be == is_a => remark(should, is).into(),
            (_, "None") if printed => {
                " It printed the value: use `return` instead of `print`.".into()
            }
            (_, "None") => {
                " A function gives None when it ends without reaching a `return`.".into()
            }
            ("None", _) => " It should have no return value.".into(),
            _ => format!(" That is {is_a}, not {should_be}."),
        };
        let cause = if should_be == is_a {
            "returns a wrong value".into()
        } else {
            format!("returns {is_a}, not {should_be}")
        };
        let message =
            format!("{call} returned {}, but should return {}.{why}", quote(is), quote(should));
        Some(Finding::new(Verdict::Wrong, message).because(format!("{who} {cause}")))
    }
}
