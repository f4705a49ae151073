//! Runs the commands as a user does, and runs the code that they make.

mod command;
mod diagnostics;
mod hardware;
mod inspection;
mod language;
mod library;
mod linking;
mod mistakes;
mod proofs;
mod simulation;
mod support;
mod tables;
mod tutorial;
