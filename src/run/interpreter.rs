//! Finds Python 3 and Python 2, and looks through shims once.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fmt};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use super::access::{self, children};
use super::{Options, Toolchain, User, Workspace};
use crate::text;

static HOST: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/run/host");

pub struct Interpreter {
    pub version: [u32; 3],
    pub executable: PathBuf,
    prefixes: [PathBuf; 2],
    /// `sys.path`, so that the host finds installed packages without the cost of `site`.
    pub(super) path: Vec<String>,
}

impl fmt::Display for Interpreter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [major, minor, micro] = self.version;
        write!(f, "Python {major}.{minor}.{micro}")
    }
}

impl Interpreter {
    fn is(&self, major: u8) -> bool {
        self.version[0] == u32::from(major) && self.version[1] >= if major == 2 { 7 } else { 6 }
    }

    pub(super) fn toolchain(&self) -> Toolchain {
        let mut reads: Vec<PathBuf> =
            self.prefixes.iter().flat_map(|it| access::installation(it)).collect();
        reads.extend(self.path.iter().map(PathBuf::from));
        reads.push(self.executable.clone());
        let path = self.executable.parent().map(Into::into).into_iter().collect();
        Toolchain { reads, path, bears_memory_limit: true }
    }
}

pub struct Interpreters {
    host: PathBuf,
    user: Option<User>,
    /// Python 2, then Python 3.
    found: [OnceLock<Option<Interpreter>>; 2],
}

impl Interpreters {
    pub(super) fn new(options: &Options, workspace: &Workspace) -> Result<Self> {
        let host = workspace.root().join("host");
        let package = host.join("rubricate_host");
        fs::create_dir_all(&package)?;
        for file in HOST.files() {
            fs::write(package.join(file.path()), file.contents())?;
        }
        for entry in WalkDir::new(&host) {
            fs::set_permissions(entry?.path(), Permissions::from_mode(0o755))?;
        }
        let pythons = Self { host, user: options.user, found: Default::default() };
        for (major, flag, chosen) in
            [(3, "--python", &options.python), (2, "--python2", &options.python2)]
        {
            let Some(path) = chosen else { continue };
            let python = pythons.probe(path).with_context(|| {
                format!(
                    "{flag} {}: this does not start a Python; give the path of one that works",
                    path.display()
                )
            })?;
            if !python.is(major) {
                bail!(
                    "{flag} {}: this is {python}; --python takes 3.6 or later, and --python2 takes 2.7",
                    path.display()
                );
            }
            pythons.found[usize::from(major) - 2].get_or_init(|| Some(python));
        }
        Ok(pythons)
    }

    pub(super) fn host_folder(&self) -> &Path {
        &self.host
    }

    pub fn get(&self, major: u8) -> Option<&Interpreter> {
        let search =
            || candidates(major).filter_map(|path| self.probe(&path)).find(|it| it.is(major));
        self.found[usize::from(major) - 2].get_or_init(search).as_ref()
    }

    pub fn first_of(&self, versions: &[u8]) -> Result<&Interpreter> {
        let major = versions.first().copied().unwrap_or(3);
        versions
            .iter()
            .find_map(|major| self.get(*major))
            .with_context(|| format!("Python {major} was not found. {}", Self::how_to_get(major)))
    }

    pub fn how_to_get(major: u8) -> &'static str {
        match major {
            2 => {
                "Get it with `conda create -n py27 python=2.7` or `pyenv install 2.7`, or name it with --python2 PATH."
            }
            _ => "Install Python 3.6 or later, or name it with --python PATH.",
        }
    }

    fn probe(&self, path: &Path) -> Option<Interpreter> {
        let mut command = Command::new(path);
        // The current folder may hold students' files, so it comes off the path first.
        let script = "import sys; sys.path[0] = sys.argv[1]; import rubricate_host.probe";
        command.args(["-E", "-c", script]).arg(&self.host).stdin(Stdio::null());
        if let Some(user) = self.user {
            command.uid(user.uid).gid(user.gid).current_dir("/");
        }
        let output = command.output().ok().filter(|it| it.status.success())?;
        let output = text::lossy(&output.stdout);
        let mut facts = output.lines().filter_map(|line| line.strip_prefix("rubricate: "));
        let version: Vec<u32> = facts.next()?.split('.').flat_map(str::parse).collect();
        Some(Interpreter {
            version: version.try_into().ok()?,
            executable: facts.next()?.into(),
            prefixes: [facts.next()?.into(), facts.next()?.into()],
            path: facts.map(Into::into).collect(),
        })
    }
}

/// `PATH` first, then the installations of pyenv and conda.
fn candidates(major: u8) -> impl Iterator<Item = PathBuf> {
    let name = format!("python{major}");
    let names = [name.as_str(), if major == 2 { "python2.7" } else { "python" }];
    let mut paths: Vec<PathBuf> =
        names.iter().flat_map(|name| access::every_on_path(name)).collect();

    let home = env::home_dir().unwrap_or_default();
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let mut shelves = vec![variable("PYENV_ROOT").unwrap_or(home.join(".pyenv")).join("versions")];
    let condas =
        [".conda", "miniconda3", "anaconda3", "miniforge3", "micromamba", ".local/share/mamba"];
    let condas = condas
        .iter()
        .map(|it| home.join(it))
        .chain(["CONDA_PREFIX", "MAMBA_ROOT_PREFIX"].into_iter().filter_map(variable));
    shelves.extend(condas.chain(["/opt/conda".into()]).map(|root| root.join("envs")));
    for shelf in shelves {
        let mut found: Vec<PathBuf> =
            children(&shelf).map(|it| it.join("bin").join(&name)).collect();
        found.sort();
        paths.extend(found.into_iter().filter(|it| it.is_file()));
    }
    paths.into_iter()
}
