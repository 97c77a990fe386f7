//! `mam` under another of the names that the Python package installs.

mod launcher;

fn main() -> std::process::ExitCode {
    launcher::run_mam()
}
