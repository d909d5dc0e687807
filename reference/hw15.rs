//! MONT 105S Homework 15: two players, on a board of 0 (empty), 1 (X) and 2 (O).

use super::terminal::Terminal;

/// Position 0 is the bottom left, and 8 the top right.
pub type Board = [u8; 9];

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

pub fn is_legal(terminal: Terminal, position: i64, board: &Board) -> bool {
    let complaint = match position {
        0..=8 if board[position as usize] == 0 => return true,
        0..=8 => "There is already a marker there.",
        _ => "You must choose a value between 0 and 8.",
    };
    terminal.print(complaint);
    false
}

pub fn get_move(terminal: Terminal, player: u8, board: &mut Board) -> Option<usize> {
    loop {
        let position = terminal.input_number("Where would you like to move (0 - 8)? ")?;
        if is_legal(terminal, position, board) {
            board[position as usize] = player;
            return Some(position as usize);
        }
        terminal.print("That is not a legal move.");
    }
}

pub fn get_winner(board: &Board) -> u8 {
    let owner = |[a, b, c]: [usize; 3]| {
        (board[a] != 0 && board[a] == board[b] && board[b] == board[c]).then_some(board[a])
    };
    LINES.into_iter().find_map(owner).unwrap_or(0)
}

pub fn part1(
    write: &dyn Fn(&str),
    read: &dyn Fn() -> Option<String>,
    _wishes: &[i64],
) -> Option<()> {
    let (terminal, mut board, mut player) = (Terminal { write, read }, Board::default(), 1);
    terminal.print("Welcome to Tic Tac Toe!");
    let mut answer = terminal.input("Would you like to play tic tac toe? ")?;
    while answer == "yes" {
        get_move(terminal, player, &mut board)?;
        player = 3 - player;
        answer = terminal.input("Would you like to continue playing? ")?;
    }
    terminal.print("Game over!");
    Some(())
}

pub fn part2(
    write: &dyn Fn(&str),
    read: &dyn Fn() -> Option<String>,
    _wishes: &[i64],
) -> Option<()> {
    let (terminal, mut board, mut moves) = (Terminal { write, read }, Board::default(), 0);
    terminal.print("Welcome to Tic Tac Toe!");
    while get_winner(&board) == 0 && moves < 9 {
        get_move(terminal, 1 + moves % 2, &mut board)?;
        moves += 1;
    }
    terminal.print("Game over!");
    match get_winner(&board) {
        0 => terminal.print("The game is a draw."),
        winner => terminal.print(&format!("Player {winner} wins!")),
    }
    Some(())
}
