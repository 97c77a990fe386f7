//! The `mam` program.

fn main() -> std::process::ExitCode {
    multi_agent_memory::run_program()
}
