//! The temporary folder of one run of the grader, and the promise that nothing outlives it.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::scratch;

/// The error that unwinds a run after Ctrl-C.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

pub struct Workspace {
    root: PathBuf,
    folders: AtomicUsize,
    interrupted: Arc<AtomicBool>,
    janitor: Mutex<(Child, BTreeSet<i32>)>,
}

impl Workspace {
    pub fn new() -> Result<Self> {
        let interrupted = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
        }
        let root = tempfile::Builder::new().prefix("rubricate-").tempdir();
        let root = root
            .context("cannot make a temporary folder: set TMPDIR to a folder that you can write")?;
        // Others may pass through, for a submission that runs as another user, but not look.
        fs::set_permissions(&root, fs::Permissions::from_mode(0o711))?;
        let path = root.path().canonicalize()?;
        let janitor = Command::new("/bin/sh")
            .args(["-c", include_str!("janitor.sh"), "janitor"])
            .arg(&path)
            .env("PATH", "/usr/bin:/bin:/run/current-system/sw/bin")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot start /bin/sh")?;
        let _ = root.keep();
        let janitor = Mutex::new((janitor, BTreeSet::new()));
        Ok(Self { root: path, folders: AtomicUsize::new(0), interrupted, janitor })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A new folder that only its owner can enter.
    pub fn folder(&self) -> Result<PathBuf> {
        let path = self.root.join(self.folders.fetch_add(1, Ordering::Relaxed).to_string());
        fs::create_dir(&path).with_context(|| format!("cannot make {}", path.display()))?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o700))?;
        Ok(path)
    }

    pub fn check_interrupt(&self) -> Result<()> {
        if self.interrupted.load(Ordering::Relaxed) { Err(Interrupted.into()) } else { Ok(()) }
    }

    /// Tells the janitor that a process group has started or ended.
    pub(super) fn note_group(&self, group: i32, running: bool) {
        let (janitor, groups) = &mut *self.janitor.lock().unwrap_or_else(PoisonError::into_inner);
        if running {
            groups.insert(group);
        } else {
            groups.remove(&group);
        }
        let line: String =
            groups.iter().map(|group| format!("{group} ")).chain(["\n".into()]).collect();
        // Grading can go on without a janitor.
        let _ = janitor.stdin.as_mut().map(|pipe| pipe.write_all(line.as_bytes()));
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // What this leaves, the janitor takes.
        let _ = scratch::remove(&self.root);
        let _ = self.janitor.get_mut().map(|(janitor, _)| janitor.wait());
    }
}
