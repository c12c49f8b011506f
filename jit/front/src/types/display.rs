//! Types spelled as C spells them, for messages.

use super::{Length, PointerRole, Qualifiers, Type, TypeKind};
use std::fmt::{self, Display, Formatter};

impl Display for Qualifiers {
    /// Each qualifier is followed by a space.
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let words = [
            (self.constant, "const "),
            (self.volatile, "volatile "),
            (self.restrict, "restrict "),
            (self.atomic, "_Atomic "),
        ];
        words.iter().filter(|word| word.0).try_for_each(|word| formatter.write_str(word.1))
    }
}

impl Display for Type {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str(self.around(String::new()).trim_end())
    }
}

impl Type {
    /// A declaration of this type, with `inner` for its declarator.
    fn around(&self, inner: String) -> String {
        let specifier = match &self.kind {
            _ if self.role == PointerRole::Null => "std::nullptr_t".into(),
            TypeKind::Enum(it) if let Some(alias) = it.alias.get() => alias.to_string(),
            TypeKind::Void => "void".into(),
            TypeKind::Integer(integer) => integer.to_string(),
            TypeKind::Float(float) => float.to_string(),
            TypeKind::Enum(it) => format!("enum {}", it.tag.as_deref().unwrap_or("{...}")),
            TypeKind::Record(record) => match record.alias.get() {
                Some(alias) => alias.to_string(),
                None => {
                    format!("{} {}", record.keyword(), record.tag.as_deref().unwrap_or("{...}"))
                }
            },
            TypeKind::Pointer(target) => {
                let sigil = self.reference().map_or("*", Into::into);
                let pointer = format!("{sigil}{}{inner}", self.qualifiers).trim_end().to_owned();
                let binds_looser = target.is_array() || target.is_function();
                return target.around(if binds_looser { format!("({pointer})") } else { pointer });
            }
            TypeKind::Array(array) => {
                return array.element.around(match array.length {
                    Length::Unknown => format!("{inner}[]"),
                    Length::Fixed(length) => format!("{inner}[{length}]"),
                    Length::Variable(_) => format!("{inner}[*]"),
                });
            }
            TypeKind::Function(function) => {
                let mut list: Vec<_> = function.parameters.iter().map(Type::to_string).collect();
                if function.variadic {
                    list.push("...".into());
                } else if function.has_prototype && list.is_empty() {
                    list.push("void".into());
                }
                return function.result.around(format!("{inner}({})", list.join(", ")));
            }
        };
        let gap = if inner.starts_with('[') { "" } else { " " };
        format!("{}{specifier}{gap}{inner}", self.qualifiers)
    }
}
