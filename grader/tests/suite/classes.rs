//! `asif class`: what students can do, what they cannot see, and what the instructor learns.

use super::classroom::paths;
use super::quizzes::{FIX, ROSTER, desk};
use super::school::{School, assert_free_of};
use super::support::{FOLDER, MANIFEST};
use pretty_assertions::assert_eq;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        submitted_code_can_bring_nothing_back,
        an_acknowledged_answer_survives_a_kill,
        the_server_owns_the_clock,
        links_follow_the_roster_and_can_be_reissued,
        regrading_reaches_a_running_server,
        nobody_keeps_a_grade_from_before_a_regrading,
        a_closed_pipe_leaves_no_class_half_made,
        ids_that_lost_their_zeros_are_the_same_students,
        wrong_answers_are_counted_by_meaning_and_variant,
        one_wrong_answer_to_two_variants_is_two_errors,
        a_failed_backup_leaves_no_file,
    ]
}

fn submitted_code_can_bring_nothing_back() {
    let school = School::open(desk("feedback = \"immediate\"\nattempts = 10", &["fix"]));
    school.post(0, "start", None);
    let hidden = school.desk.path(&format!("{FOLDER}/hidden.c")).display().to_string();
    let including = ["hidden.c", "solution.c", "../total/exercise.toml", "roster.csv", &hidden];
    let including =
        including.map(|file| (format!("#include \"{file}\"\n{FIX}"), "does not compile"));
    let printing = |code: &str| {
        let answer = FIX.replace("return *bias", &format!("{code} return *bias"));
        (format!("#include <stdio.h>\n{answer}"), "Incorrect")
    };
    let reading = format!("char s[999]; puts(fgets(s, 999, fopen(\"{hidden}\", \"r\")));");
    let echoing = "printf(\"%s%d\", \"hyena\", n);";
    let standing = format!("{}/mid/answers/total/fix", school.links[0]);
    let mut seen = String::new();
    let reading = (printing(&reading).0, "cannot follow");
    for (answer, words) in including.into_iter().chain([reading, printing(echoing)]) {
        assert_eq!(school.answer(0, "fix", &answer), 204);
        seen += &school.awaits(&standing, words);
    }
    assert_eq!(school.answer(0, "fix", &" ".repeat(70_000)), 422);
    assert_free_of(&seen, &["flamingo", "elephant", "chinchilla", "Lee, Sam"]);
    school.post(0, "submit", None);
    seen += &school.awaits(&format!("{}/mid", school.links[0]), "Score");
    assert_free_of(&seen, &["flamingo", "hyena1234", "hyena300"]);
}

fn an_acknowledged_answer_survives_a_kill() {
    let school = School::open(desk("", &["reads"]));
    school.post(0, "start", None);
    assert_eq!(school.answer(0, "reads", "0x4D2"), 204);
    let mut school = school;
    school.restart();
    assert!(school.page(0).contains("value=\"0x4D2\""));
    school.post(0, "submit", None);
    school.class("backup", &["copy.db"]);
    school.desk.asif(&["class", "export", "copy.db", "mid"]).exits(0).prints("41,,A,2,2,2");
}

fn the_server_owns_the_clock() {
    let school = School::open(desk("minutes = 10\nopens = 2999-01-01T00:00:00Z", &["reads"]));
    school.post(0, "start", None);
    assert_eq!(school.answer(0, "reads", "1234"), 404);
    school.class("assign", &["mid", "--opens", "2001-01-01 09:00"]);
    school.class("extend", &["BOB", "50%"]).prints("mid: 5 minutes");
    for student in [0, 1] {
        school.post(student, "start", None);
        assert_eq!(school.answer(student, "reads", "1234"), 204);
    }
    school.class("assign", &["mid", "--closes", "now"]);
    assert_eq!([0, 1].map(|student| school.answer(student, "reads", "1")), [409, 204]);
    school.post(2, "start", None);
    assert!(school.page(2).contains("Closed"));
    school.class("export", &["mid"]).prints("41,,A,2,2,2").prints("42,,A,still working,2");
    // The answers wait for the student with extra time, and the score does not.
    assert_free_of(&school.awaits(&school.quiz(0), "2/2"), &["chinchilla", "Correct"]);
    school.class("extend", &["bob", "0"]);
    assert!(school.page(0).contains("chinchilla"));
}

fn links_follow_the_roster_and_can_be_reissued() {
    let school = School::open(desk("", &["reads"]));
    school.post(0, "start", None);
    school.answer(0, "reads", "77");
    let link = paths(&school.class("reissue", &["00123"]).stdout).remove(0);
    assert_eq!(school.get(&school.links[0]).0, 404);
    assert!(school.get(&format!("{link}/mid")).1.contains("value=\"77\""));
    school.class("reissue", &["--instructor"]);
    assert_eq!(school.get(&school.instructor).0, 404);

    school.desk.write("new.csv", ROSTER.replace("42,00124,bob", "44,00126,di"));
    let enrolled = school.class("enrol", &["--roster", "new.csv"]);
    enrolled.prints("joined: Lee, Sam (00126)").prints("left: Lee, Sam (00124)");
    assert_eq!([1, 2].map(|student| school.get(&school.links[student]).0), [404, 200]);
    school
        .desk
        .asif(&["class", "create", "c.db", "--roster", "new.csv"])
        .exits(2)
        .complains("exists");
    school.desk.asif(&["class", "links", "new.csv"]).exits(2).complains("as a class");
}

fn regrading_reaches_a_running_server() {
    let school = School::open(desk("feedback = \"after-submit\"", &["slots"]));
    for student in [0, 1] {
        school.post(student, "start", None);
        school.answer(student, "slots", "0");
    }
    school.post(0, "submit", None);
    school.awaits(&school.links[0], "0/1");
    school.desk.edit(MANIFEST, "total.slots\"\nflags = \"-O0\"", "total.slots\"");
    let preview = school.class("regrade", &["mid"]);
    preview.prints("Lee, Sam (00123): 0/1 → 1/1").prints("the answer is now `0`, not `4`");
    school.awaits(&school.links[0], "0/1");
    school.class("regrade", &["mid", "--apply"]).prints("grading 2");
    school.post(1, "submit", None);
    for link in &school.links[..2] {
        school.awaits(link, "1/1");
    }
    school.class("export", &["mid", "--grading", "1"]).prints("41,,A,0,1,0");
}

/// A regrading passes over whoever is off the roster, or has been given more time, just then.
fn nobody_keeps_a_grade_from_before_a_regrading() {
    let school = School::open(desk("", &["slots"]));
    for student in [0, 1] {
        school.post(student, "start", None);
        school.answer(student, "slots", "0");
    }
    school.class("assign", &["mid", "--closes", "now"]);
    school.class("export", &["mid"]).prints("41,,A,0,1,0").prints("42,,A,0,1,0");

    school.desk.write("new.csv", ROSTER.replace("41,00123,ann", "44,00126,di"));
    school.class("enrol", &["--roster", "new.csv"]);
    school.class("extend", &["bob", "60"]);
    school.desk.edit(MANIFEST, "total.slots\"\nflags = \"-O0\"", "total.slots\"");
    school.class("regrade", &["mid", "--apply"]);
    school.class("enrol", &["--roster", "roster.csv"]);
    school.class("extend", &["bob", "0"]);
    school.class("export", &["mid"]).prints("41,,A,1,1,1").prints("42,,A,1,1,1");
}

fn a_closed_pipe_leaves_no_class_half_made() {
    let (desk, (reader, writer)) = (desk("", &["reads"]), std::io::pipe().unwrap());
    drop(reader);
    let create = ["class", "create", "c.db", "--roster", "roster.csv", "--quiz", "mid"];
    desk.command(&create).stdout(writer).output().unwrap();
    desk.asif(&["class", "export", "c.db", "mid"]).exits(0);
}

fn ids_that_lost_their_zeros_are_the_same_students() {
    let desk = desk("", &["reads"]);
    desk.write("roster.csv", "Name,ID\nAnn,007\nBob,0042\nCy,7\n");
    let school = School::open(desk);
    let links = school.class("links", &[]).stdout;
    school.desk.write("new.csv", "Name,ID\nAnn,007\nBob,42\nCy,7\n");
    school.class("enrol", &["--roster", "new.csv"]).withholds("joined").withholds("left");
    school.desk.write("new.csv", "Name,ID\nAnn,007\nDi,42\nCy,7\n");
    school.try_class("enrol", &["--roster", "new.csv"]).exits(2).complains("leading zeros");
    assert_eq!(school.class("links", &[]).stdout, links);
}

fn wrong_answers_are_counted_by_meaning_and_variant() {
    let desk = desk("", &["reads"]);
    let answers = ["3", "03", "0x3", "three", "11", "12", "13", "14", "15"];
    let ids: String = (0..answers.len()).map(|id| format!("s{id}\n")).collect();
    desk.write("roster.csv", format!("ID\n{ids}"));
    let school = School::open(desk);
    for (student, answer) in answers.into_iter().enumerate() {
        school.post(student, "start", None);
        school.answer(student, "reads", answer);
        school.post(student, "submit", None);
    }
    school.class("export", &["mid"]);
    let page = school.get(&format!("{}/mid", school.instructor)).1;
    for words in [
        "4 students</strong> gave <samp>3</samp> where n = 1234",
        "2 more wrong answers",
        "<samp>15<",
    ] {
        assert!(page.contains(words), "no {words} in {page}");
    }
}

fn one_wrong_answer_to_two_variants_is_two_errors() {
    let desk = desk("", &["reads"]);
    desk.edit(MANIFEST, "[1234]", "[1234, 4321]");
    let ids: String = (0..8).map(|id| format!("s{id}\n")).collect();
    desk.write("roster.csv", format!("ID\n{ids}"));
    let school = School::open(desk);
    for student in 0..8 {
        school.post(student, "start", None);
        school.answer(student, "reads", "77");
        school.post(student, "submit", None);
    }
    school.class("export", &["mid"]);
    let page = school.get(&format!("{}/mid", school.instructor)).1;
    assert_free_of(&page, &["8 students</strong> gave"]);
    for n in [1234, 4321] {
        assert!(page.contains(&format!("gave <samp>77</samp> where n = {n}")), "{page}");
    }
}

fn a_failed_backup_leaves_no_file() {
    let desk = desk("", &["reads"]);
    desk.asif(&["class", "create", "c.db", "--roster", "roster.csv", "--quiz", "mid"]).exits(0);
    let backup = ["class", "backup", "c.db", "copy.db"];
    let full_disk = desk.under("trap '' XFSZ; ulimit -f 64", &backup).output().unwrap();
    assert!(!full_disk.status.success() && !desk.path("copy.db").exists());
    desk.asif(&backup).exits(0);
}
