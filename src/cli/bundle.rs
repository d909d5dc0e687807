use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, ensure};

use super::{Exit, say};
use crate::assignment::{Assignment, MANIFEST};
use crate::author::bundle;
use crate::builtin::Builtins;
use crate::disk::{self, MB};
use crate::text::{self, count};

#[derive(clap::Args)]
pub struct Args {
    audience: Audience,
    /// A folder that holds assignment.yaml, or the name of a built-in
    assignment: PathBuf,
    /// A new folder, or a file that ends in .zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// For Gradescope: a rubricate that was built for x86-64 Linux [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

#[derive(Clone, clap::ValueEnum)]
enum Audience {
    /// Without hidden cases or solutions, for `check`
    Student,
    /// An autograder to upload
    Gradescope,
}

pub fn run(args: Args, builtins: Builtins) -> Result<Exit> {
    let assignment = Assignment::load(&args.assignment, builtins)?;
    let files = match args.audience {
        Audience::Student => bundle::for_students(&assignment)?,
        Audience::Gradescope => bundle::for_gradescope(
            &assignment,
            disk::read(&args.binary.map_or_else(env::current_exe, Ok)?, 1024 * MB)?,
        )?,
    };
    let zipped = args.out.extension().is_some_and(|it| it == "zip");
    let free = match zipped {
        true => is_bundle(&args.out),
        // An older bundle could hold a case that has been hidden since.
        false => fs::read_dir(&args.out).is_ok_and(|mut it| it.next().is_none()),
    };
    ensure!(
        free || !args.out.exists(),
        "{} is already there: remove it, or give --out a new name",
        args.out.display()
    );
    match zipped {
        true => disk::write_zip(&args.out, files.iter().map(Ok))?,
        false => disk::write_new(&args.out, &files)?,
    }
    say(&text::visible(&format!(
        "Wrote {} to {}.\n",
        count(files.len(), "file"),
        args.out.display()
    )));
    Ok(Exit::Done)
}

fn is_bundle(path: &Path) -> bool {
    let zip = fs::File::open(path).ok().and_then(|it| zip::ZipArchive::new(it).ok());
    zip.is_some_and(|zip| {
        [MANIFEST, "run_autograder"].iter().any(|it| zip.index_for_name(it).is_some())
    })
}
