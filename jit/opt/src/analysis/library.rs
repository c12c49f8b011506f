//! What the C library's functions do. The standard reserves their names (C17 7.1.3), so a call to
//! `strlen` may be taken to be a call to that `strlen`, unless `-fno-builtin` is given.
//!
//! `explicit_bzero` and its kin are absent on purpose: their whole job is to be unknown.

use super::summary::{ArgumentSummary, ModRef, Summary, UNKNOWN};
use ir::{Signature, Type};

/// The library functions that a pass treats specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Builtin {
    Memset,
    Bzero,
    Memcpy,
    Memmove,
    #[strum(serialize = "malloc", serialize = "operator new")]
    Malloc,
    Calloc,
    #[strum(serialize = "free", serialize = "operator delete")]
    Free,
    Strlen,
    Strcpy,
    Strcmp,
    #[strum(serialize = "abs", serialize = "labs", serialize = "llabs")]
    Abs,
    #[strum(serialize = "fabs", serialize = "fabsf", serialize = "fabsl")]
    Fabs,
    #[strum(serialize = "sqrt", serialize = "sqrtf")]
    Sqrt,
}

impl Builtin {
    /// Whether a call passes and expects what the standard's prototype says.
    pub fn fits(self, signature: &Signature) -> bool {
        use Type::*;
        let is = |result: Type, parameters: &[Type]| {
            let passed = signature.parameters.iter().map(|parameter| &parameter.ty);
            signature.result_type() == result && passed.eq(parameters)
        };
        match self {
            Builtin::Memset => is(Ptr, &[Ptr, I32, I64]),
            Builtin::Bzero => is(Void, &[Ptr, I64]),
            Builtin::Memcpy | Builtin::Memmove => is(Ptr, &[Ptr, Ptr, I64]),
            Builtin::Malloc => is(Ptr, &[I64]),
            Builtin::Calloc => is(Ptr, &[I64, I64]),
            Builtin::Free => is(Void, &[Ptr]),
            Builtin::Strlen => is(I64, &[Ptr]),
            Builtin::Strcpy => is(Ptr, &[Ptr, Ptr]),
            Builtin::Strcmp => is(I32, &[Ptr, Ptr]),
            Builtin::Abs => [I32, I64].iter().any(|&ty| is(ty, &[ty])),
            Builtin::Fabs => [F32, F64, F80].iter().any(|&ty| is(ty, &[ty])),
            Builtin::Sqrt => [F32, F64].iter().any(|&ty| is(ty, &[ty])),
        }
    }
}

const READ: ArgumentSummary = ArgumentSummary::borrowed(ModRef::READ);
const WRITTEN: ArgumentSummary = ArgumentSummary::borrowed(ModRef::WRITE);
/// The function returns a pointer into the same object.
const SEARCHED: ArgumentSummary = ArgumentSummary { returned: true, ..READ };
const FILLED: ArgumentSummary = ArgumentSummary { returned: true, ..WRITTEN };

pub fn summary(name: &str) -> Option<Summary> {
    let only = |arguments: &[ArgumentSummary]| Summary {
        arguments: arguments.into(),
        ..Summary::default()
    };
    // A stream's buffer, or a handler for a format, can be anything, so gcc and clang both reload
    // globals after `printf`.
    let stream =
        |arguments: &[ArgumentSummary]| Summary { arguments: arguments.into(), ..UNKNOWN.clone() };
    Some(match name {
        "memset" => only(&[FILLED]),
        "bzero" => only(&[WRITTEN]),
        "memcpy" | "memmove" | "strcpy" | "strncpy" | "stpcpy" => only(&[FILLED, READ]),
        "strcat" | "strncat" => only(&[ArgumentSummary { touch: ModRef::ANY, ..FILLED }, READ]),
        "strlen" | "strnlen" => only(&[READ]),
        "strcmp" | "strncmp" | "memcmp" | "strspn" | "strcspn" => only(&[READ, READ]),
        "strchr" | "strrchr" | "memchr" => only(&[SEARCHED]),
        "strstr" | "strpbrk" => only(&[SEARCHED, READ]),
        "atoi" | "atol" | "atoll" | "atof" => Summary { anything: ModRef::READ, ..only(&[READ]) },
        "malloc" | "calloc" | "aligned_alloc" | "operator new" => allocator(Vec::new()),
        "strdup" | "strndup" => allocator(vec![READ]),
        "realloc" => allocator(vec![ArgumentSummary::borrowed(ModRef::ANY)]),
        "free" | "operator delete" => Summary { observable: true, ..only(&[WRITTEN]) },
        "printf" | "puts" | "fputs" | "fwrite" | "perror" => stream(&[READ]),
        "fprintf" => stream(&[ArgumentSummary::ANY, READ]),
        "fread" | "sprintf" | "snprintf" => stream(&[ArgumentSummary::borrowed(ModRef::ANY)]),
        "abs" | "labs" | "llabs" | "__errno_location" => Summary::default(),
        "isalnum" | "isalpha" | "iscntrl" | "isdigit" | "isgraph" | "islower" | "isprint"
        | "ispunct" | "isspace" | "isupper" | "isxdigit" | "tolower" | "toupper" => {
            Summary { anything: ModRef::READ, ..Summary::default() }
        }
        _ => return None,
    })
}

fn allocator(arguments: Vec<ArgumentSummary>) -> Summary {
    Summary {
        arguments,
        sets_errno: true,
        observable: true,
        returns_fresh: true,
        ..Summary::default()
    }
}

/// The summary of a function of `<math.h>`. It holds only for a call that [`is_on_reals`].
pub fn mathematical(name: &str) -> Option<Summary> {
    of_doubles(name).or_else(|| of_doubles(name.strip_suffix(['f', 'l'])?))
}

/// Programs do call their own functions `log` or `round`. As in gcc, the types tell them apart.
pub fn is_on_reals(signature: &Signature) -> bool {
    signature.result_type().is_float() && signature.parameters.iter().all(|it| it.ty.is_float())
}

fn of_doubles(name: &str) -> Option<Summary> {
    let sets_errno = match name {
        "fabs" | "floor" | "ceil" | "trunc" | "round" | "fmin" | "fmax" | "copysign" => false,
        "sqrt" | "cbrt" | "pow" | "exp" | "exp2" | "log" | "log2" | "log10" | "fmod" | "hypot"
        | "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "atan2" | "sinh" | "cosh" | "tanh" => {
            true
        }
        _ => return None,
    };
    Some(Summary { sets_errno, ..Summary::default() })
}
