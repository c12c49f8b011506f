//! The static book and its directives.

use super::support::Desk;
use libtest_mimic::Trial;
use serde_json::json;

const CHAPTER_PATH: &str = "course/book/src/one.md";
const CHAPTER: &str = "# One

```c,file=area.c
int area(int w, int h) { int product = w * h; return product; }
```

```c,file=main.c,hidden
int area(int, int);
int main(void) { return area(6, 7); }
```

It has {{#fact -O0 area.c: area.slots}} slots and gives {{#fact area.c main.c: exit_code}}.
{{#assert -O2 area.c: area.slots == 0}}

{{#asm -O2 beside.c: nine}}

{{#evidence -O0 area.c main.c: area.slots}}

Write `{{#exercise ID}}` for this:

{{#exercise total}}

{{#cfg -O0 area.c: area}}
";

pub fn trials() -> Vec<Trial> {
    trials![
        the_built_in_book_builds,
        a_course_without_a_book_gets_chapters,
        directives_become_measured_text,
        a_profile_ranks_remarks_and_draws_a_curve,
        a_faulty_directive_is_placed,
        the_search_knows_no_answer,
        the_preprocessor_speaks_mdbooks_protocol,
    ]
}

fn desk_with_book() -> Desk {
    let desk = Desk::with_course();
    desk.write("course/book/src/SUMMARY.md", "- [One](one.md)\n").write(CHAPTER_PATH, CHAPTER);
    desk.write("course/book/src/beside.c", "int nine(void) { return 9; }\n");
    desk
}

#[track_caller]
fn assert_has(page: &str, texts: &[&str]) {
    for text in texts {
        assert!(page.contains(text), "no {text:?} in:\n{page}");
    }
}

fn the_built_in_book_builds() {
    let desk = Desk::new();
    desk.asif(&["book", "build", "--out", "site"]).exits(0);
    assert_has(&desk.read("site/print.html"), &["asif-exercise", "Show the answer"]);
}

fn a_course_without_a_book_gets_chapters() {
    let desk = Desk::with_course();
    desk.write("site/mine.txt", "kept").asif(&["book", "build", "--out", "site"]).exits(0);
    let page = desk.read("site/index.html");
    assert_has(
        &page,
        &["Sums", "<samp>1234</samp>", "chinchilla", "&lt;script&gt;alert", "&lt;i&gt;2468"],
    );
    assert!(!page.contains("flamingo") && !page.contains("<form autocomplete"));
    assert_eq!(desk.read("site/mine.txt"), "kept");
}

fn directives_become_measured_text() {
    let desk = desk_with_book();
    desk.asif(&["book", "build", "--out", "site"]).exits(0);
    let page = desk.read("site/one.html");
    assert_has(
        &page,
        &["It has 3 slots and gives 42.", "movl $9, %eax", "12 bytes", "{{#exercise ID}}"],
    );
    assert_has(&page, &["<svg role=\"img\"", "entry ends the function", ">mul</tspan>"]);
    assert!(!page.contains("area(6, 7)"));
}

fn a_profile_ranks_remarks_and_draws_a_curve() {
    const PROFILED: &str = r#"
```c,file=app.c
#include <stdio.h>
void rare(void) { /* é */ char big[70]; sprintf(big, "%d", 1); }
void often(void) { char small[10]; sprintf(small, "%d", 2); }
int main(void) { rare(); for (int i = 0; i < 3; i++) often(); }
```

{{#ranked -ftrivial-auto-var-init=zero -Rpass-missed=annotation-remarks app.c: 2}}

{{#curve -ftrivial-auto-var-init=zero app.c: 1 2}}
"#;
    let desk = desk_with_book();
    desk.write(CHAPTER_PATH, PROFILED).asif(&["book", "build", "--out", "site"]).exits(0);
    let page = desk.read("site/one.html");
    assert_has(
        &page,
        &["`small` remains: 10 bytes, by a store (hotness: 3)", ">100<", ">70<", ">0%<"],
    );
    assert!(!page.contains("`big` remains"));
    let outcome = desk.edit(CHAPTER_PATH, ": 1 2", ": 3").asif(&["lab", "check"]);
    outcome.exits(1).complains("`3` is not a number of variables from 0 to 2");
}

fn the_search_knows_no_answer() {
    let desk = desk_with_book();
    desk.asif(&["book", "build", "--out", "site"]).exits(0);
    let mut names = std::fs::read_dir(desk.path("site")).unwrap().map(|it| it.unwrap().file_name());
    let index = names.find(|name| name.to_string_lossy().starts_with("searchindex")).unwrap();
    let (index, page) =
        (desk.read(&format!("site/{}", index.display())), desk.read("site/one.html"));
    assert!(index.contains("How many slots"));
    for secret in ["aardvark", "chinchilla", "elephant"] {
        assert!(page.contains(secret) && !index.contains(secret), "{secret}");
    }
    assert!(page.contains("<summary>Hint 1</summary><p>Nothing is hoisted"));
}

fn a_faulty_directive_is_placed() {
    for (from, to, line, words) in [
        ("== 0", "== 1", 13, "the measured value is 0"),
        ("#exercise total", "#exercise totl", 21, "did you mean `total`?"),
        ("#exercise total", "#exercse total", 21, "did you mean `exercise`?"),
        ("beside.c", "aside.c", 15, "aside.c"),
        ("#cfg -O0 area.c: area", "#cfg -O0 area.c: aera", 23, "did you mean `area`?"),
    ] {
        let outcome = desk_with_book().edit(CHAPTER_PATH, from, to).asif(&["lab", "check"]);
        outcome.exits(1).complains(&format!(" {CHAPTER_PATH}:{line}:")).complains(words);
    }
}

fn the_preprocessor_speaks_mdbooks_protocol() {
    let desk = desk_with_book();
    desk.asif(&["book", "preprocess", "supports", "html"]).exits(0);
    let mdbook = mdbook_driver::MDBook::load(desk.path("course/book")).unwrap();
    let context =
        mdbook_preprocessor::PreprocessorContext::new(mdbook.root, mdbook.config, "html".into());
    let outcome =
        desk.asif_reading(&["book", "preprocess"], &json!([context, mdbook.book]).to_string());
    let book: mdbook_preprocessor::book::Book = serde_json::from_value(outcome.json()).unwrap();
    assert_has(&book.chapters().next().unwrap().content, &["It has 3 slots", "<samp>1234</samp>"]);
}
