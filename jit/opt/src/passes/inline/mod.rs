//! Inlining: replacing a call with a copy of the callee's body.
//!
//! The copy does what the call did, and now the caller's passes can see it: an address that
//! escaped into the callee no longer escapes. Callees are optimized first, so their size is judged
//! after it has shrunk.
//!
//! It declines a function that is recursive, marked `noinline`, too large, or that needs a frame
//! of its own.

mod splice;

use super::Context;
use super::support::nest::LoopNest;
use base::flags::Level;
use ir::*;

/// The largest callees, in instructions, that are worth a copy at each call.
const SMALL_AT_O1: usize = 6;
const SMALL: usize = 30;
const DECLARED_INLINE: usize = 100;
/// A `static` function with one caller is moved, not copied. The limit bounds compile time.
const CALLED_ONCE: usize = 500;
/// A caller may grow by its own size and this many instructions.
const GROWTH: usize = 4000;
/// Each lies inside the last. A fourth made Fibonacci's function slower again.
const SELF_COPIES: usize = 3;

pub fn run(function: &mut Function, context: &Context) {
    let mut room = GROWTH + function.all_instructions().count();
    for (call, symbol) in direct_calls(function) {
        let verdict = body(function, context, call, symbol)
            .and_then(|callee| is_worthwhile(context, callee, &mut room).map(|()| callee));
        carry_out(function, context, call, symbol, verdict);
    }
}

/// Inlines only what `__attribute__((always_inline))` demands. Every level runs this.
pub fn run_always(function: &mut Function, context: &Context) {
    for (call, symbol) in direct_calls(function) {
        if inlining(context, symbol) == Inlining::Always {
            carry_out(function, context, call, symbol, body(function, context, call, symbol));
        }
    }
}

/// Gives a function a few copies of itself, where `tail-recursion` has made a loop of one of its calls
/// to itself and left another inside. Most calls of such a function are leaves that do next to
/// nothing, and those now cost no call.
///
/// A function with a slot or a loop of its own is left alone, so that the frames and the loops that
/// a learner counts are still those of the source.
pub fn run_on_recursion(function: &mut Function, context: &Context) {
    let [(call, symbol)] = calls_to_itself(function)[..] else { return };
    let is_in_loop =
        function.block_of(call).and_then(|it| LoopNest::new(function).loops.innermost(it));
    let is_plain = function.loops.is_empty()
        && function
            .all_instructions()
            .all(|it| !matches!(function[it].op, Op::Alloca { .. } | Op::DynamicAlloca { .. }));
    if is_in_loop.is_some()
        && is_plain
        && agreement(function, call, function).is_ok()
        && is_worthwhile(context, function, &mut { GROWTH }).is_ok()
    {
        let (name, copy) = (&context.unit.symbols[symbol].name, function.clone());
        context.passed(function, call, |_| {
            format!("`{name}` is inlined into itself, {SELF_COPIES} times")
        });
        for _ in 0..SELF_COPIES {
            let (innermost, _) = calls_to_itself(function)[0];
            splice::splice(function, context, innermost, &copy);
        }
    }
}

fn calls_to_itself(function: &Function) -> Vec<(Value, Symbol)> {
    direct_calls(function).into_iter().filter(|&(_, callee)| callee == function.symbol).collect()
}

/// Last first, so that splitting a block at each call moves each instruction only once.
fn direct_calls(function: &Function) -> Vec<(Value, Symbol)> {
    let callee = |instruction: Value| match &function[instruction].op {
        Op::Call(call) => Some((instruction, function.as_symbol(call.callee)?)),
        _ => None,
    };
    function
        .blocks()
        .flat_map(|block| function.instructions_backwards(block))
        .filter_map(callee)
        .collect()
}

fn inlining(context: &Context, symbol: Symbol) -> Inlining {
    context.unit.symbols[symbol].attributes().map_or(Inlining::Never, |it| it.inlining)
}

fn carry_out(
    function: &mut Function,
    context: &Context,
    call: Value,
    symbol: Symbol,
    verdict: Result<&Function, &str>,
) {
    let [name, caller] = [symbol, function.symbol].map(|it| &context.unit.symbols[it].name);
    match verdict.and_then(|callee| can_be_copied(context, callee).map(|()| callee)) {
        Ok(callee) => {
            context.passed(function, call, |_| format!("`{name}` is inlined into `{caller}`"));
            splice::splice(function, context, call, callee);
        }
        Err(why) => context.missed(function, call, |_| format!("`{name}` is not inlined: {why}")),
    }
}

/// The definition that `call` calls, if it can be seen and the call agrees with it.
fn body<'a>(
    function: &Function,
    context: &Context<'a>,
    call: Value,
    symbol: Symbol,
) -> Result<&'a Function, &'static str> {
    let absence = if symbol == function.symbol {
        "it is recursive"
    } else {
        "its definition is not in this file"
    };
    let callee = context.program.functions[symbol].as_ref().ok_or(absence)?;
    agreement(function, call, callee).map(|()| callee)
}

fn agreement(function: &Function, call: Value, callee: &Function) -> Result<(), &'static str> {
    let passed_as = |parameter: &Parameter| match parameter.passing {
        Passing::NoAlias | Passing::Result(_) => Parameter::from(parameter.ty),
        _ => *parameter,
    };
    let agrees = |Signature { parameters, results, .. }: &Signature| {
        *results == callee.signature.results
            && parameters.iter().map(passed_as).eq(callee
                .signature
                .parameters
                .iter()
                .map(passed_as))
    };
    match &function[call].op {
        _ if callee.signature.variadic => Err("it takes a variable number of arguments"),
        Op::Call(call) if agrees(&call.signature) => Ok(()),
        _ => Err("the call does not match its definition"),
    }
}

fn is_worthwhile(
    context: &Context,
    callee: &Function,
    room: &mut usize,
) -> Result<(), &'static str> {
    let is_only_call = context.unit.symbols[callee.symbol].linkage == Linkage::Internal
        && context.program.mentions[callee.symbol] == 1;
    let limit = match inlining(context, callee.symbol) {
        Inlining::Never => return Err("it is marked `noinline`"),
        _ if !context.flags.inline => return Err("`-fno-inline` forbids it"),
        _ if is_only_call => CALLED_ONCE,
        Inlining::Hinted | Inlining::Always => DECLARED_INLINE,
        Inlining::Default if context.flags.level == Level::O1 => SMALL_AT_O1,
        Inlining::Default => SMALL,
    } + callee.parameters().len();
    let size =
        callee.all_instructions().filter(|&it| emits_code(&callee[it].op)).take(limit + 1).count();
    if size > limit {
        return Err("it is too large");
    }
    if !is_only_call && size > SMALL_AT_O1 {
        *room = room.checked_sub(size).ok_or("the caller has grown too large")?;
    }
    Ok(())
}

fn can_be_copied(context: &Context, callee: &Function) -> Result<(), &'static str> {
    if context.program.calls_returns_twice(callee) {
        return Err("it calls a function that returns twice");
    }
    callee.all_instructions().try_for_each(|instruction| match &callee[instruction].op {
        Op::Call(call) if callee.as_symbol(call.callee) == Some(callee.symbol) => {
            Err("it is recursive")
        }
        Op::DynamicAlloca { .. } => Err("its frame has a variable size"),
        _ => Ok(()),
    })
}

fn emits_code(op: &Op) -> bool {
    !matches!(
        op,
        Op::Alloca { .. }
            | Op::LifetimeStart(_)
            | Op::LifetimeEnd(_)
            | Op::Iteration(_)
            | Op::Phi(_)
            | Op::PtrAdd { .. }
            | Op::Jump(_)
            | Op::Return(_)
    )
}
