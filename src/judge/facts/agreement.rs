//! Whether two transcripts have the same facts and, if not, where they part.

use std::ops::Range;

use super::{Fact, Facts, Setting, can_slip, lines, prompts};
use crate::judge::difference::{Difference, Side};
use crate::judge::items::Item;
use crate::transcript::Transcript;

pub enum Agreement {
    Same,
    /// The same, and then a question of the program's own.
    ReadsOn,
    Different(Difference),
}

impl Fact {
    /// A paraphrase that gives no values agrees with any.
    fn agrees_with(&self, other: &Self) -> bool {
        let vague = !self.is_read() && (self.values.is_empty() || other.values.is_empty());
        self.pattern == other.pattern
            && self.rows.len() == other.rows.len()
            && (vague || self.values == other.values)
    }

    /// The item in which it first differs from `other`.
    fn differing_item(&self, other: Option<&Self>) -> usize {
        let other = other.filter(|it| it.pattern == self.pattern).map_or(&[][..], |it| &it.values);
        let mut agreed = self.values.iter().zip(other).take_while(|(a, b)| a == b).count();
        let differs = |(_, values): &&(usize, usize)| {
            agreed.checked_sub(*values).map(|rest| agreed = rest).is_none()
        };
        self.rows.iter().find(differs).unwrap_or(&self.rows[self.rows.len() - 1]).0
    }
}

impl Facts {
    pub fn compare(
        &self,
        expected: &Transcript,
        actual: &Transcript,
        setting: Setting,
    ) -> Agreement {
        let items = [lines(expected), lines(actual)];
        let [expected, actual] = [0, 1].map(|side| self.extract(&items[side], setting));
        // How many facts have agreed, and the item after the last of them.
        let (mut e, mut since) = (0, 0);
        for (a, fact) in actual.iter().enumerate() {
            let next = expected.get(e);
            if next.is_some_and(|it| it.agrees_with(fact)) {
                (e, since) = (e + 1, fact.rows[fact.rows.len() - 1].0 + 1);
            } else if fact.is_read()
                && next.is_none()
                && setting == Setting::Dialogue
                && !self.asks_again(&items[1], fact.rows[0].0)
            {
                return Agreement::ReadsOn;
            } else {
                let in_banner = setting == Setting::Dialogue
                    && e == 0
                    && next.is_some_and(|it| it.pattern != fact.pattern);
                let welcome = setting == Setting::CallThatMayPrintMore
                    && expected.iter().all(|it| it.pattern != fact.pattern);
                if fact.is_read() || !(in_banner || welcome || self.repeats(fact, &actual[..a])) {
                    return Agreement::Different(self.difference(
                        &items,
                        [next, Some(fact)],
                        since,
                    ));
                }
            }
        }
        match expected.get(e) {
            Some(next) => Agreement::Different(self.difference(&items, [Some(next), None], since)),
            None => Agreement::Same,
        }
    }

    /// `since` is the actual item after the last fact that agreed.
    fn difference(
        &self,
        items: &[Vec<Item>; 2],
        facts: [Option<&Fact>; 2],
        since: usize,
    ) -> Difference {
        let [expected, actual] = items;
        let place = |side: usize| {
            facts[side].map_or(items[side].len(), |it| it.differing_item(facts[1 - side]))
        };
        let side = |side: usize, place| {
            let mut it = Side::at(&items[side], place);
            it.fact = facts[side].filter(|it| !it.is_read()).map(|it| it.name.clone());
            it
        };
        // A question of its own at the start takes the first answer, and all the rest follows.
        let [wanted, asked] = [expected, actual].map(|it| prompts(it).take(2).collect::<Vec<_>>());
        if asked.len() == 2 && asked[0] != asked[1] && wanted.first() == asked.get(1) {
            let first = |items: &[Item]| {
                Side::at(items, items.iter().position(|it| it.text().is_none()).unwrap_or(0))
            };
            return Difference::new(first(expected), first(actual));
        }
        // Where a fact is missing, a line that was not recognised was probably meant as that fact.
        let missing = facts[0]
            .filter(|it| !it.is_read() && facts[1].is_none_or(|got| got.pattern != it.pattern));
        let before = place(1).saturating_sub(usize::from(facts[1].is_some_and(Fact::is_read)));
        let instead = missing.and_then(|_| self.stand_in(items, place(0), since..before));
        let actual = instead.map_or_else(|| side(1, place(1)), |at| Side::at(actual, at));
        Difference::new(side(0, place(0)), actual)
    }

    /// Which of the actual items `among` to show beside the expected one. It decides no verdict.
    fn stand_in(
        &self,
        [expected, actual]: &[Vec<Item>; 2],
        wanted: usize,
        among: Range<usize>,
    ) -> Option<usize> {
        let nearby = &expected[wanted.saturating_sub(1)..expected.len().min(wanted + 2)];
        let wanted = expected.get(wanted)?.text()?;
        let likeness = |at: usize| {
            let text = actual[at].text().filter(|it| it.len() < 200 && !self.is_aside(it))?;
            let is_in = |items: &[Item]| items.iter().any(|it| it.said == actual[at].said);
            let likeness = strsim::normalized_levenshtein(text, wanted);
            let last_words = at + 1 == among.end && can_slip(text) && !is_in(nearby);
            let unknown = likeness > 0.3 && self.in_line(text).is_empty() && !is_in(expected);
            (last_words || unknown).then_some((at, likeness))
        };
        let found = among.clone().rev().take(40).filter_map(likeness);
        found.max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// One of the dialogue's own prompts means that it goes on when it should be over.
    fn asks_again(&self, items: &[Item], read: usize) -> bool {
        let last = prompts(&items[read.saturating_sub(1)..=read]).next();
        last.is_some_and(|last| {
            self.prompts.contains(&last) || prompts(&items[..read]).any(|it| it == last)
        })
    }

    fn repeats(&self, fact: &Fact, before: &[Fact]) -> bool {
        let at_once = before.last().is_some_and(|it| it.agrees_with(fact));
        let latest = before.iter().rfind(|it| it.pattern == fact.pattern);
        let again = !fact.values.is_empty() && latest.is_some_and(|it| it.values == fact.values);
        fact.pattern.is_some_and(|it| self.patterns[it].may_repeat) && (at_once || again)
    }
}
