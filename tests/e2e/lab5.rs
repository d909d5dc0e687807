use predicates::str::contains;

use crate::fixture::*;

const LAB: &str = "cs21-lab5";

fn plain() -> String {
    source("tests/programs/lab5/plain.py")
}

fn hand_in(folder: &Folder, id: &str, program: &str) {
    folder.write(&format!("class/{id}/tictactoe.py"), program);
    folder.write(&format!("class/{id}/QUESTIONS-05.txt"), "About four hours.\n");
}

fn class_of(variants: &[Variant]) -> Folder {
    let folder = Folder::new();
    variants.iter().for_each(|(name, changes, _)| hand_in(&folder, name, &edit(&plain(), changes)));
    folder
}

#[test]
fn right_programs_in_any_style_lose_nothing() {
    let folder = Folder::new();
    let mut all = programs("tests/programs/lab5");
    all.push(("windows".into(), as_windows_saves_it(&plain())));
    let remembers = [
        ("import random\n", "import random\nmine = []\n"),
        ("while board[cell] != \" \"", "while cell in mine or board[cell] != \" \""),
        ("    board[cell] = ", "    mine.append(cell)\n    board[cell] = "),
        ("October 10, 2026", "10Oct26"),
    ];
    all.push(("remembers-its-moves".into(), edit(&plain(), &remembers)));
    let keeps_stdin = [
        ("import random\n", "import random\nfrom sys import stdin\n"),
        (
            "input(\"Enter 0-8 for your choice: \")",
            "print(\"Enter 0-8 for your choice:\") or stdin.readline()",
        ),
    ];
    all.push(("keeps-stdin".into(), edit(&plain(), &keeps_stdin)));
    all.push((
        "date-in-a-name".into(),
        edit(&plain(), &[("# October 10, 2026", "__date__ = '10/10'")]),
    ));
    all.push(("model".into(), source("reference/python/lab5/tictactoe.py")));
    all.iter().for_each(|(name, program)| hand_in(&folder, name, program));
    let results = folder.grade(LAB);
    assert!(all.len() >= 12);
    for (name, _) in &all {
        let graded = results.by(name);
        assert_eq!(graded.losses(), [""; 0], "{name}");
        assert_eq!(
            (graded.number("score"), graded.number("max_score"), &graded["complete"]),
            (80.0, 100.0, &false.into())
        );
    }
}

const DRAW_AGAIN: &str = "    while board[cell] != \" \":\n        cell = random.randrange(9)\n";
const CHECKS: &str = "choice < 0 or choice > 8 or board[choice] != \" \"";
const BOTH_WINS: &str = "over = isWinner(board, \"O\") or isWinner(board, \"X\")";

#[rustfmt::skip]
const BUGS: &[Variant] = &[
    ("ai-overwrites", &[(DRAW_AGAIN, "")], "The AI chose a cell that is taken"),
    ("ai-overwrites-x", &[("while board[cell] != \" \"", "while board[cell] == \"O\"")], "where there is an X already"),
    ("ai-draws-twice-at-most", &[("while board[cell]", "if board[cell]")], "The AI chose a cell that is taken"),
    ("ai-may-draw-9", &[("random.randrange(9)", "random.randint(0, 9)")], "IndexError on line"),
    ("ai-counts-from-1", &[("chooses:\", cell", "chooses:\", cell + 1")], "The AI chose a cell that is"),
    ("ai-says-nothing", &[("    print(\"AI chooses:\", cell)\n", "")], "(the AI's move)"),
    ("ai-returns-a-new-list", &[("    board[cell] = \"O\"\n", "    board = board[:cell] + [\"O\"] + board[cell+1:]\n"), ("cell)\n\ndef user", "cell)\n    return board\n\ndef user"), ("    aiTurn(board)\n", "    board = aiTurn(board)\n")], "left argument 1 as it was"),
    ("ai-plays-zero", &[("board[cell] = \"O\"", "board[cell] = \"0\"")], "The digit 0 is not the letter O"),
    ("zero-on-the-first-board", &[("board[cell] = \"O\"", "board[cell] = \"0\"")], "Your program printed `|0| | |` where"),
    ("negative-accepted", &[(CHECKS, "choice > 8 or board[choice] != \" \"")], "`Invalid input: -1`"),
    ("nine-accepted", &[("choice > 8", "choice > 9")], "IndexError"),
    ("eight-rejected", &[("choice > 8", "choice >= 8")], "printed `Invalid input: 8`"),
    ("zero-rejected", &[("choice < 0", "choice <= 0")], "printed `Invalid input: 0`"),
    ("taken-accepted", &[(CHECKS, "choice < 0 or choice > 8")], "should have printed `Invalid input: 0`"),
    ("own-cell-accepted", &[("board[choice] != \" \"", "board[choice] == \"O\"")], "should have printed `Invalid input: 1`"),
    ("checks-the-cell-first", &[(CHECKS, "board[choice] != \" \" or choice < 0 or choice > 8")], "Check the range first"),
    ("asks-twice-at-most", &[("while choice", "if choice")], "where it should have printed `Invalid input: 0`"),
    ("forgets-int", &[("        choice = int(input(\"Enter 0-8 for your choice: \"))", "        choice = input(\"Enter 0-8 for your choice: \")")], "TypeError"),
    ("wrong-number-rejected", &[("input:\", choice", "input:\", abs(choice)")], "printed `Invalid input: 1` where it should have printed `Invalid input: -1`"),
    ("no-last-column", &[("col in range(3)", "col in range(2)")], "returned `False`, but should return `True`"),
    ("no-second-diagonal", &[("board[2] == symbol and board[4] == symbol and board[6] == symbol", "False")], "returned `False`, but should return `True`"),
    ("rows-wrap-around", &[("row in range(0, 9, 3)", "row in range(7)")], "returned `True`, but should return `False`"),
    ("none-for-false", &[("    return False\n", "")], "returned `None`, but should return `False`"),
    ("one-for-true", &[("return True", "return 1")], "That is an integer, not a boolean"),
    ("a-draw-is-a-win", &[("    return False\n", "    return \" \" not in board\n")], "returned `True`, but should return `False`"),
    ("plays-on-after-x-wins", &[(BOTH_WINS, "over = isWinner(board, \"O\")")], "should have printed `You win!`"),
    ("plays-on-after-o-wins", &[(BOTH_WINS, "over = isWinner(board, \"X\")")], "should have printed `AI wins!`"),
    ("ninth-move-is-a-draw", &[("    if isWinner(board, \"O\"):", "    if isWinner(board, \"O\") and \" \" in board:")], "printed `It's a draw!` where it should have printed `AI wins!`"),
    ("draw-after-every-game", &[("    else:\n        print(\"It's", "    if \" \" not in board:\n        print(\"It's")], "printed `It's a draw!` where it should have ended"),
    ("eight-turns", &[("turn in range(9)", "turn in range(8)")], "(the AI's move)"),
    ("user-starts", &[("turn % 2 == 0", "turn % 2 == 1")], "(the AI's move)"),
    ("board-transposed", &[("range(0, 9, 3):\n        print", "range(3):\n        print"), ("(board[i], board[i+1], board[i+2])", "(board[i], board[i+3], board[i+6])")], "(the board)"),
    ("board-only-after-the-ai", &[("                userTurn(board)\n            displayBoard(board)", "                userTurn(board)\n            turn % 2 or displayBoard(board)")], "(the board)"),
    ("no-loop-in-display", &[("    for i in range(0, 9, 3):\n        print(\"|%s|%s|%s|\" % (board[i], board[i+1], board[i+2]))", "    # for each row\n    print(\"|%s|%s|%s|\\n\" * 3 % tuple(board), end=\"\")")], "at least 1 `for` loop"),
    ("loop-only-in-a-global", &[("    for col in range(3):\n", "    if True:\n        col = [board[0:9:3], board[1:9:3], board[2:9:3], [symbol] * 3].index([symbol] * 3) % 3\n"), ("import random\n", "import random\nboard = [\" \" for i in range(9)]\n")], "at least 2 `for` loops"),
    ("stale-rejection", &[("    while choice", "    first = choice\n    while choice"), ("input:\", choice", "input:\", first")], "printed `Invalid input: 9` where it should have printed `Invalid input: -1`"),
    ("opening-question", &[("    board = [\" \"] * 9\n", "    input(\"Ready? \")\n    board = [\" \"] * 9\n")], "asked `Ready?` where it should have asked `Enter 0-8"),
    ("unknown-words", &[("AI chooses:", "AI's turn:")], "printed `AI's turn: "),
    ("misnamed-function", &[("isWinner", "iswinner")], "Yours is spelt `iswinner`"),
];

#[test]
fn each_bug_costs_points_and_is_shown() {
    let folder = class_of(BUGS);
    assert_all_caught(&folder, &folder.grade(LAB), BUGS);
}

#[test]
fn an_ai_that_never_takes_the_last_cell_times_out_and_keeps_the_other_cases() {
    let folder = class_of(&[("never-8", &[("randrange(9)", "randrange(8)")], "")]);
    folder.run("new quick --from cs21-lab5").success();
    folder.edit("quick/assignment.yaml", "seconds: 12", "seconds: 0.5");
    let graded = folder.check("quick class/never-8");
    assert_eq!(graded.by("game/last-free-8")["verdict"], "timeout");
    assert_eq!(graded.by("game/user-wins")["verdict"], "pass");
    assert_eq!(graded.by("game/is-winner")["verdict"], "pass");
}

#[rustfmt::skip]
const WORDINGS: &[Variant] = &[
    ("misspelt-prompt", &[("your choice: ", "you choise: ")], ""),
    ("misspelt-messages", &[("AI chooses", "AI chsooes"), ("Invalid input", "Invlaid input"), ("a draw", "a drwa")], ""),
    ("own-banner", &[("print(\"Welcome to Tic-Tac-Toe!\")", "print(\"X|O|X  TIC TAC TOE\\nGet three in a row, and you win!\\nA cell that is taken is invalid.\")")], ""),
    ("longer-border", &[("-------", "-----------")], ""),
    ("debug-prints", &[("    board[cell] = \"O\"\n", "    print(\"DEBUG: AI picks\", cell + 1)\n    board[cell] = \"O\"\n"), ("            displayBoard(board)\n", "            print(turn, board)\n            print(\"draw =\", over)\n            displayBoard(board)\n"), ("in a row\n", "in a row\n    print(\"checking\", symbol)\n")], ""),
    ("other-outcomes", &[("You win!", "User wins!"), ("AI wins!", "You lose!")], ""),
    ("play-again", &[("\nmain()\n", "\nmain()\nwhile input(\"Play again? \") != \"n\":\n    main()\n")], ""),
    ("press-enter", &[("\nmain()\n", "\nmain()\ninput(\"Press enter to quit\")\n")], ""),
    ("other-rejection", &[("Invalid input:", "Invalid move:")], ""),
    ("no-winner", &[("It's a draw!", "No winner.")], ""),
    ("prints-none", &[("            displayBoard(board)\n", "            print(displayBoard(board))\n")], ""),
    ("numbered-turns", &[("\"AI chooses:\", cell", "f\"Turn 1 - AI chooses: {cell} (row {cell // 3})\"")], ""),
    ("box-drawing", &[("|", "│"), ("\"Invalid input:\", choice", "\"You can't go there.\"")], ""),
    ("dots-for-empty-cells", &[("board[i+2]))", "board[i+2])).replace(\" \", \".\"))"), ("print(\"|%s", "print((\"|%s")], ""),
    ("roomy-board", &[("|%s|%s|%s|", "| %s | %s | %s |")], ""),
];

#[test]
fn wording_is_charged_once_and_never_excuses_a_bug() {
    let folder = class_of(WORDINGS);
    let swap = [
        ("    if isWinner(board, \"O\"):", "    if isWinner(board, 'X'):"),
        ("elif isWinner(board, \"X\")", "elif isWinner(board, 'O')"),
    ];
    for (name, changes, _) in WORDINGS {
        hand_in(&folder, &format!("{name}-swapped"), &edit(&edit(&plain(), changes), &swap));
    }
    let results = folder.grade(LAB);
    for (name, ..) in WORDINGS {
        let graded = results.by(name);
        assert_eq!(
            (graded.number("score"), graded.by("game/wording").text("verdict")),
            (76.0, "format"),
            "{name}: {:?}",
            graded.losses()
        );
        for case in ["game/user-wins", "game/ai-wins"] {
            assert_eq!(
                results.by(&format!("{name}-swapped")).by(case)["verdict"],
                "wrong",
                "{name}"
            );
        }
    }
    folder
        .run("check cs21-lab5 class/misspelt-prompt")
        .code(1)
        .says(&["Enter 0-8 for you choise", "costs 4 points"]);
}

#[test]
fn each_step_of_the_handout_scores_more() {
    let whole = plain();
    let function = |name: &str| {
        let start = whole.find(&format!("def {name}(")).unwrap();
        &whole[start..start + whole[start..].find("\n\n").unwrap()]
    };
    let mut stubs = vec![
        (function("displayBoard"), "def displayBoard(board):\n    # stub\n    print(board)"),
        (function("aiTurn"), "def aiTurn(board):\n    # stub\n    board[0] = 'O'"),
        (function("userTurn"), "def userTurn(board):\n    # stub\n    board[0] = 'X'"),
        (function("isWinner"), "def isWinner(board, symbol):\n    # stub\n    return False"),
    ];
    let folder = Folder::new();
    hand_in(&folder, "0", function("main"));
    for step in 1..=5 {
        hand_in(&folder, &step.to_string(), &edit(&whole, &stubs));
        stubs.drain(..stubs.len().min(1));
    }
    let results = folder.grade(LAB);
    assert!(results.scores().is_sorted_by(|a, b| a.1 < b.1), "{:?}", results.scores());
}

#[test]
fn a_broken_main_keeps_the_points_of_working_functions() {
    const MAINS: &[Variant] = &[
        ("crashes", &[("    over = False\n", "")], ""),
        (
            "prints-for-ever",
            &[("    over = False\n", "    while True:\n        print('again')\n")],
            "",
        ),
        ("exits", &[("    over = False\n", "    exit(0)\n")], ""),
    ];
    let results = class_of(MAINS).grade(LAB);
    for ((name, ..), verdict) in MAINS.iter().zip(["crash", "limit", "wrong"]) {
        assert_eq!(results.by(name).by("game/draw")["verdict"], verdict);
        for case in ["display-board", "ai-turn", "user-turn", "user-turn-again", "is-winner"] {
            assert_eq!(
                results.by(name).by(&format!("game/{case}"))["verdict"],
                "pass",
                "{name} {case}"
            );
        }
    }
}

#[test]
fn only_the_labs_own_folder_counts() {
    let folder = Folder::new();
    hand_in(&folder, "right/cs21/labs/05", &plain());
    hand_in(&folder, "right/cs21/labs/04", "print('last week')");
    hand_in(&folder, "misplaced/cs21/labs/04", &plain());
    let results = folder.grade(LAB);
    assert_eq!(results.scores(), [("misplaced", 0.0), ("right", 80.0)]);
    assert!(folder.feedback("misplaced").contains("yours is at cs21/labs/04/tictactoe.py"));
}

#[test]
fn the_bonus_is_for_an_ai_that_beats_chance() {
    let folder = Folder::new();
    let smart = edit(
        &source("tests/programs/lab5/win_or_block.py"),
        &[("Welcome to Tic-Tac-Toe!", "Get three in a row, you win!")],
    );
    for (id, bonus) in
        [("smart", smart), ("random", plain()), ("cheats", edit(&plain(), &[(DRAW_AGAIN, "")]))]
    {
        hand_in(&folder, id, &plain());
        folder.write(&format!("class/{id}/smarttic.py"), bonus);
    }
    folder.write("class/smart/megatic.py", "size = int(input())");
    let results = folder.grade(LAB);
    assert_eq!(results.scores(), [("cheats", 80.0), ("random", 80.0), ("smart", 85.0)]);
    let verdicts = |id| {
        ["smarttic/better-than-chance", "megatic/any-size"]
            .map(|case| results.by(id).by(case).text("verdict"))
    };
    assert_eq!(
        [verdicts("smart"), verdicts("random"), verdicts("cheats")],
        [["format", "pending"], ["wrong", "skipped"], ["wrong", "skipped"]]
    );
    assert_eq!(results.by("smart").number("max_score"), 100.0);
    folder.run("check cs21-lab5 class/cheats").success();

    folder.run("new close --from cs21-lab5").success();
    folder.edit("close/assignment.yaml", "at_most: 24, runs: 3000", "at_most: 29, runs: 50");
    assert_eq!(
        folder.check("close class/random --case smarttic").by("smarttic/better-than-chance")["verdict"],
        "pending"
    );
}

#[test]
fn deep_finds_a_fault_that_no_case_reaches() {
    let folder = class_of(&[(
        "rare",
        &[(CHECKS, "choice != 17 and (choice < 0 or choice > 8 or board[choice] != \" \")")],
        "",
    )]);
    folder.run("check cs21-lab5 class/rare").success();
    folder.run("check cs21-lab5 class/rare --deep").code(1).says(&[
        "Input: «17» ",
        "IndexError",
        "Score: 80 of 100",
    ]);
}

const WELCOME: &str = "\n***********************\nWelcome to Tic-Tac-Toe!\n***********************\n\nEnter your choice like the numbers below:\n-------\n|0|1|2|\n|3|4|5|\n|6|7|8|\n-------\n\n";

/// The handout's three games: the AI's choices, what is typed, and how each ends.
const SAMPLES: [(&str, &str, &str); 3] = [
    (
        "7,5,3,1",
        "4\n5\n10\n-3\n0\n2\n6\n",
        "Enter 0-8 for your choice: 6\n-------\n|X|O|X|\n|O|X|O|\n|X|O| |\n-------\n\nYou win!\n",
    ),
    (
        "0,8,3,5,4",
        "2\n6\n1\n7\n",
        "AI chooses: 4\n-------\n|O|X|X|\n|O|O|O|\n|X|X|O|\n-------\n\nAI wins!\n",
    ),
    (
        "2,7,5,6,0",
        "8\n4\n3\n1\n",
        "AI chooses: 0\n-------\n|O|X|O|\n|X|X|O|\n|O|O|X|\n-------\n\nIt's a draw!\n",
    ),
];

#[test]
fn play_prints_the_handouts_games() {
    let folder = Folder::new();
    for (choices, typed, ending) in SAMPLES {
        let mut play = assert_cmd::Command::from_std(
            folder.command(&format!("play lab5 --choices {choices}")),
        );
        let transcript = play.write_stdin(typed).assert().success().stdout_text();
        assert!(transcript.starts_with(WELCOME) && transcript.ends_with(ending), "{transcript}");
    }
    let mut play = assert_cmd::Command::from_std(folder.command("play lab5 --choices 7,5"));
    let rejections = "Enter 0-8 for your choice: 5\nInvalid input: 5\nEnter 0-8 for your choice: 10\nInvalid input: 10\n";
    play.write_stdin("4\n5\n10\n")
        .assert()
        .code(2)
        .stdout(contains(rejections))
        .stderr(contains("input ended"));
}

#[test]
fn the_python_model_gives_the_rust_references_transcripts_exactly() {
    let folder = Folder::new();
    folder.run("new exact --from cs21-lab5").success();
    folder.edit("exact/assignment.yaml", "    wording: 4\n", "    wording: 4\n    match: exact\n");
    hand_in(&folder, "model", &source("reference/python/lab5/tictactoe.py"));
    folder.run("check exact class/model --deep").success().says(&["No fault in"]);
}

#[test]
fn a_copy_can_change_the_wording() {
    let folder = class_of(&[("reworded", &[("You win!", "You won!")], ""), ("as-before", &[], "")]);
    folder.run("new lab --from cs21-lab5").success();
    folder.edit(
        "lab/assignment.yaml",
        "    wording: 4\n",
        "    wording: 4\n    reword: {You win!: You won!}\n",
    );
    folder.run("golden lab").success();
    assert_eq!(folder.grade("lab").scores(), [("as-before", 76.0), ("reworded", 80.0)]);
}
