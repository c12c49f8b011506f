//! Whether the functions that were written in assembly keep to the calling convention.
//!
//! A caller may well survive a breach, by the luck of which registers it uses. So each is looked for
//! where it happens.

use super::{Site, follow};
use crate::compile::Compilation;
use crate::executable::Executable;
use base::Error;
use base::diagnostic::Diagnostic;
use base::measurement::Message;
use emulator::Moment;
use iced_x86::FlowControl;
use iced_x86::Register::{self, R12, R13, R14, R15, RBP, RBX, RSP};
use rustc_hash::FxHashMap;
use std::ops::ControlFlow;
use x64::{Authorship, MachineFunction, Opcode, Operand};

const CALLEE_SAVED: [Register; 6] = [RBX, RBP, R12, R13, R14, R15];
const RED_ZONE: u64 = 128;

/// A call from outside, as it began.
struct Entry {
    stack_pointer: u64,
    /// Where its arguments end, and the caller's own frame begins.
    callers_frame: u64,
    saved: [u64; 6],
}

struct Referee<'a> {
    functions: &'a [MachineFunction],
    /// For each thread's stack, the innermost last.
    entries: FxHashMap<u64, Vec<Entry>>,
    /// How the instruction before passed control on, if it was written in assembly.
    previous: Option<FlowControl>,
}

/// The first breach within the first `most_steps` instructions.
pub fn first_breach(
    compilation: &Compilation,
    executable: &Executable,
    most_steps: u64,
) -> Result<Option<Message>, Error> {
    let functions = &executable.program.functions;
    let mut referee = Referee { functions, entries: FxHashMap::default(), previous: None };
    let (mut breach, mut steps, mut latest) = (None, 0, None);
    follow(compilation, executable, |site, moment, _| {
        let function = &functions[site.function];
        let span = function.insts[site.index].source.map(|it| function.ir[it].origin.span);
        match referee.watch(site, moment) {
            Some(Breach::Here(why)) => breach = Some(Diagnostic::warning(span, why)),
            Some(Breach::Before(why)) => breach = Some(Diagnostic::warning(latest, why)),
            None => {}
        }
        (steps, latest) = (steps + 1, span);
        if breach.is_some() || steps > most_steps {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    Ok(breach.map(|it| it.render(&compilation.sources)))
}

/// The instruction to blame, and a clause about it.
enum Breach {
    Here(String),
    Before(String),
}

impl Referee<'_> {
    fn watch(&mut self, site: &Site, moment: Moment) -> Option<Breach> {
        let function = &self.functions[site.function];
        let previous = std::mem::replace(
            &mut self.previous,
            Some(site.flow).filter(|_| !function.is_compiled()),
        );
        if function.is_compiled() {
            return None;
        }
        let (stack_pointer, saved) =
            (moment.register(RSP), CALLEE_SAVED.map(|it| moment.register(it)));
        let entries = self.entries.entry(stack_pointer >> 32).or_default();
        let is_entered = match previous {
            None | Some(FlowControl::Return) => true,
            Some(FlowControl::Call | FlowControl::IndirectCall) => {
                function.authorship == Authorship::Replacement
            }
            Some(_) => false,
        };
        if site.line == 0 && is_entered {
            // Whatever `longjmp` has left behind is forgotten.
            entries.retain(|it| it.stack_pointer > stack_pointer);
            let callers_frame =
                function.stack_argument_bytes().map_or(u64::MAX, |it| stack_pointer + 8 + it);
            entries.push(Entry { stack_pointer, callers_frame, saved });
        }
        let Some(entry) = entries.last().filter(|it| it.stack_pointer >= stack_pointer) else {
            return Some(Breach::Before(
                "this moves `%rsp` out of the function's own part of the stack".into(),
            ));
        };
        let is_too_deep = |address: u64| {
            address >> 32 == stack_pointer >> 32 && address + RED_ZONE < stack_pointer
        };
        if site.accesses(moment).any(|it| is_too_deep(it.address)) {
            return Some(Breach::Here(format!(
                "this reaches more than {RED_ZONE} bytes below `%rsp`, where a signal may write at any time"
            )));
        }
        // A pointer that was passed may well lead into the caller's frame. An offset from `%rsp` may not.
        let is_own = |base: Register| {
            base == RSP
                || base == RBP
                    && saved[1] != entry.saved[1]
                    && (stack_pointer..=entry.stack_pointer).contains(&saved[1])
        };
        if site.operands.iter().zip(site.accesses(moment)).any(|(operand, it)| {
            it.writes && is_own(operand.base()) && it.address + it.bytes > entry.callers_frame
        }) {
            return Some(Breach::Here(
                "this writes above the return address, in the caller's frame".into(),
            ));
        }

        let inst = &function.insts[site.index];
        let is_helper = |it: &MachineFunction| {
            it.authorship == Authorship::Handwritten
                && inst.operands.first() == Some(&Operand::Function(it.entity))
        };
        let leaves = || !self.functions.iter().any(is_helper);
        let is_call = matches!(site.flow, FlowControl::Call | FlowControl::IndirectCall);
        if is_call && stack_pointer % 16 != 0 && leaves() {
            return Some(Breach::Here(
                "`%rsp` must be a multiple of 16 at a call. On entry it is 8 past one".into(),
            ));
        }
        let depth = entry.stack_pointer - stack_pointer;
        let is_way_out = inst.opcode == Opcode::Ret || inst.opcode == Opcode::TailCall && leaves();
        if depth > 0 {
            let why = || {
                format!(
                    "`%rsp` is {depth} bytes lower here than on entry, so the return address is not on top"
                )
            };
            return (is_way_out && function.authorship == Authorship::Replacement)
                .then(|| Breach::Here(why()));
        }
        if !is_way_out && site.flow != FlowControl::IndirectBranch {
            return None;
        }
        let changed = (0..saved.len()).find(|&it| saved[it] != entry.saved[it]);
        entries.pop();
        let name = format!("{:?}", CALLEE_SAVED[changed?]).to_lowercase();
        Some(Breach::Here(format!(
            "`%{name}` belongs to the caller, and is not given back as it was"
        )))
    }
}
