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
mod frame;
mod machine;
mod world;

use crate::text::counted;
use asm::operand::Operand;
use asm::register::Register;
use asm::statements::Statements;
use base::measurement::{Argument, ArgumentKind, Carrier, FunctionFacts};
use itertools::Itertools;
use machine::{Halt, Machine, Trace};
use std::collections::BTreeMap;
use std::ops::Range;
use world::World;

const WORLDS: u64 = 600;
/// How many runs of the emitted code must end for the comparison to count.
const FEWEST_ENDED: usize = 40;
/// Every order of four constants.
const MOST_ORDERS: usize = 24;

pub enum Effect {
    Same,
    /// A sentence that says how it is not.
    Different(String),
    Unknown,
}

/// A function's place in a program: what it is given, gives back, and passes to those it calls.
#[derive(Clone, Default)]
pub struct Interface {
    arguments: Vec<Argument>,
    results: Vec<Carrier>,
    /// By the callee's name. `None` stands for a call through a pointer.
    callees: BTreeMap<Option<String>, Vec<Carrier>>,
    slots: Vec<Range<u64>>,
    has_jump_tables: bool,
}

impl Interface {
    /// `program` is the listing of `function`.
    pub fn of(function: &FunctionFacts, program: &Statements) -> Interface {
        let mut callees = BTreeMap::<_, Vec<Carrier>>::new();
        for (at, (instruction, listed)) in
            program.instructions.iter().zip(&function.listing).enumerate()
        {
            if matches!(&*instruction.mnemonic, "call" | "jmp") && program.destination(at).is_none()
            {
                let name = if let [Operand::Target(name)] = &instruction.operands[..] {
                    Some(name.clone())
                } else {
                    None
                };
                let known = callees.entry(name).or_insert(listed.carries.clone());
                // A callee that is passed different things at different places cannot be followed.
                if *known != listed.carries {
                    known.push(Carrier { register: None, bytes: 0 });
                }
            }
        }
        Interface {
            arguments: function.arguments.clone(),
            results: function.results.clone(),
            callees,
            slots: frame::slots_of(function),
            has_jump_tables: !function.jump_tables.is_empty(),
        }
    }
}

fn register_of(carrier: &Carrier) -> Option<Register> {
    let register = Register::named(carrier.register.as_ref()?)?;
    Some(Register::new(register.family, carrier.bytes))
}

pub fn compare(emitted: &Statements, answer: &Statements, interface: &Interface) -> Effect {
    if interface.has_jump_tables || !answer.instructions.iter().all(asm::is_encodable) {
        return Effect::Unknown;
    }
    // Nothing says which of an answer's labels stands for which constant.
    let labels = world::labels_of(answer);
    let orders = labels.iter().copied().permutations(labels.len()).take(MOST_ORDERS);
    let mut effects = orders.map(|order| compare_with(emitted, answer, &order, interface));
    effects.find(|it| !matches!(it, Effect::Unknown)).unwrap_or(Effect::Unknown)
}

fn compare_with(
    emitted: &Statements,
    answer: &Statements,
    labels: &[&str],
    interface: &Interface,
) -> Effect {
    let own_labels = world::labels_of(emitted);
    let constants = world::constants_of([emitted, answer]);
    let (mut ended, mut other_work) = (0, None);
    let mut outcomes = [BTreeMap::<usize, [bool; 2]>::new(), BTreeMap::new()];
    for seed in 0..WORLDS {
        let world = World::new(seed, &constants, &interface.arguments);
        let ours = match Machine::run(emitted, &own_labels, interface, &world, None) {
            Ok(trace) => trace,
            // The source is not defined for this input, or takes too long with it.
            Err(Halt::Fault(_) | Halt::Endless) => continue,
            Err(Halt::Unfollowed) => return Effect::Unknown,
        };
        let theirs = Machine::run(answer, labels, interface, &world, Some(&ours));
        let difference = match &theirs {
            Ok(theirs) => ours.difference(theirs),
            Err(Halt::Fault(what)) => Some(format!("yours {what}")),
            Err(Halt::Endless) if ours.steps > machine::MOST_STEPS / 8 => continue,
            Err(Halt::Endless) => Some("yours does not end".into()),
            Err(Halt::Unfollowed) => return Effect::Unknown,
        };
        if let Some(difference) = difference {
            let is_supposed = ours.is_supposed || theirs.as_ref().is_ok_and(|it| it.is_supposed);
            return if is_supposed || world.may_be_impossible() {
                Effect::Unknown
            } else {
                Effect::Different(format!("{}{difference}.", world.description(&ours)))
            };
        }
        let Ok(theirs) = theirs else { continue };
        ended += 1;
        other_work = other_work.or_else(|| ours.other_work(&theirs));
        for (outcomes, trace) in outcomes.iter_mut().zip([ours, theirs]) {
            trace
                .decisions
                .into_iter()
                .for_each(|(at, held)| outcomes.entry(at).or_default()[usize::from(held)] = true);
        }
    }
    let [ours, theirs] =
        [(emitted, &outcomes[0]), (answer, &outcomes[1])].map(|(program, outcomes)| {
            let tests = program
                .instructions
                .iter()
                .enumerate()
                .filter(|it| arithmetic::condition_of(&it.1.mnemonic).is_some());
            tests.filter(|it| outcomes.get(&it.0) != Some(&[true, true])).count()
        });
    match other_work {
        _ if ended < FEWEST_ENDED => Effect::Unknown,
        Some(sentence) => Effect::Different(sentence),
        None if theirs > ours => Effect::Different(
            "That has a test which always goes the same way in a run that is defined. The optimizer has folded it away.".into(),
        ),
        // Some of the emitted code has never run, so the answer has not been held against it.
        None if ours > 0 => Effect::Unknown,
        None => Effect::Same,
    }
}

impl Trace {
    /// The first thing that the rest of the program could tell from `answer`'s, as a clause.
    fn difference(&self, answer: &Trace) -> Option<String> {
        for (ours, theirs) in self.events.iter().zip(&answer.events) {
            if ours.callee != theirs.callee {
                let deed = |callee: &Option<String>| {
                    callee.as_ref().map_or("returns".into(), |it| format!("calls `{it}`"))
                };
                return Some(format!(
                    "yours {} where the function {}",
                    deed(&theirs.callee),
                    deed(&ours.callee)
                ));
            }
            if let Some((ours_value, value)) =
                ours.values.iter().zip(&theirs.values).find(|it| it.0 != it.1)
            {
                let (place, wanted, given) =
                    (&ours_value.0, world::spelled(ours_value.1), world::spelled(value.1));
                return Some(match &ours.callee {
                    Some(callee) => format!(
                        "yours passes {given} to `{callee}` {place}, and the function passes {wanted}"
                    ),
                    None => {
                        format!("yours leaves {given} {place}, and the function returns {wanted}")
                    }
                });
            }
            let changed = ours.memory.keys().chain(theirs.memory.keys());
            if let Some(address) =
                changed.filter(|it| ours.memory.get(it) != theirs.memory.get(it)).min()
            {
                return Some(format!(
                    "yours leaves another byte at {address:#x} than the function does"
                ));
            }
        }
        None
    }

    fn other_work(&self, answer: &Trace) -> Option<String> {
        let counts = [(self.loads, answer.loads, "load"), (self.stores, answer.stores, "store")];
        let (ours, theirs, noun) = counts.into_iter().find(|it| it.0 != it.1)?;
        let amount = if theirs > ours { "more" } else { "less" };
        Some(format!(
            "That works, but it does {amount} than the emitted code: {} where that has {ours}.",
            counted(theirs, noun)
        ))
    }
}

fn is_pointer(argument: &Argument) -> bool {
    matches!(argument.kind, ArgumentKind::Pointer | ArgumentKind::SolePointer)
}
