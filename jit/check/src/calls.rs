//! Calls and returns.

use super::halt::{Halt, Outcome};
use super::jumps::Snapshot;
use super::machine::{Activation, Machine};
use super::memory::{AddressOwner, MemoryObject, ObjectInfo, ObjectName, StorageDuration};
use super::program::{Callee, Site};
use super::routine::PreparedFunction;
use super::scalar::Scalar;
use super::sequencing::RecentAccess;
use super::signals::{Interruption, SIGNALLED};
use base::checking::{Kind, Obstacle};
use ir::{Annotation, Call, Layout, Op, Parameter, Passing, Type, Value};
use smallvec::SmallVec;

/// The most registers that one thread's frames may have: far deeper than a real stack goes.
const MOST_REGISTERS: usize = 1 << 24;

pub struct CallFrame<'p> {
    pub activation: Activation<'p>,
    /// The step to go on with. It is kept up to date only while the frame is not running.
    pub next: usize,
    /// In a frame of the C library or of a built-in header, the program's call that led to it.
    pub library_call: Option<Site>,
    /// In a frame of the C library, the audit's account for that call.
    pub account: Option<usize>,
    pub first_promise: usize,
    pub first_object: usize,
    pub variadic_arguments: Scalar,
    /// The step at which it began, which no other frame shares.
    pub began: u64,
    pub recent: Vec<RecentAccess>,
    pub snapshots: Vec<Snapshot>,
    /// The signal that started it, if no call did.
    pub interruption: Option<Interruption>,
}

pub type PassedArgument = (Parameter, Scalar);

impl<'p> Machine<'p> {
    pub fn frame(&self) -> &CallFrame<'p> {
        self.thread.frames.last().expect("a running thread has a frame")
    }

    pub fn frame_mut(&mut self) -> &mut CallFrame<'p> {
        self.thread.frames.last_mut().expect("a running thread has a frame")
    }

    /// Where the running function was called from.
    pub fn call_site(&self) -> Site {
        let Some(caller) = self.thread.frames.iter().nth_back(1) else { return self.site };
        let call = &caller.activation.routine.steps[caller.next.saturating_sub(1)];
        caller.library_call.unwrap_or(call.site)
    }

    /// The program's own function that is running, or that called the library.
    pub fn innermost_own_routine(&self) -> &'p PreparedFunction<'p> {
        let mut routines = self.thread.frames.iter().map(|frame| frame.activation.routine);
        routines.rfind(|routine| !routine.is_built_in).unwrap_or(&self.program.routines[0])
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

    pub fn invoke(&mut self, address: u64, arguments: &[PassedArgument]) -> Outcome {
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
            Callee::Ignored => Scalar::default(),
            Callee::Unknown(name) => self.call_host(name, arguments)?,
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
        // The library passes every argument that a function of the program's might take.
        let is_strict = caller.is_some_and(|caller| !caller.routine.is_library);
        if is_strict && arguments.len() > parameters.len() && !function.signature.variadic {
            let action = format!("passes `{}` more arguments than it takes", routine.name);
            return Err(invalid_call(routine, action));
        }
        for (index, parameter) in parameters.iter().enumerate() {
            let mut value = matching(routine, index, arguments, is_strict && !routine.is_library)?;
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
            library_call: routine.is_built_in.then_some(self.site),
            account: self.audit.as_ref().and_then(|it| it.account).filter(|_| routine.is_library),
            first_promise: self.thread.promises.len(),
            first_object,
            variadic_arguments,
            began: self.steps,
            recent: Vec::new(),
            snapshots: Vec::new(),
            interruption: None,
        });
        self.begin_if_pure(routine, arguments, first_object);
        Ok(())
    }

    pub fn leave(&mut self, here: Activation<'p>, values: &[Value]) -> Outcome {
        let results: SmallVec<[Scalar; 2]> = values.iter().map(|&it| self.get(here, it)).collect();
        let (routine, exit, interruption) = (here.routine, self.site, self.frame().interruption);
        self.pop_frame();
        match interruption {
            Some(Interruption::Abort) => {
                return Err(Box::new(Halt::Exit(SIGNALLED + Interruption::Abort as i32)));
            }
            Some(Interruption::Alarm) => return Ok(()),
            None => {}
        }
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
        let is_mistaken = call.ty != routine.function.signature.result_type()
            && !caller.routine.is_library
            && !routine.is_library
            && caller.routine.function.use_count(call.value) > 0;
        if is_mistaken {
            let action =
                format!("takes the result of `{}` for another type than it is", routine.name);
            return Err(invalid_call(routine, action));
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
            self.thread.alarms -= u32::from(frame.interruption == Some(Interruption::Alarm));
            self.destroy_objects_from(frame.first_object);
            self.end_promises_from(frame.first_promise);
        }
    }
}

/// The argument for a parameter. Without a prototype, or through a cast, it may not suit.
fn matching(
    routine: &PreparedFunction,
    index: usize,
    arguments: &[PassedArgument],
    is_strict: bool,
) -> Outcome<Scalar> {
    let (wanted, name) = (routine.function.signature.parameters[index].ty, routine.name);
    let action = match arguments.get(index) {
        Some(&(given, value)) if given.ty == wanted => return Ok(value),
        Some(&(given, value)) if !is_strict && !given.ty.is_float() && !wanted.is_float() => {
            return Ok(narrowed(value, wanted));
        }
        Some(_) => format!("passes `{name}` an argument of another type than it takes"),
        None => format!("passes `{name}` fewer arguments than it takes"),
    };
    Err(invalid_call(routine, action))
}

pub fn invalid_call(routine: &PreparedFunction, action: String) -> Box<Halt> {
    Halt::undefined(Kind::InvalidCall, action)
        .note(routine.site, format!("`{}` is defined here", routine.name))
}

fn narrowed(value: Scalar, ty: Type) -> Scalar {
    let narrow = |bits: u64| if ty == Type::F80 { bits } else { ty.unsigned(bits as i64) };
    Scalar { bits: narrow(value.bits), undefined: narrow(value.undefined), ..value }
}
