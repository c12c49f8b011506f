//! What the compiler knows without any header: a few predeclared names, and enough of the C library
//! to call it rightly when its header was forgotten or a `__builtin_` name is used.

use super::Entity;
use crate::types::*;
use base::diagnostic::Result;
use base::source::Span;
use ir::Attributes;

/// By header: a result and parameters in the words of [`named_type`], and the functions so typed.
const FUNCTIONS: &[(&str, &[(&str, &str)])] = &[
    (
        "stdio.h",
        &[
            ("int text ...", "printf scanf"),
            ("int chars text ...", "sprintf"),
            ("int chars size text ...", "snprintf"),
            ("int memory text ...", "fprintf fscanf"),
            ("int text text ...", "sscanf"),
            ("int text memory", "vprintf vscanf fputs"),
            ("int memory text memory", "vfprintf vfscanf vsprintf"),
            ("int text text memory", "vsscanf"),
            ("int chars size text memory", "vsnprintf"),
            ("int text", "puts"),
            ("int int", "putchar"),
            ("int int memory", "fputc putc"),
            ("int memory", "fflush fclose"),
            ("int", "getchar"),
            ("memory text text", "fopen"),
            ("size bytes size size memory", "fwrite"),
        ],
    ),
    (
        "stdlib.h",
        &[
            ("memory size", "malloc"),
            ("memory size size", "calloc aligned_alloc"),
            ("memory memory size", "realloc"),
            ("void memory", "free"),
            ("void", "abort"),
            ("void int", "exit _Exit"),
            ("int int", "abs"),
            ("long long", "labs llabs"),
            ("int text", "atoi"),
            ("long text", "atol atoll"),
            ("double text", "atof"),
            ("long text memory int", "strtol strtoll"),
            ("double text memory", "strtod"),
            ("chars text", "getenv"),
            ("int", "rand"),
        ],
    ),
    (
        "string.h",
        &[
            ("memory memory bytes size", "memcpy memmove mempcpy"),
            ("memory memory int size", "memset"),
            ("void memory size", "bzero explicit_bzero"),
            ("void bytes memory size", "bcopy"),
            ("int bytes bytes size", "memcmp bcmp"),
            ("memory bytes int size", "memchr"),
            ("size text", "strlen"),
            ("size text size", "strnlen"),
            ("size text text", "strspn strcspn"),
            ("int text text", "strcmp strcasecmp"),
            ("int text text size", "strncmp strncasecmp"),
            ("chars chars text", "strcpy strcat stpcpy strtok"),
            ("chars chars text size", "strncpy strncat stpncpy"),
            ("chars text int", "strchr strrchr index rindex"),
            ("chars text text", "strstr strpbrk"),
            ("chars text", "strdup"),
            ("chars text size", "strndup"),
        ],
    ),
    ("strings.h", &[("int int", "ffs"), ("int long", "ffsl ffsll")]),
    ("inttypes.h", &[("long long", "imaxabs")]),
    ("unistd.h", &[("void int", "_exit")]),
    (
        "ctype.h",
        &[
            ("int int", "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct"),
            ("int int", "isspace isupper isxdigit tolower toupper isascii toascii"),
        ],
    ),
    // Each of these has an `f` and an `l` twin, in which `real` is `float` or `long double`.
    (
        "math.h",
        &[
            (
                "real real",
                "sin cos tan asin acos atan sinh cosh tanh exp exp2 expm1 log log2 log10",
            ),
            ("real real", "log1p sqrt cbrt fabs floor ceil round trunc rint nearbyint"),
            ("real real", "asinh acosh atanh erf erfc lgamma tgamma logb exp10"),
            ("real real real", "pow atan2 fmod remainder hypot fmin fmax fdim copysign nextafter"),
            ("real real real real", "fma"),
            ("real real int", "ldexp scalbn"),
            ("real real long", "scalbln"),
            ("real real real memory", "remquo"),
            ("real text", "nan"),
            ("int real", "ilogb"),
            ("real real memory", "frexp modf"),
            ("long real", "lround llround lrint llrint"),
        ],
    ),
];

/// Names that beginners use without their header.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("stdio.h", "stdin stdout stderr EOF FILE"),
    ("stddef.h", "NULL size_t ptrdiff_t offsetof"),
    ("stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t"),
    ("limits.h", "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN CHAR_BIT"),
    ("assert.h", "assert"),
    ("errno.h", "errno"),
];

/// The parameters that may not be null, even where no byte is asked for (C17 7.1.4).
const NONNULL: &[(&[u32], &str)] = &[
    (&[0], "memset memchr strlen strnlen strchr strrchr strdup strndup"),
    (&[0, 1], "memcpy memmove mempcpy memcmp strcpy strncpy stpcpy strcat strncat strcmp strncmp"),
    (&[0, 1], "strstr strpbrk strspn strcspn"),
    (&[0, 3], "qsort fread fwrite"),
    (&[0, 1, 4], "bsearch"),
];

pub fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// The header, the signature, and what `real` means in it.
fn find(name: &str) -> Option<(&'static str, &'static str, Float)> {
    let twins = [("", Float::Double), ("f", Float::Single), ("l", Float::Extended)];
    twins.into_iter().find_map(|(suffix, real)| {
        let stem = name.strip_suffix(suffix)?;
        let mut headers =
            FUNCTIONS.iter().filter(|(header, _)| suffix.is_empty() || *header == "math.h");
        headers.find_map(|&(header, groups)| {
            groups.iter().find(|(_, names)| lists(names, stem)).map(|group| (header, group.0, real))
        })
    })
}

pub fn header_of(name: &str) -> Option<&'static str> {
    let other = || OTHER_NAMES.iter().find(|(_, names)| lists(names, name)).map(|entry| entry.0);
    find(name).map(|found| found.0).or_else(other)
}

pub fn signature(name: &str) -> Option<Type> {
    let (_, words, real) = find(name)?;
    let mut types = words.trim_end_matches(" ...").split(' ').map(|word| named_type(word, real));
    let (result, variadic) = (types.next()?, words.ends_with("..."));
    Some(FunctionType { result, parameters: types.collect(), variadic, has_prototype: true }.into())
}

fn named_type(word: &str, real: Float) -> Type {
    match word {
        "int" => Integer::Int.into(),
        "long" => Integer::Long.into(),
        "size" => Integer::UnsignedLong.into(),
        "double" => Float::Double.into(),
        "real" => real.into(),
        "chars" => Type::from(Integer::Char).pointer(),
        "text" => Type::from(Integer::Char).qualified(Qualifiers::CONST).pointer(),
        "memory" => Type::void().pointer(),
        "bytes" => Type::void().qualified(Qualifiers::CONST).pointer(),
        _ => Type::void(),
    }
}

/// Adds what is true of a library function however the program declares it.
pub fn add_known_attributes(name: &str, attributes: &mut Attributes) {
    attributes.returns_twice |=
        lists("setjmp sigsetjmp vfork getcontext", name.trim_start_matches('_'));
    attributes.no_return |=
        lists("abort exit _exit _Exit quick_exit longjmp _longjmp siglongjmp", name);
    if let Some((parameters, _)) = NONNULL.iter().find(|(_, names)| lists(names, name)) {
        attributes.nonnull.extend(*parameters);
    }
}

/// The struct that the System V ABI keeps a variadic function's place in.
pub fn va_list_element(span: Span) -> Result<Type> {
    let (offset, area) = (Type::from(Integer::UnsignedInt), Type::void().pointer());
    let members = [
        ("gp_offset", offset.clone()),
        ("fp_offset", offset),
        ("overflow_arg_area", area.clone()),
        ("reg_save_area", area),
    ];
    let packing = Packing { packed: false, aligned: None, at_most: None };
    let fields = members.map(|(name, ty)| Field {
        name: Some(name.into()),
        ty,
        span,
        width: None,
        packing,
        uninitialized: false,
    });
    let record = Record::new(false, Some("__va_list_tag".into()));
    record.complete(RecordBody::lay_out(fields.into(), false, None)?);
    Ok(TypeKind::Record(record).into())
}

pub fn predeclared(va_list_element: &Type) -> [(&'static str, Entity); 5] {
    [
        ("__builtin_va_list", Entity::Type(va_list_element.clone().array(Length::Fixed(1)))),
        ("bool", Entity::Type(Integer::Bool.into())),
        ("false", Entity::Constant(0, Integer::Bool.into())),
        ("true", Entity::Constant(1, Integer::Bool.into())),
        ("nullptr", Entity::Constant(0, Type::void().pointer())),
    ]
}
