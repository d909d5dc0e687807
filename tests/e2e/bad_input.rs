use crate::fixture::*;

#[test]
fn each_broken_program_gets_a_fitting_verdict_and_the_class_is_graded() {
    let spins = "while True:\n    try:\n        input('First: ')\n    except:\n        pass\n";
    let programs: [(&str, &[u8], &str, &str); 12] = [
        ("syntax", b"print('First: '\nprint(1)\n", "build", "Python cannot read line"),
        ("empty", b" \n", "missing", "sums.py is empty"),
        ("binary", b"\x00\x01\x02print(1)", "build", "Python cannot read"),
        ("bytes", b"import os\nos.write(1, b'\\xff\\xfe\\n')\n", "wrong", "not valid UTF-8"),
        ("loops", b"while True:\n    pass\n", "timeout", "Look for a loop"),
        ("prints", b"while True:\n    print('again')\n", "limit", "printed far too much"),
        (
            "grows",
            b"big = []\nwhile True:\n    big.append(' ' * 10 ** 7)\n",
            "limit",
            "512 MB of memory",
        ),
        (
            "extra-prompt",
            b"input('Name: ')\n",
            "wrong",
            "asked `Name:` where it should have asked `First:`",
        ),
        ("spins", spins.as_bytes(), "wrong", "After `2` was typed, your program asked `First:`"),
        ("exits", b"exit(0)\n", "wrong", "Your program ended where it should have asked `First:`"),
        ("status", b"import sys\nsys.exit(4)\n", "crash", "exit status 4"),
        (
            "raises",
            b"def half(n):\n    return n / 0\nhalf(1)\n",
            "crash",
            "ZeroDivisionError on line 2 of sums.py",
        ),
    ];
    let folder = Folder::with_sums("    limits: {seconds: 1}\n");
    for (id, program, ..) in programs {
        folder.write(&format!("class/{id}/sums.py"), program);
    }
    folder.write("class/right/sums.py", RIGHT_SUMS).write("class/other-file/notes.txt", "sorry");
    let results = folder.grade("sums");
    for (id, _, verdict, message) in programs {
        let case = results.by(id).by("sums/small");
        assert!(
            case["verdict"] == verdict
                && case.text("message").contains(message)
                && case["score"] == 0.0,
            "{id}: {case}"
        );
    }
    assert!(
        results
            .by("other-file")
            .by("sums/small")
            .text("message")
            .contains("The submission has notes.txt")
    );
    assert_eq!(results.by("right").number("score"), 1.0);
    let traceback =
        "File \"sums.py\", line 3, in <module> File \"sums.py\", line 2, in half ZeroDivisionError";
    assert!(
        folder.feedback("raises").contains(traceback)
            && !folder.feedback("raises").contains("serve.py")
    );
}

#[test]
fn a_mistake_in_the_yaml_is_shown_with_its_line_and_a_cure() {
    let mistakes = [
        ("      - {name: b, inptu: [1]}", "unknown key `inptu`", "did you mean `input`?"),
        ("      - {name: small, input: [1]}", "two cases are named `small`", "rename one"),
        ("      - {name: b, input: 5}", "expected a list", "write a list"),
        ("      - {name: b, input: [1], points: -1}", "out of range", "from 0"),
        ("      - {name: b, input: [1], points: .nan}", "out of range", "from 0"),
        ("      - {name: ../b, input: [1]}", "cannot be a file's name", "letters"),
        ("      - {name: b, call: add(1, 2)}", "unknown key `2)`", "put that value in quotes"),
        ("      - {name: b, input: [1], hidden: yes}", "expected a boolean", "write true or false"),
        ("      - {name: b}", "this case checks nothing", "add `input`"),
        (
            "      - {name: b, manual: x, input: [1]}",
            "`input` does not go with `manual`",
            "remove it",
        ),
        ("      - {files: data/*.in}", "no file matches", "data/*.in"),
        ("      - {name: b, input: [1, 2]}", "has no golden", "run `rubricate golden sums`"),
        (
            "      - {name: b, input: [1], checker: 'builtin:nope'}",
            "no such program",
            "lab5-referee",
        ),
        (
            "      - {name: b, input: [1], supply: {a: ../secret}}",
            "outside the assignment",
            "put the file",
        ),
        ("    match: line", "unknown value `line`", "did you mean `lines`?"),
        ("    facts: [{name: x, pattern: '('}]", "no regular expression", "backslash"),
        ("\tfile: x", "found", "indent with spaces"),
    ];
    let folder = Folder::with_sums("");
    let good = folder.read("sums/assignment.yaml");
    folder.write("work/sums.py", RIGHT_SUMS);
    for (line, cause, cure) in mistakes {
        folder.write("sums/assignment.yaml", format!("{good}{line}\n"));
        folder.run("check sums work").code(2).says(&["sums/assignment.yaml:9:", cause, cure]);
    }
    folder.write("sums/assignment.yaml", edit(&good, &[("[2, 3]", "[2, 4]")]));
    folder
        .run("check sums work")
        .code(2)
        .says(&["assignment.yaml:8:", "has changed since its golden was made"]);
    folder.write("sums/assignment.yaml", "format: 2\nrubric: new\n");
    folder.run("check sums work").code(2).says(&["does not know format 2"]);
}

#[test]
fn yaml_that_is_too_large_or_too_deep_is_refused() {
    let folder = Folder::new();
    folder
        .write("a/assignment.yaml", "[".repeat(500_000))
        .run("check a")
        .code(2)
        .says(&["nests brackets"]);
    folder
        .write("a/assignment.yaml", "#".repeat(2_000_000))
        .run("check a")
        .code(2)
        .says(&["limit of 1 MB"]);
}

#[test]
fn a_wrong_call_names_its_cause() {
    let folder = Folder::with_sums("");
    folder.write("class/.DS_Store", "").write("one/sums.py", RIGHT_SUMS);
    folder.run("grade sums class").code(2).says(&["holds no submissions"]);
    folder.run("grade sums one").code(2).says(&["only sums.py", "rubricate check"]);
    assert!(!folder.path("graded").exists());
    folder.run("grade sums nowhere").code(2).says(&["no folder or archive nowhere"]);
    folder.run("check cs21-lab6").code(2).says(&["did you mean `cs21-lab5`?"]);
    folder.run("check sums one --case large").code(2).says(&["the cases are sums/small"]);
    folder.run("check sums one --python /bin/true").code(2).says(&["does not start a Python"]);
    folder.run("check sums one --junit one/sums.py/x.xml").code(2).says(&["cannot write"]);
    folder.run("grade sums class --shard 0/3").code(2).says(&["counting from 1"]);
}
