//! What a released version wrote must open, whole, in this one.

use crate::fixture::*;

const GRADEBOOK: &str = "id,grade\nright,9\nsubtracts,4\nabsent,1\n";

fn format_1() -> Folder {
    let (folder, root) = (Folder::new(), project("tests/format-1"));
    for entry in
        walkdir::WalkDir::new(&root).into_iter().flatten().filter(|it| it.file_type().is_file())
    {
        let name = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
        folder.write(name, std::fs::read(entry.path()).unwrap());
    }
    folder
}

/// Later releases may add fields.
fn holds(new: &serde_json::Value, old: &serde_json::Value) -> bool {
    match (old.as_object(), old.as_array()) {
        (Some(fields), _) => {
            fields.iter().all(|(key, old)| key == "version" || holds(&new[key], old))
        }
        (_, Some(items)) => items.iter().enumerate().all(|(at, old)| holds(&new[at], old)),
        _ => new == old,
    }
}

#[test]
fn results_of_format_1_are_read_without_grading_again() {
    let folder = format_1();
    folder.run("merge out --out merged").success();
    let results = folder.json("merged/results.json");
    assert!(holds(&results, &folder.json("out/results.json")), "{results:#}");
    assert_eq!(folder.read("merged/gradebook.csv"), GRADEBOOK);
}

#[test]
fn an_assignment_and_adjustments_of_format_1_give_the_same_grades() {
    let folder = format_1();
    folder.run("golden sums --check").success();
    folder.run("grade sums class --out out --fresh").success();
    assert_eq!(folder.read("out/gradebook.csv"), GRADEBOOK);
    let flags = "--roster roster.csv --adjust marks.csv --due '2026-10-13 12:00 -04:00'";
    folder.run(&format!("grade sums class {flags}")).success();
    assert_eq!(folder.read("graded/gradebook.csv"), GRADEBOOK);
}
