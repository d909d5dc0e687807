//! Landlock: read the system and the toolchain, and write only the scratch copy.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};

use super::Confinement;

/// The versions that brought rules for truncating files, and for signals.
pub const TRUNCATION: i32 = 3;
pub const SCOPES: i32 = 6;

/// The kernel's version of Landlock, or 0.
pub fn version() -> i32 {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the kernel reads no memory and makes no descriptor.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_FOR_VERSION)
    };
    version.max(0) as i32
}

/// The crate leaves out what an older kernel lacks, and seccomp then makes up for it.
pub fn ruleset(confinement: &Confinement) -> Result<OwnedFd> {
    let abi = ABI::V6;
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock;
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(abi))?
        .scope(Scope::from_all(abi))?
        .create()?
        .add_rules(path_beneath_rules(&confinement.reads, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(["/dev/null"], AccessFs::from_file(abi)))?
        .add_rules(path_beneath_rules([confinement.scratch], AccessFs::from_all(abi) & !devices))?;
    Option::from(ruleset).context("Landlock could not be set up")
}

pub fn enforce(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes a descriptor that we own, and touches no memory.
    match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
