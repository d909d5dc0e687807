use crate::fixture::*;

fn program(name: &str) -> String {
    source(&format!("tests/programs/languages/{name}"))
}

/// Grades a right program, a wrong one and a broken one against the Python reference's dialogues.
fn holds_dialogues(file: &str, commands: &str, broken: &str) {
    let folder = Folder::with_sums(
        "      - {name: negative, input: [-7, 3]}\n      - {name: function, call: '1 + 1', returns: 2}\n",
    );
    folder.edit("sums/assignment.yaml", "file: sums.py", &format!("file: {file}\n    {commands}"));
    let right = program(file);
    folder
        .write(&format!("class/right/{file}"), &right)
        .write(&format!("class/wrong/{file}"), edit(&right, &[("a + b", "a - b")]));
    folder.write(&format!("class/broken/{file}"), edit(&right, &[("a + b", "a + ")]));
    let results = folder.grade("sums");
    assert_eq!(results.by("right").losses(), [""; 0]);
    assert_eq!(
        (
            results.by("right").number("max_score"),
            results.by("right").by("sums/function").text("verdict")
        ),
        (2.0, "skipped")
    );
    assert!(
        folder
            .feedback("wrong")
            .contains("printed `Sum: -1` where it should have printed `Sum: 5`"),
        "{}",
        folder.feedback("wrong")
    );
    assert_eq!(results.by("broken").by("sums/small")["verdict"], broken);
    assert!(
        folder.feedback("broken").contains(&format!("{file}:")),
        "{}",
        folder.feedback("broken")
    );
}

#[test]
fn c() {
    if has("gcc") {
        holds_dialogues("sums.c", "build: gcc -o sums sums.c\n    run: ./sums", "build");
    }
}

#[test]
fn cpp() {
    if has("g++") {
        holds_dialogues("sums.cpp", "build: g++ -o sums {file}\n    run: ./sums", "build");
    }
}

#[test]
fn java() {
    if has("javac") {
        holds_dialogues("Sums.java", "build: javac Sums.java\n    run: java Sums", "build");
    }
}

#[test]
fn javascript() {
    if has("node") {
        holds_dialogues("sums.js", "build: node --check sums.js\n    run: node sums.js", "build");
    }
}

#[test]
fn c_programs_that_misbehave_get_fitting_verdicts() {
    if !has("gcc") {
        return;
    }
    let folder = Folder::with_sums("    limits: {seconds: 0.5, memory_mb: 64}\n");
    folder.edit(
        "sums/assignment.yaml",
        "file: sums.py",
        "file: sums.c\n    build: gcc -o sums sums.c\n    run: ./sums",
    );
    let insertions = [
        ("pauses", "usleep(400000);", "pass"),
        ("segfaults", "*(volatile int *)0 = 1;", "crash"),
        ("loops", "for (;;);", "timeout"),
        ("floods", "for (;;) puts(\"x\");", "limit"),
        (
            "grows",
            "for (int i = 0; i < 300; i++) memset(malloc(1 << 20), 1, 1 << 20); sleep(2);",
            "limit",
        ),
        ("spins-at-the-end", "for (;;) { printf(\"Again: \"); scanf(\"%d\", &a); }", "wrong"),
    ];
    for (id, code, _) in insertions {
        let changed =
            edit(&program("sums.c"), &[("printf(\"Second", &format!("{code} printf(\"Second"))]);
        folder.write(
            &format!("class/{id}/sums.c"),
            format!("#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n{changed}"),
        );
    }
    let results = folder.grade("sums");
    insertions.iter().for_each(|(id, _, verdict)| {
        assert_eq!(results.by(id).by("sums/small")["verdict"], *verdict, "{id}")
    });
    assert!(folder.feedback("segfaults").contains("segmentation fault"));
}

#[test]
fn an_exception_in_java_or_node_is_told_with_its_line() {
    let java = "class Sums {\n  public static void main(String[] a) {\n    Integer.parseInt(\"x\");\n  }\n}\n";
    let javac = "build: javac Sums.java\n    run: java Sums";
    let table = [
        (
            "javac",
            "Sums.java",
            javac,
            format!("\u{feff}{java}"),
            "NumberFormatException on line 3 of Sums.java: For input",
        ),
        ("javac", "Sums.java", javac, format!("package lab;\n{java}"), "remove any `package` line"),
        (
            "node",
            "sums.js",
            "run: node sums.js",
            "\nnull.x;".into(),
            "TypeError on line 2 of sums.js: Cannot read",
        ),
    ];
    for (_, file, commands, program, message) in table.into_iter().filter(|it| has(it.0)) {
        let folder = Folder::with_sums("");
        folder.edit(
            "sums/assignment.yaml",
            "file: sums.py",
            &format!("file: {file}\n    {commands}"),
        );
        folder.write(&format!("work/{file}"), program);
        folder.run("check sums work").code(1).says(&["(crash,", message]);
    }
}

#[test]
fn a_compiler_that_is_not_installed_is_the_graders_error() {
    let folder = Folder::with_sums("");
    folder.edit(
        "sums/assignment.yaml",
        "file: sums.py",
        "file: sums.c\n    build: no-such-compiler sums.c\n    run: ./sums",
    );
    folder
        .write("work/sums.c", program("sums.c"))
        .run("check sums work")
        .code(3)
        .says(&["`no-such-compiler` is not installed"]);
}

#[test]
fn lab_5_in_c_needs_only_file_build_and_run() {
    if !has("gcc") {
        return;
    }
    let folder = Folder::new();
    folder.run("new lab --from cs21-lab5").success();
    folder.edit(
        "lab/assignment.yaml",
        "file: tictactoe.py",
        "file: tictactoe.c\n    build: gcc -o tictactoe tictactoe.c\n    run: ./tictactoe",
    );
    folder.write("work/tictactoe.c", program("lab5.c")).write("work/QUESTIONS-05.txt", "Done.");
    let graded = folder.check("lab work");
    assert_eq!((graded.losses(), graded.number("score")), (vec![], 37.0));
}

#[test]
fn a_case_can_pass_arguments_supply_files_check_a_file_and_expect_a_status() {
    let python = "import sys\nout = open('out.txt', 'w')\nout.write(open(sys.argv[1]).read().upper())\nprint(sys.argv[2])\nsys.exit(3)\n";
    let shell = "tr a-z A-Z < \"$1\" > out.txt\necho \"$2\"\nexit 3\n";
    let case = "    reference: solution.py\n    cases:\n      - {name: a, args: [in.txt, 'a b; $(x)'], supply: {in.txt: poem.txt}, writes: [out.txt], exit: 3}\n";
    let folder = Folder::new();
    folder.write("up/poem.txt", "roses\n").write("up/solution.py", python);
    for (file, run, right) in [("up.py", "", python), ("up.sh", "    run: sh up.sh\n", shell)] {
        folder.assignment("up", &format!("    file: {file}\n{run}{case}"));
        assert_eq!(folder.read("up/golden/up/a.files/out.txt"), "ROSES\n");
        // A copy of the answer that was handed in counts for nothing.
        folder.write("work/out.txt", "ROSES\n");
        folder.write(&format!("work/{file}"), right).run("check up work").success();
        folder
            .write(&format!("work/{file}"), right.replace("out.txt", "o.txt"))
            .run("check up work")
            .code(1)
            .says(&["did not write the file `out.txt`"]);
        folder
            .write(&format!("work/{file}"), right.replace("upper", "title").replace("A-Z", "b-z"))
            .run("check up work")
            .code(1)
            .says(&["differs from the expected one"]);
        folder
            .write(&format!("work/{file}"), right.replace('3', "0"))
            .run("check up work")
            .code(1)
            .says(&["should end with 3"]);
    }
}

#[test]
fn a_kattis_package_works_with_its_validator() {
    if !has("g++") {
        return;
    }
    let validator = "#include <fstream>\n#include <iostream>\n#include \"codes.h\"\nint main(int, char **argv) {\n  int n, a, b;\n  std::ifstream(argv[1]) >> n;\n  if (std::cin >> a >> b && a * b == n && a > 1 && b > 1) return AC;\n  std::ofstream(std::string(argv[3]) + \"judgemessage.txt\") << \"Those are not factors.\";\n  return WA;\n}\n";
    let folder = Folder::new();
    folder
        .write("k/output_validators/v.cpp", validator)
        .write("k/output_validators/codes.h", "enum { AC = 42, WA = 43 };\n");
    folder
        .write("k/data/sample/1.in", "6\n")
        .write("k/data/sample/1.ans", "2 3\n")
        .write("k/data/secret/big/1.in", "35\n")
        .write("k/data/secret/big/1.out", "5 7\n");
    folder.assignment("k", "    file: k.py\n    match: tokens\n    checker: output_validators/v.cpp\n    cases:\n      - files: data/sample/*.in\n      - {files: data/secret/**/*.in, hidden: true}\n");
    folder
        .write(
            "class/other-order/k.py",
            "n = int(input())\nf = next(f for f in range(2, n) if n % f == 0)\nprint(n // f, f)\n",
        )
        .write("class/lazy/k.py", "print(1, input())\n");
    let results = folder.grade("k");
    assert_eq!(results.scores(), [("lazy", 0.0), ("other-order", 2.0)]);
    assert_eq!(results.by("lazy").by("k/data/secret/big/1")["message"], "Those are not factors.");
}
