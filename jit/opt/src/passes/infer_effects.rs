//! Working out from a function's body what a call to it may do.
//!
//! Each access is charged to an argument, to a `static` variable by name or, as in gcc and
//! clang, to everything else at once. The function's own variables are nobody else's business. Callees
//! come first, so their summaries are ready; a caller then need not reload what the call cannot
//! have changed.
//!
//! An `inline` definition is not read, because the call may go to another definition.

use super::Context;
use super::support::nest::LoopNest;
use crate::analysis::*;
use ir::*;

/// A function that names more statics than this is said to touch everything.
const MOST_GLOBALS: usize = 16;

pub fn run(function: &Function, context: &Context) -> Option<Summary> {
    let global = &context.unit.symbols[function.symbol];
    let attributes = global.attributes()?;
    if global.linkage == Linkage::Inline || attributes.purity != Purity::Unknown {
        return None;
    }
    let nest = LoopNest::new(function);
    let summary = Summary {
        arguments: function
            .parameters()
            .iter()
            .map(|&it| fate_of(function, context.unit, it))
            .collect(),
        other_arguments: ArgumentSummary::ANY,
        may_not_return: function.blocks().any(|block| nest.may_spin_at(function, block)),
        returns_fresh: attributes.returns_fresh || returns_fresh(function, context.unit),
        ..Summary::default()
    };
    let mut inference = Inference { function, unit: context.unit, summary };
    function.all_instructions().for_each(|instruction| inference.visit(instruction));
    let mut summary = inference.summary;
    // Two calls must not be merged into one object.
    summary.observable |= summary.returns_fresh;
    summary.may_not_return |= attributes.no_return;
    if let Some(finding) = headline(&summary) {
        context.passed_symbol(function.symbol, |it| format!("{it} {finding}"));
    }
    Some(summary)
}

/// Whether a parameter's pointer outlives the call. What is done through it is added later.
fn fate_of(function: &Function, unit: &UnitSummary, parameter: Value) -> ArgumentSummary {
    if function[parameter].ty != Type::Ptr {
        // A call without a prototype may pass a pointer all the same.
        return ArgumentSummary { touch: ModRef::NONE, ..ArgumentSummary::ANY };
    }
    let leaks = usages(function, unit, parameter).into_iter().filter(|usage| usage.escapes);
    let (returns, others): (Vec<Usage>, Vec<Usage>) =
        leaks.partition(|it| matches!(function[it.user].op, Op::Return(_)));
    ArgumentSummary {
        touch: ModRef::NONE,
        captured: !others.is_empty(),
        returned: !returns.is_empty(),
    }
}

fn returns_fresh(function: &Function, unit: &UnitSummary) -> bool {
    let is_return = |instruction: Value| matches!(function[instruction].op, Op::Return(_));
    let is_fresh = |&root: &Value| {
        let is_only_returned =
            || usages(function, unit, root).iter().all(|it| !it.escapes || is_return(it.user));
        function.as_int(root) == Some(0)
            || Root::of(function, unit, root) == Root::Fresh && is_only_returned()
    };
    let mut results = function
        .all_instructions()
        .filter(|&it| is_return(it))
        .flat_map(|it| function[it].op.operands());
    function.signature.results[..] == [Type::Ptr]
        && results
            .all(|result| roots(function, result).is_some_and(|roots| roots.iter().all(is_fresh)))
}

struct Inference<'a> {
    function: &'a Function,
    unit: &'a UnitSummary,
    summary: Summary,
}

impl Inference<'_> {
    fn visit(&mut self, instruction: Value) {
        let function = self.function;
        let effects = effects(function, self.unit, instruction);
        match &function[instruction].op {
            Op::Call(call) => return self.call(call),
            Op::Load { address, access } | Op::Store { address, access, .. }
                if access.atomic.is_none() =>
            {
                self.charge(*address, effects.memory);
            }
            Op::MemCopy { to, from, .. } => {
                self.charge(*to, ModRef::WRITE);
                self.charge(*from, ModRef::READ);
            }
            Op::MemSet { to, .. } | Op::VaStart(to) => self.charge(*to, ModRef::WRITE),
            Op::LifetimeStart(_) | Op::LifetimeEnd(_) | Op::StackRestore(_) => return,
            op if effects.memory != ModRef::NONE => {
                self.summary.anything = ModRef::ANY;
                let pointers = op.operands().into_iter().filter(|&it| function[it].ty == Type::Ptr);
                pointers.for_each(|pointer| self.charge(pointer, ModRef::ANY));
            }
            _ => {}
        }
        self.summary.observable |= effects.observable;
        self.summary.may_not_return |= effects.may_not_return;
    }

    fn call(&mut self, call: &Call) {
        let function = self.function;
        // A call to itself does nothing new, except to its arguments, and it might never end.
        let recursion = Summary {
            other_arguments: ArgumentSummary::ANY,
            may_not_return: true,
            ..Summary::default()
        };
        let is_recursive = function.as_symbol(call.callee) == Some(function.symbol);
        let callee = if is_recursive { &recursion } else { self.unit.summary(function, call) };
        for (index, &argument) in
            call.arguments.iter().enumerate().filter(|it| function[*it.1].ty == Type::Ptr)
        {
            self.charge(argument, callee.argument(call, index).touch);
        }
        for &(global, touch) in &callee.globals {
            self.charge_global(global, touch);
        }
        self.summary.anything |= callee.anything;
        self.summary.sets_errno |= callee.sets_errno;
        self.summary.observable |= callee.observable;
        self.summary.may_not_return |= callee.may_not_return;
    }

    fn charge(&mut self, pointer: Value, touch: ModRef) {
        let Some(roots) = roots(self.function, pointer) else {
            self.summary.anything |= touch;
            for argument in &mut self.summary.arguments {
                argument.touch |= touch;
            }
            return;
        };
        for root in roots {
            match (Root::of(self.function, self.unit, root), &self.function[root].op) {
                (Root::Local | Root::Fresh, _) => {}
                (Root::Global(global), _) => self.charge_global(global, touch),
                (_, Op::Parameter(index)) => self.summary.arguments[*index as usize].touch |= touch,
                _ => self.summary.anything |= touch,
            }
        }
    }

    fn charge_global(&mut self, global: Symbol, touch: ModRef) {
        if touch == ModRef::NONE || self.unit.symbols[global].object().is_none_or(|it| it.constant)
        {
            return;
        }
        let is_static = self.unit.symbols[global].linkage == Linkage::Internal;
        let globals = &mut self.summary.globals;
        match globals.iter().position(|known| known.0 == global) {
            Some(index) => globals[index].1 |= touch,
            None if is_static && globals.len() < MOST_GLOBALS => globals.push((global, touch)),
            None => self.summary.anything |= touch,
        }
    }
}

fn headline(summary: &Summary) -> Option<&'static str> {
    let by_name = summary.globals.iter().fold(ModRef::NONE, |sum, it| sum | it.1);
    let by_argument = summary.arguments.iter().fold(ModRef::NONE, |sum, it| sum | it.touch);
    Some(match summary.anything | by_name | by_argument {
        _ if summary.anything.writes || summary.observable || summary.sets_errno => return None,
        ModRef::NONE => "touches no memory",
        ModRef::READ => "only reads memory",
        _ if !by_name.writes => "writes memory only through its arguments",
        _ => "writes only statics that it names, and through its arguments",
    })
}
