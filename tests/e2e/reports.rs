use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use serde_json::{Value, json};

use crate::fixture::*;

const HOSTILE: &str = "=1+1<script>window.hacked=1<\\script><img src=x onerror=window.hacked=1>\x1b[31m\x07\u{9b}\u{fffe}";

/// Ann is right, Dan half right, and the third is hostile in name, output, source and crash.
fn graded() -> (Folder, String) {
    let folder = Folder::with_sums("      - {name: large, input: [20, 30]}\n");
    let payload = HOSTILE.replace('\\', "/").replace('\u{fffe}', "\\ufffe");
    folder
        .write("class/ann/sums.py", RIGHT_SUMS)
        .write("class/dan/sums.py", edit(RIGHT_SUMS, &[("a + b", "5")]));
    folder.write(
        &format!("class/{HOSTILE}/sums.py"),
        format!("print('{payload}\\0')\nif input() == '2':\n    raise ValueError('{payload}')\n"),
    );
    folder.write("roster.csv", "id,name\nann,@SUM(A1)\ndan,<b>Dan</b>\n");
    let terminal = folder
        .run("grade sums class --roster roster.csv --junit junit.xml")
        .success()
        .stdout_text();
    (folder, terminal)
}

#[test]
fn users_text_stays_text_in_every_report() {
    let (folder, terminal) = graded();
    let check = |flags: &str| {
        folder
            .command(&format!("check sums {flags}"))
            .arg(folder.path("class").join(HOSTILE))
            .assert()
            .code(1)
            .stdout_text()
    };
    let mut texts = vec![(
        "terminal".to_owned(),
        terminal + &check("") + &check("--json") + &check("--case small"),
    )];
    let feedback = std::fs::read_dir(folder.path("graded/feedback"))
        .unwrap()
        .map(|it| format!("graded/feedback/{}", it.unwrap().file_name().display()));
    texts.extend(
        feedback
            .chain(["graded/index.html", "graded/grades.csv", "junit.xml"].map(String::from))
            .map(|name| (name.clone(), folder.read(&name))),
    );
    assert_eq!(texts.len(), 10);
    for (name, text) in texts {
        assert!(
            !text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{fffe}'),
            "{name}"
        );
        let markup = name.ends_with(".html") || name.ends_with(".xml");
        assert!(
            !markup || ["<script>w", "<img", "<b>Dan"].iter().all(|it| !text.contains(it)),
            "{name}"
        );
    }
    let grades = folder.read("graded/grades.csv");
    assert!(
        grades.contains("\n'=1+1<script>") && grades.contains("\nann,'@SUM(A1),2,2,true,,1,1\n"),
        "{grades}"
    );
}

#[test]
fn junit_has_a_suite_for_each_student_and_a_test_for_each_case() {
    let (folder, _) = graded();
    let script = "import xml.etree.ElementTree as xml\nfor suite in xml.parse('junit.xml').getroot():\n    print([[child.tag for child in case] for case in suite])";
    let parsed = Command::new("python3").args(["-c", script]).current_dir(folder.path("")).assert();
    parsed.success().stdout("[['failure'], ['failure']]\n[[], []]\n[[], ['failure']]\n");
}

#[test]
fn a_students_page_has_their_own_work_and_nobody_elses() {
    let folder = Folder::with_sums("");
    folder
        .write("class/ann/sums.py", edit(RIGHT_SUMS, &[("a + b", "a + c")]))
        .write("class/zelda/sums.py", RIGHT_SUMS);
    let results = folder.grade("sums");
    let page = folder.read("graded/feedback/ann.html");
    let parts = [
        "<kbd>2</kbd>",
        "<span class=\"here\">print(",
        results.by("ann")["files"][0].text("sha256"),
        "rubricate check sums --case sums/small",
    ];
    parts.iter().for_each(|part| assert!(page.contains(part), "{part}"));
    assert!(["zelda", "href", "src="].iter().all(|it| !page.contains(it)));
}

fn chromium(folder: &Folder, page: &str, action: &str) -> String {
    let mut command = Command::new("chromium");
    command.args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync".split(' '));
    command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    command
        .arg(format!("--user-data-dir={}", folder.path("browser").display()))
        .arg(action)
        .arg(format!("file://{}", folder.path(page).display()));
    command.current_dir(folder.path("")).assert().success().stdout_text()
}

#[test]
fn the_pages_work_in_a_browser() {
    if !has("chromium") {
        return;
    }
    let (folder, _) = graded();
    folder.write(
        "graded/driven.html",
        format!(
            "{}<script>{{{}}}</script>",
            folder.read("graded/index.html"),
            include_str!("pages.js")
        ),
    );
    let dom = chromium(&folder, "graded/driven.html", "--dump-dom");
    let encoded = dom.split("SEEN").nth(1).unwrap();
    let bytes = encoded.split('%').skip(1).flat_map(|it| {
        [u8::from_str_radix(&it[..2], 16).unwrap()].into_iter().chain(it[2..].bytes())
    });
    let seen: Value = serde_json::from_slice(&bytes.collect::<Vec<_>>()).unwrap();
    let hostile = &seen["before"][0];
    assert!(hostile.as_str().unwrap().starts_with("=1+1<script>"));
    let expected = json!({
        "hacked": false, "requests": 0, "focusable": true, "sorted": "descending", "before": [hostile, "ann", "dan"],
        "lowestFirst": [hostile, "dan", "ann"], "highestFirst": ["ann", "dan", hostile], "found": ["ann", "dan"],
    });
    assert_eq!(seen, expected);
    assert!(
        chromium(&folder, "graded/feedback/dan.html", "--dump-dom")
            .contains("Feedback for &lt;b&gt;Dan&lt;/b&gt; (dan)")
    );
    chromium(&folder, "graded/index.html", "--print-to-pdf=class.pdf");
    assert!(folder.read("class.pdf").starts_with("%PDF"));
}
