//! Tests through the real binary, with real interpreters and compilers.

mod adjustments;
mod authoring;
mod bad_input;
mod containment;
mod fixture;
mod gradebook;
mod hw15;
mod intake;
mod judging;
mod lab5;
mod languages;
mod manual;
mod python;
mod reports;
mod resuming;
mod stored;
