//! The machine's integer instructions.

use super::arithmetic::{self, cut, signed};
use super::machine::{Halt, Machine, Step};
use asm::operand::{AddressExpression, Operand};
use asm::register::{Family, Register};
use base::measurement::Premise;

fn part(family: Family, bytes: u8) -> Operand {
    Operand::Register(Register::new(family, bytes))
}

impl Machine<'_> {
    pub(super) fn on_integers(&mut self, mnemonic: &str, operands: &[Operand]) -> Step {
        let bytes = operands.last().and_then(Operand::width).unwrap_or(8);
        let rax = self.get(Family::RAX);
        self.trace.locks += u64::from(self.is_locked());
        match (mnemonic, operands) {
            ("nop" | "pause", _) => {}
            ("mfence", _) => {
                self.trace.locks += 1;
                self.fence()
            }
            // This is how gcc makes a fence.
            ("or" | "add", [Operand::Immediate(zero), Operand::Memory(place)])
                if self.is_locked() && zero.constant == 0 && self.is_in_frame(place) =>
            {
                self.fence()
            }
            ("mov" | "movzx", [from, to]) => self.read(from).and_then(|it| self.write(to, it))?,
            ("movsx", [from, to]) => {
                let value = signed(self.read(from)?, from.width().unwrap_or(8));
                self.write(to, value as u64)?;
            }
            ("lea", [Operand::Memory(from), to]) => {
                self.doubt_if(self.sum_overflows(&from.address, bytes));
                self.sum(&from.address).and_then(|it| self.write(to, it))?
            }
            ("xchg", [one, other]) => {
                let values = [self.read(one)?, self.read(other)?];
                self.write(other, values[0]).and(self.write(one, values[1]))?;
            }
            ("xadd", [from, to]) => {
                let values = [self.read(to)?, self.read(from)?];
                self.compute("add", values, to).and(self.write(from, values[0]))?;
            }
            ("cmpxchg", [new, to]) => {
                let (old, new) = (self.read(to)?, self.read(new)?);
                self.compute("cmp", [rax, old], to)?;
                if cut(rax, bytes) == old {
                    self.write(to, new)?;
                } else {
                    self.write(to, old).and(self.write(&part(Family::RAX, bytes), old))?;
                }
            }
            ("cbw", _) => self.write(&part(Family::RAX, 2), signed(rax, 1) as u64)?,
            ("cwde", _) => self.write(&part(Family::RAX, 4), signed(rax, 2) as u64)?,
            ("cdqe", _) => self.set(Family::RAX, signed(rax, 4) as u64),
            ("cwd", _) => self.write(&part(Family::RDX, 2), (signed(rax, 2) >> 63) as u64)?,
            ("cdq", _) => self.write(&part(Family::RDX, 4), (signed(rax, 4) >> 63) as u64)?,
            ("cqo", _) => self.set(Family::RDX, (rax as i64 >> 63) as u64),
            ("push", [from]) => {
                let value = self.read(&as_word(from))?;
                self.push(value)?
            }
            ("pop", [to @ Operand::Register(_)]) => self.pop().and_then(|it| self.write(to, it))?,
            ("leave", _) => {
                self.set(Family::RSP, self.get(Family::RBP));
                self.pop().map(|it| self.set(Family::RBP, it))?;
            }
            ("not", [to]) => self.read(to).and_then(|it| self.write(to, !it))?,
            ("bswap", [to]) => {
                self.read(to).and_then(|it| self.write(to, it.swap_bytes() >> (64 - 8 * bytes)))?
            }
            ("neg", [to]) => self.read(to).and_then(|it| self.compute("sub", [0, it], to))?,
            ("inc" | "dec", [to]) => {
                let (carry, value) = (self.flags.carry, self.read(to)?);
                self.compute(if mnemonic == "inc" { "add" } else { "sub" }, [value, 1], to)?;
                self.flags.carry = carry;
            }
            ("mul" | "imul" | "div" | "idiv", [by]) => self.on_both_halves(mnemonic, by, bytes)?,
            ("imul", [factor, from, to]) => {
                let factors = [self.read(from)?, self.read(factor)?];
                self.compute(mnemonic, factors, to)?;
            }
            ("shld" | "shrd", [count, from, to]) => {
                let (count, from) = (self.read(count)? % (8 * u64::from(bytes)), self.read(from)?);
                let shifted =
                    arithmetic::shift_pair(mnemonic, [self.read(to)?, from], count, bytes);
                self.flags = self.undefined_flags();
                self.write(to, shifted)?;
            }
            ("bsf" | "bsr" | "tzcnt" | "lzcnt" | "popcnt", [from, to]) => {
                let value = self.read(from)?;
                // What these two leave for a zero is not defined, and nor is the builtin's result.
                self.trace.is_doubtful |= value == 0 && mnemonic.starts_with("bs");
                let (count, flags) =
                    arithmetic::count_bits(mnemonic, value, bytes, self.undefined_flags());
                self.flags = flags;
                count.map_or(Ok(()), |it| self.write(to, it))?;
            }
            // The bit may then lie beyond the operand.
            (_, [Operand::Register(_), Operand::Memory(_)]) if mnemonic.starts_with("bt") => {
                return Err(self.unfollowed());
            }
            (_, [from, to]) => {
                let values = [self.read(to)?, self.read(from)?];
                self.compute(mnemonic, values, to)?;
            }
            _ => return Err(self.unfollowed()),
        }
        Ok(())
    }

    /// A multiplication or a division of `%rdx:%rax`, or of `%ah:%al`.
    fn on_both_halves(&mut self, mnemonic: &str, by: &Operand, bytes: u8) -> Step {
        let upper = match bytes {
            1 => Operand::Register(Register { high: true, ..Register::new(Family::RAX, 1) }),
            _ => part(Family::RDX, bytes),
        };
        let (is_signed, by) = (mnemonic.starts_with('i'), self.read(by)?);
        let (high, low) = (self.read(&upper)?, self.get(Family::RAX));
        self.flags = self.undefined_flags();
        let [low, high] = if mnemonic.ends_with("mul") {
            let [low, high] = arithmetic::multiply(is_signed, [low, by], bytes);
            let extension = if is_signed { (signed(low, bytes) >> 63) as u64 } else { 0 };
            self.flags.set_lost(cut(high, bytes) != cut(extension, bytes));
            [low, high]
        } else {
            arithmetic::divide(is_signed, [high, low, by], bytes)
                .ok_or(Halt::Fault("faults in its division".into()))?
        };
        self.write(&part(Family::RAX, bytes), low).and(self.write(&upper, high))
    }

    fn compute(&mut self, mnemonic: &str, values: [u64; 2], to: &Operand) -> Step {
        let bytes = to.width().unwrap_or(8);
        self.doubt_if(arithmetic::overflows(mnemonic, values, bytes));
        let computed =
            arithmetic::binary(mnemonic, values, bytes, self.flags, self.undefined_flags());
        let (result, flags) = computed.ok_or_else(|| self.unfollowed())?;
        self.flags = flags;
        if matches!(mnemonic, "cmp" | "test" | "bt") { Ok(()) } else { self.write(to, result) }
    }

    fn sum_overflows(&self, sum: &AddressExpression, bytes: u8) -> bool {
        let term = |it: &(Register, i128)| i128::from(signed(self.get(it.0.family), bytes)) * it.1;
        let exact = sum.terms.iter().map(term).sum::<i128>() + sum.constant;
        exact != signed(exact as u64, bytes).into()
    }

    fn doubt_if(&mut self, has_overflowed: bool) {
        self.trace.is_doubtful |= has_overflowed && self.may_assume(&Premise::NeverOverflows);
    }
}

/// The stack is made of words, even where no suffix says so.
fn as_word(operand: &Operand) -> Operand {
    let mut operand = operand.clone();
    if let Operand::Memory(place) = &mut operand {
        place.width.get_or_insert(8);
    }
    operand
}
