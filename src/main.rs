//! The binary: the engine, with the built-in assignments and their programs.

#[path = "../reference/mod.rs"]
mod reference;

use std::process::ExitCode;

use include_dir::{Dir, include_dir};
use reference::{drawing, hw15, hw15_cases, lab5, lab5_cases, referee};
use rubricate::Builtin::{self, Checker, Generator, Reference};
use rubricate::Builtins;

static ASSIGNMENTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

static PROGRAMS: &[(&str, Builtin)] = &[
    ("hw15-part1", Reference(hw15::part1)),
    ("hw15-part2", Reference(hw15::part2)),
    ("hw15-grid", Checker(drawing::check_grid)),
    ("hw15-marks", Checker(drawing::check_marks)),
    ("hw15-is-legal", Generator(hw15_cases::is_legal)),
    ("hw15-is-legal-bounds", Generator(hw15_cases::is_legal_bounds)),
    ("hw15-get-move", Generator(hw15_cases::get_move)),
    ("hw15-get-move-again", Generator(hw15_cases::get_move_again)),
    ("hw15-get-winner", Generator(hw15_cases::get_winner)),
    ("hw15-every-move", Generator(hw15_cases::every_move)),
    ("lab5", Reference(lab5::main)),
    ("lab5-referee", Checker(referee::check)),
    ("lab5-display-board", Generator(lab5_cases::display_board)),
    ("lab5-ai-turn", Generator(lab5_cases::ai_turn)),
    ("lab5-user-turn", Generator(lab5_cases::user_turn)),
    ("lab5-user-turn-again", Generator(lab5_cases::user_turn_again)),
    ("lab5-is-winner", Generator(lab5_cases::is_winner)),
    ("lab5-no-return", Generator(lab5_cases::no_return)),
    ("lab5-seeded-games", Generator(lab5_cases::seeded_games)),
];

fn main() -> ExitCode {
    rubricate::run(Builtins::new(&ASSIGNMENTS, PROGRAMS))
}
