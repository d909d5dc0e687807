use crate::fixture::*;

/// Worth 4: Jane scores all of it, Ravi 1, and Kim hands in nothing.
pub fn assignment(more: &str) -> (Folder, String) {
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
