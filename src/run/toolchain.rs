//! What a program needs of this machine, beyond the system.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Runner, access};

const SHELL_WORDS: [&str; 10] =
    ["cd", "set", "export", "exec", "if", "for", "while", "case", "ulimit", "exit"];

#[derive(Default)]
pub struct Toolchain {
    pub reads: Vec<PathBuf>,
    /// Folders for `PATH`.
    pub path: Vec<PathBuf>,
    /// Java, Node and sanitizers reserve far more memory than they use.
    pub bears_memory_limit: bool,
}

impl Toolchain {
    /// Finds the programs that the commands name, so that they are on `PATH` and can be read.
    pub fn of<'a>(runner: &Runner, commands: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut toolchain = Self::default();
        let first_words = commands
            .flat_map(|it| it.split([';', '&', '|', '\n']))
            .filter_map(|it| it.split_whitespace().next());
        for (place, word) in first_words.enumerate() {
            if let Some(major) = [("python", 3), ("python3", 3), ("python2", 2)]
                .iter()
                .find(|it| it.0 == word)
                .map(|it| it.1)
            {
                let python = runner.pythons.first_of(&[major])?.toolchain();
                toolchain.reads.extend(python.reads);
                toolchain.path.extend(python.path);
            } else if let Some(found) = if word.starts_with('/') {
                Some(PathBuf::from(word))
            } else {
                access::find_on_path(word)
            } {
                let real = found.canonicalize().unwrap_or(found.clone());
                let prefix = real.parent().filter(|it| it.ends_with("bin")).and_then(Path::parent);
                toolchain.reads.extend(prefix.into_iter().flat_map(access::installation));
                toolchain.reads.push(real);
                toolchain.path.extend(found.parent().map(Into::into));
            } else if place == 0
                && word.chars().all(|c| c.is_alphanumeric() || "+-_".contains(c))
                && !SHELL_WORDS.contains(&word)
            {
                bail!("`{word}` is not installed, or not on PATH");
            }
        }
        Ok(toolchain)
    }
}
