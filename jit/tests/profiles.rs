//! A training run ranks remarks, and a profile that does not fit says so.

use crate::support::{job, measure, measure_to_exit, trial};
use asif_jit::{Job, Source};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use std::fs;
use tempfile::NamedTempFile;

const PROGRAM: &str = "long time(long *);
static void stamp(void) { long inlined; time(&inlined); }
void never(void) { long cold; time(&cold); }
int main(void) {
    long once;
    time(&once);
    for (int i = 0; i < 1000; i++) {
        long hot;
        time(&hot);
        if (i % 10 == 0) stamp();
    }
    stamp();
}";

pub fn trials() -> Vec<Trial> {
    let tests: [(&str, fn()); 3] = [
        ("remarks-are-ranked", remarks_are_ranked),
        ("a-stale-profile-is-named", a_stale_profile_is_named),
        ("a-damaged-profile-is-named", a_damaged_profile_is_named),
    ];
    tests.map(|(name, test)| trial(format!("profiles/{name}"), test)).into()
}

fn train(level: &str) -> NamedTempFile {
    let profile = NamedTempFile::new().unwrap();
    let flags = format!("{level} -fprofile-generate={}", profile.path().display());
    measure_to_exit(&job(vec![Source::new("app.c", PROGRAM)], &flags));
    profile
}

fn using(profile: &NamedTempFile, text: &str, more: &str) -> Job {
    let remarks = "-O2 -ftrivial-auto-var-init=zero -Rpass-missed=annotation-remarks";
    job(
        vec![Source::new("moved/app.c", text)],
        &format!("{remarks} -fprofile-use={} {more}", profile.path().display()),
    )
}

/// Each remark's line and hotness.
fn ranking(job: &Job) -> Vec<(u32, u64)> {
    measure_to_exit(job)
        .remarks
        .iter()
        .map(|remark| (remark.place.line, remark.hotness.unwrap()))
        .collect()
}

fn complaint(job: &Job) -> String {
    measure(job).diagnostics.pop().unwrap().message
}

fn remarks_are_ranked() {
    for level in ["-O0", "-O2"] {
        let profile = train(level);
        let ranked = |threshold: &str| ranking(&using(&profile, PROGRAM, threshold));
        assert_eq!(ranked(""), [(8, 1000), (2, 100), (2, 1), (5, 1), (3, 0)]);
        assert_eq!(ranked("-fdiagnostics-hotness-threshold=101"), [(8, 1000)]);
        assert_eq!(ranked("-fdiagnostics-hotness-threshold=auto"), [(8, 1000), (2, 100)]);
    }
}

fn a_stale_profile_is_named() {
    let profile = train("-O2");
    let opted_out = using(
        &profile,
        &PROGRAM.replace("long hot", "__attribute__((uninitialized)) long hot"),
        "",
    );
    assert_eq!(ranking(&opted_out)[0], (2, 100));
    assert!(complaint(&opted_out).contains("is stale: `app.c` was edited"));
    let reshaped = using(&profile, &PROGRAM.replace("if (i % 10 == 0)", ""), "");
    assert!(
        complaint(&reshaped).ends_with("is stale: `main` is new, or its control flow has changed")
    );
}

fn a_damaged_profile_is_named() {
    let profile = train("-O0");
    let intact = fs::read_to_string(&profile).unwrap();
    let damages = [
        (intact[..intact.len() / 2].to_owned(), "is damaged, or is not asif's"),
        (String::new(), "is damaged, or is not asif's"),
        (intact.replace("1000", "9000"), "do not match their checksum"),
        (intact.replace("\"asif_profile\":1", "\"asif_profile\":7"), "has version 7"),
    ];
    for (text, expected) in damages {
        fs::write(&profile, text).unwrap();
        let message = complaint(&using(&profile, PROGRAM, ""));
        assert!(message.contains(expected), "{message}");
    }
    let missing = using(&profile, PROGRAM, "");
    drop(profile);
    assert!(complaint(&missing).starts_with("cannot read the profile"));
}
