//! A function made ready to run: its instructions in one row, with all that can be settled about
//! each beforehand.

use super::program::{LoadedProgram, Site};
use super::requirements::is_a_rule;
use super::scalar::Scalar;
use super::shortcuts::Stride;
use super::strides;
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use ir::{
    Annotation, Block, Function, Linkage, Mark, Module, Op, Parts, Purity, Shape, Type, Value,
};

/// Where a value is to be found.
#[derive(Clone, Copy)]
pub enum ValueSource {
    /// Counted from the start of the frame's registers.
    Register(usize),
    Constant(Scalar),
    /// Indexes the running thread's own objects.
    ThreadLocal(usize),
}

impl ValueSource {
    /// The address of a function or a static object.
    pub fn address(self) -> u64 {
        if let ValueSource::Constant(address) = self { address.bits } else { 0 }
    }
}

pub struct PreparedInstruction<'p> {
    pub value: Value,
    pub op: &'p Op,
    pub ty: Type,
    pub block: Block,
    pub site: Site,
    pub annotation: Option<&'p Annotation>,
    pub role: InstructionRole,
    /// The program depends on the result, so all of it must be initialized.
    pub must_be_defined: bool,
    pub register: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InstructionRole {
    Plain,
    /// It makes, reads, writes or ends a scalar variable that no pointer can reach. Nothing can go
    /// wrong with one but reading it too early, so it lives in its `alloca`'s register.
    PrivateVariable,
    /// An `alloca` whose object is made each time that its scope begins.
    Scoped,
    /// A `ptradd` whose result is more than a step towards an access.
    KeptPointer,
    /// An `opaque` whose annotation states a rule.
    Rule,
}

pub struct PreparedFunction<'p> {
    pub function: &'p Function,
    pub name: &'p str,
    pub is_library: bool,
    /// It is the library's, or a built-in header's.
    pub is_built_in: bool,
    pub is_destructor: bool,
    /// Its type, if it has a prototype.
    pub defined_as: Option<&'p str>,
    pub unit: usize,
    /// Any unit that uses it defines it, as with an inline function in a header.
    pub is_in_every_unit: bool,
    /// What the program declares of it.
    pub purity: Purity,
    /// The function's name in its definition.
    pub site: Site,
    pub steps: Vec<PreparedInstruction<'p>>,
    /// One for each step.
    pub shortcuts: Vec<Stride>,
    /// Indexed by value.
    pub sources: Vec<ValueSource>,
    pub registers: usize,
    /// Where each block, and each instruction, is among the steps.
    pub starts: SecondaryMap<Block, usize>,
    positions: SecondaryMap<Value, usize>,
}

impl<'p> PreparedFunction<'p> {
    pub fn new(
        function: &'p Function,
        module: &'p Module,
        is_library: bool,
        unit: usize,
        program: &mut LoadedProgram<'p>,
    ) -> PreparedFunction<'p> {
        // The parameters come first. Whatever has no result writes to the register after them.
        let nowhere = function.parameters().len();
        let mut registers = nowhere + 1;
        let source = |value| match function[value].op {
            Op::Int(int) => ValueSource::Constant(Scalar::integer(function[value].ty, int)),
            Op::Float(bits) => ValueSource::Constant(Scalar::from_wide(bits.0)),
            Op::Undef => ValueSource::Constant(Scalar::unwritten()),
            Op::Symbol(symbol) => program.symbol(unit, symbol),
            Op::Parameter(index) => ValueSource::Register(index as usize),
            _ if function[value].ty == Type::Void => ValueSource::Register(nowhere),
            _ => {
                let first = registers;
                registers += if function[value].ty == Type::Pair { 2 } else { 1 };
                ValueSource::Register(first)
            }
        };
        let sources = (0..function.value_count()).map(Value::new).map(source).collect();
        let annotations = || function.annotations.values();
        let mut routine = PreparedFunction {
            function,
            name: &module.symbols[function.symbol].name,
            is_library,
            is_built_in: program.sources.files[function.span.file].built_in,
            is_destructor: annotations()
                .any(|it| matches!(it, Annotation::Mark(Mark::Destroying, _))),
            defined_as: annotations().find_map(|it| match it {
                Annotation::DefinedAs(ty) => Some(ty.as_str()),
                _ => None,
            }),
            unit,
            is_in_every_unit: matches!(
                module.symbols[function.symbol].linkage,
                Linkage::Inline | Linkage::LinkOnce
            ),
            purity: Purity::Unknown,
            site: program.site(unit, function.span, None),
            steps: Vec::new(),
            shortcuts: Vec::new(),
            sources,
            registers,
            starts: SecondaryMap::new(),
            positions: SecondaryMap::new(),
        };
        routine.lay_out(program);
        routine.shortcuts = strides::plan(&routine);
        routine
    }

    fn lay_out(&mut self, program: &mut LoadedProgram<'p>) {
        let function = self.function;
        let mut private = EntitySet::new();
        private
            .extend(function.instructions(function.entry()).filter(|&it| is_private(function, it)));
        for block in function.blocks() {
            self.starts[block] = self.steps.len();
            for value in function.instructions(block) {
                let instruction = &function[value];
                let tag = match &instruction.op {
                    Op::Store { access, .. } => access.tag.as_deref(),
                    _ => None,
                };
                let annotation = function.annotations.get(&value);
                self.positions[value] = self.steps.len();
                self.steps.push(PreparedInstruction {
                    value,
                    op: &instruction.op,
                    ty: instruction.ty,
                    block,
                    site: program.site(self.unit, instruction.origin.span, tag),
                    annotation,
                    role: role(function, value, &private),
                    must_be_defined: annotation.is_some_and(Annotation::is_read)
                        && !is_only_copied(function, value),
                    register: self.register(value),
                });
            }
        }
    }

    /// The register of an instruction or a parameter.
    pub fn register(&self, value: Value) -> usize {
        match self.sources[value.index()] {
            ValueSource::Register(register) => register,
            _ => unreachable!("only a constant has no register"),
        }
    }

    pub fn step(&self, instruction: Value) -> &PreparedInstruction<'p> {
        &self.steps[self.positions[instruction]]
    }

    /// The declared type of the variable at `slot`.
    pub fn shape(&self, slot: Value) -> Option<&'p Shape> {
        shape(self.function, slot)
    }

    pub fn variable_name(&self, slot: Value) -> Option<&'p str> {
        self.function[slot].name.as_deref()
    }
}

fn shape(function: &Function, slot: Value) -> Option<&Shape> {
    match function.annotations.get(&slot)? {
        Annotation::Object(shape) => Some(shape),
        _ => None,
    }
}

fn role(function: &Function, value: Value, private: &EntitySet<Value>) -> InstructionRole {
    let any_user =
        |is: &dyn Fn(&Op) -> bool| function.users(value).iter().any(|&it| is(&function[it].op));
    match function[value].op {
        Op::Opaque(_) if function.annotations.get(&value).is_some_and(is_a_rule) => {
            InstructionRole::Rule
        }
        Op::Load { address: slot, .. }
        | Op::Store { address: slot, .. }
        | Op::LifetimeStart(slot)
        | Op::LifetimeEnd(slot)
        | Op::Opaque(slot)
            if private.contains(slot) =>
        {
            InstructionRole::PrivateVariable
        }
        Op::Alloca { .. } if private.contains(value) => InstructionRole::PrivateVariable,
        Op::Alloca { .. } if any_user(&|op| matches!(op, Op::LifetimeStart(_))) => {
            InstructionRole::Scoped
        }
        // The traditional `offsetof` moves a constant null pointer.
        Op::PtrAdd { base, .. } if function.as_int(base).is_none() && is_kept(function, value) => {
            InstructionRole::KeptPointer
        }
        _ => InstructionRole::Plain,
    }
}

fn is_kept(function: &Function, pointer: Value) -> bool {
    function.users(pointer).into_iter().any(|user| match function[user].op {
        Op::Load { .. } | Op::MemCopy { .. } | Op::PtrAdd { .. } => false,
        Op::Store { value, .. } => value == pointer,
        Op::Opaque(_) => is_kept(function, user),
        _ => true,
    })
}

/// Whether `slot` is a scalar variable that is only ever read and written as itself.
fn is_private(function: &Function, slot: Value) -> bool {
    let Some(&Shape { parts: Parts::Scalar(class), size, constant, volatile, .. }) =
        shape(function, slot)
    else {
        return false;
    };
    let (mut stores, mut accessed_as) = (0, None);
    let is_direct = |user: Value| {
        let (ty, access) = match &function[user].op {
            Op::Load { access, .. } => (function[user].ty, access),
            Op::Store { value, access, .. } if *value != slot => {
                stores += 1;
                (function[*value].ty, access)
            }
            Op::LifetimeStart(_) | Op::LifetimeEnd(_) => return true,
            Op::Opaque(_) => {
                let needs_address = matches!(
                    function.annotations.get(&user),
                    Some(
                        Annotation::AccessedAs(_) | Annotation::Mark(..) | Annotation::Related(..)
                    )
                );
                return function.use_count(user) == 0 && !needs_address;
            }
            _ => return false,
        };
        let is_own_type = access.tag.as_ref().is_none_or(|tag| Some(&*tag.scalar) == class);
        is_own_type
            && (access.volatile || !volatile)
            && ty.bytes() == size
            && *accessed_as.get_or_insert(ty) == ty
    };
    function.users(slot).into_iter().all(is_direct) && (stores <= 1 || !constant)
}

/// Whether nothing looks at a value that was read. A character may be moved about without ever
/// having been written, since that is how objects are copied.
fn is_only_copied(function: &Function, value: Value) -> bool {
    let is_call = |user: &Value| matches!(function[*user].op, Op::Call(_));
    let moves = |user: Value| match function[user].op {
        Op::Store { .. } | Op::Return(_) => true,
        Op::Cast { .. } => function.users(user).iter().all(is_call),
        _ => false,
    };
    function.use_count(value) == 0
        || (function[value].ty == Type::I8 && function.users(value).into_iter().all(moves))
}
