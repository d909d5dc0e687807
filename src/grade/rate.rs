//! A case that counts how often a fact comes up, in as few dialogues as decide the matter.

use std::time::Duration;

use anyhow::Result;

use super::trial::Trial;
use crate::assignment::spec::Rate;
use crate::assignment::{Dialogue, Purpose};
use crate::judge::Finding;
use crate::results::Verdict;
use crate::run::Input;
use crate::text::count;

/// Standard deviations between the share that was seen and the threshold.
const CONFIDENCE: f64 = 3.0;
/// CPU time for all the dialogues, as a multiple of the limit for one.
const BUDGET: u32 = 40;

impl Trial<'_, '_> {
    pub(super) fn rate(&mut self, id: &str, base: &Dialogue, rate: &Rate) -> Result<Finding> {
        let mut dialogue = Dialogue { purpose: Purpose::Text, ..base.clone() };
        let mut order = fastrand::Rng::with_seed(base.script.seed.into());
        let (mut runs, mut seen, mut spent, mut wording) = (0, 0, Duration::ZERO, None);
        let verdict = loop {
            if runs == rate.runs || spent > self.part.limits.time * BUDGET {
                break Verdict::Pending;
            }
            runs += 1;
            dialogue.script.seed = base.script.seed.wrapping_add(runs);
            if let (Some(true), Input::Typed(lines)) =
                (rate.shuffle_input, &mut dialogue.script.input)
            {
                order.shuffle(lines);
            }
            let run = self.play(&dialogue.script)?;
            let finding = self.judge(id, &dialogue, &run)?;
            match finding.verdict {
                Verdict::Pass => {}
                Verdict::Format => {
                    wording.get_or_insert(finding);
                }
                _ => return Ok(finding),
            }
            spent += run.cpu;
            let facts = self.part.comparer.facts.of(&run.transcript);
            // What comes before the first answer is a banner.
            let banner = facts.iter().position(|it| it.is_read()).unwrap_or(0);
            seen += u32::from(facts[banner..].iter().any(|it| it.name == *rate.fact));
            // The score test: the threshold lies outside Wilson's interval.
            let (threshold, n) = (rate.at_most / 100.0, f64::from(runs));
            let z = (f64::from(seen) - n * threshold) / (n * threshold * (1.0 - threshold)).sqrt();
            if z <= -CONFIDENCE {
                break Verdict::Pass;
            }
            // A few early misses are more likely than the normal curve says.
            if z >= CONFIDENCE && runs >= 100 {
                break Verdict::Wrong;
            }
        };
        let share = 100.0 * f64::from(seen) / f64::from(runs);
        let found = format!(
            "In {}, {} came up {}: {share:.1}%. At most {}% is asked.",
            count(runs as usize, "run"),
            &*rate.fact,
            count(seen as usize, "time"),
            rate.at_most
        );
        Ok(match verdict {
            Verdict::Pass => wording.unwrap_or(Finding::new(verdict, found)),
            Verdict::Pending => {
                Finding::new(verdict, found + " That is too close to call, so a person decides.")
            }
            _ => {
                Finding::new(verdict, found).because(format!("{} comes up too often", &*rate.fact))
            }
        })
    }
}
