//! The working file of `asif study`.

use super::support::{Desk, SUBJECT};
use pretty_assertions::assert_eq;
use std::io::{BufRead, BufReader, Write};
use std::{fs, sync::mpsc, thread, time::Duration};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![each_save_is_graded, work_is_never_overwritten, an_empty_setting_is_no_editor]
}

const DRAFT: &str = "home/drafts/total/fix/subject.c";
const TO_THE_REWRITE: &str = "skip\nskip\nskip\nskip\nskip\n";
const WRONG: &str = "int total(const int *bias, int n) { return 0; }\n";

fn each_save_is_graded() {
    let desk = Desk::with_course();
    let mut child = desk.command(&["study"]).spawn().unwrap();
    let (mut keyboard, screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(screen).lines().try_for_each(|it| sender.send(it.unwrap()))
    });
    let wait_for = |words: &str| {
        while !lines.recv_timeout(Duration::from_secs(60)).expect(words).contains(words) {}
    };
    keyboard.write_all(TO_THE_REWRITE.as_bytes()).unwrap();
    wait_for("Each save is graded");

    desk.write(DRAFT, "int total(const int *bias, int n) {\n    return m;\n}\n");
    wait_for("subject.c:2:");
    // As vim saves: the file is moved away, and a new one is written.
    fs::rename(desk.path(DRAFT), desk.path("backup")).unwrap();
    desk.write(DRAFT, WRONG);
    wait_for("Incorrect");
    // As most others do: a new file is moved over it.
    desk.write("new", "\u{feff}int total(const int *bias, int n) {\r\n return n * *bias; }\r\n");
    fs::rename(desk.path("new"), desk.path(DRAFT)).unwrap();
    wait_for("Press Enter to go on");
    keyboard.write_all(b"\n").unwrap();
    wait_for("solved 1 of 6");
    assert!(child.wait().unwrap().success());
    assert_eq!(desk.asif(&["hint", "total", "fix", "--json"]).json()["attempts"], 2);
}

fn work_is_never_overwritten() {
    let desk = Desk::with_course();
    let study = |typed: &str| desk.asif_reading(&["study"], &format!("{TO_THE_REWRITE}{typed}"));
    desk.answer("fix", WRONG).exits(1);
    study("").exits(0);
    assert_eq!(desk.read(DRAFT), WRONG);
    study("reset\nreset\n").prints("subject.c.1");
    desk.write(DRAFT, "// second thoughts");
    study("reset\n").prints("subject.c.2");
    let kept = ["", ".1", ".2"].map(|suffix| desk.read(&format!("{DRAFT}{suffix}")));
    assert_eq!(kept, [SUBJECT, WRONG, "// second thoughts"]);
}

fn an_empty_setting_is_no_editor() {
    let desk = Desk::with_course();
    desk.write("typed", format!("{TO_THE_REWRITE}edit\n")).write("mine.c", WRONG);
    let mut study = desk.command(&["study"]);
    study.env("VISUAL", "").env("EDITOR", "cp mine.c");
    study.stdin(fs::File::open(desk.path("typed")).unwrap()).output().unwrap();
    assert_eq!(desk.read(DRAFT), WRONG);
}
