//! What is known about a number at one place in the program.
//!
//! Knowledge comes from how the number was computed, and from the branches that were taken to get
//! here. Both searches are shallow, so a question costs the same in a function of any length.

use super::Induction;
use ir::flow::Dominators;
use ir::*;
use smallvec::SmallVec;

const DEPTH: u32 = 4;
/// How many dominating blocks are asked what they tested.
const ANCESTORS: usize = 16;

/// The least and greatest values of an integer, read as signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn full(ty: Type) -> Interval {
        let half = 1 << (ty.bits() - 1);
        Interval { low: -half, high: half - 1 }
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    fn around(values: impl IntoIterator<Item = i128>) -> Interval {
        let empty = Interval { low: i128::MAX, high: i128::MIN };
        values
            .into_iter()
            .fold(empty, |it, x| Interval { low: it.low.min(x), high: it.high.max(x) })
    }

    /// Contradictory facts mean code that never runs. Any answer would do; the old one is kept.
    fn within(self, other: Interval) -> Interval {
        let both = Interval { low: self.low.max(other.low), high: self.high.min(other.high) };
        if both.low <= both.high { both } else { self }
    }

    fn unsigned(self, ty: Type) -> Interval {
        let modulus = 1 << ty.bits();
        match self {
            Interval { low: 0.., .. } => self,
            Interval { high: 0.., .. } => Interval { low: 0, high: modulus - 1 },
            _ => Interval { low: self.low + modulus, high: self.high + modulus },
        }
    }
}

/// What a signed overflow is taken to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overflow {
    Wraps,
    /// It never happens in an operation marked `nsw`.
    IsUndefined,
}

#[derive(Clone)]
pub struct KnownRanges<'f> {
    function: &'f Function,
    pub overflow: Overflow,
    /// The conditions that were tested on the way here, and how each came out.
    conditions: SmallVec<[(Value, bool); 8]>,
}

impl<'f> KnownRanges<'f> {
    /// What holds wherever the values exist.
    pub fn anywhere(function: &'f Function) -> KnownRanges<'f> {
        KnownRanges { function, overflow: Overflow::Wraps, conditions: SmallVec::new() }
    }

    /// What holds in `block`. Without `dominators`, only lone predecessors are consulted.
    pub fn at(function: &'f Function, block: Block, dominators: Option<&Dominators>) -> Self {
        let mut knowledge = KnownRanges::anywhere(function);
        let above = |&block: &Block| match function.predecessors(block) {
            &[only] => Some(only),
            _ => dominators?.parent(block),
        };
        for block in std::iter::successors(Some(block), above).take(ANCESTORS) {
            let goes_round = |from| dominators.is_some_and(|it| it.dominates(block, from));
            match *function.predecessors(block) {
                [only] => knowledge.follow(only, block),
                // What was tested on the way into a loop is about values that the loop cannot change.
                [entry, latch] | [latch, entry] if goes_round(latch) => {
                    knowledge.follow(entry, block)
                }
                _ => {}
            }
        }
        knowledge
    }

    /// Adds what is learned by going from one block to the next.
    pub fn follow(&mut self, from: Block, to: Block) {
        let last = self.function.last(from).map(|last| &self.function[last].op);
        if let Some(&Op::Branch { condition, then, otherwise }) = last
            && then != otherwise
        {
            self.assume(condition, to == then, DEPTH);
        }
    }

    /// The value of the `i1` called `condition`, if it is known.
    pub fn truth(&self, condition: Value) -> Option<bool> {
        let tested = self.conditions.iter().find(|known| known.0 == condition);
        tested.map(|known| known.1).or_else(|| match self.function[condition].op {
            Op::Int(int) => Some(int != 0),
            Op::Compare { predicate, lhs, rhs } => self.decide(predicate, lhs, rhs),
            _ => None,
        })
    }

    /// The constant that a test has shown the integer `value` to be.
    pub fn tested_value(&self, value: Value) -> Option<i64> {
        if !self.function[value].ty.is_integer() || self.function[value].op.is_constant() {
            return None;
        }
        let tested = self.conditions.iter().find(|known| known.0 == value);
        let mut equal = self.comparisons(value).filter(|known| known.0 == Predicate::Eq);
        tested.map(|known| -i64::from(known.1)).or_else(|| self.function.as_int(equal.next()?.1))
    }

    /// Whether a test has shown that `value` is not zero.
    pub fn is_nonzero(&self, value: Value) -> bool {
        let excludes_zero = |(predicate, other)| {
            predicate == Predicate::Ne && self.function.as_int(other) == Some(0)
        };
        self.comparisons(value).any(excludes_zero) || !self.range(value).contains(0)
    }

    pub fn decide(&self, predicate: Predicate, lhs: Value, rhs: Value) -> Option<bool> {
        if predicate.is_float() {
            return None;
        }
        let is_signed = predicate.is_signed();
        let mut possible = self.orderings(lhs, rhs, is_signed);
        for (known, other) in self.comparisons(lhs) {
            if other == rhs && (is_equality(known) || known.is_signed() == is_signed) {
                possible &= outcomes(known);
            } else if other == rhs && outcomes(known) & EQUAL == 0 {
                possible &= !EQUAL;
            }
        }
        match possible & outcomes(predicate) {
            0 => Some(false),
            agreeing => (agreeing == possible).then_some(true),
        }
    }

    pub fn range(&self, value: Value) -> Interval {
        self.range_within(value, DEPTH)
    }

    fn assume(&mut self, condition: Value, holds: bool, depth: u32) {
        self.conditions.push((condition, holds));
        if let Op::Binary { op, lhs, rhs, .. } = self.function[condition].op
            && op == if holds { BinaryOp::And } else { BinaryOp::Or }
            && depth > 0
        {
            self.assume(lhs, holds, depth - 1);
            self.assume(rhs, holds, depth - 1);
        }
    }

    /// Each `value predicate other` that is known to hold.
    fn comparisons(&self, value: Value) -> impl Iterator<Item = (Predicate, Value)> {
        self.conditions.iter().filter_map(move |&(condition, holds)| {
            let Op::Compare { predicate, lhs, rhs } = self.function[condition].op else {
                return None;
            };
            if lhs != value && rhs != value {
                return None;
            }
            let predicate = if holds { predicate } else { predicate.negated()? };
            Some(if lhs == value { (predicate, rhs) } else { (predicate.swapped(), lhs) })
        })
    }

    /// The ways in which the two ranges allow `lhs` to compare with `rhs`.
    fn orderings(&self, lhs: Value, rhs: Value, is_signed: bool) -> u8 {
        let ty = self.function[lhs].ty;
        let (left, right) = (self.range(lhs), self.range(rhs));
        let meet = left.low <= right.high && right.low <= left.high;
        let (left, right) =
            if is_signed { (left, right) } else { (left.unsigned(ty), right.unsigned(ty)) };
        (u8::from(left.low < right.high) * LESS)
            | (u8::from(meet) * EQUAL)
            | (u8::from(left.high > right.low) * GREATER)
    }

    fn range_within(&self, value: Value, depth: u32) -> Interval {
        let ty = self.function[value].ty;
        let full = Interval::full(ty);
        let mut range = match self.function[value].op {
            Op::Int(int) => return Interval::around([int.into()]),
            _ if depth == 0 => full,
            _ => self.computed(value, depth - 1).unwrap_or(full),
        };
        for (predicate, other) in self.comparisons(value) {
            let other =
                self.function.as_int(other).map_or(full, |it| Interval::around([it.into()]));
            let Interval { low, high } = other;
            range = range.within(match predicate {
                Predicate::Eq => other,
                Predicate::Ne if low == high && low == range.low => {
                    Interval { low: low + 1, ..full }
                }
                Predicate::Ne if low == high && high == range.high => {
                    Interval { high: high - 1, ..full }
                }
                Predicate::Slt => Interval { high: high - 1, ..full },
                Predicate::Sle => Interval { high, ..full },
                Predicate::Sgt => Interval { low: low + 1, ..full },
                Predicate::Sge => Interval { low, ..full },
                Predicate::Ult if low >= 0 => Interval { low: 0, high: high - 1 },
                Predicate::Ule if low >= 0 => Interval { low: 0, high },
                _ => full,
            });
        }
        range
    }

    fn computed(&self, value: Value, depth: u32) -> Option<Interval> {
        let function = self.function;
        let full = Interval::full(function[value].ty);
        let of = |operand| self.range_within(operand, depth);
        let fits = |range: &Interval| range.within(full) == *range && full.contains(range.low);
        match function[value].op {
            Op::Cast { op: CastOp::SExt, value } => Some(of(value)),
            Op::Cast { op: CastOp::ZExt, value } => Some(of(value).unsigned(function[value].ty)),
            Op::Cast { op: CastOp::Trunc, value } => Some(of(value)).filter(fits),
            Op::Select { condition, then, otherwise } => {
                let [then, otherwise] = [(then, true), (otherwise, false)].map(|(arm, holds)| {
                    let mut chosen = self.clone();
                    chosen.assume(condition, holds, 0);
                    chosen.range_within(arm, depth)
                });
                Some(Interval::around([then.low, then.high, otherwise.low, otherwise.high]))
            }
            Op::Binary { op, lhs, rhs, nsw } if function[value].ty != Type::I1 => {
                let mut exact = arithmetic(op, function[value].ty, of(lhs), of(rhs))?;
                if op == BinaryOp::Mul && lhs == rhs {
                    exact.low = exact.low.max(0);
                }
                let clamps = nsw && self.overflow == Overflow::IsUndefined;
                Some(if clamps { full.within(exact) } else { exact }).filter(fits)
            }
            Op::Phi(_) => self.merged(value, depth),
            _ => None,
        }
    }

    /// A phi's operands may belong to an earlier iteration, of which the conditions say nothing.
    /// Only the test that led to each one's edge is sure to be about it.
    fn merged(&self, phi: Value, depth: u32) -> Option<Interval> {
        let function = self.function;
        let unconditional =
            KnownRanges { overflow: self.overflow, ..KnownRanges::anywhere(function) };
        let Op::Phi(incoming) = &function[phi].op else { return None };
        if incoming.is_empty() || incoming.len() > 4 || !function[phi].ty.is_integer() {
            return None;
        }
        let full = Interval::full(function[phi].ty);
        if self.overflow == Overflow::IsUndefined {
            if let Some(Induction { start, step, never_wraps: true, .. }) =
                Induction::of(function, phi)
            {
                let start = unconditional.range_within(start, depth);
                return Some(if step > 0 {
                    Interval { low: start.low, ..full }
                } else {
                    Interval { high: start.high, ..full }
                });
            }
            if let Some(start) = doubling_from(function, phi, incoming) {
                return Some(Interval { low: start.into(), ..full });
            }
        }
        let join = function.block_of(phi)?;
        let ranges = incoming.iter().map(|&(from, value)| {
            let mut on_edge = unconditional.clone();
            on_edge.follow(from, join);
            if let &[only] = function.predecessors(from) {
                on_edge.follow(only, from);
            }
            on_edge.range_within(value, depth / 2)
        });
        Some(Interval::around(ranges.flat_map(|range| [range.low, range.high])))
    }
}

/// The positive constant that `phi` starts from, if it is then only ever multiplied up.
fn doubling_from(function: &Function, phi: Value, incoming: &[(Block, Value)]) -> Option<i64> {
    let grows = |value: Value| match function[value].op {
        Op::Binary { op: BinaryOp::Mul, lhs, rhs, nsw: true } => {
            lhs == phi && function.as_int(rhs) > Some(0)
        }
        Op::Binary { op: BinaryOp::Add, lhs, rhs, nsw: true } => lhs == phi && rhs == phi,
        _ => false,
    };
    let starts = incoming.iter().filter(|entry| !grows(entry.1));
    starts.map(|entry| function.as_int(entry.1).filter(|&start| start > 0)).min()?
}

/// The range of the exact result, which may not fit the type.
fn arithmetic(op: BinaryOp, ty: Type, lhs: Interval, rhs: Interval) -> Option<Interval> {
    let corners = |combine: fn(i128, i128) -> i128| {
        let pairs = [lhs.low, lhs.high].into_iter().flat_map(|a| [(a, rhs.low), (a, rhs.high)]);
        Interval::around(pairs.map(|(a, b)| combine(a, b)))
    };
    let up_to = |high| Interval { low: 0, high };
    let is_shift = rhs.low >= 0 && rhs.high < ty.bits().into();
    let unsigned = lhs.unsigned(ty);
    Some(match op {
        BinaryOp::Add => corners(|a, b| a + b),
        BinaryOp::Sub => corners(|a, b| a - b),
        BinaryOp::Mul => corners(|a, b| a * b),
        BinaryOp::SDiv if rhs.low > 0 => corners(|a, b| a / b),
        BinaryOp::UDiv if rhs.low > 0 => up_to(unsigned.high / rhs.low),
        BinaryOp::URem if rhs.low > 0 => up_to(rhs.high - 1),
        BinaryOp::SRem if rhs.low > 0 && lhs.low >= 0 => up_to(rhs.high - 1),
        BinaryOp::SRem if rhs.low > 0 => Interval { low: 1 - rhs.high, high: rhs.high - 1 },
        BinaryOp::And if lhs.low >= 0 || rhs.low >= 0 => {
            up_to(unsigned.high.min(rhs.unsigned(ty).high))
        }
        BinaryOp::Or | BinaryOp::Xor if lhs.low >= 0 && rhs.low >= 0 => {
            up_to((lhs.high.max(rhs.high) as u128 + 1).next_power_of_two() as i128 - 1)
        }
        BinaryOp::AShr if is_shift => corners(|a, b| a >> b),
        BinaryOp::LShr if is_shift => up_to(unsigned.high >> rhs.low),
        _ => return None,
    })
}

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;

/// The orderings of its operands for which an integer predicate holds.
fn outcomes(predicate: Predicate) -> u8 {
    match predicate {
        Predicate::Slt | Predicate::Ult => LESS,
        Predicate::Sle | Predicate::Ule => LESS | EQUAL,
        Predicate::Sgt | Predicate::Ugt => GREATER,
        Predicate::Sge | Predicate::Uge => GREATER | EQUAL,
        Predicate::Eq => EQUAL,
        _ => LESS | GREATER,
    }
}

pub fn is_equality(predicate: Predicate) -> bool {
    matches!(predicate, Predicate::Eq | Predicate::Ne)
}

/// The bits of an integer that may be set.
pub fn possible_bits(function: &Function, value: Value) -> u64 {
    bits_within(function, value, DEPTH + 2)
}

fn bits_within(function: &Function, value: Value, depth: u32) -> u64 {
    let ty = function[value].ty;
    let of = |operand| bits_within(function, operand, depth - 1);
    let bits = match function[value].op {
        Op::Int(int) => int as u64,
        _ if depth == 0 => u64::MAX,
        Op::Cast { op: CastOp::ZExt | CastOp::Trunc, value } => of(value),
        Op::Select { then, otherwise, .. } => of(then) | of(otherwise),
        Op::Binary { op, lhs, rhs, .. } => {
            let amount =
                function.as_int(rhs).filter(|amount| (0..ty.bits().into()).contains(amount));
            match (op, amount) {
                (BinaryOp::And, _) => of(lhs) & of(rhs),
                (BinaryOp::Or | BinaryOp::Xor, _) => of(lhs) | of(rhs),
                (BinaryOp::Shl, Some(amount)) => of(lhs) << amount,
                (BinaryOp::LShr, Some(amount)) => of(lhs) >> amount,
                _ => u64::MAX,
            }
        }
        _ => u64::MAX,
    };
    ty.unsigned(bits as i64)
}
