//! Generated cases for Homework 15, the simplest first.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::hw15::{self, Board};
use super::positions;
use super::terminal::{call, python_bool};

/// Between them, each position is empty, an X and an O.
const BOARDS: [Board; 4] =
    [[0; 9], [1, 2, 0, 0, 1, 2, 2, 0, 1], [2, 0, 1, 1, 2, 0, 0, 1, 2], [0, 1, 2, 2, 0, 1, 1, 2, 0]];

fn is_legal_call(position: i64, board: Board) -> Value {
    call(format!("isLegal({position}, {board:?})"), &[], |terminal| {
        (python_bool(hw15::is_legal(terminal, position, &board)), None)
    })
}

pub fn is_legal() -> Vec<Value> {
    BOARDS
        .into_iter()
        .flat_map(|board| (0..9).map(move |position| is_legal_call(position, board)))
        .collect()
}

pub fn is_legal_bounds() -> Vec<Value> {
    let outside = [9, -1, 10, -2, -9, -10, 100];
    BOARDS[..2]
        .iter()
        .flat_map(|board| outside.map(|position| is_legal_call(position, *board)))
        .collect()
}

fn get_move_call(player: u8, mut board: Board, input: &[i64]) -> Value {
    call(format!("getMove({player}, {board:?})"), input, |terminal| {
        let position =
            hw15::get_move(terminal, player, &mut board).expect("each script ends in a legal move");
        (position.to_string(), Some((2, format!("{board:?}"))))
    })
}

pub fn get_move() -> Vec<Value> {
    let first = (0..9).map(|position| get_move_call(1, BOARDS[0], &[position]));
    let second = (0..9).map(|position| {
        let mut board = BOARDS[0];
        board[(position + 4) % 9] = 1;
        get_move_call(2, board, &[position as i64])
    });
    first.chain(second).collect()
}

pub fn get_move_again() -> Vec<Value> {
    let scripts: [&[i64]; 9] = [
        &[9, 4],
        &[-1, 4],
        &[0, 4],
        &[8, 4],
        &[0, 0, 1],
        &[9, -1, 7],
        &[8, 9, 2],
        &[9, 8, 6],
        &[0, 10, 8, -3, 0, 99, 5],
    ];
    let calls = scripts.iter().map(|input| get_move_call(1, [1, 0, 0, 0, 0, 0, 0, 0, 2], input));
    calls.chain([get_move_call(2, [0, 0, 0, 0, 1, 0, 0, 0, 0], &[4, 9, 0])]).collect()
}

pub fn get_winner() -> Vec<Value> {
    let check = |(board, _): (Board, _)| {
        call(format!("get_winner({board:?})"), &[], |_| {
            (hw15::get_winner(&board).to_string(), None)
        })
    };
    positions::all().into_iter().map(check).collect()
}

/// Games that between them make every legal move from every position.
pub fn every_move() -> Vec<Value> {
    games_with_every_move().into_iter().map(|moves| json!({"input": moves})).collect()
}

fn games_with_every_move() -> Vec<Vec<usize>> {
    let (mut made, mut games) = (BTreeSet::new(), Vec::new());
    for (start, path) in positions::all() {
        while positions::moves(start).any(|(cell, _)| !made.contains(&(start, cell))) {
            let (mut board, mut game) = (start, path.clone());
            while let Some((cell, next)) =
                positions::moves(board).min_by_key(|(cell, _)| made.contains(&(board, *cell)))
            {
                made.insert((board, cell));
                game.push(cell);
                board = next;
            }
            games.push(game);
        }
    }
    games
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deep_games_make_every_legal_move() {
        let mut made = BTreeSet::new();
        for game in games_with_every_move() {
            let mut board = Board::default();
            for (turn, cell) in game.into_iter().enumerate() {
                assert_eq!((board[cell], hw15::get_winner(&board)), (0, 0));
                made.insert((board, cell));
                board[cell] = 1 + turn as u8 % 2;
            }
        }
        assert_eq!(made.len(), 16_167);
    }
}
