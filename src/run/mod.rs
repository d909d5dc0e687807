//! From a program and its input to a transcript: processes, containment, the Python host.

mod access;
mod command;
mod group;
mod interpreter;
mod marshal;
mod outcome;
pub mod platform;
mod python;
mod records;
mod scratch;
mod terminal;
mod toolchain;
mod workspace;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

pub use access::find_on_path;
pub use interpreter::{Interpreter, Interpreters};
pub use outcome::{CallScript, Ending, Frame, Input, Limit, Limits, Run, Script, Stroke};
pub use workspace::{Interrupted, Workspace};

use crate::disk::{Files, MB};
use crate::results::Containment;
use access::Access;
use scratch::Scratch;
use toolchain::Toolchain;

/// Bytes of endless output that are worth judging and showing.
const ENOUGH_OF_A_FLOOD: usize = 16 * 1024;

#[derive(Clone, PartialEq)]
pub enum Language {
    Python,
    Command { build: Option<String>, run: String },
}

impl Language {
    /// How a file is usually built and run, judging by its name.
    pub fn of(file: &str) -> Self {
        let command = |build: Option<&str>, run: &str| Self::Command {
            build: build.map(Into::into),
            run: run.into(),
        };
        match file.rsplit_once('.').unwrap_or((file, "")) {
            (_, "py") => Self::Python,
            (_, "c") => command(Some("gcc -O2 -o program {file} -lm"), "./program"),
            (_, "cc" | "cpp" | "cxx") => command(Some("g++ -O2 -o program {file}"), "./program"),
            (class, "java") => {
                command(Some("javac {file}"), &format!("java {}", command::quote(class)))
            }
            (_, "js" | "mjs") => command(None, "node {file}"),
            (_, "sh") => command(None, "sh {file}"),
            _ => command(None, "./{file}"),
        }
    }
}

/// A program's files, and the one among them that is the program.
#[derive(Clone)]
pub struct Source {
    pub main: String,
    pub files: Files,
    /// The instructor's, so it does not run as the user that submissions run as.
    pub trusted: bool,
}

#[derive(Clone, Copy)]
pub struct User {
    pub uid: u32,
    pub gid: u32,
}

#[derive(Default)]
pub struct Options {
    pub python: Option<PathBuf>,
    pub python2: Option<PathBuf>,
    pub no_sandbox: bool,
    /// Readable, besides the system and the interpreter.
    pub allow_read: Vec<PathBuf>,
    /// Never readable, wherever they are.
    pub protect: Vec<PathBuf>,
    /// Whom programs run as, for a grader that is root.
    pub user: Option<User>,
}

pub struct Runner {
    pub pythons: Interpreters,
    sandbox: platform::Sandbox,
    access: Access,
    user: Option<User>,
    pub workspace: Workspace,
}

/// Why a program could not be started, by its own fault.
pub enum Unbuilt {
    Syntax(Box<Run>),
    Compiler { ending: Ending, output: String },
}

/// A program that is built and ready to run cases.
pub enum Session<'r> {
    Python(python::Host<'r>),
    Command(command::Built<'r>),
}

impl Runner {
    pub fn new(options: Options) -> Result<Self> {
        platform::prepare_grader();
        let workspace = Workspace::new()?;
        let pythons = Interpreters::new(&options, &workspace)?;
        let access = Access::new(&options, workspace.root());
        let sandbox = platform::Sandbox::new(!options.no_sandbox)?;
        Ok(Self { pythons, sandbox, access, user: options.user, workspace })
    }

    pub fn containment(&self) -> Containment {
        self.sandbox.containment()
    }

    pub fn start_python<'r>(
        &'r self,
        python: &'r Interpreter,
        source: &Source,
        limits: Limits,
    ) -> Result<Result<Session<'r>, Unbuilt>> {
        Ok(python::Host::start(self, python, source, limits)?.map(Session::Python))
    }

    /// Python runs under the first of `versions` that is installed.
    pub fn start(
        &self,
        language: &Language,
        versions: &[u8],
        source: &Source,
        limits: Limits,
    ) -> Result<Result<Session<'_>, Unbuilt>> {
        match language {
            Language::Python => self.start_python(self.pythons.first_of(versions)?, source, limits),
            Language::Command { build, run } => {
                Ok(command::Built::start(self, build.as_deref(), run, source)?
                    .map(Session::Command))
            }
        }
    }

    fn scratch(&self, source: &Source) -> Result<Scratch> {
        Scratch::new(
            self.workspace.folder()?,
            source.files.clone(),
            self.user.filter(|_| !source.trusted),
        )
    }

    /// A command that starts in `scratch`, with a clean environment, as the leader of a group
    /// that can read only the system and `toolchain`.
    fn contained(
        &self,
        program: &Path,
        scratch: &Scratch,
        toolchain: &Toolchain,
        limits: Limits,
    ) -> Result<Command> {
        let mut reads = self.access.readable(&toolchain.reads);
        reads.push(self.pythons.host_folder().into());
        let confinement = platform::Confinement {
            reads,
            scratch: scratch.path(),
            // Output goes to a file too, with room for the records of calls and drawings.
            largest_file: limits.disk.max(limits.output + python::RECORDS_ROOM) + MB,
            memory: toolchain.bears_memory_limit.then_some(limits.memory),
            processes: limits.processes,
            user: scratch.owner,
        };
        let mut command = self.sandbox.command(program, &confinement)?;
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from);
        command
            .current_dir(scratch.path())
            .env_clear()
            .env("PATH", std::env::join_paths(toolchain.path.iter().chain(&system))?)
            .envs(["HOME", "TMPDIR"].map(|name| (name, scratch.path())))
            .envs([("LANG", platform::LOCALE), ("TERM", "dumb"), ("PYTHONHASHSEED", "0")])
            .envs([("PYTHONIOENCODING", "utf-8"), ("PYTHONDONTWRITEBYTECODE", "1")])
            .envs([("OPENBLAS_NUM_THREADS", "1"), ("MPLBACKEND", "Agg")]);
        Ok(command)
    }
}

impl Session<'_> {
    pub fn run(&mut self, script: &Script, limits: Limits) -> Result<Run> {
        let scratch = match self {
            Self::Python(host) => &mut host.scratch,
            Self::Command(built) => &mut built.scratch,
        };
        scratch.reset(&script.supply, &script.writes)?;
        let (mut run, scratch) = match self {
            Self::Python(host) => (host.run(script, limits)?, &host.scratch),
            Self::Command(built) => (built.run(script, limits)?, &built.scratch),
        };
        let read = |name: &String| Some((name.clone(), scratch.read(name, limits.disk)?));
        run.written = script.writes.iter().filter_map(read).collect();
        if run.ending == Ending::OverLimit(Limit::Output) {
            run.transcript = run.transcript.beginning(ENOUGH_OF_A_FLOOD);
        }
        Ok(run)
    }

    pub fn call(&mut self, script: &CallScript, limits: Limits) -> Result<Run> {
        match self {
            Self::Python(host) => host.call(script, limits),
            Self::Command(_) => bail!("only Python functions can be called"),
        }
    }
}
