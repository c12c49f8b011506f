//! Calls and returns, variadic arguments, and `longjmp`.

use super::access::Sharing;
use super::audit::PureCall;
use super::halt::{Halt, Outcome};
use super::machine::{Activation, Machine};
use super::memory::{AddressOwner, MemoryObject, ObjectInfo, ObjectName, StorageDuration};
use super::program::{Callee, Site};
use super::routine::PreparedFunction;
use super::scalar::Scalar;
use base::checking::{Kind, Obstacle};
use ir::{Annotation, Call, Layout, Op, Parameter, Passing, Purity, Type, Value};
use smallvec::SmallVec;

/// The most registers that one thread's frames may have: far deeper than a real stack goes.
const MOST_REGISTERS: usize = 1 << 24;
/// A `va_list` that says that both kinds of register are used up. Every variadic argument is then
/// taken from memory, through the pointer that comes next.
const NO_REGISTERS_LEFT: u64 = 176 << 32 | 48;
const NEXT_ARGUMENT: u64 = 8;

pub struct CallFrame<'p> {
    pub activation: Activation<'p>,
    /// The step to go on with. It is kept up to date only while the frame is not running.
    pub next: usize,
    /// In a frame of the C library, the program's call that led to it.
    pub library_call: Option<Site>,
    /// In such a frame, the audit's account for that call.
    pub account: Option<usize>,
    pub first_promise: usize,
    first_object: usize,
    variadic_arguments: Scalar,
    /// The step at which it began, which no other frame shares.
    began: u64,
}

pub type PassedArgument = (Parameter, Scalar);

impl<'p> Machine<'p> {
    pub fn frame(&self) -> &CallFrame<'p> {
        self.thread.frames.last().expect("a running thread has a frame")
    }

    /// The program's own function that is running, or that called the library.
    pub fn innermost_own_routine(&self) -> &'p PreparedFunction<'p> {
        let mut routines = self.thread.frames.iter().map(|frame| frame.activation.routine);
        routines.rfind(|routine| !routine.is_library).unwrap_or(&self.program.routines[0])
    }

    /// Calls the library's entry point, which calls `main`.
    pub fn start(&mut self) -> Outcome {
        let (job, program) = (self.job, self.program);
        let words = job.sources.iter().take(1).map(|source| &source.name).chain(&job.arguments);
        let strings = words.map(|word| self.create_static(&[word.as_bytes(), &[0]].concat()));
        let strings = strings.collect::<Outcome<Vec<u64>>>()?;
        let mut arguments = vec![program.main.into()];
        for list in [&strings, &program.constructors, &program.destructors] {
            let bytes: Vec<u8> = list.iter().chain(&[0]).flat_map(|it| it.to_le_bytes()).collect();
            arguments.push(self.create_static(&bytes)?.into());
        }
        self.begin_thread(program.start, &arguments)
    }

    fn create_static(&mut self, bytes: &[u8]) -> Outcome<u64> {
        let (storage, label) =
            (StorageDuration::Static, ObjectName::Phrase("the program's arguments"));
        let info =
            ObjectInfo { storage, label, site: Site::default(), shape: None, is_zeroed: true };
        let address = self.memory.create(Layout { size: bytes.len() as u64, align: 8 }, info)?;
        self.memory.object(address).write(0, bytes);
        Ok(address)
    }

    /// Sets a new thread going in a function of the library that takes pointers.
    pub fn begin_thread(&mut self, function: u64, pointers: &[Scalar]) -> Outcome {
        self.thread.knowledge.clock.tick(self.thread.id);
        self.thread.locals = self.program.instantiate_thread_locals(&mut self.memory)?;
        let arguments: Vec<_> = pointers.iter().map(|&it| (Type::Ptr.into(), it)).collect();
        self.invoke(function, &arguments)
    }

    pub fn call(&mut self, here: Activation<'p>, call: &Call) -> Outcome {
        let values = call.arguments.iter().map(|&argument| self.get(here, argument));
        let arguments: SmallVec<[PassedArgument; 6]> =
            call.signature.parameters.iter().copied().zip(values).collect();
        self.invoke(self.get(here, call.callee).known()?, &arguments)
    }

    fn invoke(&mut self, address: u64, arguments: &[PassedArgument]) -> Outcome {
        let (callee, name) = match self.memory.owner(address) {
            AddressOwner::Object(&MemoryObject {
                info:
                    ObjectInfo {
                        storage: StorageDuration::Function(it),
                        label: ObjectName::Variable(name),
                        ..
                    },
                ..
            }) => (it, name),
            _ if address == 0 => {
                return Err(Halt::undefined(Kind::NullDereference, "calls a null pointer"));
            }
            _ => return Err(Halt::undefined(Kind::InvalidCall, "calls what is not a function")),
        };
        let program = self.program;
        let routine =
            if let Callee::Routine(index) = callee { program.routines.get(index) } else { None };
        self.audit_call(name, routine);
        let result = match callee {
            Callee::Routine(index) => return self.enter(&self.program.routines[index], arguments),
            Callee::Primitive(primitive) => self.primitive(primitive, arguments)?,
            Callee::Maths(function) => self.maths(function, arguments)?,
            Callee::Unknown(name) => {
                let message = format!("the machine cannot follow a call to `{name}`");
                return Err(Halt::incomplete(Obstacle::UnknownFunction, message));
            }
        };
        self.deliver(&[result])
    }

    fn enter(
        &mut self,
        routine: &'p PreparedFunction<'p>,
        arguments: &[PassedArgument],
    ) -> Outcome {
        let caller = self.thread.frames.last().map(|frame| frame.activation);
        let base = caller.map_or(0, |caller| caller.base + caller.routine.registers);
        let end = base + routine.registers;
        if end > MOST_REGISTERS {
            let message = format!("calls are nested {} deep", self.thread.frames.len());
            return Err(Halt::incomplete(Obstacle::Memory, message));
        }
        if self.thread.registers.len() < end {
            self.thread.registers.resize(end, Scalar::default());
        }
        let (here, function) = (Activation { routine, base }, routine.function);
        let (first_object, parameters) =
            (self.thread.objects.len(), &function.signature.parameters);
        for (index, parameter) in parameters.iter().enumerate() {
            let mut value = matching(routine, index, arguments)?;
            if let Passing::ByValue(layout) = parameter.passing {
                let copy = self.create_variable(here, function.parameters()[index], layout)?;
                self.copy(copy, value, layout.size)?;
                value = copy;
            }
            self.thread.registers[base + index] = value;
        }
        let variadic_arguments = if function.signature.variadic {
            self.pack_variadic(&arguments[parameters.len()..])?
        } else {
            Scalar::default()
        };
        self.thread.frames.push(CallFrame {
            activation: here,
            next: 0,
            library_call: routine.is_library.then_some(self.site),
            account: self.audit.as_ref().and_then(|it| it.account).filter(|_| routine.is_library),
            first_promise: self.thread.promises.len(),
            first_object,
            variadic_arguments,
            began: self.steps,
        });
        let has_promised = routine.purity != Purity::Unknown && !routine.is_library;
        if self.audit.is_some() && has_promised && self.thread.pure_call.is_none() {
            let mut own = rustc_hash::FxHashSet::default();
            if let Some(Parameter { passing: Passing::Result(_), .. }) = parameters.first()
                && let AddressOwner::Object(result) = self.memory.owner(arguments[0].1.bits)
            {
                own.insert(result.base);
            }
            let depth = self.thread.frames.len();
            self.thread.pure_call = Some(PureCall { routine, depth, first_object, own });
        }
        Ok(())
    }

    pub fn leave(&mut self, here: Activation<'p>, values: &[Value]) -> Outcome {
        let results: SmallVec<[Scalar; 2]> = values.iter().map(|&it| self.get(here, it)).collect();
        let (routine, exit) = (here.routine, self.site);
        self.pop_frame();
        let CallFrame { activation: caller, next, library_call, .. } = *self.frame();
        let call = &caller.routine.steps[next - 1];
        self.site = library_call.unwrap_or(call.site);
        if values.first().is_some_and(|&value| matches!(routine.function[value].op, Op::Undef))
            && matches!(call.annotation, Some(Annotation::Read))
            && caller.routine.function.use_count(call.value) > 0
        {
            // Compilers let a thread, and any function that the library calls, run off its end.
            if caller.routine.is_library {
                return self.deliver(&[]);
            }
            let action = format!("uses the result of `{}`, which returned none", routine.name);
            let note = format!("`{}` ended here without a value", routine.name);
            return Err(Halt::undefined(Kind::Uninitialized, action).note(exit, note));
        }
        self.deliver(&results)
    }

    /// Gives the innermost frame, if the thread still has one, the results of its call.
    fn deliver(&mut self, results: &[Scalar]) -> Outcome {
        let Some(&CallFrame { activation, next, .. }) = self.thread.frames.last() else {
            return Ok(());
        };
        let call = &activation.routine.steps[next - 1];
        let registers = &mut self.thread.registers[activation.base + call.register..];
        let result = |index: usize| results.get(index).copied().unwrap_or_default();
        match call.ty {
            Type::Void => {}
            Type::Pair => (registers[0], registers[1]) = (result(0), result(1)),
            ty => registers[0] = narrowed(result(0), ty),
        }
        if call.must_be_defined { registers[0].known().map(drop) } else { Ok(()) }
    }

    pub fn pop_frame(&mut self) {
        let depth = self.thread.frames.len();
        self.thread.pure_call.take_if(|call| call.depth == depth);
        if let Some(frame) = self.thread.frames.pop() {
            self.destroy_objects_from(frame.first_object);
            self.end_promises_from(frame.first_promise);
        }
    }

    /// Lays the arguments out as they would lie on the stack.
    fn pack_variadic(&mut self, arguments: &[PassedArgument]) -> Outcome<Scalar> {
        let (mut size, mut offsets) = (0u64, SmallVec::<[u64; 6]>::new());
        for (parameter, _) in arguments {
            let layout = match parameter.passing {
                Passing::ByValue(layout) => layout,
                _ => Layout { size: parameter.ty.bytes(), align: parameter.ty.bytes() as u32 },
            };
            let offset = size.next_multiple_of(layout.align.into());
            offsets.push(offset);
            size = offset + layout.size.next_multiple_of(8);
        }
        let label = ObjectName::Phrase("the call's variadic arguments");
        let area = self.create_automatic(Layout { size, align: 64 }, label, self.site, None)?;
        for (&(parameter, value), offset) in arguments.iter().zip(offsets) {
            match parameter.passing {
                Passing::ByValue(layout) => self.copy(area.plus(offset), value, layout.size)?,
                _ => self.store(area.plus(offset), parameter.ty, value, None, Sharing::Internal)?,
            }
        }
        Ok(area)
    }

    pub fn start_variadic(&mut self, list: Scalar) -> Outcome {
        let first = self.frame().variadic_arguments;
        self.store(list, Type::I64, NO_REGISTERS_LEFT.into(), None, Sharing::Plain)?;
        self.store(list.plus(NEXT_ARGUMENT), Type::Ptr, first, None, Sharing::Plain)
    }

    /// `va_arg`, for a scalar that must be initialized.
    pub fn next_variadic(&mut self, list: Scalar, ty: Type) -> Outcome<Scalar> {
        let cursor = list.plus(NEXT_ARGUMENT);
        let mut argument = self.load(cursor, Type::Ptr, None, Sharing::Internal)?;
        let size = ty.bytes().max(8);
        argument.bits = argument.bits.wrapping_add(size - 1) / size * size;
        self.store(cursor, Type::Ptr, argument.plus(size), None, Sharing::Internal)?;
        let value = self.load(argument, ty, None, Sharing::Internal)?;
        if value.undefined != 0 {
            let action = "asks for an argument that is uninitialized, or wider than the one given";
            return Err(Halt::undefined(Kind::Uninitialized, action));
        }
        Ok(value)
    }

    /// `setjmp`: notes in `buffer` which frame is running, and where.
    pub fn set_jump(&mut self, buffer: Scalar) -> Outcome {
        let words = [self.frame().began, self.frame().next as u64];
        self.write_bytes(buffer, words.map(u64::to_le_bytes).as_flattened())
    }

    /// `longjmp`: makes the call that filled `buffer` the one that is about to return.
    pub fn long_jump(&mut self, buffer: Scalar) -> Outcome {
        let began = self.load(buffer, Type::I64, None, Sharing::Plain)?.known()?;
        let next = self.load(buffer.plus(8), Type::I64, None, Sharing::Plain)?.known()? as usize;
        let is_target = |frame: &CallFrame| {
            let call = frame.activation.routine.steps.get(next.wrapping_sub(1));
            frame.began == began && call.is_some_and(|call| matches!(call.op, Op::Call(_)))
        };
        let Some(depth) = self.thread.frames.iter().rposition(is_target) else {
            let action = "jumps into a function that is no longer running";
            return Err(Halt::undefined(Kind::DanglingStack, action));
        };
        while self.thread.frames.len() > depth + 1 {
            self.pop_frame();
        }
        // Which of the frame's scopes the jump leaves is not known, so none is held to its promise.
        self.end_promises_from(self.frame().first_promise);
        self.thread.frames[depth].next = next;
        Ok(())
    }
}

/// The argument for a parameter. Without a prototype, or through a cast, it may not suit.
fn matching(
    routine: &PreparedFunction,
    index: usize,
    arguments: &[PassedArgument],
) -> Outcome<Scalar> {
    let (wanted, name) = (routine.function.signature.parameters[index].ty, routine.name);
    let action = match arguments.get(index) {
        Some(&(given, value)) if given.ty == wanted => return Ok(value),
        Some(&(given, value)) if !given.ty.is_float() && !wanted.is_float() => {
            return Ok(narrowed(value, wanted));
        }
        Some(_) => format!("passes `{name}` an argument of another type than it takes"),
        None => format!("passes `{name}` fewer arguments than it takes"),
    };
    Err(Halt::undefined(Kind::InvalidCall, action)
        .note(routine.site, format!("`{name}` is defined here")))
}

fn narrowed(value: Scalar, ty: Type) -> Scalar {
    let narrow = |bits: u64| if ty == Type::F80 { bits } else { ty.unsigned(bits as i64) };
    Scalar { bits: narrow(value.bits), undefined: narrow(value.undefined), ..value }
}
