//! Token-for-token checks, refusals and limits. Whole programs are in `tests/programs`.

use super::{limits, preprocess};
use base::job::{Includes, Job, Source};
use base::source::SourceMap;
use pretty_assertions::assert_eq;

/// The output with a space between tokens, or the error's message.
fn run(job: &Job, text: &str) -> String {
    on_a_deep_stack(|| {
        let mut sources = SourceMap::default();
        let file = sources.add("main.c", text, false);
        match preprocess(file, job, &base::host::Bare, &mut sources, &mut Vec::new()) {
            Ok(tokens) => {
                let texts: Vec<&str> = tokens.iter().map(|token| token.text.as_str()).collect();
                texts.join(" ").trim_end().to_owned()
            }
            Err(error) => error.render(&sources).rendered,
        }
    })
}

fn on_a_deep_stack(work: impl FnOnce() -> String + Send) -> String {
    let thread = std::thread::Builder::new().stack_size(256 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn job(flags: &str, headers: &[(&str, &str)]) -> Job {
    let headers = headers.iter().map(|&(name, text)| Source::new(name, text)).collect();
    Job { includes: Includes::Only(headers), ..Job::new(Vec::new(), flags.parse().unwrap()) }
}

#[track_caller]
fn gives(text: &str, expected: &str) {
    assert_eq!(run(&job("", &[]), text), expected);
}

#[track_caller]
fn refuses_with(job: &Job, text: &str, expected: &str) {
    let outcome = run(job, text);
    assert!(outcome.starts_with("error") && outcome.contains(expected), "{outcome:.400}");
}

#[track_caller]
fn refuses(text: &str, expected: &str) {
    refuses_with(&job("", &[]), text, expected);
}

#[test]
fn lexing() {
    gives("a+++b<<=1e+5 .5.x 0x1p-3 ...", "a ++ + b <<= 1e+5 .5.x 0x1p-3 ...");
    gives("\u{feff}in\\\r\nt/\\\n* c */x // no\\\nno\n<: %>", "int x [ }");
    gives(r#"caf\u00e9 $a L'"' u8"'\"" u8 "#, r#"café $a L'"' u8"'\"" u8"#);
    assert_eq!(run(&job("-std=c17", &[]), "??=define A ??( ??/\n???)\nA"), "[ ? ]");
    gives("\"??(\"", "\"??(\"");
}

#[test]
fn rescanning() {
    gives("#define a a b\n#define b a\na b", "a a a b");
    gives("#define f(x) x*g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    gives("#define id(x) x\n#define open id(open\nopen)", "open");
    gives("#define id(x) x\nid(id)(1) id\n(\n2\n) id", "id ( 1 ) 2 id");
    gives("#define id(x) x\nid(\n#if 0\n1\n#else\n2\n#endif\n)", "2");
    gives("#define twice(x) x x\ntwice(__COUNTER__) __COUNTER__", "0 0 1");
}

#[test]
fn quoting_and_pasting() {
    let macros = "#define s(x) #x\n#define xs(x) s(x)\n#define cat(a,b,c) a##b##c\n#define none\n";
    gives(&format!("{macros}s( a  \"\\n\"/**/'\"'\n\\x )"), r#""a \"\\n\" '\"' \x""#);
    gives(&format!("{macros}cat(1,,3) cat(,,) cat(<,<,=) cat(L,'a',) cat(no,ne,)"), "13 <<= L'a'");
    gives(&format!("{macros}xs(a none+b none) xs(cat(%:,,%:))"), r#""a +b" "%:%:""#);
}

#[test]
fn variable_arguments() {
    gives("#define f(a,r...) g(a,##r)\nf(1) f(1,) f(1,2,3)", "g ( 1 ) g ( 1 , ) g ( 1 , 2 , 3 )");
    gives("#define e\n#define f(...) [__VA_OPT__(x)]\nf() f(e) f(,)", "[ ] [ ] [ x ]");
    gives("#define f(x,...) __VA_OPT__(a x##x)##b #__VA_OPT__(x x)\nf(,1) f(1)", r#"a b "" b """#);
}

#[test]
fn conditions() {
    let true_ones = [
        "-1 < 0 && -1 > 0u && (1 ? -1 : 0u) > 0 && -1 >> 70 == -1",
        "0xffffffffffffffff / 2 == 9223372036854775807 && 010 + 0b11 == 11",
        "1 || 1 / 0",
        "__has_builtin(__builtin_clzl) && __has_builtin(__builtin_offsetof)",
        "!__has_builtin(__builtin_shuffle) && !__has_builtin(expect)",
        "__has_attribute(__cleanup__) && !__has_attribute(vector_size) && !__has_attribute(x)",
        "!defined nothing && defined(__LINE__) && !nothing && 'a' == 97",
        "__has_include(<stdbool.h>) && !__has_include(\"no.h\") && __has_attribute(packed)",
    ];
    for condition in true_ones {
        gives(&format!("#if {condition}\nyes\n#endif"), "yes");
    }
    gives("#if 0\nit's\n#if (\n#else\n#endif\n#elifndef x\na\n#elif 1/0\n#else\n#endif", "a");
}

#[test]
fn lines_flags_and_pragmas() {
    gives("#line 40 \"a.y\"\n\n__LINE__ __FILE__", "41 \"a.y\"");
    assert_eq!(run(&job("-DA -DF(x)=-x -DB -UB -O1", &[]), "A F(2) B __OPTIMIZE__"), "1 - 2 B 1");
    gives(
        "#define a 1\n_Pragma(\"push_macro(\\\"a\\\")\")\n#undef a\na\n#pragma pop_macro(\"a\")\na",
        "a 1",
    );
}

#[test]
fn including() {
    let headers = [
        ("lib/a.h", "#pragma once\na\n#include \"../b.h\""),
        ("b.h", "#ifndef B\n#define B\nb\n#endif\n"),
        ("lib/stdbool.h", "wrapped\n#include_next <stdbool.h>"),
    ];
    let job = job("-I lib", &headers);
    assert_eq!(run(&job, "#define A <a.h>\n#include A\n#include \"./lib/a.h\""), "a b");
    assert_eq!(run(&job, "#include \"b.h\"\n#include \"b.h\"\n#undef B\n#include \"b.h\""), "b b");
    assert_eq!(run(&job, "#include <stdbool.h>\ntrue"), "wrapped 1");
    refuses_with(&job, "#include <b.h>", "goes in quotes");
    refuses_with(
        &job,
        concat!("#include \"", env!("CARGO_MANIFEST_PATH"), "\""),
        "cannot be found",
    );
}

#[test]
fn spans_show_what_the_author_wrote() {
    let mut sources = SourceMap::default();
    let file = sources.add("main.c", "#define N 4\n#define AT(p) p[N]\nAT(ta\\\nble)", false);
    let tokens =
        preprocess(file, &job("", &[]), &base::host::Bare, &mut sources, &mut Vec::new()).unwrap();
    assert_eq!(sources.text(tokens[0].span), "ta\\\nble");
    assert_eq!(sources.text(tokens[2].span), "AT(ta\\\nble)");
    let inner = &sources.expansions[tokens[2].span.expansion.unwrap()];
    assert_eq!(sources.text(inner.definition), "4");
    assert_eq!(sources.expansions[inner.parent.unwrap()].name, "AT");
}

#[test]
fn mistakes_are_explained() {
    refuses("puts(“hi”);", "curly quote");
    refuses("a\u{a0}b", "U+00A0");
    refuses("\"open", "no closing");
    refuses("/* open", "never closed");
    refuses("#include <stdbol.h>", "did you mean `stdbool.h`?");
    refuses("#include <complex.h>", "complex numbers are not supported");
    refuses("#inclde <a.h>", "did you mean `#include`?");
    refuses("#if 1\n", "has no `#endif`");
    refuses("#if 0\n#else\n#else\n#endif", "cannot come after `#else`");
    refuses("#if 1 % 0\n#endif", "divides by zero");
    refuses("#define f(a, a)", "already has a parameter");
    refuses("#define f(a) #b", "must be followed by a parameter");
    refuses("#define f(a) a\nf(1, 2)", "takes 1 argument, but is given 2");
    refuses("#define f(a) a##+\nf(x)", "cannot join `x` and `+`");
    refuses("#error all  over", "error: #error all over");
}

#[test]
fn macro_bombs_are_refused() {
    let doubling = |seed: &str| -> String {
        let levels = (0..40).map(|level| format!("#define m{} m{level} m{level}\n", level + 1));
        format!("#define m0 {seed}\n{}", levels.collect::<String>())
    };
    let nested = |call: &str, depth| call.repeat(depth) + "x" + &")".repeat(depth);
    let too_many = format!("limit of {} tokens", limits::TOKENS);
    refuses(&(doubling("") + "m40"), &too_many);
    refuses(&format!("#define d(x) x x\n{}", nested("d(", 40)), "one use of a macro");
    refuses(&format!("#define j(x) x##x\n#define d(x) j(x)\n{}", nested("d(", 40)), &too_many);
    refuses(&format!("#define f(x) x\n{}", nested("f(", 801)), "nest over 800 deep");
    let long = "x".repeat(240_000);
    refuses(
        &format!("#define no(x)\n#define m no({long})\n{}", "m ".repeat(700)),
        "steps in a file",
    );
}

#[test]
fn other_limits_are_stated() {
    refuses(&format!("#if {}1\n#endif", "(".repeat(2000)), "nest over 800 deep");
    refuses(&"\n".repeat(limits::SOURCE_BYTES), "limited to 16 MB");
    let job = job("", &[("self.h", "#include \"self.h\""), ("empty.h", "")]);
    refuses_with(&job, "#include \"self.h\"", "nests over 200 deep");
    refuses_with(&job, &"#include \"empty.h\"\n".repeat(20_001), "limited to 20000 `#include`s");
}
