//! The `stonepurse` command.

#[global_allocator]
static ALLOCATOR: stonepurse::Allocator = stonepurse::Allocator;

fn main() -> std::process::ExitCode {
    stonepurse::command_line(&stonepurse::app::Registry::standard())
}
