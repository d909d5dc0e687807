use crate::fixture::*;

const HOMEWORK: &str = "mont105s-hw15";

fn plain() -> String {
    source("tests/programs/hw15/plain.py")
}

/// Splits a test program into its two files, in a flat class.
fn hand_in(folder: &Folder, id: &str, program: &str) {
    let (shared, parts) = program.split_once("#-- part 1").unwrap();
    let (first, second) = parts.split_once("#-- part 2").unwrap();
    folder.write(&format!("class/{id}_TicTacToe1.py"), format!("{shared}{first}"));
    folder.write(&format!("class/{id}_TicTacToe2.py"), format!("{shared}{second}"));
}

/// An f-string keeps Python 2 from running either file.
fn class_of(variants: &[Variant]) -> Folder {
    let (folder, base) =
        (Folder::new(), edit(&plain(), &[("print(\"Game over!\")", "print(f\"Game over!\")")]));
    variants.iter().for_each(|(name, changes, _)| hand_in(&folder, name, &edit(&base, changes)));
    folder
}

const X_LINES: &str =
    "    line(x - 15, y - 15, x + 15, y + 15)\n    line(x - 15, y + 15, x + 15, y - 15)\n";

#[rustfmt::skip]
const DRAWINGS: &[Variant] = &[
    ("long-lines", &[("-75,", "-175,"), (" 75", " 175")], ""),
    ("slanted-lines", &[("line(-75, -25, 75, -25)", "line(-75, -28, 75, -22)")], ""),
    ("dotted-x", &[(X_LINES, "    t.up()\n    for d in range(-15, 16, 5):\n        for side in (1, -1):\n            t.goto(x + d, y + side * d)\n            t.dot(4)\n")], ""),
    ("dotted-o", &[("    t.down()\n    t.circle(15)\n", "    for step in range(18):\n        t.circle(15, 20)\n        t.dot(4)\n")], ""),
    ("decorated-end", &[("if winner != 0:\n", "if winner != 0:\n    line(0, -90, 0, -90)\n    t.circle(90)\n    drawO(1, 1)\n")], ""),
    ("message-box", &[("import turtle\n", "import turtle\nfrom tkinter import messagebox\n"), ("if winner != 0:\n", "messagebox.showinfo('Over')\nif winner != 0:\n")], ""),
];

#[test]
fn right_programs_in_any_style_lose_nothing() {
    let folder = Folder::new();
    let mut all = programs("tests/programs/hw15");
    all.push(("windows".into(), as_windows_saves_it(&plain())));
    all.push((
        "python2_slash".into(),
        edit(
            &plain(),
            &[
                ("move // 3", "move/3"),
                ("import turtle\n", "import turtle;import sys#pen\n"),
                ("#-- part 2", "exit()\n#-- part 2"),
                ("answer = input", "answer = raw_input"),
                ("f\"Player {winner} wins!\"", "\"Player %d wins!\" % winner"),
            ],
        ),
    ));
    all.extend(
        DRAWINGS.iter().map(|(name, changes, _)| (name.to_string(), edit(&plain(), changes))),
    );
    assert!(all.len() >= 12);
    if python(2).is_none() {
        all.retain(|(name, _)| !name.starts_with("python2"));
    }
    all.iter().for_each(|(name, program)| hand_in(&folder, name, program));
    let results = folder.grade(HOMEWORK);
    for (name, _) in &all {
        let graded = results.by(name);
        assert_eq!(graded.losses(), [""; 0], "{name}");
        assert_eq!((graded.number("score"), &graded["complete"]), (100.0, &true.into()));
        let version = if name.starts_with("python2") { "Python 2.7" } else { "Python 3." };
        assert!(
            graded.items("files").iter().all(|it| it.text("interpreter").starts_with(version)),
            "{name}"
        );
    }
}

const LOOP: &str = "while winner == 0 and numMoves < 9";

#[rustfmt::skip]
const BUGS: &[Variant] = &[
    ("negative-accepted", &[("pos < 0 or pos > 8", "pos > 8")], "`isLegal(-1, [0, 0, 0, 0, 0, 0, 0, 0, 0])` returned `True`, but should return `False`"),
    ("nine-accepted", &[("pos > 8", "pos > 9")], "IndexError"),
    ("eight-rejected", &[("pos > 8", "pos >= 8")], "printed `You must choose a value between 0 and 8.` where"),
    ("zero-rejected", &[("pos < 0", "pos <= 0")], "printed `You must choose a value between 0 and 8.` where"),
    ("and-for-or", &[("pos < 0 or pos > 8", "pos < 0 and pos > 8")], "IndexError"),
    ("only-x-blocks", &[("board[pos] != 0", "board[pos] == 1")], "should have printed `There is already a marker there.`"),
    ("returns-text", &[("return True", "return \"True\"")], "That is a string, not a boolean"),
    ("messages-swapped", &[("You must choose a value between 0 and 8.", "There is  already a marker there.")], "(the message about the range)"),
    ("no-rejection", &[("        print(\"That is not a legal move.\")\n", "")], "should have printed `That is not a legal move.`"),
    ("asks-twice-at-most", &[("while not isLegal", "if not isLegal")], "at least 1 `while` loop"),
    ("checks-twice", &[("while not isLegal(move, board)", "while not isLegal(move, board) and not isLegal(move, board)")], "(the rejection of the move)"),
    ("move-not-stored", &[("    board[move] = player\n", "")], "left argument 2 as it was"),
    ("always-stores-1", &[("board[move] = player", "board[move] = 1")], "changed argument 2 to"),
    ("move-not-returned", &[("    return move\n", "")], "returned `None`, but should return `0`"),
    ("ignores-no", &[("    answer = input(\"Would you like to continue", "    input(\"Would you like to continue")], "After `no` was typed, your program asked `Where would you like"),
    ("ignores-the-first-no", &[("tic tac toe? \")\n", "tic tac toe? \") and \"yes\"\n")], "part1/no-at-once (wrong"),
    ("a-line-is-missing", &[("board[1] == board[4] and board[4] == board[7]", "False")], "returned `0`, but should return `1`"),
    ("a-wrong-line", &[("board[2] == board[5] and board[5] == board[8]", "board[2] == board[5] and board[5] == board[7]")], "`get_winner(["),
    ("empty-line-hides-a-win", &[("board[0] != 0 and board[0] == board[1]", "board[0] == board[1]")], "returned `0`, but should return `1`"),
    ("returns-another-cell", &[("board[7] == board[8]:\n        return board[6]", "board[7] == board[8]:\n        return board[0]")], "but should return `1`"),
    ("none-for-no-winner", &[("    return 0\n", "")], "returned `None`, but should return `0`"),
    ("eight-moves", &[("numMoves < 9", "numMoves < 8")], "where it should have asked `Where would you like to move"),
    ("ten-moves", &[("numMoves < 9", "numMoves <= 9")], "should have printed `The game is a draw.`"),
    ("or-for-and", &[(LOOP, "while winner == 0 or numMoves < 9")], "should have printed `Player 1 wins!`"),
    ("ninth-move-is-a-draw", &[("if winner != 0:", "if numMoves < 9:")], "printed `The game is a draw.` where it should have printed `Player 1 wins!`"),
    ("names-the-next-player", &[("{winner}", "{player}")], "printed `Player 2 wins!` where it should have printed `Player 1 wins!`"),
    ("player-0-wins", &[("if winner != 0:", "if True:")], "printed `Player 0 wins!`"),
    ("rows-and-columns-swapped", &[("moveRow, moveCol", "moveCol, moveRow")], "Move 2 should draw an O at position 1 (bottom middle), but the turtle drew an O at position 3 (middle left)"),
    ("upside-down", &[("move // 3", "2 - move // 3")], "drew an X at position 6 (top left)"),
    ("true-division", &[("move // 3", "move/3")], "use `move//3`"),
    ("o-drawn-as-x", &[("        drawO(moveRow", "        drawX(moveRow")], "A move drew the wrong mark"),
    ("half-an-x", &[("    line(x - 15, y + 15, x + 15, y - 15)\n", "")], "A move drew no X or O"),
    ("half-an-o", &[("t.circle(15)", "t.circle(15, 180)")], "A move drew no X or O"),
    ("pen-left-up", &[("    t.down()\n    t.circle", "    t.circle")], "A move drew no X or O"),
    ("both-marks", &[("        drawO(moveRow, moveCol)\n", "        drawO(moveRow, moveCol)\n        drawX(moveRow, moveCol)\n")], "more than one mark"),
    ("o-on-a-line", &[("-50 + 50 * col, -65", "-75 + 50 * col, -65")], "an O on a line"),
    ("last-mark-left-out", &[("    numMoves = numMoves + 1\n", "    numMoves = numMoves + 1\n    if get_winner(board):\n        winner = player\n        t.circle(200)\n        break\n")], "A move drew no X or O"),
    ("evaluates-the-answer", &[("input(\"Would you like to play tic tac toe? \")", "eval(input(\"Would you like to play tic tac toe? \"))")], "read words with `raw_input`"),
    ("unknown-words", &[("Player {winner} wins!", "Victory: #{winner} wins")], "printed `Victory: #1 wins` where"),
    ("marks-erased", &[("    moveRow = ", "    t.clear()\n    drawBoard()\n    moveRow = ")], "A mark was erased"),
    ("three-grid-lines", &[("    line(25, -75, 25, 75)\n", "")], "did not draw the whole board"),
    ("functions-out-of-order", &[("def isLegal(", "def legal("), ("#-- part 1", "def isLegal(pos, board):\n    return legal(pos, board)\n#-- part 1")], "`getMove` should be defined after `isLegal`"),
];

#[test]
fn each_bug_costs_points_and_is_shown() {
    let folder = class_of(BUGS);
    let results = folder.grade(HOMEWORK);
    assert_all_caught(&folder, &results, BUGS);
    assert_eq!(results.by("true-division").losses().len(), 5, "only the marks of the drawings");
    assert!(folder.read("graded/feedback/upside-down.part1.marks.svg").contains("<polyline"));
    assert!(folder.read("graded/feedback/upside-down.html").contains("<svg"));
}

#[rustfmt::skip]
const WORDINGS: &[Variant] = &[
    ("misspelt-prompt", &[("Where would you like", "Were would you liek")], ""),
    ("misspelt-messages", &[("already a", "alredy a"), ("legal move", "leagl move"), ("between", "betwen"), ("wins!", "wisn!")], ""),
    ("own-banner", &[("Welcome to Tic Tac Toe!", "=== TIC TAC TOE ===\\nPlayer 1 wins with three X's. Illegal moves are refused.")], ""),
    ("debug-prints", &[("    board[move] = player\n", "    board[move] = player\n    print(board)\n"), ("    winner = get_winner(board)\nprint", "    winner = get_winner(board)\n    print(\"winner:\", winner, \"legal =\", True)\nprint")], ""),
    ("other-outcomes", &[("Player {winner} wins!", "The winner is player {winner}"), ("The game is a draw.", "It's a tie!")], ""),
    ("play-again", &[("    print(\"The game is a draw.\")\n", "    print(\"The game is a draw.\")\nagain = input(\"Play again? \")\n")], ""),
    ("other-rejections", &[("You must choose a value between 0 and 8.", "Invalid move: must be 0-8."), ("There is already a marker there.", "Illegal move, that spot is taken."), ("That is not a legal move.", "Try again.")], ""),
    ("whose-turn", &[("    move = getMove(", "    print(f\"Player {player}, choose a square between 0 and 8\")\n    move = getMove(")], ""),
    ("congratulations", &[("Player {winner} wins!", "Congratulations player {winner}, you win!")], ""),
    ("as-a-tuple", &[("f\"Player {winner} wins!\"", "(\"Player\", int(f\"{winner}\"), \"wins!\")")], ""),
    ("number-sign", &[("Player {winner} wins!", "Player #{winner} wins!"), ("There is already a marker there.", "That square is not empty.")], ""),
    ("press-enter", &[("#-- part 2", "input(\"Press enter\")\n#-- part 2")], ""),
];

#[test]
fn wording_is_charged_once_and_never_excuses_a_bug() {
    let folder = class_of(WORDINGS);
    for (name, ..) in WORDINGS {
        let second = folder.read(&format!("class/{name}_TicTacToe2.py"));
        folder.write(
            &format!("class/{name}-swapped_TicTacToe2.py"),
            edit(&second, &[("{winner}", "{3 - winner}")]),
        );
    }
    let results = folder.grade(HOMEWORK);
    for (name, ..) in WORDINGS {
        let graded = results.by(name);
        assert!([95.0, 97.5].contains(&graded.number("score")), "{name}: {:?}", graded.losses());
        assert_eq!(
            results.by(&format!("{name}-swapped")).by("part2/sample-win")["verdict"],
            "wrong",
            "{name}"
        );
    }
}

#[test]
fn each_step_of_the_handout_scores_more() {
    let whole = plain();
    let between = |from: &str, to: &str| &whole[whole.find(from).unwrap()..whole.find(to).unwrap()];
    let (drawing, is_legal, get_move) = (
        between("import", "def isLegal"),
        between("def isLegal", "def getMove"),
        between("def getMove", "#-- part 1"),
    );
    let (main, get_winner) = (
        between("#-- part 1", "#-- part 2"),
        between("def get_winner", "board = [0, 0, 0, 0, 0, 0, 0, 0, 0]\nnumMoves"),
    );
    let folder = Folder::new();
    let first = [drawing, is_legal, get_move, main].concat();
    folder.write("class/1_TicTacToe1.py", [drawing, main].concat());
    folder.write("class/2_TicTacToe1.py", [drawing, is_legal, main].concat());
    folder.write("class/3_TicTacToe1.py", &first).write("class/4_TicTacToe1.py", &first);
    folder.write("class/4_TicTacToe2.py", [drawing, is_legal, get_move, get_winner, main].concat());
    hand_in(&folder, "5", &whole);
    let results = folder.grade(HOMEWORK);
    assert!(
        results.scores().is_sorted_by(|a, b| a.1 < b.1) && results.scores()[0].1 > 0.0,
        "{:?}",
        results.scores()
    );
}

#[test]
fn deep_finds_a_main_that_misbehaves_in_one_position() {
    let fault =
        "    winner = 1 if board == [0, 1, 2, 2, 0, 1, 0, 0, 0] else get_winner(board)\nprint";
    let folder = Folder::new();
    hand_in(&folder, "rare", &edit(&plain(), &[("    winner = get_winner(board)\nprint", fault)]));
    folder.run("check mont105s-hw15 class").success();
    let graded = folder.check("mont105s-hw15 class --deep");
    assert_eq!(graded["deep"][0]["fault"]["detail"]["input"].as_array().unwrap().len(), 4);
    assert_eq!(graded.number("score"), 100.0);
}

#[test]
fn a_python2_file_without_python2_is_an_error_and_not_a_zero() {
    let folder = Folder::new();
    hand_in(&folder, "old", &source("tests/programs/hw15/python2_bare_input.py"));
    hand_in(&folder, "new", &plain());
    let numbers = [
        (
            "int(input(\"Where would you like to move (0 - 8)? \"))",
            "input(\"Where would you like to move (0 - 8)? \")",
        ),
        ("move // 3", "int(move / 3)"),
        ("f\"Player", "\"Player"),
    ];
    hand_in(&folder, "numbers", &edit(&plain(), &numbers));
    let mut grade = folder.command("grade mont105s-hw15 class");
    grade
        .args(["--python", &python(3).unwrap()])
        .env_clear()
        .env("HOME", folder.path(""))
        .env("PATH", folder.path(""));
    assert_cmd::Command::from_std(grade).assert().code(3).says(&["needs Python 2", "conda create"]);
    let results = folder.json("graded/results.json");
    assert_eq!(results.by("new").number("score"), 100.0);
    assert_eq!(results.by("numbers").by("part2/draw")["verdict"], "error");
    assert_eq!(
        (&results.by("old")["complete"], &results.by("old").by("part1/sample")["score"]),
        (&false.into(), &().into())
    );
}

const ASK: &str = "Where would you like to move (0 - 8)? ";

#[test]
fn play_prints_the_handouts_games() {
    let go_on = "Would you like to continue playing? ";
    let taken = "There is already a marker there.\nThat is not a legal move.\n";
    let range = "You must choose a value between 0 and 8.\nThat is not a legal move.\n";
    let asks = |moves: &str| moves.chars().map(|it| format!("{ASK}{it}\n")).collect::<String>();
    let first = format!(
        "Would you like to play tic tac toe? yes\n{ASK}0\n{go_on}yes\n{ASK}9\n{range}{ASK}8\n{go_on}yes\n{ASK}8\n{taken}{ASK}5\n{go_on}yes\n{ASK}7\n{go_on}no\nGame over!\n"
    );
    let games = [
        ("hw15-part1", "yes 0 yes 9 8 yes 8 5 yes 7 no", first),
        (
            "hw15-part2",
            "0 1 4 4 2 8",
            format!("{}{taken}{}Game over!\nPlayer 1 wins!\n", asks("0144"), asks("28")),
        ),
        (
            "hw15-part2",
            "0 8 2 1 3 6 7 4 5",
            format!("{}Game over!\nThe game is a draw.\n", asks("082136745")),
        ),
    ];
    let folder = Folder::new();
    for (game, typed, transcript) in games {
        let mut play = assert_cmd::Command::from_std(folder.command(&format!("play {game}")));
        play.write_stdin(typed.replace(' ', "\n"))
            .assert()
            .success()
            .stdout(format!("Welcome to Tic Tac Toe!\n{transcript}"));
    }
}

#[test]
fn the_python_models_give_the_rust_references_transcripts_exactly() {
    let folder = Folder::new();
    folder.run("new exact --from mont105s-hw15").success();
    folder.edit(
        "exact/assignment.yaml",
        "    wording: 2.5\n",
        "    wording: 2.5\n    match: exact\n",
    );
    let models = project("reference/python/hw15").display().to_string();
    folder
        .run(&format!("check exact '{models}' --deep"))
        .success()
        .says(&["No fault in", "Python 3."]);
    if python(2).is_some() {
        folder.edit("exact/assignment.yaml", "python: [3, 2]", "python: [2]");
        folder.run(&format!("check exact '{models}'")).success().says(&["Python 2.7"]);
    }
}
