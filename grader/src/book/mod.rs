//! The book: mdBook's own libraries, with asif's directives expanded on the way through.

mod directive;
mod live;
mod page;
mod profiled;
pub mod scripts;
pub mod site;

use crate::disk;
use crate::lab::Lab;
use anyhow::{Context, Result, bail};
use course::content::Course;
use course::files::Files;
use course::html::unsearchable;
use course::progress::Seeds;
use course::text::pattern;
use mdbook_driver::MDBook;
use mdbook_preprocessor::book::Book;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};
use mdbook_renderer::{RenderContext, Renderer};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// mdBook's pages need their inline scripts and styles. Nothing may come from elsewhere.
pub const CONTENT_POLICY: &str =
    "default-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'self'";
/// The class of the empty element that stands for an exercise in a class's book.
pub const PLACE: &str = "asif-place";
const SUMMARY: &str = "book/src/SUMMARY.md";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BookKind<'a> {
    /// Needs no scripts: each answer is in the page, behind a reveal.
    Static,
    /// One learner's variants, and no answer, hint or explanation: the page must ask the server.
    Live(&'a Seeds),
    /// The same for everybody. The page asks its engine, for the learner's variants too.
    Site,
    /// With a [place](PLACE) for each exercise, which a class's server fills in for each student, and
    /// nothing of these chapters.
    Class { closed: &'a BTreeSet<String> },
}

pub struct Publisher<'a> {
    pub course: &'a Course,
    pub lab: &'a Lab,
    pub edition: BookKind<'a>,
}

impl Publisher<'_> {
    /// The files of the book. mdBook works in a scratch copy, since it empties the folder it writes to.
    pub fn build(&self) -> Result<Files> {
        let scratch =
            tempfile::tempdir().context("cannot make a folder in which to build the book")?;
        disk::write_all(&self.files(), scratch.path())?;
        let rendered = self.render(scratch.path()).map_err(|error| {
            let message = format!("{error:#}");
            let scratch = format!("{}/", scratch.path().display());
            anyhow::anyhow!(message.replace(&scratch, &self.course.shown_path("")))
        })?;
        let mut site = Files::default();
        disk::add_folder(&mut site, &rendered, "")?;
        let pages: Vec<_> =
            site.paths().filter(|path| path.ends_with(".html")).map(String::from).collect();
        for path in pages {
            let page = unsearchable::unwrap(&site.text(&path).unwrap_or_default());
            site.insert(path, page.into_bytes());
        }
        Ok(site)
    }

    fn render(&self, scratch: &Path) -> Result<PathBuf> {
        let mut mdbook = MDBook::load(scratch.join("book"))?;
        mdbook.config.build.build_dir = scratch.join("site");
        mdbook.with_preprocessor(Deferred);
        let renderer = mdbook_html::HtmlHandlebars::new();
        let (mut book, context) = mdbook.preprocess_book(&renderer)?;
        if self.edition != BookKind::Static {
            live::add_pages(&mut book, self.edition);
        }
        let book = self.expand(&context, book)?;
        let destination = mdbook.config.build.build_dir.clone();
        let context = RenderContext::new(mdbook.root, book, mdbook.config, &destination);
        renderer.render(&context)?;
        Ok(destination)
    }

    /// Expands every chapter's directives, and fails with all the faults at once.
    pub fn expand(&self, context: &PreprocessorContext, mut book: Book) -> Result<Book> {
        let mut faults = Vec::new();
        book.for_each_chapter_mut(|chapter| {
            let Some(path) = &chapter.source_path else { return };
            if self.is_closed(path, &chapter.content) {
                chapter.content = format!("# {}\n\nThis chapter is not open yet.\n", chapter.name);
            }
            let path = context.root.join(&context.config.book.src).join(path);
            chapter.content = page::expand(self, &path, &chapter.content, &mut faults);
        });
        if !faults.is_empty() {
            bail!(faults.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"));
        }
        Ok(book)
    }

    /// A page belongs to the chapter that it is named after, and to those whose exercises it has.
    fn is_closed(&self, path: &Path, content: &str) -> bool {
        let BookKind::Class { closed } = self.edition else { return false };
        let directives = pattern!(r"(?m)^ *\{\{ *#exercise +(\S+?) *\}\}").captures_iter(content);
        let mut exercises = directives.filter_map(|found| self.course.exercise(&found[1]).ok());
        exercises.any(|exercise| closed.contains(&exercise.chapter))
            || closed.contains(&*path.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// The course's files, with a chapter made for each folder of exercises if it has no book.
    fn files(&self) -> Files {
        let mut files = self.course.files.clone();
        if files.under("book").any(|path| path.ends_with("SUMMARY.md")) {
            return files;
        }
        let mut summary = String::from("# Summary\n\n");
        for ((title, exercises), number) in self.course.chapters().zip(1..) {
            let title = pattern!("[[:punct:]]").replace_all(&title, r"\$0");
            let directives =
                exercises.iter().map(|it| format!("\n{{{{#exercise {}}}}}\n", it.id()));
            let chapter = format!("# {title}\n{}", directives.collect::<String>());
            files.insert(format!("book/src/chapter-{number}.md"), chapter.into_bytes());
            summary += &format!("- [{title}](chapter-{number}.md)\n");
        }
        files.insert(SUMMARY, summary.into_bytes());
        files.insert("book/book.toml", b"[book]\ntitle = \"Exercises\"\n".as_slice());
        files
    }
}

/// Takes the place of the `asif` command that `book.toml` names, whose work is done in this process
/// once the other preprocessors have run.
struct Deferred;

impl Preprocessor for Deferred {
    fn name(&self) -> &str {
        "asif"
    }

    fn run(&self, _: &PreprocessorContext, book: Book) -> Result<Book> {
        Ok(book)
    }
}
