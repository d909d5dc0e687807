//! Rules for the shape of Python source, as `assignment.yaml` states them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The value of `in` that means the code outside every function.
pub const MAIN_PROGRAM: &str = "main program";

/// Everything that a rule names must hold.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a rule, such as `defines: {main: 0}`")]
pub struct Rule {
    /// Where `contains`, `calls`, `names` and `forbid_calls` look: a function or `main program`,
    /// with the functions that it uses. The default is the whole file.
    pub r#in: Option<String>,
    /// Leave out the functions that it uses. For `main program`, a function `main` still counts.
    pub direct: bool,
    /// Functions that must be defined, each with its number of parameters.
    pub defines: BTreeMap<String, usize>,
    /// Functions that must be defined in this order, and before the main program.
    pub order: Vec<String>,
    /// How many of each construct there must be, at least.
    pub contains: BTreeMap<Construct, usize>,
    /// Functions that must be used.
    pub calls: Vec<String>,
    /// Variables that must be used.
    pub names: Vec<String>,
    /// Functions or methods that must not be called, such as `eval`, `sort` or `os.system`.
    pub forbid_calls: Vec<String>,
    /// Modules that must not be imported.
    pub forbid_imports: Vec<String>,
    /// Comments that must be there.
    pub comments: Vec<Comments>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Construct {
    /// A `for` loop or a comprehension.
    For,
    /// A `while` loop.
    While,
    /// A loop of either kind.
    Loop,
    /// An `if` statement or expression.
    If,
    /// An `elif` branch.
    Elif,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Comments {
    /// A comment or docstring at the top of the file.
    Header,
    /// The same, with a date in it.
    DatedHeader,
    /// A comment or docstring above or inside each function.
    Functions,
}
