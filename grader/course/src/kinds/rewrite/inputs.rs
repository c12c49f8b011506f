//! Small calls of a function, made up from its type alone, as C.

use crate::text::pattern;

const MOST_PARAMETERS: usize = 5;
const MOST_CALLS: usize = 150;
const ARRAY_NAMES: [&str; MOST_PARAMETERS] = ["a", "b", "c", "d", "e"];

/// Each list has its plainest values first.
const SIGNED: [&str; 12] =
    ["0", "1", "2", "3", "-1", "7", "10", "100", "-100", "65536", "2147483647", "-2147483647 - 1"];
const UNSIGNED: [&str; 10] = ["0", "1", "2", "3", "7", "10", "100", "255", "65535", "4294967295"];
const REAL: [&str; 7] = ["0.0", "1.0", "2.5", "-1.0", "0.125", "1000.0", "-1e30"];
/// Beside an array, a number is most likely a count or an index.
const COUNTS: [&str; 6] = ["0", "1", "2", "3", "4", "8"];
const ELEMENTS: [&str; 3] = [
    "1, 2, 3, 4, 5, 6, 7, 8",
    "5, 0, -3, 100, 2, 2, -1, 9",
    "2000000000, 2000000000, 1, 0, 0, 0, 0, 0",
];
const BYTES: [&str; 3] =
    ["1, 2, 3, 4, 5, 6, 7, 0", "97, 0, 98, 98, 32, 65, 122, 0", "0, 0, 127, 64, 16, 1, 100, 0"];

pub struct Call {
    /// What a learner is shown: the arrays, and then the call.
    pub shown: String,
    /// The same, which also prints the result and what is left in the arrays.
    pub statements: String,
}

#[derive(Clone, Copy)]
enum Argument<'a> {
    Number(&'static str),
    Array {
        of: &'a str,
        elements: &'static str,
    },
    /// Into the array of an earlier parameter, so many elements along.
    Within {
        parameter: usize,
        offset: usize,
    },
    /// The start of an earlier parameter's array. That parameter then points to the second element.
    Behind {
        parameter: usize,
    },
}

/// The simplest first. There are none unless each parameter is a number, or points to integers.
/// `ty` is spelled as in `int (const int *, int)`.
pub fn calls(name: &str, ty: &str) -> Vec<Call> {
    let Some(found) = pattern!(r"^([^()]+)\(([^()]+)\)$").captures(ty) else { return Vec::new() };
    let plain = |it: &str| {
        pattern!(r"\b(const|restrict|volatile)\b")
            .replace_all(it, "")
            .replace(" *", "*")
            .trim()
            .to_owned()
    };
    let parameters: Vec<_> = found[2].split(',').map(plain).collect();
    let choices: Option<Vec<_>> =
        (0..parameters.len()).map(|index| choices(&parameters, index)).collect();
    let Some(choices) = choices.filter(|it| it.len() <= MOST_PARAMETERS) else { return Vec::new() };
    // Each list of arguments, with the sum of its values' places in their own lists.
    let mut lists = vec![(0, Vec::new())];
    for own in &choices {
        let longer = |(rank, list): &(usize, Vec<_>), (place, argument)| {
            (rank + place, [&list[..], &[argument]].concat())
        };
        lists = lists
            .iter()
            .flat_map(|list| own.iter().copied().enumerate().map(move |it| longer(list, it)))
            .collect();
        lists.sort_by_key(|(rank, _)| *rank);
        lists.truncate(MOST_CALLS);
    }
    lists.iter().filter_map(|(_, arguments)| call(name, found[1].trim(), arguments)).collect()
}

fn is_integer(ty: &str) -> bool {
    pattern!(r"^((un)?signed |long )*(char|short|int|long)$").is_match(ty)
}

fn choices(parameters: &[String], index: usize) -> Option<Vec<Argument<'_>>> {
    let (ty, has_array) = (&parameters[index], parameters.iter().any(|it| it.ends_with('*')));
    if let Some(of) = ty.strip_suffix('*').filter(|it| is_integer(it)) {
        let elements: &[&str] = if of.ends_with("char") {
            &BYTES
        } else if of == "int" || of == "long" {
            &ELEMENTS
        } else {
            &ELEMENTS[..1]
        };
        let twin = parameters[..index].iter().position(|it| it == ty);
        let within = twin
            .into_iter()
            .flat_map(|parameter| [0, 1].map(|offset| Argument::Within { parameter, offset }));
        return Some(
            elements
                .iter()
                .map(|&elements| Argument::Array { of, elements })
                .chain(within)
                .chain(twin.map(|parameter| Argument::Behind { parameter }))
                .collect(),
        );
    }
    let numbers: &[&str] = match ty.as_str() {
        "float" | "double" => &REAL,
        _ if !is_integer(ty) => return None,
        _ if has_array => &COUNTS,
        _ if ty.starts_with("unsigned") => &UNSIGNED,
        _ => &SIGNED,
    };
    let fits = |number: &&&str| match number.parse::<i64>() {
        _ if !ty.ends_with("char") && !ty.ends_with("short") => true,
        Ok(number) => {
            number
                < if ty.ends_with("char") {
                    128
                } else if ty.starts_with("unsigned") {
                    65536
                } else {
                    32768
                }
        }
        Err(_) => false,
    };
    Some(numbers.iter().filter(fits).map(|&number| Argument::Number(number)).collect())
}

fn call(name: &str, result: &str, arguments: &[Argument]) -> Option<Call> {
    let (mut arrays, mut passed, mut report) = (String::new(), Vec::new(), String::new());
    for (argument, array) in arguments.iter().zip(ARRAY_NAMES) {
        if let Argument::Within { parameter, .. } | Argument::Behind { parameter } = *argument
            && !matches!(arguments[parameter], Argument::Array { .. })
        {
            return None;
        }
        let text = match *argument {
            Argument::Number(number) => number.to_owned(),
            Argument::Array { of, elements } => {
                arrays += &format!("{of} {array}[8] = {{{elements}}};\n");
                let format = format!(r#"i ? ", %lld" : "\nleaves {array} = %lld""#);
                report += &format!(
                    "for (int i = 0; i < 8; i++) printf({format}, (long long){array}[i]);"
                );
                array.to_owned()
            }
            Argument::Within { parameter, offset: 0 } => ARRAY_NAMES[parameter].to_owned(),
            Argument::Within { parameter, offset } => {
                format!("{} + {offset}", ARRAY_NAMES[parameter])
            }
            Argument::Behind { parameter } => {
                passed[parameter] = format!("{} + 1", ARRAY_NAMES[parameter]);
                ARRAY_NAMES[parameter].to_owned()
            }
        };
        passed.push(text);
    }
    let call = format!("{name}({})", passed.join(", "));
    let made = match result {
        "float" | "double" => format!(r#"printf("\nreturns %.9g", (double){call});"#),
        _ if result.starts_with("unsigned") && is_integer(result) => {
            format!(r#"printf("\nreturns %llu", (unsigned long long){call});"#)
        }
        _ if is_integer(result) || result.ends_with("ool") => {
            format!(r#"printf("\nreturns %lld", (long long){call});"#)
        }
        _ => format!("{call};"),
    };
    Some(Call { shown: format!("{arrays}{call};"), statements: format!("{arrays}{made}{report}") })
}
