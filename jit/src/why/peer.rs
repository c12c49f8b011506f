//! The same questions, asked of gcc or clang as the learner would run it.
//!
//! clang can be stopped after any number of passes, so its guilty pass is found by halving, as asif's
//! is. gcc cannot, but nearly each of its passes has a flag, so there the flags are halved.

use super::{
    Behaviour, Culprit, Explanation, PATIENCE, SLOWDOWN, Verdict, cause, one_flag, optimizing,
    unoptimized,
};
use crate::peers::build::{PeerBuild, gist};
use crate::peers::{Peer, source_name};
use base::flags::Flags;
use base::measurement::{Status, StopCause};
use base::{Error, Job};
use std::io;
use std::process::Command;
use std::time::Instant;

/// The most flags of gcc's that are named as guilty together.
const MOST_FLAGS: usize = 4;

pub fn explain(job: &Job, peer: &Peer) -> Result<Explanation, Error> {
    let mut trials = Trials { peer, job: optimizing(job) };
    let (flags, level) = (trials.job.flags.clone(), trials.job.flags.level);
    let literal = trials.run(&unoptimized(&flags), &|_| Vec::new())?;
    if literal.behaviour.status != Status::Timeout {
        let enough = PATIENCE + literal.time * SLOWDOWN;
        trials.job.limits.time = Some(job.limits.time.map_or(enough, |limit| limit.min(enough)));
    }
    let (literal, optimized) = (literal.behaviour, trials.behaviour(&flags, &[])?);
    let verdict = if literal == optimized {
        Verdict::Same
    } else if trials.behaviour(&unoptimized(&flags), &[])? != literal {
        Verdict::Unsteady
    } else {
        Verdict::Differs
    };
    let (mut hidden_by, mut culprit, mut guilty_flags) = (Vec::new(), None, Vec::new());
    if verdict == Verdict::Differs {
        hidden_by = super::remedies(&flags, &literal, |flags| trials.behaviour(flags, &[]))?;
        if peer.is_clang {
            culprit = trials.guilty_pass(&literal)?;
        } else {
            guilty_flags = trials.guilty_flags(&literal)?;
        }
    }
    let (checked, cause) = cause::find(&optimizing(job), None, &hidden_by)?;
    Ok(Explanation {
        compiler: Some(format!("{} {}", peer.name, peer.version)),
        level: level.to_string(),
        hidden_by: hidden_by.into_iter().map(one_flag).collect(),
        verdict,
        literal,
        optimized,
        culprit,
        guilty_flags,
        cause,
        checked,
    })
}

struct Trials<'a> {
    peer: &'a Peer,
    job: Job,
}

struct Trial {
    behaviour: Behaviour,
    time: std::time::Duration,
    /// What the compiler said of each unit.
    said: Vec<String>,
}

impl Trials<'_> {
    fn behaviour(&self, flags: &Flags, extra: &[String]) -> Result<Behaviour, Error> {
        Ok(self.run(flags, &|_| extra.to_vec())?.behaviour)
    }

    /// `extra` gives more arguments for each unit.
    fn run(&self, flags: &Flags, extra: &dyn Fn(usize) -> Vec<String>) -> Result<Trial, Error> {
        let job = Job { flags: flags.clone(), ..self.job.clone() };
        let refusal = |complaint: String| {
            io::Error::other(format!("{} does not build it: {}", self.peer.name, gist(&complaint)))
        };
        let build = PeerBuild::new(self.peer, &job)?;
        let (mut assemblies, mut said) = (Vec::new(), Vec::new());
        for unit in 0..job.sources.len() {
            let extra = extra(unit);
            let extra: Vec<&str> = extra.iter().map(String::as_str).collect();
            assemblies.push(build.file(&format!("{unit}.s")));
            said.push(build.compile(unit, &extra, &assemblies[unit])?.map_err(refusal)?);
        }
        let (program, start) = (build.link(&assemblies, &[])?.map_err(refusal)?, Instant::now());
        let run = build.run(job.limits.time, &[program.into()])?;
        let (stop, stdout) = match run.status {
            Status::Timeout => (Some(StopCause::Timeout), String::new()),
            Status::Limit => (Some(StopCause::OutputLimit), String::new()),
            Status::Signal => (Some(StopCause::OtherSignal), run.stdout),
            _ => (None, run.stdout),
        };
        let exit_code = run.ending.code().filter(|_| stop.is_none());
        Ok(Trial {
            behaviour: Behaviour { status: run.status, exit_code, stop, stdout },
            time: start.elapsed(),
            said,
        })
    }

    /// The run of a pass of clang's after which the behaviour is first different. The units take
    /// their turns one after another.
    fn guilty_pass(&self, literal: &Behaviour) -> Result<Option<Culprit>, Error> {
        let stop_at = |limit: i64| vec!["-mllvm".into(), format!("-opt-bisect-limit={limit}")];
        let said = self.run(&self.job.flags, &|_| stop_at(-1))?.said;
        let mut steps = Vec::new();
        for (unit, said) in said.iter().enumerate() {
            let runs = said.lines().filter_map(|it| it.strip_prefix("BISECT: running pass ("));
            steps.extend(
                runs.filter_map(|it| it.split_once(") "))
                    .zip(1..)
                    .map(|(it, number)| (unit, number, it.1)),
            );
        }
        let is_unchanged = |taken: usize| {
            let limit = |unit| steps[..taken].iter().rfind(|it| it.0 == unit).map_or(0, |it| it.1);
            Ok(self.run(&self.job.flags, &|unit| stop_at(limit(unit)))?.behaviour == *literal)
        };
        if steps.is_empty() || !is_unchanged(0)? {
            return Ok(None);
        }
        let guilty = first_where(steps.len(), |taken| is_unchanged(taken).map(|it: bool| !it))?;
        let (pass, target) =
            steps[guilty - 1].2.rsplit_once(" on ").unwrap_or((steps[guilty - 1].2, ""));
        let symbol = target.rsplit(' ').next().unwrap_or_default().trim_matches(['(', ')']);
        Ok(Some(Culprit { pass: pass.into(), function: source_name(symbol), ..Culprit::default() }))
    }

    /// A few of gcc's `-fno-` flags that together make the symptom go, and of which none is needless.
    fn guilty_flags(&self, literal: &Behaviour) -> Result<Vec<String>, Error> {
        let level = self.job.flags.level.to_string();
        let listed = Command::new(&self.peer.command)
            .args([&level, "-Q", "--help=optimizers"])
            .env("LC_ALL", "C")
            .output()?;
        let listed = String::from_utf8_lossy(&listed.stdout);
        let enabled = listed
            .lines()
            .filter_map(|it| it.trim().strip_suffix("[enabled]")?.trim().strip_prefix("-f"));
        // gcc 14 lists `-fno-inline-stringops`, which cannot be negated again.
        let switches = enabled.filter(|it| !it.contains('=') && !it.starts_with("no-"));
        let mut suspects: Vec<String> = switches.map(|it| format!("-fno-{it}")).collect();
        let hides =
            |off: Vec<String>| self.behaviour(&self.job.flags, &off).is_ok_and(|it| it == *literal);
        let mut guilty = Vec::new();
        if !hides(suspects.clone()) {
            return Ok(guilty);
        }
        while guilty.is_empty() || !hides(guilty.clone()) {
            if guilty.len() == MOST_FLAGS || suspects.is_empty() {
                return Ok(Vec::new());
            }
            let count = first_where(suspects.len(), |count| {
                Ok(hides([&guilty, &suspects[..count]].concat()))
            })?;
            suspects.truncate(count);
            guilty.extend(suspects.pop());
        }
        Ok(guilty)
    }
}

/// By halving, a number up to `most` for which `holds` is true, and for one less is not.
fn first_where(most: usize, holds: impl Fn(usize) -> Result<bool, Error>) -> Result<usize, Error> {
    let (mut without, mut with) = (0, most);
    while with - without > 1 {
        let middle = without.midpoint(with);
        *(if holds(middle)? { &mut with } else { &mut without }) = middle;
    }
    Ok(with)
}
