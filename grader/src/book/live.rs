//! The pages that only a book which grades has. They are built empty, and filled in for each learner.

use super::BookKind;
use mdbook_preprocessor::book::{Book, BookItem, Chapter};

const PAGES: [(&str, &str); 3] =
    [("Your progress", "progress"), ("Review", "review"), ("Playground", "playground")];
const OF_A_CLASS: (&str, &str) = ("Homework", "homework");

/// Puts the pages after those that open the book, or last if it opens with a numbered chapter,
/// since its first page is also its home. A course's own page of the same name is left to stand.
pub fn add_pages(book: &mut Book, kind: BookKind) {
    let is_preface =
        |item: &&BookItem| matches!(item, BookItem::Chapter(Chapter { number: None, .. }));
    let at = match book.items.iter().take_while(is_preface).count() {
        0 => book.items.len(),
        prefaces => prefaces,
    };
    let more = matches!(kind, BookKind::Class { .. }).then_some(OF_A_CLASS);
    let pages = more.into_iter().chain(PAGES).filter_map(|(title, name)| {
        let content = format!(
            "# {title}\n\n<div class=\"asif-{name}\"><noscript>This page needs JavaScript.</noscript></div>\n"
        );
        let page = Chapter::new(title, content, format!("{name}.md"), Vec::new());
        book.chapters().all(|own| own.path != page.path).then_some(BookItem::Chapter(page))
    });
    let pages: Vec<_> = pages.collect();
    book.items.splice(at..at, pages);
}
