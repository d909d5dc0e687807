use crate::fixture::*;
use crate::gradebook::assignment;

/// With a manual item, which makes it worth 10.
fn class() -> Folder {
    let (folder, wrong) = assignment(
        "      - {name: style, points: 6, manual: Good names}\nlate: {grace_minutes: 15, penalty_per_day: 10, cutoff_days: 3}\n",
    );
    folder.write("class/jane/sums.py", RIGHT_SUMS).write("class/ravi/sums.py", wrong);
    folder
}

#[test]
fn marks_go_from_the_sheet_into_the_gradebook_and_are_remembered() {
    let folder = class();
    folder.write("roster.csv", "id,name\njane,Jane Doe\nkim,Kim Lee\n");
    folder.run("grade sums class --roster roster.csv").success().says(&[
        "Not on the roster, or matches it twice (1): ravi",
        "left as they were in the gradebook (2)",
    ]);
    assert_eq!(
        folder.read("graded/gradebook.csv"),
        "id,name,grade\njane,Jane Doe,\nkim,Kim Lee,\n"
    );

    folder.edit(
        "graded/pending.csv",
        "Jane Doe,sums/style,6,,",
        "Jane Doe,sums/style,6,4.5,Name the numbers",
    );
    let typed = folder.read("graded/pending.csv");
    folder.run("grade sums class").success();
    folder.write("more.csv", "student,case,points\nkim,total,3\n");
    folder
        .run("grade sums class --adjust graded/pending.csv --adjust more.csv")
        .success()
        .says(&["jane: 4 to 8.5, because the adjustments changed"]);
    assert_eq!(folder.read("graded/pending.csv"), typed);
    assert!(
        folder.read("graded/pending-2.csv").contains("ravi")
            && !folder.read("graded/pending-2.csv").contains("jane")
    );

    std::fs::remove_file(folder.path("graded/pending.csv")).unwrap();
    folder.run("grade sums class --fresh").success();
    assert_eq!(
        folder.read("graded/gradebook.csv"),
        "id,name,grade\njane,Jane Doe,8.5\nkim,Kim Lee,3\n"
    );
    assert!(
        folder.feedback("jane").contains("sums/style was marked 4.5 of 6")
            && folder.feedback("jane").contains("Name the numbers")
    );
    folder.run("grade sums class --forget graded/pending.csv").success().says(&["jane: 8.5 to 4"]);
}

#[test]
fn overrides_and_waivers_show_and_a_stale_override_is_flagged() {
    let folder = class();
    folder.write(
        "a.csv",
        "Student;Case;Points;Comment\nravi;sums/large;1,5;Half right\n*;sums/style;waive;\n",
    );
    folder.run("grade sums class --adjust a.csv").success();
    assert_eq!(folder.json("graded/results.json").scores(), [("jane", 10.0), ("ravi", 8.5)]);
    assert!(
        folder.feedback("ravi").contains("sums/large was changed from 0 to 1.5 of 3")
            && folder.feedback("jane").contains("sums/style was waived")
    );
    folder.write("class/ravi/sums.py", RIGHT_SUMS);
    folder
        .run("grade sums class --adjust a.csv")
        .success()
        .says(&["ravi: The submission has changed since sums/large was adjusted"]);

    folder.write("b.csv", "student,case,points\njane,sums/small,1\nravi,sums/large,2\n");
    folder.run("grade sums class --adjust b.csv").code(2).says(&[
        "conflict: row 2 of",
        "a.csv and row 3 of",
        "b.csv",
    ]);
    std::fs::remove_file(folder.path("a.csv")).unwrap();
    folder
        .run("grade sums class --adjust b.csv")
        .code(2)
        .says(&["a.csv is remembered, but no longer there"]);
    folder.edit("b.csv", "large,2", "large,1.5");
    folder.run("grade sums class --adjust b.csv").success();
}

#[test]
fn a_bad_row_is_named_and_nothing_is_written() {
    let folder = class();
    let before = folder.grade("sums");
    let rows = [
        ("jame,sums/style,1", "unknown student `jame`"),
        ("ravi,style,1", "did you mean `sums/style`?"),
        ("jane,sums/style,2", "row 2 already gives the points of jane"),
        ("ravi,sums/style,6.5", "out of range"),
        ("ravi,sums/style,-1", "out of range"),
        ("ravi,sums/style,4,5", "more cells than the header"),
        ("ravi,sums/style,4/6", "not a number"),
        ("ravi,,4", "for no case"),
        ("ravi,\"sums/style,4\njane,total,1", "never closed"),
    ];
    for (row, cause) in rows {
        folder.write("a.csv", format!("student,case,points\njane,sums/style,2\n{row}\n"));
        folder.run("grade sums class --adjust a.csv").code(2).says(&["row 3:", "a.csv:3:", cause]);
    }
    folder
        .write("a.csv", "student,case,pionts\n")
        .run("grade sums class --adjust a.csv")
        .code(2)
        .says(&["named `points`"]);
    folder
        .write("r.csv", "id\njane\nravi\nJane\n")
        .run("grade sums class --roster r.csv")
        .code(2)
        .says(&["row 4: `Jane` is in row 2 too"]);
    folder.run("grade sums class --due tomorrow").code(2).says(&["2026-10-13 23:59"]);
    assert_eq!(folder.json("graded/results.json"), before);
}

#[test]
fn a_number_that_could_be_read_in_two_ways_is_refused() {
    let folder = class();
    folder.edit("sums/assignment.yaml", "points: 6", "points: 2000");
    for points in ["1.250", "\"1,250\""] {
        folder.write("a.csv", format!("student,case,points\njane,sums/style,{points}\n"));
        folder.run("grade sums class --adjust a.csv").code(2).says(&["row 2:", "plain number"]);
    }
}

#[test]
fn lateness_follows_the_rules_and_never_a_files_own_time() {
    let folder = class();
    folder
        .run("grade sums class --due 2001-01-01")
        .success()
        .says(&["no known time for --due", "(2): jane, ravi"]);
    assert_eq!(folder.json("graded/results.json").by("jane").number("score"), 4.0);
    let table = [
        ("2026-10-13 12:15", "", 4.0),
        ("2026-10-13 12:15:01", "", 3.0),
        ("2026-10-13T17:00Z", "", 3.0),
        ("2026-10-13T16:00Z", "", 4.0),
        ("2026-10-16 12:00", "", 1.0),
        ("2026-10-16 13:00", "", 0.0),
        ("2026-10-16 13:00", "2", 2.0),
        ("2026-10-16 13:00", "73h", 4.0),
        ("2026-10-16 13:00", "2026-10-16", 4.0),
    ];
    for (submitted, extension, score) in table {
        folder.write(
            "times.csv",
            format!("student,submitted,extension\njane,{submitted},{extension}\n"),
        );
        folder.run("grade sums class --adjust times.csv --due '2026-10-13 12:00 -04:00'").success();
        assert_eq!(
            folder.json("graded/results.json").by("jane").number("score"),
            score,
            "{submitted} {extension}"
        );
    }
}

#[test]
fn an_adjustment_waits_for_a_student_who_hands_in_later_under_another_id() {
    let folder = class();
    folder
        .write("roster.csv", "id,name\njane,Jane Doe\nklee,Kim Lee\nsmith,Al Smith\n")
        .write("class/mary-smith/sums.py", RIGHT_SUMS);
    folder.write("a.csv", "student,case,points\nklee,sums/style,5\n");
    let waiting = ["no submission or case to apply to (1): row 2 of a.csv", "Al Smith (smith)"];
    folder.run("grade sums class --roster roster.csv --adjust a.csv").success().says(&waiting);
    folder.write("class/Kim Lee/sums.py", RIGHT_SUMS);
    assert_eq!(folder.grade("sums").by("Kim Lee").number("score"), 9.0);
}

#[test]
fn a_merge_takes_the_marks_that_were_given_last() {
    let folder = class();
    for (points, flag) in [(1, "--adjust a.csv"), (2, "--adjust a.csv"), (3, "")] {
        folder.write("a.csv", format!("student,case,points\njane,sums/style,{points}\n"));
        folder.run(&format!("grade sums class --shard 1/1 --out shard {flag}")).success();
        if flag.is_empty() {
            folder.run("merge shard --out graded --adjust a.csv").success();
        }
        folder.run("merge shard --out graded").success();
        assert_eq!(
            folder.json("graded/results.json").by("jane").number("score"),
            f64::from(4 + points)
        );
    }
}
