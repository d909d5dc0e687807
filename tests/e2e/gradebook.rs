use crate::fixture::*;

/// Worth 4: Jane scores all of it, Ravi 1, and Kim hands in nothing.
fn assignment(more: &str) -> (Folder, String) {
    let folder =
        Folder::with_sums(&format!("      - {{name: large, points: 3, input: [20, 30]}}\n{more}"));
    (folder, edit(RIGHT_SUMS, &[("a + b", "5")]))
}

/// Grades a download, and gives the folder. The gradebook must be the export with `J` and `R`
/// replaced by the two grades.
#[track_caller]
fn round_trip(
    entries: &[(&str, &str)],
    export: &str,
    grades: [&str; 2],
    encode: fn(&str) -> Vec<u8>,
) -> Folder {
    let (folder, wrong) = assignment("");
    let entries: Vec<_> = entries
        .iter()
        .map(|(name, text)| (*name, text.replace("RIGHT", RIGHT_SUMS).replace("WRONG", &wrong)))
        .collect();
    folder
        .write("download.zip", zip(&entries))
        .write("export.csv", encode(&edit(export, &[("<J>", ""), ("<R>", "")])));
    let output = folder
        .run("grade sums download.zip --roster export.csv")
        .success()
        .says(&["Handed in nothing (1)", "Kim"])
        .stdout_text();
    assert!(!output.contains("no student") && !output.contains("Not on the roster"), "{output}");
    let results = folder.json("graded/results.json");
    let score = |name| {
        results
            .items("submissions")
            .iter()
            .find(|it| it.text("name").contains(name))
            .unwrap()
            .number("score")
    };
    assert_eq!([score("Jane"), score("Ravi")], [4.0, 1.0]);
    let filled = encode(&edit(export, &[("<J>", grades[0]), ("<R>", grades[1])]));
    assert!(
        std::fs::read(folder.path("graded/gradebook.csv")).unwrap() == filled,
        "{}",
        folder.read("graded/gradebook.csv")
    );
    folder
}

fn utf8(text: &str) -> Vec<u8> {
    text.into()
}

fn feedback_names(folder: &Folder) -> Vec<String> {
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(folder.path("graded/feedback.zip")).unwrap())
            .unwrap();
    (0..archive.len()).map(|at| archive.by_index(at).unwrap().name().unwrap().into()).collect()
}

#[test]
fn canvas() {
    let entries = [
        ("doejane_101_9001_sums-1.py", "RIGHT"),
        ("de_silvaravi_LATE_102_9002_sums.py", "WRONG"),
        ("de_silvaravi_LATE_102_9003_lab_5_12_notes.txt", ""),
    ];
    let export = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Sums (8),Current Score\r\n    Points Possible,,,,,5.00,10.00,(read only)\r\n\"Doe, Jane\",101,007,jdoe,A,EX,<J>,50\r\n\"de Silva, Ravi\",102,008,rds,A,,<R>,\r\n\"Lee, Kim\",103,009,klee,A,3,,60\r\nTotal,,,,,3,,\r\n";
    let folder = round_trip(&entries, export, ["10", "2.5"], utf8);
    assert_eq!(
        feedback_names(&folder),
        ["doejane_101_9001_feedback.html", "de_silvaravi_LATE_102_9002_feedback.html"]
    );
    assert!(folder.feedback("102").contains("The LMS marks this as late"));
    round_trip(
        &[("anon_101_9001_sums.py", "RIGHT"), ("LATE_anon_102_9002_sums.py", "WRONG")],
        export,
        ["10", "2.5"],
        utf8,
    );

    let nameless = [("_101_9001_sums.py", "RIGHT"), ("LATE_102_9002_sums.py", "WRONG")];
    let late = round_trip(&nameless, export, ["10", "2.5"], utf8).feedback("102");
    assert!(late.contains("The LMS marks this as late"));

    folder.write("other.csv", edit(export, &[("Sums", "Week 1"), ("<J>", "EX"), ("<R>", "")]));
    folder
        .run("grade sums download.zip --roster other.csv")
        .code(2)
        .says(&["--column", "`Week 1 (8)`"]);
    folder
        .run("grade sums download.zip --roster other.csv --column 'week 1'")
        .success()
        .says(&["excused"]);
    assert!(
        folder
            .read("graded/gradebook.csv")
            .contains("A,EX,EX,50\r\n\"de Silva, Ravi\",102,008,rds,A,,2.5,")
    );
}

#[test]
fn a_grade_goes_into_no_other_students_row_and_another_column_is_flagged() {
    let (folder, _) = assignment("");
    folder
        .write("class/doejane_101_901_sums.py", RIGHT_SUMS)
        .write("class/gone_555_902_sums.py", RIGHT_SUMS);
    let export =
        "Student,ID,SIS User ID,Section,Midterm (8)\nJane Doe,101,1,A,88\nKim Lee,103,555,A,70\n";
    folder.write("export.csv", export);
    let notes = ["matches it twice (1): 555", "`Midterm (8)` had grades already"];
    folder.run("grade sums class --roster export.csv").success().says(&notes);
    assert_eq!(folder.read("graded/gradebook.csv"), edit(export, &[("88", "4")]));
    assert!(
        !folder
            .run("grade sums class --column Midterm")
            .success()
            .stdout_text()
            .contains("already")
    );

    folder
        .run("grade sums class --roster export.csv --junit ./export.csv")
        .code(2)
        .says(&["also read"]);
    assert_eq!(folder.read("export.csv"), export);
}

#[test]
fn moodle() {
    let entries = [
        ("Jane Doe_51_assignsubmission_file_/sums.py", "RIGHT"),
        ("Ravi de Silva_52_assignsubmission_file_sums.py", "WRONG"),
    ];
    let rows = "\"Participant 51\",\"Jane Doe\",j@x.example,Submitted,<J>,20.00,Yes,\"Tuesday, 13 October 2026, 9:26 PM\",-,\n\"Participant 52\",\"Ravi de Silva\",r@x.example,Submitted,<R>,20.00,Yes,-,-,\n\"Participant 53\",\"Kim Lee\",k@x.example,None,,20.00,Yes,-,-,\n";
    let english = "\u{feff}Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"\n";
    let folder = round_trip(&entries, &format!("{english}{rows}"), ["20", "5"], utf8);
    assert_eq!(feedback_names(&folder)[0], "Jane Doe_51_assignsubmission_file_/feedback.html");
    folder
        .run("grade sums download.zip --due '2026-10-13 21:00'")
        .success()
        .says(&["Late (1): 51"]);
    for time in ["Tuesday, October 13, 2026, 9:26 PM", "Tuesday, 13 October 2026, 21:26"] {
        let changes = [("Tuesday, 13 October 2026, 9:26 PM", time), ("<J>", ""), ("<R>", "")];
        folder.write("export.csv", edit(&format!("{english}{rows}"), &changes));
        folder.run("grade sums download.zip --roster export.csv").success().says(&["Late (1): 51"]);
    }
    let german = "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar\n";
    let rows =
        edit(rows, &[("Participant ", "Teilnehmer/in"), ("20.00", "\"10,00\""), ("Yes", "Ja")]);
    round_trip(&entries, &format!("{german}{rows}"), ["10", "\"2,5\""], utf8);
}

#[test]
fn blackboard() {
    let entries = [
        ("Lab_5 Sums_j_doe_attempt_2026-10-12-09-00-00_sums.py", "WRONG"),
        ("Lab_5 Sums_j_doe_attempt_2026-10-13-10-00-00_sums.py", "RIGHT"),
        ("Lab_5 Sums_j_doe_attempt_2026-10-13-10-00-00.txt", "Name: Jane Doe"),
        ("Lab_5 Sums_rds_attempt_2026-10-13-11-00-00_sums.py", "WRONG"),
    ];
    let export = "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Total [Total Pts: up to 4 Score] |70\"\t\"Lab_5 [Total Pts: 4 Score] |77\"\r\n\"Doe\"\t\"Jane\"\t\"j_doe\"\t\"\"\t\"<J>\"\r\n\"de Silva\"\t\"Ravi\"\t\"rds\"\t\"\"\t\"<R>\"\r\n\"Lee\"\t\"Kim\"\t\"klee\"\t\"\"\t\"\"\r\n";
    let folder = round_trip(&entries, export, ["4", "1"], |text| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    });
    assert!(folder.feedback("j_doe").contains("The latest of 2 attempts was graded"));
}

#[test]
fn brightspace() {
    let entries = [
        ("301-88 - Jane Doe - Sep 24, 2026 1005 AM/sums.py", "WRONG"),
        ("301-88 - Jane Doe - Sep 24, 2026 926 PM/sums.py", "RIGHT"),
        ("302-88 - Ravi de Silva - Oct 1, 2026 1200 AM/sums.py", "WRONG"),
        ("index.html", ""),
    ];
    let export = "OrgDefinedId,Username,Last Name,First Name,Sums Points Grade <Numeric MaxPoints:8>,End-of-Line Indicator\n#302,#jdoe,Doe,Jane,<J>,#\n#9,#rds,de Silva,Ravi,<R>,#\n#10,#klee,Lee,Kim,,#\n";
    round_trip(&entries, export, ["8", "2"], utf8);
}

#[test]
fn gradescope_export() {
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Jane Doe\n    :sid: '007'\n    :email: j@x.example\n  :created_at: 2026-04-26 17:34:00.861687000 Z\n  :score: 0.0\nsubmission_2:\n  :submitters:\n  - :name: Ravi de Silva\n    :sid:\n    :email: r@x.example\n  :created_at: 2026-04-26 10:34:00.000000000 -08:00\n";
    let entries = [
        ("export/submission_1/sums.py", "RIGHT"),
        ("export/submission_2/sums.py", "WRONG"),
        ("export/submission_metadata.yml", metadata),
    ];
    let export = "Name;SID;Email;Grade\nJane Doe;7;j@x.example;<J>\nRavi de Silva;8;r@x.example;<R>\nKim Lee;9;k@x.example;\n";
    let folder = round_trip(&entries, export, ["4", "1"], utf8);
    folder
        .run("grade sums download.zip --due 2026-04-26T18:00Z")
        .success()
        .says(&["Late (1): r@x.example"]);
}

#[test]
fn git_clones() {
    let entries = [
        ("lab-5-jane-d/sums.py", "RIGHT"),
        ("lab-5-jane-d/.git/HEAD", ""),
        ("lab-5-rds/sums.py", "WRONG"),
    ];
    round_trip(
        &entries,
        "Section A\n\nlogin,name,score\njane-d,Jane Doe,<J>\nrds,Ravi de Silva,<R>\nklee,Kim Lee,",
        ["4", "1"],
        utf8,
    );
}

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
