//! One gradebook for the term, and the roster that it is kept under.

use super::classroom::request;
use super::school::{School, in_hours};
use super::support::Desk;
use pretty_assertions::assert_eq;
use serde_json::json;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        the_manuals_example_adds_up,
        later_work_never_lowers_a_score,
        emails_come_from_a_second_file
    ]
}

const ROSTER: &str =
    "Student,ID,SIS User ID,SIS Login ID,Section\nAnn,41,00123,ann,A\n=Bob,42,00124,bob,A\n";

/// A course with one exercise. Each question is worth the points that follow its letter, and `a` is right.
fn desk(questions: &[&str]) -> Desk {
    let question = |id: &&str| {
        let options = "[{ text = \"Yes\", correct = true }, { text = \"No\" }]";
        format!(
            "[[questions]]\nid = \"{id}\"\nask = \"Well?\"\npoints = {}\noptions = {options}\n",
            &id[1..]
        )
    };
    let manifest: String = questions.iter().map(question).collect();
    let desk = Desk::with_exercise(
        &manifest,
        &[("subject.c", "int x;\n"), ("driver.c", "int main(void) {}\n")],
    );
    desk.write("roster.csv", ROSTER);
    desk
}

/// Ann solves a question, so many hours ago.
fn solved(school: &School, question: &str, hours_ago: i64) {
    school.tries(0, &format!("x/{question}"), "a");
    let class = rusqlite::Connection::open(school.desk.path("c.db")).unwrap();
    let update = "UPDATE attempts SET time = time - ? * 3600000 WHERE question = 'x/' || ?";
    class.execute(update, (hours_ago, question)).unwrap();
}

fn assign(school: &School, id: &str, questions: &[&str], hours_ago: i64, penalty: &str) {
    let names = questions.iter().map(|it| format!("x/{it}")).collect::<Vec<_>>().join(",");
    let terms = ["--due", &in_hours(-hours_ago), "--late", "3d", "--penalty", penalty];
    school.class("assign", &[&[id, "--exercise", &names], &terms[..]].concat());
}

fn the_manuals_example_adds_up() {
    let desk = desk(&["a10", "b6", "b4", "c8", "c12", "d20", "e15", "e5", "f6", "f4", "g15", "g5"]);
    for (quiz, questions) in [("quiz1", ["f6", "f4"]), ("quiz2", ["g15", "g5"])] {
        let entries = questions
            .map(|it| format!("[[questions]]\nexercise = \"x\"\nquestion = \"{it}\"\n"))
            .concat();
        desk.write(
            &format!("course/quizzes/{quiz}.toml"),
            format!("version = 1\nid = \"{quiz}\"\ntitle = \"{quiz}\"\n{entries}"),
        );
    }
    let school = School::empty(desk);
    school.class(
        "gradebook",
        &["--category", "Homework", "--weight", "40%", "--drop", "1", "--slip-days", "1"],
    );
    school
        .class("gradebook", &["--category", "quizzes", "--weight", "60"])
        .prints("quizzes: 0 assignments, 60% of the total");
    for (question, hours_ago) in
        [("a10", 501), ("b6", 401), ("b4", 400 - 30), ("c8", 301), ("e15", 100 - 5)]
    {
        solved(&school, question, hours_ago);
    }
    let homework: [&[&str]; 5] =
        [&["a10"], &["b6", "b4"], &["c8", "c12"], &["d20"], &["e15", "e5"]];
    for (questions, number) in homework.into_iter().zip(1..) {
        assign(&school, &format!("hw{number}"), questions, 600 - 100 * number, "10%/day");
    }
    school.class("excuse", &["hw4", "ann", "--reason", "ill"]);
    for (quiz, question) in [("quiz1", "f6"), ("quiz2", "g15")] {
        school.class("assign", &[quiz]);
        for (action, answer) in [("start", None), (&*format!("answers/x/{question}"), Some("Yes"))]
        {
            request(&school.address, &format!("POST {}/{quiz}/{action}", school.links[0]), answer)
                .unwrap();
        }
        school.class("assign", &[quiz, "--closes", "now"]);
    }
    school.class("override", &["quiz1", "ann", "8", "--reason", "a fair reading of question 2"]);

    let manual = include_str!("../../../book/src/manual/gradebooks.md");
    let spreadsheet = manual.split("```csv\n").nth(1).unwrap().split("```").next().unwrap();
    let exported = school.class("export", &["--all"]).stdout;
    assert_eq!(exported, format!("{spreadsheet}'=Bob,00124,,A,0,0,0,0,0,0,0,0,0,0\n"));
    assert!(spreadsheet.ends_with("Ann,00123,,A,10,9.6,8,excused,13.5,8,15,82.75,76.67,79.1\n"));
    let canvas = school.class("export", &["--all", "--format", "canvas"]);
    canvas.prints("Section,hw1,hw2,hw3,hw4,hw5,quiz1,quiz2,Total\n    Points Possible,,,,,10,10,20,20,20,10,20,100\n");
    canvas.prints("Ann,41,00123,ann,A,10,9.6,8,EX,13.5,8,15,79.1\n");
    let moodle = school.class("export", &["--all", "--format", "moodle"]);
    moodle.prints("Ann,00123,ann,10,9.6,8,,13.5,8,15,79.1\n").complains("1 empty cell");
    let ann = school.gradebook()[0].take();
    let told =
        [&ann["id"], &ann["total"], &ann["assignments"]["hw3"]["dropped"], &ann["slip_days_left"]];
    assert_eq!(json!(told), json!(["00123", 79.1, true, 0]));
    for page in [&school.links[0], &format!("{}/~/gradebook", school.instructor)] {
        assert!(["79.1%", "82.75%", "76.67%"].iter().all(|it| school.get(page).1.contains(it)));
    }
}

/// Slip days that one homework has used are not taken from it for another, and none is wasted.
fn later_work_never_lowers_a_score() {
    let school = School::empty(desk(&["a1", "b20", "c4"]));
    school.class("gradebook", &["--slip-days", "2"]);
    assign(&school, "small", &["a1"], 40, "100%");
    assign(&school, "large", &["b20"], 20, "100%");
    assign(&school, "last", &["c4"], 10, "100%");
    for (question, hours_ago) in [("b20", 5), ("a1", 3), ("c4", 0)] {
        solved(&school, question, hours_ago);
    }
    school.class("export", &["--all"]).prints("Ann,00123,,A,0,20,4,96,96\n");
}

fn emails_come_from_a_second_file() {
    let desk = desk(&["a1"]);
    let create = |emails: &str| {
        desk.write("emails.csv", emails);
        desk.asif(&["class", "create", "c.db", "--roster", "roster.csv", "--emails", "emails.csv"])
    };
    create("Name,Email\nAnn,ann@example.org\n").exits(2).complains("names alone");
    create(
        "\u{feff}Addresses\r\nEMAIL;Student number\r\nAnn@example.org;123\r\nx@example.org;9\r\n",
    )
    .exits(0)
    .complains("no email address for =Bob");
    desk.asif(&["class", "enrol", "c.db", "--roster", "roster.csv"]).exits(0);
    desk.asif(&["class", "links", "c.db"])
        .prints("Ann,41,ann,Ann@example.org,")
        .withholds("x@example.org");
}
