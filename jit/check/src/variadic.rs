//! Variadic arguments, which lie in an object of their own that remembers the type of each.

use super::access::Sharing;
use super::calls::PassedArgument;
use super::halt::{Halt, Outcome};
use super::machine::Machine;
use super::memory::{AddressOwner, ObjectName};
use super::scalar::Scalar;
use base::checking::Kind;
use ir::{Layout, Passing, Type};
use smallvec::SmallVec;

/// A `va_list` that says that both kinds of register are used up. Every variadic argument is then
/// taken from memory, through the pointer that comes next.
const NO_REGISTERS_LEFT: u64 = 176 << 32 | 48;
const NEXT_ARGUMENT: u64 = 8;

impl Machine<'_> {
    /// Lays the arguments out as they would lie on the stack.
    pub fn pack_variadic(&mut self, arguments: &[PassedArgument]) -> Outcome<Scalar> {
        let (mut size, mut offsets) = (0u64, SmallVec::<[u64; 6]>::new());
        let mut align = 64;
        for (parameter, _) in arguments {
            let layout = match parameter.passing {
                Passing::ByValue(layout) => layout,
                _ => Layout { size: parameter.ty.bytes(), align: parameter.ty.bytes() as u32 },
            };
            let offset = size.next_multiple_of(layout.align.into());
            offsets.push(offset);
            align = align.max(layout.align);
            size = offset + layout.size.next_multiple_of(8);
        }
        let label = ObjectName::Phrase("the call's variadic arguments");
        let area = self.create_automatic(Layout { size, align }, label, self.site, None)?;
        let scalars = arguments.iter().zip(&offsets).filter(|it| it.0.0.passing == Passing::Plain);
        self.memory.object(area.bits).shadows().passed =
            scalars.map(|((parameter, _), &offset)| (offset, parameter.ty)).collect();
        for (&(parameter, value), offset) in arguments.iter().zip(offsets) {
            match parameter.passing {
                Passing::ByValue(layout) => self.copy(area.plus(offset), value, layout.size)?,
                _ => self.store(area.plus(offset), parameter.ty, value, None, Sharing::Internal)?,
            }
        }
        Ok(area)
    }

    pub fn start_variadic(&mut self, list: Scalar) -> Outcome {
        let first = self.frame().variadic_arguments;
        self.store(list, Type::I64, NO_REGISTERS_LEFT.into(), None, Sharing::Plain)?;
        self.store(list.plus(NEXT_ARGUMENT), Type::Ptr, first, None, Sharing::Plain)
    }

    /// `va_arg`, for a scalar that must be initialized.
    pub fn next_variadic(&mut self, list: Scalar, ty: Type, conversion: &str) -> Outcome<Scalar> {
        let cursor = list.plus(NEXT_ARGUMENT);
        let mut argument = self.load(cursor, Type::Ptr, None, Sharing::Internal)?;
        let size = ty.bytes().max(8);
        argument.bits = argument.known()?.wrapping_add(size - 1) / size * size;
        self.store(cursor, Type::Ptr, argument.plus(size), None, Sharing::Internal)?;
        self.expect_passed(argument, ty, conversion)?;
        let value = self.load(argument, ty, None, Sharing::Internal)?;
        if value.undefined != 0 {
            let action = "asks for an argument that is uninitialized";
            return Err(Halt::undefined(Kind::Uninitialized, action));
        }
        Ok(value)
    }

    /// The argument at `pointer` is about to be read as `wanted`, by `va_arg` or for a `conversion`.
    pub fn expect_passed(&self, pointer: Scalar, wanted: Type, conversion: &str) -> Outcome {
        let AddressOwner::Object(area) = self.memory.owner(pointer.bits) else { return Ok(()) };
        let Some(shadows) = &area.shadows else { return Ok(()) };
        let offset = pointer.bits.wrapping_sub(area.base);
        let given = match shadows.passed.binary_search_by_key(&offset, |it| it.0) {
            Ok(index) if shadows.passed[index].1 == wanted => return Ok(()),
            // C++'s `NULL` is a `long`.
            Ok(index)
                if (shadows.passed[index].1, wanted) == (Type::I64, Type::Ptr)
                    && area.get(offset as usize, 8).bits == 0 =>
            {
                return Ok(());
            }
            Ok(index) => format!("the argument is {}", described(shadows.passed[index].1)),
            Err(_) if offset >= area.size => "there are no more arguments".into(),
            Err(_) => "the argument is a struct or a union".into(),
        };
        let purpose =
            if conversion.is_empty() { String::new() } else { format!(" for `{conversion}`") };
        let action = format!("needs {}{purpose}, but {given}", described(wanted));
        let halt = Halt::undefined(Kind::WrongFormat, action);
        Err(if area.info.site == self.site {
            halt
        } else {
            halt.note(area.info.site, "this is the call")
        })
    }
}

fn described(ty: Type) -> &'static str {
    match ty {
        Type::Ptr => "a pointer",
        Type::I64 => "a 64-bit integer",
        Type::F64 => "a `double`",
        Type::F80 => "a `long double`",
        _ => "an `int`",
    }
}
