//! Answering, hints, studying and progress.

use super::support::{Desk, EXERCISE, FOLDER, MANIFEST, SUBJECT};
use pretty_assertions::assert_eq;
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::{collections::BTreeSet, fs};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        progress_is_carried_in_a_file_and_no_file_is_lost,
        an_unseen_exercise_is_graded_by_meaning,
        the_optimizer_answers_for_what_machine_code_cannot_show,
        an_invalid_answer_costs_no_attempt,
        the_answer_must_be_earned,
        hints_come_one_at_a_time,
        fractions_of_points_add_up,
        each_seed_has_its_own_answer,
        files_saved_on_windows_grade_alike,
        study_reads_a_pipe_and_resumes,
        progress_survives_moving_and_editing,
        courses_that_clash_keep_their_own_progress,
        progress_survives_a_kill,
        simultaneous_answers_are_all_kept,
        damaged_progress_is_reported_and_left_alone,
        unknown_names_get_suggestions,
    ]
}

fn an_unseen_exercise_is_graded_by_meaning() {
    let desk = Desk::with_course();
    desk.write("answer.s", "\u{feff}MOV EAX, 0x7\r\nRET\r\n");
    for (question, answer, verdict, status) in [
        ("reads", " 1,234 ", "correct", 0),
        ("reads", "-1", "incorrect", 1),
        ("reads", "lots", "invalid", 2),
        ("slots", "4", "correct", 0),
        ("code", "movl $7, %eax", "correct", 0),
        ("code", "@answer.s", "correct", 0),
        ("code", "movl $7, %ecx; ret", "incorrect", 1),
        ("output", "<i>2468</i>", "correct", 0),
        ("pick", "B", "correct", 0),
        ("pick", "yes", "incorrect", 1),
        ("fix", "int total;", "invalid", 2),
    ] {
        let reply = desk.answer(question, answer).exits(status).json();
        assert_eq!(reply["verdict"], verdict, "{question}: {answer}");
    }
    desk.asif(&["answer", "total", "slots", "4"]).prints("4 slots").prints("sum").prints("(%rbp)");
    desk.asif(&[]).exits(0).prints("solved 5 of 6 questions, for 6 of 7 points");
}

fn the_optimizer_answers_for_what_machine_code_cannot_show() {
    let source = "void use(char *);
        int total(int *count, float *scale) { int unused = 5; *count = 1; *scale = 2; return *count; }
        int seven(void) { char buffer[32]; use(buffer); return 7; }";
    let driver =
        "int seven(void); void use(char *p) {} int main(void) { return seven() + seven(); }";
    let desk = Desk::with_course();
    desk.write(&format!("{FOLDER}/subject.c"), source).write(&format!("{FOLDER}/driver.c"), driver);
    for (fact, right, wrong, evidence) in [
        ("total.ir.alloca", "3", "0", "before any pass"),
        ("total.ir[mem2reg].alloca", "0", "3", "after `mem2reg`"),
        ("total.alias[*count, *scale]", "No alias", "may", "types are incompatible"),
        ("total.alias[*count, *scale].reason", "different types", "restrict", "says `no`"),
        ("seven.location[buffer]", "on the stack", "register", "variables of `seven`"),
        ("seven.auto_init_bytes", "64", "32", "64 bytes in 2 calls"),
    ] {
        let head = "id = 'total'\ntitle = 'T'\nflags = '-O2 -ftrivial-auto-var-init=zero'";
        desk.write(
            MANIFEST,
            format!("{head}\n[[questions]]\nid = 'q'\nask = '?'\nmeasure = '{fact}'"),
        );
        desk.answer("q", wrong).exits(1).withholds(evidence);
        desk.answer("q", right).exits(0).prints(evidence);
    }
}

fn an_invalid_answer_costs_no_attempt() {
    let desk = Desk::with_course();
    let reply = desk.answer("reads", "12,34").json();
    assert_eq!((&reply["attempts"], &reply["evidence"]), (&json!(0), &json!([])));
    assert_eq!(desk.asif(&["list", "--json"]).json()[0]["state"], "new");
    assert_eq!(desk.answer("reads", "1").json()["attempts"], 1);
    desk.answer("reads", &"1".repeat(70_000)).exits(2).prints("64 KiB");
}

fn the_answer_must_be_earned() {
    let desk = Desk::with_course();
    desk.asif(&["reveal", "total", "reads"]).exits(2).withholds("1234");
    let wrong = desk.asif(&["answer", "total", "reads", "1"]);
    wrong.prints("load *bias").prints("sum += *bias;").withholds("1234").withholds("chinchilla");
    desk.answer("code", "xor eax, eax").exits(1).withholds("$7");
    desk.asif(&["reveal", "total", "reads"]).exits(0).prints("1234").prints("chinchilla");
    assert_eq!(desk.answer("reads", "1234").json()["state"], "revealed");
}

fn hints_come_one_at_a_time() {
    let desk = Desk::with_course();
    desk.asif(&["hint", "total", "reads"]).prints("aardvark").withholds("buffalo");
    desk.asif(&["hint", "total", "reads"]).prints("Hint 2 of 2").prints("buffalo");
    assert_eq!(desk.asif(&["hint", "total", "reads", "--json"]).json()["hints_left"], 0);
}

fn fractions_of_points_add_up() {
    let desk = Desk::with_course();
    desk.edit(MANIFEST, "points = 2", "points = 0.1");
    desk.edit(MANIFEST, "id = \"slots\"", "id = \"slots\"\npoints = 0.2");
    desk.answer("reads", "1234").exits(0);
    desk.answer("slots", "4").exits(0);
    desk.asif(&[]).prints("for 0.3 of 4.3 points");
}

fn each_seed_has_its_own_answer() {
    let desk = Desk::with_course();
    desk.edit(MANIFEST, "[1234]", "[10, 20]");
    let right_answer = |seed: u32| {
        let seed = seed.to_string();
        let is_right =
            |n| desk.asif(&["answer", "total", "reads", n, "--seed", &seed]).status == Some(0);
        (is_right("10"), is_right("20"))
    };
    let answers: BTreeSet<_> = (0..6).map(right_answer).collect();
    assert_eq!(answers, BTreeSet::from([(false, true), (true, false)]));
}

fn files_saved_on_windows_grade_alike() {
    let desk = Desk::with_course();
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    desk.write(MANIFEST, windows(EXERCISE)).write(&format!("{FOLDER}/subject.c"), windows(SUBJECT));
    desk.write("course/exercises/.DS_Store", [0xff, 0])
        .write("course/exercises/README.md", "notes");
    desk.write(&format!("{FOLDER}/old/subject.c"), "").write("course/exercises/.venv/notes", "");
    for link in [".#subject.c", ".venv/python"] {
        std::os::unix::fs::symlink("nowhere", desk.path("course/exercises").join(link)).unwrap();
    }
    desk.asif(&["lab", "check"]).exits(0).prints("reads: 1234");
}

fn study_reads_a_pipe_and_resumes() {
    let desk = Desk::with_course();
    let first = desk.asif_reading(&["study"], "many\n\n5\nhint\n1234\r\nskip\nquit\n");
    first.exits(0).prints("int total(").prints("Invalid").prints("Incorrect").prints("aardvark");
    first.prints("Correct").withholds("buffalo").withholds("flamingo").withholds("\u{1b}");
    let second = desk.asif_reading(&["study", "total"], "4\n");
    second.exits(0).withholds("Question 1 ").prints("solved 2 of 6");
}

fn progress_survives_moving_and_editing() {
    let desk = Desk::with_course();
    desk.answer("reads", "1234").exits(0);
    let newcomer = "[[questions]]\nid = \"new\"\nask = \"?\"\nmeasure = \"status\"\n[[questions]]";
    desk.edit(MANIFEST, "[[questions]]", newcomer).edit(MANIFEST, "running", "walking");
    fs::rename(desk.path("course/exercises/2-sums"), desk.path("course/exercises/9-moved"))
        .unwrap();
    let listed = &desk.asif(&["list", "--json"]).json()[0];
    assert_eq!((&listed["chapter"], &listed["points"]), (&json!("9-moved"), &json!(2.0)));
    let kinds = [["prediction"; 5].as_slice(), &["choice", "rewrite"]].concat();
    assert_eq!(listed["kinds"], json!(kinds));
}

fn courses_that_clash_keep_their_own_progress() {
    let desk = Desk::with_course();
    let copy = |to: &str| {
        let mut command = std::process::Command::new("cp");
        assert!(
            command
                .arg("-r")
                .args([desk.path("course"), desk.path(to)])
                .status()
                .unwrap()
                .success()
        );
    };
    let solved = |course: &str| {
        desk.asif(&["list", "--json", "--course", course]).json()[0]["solved"].clone()
    };
    desk.answer("reads", "1234").exits(0);
    copy("twin");
    copy("other");
    desk.edit(&MANIFEST.replacen("course", "other", 1), "[1234]", "[77]");
    assert_eq!([solved("twin"), solved("other")], [1, 0]);
    for (question, answer) in [("reads", "77"), ("slots", "4")] {
        desk.asif(&["answer", "total", question, answer, "--course", "other"]).exits(0);
    }
    assert_eq!([solved("course"), solved("other")], [1, 2]);
    fs::rename(desk.path("other"), desk.path("moved")).unwrap();
    assert_eq!([solved("moved"), solved("course")], [2, 1]);
    // A twin that is edited takes along what it had.
    desk.edit(&MANIFEST.replacen("course", "twin", 1), "[1234]", "[5]");
    assert_eq!([solved("twin"), solved("course"), solved("moved")], [1, 1, 2]);
}

fn progress_survives_a_kill() {
    let desk = Desk::with_course();
    let mut study = desk.command(&["study"]).spawn().unwrap();
    study.stdin.as_mut().unwrap().write_all(b"1234\n").unwrap();
    let mut lines = BufReader::new(study.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("Correct")));
    study.kill().unwrap();
    study.wait().unwrap();
    assert_eq!(desk.asif(&["list", "--json"]).json()[0]["solved"], 1);
}

fn simultaneous_answers_are_all_kept() {
    let desk = Desk::with_course();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(desk.answer("slots", "0").exits(1).stderr, ""));
        }
    });
    assert_eq!(desk.answer("slots", "4").json()["attempts"], 9);
}

fn damaged_progress_is_reported_and_left_alone() {
    let (desk, junk) = (Desk::with_course(), "not a database ".repeat(100));
    desk.write("home/progress.sqlite", &junk);
    desk.answer("reads", "1234").exits(2).complains("progress.sqlite").complains("move it away");
    assert_eq!(desk.read("home/progress.sqlite"), junk);
}

fn unknown_names_get_suggestions() {
    let desk = Desk::with_course();
    desk.asif(&["answer", "totl", "reads", "1"]).exits(2).complains("did you mean `total`?");
    desk.answer("read", "1").exits(2).complains("did you mean `reads`?");
    desk.answer("reads", "@absent").exits(2).complains("cannot read absent");
    Desk::new().asif(&["list", "--course", "."]).exits(2).complains("no exercises/ folder");
}

fn progress_is_carried_in_a_file_and_no_file_is_lost() {
    let (home, away) = (Desk::with_course(), Desk::with_course());
    home.answer("reads", "1234").exits(0);
    away.answer("slots", "99").exits(1);
    let file = home.path("carried.json").display().to_string();
    for desk in [&home, &away] {
        desk.asif(&["progress", "export", &file]).exits(0);
    }
    let carried = home.read("carried.json");
    away.write("saved.json", format!("\u{feff}{}", carried.replace('\n', "\r\n")));
    away.asif(&["progress", "import", "saved.json"]).exits(0).prints("work on 1 question.");
    home.asif(&["progress", "import", &file]).exits(0).prints("work on 1 question.");
    for desk in [&home, &away] {
        desk.asif(&[]).prints("solved 1 of 6");
        assert_eq!(desk.answer("slots", "98").json()["attempts"], 2);
    }

    for (text, words) in [
        (carried[..carried.len() / 2].to_owned(), "damaged"),
        (carried.replace("\"version\": 1", "\"version\": 2"), "needs a newer asif"),
        (carried.replace("total/reads", "reads"), "`reads` is not EXERCISE/QUESTION"),
        ("my essay".into(), "not an asif-progress file"),
    ] {
        home.write("bad.json", &text);
        for command in ["import", "export"] {
            home.asif(&["progress", command, "bad.json"])
                .exits(2)
                .complains("bad.json")
                .complains(words);
        }
        assert_eq!(home.read("bad.json"), text);
    }
}
