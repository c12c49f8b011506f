//! Keeps the static book's answers and hints out of its search, which would show them unasked.
//!
//! mdBook indexes everything but scripts, so that is what they pass through it as.

use maud::{Markup, PreEscaped};

const OPENING: &str = r#"<script type="text/x-asif-hidden">"#;

/// Does the work of [`unwrap`] in a page that a stock `mdbook build` has made.
pub const UNWRAPPER: &str = r#"<script>for (const hidden of document.querySelectorAll('[type="text/x-asif-hidden"]')) hidden.outerHTML = hidden.text;</script>"#;

/// Everything in `markup` is escaped, so nothing in it ends the script.
pub fn wrap(markup: Markup) -> Markup {
    PreEscaped(format!("{OPENING}{}</script>", markup.0))
}

/// A finished page, with the answers as plain HTML that needs no JavaScript.
pub fn unwrap(page: &str) -> String {
    let mut pieces = page.split(OPENING);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |page, piece| page + &piece.replacen("</script>", "", 1))
}
