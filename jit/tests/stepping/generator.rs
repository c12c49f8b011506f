//! Seeded programs in two files, with every shape of control flow and call that a counter must survive.
//!
//! With `-DTICKS` a program counts the iterations of its own loops, and prints them.

use fastrand::Rng;

const FUNCTIONS: usize = 6;

const HEAD: &str = "#include <stdio.h>
#include <string.h>
typedef unsigned Function(unsigned *p, unsigned n);
Function f0, f1, f2, f3, f4, f5;
extern Function *table[];
extern unsigned total, ticks[6][64];
#define KEEP(array) __asm__ volatile(\"\" :: \"r\"(array) : \"memory\")
#ifdef TICKS
#define TICK(function, loop) ticks[function][loop]++;
#else
#define TICK(function, loop)
#endif
";

const MAIN: &str = r#"
Function *table[] = {f0, f1, f2, f3, f4, f5};
unsigned total, ticks[6][64], cells[16] = {3, 1, 4, 1, 5, 9, 2, 6};
int main(void) {
    total += f5(cells, 3);
    total += f4(cells, 1);
    total += f3(cells, 2);
#ifdef TICKS
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 64; j++) printf("f%d %d %u\n", i, j, ticks[i][j]);
#endif
    return 0;
}
"#;

pub struct Program {
    pub files: [String; 2],
    /// Whether a function may be inlined, and take its loops with it.
    pub inlines: bool,
}

pub fn generate(seed: u64) -> Program {
    let mut writer = Writer { dice: Rng::with_seed(seed), function: 0, loops: 0, names: 0 };
    let (mut files, inlines) = ([HEAD.to_owned(), HEAD.to_owned()], seed.is_multiple_of(3));
    for function in 0..FUNCTIONS {
        (writer.function, writer.loops) = (function, 0);
        let attribute = if inlines { "" } else { "__attribute__((noinline)) " };
        let body = writer.body();
        files[writer.dice.usize(..2)] +=
            &format!("{attribute}unsigned f{function}(unsigned *p, unsigned n) {{\n{body}}}\n");
    }
    files[writer.dice.usize(..2)] += MAIN;
    Program { files, inlines }
}

struct Writer {
    dice: Rng,
    function: usize,
    loops: usize,
    names: usize,
}

impl Writer {
    /// `n` is from 1 to 3, and `p` points to 16 numbers.
    fn body(&mut self) -> String {
        if self.dice.u8(..4) == 0 {
            let tick = self.tick();
            return format!("do {{ {tick} p[n] ^= n; }} while (--n);\nreturn *p;\n");
        }
        let statements = self.statements(2, false);
        let result = if self.dice.bool() { self.call() } else { self.value() };
        format!("unsigned x = n;\n{statements}return {result};\n")
    }

    fn statements(&mut self, depth: u32, is_in_loop: bool) -> String {
        (0..self.dice.u8(1..4)).map(|_| self.statement(depth, is_in_loop) + "\n").collect()
    }

    fn statement(&mut self, depth: u32, is_in_loop: bool) -> String {
        self.names += 1;
        let (id, test) = (self.names, format!("({} & 1)", self.value()));
        match self.dice.u8(..if depth == 0 { 8 } else { 15 }) {
            0 => format!("x += {};", self.value()),
            1 => format!("p[x & 15] = {};", self.value()),
            2 => format!("total ^= {};", self.value()),
            3 => format!("x ^= {};", self.call()),
            4 if is_in_loop => format!("if {test} {};", ["break", "continue"][id % 2]),
            4 | 5 => format!("if ({} % 7 == 0) return x;", self.value()),
            6 => format!("memset(p, x, 4 * (x & 7)); memmove(p + 1, p, {});", 4 * (id % 9)),
            7 => {
                let length = [4, 8, 16, 128][id % 4];
                // The declaration has a line to itself, by which its fill is known.
                format!(
                    "{{\nunsigned fresh{id}[{length}];\nfresh{id}[x & 3] = x; KEEP(fresh{id}); }}"
                )
            }
            8 => {
                let arms = [(); 2].map(|()| self.statements(depth - 1, is_in_loop));
                format!("if {test} {{\n{}}} else {{\n{}}}", arms[0], arms[1])
            }
            9 => {
                let mut arm = |case| format!("case {case}: {} break;\n", self.statement(0, false));
                let arms: String = (0..6).map(&mut arm).collect();
                format!("switch (x % 7) {{\n{arms}}}")
            }
            10 => format!(
                "{{ unsigned k{id} = n; again{id}: x += p[k{id}]; if (--k{id}) goto again{id}; }}"
            ),
            shape => {
                let body = format!("{{ {}\n{}}}", self.tick(), self.statements(depth - 1, true));
                match shape {
                    11 => format!("for (unsigned i{id} = 0; i{id} < n; i{id}++) {body}"),
                    12 => format!("{{ unsigned i{id} = x % 3; while (i{id}--) {body} }}"),
                    13 => format!("{{ unsigned i{id} = 2; do {body} while (--i{id}); }}"),
                    _ => format!(
                        "for (unsigned i{id} = 0; i{id} < 2 && p[i{id}] != 9; i{id}++) {body}"
                    ),
                }
            }
        }
    }

    fn tick(&mut self) -> String {
        self.loops += 1;
        format!("TICK({}, {})", self.function, self.loops - 1)
    }

    /// Of an earlier function, so that every program ends.
    fn call(&mut self) -> String {
        match self.function {
            0 => self.value(),
            own if self.dice.bool() => format!("f{}(p, x % 3 + 1)", self.dice.usize(..own)),
            own => format!("table[x % {own}](p, n)"),
        }
    }

    fn value(&mut self) -> String {
        let values =
            ["x", "total", "p[n]", "p[x & 15]", "*p", "(x * 5 + p[2])", "(x > 9 ? p[1] : n)"];
        values[self.dice.usize(..values.len())].into()
    }
}
