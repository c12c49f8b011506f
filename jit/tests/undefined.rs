//! The abstract machine finds each kind of undefined behaviour, and raises no false alarm.
//!
//! A file under `undefined/` is run once for each `CASE` that it marks. `// CASE: KIND` marks the
//! line at which the run must stop, and `// CASE: related` the other place that it must name. A twin
//! that is marked `// CASE: none` must run clean.

use crate::support::{files, job, program, source, trial};
use crate::text::printed;
use asif_jit::checking::{Checked, Obstacle, Status};
use asif_jit::{Job, Source, worker};
use libtest_mimic::Trial;
use pretty_assertions::{assert_eq, assert_str_eq};
use std::path::Path;

/// The functions that test programs use and the machine cannot follow.
const UNFOLLOWED: [&str; 2] = ["fmemopen", "sqrtl"];
/// Programs that look at what a build does beyond the standard: its filler, its reuse of the stack.
const ABOUT_THE_BUILD: [&str; 2] = ["language/automatic-zero", "language/scope-exits"];

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("undefined/an-unfinished-check-is-not-clean", unfinished),
        trial("undefined/an-unsigned-access-is-not-called-signed", unsigned_access),
        trial("undefined/an-untagged-struct-is-one-type-across-files", untagged_structs),
        trial("undefined/wrapping-reaches-the-library", wrapping_reaches_the_library),
        trial("undefined/functions-are-held-to-their-attributes", false_attributes),
    ];
    for path in files("undefined", "c").into_iter().chain(files("undefined", "cpp")) {
        let file = source(&path);
        for (case, kind, line) in marks(&file).filter(|mark| mark.1 != "related") {
            let name = format!("undefined/{}/{case}", path.file_stem().unwrap().display());
            let (file, case, kind) = (file.clone(), case.to_owned(), kind.to_owned());
            trials.push(trial(name, move || stops_at(&file, &case, &kind, line)));
        }
    }
    for path in files("programs", "c") {
        let name = path.strip_prefix("tests/programs").unwrap().with_extension("");
        if !ABOUT_THE_BUILD.map(Path::new).contains(&name.as_path()) {
            trials.push(trial(format!("defined/{}", name.display()), move || is_clean(&path)));
        }
    }
    trials
}

fn marks(file: &Source) -> impl Iterator<Item = (&str, &str, u32)> {
    file.text.lines().zip(1..).filter_map(|(text, line)| {
        let (case, kind) = text.rsplit_once("// ")?.1.split_once(": ")?;
        (!case.contains(' ')).then_some((case, kind, line))
    })
}

fn check(job: &Job) -> Checked {
    worker::check(job).unwrap_or_else(|error| panic!("{error}"))
}

fn stops_at(file: &Source, case: &str, kind: &str, line: u32) {
    let main = format!("int main(void) {{ {case}(); }}");
    let whole = Source::new(&file.name, format!("{}\n{main}\n", file.text));
    let checked = check(&job(vec![whole.clone()], "-w"));
    if kind == "none" {
        return assert_eq!(checked.status, Status::Clean, "{checked}");
    }
    let as_text = |flags| check(&job(vec![printed(whole.clone(), flags).unwrap()], ""));
    assert_ne!(as_text("").status, Status::Clean);
    let place =
        |checked: &Checked| checked.undefined.clone().map(|it| (it.kind, it.line, it.message));
    assert_eq!(place(&as_text("-g")), place(&checked));
    let found = checked.undefined.as_ref().unwrap_or_else(|| panic!("{checked}"));
    assert_eq!((found.kind.to_string().as_str(), found.line), (kind, line), "{checked}");
    if let Some((.., line)) = marks(file).find(|mark| (mark.0, mark.1) == (case, "related")) {
        assert_eq!(found.related.as_ref().map(|it| it.place.line), Some(line), "{checked}");
    }
}

fn is_clean(path: &Path) {
    let (sources, flags) = program(path);
    let checked = check(&job(sources, &flags));
    let expected = source(&path.with_extension("stdout")).text;
    if let Some(incomplete) = &checked.incomplete {
        let is_known =
            UNFOLLOWED.iter().any(|name| incomplete.message.contains(&format!("`{name}`")));
        assert!(is_known && expected.starts_with(&checked.stdout), "{checked}");
        return;
    }
    assert_eq!(checked.status, Status::Clean, "{checked}");
    assert_str_eq!(expected, checked.stdout);
}

fn unsigned_access() {
    let text = "int main(void) { unsigned word = 1; return *(unsigned short *)&word; }";
    let message = check(&job(vec![Source::new("main.c", text)], "")).undefined.unwrap().message;
    assert!(message.contains("as a signed or unsigned `short`, but it is `unsigned"), "{message}");
}

fn untagged_structs() {
    let reader = |members| {
        format!("typedef struct {{ {members} }} Spot; int second(Spot *s) {{ return s->y; }}")
    };
    let main = "typedef struct { int x, y; } Point; int second(); int main(void) { Point p = {1, 0}; return second(&p); }";
    let status = |members| {
        check(&job(vec![Source::new("a.c", reader(members)), Source::new("b.c", main)], "")).status
    };
    assert_eq!(status("int x, y;"), Status::Clean);
    assert_eq!(status("int w, y;"), Status::Undefined);
    let together = Source::new("c.c", reader("int x, y;") + main);
    assert_eq!(check(&job(vec![together], "-w")).status, Status::Undefined);
}

fn wrapping_reaches_the_library() {
    let text = "#include <limits.h>\n#include <stdlib.h>
        int main(void) { volatile int i = INT_MIN; volatile long l = LONG_MIN; return abs(i) > 0 || labs(l) > 0; }";
    let status = |flags| check(&job(vec![Source::new("main.c", text)], flags)).status;
    assert_eq!([status("-fwrapv"), status("")], [Status::Clean, Status::Undefined]);
}

fn false_attributes() {
    let others = "int price = 1, table[] = {4}; int get(void) { return price; } int look(void) { return *table; }
        int next(void) { return price++; } int sum(void) { int a[2] = {1, 2}; a[0] += a[1]; return *a; }";
    for (attribute, function, status) in [
        ("const", "get", Status::Undefined),
        ("pure", "get", Status::Clean),
        ("const", "look", Status::Clean),
        ("pure", "next", Status::Undefined),
        ("const", "sum", Status::Clean),
    ] {
        let main = format!(
            "extern int price; __attribute__(({attribute})) int {function}(void);
             int main(void) {{ int (*volatile f)(void) = {function}; f(); price = 7; f(); }}"
        );
        let job = job(vec![Source::new("main.c", main), Source::new("others.c", others)], "");
        assert_eq!(check(&job).status, status, "{attribute} {function}");
    }
}

fn unfinished() {
    for (text, obstacle) in [
        ("int main(void) { for (unsigned i = 0;; i++) {} }", Obstacle::Steps),
        ("void elsewhere(void); int main(void) { elsewhere(); }", Obstacle::UnknownFunction),
    ] {
        let mut job = job(vec![Source::new("main.c", text)], "");
        job.limits.steps = 10_000;
        let checked = check(&job);
        assert_eq!(checked.status, Status::Incomplete);
        assert_eq!(checked.incomplete.unwrap().obstacle, obstacle);
    }
}
