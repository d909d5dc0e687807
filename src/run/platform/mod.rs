//! Everything that differs between operating systems. Each one supplies the same few names.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("rubricate runs on Linux and macOS; on Windows, use WSL2");

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(target_os = "macos")]
pub use macos::*;
use rustix::process::{Resource, Rlimit};

use super::User;
use super::access::children;

const MOST_OPEN_FILES: u64 = 256;

/// What one process group is held to.
#[cfg_attr(target_os = "macos", expect(dead_code, reason = "macOS polls memory and processes"))]
pub struct Confinement<'a> {
    pub reads: Vec<PathBuf>,
    pub scratch: &'a Path,
    pub largest_file: u64,
    pub memory: Option<u64>,
    pub processes: u64,
    pub user: Option<User>,
}

pub struct Process {
    pub id: i32,
    /// Its own, and that of the children it has waited for.
    pub cpu: Duration,
    pub memory: u64,
    pub threads: u64,
    pub runnable: bool,
}

#[cfg_attr(target_os = "macos", expect(dead_code, reason = "macOS cannot tell"))]
pub enum Waiting {
    ForInput,
    No,
    /// This system does not say.
    Unknown,
}

/// Keeps descriptors that the grader inherited from reaching a submission.
fn close_inherited_on_exec() {
    for path in children(Path::new("/dev/fd")) {
        if let Some(descriptor @ 3..) = path.file_name().and_then(|it| it.to_str()?.parse().ok()) {
            // SAFETY: this only sets a flag, and fails harmlessly on a closed descriptor.
            unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
}

impl Confinement<'_> {
    /// What a child does first on every system. It allocates nothing, so it may follow a fork.
    fn first_steps(&self, more: Vec<(Resource, u64)>) -> impl Fn() -> io::Result<()> + use<> {
        let mut limits = vec![
            (Resource::Core, 0),
            (Resource::Fsize, self.largest_file),
            (Resource::Nofile, MOST_OPEN_FILES),
        ];
        limits.extend(more);
        move || {
            rustix::process::setsid()?;
            for (resource, most) in &limits {
                let most = Some(
                    rustix::process::getrlimit(*resource).maximum.map_or(*most, |it| it.min(*most)),
                );
                rustix::process::setrlimit(*resource, Rlimit { current: most, maximum: most })?;
            }
            Ok(())
        }
    }

    fn command(&self, program: &Path) -> std::process::Command {
        use std::os::unix::process::CommandExt;
        let mut command = std::process::Command::new(program);
        if let Some(user) = self.user {
            command.uid(user.uid).gid(user.gid);
        }
        command
    }
}
