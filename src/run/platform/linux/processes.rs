//! What `/proc` tells about a process group.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use super::super::{Process, Waiting};
use crate::run::access::children;

fn ids(group: i32) -> impl Iterator<Item = i32> {
    let all =
        children(Path::new("/proc")).filter_map(|path| path.file_name()?.to_str()?.parse().ok());
    // SAFETY: `getpgid` takes a number and touches no memory. rustix's cannot return the 0 of a
    // kernel thread.
    all.filter(move |id| unsafe { libc::getpgid(*id) } == group)
}

pub fn members(group: i32) -> Vec<Process> {
    ids(group).filter_map(describe).collect()
}

fn describe(id: i32) -> Option<Process> {
    // The name in brackets is the program's to choose, and may hold anything.
    let stat = crate::text::lossy(&fs::read(format!("/proc/{id}/stat")).ok()?);
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    // Numbered as in proc_pid_stat(5).
    let number =
        |field: usize| fields.get(field - 3).and_then(|it| it.parse::<u64>().ok()).unwrap_or(0);
    let ticks: u64 = (14..=17).map(number).sum();
    Some(Process {
        id,
        cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        memory: number(24) * rustix::param::page_size() as u64,
        threads: number(20),
        runnable: matches!(fields[0], "R" | "D"),
    })
}

/// The size of the files that a process holds open but has deleted.
pub fn unlinked_bytes(id: i32) -> u64 {
    let on_disk = |link: &std::path::PathBuf| {
        fs::read_link(link).is_ok_and(|it| !it.to_string_lossy().starts_with("/memfd:"))
    };
    let open =
        children(Path::new(&format!("/proc/{id}/fd"))).filter(on_disk).flat_map(fs::metadata);
    open.filter(|it| it.is_file() && it.nlink() == 0).map(|it| it.len()).sum()
}

pub fn tasks_on_machine() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split(['/', ' ']).nth(4).and_then(|it| it.parse().ok()).unwrap_or(0).max(256)
}

/// Whether some thread of the group is blocked on reading the terminal `device`.
pub fn waiting(group: i32, device: u64) -> Waiting {
    let mut answer = Waiting::No;
    for task in ids(group).flat_map(|id| children(Path::new(&format!("/proc/{id}/task")))) {
        match fs::read_to_string(task.join("syscall"))
            .map_or(Waiting::Unknown, |call| blocked_on(&task, &call, device))
        {
            Waiting::ForInput => return Waiting::ForInput,
            Waiting::Unknown => answer = Waiting::Unknown,
            Waiting::No => {}
        }
    }
    answer
}

fn blocked_on(task: &Path, call: &str, device: u64) -> Waiting {
    #[cfg(target_arch = "x86_64")]
    let (epoll_wait, poll, select) = (libc::SYS_epoll_wait, libc::SYS_poll, libc::SYS_select);
    #[cfg(not(target_arch = "x86_64"))]
    let (epoll_wait, poll, select) = (libc::SYS_epoll_pwait, libc::SYS_ppoll, libc::SYS_pselect6);

    let mut words = call.split(' ');
    let Some(Ok(number)) = words.next().map(str::parse::<libc::c_long>) else { return Waiting::No };
    let mut arguments =
        words.map(|it| u64::from_str_radix(it.trim_start_matches("0x"), 16).unwrap_or(0));
    let descriptor = arguments.next().unwrap_or(0);
    let is_terminal = |descriptor: &str| {
        fs::metadata(task.join("fd").join(descriptor)).is_ok_and(|it| it.rdev() == device)
    };
    if [libc::SYS_read, libc::SYS_readv].contains(&number) && is_terminal(&descriptor.to_string()) {
        Waiting::ForInput
    } else if [epoll_wait, libc::SYS_epoll_pwait].contains(&number) {
        let watched =
            fs::read_to_string(task.join(format!("fdinfo/{descriptor}"))).unwrap_or_default();
        let mut watched =
            watched.lines().filter_map(|line| line.strip_prefix("tfd:")?.split_whitespace().next());
        // With a timer pending, Node listens to the terminal although it has asked nothing yet.
        let for_ever = arguments.nth(2).is_some_and(|timeout| timeout as i32 == -1);
        match (watched.any(is_terminal), for_ever) {
            (true, true) => Waiting::ForInput,
            (true, false) => Waiting::Unknown,
            (false, _) => Waiting::No,
        }
    } else if [poll, select, libc::SYS_ppoll, libc::SYS_pselect6].contains(&number) {
        Waiting::Unknown
    } else {
        Waiting::No
    }
}
