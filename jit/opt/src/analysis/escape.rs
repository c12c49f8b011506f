//! Escape analysis: when does the rest of the program learn an object's address?
//!
//! A variable, a fresh allocation and the target of a `restrict` parameter start out private: only
//! pointers computed from their own address reach them. The address escapes when it is stored,
//! turned into an integer or handed to a function that may keep it. An escaped `&a[1]` exposes all
//! of `a`. What ran before the escape is not affected by it.

use super::{ModRef, UnitSummary};
use cranelift_entity::SecondaryMap;
use ir::flow::Cfg;
use ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// How many phis and selects a pointer is followed through before it is given up as lost.
const MERGES: usize = 32;

/// What a pointer was first obtained from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    /// An alloca, or a parameter's own copy of a struct.
    Local,
    Fresh,
    Restrict,
    Global(Symbol),
    /// A plain parameter.
    Parameter,
    /// Loaded from memory, returned by a call or made from an integer.
    Foreign,
}

impl Root {
    pub fn of(function: &Function, unit: &UnitSummary, pointer: Value) -> Root {
        match &function[pointer].op {
            Op::Alloca { .. } | Op::DynamicAlloca { .. } => Root::Local,
            Op::Symbol(symbol) => Root::Global(*symbol),
            Op::Call(call) if unit.summary(function, call).returns_fresh => Root::Fresh,
            Op::Parameter(index) => match function.signature.parameters[*index as usize].passing {
                Passing::Plain => Root::Parameter,
                Passing::NoAlias | Passing::Result(_) => Root::Restrict,
                Passing::ByValue(_) => Root::Local,
            },
            _ => Root::Foreign,
        }
    }

    pub fn starts_private(self) -> bool {
        matches!(self, Root::Local | Root::Fresh | Root::Restrict)
    }
}

/// The values that `pointer` may be computed from, or `None` if they are too many to follow.
pub fn roots(function: &Function, pointer: Value) -> Option<SmallVec<[Value; 2]>> {
    let mut found = SmallVec::new();
    let mut seen: SmallVec<[Value; 8]> = smallvec::smallvec![pointer];
    let mut next = 0;
    while let Some(&value) = seen.get(next) {
        next += 1;
        let sources: SmallVec<[Value; 4]> = match &function[value].op {
            Op::PtrAdd { base, .. } => smallvec::smallvec![*base],
            Op::Select { then, otherwise, .. } => smallvec::smallvec![*then, *otherwise],
            Op::Phi(incoming) if incoming.len() > MERGES => return None,
            phi @ Op::Phi(_) => phi.operands(),
            _ => {
                found.push(value);
                continue;
            }
        };
        for source in sources {
            if !seen.contains(&source) {
                seen.push(source);
            }
        }
        if seen.len() > MERGES {
            return None;
        }
    }
    Some(found)
}

/// One thing that is done with a pointer into an object.
#[derive(Clone, Copy)]
pub struct Usage {
    pub user: Value,
    pub pointer: Value,
    pub touch: ModRef,
    pub escapes: bool,
}

/// Everything that is done with `object`'s address, other than computing more addresses from it.
pub fn usages(function: &Function, unit: &UnitSummary, object: Value) -> Vec<Usage> {
    let (mut found, mut merges, mut pending) = (Vec::new(), FxHashSet::default(), vec![object]);
    while let Some(pointer) = pending.pop() {
        for user in function.users(pointer) {
            match function[user].op {
                Op::PtrAdd { .. } => pending.push(user),
                Op::Phi(_) | Op::Select { .. } if merges.contains(&user) => {}
                Op::Phi(_) | Op::Select { .. } if merges.len() < MERGES => {
                    merges.insert(user);
                    pending.push(user);
                }
                _ => found.push(usage(function, unit, user, pointer)),
            }
        }
    }
    found
}

fn usage(function: &Function, unit: &UnitSummary, user: Value, pointer: Value) -> Usage {
    let (touch, escapes) = match &function[user].op {
        Op::Load { .. } => (ModRef::READ, false),
        Op::Store { value, .. } if *value != pointer => (ModRef::WRITE, false),
        Op::MemSet { .. } | Op::VaStart(_) => (ModRef::WRITE, false),
        Op::MemCopy { to, from, .. } => {
            (ModRef { reads: *from == pointer, writes: *to == pointer }, false)
        }
        Op::AtomicUpdate { value, .. } => (ModRef::ANY, *value == pointer),
        Op::CompareExchange { new, .. } => (ModRef::ANY, *new == pointer),
        Op::Compare { .. } | Op::LifetimeStart(_) | Op::LifetimeEnd(_) => (ModRef::NONE, false),
        Op::Return(_) => (ModRef::NONE, true),
        Op::Call(call) if call.callee != pointer => {
            let summary = unit.summary(function, call);
            let passed =
                (0..call.arguments.len()).filter(|&index| call.arguments[index] == pointer);
            passed.map(|index| summary.argument(call, index)).fold(
                (ModRef::NONE, false),
                |sum, it| {
                    // An unused result of a call that only reads may yet be reused for a later call.
                    let result_matters = function.use_count(user) > 0 || !it.touch.writes;
                    (sum.0 | it.touch, sum.1 || it.captured || it.returned && result_matters)
                },
            )
        }
        _ => (ModRef::ANY, true),
    };
    Usage { user, pointer, touch, escapes }
}

/// When each private object of one function escapes.
///
/// Instructions are numbered in reverse postorder. An escape takes effect from the lowest number
/// that can be reached from it, which inside a loop is the top of the loop.
pub struct Escapes {
    time: SecondaryMap<Value, Option<u32>>,
    first_escape: FxHashMap<Value, u32>,
}

impl Escapes {
    pub fn new(function: &Function, cfg: &Cfg, unit: &UnitSummary) -> Escapes {
        let mut time = SecondaryMap::with_capacity(function.value_count());
        let body = cfg.reverse_postorder().iter().flat_map(|&block| function.instructions(block));
        let mut objects = Vec::new();
        for (now, value) in (0..).zip(function.parameters().iter().copied().chain(body)) {
            time[value] = Some(now);
            if function[value].ty == Type::Ptr && Root::of(function, unit, value).starts_private() {
                objects.push(value);
            }
        }
        let mut escapes = Escapes { time, first_escape: FxHashMap::default() };
        if objects.is_empty() {
            return escapes;
        }
        let onward = escapes.earliest_after(function, cfg);
        for object in objects {
            let leaks = usages(function, unit, object).into_iter().filter(|usage| usage.escapes);
            let times = leaks.filter_map(|leak| {
                Some(escapes.time[leak.user]?.min(onward[function.block_of(leak.user)?]))
            });
            let first = times.min().unwrap_or(u32::MAX);
            escapes.first_escape.insert(object, first);
        }
        escapes
    }

    /// Whether `object` is sure not to have escaped by the time `instruction` has run.
    pub fn is_private_at(&self, object: Value, instruction: Value) -> bool {
        let now = self.time[instruction].unwrap_or(u32::MAX - 1);
        now < self.first_escape(object)
    }

    /// A number that is lower for an object that escapes sooner.
    pub fn first_escape(&self, object: Value) -> u32 {
        self.first_escape.get(&object).copied().unwrap_or(0)
    }

    pub fn never_escapes(&self, object: Value) -> bool {
        self.first_escape(object) == u32::MAX
    }

    /// For each block, the lowest number among the instructions that may run after it.
    fn earliest_after(&self, function: &Function, cfg: &Cfg) -> SecondaryMap<Block, u32> {
        let mut earliest = SecondaryMap::with_default(u32::MAX);
        for &target in cfg.reverse_postorder() {
            let start = function.first(target).and_then(|first| self.time[first]).unwrap_or(0);
            let mut pending = cfg.predecessors(target).to_vec();
            while let Some(block) = pending.pop() {
                if earliest[block] == u32::MAX {
                    earliest[block] = start;
                    pending.extend(cfg.predecessors(block));
                }
            }
        }
        earliest
    }
}
