//! Runs the commands as a user does, and runs the code that they make.

mod command;
mod diagnostics;
mod inspection;
mod library;
mod linking;
mod mistakes;
mod support;
mod tables;
