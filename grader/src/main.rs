//! The `asif` command.

fn main() -> std::process::ExitCode {
    asif_jit::worker::serve_if_asked();
    asif::main()
}
