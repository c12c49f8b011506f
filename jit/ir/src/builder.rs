//! A cursor for writing instructions without spelling out each one's type and origin.

use super::*;

pub struct Builder<'f> {
    pub function: &'f mut Function,
    pub position: Position,
    pub origin: Origin,
}

impl Function {
    /// A builder that writes just before `instruction`, in its name.
    pub fn before(&mut self, instruction: Value) -> Builder<'_> {
        let origin = self[instruction].origin.clone();
        Builder { function: self, position: Position::Before(instruction), origin }
    }

    /// A builder that appends to `block`.
    pub fn at_end(&mut self, block: Block, origin: Origin) -> Builder<'_> {
        Builder { function: self, position: Position::End(block), origin }
    }
}

impl Builder<'_> {
    pub fn insert(&mut self, op: Op, ty: Type) -> Value {
        self.function.insert(self.position, op, ty, self.origin.clone())
    }

    /// Inserts an instruction that has no result.
    pub fn effect(&mut self, op: Op) -> Value {
        self.insert(op, Type::Void)
    }

    pub fn load(&mut self, ty: Type, address: Value, access: Access) -> Value {
        self.insert(Op::Load { address, access }, ty)
    }

    pub fn store(&mut self, address: Value, value: Value, access: Access) -> Value {
        self.effect(Op::Store { address, value, access })
    }

    /// An operation that wraps.
    pub fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        self.insert(Op::Binary { op, lhs, rhs, nsw: false }, self.function[lhs].ty)
    }

    /// An operation that wraps, with a constant on its right.
    pub fn binary_with(&mut self, op: BinaryOp, lhs: Value, constant: i64) -> Value {
        let rhs = self.function.int(self.function[lhs].ty, constant);
        self.binary(op, lhs, rhs)
    }

    pub fn compare(&mut self, predicate: Predicate, lhs: Value, rhs: Value) -> Value {
        self.insert(Op::Compare { predicate, lhs, rhs }, Type::I1)
    }

    pub fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        self.insert(Op::Cast { op, value }, ty)
    }

    /// The integer `value` truncated or extended to `ty`.
    pub fn resize(&mut self, value: Value, ty: Type, signed: bool) -> Value {
        resizing(self.function[value].ty, ty, signed).map_or(value, |op| self.cast(op, value, ty))
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.insert(Op::Select { condition, then, otherwise }, self.function[then].ty)
    }

    /// The address `bytes` further into the object at `base`.
    pub fn offset(&mut self, base: Value, bytes: i64) -> Value {
        if bytes == 0 {
            return base;
        }
        let offset = self.function.int(Type::I64, bytes);
        self.insert(Op::PtrAdd { base, offset, inbounds: true }, Type::Ptr)
    }

    pub fn call(&mut self, callee: Value, arguments: Vec<Value>, signature: Signature) -> Value {
        let ty = signature.result_type();
        self.insert(Op::Call(Box::new(Call { callee, arguments, signature, tail: false })), ty)
    }
}
