//! After two timeouts, a part's limit drops to ten times its slowest case that finished.

use std::time::Duration;

use crate::run::{Ending, Limit, Limits, Run, Session};

pub struct Pace {
    full: Limits,
    timeouts: u32,
    /// CPU time, and time on the clock.
    slowest: (Duration, Duration),
}

impl Pace {
    pub fn new(full: Limits) -> Self {
        Self { full, timeouts: 0, slowest: Default::default() }
    }

    pub fn limits(&self, session: &Session) -> Limits {
        if self.timeouts < 2 {
            return self.full;
        }
        // A JVM needs most of this just to start.
        let least =
            Duration::from_millis(if matches!(session, Session::Python(_)) { 100 } else { 400 });
        let (cpu, elapsed) = self.slowest;
        Limits {
            time: self.full.time.min(least.max(10 * cpu)),
            idle: self.full.idle.min(Duration::from_millis(500).max(10 * elapsed)),
            ..self.full
        }
    }

    pub fn slowest(&self) -> Duration {
        self.slowest.0
    }

    pub fn note(&mut self, run: &Run) {
        match run.ending {
            Ending::OverLimit(Limit::Time | Limit::Waiting) => self.timeouts += 1,
            Ending::OverLimit(_) => {}
            // Loading for calls waits out an endless loop, which would raise the limit again.
            _ if !run.calls.is_empty() && self.timeouts >= 2 => {}
            _ => {
                let (cpu, elapsed) = self.slowest;
                self.slowest = (cpu.max(run.cpu), elapsed.max(run.elapsed));
            }
        }
    }
}
