use std::fs;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::fixture::*;

/// Twelve students, of whom every third is wrong and the seventh takes a while.
fn class(slow_step: &str) -> Folder {
    let folder = Folder::with_sums("      - {name: zero, input: [0, 0]}\n");
    for n in 1..=12 {
        let program =
            if n % 3 == 0 { edit(RIGHT_SUMS, &[("a + b", "a * b")]) } else { RIGHT_SUMS.into() };
        let wait = if n == 7 { slow_step } else { "" };
        folder.write(
            &format!("class/s{n:02}/sums.py"),
            format!("import os  # {n}\n{wait}\n{program}"),
        );
    }
    fs::create_dir(folder.path("tmp")).unwrap();
    folder
}

fn reports(folder: &Folder, out: &str) -> [String; 4] {
    ["results.json", "grades.csv", "index.html", "feedback/s03.html"]
        .map(|name| folder.read(&format!("{out}/{name}")))
}

/// Starts grading, and waits until the seventh student's program is running.
fn halfway(signal: Signal) -> (Folder, String, Child) {
    let mark = format!("sleep 1.{}{}", std::process::id(), signal.as_raw());
    let folder = class(&format!("os.system('{mark}')"));
    let grader = folder
        .command("grade sums class --jobs 1")
        .env("TMPDIR", folder.path("tmp"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the slow program's start", || is_running(&mark));
    (folder, mark, grader)
}

#[test]
fn after_ctrl_c_or_kill_nothing_is_left_and_the_same_command_goes_on() {
    for signal in [Signal::INT, Signal::KILL] {
        let (folder, mark, mut grader) = halfway(signal);
        kill_process(Pid::from_child(&grader), signal).unwrap();
        let status = grader.wait().unwrap();
        let clean = || !is_running(&mark) && fs::read_dir(folder.path("tmp")).unwrap().count() == 0;
        if signal == Signal::INT {
            assert!(status.code() == Some(130) && clean());
        }
        eventually("the cleaning up", clean);
        assert!(!folder.path("graded/results.json").exists());
        folder.run("merge graded --out all").code(2).says(&["not finished"]);
        folder.run("grade sums class").success().says(&["6 of 12 were unchanged"]);
        folder.run("grade sums class --out plain").success();
        assert_eq!(reports(&folder, "graded"), reports(&folder, "plain"));
    }
}

#[test]
fn two_runs_cannot_share_a_folder_and_a_foreign_one_is_left_alone() {
    let (folder, _, mut grader) = halfway(Signal::STOP);
    kill_process(Pid::from_child(&grader), Signal::STOP).unwrap();
    let second = folder.run("grade sums class");
    kill_process(Pid::from_child(&grader), Signal::CONT).unwrap();
    second.code(2).says(&["another run is using graded"]);
    assert!(grader.wait().unwrap().success());
    assert_eq!(folder.json("graded/results.json").by("s07").number("score"), 2.0);

    folder.write("thesis/results.json", "mine");
    folder.run("grade sums class --out thesis").code(2).says(&["did not write"]);
    assert_eq!(fs::read_dir(folder.path("thesis")).unwrap().count(), 1);
}

#[test]
fn a_regrade_runs_only_what_changed_and_says_whose_score_moved() {
    let folder = class("");
    folder.grade("sums");
    folder.edit("class/s03/sums.py", "a * b", "a + b");
    fs::remove_dir_all(folder.path("class/s12")).unwrap();
    folder.write("graded/feedback/my-notes.txt", "keep");
    folder.run("grade sums class").success().says(&[
        "10 of 11 were unchanged",
        "s03: 1 to 2, because the submission changed (sums/small)",
    ]);
    assert!(
        !folder.path("graded/feedback/s12.txt").exists()
            && folder.path("graded/feedback/my-notes.txt").exists()
    );
    assert!(!folder.run("grade sums class --fresh").stdout_text().contains("unchanged"));
    folder.edit("sums/assignment.yaml", "name: zero,", "name: zero, points: 3,");
    let output = folder
        .run("grade sums class")
        .says(&["s01: 2 to 4, because the assignment changed"])
        .stdout_text();
    assert!(!output.contains("unchanged"));
}

#[test]
fn merged_shards_give_the_results_of_one_run() {
    let folder = class("");
    folder.grade("sums");
    for index in 1..=3 {
        folder.run(&format!("grade sums class --shard {index}/3 --out s{index}")).success();
    }
    assert_eq!(
        folder.json("s2/results.json").scores().iter().map(|it| it.0).collect::<Vec<_>>(),
        ["s02", "s05", "s08", "s11"]
    );
    folder.run("merge s3 s1 s2 --out all").success();
    assert_eq!(reports(&folder, "all"), reports(&folder, "graded"));

    folder.run("merge s1 s3 --out bad").code(2).says(&["missing shards: 2/3"]);
    folder.run("merge s1 s2 s3 s2 --out bad").code(2).says(&["given twice"]);
    folder.run("grade sums class --shard 2/3 --out again").success();
    folder.run("merge s1 s2 s3 again --out bad").code(2).says(&["shard 2/3 is given twice"]);
    folder.edit("sums/assignment.yaml", "name: zero,", "name: zero, points: 3,");
    folder.run("grade sums class --shard 2/3 --out again").success();
    folder.run("merge s1 again s3 --out bad").code(2).says(&["different assignments"]);
    assert!(!folder.path("bad").exists());
}

#[test]
fn a_crowded_machine_gives_the_same_results() {
    let folder = Folder::with_sums("    limits: {seconds: 0.6}\n");
    // Each needs a third of its limit, and waits far longer than that for a core.
    let busy = "import time\nwhile time.process_time() < 0.2:\n    pass\n";
    for n in 0..24 {
        folder.write(&format!("class/s{n}/sums.py"), format!("{busy}{RIGHT_SUMS}"));
    }
    folder.run("grade sums class --jobs 24").success();
    assert!(folder.json("graded/results.json").scores().iter().all(|it| it.1 == 1.0));
}
