//! Every position that a game can reach.

use std::collections::BTreeSet;

use super::hw15::{Board, get_winner};

/// Each legal move from a position, with the position that it leads to. Player 1 moves first.
pub fn moves(board: Board) -> impl Iterator<Item = (usize, Board)> {
    let player = 1 + (board.iter().filter(|cell| **cell != 0).count() % 2) as u8;
    let open = get_winner(&board) == 0;
    (0..9).filter(move |cell| open && board[*cell] == 0).map(move |cell| {
        let mut next = board;
        next[cell] = player;
        (cell, next)
    })
}

/// Those with the fewest marks first, each with moves that lead to it.
pub fn all() -> Vec<(Board, Vec<usize>)> {
    let (mut found, mut seen) = (vec![(Board::default(), Vec::new())], BTreeSet::new());
    let mut at = 0;
    while let Some((board, path)) = found.get(at).cloned() {
        found.extend(
            moves(board)
                .filter(|(_, next)| seen.insert(*next))
                .map(|(cell, next)| (next, [&path[..], &[cell]].concat())),
        );
        at += 1;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_game_has_its_known_numbers() {
        let positions = all();
        assert_eq!(positions.len(), 5478);
        assert_eq!(positions.iter().filter(|(board, _)| moves(*board).count() == 0).count(), 958);
        assert_eq!(positions.iter().map(|(board, _)| moves(*board).count()).sum::<usize>(), 16_167);

        fn play_out(board: Board, endings: &mut [u32; 3]) {
            if moves(board).map(|(_, next)| play_out(next, endings)).count() == 0 {
                endings[usize::from(get_winner(&board))] += 1;
            }
        }
        let mut endings = [0; 3];
        play_out(Board::default(), &mut endings);
        assert_eq!(endings, [46_080, 131_184, 77_904]);
    }
}
