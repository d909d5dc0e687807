use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Exit, Machine, say};
use crate::assignment::MANIFEST;
use crate::author::start::{self, Materials};
use crate::builtin::Builtins;
use crate::run::Runner;
use crate::{disk, text};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("origin").required(true))]
pub struct Args {
    /// The folder of the new assignment
    dir: PathBuf,
    /// Copy a built-in, to change its weights or wording
    #[arg(long, value_name = "BUILTIN", group = "origin")]
    from: Option<String>,
    /// A model solution, named as students should name theirs
    #[arg(long, value_name = "FILE", group = "origin")]
    solution: Option<PathBuf>,
    /// A run of the solution, pasted from the handout (repeatable)
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    sample: Vec<PathBuf>,
    /// A folder of .in files, each with its .ans or .out if it has one [default: DIR/data]
    #[arg(long, value_name = "DIR", conflicts_with = "from")]
    data: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args, builtins: Builtins) -> Result<Exit> {
    let manifest = args.dir.join(MANIFEST);
    ensure!(
        !manifest.exists(),
        "{} is already there: edit it, or choose another folder",
        manifest.display()
    );
    disk::probe(&manifest, [])?;
    let files = match (&args.solution, &args.from) {
        (Some(solution), _) => {
            let data = args.data.clone().or(Some(args.dir.join("data")).filter(|it| it.is_dir()));
            let runner = Runner::new(args.machine.options(Vec::new()))?;
            start::from_solution(
                &args.dir,
                &Materials { solution, samples: &args.sample, data },
                &runner,
                builtins,
            )?
        }
        (None, from) => start::copy_of(from.as_deref().unwrap_or_default(), builtins)?,
    };
    disk::write_new(&args.dir, &files)?;
    let goldens = files.keys().filter(|it| it.starts_with("golden/")).count();
    let dir = shlex::try_quote(&args.dir.to_string_lossy())?.into_owned();
    say(&text::visible(&format!(
        "Wrote {} and {}.\n\nNext:\n  edit the cases, and run   rubricate golden {dir}\n  try one submission with   rubricate check {dir} FILE\n  grade a class with        rubricate grade {dir} CLASS\n\nWithout `facts`, one typo in a prompt fails every case.\n",
        manifest.display(),
        text::count(goldens, "golden"),
    )));
    Ok(Exit::Done)
}
