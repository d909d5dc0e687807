//! The two tic-tac-toe assignments: their games, checkers and generators.
//! Nothing here imports the engine; it is spoken to as an external program would be.

pub mod drawing;
pub mod hw15;
pub mod hw15_cases;
mod ink;
pub mod lab5;
pub mod lab5_cases;
mod positions;
pub mod referee;
mod terminal;
