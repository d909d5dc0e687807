use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use globset::Glob;

use super::{Exit, Machine, say, warn};
use crate::assignment::{Assignment, Case};
use crate::builtin::Builtins;
use crate::grade::{Grader, Plan};
use crate::report::student_text::{self, Length};
use crate::report::{self, About, junit, student_page};
use crate::results::{Kind, Level, Results};
use crate::{disk, intake, text};

#[derive(clap::Args)]
pub struct Args {
    /// A folder that holds assignment.yaml, or the name of a built-in
    assignment: PathBuf,
    /// Your work: a folder, a file or an archive
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Run only the cases that match, such as 'game/*', and show them whole
    #[arg(long, value_name = "GLOB")]
    case: Option<String>,
    /// Also search thousands of generated cases for a fault
    #[arg(long)]
    deep: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Also write the feedback as a web page, with any drawings
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args, builtins: Builtins) -> Result<Exit> {
    let assignment = Assignment::load(&args.assignment, builtins)?;
    let picks = args
        .case
        .as_deref()
        .map(Glob::new)
        .transpose()
        .context("--case takes a pattern such as 'game/*'")?;
    let plan =
        Plan { picks: picks.map(|it| it.compile_matcher()), deep: args.deep.then(super::cores) };
    let ids: Vec<String> =
        assignment.parts.iter().flat_map(|part| part.items()).map(|it| it.0).collect();
    let picked = ids.iter().filter(|id| plan.includes(id)).count();
    ensure!(
        picked > 0,
        "no case matches `{}`; the cases are {}",
        args.case.unwrap_or_default(),
        text::list(&ids, 200)
    );
    args.html.iter().chain(&args.junit).try_for_each(|path| disk::probe(path, [&args.path]))?;
    let submission = intake::single(&args.path, &assignment, &super::skipped(&assignment))?;
    let runner = args.machine.runner(&assignment, [&args.path])?;
    if runner.containment().level != Level::Full && !args.machine.no_sandbox {
        warn(
            "note: this machine cannot fully contain programs, so check only code that you trust; see `rubricate doctor`",
        );
    }
    if args.deep && assignment.parts.iter().all(|part| part.deep.is_none()) {
        warn("note: this assignment has no generator, so --deep adds nothing");
    }

    let bar = super::progress_bar(picked);
    let progress = |case: &Case| {
        bar.set_message(case.id.clone());
        bar.set_position((bar.position() + 1).min(picked as u64));
    };
    let mut grader = Grader::new(&assignment, &runner, &plan);
    grader.progress = &progress;
    let graded = grader.submission(&submission, &submission.read())?.for_student();
    bar.finish_and_clear();

    let words = [&args.assignment, &args.path].map(|it| it.to_string_lossy());
    let command = report::check_command(
        &words.iter().map(|it| &**it).take(if words[1] == "." { 1 } else { 2 }).collect::<Vec<_>>(),
    );
    let about = About { title: &assignment.title, command: &command };
    if let Some(path) = &args.html {
        disk::write(path, student_page::render(&graded, about)?)?;
    }
    if !args.json {
        say(&student_text::feedback(
            &graded,
            about,
            if plan.picks.is_some() { Length::Whole } else { Length::Brief },
        ));
        if args.html.is_none()
            && graded.cases.iter().any(|it| {
                it.kind == Kind::Drawing
                    && it.failed()
                    && it.detail.as_ref().is_some_and(|it| it.svg.is_some())
            })
        {
            say(&format!(
                "To see your drawing: {} --html feedback.html\n",
                text::one_line(&command)
            ));
        }
    }
    let found = graded.cases.iter().any(|case| case.lost() > 0.0) || graded.has_deep_fault();
    let mut results =
        Results::new(&assignment.name, &assignment.title, runner.containment(), vec![graded]);
    if let Some(path) = &args.junit {
        junit::write(path, &results)?;
    }
    if args.json {
        results
            .submissions
            .iter_mut()
            .flat_map(|it| &mut it.files)
            .for_each(|file| file.source.clear());
        say(&(text::json_for_terminal(&serde_json::to_string_pretty(&results)?) + "\n"));
    }
    Ok(Exit::of(results.has_errors(), found))
}
