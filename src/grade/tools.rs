//! Runs the instructor's own programs: references, checkers and generators.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::assignment::{Assignment, Code, Part, Program};
use crate::builtin::{Builtin, Reference};
use crate::disk::{self, Files};
use crate::judge::{Fact, ending};
use crate::run::{
    CallScript, Ending, Input, Language, Limits, Run, Runner, Script, Session, Source, Stroke,
};
use crate::text;
use crate::transcript::{Segment, Transcript};

/// What a checker is told.
#[derive(Serialize)]
pub struct Evidence<'a> {
    pub case: &'a str,
    /// The whole script, whether it was read or not.
    pub input: Vec<String>,
    pub wishes: &'a [i64],
    pub call: Option<&'a str>,
    pub transcript: String,
    pub answer: String,
    pub facts: Vec<Fact>,
    pub strokes: &'a [Stroke],
    /// For the Kattis protocol: the input file, and the program's output.
    #[serde(skip)]
    pub streams: (Vec<u8>, String),
}

#[derive(Deserialize)]
#[serde(tag = "ruling", rename_all = "lowercase")]
pub enum Ruling {
    Accept,
    /// With the transcript to expect up to the fault, if the checker knows it.
    Reject {
        message: String,
        transcript: Option<String>,
    },
    Expect {
        transcript: String,
    },
    Undecided {
        message: String,
    },
}

/// A case from a generator.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Generated {
    input: Vec<Value>,
    pub call: Option<String>,
    /// What to expect. Without it, the reference is asked.
    pub transcript: Option<String>,
    pub wish: Vec<i64>,
    pub seed: u32,
}

impl Generated {
    pub fn lines(&self) -> Vec<String> {
        self.input.iter().map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into)).collect()
    }
}

pub struct Tools<'a> {
    assignment: &'a Assignment,
    runner: &'a Runner,
    /// Each is built once, and kept.
    sessions: BTreeMap<String, Session<'a>>,
}

impl<'a> Tools<'a> {
    pub fn new(assignment: &'a Assignment, runner: &'a Runner) -> Self {
        Self { assignment, runner, sessions: BTreeMap::new() }
    }

    /// A reference is run like a submission of its `part`, unless it is in another language.
    fn session(
        &mut self,
        program: &Program,
        files: &Files,
        part: Option<&Part>,
    ) -> Result<&mut Session<'a>> {
        let key = format!("{}/{}", part.map_or("", |it| &it.name), program.name);
        let vacant = match self.sessions.entry(key) {
            Entry::Occupied(entry) => return Ok(entry.into_mut()),
            Entry::Vacant(entry) => entry,
        };
        let mut source = Source {
            main: disk::name_of(&program.name).into(),
            files: files.clone(),
            trusted: true,
        };
        let mut language = Language::of(&source.main);
        if let Some((part, file)) = part.and_then(|part| Some((part, part.model_file()?))) {
            if file.rsplit('.').next() == source.main.rsplit('.').next() {
                let bytes = source.files.remove(&source.main).unwrap_or_default();
                source.files.insert(file.clone(), bytes);
                (source.main, language) = (file, part.language.clone());
            }
            source.files.extend(part.supply.clone());
        }
        let versions = if part.is_some() { &self.assignment.pythons[..] } else { &[3] };
        match self.runner.start(&language, versions, &source, Limits::GENEROUS)? {
            Ok(session) => Ok(vacant.insert(session)),
            Err(unbuilt) => bail!("{}", ending::unbuilt(&unbuilt, &program.name).in_full()),
        }
    }

    pub fn reference(&mut self, part: &Part, script: &Script) -> Result<Run> {
        let program = part.reference.as_ref().context("the part has no `reference`")?;
        match &program.code {
            Code::Builtin(Builtin::Reference(play)) => {
                let run = builtin_run(*play, script);
                Ok(Run { transcript: run.transcript.reworded(&part.reword), ..run })
            }
            Code::Builtin(_) => bail!("{} is no reference", program.name),
            Code::Files(files) => {
                self.session(program, files, Some(part))?.run(script, reference_limits(part))
            }
        }
    }

    pub fn reference_calls(&mut self, part: &Part, script: &CallScript) -> Result<Run> {
        match &part.reference {
            Some(program @ Program { code: Code::Files(files), .. }) => {
                self.session(program, files, Some(part))?.call(script, reference_limits(part))
            }
            _ => bail!("a call needs `returns`, or a reference that is a Python file"),
        }
    }

    pub fn generate(&mut self, program: &Program) -> Result<Vec<Generated>> {
        let cases: Result<_, _> = match &program.code {
            Code::Builtin(Builtin::Generator(generate)) => {
                generate().into_iter().map(serde_json::from_value).collect()
            }
            Code::Builtin(_) => bail!("{} is no generator", program.name),
            Code::Files(files) => {
                let script = Script { input: Input::Piped(Vec::new()), ..Script::default() };
                let run = self.session(program, files, None)?.run(&script, Limits::GENEROUS)?;
                if run.ending != Ending::Exited(0) {
                    return Err(broke(program, &run, 0));
                }
                serde_json::Deserializer::from_str(&run.transcript.output()).into_iter().collect()
            }
        };
        cases.with_context(|| format!("{} must print one JSON object for each case", program.name))
    }

    pub fn check(&mut self, program: &Program, part: &Part, evidence: Evidence) -> Result<Ruling> {
        let files = match &program.code {
            Code::Builtin(Builtin::Checker(check)) => {
                let mut ruling = serde_json::from_value(check(serde_json::to_value(evidence)?))?;
                if let Ruling::Expect { transcript }
                | Ruling::Reject { transcript: Some(transcript), .. } = &mut ruling
                {
                    *transcript = Transcript::parse(transcript).reworded(&part.reword).to_string();
                }
                return Ok(ruling);
            }
            Code::Builtin(_) => bail!("{} is no checker", program.name),
            Code::Files(files) => files,
        };
        let [team, judge, expected] =
            ["teammessage", "judgemessage", "expected"].map(|it| format!("feedback/{it}.txt"));
        let supply = [
            ("feedback/evidence.json".into(), serde_json::to_vec(&evidence)?),
            ("case.in".into(), evidence.streams.0),
            ("case.ans".into(), Transcript::parse(&evidence.answer).output().into_bytes()),
        ];
        let script = Script {
            input: Input::Piped(evidence.streams.1.into_bytes()),
            args: ["case.in", "case.ans", "feedback/"]
                .map(String::from)
                .into_iter()
                .chain(part.checker_args.clone())
                .collect(),
            supply: supply.into(),
            writes: vec![team.clone(), judge.clone(), expected.clone()],
            ..Script::default()
        };
        let run = self.session(program, files, None)?.run(&script, Limits::GENEROUS)?;
        let said = |name: &String| {
            run.written.get(name).map(|it| text::lossy(it)).filter(|it| !it.trim().is_empty())
        };
        let message = said(&team).or(said(&judge)).map(|it| text::clip(it.trim(), 600));
        Ok(match run.ending {
            Ending::Exited(42) => Ruling::Accept,
            Ending::Exited(43) => Ruling::Reject {
                message: message.unwrap_or("The checker rejected this output.".into()),
                transcript: said(&expected),
            },
            Ending::Exited(44) => Ruling::Expect {
                transcript: said(&expected).with_context(|| {
                    format!("{} exited with 44, but wrote no {expected}", program.name)
                })?,
            },
            Ending::Exited(45) => Ruling::Undecided {
                message: message.unwrap_or("The checker left this to a person.".into()),
            },
            _ => return Err(broke(program, &run, 42)),
        })
    }
}

fn reference_limits(part: &Part) -> Limits {
    Limits { output: Limits::GENEROUS.output, ..part.limits }
}

fn broke(program: &Program, run: &Run, exit: i32) -> anyhow::Error {
    let failure = ending::failure(run, exit, Limits::GENEROUS, &program.name);
    anyhow!("{}", failure.map_or(String::new(), |it| it.message))
}

fn builtin_run(play: Reference, script: &Script) -> Run {
    let input = text::lossy(&script.input.bytes());
    let (lines, transcript) = (RefCell::new(input.lines()), RefCell::new(Transcript::default()));
    let read = || {
        let line = lines.borrow_mut().next().map(str::to_owned);
        if line.is_none() || matches!(script.input, Input::Typed(_)) {
            transcript.borrow_mut().push(line.clone().map_or(Segment::Starved, Segment::Typed));
        }
        line
    };
    let finished = play(
        &|text| transcript.borrow_mut().push(Segment::Printed(text.into())),
        &read,
        &script.wishes,
    );
    let ending = finished.map_or(Ending::OutOfInput, |()| Ending::Exited(0));
    Run {
        transcript: transcript.into_inner(),
        ending,
        granted: script.wishes.len(),
        ..Run::default()
    }
}
