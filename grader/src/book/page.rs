//! One chapter: finds its directives and its named code blocks, and splices in what they become.

use super::directive::{Directive, Snippets};
use super::{BookKind, Publisher};
use crate::disk;
use asif_jit::Source;
use course::format::{Document, Fault};
use course::html::unsearchable::UNWRAPPER;
use course::text::{self, pattern};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use std::{ops::Range, path::Path};

const STYLE: &str = include_str!("../../assets/asif.css");
const STEPPER_STYLE: &str = include_str!("../../assets/asif/stepper.css");

/// An element's ID is also a global variable, unless a script declares one. A heading such as
/// "Exports" would make mdBook's search and copy button take the page for Node, and give up.
const RESERVED_NAMES: &str = "<script>var exports, module, define, ace, editors;</script>";

/// The chapter at `path` with its directives expanded. Those that fail add to `faults`.
pub fn expand(
    publisher: &Publisher,
    path: &Path,
    content: &str,
    faults: &mut Vec<Fault>,
) -> String {
    let content = text::decode(content.as_bytes());
    let CodeBlocks { ranges, named, mut edits } = CodeBlocks::find(&content);
    let snippets = Snippets { named, folder: path.parent().unwrap_or(path) };
    for found in pattern!(r"\{\{ *#(\w+) *([^\n]*?) *\}\}").captures_iter(&content) {
        let range = found.get_match().range();
        if ranges.iter().any(|code| code.contains(&range.start)) {
            continue;
        }
        let Some(directive) = Directive::named(&found[1]).transpose() else { continue };
        match directive.and_then(|directive| directive.expand(&found[2], publisher, &snippets)) {
            Ok(expansion) => edits.push((range, expansion)),
            Err(error) => faults.push(fault(path, &content, range, &format!("{error:#}"))),
        }
    }
    edits.sort_by_key(|(range, _)| range.start);
    let (mut expanded, mut copied) = (String::new(), 0);
    for (range, replacement) in &edits {
        expanded.extend([&content[copied..range.start], replacement]);
        copied = range.end;
    }
    expanded += &content[copied..];
    // Carried by the page itself, these need no line in an author's `book.toml`.
    if publisher.edition == BookKind::Static && expanded.contains("class=\"asif-") {
        let more = if expanded.contains("class=\"asif-stepper") { STEPPER_STYLE } else { "" };
        expanded += &format!("\n\n<style>\n{STYLE}{more}</style>\n\n{UNWRAPPER}\n");
    }
    expanded + "\n\n" + RESERVED_NAMES + "\n"
}

/// Points into the file on disk where it can, since `{{#include}}` may have moved the lines.
fn fault(path: &Path, content: &str, range: Range<usize>, message: &str) -> Fault {
    let written = disk::read(path).map(|bytes| text::decode(&bytes)).unwrap_or_default();
    let (text, start) = match written.find(&content[range.clone()]) {
        Some(start) => (written, start),
        None => (content.to_owned(), range.start),
    };
    Document { path: path.display().to_string(), text }.fault(start..start + range.len(), message)
}

/// A chapter's code spans and code blocks.
#[derive(Default)]
struct CodeBlocks {
    ranges: Vec<Range<usize>>,
    /// The blocks that say `file=NAME`.
    named: Vec<Source>,
    /// Removes the blocks that say `hidden`.
    edits: Vec<(Range<usize>, String)>,
}

impl CodeBlocks {
    fn find(content: &str) -> CodeBlocks {
        let (mut code, mut open) = (CodeBlocks::default(), None);
        for (event, range) in Parser::new(content).into_offset_iter() {
            match event {
                Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                    code.ranges.push(range)
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let mut words = info.split([',', ' ']);
                    let name = words.clone().find_map(|word| word.strip_prefix("file="));
                    open = name.map(|name| Source::new(name, ""));
                    if open.is_some() && words.any(|word| word == "hidden") {
                        code.edits.push((range.clone(), String::new()));
                    }
                    code.ranges.push(range);
                }
                Event::Text(text) => open.iter_mut().for_each(|source| source.text += &text),
                Event::End(TagEnd::CodeBlock) => code.named.extend(open.take()),
                _ => {}
            }
        }
        code
    }
}
