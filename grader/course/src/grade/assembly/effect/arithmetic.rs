//! What the integer instructions compute, and the flags that they leave.

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub carry: bool,
    zero: bool,
    sign: bool,
    overflow: bool,
    parity: bool,
}

/// The low `bytes` of `value`.
pub fn cut(value: u64, bytes: u8) -> u64 {
    value & u64::MAX >> (64 - 8 * u32::from(bytes.min(8)))
}

pub fn signed(value: u64, bytes: u8) -> i64 {
    let spare = 64 - 8 * u32::from(bytes.min(8));
    (value << spare) as i64 >> spare
}

/// The condition that a jump, a `set` or a `cmov` tests.
pub fn condition_of(mnemonic: &str) -> Option<&str> {
    let condition = ["set", "cmov", "j"].iter().find_map(|stem| mnemonic.strip_prefix(stem))?;
    Flags::default().hold(condition).map(|_| condition)
}

impl Flags {
    /// Flags that an instruction leaves undefined, or that nothing has set.
    pub fn arbitrary(bits: u64) -> Flags {
        let [carry, zero, sign, overflow, parity] = [1, 2, 4, 8, 16].map(|bit| bits & bit != 0);
        Flags { carry, zero, sign, overflow, parity }
    }

    fn of(result: u64, bytes: u8) -> Flags {
        let parity = (result as u8).count_ones().is_multiple_of(2);
        Flags {
            zero: cut(result, bytes) == 0,
            sign: signed(result, bytes) < 0,
            parity,
            carry: false,
            overflow: false,
        }
    }

    /// After a comparison of two floating-point numbers.
    pub fn of_order(left: f64, right: f64) -> Flags {
        let parity = left.is_nan() || right.is_nan();
        Flags {
            carry: parity || left < right,
            zero: parity || left == right,
            parity,
            ..Flags::default()
        }
    }

    /// After a multiplication, whether the low half is not all of the product.
    pub fn set_lost(&mut self, is_lost: bool) {
        (self.carry, self.overflow) = (is_lost, is_lost);
    }

    pub fn hold(self, condition: &str) -> Option<bool> {
        let less = self.sign != self.overflow;
        Some(match condition {
            "e" => self.zero,
            "s" => self.sign,
            "o" => self.overflow,
            "p" => self.parity,
            "b" => self.carry,
            "be" => self.carry || self.zero,
            "l" => less,
            "le" => less || self.zero,
            "ae" => !self.hold("b")?,
            "a" => !self.hold("be")?,
            "ge" => !less,
            "g" => !self.hold("le")?,
            _ => !self.hold(condition.strip_prefix('n')?)?,
        })
    }
}

/// The result and the flags of `to = to OP from`. `undefined` stands in for flags that are.
pub fn binary(
    mnemonic: &str,
    [to, from]: [u64; 2],
    bytes: u8,
    before: Flags,
    undefined: Flags,
) -> Option<(u64, Flags)> {
    let carried = i128::from(before.carry && matches!(mnemonic, "adc" | "sbb"));
    let (left, right) = (i128::from(signed(to, bytes)), i128::from(signed(from, bytes)));
    let (to, from) = (cut(to, bytes), cut(from, bytes));
    let is_wrapped = |exact: i128| exact != signed(exact as u64, bytes).into();
    let sum = |unsigned: i128, exact: i128| {
        let result = cut(unsigned as u64, bytes);
        (
            result,
            Flags {
                carry: unsigned != result.into(),
                overflow: is_wrapped(exact),
                ..Flags::of(result, bytes)
            },
        )
    };
    let logical = |result| (result, Flags::of(result, bytes));
    Some(match mnemonic {
        "add" | "adc" => sum(i128::from(to) + i128::from(from) + carried, left + right + carried),
        "sub" | "sbb" | "cmp" => {
            sum(i128::from(to) - i128::from(from) - carried, left - right - carried)
        }
        "and" | "test" => logical(to & from),
        "or" => logical(to | from),
        "xor" => logical(to ^ from),
        "bt" | "bts" | "btr" | "btc" => {
            let bit = 1 << (from % (8 * u64::from(bytes)));
            let result = match mnemonic {
                "bts" => to | bit,
                "btr" => to & !bit,
                _ => to ^ bit,
            };
            (result, Flags { carry: to & bit != 0, zero: before.zero, ..undefined })
        }
        "imul" => {
            let overflow = is_wrapped(left * right);
            ((left * right) as u64, Flags { carry: overflow, overflow, ..undefined })
        }
        _ => {
            return shift(
                mnemonic,
                to,
                from as u32 & if bytes == 8 { 63 } else { 31 },
                bytes,
                before,
                undefined,
            );
        }
    })
}

fn shift(
    mnemonic: &str,
    value: u64,
    count: u32,
    bytes: u8,
    before: Flags,
    undefined: Flags,
) -> Option<(u64, Flags)> {
    let bits = 8 * u32::from(bytes);
    let doubled = u128::from(value) << bits | u128::from(value);
    let (result, carry) = match mnemonic {
        "shl" | "shr" | "sar" | "rol" | "ror" if count == 0 => return Some((value, before)),
        "shl" => (value << count, (u128::from(value) << count) >> bits),
        "shr" => (value >> count, (value >> (count - 1)).into()),
        "sar" => {
            ((signed(value, bytes) >> count) as u64, (signed(value, bytes) >> (count - 1)) as u128)
        }
        "rol" | "ror" => {
            let rightwards = if mnemonic == "ror" { count % bits } else { bits - count % bits };
            return Some((
                (doubled >> rightwards) as u64,
                Flags { carry: undefined.carry, overflow: undefined.overflow, ..before },
            ));
        }
        _ => return None,
    };
    Some((
        result,
        Flags { carry: carry & 1 == 1, overflow: undefined.overflow, ..Flags::of(result, bytes) },
    ))
}

/// The quotient and the remainder of `high:low`, unless the processor would fault.
pub fn divide(is_signed: bool, [high, low, divisor]: [u64; 3], bytes: u8) -> Option<[u64; 2]> {
    let whole = u128::from(cut(high, bytes)) << (8 * bytes) | u128::from(cut(low, bytes));
    if !is_signed {
        let quotient = u64::try_from(whole.checked_div(cut(divisor, bytes).into())?).ok()?;
        return (quotient == cut(quotient, bytes))
            .then(|| [quotient, (whole % u128::from(cut(divisor, bytes))) as u64]);
    }
    let spare = 128 - 16 * u32::from(bytes);
    let (whole, divisor) = ((whole << spare) as i128 >> spare, i128::from(signed(divisor, bytes)));
    let quotient = whole.checked_div(divisor)?;
    (quotient == signed(quotient as u64, bytes).into())
        .then(|| [quotient as u64, (whole % divisor) as u64])
}

/// The low and the high half of a product.
pub fn multiply(is_signed: bool, factors: [u64; 2], bytes: u8) -> [u64; 2] {
    let [one, other] =
        factors.map(|it| if is_signed { signed(it, bytes) as u128 } else { cut(it, bytes).into() });
    let product = one.wrapping_mul(other);
    [product as u64, (product >> (8 * bytes)) as u64]
}

/// Whether the signed result of `to OP from` does not fit.
pub fn overflows(mnemonic: &str, [to, from]: [u64; 2], bytes: u8) -> bool {
    let (left, right) = (i128::from(signed(to, bytes)), i128::from(signed(from, bytes)));
    let exact = match mnemonic {
        "add" => left + right,
        "sub" => left - right,
        "imul" => left * right,
        "shl" => left << (from % 64),
        _ => 0,
    };
    exact != signed(exact as u64, bytes).into()
}

/// `to` shifted by fewer bits than it has, with those of `from` coming in.
pub fn shift_pair(mnemonic: &str, [to, from]: [u64; 2], count: u64, bytes: u8) -> u64 {
    let joined = |high: u64, low: u64| u128::from(high) << (8 * bytes) | u128::from(low);
    match mnemonic {
        "shld" => (joined(to, from) << count >> (8 * bytes)) as u64,
        _ => (joined(from, to) >> count) as u64,
    }
}

/// The count, unless the destination is left as it is, and the flags.
pub fn count_bits(mnemonic: &str, value: u64, bytes: u8, undefined: Flags) -> (Option<u64>, Flags) {
    let (bits, zero) = (8 * u32::from(bytes), value == 0);
    let (low, high) = (value.trailing_zeros().min(bits), value.leading_zeros() - (64 - bits));
    let (count, flags) = match mnemonic {
        "bsf" | "bsr" if zero => (None, Flags { zero, ..undefined }),
        "bsf" => (Some(low), Flags { zero, ..undefined }),
        "bsr" => (Some(bits - 1 - high), Flags { zero, ..undefined }),
        "tzcnt" => (Some(low), Flags { carry: zero, zero: low == 0, ..undefined }),
        "lzcnt" => (Some(high), Flags { carry: zero, zero: high == 0, ..undefined }),
        _ => (Some(value.count_ones()), Flags { zero, ..Flags::default() }),
    };
    (count.map(u64::from), flags)
}
