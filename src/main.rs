//! The `xc-integrate` program.

fn main() -> std::process::ExitCode {
    xc_integrate::command::main(std::env::args_os())
}
