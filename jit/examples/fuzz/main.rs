//! Fuzzes the front end or the IR parser for a while, and saves each input that breaks asif.

mod fuzzer;

use clap::Parser;
use fuzzer::{Fuzzer, Language};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{fs, io};

/// Every mutant is small, so one that takes longer than this counts as a hang.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Parser)]
struct Options {
    language: Language,
    #[arg(long, default_value_t = 1.0)]
    minutes: f64,
    /// The seed of the first mutant. The others count up from it.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Where the failing inputs go.
    #[arg(long, default_value = "target/fuzz")]
    findings: PathBuf,
}

fn main() -> io::Result<ExitCode> {
    asif_jit::worker::serve_if_asked();
    let options = Options::parse();
    let fuzzer = Fuzzer::new(options.language);
    fs::create_dir_all(&options.findings)?;
    let deadline = Instant::now() + Duration::from_secs_f64(options.minutes * 60.0);
    let (mut compiled, mut refused, mut failed) = (0, 0, 0);
    for seed in (options.seed..).take_while(|_| Instant::now() < deadline) {
        let mutant = fuzzer.mutant(seed);
        let started = Instant::now();
        let outcome = mutant.check();
        let taken = started.elapsed();
        match if taken > PATIENCE { Err(format!("compiling took {taken:.0?}")) } else { outcome } {
            Ok(true) => compiled += 1,
            Ok(false) => refused += 1,
            Err(why) => {
                let path = options.findings.join(format!("{seed}-{}", mutant.source.name));
                fs::write(&path, &mutant.source.text)?;
                println!("{} '{}': {why}", path.display(), mutant.flags);
                failed += 1;
            }
        }
    }
    println!("{compiled} compiled; {refused} refused with a message; {failed} failed");
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
