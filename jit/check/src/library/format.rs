//! The arguments of `printf`, each checked as it is fetched.

use crate::access::Sharing;
use crate::halt::{Halt, Outcome};
use crate::machine::Machine;
use crate::scalar::Scalar;
use base::checking::{Kind, Obstacle};
use clib::{ConversionSpecification, FormatArguments};
use ir::Type;
use std::ops::Range;

struct CheckedArguments<'m, 'p> {
    machine: &'m mut Machine<'p>,
    list: Scalar,
    /// The one whose argument comes next. A `*` has none.
    conversion: Option<String>,
    strings: Vec<Range<u64>>,
}

impl Machine<'_> {
    /// What `vprintf` would print, and where the strings lie that it would read.
    pub fn format(&mut self, format: Scalar, list: Scalar) -> Outcome<(Vec<u8>, Vec<Range<u64>>)> {
        let text = self.read_string(format, u64::MAX)?.to_vec();
        let strings = Vec::from_iter(Some(format.bits..format.bits + text.len() as u64));
        let mut arguments = CheckedArguments { machine: self, list, conversion: None, strings };
        let formatted = clib::format(&text, &mut arguments)?;
        let strings = arguments.strings;
        self.steps += formatted.steps;
        Ok((formatted.text, strings))
    }

    /// `vsnprintf`.
    pub fn format_into(
        &mut self,
        to: Scalar,
        room: u64,
        format: Scalar,
        list: Scalar,
    ) -> Outcome<Scalar> {
        let (text, strings) = self.format(format, list)?;
        if let Some(room) = room.checked_sub(1) {
            let kept = &text[..room.min(text.len() as u64) as usize];
            self.write_bytes(to, &[kept, &[0]].concat())?;
            let end = to.bits + kept.len() as u64;
            if strings.iter().any(|string| string.start <= end && to.bits < string.end) {
                let object = self.memory.object(to.bits);
                let action = format!("writes {} over a string that it is reading", object.name());
                return Err(object.introduce(Halt::undefined(Kind::Restrict, action)));
            }
        }
        Ok((text.len() as u64).into())
    }
}

impl CheckedArguments<'_, '_> {
    fn next(&mut self, ty: Type) -> Outcome<Scalar> {
        let conversion = self.conversion.take();
        self.machine.next_variadic(self.list, ty, conversion.as_deref().unwrap_or("*"))
    }
}

impl FormatArguments for CheckedArguments<'_, '_> {
    type Error = Box<Halt>;

    fn vet(&mut self, conversion: &ConversionSpecification) -> Outcome {
        if !conversion.has_a_meaning() {
            let action = format!("has the conversion `{conversion}`, which means nothing");
            return Err(Halt::undefined(Kind::WrongFormat, action));
        }
        self.conversion = (conversion.specifier != '%').then(|| conversion.to_string());
        Ok(())
    }

    fn next_number(&mut self, ty: Type) -> Outcome<u128> {
        Ok(self.next(ty)?.wide())
    }

    fn next_string(&mut self, longest: u64) -> Outcome<Vec<u8>> {
        let string = self.next(Type::Ptr)?;
        let text = self.machine.read_string(string, longest)?.to_vec();
        self.strings.push(string.bits..string.bits + text.len() as u64);
        Ok(text)
    }

    fn next_wide_string(&mut self, longest: u64) -> Outcome<Vec<u32>> {
        let (string, mut text) = (self.next(Type::Ptr)?, Vec::new());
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
        let to = self.next(Type::Ptr)?;
        self.machine.store(to, ty, Scalar::integer(ty, count as i64), None, Sharing::Plain)
    }

    fn unknown(&self, conversion: &str) -> Box<Halt> {
        let message = format!("the machine cannot follow the conversion `{conversion}`");
        Halt::incomplete(Obstacle::UnknownFunction, message)
    }
}
