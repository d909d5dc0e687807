//! From folders, archives and the names that an LMS gives to [`Submission`]s.

mod archive;
mod class;
mod contents;
mod lms;
mod locate;
mod names;
mod single;
mod tops;
mod tree;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use class::{Class, discover};
pub use contents::Contents;
pub use names::{Wanted, composed};
pub use single::single;

/// What one student handed in. The files are read only when it is graded.
#[derive(Clone, Default)]
pub struct Submission {
    pub student: Student,
    pub entries: Vec<tree::Entry>,
    pub notes: Vec<String>,
    /// Why its files could not be listed.
    pub trouble: Option<String>,
    /// The file that was named on the command line, by its path in `entries`.
    pub chosen: Option<String>,
}

/// What the download says about who handed it in, and when.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    pub name: Option<String>,
    pub email: Option<String>,
    /// ISO 8601, with an offset only if the LMS gave one.
    pub submitted: Option<String>,
    pub flagged_late: bool,
    /// Where feedback goes in a zip that the LMS takes back.
    pub return_as: Option<String>,
}

/// Folders that are part of no submission, such as the assignment and the results.
pub type Skip<'a> = &'a [PathBuf];
