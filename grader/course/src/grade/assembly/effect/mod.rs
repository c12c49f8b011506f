//! Judging instructions by what they do.
//!
//! The answer and the emitted code are each run by the `machine`, in the same made-up `world` of
//! arguments, memory and callees, and then in several hundred more. What the rest of a program could
//! see of the two runs must be the same, and so must their loads and stores.
//!
//! This can show that an answer is wrong, and only make it very likely that one is right. So it gives
//! no judgement where it cannot follow the code, or where too few runs reach their end.

mod arithmetic;
mod calls;
mod coverage;
mod frame;
mod integers;
mod interface;
mod linking;
mod machine;
mod memory;
mod ordering;
mod trace;
mod vectors;
mod world;

pub use interface::Interface;

use asm::statements::Statements;
use coverage::Coverage;
use linking::Linked;
use machine::{Halt, Machine};
use trace::{Deed, Trace};
use world::World;

/// How many worlds are tried, and for how many steps each.
#[derive(Clone, Copy)]
struct Effort {
    worlds: u64,
    steps: u64,
}

const USUAL: Effort = Effort { worlds: 600, steps: 2000 };
/// For code that seldom ends within the usual steps.
const PATIENT: Effort = Effort { worlds: 80, steps: 20_000 };
/// How many runs of the emitted code must end for the comparison to count.
const FEWEST_ENDED: usize = 40;

/// From the best for the answer to the worst.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Same,
    /// A sentence that says what it does more or less of.
    OtherWork(String),
    Unknown,
    /// An instruction that the machine does not have.
    Unfollowed(String),
    /// A sentence that says how it is wrong.
    Different(String),
}

pub fn compare(emitted: &Statements, answer: &Statements, interface: &Interface) -> Effect {
    let ours = Linked::emitted(emitted, interface);
    let Some(ours) = ours.filter(|_| answer.instructions.iter().all(asm::is_encodable)) else {
        return Effect::Unknown;
    };
    let mut best = None;
    for theirs in ours.readings_of(answer, interface) {
        let trial = Trial { interface, ours: &ours, theirs: &theirs };
        let effect = match trial.run(USUAL).or_else(|| trial.run(PATIENT)) {
            Some(Effect::Same) => return Effect::Same,
            Some(Effect::Different(sentence)) => Effect::Different(sentence + &theirs.caveat()),
            other => other.unwrap_or(Effect::Unknown),
        };
        // Of several ways to be wrong, the first reading's is the likeliest.
        if best.as_ref().is_none_or(|it| !matches!(effect, Effect::Different(_)) && effect < *it) {
            best = Some(effect);
        }
    }
    best.unwrap_or(Effect::Unknown)
}

struct Trial<'a> {
    interface: &'a Interface,
    ours: &'a Linked<'a>,
    theirs: &'a Linked<'a>,
}

/// How the two programs compare in one world.
enum Outcome {
    /// The source is not defined for this input.
    Undefined,
    TooLong,
    Agreed(Box<[Trace; 2]>),
    /// They differ, on an input for which the source may not be defined.
    Excused,
    Settled(Effect),
}

impl Trial<'_> {
    /// `None` if too few runs ended, and more steps might help.
    fn run(&self, effort: Effort) -> Option<Effect> {
        let constants = world::Numbers::of([self.ours, self.theirs]);
        let mut worlds: Vec<World> =
            (0..effort.worlds).map(|seed| World::new(seed, &constants)).collect();
        let (mut all, mut undoubted) = (Coverage::default(), Coverage::default());
        let (mut other_work, mut too_long, mut has_excused) = (None, 0, false);
        let mut has_swept = effort.steps > USUAL.steps;
        for next in 0.. {
            let Some(world) = worlds.get(next) else { break };
            match self.in_one(world, effort.steps) {
                Outcome::Undefined => {}
                Outcome::TooLong => too_long += 1,
                Outcome::Excused => has_excused = true,
                Outcome::Settled(effect) => return Some(effect),
                Outcome::Agreed(traces) => {
                    all.add(&traces);
                    if !traces[0].is_doubtful {
                        undoubted.add(&traces);
                    }
                    other_work = other_work.or_else(|| traces[0].other_work(&traces[1]));
                    if traces[0].has_looked_up && !std::mem::replace(&mut has_swept, true) {
                        worlds.extend(World::sweep(&constants, self.ours.longest_table()));
                    }
                }
            }
            if too_long > FEWEST_ENDED && all.runs == 0 {
                return None;
            }
        }
        // An answer that differs on doubtful inputs must prove itself on the others alone.
        let coverage = if has_excused { undoubted } else { all };
        let [ours, theirs] = coverage.untried([self.ours, self.theirs]);
        Some(match other_work {
            _ if coverage.runs < FEWEST_ENDED && too_long > 0 => return None,
            _ if coverage.runs < FEWEST_ENDED => Effect::Unknown,
            Some(sentence) => Effect::OtherWork(sentence),
            None if theirs > ours => Effect::OtherWork(
                "That has a test which always goes the same way in a run that is defined. The optimizer has folded it away.".into(),
            ),
            // Some of the emitted code has never run, so the answer has not been held against it.
            None if ours > 0 || !coverage.has_every_case(self.ours) => Effect::Unknown,
            None => Effect::Same,
        })
    }

    fn in_one(&self, world: &World, steps: u64) -> Outcome {
        let ours = match Machine::run(self.ours, self.interface, world, None, steps) {
            Ok(trace) => trace,
            Err(Halt::Fault(_)) => return Outcome::Undefined,
            Err(Halt::Endless) => return Outcome::TooLong,
            Err(halt) => return Outcome::Settled(halt.into()),
        };
        // The answer may be slower, and be told so, without being taken for endless.
        let steps = (8 * ours.steps).max(USUAL.steps / 8);
        let theirs = Machine::run(self.theirs, self.interface, world, Some(&ours), steps);
        let difference = match theirs {
            Ok(theirs) => match ours.difference(&theirs, self.theirs) {
                None => return Outcome::Agreed(Box::new([ours, theirs])),
                Some(difference) => difference,
            },
            Err(Halt::Fault(what)) => format!("yours {what}"),
            Err(Halt::Endless) if ours.events.last().is_some_and(|it| it.deed == Deed::Spins) => {
                "yours goes on working, where the function stays in an empty loop".into()
            }
            Err(Halt::Endless) => "yours does not end".into(),
            Err(halt) => return Outcome::Settled(halt.into()),
        };
        if ours.is_doubtful {
            return Outcome::Excused;
        }
        let input = world.description(&self.interface.arguments, &ours, self.theirs);
        Outcome::Settled(if ours.has_lent {
            // How the objects of two frames are matched is a guess, so the words could mislead.
            Effect::Unknown
        } else {
            Effect::Different(format!("{input}{difference}."))
        })
    }
}

impl From<Halt> for Effect {
    fn from(halt: Halt) -> Effect {
        if let Halt::Unfollowed(text) = halt { Effect::Unfollowed(text) } else { Effect::Unknown }
    }
}
