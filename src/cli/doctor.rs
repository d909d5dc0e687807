use anyhow::{Result, bail};

use super::{Exit, Machine, say};
use crate::builtin::Builtins;
use crate::report::student_text::{BOLD, GREEN, YELLOW, wrap};
use crate::results::Level;
use crate::run::platform::HOW_TO_CONTAIN;
use crate::run::{self, Interpreter, Interpreters, Limits, Runner, Script, Source};
use crate::text::one_line;

const COMPILERS: [(&str, &str); 4] =
    [("gcc", "C"), ("g++", "C++"), ("javac", "Java"), ("node", "JavaScript")];

pub fn run(machine: Machine, builtins: Builtins) -> Result<Exit> {
    let runner = Runner::new(machine.options(Vec::new()))?;
    let line = |good: bool, what: &str, cure: &str| {
        let (style, sign) = if good { (GREEN, "✓") } else { (YELLOW, "!") };
        say(&format!(
            "  {style}{sign}{style:#} {}\n{}",
            one_line(what),
            if good { String::new() } else { wrap("    ", cure) }
        ));
    };
    say(&format!(
        "{BOLD}rubricate {}{BOLD:#}, with {}\n\n{BOLD}Interpreters{BOLD:#}\n",
        env!("CARGO_PKG_VERSION"),
        builtins.assignment_names().join(" and ")
    ));
    for major in [3, 2] {
        match runner.pythons.get(major).map(|python| (python, try_out(&runner, python))) {
            Some((python, tried)) => {
                let cure = tried.as_ref().err().map_or(String::new(), |error| format!("It does not run contained: {error:#}. If it needs other folders, add --allow-read PATH."));
                line(tried.is_ok(), &format!("{python} at {}", python.executable.display()), &cure);
            }
            None => line(
                false,
                &format!("Python {major} was not found"),
                Interpreters::how_to_get(major),
            ),
        }
    }
    for (program, language) in COMPILERS {
        let found = run::find_on_path(program);
        let what = found.as_ref().map_or(format!("{program} was not found"), |path| {
            format!("{program} at {}", path.display())
        });
        line(
            found.is_some(),
            &what,
            &format!(
                "Only assignments in {language} need it. Install it with your system's packages."
            ),
        );
    }
    let containment = runner.containment();
    say(&format!("\n{BOLD}Containment{BOLD:#}\n"));
    let what = format!(
        "{}: {}",
        format!("{:?}", containment.level).to_lowercase(),
        containment.enforced.join(", ")
    );
    line(
        containment.level == Level::Full,
        &what,
        &format!("`check` goes on, but `grade` refuses without --no-sandbox. {HOW_TO_CONTAIN}"),
    );
    Ok(Exit::Done)
}

fn try_out(runner: &Runner, python: &Interpreter) -> Result<()> {
    let source = Source {
        trusted: false,
        main: "trial.py".into(),
        files: [("trial.py".into(), b"import random, turtle\nprint(6 * 7)\n".into())].into(),
    };
    let Ok(mut session) = runner.start_python(python, &source, Limits::default())? else {
        bail!("it compiles nothing")
    };
    let run = session.run(&Script::default(), Limits::default())?;
    anyhow::ensure!(
        run.transcript.output() == "42\n",
        "a trial program ended with {:?}",
        run.ending
    );
    Ok(())
}
