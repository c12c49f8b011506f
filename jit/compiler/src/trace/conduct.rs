//! All that an optimizer must keep of a run. Output alone is not enough: a device sees each volatile
//! access, and another thread could see a store that the source never made.

use super::{ending, follow};
use crate::compile::Compilation;
use crate::executable::Executable;
use base::{Behaviour, Error};
use emulator::PROGRAM_START;
use ir::Op;
use ir::link::DefinitionKind;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

#[derive(Clone, PartialEq, Eq)]
struct SeenAccess {
    writes: bool,
    /// The object's name, unless it is in a frame or on the heap.
    object: Option<String>,
    /// What it left there, unless that could be an address.
    value: Option<u64>,
}

pub struct Conduct {
    pub behaviour: Behaviour,
    pub steps: u64,
    /// Those that are volatile or atomic, in order.
    accesses: Vec<SeenAccess>,
    /// For each call that `main` makes, the bytes of static objects that are written during it.
    written: Vec<BTreeSet<(usize, u64)>>,
    names: Vec<String>,
}

impl Conduct {
    /// It is stopped after `most_steps` instructions.
    pub fn observe(
        compilation: &Compilation,
        executable: &Executable,
        most_steps: u64,
    ) -> Result<Conduct, Error> {
        let (program, image) = (executable.program, &executable.image);
        let (mut names, mut extents) = (Vec::new(), Vec::new());
        for (entity, definition) in &program.linker.entities {
            if let DefinitionKind::Data { object, .. } = &definition.kind {
                let start = PROGRAM_START + image.offsets[entity];
                names.push(definition.name.to_string());
                extents.push(start..start + object.layout.size);
            }
        }
        let main = program.linker.exported("main");
        let (mut accesses, mut written) = (Vec::<SeenAccess>::new(), vec![BTreeSet::new()]);
        let (mut steps, mut was_in_main, mut awaited) = (0, false, None);
        let execution = follow(compilation, executable, |site, moment, _| {
            if let Some(((address, bytes), last)) = awaited.take().zip(accesses.last_mut()) {
                last.value = Some(moment.word(address) & u64::MAX >> (64 - 8 * bytes));
            }
            let function = &program.functions[site.function];
            let is_in_main = Some(function.entity) == main;
            if std::mem::replace(&mut was_in_main, is_in_main) && !is_in_main {
                written.push(BTreeSet::new());
            }
            let op = function.insts[site.index].source.map(|it| &function.ir[it].op);
            for access in site.accesses(moment) {
                let object = extents.iter().position(|it| it.contains(&access.address));
                if let (Some(object), Some(during), true) =
                    (object, written.last_mut(), access.writes && !is_in_main)
                {
                    let first = access.address - extents[object].start;
                    during.extend((first..first + access.bytes).map(|it| (object, it)));
                }
                if op.is_some_and(|it| {
                    is_observable(it) && (access.writes || !matches!(it, Op::Store { .. }))
                }) {
                    accesses.push(SeenAccess {
                        writes: access.writes,
                        object: object.map(|it| names[it].clone()),
                        value: None,
                    });
                    awaited = (access.writes && access.bytes <= 4)
                        .then_some((access.address, access.bytes));
                }
            }
            steps += 1;
            if steps > most_steps { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let behaviour = Behaviour::from(&ending(&execution, executable, compilation));
        Ok(Conduct { behaviour, steps, accesses, written, names })
    }

    /// A clause about each of two runs, if the second is no fair stand-in for this one.
    pub fn difference(&self, other: &Conduct) -> Option<[String; 2]> {
        if self.behaviour != other.behaviour {
            return Some([
                self.behaviour.beside(&other.behaviour),
                other.behaviour.beside(&self.behaviour),
            ]);
        }
        if self.accesses != other.accesses {
            let shared = self
                .accesses
                .iter()
                .zip(&other.accesses)
                .take_while(|(one, other)| one == other)
                .count();
            return Some([self, other].map(|it| it.access_after(shared)));
        }
        // If a call has gone, the calls cannot be paired.
        let are_paired = self.written.len() == other.written.len();
        let by_call = |it: &Conduct| {
            if are_paired {
                it.written.clone()
            } else {
                vec![it.written.iter().flatten().copied().collect()]
            }
        };
        let (ours, theirs) = (by_call(self), by_call(other));
        let is_invented = |&&(object, byte): &&(usize, u64), ours: &BTreeSet<(usize, u64)>| {
            let same = self.names.iter().position(|it| *it == other.names[object]);
            same.is_none_or(|it| !ours.contains(&(it, byte)))
        };
        let (call, &(object, _)) =
            ours.iter().zip(&theirs).enumerate().find_map(|(call, (ours, theirs))| {
                Some((call, theirs.iter().find(|it| is_invented(it, ours))?))
            })?;
        let (name, when) = (
            &other.names[object],
            if ours.len() > 2 { format!(" during call {call} from `main`") } else { String::new() },
        );
        Some([
            format!("makes no such store to `{name}`{when}"),
            format!("stores to `{name}`{when}, which could undo another thread's store"),
        ])
    }

    fn access_after(&self, count: usize) -> String {
        let before =
            if count == 0 { String::new() } else { format!(", after {count} that agree,") };
        let Some(SeenAccess { writes, object, value }) = self.accesses.get(count) else {
            return format!(
                "makes{before} no {}volatile or atomic access",
                if count == 0 { "" } else { "further " }
            );
        };
        let object = object.as_ref().map_or("memory".into(), |it| format!("`{it}`"));
        let what = if *writes {
            format!("store{} to", value.map(|it| format!(" of {it}")).unwrap_or_default())
        } else {
            "load of".into()
        };
        format!("makes{before} a volatile or atomic {what} {object}")
    }
}

fn is_observable(op: &Op) -> bool {
    op.access().is_some_and(|it| !it.is_plain())
        || matches!(op, Op::AtomicUpdate { .. } | Op::CompareExchange { .. })
}
