//! The `birole` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    birole_cli::main(std::env::args_os()).into()
}
