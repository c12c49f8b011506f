//! What can be learned about `static` variables by looking at every use.
//!
//! No other unit can name one. So if this unit never lets its address go, no pointer reaches it; if
//! it also never writes it, the variable is a constant; and if it never reads it, the stores are
//! dead.
//!
//! A variable with a volatile or atomic access keeps its loads and stores.

use super::support::surgery::discard;
use super::{Context, Remarks, UnitInProgress};
use crate::analysis::{ModRef, effects, roots, usages};
use base::flags::Flags;
use cranelift_entity::SecondaryMap;
use ir::*;

#[derive(Clone, Default)]
struct GlobalUses {
    touch: ModRef,
    is_addressed: bool,
    is_observable: bool,
    /// Each with the function that holds it.
    stores: Vec<(Symbol, Value)>,
}

pub fn run(program: &mut UnitInProgress, flags: &Flags, remarks: &Remarks) {
    let mut uses = survey(program);
    for symbol in program.unit.symbols.keys() {
        let GlobalUses { touch, is_addressed, is_observable, stores } =
            std::mem::take(&mut uses[symbol]);
        if !is_private_variable(&program.unit.symbols[symbol])
            || is_addressed
            || touch == ModRef::NONE
        {
            continue;
        }
        let context = Context::new(program, flags, remarks);
        if !program.unit.never_addressed.contains(symbol) {
            context.passed_symbol(symbol, |it| {
                format!("no pointer can reach {it}: its address is never taken")
            });
        }
        if !is_observable && !touch.writes {
            context.passed_symbol(symbol, |it| {
                format!("{it} is treated as a constant: nothing ever writes it")
            });
            if let GlobalKind::Object(object) = &mut program.unit.symbols[symbol].kind {
                object.constant = true;
            }
        } else if !is_observable && !touch.reads {
            stores
                .into_iter()
                .for_each(|(holder, store)| remove_store(program, flags, remarks, holder, store));
        }
        program.unit.never_addressed.insert(symbol);
    }
}

pub fn is_private_variable(global: &Global) -> bool {
    global.linkage == Linkage::Internal
        && global.object().is_some_and(|it| !it.constant && !it.thread_local)
}

fn survey(program: &UnitInProgress) -> SecondaryMap<Symbol, GlobalUses> {
    let unit = &program.unit;
    let mut all = SecondaryMap::<Symbol, GlobalUses>::new();
    for (holder, _) in unit.symbols.iter().filter(|it| it.1.object().is_some()) {
        for named in program.named_by(holder) {
            all[named].is_addressed = true;
        }
    }
    for function in program.bodies() {
        for (symbol, address) in
            function.symbols().filter(|it| is_private_variable(&unit.symbols[it.0]))
        {
            let uses = &mut all[symbol];
            for usage in usages(function, unit, address) {
                let op = &function[usage.user].op;
                uses.touch |= usage.touch;
                // A callee that merely borrows the pointer still has a parameter that points here.
                uses.is_addressed |=
                    usage.escapes || matches!(op, Op::Call(_) | Op::Compare { .. });
                uses.is_observable |= effects(function, unit, usage.user).observable;
                if usage.touch.writes
                    && roots(function, usage.pointer).is_some_and(|it| it.len() == 1)
                {
                    uses.stores.push((function.symbol, usage.user));
                }
            }
        }
    }
    all
}

fn remove_store(
    program: &mut UnitInProgress,
    flags: &Flags,
    remarks: &Remarks,
    holder: Symbol,
    store: Value,
) {
    let mut function = program.functions[holder].take().expect("a store is in a function");
    let context = Context::new(program, flags, remarks);
    context.passed(&function, store, |it| {
        format!("the store to {it} is removed: nothing ever reads the variable")
    });
    discard(&mut function, &program.unit, store);
    program.functions[holder] = Some(function);
}
