//! The guard around the initialization of a static object (Itanium C++ ABI, 3.3.3).
//!
//! Every pass through the declaration loads the guard's first byte. Only while that is zero does
//! control take the slow path, on which a lock decides between threads that arrive together.

use super::function::Lowering;
use crate::typed::{GlobalId, Once};
use base::source::Span;
use ir::{Access, Block, Cause, Op, Order, Predicate, Signature, Type, Value};

impl Lowering<'_> {
    pub fn once(&mut self, once: &Once) {
        let Once { guard, lock, ref effects, span } = *once;
        let guard = self.global_address(guard);
        let check = lock.map(|_| self.function.add_block("init.check"));
        let [init, end] = ["init", "init.end"].map(|name| self.function.add_block(name));

        self.cause = Cause::Guard;
        let access = Access { atomic: lock.map(|_| Order::Acquire), ..Access::default() };
        let is_done = self.at(span).load(Type::I8, guard, access);
        self.proceed_if(Predicate::Eq, is_done, [check.unwrap_or(init), end], span);
        if let Some([acquire, _]) = lock {
            let is_first = self.call_on_guard(acquire, guard, Some(Type::I32), span);
            self.proceed_if(Predicate::Ne, is_first, [init, end], span);
        }

        self.cause = Cause::User;
        for effect in effects {
            self.effect(effect);
        }

        self.cause = Cause::Guard;
        let done = self.function.int(Type::I8, 1);
        match lock {
            Some([_, release]) => self.call_on_guard(release, guard, None, span),
            None => self.at(span).store(guard, done, Access::default()),
        };
        self.enter(end, span);
        self.cause = Cause::User;
    }

    /// Carries on in the first block if `value` stands so to zero.
    pub fn proceed_if(&mut self, predicate: Predicate, value: Value, to: [Block; 2], span: Span) {
        let (zero, [then, otherwise]) = (self.function.zero(self.function[value].ty), to);
        let condition = self.at(span).compare(predicate, value, zero);
        self.terminate_into(Op::Branch { condition, then, otherwise }, then, span);
    }

    fn call_on_guard(
        &mut self,
        callee: GlobalId,
        guard: Value,
        result: Option<Type>,
        span: Span,
    ) -> Value {
        let parameters = [Type::Ptr.into()].into_iter().collect();
        let signature =
            Signature { parameters, results: result.into_iter().collect(), variadic: false };
        let callee = self.global_address(callee);
        self.at(span).call(callee, vec![guard], signature)
    }
}
