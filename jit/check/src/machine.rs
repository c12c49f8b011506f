//! The interpreter: one step is one instruction of one thread.

use super::access::Sharing;
use super::arithmetic;
use super::audit::Audit;
use super::guest::Extension;
use super::halt::{Halt, Outcome};
use super::library::StandardStreams;
use super::memory::Memory;
use super::program::{LoadedProgram, Site};
use super::requirements::value_within;
use super::restrict::Promises;
use super::routine::{InstructionRole, PreparedFunction, PreparedInstruction, ValueSource};
use super::scalar::Scalar;
use super::shortcuts;
use super::signals::Signals;
use super::threads::{TURN, Thread, Threads};
use base::Job;
use base::checking::{Checked, Kind, Obstacle};
use cranelift_entity::EntityRef;
use ir::{Access, Annotation, AtomicOp, BinaryOp, Block, Op, Order, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::io::Read;

/// How many steps pass between two measurements of the memory in use.
const BETWEEN_MEASUREMENTS: u64 = 1 << 23;
/// As a shell reports `SIGILL`.
const TRAPPED: i32 = 132;

pub struct Machine<'p> {
    pub program: &'p LoadedProgram<'p>,
    pub job: &'p Job,
    pub memory: Memory<'p>,
    pub promises: Promises<'p>,
    pub streams: StandardStreams<'p>,
    /// The one that is running.
    pub thread: Thread<'p>,
    pub threads: Threads<'p>,
    /// What the program is doing now. Inside the C library, that is its call.
    pub site: Site,
    pub steps: u64,
    pub turn_ends: u64,
    pub audit: Option<Audit<'p>>,
    pub signals: Signals,
    /// The objects that a `const` function has read, each with whether it has changed since.
    pub read_by_const: FxHashMap<u64, bool>,
    pub extension: Option<&'p mut dyn Extension>,
    next_measurement: u64,
}

/// The running function: its code, and where its registers begin.
#[derive(Clone, Copy)]
pub struct Activation<'p> {
    pub routine: &'p PreparedFunction<'p>,
    pub base: usize,
}

/// Where control goes after a step.
pub enum Transfer {
    Next,
    Jump(Block),
    /// The frames or the thread's state have changed.
    Elsewhere,
}

impl<'p> Machine<'p> {
    pub fn new(
        program: &'p LoadedProgram<'p>,
        memory: Memory<'p>,
        job: &'p Job,
        input: &'p mut dyn Read,
    ) -> Machine<'p> {
        let mut threads = Threads::default();
        threads.random = job.limits.shuffle.map(fastrand::Rng::with_seed);
        Machine {
            program,
            job,
            memory,
            promises: Promises::default(),
            streams: StandardStreams::new(input),
            thread: Thread::default(),
            threads,
            site: Site::default(),
            steps: 0,
            turn_ends: TURN,
            audit: job.limits.audit.then(Audit::default),
            signals: Signals::default(),
            read_by_const: FxHashMap::default(),
            extension: None,
            next_measurement: BETWEEN_MEASUREMENTS,
        }
    }

    pub fn run(mut self) -> Checked {
        let halt = self.run_to_a_halt();
        self.report(halt)
    }

    pub fn run_to_a_halt(&mut self) -> Halt {
        let mut outcome = self.start();
        loop {
            match outcome {
                Ok(()) => outcome = self.run_frame().and_then(|()| self.schedule()),
                Err(halt) => return *halt,
            }
        }
    }

    /// Runs the innermost frame until it calls or returns, or the thread's turn is over.
    fn run_frame(&mut self) -> Outcome {
        let frame = self.frame();
        let (here, mut next, caller) = (frame.activation, frame.next, frame.library_call);
        let (depth, account) = (self.thread.frames.len(), frame.account);
        if let Some(audit) = &mut self.audit {
            audit.account = account;
        }
        let may_stop_anywhere = self.threads.random.is_some();
        loop {
            let mut skipped = 0;
            if !may_stop_anywhere {
                let registers = &mut self.thread.registers[here.base..];
                let turn = self.turn_ends.saturating_sub(self.steps);
                (next, skipped) = shortcuts::follow(&here.routine.shortcuts, next, registers, turn);
            }
            let step = &here.routine.steps[next];
            next += 1;
            self.steps += skipped + 1;
            self.site = caller.unwrap_or(step.site);
            if let Op::Call(_) = step.op {
                self.thread.frames[depth - 1].next = next;
            }
            if account.is_some() {
                self.audit_steps(skipped + 1);
            }
            match self.execute(here, step).or_else(|halt| self.overlook(here, step, halt))? {
                Transfer::Next if may_stop_anywhere => {}
                Transfer::Next => continue,
                Transfer::Elsewhere => return Ok(()),
                Transfer::Jump(target) => next = self.arrive(here, step.block, target),
            }
            if self.steps >= self.turn_ends {
                self.thread.frames[depth - 1].next = next;
                return Ok(());
            }
        }
    }

    /// Enforces the limits, and lets another thread run if it is time to.
    fn schedule(&mut self) -> Outcome {
        let budget = self.job.limits.steps;
        if self.steps > budget {
            let message = format!("the program was still running after {budget} steps");
            return Err(Halt::incomplete(Obstacle::Steps, message));
        }
        if self.steps >= self.next_measurement {
            self.next_measurement = self.steps + BETWEEN_MEASUREMENTS;
            self.memory.check_footprint()?;
        }
        let goes_on = self.thread.frames.last().is_some_and(|frame| {
            self.steps < self.turn_ends || frame.activation.routine.is_library
        });
        if goes_on && self.thread.waiting.is_none() {
            self.take_signal(false)
        } else {
            self.switch()
        }
    }

    #[inline]
    pub fn get(&self, here: Activation, value: Value) -> Scalar {
        match here.routine.sources[value.index()] {
            ValueSource::Register(register) => self.thread.registers[here.base + register],
            ValueSource::Constant(constant) => constant,
            ValueSource::ThreadLocal(index) => self.thread.locals[index].into(),
        }
    }

    pub fn set(&mut self, here: Activation, value: Value, to: Scalar) {
        self.thread.registers[here.base + here.routine.register(value)] = to;
    }

    /// Sets the phis of `target`, all at once, and returns the step after them.
    fn arrive(&mut self, here: Activation, from: Block, target: Block) -> usize {
        let start = here.routine.starts[target];
        let phis = &here.routine.steps[start..];
        if !matches!(phis[0].op, Op::Phi(_)) {
            return start;
        }
        let incoming = phis.iter().map_while(|phi| here.routine.function.incoming(phi.value, from));
        let values: SmallVec<[Scalar; 2]> = incoming.map(|value| self.get(here, value)).collect();
        phis.iter().zip(&values).for_each(|(phi, &value)| self.set(here, phi.value, value));
        start + values.len()
    }

    #[inline]
    fn execute(
        &mut self,
        here: Activation<'p>,
        step: &'p PreparedInstruction<'p>,
    ) -> Outcome<Transfer> {
        let get = |value: &Value| self.get(here, *value);
        let type_of = |value: &Value| here.routine.function[*value].ty;
        let result = match step.op {
            Op::Load { address, .. } if step.role == InstructionRole::PrivateVariable => {
                self.read_private(here, step, *address)?
            }
            Op::Opaque(operand)
                if let (InstructionRole::Rule, Some(rule)) = (step.role, step.annotation) =>
            {
                self.enforce(here, rule, *operand)?
            }
            Op::Store { address, value, .. } if step.role == InstructionRole::PrivateVariable => {
                self.set(here, *address, get(value));
                return Ok(Transfer::Next);
            }
            Op::Load { address, access } => {
                let pointer = get(address);
                let value =
                    self.load(pointer, step.ty, access.tag.as_deref(), sharing(here, access))?;
                if step.must_be_defined && value.undefined != 0 {
                    let first = u64::from(value.undefined.trailing_zeros() / 8);
                    return Err(self.uninitialized_from(pointer, first));
                }
                if let Some(order) = access.atomic {
                    self.acquire(pointer.bits, order);
                }
                value
            }
            Op::Store { address, value, access } => {
                let (pointer, tag) = (get(address), access.tag.as_deref());
                self.store(pointer, type_of(value), get(value), tag, sharing(here, access))?;
                if self.thread.alarms > 0 && access.is_plain() && !here.routine.is_built_in {
                    self.watch_handler(pointer.bits)?;
                }
                access
                    .atomic
                    .into_iter()
                    .for_each(|order| self.release_afresh(pointer.bits, order));
                return Ok(Transfer::Next);
            }
            Op::PtrAdd { base, offset, inbounds: false } => get(base).plus(get(offset).known()?),
            Op::PtrAdd { base, offset, .. } => self.advance(
                get(base),
                get(offset).known()?,
                step.role == InstructionRole::KeptPointer,
            )?,
            Op::Binary { op, lhs, rhs, nsw } => {
                if let Some(&Annotation::Shift { count, is_count_signed, may_overflow }) =
                    step.annotation
                {
                    let count = arithmetic::number(get(&count), type_of(&count), is_count_signed)?;
                    let count = arithmetic::shift_count(step.ty, count)?;
                    if may_overflow {
                        arithmetic::signed_left_shift(step.ty, get(lhs).signed(step.ty)?, count)?;
                    }
                }
                arithmetic::binary(*op, step.ty, get(lhs), get(rhs), *nsw)?
            }
            Op::Unary { op, value } => arithmetic::unary(*op, step.ty, get(value))?,
            Op::Compare { predicate, lhs, rhs } => {
                let (left, right) = (self.still_valid(get(lhs))?, self.still_valid(get(rhs))?);
                arithmetic::compare(*predicate, type_of(lhs), left, right)?.into()
            }
            Op::Overflows { op, signed, lhs, rhs } => {
                arithmetic::overflows(*op, type_of(lhs), *signed, get(lhs), get(rhs))?.into()
            }
            Op::Cast { op, value } => arithmetic::cast(*op, type_of(value), step.ty, get(value))?,
            Op::Select { condition, then, otherwise } => {
                get(if get(condition).known()? != 0 { then } else { otherwise })
            }
            Op::Extract { pair, index } => {
                self.thread.registers
                    [here.base + here.routine.register(*pair) + usize::from(*index)]
            }
            Op::Jump(target) => return Ok(Transfer::Jump(*target)),
            Op::Branch { condition, then, otherwise } => {
                return Ok(Transfer::Jump(if get(condition).known()? != 0 {
                    *then
                } else {
                    *otherwise
                }));
            }
            Op::Switch { value, .. } => {
                return Ok(Transfer::Jump(
                    step.op.successor_for(get(value).signed(type_of(value))?),
                ));
            }
            Op::Call(call) => return self.call(here, call).map(|()| Transfer::Elsewhere),
            Op::Return(values) => return self.leave(here, values).map(|()| Transfer::Elsewhere),
            Op::Iteration(_) | Op::Barrier { .. } => return Ok(Transfer::Next),
            _ => self.execute_rarer(here, step)?,
        };
        if step.must_be_defined && result.undefined != 0 {
            return Err(Halt::undefined(Kind::Uninitialized, "is read while it is uninitialized"));
        }
        if let Some(&Annotation::ReadWithin(low, high)) = step.annotation {
            value_within(result, step.ty, low, high)?;
        }
        self.thread.registers[here.base + step.register] = result;
        Ok(Transfer::Next)
    }

    /// Goes on past a fault at a place that the job names, with the result that a processor gives.
    #[cold]
    fn overlook(
        &mut self,
        here: Activation<'p>,
        step: &PreparedInstruction,
        halt: Box<Halt>,
    ) -> Outcome<Transfer> {
        let place = self.program.span(self.site).map(|span| self.program.sources.place(span));
        let is_named = place.is_some_and(|place| self.job.limits.overlooked.contains(&place));
        let (&Halt::Undefined { kind, .. }, true) = (&*halt, is_named) else { return Err(halt) };
        let result = match (kind, step.op) {
            (Kind::Shift, &Op::Binary { op, lhs, rhs, .. }) => {
                let count = self.get(here, rhs).bits % u64::from(step.ty.bits());
                arithmetic::binary(op, step.ty, self.get(here, lhs), count.into(), false)?
            }
            (Kind::SignedOverflow, &Op::Binary { op, lhs, rhs, .. }) => {
                arithmetic::binary(op, step.ty, self.get(here, lhs), self.get(here, rhs), false)?
            }
            (Kind::FloatConversion, Op::Cast { .. }) => (1 << (step.ty.bits() - 1)).into(),
            (Kind::Uninitialized, Op::Load { .. }) => Scalar::default(),
            _ => return Err(halt),
        };
        self.thread.registers[here.base + step.register] = result;
        Ok(Transfer::Next)
    }

    fn execute_rarer(
        &mut self,
        here: Activation<'p>,
        step: &'p PreparedInstruction<'p>,
    ) -> Outcome<Scalar> {
        let get = |value: &Value| self.get(here, *value);
        match step.op {
            Op::MemCopy { to, from, size, may_overlap, .. } => {
                let (to, from, size) = (get(to), get(from), get(size).known()?);
                if *may_overlap || to.bits == from.bits {
                    self.copy(to, from, size)?
                } else {
                    self.copy_disjoint(to, from, size)?
                }
            }
            Op::MemSet { to, byte, size, .. } => {
                self.fill(get(to), get(byte), get(size).known()?)?
            }
            Op::AtomicUpdate { op, address, value, order } => {
                let value = get(value);
                return self.update(get(address), step.ty, *order, |old| match op {
                    AtomicOp::Xchg => Ok(Some(value)),
                    AtomicOp::Add => {
                        arithmetic::binary(BinaryOp::Add, step.ty, old, value, false).map(Some)
                    }
                });
            }
            Op::CompareExchange { address, expected, new, order } => {
                let (expected, new) = (get(expected), get(new));
                let swap = |old: Scalar| Ok((old.known()? == expected.known()?).then_some(new));
                return self.update(get(address), step.ty, *order, swap);
            }
            Op::Fence(order) => self.fence(*order),
            Op::VaStart(list) => self.start_variadic(get(list))?,
            Op::Unreachable => {
                let action = "is reached or returns, though the program said that it never would";
                return Err(Halt::undefined(Kind::Unreachable, action));
            }
            Op::Trap => return Err(Box::new(Halt::Exit(TRAPPED))),
            _ => return self.manage_variable(here, step),
        }
        Ok(Scalar::default())
    }

    /// An atomic read-modify-write, which `change` may decide not to write. Gives what was read.
    fn update(
        &mut self,
        pointer: Scalar,
        ty: Type,
        order: Order,
        change: impl FnOnce(Scalar) -> Outcome<Option<Scalar>>,
    ) -> Outcome<Scalar> {
        let old = self.load(pointer, ty, None, Sharing::Atomic)?;
        self.acquire(pointer.bits, order);
        if let Some(new) = change(old)? {
            self.store(pointer, ty, new, None, Sharing::Atomic)?;
            self.release(pointer.bits, order);
        }
        Ok(old)
    }
}

fn sharing(here: Activation, access: &Access) -> Sharing {
    match access.atomic {
        Some(_) => Sharing::Atomic,
        None if access.volatile && here.routine.is_library => Sharing::Internal,
        None if access.volatile => Sharing::Volatile,
        None => Sharing::Plain,
    }
}
