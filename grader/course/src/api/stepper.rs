//! The stepper's one request: from these moments of these builds, make this move.
//!
//! The page keeps the place. The bench remembers the recordings, so only the first request runs anything.

use super::Refusal;
use super::program::EditedProgram;
use crate::bench::Bench;
use crate::html::sentence;
use crate::html::stepper::{self, Pose};
use anyhow::Result;
use compiler::replay::{self, Direction, Parting, PartingCause, Recording, Stride, Time};
use http::StatusCode;
use maud::Markup;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How many objects are offered to be followed.
const MOST_OBJECTS: usize = 40;

/// What a stepper shows, and where it begins.
#[derive(Deserialize, Serialize)]
pub struct Stepped {
    #[serde(flatten)]
    pub program: EditedProgram,
    /// The run is first shown as it enters this.
    pub function: Option<String>,
}

#[derive(Deserialize)]
pub struct StepRequest {
    #[serde(flatten)]
    stepped: Stepped,
    /// One for each build, or none at first.
    #[serde(default)]
    times: Vec<Time>,
    /// The key of the object that is followed.
    object: Option<String>,
    #[serde(rename = "move")]
    wanted: Option<Move>,
}

#[derive(Clone, Copy, Deserialize)]
struct Move {
    stride: StrideName,
    direction: Direction,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StrideName {
    Instruction,
    Line,
    Iteration,
    Access,
    All,
    Parting,
}

#[derive(Serialize)]
pub struct StepReply {
    builds: Vec<DrawnMoment>,
    /// The keys of those that can be followed.
    objects: Vec<String>,
    /// Why nothing moved, or what was found.
    said_html: String,
}

#[derive(Serialize)]
struct DrawnMoment {
    time: Time,
    last: Time,
    html: String,
    /// For a screen reader.
    account: String,
}

impl Stepped {
    /// A stepper whose builds are drawn once the page has asked for them.
    pub(super) fn empty(&self) -> Result<Markup> {
        self.frame(std::iter::repeat(Markup::default()))
    }

    /// One that shows its first moment, even where no script runs.
    pub fn drawn(&self, bench: &dyn Bench) -> Result<Markup> {
        let recordings = self.record(bench)?;
        let poses = recordings.iter().zip(self.beginning(&recordings));
        self.frame(poses.map(|(recording, time)| {
            stepper::moment(&Pose { recording, time, followed: None }, &self.program.files)
        }))
    }

    fn frame(&self, stills: impl Iterator<Item = Markup>) -> Result<Markup> {
        let builds: Vec<_> = self.program.builds().zip(stills).collect();
        Ok(stepper::frame(&serde_json::to_string(self)?, &builds))
    }

    fn record(&self, bench: &dyn Bench) -> Result<Vec<Arc<Recording>>> {
        self.program.builds().map(|flags| bench.record(self.program.job(flags)?)).collect()
    }

    /// A function that some build never calls is no place at which to compare them.
    fn beginning(&self, recordings: &[Arc<Recording>]) -> Vec<Time> {
        let entries = recordings.iter().map(|it| it.entry(self.function.as_ref()?));
        entries.collect::<Option<_>>().unwrap_or(vec![0; recordings.len()])
    }
}

pub fn step(bench: &dyn Bench, request: &StepRequest) -> Result<StepReply, Refusal> {
    let StepRequest { stepped, times, object, wanted } = request;
    let unusable = |error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error);
    let recordings = stepped.record(bench).map_err(unusable)?;
    let times =
        if times.len() == recordings.len() { times } else { &stepped.beginning(&recordings) };
    let builds: Vec<_> =
        recordings.iter().zip(times).map(|(it, &time)| (&**it, time.min(it.last()))).collect();
    let stay: Vec<Time> = builds.iter().map(|it| it.1).collect();
    let outcome = wanted.map(|it| make(it, &builds, object.as_deref(), &stepped.program));
    let (times, said) = match outcome {
        Some(Outcome { times, said }) => (times.unwrap_or(stay), said),
        None => (stay, String::new()),
    };
    let draw = |(recording, time): (&Arc<Recording>, Time)| {
        let pose =
            Pose { recording, time, followed: object.as_ref().and_then(|it| recording.object(it)) };
        let html = stepper::moment(&pose, &stepped.program.files).into_string();
        let account = format!(
            "{} Next is {}.",
            stepper::account(&pose).replace('`', ""),
            recording.site(time).text
        );
        DrawnMoment { time, last: recording.last(), html, account }
    };
    Ok(StepReply {
        builds: recordings.iter().zip(times).map(draw).collect(),
        objects: followable(&recordings, object),
        said_html: sentence(&said).into_string(),
    })
}

struct Outcome {
    /// `None` if there is nowhere to go.
    times: Option<Vec<Time>>,
    said: String,
}

fn make(
    wanted: Move,
    builds: &[(&Recording, Time)],
    object: Option<&str>,
    program: &EditedProgram,
) -> Outcome {
    let nowhere = |said: String| Outcome { times: None, said };
    let (stride, noun) = match (wanted.stride, object) {
        (StrideName::Instruction, _) => (Stride::Instruction, "instruction".into()),
        (StrideName::Line, _) => (Stride::Line, "line".into()),
        (StrideName::Iteration, _) => (Stride::Iteration, "iteration".into()),
        (StrideName::Access, Some(key)) => (Stride::Access(key), format!("access of `{key}`")),
        (StrideName::Access, None) => {
            return nowhere("Choose an object first, in the list or by its name.".into());
        }
        (StrideName::All, _) => (Stride::All, "instruction".into()),
        (StrideName::Parting, _) => return part(builds, program),
    };
    let times = replay::step(builds, stride, wanted.direction);
    let is_stuck = |(&time, build): (&Time, &(&Recording, Time))| time == build.1;
    let stuck: Vec<&str> = program
        .builds()
        .zip(times.iter().zip(builds))
        .filter(|it| is_stuck(it.1))
        .map(|it| it.0)
        .collect();
    let side = if wanted.direction == Direction::Forwards { "later" } else { "earlier" };
    let said = match stuck[..] {
        _ if stuck.len() == builds.len() => format!("There is no {side} {noun}."),
        [flags] if stride == Stride::Line => {
            format!("`{flags}` waits: it has no code for this line here.")
        }
        [flags] if stride != Stride::All => format!("At `{flags}` there is no {side} {noun}."),
        _ => String::new(),
    };
    Outcome { times: Some(times), said }
}

fn part(builds: &[(&Recording, Time)], program: &EditedProgram) -> Outcome {
    let &[(one, _), (other, _)] = builds else {
        return Outcome { times: None, said: "It takes two builds to part.".into() };
    };
    let Some(Parting { times, cause }) = replay::parting([one, other]) else {
        let so_far = if one.is_cut_short || other.is_cut_short {
            "As far as they are followed, they"
        } else {
            "They"
        };
        let said = format!(
            "{so_far} print the same, and make the same stores to whatever both keep in memory."
        );
        return Outcome { times: None, said };
    };
    let flags: Vec<&str> = program.builds().collect();
    let said = match cause {
        PartingCause::Store { build, object } => format!(
            "At `{}`, the store just made to `{}` is one that `{}` does not make.",
            flags[build],
            builds[build].0.objects[object as usize].name,
            flags[1 - build]
        ),
        PartingCause::Output => "From here on, they have not printed the same.".into(),
        PartingCause::Ending => "They do not end in the same way.".into(),
    };
    Outcome { times: Some(times.into()), said }
}

fn followable(recordings: &[Arc<Recording>], followed: &Option<String>) -> Vec<String> {
    let mut keys: Vec<String> = followed.iter().cloned().collect();
    for recording in recordings {
        keys.extend(
            recording
                .busiest(MOST_OBJECTS)
                .into_iter()
                .map(|it| recording.objects[it as usize].key()),
        );
    }
    keys.sort();
    keys.dedup();
    keys
}
