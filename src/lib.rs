//! An autograder for first programming courses.
//!
//! The command line is the interface. This library is the engine behind it, and offers only
//! [`run`], so that a binary can bring its own built-in assignments.

mod assignment;
mod author;
mod builtin;
mod cli;
mod diagnostic;
mod disk;
mod grade;
mod gradebook;
mod intake;
mod judge;
mod picture;
mod report;
mod results;
mod run;
mod text;
mod transcript;

pub use builtin::{Builtin, Builtins};
pub use cli::run;
