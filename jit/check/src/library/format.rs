//! The arguments of `printf`, each checked as it is fetched.

use crate::access::Sharing;
use crate::halt::{Halt, Outcome};
use crate::machine::Machine;
use crate::scalar::Scalar;
use base::checking::Obstacle;
use clib::FormatArguments;
use ir::Type;

struct CheckedArguments<'m, 'p> {
    machine: &'m mut Machine<'p>,
    list: Scalar,
}

impl Machine<'_> {
    /// What `vprintf` would print.
    pub fn format(&mut self, format: Scalar, list: Scalar) -> Outcome<Vec<u8>> {
        let format = self.read_string(format, u64::MAX)?.to_vec();
        let formatted = clib::format(&format, &mut CheckedArguments { machine: self, list })?;
        self.steps += formatted.steps;
        Ok(formatted.text)
    }
}

impl FormatArguments for CheckedArguments<'_, '_> {
    type Error = Box<Halt>;

    fn next_number(&mut self, ty: Type) -> Outcome<u128> {
        Ok(self.machine.next_variadic(self.list, ty)?.wide())
    }

    fn next_string(&mut self, longest: u64) -> Outcome<Vec<u8>> {
        let string = self.machine.next_variadic(self.list, Type::Ptr)?;
        Ok(self.machine.read_string(string, longest)?.to_vec())
    }

    fn next_wide_string(&mut self, longest: u64) -> Outcome<Vec<u32>> {
        let (string, mut text) = (self.machine.next_variadic(self.list, Type::Ptr)?, Vec::new());
        for index in 0..longest {
            let at = string.plus(4 * index);
            match self.machine.load(at, Type::I32, None, Sharing::Plain)?.known()? {
                0 => break,
                character => text.push(character as u32),
            }
        }
        Ok(text)
    }

    fn store_count(&mut self, ty: Type, count: u64) -> Outcome {
        let to = self.machine.next_variadic(self.list, Type::Ptr)?;
        self.machine.store(to, ty, Scalar::integer(ty, count as i64), None, Sharing::Plain)
    }

    fn unknown(&self, conversion: &str) -> Box<Halt> {
        let message = format!("the machine cannot follow the conversion `{conversion}`");
        Halt::incomplete(Obstacle::UnknownFunction, message)
    }
}
