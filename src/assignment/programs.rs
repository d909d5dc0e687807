//! Finds the references, checkers and generators that the YAML names.

use std::sync::Arc;

use anyhow::Result;
use regex::Regex;

use super::load::Loader;
use super::spec::Scalar;
use super::yaml::At;
use super::{Code, Folder, Program};
use crate::builtin::Builtin;
use crate::disk::{self, Files};
use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Reference,
    Checker,
    Generator,
}

impl Role {
    fn fits(self, program: Builtin) -> bool {
        self == match program {
            Builtin::Reference(_) => Self::Reference,
            Builtin::Checker(_) => Self::Checker,
            Builtin::Generator(_) => Self::Generator,
        }
    }
}

impl Loader<'_> {
    pub fn optional(&self, name: &Option<Scalar>, role: Role, at: &At) -> Result<Option<Program>> {
        name.as_ref().map(|name| self.program(name, role, at)).transpose()
    }

    pub fn program(&self, name: &str, role: Role, at: &At) -> Result<Program> {
        let name = name.trim_start_matches("./");
        let code = if let Some(builtin) = name.strip_prefix("builtin:") {
            let found = self.builtins.program(builtin).filter(|it| role.fits(*it));
            Code::Builtin(found.ok_or_else(|| {
                let fitting = self.builtins.programs.iter().filter(|(_, it)| role.fits(*it));
                let help = format!(
                    "the ones that fit here are {}",
                    text::list(fitting.map(|it| it.0), 30)
                );
                self.document.error(at, format!("there is no such program as `{name}`"), help)
            })?)
        } else {
            Code::Files(Arc::new(with_imports(name, self.folder, |path| self.file(path, at))?))
        };
        Ok(Program { name: name.into(), code })
    }
}

/// A program and the files beside it that it imports or includes, by their paths from its folder.
pub fn with_imports(
    path: &str,
    folder: &Folder,
    read: impl Fn(&str) -> Result<Vec<u8>>,
) -> Result<Files> {
    let import = Regex::new(r#"(?m)^\s*(?:(?:import|from) +([A-Za-z0-9_]+)|#include +"([^"]+)")"#)?;
    let beside = |name: &str| format!("{}{name}", disk::folder_of(path));
    let (mut files, mut wanted) = (Files::new(), vec![disk::name_of(path).to_owned()]);
    while let Some(name) = wanted.pop() {
        let bytes = read(&beside(&name))?;
        let text = text::lossy(&bytes);
        files.insert(name, bytes);
        for found in import.captures_iter(&text) {
            let name =
                found.get(1).map_or_else(|| found[2].into(), |it| format!("{}.py", it.as_str()));
            if disk::stays_inside(&name) && !files.contains_key(&name) && folder.has(&beside(&name))
            {
                wanted.push(name);
            }
        }
    }
    Ok(files)
}
