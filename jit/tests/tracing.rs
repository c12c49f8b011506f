//! What `asif trace` credits to each instruction.

use crate::support::{job, trial};
use asif_jit::{Source, Step};
use libtest_mimic::Trial;
use std::ops::ControlFlow;

pub fn trials() -> Vec<Trial> {
    vec![
        trial("tracing/another-threads-registers-are-its-own", registers_of_threads),
        trial("tracing/inlined-library-code-has-the-line-of-its-call", inlined_library_code),
    ]
}

fn steps(name: &str, text: &str, function: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut keep = |step| {
        steps.push(step);
        ControlFlow::Continue(())
    };
    asif_jit::trace(&job(vec![Source::new(name, text)], "-O2"), Some(function), &mut keep).unwrap();
    steps
}

fn registers_of_threads() {
    let text = "#include <pthread.h>
        void *count(void *p) { for (volatile int i = 0; i < 2000; i++) {} return p; }
        int main(void) {
            pthread_t one, other;
            pthread_create(&one, 0, count, 0), pthread_create(&other, 0, count, &one);
            pthread_join(one, 0), pthread_join(other, 0);
        }";
    let steps = steps("main.c", text, "count");
    assert!(steps.iter().filter(|it| it.registers.len() == 1).count() > 4000);
    for step in steps.iter().filter(|it| it.instruction != "ret") {
        assert!(step.registers.len() <= 1, "{}: {:?}", step.instruction, step.registers);
    }
}

fn inlined_library_code() {
    let text = "#include <vector>
        void *volatile out;
        int main() { std::vector<int> v(3); out = v.data(); }";
    let steps = steps("main.cpp", text, "main");
    let places: Vec<_> = steps.iter().filter_map(|it| it.place.as_ref()).collect();
    assert!(places.iter().any(|it| it.line == 3));
    assert!(places.iter().all(|it| it.file == "main.cpp"), "{places:?}");
}
