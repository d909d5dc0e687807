//! Programs in any language: built once with one shell command, and run with another.

use std::fs::File;
use std::io::{Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};

use super::group::{Group, LOOK_EVERY, Watch};
use super::platform;
use super::scratch::Scratch;
use super::terminal::Terminal;
use super::{Ending, Input, Limit, Limits, Run, Runner, Script, Source, Toolchain, Unbuilt};
use crate::disk::MB;
use crate::text;
use crate::transcript::{Segment, Transcript};

/// The shell's exit status for a command that it cannot find.
const NOT_FOUND: i32 = 127;
/// The JVM would size its heap and threads by the whole machine, and write to /tmp.
const JAVA_OPTIONS: &str = "-XX:+UseSerialGC -XX:ActiveProcessorCount=1 -XX:-UsePerfData -XX:TieredStopAtLevel=1 -XX:MaxRAMPercentage=60 -Djava.io.tmpdir=.";

pub struct Built<'r> {
    runner: &'r Runner,
    run: String,
    toolchain: Toolchain,
    pub(super) scratch: Scratch,
}

pub fn quote(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

impl<'r> Built<'r> {
    pub(super) fn start(
        runner: &'r Runner,
        build: Option<&str>,
        run: &str,
        source: &Source,
    ) -> Result<Result<Self, Unbuilt>> {
        // A name that starts with a dash would be read as an option.
        let file = quote(&format!(
            "{}{}",
            if source.main.starts_with('-') { "./" } else { "" },
            source.main
        ));
        let toolchain = Toolchain::of(runner, build.into_iter().chain([run]))?;
        let mut built = Self {
            runner,
            run: run.trim().replace("{file}", &file),
            toolchain,
            scratch: runner.scratch(source)?,
        };
        if let Some(build) = build {
            let script = Script { input: Input::Piped(Vec::new()), ..Script::default() };
            let limits = Limits { output: MB, time: Duration::from_secs(30), ..Limits::GENEROUS };
            let run = built.execute(&build.replace("{file}", &file), &script, limits)?;
            let output = run.transcript.output() + &run.transcript.asides();
            match run.ending {
                Ending::Exited(0) => built.scratch.keep()?,
                Ending::Exited(NOT_FOUND) => bail!(
                    "`{build}` needs a program that is not installed: {}",
                    text::clip(output.trim(), 300)
                ),
                ending => return Ok(Err(Unbuilt::Compiler { ending, output })),
            }
        }
        Ok(Ok(built))
    }

    pub(super) fn run(&self, script: &Script, limits: Limits) -> Result<Run> {
        let args: String = script.args.iter().map(|arg| format!(" {}", quote(arg))).collect();
        // Without a shell left around it, a program's signal is seen as a signal.
        let simple = !self.run.contains([';', '&', '|', '\n', '(', '=']);
        self.execute(
            &format!("{}{}{args}", if simple { "exec " } else { "" }, self.run),
            script,
            limits,
        )
    }

    fn execute(&self, line: &str, script: &Script, limits: Limits) -> Result<Run> {
        let mut command =
            self.runner.contained(Path::new("/bin/sh"), &self.scratch, &self.toolchain, limits)?;
        command.args(["-c", line]);
        command.env("JAVA_TOOL_OPTIONS", format!("{JAVA_OPTIONS} -XX:MaxRAM={}", limits.memory));
        let mut errors = Tail::new()?;
        command.stderr(errors.file.try_clone()?);
        let mut streams = Streams::connect(&mut command, &script.input)?;
        let mut group = Group::spawn(command, &self.runner.workspace)?;
        let mut watch = Watch::new(limits, &self.scratch, &script.supply);
        let mut capture = Capture {
            transcript: Transcript::default(),
            unfinished: Vec::new(),
            size: 0,
            most: limits.output,
        };

        let mut pause = Duration::from_micros(100);
        let stopped = loop {
            let ended = group.has_ended();
            let waiting = !ended && streams.is_awaited(&group, &watch);
            capture.print(&streams.drain(capture.room())?);
            capture.aside(&errors.drain(capture.room())?, self.scratch.path());
            if ended || capture.size > limits.output {
                break watch
                    .last_look(capture.size, &platform::members(group.id()))
                    .map(Ending::OverLimit);
            }
            if let (true, Streams::Terminal(terminal)) = (waiting, &mut streams) {
                let Some(segment) = terminal.answer()? else { break Some(Ending::OutOfInput) };
                capture.transcript.push(segment);
                (watch.idle, pause) = (Duration::ZERO, Duration::from_micros(100));
            }
            if let Some(limit) = watch.look(&group, capture.size)? {
                break Some(Ending::OverLimit(limit));
            }
            streams.wait(pause);
            pause = (pause * 3 / 2).min(LOOK_EVERY);
        };
        let status = group.end()?;
        capture.transcript.push(Segment::Printed(text::lossy(&capture.unfinished)));
        let ending = stopped.unwrap_or_else(|| status.into());
        let exhausted = ["OutOfMemoryError", "heap out of memory", "std::bad_alloc"];
        let ending = match ending {
            Ending::Exited(1..) | Ending::Signalled(_)
                if exhausted.iter().any(|it| capture.transcript.asides().contains(it)) =>
            {
                Ending::OverLimit(Limit::Memory)
            }
            ending => ending,
        };
        Ok(Run {
            transcript: capture.transcript,
            ending,
            cpu: watch.cpu,
            elapsed: watch.elapsed(),
            ..Run::default()
        })
    }
}

enum Streams<'s> {
    Terminal(Terminal<'s>),
    Piped(Tail),
}

impl<'s> Streams<'s> {
    fn connect(command: &mut Command, input: &'s Input) -> Result<Self> {
        match input {
            Input::Typed(lines) => Ok(Self::Terminal(Terminal::connect(command, lines)?)),
            Input::Piped(bytes) => {
                let (mut input, output) = (platform::anonymous_file()?, Tail::new()?);
                input.write_all(bytes)?;
                input.rewind()?;
                command.stdin(input).stdout(output.file.try_clone()?);
                Ok(Self::Piped(output))
            }
        }
    }

    fn is_awaited(&self, group: &Group, watch: &Watch) -> bool {
        matches!(self, Self::Terminal(terminal) if terminal.is_awaited(group, watch))
    }

    fn drain(&mut self, most: u64) -> Result<Vec<u8>> {
        match self {
            Self::Terminal(terminal) => Ok(terminal.drain(most)),
            Self::Piped(output) => output.drain(most),
        }
    }

    fn wait(&self, pause: Duration) {
        match self {
            Self::Terminal(terminal) => terminal.wait(pause),
            Self::Piped(_) => std::thread::sleep(pause),
        }
    }
}

/// A file that a program writes to. Unlike a pipe, it never makes the grader wait.
struct Tail {
    file: File,
    taken: u64,
}

impl Tail {
    fn new() -> Result<Self> {
        Ok(Self { file: platform::anonymous_file()?, taken: 0 })
    }

    fn drain(&mut self, most: u64) -> Result<Vec<u8>> {
        let mut bytes =
            vec![0; self.file.metadata()?.len().saturating_sub(self.taken).min(most) as usize];
        let size = self.file.read_at(&mut bytes, self.taken)?;
        bytes.truncate(size);
        self.taken += size as u64;
        Ok(bytes)
    }
}

struct Capture {
    transcript: Transcript,
    /// The start of a character whose end has not come yet.
    unfinished: Vec<u8>,
    size: u64,
    most: u64,
}

impl Capture {
    fn room(&self) -> u64 {
        (self.most + 1).saturating_sub(self.size)
    }

    fn print(&mut self, bytes: &[u8]) {
        self.size += bytes.len() as u64;
        self.unfinished.extend(bytes);
        let broken = self.unfinished.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
        let whole: Vec<u8> = self.unfinished.drain(..self.unfinished.len() - broken).collect();
        self.transcript.push(Segment::Printed(text::lossy(&whole)));
    }

    fn aside(&mut self, bytes: &[u8], scratch: &Path) {
        self.size += bytes.len() as u64;
        let text = text::lossy(bytes).replace(&format!("{}/", scratch.display()), "");
        let own = text
            .split_inclusive('\n')
            .filter(|line| !line.starts_with("Picked up JAVA_TOOL_OPTIONS"));
        self.transcript.push(Segment::Aside(own.collect()));
    }
}
