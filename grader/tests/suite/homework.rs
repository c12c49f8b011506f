//! The book in a class, and homework in it.

use super::classroom::paths;
use super::quizzes::{FIX, QUIZ, ROSTER, desk};
use super::school::{School, assert_free_of, in_hours};
use super::support::{FOLDER, MANIFEST};
use pretty_assertions::assert_eq;
use serde_json::json;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        earlier_work_counts_and_a_shown_answer_does_not,
        attempts_are_counted_from_the_assignment,
        progress_is_the_servers_and_cannot_be_forged,
        dates_go_by_section_and_by_student,
        a_quizs_file_is_homework_and_no_more_of_it,
        a_regrading_only_adds,
        a_fresh_attempt_has_other_numbers_and_can_be_undone,
        a_slip_in_the_terms_changes_nothing,
        a_stand_in_counts_for_nothing,
        changing_one_term_changes_no_other,
        a_move_keeps_what_was_over,
        a_fresh_date_is_for_the_fresh_attempt,
        no_verdict_is_free,
    ]
}

fn school() -> School {
    School::empty(desk("", &["reads"]))
}

fn earlier_work_counts_and_a_shown_answer_does_not() {
    let school = school();
    school.tries(0, "total/reads", "1234");
    let warned = school.tries(1, "total/reads", "1");
    assert!(
        warned["account_html"].as_str().unwrap().contains("earns nothing if")
            && warned["may_reveal"] == true
    );
    assert!(school.ask(1, "total/reads/reveal", json!({})).1.contains("chinchilla"));
    school
        .class("assign", &["--chapter", "2-sums", "--due", &in_hours(1)])
        .prints("6 questions, worth 7 points");
    assert_eq!(
        school.tries(1, "total/reads", "1234")["account_html"],
        "Homework. You were shown the answer, so it earns nothing."
    );
    assert_eq!(school.tries(2, "total/reads", "1")["may_reveal"], false);
    school.tries(2, "total/fix", FIX);
    assert_eq!(school.scores("2-sums"), json!([2.0, 0.0, 1.0]));
    school.class("export", &["2-sums"]).prints("total/reads").prints("A,2,7,2,0");
    school.class("misconceptions", &[]).prints("2 students: `-O2`").prints("1 would be right");
}

fn attempts_are_counted_from_the_assignment() {
    let school = school();
    for answer in ["5", "6", "7"] {
        school.tries(0, "total/reads", answer);
    }
    school.class(
        "assign",
        &["hw", "--exercise", "total/reads", "--attempts", "2", "--due", &in_hours(1)],
    );
    // Neither a repeated request nor an unreadable answer costs one.
    for answer in ["8", "8", "many"] {
        assert!(
            school.tries(0, "total/reads", answer)["account_html"]
                .as_str()
                .unwrap()
                .ends_with("1 attempt left.")
        );
    }
    school.tries(0, "total/reads", "1234");
    // Answers that race each other get no more attempts than others.
    let verdicts = std::thread::scope(|scope| {
        let school = &school;
        let racers = ["1", "2", "3", "4", "5", "6"]
            .map(|it| scope.spawn(move || school.tries(1, "total/reads", it)));
        racers.map(|it| it.join().unwrap()["verdict"].take())
    });
    assert_eq!(verdicts.iter().filter(|it| **it == "incorrect").count(), 2);
    assert_eq!(school.tries(1, "total/reads", "1234")["verdict"], "invalid");

    // Practice after the end earns nothing, even if more time is given later.
    school.class("assign", &["hw", "--due", "now"]);
    assert_eq!(school.tries(1, "total/reads", "1234")["verdict"], "correct");
    school.class("assign", &["hw", "--due", &in_hours(1)]);
    assert_eq!(school.scores("hw"), json!([2.0, 0.0, null]));
    school.class("extend", &["bob", "--quiz", "hw", "--due", "1d"]).complains("no attempt left");
    school.class("assign", &["hw", "--attempts", "9"]);
    school.tries(1, "total/reads", "1234");
    assert_eq!(school.scores("hw")[1], 2.0);
}

fn progress_is_the_servers_and_cannot_be_forged() {
    let mut school = school();
    school.tries(0, "total/slots", "4");
    school.ask(0, "total/reads/hint", json!({}));
    let change = json!({ "text": "half an idea", "base": 0, "writer": "phone", "claim": "fresh" });
    school.ask(0, "draft", json!({ "name": "total/reads", "change": change }));
    school.restart();
    let recalled = |student, id| school.get(&school.book(student, &format!("api/total/{id}"))).1;
    assert!(recalled(0, "slots").contains("solved") && recalled(0, "reads").contains("aardvark"));
    assert_free_of(&(recalled(1, "slots") + &recalled(1, "reads")), &["solved", "aardvark"]);
    let drafts = [0, 1].map(|student| {
        school.ask(student, "draft", json!({ "name": "total/reads" })).1.contains("half an idea")
    });
    assert_eq!(drafts, [true, false]);

    let exported: serde_json::Value =
        serde_json::from_str(&school.get(&school.book(0, "api/export")).1).unwrap();
    let file = exported["text"].as_str().unwrap();
    assert_eq!(school.ask(1, "import", serde_json::from_str(file).unwrap()).0, 403);
    assert_eq!(school.ask(0, "reset", json!({ "chapter": "2-sums" })).0, 403);
    school
        .desk
        .write("progress.json", file)
        .asif(&["progress", "import", "progress.json"])
        .prints("2 questions, and 1 draft");
    let program = json!({ "files": [{ "name": "a.c", "text": "int main(void) { return 6 * 7; }" }], "flags": "-O2", "view": "code" });
    assert!(school.ask(0, "inspect", program).1.contains("42"));
}

fn dates_go_by_section_and_by_student() {
    let school = school();
    let late = ["--late", "2d", "--penalty", "25%/day"];
    school.class(
        "assign",
        &[
            &["hw", "--exercise", "total/reads", "--section", "a", "--due", &in_hours(-30)],
            &late[..],
        ]
        .concat(),
    );
    assert!(
        !school.get(&school.links[2]).1.contains("hw")
            && school.get(&school.links[0]).1.contains("Was due on")
    );
    school
        .try_class("override", &["hw", "cy", "1", "--reason", "x"])
        .exits(2)
        .complains("has not been given");
    school
        .class("assign", &["hw", "--section", "B", "--due", &in_hours(-49)])
        .prints("For B, it is open, and was due");
    school.class("extend", &["bob", "--quiz", "hw", "--due", "12 hours"]);
    for student in 0..3 {
        school.tries(student, "total/reads", "1234");
    }
    assert_eq!(school.scores("hw"), json!([1.0, 1.5, 0.0]));
    school.class("behind", &[]).prints("(00125): hw 0/2").prints("Behind: 1 student");
    school.class("extend", &["cy", "--due", "3d"]).prints("on all homework");
    assert_eq!(school.scores("hw"), json!([1.0, 1.5, 2.0]));

    school.class("export", &["--all", "--section", "b"]).prints("00125").withholds("00123");
}

fn changing_one_term_changes_no_other() {
    let school = school();
    let terms = [
        "--section",
        "A",
        "--due",
        &in_hours(-1),
        "--late",
        "1d",
        "--penalty",
        "50%",
        "--attempts",
        "1",
    ];
    school.class("assign", &[&["hw", "--exercise", "total/reads"], &terms[..]].concat());
    school.tries(0, "total/reads", "1234");
    school.tries(0, "total/slots", "9");
    school
        .class("assign", &["hw", "--exercise", "total/slots", "--title", "More"])
        .prints("No other section");
    school.tries(0, "total/slots", "4");
    school.class("unassign", &["hw"]);
    assert_eq!(school.gradebook()[0]["assignments"], json!({}));
    school.class("assign", &["hw"]);
    assert_eq!(school.scores("hw"), json!([1.5, 0.0, null]));

    school.desk.edit(MANIFEST, "points = 2", "points = 8");
    school.class("override", &["hw", "bob", "3", "--reason", "oral"]);
    school.class("regrade", &["hw", "--apply"]).complains("from 3/3 to 3/9");
    school.class("assign", &["hw", "--drop", "total/slots", "--everybody", "--due", &in_hours(-1)]);
    assert_eq!(school.scores("hw"), json!([4.0, 3.0, 0.0]));
    school
        .try_class("unassign", &["hw", "--section", "A"])
        .exits(2)
        .complains("the whole class has");

    school.class("assign", &["mid", "--section", "B"]);
    school
        .class("assign", &["mid", "--book", "open", "--minutes", "5"])
        .prints("For B, `mid` is open, never closes, and has a limit of 5");
    assert_eq!(school.get(&school.quiz(0)).0, 404);
}

fn a_move_keeps_what_was_over() {
    let school = school();
    for (id, section, hours) in
        [("both", "A", 1), ("both", "B", -1), ("old", "A", -1), ("new", "B", -1), ("next", "A", 1)]
    {
        school.class(
            "assign",
            &[id, "--exercise", "total/reads", "--section", section, "--due", &in_hours(hours)],
        );
    }
    school.tries(0, "total/reads", "1234");
    school.desk.write("new.csv", ROSTER.replace("ann,A", "ann,B"));
    school.class("enrol", &["--roster", "new.csv"]).prints("does not have `next`");
    let scores = ["both", "old", "new", "next"].map(|id| school.scores(id)[0].take());
    assert_eq!(json!(scores), json!([2.0, 0.0, null, null]));
}

fn a_fresh_date_is_for_the_fresh_attempt() {
    let desk = desk("", &["reads"]);
    desk.asif(&["lab", "new", "2-sums/pair", "--kind", "choice"]).exits(0);
    let school = School::empty(desk);
    school.class(
        "assign",
        &[
            "hw",
            "--exercise",
            "total/reads,pair",
            "--due",
            &in_hours(-1),
            "--late",
            "1d",
            "--penalty",
            "50%",
        ],
    );
    school.tries(0, "total/reads", "1234");
    school.class(
        "fresh",
        &["hw", "ann", "--exercise", "pair", "--due", &in_hours(1), "--reason", "ill"],
    );
    school.tries(0, "pair/where", "b");
    assert_eq!(school.scores("hw")[0], 2.0);
}

fn no_verdict_is_free() {
    let desk = desk("", &["reads"]);
    desk.edit(
        MANIFEST,
        "flags = \"-O2\"",
        "flags = \"-O2\"
timeout = 0.5",
    );
    let school = School::empty(desk);
    school.class("assign", &["hw", "--exercise", "total/fix,total/reads", "--attempts", "1"]);
    // Blank lines at the top would make this another answer, and a right one.
    let answer = FIX.replace("* n", "* n * (__LINE__ - 1)");
    school.tries(0, "total/fix", &answer);
    assert!(
        school
            .ask(
                0,
                "total/fix/diagnose",
                json!({ "answer": format!("
{answer}") })
            )
            .1
            .contains("\"incorrect\"")
    );
    // The evidence for a question that is not homework would give away one that is.
    assert_eq!(school.tries(0, "total/slots", "9")["may_reveal"], false);
    // A page from before an edit spends nothing.
    assert_eq!(school.ask(0, "total/reads/answer", json!({ "answer": "1", "digest": "1" })).0, 409);
    assert_eq!(school.tries(0, "total/reads", "1234")["verdict"], "correct");
}

fn a_quizs_file_is_homework_and_no_more_of_it() {
    let desk = desk("", &[]);
    desk.asif(&["lab", "new", "2-sums/other"]);
    std::fs::rename(desk.path(FOLDER), desk.path("course/quizzes/total")).unwrap();
    desk.write(
        QUIZ,
        desk.read(QUIZ) + "[[questions]]\npool = [\"total/reads\", \"total/slots\"]\npoints = 5\n",
    );
    let school = School::empty(desk);
    assert_eq!(school.ask(0, "total/reads/hint", json!({})).0, 404);
    school.try_class("assign", &["mid", "--due", &in_hours(1)]).exits(2).complains("--homework");
    school.class("assign", &["mid", "--homework", "--due", &in_hours(1)]);
    let page = school.get(&school.book(0, "homework.html?id=mid")).1;
    let (drawn, other, key) = if page.contains("total/reads") {
        ("reads", "slots", "1234")
    } else {
        ("slots", "reads", "4")
    };
    for id in [other, "output"] {
        assert!(
            !page.contains(&format!("total/{id}"))
                && school.ask(0, &format!("total/{id}/hint"), json!({})).0 == 404
        );
    }
    school.tries(0, &format!("total/{drawn}"), key);
    assert_eq!(school.scores("mid"), json!([5.0, null, null]));
    assert!(school.get(&school.book(0, "~/mid")).1.contains("5 of 5 points"));
    assert_eq!(school.get(&school.quiz(0)).0, 404);
}

fn a_regrading_only_adds() {
    let mut school = school();
    school.class("assign", &["--chapter", "2", "--due", &in_hours(1)]);
    school.tries(0, "total/slots", "0");
    school.tries(1, "total/slots", "4");
    school.tries(2, "total/pick", "b");
    school.desk.edit(MANIFEST, "total.slots\"\nflags = \"-O0\"", "total.slots\"");
    // Until the regrading, everybody has the one key.
    school.restart();
    assert_eq!(school.tries(2, "total/slots", "0")["verdict"], "incorrect");
    school.class("override", &["2-sums", "cy", "6", "--reason", "oral"]);
    school
        .class("regrade", &["2-sums"])
        .prints("(00123): 0/7 → 1/7")
        .prints("set by staff, and stays")
        .withholds("00124");
    assert_eq!(school.scores("2-sums"), json!([0.0, 1.0, 6.0]));
    school.class("regrade", &["2-sums", "--apply"]);
    assert_eq!(school.scores("2-sums"), json!([1.0, 1.0, 6.0]));
    assert!(school.get(&school.book(0, "api/total/slots")).1.contains("solved"));
}

fn a_fresh_attempt_has_other_numbers_and_can_be_undone() {
    let desk = desk("", &["reads"]);
    desk.edit(MANIFEST, "[1234]", "[1234, 4321]");
    let school = School::empty(desk);
    school.class("assign", &["hw", "--exercise", "total/reads,total/slots", "--attempts", "1"]);
    let key =
        || if school.get(&school.book(0, "")).1.contains("is 1234?") { "1234" } else { "4321" };
    let first = key();
    school.tries(0, "total/reads", "1");
    school.tries(0, "total/slots", "4");
    for words in ["1 with other numbers", "nothing has changed"] {
        school.class("fresh", &["hw", "ann", "--reason", "a slip"]).prints(words);
    }
    assert_ne!(key(), first);
    assert_eq!(school.tries(0, "total/reads", key())["verdict"], "correct");
    assert_eq!(school.scores("hw")[0], 3.0);
    school.class("undo", &["2"]);
    assert_eq!((key(), school.scores("hw")[0].as_f64()), (first, Some(1.0)));
    assert_eq!(school.tries(0, "total/reads", first)["verdict"], "invalid");
}

fn a_slip_in_the_terms_changes_nothing() {
    let school = School::open(desk("", &["reads"]));
    let log = school.class("log", &[]).stdout;
    for (line, words) in [
        ("--chapter 2-sum", "did you mean `2-sums`"),
        ("--chapter 2 --section C", "no section `C`"),
        ("--chapter 2 --late 2", "days, hours or minutes"),
        ("--chapter 2 --late 2d", "what a late answer loses"),
        ("--chapter 2 --penalty 10%", "needs a late window"),
        ("--chapter 2 --minutes 5", "are for a quiz"),
        ("--chapter 2 --opens now --due 2001-01-01", "before it opens"),
        ("hw --exercise total/read", "did you mean `reads`"),
        ("a/b --exercise total", "an ID is made of"),
        ("mid --homework", "as a quiz already"),
        ("mid --attempts 2", "are for homework"),
    ] {
        school.try_class("assign", &line.split(' ').collect::<Vec<_>>()).exits(2).complains(words);
    }
    assert_eq!(school.class("log", &[]).stdout, log);
}

fn a_stand_in_counts_for_nothing() {
    let mut school = School::open(desk("feedback = \"after-submit\"", &["reads"]));
    school.links[0] = paths(&school.class("preview", &[]).stdout).remove(0);
    school.post(0, "start", None);
    school.answer(0, "reads", "1234");
    school.post(0, "submit", None);
    school.awaits(&school.links[0], "2/2");
    assert_eq!(school.scores("mid"), json!([null, null, null]));
    school.desk.edit(QUIZ, "Midterm", "Halfway");
    school.class("assign", &["mid"]);
    assert!(school.page(0).contains("Halfway") && school.page(0).contains("Start the quiz"));
}
