//! The command line with the tests' own game.

mod heap;

fn main() -> std::process::ExitCode {
    stonepurse::command_line(&stonepurse::app::Registry::standard().with::<heap::Heap>())
}
