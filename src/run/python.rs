//! The grader's end of the Python host, which `host/serve.py` is the other end of.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::group::{self, Group, LOOK_EVERY, Watch};
use super::scratch::Scratch;
use super::{
    CallScript, Ending, Input, Interpreter, Limit, Limits, Run, Runner, Script, Source, Unbuilt,
};
use super::{marshal, platform, records};
use crate::disk::{Files, MB};
use crate::text;
use crate::transcript::repl::{self, Call};

/// The most that the records of calls or of a drawing add to the limit of output.
pub const RECORDS_ROOM: u64 = 24 * MB;
const ROOM_PER_CALL: u64 = 1024;
const TIME_PER_CALL: Duration = Duration::from_micros(250);

pub struct Host<'r> {
    /// Started again after a case that had to be killed. It is dropped before its folder.
    process: Option<Process<'r>>,
    runner: &'r Runner,
    python: &'r Interpreter,
    main: String,
    limits: Limits,
    input: File,
    output: File,
    pub(super) scratch: Scratch,
}

struct Process<'r> {
    group: Group<'r>,
    control: UnixStream,
    heard: Vec<u8>,
}

impl Process<'_> {
    /// A host that has died shows in the reply, so a failure to write is none.
    fn send(&mut self, request: &Value, python: &Interpreter) {
        let mut body = Vec::new();
        marshal::encode(request, python.version[0] == 2, &mut body);
        let _ = self.control.write_all(&[format!("{:010}", body.len()).as_bytes(), &body].concat());
    }

    /// The host's next line, or how it ended instead.
    fn reply(&mut self, watch: &mut Watch, output: &File) -> Result<Result<String, Ending>> {
        loop {
            if let Some(end) = self.heard.iter().position(|byte| *byte == b'\n') {
                let line: Vec<u8> = self.heard.drain(..=end).collect();
                return Ok(Ok(text::lossy(&line).trim().into()));
            }
            if group::readable(&self.control, LOOK_EVERY) {
                let mut buffer = [0; 1024];
                match self.control.read(&mut buffer) {
                    Ok(0) | Err(_) => return Ok(Err(self.group.end()?.into())),
                    Ok(size) => self.heard.extend(&buffer[..size]),
                }
            } else if let Some(limit) = watch.look(&self.group, output.metadata()?.len())? {
                return Ok(Err(Ending::OverLimit(limit)));
            }
        }
    }
}

impl<'r> Host<'r> {
    pub(super) fn start(
        runner: &'r Runner,
        python: &'r Interpreter,
        source: &Source,
        limits: Limits,
    ) -> Result<Result<Self, Unbuilt>> {
        let mut host = Self {
            process: None,
            runner,
            python,
            main: source.main.clone(),
            limits,
            input: platform::anonymous_file()?,
            output: platform::anonymous_file()?,
            scratch: runner.scratch(source)?,
        };
        Ok(match host.spawn()? {
            Ok(process) => {
                host.process = Some(process);
                Ok(host)
            }
            Err(ending) => Err(Unbuilt::Syntax(host.collect(ending, limits.output)?.into())),
        })
    }

    fn spawn(&self) -> Result<Result<Process<'r>, Ending>> {
        let (control, theirs) = UnixStream::pair()?;
        control.set_write_timeout(Some(Duration::from_secs(30)))?;
        let mut command = self.runner.contained(
            &self.python.executable,
            &self.scratch,
            &self.python.toolchain(),
            self.limits,
        )?;
        let script =
            "import sys; sys.path[0] = sys.argv[1]; from rubricate_host import serve; serve.main()";
        // Otherwise every fork would look up the same symbols again.
        command.env("LD_BIND_NOW", "1");
        command.args(["-S", "-c", script]).arg(self.runner.pythons.host_folder());
        command
            .stdin(self.input.try_clone()?)
            .stdout(self.output.try_clone()?)
            .stderr(OwnedFd::from(theirs));
        let group = Group::spawn(command, &self.runner.workspace)?;
        let mut process = Process { group, control, heard: Vec::new() };
        process.send(&json!({"main": self.main, "path": self.python.path}), self.python);

        let nothing = Files::new();
        let limits = Limits { time: Duration::from_secs(10), ..Limits::GENEROUS };
        let mut watch = Watch::new(limits, &self.scratch, &nothing);
        let mut complaint = String::new();
        loop {
            match process.reply(&mut watch, &self.output)? {
                Ok(line) if line == "started" => break,
                Ok(line) => complaint = line,
                Err(ending) => bail!(
                    "{} did not start ({ending:?}): {complaint}; see `rubricate doctor`",
                    self.python
                ),
            }
        }
        Ok(process.reply(&mut watch, &self.output)?.map(|_| process))
    }

    pub(super) fn run(&mut self, script: &Script, limits: Limits) -> Result<Run> {
        let lines = match &script.input {
            Input::Typed(lines) => Some(lines),
            Input::Piped(bytes) => {
                self.input.write_all_at(bytes, 0)?;
                self.input.set_len(bytes.len() as u64)?;
                self.input.rewind()?;
                None
            }
        };
        let request = json!({
            "lines": lines, "args": script.args, "seed": script.seed, "wishes": script.wishes,
            "drawing": script.drawing, "writes": !script.writes.is_empty(), "calls": null,
            "seconds": limits.time.as_secs_f64(),
        });
        let output = limits.output + if script.drawing { 4 * MB } else { 0 };
        self.serve(&request, &script.supply, Limits { output, ..limits })
    }

    pub(super) fn call(&mut self, script: &CallScript, limits: Limits) -> Result<Run> {
        let count = script.calls.len() as u32;
        let seconds = limits.time + TIME_PER_CALL * count;
        let patience = limits.time / 4;
        let mut request = json!({
            "lines": [], "args": [], "seed": script.seed, "wishes": script.wishes, "as_main": false,
            "seconds": seconds.as_secs_f64(), "patience": patience.as_secs_f64(),
            "unstarted": script.unstarted,
        });
        request["calls"] = script
            .calls
            .iter()
            .map(|(expression, lines)| call_request(expression, lines))
            .collect();
        let limits = Limits {
            time: seconds + 2 * patience + Duration::from_secs(1),
            output: limits.output + RECORDS_ROOM.min(ROOM_PER_CALL * u64::from(count)),
            ..limits
        };
        self.scratch.reset(&script.supply, &[])?;
        let mut run = self.serve(&request, &script.supply, limits)?;
        if matches!(&run.ending, Ending::Raised { kind, .. } if kind == "NameError") {
            // What it needs may be set up under `if __name__ == "__main__"`.
            request["as_main"] = true.into();
            self.scratch.reset(&script.supply, &[])?;
            run = self.serve(&request, &script.supply, limits)?;
        }
        run.calls.push(Call { transcript: run.transcript.clone(), ..Call::default() });
        run.calls.truncate(script.calls.len());
        for (call, (expression, _)) in run.calls.iter_mut().zip(&script.calls) {
            call.expression.clone_from(expression);
        }
        Ok(run)
    }

    fn serve(&mut self, request: &Value, supplied: &Files, limits: Limits) -> Result<Run> {
        self.runner.workspace.check_interrupt()?;
        let mut process = match self.process.take() {
            Some(process) => process,
            None => self.spawn()?.ok().context("the program no longer compiles")?,
        };
        process.send(request, self.python);
        // The program's own timer rings first, and tells where it was.
        let backstop =
            Limits { time: limits.time.mul_f64(1.05) + Duration::from_millis(200), ..limits };
        let mut watch = Watch::new(backstop, &self.scratch, supplied);
        watch.hosted = true;
        let (ending, cpu) = match process.reply(&mut watch, &self.output)? {
            Ok(line) => {
                let numbers: Vec<u64> = line.split(' ').flat_map(str::parse).collect();
                let [status, microseconds, has_children] = numbers[..] else {
                    bail!("the Python host failed: {line}")
                };
                let mut leftovers = Vec::new();
                if has_children != 0 || !platform::ADOPTS_ORPHANS {
                    leftovers = platform::members(process.group.id());
                    leftovers.retain(|it| it.id != process.group.id());
                }
                if has_children == 0 && leftovers.is_empty() {
                    self.process = Some(process);
                } else {
                    drop(process);
                }
                let limit = watch.last_look(self.output.metadata()?.len(), &leftovers);
                let ending =
                    limit.map_or(ExitStatus::from_raw(status as i32).into(), Ending::OverLimit);
                (ending, Duration::from_micros(microseconds))
            }
            Err(ending) => {
                drop(process);
                (ending, watch.cpu)
            }
        };
        let elapsed = watch.elapsed();
        let mut run = Run { cpu, elapsed, ..self.collect(ending, limits.output)? };
        if cpu > backstop.time && !matches!(run.ending, Ending::OverLimit(_)) {
            run.ending = Ending::OverLimit(Limit::Time);
        }
        if request["lines"].is_null() {
            self.input.set_len(0)?;
        }
        Ok(run)
    }

    /// Takes what has been written since the last time.
    fn collect(&mut self, ending: Ending, most: u64) -> Result<Run> {
        let mut bytes = vec![0; self.output.metadata()?.len().min(most) as usize];
        self.output.read_exact_at(&mut bytes, 0)?;
        self.output.set_len(0)?;
        self.output.rewind()?;
        let stream = text::lossy(&bytes).replace(&*self.scratch.path().to_string_lossy(), ".");
        Ok(records::read(&stream, &self.main, ending))
    }
}

/// Compiling thousands of expressions would take longer than calling them, so arguments that
/// mean the same in JSON as in Python are sent as values.
fn call_request(expression: &str, lines: &[String]) -> Value {
    fn plain(value: &Value) -> bool {
        value.is_i64()
            || value.is_string()
            || value.as_array().is_some_and(|items| items.iter().all(plain))
    }
    let name = repl::function_of(expression);
    let arguments =
        expression.strip_prefix(name).and_then(|rest| rest.strip_prefix('(')?.strip_suffix(')'));
    let arguments = arguments.filter(|it| !name.is_empty() && !it.contains('\\'));
    let values =
        arguments.and_then(|it| serde_json::from_str(&format!("[{it}]")).ok()).filter(plain);
    Value::Array(vec![name.into(), values.unwrap_or_else(|| expression.into()), lines.into()])
}
