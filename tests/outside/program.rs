//! The command line with the tests' own games.

mod four;
#[path = "../../crates/engine/tests/outside/heap.rs"]
mod heap;

fn main() -> std::process::ExitCode {
    let games = stonepurse::app::Registry::standard().with::<heap::Heap>().with::<four::Four>();
    stonepurse::command_line(&games)
}
