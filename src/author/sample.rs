//! Works out what was typed in a sample run, and what was drawn at random, by replaying it.

use anyhow::{Result, bail};

use crate::judge::{ending, lines_of};
use crate::run::{Input, Limits, Run, Script, Session};
use crate::text::{self, quote};

/// A draw from a wider range is not searched.
const WIDEST_RANGE: i64 = 1000;
const MOST_DRAWS: usize = 30;
/// A wish that no draw grants, which makes the host tell what the draws are.
const NO_NUMBER: i64 = i64::MIN + 1;

pub struct Sample {
    /// The lines that are not blank, each with its number.
    lines: Vec<(usize, String)>,
}

/// How far a solution followed a sample.
struct Replay {
    script: Script,
    run: Run,
    /// The number of the sample's lines that it gave.
    agreed: usize,
    /// What it did instead of the next.
    instead: Option<String>,
}

impl Sample {
    /// A shell's or IDLE's prompt before and after the run is not the program's.
    pub fn parse(text: &str) -> Self {
        let lines = (1..)
            .zip(text.lines())
            .map(|(number, line)| (number, line.replace('\u{a0}', " ").trim_end().to_owned()));
        let mut lines: Vec<(usize, String)> = lines.filter(|(_, line)| !line.is_empty()).collect();
        let is_shell = |line: &str| {
            let line = line.trim();
            [">>>", "$", "%"].contains(&line)
                || line.contains("= RESTART")
                || ["$ python", "$ ./", "$ java", "$ node", "% python", "% ./", "> python"]
                    .iter()
                    .any(|it| line.contains(it))
        };
        let start = lines.iter().take_while(|(_, line)| is_shell(line)).count();
        lines.drain(..start);
        while lines.pop_if(|(_, line)| is_shell(line)).is_some() {}
        Self { lines }
    }

    /// The script that makes the solution print this sample, or the line at which none does.
    pub fn script(&self, solution: &mut Session) -> Result<Result<Script, (usize, String)>> {
        let mut wishes = Vec::new();
        let mut best = self.replay(solution, &wishes)?;
        // Each draw in turn gets the number that carries the replay furthest.
        while let Some((least, most)) = best
            .run
            .draws
            .get(wishes.len())
            .copied()
            .filter(|it| it.1.saturating_sub(it.0) <= WIDEST_RANGE && wishes.len() < MOST_DRAWS)
        {
            let mut chosen: Option<(i64, Replay)> = None;
            for number in least..=most {
                let replay = self.replay(solution, &[&wishes[..], &[number]].concat())?;
                let whole = replay.instead.is_none();
                if replay.run.granted > wishes.len()
                    && chosen
                        .as_ref()
                        .is_none_or(|it| whole || self.progress(&replay) > self.progress(&it.1))
                {
                    chosen = Some((number, replay));
                    if whole {
                        break;
                    }
                }
            }
            let Some((number, replay)) = chosen else { break };
            wishes.push(number);
            best = replay;
        }
        let Some(instead) = best.instead else { return Ok(Ok(Script { wishes, ..best.script })) };
        let line = self.lines.get(best.agreed).or(self.lines.last()).map_or(1, |it| it.0);
        Ok(Err((line, instead)))
    }

    /// Lines that agree and, as a fraction, how near the next one comes.
    fn progress(&self, replay: &Replay) -> f64 {
        let lines = lines_of(&replay.run.transcript.plain());
        let next = lines
            .iter()
            .filter(|it| it.typed.is_some() || !it.text.trim().is_empty())
            .nth(replay.agreed);
        let pair = next.zip(self.lines.get(replay.agreed));
        replay.agreed as f64
            + pair
                .map_or(0.0, |(line, sample)| strsim::normalized_levenshtein(&line.text, &sample.1))
    }

    /// Runs the solution again and again, each time with one more of the sample's answers.
    fn replay(&self, solution: &mut Session, wishes: &[i64]) -> Result<Replay> {
        let mut typed = Vec::new();
        loop {
            let script = Script {
                input: Input::Typed(typed.clone()),
                wishes: [wishes, &[NO_NUMBER]].concat(),
                ..Script::default()
            };
            let run = solution.run(&script, Limits::default())?;
            let (agreed, next) = self.follow(&run);
            match next {
                Ok(Some(_)) if typed.len() > self.lines.len() + 100 => {
                    bail!("the solution keeps asking for input without printing")
                }
                Ok(Some(answer)) => typed.push(answer),
                Ok(None) => return Ok(Replay { script, run, agreed, instead: None }),
                Err(instead) => return Ok(Replay { script, run, agreed, instead: Some(instead) }),
            }
        }
    }

    /// How many lines agree, and then the next answer to type, the end, or a disagreement.
    fn follow(&self, run: &Run) -> (usize, Result<Option<String>, String>) {
        let mut at = 0;
        for line in lines_of(&run.transcript.plain()) {
            let (prompt, sample) =
                (line.text.trim_end(), self.lines.get(at).map(|it| it.1.as_str()));
            let answer = sample.and_then(|it| it.strip_prefix(prompt)).map(str::trim);
            match (line.waits, &line.typed, answer) {
                (false, None, _) if prompt.is_empty() => continue,
                (false, None, Some("")) | (false, Some(_), Some(_)) => at += 1,
                (true, _, Some(answer)) => return (at, Ok(Some(answer.into()))),
                (true, _, None) if sample.is_none() && run.transcript.past_the_end().is_none() => {
                    return (at, Err("the solution asks for more input after this line".into()));
                }
                (true, ..) | (_, Some(_), _) => {
                    return (at, Err(format!("the solution asks {} here", quote(prompt))));
                }
                _ if sample.is_none() => {
                    return (
                        at,
                        Err(format!("after this line the solution also prints {}", quote(prompt))),
                    );
                }
                _ => return (at, Err(format!("the solution prints {} here", quote(prompt)))),
            }
        }
        let outcome = match ending::failure(run, 0, Limits::default(), "the solution") {
            Some(failure) => Err(text::clip(&failure.message, 300)),
            None if at < self.lines.len() => Err("the solution ends before this line".into()),
            None => Ok(None),
        };
        (at, outcome)
    }
}
