//! Remainders that need no division of their own.
//!
//! Beside its quotient, as in `digit = n % 10; n /= 10`, a remainder is `n - n / 10 * 10`. One that is
//! only compared with zero takes a single multiplication.

use ir::{BinaryOp, Function, Op, Position, Predicate, Value};
use rustc_hash::FxHashMap;

pub fn run(function: &mut Function) {
    share_divisions(function);
    for instruction in function.all_instructions().collect::<Vec<_>>() {
        test_divisibility(function, instruction);
    }
}

fn share_divisions(function: &mut Function) {
    for block in function.blocks().collect::<Vec<_>>() {
        let mut earlier = FxHashMap::<(BinaryOp, Value, Value), Value>::default();
        for second in function.instructions(block).collect::<Vec<_>>() {
            let Op::Binary { op, lhs, rhs, .. } = function[second].op else { continue };
            let (partner, is_quotient) = match op {
                BinaryOp::SDiv => (BinaryOp::SRem, true),
                BinaryOp::UDiv => (BinaryOp::URem, true),
                BinaryOp::SRem => (BinaryOp::SDiv, false),
                BinaryOp::URem => (BinaryOp::UDiv, false),
                _ => continue,
            };
            match earlier.remove(&(partner, lhs, rhs)) {
                Some(first) if is_quotient => {
                    // A division by zero still traps where the program first makes it.
                    let (ty, origin) = (function[first].ty, function[first].origin.clone());
                    let division = function[second].op.clone();
                    let quotient = function.insert(Position::Before(first), division, ty, origin);
                    function.replace(second, quotient);
                    subtract_multiple(function, first, quotient);
                }
                Some(first) => subtract_multiple(function, second, first),
                None => _ = earlier.insert((op, lhs, rhs), second),
            }
        }
    }
}

fn subtract_multiple(function: &mut Function, remainder: Value, quotient: Value) {
    let Op::Binary { lhs, rhs, .. } = function[remainder].op else { return };
    let multiple = function.before(remainder).binary(BinaryOp::Mul, quotient, rhs);
    function.set_op(remainder, Op::Binary { op: BinaryOp::Sub, lhs, rhs: multiple, nsw: false });
}

/// In arithmetic that wraps, an odd divisor has an inverse. Multiplying by it sends each multiple of the
/// divisor to its quotient, which is small, and so must send every other number somewhere else.
fn test_divisibility(function: &mut Function, test: Value) -> Option<()> {
    let Op::Compare { predicate, lhs: remainder, rhs: zero } = function[test].op else {
        return None;
    };
    let Op::Binary { op, lhs: dividend, rhs: divisor, .. } = function[remainder].op else {
        return None;
    };
    let predicate = match predicate {
        Predicate::Eq => Predicate::Ule,
        Predicate::Ne => Predicate::Ugt,
        _ => return None,
    };
    let divisor = function.as_int(divisor).filter(|&it| it > 1 && it % 2 == 1)? as u64;
    if function.as_int(zero) != Some(0) || function.use_count(remainder) > 1 {
        return None;
    }
    let ty = function[remainder].ty;
    let (negative_quotients, positive_quotients) = match op {
        BinaryOp::URem => (0, ty.unsigned(-1) / divisor),
        BinaryOp::SRem => [(ty.unsigned(-1) >> 1) / divisor; 2].into(),
        _ => return None,
    };
    let mut builder = function.before(test);
    let mut quotient = builder.binary_with(BinaryOp::Mul, dividend, inverse(divisor) as i64);
    if negative_quotients > 0 {
        quotient = builder.binary_with(BinaryOp::Add, quotient, negative_quotients as i64);
    }
    let largest = function.int(ty, (negative_quotients + positive_quotients) as i64);
    function.set_op(test, Op::Compare { predicate, lhs: quotient, rhs: largest });
    function.remove(remainder);
    Some(())
}

/// Newton's method. An odd number is its own inverse in three bits, and each step doubles them.
fn inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |guess, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))))
}
