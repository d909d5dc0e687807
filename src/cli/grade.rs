use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Exit, Machine, say};
use crate::assignment::Assignment;
use crate::builtin::Builtins;
use crate::grade::Plan;
use crate::grade::class::Job;
use crate::grade::store::{Roll, Store};
use crate::gradebook::{self, Book, Memory};
use crate::report::{self, summary};
use crate::results::{Level, Shard};
use crate::run::platform::HOW_TO_CONTAIN;
use crate::{disk, intake};

#[derive(clap::Args)]
pub struct Args {
    /// A folder that holds assignment.yaml, or the name of a built-in
    assignment: PathBuf,
    /// The submissions: a folder, or an archive such as an LMS's download
    class: PathBuf,
    /// Where to write the results
    #[arg(long, value_name = "DIR", default_value = "graded")]
    out: PathBuf,
    /// How many submissions to grade at once [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Grade everything again, even what has not changed
    #[arg(long)]
    fresh: bool,
    /// Also search thousands of generated cases for faults; scores stay as they are
    #[arg(long)]
    deep: bool,
    /// Grade only the Ith of N equal shares of the class, for `merge` to join
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    gradebook: gradebook::Options,
    #[command(flatten)]
    machine: Machine,
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, of)| Some(Shard { index: index.parse().ok()?, of: of.parse().ok()? }));
    numbers
        .filter(|it| (1..=it.of).contains(&it.index) && it.of <= 100_000)
        .ok_or("write it as 2/3, counting from 1")
}

pub fn run(args: Args, builtins: Builtins) -> Result<Exit> {
    let assignment = Assignment::load(&args.assignment, builtins)?;
    let private = || [&args.class, &args.out].into_iter().chain(args.gradebook.files());
    let runner = args.machine.runner(&assignment, private())?;
    ensure!(
        runner.containment().level == Level::Full || args.machine.no_sandbox,
        "this machine cannot contain the submissions. {HOW_TO_CONTAIN} To grade without containment, add --no-sandbox."
    );
    let mut skip = super::skipped(&assignment);
    skip.extend(args.out.canonicalize());
    let class = intake::discover(&args.class, &assignment, &skip, &runner.workspace)?;
    args.junit.iter().try_for_each(|path| disk::probe(path, private()))?;
    let store = Store::open(&args.out)?;
    store.roll()?;
    let roll = Roll::new(&assignment, &class, runner.containment(), args.shard);
    let mut book = Book::open(&roll, Memory::load(&store)?, &args.gradebook)?;
    book.save(&store)?;
    store.begin()?;

    let submissions: Vec<_> = roll.places().map(|place| &class.submissions[place]).collect();
    let plan = Plan { picks: None, deep: args.deep.then_some(1) };
    let threads = args.jobs.map_or_else(super::cores, Into::into);
    let bar = super::progress_bar(submissions.len());
    let job = Job {
        assignment: &assignment,
        runner: &runner,
        plan: &plan,
        store: &store,
        threads,
        fresh: args.fresh,
    };
    let reused = job.grade(&submissions, &|| bar.inc(1))?;
    bar.finish_and_clear();
    let exit = publish(&store, &roll, &mut book, args.junit.as_deref())?;
    if reused > 0 {
        say(&format!(
            "\n{reused} of {} were unchanged, and were not run again.\n",
            submissions.len()
        ));
    }
    Ok(exit)
}

pub fn publish(store: &Store, roll: &Roll, book: &mut Book, junit: Option<&Path>) -> Result<Exit> {
    let written = report::write_all(store, roll, book, junit)?;
    say(&summary::terminal(&written));
    Ok(Exit::of(written.results.has_errors(), false))
}
