//! Regrouping sums: `(a + 5) + (a + 10)` is `a * 2 + 15`.
//!
//! Arithmetic that wraps is a ring, so terms may be reordered and collected freely. The result no
//! longer promises not to overflow, so a sum is rebuilt only if that takes fewer instructions.

use ir::BinaryOp::*;
use ir::*;
use smallvec::SmallVec;

const DEPTH: u32 = 3;

#[derive(Default)]
struct LinearSum {
    /// Each value with its coefficient.
    terms: SmallVec<[(Value, i64); 4]>,
    constant: i64,
    /// How many instructions exist only to compute this sum.
    own_instructions: usize,
}

/// Whether to look inside a term that something else needs too.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SharedTerms {
    Keep,
    Open,
}

pub fn regroup(function: &mut Function, root: Value) -> Option<Value> {
    let Op::Binary { op: Add | Sub | Mul, lhs, rhs, .. } = function[root].op else { return None };
    if [lhs, rhs].iter().all(|&operand| !matches!(function[operand].op, Op::Binary { .. })) {
        return None;
    }
    let ty = function[root].ty;
    let sums = [SharedTerms::Keep, SharedTerms::Open].into_iter().map(|shared| {
        let mut sum = LinearSum::default();
        sum.add(function, root, 1, DEPTH, true, shared);
        for term in &mut sum.terms {
            term.1 = ty.signed(term.1);
        }
        sum.terms.retain(|term| term.1 != 0);
        sum.terms.sort_by_key(|term| term.1 == -1);
        sum.constant = ty.signed(sum.constant);
        sum
    });
    let best = sums.filter(|sum| sum.cost() < sum.own_instructions).min_by_key(LinearSum::cost)?;
    Some(best.build(&mut function.before(root), ty))
}

impl LinearSum {
    fn add(
        &mut self,
        function: &Function,
        value: Value,
        scale: i64,
        depth: u32,
        is_own: bool,
        shared: SharedTerms,
    ) {
        let parts: SmallVec<[(Value, i64); 2]> = match function[value].op {
            Op::Int(int) => {
                return self.constant = self.constant.wrapping_add(int.wrapping_mul(scale));
            }
            _ if depth == 0 || !is_own && shared == SharedTerms::Keep => SmallVec::new(),
            Op::Binary { op, lhs, rhs, .. } => match (op, function.as_int(rhs)) {
                (Add, _) => [(lhs, 1), (rhs, 1)].into(),
                (Sub, _) => [(lhs, 1), (rhs, -1)].into(),
                (Mul, Some(factor)) => smallvec::smallvec![(lhs, factor)],
                (Shl, Some(bits @ 0..)) if bits < function[value].ty.bits().into() => {
                    smallvec::smallvec![(lhs, 1 << bits)]
                }
                _ => SmallVec::new(),
            },
            _ => SmallVec::new(),
        };
        if parts.is_empty() {
            return match self.terms.iter_mut().find(|term| term.0 == value) {
                Some(term) => term.1 = term.1.wrapping_add(scale),
                None => self.terms.push((value, scale)),
            };
        }
        self.own_instructions += usize::from(is_own);
        for (part, factor) in parts {
            let is_own = is_own && function.use_count(part) == 1;
            self.add(function, part, scale.wrapping_mul(factor), depth - 1, is_own, shared);
        }
    }

    /// Whether every term is subtracted, so that the constant must come first.
    fn leads_with_constant(&self) -> bool {
        self.terms.first().is_none_or(|term| term.1 == -1)
    }

    fn cost(&self) -> usize {
        let multiplications = self.terms.iter().filter(|term| !matches!(term.1, 1 | -1)).count();
        let summands =
            self.terms.len() + usize::from(self.constant != 0 || self.leads_with_constant());
        multiplications + summands - 1
    }

    fn build(&self, builder: &mut Builder, ty: Type) -> Value {
        let constant = builder.function.int(ty, self.constant);
        let mut total = self.leads_with_constant().then_some(constant);
        for &(value, scale) in &self.terms {
            let term = if matches!(scale, 1 | -1) {
                value
            } else {
                builder.binary_with(Mul, value, scale)
            };
            let op = if scale == -1 { Sub } else { Add };
            total = Some(total.map_or(term, |total| builder.binary(op, total, term)));
        }
        match total {
            Some(total) if self.leads_with_constant() || self.constant == 0 => total,
            Some(total) => builder.binary(Add, total, constant),
            None => constant,
        }
    }
}
