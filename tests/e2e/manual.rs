//! The README and the manual say what is so.

use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;

use crate::fixture::*;

/// The blocks of a page whose fence says just `language`.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = source(page);
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|it| Some(it.strip_prefix(language)?.strip_prefix('\n')?.into())).collect()
}

/// Runs each command of a page in turn, beside the examples, and gives what they printed.
fn walk_through(page: &str) -> String {
    let folder = Folder::new();
    std::os::unix::fs::symlink(project("examples"), folder.path("examples")).unwrap();
    let path = format!(
        "{}:{}",
        std::path::Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let commands = blocks(page, "sh").concat().replace("cargo run --release --", "rubricate");
    assert!(commands.lines().count() > 2);
    let run = |line: &str| {
        let status = if line.ends_with("# exits with 1") { 1 } else { 0 };
        let mut shell = Command::new("sh");
        shell
            .args(["-c", line])
            .current_dir(folder.path(""))
            .env("PATH", &path)
            .env("NO_COLOR", "1");
        shell.assert().append_context("command", line.to_owned()).code(status).stdout_text()
    };
    // That command is what is running now.
    commands.lines().filter(|line| *line != "cargo test").map(run).collect()
}

#[test]
fn the_readme_shows_real_output() {
    let printed = walk_through("README.md");
    for line in blocks("README.md", "text").concat().lines().filter(|line| *line != "…") {
        assert!(printed.contains(line), "{line:?} is not in:\n{printed}");
    }
}

#[test]
fn the_students_page_works() {
    walk_through("docs/students.md");
}

#[test]
fn the_instructors_page_works() {
    walk_through("docs/instructors.md");
}

#[test]
fn the_authors_page_works() {
    if has("gcc") {
        walk_through("docs/authors.md");
    }
}

#[test]
fn the_examples_show_what_their_names_say() {
    let folder = Folder::new();
    let [guess, stats] =
        ["guess", "stats"].map(|it| project(&format!("examples/{it}")).display().to_string());
    let mut classes = vec![
        ("mont105s-hw15", project("examples/mont105s-hw15").display().to_string()),
        (&guess, format!("{guess}-class")),
    ];
    classes.extend(has("gcc").then(|| (stats.as_str(), format!("{stats}-class"))));
    for (assignment, class) in classes {
        folder.run(&format!("golden '{assignment}' --check")).success();
        folder.run(&format!("grade '{assignment}' '{class}'")).success();
        for graded in folder.json("graded/results.json").items("submissions") {
            assert_eq!(
                graded.losses().is_empty(),
                graded.text("id").starts_with("right"),
                "{}",
                graded["id"]
            );
        }
    }
}

#[test]
fn the_reference_has_every_key_of_the_schema() {
    let schema = Folder::new().run("schema").stdout_text();
    assert!(
        schema == source("docs/assignment.schema.json"),
        "write it again with `rubricate schema`"
    );
    let schema: Value = serde_json::from_str(&schema).unwrap();
    let page = source("docs/reference.md");
    let types = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    let keys: Vec<&String> =
        types.filter_map(|it| it["properties"].as_object()).flat_map(|it| it.keys()).collect();
    assert!(keys.len() > 70);
    let missing: Vec<_> = keys
        .iter()
        .filter(|key| !page.contains(&format!("`{key}`")) && !page.contains(&format!("`{key}: ")))
        .collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn the_tables_of_requirements_name_every_case_and_no_other() {
    let page = source("docs/built-ins.md");
    let folder = Folder::new();
    let results = ["cs21-lab5", "mont105s-hw15"].map(|name| folder.check(name));
    let ids: Vec<&str> = results
        .iter()
        .flat_map(|it| it.items("cases"))
        .filter(|it| it["id"] != "smarttic/wording")
        .map(|it| it.text("id"))
        .collect();
    let named: Vec<&str> =
        page.split('`').skip(1).step_by(2).filter(|it| it.matches('/').count() == 1).collect();
    let fits = |name: &str, id: &str| {
        name.strip_suffix('*').map_or(name == id, |start| id.starts_with(start))
    };
    named.iter().for_each(|name| assert!(ids.iter().any(|id| fits(name, id)), "{name}"));
    ids.iter().for_each(|id| assert!(named.iter().any(|name| fits(name, id)), "{id}"));
}
