//! Containment on Linux: Landlock for files, seccomp for the rest, and no capabilities.

mod files;
mod processes;
mod syscalls;

use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;
pub use processes::{members, unlinked_bytes, waiting};
use rustix::fs::MemfdFlags;
use rustix::process::{self, Resource, Signal};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::Confinement;
use crate::results::{Containment, Level};

pub const LOCALE: &str = "C.UTF-8";
pub const ADOPTS_ORPHANS: bool = true;
pub const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/etc/passwd",
    "/etc/group",
    "/etc/ssl/openssl.cnf",
];
pub const HOW_TO_CONTAIN: &str = "Use Linux 5.13 or later with `landlock` in the kernel's `lsm=` list. In a container, the runtime must allow the landlock and seccomp calls; gVisor does not.";

pub fn prepare_grader() {
    super::close_inherited_on_exec();
    // Without this, killed orphans are left to an init that may never reap them.
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

pub fn anonymous_file() -> io::Result<File> {
    rustix::fs::memfd_create("rubricate", MemfdFlags::CLOEXEC)
        .map(File::from)
        .or_else(|_| tempfile::tempfile())
}

pub struct Sandbox {
    /// The version of Landlock in use, or 0.
    landlock: i32,
    filters: Arc<Vec<seccompiler::BpfProgram>>,
}

impl Sandbox {
    pub fn new(wanted: bool) -> Result<Self> {
        let landlock = if wanted { files::version() } else { 0 };
        let filters =
            if wanted && syscalls::available() { syscalls::filters(landlock)? } else { Vec::new() };
        Ok(Self { landlock, filters: filters.into() })
    }

    pub fn containment(&self) -> Containment {
        let (landlock, seccomp) = (self.landlock > 0, !self.filters.is_empty());
        let enforced = [
            ("landlock", landlock),
            ("landlock-scopes", self.landlock >= files::SCOPES),
            ("seccomp", seccomp),
            ("limits", true),
        ];
        let level = match (landlock, seccomp) {
            (true, true) => Level::Full,
            (false, false) => Level::None,
            _ => Level::Partial,
        };
        Containment {
            level,
            enforced: enforced.iter().filter(|it| it.1).map(|it| it.0.into()).collect(),
        }
    }

    /// A step that fails in the child comes back as the error of `spawn`, never as a crash.
    pub fn command(&self, program: &Path, confinement: &Confinement) -> Result<Command> {
        let ruleset = (self.landlock > 0).then(|| files::ruleset(confinement)).transpose()?;
        let filters = Arc::clone(&self.filters);
        // The kernel counts all of the user's tasks, so this is only a backstop behind polling.
        let mut limits =
            vec![(Resource::Nproc, processes::tasks_on_machine() + confinement.processes + 2048)];
        limits.extend(confinement.memory.map(|most| (Resource::Data, most)));
        let first_steps = confinement.first_steps(limits);
        let contain = move || {
            first_steps()?;
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            process::set_child_subreaper(Some(process::getpid()))?;
            if ruleset.is_some() || !filters.is_empty() {
                thread::set_no_new_privs(true)?;
                let none = CapabilitySet::empty();
                thread::set_capabilities(
                    None,
                    CapabilitySets { effective: none, permitted: none, inheritable: none },
                )?;
            }
            ruleset.iter().try_for_each(files::enforce)?;
            filters.iter().try_for_each(|it| {
                seccompiler::apply_filter(it).map_err(|_| io::Error::last_os_error())
            })
        };
        let mut command = confinement.command(program);
        // SAFETY: `contain` only makes system calls on data that was prepared before the fork.
        unsafe { command.pre_exec(contain) };
        Ok(command)
    }
}
