//! `mam` under another of the names that the Python package installs.

fn main() -> std::process::ExitCode {
    multi_agent_memory::run_program()
}
