//! What the C library's functions do. The standard reserves their names (C17 7.1.3), so a call to
//! `strlen` may be taken to be a call to that `strlen`, unless `-fno-builtin` is given.
//!
//! `explicit_bzero` and its kin are absent on purpose: their whole job is to be unknown.

use super::summary::{ArgumentSummary, ModRef, Summary, UNKNOWN};
use ir::{Signature, Type};

/// The library functions that a pass treats specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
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
    Stpcpy,
    Strncpy,
    Strcmp,
    Strncmp,
    Memcmp,
    Strchr,
    Strrchr,
    Printf,
    Fprintf,
    Sprintf,
    Snprintf,
    Puts,
    Putchar,
    Fputs,
    Fputc,
    Fwrite,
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
        let passed: Vec<Type> = signature.parameters.iter().map(|parameter| parameter.ty).collect();
        let takes_more =
            matches!(self, Self::Printf | Self::Fprintf | Self::Sprintf | Self::Snprintf);
        self.prototypes().iter().any(|&(result, parameters)| {
            signature.result_type() == result
                && (passed == parameters || takes_more && passed.starts_with(parameters))
        })
    }

    /// For a call that a pass makes up.
    pub fn signature(self) -> Signature {
        let (result, parameters) = self.prototypes()[0];
        let parameters = parameters.iter().map(|&ty| ty.into()).collect();
        Signature { parameters, results: std::iter::once(result).collect(), variadic: false }
    }

    /// The result and the parameters, under each of its names.
    fn prototypes(self) -> &'static [(Type, &'static [Type])] {
        use Type::*;
        match self {
            Builtin::Memset => &[(Ptr, &[Ptr, I32, I64])],
            Builtin::Bzero => &[(Void, &[Ptr, I64])],
            Builtin::Memcpy | Builtin::Memmove | Builtin::Strncpy => &[(Ptr, &[Ptr, Ptr, I64])],
            Builtin::Malloc => &[(Ptr, &[I64])],
            Builtin::Calloc => &[(Ptr, &[I64, I64])],
            Builtin::Free => &[(Void, &[Ptr])],
            Builtin::Strlen => &[(I64, &[Ptr])],
            Builtin::Strcpy | Builtin::Stpcpy => &[(Ptr, &[Ptr, Ptr])],
            Builtin::Strcmp | Builtin::Fputs | Builtin::Fprintf | Builtin::Sprintf => {
                &[(I32, &[Ptr, Ptr])]
            }
            Builtin::Strncmp | Builtin::Memcmp => &[(I32, &[Ptr, Ptr, I64])],
            Builtin::Strchr | Builtin::Strrchr => &[(Ptr, &[Ptr, I32])],
            Builtin::Printf | Builtin::Puts => &[(I32, &[Ptr])],
            Builtin::Snprintf => &[(I32, &[Ptr, I64, Ptr])],
            Builtin::Putchar => &[(I32, &[I32])],
            Builtin::Fputc => &[(I32, &[I32, Ptr])],
            Builtin::Fwrite => &[(I64, &[Ptr, I64, I64, Ptr])],
            Builtin::Abs => &[(I32, &[I32]), (I64, &[I64])],
            Builtin::Fabs => &[(F32, &[F32]), (F64, &[F64]), (F80, &[F80])],
            Builtin::Sqrt => &[(F32, &[F32]), (F64, &[F64])],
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
