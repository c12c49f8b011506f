//! Where an instruction came from. The origin survives every pass and reaches the machine code.

use base::measurement::Place;
use base::source::{Name, SourceMap, Span};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// For an access to memory, exactly the expression that names the object, such as `*step`.
    pub span: Span,
    /// The call that this instruction was inlined through.
    pub inlined: Option<Rc<InlineSite>>,
    pub cause: Cause,
}

#[derive(Debug, PartialEq, Eq)]
pub struct InlineSite {
    pub callee: Name,
    /// The origin of the call, which may itself have been inlined.
    pub call: Origin,
}

/// Who wanted an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Cause {
    User,
    /// `-ftrivial-auto-var-init`. The span is the variable's name in its declaration.
    AutoInit,
    /// The test that initializes a static object only once. The span is the object's name.
    Guard,
    /// The load before, or the store after, a loop that now keeps the object in a register.
    Promotion,
    /// The calling convention or the frame: no expression of the program's asked for it.
    Convention,
    Spill,
    /// The abstract machine, for which alone it is there.
    Checking,
}

impl Origin {
    /// For code that was inlined from a built-in header, this is the program's own call.
    pub fn own_place(&self, sources: &SourceMap) -> Place {
        let mut outwards = std::iter::once(self.span).chain(self.sites().map(|it| it.call.span));
        let own = outwards.find(|it| !sources.files[it.file].built_in);
        sources.place(own.unwrap_or(self.span))
    }

    pub fn user(span: Span) -> Origin {
        Origin { span, inlined: None, cause: Cause::User }
    }

    pub fn because(&self, cause: Cause) -> Origin {
        Origin { cause, ..self.clone() }
    }

    /// The calls that the instruction was inlined through, from the inside out.
    pub fn sites(&self) -> impl Iterator<Item = &InlineSite> {
        std::iter::successors(self.inlined.as_deref(), |site| site.call.inlined.as_deref())
    }

    /// The place in the enclosing function's own text: the outermost call, for inlined code.
    pub fn outermost(&self) -> Span {
        self.sites().last().map_or(self.span, |site| site.call.span)
    }
}
