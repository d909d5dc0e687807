//! CS21 Lab 5: the user (`X`) against an AI (`O`) that moves first, on a board of characters.

use super::terminal::Terminal;

/// Cell 0 is the top left, and 8 the bottom right.
pub type Board = [char; 9];

pub const EMPTY: Board = [' '; 9];
pub const NUMBERED: Board = ['0', '1', '2', '3', '4', '5', '6', '7', '8'];

pub fn is_free(board: &Board, cell: i64) -> bool {
    (0..9).contains(&cell) && board[cell as usize] == ' '
}

pub fn display_board(terminal: Terminal, board: &Board) {
    terminal.print("-------");
    for row in board.chunks(3) {
        terminal.print(&format!("|{}|{}|{}|", row[0], row[1], row[2]));
    }
    terminal.print("-------\n");
}

/// `cell` must be free.
pub fn ai_turn(terminal: Terminal, board: &mut Board, cell: i64) {
    board[cell as usize] = 'O';
    terminal.print(&format!("AI chooses: {cell}"));
}

pub fn user_turn(terminal: Terminal, board: &mut Board) -> Option<()> {
    loop {
        let cell = terminal.input_number("Enter 0-8 for your choice: ")?;
        if is_free(board, cell) {
            board[cell as usize] = 'X';
            return Some(());
        }
        terminal.print(&format!("Invalid input: {cell}"));
    }
}

pub fn is_winner(board: &Board, symbol: char) -> bool {
    let owns = |first: usize, step: usize| (0..3).all(|at| board[first + at * step] == symbol);
    (0..3).any(|row| owns(3 * row, 1))
        || (0..3).any(|column| owns(column, 3))
        || owns(0, 4)
        || owns(2, 2)
}

/// `choose` gives the AI a free cell, or stops the game.
pub fn game(terminal: Terminal, mut choose: impl FnMut(&Board) -> Option<i64>) -> Option<()> {
    terminal.print("\n***********************\nWelcome to Tic-Tac-Toe!\n***********************\n");
    terminal.print("Enter your choice like the numbers below:");
    display_board(terminal, &NUMBERED);
    let mut board = EMPTY;
    for turn in 0..9 {
        if turn % 2 == 0 {
            let cell = choose(&board)?;
            ai_turn(terminal, &mut board, cell);
        } else {
            user_turn(terminal, &mut board)?;
        }
        display_board(terminal, &board);
        if is_winner(&board, 'O') || is_winner(&board, 'X') {
            terminal.print(if turn % 2 == 0 { "AI wins!" } else { "You win!" });
            return Some(());
        }
    }
    terminal.print("It's a draw!");
    Some(())
}

/// The next wish that is free or, when they run out, the first free cell.
pub fn next_free(wishes: &mut impl Iterator<Item = i64>, board: &Board) -> Option<i64> {
    wishes.chain(0..9).find(|cell| is_free(board, *cell))
}

pub fn main(write: &dyn Fn(&str), read: &dyn Fn() -> Option<String>, wishes: &[i64]) -> Option<()> {
    let mut wishes = wishes.iter().copied();
    game(Terminal { write, read }, |board| next_free(&mut wishes, board))
}
