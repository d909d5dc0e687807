//! Generated cases for Lab 5, the simplest first.

use serde_json::{Value, json};

use super::lab5::{self, Board, EMPTY, NUMBERED};
use super::positions;
use super::terminal::{Terminal, call, python_bool};

const SEEDED_GAMES: u32 = 5000;

/// The board as an argument.
pub fn literal(board: &Board) -> String {
    format!("{:?}", board.map(String::from))
}

/// `.` is a free cell.
fn board(cells: &str) -> Board {
    std::array::from_fn(|at| cells.chars().nth(at).filter(|it| *it != '.').unwrap_or(' '))
}

/// A call that returns nothing, and may change the board.
fn turn(
    name: &str,
    before: Board,
    input: &[i64],
    function: impl FnOnce(Terminal, &mut Board),
) -> Value {
    call(format!("{name}({})", literal(&before)), input, |terminal| {
        let mut after = before;
        function(terminal, &mut after);
        ("None".into(), (after != before).then(|| (1, format!("{after:?}"))))
    })
}

fn display_call(board: Board) -> Value {
    turn("displayBoard", board, &[], |terminal, board| lab5::display_board(terminal, board))
}

pub fn ai_call(board: Board, cell: i64) -> Value {
    turn("aiTurn", board, &[], |terminal, board| lab5::ai_turn(terminal, board, cell))
}

fn first_free_call(board: Board) -> Value {
    ai_call(board, lab5::next_free(&mut std::iter::empty(), &board).expect("a cell is free"))
}

fn user_call(board: Board, input: &[i64]) -> Value {
    turn("userTurn", board, input, |terminal, board| {
        lab5::user_turn(terminal, board).expect("each script ends in a legal move")
    })
}

pub fn display_board() -> Vec<Value> {
    [
        NUMBERED,
        EMPTY,
        board(".O......."),
        board("...O...X."),
        board("OXXOOOXXO"),
        board("X.O.X.OOX"),
    ]
    .map(display_call)
    .into()
}

/// Games that are under way, where even a plain minimax answers at once. In the last nine, each
/// cell in turn is the only free one.
pub fn ai_turn() -> Vec<Value> {
    let open =
        positions::all().into_iter().map(|it| it.0).filter(|it| positions::moves(*it).count() > 0);
    let open: Vec<Board> =
        open.map(|it| it.map(|cell| [' ', 'O', 'X'][usize::from(cell)])).collect();
    let with_free = |cells: usize| {
        open.iter().filter(move |it| it.iter().filter(|cell| **cell == ' ').count() == cells)
    };
    let last = (0..9).filter_map(|cell| with_free(1).find(|it| it[cell] == ' '));
    with_free(5)
        .step_by(97)
        .chain(with_free(3).step_by(131))
        .chain(last)
        .copied()
        .map(first_free_call)
        .collect()
}

pub fn user_turn() -> Vec<Value> {
    let after_one_move = |cell: usize| {
        let mut board = EMPTY;
        board[(cell + 4) % 9] = 'O';
        user_call(board, &[cell as i64])
    };
    (0..9).map(after_one_move).collect()
}

pub fn user_turn_again() -> Vec<Value> {
    let scripts: [&[i64]; 10] = [
        &[9, 4],
        &[-1, 4],
        &[0, 4],
        &[1, 4],
        &[-9, 8],
        &[0, 0, 2],
        &[9, -1, 7],
        &[5, 9, 2],
        &[10, 5, 6],
        &[5, 10, -3, 1, 0, 100, -2, 8],
    ];
    scripts.iter().map(|input| user_call(board("OX...O..."), input)).collect()
}

pub fn no_return() -> Vec<Value> {
    vec![
        display_call(EMPTY),
        user_call(board("....O...."), &[0]),
        first_free_call(board("OXOOXXXO.")),
    ]
}

pub fn is_winner() -> Vec<Value> {
    let boards = positions::all()
        .into_iter()
        .map(|(it, _)| it.map(|cell| [' ', 'O', 'X'][usize::from(cell)]));
    let check = |board: Board, symbol: char| {
        call(format!("isWinner({}, \"{symbol}\")", literal(&board)), &[], |_| {
            (python_bool(lab5::is_winner(&board, symbol)), None)
        })
    };
    boards.flat_map(|board| ['O', 'X'].map(|symbol| check(board, symbol))).collect()
}

/// The user tries every cell in a random order, with illegal moves mixed in. The AI is not steered.
pub fn seeded_games() -> Vec<Value> {
    let game = |seed: u32| {
        let mut random = fastrand::Rng::with_seed(seed.into());
        let mut input: Vec<i64> = (0..9).collect();
        input.extend((0..random.u8(0..5)).map(|_| random.i64(-10..20)));
        random.shuffle(&mut input);
        json!({"input": input, "seed": seed})
    };
    (0..SEEDED_GAMES).map(game).collect()
}
