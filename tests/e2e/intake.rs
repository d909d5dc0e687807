use crate::fixture::*;

fn wrong() -> String {
    edit(RIGHT_SUMS, &[("a + b", "a - b")])
}

#[test]
fn a_near_miss_is_graded_with_a_note() {
    let folder = Folder::with_sums("");
    let utf16: Vec<u8> =
        format!("\u{feff}{RIGHT_SUMS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, Vec<u8>, &str); 7] = [
        ("capitals/Sums.py", RIGHT_SUMS.into(), "Sums.py was graded as sums.py"),
        ("copy/sums (1).py", RIGHT_SUMS.into(), "sums (1).py was graded as"),
        ("text/sums.py.txt", RIGHT_SUMS.into(), "sums.py.txt was graded as"),
        ("utf16/sums.py", utf16, "saved as UTF-16LE"),
        (
            "windows/sums.py",
            [b"# caf\xe9\n", RIGHT_SUMS.as_bytes()].concat(),
            "saved as windows-1252",
        ),
        (
            "zipped/work.zip",
            zip(&[
                ("lab\\inner.zip", zip(&[("sums.PY", RIGHT_SUMS)])),
                ("__MACOSX/sums.py", wrong().into()),
            ]),
            "was graded as",
        ),
        ("both/sums.py", RIGHT_SUMS.into(), "sums.py was graded, and not old/sums.py"),
    ];
    for (path, bytes, _) in &files {
        folder.write(&format!("class/{path}"), bytes);
    }
    for junk in ["old/sums.py", "._sums.py", ".git/sums.py", "venv/pyvenv.cfg", "venv/lib/sums.py"]
    {
        folder.write(&format!("class/both/{junk}"), wrong());
    }
    let results = folder.grade("sums");
    for (path, _, note) in files {
        let id = path.split('/').next().unwrap();
        assert!(
            results.by(id).number("score") == 1.0 && folder.feedback(id).contains(note),
            "{}",
            folder.feedback(id)
        );
    }
}

#[test]
fn two_files_that_could_be_meant_are_not_guessed_between() {
    let folder = Folder::with_sums("");
    folder.write("class/jo/sums (1).py", RIGHT_SUMS).write("class/jo/sums (2).py", wrong());
    folder
        .write("class/twins/sums (1).py", RIGHT_SUMS)
        .write("class/twins/sums (2).py", RIGHT_SUMS);
    folder
        .write("class/doejane_11_501_sums.py", RIGHT_SUMS)
        .write("class/doejane_11_502_sums-1.py", wrong());
    folder
        .run("grade sums class")
        .code(3)
        .says(&["More than one file could be sums.py: sums (1).py, sums (2).py"]);
    let results = folder.json("graded/results.json");
    assert_eq!(
        ["jo", "twins", "11"].map(|id| results.by(id).by("sums/small").text("verdict")),
        ["error", "pass", "error"]
    );
}

#[test]
fn folders_flat_files_and_archives_mix_and_strays_are_listed() {
    let folder = Folder::with_sums("");
    let right = RIGHT_SUMS.as_bytes().to_vec();
    let entries = [
        ("week1/ann/sums.py", right.clone()),
        ("week1/bo_b_sums.py", right),
        ("week1/bo_b_notes.txt", vec![]),
        ("week1/cy.zip", zip(&[("sums.py", wrong())])),
        ("week1/syllabus.pdf", vec![]),
        ("week1/dee/.git/HEAD", vec![]),
        ("__MACOSX/week1/._ann", vec![]),
        ("week1/Zoe\u{308}/sums.py", wrong().into()),
    ];
    folder
        .write("download.zip", zip(&entries))
        .run("grade sums download.zip")
        .success()
        .says(&["Belongs to no student (1): syllabus.pdf"]);
    assert_eq!(
        folder.json("graded/results.json").scores(),
        [("Zoë", 0.0), ("ann", 1.0), ("bo_b", 1.0), ("cy", 0.0), ("dee", 0.0)]
    );
}

#[test]
fn one_student_stays_one_and_keeps_a_project_with_its_own_environment() {
    let folder = Folder::with_sums("");
    folder.write("class/JDoe_sums.py", RIGHT_SUMS).write("class/jdoe_sums (1).py", RIGHT_SUMS);
    folder.write("class/ann/project/sums.py", RIGHT_SUMS).write("class/ann/project/pyvenv.cfg", "");
    assert_eq!(folder.grade("sums").scores(), [("JDoe", 1.0), ("ann", 1.0)]);
}

/// Gives an archive names that the crate would not write.
fn renamed(mut archive: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    for at in 0..archive.len() {
        if archive[at..].starts_with(from) {
            archive[at..at + to.len()].copy_from_slice(to);
        }
    }
    archive
}

#[test]
fn two_entries_of_one_name_are_not_guessed_between() {
    let (folder, wrong) = (Folder::with_sums(""), wrong());
    let doubled = |entries: &[(&str, &str)]| renamed(zip(entries), b"sums.p#", b"sums.py");
    let class = [
        ("ann_sums.py", RIGHT_SUMS.into()),
        ("ann_sums.p#", wrong.clone().into()),
        ("Zoe\u{308}_sums.py", RIGHT_SUMS.into()),
        ("Zo\u{eb}_sums.py", wrong.clone().into()),
        ("cy_sums.py", RIGHT_SUMS.into()),
        ("cy_sums.p#", RIGHT_SUMS.into()),
        ("dee.zip", doubled(&[("sums.py", &wrong), ("sums.p#", RIGHT_SUMS)])),
    ];
    folder
        .write("class.zip", renamed(zip(&class), b"sums.p#", b"sums.py"))
        .run("grade sums class.zip")
        .code(3)
        .says(&["the archive holds different files of that name"]);
    let results = folder.json("graded/results.json");
    assert_eq!(
        ["ann", "Zoë", "cy", "dee"].map(|id| results.by(id).by("sums/small").text("verdict")),
        ["error", "error", "pass", "error"]
    );
}

#[test]
fn a_file_does_not_hide_a_folder_of_its_name() {
    for above in ["", "week1/"] {
        let folder = Folder::with_sums("");
        let paths = ["ann", "ann/sums.py", "bo/sums.py", "cy/sums.py", "cy"];
        let paths = paths.map(|it| format!("{above}{it}"));
        folder
            .write("class.zip", zip(&paths.each_ref().map(|it| (it.as_str(), RIGHT_SUMS))))
            .run("grade sums class.zip")
            .success()
            .says(&["Belongs to no student (2): ann (the file)", "cy (the file)"]);
        assert_eq!(
            folder.json("graded/results.json").scores(),
            [("ann", 1.0), ("bo", 1.0), ("cy", 1.0)]
        );
    }
}

#[test]
fn a_name_in_cp437_is_read() {
    let archive = renamed(zip(&[("Jos#/sums.py", RIGHT_SUMS)]), b"Jos#", b"Jos\x82");
    let folder = Folder::with_sums("");
    folder.write("class.zip", archive).run("grade sums class.zip").success();
    assert_eq!(folder.json("graded/results.json").scores(), [("José", 1.0)]);
}

#[test]
fn no_entry_or_link_leads_outside() {
    let folder = Folder::with_sums("");
    let outside = folder.path("escaped.py").display().to_string();
    let hostile = zip(&[
        ("ann/sums.py", RIGHT_SUMS),
        ("../escaped.py", ""),
        ("ann/../../escaped.py", ""),
        (&outside, ""),
    ]);
    folder
        .write("a/class.zip", hostile)
        .run("grade sums a/class.zip")
        .success()
        .says(&["leads outside the archive"]);
    assert_eq!(folder.json("graded/results.json").scores(), [("ann", 1.0)]);
    assert!(!folder.path("escaped.py").exists());

    folder.write("class/ann/sums.py", RIGHT_SUMS).write("class/link/notes.txt", "");
    std::os::unix::fs::symlink(folder.path("sums/solution.py"), folder.path("class/link/sums.py"))
        .unwrap();
    let mut tar = tar::Builder::new(Vec::new());
    tar.follow_symlinks(false);
    tar.append_path_with_name(folder.path("class/link/sums.py"), "sums.py").unwrap();
    folder.write("class/tarred.tar", tar.into_inner().unwrap());
    folder.run("grade sums class").code(3).says(&["it is a link"]);
    assert_eq!(
        folder.json("graded/results.json").scores(),
        [("ann", 1.0), ("link", 0.0), ("tarred", 0.0)]
    );
}

#[test]
fn an_archive_past_its_limits_costs_only_its_own_student() {
    let folder = Folder::with_sums("");
    let nested =
        (0..4).fold(zip(&[("sums.py", RIGHT_SUMS)]), |inner, _| zip(&[("more.zip", inner)]));
    let bomb = zip(&[("part", vec![0; 9 << 20])]);
    let bombs: Vec<_> = (0..30).map(|n| (format!("{n}.zip"), &bomb)).collect();
    folder
        .write("class/nested.zip", nested)
        .write("class/bomb.zip", zip(&bombs))
        .write("class/broken.zip", "PK nothing");
    folder.write("class/fine/sums.py", RIGHT_SUMS).write("class/fine/film.mov", vec![0; 11 << 20]);
    folder.run("grade sums class").code(3).says(&[
        "nested over 3 deep",
        "more than 200 MB",
        "not a whole zip",
    ]);
    assert_eq!(folder.json("graded/results.json").by("fine").number("score"), 1.0);
    assert!(folder.feedback("fine").contains("it is over 10 MB: film.mov"));
    folder.run("grade sums class/broken.zip").code(2).says(&["download it again"]);
}

#[test]
fn check_takes_a_folder_a_file_or_an_archive() {
    let folder = Folder::with_sums("");
    folder
        .write("work/sums.py", wrong())
        .write("work/attempt3.py", RIGHT_SUMS)
        .write("w.zip", zip(&[("w/sums.py", RIGHT_SUMS)]));
    folder.run("check sums work").code(1);
    folder
        .run("check sums work/attempt3.py")
        .success()
        .says(&["attempt3.py was graded as sums.py"]);
    folder.run("check sums w.zip").success();
    assert!(
        folder
            .command("check ../sums")
            .current_dir(folder.path("work"))
            .output()
            .unwrap()
            .status
            .code()
            == Some(1)
    );
}

fn scores_of(entries: &[(&str, &str)]) -> Vec<(String, f64)> {
    let folder = Folder::with_sums("");
    folder.write("class.zip", zip(entries)).run("grade sums class.zip").success();
    let results = folder.json("graded/results.json");
    results.scores().into_iter().map(|(id, score)| (id.into(), score)).collect()
}

#[track_caller]
fn assert_students(files: &[&str], ids: &[&str]) {
    let entries: Vec<_> = files.iter().map(|name| (*name, RIGHT_SUMS)).collect();
    assert_eq!(scores_of(&entries), ids.iter().map(|id| (id.to_string(), 1.0)).collect::<Vec<_>>());
}

#[test]
fn a_date_or_a_course_number_is_not_a_canvas_id() {
    assert_students(&["ann_2026_10_13_sums.py"], &["ann_2026_10_13"]);
    assert_students(&["ann_101_22_sums.py", "bob_101_22_sums.py"], &["ann_101_22", "bob_101_22"]);
}

#[test]
fn an_anonymous_canvas_id_may_hold_letters() {
    assert_students(
        &["anon_aB3x9_901_sums.py", "anon_aB3x9_902_notes.txt", "LATE_anon_7kQ2p_903_sums.py"],
        &["7kQ2p", "aB3x9"],
    );
}

#[test]
fn a_blackboard_receipt_tells_where_the_username_starts() {
    let entries = [
        ("Lab_5_s_101_attempt_2026-10-13-10-00-00_sums.py", RIGHT_SUMS),
        (
            "Lab_5_s_101_attempt_2026-10-13-10-00-00.txt",
            "Name: Ann Lee (s_101)\r\nAssignment: Lab_5\r\n",
        ),
        ("Lab_5_s_102_attempt_2026-10-13-11-00-00_sums.py", RIGHT_SUMS),
    ];
    assert_eq!(scores_of(&entries), [("s_101".into(), 1.0), ("s_102".into(), 1.0)]);
}

#[test]
fn sections_are_opened_but_a_students_own_versions_are_not() {
    let sections = ["a/ann/sums.py", "a/bob/sums.py", "b/cy_sums.py", "b/dee/lab/sums.py"];
    assert_students(&sections, &["ann", "bob", "cy", "dee"]);
    let versions = ["ann/old/sums.py", "ann/new/sums.py", "bob/old/sums.py", "bob/new/sums.py"];
    assert_students(&versions, &["ann", "bob"]);
}

#[test]
fn nobody_vanishes_without_a_word() {
    let folder = Folder::with_sums("");
    folder
        .write("class/ann/sums.py", RIGHT_SUMS)
        .write("class/bob/sums.py", RIGHT_SUMS)
        .grade("sums");
    std::fs::remove_dir_all(folder.path("class/bob")).unwrap();
    folder.run("grade sums class").success().says(&["no longer in the class (1): bob"]);
    folder.write("class/submission_metadata.yml", "submission_1:\n  :submitters:\n  - :sid: cy\n");
    folder
        .run("grade sums class")
        .code(3)
        .says(&["cy: ", "lists submission_1, but has no such folder"]);
}
