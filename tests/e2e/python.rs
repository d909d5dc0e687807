use crate::fixture::*;

/// Each must print `Sum: 5`, under Python 2 and 3.
#[rustfmt::skip]
const WAYS_TO_RUN: &[(&str, &str)] = &[
    ("readline", "for prompt in 'First: ', 'Second: ':\n    sys.stdout.write(prompt)\n    total += int(sys.stdin.readline())\n"),
    ("os-read", "for prompt in 'First: ', 'Second: ':\n    sys.stdout.write(prompt)\n    total += int(os.read(0, 99))\n"),
    ("iteration", "sys.stdout.write('First: ')\nfor line in sys.stdin:\n    total += int(line)\n    if total == 2:\n        sys.stdout.write('Second: ')\n"),
    ("reopened", "keys = open('/dev/stdin')\nfor prompt in 'First: ', 'Second: ':\n    sys.stdout.write(prompt)\n    total += int(keys.readline())\n"),
    ("prompts-on-stderr", "for prompt in 'First: ', 'Second: ':\n    sys.stderr.write(prompt)\n    total += int(sys.stdin.readline())\n"),
    ("debug-on-stderr", "import helper\nsys.stderr.write('debug\\n')\ntotal = helper.ask()\n"),
    ("as-a-script", "import helper\nassert __name__ == '__main__' and sys.argv == ['sums.py']\nassert open(__file__).read().startswith('import') and sys.modules['__main__'].total == 0\ntotal = helper.ask()\n"),
    ("sleeps", "import helper, time\nstart = time.time()\ntime.sleep(600)\nassert time.time() - start >= 600\ntotal = helper.ask()\n"),
    ("threads", "import helper, threading\nthreading.Thread(target=lambda: sys.stdout.write('Sum: %d\\n' % helper.ask())).start()\nsys.exit()\n"),
    ("copies-a-file", "import helper, shutil, tempfile\nshutil.copy2('helper.py', tempfile.mkdtemp())\ntotal = helper.ask()\n"),
    ("recurses", "import helper\ndown = lambda n: n and down(n - 1)\ndown(990)\ntotal = helper.ask()\n"),
];

#[test]
fn a_program_runs_as_it_would_at_a_terminal() {
    let folder = Folder::with_sums("");
    let helper = "import sys\ndef one(prompt):\n    sys.stdout.write(prompt)\n    return int(input())\ndef ask():\n    return one('First: ') + one('Second: ')\n";
    for (id, middle) in WAYS_TO_RUN {
        folder.write(
            &format!("class/{id}/sums.py"),
            format!("import os, sys\ntotal = 0\n{middle}print('Sum: %d' % total)\n"),
        );
        folder.write(&format!("class/{id}/helper.py"), helper);
    }
    let yaml = folder.read("sums/assignment.yaml");
    for major in [3, 2].into_iter().filter(|major| python(*major).is_some()) {
        folder.write("sums/assignment.yaml", format!("{yaml}python: [{major}]\n"));
        let results = folder.grade("sums");
        WAYS_TO_RUN
            .iter()
            .for_each(|(id, _)| assert_eq!(results.by(id).losses(), [""; 0], "{id} under {major}"));
    }
}

#[test]
fn every_source_of_randomness_gives_the_same_in_each_run() {
    let folder = Folder::new();
    let program = "import os, random, secrets, time, uuid\nprint(random.random(), random.Random().random(), random.SystemRandom().random(), os.urandom(4), secrets.token_hex(4), uuid.uuid4(), hash('a'))\nrandom.seed(int(time.time() * 1e6))\nprint(random.random())\nrandom.seed(42)\nprint(random.random())\n";
    folder.write("r/solution.py", program);
    folder.assignment("r", "    file: r.py\n    reference: solution.py\n    cases:\n      - {name: a, input: []}\n      - {name: b, input: [], seed: 1}\n");
    folder.run("golden r --check").success();
    assert_ne!(folder.read("r/golden/r/a.txt"), folder.read("r/golden/r/b.txt"));
    assert!(
        folder.read("r/golden/r/a.txt").ends_with("0.6394267984578837\n"),
        "a seed of the program's own is kept"
    );
}

#[test]
fn each_case_starts_from_a_fresh_copy_even_after_the_host_is_killed() {
    let folder = Folder::with_sums(
        "      - {name: second, input: [0, 1]}\n      - {name: third, input: [4, 4]}\n",
    );
    let meddles = "import os\nassert sorted(os.listdir('.')) == ['data.txt', 'sums.py'] and open('data.txt').read() == 'a'\nopen('data.txt', 'w').write('b')\nos.makedirs('deep/er', 0)\n";
    let program = edit(RIGHT_SUMS, &[("b = int", "a or os.kill(0, 9)\nb = int")]);
    folder.write("work/sums.py", format!("{meddles}{program}")).write("work/data.txt", "a");
    let graded = folder.check("sums work");
    assert_eq!(
        ["small", "second", "third"].map(|it| graded.by(&format!("sums/{it}")).text("verdict")),
        ["pass", "crash", "pass"]
    );
    assert_eq!(folder.read("work/data.txt"), "a");
}

#[test]
fn every_public_name_of_turtle_can_be_used() {
    let program = r#"import inspect, turtle
given = dict(distance=10, angle=30, x=1, y=2, to_angle=5, radius=9, arg='hi', width=2, fun=len, key='a', name='circle', titlestring='t', stampid=1, size=9, dx=1, dy=1, llx=0, lly=0, urx=9, ury=9, canvas=turtle.getcanvas())
for name in turtle.__all__:
    thing = getattr(turtle, name)
    if inspect.isfunction(thing) and name not in ('numinput', 'textinput', 'write_docstringdict', 'register_shape', 'addshape', 'save'):
        needed = [p.name for p in inspect.signature(thing).parameters.values() if p.default is p.empty and p.kind == p.POSITIONAL_OR_KEYWORD]
        thing(*[(1, 2) if need == 'x' and name != 'setx' else given[need] for need in needed])
turtle.degrees()
turtle.mode('standard')
turtle.circle(10, 90)
assert abs(turtle.pos() - (10, 10)) < 1e-6 and turtle.heading() == 90
print('Sum:', int(turtle.numinput('', 'First: ') + int(turtle.textinput('', 'Second: '))))
"#;
    let case = Folder::with_sums("").try_sums(program);
    assert_eq!(case["verdict"], "pass", "{case}");
}

#[test]
fn a_shim_that_fails_is_passed_over() {
    let folder = Folder::with_sums("");
    folder.write("bin/python3", "#!/bin/sh\nexit 127\n").write("work/sums.py", RIGHT_SUMS);
    std::fs::set_permissions(
        folder.path("bin/python3"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    assert!(folder.command("check sums work").env("PATH", path).output().unwrap().status.success());
}
