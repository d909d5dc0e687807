//! seccomp: refuses the system calls that Landlock has no rules for.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::files::{SCOPES, TRUNCATION};

/// `fchmodat2`. Every call from here up, and so every x32 number, looks as if the kernel were
/// too old for it: a call that is invented later cannot open a hole.
const FIRST_UNKNOWN: u32 = 452;

const REFUSED: &[c_long] = &[
    // The network.
    SYS_socket,
    SYS_connect,
    SYS_bind,
    SYS_listen,
    // Other processes.
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_process_madvise,
    SYS_pidfd_getfd,
    SYS_kcmp,
    SYS_migrate_pages,
    SYS_move_pages,
    SYS_setpriority,
    SYS_ioprio_set,
    SYS_perf_event_open,
    // Leaving the process group, or the view of the system.
    SYS_setsid,
    SYS_setpgid,
    SYS_unshare,
    SYS_setns,
    // What a file's owner may change without writing to it.
    SYS_fchmod,
    SYS_fchmodat,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
    // What would outlast the process.
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_add_key,
    SYS_request_key,
    SYS_keyctl,
    // Ways around this filter, and into the kernel.
    SYS_io_uring_setup,
    SYS_io_uring_enter,
    SYS_io_uring_register,
    SYS_bpf,
    SYS_userfaultfd,
    SYS_syslog,
    SYS_inotify_add_watch,
    SYS_fanotify_init,
];
#[cfg(target_arch = "x86_64")]
const REFUSED_HERE: &[c_long] =
    &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_HERE: &[c_long] = &[];

/// Calls that libraries do without: a filter cannot read the arguments of the first two, and
/// the others take space faster than polling could notice.
const ABSENT: [c_long; 5] =
    [SYS_clone3, SYS_openat2, SYS_memfd_create, SYS_memfd_secret, SYS_fallocate];

/// The requests that a terminal needs. Others can change files that are only open for reading.
const IOCTLS: [Ioctl; 14] = [
    TCGETS, TCSETS, TCSETSW, TCSETSF, TCGETS2, TCSETS2, TCSETSW2, TCSETSF2, TCFLSH, TIOCGWINSZ,
    FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
];

pub fn available() -> bool {
    // SAFETY: the filter is a null pointer, so a kernel that has seccomp answers EFAULT.
    let result = unsafe { prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, 0usize, 0usize, 0usize) };
    let known = seccompiler::TargetArch::try_from(std::env::consts::ARCH).is_ok();
    known && result == -1 && std::io::Error::last_os_error().raw_os_error() == Some(EFAULT)
}

pub fn filters(landlock: i32) -> Result<Vec<BpfProgram>> {
    // A call is refused if any of its rules holds, and a rule holds if all of its tests do.
    let rule = |tests: &[(u8, SeccompCmpOp, u64)]| -> Result<SeccompRule> {
        let test = |(argument, op, value): &(u8, SeccompCmpOp, u64)| {
            SeccompCondition::new(*argument, SeccompCmpArgLen::Dword, op.clone(), *value)
        };
        Ok(SeccompRule::new(tests.iter().map(test).collect::<Result<_, _>>()?)?)
    };
    let has = |argument, bits: c_int| rule(&[(argument, MaskedEq(bits as u64), bits as u64)]);
    let is = |argument, value: c_int| rule(&[(argument, Eq, value as u64)]);
    let on_another = || rule(&[(0, Ne, 0)]).map(|it| vec![it]);

    let mut rules: BTreeMap<_, _> =
        REFUSED.iter().chain(REFUSED_HERE).map(|call| (*call, Vec::new())).collect();
    for call in [
        SYS_prlimit64,
        SYS_sched_setaffinity,
        SYS_sched_setscheduler,
        SYS_sched_setparam,
        SYS_sched_setattr,
    ] {
        rules.insert(call, on_another()?);
    }
    rules.insert(SYS_clone, vec![has(0, CLONE_NEWUSER)?, has(0, CLONE_PARENT)?]);
    // A datagram socket could send to any other; a stream stays with its pair.
    rules.insert(
        SYS_socketpair,
        vec![
            rule(&[(0, Ne, AF_UNIX as u64)])?,
            rule(&[(1, MaskedEq(3), 2)])?,
            rule(&[(1, MaskedEq(3), 3)])?,
        ],
    );
    rules.insert(SYS_ioctl, vec![rule(&IOCTLS.map(|request| (1, Ne, request as u32 as u64)))?]);
    const F_SETOWN_EX: c_int = 15;
    rules.insert(SYS_fcntl, vec![is(1, F_SETOWN)?, is(1, F_SETOWN_EX)?, is(1, F_SETLEASE)?]);
    if landlock < SCOPES {
        rules.insert(SYS_kill, on_another()?);
        let signals = [
            SYS_tkill,
            SYS_tgkill,
            SYS_rt_sigqueueinfo,
            SYS_rt_tgsigqueueinfo,
            SYS_pidfd_send_signal,
        ];
        rules.extend(signals.map(|call| (call, Vec::new())));
    }
    if landlock < TRUNCATION {
        let truncates =
            |argument| rule(&[(argument, MaskedEq((O_TRUNC | O_ACCMODE) as u64), O_TRUNC as u64)]);
        let truncates = |argument| {
            Ok::<_, anyhow::Error>(vec![truncates(argument)?, has(argument, O_TRUNC | O_ACCMODE)?])
        };
        rules.insert(SYS_truncate, Vec::new());
        rules.insert(SYS_openat, truncates(2)?);
        #[cfg(target_arch = "x86_64")]
        rules.insert(SYS_open, truncates(1)?);
    }
    let refuse = SeccompAction::Errno(EPERM as u32);
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        refuse,
        std::env::consts::ARCH.try_into()?,
    )?;
    Ok(vec![absent_calls(), filter.try_into()?])
}

/// seccompiler cannot compare the number of a call, so these few instructions are our own.
fn absent_calls() -> BpfProgram {
    let instruction = |code: u32, jt: usize, k| seccompiler::sock_filter {
        code: code as u16,
        jt: jt as u8,
        jf: 0,
        k,
    };
    let tests =
        ABSENT.map(|call| (BPF_JEQ, call as u32)).into_iter().chain([(BPF_JGE, FIRST_UNKNOWN)]);
    let mut program = vec![instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0)];
    program.extend(tests.enumerate().map(|(at, (test, call))| {
        instruction(BPF_JMP | test | BPF_K, ABSENT.len() + 1 - at, call)
    }));
    program.push(instruction(BPF_RET | BPF_K, 0, SECCOMP_RET_ALLOW));
    program.push(instruction(BPF_RET | BPF_K, 0, SECCOMP_RET_ERRNO | ENOSYS as u32));
    program
}
