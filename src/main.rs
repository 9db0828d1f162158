//! The `stonepurse` command.

fn main() -> std::process::ExitCode {
    stonepurse::run_command_line()
}
