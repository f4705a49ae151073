//! Compiles IR, links it with the C compiler, and runs it.
//!
//! Tests for other machines need cross compilers and qemu, so they are ignored unless asked for:
//! `.ci/run` does that. `SEEDS=100` makes the random tests try more programs.

mod arithmetic;
mod conventions;
mod damage;
mod expected;
mod intrinsics;
mod layers;
mod linker;
mod machines;
mod mutation;
mod operations;
mod other_machines;
mod programs;
mod round_trips;
mod signatures;
mod simulation;
