use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::Exit;
use crate::grade::store::{Roll, STATE, Store};
use crate::gradebook::{self, Book, Memory};
use crate::results::Shard;
use crate::{disk, text};

#[derive(clap::Args)]
pub struct Args {
    /// The --out folder of each shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Where to write the results of the whole class
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    gradebook: gradebook::Options,
}

pub fn run(args: Args) -> Result<Exit> {
    args.junit.iter().try_for_each(|path| disk::probe(path, args.gradebook.files()))?;
    let shards = open(&args.shards)?;
    ensure!(
        !args.shards.iter().any(|it| it.canonicalize().ok() == args.out.canonicalize().ok()),
        "--out is one of the shards: give it another folder"
    );
    let store = Store::open(&args.out)?;
    let mut memory = Memory::load(&store)?;
    let weakest = shards
        .iter()
        .map(|(_, roll)| &roll.containment)
        .min_by_key(|it| it.level)
        .context("there are no shards")?;
    let roll = Roll { shard: None, containment: weakest.clone(), ..shards[0].1.clone() };
    for (shard, _) in &shards {
        memory.inherit(Memory::load(shard)?);
    }
    let mut book = Book::open(&roll, memory, &args.gradebook)?;
    store.begin()?;
    for (shard, own) in &shards {
        own.places().try_for_each(|place| store.copy_from(shard, &own.students[place].id))?;
    }
    super::grade::publish(&store, &roll, &mut book, args.junit.as_deref())
}

/// Every shard of one class, once each.
fn open(paths: &[PathBuf]) -> Result<Vec<(Store, Roll)>> {
    let mut shards: BTreeMap<usize, (Store, Roll)> = BTreeMap::new();
    let share = |roll: &Roll| roll.shard.unwrap_or(Shard { index: 1, of: 1 });
    for path in paths {
        let name = path.display();
        ensure!(
            path.join(STATE).is_dir(),
            "{name} is not the --out of `rubricate grade`: copy the whole folder, with its hidden {STATE}"
        );
        let twice = shards
            .values()
            .any(|(it, _)| it.root().canonicalize().ok() == path.canonicalize().ok());
        ensure!(!twice, "{name} is given twice: give each shard once");
        let store = Store::open(path)?;
        let roll = store
            .roll()?
            .filter(|_| store.is_finished())
            .with_context(|| format!("{name} is not finished: run its `grade` command again"))?;
        if let Some((other, first)) = shards.values().next() {
            let ids =
                |roll: &Roll| roll.students.iter().map(|it| it.id.clone()).collect::<Vec<_>>();
            let differences = [
                (
                    first.fingerprint != roll.fingerprint,
                    "are of different assignments, or of different versions of one",
                ),
                (first.version != roll.version, "were graded by different versions of rubricate"),
                (
                    share(first).of != share(&roll).of,
                    "split the class into different numbers of shards",
                ),
                (ids(first) != ids(&roll), "are of different classes"),
            ];
            if let Some((_, how)) = differences.iter().find(|it| it.0) {
                bail!(
                    "{} and {name} {how}: grade every shard with the same command",
                    other.root().display()
                );
            }
        }
        let Shard { index, of } = share(&roll);
        if let Some((other, _)) = shards.insert(index, (store, roll)) {
            bail!(
                "shard {index}/{of} is given twice, as {} and as {name}: give each shard once",
                other.root().display()
            );
        }
    }
    let of = shards.values().next().map_or(0, |(_, roll)| share(roll).of);
    let missing: Vec<String> = (1..=of)
        .filter(|index| !shards.contains_key(index))
        .map(|index| format!("{index}/{of}"))
        .collect();
    ensure!(
        missing.is_empty(),
        "missing shards: {}. Grade each with --shard, and give all the folders.",
        text::list(missing, 10)
    );
    Ok(shards.into_values().collect())
}
