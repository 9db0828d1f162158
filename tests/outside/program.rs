//! The command line with the tests' own game.

#[path = "../../crates/engine/tests/outside/heap.rs"]
mod heap;

fn main() -> std::process::ExitCode {
    stonepurse::command_line(&stonepurse::app::Registry::standard().with::<heap::Heap>())
}
