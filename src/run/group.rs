//! A contained process with all that it starts, and watching it against its limits.

use std::os::fd::AsFd;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};

use super::platform;
use super::scratch::{FORKING, Scratch};
use super::workspace::Workspace;
use super::{Limit, Limits};
use crate::disk::Files;

/// How often a running program is measured. Most cases are over before the first look.
pub const LOOK_EVERY: Duration = Duration::from_millis(10);

pub struct Group<'w> {
    leader: Child,
    workspace: &'w Workspace,
    status: Option<ExitStatus>,
}

impl<'w> Group<'w> {
    /// `command` comes from [`super::Runner::contained`], which makes it lead a group.
    pub fn spawn(mut command: Command, workspace: &'w Workspace) -> Result<Self> {
        let _forking = FORKING.read();
        let leader = command.spawn().with_context(|| {
            format!(
                "cannot start {} contained; see `rubricate doctor`",
                command.get_program().display()
            )
        })?;
        workspace.note_group(leader.id() as i32, true);
        Ok(Self { leader, workspace, status: None })
    }

    pub fn id(&self) -> i32 {
        self.leader.id() as i32
    }

    /// Leaves the leader unreaped, so that its id cannot pass to another process.
    pub fn has_ended(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(
            rustix::process::waitid(WaitId::Pid(Pid::from_child(&self.leader)), options),
            Ok(None)
        )
    }

    /// Kills what is left, and tells how the leader ended.
    pub fn end(&mut self) -> Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        let id = Pid::from_child(&self.leader);
        // It fails only if all have ended already.
        let _ = rustix::process::kill_process_group(id, Signal::KILL);
        self.workspace.note_group(self.id(), false);
        let status = *self.status.insert(self.leader.wait()?);
        // Orphans come to the grader. Waiting for them means that none still writes.
        while matches!(
            rustix::process::waitpgid(id, rustix::process::WaitOptions::empty()),
            Ok(_) | Err(rustix::io::Errno::INTR)
        ) {}
        Ok(status)
    }
}

impl Drop for Group<'_> {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

/// Waits at most `timeout` for something to read, or for the other end to close.
pub fn readable(descriptor: impl AsFd, timeout: Duration) -> bool {
    let timeout = Timespec { tv_sec: timeout.as_secs() as _, tv_nsec: timeout.subsec_nanos() as _ };
    let mut descriptors = [PollFd::new(&descriptor, PollFlags::IN)];
    rustix::event::poll(&mut descriptors, Some(&timeout)).is_ok_and(|ready| ready > 0)
}

pub struct Watch<'a> {
    limits: Limits,
    scratch: &'a Scratch,
    supplied: &'a Files,
    /// The leader is the Python host, whose use is not the program's.
    pub hosted: bool,
    started: Instant,
    looked: Instant,
    /// Time in which it neither ran nor wanted to, since it last took input.
    pub idle: Duration,
    pub cpu: Duration,
}

impl<'a> Watch<'a> {
    pub fn new(limits: Limits, scratch: &'a Scratch, supplied: &'a Files) -> Self {
        let now = Instant::now();
        let (idle, cpu) = Default::default();
        Self { limits, scratch, supplied, hosted: false, started: now, looked: now, idle, cpu }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The limit that the group has passed, if it is time to look and it has.
    pub fn look(&mut self, group: &Group, output: u64) -> Result<Option<Limit>> {
        group.workspace.check_interrupt()?;
        let since = self.looked.elapsed();
        if since < LOOK_EVERY {
            return Ok(None);
        }
        self.looked = Instant::now();
        let mut all = platform::members(group.id());
        let busy = all.iter().any(|process| process.runnable);
        all.retain(|process| !self.hosted || process.id != group.id());
        let cpu = all.iter().map(|process| process.cpu).sum();
        if !busy && cpu <= self.cpu {
            // A longer gap means that the grader itself was held up.
            self.idle += since.min(10 * LOOK_EVERY);
        }
        self.cpu = self.cpu.max(cpu);
        let unlinked =
            all.iter().map(|process| platform::unlinked_bytes(process.id)).max().unwrap_or(0);
        let limits = &self.limits;
        let backstop = limits.time * 50 + Duration::from_secs(120);
        let checks = [
            (Limit::Output, output > limits.output),
            (
                Limit::Processes,
                all.iter().map(|process| process.threads).sum::<u64>() > limits.processes,
            ),
            (Limit::Memory, all.iter().map(|process| process.memory).sum::<u64>() > limits.memory),
            (Limit::Disk, self.over_disk(unlinked)),
            (Limit::Time, self.cpu > limits.time),
            (Limit::Waiting, self.idle > limits.idle || self.elapsed() > backstop),
        ];
        Ok(checks.into_iter().find(|(_, over)| *over).map(|(limit, _)| limit))
    }

    /// The limit that a program passed before it ended by itself.
    pub fn last_look(&self, output: u64, leftovers: &[platform::Process]) -> Option<Limit> {
        let checks = [
            (Limit::Output, output > self.limits.output),
            (Limit::Processes, leftovers.len() as u64 > self.limits.processes),
            (Limit::Disk, self.over_disk(0)),
        ];
        checks.into_iter().find(|(_, over)| *over).map(|(limit, _)| limit)
    }

    fn over_disk(&self, unlinked: u64) -> bool {
        let written = if self.scratch.changed() { self.scratch.growth(self.supplied) } else { 0 };
        written.saturating_add(unlinked) > self.limits.disk
    }
}
