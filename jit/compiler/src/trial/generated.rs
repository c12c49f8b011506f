//! Small, well-defined programs from a seed, which are all about memory, and their shrinking.
//!
//! Arithmetic is unsigned and every variable is initialized. `main` calls one function with pointers that
//! are equal and unequal, and with a count of 0 and a null pointer, which only a guard keeps it from using.

use base::Source;
use fastrand::Rng;

const STATEMENTS: usize = 9;
const DEEPEST: usize = 2;
const MOST_SHRINKS: usize = 150;

/// Each with a word that shows it to be needed.
const GLOBALS: [(&str, &str); 3] = [
    ("port", "volatile unsigned port;"),
    ("kept", "unsigned *kept = &h;"),
    ("touch", "void touch(void) { g += 3; *kept += g; }"),
];
const LOCALS: [(&str, &str, &str); 5] = [
    ("x", "unsigned x = 1;", "x"),
    ("y", "unsigned y = 2;", "3 * y"),
    ("z", "unsigned z = 3;", "5 * z"),
    ("s", "struct { unsigned a, b; } s = {4, 5};", "7 * s.a + 9 * s.b"),
    ("t", "unsigned t[2] = {6, 7};", "11 * t[0] + 13 * t[1]"),
];
const PLACES: [&str; 18] = [
    "x",
    "x",
    "y",
    "y",
    "z",
    "s.a",
    "s.b",
    "t[0]",
    "t[1]",
    "t[n & 1]",
    "*p",
    "*p",
    "*q",
    "p[1]",
    "g",
    "g",
    "port",
    "((unsigned char *)p)[1]",
];
const NUMBERS: [&str; 8] = ["0u", "1u", "2u", "7u", "200u", "4000000000u", "n", "n"];
const FORMULAS: [&str; 14] = [
    "A + B",
    "A + B",
    "A - B",
    "A * B",
    "A ^ B",
    "A & B",
    "A | B",
    "A / (B | 1)",
    "A % (B | 1)",
    "A >> 3",
    "(int)A >> 2",
    "(int)A / 4",
    "A < B",
    "(int)A < (signed char)B",
];
const ERRANDS: [&str; 10] = [
    "touch();",
    "touch();",
    "touch();",
    "kept = &z;",
    "kept = &s.b;",
    "__atomic_fetch_add(q, 1, __ATOMIC_RELAXED);",
    "__builtin_memset(t, 1, sizeof t);",
    "__builtin_memcpy(&s, p, sizeof s);",
    "s = (typeof(s)){0};",
    "{ unsigned brief = g; kept = &brief; touch(); kept = &h; *q = 8; }",
];
const MAIN: &str = "int main(void) {
    unsigned *places[] = {cell, cell + 1, &g}, nine = 9;
    for (unsigned n = 0; n < 4; n++)
        for (int k = 0; k < 3; k++) {
            unsigned result = f(cell, places[k], n ? &nine : 0, n);
            printf(\"%u %u %u %u %u\\n\", result, g, h, cell[0], cell[1]);
        }
}
";

#[derive(Clone)]
struct Statement {
    text: String,
    /// How many heads of an `if` or a `for` it stands under.
    depth: usize,
}

#[derive(Clone)]
pub struct GeneratedProgram(Vec<Statement>);

impl GeneratedProgram {
    pub fn new(seed: u64) -> GeneratedProgram {
        let (mut program, mut random) = (GeneratedProgram(Vec::new()), Rng::with_seed(seed));
        // Few places, so that they meet often.
        let places: Vec<&str> = (0..6).map(|_| pick(&mut random, &PLACES)).collect();
        for _ in 0..STATEMENTS {
            program.add_statement(&mut random, &places, 0, false);
        }
        program
    }

    /// `is_guarded` says that `n` is not 0, and so that `r` is not null.
    fn add_statement(
        &mut self,
        random: &mut Rng,
        places: &[&'static str],
        depth: usize,
        is_guarded: bool,
    ) {
        let operand = |random: &mut Rng| match random.u32(..8) {
            0 | 1 => pick(random, &NUMBERS),
            2 if is_guarded => pick(random, &["*r", "(100 / n)"]),
            _ => pick(random, places),
        };
        let (text, guards) = match random.u32(..12) {
            0 | 1 if depth < DEEPEST => {
                (format!("for (unsigned i{depth} = 0; i{depth} < n; i{depth}++) {{"), true)
            }
            2 if depth < DEEPEST => (format!("if ({} & 1) {{", operand(random)), false),
            3 if depth < DEEPEST => (format!("if (n > {}) {{", random.u32(..3)), true),
            4 | 11 => (pick(random, &ERRANDS).into(), false),
            5..8 => (format!("{} = {};", pick(random, places), operand(random)), false),
            _ => {
                // A volatile is read at most once in an expression, so that the order is fixed.
                let (left, right) = (operand(random), operand(random).replace("port", "n"));
                (
                    format!(
                        "{} = {};",
                        pick(random, places),
                        pick(random, &FORMULAS).replace('A', left).replace('B', &right)
                    ),
                    false,
                )
            }
        };
        let has_body = text.ends_with('{');
        self.0.push(Statement { text, depth });
        for _ in 0..if has_body { random.u32(1..4) } else { 0 } {
            self.add_statement(random, places, depth + 1, is_guarded || guards);
        }
    }

    /// Takes out one statement after another, with all that is under it, as long as it `still_fails`.
    pub fn shrunk(
        mut self,
        mut still_fails: impl FnMut(&GeneratedProgram) -> bool,
    ) -> GeneratedProgram {
        let (mut index, mut has_shrunk) = (0, false);
        for _ in 0..MOST_SHRINKS {
            if index == self.0.len() {
                if !std::mem::take(&mut has_shrunk) || self.0.is_empty() {
                    break;
                }
                index = 0;
            }
            let inside =
                self.0[index + 1..].iter().take_while(|it| it.depth > self.0[index].depth).count();
            let mut smaller = self.clone();
            smaller.0.drain(index..=index + inside);
            if still_fails(&smaller) {
                (self, has_shrunk) = (smaller, true);
            } else {
                index += 1;
            }
        }
        self
    }

    pub fn sources(&self) -> [Source; 1] {
        let mut body = String::new();
        for (index, Statement { text, depth }) in self.0.iter().enumerate() {
            body += &format!("{}{text}\n", "    ".repeat(depth + 1));
            let (open, next) = (
                depth + usize::from(text.ends_with('{')),
                self.0.get(index + 1).map_or(0, |it| it.depth),
            );
            body.extend((next..open).rev().map(|level| "    ".repeat(level + 1) + "}\n"));
        }
        let names = |word: &str| {
            body.split(|it: char| !it.is_alphanumeric())
                .any(|it| it == word || (it, word) == ("touch", "kept"))
        };
        let mut text = "int printf(const char *, ...);\nunsigned g, h, cell[2];\n".to_owned();
        text.extend(GLOBALS.iter().filter(|it| names(it.0)).map(|it| format!("{}\n", it.1)));
        text += "\nunsigned f(unsigned *p, unsigned *q, unsigned *r, unsigned n) {\n";
        let locals = || LOCALS.iter().filter(|it| names(it.0));
        text.extend(locals().map(|it| format!("    {}\n", it.1)));
        text += &body;
        if body.contains("kept =") {
            text += "    kept = &h;\n";
        }
        let sum: Vec<&str> = locals().map(|it| it.2).collect();
        text += &format!(
            "    return {};\n}}\n\n{MAIN}",
            if sum.is_empty() { "0".into() } else { sum.join(" + ") }
        );
        [Source::new("generated.c", text)]
    }
}

/// It draws a `u32`, since a `usize` would be another on a host with other pointers.
fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.u32(..choices.len() as u32) as usize]
}
