//! Runs the commands as a user does, and runs the code that they make.

mod command;
mod library;
mod linking;
mod support;
