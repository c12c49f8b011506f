//! Blanks and pointing at a line, and these with the assembly kinds in the book, a site and a class.

use super::browser::in_chromium;
use super::driver::Browser;
use super::host::Host;
use super::school::{School, assert_free_of};
use super::server::Server;
use super::site::with_engine;
use super::support::{Desk, X_MANIFEST};
use pretty_assertions::assert_eq;
use serde_json::json;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let mut trials = trials![
        blanks_are_read_as_people_type_them,
        an_instruction_in_a_blank_is_judged_by_what_it_does,
        faulty_blanks_are_named,
        a_line_is_given_by_its_number_or_its_text,
        a_quiz_gives_each_blank_its_share,
    ];
    trials.extend(in_chromium(trials![
        every_kind_is_answered_in_the_book,
        every_kind_is_answered_in_a_class
    ]));
    trials.extend(with_engine(trials![every_kind_is_answered_in_a_site]));
    trials
}

/// With one variant, whose table is `25; 54; 25; 0`.
fn pin(desk: &Desk, manifest: &str) {
    desk.edit(manifest, ", { type = \"long\", size = 8 }", "").edit(
        manifest,
        "[10, 25, 40]",
        "[25]",
    );
}

fn blanks() -> Desk {
    let desk = Desk::with_template("blanks");
    desk.asif(&["lab", "check"]).exits(0).prints("6 variants");
    pin(&desk, X_MANIFEST);
    desk
}

fn blanks_are_read_as_people_type_them() {
    let desk = blanks();
    desk.asif_reading(&["study", "x"], "quit\n")
        .prints("| `-O0` | ⟦a⟧ | ⟦b⟧ |")
        .prints("take 100 bytes");
    for unreadable in ["", ";;;", "25; 54", "25; 54; 25; 0; 7", "a = 25; a = 3", "e = 1"] {
        desk.grades(unreadable, "invalid", "\"attempts\":0");
    }
    desk.grades("25; many; 25; 0", "invalid", "Blank b: `many` is not a number");
    desk.grades("25; 1; ; 0", "incorrect", "That is 2 of 4. Look again at b, c.")
        .withholds("What was measured");
    desk.grades("d) 0; (a) 25", "incorrect", "Look again at b, c.");
    desk.grades("; 54; ?; 1", "incorrect", "Look again at a, c, d.");
    for right in [
        "25; 54; 25; 0",
        "25;54;25;none;",
        "\u{feff}25\r\n2*25+4\r\n0x19\r\nzero\r\n",
        "25, 54, 25, 0",
        "25,54,25,0",
        "25 54 25 0",
        "25\t54\t25\t0",
        "25；54；25；0",
        "B = 54; a = 25 loads; c: 25; d=0",
    ] {
        desk.grades(right, "correct", "What was measured").prints("the frame has 0 slots");
    }
}

fn an_instruction_in_a_blank_is_judged_by_what_it_does() {
    let desk = blanks();
    let verdict = |answer: &str| desk.asif(&["answer", "--json", "x", "listing", answer]);
    let wrong = verdict("movl 4(%rdi), %eax; subl (%rdi), %eax");
    wrong.prints("Look again at b.").withholds("addl");
    verdict("movl (%rdi), %eax; add").prints("Blank b:").prints("invalid");
    verdict("; addl (%rdi), %eax").prints("Look again at a.");
    verdict("b = addl (%rdi),%eax").prints("Look again at a.");
    for right in [
        "movl (%rdi), %eax; addl 4(%rdi), %eax",
        "mov eax, [rdi]; ADD EAX, DWORD PTR [RDI+4]",
        "movl 4(%rdi), %eax; addl (%rdi), %eax",
    ] {
        assert_eq!(verdict(right).json()["verdict"], "correct", "{right}");
    }
}

fn faulty_blanks_are_named() {
    for (from, to, words) in [
        ("{{? total.stores}}", "{{? total.stroes}}", "did you mean `stores`?"),
        ("-O0: total.stores", "-O9: total.stores", "-O9"),
        ("asm[1, 2]", "asm[1, 9]", "has only 3 instructions"),
        ("asm[1, 2]", "asm", "which instructions to leave out"),
        ("{{? first_two.asm[1, 2]}}", "none", "from 1 to 26 blanks"),
        (
            "hints =",
            "expect = [25, \"2 * {{n}}\", 25, 0]\nhints =",
            "the measured answer is 25; 54; 25; 0",
        ),
    ] {
        let desk = Desk::with_template("blanks");
        pin(&desk, X_MANIFEST);
        desk.edit(X_MANIFEST, from, to).asif(&["lab", "check"]).exits(1).complains(words);
    }
}

fn a_line_is_given_by_its_number_or_its_text() {
    let desk = Desk::with_template("line");
    desk.asif(&["lab", "check"]).exits(0).prints("line 7").prints("line 6");
    assert_eq!(desk.asif(&["list", "--json"]).json()[0]["kinds"], json!(["prediction", "choice"]));
    for (unreadable, words) in [
        ("70", "has lines 1 to 9"),
        ("driver.c:7", "not of `driver.c`"),
        ("the free", "Give the number"),
    ] {
        desk.grades(unreadable, "invalid", words);
    }
    desk.grades("6", "incorrect", "").withholds("use-after-free");
    for right in ["7", "Line 7.", "subject.c:7", "`struct node *rest = head->next` // here"] {
        desk.grades(right, "correct", "use-after-free");
    }
    desk.asif(&["answer", "x", "cause", "free(head);"]).exits(0);
    desk.asif(&["answer", "x", "cause", "7"]).exits(1);
    desk.edit(X_MANIFEST, "point_at = \"subject.c\"", "point_at = \"driver.c\"");
    desk.asif(&["lab", "check"]).exits(1).complains("is in `subject.c`, not `driver.c`");
    desk.edit(X_MANIFEST, "[\"free(head);\"]", "[\"head\"]");
    desk.asif(&["lab", "check"]).exits(1).complains("lines 5 and 6 both have this text");
}

/// An exercise of each kind, named for it, and the quiz `mid` on them all.
fn every_kind() -> Desk {
    let desk = Desk::new();
    desk.write("course/exercises/.keep", "").write("roster.csv", "id,name\nann,Ann\n");
    for (number, kind) in ["blanks", "line", "assembly", "listing"].iter().enumerate() {
        desk.asif(&["lab", "new", &format!("1/{number}-{kind}"), "--kind", kind]).exits(0);
    }
    pin(&desk, "course/exercises/1/0-blanks/exercise.toml");
    desk.asif(&["lab", "new", "mid", "--kind", "quiz"]).exits(0);
    desk.edit("course/quizzes/mid.toml", "\"after-close\"", "\"after-submit\"");
    desk
}

const LARGEST: &str = "mov eax, [rdi]\nup: dec esi\njle out\nadd rdi, 4\nmov ecx, [rdi]\ncmp ecx, eax\ncmovg eax, ecx\njmp up\nout: ret";
const MYSTERY: &str = "int mystery(int x, int y) { return x <= y ? y - x : x * 5; }";

fn a_quiz_gives_each_blank_its_share() {
    let desk = every_kind();
    desk.write("a.s", LARGEST).write("m.c", MYSTERY);
    let answers = "25; 1; 25; 0\n;ret\nline 7\n7\n@a.s\n@m.c\nsubmit\n";
    let taken = desk.asif_reading(&["quiz", "take", "mid", "--student", "ann"], answers);
    taken.prints("⟦d⟧").prints("cmpl").prints("Your score is 3.75/6");
}

fn fill_table(browser: &mut Browser, question: &str, values: [&str; 4]) {
    for (index, value) in values.iter().enumerate() {
        browser.fill(
            &format!(
                "{question} tbody tr:nth-child({}) td:nth-child({}) input",
                index / 2 + 1,
                index % 2 + 2
            ),
            value,
        );
    }
}

fn answer_every_kind(browser: &mut Browser) {
    let check = |browser: &mut Browser, question: &str, words: &str| {
        browser.click(&format!("{question} [type=submit]"));
        browser.sees(&format!("{question} .asif-verdict"), words);
    };
    let (table, listing) = ("[data-question=table]", "[data-question=listing]");
    browser.sees(&format!("{table}[data-state=new]"), "Fill in the blanks");
    fill_table(browser, table, ["", "1;", "25", "0"]);
    check(browser, table, "Look again at a, b.");
    browser.reload();
    browser.sees(&format!("{table} .asif-verdict"), "Look again at a, b.");
    browser.holds("[...document.querySelectorAll('[data-question=table] input')].map(it => it.value).join() === ',1,25,0'");
    browser.screenshot("blanks");
    fill_table(browser, table, ["25", "54", "25", "0"]);
    check(browser, table, "Correct");
    browser
        .fill(&format!("{listing} .asif-written div:nth-child(1) > label input"), "mov eax, [rdi]");
    browser.fill(
        &format!("{listing} .asif-written div:nth-child(2) > label input"),
        "add eax, [rdi+4]",
    );
    check(browser, listing, "Correct");
    browser.screenshot("blanks-listing");

    browser.click("[data-question=cause] [value='7']");
    check(browser, "[data-question=cause]", "Not quite");
    browser.click("[data-question=cause] [value='6']");
    check(browser, "[data-question=cause]", "Correct");
    browser.screenshot("pointing");

    browser.fill("[data-question=write] textarea", "largest:\n  movl %rdi, %eax\n  ret");
    browser.sees("[data-question=write] .asif-notes", "sizes do not agree");
    browser.fill("[data-question=write] textarea", LARGEST);
    check(browser, "[data-question=write]", "Correct");
    browser.screenshot("assembly");
    browser.click("[data-question=write] [data-action=inspect]");
    browser.sees("[data-pane=Assembly]", "cmovg");
    browser.click("[role=tab][value=step]");
    browser.sees(".asif-dialog .asif-next", "mov eax, [rdi]");
    browser.screenshot("assembly-stepped");
    browser.click(".asif-dialog header button");
    browser.holds("document.querySelector('.asif-dialog') === null");

    browser.sees("[data-question=read] .asif-written", "cmpl");
    browser.fill("[data-question=read] textarea", MYSTERY);
    check(browser, "[data-question=read]", "Correct");
    browser.screenshot("listing");
    assert_eq!(browser.unlabelled(), json!([]));
    browser.emulate(360, "dark");
    browser.reload();
    browser.click(&format!("{listing} input"));
    browser.holds("document.documentElement.scrollWidth <= innerWidth");
    browser.screenshot("blanks-phone");
}

fn every_kind_is_answered_in_the_book() {
    let desk = every_kind();
    let server = Server::start(&desk);
    answer_every_kind(&mut Browser::open(&server.url("chapter-1.html")));
}

fn every_kind_is_answered_in_a_site() {
    let desk = every_kind();
    let host = Host::of(&desk);
    answer_every_kind(&mut Browser::open(&host.url("chapter-1.html")));
}

fn every_kind_is_answered_in_a_class() {
    let school = School::open(every_kind());
    school.post(0, "start", None);
    assert_free_of(&school.page(0), &["5 * x", "cmovl %edx", "addl (", "the frame has", "INT_MIN"]);
    let mut browser = Browser::open(&school.url(&school.quiz(0)));
    let table = "[data-question='blanks/table']";
    fill_table(&mut browser, table, ["", "54", "25", "0"]);
    browser.click("[data-question='line/symptom'] [value='7']");
    browser.enter("[data-question='assembly/write'] textarea", LARGEST);
    browser.enter("[data-question='listing/read'] textarea", MYSTERY);
    for question in ["blanks/table", "line/symptom", "assembly/write", "listing/read"] {
        browser.sees(&format!("[data-question='{question}'] .status"), "Saved.");
    }
    browser.reload();
    browser.sees("#progress", "4 of 6 answered");
    browser.sees(&format!("{table} tbody td:nth-child(3) input"), "54");
    browser.sees("[data-question='line/symptom'] :checked", "7");
    browser.screenshot("class-kinds");
    browser.click("#submit button");
    browser.sees(".score", "3.75/6");
    browser.sees(table, "Partly right");
}
