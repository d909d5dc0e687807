//! Decides what a contained program may read.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::Options;
use super::platform::SYSTEM;

/// Of `/etc`, which also holds passwords and keys, only what starts like this.
const SETTINGS: [&str; 13] = [
    "alternatives",
    "ld.so",
    "ld-musl",
    "localtime",
    "timezone",
    "locale",
    "java",
    "python",
    "mono",
    "nsswitch",
    "os-release",
    "mime.types",
    "fonts",
];

pub struct Access {
    system: Vec<PathBuf>,
    protected: Vec<PathBuf>,
    home: Option<PathBuf>,
}

impl Access {
    pub fn new(options: &Options, workspace: &Path) -> Self {
        let mut protected = options.protect.clone();
        protected.extend(env::current_exe());
        protected.extend(every_on_path(env!("CARGO_PKG_NAME")));
        protected.push(workspace.into());
        let protected = protected.iter().filter_map(|path| resolve(path)).collect();
        let home = env::home_dir().and_then(|home| home.canonicalize().ok());
        let mut access = Self { system: Vec::new(), protected, home };

        let wanted = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            SETTINGS.iter().any(|start| name.starts_with(start))
        };
        let mut roots: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
        roots.extend(children(Path::new("/etc")).filter(wanted));
        roots.extend(options.allow_read.iter().cloned());
        access.system = access.readable(&roots);
        access
    }

    /// The system and `roots`, as paths that hold nothing protected.
    pub fn readable(&self, roots: &[PathBuf]) -> Vec<PathBuf> {
        let mut allowed = self.system.clone();
        let roots: BTreeSet<PathBuf> =
            roots.iter().filter_map(|root| root.canonicalize().ok()).collect();
        for root in roots {
            if !allowed.iter().any(|it| root.starts_with(it)) {
                self.step_around(root, &mut allowed);
            }
        }
        allowed
    }

    /// Rules can only allow, so a folder that holds a protected path is allowed entry by entry.
    fn step_around(&self, path: PathBuf, allowed: &mut Vec<PathBuf>) {
        // An interpreter may live in the home or in a protected folder, but never be one.
        let mut guarded = self.protected.iter().chain(&self.home);
        if guarded.clone().any(|it| *it == path) {
            return;
        }
        if !guarded.any(|it| it.starts_with(&path)) {
            return allowed.push(path);
        }
        for child in children(&path).filter(|child| !child.is_symlink()) {
            self.step_around(child, allowed);
        }
    }
}

/// The real path of something that may not exist yet.
fn resolve(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|it| Some(it.canonicalize().ok()?.join(path.strip_prefix(it).ok()?)))
}

pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The parts of an installation that its programs need. The rest of a prefix such as `~/.local`
/// or a project's folder is none of a submission's business.
pub fn installation(prefix: &Path) -> Vec<PathBuf> {
    let parts = [
        "bin",
        "lib",
        "lib64",
        "libexec",
        "include",
        "conf",
        "release",
        "pyvenv.cfg",
        "Python",
        "Resources",
        "Frameworks",
    ];
    let target = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().contains("-linux-"))
    };
    parts.iter().map(|part| prefix.join(part)).chain(children(prefix).filter(target)).collect()
}

pub fn every_on_path(name: &str) -> Vec<PathBuf> {
    let runnable = |path: &PathBuf| {
        fs::metadata(path).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
    };
    let path = env::var_os("PATH").unwrap_or_default();
    // A relative folder on PATH could hold a student's file.
    env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .filter(runnable)
        .collect()
}

pub fn find_on_path(name: &str) -> Option<PathBuf> {
    every_on_path(name).into_iter().next()
}
