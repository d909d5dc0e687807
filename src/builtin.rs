//! Programs that are compiled into the binary, which an assignment names as `builtin:NAME`.

use include_dir::Dir;
use serde_json::Value;

/// What a binary brings to the engine.
#[derive(Clone, Copy)]
pub struct Builtins {
    pub(crate) assignments: &'static Dir<'static>,
    pub(crate) programs: &'static [(&'static str, Builtin)],
}

/// A program that runs inside the grader. Checkers and generators speak the JSON that
/// `docs/checkers.md` describes, as external ones do.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Builtin {
    /// Holds a dialogue through `print` and `read`, making the choices wished for.
    /// Gives `None` if input ran out.
    Reference(Reference),
    /// From the evidence to a ruling.
    Checker(fn(Value) -> Value),
    /// Makes cases.
    Generator(fn() -> Vec<Value>),
}

pub(crate) type Reference =
    fn(print: &dyn Fn(&str), read: &dyn Fn() -> Option<String>, wishes: &[i64]) -> Option<()>;

impl Builtins {
    /// `assignments` has a folder for each; `programs` are those that they may name.
    pub fn new(
        assignments: &'static Dir<'static>,
        programs: &'static [(&'static str, Builtin)],
    ) -> Self {
        Self { assignments, programs }
    }

    pub(crate) fn program(&self, name: &str) -> Option<Builtin> {
        self.programs.iter().find(|(it, _)| *it == name).map(|(_, program)| *program)
    }

    pub(crate) fn assignment_names(&self) -> Vec<&'static str> {
        self.assignments.dirs().filter_map(|dir| dir.path().to_str()).collect()
    }
}
