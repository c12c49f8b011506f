//! Times whole processes.

use std::ffi::OsString;
use std::process::{Command, Output};
use std::time::Instant;

/// A command line.
pub struct Contender(Vec<OsString>);

pub struct Finish {
    /// The median over the rounds.
    pub seconds: f64,
    pub stdout: String,
}

impl Contender {
    pub fn new<const N: usize>(program: impl Into<OsString>, words: [&str; N]) -> Contender {
        Contender([program.into()].into_iter().chain(words.map(OsString::from)).collect())
    }

    pub fn with(mut self, word: impl Into<OsString>) -> Contender {
        self.0.push(word.into());
        self
    }

    pub fn run(&self) -> Output {
        let output = Command::new(&self.0[0]).args(&self.0[1..]).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {:?}: {error}", self.0[0]));
        assert!(
            output.status.success(),
            "{:?}: {}",
            self.0,
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }
}

/// They take turns, so that whatever else the machine does falls on all of them alike.
pub fn race<const N: usize>(contenders: [Contender; N], rounds: usize) -> [Finish; N] {
    let mut laps: [Vec<Finish>; N] = std::array::from_fn(|_| Vec::new());
    for _ in 0..rounds {
        for (contender, laps) in contenders.iter().zip(&mut laps) {
            let (start, output) = (Instant::now(), contender.run());
            let seconds = start.elapsed().as_secs_f64();
            laps.push(Finish { seconds, stdout: String::from_utf8_lossy(&output.stdout).into() });
        }
    }
    laps.map(|mut laps| {
        laps.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        laps.swap_remove(rounds / 2)
    })
}

pub fn peak_megabytes(contender: &Contender) -> f64 {
    let timed = contender.0.iter().fold(Contender::new("time", ["-f", "%M"]), Contender::with);
    let report = String::from_utf8_lossy(&timed.run().stderr).into_owned();
    let kilobytes = report.lines().last().and_then(|line| line.parse::<f64>().ok());
    kilobytes.expect("GNU time reports it") / 1024.0
}
