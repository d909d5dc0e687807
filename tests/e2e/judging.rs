use serde_json::json;

use crate::fixture::*;

fn verdicts(graded: &serde_json::Value) -> Vec<&str> {
    graded.items("cases").iter().map(|it| it.text("verdict")).collect()
}

#[test]
fn the_results_document_has_its_fixed_fields() {
    let folder = Folder::with_sums("      - {name: style, manual: Good names, points: 2}\n");
    folder.write("class/jdoe/sums.py", RIGHT_SUMS);
    let results = folder.grade("sums");
    assert_eq!((&results["format"], &results["assignment"]), (&json!(1), &json!("sums")));
    let graded = results.by("jdoe");
    assert_eq!(
        ["score", "max_score", "complete"].map(|it| &graded[it]),
        [&json!(1.0), &json!(3.0), &json!(false)]
    );
    let fields = |id| {
        json!(
            ["kind", "verdict", "score", "max_score", "bonus", "message"]
                .map(|it| &graded.by(id)[it])
        )
    };
    assert_eq!(fields("sums/small"), json!(["dialogue", "pass", 1.0, 1.0, false, ""]));
    assert_eq!(fields("sums/style"), json!(["manual", "pending", null, 2.0, false, "Good names"]));
    assert_eq!(folder.read("sums/golden/sums/small.txt"), "First: «2»\nSecond: «3»\nSum: 5\n");
    folder.run("check sums class/jdoe").success();
}

#[test]
fn scalars_are_typed_as_they_are_written() {
    let folder = Folder::new();
    folder.write("echo/solution.py", "for _ in range(5):\n    print(repr(input()))\n");
    folder.assignment("echo", "    file: echo.py\n    reference: solution.py\n    cases:\n      - {name: 1, input: [yes, 007, 1.50, '', null]}\n");
    assert_eq!(
        folder.read("echo/golden/echo/1.txt"),
        "«yes»\n'yes'\n«007»\n'007'\n«1.50»\n'1.50'\n«»\n''\n«null»\n'null'\n"
    );
}

#[test]
fn lines_forgives_layout_but_not_space_within_a_line() {
    let folder = Folder::with_sums("");
    let verdict = |changes| folder.try_sums(edit(RIGHT_SUMS, changes))["verdict"].take();
    assert_eq!(
        verdict(&[("First: ", "\\x1b[2J\\x1b[H\\nFirst:\\n"), ("a + b", "a + b, ' \\r\\n'")]),
        "pass"
    );
    assert_eq!(verdict(&[("'Sum:'", "'Sum: '")]), "wrong");
    assert_eq!(verdict(&[("Sum", "sum")]), "wrong");
    assert_eq!(verdict(&[("input('First: ')", "print('First: «2»') or 2")]), "wrong");
    assert_eq!(verdict(&[("a + b)", "a + b)\ninput()")]), "wrong");
    folder.write("work/sums.py", edit(RIGHT_SUMS, &[("'Sum:'", "'Sum: '")]));
    folder.run("check sums work").code(1).says(&[
        "Only the spacing differs",
        "> Sum: ·5 ^",
        "Input: «2» «3»",
    ]);
}

#[test]
fn tokens_and_tolerances_mean_what_they_do_in_kattis() {
    let folder = Folder::new();
    folder.write("k/data/1.in", "").write("k/data/1.ans", "Yes 100.0\n0.5\n");
    let table = [
        ("match: tokens", "YES  100.0 0.5", "pass"),
        ("match: tokens", "Yes 100 0.5", "wrong"),
        ("match: tokens", "Yes 100.0 0.5 0", "wrong"),
        ("match: tokens\n    case_sensitive: true", "YES 100.0 0.5", "wrong"),
        ("match: tokens\n    space_change_sensitive: true", "yes 100.0\\n0.5", "pass"),
        ("match: tokens\n    space_change_sensitive: true", "yes 100.0 0.5", "wrong"),
        ("match: tokens\n    float_absolute_tolerance: 0.01", "Yes 1.0e2 0.505", "pass"),
        ("match: tokens\n    float_absolute_tolerance: 0.01", "Yes 100.5 0.5", "wrong"),
        ("match: tokens\n    float_relative_tolerance: 0.01", "Yes 100.5 0.5", "pass"),
        ("match: tokens\n    float_relative_tolerance: 0.01", "Yes 100 0.508", "wrong"),
        ("match: tokens\n    float_tolerance: 0.01", "Yes 100.5 0.508", "pass"),
        ("match: tokens\n    float_tolerance: 0.01", "Yes nan 0.5", "wrong"),
        ("match: exact", "Yes 100.0\\n0.5", "pass"),
        ("match: exact", "Yes 100.0 \\n0.5", "wrong"),
    ];
    for (keys, output, verdict) in table {
        folder.assignment(
            "k",
            &format!("    file: k.py\n    {keys}\n    cases:\n      - files: data/*.in\n"),
        );
        folder.write("work/k.py", format!("print('{output}')"));
        assert_eq!(folder.check("k work").by("k/data/1")["verdict"], verdict, "{keys}: {output}");
    }
}

#[test]
fn a_call_is_judged_by_value_type_and_effects() {
    let folder = Folder::new();
    folder.write("f/solution.py", "def add(a, b):\n    return a + b\ndef grow(xs):\n    xs.append(1)\ndef tally(s):\n    return {c: s.count(c) for c in s}\n");
    let cases = "      - {name: add, call: 'add(2, 3)', returns: 5}\n      - {name: grow, call: 'grow([0.5])'}\n      - {name: tally, call: \"tally('aab')\"}\n";
    folder.assignment(
        "f",
        &format!("    file: f.py\n    reference: solution.py\n    cases:\n{cases}"),
    );
    assert_eq!(
        folder.read("f/golden/f/grow.txt"),
        ">>> grow([0.5])\n=> None\n=> argument 1 is now [0.5, 1]\n"
    );
    let awkward = "while True:\n    try:\n        input('go? ')\n    except:\n        pass\ndef add(a, b):\n    print('adding')\n    return b + a\nwhile True:\n    pass\ndef grow(xs):\n    xs += [1]\n1 / 0\ndef tally(s):\n    return {'b': 1, 'a': 2}\n";
    assert_eq!(verdicts(&folder.write("work/f.py", awkward).check("f work")), ["pass"; 3]);
    let wrong = "def add(a, b):\n    print(a + b)\ndef grow(xs):\n    xs = xs + [1]\n";
    let graded = folder.write("work/f.py", wrong).check("f work");
    assert_eq!(verdicts(&graded), ["wrong", "wrong", "missing"]);
    assert!(graded.by("f/add").text("message").contains("use `return` instead of `print`"));
}

#[test]
fn source_rules_read_the_tree_and_not_the_text() {
    let rules = [
        "{contains: {for: 1}}",
        "{forbid_calls: [os.system, sort]}",
        "{forbid_imports: [numpy]}",
        "{in: f, calls: [g]}",
        "{defines: {f: 1}}",
    ];
    let cases: String = rules
        .iter()
        .zip(1..)
        .map(|(rule, name)| format!("      - {{name: {name}, source: {rule}}}\n"))
        .collect();
    let folder = Folder::new();
    folder.assignment("s", &format!("    file: s.py\n    cases:\n{cases}"));
    let good = "# import numpy\ndef g(): return [n for n in 'x.sort()']\ndef h(): g()\ndef f(a, b=1): h()\n";
    assert_eq!(verdicts(&folder.write("work/s.py", good).check("s work")), ["pass"; 5]);
    let bad = "from os import system as run\nfrom numpy.linalg import det\n# for x in y: g()\ndef g(): run('for')\ndef f(): 'g()'\n";
    assert_eq!(verdicts(&folder.write("work/s.py", bad).check("s work")), ["wrong"; 5]);
}

#[test]
fn a_questionnaire_must_differ_from_its_template() {
    let folder = Folder::new();
    folder.write("q/blank.txt", "Hours:\n").assignment(
        "q",
        "    file: answers.txt\n    cases:\n      - {name: filled, differs_from: blank.txt}\n",
    );
    for (text, verdict) in [("Hours: \r\n", "wrong"), ("", "missing"), ("Hours: 4\n", "pass")] {
        assert_eq!(verdicts(&folder.write("work/answers.txt", text).check("q work")), [verdict]);
    }
}

#[test]
fn a_hidden_case_tells_the_student_only_its_verdict() {
    let folder = Folder::with_sums(
        "      - {name: secret, input: [48611, 2], hidden: true, hint: 'try 48611'}\n",
    );
    folder.write("class/jo/sums.py", edit(RIGHT_SUMS, &[("a + b", "5 if a == 2 else {}[a]")]));
    let results = folder.grade("sums");
    assert!(results.by("jo").by("sums/secret").text("message").contains("48611"));
    let mut seen =
        [folder.read("graded/feedback/jo.txt"), folder.read("graded/feedback/jo.html")].concat();
    for flags in ["--junit j.xml", "--json", "--case secret"] {
        seen += &folder
            .run(&format!("check sums class/jo {flags}"))
            .code(1)
            .says(&["crash"])
            .stdout_text();
    }
    assert!(!(seen + &folder.read("j.xml")).contains("4861"));
}

#[test]
fn a_wish_fixes_a_secret_or_leaves_the_case_pending() {
    let game = "import random\nsecret = random.randint(1, 100)\nwhile int(input('? ')) != secret:\n    print('no')\nprint('yes')\n";
    let folder = Folder::new();
    folder.write("g/solution.py", game).assignment("g", "    file: g.py\n    reference: solution.py\n    cases:\n      - {name: a, input: [7, 100], wish: [100]}\n");
    let draws = [
        ("random.randrange(1, 101)", "pass"),
        ("random.randrange(100) + 1", "pass"),
        ("random.choice(range(1, 101))", "pass"),
        ("random.SystemRandom().randint(1, 100)", "pass"),
        ("int(random.random() * 100) + 1", "pending"),
        ("random.randint(1, 100) - 5", "wrong"),
    ];
    for (draw, verdict) in draws {
        assert_eq!(
            verdicts(
                &folder
                    .write("work/g.py", edit(game, &[("random.randint(1, 100)", draw)]))
                    .check("g work")
            ),
            [verdict],
            "{draw}"
        );
    }
}

#[test]
fn a_wish_holds_when_it_is_the_reference_that_counts_from_zero() {
    let game = "import random\nprint(random.randrange(100) + 1)\n";
    let folder = Folder::new();
    folder
        .write("g/solution.py", game)
        .write("work/g.py", edit(game, &[("randrange(100) + 1", "randint(1, 100)")]));
    folder.assignment("g", "    file: g.py\n    reference: solution.py\n    cases:\n      - {name: a, input: [], wish: [0]}\n      - {name: b, input: [], wish: [41]}\n");
    assert_eq!(verdicts(&folder.check("g work")), ["pass"; 2]);
}

#[test]
fn a_checker_can_accept_reject_expect_or_leave_it_to_a_person() {
    let checker = "import json, sys\nevidence = json.load(open(sys.argv[3] + 'evidence.json'))\nword = sys.stdin.read().split()[-1]\nassert evidence['input'] == open(sys.argv[1]).read().split() == ['2', '3']\nopen(sys.argv[3] + 'teammessage.txt', 'w').write('No ' + word + sys.argv[4])\nif word != '6': open(sys.argv[3] + 'expected.txt', 'w').write(evidence['answer'].replace('5', 'V'))\nsys.exit({'five': 42, '6': 43, 'V': 44, 'VI': 44, 'maybe': 45}[word])\n";
    let folder = Folder::with_sums("");
    folder.write("sums/check.py", checker).write(
        "sums/assignment.yaml",
        folder.read("sums/assignment.yaml") + "    checker: check.py\n    checker_args: ['!']\n",
    );
    for (word, verdict) in [
        ("five", "pass"),
        ("6", "wrong"),
        ("V", "pass"),
        ("VI", "wrong"),
        ("maybe", "pending"),
        ("other", "error"),
    ] {
        let case = folder.try_sums(edit(RIGHT_SUMS, &[("a + b", &format!("'{word}'"))]));
        assert_eq!(case["verdict"], verdict, "{case}");
        assert!(word != "6" || case["message"] == "No 6!");
    }
    folder.run("check sums work").code(3).says(&["check.py stopped with KeyError"]);
}

#[test]
fn generators_of_an_instructors_own_give_calls_and_deep_cases() {
    let folder = Folder::new();
    let program = format!("def double(n):\n    return 2 * n\n{RIGHT_SUMS}");
    folder.write("sums/solution.py", &program);
    folder.write(
        "sums/calls.py",
        "for n in range(50):\n    print('{\"call\": \"double(%d)\"}' % n)\n",
    );
    folder.write("sums/games.py", "for n in range(50):\n    print('{\"input\": [%d, 1]}' % n)\n");
    folder.assignment("sums", "    file: sums.py\n    reference: solution.py\n    deep: {generator: games.py}\n    cases:\n      - {name: doubles, calls: calls.py}\n");
    let case = folder.try_sums(edit(&program, &[("2 * n", "2 * n % 80"), ("a + b", "a % 30 + b")]));
    assert!(
        case.text("message")
            .starts_with("`double(40)` returned `0`, but should return `80`. 10 of 50 calls"),
        "{case}"
    );
    folder.run("check sums work --deep").code(1).says(&["number 31 of 50", "Input: «30» «1»"]);
    folder
        .write("sums/games.py", "1 / 0")
        .run("check sums work --deep")
        .code(3)
        .says(&["games.py stopped with"]);
}
