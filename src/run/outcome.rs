//! What goes into a run, and what comes out.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::disk::{Files, MB};
use crate::transcript::Transcript;
use crate::transcript::repl::Call;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Time in which the program neither runs nor reads.
    pub idle: Duration,
    pub memory: u64,
    pub output: u64,
    pub disk: u64,
    pub processes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            idle: Duration::from_secs(10),
            memory: 512 * MB,
            output: 256 * 1024,
            disk: 32 * MB,
            processes: 64,
        }
    }
}

impl Limits {
    /// For compilers, and for the instructor's own tools.
    pub const GENEROUS: Self = Self {
        time: Duration::from_secs(60),
        idle: Duration::from_secs(10),
        memory: 2048 * MB,
        output: 64 * MB,
        disk: 256 * MB,
        processes: 256,
    };
}

#[derive(Clone, Debug)]
pub enum Input {
    /// Line by line, as the program asks, and echoed.
    Typed(Vec<String>),
    /// Whole, and not echoed.
    Piped(Vec<u8>),
}

impl Default for Input {
    fn default() -> Self {
        Self::Typed(Vec::new())
    }
}

impl Input {
    pub fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Typed(lines) => {
                lines.iter().flat_map(|line| line.bytes().chain([b'\n'])).collect()
            }
            Self::Piped(bytes) => bytes.clone(),
        }
    }
}

/// One run of a whole program.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub input: Input,
    pub args: Vec<String>,
    pub supply: Files,
    /// The files to collect afterwards.
    pub writes: Vec<String>,
    pub wishes: Vec<i64>,
    pub seed: u32,
    /// Record what the turtle draws.
    pub drawing: bool,
}

/// Calls that share one process.
#[derive(Clone, Default)]
pub struct CallScript {
    /// Each expression, with the lines to type while it runs.
    pub calls: Vec<(String, Vec<String>)>,
    /// Leave out the top-level statements that only call something, such as `main()`.
    pub unstarted: bool,
    pub supply: Files,
    pub wishes: Vec<i64>,
    pub seed: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub transcript: Transcript,
    /// For a [`CallScript`], each call that began. Only the last can be unfinished.
    pub calls: Vec<Call>,
    pub ending: Ending,
    pub cpu: Duration,
    pub elapsed: Duration,
    pub written: Files,
    pub strokes: Vec<Stroke>,
    /// How many wishes came true.
    pub granted: usize,
    /// The least and the greatest number of each draw that could be steered.
    pub draws: Vec<(i64, i64)>,
    /// Where it was when it crashed or its time ran out, the innermost frame last.
    pub frames: Vec<Frame>,
}

impl Run {
    /// The transcript, past the end of input if the program read to there and then ended well.
    pub fn as_read(&self, exit: i32) -> Transcript {
        let to_the_end =
            self.transcript.past_the_end().filter(|_| self.ending == Ending::Exited(exit));
        to_the_end.unwrap_or_else(|| self.transcript.plain())
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Raised {
        kind: String,
        message: String,
    },
    /// A function to call is not defined.
    Undefined(String),
    OutOfInput,
    OverLimit(Limit),
}

impl Default for Ending {
    fn default() -> Self {
        Self::Exited(0)
    }
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        status.signal().map_or_else(|| Self::Exited(status.code().unwrap_or(1)), Self::Signalled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Time,
    Waiting,
    Output,
    Memory,
    Disk,
    Processes,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub file: String,
    pub line: usize,
    pub function: String,
    /// It is in the graded file, and not in one that this imports.
    pub in_main: bool,
}

/// A line, a filled shape or a text that the turtle drew. `y` points up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stroke {
    pub points: Vec<[f64; 2]>,
    pub colour: Option<String>,
    pub fill: Option<String>,
    pub width: f64,
    pub text: Option<String>,
    pub size: Option<f64>,
    pub align: Option<String>,
    /// How many lines had been typed when it was drawn.
    pub from: usize,
    /// How many had been when it was erased or redrawn.
    pub until: Option<usize>,
}
