use std::process::Command;

use assert_cmd::assert::OutputAssertExt;

use crate::fixture::*;

const BUILT_INS: [&str; 2] = ["cs21-lab5", "mont105s-hw15"];

fn in_project(line: &str) -> assert_cmd::assert::Assert {
    Folder::new().command(line).current_dir(project("")).assert()
}

fn everything_in(path: std::path::PathBuf) -> String {
    let files =
        walkdir::WalkDir::new(path).into_iter().flatten().filter(|it| it.file_type().is_file());
    files
        .map(|it| {
            format!(
                "{}\n{}",
                it.path().display(),
                String::from_utf8_lossy(&std::fs::read(it.path()).unwrap())
            )
        })
        .collect()
}

#[test]
fn the_references_still_give_the_goldens() {
    for name in BUILT_INS {
        in_project(&format!("golden cases/{name} --check")).success();
        Folder::new().run(&format!("golden {name} --check")).success();
    }
}

#[test]
fn golden_check_shows_what_drifted_is_missing_or_is_left_over() {
    let folder = Folder::with_sums("");
    folder.edit("sums/solution.py", "Sum", "Total");
    folder.write("sums/golden/sums/old.txt", "").write(
        "sums/assignment.yaml",
        folder.read("sums/assignment.yaml") + "      - {name: new, input: [1, 1]}\n",
    );
    let drift = [
        "drifted: golden/sums/small.txt",
        "-Sum: 5 +Total: 5",
        "missing: golden/sums/new.txt",
        "left over: golden/sums/old.txt",
    ];
    folder.run("golden sums --check").code(1).says(&drift);
    assert!(folder.read("sums/golden/sums/small.txt").contains("Sum"));
    folder.run("golden sums").success().says(&["+Total: 5"]);
    folder.run("golden sums --check").success();

    folder.edit("sums/assignment.yaml", "[1, 1]", "[1]");
    folder
        .run("golden sums")
        .code(2)
        .says(&["assignment.yaml:9:", "asks for more input than the case has"]);
    folder.edit("sums/assignment.yaml", "input: [1]", "call: 1 + 1, returns: 3");
    folder.run("golden sums --check").code(1).says(&["does not give the stated answer"]);
}

#[test]
fn new_works_out_what_was_typed_and_drawn() {
    let folder = Folder::new();
    folder.write("guess.py", source("examples/guess/solution/guess.py"));
    let run = "$ python3 guess.py\r\nI am thinking of a number from 1 to 100.\r\nYour guess: 50\r\nToo low.\r\n\r\nYour guess: 073\r\nYou got it in 2 guesses!\r\n$ \r\n";
    folder
        .write("run 1.txt", run)
        .run("new guess --solution guess.py --sample 'run 1.txt'")
        .success();
    assert!(
        folder
            .read("guess/assignment.yaml")
            .contains("- name: run-1\n        input: [50, 073]\n        wish: [73]")
    );
    folder.run("golden guess --check").success();
    folder.run("check guess guess.py").success();
    folder.run("new guess --from cs21-lab5").code(2).says(&["already there"]);

    folder.write("bad.txt", edit(run, &[("2 guesses", "two guesses")]));
    folder
        .run("new other --solution guess.py --sample bad.txt")
        .code(2)
        .says(&["bad.txt:7:", "the solution prints `You got it in 2 guesses!` here"]);
    assert!(!folder.path("other").exists());
}

#[test]
fn new_reads_samples_with_an_indent_arguments_a_status_or_no_prompts() {
    let table = [
        (
            "print(' Hi', input('Name: '))",
            "    $ python3 p.py\n    Name: Al\n     Hi Al\n",
            "input: [Al]",
        ),
        ("print(' Hi', input(' Name: '))", " Name: Al\n Hi Al\n", "input: [Al]"),
        ("import sys\nprint(sys.argv[2])", "$ python3 p.py 1 'a b'\na b\n", "args: [1, \"a b\"]"),
        ("input('N: ')\nexit(3)", "N: x\n", "exit: 3"),
        ("import sys\nprint(sum(map(int, sys.stdin)))", "1\n2\n3\n", "input: [1, 2]"),
    ];
    for (solution, sample, key) in table {
        let folder = Folder::new();
        folder.write("p.py", solution).write("s.txt", sample);
        folder.run("new a --solution p.py --sample s.txt").success();
        assert!(folder.read("a/assignment.yaml").contains(key), "{key}");
        folder.run("check a p.py").success();
    }
}

#[test]
fn new_hides_the_secret_data_of_a_kattis_package() {
    let folder = Folder::new();
    folder.write("sums.py", RIGHT_SUMS).write("data/sample/1.in", "1\n2\n");
    folder.write("data/secret/group [1]/1.in", "77123\n1\n");
    folder.run("new sums --solution sums.py --data data").success();
    folder.run("check sums sums.py").success().says(&["2 of 2"]);
    folder.run("bundle student sums --out handout").success();
    assert!(!everything_in(folder.path("handout")).contains("7712"));
}

#[test]
fn audit_shows_the_bugs_that_the_cases_miss() {
    let folder = Folder::new();
    folder.write(
        "age/solution.py",
        "age = int(input())\nif age >= 18:\n    print('adult')\nelse:\n    print('child')\n",
    );
    let part = "    file: age.py\n    reference: solution.py\n    cases:\n      - {name: old, input: [40]}\n      - {name: young, input: [17]}\n";
    folder.assignment("age", part);
    folder.run("audit age").code(1).says(&[
        "a flipped comparison at age/solution.py:2",
        "-if age >= 18: +if age > 18:",
        "+if age >= 19:",
        "2 missed",
    ]);
    folder.assignment("age", &format!("{part}    audit:\n      harmless:\n        - {{line: 'if age >= 18:', becomes: ['if age > 18:'], reason: Unspecified.}}\n"));
    folder.run("audit age").code(1).says(&["1 listed as harmless, 1 missed"]);
    folder.assignment("age", &format!("{part}      - {{name: edge, input: [18]}}\n"));
    folder.run("audit age").success();
    folder
        .write("age.py", "print('adult')")
        .run("audit age --solution age.py")
        .code(2)
        .says(&["does not pass its own cases"]);
    folder.run("audit cs21-lab5").code(2).says(&["--solution FILE"]);
}

#[test]
fn the_cases_of_lab_5_catch_every_planted_bug() {
    assert!(!in_project("audit cases/cs21-lab5").success().stdout_text().contains("note:"));
}

#[test]
fn the_cases_of_homework_15_catch_every_planted_bug() {
    assert!(!in_project("audit cases/mont105s-hw15").success().stdout_text().contains("note:"));
}

fn with_secrets() -> Folder {
    let folder = Folder::new();
    folder.write(
        "sums/solution.py",
        format!("# SECRET\ndef add(a, b):\n    return a + b\n{RIGHT_SUMS}"),
    );
    folder
        .write("sums/calls.py", "# SECRET\nprint('{\"call\": \"add(1, 2)\"}')\n")
        .write("sums/notes.txt", "SECRET");
    folder
        .write("sums/data/1.in", "1\n2\n")
        .write("sums/private/1.in", "77123\n1\n")
        .write("sums/extra.txt", "SECRET");
    let cases = "      - {step: First, name: SECRET, input: [77123, 2], hidden: true, supply: {x: extra.txt}}\n      - {name: small, input: [007, 3]}  # SECRET\n      - {name: adds, calls: calls.py}\n      - files: data/*.in\n      - {files: private/*.in, hidden: true}\n";
    folder.assignment("sums", &format!("    file: sums.py\n    reference: solution.py\n    cases:\n{cases}late: {{penalty_per_day: 20}}\n"));
    folder.write("work/sums.py", folder.read("sums/solution.py"));
    folder
}

#[test]
fn a_student_bundle_checks_work_and_holds_no_secret() {
    let folder = with_secrets();
    folder.run("bundle student sums --out handout").success();
    let all = everything_in(folder.path("handout"));
    assert!(["SECRET", "7712", "a + b", "private"].iter().all(|it| !all.contains(it)), "{all}");
    folder.run("check handout work").success().says(&["First", "3 of 3"]);
    folder.run("bundle student sums --out handout").code(2).says(&["already there"]);

    for _ in 0..2 {
        folder.run("bundle student sums --out handout.zip").success();
    }
    folder.run("check handout.zip work").code(2).says(&["unzip it"]);
    folder.write("mine.zip", zip(&[("thesis.txt", "")]));
    folder.run("bundle student sums --out mine.zip").code(2).says(&["already there"]);

    for name in BUILT_INS {
        in_project(&format!("bundle student cases/{name} --out '{}'", folder.path(name).display()))
            .success();
        let all = everything_in(folder.path(name));
        assert!(!all.contains("def ") && !all.contains("harmless"));
    }
    folder
        .run(&format!("check ./mont105s-hw15 '{}'", project("reference/python/hw15").display()))
        .success();
}

#[test]
fn the_binary_holds_no_python_solution() {
    let binary = String::from_utf8_lossy(&std::fs::read(BINARY).unwrap()).into_owned();
    assert!(
        binary.contains("def read_sources"),
        "Python that is in the binary can be found this way"
    );
    for name in [
        "isLegal",
        "getMove",
        "get_winner",
        "aiTurn",
        "userTurn",
        "isWinner",
        "displayBoard",
        "drawX",
    ] {
        assert!(!binary.contains(&format!("def {name}")), "{name}");
    }
}

#[test]
fn the_gradescope_bundle_writes_valid_results_for_any_submission() {
    if !has("unzip") {
        return;
    }
    let folder = with_secrets();
    folder.run("bundle gradescope sums --out bundle.zip").success();
    let shell = |line: &str| {
        Command::new("sh").args(["-c", line]).current_dir(folder.path("")).assert().success()
    };
    shell(
        "mkdir -p autograder/submission && unzip -q bundle.zip -d autograder/source && autograder/source/setup.sh && cp autograder/source/run_autograder autograder",
    );
    let grade = || {
        shell("autograder/run_autograder");
        folder.json("autograder/results/results.json")
    };
    assert_eq!(grade().number("score"), 0.0);
    folder.write("autograder/submission/sums.py", "raise KeyError(input())");
    let results = grade();
    let (hidden, visible): (Vec<_>, Vec<_>) =
        results.items("tests").iter().partition(|it| it["visibility"] == "hidden");
    assert_eq!((hidden.len(), visible.len(), results.text("output_format")), (2, 3, "text"));
    assert!(visible.iter().all(|it| it["status"] == "failed"
        && it["number"].is_string()
        && it["score"] == 0.0
        && it["max_score"] == 1.0));
    let seen = format!("{visible:?}{}", results["output"]);
    assert!(seen.contains("KeyError") && !seen.contains("7712") && !seen.contains("SECRET"));

    folder.write("autograder/submission/sums.py", folder.read("work/sums.py"));
    assert_eq!(grade().number("score"), 5.0);
    folder.write("autograder/submission_metadata.json", r#"{"created_at": "2026-07-01T14:22:32.365935-07:00", "assignment": {"due_date": "2026-06-30T23:00:00.000000-07:00"}}"#);
    let late = grade();
    assert!(late.number("score") == 4.0 && late.text("output").contains("1 day late"));

    std::fs::rename(
        folder.path("autograder/submission/sums.py"),
        folder.path("autograder/submission/sums (1).py"),
    )
    .unwrap();
    folder.write("autograder/submission/sums (2).py", "print()");
    shell("autograder/run_autograder; test $? = 3");
    assert!(
        folder.json("autograder/results/results.json").get("score").is_none(),
        "an error is no zero"
    );
}
