//! The IR as text. [`parse`](super::parse) reads it back.
//!
//! A value or block keeps its printed name from one pass to the next, so a diff of two listings
//! shows what a pass changed and nothing else.

use super::tokens::{quoted, spelled};
use super::*;
use crate::flow::Cfg;
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashSet;

pub fn module(module: &Module) -> String {
    let defined: FxHashSet<Symbol> = module.functions.iter().map(|body| body.symbol).collect();
    let declarations: String = module
        .symbols
        .iter()
        .filter(|(symbol, _)| !defined.contains(symbol))
        .map(|(_, global)| declaration(global, &module.symbols) + "\n")
        .collect();
    let definitions = module.functions.iter().map(|body| function(body, &module.symbols));
    let parts: Vec<String> = [declarations].into_iter().chain(definitions).collect();
    parts.join("\n").trim_start().to_owned()
}

pub fn function(function: &Function, symbols: &Symbols) -> String {
    lines(function, symbols).into_iter().map(|(text, _)| text + "\n").collect()
}

/// The lines of [`function`], each with the instruction that it spells.
pub fn lines(function: &Function, symbols: &Symbols) -> Vec<(String, Option<Value>)> {
    let printer = Printer::new(function, symbols);
    let cfg = Cfg::new(function);
    let unreachable = function.blocks().filter(|&block| !cfg.is_reachable(block));
    let mut lines = vec![(printer.heading() + " {", None)];
    for block in cfg.reverse_postorder().iter().copied().chain(unreachable) {
        lines.push((format!("{}:", printer.block_name(block)), None));
        for instruction in function.instructions(block) {
            lines.push((format!("  {}", printer.instruction(instruction)), Some(instruction)));
        }
    }
    lines.push(("}".into(), None));
    lines
}

pub fn declaration(global: &Global, symbols: &Symbols) -> String {
    let (name, linkage) = (spelled(&global.name), linkage(global));
    let object = match &global.kind {
        GlobalKind::Function(known) => return format!("declare @{name}{}", attributes(known)),
        GlobalKind::Object(object) => object,
    };
    let thread_local = flag(object.thread_local, "thread_local ");
    let kind = if object.constant { "constant" } else { "global" };
    let heading = format!("{thread_local}{kind} {}", layout(object.layout));
    let Some(contents) = &object.contents else { return format!("@{name} = external {heading}") };
    let runs = contents.runs.iter().map(|(offset, bytes)| format!("{offset}: {}", quoted(bytes)));
    let addresses = contents
        .addresses
        .iter()
        .map(|to| format!("{}: @{} + {}", to.offset, spelled(&symbols[to.symbol].name), to.addend));
    format!("@{name} = {linkage}{heading} {{{}}}", list(runs.chain(addresses)))
}

fn linkage(global: &Global) -> String {
    if global.linkage == Linkage::External { String::new() } else { format!("{} ", global.linkage) }
}

fn attributes(known: &Attributes) -> String {
    let mut text = [
        flag(known.inlining == Inlining::Hinted, " inlinehint"),
        flag(known.inlining == Inlining::Always, " alwaysinline"),
        flag(known.inlining == Inlining::Never, " noinline"),
        flag(known.purity == Purity::Pure, " pure"),
        flag(known.purity == Purity::Const, " const"),
        flag(known.no_return, " noreturn"),
        flag(known.returns_twice, " returns_twice"),
        flag(known.returns_fresh, " malloc"),
        flag(known.used, " used"),
        flag(known.returns_nonnull, " returns_nonnull"),
    ]
    .concat();
    text.extend(known.nonnull.iter().map(|parameter| format!(" nonnull({parameter})")));
    text.extend(known.constructor.map(|priority| format!(" constructor({priority})")));
    text.extend(known.destructor.map(|priority| format!(" destructor({priority})")));
    for MustWrite { parameter, bytes, only_if_true } in &known.must_write {
        text += &format!(" must_write{}({parameter}, {bytes})", flag(*only_if_true, "_if_true"));
    }
    text
}

fn layout(Layout { size, align }: Layout) -> String {
    format!("{size}, align {align}")
}

fn flag(set: bool, word: &str) -> &str {
    if set { word } else { "" }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// Gives each entity its hint if no older one took it, and otherwise adds the entity's number.
fn unique_names<Id: EntityRef>(
    count: usize,
    hint: impl Fn(Id) -> Option<String>,
) -> SecondaryMap<Id, String> {
    let mut taken = FxHashSet::default();
    let mut names = SecondaryMap::new();
    for index in 0..count {
        let Some(mut name) = hint(Id::new(index)) else { continue };
        while !taken.insert(name.clone()) {
            name = format!("{name}.{index}");
        }
        names[Id::new(index)] = spelled(&name);
    }
    names
}

/// Spells the parts of one function.
pub struct Printer<'a> {
    function: &'a Function,
    symbols: &'a Symbols,
    values: SecondaryMap<Value, String>,
    blocks: SecondaryMap<Block, String>,
}

impl<'a> Printer<'a> {
    pub fn new(function: &'a Function, symbols: &'a Symbols) -> Printer<'a> {
        let values = unique_names(function.value_count(), |value: Value| {
            let Instruction { op, ty, name, .. } = &function[value];
            let hint = || name.as_ref().map_or(value.index().to_string(), ToString::to_string);
            (*ty != Type::Void && !op.is_constant()).then(hint)
        });
        let blocks =
            unique_names(function.block_count(), |id| Some(function.block_name(id).to_string()));
        Printer { function, symbols, values, blocks }
    }

    pub fn block_name(&self, block: Block) -> &str {
        &self.blocks[block]
    }

    pub fn value(&self, value: Value) -> String {
        let ty = self.function[value].ty;
        match self.function[value].op {
            Op::Int(int) if ty == Type::I1 => (int != 0).to_string(),
            Op::Int(0) if ty == Type::Ptr => "null".into(),
            Op::Int(int) => int.to_string(),
            Op::Float(FloatBits(bits)) => float(ty, bits),
            Op::Undef => "undef".into(),
            Op::Symbol(symbol) => format!("@{}", spelled(&self.symbols[symbol].name)),
            _ => format!("%{}", self.values[value]),
        }
    }

    pub fn instruction(&self, instruction: Value) -> String {
        let Instruction { ty, origin, .. } = &self.function[instruction];
        let mut text = self.operation(instruction);
        if *ty != Type::Void {
            text = format!("{} = {text}", self.value(instruction));
        }
        if origin.cause != Cause::User {
            text += &format!(" !{}", origin.cause);
        }
        text
    }

    /// The word that says what an instruction does, such as `load`.
    pub fn opcode(&self, instruction: Value) -> String {
        let text = self.operation(instruction);
        text.trim_start_matches("tail ").split([' ', '(']).next().unwrap_or_default().into()
    }

    pub fn heading(&self) -> String {
        let Function { symbol, signature, .. } = self.function;
        let global = &self.symbols[*symbol];
        let known = global.attributes().map(attributes).unwrap_or_default();
        let callee = format!("@{}", spelled(&global.name));
        let call = self.call(signature, &callee, self.function.parameters());
        format!("define {}{call}{known}", linkage(global))
    }

    /// A call and a definition look alike: results, name, parameters.
    fn call(&self, signature: &Signature, callee: &str, values: &[Value]) -> String {
        let results = match signature.results[..] {
            [first, second] => format!("{{{first}, {second}}}"),
            _ => signature.result_type().to_string(),
        };
        let parameters = signature.parameters.iter().zip(values).map(|(parameter, &value)| {
            let passing = match parameter.passing {
                Passing::Plain => String::new(),
                Passing::NoAlias => "noalias ".into(),
                Passing::Result(object) => format!("sret({}) ", layout(object)),
                Passing::ByValue(object) => format!("byval({}) ", layout(object)),
            };
            format!("{} {passing}{}", parameter.ty, self.value(value))
        });
        let parameters = list(parameters.chain(signature.variadic.then(|| "...".into())));
        format!("{results} {callee}({parameters})")
    }

    pub fn typed(&self, value: Value) -> String {
        format!("{} {}", self.function[value].ty, self.value(value))
    }

    fn label(&self, block: Block) -> String {
        format!("label %{}", self.blocks[block])
    }

    fn operation(&self, instruction: Value) -> String {
        let Instruction { op, ty, .. } = &self.function[instruction];
        let operands = || list(op.operands().into_iter().map(|operand| self.typed(operand)));
        let pair = |lhs: &Value, rhs: &Value| format!("{}, {}", self.typed(*lhs), self.value(*rhs));
        match op {
            Op::Int(_) | Op::Float(_) | Op::Undef | Op::Symbol(_) | Op::Parameter(_) => {
                self.typed(instruction)
            }
            Op::Alloca { layout: object, .. } => format!("alloca {}", layout(*object)),
            Op::DynamicAlloca { align, .. } => format!("alloca {}, align {align}", operands()),
            Op::StackSave => "stacksave".into(),
            Op::StackRestore(_) => format!("stackrestore {}", operands()),
            Op::LifetimeStart(_) => format!("lifetime.start {}", operands()),
            Op::LifetimeEnd(_) => format!("lifetime.end {}", operands()),
            Op::Load { access: how, .. } => access("load", how, format!("{ty}, {}", operands())),
            Op::Store { address, value, access: how } => {
                access("store", how, format!("{}, {}", self.typed(*value), self.typed(*address)))
            }
            Op::MemCopy { may_overlap, volatile, .. } => {
                let name = if *may_overlap { "memmove" } else { "memcpy" };
                format!("{name} {}{}", flag(*volatile, "volatile "), operands())
            }
            Op::MemSet { volatile, .. } => {
                format!("memset {}{}", flag(*volatile, "volatile "), operands())
            }
            Op::AtomicUpdate { op, order, .. } => format!("atomicrmw {op} {order} {}", operands()),
            Op::CompareExchange { order, .. } => format!("cmpxchg {order} {}", operands()),
            Op::Fence(order) => format!("fence {order}"),
            Op::Barrier { clobbers_memory, .. } => {
                format!("barrier{}({})", flag(*clobbers_memory, " memory"), operands())
            }
            Op::Opaque(_) => format!("opaque {}", operands()),
            Op::PtrAdd { inbounds, .. } => {
                format!("ptradd {}{}", flag(*inbounds, "inbounds "), operands())
            }
            Op::Binary { op, lhs, rhs, nsw } => {
                format!("{op} {}{}", flag(*nsw, "nsw "), pair(lhs, rhs))
            }
            Op::Unary { op, .. } => format!("{op} {}", operands()),
            Op::Compare { predicate, lhs, rhs } => {
                let name = if predicate.is_float() { "fcmp" } else { "icmp" };
                format!("{name} {predicate} {}", pair(lhs, rhs))
            }
            Op::Overflows { op, signed, lhs, rhs } => {
                format!("overflows {}signed {op} {}", flag(!signed, "un"), pair(lhs, rhs))
            }
            Op::Cast { op, .. } => format!("{op} {} to {ty}", operands()),
            Op::Select { .. } => format!("select {}", operands()),
            Op::Phi(incoming) => {
                let entry = |&(from, value): &(Block, Value)| {
                    format!("[{}, %{}]", self.value(value), self.blocks[from])
                };
                format!("phi {ty} {}", list(incoming.iter().map(entry)))
            }
            Op::Call(call) => {
                let text = self.call(&call.signature, &self.value(call.callee), &call.arguments);
                format!("{}call {text}", flag(call.tail, "tail "))
            }
            Op::Extract { index, .. } => format!("extractvalue {ty}, {}, {index}", operands()),
            Op::VaStart(_) => format!("va_start {}", operands()),
            Op::Iteration(index) => format!("iteration of loop {}", index + 1),
            Op::Jump(target) => format!("br {}", self.label(*target)),
            Op::Branch { then, otherwise, .. } => {
                format!("br {}, {}, {}", operands(), self.label(*then), self.label(*otherwise))
            }
            Op::Switch { cases, default, .. } => {
                let cases = cases.iter().map(|(case, to)| format!("{case}: {}", self.label(*to)));
                format!("switch {}, {} [{}]", operands(), self.label(*default), list(cases))
            }
            Op::Return(values) if values.is_empty() => "ret void".into(),
            Op::Return(_) => format!("ret {}", operands()),
            Op::Unreachable => "unreachable".into(),
            Op::Trap => "trap".into(),
        }
    }
}

fn access(name: &str, access: &Access, operands: String) -> String {
    let atomic = access.atomic.map(|order| format!("atomic {order} ")).unwrap_or_default();
    let mut text = format!("{name} {}{atomic}{operands}", flag(access.volatile, "volatile "));
    if let Some(tag) = &access.tag {
        let names = [&tag.scalar].into_iter().chain(&tag.members).map(|name| spelled(name));
        text += &format!(" !tbaa({})", list(names));
    }
    for Restriction { scope, through } in &access.restrictions {
        text += &format!(" !{}({scope})", if *through { "restrict" } else { "noalias" });
    }
    text
}

/// Decimal where that is exact, and otherwise the bits.
fn float(ty: Type, bits: u128) -> String {
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits as u64));
    match ty {
        Type::F32 if single.is_finite() => format!("{single:?}"),
        Type::F64 if double.is_finite() => format!("{double:?}"),
        _ => format!("{bits:#x}"),
    }
}
