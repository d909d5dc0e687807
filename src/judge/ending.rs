//! What to tell a beginner about a program that did not end well.

use super::{Finding, uncaught};
use crate::disk::MB;
use crate::results::Verdict;
use crate::run::{Ending, Limit, Limits, Run, Unbuilt};
use crate::text::{self, clip};

/// The finding for a run that did not end with the status `exit`. `who` starts the sentence.
pub fn failure(run: &Run, exit: i32, limits: Limits, who: &str) -> Option<Finding> {
    let mut finding = match &run.ending {
        Ending::Exited(status) if *status == exit => return None,
        Ending::Exited(0) => Finding::new(
            Verdict::Wrong,
            format!("{who} ended with exit status 0, but should end with {exit} here."),
        ),
        Ending::Exited(_)
            if let Some(finding) = uncaught::finding(&run.transcript.asides(), who) =>
        {
            finding
        }
        Ending::Exited(status) if exit == 0 => Finding::new(
            Verdict::Crash,
            format!(
                "{who} ended with exit status {status}, which means that it failed. To end well, exit with 0 and not with a message."
            ),
        ),
        Ending::Exited(status) => Finding::new(
            Verdict::Crash,
            format!("{who} ended with exit status {status}, but should end with {exit} here."),
        ),
        Ending::Signalled(signal) => {
            Finding::new(Verdict::Crash, format!("{who} {}", signalled(*signal)))
        }
        Ending::Raised { kind, message } => {
            let frame = run.frames.last();
            let place = frame.map_or(String::new(), |it| {
                format!(" on line {} of {}", it.line, clip(&it.file, 80))
            });
            let within = frame
                .filter(|it| !it.function.starts_with('<'))
                .map_or(String::new(), |it| format!(" in {}", clip(&it.function, 80)));
            let (kind, said) = (clip(kind, 80), clip(message.trim_end_matches('.'), 200));
            let said = if said.is_empty() { said } else { format!(": {}", text::one_line(&said)) };
            let evaluated = |typed: &_| *message == format!("name '{typed}' is not defined");
            let advice = match run.transcript.typed().last().is_some_and(evaluated) {
                true => {
                    " What was typed was run as code. In Python 2, read words with `raw_input`."
                }
                false => advice(&kind),
            };
            let message = format!("{who} stopped with {kind}{place}{said}.{advice}");
            Finding::new(Verdict::Crash, message).because(format!("{kind}{within}"))
        }
        Ending::Undefined(name) => {
            let message = format!(
                "There is no function `{}`. Define it with exactly this name, outside every other function.",
                clip(name, 80)
            );
            Finding::new(Verdict::Missing, message)
                .because(format!("`{}` is not defined", clip(name, 80)))
        }
        Ending::OutOfInput => out_of_input(who),
        Ending::OverLimit(limit) => over(*limit, limits, who),
    };
    trace(&mut finding, run);
    Some(finding)
}

pub fn out_of_input(who: &str) -> Finding {
    Finding::new(Verdict::Wrong, format!("{who} asked for more input than it should."))
}

pub fn unbuilt(unbuilt: &Unbuilt, file: &str) -> Finding {
    match unbuilt {
        Unbuilt::Syntax(run) => {
            let message = match (&run.ending, run.frames.last()) {
                (Ending::Raised { message, .. }, Some(frame)) => {
                    format!(
                        "Python cannot read line {} of {file}: {}. Look at that line and the one before it.",
                        frame.line,
                        clip(message, 200)
                    )
                }
                (Ending::Raised { message, .. }, None) => format!(
                    "Python cannot read {file}: {}. Save it as plain text.",
                    clip(message, 200)
                ),
                _ => format!("Python cannot read {file}: it is too large or too deeply nested."),
            };
            let mut finding = Finding::new(Verdict::Build, message).because("a syntax error");
            trace(&mut finding, run);
            finding
        }
        Unbuilt::Compiler { ending, output } => {
            let message = match ending {
                Ending::OverLimit(_) => {
                    format!("{file} did not compile within the limits of time, memory and output.")
                }
                _ => format!(
                    "{file} does not compile. Start with the first error that the compiler gives."
                ),
            };
            let mut finding = Finding::new(Verdict::Build, message).because("a compile error");
            let errors = output.lines().filter(|line| line.contains("error"));
            let line = errors
                .filter_map(|line| line.strip_prefix(file)?.split(':').nth(1)?.parse().ok())
                .next();
            (finding.detail().trace, finding.detail().line) = (first_lines(output), line);
            finding
        }
    }
}

fn over(limit: Limit, limits: Limits, who: &str) -> Finding {
    let (verdict, cause, what) = match limit {
        Limit::Time => (Verdict::Timeout, "runs for too long", "ran for too long and was stopped. Look for a loop whose condition never becomes false.".into()),
        Limit::Waiting => (Verdict::Timeout, "waits for too long", "waited for too long, and not for input. Look for a long sleep, or a wait for a key or a window.".into()),
        Limit::Output => (Verdict::Limit, "prints without end", "printed far too much and was stopped. Look for a loop that prints and never ends.".into()),
        Limit::Memory => (Verdict::Limit, "uses too much memory", format!("used over {} MB of memory. Look for a list or a string that keeps growing.", limits.memory / MB)),
        Limit::Disk => (Verdict::Limit, "writes too much", format!("wrote over {} MB, or too many files. Look for a loop that writes and never ends.", limits.disk / MB)),
        Limit::Processes => (Verdict::Limit, "starts too many processes", format!("started over {} processes or threads.", limits.processes)),
    };
    Finding::new(verdict, format!("{who} {what}")).because(cause)
}

fn signalled(signal: i32) -> String {
    match signal {
        libc::SIGSEGV | libc::SIGBUS => "crashed with a segmentation fault. Look for an index past the end of an array, a bad pointer, or endless recursion.".into(),
        libc::SIGFPE => "crashed in a calculation. Look for a division by zero.".into(),
        libc::SIGABRT => "aborted. Look for a failed assertion, an uncaught exception, or memory that was overwritten.".into(),
        _ => format!("was ended by signal {signal}."),
    }
}

fn advice(kind: &str) -> &'static str {
    match kind {
        "NameError" => " Check the spelling, and that the name gets a value before this line runs.",
        "UnboundLocalError" => " Give the variable a value on every path through the function.",
        "IndexError" => " Check that the index is in range before you use it.",
        "TypeError" => {
            " Check what each value is: text is not a number, and a function without `return` gives None."
        }
        "RecursionError" => " A function keeps calling itself: check the case that should stop it.",
        "ModuleNotFoundError" | "ImportError" => " If it is a file of your own, hand it in too.",
        "PermissionError" => {
            " While it is graded, a program can only use files in its own folder, and no network."
        }
        "EOFError" => " It read more input than there is.",
        _ => "",
    }
}

fn trace(finding: &mut Finding, run: &Run) {
    let frames = run.frames.iter().map(|it| {
        format!(
            "File \"{}\", line {}, in {}\n",
            clip(&it.file, 80),
            it.line,
            clip(&it.function, 80)
        )
    });
    let trace = match &run.ending {
        Ending::Raised { kind, message } => frames.chain([format!("{kind}: {message}")]).collect(),
        Ending::OverLimit(_) => frames.collect(),
        _ => run.transcript.asides(),
    };
    finding.detail().trace = first_lines(&trace);
    if let Some(frame) = run.frames.iter().rfind(|it| it.in_main) {
        finding.detail().line = Some(frame.line);
    }
}

fn first_lines(text: &str) -> String {
    text.trim_end().lines().take(25).map(|line| clip(line, 240)).collect::<Vec<_>>().join("\n")
}
