use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result, bail};

use super::{Exit, say};
use crate::builtin::{Builtin, Builtins};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// hw15-part1, hw15-part2 or lab5
    game: String,
    /// The program's choices in turn, such as 7,5,3; without them it chooses at random
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    choices: Vec<i64>,
}

pub fn run(mut args: Args, builtins: Builtins) -> Result<Exit> {
    let Some(Builtin::Reference(play)) = builtins.program(&args.game) else {
        let games = builtins.programs.iter().filter(|it| matches!(it.1, Builtin::Reference(_)));
        bail!(
            "there is no game `{}`; the games are {}",
            args.game,
            text::list(games.map(|it| it.0), 20)
        );
    };
    // A reference passes over a wish that it cannot grant, so these make its choices random.
    args.choices.extend((0..10_000).map(|_| fastrand::i64(0..100)));
    let echo = !io::stdin().is_terminal();
    let read = || {
        let _ = io::stdout().flush();
        let line = io::stdin().lines().next()?.ok()?;
        if echo {
            say(&format!("{}\n", text::visible(&line)));
        }
        Some(line)
    };
    play(&say, &read, &args.choices)
        .or_else(|| {
            say("\n");
            None
        })
        .context("the input ended before the game did")?;
    Ok(Exit::Done)
}
