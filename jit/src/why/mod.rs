//! Why a program behaves differently when it is optimized.
//!
//! Three questions are asked, each by experiment. Which flags make the difference go away? After
//! which step of the optimizer does it first appear? And what does the abstract machine find that
//! entitled that step to do what it did?

mod bisect;
mod cause;
pub mod peer;
mod report;

pub use base::Behaviour;
pub use report::{Cause, Culprit, Explanation, Verdict};

use crate::{View, worker};
use base::flags::{Flags, Level};
use base::measurement::Status;
use base::{Assumption, Error, Job};
use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// Each withdraws one licence, the narrower before the wider.
const REMEDIES: [Assumption; 9] = [
    Assumption::SignedOverflowWraps,
    Assumption::AllOverflowWraps,
    Assumption::AnyTypesAlias,
    Assumption::NullChecksStay,
    Assumption::LoopsKeepTheirExits,
    Assumption::LocalsAreZeroed,
    Assumption::NoBuiltins,
    Assumption::NoInlining,
    Assumption::NothingIsRestrict,
];

/// A build is taken to hang once it has run this much longer than one that finished.
const PATIENCE: Duration = Duration::from_millis(300);
const SLOWDOWN: u32 = 4;

/// Compares `job` at `-O0` and at its own level, or at `-O2` if that is `-O0` too. Every run is in
/// a [`worker`], with an empty stdin.
pub fn explain(job: &Job) -> Result<Explanation, Error> {
    explain_aloud(job, |_| {})
}

/// The same. If a build hangs, so that the search will be slow, `warn` is told so at once.
pub fn explain_aloud(job: &Job, warn: impl FnOnce(&str)) -> Result<Explanation, Error> {
    let mut bench = Experiments { job: optimizing(job), slow_runs: RefCell::default() };
    let level = bench.job.flags.level;
    let [literal, optimized] = bench.first_runs()?;
    if (literal.status == Status::Timeout) != (optimized.status == Status::Timeout) {
        let hanging = if literal.status == Status::Timeout { Level::O0 } else { level };
        warn(&format!("The program hangs at {hanging}. Finding out why takes a few more runs."));
    }
    let verdict = if literal == optimized {
        Verdict::Same
    } else if bench.run_literally_again()? != literal {
        Verdict::Unsteady
    } else {
        Verdict::Differs
    };
    let (mut hidden_by, mut culprit) = (Vec::new(), None);
    if verdict == Verdict::Differs {
        hidden_by = remedies(&bench.job.flags, &literal, |flags| bench.run(flags))?;
        culprit = bisect::culprit(&bench, &literal)?;
    }
    let (checked, cause) = cause::find(&bench.job, culprit.as_ref(), &hidden_by)?;
    let (level, hidden_by) = (level.to_string(), hidden_by.into_iter().map(one_flag).collect());
    let (compiler, guilty_flags) = (None, Vec::new());
    Ok(Explanation {
        compiler,
        guilty_flags,
        verdict,
        level,
        literal,
        optimized,
        hidden_by,
        culprit,
        cause,
        checked,
    })
}

/// Runs one program under many flags.
struct Experiments {
    /// With the flags of the optimized build.
    job: Job,
    /// What the builds that were slow to run did, by their code. Most experiments change none of it.
    slow_runs: RefCell<HashMap<String, Behaviour>>,
}

impl Experiments {
    /// Runs both builds, and learns from them how long the other experiments deserve.
    fn first_runs(&mut self) -> Result<[Behaviour; 2], Error> {
        let start = Instant::now();
        let literal = self.run(&unoptimized(&self.job.flags))?;
        if literal.status != Status::Timeout {
            self.lose_patience(start.elapsed());
        }
        let start = Instant::now();
        let optimized = self.run(&self.job.flags)?;
        if literal.status == Status::Timeout && optimized.status != Status::Timeout {
            self.lose_patience(start.elapsed());
        }
        Ok([literal, optimized])
    }

    fn lose_patience(&mut self, finished_in: Duration) {
        let enough = PATIENCE + finished_in * SLOWDOWN;
        self.job.limits.time = Some(self.job.limits.time.map_or(enough, |limit| limit.min(enough)));
    }

    fn run(&self, flags: &Flags) -> Result<Behaviour, Error> {
        let job = Job { flags: flags.clone(), ..self.job.clone() };
        let code = || -> Result<String, Error> {
            Ok(worker::show(&job, View::Asm, None)?.text
                + &worker::show(&job, View::Ir, None)?.text)
        };
        if !self.slow_runs.borrow().is_empty()
            && let Some(known) = self.slow_runs.borrow().get(&code()?)
        {
            return Ok(known.clone());
        }
        let start = Instant::now();
        let measurement = worker::measure(&job)?;
        if measurement.status == Status::CompileError {
            return Err(Error::Compile(measurement.diagnostics));
        }
        let behaviour = Behaviour::from(&measurement);
        if start.elapsed() >= PATIENCE {
            self.slow_runs.borrow_mut().insert(code()?, behaviour.clone());
        }
        Ok(behaviour)
    }

    fn run_literally_again(&self) -> Result<Behaviour, Error> {
        let job = Job { flags: unoptimized(&self.job.flags), ..self.job.clone() };
        Ok(Behaviour::from(&worker::measure_afresh(&job)?))
    }
}

/// The flags under which the two builds agree, and the lower levels that agree with `-O0`.
fn remedies(
    flags: &Flags,
    literal: &Behaviour,
    run: impl Fn(&Flags) -> Result<Behaviour, Error>,
) -> Result<Vec<Assumption>, Error> {
    let mut found = Vec::new();
    for remedy in REMEDIES {
        let changed = flags.assuming(remedy);
        let is_implied =
            remedy == Assumption::AllOverflowWraps && found == [Assumption::SignedOverflowWraps];
        if changed == *flags || is_implied {
            continue;
        }
        // Only automatic initialization changes what the unoptimized build does.
        let wanted = if changed.auto_init == flags.auto_init {
            literal.clone()
        } else {
            run(&unoptimized(&changed))?
        };
        if run(&changed).is_ok_and(|behaviour| behaviour == wanted) {
            found.push(remedy);
        }
    }
    for level in [Level::O1, Level::Og].into_iter().filter(|&level| level < flags.level) {
        if run(&Flags { level, ..flags.clone() })? == *literal {
            found.push(Assumption::AtLevel(level));
            break;
        }
    }
    Ok(found)
}

/// `job` at its own level, or at `-O2` if that is `-O0`.
fn optimizing(job: &Job) -> Job {
    let level = if job.flags.level == Level::O0 { Level::O2 } else { job.flags.level };
    Job { flags: Flags { level, ..job.flags.clone() }, ..job.clone() }
}

fn unoptimized(flags: &Flags) -> Flags {
    Flags { level: Level::O0, passes: None, ..flags.clone() }
}

/// A keyword has several spellings, and the report names only the standard one.
fn one_flag(remedy: Assumption) -> String {
    remedy.erased_keyword().first().map_or(remedy.to_string(), |keyword| format!("-D{keyword}="))
}
