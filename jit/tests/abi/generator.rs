//! Random signatures, each with a callee that checks its arguments and a caller that checks the result.

use fastrand::Rng;
use std::fmt::Write;

/// Floating types are listed twice as often, because mixing the classes is what goes wrong.
const SCALARS: [&str; 14] = [
    "_Bool",
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "char *",
    "float",
    "float",
    "double",
    "double",
    "long double",
];

/// Those that the default argument promotions leave alone.
const PROMOTED: [&str; 5] = ["int", "long", "char *", "double", "long double"];

#[derive(Clone)]
struct Type {
    name: String,
    /// The scalars inside, of only one member in a union.
    leaves: Vec<Leaf>,
}

#[derive(Clone)]
struct Leaf {
    /// Such as `.m1[2].m0`.
    path: String,
    scalar: &'static str,
    /// Of a bit-field.
    width: Option<u32>,
}

/// A variable, and C to declare and fill it, and to count its wrong parts.
struct Variable {
    definition: String,
    checks: String,
}

pub struct Generator {
    random: Rng,
    records: usize,
    pub text: String,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        Generator { random: Rng::with_seed(seed), records: 0, text: String::new() }
    }

    /// Adds `calleeN`, and `callerN`, which calls the function that it is given and returns the
    /// number of scalars that were damaged on the way there or back.
    pub fn signature(&mut self, number: usize) -> std::fmt::Result {
        let count = self.random.usize(1..16);
        let named = if self.random.u8(..3) == 0 { self.random.usize(1..=count) } else { count };
        // `va_start` is undefined on a parameter that is promoted.
        let scalars =
            |index| if named < count && index + 1 >= named { &PROMOTED[..] } else { &SCALARS };
        let types: Vec<Type> = (0..count).map(|index| self.any_type(scalars(index), 2)).collect();
        let result_type = self.any_type(&SCALARS, 2);
        let (returned, result) = (&result_type.name, self.variable("result", &result_type));

        let (mut parameters, mut fetches) = (String::new(), String::new());
        let (mut definitions, mut checks, mut arguments) =
            (String::new(), String::new(), String::new());
        for (index, ty) in types.iter().enumerate() {
            let variable = self.variable(&format!("a{index}"), ty);
            definitions += &variable.definition;
            checks += &variable.checks;
            write!(arguments, "a{index}, ")?;
            if index < named {
                write!(parameters, "{} a{index}, ", ty.name)?;
            } else {
                writeln!(fetches, "    {0} a{index} = va_arg(list, {0});", ty.name)?;
            }
        }
        // The count of damaged arguments goes back through a pointer, which is passed last.
        if named < count {
            parameters += "...";
            fetches = format!("    va_list list;\n    va_start(list, a{});\n{fetches}", named - 1);
            fetches += "    int *wrong = va_arg(list, int *);\n    va_end(list);\n";
        } else {
            parameters += "int *wrong";
        }
        let Variable { definition: make_result, checks: check_result } = result;
        writeln!(
            self.text,
            "static {returned} callee{number}({parameters}) {{\n\
             {fetches}{checks}{make_result}    return result;\n}}\n\
             static int caller{number}(Function callee) {{\n\
             {definitions}    int count = 0, *wrong = &count;\n    \
             {returned} result = ((__typeof__(&callee{number}))callee)({arguments}wrong);\n\
             {check_result}    return count;\n}}"
        )
    }

    fn variable(&mut self, name: &str, ty: &Type) -> Variable {
        let (mut definition, mut checks) = (format!("    {} {name};\n", ty.name), String::new());
        for Leaf { path, scalar, width } in &ty.leaves {
            let value = match (*scalar, width) {
                ("_Bool", _) => self.random.u8(..2).to_string(),
                ("float" | "double" | "long double", _) => format!("{}.1L", self.random.i32(..)),
                (_, Some(width)) => self.random.u64(..1 << (width - 1)).to_string(),
                (_, None) => format!("{}UL", self.random.u64(..)),
            };
            definition += &format!("    {name}{path} = ({scalar}){value};\n");
            checks += &format!("    *wrong += {name}{path} != ({scalar}){value};\n");
        }
        Variable { definition, checks }
    }

    fn any_type(&mut self, scalars: &[&'static str], depth: u32) -> Type {
        if depth > 0 && self.random.u32(..4) < depth {
            return self.record(depth - 1);
        }
        let scalar = scalars[self.random.usize(..scalars.len())];
        Type {
            name: scalar.into(),
            leaves: vec![Leaf { path: String::new(), scalar, width: None }],
        }
    }

    fn record(&mut self, depth: u32) -> Type {
        let keyword = if self.random.u8(..4) == 0 { "union" } else { "struct" };
        let count = self.random.usize(1..=3);
        let (members, mut leaves): (String, Vec<_>) =
            (0..count).map(|at| self.member(at, depth)).unzip();
        if keyword == "union" {
            leaves = vec![leaves.swap_remove(self.random.usize(..count))];
        }
        let attribute = match self.random.u8(..16) {
            0 | 1 => " __attribute__((packed))",
            2 => " __attribute__((aligned(16)))",
            3 => " __attribute__((aligned(32)))",
            _ => "",
        };
        self.records += 1;
        let name = format!("{keyword} r{}", self.records);
        self.text += &format!("{name} {{ {members}}}{attribute};\n");
        Type { name, leaves: leaves.concat() }
    }

    fn member(&mut self, index: usize, depth: u32) -> (String, Vec<Leaf>) {
        let ty = self.any_type(&SCALARS, depth);
        let under = |step: String| {
            let prefix =
                move |leaf: &Leaf| Leaf { path: format!("{step}{}", leaf.path), ..leaf.clone() };
            ty.leaves.iter().map(prefix)
        };
        match self.random.u8(..8) {
            0 => {
                let (scalar, most) =
                    if self.random.bool() { ("unsigned", 32) } else { ("long", 64) };
                let width = self.random.u32(1..=most);
                let leaf = Leaf { path: format!(".m{index}"), scalar, width: Some(width) };
                (format!("{scalar} m{index} : {width}; "), vec![leaf])
            }
            1 | 2 => {
                let length = self.random.usize(1..=3);
                let leaves = (0..length).flat_map(|at| under(format!(".m{index}[{at}]")));
                (format!("{} m{index}[{length}]; ", ty.name), leaves.collect())
            }
            _ => (format!("{} m{index}; ", ty.name), under(format!(".m{index}")).collect()),
        }
    }
}
