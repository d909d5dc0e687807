//! Checks Homework 15's turtle drawing: the grid, and the mark that each move makes.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::ink::{Grid, Point, Segment, length};

const PLACES: [&str; 9] = [
    "bottom left",
    "bottom middle",
    "bottom right",
    "middle left",
    "centre",
    "middle right",
    "top left",
    "top middle",
    "top right",
];
const NO_GRID: &str = "The turtle did not draw the whole board. It should have two lines across and two lines down, which make nine squares.";
/// Of one move, to be read one by one.
const MOST_STROKES: usize = 100;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Evidence {
    input: Vec<String>,
    strokes: Vec<Stroke>,
}

#[derive(Deserialize)]
struct Stroke {
    points: Vec<Point>,
    width: f64,
    text: Option<String>,
    size: Option<f64>,
    align: Option<String>,
    from: usize,
    until: Option<usize>,
}

/// What is on the canvas, in a form that stays the same when it is drawn again.
#[derive(Clone, Copy)]
enum Ink {
    Line(Segment),
    Letter(char, Point),
    /// With its diameter.
    Dot(Point, f64),
}

impl Ink {
    fn ends(&self) -> Segment {
        match *self {
            Self::Line(segment) => segment,
            Self::Letter(_, at) | Self::Dot(at, _) => [at, at],
        }
    }

    fn key(&self) -> (Option<char>, [[i64; 2]; 2]) {
        let letter = if let Self::Letter(letter, _) = self { Some(*letter) } else { None };
        (letter, self.ends().map(|point| point.map(|it| (it * 10.0).round() as i64)))
    }
}

impl Stroke {
    fn ink(&self) -> Vec<Ink> {
        let Some(&[x, y]) = self.points.first() else { return Vec::new() };
        if let Some(text) = &self.text {
            // Text stands on its point, and is about this wide and high.
            let size = self.size.unwrap_or(8.0);
            let shift = [("left", 0.45), ("right", -0.45)]
                .iter()
                .find(|it| self.align.as_deref() == Some(it.0))
                .map_or(0.0, |it| it.1);
            let letter = match text.trim() {
                "X" | "x" | "×" | "✕" | "✖" | "✗" | "❌" => 'X',
                "O" | "o" | "0" | "○" | "◯" | "⭕" => 'O',
                _ => return Vec::new(),
            };
            return vec![Ink::Letter(letter, [x + shift * size, y + 0.7 * size])];
        }
        let segments = self.points.windows(2).map(|pair| [pair[0], pair[1]]);
        segments
            .map(|it| if length(it) > 0.0 { Ink::Line(it) } else { Ink::Dot(it[0], self.width) })
            .collect()
    }
}

impl Evidence {
    fn ink(&self, wanted: impl Fn(&Stroke) -> bool) -> Vec<Ink> {
        self.strokes.iter().filter(|it| wanted(it)).flat_map(Stroke::ink).collect()
    }

    /// What could be seen while the program waited, after `typed` lines.
    fn visible(&self, typed: usize) -> Vec<Ink> {
        self.ink(|it| it.from <= typed && it.until.is_none_or(|until| until > typed))
    }

    /// Each number that was typed, with how many lines came before it.
    fn moves(&self) -> Vec<(usize, i64)> {
        self.input
            .iter()
            .enumerate()
            .filter_map(|(before, line)| Some((before, line.parse().ok()?)))
            .collect()
    }

    /// The board has to be there when the first move is asked for, or at least with its mark.
    fn grid(&self) -> Option<Grid> {
        let first = self.moves().first().map_or(self.input.len(), |it| it.0);
        [first, first + 1].into_iter().find_map(|typed| Grid::find(&lines(&self.visible(typed))))
    }
}

fn lines(ink: &[Ink]) -> Vec<Segment> {
    ink.iter()
        .filter_map(|it| if let Ink::Line(segment) = it { Some(*segment) } else { None })
        .collect()
}

fn ruling(outcome: Result<(), String>) -> Value {
    outcome.map_or_else(
        |message| json!({"ruling": "reject", "message": message}),
        |()| json!({"ruling": "accept"}),
    )
}

pub fn check_grid(evidence: Value) -> Value {
    let evidence: Evidence = serde_json::from_value(evidence).unwrap_or_default();
    ruling(evidence.grid().map(drop).ok_or(NO_GRID.into()))
}

pub fn check_marks(evidence: Value) -> Value {
    ruling(follow_moves(&serde_json::from_value(evidence).unwrap_or_default()))
}

fn follow_moves(evidence: &Evidence) -> Result<(), String> {
    let (grid, moves) = (evidence.grid().ok_or(NO_GRID)?, evidence.moves());
    let mut made: Vec<(usize, Vec<Ink>)> = Vec::new();
    for (index, (before, cell)) in moves.iter().copied().enumerate() {
        let seen: BTreeSet<_> = evidence.visible(before).iter().map(Ink::key).collect();
        if let Some((position, _)) =
            made.iter().find(|(_, ink)| ink.iter().all(|it| !seen.contains(&it.key())))
        {
            return Err(format!(
                "A mark was erased. The one at position {position} is gone before the game is over."
            ));
        }
        let next = moves.get(index + 1).map_or(usize::MAX, |it| it.0);
        let is_new = |it: &Stroke| it.from > before && it.from <= next;
        let mut fresh = evidence.ink(is_new);
        fresh.retain(|it| !seen.contains(&it.key()));
        let marks = read(grid, &fresh);
        let legal = usize::try_from(cell)
            .ok()
            .filter(|cell| *cell < 9 && made.iter().all(|it| it.0 != *cell));
        let Some(cell) = legal else {
            match marks.first() {
                Some(mark) => {
                    return Err(format!(
                        "A move that is not legal drew a mark. After {cell} was typed, the turtle drew {}.",
                        describe(*mark)
                    ));
                }
                None => continue,
            }
        };
        let wanted = (if made.len().is_multiple_of(2) { 'X' } else { 'O' }, Some(cell));
        if next == usize::MAX {
            // The end of a game may be decorated, so the last mark only has to be among the rest.
            let inside = |ink: &Ink| ink.ends().iter().all(|it| grid.position(*it) == Some(cell));
            let strokes = evidence.strokes.iter().filter(|it| is_new(it)).take(MOST_STROKES);
            let mut pieces =
                strokes.map(Stroke::ink).chain([fresh.iter().copied().filter(inside).collect()]);
            if marks.contains(&wanted) || pieces.any(|it| read(grid, &it).contains(&wanted)) {
                break;
            }
        }
        let fault = match marks[..] {
            [mark] if mark == wanted => {
                made.push((cell, fresh));
                continue;
            }
            [] => "A move drew no X or O.",
            [(letter, _)] if letter != wanted.0 => "A move drew the wrong mark.",
            [_] => "A mark is in the wrong square.",
            _ => "A move drew more than one mark.",
        };
        let drawn: Vec<String> = marks.into_iter().take(4).map(describe).collect();
        let drawn = if drawn.is_empty() {
            "nothing that looks like one and fits in a square".into()
        } else {
            drawn.join(" and ")
        };
        return Err(format!(
            "{fault} Move {} should draw {}, but the turtle drew {drawn}.",
            made.len() + 1,
            describe(wanted)
        ));
    }
    Ok(())
}

/// Each mark with its position, or none if it is off the board or on a line.
fn read(grid: Grid, ink: &[Ink]) -> Vec<(char, Option<usize>)> {
    let mut marks = grid.marks(&lines(ink));
    let dots = ink.iter().filter_map(|it| {
        if let Ink::Dot(at, diameter) = it { Some((*at, *diameter)) } else { None }
    });
    if marks.is_empty() {
        marks = grid.marks(&dots.clone().map(|(at, _)| [at, at]).collect::<Vec<_>>());
    }
    if marks.is_empty() {
        let discs = dots.filter(|(_, diameter)| *diameter > 0.25 * grid.cell_size());
        marks.extend(discs.map(|(at, _)| ('O', at)));
    }
    let place = |(letter, at)| (letter, grid.position(at).filter(|_| !grid.divides(at)));
    let mut placed: BTreeSet<_> = marks.into_iter().map(place).collect();
    // Where a letter's middle is can only be estimated, so one on a line is not held against it.
    let letters = ink.iter().filter_map(|it| {
        if let Ink::Letter(letter, at) = it { Some((*letter, grid.position(*at))) } else { None }
    });
    // A letter beside the board may say whose turn it is.
    let on_board = placed.iter().copied().chain(letters.clone()).any(|it| it.1.is_some());
    placed.extend(letters.filter(|it| !on_board || it.1.is_some()));
    placed.into_iter().collect()
}

fn describe((letter, position): (char, Option<usize>)) -> String {
    match position {
        Some(position) => format!("an {letter} at position {position} ({})", PLACES[position]),
        None => format!("an {letter} on a line or outside the board"),
    }
}
