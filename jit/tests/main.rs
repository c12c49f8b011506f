//! The compiler's tests. Each file under `tests/` is a test of its own, named by its path.
//!
//! `ASIF_BLESS=1 cargo test` rewrites the golden files.

mod abi;
mod assembling;
mod counting;
mod diagnostics;
mod emulation;
mod encoding;
mod endings;
mod fidelity;
mod instructions;
mod layers;
mod lowering;
mod mutants;
mod passes;
mod profiles;
mod programs;
mod statics;
mod stepping;
mod support;
mod text;
mod tracing;
mod trouble;
mod undefined;
mod witnesses;

fn main() {
    asif_jit::worker::serve_if_asked();
    stepping::serve_if_asked();
    instructions::serve_if_asked();
    let trials = [
        diagnostics::trials(),
        layers::trials(),
        lowering::trials(),
        passes::trials(),
        programs::trials(),
        fidelity::trials(),
        profiles::trials(),
        counting::trials(),
        statics::trials(),
        stepping::trials(),
        emulation::trials(),
        instructions::trials(),
        encoding::trials(),
        assembling::trials(),
        endings::trials(),
        text::trials(),
        tracing::trials(),
        trouble::trials(),
        undefined::trials(),
        witnesses::trials(),
        mutants::trials(),
    ];
    let arguments = libtest_mimic::Arguments::from_args();
    libtest_mimic::run(&arguments, trials.into_iter().flatten().collect()).exit();
}
