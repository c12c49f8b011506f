//! Numbers as `printf` spells them (C17 7.21.6.1). Where the standard leaves a choice, it is glibc's.

use ir::Type;
use num_bigint::BigUint;

/// All of one conversion but its argument.
pub struct ConversionSpecification<'t> {
    pub flags: String,
    pub width: u64,
    pub precision: Option<u64>,
    pub length: &'t str,
    pub specifier: char,
}

impl ConversionSpecification<'_> {
    pub fn integer_type(&self) -> Type {
        match self.length {
            "hh" => Type::I8,
            "h" => Type::I16,
            "" => Type::I32,
            _ => Type::I64,
        }
    }

    pub fn padded(&self, text: &[u8]) -> Vec<u8> {
        let spaces = vec![b' '; (self.width as usize).saturating_sub(text.len())];
        if self.has('-') { [text, &spaces].concat() } else { [&spaces, text].concat() }
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match (is_negative, self.has('+'), self.has(' ')) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (.., true) => " ",
            _ => "",
        }
    }

    /// If the flag `0` applies, its zeros go between the two parts.
    fn finished(&self, prefix: &str, body: &str, takes_zeros: bool) -> Vec<u8> {
        let is_filled = takes_zeros && self.has('0') && !self.has('-');
        let least = if is_filled { (self.width as usize).saturating_sub(prefix.len()) } else { 0 };
        let mut text = format!("{prefix}{}", with_zeros(body, least));
        if self.specifier.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        self.padded(text.as_bytes())
    }

    /// The point is left out when nothing follows it, unless the flag `#` is given.
    fn pointed(&self, whole: &str, fraction: &str) -> String {
        let point = if fraction.is_empty() && !self.has('#') { "" } else { "." };
        format!("{whole}{point}{fraction}")
    }
}

fn with_zeros(digits: &str, least: usize) -> String {
    "0".repeat(least.saturating_sub(digits.len())) + digits
}

pub fn integer(conversion: &ConversionSpecification, bits: u64) -> Vec<u8> {
    let ty = conversion.integer_type();
    let (signed, unsigned) = (ty.signed(bits as i64), ty.unsigned(bits as i64));
    let is_marked = conversion.has('#') && unsigned != 0;
    let (prefix, digits) = match conversion.specifier {
        'd' | 'i' => (conversion.sign(signed < 0), signed.unsigned_abs().to_string()),
        'u' => ("", unsigned.to_string()),
        'o' => ("", format!("{unsigned:o}")),
        'b' => (if is_marked { "0b" } else { "" }, format!("{unsigned:b}")),
        _ => (if is_marked { "0x" } else { "" }, format!("{unsigned:x}")),
    };
    let least = conversion.precision.unwrap_or(1) as usize;
    let mut digits = with_zeros(digits.trim_start_matches('0'), least);
    if conversion.specifier == 'o' && conversion.has('#') && !digits.starts_with('0') {
        digits.insert(0, '0');
    }
    conversion.finished(prefix, &digits, conversion.precision.is_none())
}

pub fn pointer(conversion: &ConversionSpecification, address: u64) -> Vec<u8> {
    if address == 0 {
        return conversion.padded(b"(nil)");
    }
    let digits = with_zeros(&format!("{address:x}"), conversion.precision.unwrap_or(1) as usize);
    let prefix = format!("{}0x", conversion.sign(false));
    conversion.finished(&prefix, &digits, conversion.precision.is_none())
}

/// `ty` is that of `double` or of `long double`.
pub fn float(conversion: &ConversionSpecification, ty: Type, bits: u128) -> Vec<u8> {
    // The bits that are stored of the significand, those of them after the point, and the bias.
    let (stored, after_point, bias) =
        if ty == Type::F80 { (64, 63, 16383) } else { (52, 52, 1023) };
    let sign = conversion.sign(bits & (1 << (ty.bits().min(80) - 1)) != 0);
    let biased = (bits >> stored) as i64 & (2 * bias + 1);
    let fraction = bits as u64 & ((1 << after_point) - 1);
    if biased == 2 * bias + 1 {
        return conversion.finished(sign, if fraction == 0 { "inf" } else { "nan" }, false);
    }
    let significand = u64::from(biased != 0) << after_point | fraction;
    let exponent = biased.max(1) - bias - after_point;
    if conversion.specifier.eq_ignore_ascii_case(&'a') {
        let body = hexadecimal(conversion, significand, exponent, after_point as u64 / 4);
        return conversion.finished(&format!("{sign}0x"), &body, true);
    }
    let exact = Decimal::new(significand, exponent);
    let precision = conversion.precision.unwrap_or(6) as i64;
    let body = match conversion.specifier.to_ascii_lowercase() {
        'f' => {
            let rounded = exact.rounded(exact.point + precision);
            conversion.pointed(&rounded.whole(), &rounded.run(rounded.point, precision))
        }
        'e' => exact.rounded(precision + 1).scientific(conversion, precision),
        _ => general(conversion, &exact, precision.max(1)),
    };
    conversion.finished(sign, &body, true)
}

/// `%g`: fixed or scientific by the number's size, without trailing zeros.
fn general(conversion: &ConversionSpecification, exact: &Decimal, significant: i64) -> String {
    let rounded = exact.rounded(significant);
    let shown = if conversion.has('#') { significant } else { rounded.digits.len() as i64 };
    if (-3..=significant).contains(&rounded.point) {
        conversion.pointed(&rounded.whole(), &rounded.run(rounded.point, shown - rounded.point))
    } else {
        rounded.scientific(conversion, shown - 1)
    }
}

/// `%a`, for `significand` times two to the `exponent`, with so many `places` after the point.
fn hexadecimal(
    conversion: &ConversionSpecification,
    significand: u64,
    exponent: i64,
    places: u64,
) -> String {
    let mut exponent = if significand == 0 { 0 } else { exponent + 4 * places as i64 };
    let kept = conversion.precision.unwrap_or(places).min(places);
    let unit = 1u128 << (4 * (places - kept));
    let (mut value, rest) = (u128::from(significand) / unit, u128::from(significand) % unit);
    if 2 * rest + value % 2 > unit {
        value += 1;
    }
    if value >> (4 * kept) > 0xf {
        (value, exponent) = (value >> 4, exponent + 4);
    }
    let digits = with_zeros(&format!("{value:x}"), kept as usize + 1);
    let (whole, fraction) = digits.split_at(1);
    let fraction = match conversion.precision {
        Some(precision) => fraction.to_owned() + &"0".repeat((precision - kept) as usize),
        None => fraction.trim_end_matches('0').to_owned(),
    };
    format!("{}p{exponent:+}", conversion.pointed(whole, &fraction))
}

struct Decimal {
    /// Neither the first nor the last is zero.
    digits: Vec<u8>,
    /// How many places of them come before the point. It may be negative.
    point: i64,
}

impl Decimal {
    /// Exactly `significand` times two to the `exponent`. Halving is multiplying by 5 and moving the point.
    fn new(significand: u64, exponent: i64) -> Decimal {
        let factor =
            BigUint::from(if exponent < 0 { 5u8 } else { 2 }).pow(exponent.unsigned_abs() as u32);
        let digits = (factor * significand).to_radix_be(10);
        let point = if significand == 0 { 1 } else { digits.len() as i64 + exponent.min(0) };
        Decimal::trimmed(digits, point)
    }

    fn trimmed(mut digits: Vec<u8>, point: i64) -> Decimal {
        while digits.pop_if(|digit| *digit == 0).is_some() {}
        Decimal { digits, point }
    }

    fn digit(&self, index: i64) -> u8 {
        usize::try_from(index).ok().and_then(|at| self.digits.get(at)).copied().unwrap_or(0)
    }

    /// To its first `count` digits. A tie goes to the even neighbour.
    fn rounded(&self, count: i64) -> Decimal {
        let length = self.digits.len() as i64;
        let mut kept = self.digits[..count.clamp(0, length) as usize].to_vec();
        let is_tie = self.digit(count) == 5 && count + 1 == length;
        if self.digit(count) < 5 || is_tie && self.digit(count - 1).is_multiple_of(2) {
            return Decimal::trimmed(kept, self.point);
        }
        while kept.pop_if(|digit| *digit == 9).is_some() {}
        let Some(last) = kept.last_mut() else {
            return Decimal { digits: vec![1], point: self.point + 1 };
        };
        *last += 1;
        Decimal { digits: kept, point: self.point }
    }

    fn run(&self, start: i64, count: i64) -> String {
        (start..start + count).map(|index| char::from(b'0' + self.digit(index))).collect()
    }

    fn whole(&self) -> String {
        with_zeros(&self.run(0, self.point), 1)
    }

    fn scientific(&self, conversion: &ConversionSpecification, places: i64) -> String {
        format!(
            "{}e{:+03}",
            conversion.pointed(&self.run(0, 1), &self.run(1, places)),
            self.point - 1
        )
    }
}
