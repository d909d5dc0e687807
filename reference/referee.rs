//! Lab 5's AI may choose any free cell, so no fixed transcript fits. The referee reads its
//! moves, and answers with the reference's transcript for those moves.

use serde::Deserialize;
use serde_json::{Value, json};

use super::lab5::{self, Board};
use super::{lab5_cases, terminal};

/// The fact of `assignment.yaml` whose value is the cell.
const AI_MOVE: &str = "the AI's move";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Evidence {
    input: Vec<String>,
    call: Option<String>,
    facts: Vec<Fact>,
}

#[derive(PartialEq, Deserialize)]
struct Fact {
    name: String,
    values: Vec<String>,
}

pub fn check(evidence: Value) -> Value {
    let mut evidence: Evidence = serde_json::from_value(evidence).unwrap_or_default();
    // A move that is announced twice in a row is one move.
    evidence.facts.dedup();
    let announced = evidence.facts.iter().filter(|fact| fact.name == AI_MOVE);
    let mut moves = announced.filter_map(|fact| fact.values.first()?.parse::<i64>().ok());
    // A move that is never announced shows as a missing line, whichever cell is put in its place.
    let mut choose = |board: &Board| match moves
        .next()
        .or_else(|| lab5::next_free(&mut std::iter::empty(), board))
    {
        Some(cell) if lab5::is_free(board, cell) => Ok(cell),
        Some(cell @ 0..=8) => Err(format!(
            "The AI chose a cell that is taken. It said {cell}, where there is an {} already.",
            board[cell as usize]
        )),
        cell => Err(format!(
            "The AI chose a cell that is not on the board. It said {}, but the cells are 0 to 8.",
            cell.unwrap_or_default()
        )),
    };
    if let Some(call) = &evidence.call {
        let Some(board) = argument(call) else {
            return json!({"ruling": "undecided", "message": "The referee judges only aiTurn(board)."});
        };
        return match choose(&board) {
            Ok(cell) => {
                json!({"ruling": "expect", "transcript": lab5_cases::ai_call(board, cell)["transcript"]})
            }
            Err(message) => json!({"ruling": "reject", "message": message}),
        };
    }
    let mut foul = None;
    let (transcript, _) = terminal::record(&evidence.input, |terminal| {
        lab5::game(terminal, |board| choose(board).map_err(|why| foul = Some(why)).ok())
    });
    match foul {
        Some(message) => json!({"ruling": "reject", "message": message, "transcript": transcript}),
        None => json!({"ruling": "expect", "transcript": transcript}),
    }
}

fn argument(call: &str) -> Option<Board> {
    let board: Board =
        serde_json::from_str(&call.strip_prefix("aiTurn(")?.strip_suffix(')')?.replace('\'', "\""))
            .ok()?;
    board.contains(&' ').then_some(board)
}
