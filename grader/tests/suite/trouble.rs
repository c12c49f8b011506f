//! The machine's trouble is never a grade, and nobody can stall the class's server.

use super::classroom::{Classroom, request};
use super::quizzes::{FIX, desk};
use super::school::School;
use super::support::{Desk, FOLDER, MANIFEST, SUBJECT, lacks};
use pretty_assertions::assert_eq;
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, prlimit, setrlimit};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, fs, thread};

const EMULATOR: &str = "qemu-x86_64";

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let mut trials = trials![
        marking_that_ran_out_of_files_is_tried_again,
        a_broken_driver_gives_no_score,
        a_sleeper_that_is_kept_waiting_still_ends,
        idle_connections_lock_nobody_out,
        a_polling_answer_is_stopped,
        a_polling_answer_dies_with_the_server,
        a_verdict_takes_no_less_time_for_an_answer_that_does_not_sleep,
    ];
    let is_absent =
        lacks("patchelf") || env::var("ASIF_OTHER_GLIBC").is_err() && env::var("CI").is_err();
    trials.extend(
        trials![rewrites_are_graded_under_another_glibc]
            .into_iter()
            .map(|it| it.with_ignored_flag(is_absent)),
    );
    let is_absent = lacks(EMULATOR);
    trials.extend(
        trials![a_processor_without_popcnt_is_named]
            .into_iter()
            .map(|it| it.with_ignored_flag(is_absent)),
    );
    trials
}

fn server_of(school: &School) -> u32 {
    school.room.as_ref().unwrap().child.id()
}

/// The server and its workers.
fn processes_of(school: &School) -> Vec<Pid> {
    let home = school.desk.path("").canonicalize().unwrap();
    let all = fs::read_dir("/proc").unwrap().flatten();
    let own = all.filter(|it| fs::read_link(it.path().join("cwd")).is_ok_and(|cwd| cwd == home));
    own.filter_map(|it| Pid::from_raw(it.file_name().to_str()?.parse().ok()?)).collect()
}

#[track_caller]
fn eventually(is_met: impl Fn() -> bool) {
    assert!((0..2000).any(|_| {
        thread::sleep(Duration::from_millis(50));
        is_met()
    }));
}

fn marking_that_ran_out_of_files_is_tried_again() {
    let mut school = School::open(desk("feedback = \"after-submit\"", &["fix"]));
    school.post(0, "start", None);
    school.answer(0, "fix", &format!("{FIX} "));
    // Connections are accepted in turn, so this one has been once a later one is answered.
    let mut connection = TcpStream::connect(&school.address).unwrap();
    school.page(0);
    let server = Pid::from_raw(server_of(&school) as i32);
    let none = Rlimit { current: Some(0), ..getrlimit(Resource::Nofile) };
    let plenty = prlimit(server, Resource::Nofile, none).unwrap();
    for worker in processes_of(&school).into_iter().filter(|&it| Some(it) != server) {
        _ = kill_process(worker, Signal::KILL);
    }
    write!(connection, "POST {}/submit HTTP/1.0\r\nContent-Length: 0\r\n\r\n", school.quiz(0))
        .unwrap();
    let class = rusqlite::Connection::open(school.desk.path("c.db")).unwrap();
    let unscored = "SELECT count(*) FROM grades WHERE grade ->> 'score' ISNULL";
    eventually(|| class.query_row(unscored, [], |row| row.get(0)) == Ok(1));
    prlimit(server, Resource::Nofile, plenty).unwrap();
    school.awaits(&school.quiz(0), "1/1");
    school.restart();
    school.class("export", &["mid"]).prints("41,,A,1,1");
}

fn a_broken_driver_gives_no_score() {
    let desk = desk("", &["reads", "fix"]);
    for (student, answers) in [("ann", format!("1234\n{FIX}\n")), ("bob", "1234\n".into())] {
        let out = format!("in/{student}.json");
        desk.asif_reading(&["quiz", "take", "mid", "--student", student, "--out", &out], &answers);
    }
    desk.edit(&format!("{FOLDER}/hidden.c"), "300", "three_hundred");
    desk.asif(&["quiz", "grade", "mid", "in", "--roster", "roster.csv"])
        .exits(1)
        .complains("three_hundred");
    let export = desk.asif(&["quiz", "export", "mid"]);
    export.exits(1).prints("41,,A,not marked").prints("42,,A,not marked").prints("43,,B,,");
    desk.asif(&["quiz", "export", "mid", "--format", "canvas"])
        .exits(1)
        .withholds("Lee")
        .complains("not marked");
}

/// It sleeps for 2 s of its 3, and after each sleep waits for a processor that others are using.
fn a_sleeper_that_is_kept_waiting_still_ends() {
    let desk = Desk::new();
    let nap = "usleep(20000); for (volatile int j = 0; j < 100000; j++) {}";
    desk.write(
        "nap.c",
        format!(
            "#include <unistd.h>\nint main(void) {{ for (int i = 0; i < 100; i++) {{ {nap} }} }}"
        ),
    );
    let is_done = AtomicBool::new(false);
    let output = thread::scope(|scope| {
        for _ in 0..2 * thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let output = desk
            .under("renice -n 19 $$ >&2", &["measure", "nap.c", "--timeout", "3", "--json"])
            .output();
        is_done.store(true, Ordering::Relaxed);
        output
    });
    let report: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    assert_eq!(report["status"], "exited");
}

fn idle_connections_lock_nobody_out() {
    let own = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: own.maximum.map(|it| it.min(65_536)), ..own })
        .unwrap();
    let desk = desk("", &["reads"]);
    desk.asif(&["class", "create", "c.db", "--roster", "roster.csv", "--quiz", "mid"]).exits(0);
    for (limit, crowd, is_full) in [("-Sn 256", 1030, false), ("-n 256", 300, true)] {
        let preamble = format!("ulimit {limit}; exec 2>log");
        let room =
            Classroom::start(desk.under(&preamble, &["class", "serve", "c.db", "--port", "0"]));
        let visit = || request(&room.address, &format!("GET {}", room.instructor), None).unwrap().0;
        assert_eq!(visit(), 200);
        let mut idle: Vec<_> =
            (0..crowd).map(|_| TcpStream::connect(&room.address).unwrap()).collect();
        assert_eq!(visit(), 200);
        idle[0].set_read_timeout(Some(Duration::from_secs(100))).unwrap();
        idle[0].read_to_end(&mut Vec::new()).expect("the server hangs up");
        assert_eq!(desk.read("log").contains("192 connections are open"), is_full);
    }
}

/// A class whose first student has saved an answer that polls for ever, under a limit of so many seconds.
fn with_a_poller(seconds: u32) -> School {
    let desk = desk("feedback = \"immediate\"\nattempts = 3", &["fix"]);
    desk.edit(MANIFEST, "hidden = \"hidden.c\"", "");
    desk.edit(MANIFEST, "[parameters]", &format!("timeout = {seconds}\n[parameters]"));
    desk.write(
        &format!("{FOLDER}/subject.c"),
        format!("#include <unistd.h>\n{}", SUBJECT.replace("int sum = 0;", "int sum = usleep(1);")),
    );
    desk.edit(
        &format!("{FOLDER}/solution.c"),
        "return *bias",
        "int usleep(unsigned); usleep(1); return *bias",
    );
    let school = School::open(desk);
    school.post(0, "start", None);
    let polling = FIX.replace("return *bias", "for (;;) usleep(1); return *bias");
    school.answer(0, "fix", &format!("#include <unistd.h>\n{polling}"));
    school
}

fn a_polling_answer_is_stopped() {
    let school = with_a_poller(3);
    school.awaits(&format!("{}/answers/total/fix", school.quiz(0)), "Incorrect");
}

fn a_polling_answer_dies_with_the_server() {
    let mut school = with_a_poller(200);
    let standing = format!("{}/answers/total/fix", school.quiz(0));
    let address = school.address.clone();
    let asking = thread::spawn(move || {
        while request(&address, &format!("GET {standing}"), None).is_ok() {
            thread::sleep(Duration::from_millis(200));
        }
    });
    // The program is the only thing that keeps waking.
    let has_woken_often = |pid: &Pid| {
        let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        threads.filter_map(|it| fs::read_to_string(it.path().join("status")).ok()).any(|status| {
            let count = status.lines().find_map(|it| it.strip_prefix("voluntary_ctxt_switches:"));
            count.is_some_and(|count| count.trim().parse::<u64>().unwrap() > 10_000)
        })
    };
    eventually(|| processes_of(&school).iter().any(has_woken_often));
    school.room = None;
    eventually(|| processes_of(&school).is_empty());
    asking.join().unwrap();
}

/// Its time limit is 3 s, so sleeping for less tells nothing of the hidden driver.
fn a_verdict_takes_no_less_time_for_an_answer_that_does_not_sleep() {
    let school = School::open(desk("feedback = \"immediate\"", &["fix"]));
    school.post(0, "start", None);
    school.answer(0, "fix", FIX);
    // One that does not compile, saved on top, must not hurry the verdict on the first.
    school.answer(0, "fix", "int broken(");
    let began = std::time::Instant::now();
    school.awaits(&format!("{}/answers/total/fix", school.quiz(0)), "Correct");
    assert!(began.elapsed() > Duration::from_secs(3));
}

/// `.ci/sid-glibc` makes the folder that `ASIF_OTHER_GLIBC` names.
fn rewrites_are_graded_under_another_glibc() {
    let libraries =
        PathBuf::from(env::var("ASIF_OTHER_GLIBC").unwrap()).join("usr/lib/x86_64-linux-gnu");
    for is_other in [false, true] {
        let desk = desk("", &["fix"]);
        if is_other {
            let mut patch = Command::new("patchelf");
            patch.arg("--set-interpreter").arg(libraries.join("ld-linux-x86-64.so.2"));
            patch.arg("--force-rpath").arg("--set-rpath").arg(&libraries);
            patch.arg("--output").arg(desk.path("asif")).arg(desk.command(&[]).get_program());
            assert!(patch.status().unwrap().success());
        }
        let wrong = FIX.replace("*bias * n", "12345");
        for (student, answer) in [("ann", FIX), ("bob", &wrong), ("cy", SUBJECT)] {
            let (out, input) = (format!("in/{student}.json"), "@answer.c\n");
            desk.write("answer.c", answer);
            desk.asif_reading(&["quiz", "take", "mid", "--student", student, "--out", &out], input);
        }
        let report = desk.asif(&["quiz", "grade", "mid", "in", "--json"]).exits(0).json();
        let outcomes =
            [0, 1, 2].map(|index| report["grades"][index]["marks"][0]["outcome"].clone());
        assert_eq!(outcomes, ["correct", "incorrect", "incorrect"]);
    }
}

fn a_processor_without_popcnt_is_named() {
    let desk = Desk::new();
    desk.write("ones.c", "int main(int n, char **v) { return __builtin_popcount(n + 6); }");
    let preamble = format!("exec {EMULATOR} -cpu core2duo \"$0\" \"$@\"");
    let output = desk.under(&preamble, &["run", "--executor=native", "ones.c"]).output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(complaint.contains("lacks `popcnt`"), "{complaint}");
    desk.asif(&["run", "ones.c"]).exits(3);

    // qemu has no seccomp either, so unless it is told otherwise asif does without the processor.
    let output = desk.under(&preamble, &["run", "ones.c"]).output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8(output.stderr).unwrap().contains("programs run on the emulator"));
}
