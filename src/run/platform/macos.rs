//! Containment on macOS, by `sandbox-exec`.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::mem::{self, MaybeUninit};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use super::{Confinement, Process, Waiting};
use crate::results::{Containment, Level};

pub const LOCALE: &str = "en_US.UTF-8";
pub const ADOPTS_ORPHANS: bool = false;
pub const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/System/Library",
    "/System/Cryptexes",
    "/System/Volumes/Preboot/Cryptexes",
    "/Library/Apple",
    "/Library/Developer",
    "/Library/Frameworks",
    "/Library/Java",
    "/Applications/Xcode.app",
    "/opt/homebrew/Cellar",
    "/opt/homebrew/lib",
    "/opt/homebrew/include",
    "/private/var/db/timezone",
    "/private/var/select",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];
pub const HOW_TO_CONTAIN: &str =
    "/usr/bin/sandbox-exec must work, which it does not inside another sandbox.";
const SANDBOX_EXEC: &str = "/usr/bin/sandbox-exec";

pub fn prepare_grader() {
    super::close_inherited_on_exec();
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub struct Sandbox {
    on: bool,
}

impl Sandbox {
    /// `sandbox-exec` reports its own failure as an exit status, which would look like a crash.
    /// So the profile is tried once on a program that cannot fail.
    pub fn new(wanted: bool) -> Result<Self> {
        let trial = Confinement {
            reads: SYSTEM.iter().map(Into::into).collect(),
            scratch: Path::new("/private/var/empty"),
            largest_file: 0,
            memory: None,
            processes: 1,
            user: None,
        };
        let works = || {
            Self { on: true }
                .command(Path::new("/usr/bin/true"), &trial)
                .is_ok_and(|mut it| it.output().is_ok_and(|it| it.status.success()))
        };
        Ok(Self { on: wanted && works() })
    }

    pub fn containment(&self) -> Containment {
        let enforced = self.on.then_some("sandbox-exec").into_iter().chain(["limits"]);
        Containment {
            level: if self.on { Level::Full } else { Level::None },
            enforced: enforced.map(Into::into).collect(),
        }
    }

    pub fn command(&self, program: &Path, confinement: &Confinement) -> Result<Command> {
        let mut command =
            confinement.command(if self.on { Path::new(SANDBOX_EXEC) } else { program });
        if self.on {
            // Paths go in as parameters, so that none needs quoting.
            let mut define = |name: &str, path: &Path| {
                command.arg("-D").arg(OsString::from_iter([
                    name.as_ref(),
                    "=".as_ref(),
                    path.as_os_str(),
                ]));
            };
            let mut profile = include_str!("macos.sb").to_owned();
            define("SCRATCH", confinement.scratch);
            for (index, path) in confinement.reads.iter().enumerate() {
                define(&format!("READ{index}"), path);
                profile += &format!(
                    "(allow file-read* file-map-executable (subpath (param \"READ{index}\")))\n"
                );
            }
            command.args(["-p", &profile]).arg(program);
        }
        // SAFETY: the steps only make system calls on data that was prepared before the fork.
        unsafe { command.pre_exec(confinement.first_steps(Vec::new())) };
        Ok(command)
    }
}

pub fn members(group: i32) -> Vec<Process> {
    let mut ids = [0i32; 4096];
    // SAFETY: the buffer is as long as we say.
    unsafe {
        libc::proc_listpgrppids(group, ids.as_mut_ptr().cast(), mem::size_of_val(&ids) as i32)
    };
    ids.into_iter().take_while(|id| *id != 0).filter_map(describe).collect()
}

fn describe(id: i32) -> Option<Process> {
    let mut task = MaybeUninit::<libc::proc_taskinfo>::uninit();
    let size = mem::size_of_val(&task) as i32;
    // SAFETY: the buffer is as long as we say, and is read only if the kernel filled all of it.
    let task = unsafe {
        (libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, task.as_mut_ptr().cast(), size) == size)
            .then(|| task.assume_init())?
    };
    // Times are in Mach ticks: a nanosecond on Intel, and 125/3 of one on Apple silicon.
    let ticks = task.pti_total_user + task.pti_total_system;
    Some(Process {
        id,
        cpu: Duration::from_nanos(if cfg!(target_arch = "aarch64") {
            ticks * 125 / 3
        } else {
            ticks
        }),
        memory: task.pti_resident_size,
        threads: task.pti_threadnum as u64,
        runnable: task.pti_numrunning > 0,
    })
}

pub fn unlinked_bytes(_id: i32) -> u64 {
    0
}

pub fn waiting(_group: i32, _device: u64) -> Waiting {
    Waiting::Unknown
}
