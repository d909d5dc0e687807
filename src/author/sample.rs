//! Works out what was typed in a sample run, and what was drawn at random, by replaying it.

use anyhow::{Result, bail};

use crate::judge::{ending, lines_of};
use crate::run::{Ending, Input, Limits, Run, Script, Session};
use crate::text::{self, quote};
use crate::transcript::Transcript;

/// A draw from a wider range is not searched.
const WIDEST_RANGE: i64 = 1000;
const MOST_DRAWS: usize = 30;
/// A wish that no draw grants, which makes the host tell what the draws are.
const NO_NUMBER: i64 = i64::MIN + 1;

pub struct Sample {
    /// The lines that are not blank, each with its number.
    lines: Vec<(usize, String)>,
    /// From the command line above the run.
    args: Vec<String>,
}

/// What makes a solution print a sample, and the status with which it then exits.
pub struct Recipe {
    pub script: Script,
    pub exit: i32,
}

/// The number of a line of the sample, and what the solution does there.
type Disagreement = (usize, String);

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
    /// A handout may have indented the whole run, so that is tried too.
    pub fn work_out(text: &str, solution: &mut Session) -> Result<Result<Recipe, Disagreement>> {
        let mut sample = Self::parse(text);
        let first = match sample.recipe(solution)? {
            Ok(recipe) => return Ok(Ok(recipe)),
            Err(disagreement) => disagreement,
        };
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let Some(least @ 1..) = sample.lines.iter().map(|it| indent(&it.1)).min() else {
            return Ok(Err(first));
        };
        sample.lines.iter_mut().for_each(|it| it.1.replace_range(..least, ""));
        Ok(sample.recipe(solution)?.map_err(|second| second.max(first)))
    }

    /// A shell's or IDLE's prompt before and after the run is not the program's.
    fn parse(text: &str) -> Self {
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
        let args =
            lines.drain(..start).filter_map(|it| arguments(&it.1)).next_back().unwrap_or_default();
        while lines.pop_if(|(_, line)| is_shell(line)).is_some() {}
        Self { lines, args }
    }

    fn recipe(&self, solution: &mut Session) -> Result<Result<Recipe, Disagreement>> {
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
        let Some(instead) = best.instead else {
            return Ok(Ok(Recipe {
                exit: status(&best.run),
                script: Script { wishes, ..best.script },
            }));
        };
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
                args: self.args.clone(),
                wishes: [wishes, &[NO_NUMBER]].concat(),
                ..Script::default()
            };
            let run = solution.run(&script, Limits::default())?;
            // A solution that reads to the end of its input may be done already.
            let to_the_end = run.transcript.past_the_end().map(|it| self.follow(&it, &run));
            let (agreed, next) = to_the_end
                .filter(|it| it.1 == Ok(None))
                .unwrap_or_else(|| self.follow(&run.transcript.plain(), &run));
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
    fn follow(
        &self,
        transcript: &Transcript,
        run: &Run,
    ) -> (usize, Result<Option<String>, String>) {
        let mut at = 0;
        for line in lines_of(transcript) {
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
                (true, ..) if prompt.is_empty() => {
                    return (at, Err("the solution reads on after this line".into()));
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
        let outcome = match ending::failure(run, status(run), Limits::default(), "the solution") {
            Some(failure) => Err(text::clip(&failure.message, 300)),
            None if at < self.lines.len() => Err("the solution ends before this line".into()),
            None => Ok(None),
        };
        (at, outcome)
    }
}

fn status(run: &Run) -> i32 {
    if let Ending::Exited(status) = run.ending { status } else { 0 }
}

/// What follows the program's name in `$ python3 sums.py 2 3` or `$ ./sums 2 3`.
fn arguments(line: &str) -> Option<Vec<String>> {
    let command = ["$ ", "% ", "> "].iter().find_map(|it| line.split_once(it))?.1;
    let words =
        shlex::split(command)?.into_iter().skip(if command.starts_with("./") { 1 } else { 2 });
    Some(words.take_while(|it| !it.starts_with(['<', '>', '|'])).collect())
}
