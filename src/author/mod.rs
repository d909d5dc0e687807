//! The author's tools: making goldens, starting an assignment, auditing it and packing it.

pub mod audit;
pub mod bundle;
pub mod golden;
mod mutate;
mod sample;
pub mod start;

use std::time::Duration;

/// A unified diff, with control characters spelt out.
pub fn diff(old: &str, new: &str, context: usize) -> String {
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(old, new);
    crate::text::visible(&diff.unified_diff().context_radius(context).to_string()).into()
}
