//! Due times, extensions, and what lateness costs.

use anyhow::{Context, Result};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, civil};

use super::table;
use crate::assignment::spec::LateRules;
use crate::results::{self, Graded, Late};
use crate::text::count;

pub const TIME_FORMS: &str =
    "write it as 2026-10-13 23:59, with an offset such as -04:00 if you like";
const DAY: i64 = 24 * 60 * 60;

/// A moment, and the zone in which times without one are read.
#[derive(Clone)]
pub struct Due {
    at: Timestamp,
    zone: TimeZone,
}

impl Due {
    pub fn parse(text: &str) -> Result<Self> {
        let system = Self { at: Timestamp::UNIX_EPOCH, zone: TimeZone::system() };
        system.read(text).with_context(|| format!("`{text}` is not a time: {TIME_FORMS}"))
    }

    /// A date alone means the end of that day.
    fn read(&self, text: &str) -> Option<Self> {
        let text = text
            .trim()
            .replace(" UTC", "Z")
            .replace(" Z", "Z")
            .replace(" +", "+")
            .replace(" -", "-");
        let pieces = Pieces::parse(&text).ok()?;
        let time = pieces.date().to_datetime(pieces.time().unwrap_or(civil::time(23, 59, 59, 0)));
        let fixed = pieces.to_numeric_offset().map(TimeZone::fixed);
        let zone = pieces.to_time_zone().ok()?.or(fixed.clone()).unwrap_or(self.zone.clone());
        Some(Self { at: fixed.as_ref().unwrap_or(&zone).to_timestamp(time).ok()?, zone })
    }

    /// An extension is a number of days, a span such as `36h`, or the new due time.
    pub fn extended(&self, extension: &str) -> Option<Self> {
        let days = table::number(extension).filter(|it| (0.0..=366.0).contains(it));
        let span = extension.parse::<jiff::Span>().ok().filter(|it| !it.is_negative());
        let span = days.map(|days| jiff::Span::new().seconds((days * DAY as f64) as i64)).or(span);
        let at = match span {
            Some(span) => {
                self.at.to_zoned_datetime(self.zone.clone()).checked_add(span).ok()?.timestamp()
            }
            None => self.read(extension)?.at,
        };
        Some(Self { at, zone: self.zone.clone() })
    }

    fn show(&self, at: Timestamp) -> String {
        at.to_zoned_datetime(self.zone.clone()).strftime("%Y-%m-%d %H:%M").to_string()
    }

    /// Takes the penalty off, if `submitted` is late.
    pub fn charge(&self, submitted: &str, rules: &LateRules, graded: &mut Graded) -> Option<Late> {
        let submitted = self.read(submitted)?.at;
        let over = submitted.duration_since(self.at)
            - SignedDuration::from_mins(rules.grace_minutes.into());
        let days = u32::try_from((over.as_secs() + DAY - 1) / DAY).ok().filter(|it| *it > 0)?;
        let past_cutoff = rules.cutoff_days.filter(|cutoff| days > *cutoff);
        let by_rule = graded.max_score * f64::from(days) * rules.penalty_per_day / 100.0;
        let penalty = results::round(if past_cutoff.is_some() {
            graded.score
        } else {
            by_rule.min(graded.score)
        });
        graded.score = results::round(graded.score - penalty);
        let cost = match past_cutoff {
            Some(cutoff) => format!(
                "That is past the cut-off of {}, so it scores nothing.",
                count(cutoff as usize, "day")
            ),
            None if rules.penalty_per_day == 0.0 => "The assignment sets no penalty.".into(),
            None => {
                format!("At {}% a day, that costs {penalty} of the points.", rules.penalty_per_day)
            }
        };
        let message = format!(
            "Handed in {}, due {}: {} late. {cost}",
            self.show(submitted),
            self.show(self.at),
            count(days as usize, "day")
        );
        Some(Late { days: Some(days), penalty, message })
    }
}
