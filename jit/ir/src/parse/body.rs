//! Reads a function's blocks and instructions.

use super::{ModuleParser, annotations};
use crate::*;
use base::diagnostic::{Diagnostic, Result};
use base::source::{Name, Span};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

pub(super) fn parse(
    parser: &mut ModuleParser,
    function: Function,
    parameter_names: Vec<(Name, Span)>,
) -> Result<Function> {
    let mut body = BodyParser {
        parser,
        function,
        values: FxHashMap::default(),
        blocks: FxHashMap::default(),
        awaited_values: BTreeMap::new(),
        awaited_blocks: BTreeMap::new(),
    };
    for (index, name) in parameter_names.into_iter().enumerate() {
        body.define(name, body.function.parameters()[index])?;
    }
    body.blocks()?;
    body.function.settle_annotations();
    let values = body.awaited_values.iter().map(|(name, &(_, span))| (name, span));
    match values.chain(body.awaited_blocks.iter().map(|(name, &span)| (name, span))).next() {
        Some((name, span)) => Err(Diagnostic::error(span, format!("`%{name}` is never defined"))),
        None => Ok(body.function),
    }
}

pub(super) struct BodyParser<'p, 'a> {
    pub parser: &'p mut ModuleParser<'a>,
    pub function: Function,
    values: FxHashMap<Name, Value>,
    blocks: FxHashMap<Name, Block>,
    /// Names used before their definitions. A placeholder stands in for each such value.
    awaited_values: BTreeMap<Name, (Value, Span)>,
    awaited_blocks: BTreeMap<Name, Span>,
}

impl BodyParser<'_, '_> {
    pub fn eat(&mut self, token: &str) -> bool {
        self.parser.tokens.eat(token)
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        self.parser.tokens.expect(token)
    }

    fn blocks(&mut self) -> Result<()> {
        self.expect("{")?;
        self.preamble()?;
        let mut current = self.function.entry();
        self.blocks.insert("entry".into(), current);
        self.expect("entry")?;
        self.expect(":")?;
        while !self.eat("}") {
            if !self.parser.tokens.is_followed_by(':') {
                self.instruction(current)?;
                continue;
            }
            let span = self.parser.tokens.span();
            let name = self.parser.tokens.name()?;
            current = self.block_named((name.clone(), span));
            if self.awaited_blocks.remove(&name).is_none() {
                return Err(Diagnostic::error(span, format!("`{name}` labels two blocks")));
            }
            self.expect(":")?;
        }
        Ok(())
    }

    fn block_named(&mut self, (name, span): (Name, Span)) -> Block {
        *self.blocks.entry(name.clone()).or_insert_with(|| {
            self.awaited_blocks.insert(name.clone(), span);
            self.function.add_block(name)
        })
    }

    fn define(&mut self, (name, span): (Name, Span), value: Value) -> Result<()> {
        let fault = |what: &str| Err(Diagnostic::error(span, format!("`%{name}` {what}")));
        if self.function[value].ty == Type::Void {
            return fault("names an instruction that has no result");
        }
        if self.values.insert(name.clone(), value).is_some() {
            return fault("is defined twice");
        }
        if let Some((placeholder, _)) = self.awaited_values.remove(&name) {
            if self.function[placeholder].ty != self.function[value].ty {
                return fault("was used with another type");
            }
            self.function.replace(placeholder, value);
        }
        // A number, or one after a name, was only added to tell values apart.
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
        match stem.strip_suffix('.') {
            _ if !self.parser.has_debug_info() => self.function.set_name(value, name),
            _ if stem.is_empty() => {}
            Some(stem) => self.function.set_name(value, stem.into()),
            None => self.function.set_name(value, name),
        }
        Ok(())
    }

    fn instruction(&mut self, block: Block) -> Result<()> {
        let start = self.parser.tokens.span();
        let mut name = None;
        if self.parser.tokens.peek() == "%" {
            name = Some(self.parser.local_name()?);
            self.expect("=")?;
        }
        let (mut op, ty) = self.operation()?;
        let mut origin = Origin::user(self.parser.tokens.span_since(start));
        let mut annotation = None;
        while self.eat("!") {
            let span = self.parser.tokens.span();
            if let Some(read) = self.annotation()? {
                if !annotations::suits(&read, &op, ty) {
                    return Err(Diagnostic::error(span, "this instruction cannot have that"));
                }
                annotation = Some(read);
                continue;
            }
            match &mut op {
                _ if self.eat("at") => origin = self.parser.origin()?.because(origin.cause),
                Op::Alloca { variable, .. } | Op::DynamicAlloca { variable, .. }
                    if self.eat("variable") =>
                {
                    *variable = Some(self.variable_number()?);
                }
                Op::Load { access, .. } | Op::Store { access, .. } if self.eat("tbaa") => {
                    access.tag = Some(self.type_tag()?);
                }
                Op::Load { access, .. } | Op::Store { access, .. }
                    if matches!(self.parser.tokens.peek(), "restrict" | "noalias") =>
                {
                    let through = self.parser.tokens.advance() == "restrict";
                    let scope: u16 =
                        self.parser.parenthesized(|inner| inner.tokens.parse("a number"))?;
                    let scope = u32::from(scope);
                    self.function.restrict_scopes = self.function.restrict_scopes.max(scope + 1);
                    access.restrictions.push(Restriction { scope, through });
                }
                _ => origin.cause = self.parser.tokens.parse("`tbaa` or a cause")?,
            }
        }
        if let Op::Alloca { variable, .. } | Op::DynamicAlloca { variable, .. } = &mut op
            && !self.parser.has_debug_info()
        {
            *variable = name.clone().and_then(|name| self.variable(name));
        }
        let value = self.function.insert(Position::End(block), op, ty, origin);
        self.function.annotations.extend(annotation.map(|annotation| (value, annotation)));
        name.map_or(Ok(()), |name| self.define(name, value))
    }

    /// An alloca with a name, rather than a number, stands for a variable.
    fn variable(&mut self, (name, span): (Name, Span)) -> Option<VariableId> {
        name.parse::<u32>().is_err().then(|| {
            let origin = Origin::user(span);
            let variable = Variable { name, origin, is_parameter: false, values: Vec::new() };
            self.function.variables.push(variable)
        })
    }

    fn type_tag(&mut self) -> Result<Rc<TypeTag>> {
        self.parser.parenthesized(|parser| {
            let mut tag = TypeTag { scalar: parser.tokens.name()?, members: Vec::new() };
            while parser.tokens.eat(",") {
                tag.members.push(parser.tokens.name()?);
            }
            Ok(Rc::new(tag))
        })
    }

    pub fn value(&mut self, ty: Type) -> Result<Value> {
        let mistyped = self.parser.tokens.expected(&format!("a value of type {ty}"));
        let value = match self.parser.tokens.peek() {
            "%" => self.local(ty)?,
            "@" => self.function.address_of(self.parser.symbol()?.0),
            _ => match constant(self.parser.tokens.advance(), ty) {
                Some(op) => self.function.constant(ty, op),
                None => return Err(mistyped),
            },
        };
        if self.function[value].ty == ty { Ok(value) } else { Err(mistyped) }
    }

    fn local(&mut self, ty: Type) -> Result<Value> {
        let (name, span) = self.parser.local_name()?;
        if let Some(&value) = self.values.get(&name) {
            return Ok(value);
        }
        let at = Position::End(self.function.entry());
        let placeholder = || (self.function.insert(at, Op::Undef, ty, Origin::user(span)), span);
        Ok(self.awaited_values.entry(name).or_insert_with(placeholder).0)
    }

    pub fn typed(&mut self) -> Result<Value> {
        let ty = self.parser.ty()?;
        self.value(ty)
    }

    fn next_typed(&mut self) -> Result<Value> {
        self.expect(",")?;
        self.typed()
    }

    /// Two operands that share the type written before the first.
    fn pair(&mut self) -> Result<(Value, Value)> {
        let lhs = self.typed()?;
        self.expect(",")?;
        Ok((lhs, self.value(self.function[lhs].ty)?))
    }

    fn label(&mut self) -> Result<Block> {
        self.expect("label")?;
        let name = self.parser.local_name()?;
        Ok(self.block_named(name))
    }

    fn next_label(&mut self) -> Result<Block> {
        self.expect(",")?;
        self.label()
    }

    fn order(&mut self) -> Result<Order> {
        self.parser.tokens.parse("a memory order")
    }

    fn access(&mut self) -> Result<Access> {
        let volatile = self.eat("volatile");
        let atomic = if self.eat("atomic") { Some(self.order()?) } else { None };
        Ok(Access { volatile, atomic, ..Access::default() })
    }

    fn operation(&mut self) -> Result<(Op, Type)> {
        if let Some(op) = self.parser.tokens.eat_as() {
            let nsw = self.eat("nsw");
            let (lhs, rhs) = self.pair()?;
            return Ok((Op::Binary { op, lhs, rhs, nsw }, self.function[lhs].ty));
        }
        if let Some(op) = self.parser.tokens.eat_as() {
            let value = self.typed()?;
            return Ok((Op::Unary { op, value }, self.function[value].ty));
        }
        if let Some(op) = self.parser.tokens.eat_as() {
            let value = self.typed()?;
            self.expect("to")?;
            return Ok((Op::Cast { op, value }, self.parser.ty()?));
        }
        let unknown = self.parser.tokens.expected("an instruction");
        Ok(match self.parser.tokens.advance() {
            "alloca" => (self.alloca()?, Type::Ptr),
            "stacksave" => (Op::StackSave, Type::Ptr),
            "load" => {
                let (access, ty) = (self.access()?, self.parser.ty()?);
                (Op::Load { address: self.next_typed()?, access }, ty)
            }
            "atomicrmw" => {
                let (op, order) = (self.parser.tokens.parse("`add` or `xchg`")?, self.order()?);
                let (address, value) = (self.typed()?, self.next_typed()?);
                (Op::AtomicUpdate { op, address, value, order }, self.function[value].ty)
            }
            "cmpxchg" => {
                let (order, address) = (self.order()?, self.typed()?);
                let (expected, new) = (self.next_typed()?, self.next_typed()?);
                (Op::CompareExchange { address, expected, new, order }, self.function[new].ty)
            }
            "opaque" => {
                let value = self.typed()?;
                (Op::Opaque(value), self.function[value].ty)
            }
            "ptradd" => {
                let (inbounds, base) = (self.eat("inbounds"), self.typed()?);
                (Op::PtrAdd { base, offset: self.next_typed()?, inbounds }, Type::Ptr)
            }
            "icmp" | "fcmp" => {
                let predicate = self.parser.tokens.parse("a predicate")?;
                let (lhs, rhs) = self.pair()?;
                (Op::Compare { predicate, lhs, rhs }, Type::I1)
            }
            "overflows" => {
                let signed = !self.eat("unsigned") && self.expect("signed").map(|()| true)?;
                let op = self.parser.tokens.parse("`add`, `sub` or `mul`")?;
                let (lhs, rhs) = self.pair()?;
                (Op::Overflows { op, signed, lhs, rhs }, Type::I1)
            }
            "select" => {
                let (condition, then) = (self.typed()?, self.next_typed()?);
                let otherwise = self.next_typed()?;
                (Op::Select { condition, then, otherwise }, self.function[then].ty)
            }
            "extractvalue" => {
                let (ty, pair) = (self.parser.ty()?, self.next_typed()?);
                self.expect(",")?;
                (Op::Extract { pair, index: self.parser.tokens.parse("0 or 1")? }, ty)
            }
            "phi" => self.phi()?,
            "call" => self.call(false)?,
            "tail" => self.expect("call").and_then(|()| self.call(true))?,
            other => (self.effect(other)?.ok_or(unknown)?, Type::Void),
        })
    }

    /// The instruction called `name`, if it is one that has no result.
    fn effect(&mut self, name: &str) -> Result<Option<Op>> {
        Ok(Some(match name {
            "stackrestore" => Op::StackRestore(self.typed()?),
            "lifetime.start" => Op::LifetimeStart(self.typed()?),
            "lifetime.end" => Op::LifetimeEnd(self.typed()?),
            "store" => {
                let (access, value) = (self.access()?, self.typed()?);
                Op::Store { address: self.next_typed()?, value, access }
            }
            "memcpy" | "memmove" | "memset" => {
                let (volatile, to) = (self.eat("volatile"), self.typed()?);
                let (from, size) = (self.next_typed()?, self.next_typed()?);
                match name {
                    "memset" => Op::MemSet { to, byte: from, size, volatile },
                    _ => Op::MemCopy { to, from, size, may_overlap: name == "memmove", volatile },
                }
            }
            "fence" => Op::Fence(self.order()?),
            "barrier" => {
                let (clobbers_memory, mut inputs) = (self.eat("memory"), Vec::new());
                self.expect("(")?;
                while self.parser.tokens.continues(")", inputs.is_empty())? {
                    inputs.push(self.typed()?);
                }
                Op::Barrier { inputs, clobbers_memory }
            }
            "va_start" => Op::VaStart(self.typed()?),
            "iteration" => self.iteration()?,
            "br" if self.parser.tokens.peek() == "label" => Op::Jump(self.label()?),
            "br" => {
                let (condition, then) = (self.typed()?, self.next_label()?);
                Op::Branch { condition, then, otherwise: self.next_label()? }
            }
            "switch" => self.switch()?,
            "ret" if self.eat("void") => Op::Return(Default::default()),
            "ret" => {
                let first = self.typed()?;
                let second = if self.eat(",") { Some(self.typed()?) } else { None };
                Op::Return([first].into_iter().chain(second).collect())
            }
            "unreachable" => Op::Unreachable,
            "trap" => Op::Trap,
            _ => return Ok(None),
        }))
    }

    fn alloca(&mut self) -> Result<Op> {
        if self.parser.tokens.peek() != "i64" {
            return Ok(Op::Alloca { layout: self.parser.layout()?, variable: None });
        }
        let size = self.typed()?;
        Ok(Op::DynamicAlloca { size, align: self.parser.alignment()?, variable: None })
    }

    fn iteration(&mut self) -> Result<Op> {
        self.expect("of")?;
        self.expect("loop")?;
        let span = self.parser.tokens.span();
        let number: std::num::NonZeroU16 = self.parser.tokens.parse("a loop's number, from 1")?;
        let known = self.function.loops.len();
        self.function.loops.resize(known.max(number.get().into()), span);
        Ok(Op::Iteration(u32::from(number.get()) - 1))
    }

    fn phi(&mut self) -> Result<(Op, Type)> {
        let (ty, mut incoming) = (self.parser.ty()?, Vec::new());
        while incoming.is_empty() || self.eat(",") {
            self.expect("[")?;
            let value = self.value(ty)?;
            self.expect(",")?;
            let predecessor = self.parser.local_name()?;
            incoming.push((self.block_named(predecessor), value));
            self.expect("]")?;
        }
        Ok((Op::Phi(incoming), ty))
    }

    fn call(&mut self, tail: bool) -> Result<(Op, Type)> {
        let mut signature = Signature { results: self.parser.results()?, ..Signature::default() };
        let (callee, mut arguments) = (self.value(Type::Ptr)?, Vec::new());
        self.expect("(")?;
        while let Some(ty) = self.parser.next_parameter(&mut signature)? {
            arguments.push(self.value(ty)?);
        }
        let ty = signature.result_type();
        Ok((Op::Call(Box::new(Call { callee, arguments, signature, tail })), ty))
    }

    fn switch(&mut self) -> Result<Op> {
        let (value, default, mut cases) = (self.typed()?, self.next_label()?, Vec::new());
        self.expect("[")?;
        while self.parser.tokens.continues("]", cases.is_empty())? {
            let case = self.parser.tokens.parse("a number")?;
            self.expect(":")?;
            cases.push((case, self.label()?));
        }
        Ok(Op::Switch { value, cases, default })
    }
}

fn constant(text: &str, ty: Type) -> Option<Op> {
    let float = |bits: u128| Op::Float(FloatBits(bits));
    let bits = text.strip_prefix("0x").and_then(|digits| u128::from_str_radix(digits, 16).ok());
    Some(match (text, ty) {
        (_, Type::Void | Type::Pair) => return None,
        ("undef", _) => Op::Undef,
        ("true", Type::I1) => Op::Int(-1),
        ("false", Type::I1) | ("null", Type::Ptr) => Op::Int(0),
        _ if !ty.is_float() => Op::Int(ty.signed(text.parse().ok()?)),
        (_, Type::F32) if bits.is_none() => float(text.parse::<f32>().ok()?.to_bits().into()),
        (_, Type::F64) if bits.is_none() => float(text.parse::<f64>().ok()?.to_bits().into()),
        _ => float(bits.filter(|bits| bits >> ty.bits().min(80) == 0)?),
    })
}
