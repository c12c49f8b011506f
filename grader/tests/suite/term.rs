//! A short term, played in a browser by an instructor, an assistant and three students.

use super::browser::in_chromium;
use super::driver::{Browser, element};
use super::quizzes::{FIX, QUIZ, desk};
use super::school::{School, assert_free_of};
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use pretty_assertions::assert_eq;
use serde_json::json;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    in_chromium(trials![a_short_term_is_played])
}

/// The browser's, which the server's is not.
const ZONE: &str = "America/Chicago";

/// Fills in the first form for an order, and sends it.
fn order(browser: &mut Browser, order: &str, fields: &[(&str, &str)]) {
    let form = format!("[data-order={order}]");
    browser.holds(&format!("{}.open = true", element(&form)));
    for (name, value) in fields {
        let field = element(&format!("{form} [name={name}]"));
        let checkbox = element(&format!("{form} [type=checkbox][name={name}][value='{value}']"));
        browser.evaluate(&format!(
            "{checkbox} ? {checkbox}.checked = true : {field}.value = {}",
            json!(value)
        ));
    }
    browser.click(&format!("{form} button.primary"));
}

/// So many hours from now, as a field for a date and a time holds it.
fn in_hours(hours: i64) -> String {
    let moment = Timestamp::now() + SignedDuration::from_hours(hours);
    moment.to_zoned_datetime(TimeZone::get(ZONE).unwrap()).strftime("%Y-%m-%dT%H:%M").to_string()
}

fn a_short_term_is_played() {
    let desk = desk("minutes = 30", &[]);
    desk.asif(&["lab", "new", "quizzes/mid/sum", "--kind", "choice"]).exits(0);
    let question = desk
        .read("course/quizzes/mid/sum/exercise.toml")
        .parse::<toml::Table>()
        .unwrap()["questions"][0]["id"]
        .to_string();
    desk.write(
        QUIZ,
        format!(
            "{}[[questions]]\nexercise = \"sum\"\nquestion = {question}\npoints = 4\n",
            desk.read(QUIZ)
        ),
    );
    let school = School::empty(desk);
    let within = |question: &str, rest: &str| format!("[data-question={question}] {rest}");
    let staff = |path: &str| school.url(&format!("{}{path}", school.instructor));

    // Homework, which is due in an hour for section A, and was due an hour ago for B.
    let mut browser = Browser::open(&staff(""));
    browser.chromium("Emulation.setTimezoneOverride", json!({ "timezoneId": ZONE }));
    let (soon, past) = (in_hours(1), in_hours(-1));
    order(
        &mut browser,
        "assign",
        &[("due", &soon), ("late", "2"), ("penalty", "25%"), ("attempts", "3")],
    );
    browser.sees("[data-order=assign] .outcome", "give days, hours or minutes");
    browser.screenshot("term-assigning");
    order(&mut browser, "assign", &[("late", "2 days")]);
    browser.sees("#receipt", "Each question takes 3 attempts");
    browser.click("h2 a");
    order(&mut browser, "assign", &[("due", &past), ("section", "B")]);
    browser.sees("#receipt", "For B, it is open, and was due");

    browser.go(&school.url(&school.links[0]));
    browser.click("[data-group=due] a");
    browser.sees(&within("reads", ".asif-account"), "3 attempts left");
    browser.enter(&within("reads", "input"), "1");
    browser.sees(&within("reads", ".asif-verdict"), "1 would be right");
    browser.click(&within("reads", "[data-action=hint]"));
    browser.sees(&within("reads", ".asif-hints"), "aardvark");
    browser.holds(&format!("{}.hidden", element(&within("reads", "[data-action=reveal]"))));
    browser.screenshot("term-homework");
    browser.enter(&within("reads", "input"), "1234");
    browser.sees(".asif-tally", "2 of 7 points");
    browser.click(&within("reads", "[data-action=inspect]"));
    browser.sees(".asif-dialog", "movl");
    browser.go(&school.url(&school.book(0, "playground.html")));
    browser.sees(".asif-playground", "ret");
    school.tries(1, "total/fix", FIX);

    browser.emulate(390, "dark");
    browser.go(&school.url(&school.links[2]));
    browser.sees("[data-group=late]", "Was due on");
    browser.click("#book");
    browser.enter(&within("reads", "input"), "1234");
    browser.sees(&within("reads", ".asif-account"), "Solved late, for 1.5 of 2 points");
    browser.click(".asif-class a");
    browser.sees("#totals", "21.43%");
    browser.screenshot("term-home");
    browser.emulate(1280, "light");

    // A quiz, which one student hands in by accident.
    browser.go(&staff(""));
    browser.evaluate(&format!("{}.remove(), null", element("[data-order=assign]")));
    order(&mut browser, "assign", &[]);
    browser.sees("#receipt", "`mid` is open");
    school.post(2, "start", None);
    school.post(2, "submit", None);
    browser.go(&school.url(&school.quiz(0)));
    browser.click("#start");
    browser.sees("#timer", " min");
    assert_eq!(school.get(&school.book(0, "")).0, 403);
    browser.click("#submit button");
    browser.sees(".score", "Handed in");
    let student = browser.new_tab(&staff("/~/settings"));
    order(&mut browser, "appoint", &[("name", "<i>Tam</i>"), ("section", "A")]);
    browser.sees("#staff", "<i>Tam</i>");
    browser.screenshot("term-settings");

    // The assistant has only section A, and reopens it.
    browser.click("#staff a");
    browser.sees("main", "2 students.");
    let assistant = browser.evaluate("location.pathname").as_str().unwrap().to_owned();
    assert_eq!(school.get(&format!("{assistant}/mid/students/3")).0, 404);
    browser.go(&school.url(&format!("{assistant}/mid")));
    assert_free_of(&browser.text("main"), &["00125"]);
    browser.click("#students a");
    order(&mut browser, "reopen", &[("reason", "by accident")]);
    browser.sees("#log", "<i>Tam</i>");
    let desk_tab = browser.turn_to(student);
    browser.holds("[...document.querySelectorAll('.answer label')].find(it => it.innerText.includes('In registers')).click(), true");
    browser.sees(".answer .status", "Saved.");
    browser.click("#submit button");
    browser.sees(".score", "Handed in");

    // An override, by a double click, and then the weights and the export.
    browser.turn_to(desk_tab);
    browser.go(&staff("/mid/students/3"));
    browser.holds(&format!("{}.open = true", element("[data-order=override]")));
    browser.fill("[data-order=override] [name=points]", "3");
    browser.fill("[data-order=override] [name=reason]", "oral exam");
    browser.double_click("[data-order=override] button", "true");
    browser.sees("#standing", "3/4 set by staff");
    assert_eq!(browser.texts("#log .act"), json!(["set the score to 3"]));
    assert_eq!(browser.unlabelled(), json!([]));
    browser.screenshot("term-work");
    school.class("assign", &["mid", "--closes", "now"]);
    school.class("assign", &["2-sums", "--due", "now"]);
    school.class("gradebook", &["--category", "homework", "--weight", "30"]);
    browser.go(&staff("/~/gradebook"));
    order(&mut browser, "weigh", &[("category", "Quizzes"), ("weight", "70")]);
    browser.sees("#gradebook", "=1+<b>1</b>\t00125\t58.93%");
    browser.screenshot("term-gradebook");
    browser.click(".exports a");
    browser.downloaded("gradebook-canvas.csv", &school.desk.path("grades.csv"));
    let rows = [
        "Student,ID,SIS User ID,SIS Login ID,Section,Sums,Midterm,Total",
        "    Points Possible,,,,,7,4,100",
        "\"Lee, Sam\",41,00123,ann,A,2,4,78.57",
        "\"Lee, Sam\",42,00124,bob,A,1,0,4.29",
        "'=1+<b>1</b>,43,00125,cy,B,1.5,3,58.93",
    ];
    assert_eq!(school.desk.read("grades.csv").lines().collect::<Vec<_>>(), rows);

    browser.emulate(390, "light");
    for (page, name) in [
        ("", "overview"),
        ("/~/trouble", "trouble"),
        ("/~/log", "log"),
        ("/~/gradebook", "grades"),
        ("/2-sums", "sums"),
        ("/2-sums/students/1", "attempts"),
    ] {
        browser.go(&staff(page));
        browser.holds("document.documentElement.scrollWidth <= innerWidth");
        browser.screenshot(&format!("term-phone-{name}"));
    }
}
