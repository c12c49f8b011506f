//! The machine's SSE instructions: floating point, and the copies and shuffles of whole vectors.

use super::arithmetic::{Flags, signed};
use super::machine::{Halt, Machine, Step};
use crate::text::pattern;
use asm::operand::Operand;
use base::masks::float_predicate_holds;

const LOW: u128 = u64::MAX as u128;

impl Machine<'_> {
    pub(super) fn on_vectors(&mut self, mnemonic: &str, operands: &[Operand]) -> Step {
        let (order, from, to) = match operands {
            [from, to] => (0, from, to),
            [order, from, to] => (self.read(order)?, from, to),
            _ => return Err(self.unfollowed()),
        };
        self.check_alignment(mnemonic, [from, to])?;
        let source = self.read_whole(from)?;
        let old = if to.register().is_some() { self.read_whole(to)? } else { 0 };
        let is_between_vectors = [from, to].iter().all(|it| it.register().is_some());
        let integer = signed(source as u64, from.width().unwrap_or(8));
        let result = match mnemonic {
            "movups" | "movupd" | "movdqu" | "movaps" | "movapd" | "movdqa" => source,
            "movss" if is_between_vectors => merged(old, source, 4),
            "movsd" if is_between_vectors => merged(old, source, 8),
            "movss" | "movsd" | "movd" => source & LOW,
            "movlps" | "movlpd" => merged(old, source, 8),
            "movhps" | "movhpd" if to.register().is_none() => source >> 64,
            "movhps" | "movhpd" | "movlhps" => source << 64 | old & LOW,
            "movhlps" => merged(old, source >> 64, 8),
            "pxor" | "xorps" | "xorpd" => old ^ source,
            "pand" | "andps" | "andpd" => old & source,
            "pandn" | "andnps" | "andnpd" => !old & source,
            "por" | "orps" | "orpd" => old | source,
            "cvtss2sd" => merged(old, bits(real(source, 4), 8), 8),
            "cvtsd2ss" => merged(old, bits(real(source, 8), 4), 4),
            "cvtsi2sd" => merged(old, bits(integer as f64, 8), 8),
            "cvtsi2ss" => merged(old, (integer as f32).to_bits().into(), 4),
            "cvttss2si" => self.truncated(real(source, 4), to),
            "cvttsd2si" => self.truncated(real(source, 8), to),
            "cmpss" | "cmpsd" | "cmpps" | "cmppd" => {
                let size = if mnemonic.ends_with('s') { 4 } else { 8 };
                let masks = of_lanes(size, |index| {
                    let [left, right] = [old, source].map(|it| real(lane(it, size, index), size));
                    u128::from(float_predicate_holds(order, left, right)).wrapping_neg()
                });
                if mnemonic.starts_with("cmpp") { masks } else { merged(old, masks, size) }
            }
            "ucomiss" | "ucomisd" | "comiss" | "comisd" => {
                let size = if mnemonic.ends_with('s') { 4 } else { 8 };
                self.flags = Flags::of_order(real(old, size), real(source, size));
                return Ok(());
            }
            _ => on_reals(mnemonic, old, source)
                .or_else(|| on_lanes(mnemonic, old, source))
                .or_else(|| shuffled(mnemonic, old, source, order as usize))
                .ok_or_else(|| self.unfollowed())?,
        };
        self.write_whole(to, result)
    }

    fn check_alignment(&self, mnemonic: &str, operands: [&Operand; 2]) -> Step {
        for operand in operands {
            if let Operand::Memory(place) = operand
                && place.width == Some(16)
                && !matches!(mnemonic, "movups" | "movupd" | "movdqu")
                && self.address(place)? % 16 != 0
            {
                let what = format!("faults, since `{mnemonic}` needs an address aligned to 16");
                return Err(Halt::Fault(what));
            }
        }
        Ok(())
    }

    /// A number that does not fit gives the least integer, and is undefined in C.
    fn truncated(&mut self, value: f64, to: &Operand) -> u128 {
        let least = -1i128 << (8 * to.width().unwrap_or(8) - 1);
        let fits = !value.is_nan() && (least..-least).contains(&(value as i128));
        self.trace.is_doubtful |= !fits;
        (if fits { value as i128 } else { least }) as u128
    }
}

fn lane(vector: u128, size: usize, index: usize) -> u128 {
    vector >> (8 * size * index) & u128::MAX >> (128 - 8 * size)
}

/// The vector whose lanes, of `size` bytes each, are those that `make` gives.
fn of_lanes(size: usize, make: impl Fn(usize) -> u128) -> u128 {
    (0..16 / size).rev().fold(0, |vector, index| vector << (8 * size) | lane(make(index), size, 0))
}

/// `old`, with the lowest lane of `new`.
fn merged(old: u128, new: u128, size: usize) -> u128 {
    old ^ lane(old ^ new, size, 0)
}

fn real(bits: u128, size: usize) -> f64 {
    if size == 4 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
}

/// Which NaN comes out depends on the order of the operands, which is the compiler's to choose.
fn bits(value: f64, size: usize) -> u128 {
    let value = if value.is_nan() { f64::NAN } else { value };
    if size == 4 { (value as f32).to_bits().into() } else { value.to_bits().into() }
}

/// The same number, unless it is a NaN: those are all one.
pub fn without_payload(value: u64, size: usize) -> u64 {
    if real(value.into(), size).is_nan() { bits(f64::NAN, size) as u64 } else { value }
}

fn on_reals(mnemonic: &str, old: u128, source: u128) -> Option<u128> {
    let (operation, form) = mnemonic.split_at_checked(mnemonic.len().checked_sub(2)?)?;
    let size = if form.ends_with('s') { 4 } else { 8 };
    let operation: fn(f64, f64) -> f64 = match operation {
        "add" => |left, right| left + right,
        "sub" => |left, right| left - right,
        "mul" => |left, right| left * right,
        "div" => |left, right| left / right,
        "min" => |left, right| if left < right { left } else { right },
        "max" => |left, right| if left > right { left } else { right },
        "sqrt" => |_, right| right.sqrt(),
        _ => return None,
    };
    let in_lane = |index| {
        let [left, right] = [old, source].map(|it| real(lane(it, size, index), size));
        bits(operation(left, right), size)
    };
    match form {
        "ss" | "sd" => Some(merged(old, in_lane(0), size)),
        "ps" | "pd" => Some(of_lanes(size, in_lane)),
        _ => None,
    }
}

/// Integer arithmetic on each lane.
fn on_lanes(mnemonic: &str, old: u128, source: u128) -> Option<u128> {
    let parts = pattern!("^p(add|sub|cmpeq|cmpgt|sll|srl|sra)([bwdq])$").captures(mnemonic)?;
    let (operation, size) = (&parts[1], 1 << "bwdq".find(&parts[2])?);
    let count = (source & LOW).min(64) as u32;
    Some(of_lanes(size, |index| {
        let [left, right] = [old, source].map(|it| lane(it, size, index));
        let with_sign = |it: u128| i128::from(signed(it as u64, size as u8));
        match operation {
            "add" => left + right,
            "sub" => left.wrapping_sub(right),
            "cmpeq" => u128::from(left == right).wrapping_neg(),
            "cmpgt" => u128::from(with_sign(left) > with_sign(right)).wrapping_neg(),
            "sll" => left << count,
            "srl" => left >> count,
            _ => (with_sign(left) >> count) as u128,
        }
    }))
}

fn shuffled(mnemonic: &str, old: u128, source: u128, order: usize) -> Option<u128> {
    let interleaved = |size: usize, half: usize| {
        of_lanes(size, |it| lane([old, source][it % 2], size, half * 8 / size + it / 2))
    };
    let shift = 8 * source.min(16) as u32;
    Some(match mnemonic {
        "punpcklbw" => interleaved(1, 0),
        "punpcklwd" => interleaved(2, 0),
        "punpckldq" | "unpcklps" => interleaved(4, 0),
        "punpckhdq" | "unpckhps" => interleaved(4, 1),
        "punpcklqdq" | "unpcklpd" => interleaved(8, 0),
        "punpckhqdq" | "unpckhpd" => interleaved(8, 1),
        "pshufd" => of_lanes(4, |it| lane(source, 4, order >> (2 * it) & 3)),
        "shufps" => of_lanes(4, |it| lane([old, source][it / 2], 4, order >> (2 * it) & 3)),
        "shufpd" => of_lanes(8, |it| lane([old, source][it], 8, order >> it & 1)),
        "pslldq" => old.unbounded_shl(shift),
        "psrldq" => old.unbounded_shr(shift),
        _ => return None,
    })
}
