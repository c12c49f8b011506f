//! A run as its user sees it, which is what two builds of a program should agree on.

use crate::measurement::{Measurement, Status, StopCause};
use serde::Serialize;

const MOST_QUOTED: usize = 70;

/// What can be seen of a run from outside.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Behaviour {
    pub status: Status,
    pub exit_code: Option<i32>,
    pub stop: Option<StopCause>,
    /// Empty for a run that was cut short, since how far it got is an accident.
    pub stdout: String,
}

impl From<&Measurement> for Behaviour {
    fn from(run: &Measurement) -> Behaviour {
        let is_cut_short = matches!(run.status, Status::Timeout | Status::Limit);
        Behaviour {
            status: run.status,
            exit_code: run.exit_code,
            stop: run.stop.as_ref().map(|stop| stop.cause),
            stdout: if is_cut_short { String::new() } else { run.stdout.clone() },
        }
    }
}

impl Behaviour {
    /// A clause about this run, which quotes the first line that `other` does not print.
    pub fn beside(&self, other: &Behaviour) -> String {
        let ending = match (self.exit_code, self.stop) {
            (Some(code), _) => format!("exits with {code}"),
            (_, Some(StopCause::Timeout)) => return "hangs".into(),
            (_, stop) => format!("is stopped ({})", stop.unwrap_or(StopCause::OtherSignal)),
        };
        let shared = self.stdout.lines().zip(other.stdout.lines()).take_while(|(a, b)| a == b);
        let shared = if self.stdout == other.stdout { 0 } else { shared.count() };
        let printed = match self.stdout.lines().nth(shared) {
            None if shared == 0 => "nothing".into(),
            None => format!("nothing after line {shared}"),
            Some(line) => {
                let end = line.floor_char_boundary(MOST_QUOTED);
                let more = if end < line.len() { "…" } else { "" };
                let several = self.stdout.lines().nth(1).is_some();
                let place =
                    if several { format!(" on line {}", shared + 1) } else { String::new() };
                format!("{:?}{more}{place}", &line[..end])
            }
        };
        format!("prints {printed} and {ending}")
    }
}
