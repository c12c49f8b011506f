//! Markdown as HTML. Raw HTML in it stays text.

use super::tokens::coloured;
use super::{in_either_syntax, syntax_switch};
use crate::directive::ASSEMBLY;
use crate::text::pattern;
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub fn markdown(text: &str) -> Markup {
    let (mut all, mut drawn) = (events(text), Vec::new());
    while let Some(event) = all.next() {
        let Event::Start(Tag::CodeBlock(kind)) = &event else {
            drawn.push(event);
            continue;
        };
        let code: String = all
            .by_ref()
            .map_while(
                |it| if let Event::Text(text) = it { Some(text.into_string()) } else { None },
            )
            .collect();
        let is_att = matches!(kind, CodeBlockKind::Fenced(language) if &**language == ASSEMBLY)
            && code.contains('%');
        if is_att || code.contains('⟦') {
            drawn.push(Event::Html(listing(&code, is_att).into_string().into()));
        } else {
            drawn.extend([event, Event::Text(code.into()), Event::End(TagEnd::CodeBlock)]);
        }
    }
    render(drawn.into_iter())
}

/// A block that the page's own colouring must leave alone, since it holds fields or both syntaxes.
fn listing(code: &str, is_att: bool) -> Markup {
    html! {
        div.asif-written {
            @if is_att { (syntax_switch()) }
            div tabindex="0" { @for line in code.lines() {
                div { @if is_att && !line.contains('⟦') { (in_either_syntax(line, coloured)) } @else { (line) } }
            } }
        }
    }
}

/// Markdown that must fit within a line.
pub fn inline(text: &str) -> Markup {
    render(without(&[TagEnd::Paragraph], text))
}

/// The same for a message, which may quote a name that a program chose.
pub fn sentence(text: &str) -> Markup {
    render(without(&[TagEnd::Paragraph, TagEnd::Link, TagEnd::Image], text))
}

/// Leaves out these kinds of element, and keeps their contents.
fn without<'a>(kinds: &'a [TagEnd], text: &'a str) -> impl Iterator<Item = Event<'a>> {
    events(text).filter(|event| match event {
        Event::Start(tag) => !kinds.contains(&tag.to_end()),
        Event::End(kind) => !kinds.contains(kind),
        _ => true,
    })
}

fn events(text: &str) -> impl Iterator<Item = Event<'_>> {
    Parser::new_ext(text, Options::ENABLE_TABLES).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
            // As mdBook does, which sees only some of what is drawn here.
            let page = pattern!(r"^([^:#]*)\.md(#|$)").replace(&dest_url, "$1.html$2").into_owned();
            Event::Start(Tag::Link { link_type, dest_url: page.into(), title, id })
        }
        event => event,
    })
}

fn render<'a>(events: impl Iterator<Item = Event<'a>>) -> Markup {
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(&mut rendered, events);
    PreEscaped(rendered)
}
