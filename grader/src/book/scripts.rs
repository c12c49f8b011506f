//! The scripts and styles of a book that grades, and the tags by which its pages load them.

use crate::disk;
use course::files::Files;
use include_dir::{Dir, include_dir};
use maud::{PreEscaped, html};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// mdBook shows the first under any path, and the second inside other pages.
const PLAIN_PAGES: [&str; 2] = ["404.html", "toc.html"];

/// A browser loads no module from a file, so this cannot be one.
const FILE_NOTICE: &str = r#"if (location.protocol === "file:") document.querySelector("main")?.prepend(
    Object.assign(document.createElement("p"), { className: "asif-invalid", textContent:
    "A page that is opened as a file cannot grade. Put this folder on a web server, or run “asif serve”." }));"#;

pub fn assets() -> Files {
    let mut assets = Files::default();
    disk::add_embedded(&mut assets, &ASSETS);
    assets
}

pub fn add_for_a_server(book: &mut Files) {
    link(book, "", None);
    disk::add_embedded(book, &ASSETS);
}

/// Has each page load the assets in `folder`, which is empty or ends with a slash, and ask the
/// `engine` if there is one. Every address is relative, so the book works under any path.
pub fn link(book: &mut Files, folder: &str, engine: Option<&str>) {
    let is_page = |path: &&str| path.ends_with(".html") && !PLAIN_PAGES.contains(path);
    let pages: Vec<_> = book.paths().filter(is_page).map(String::from).collect();
    let assets = assets();
    for path in pages {
        let root = format!("./{}", "../".repeat(path.matches('/').count()));
        let mut page = book.text(&path).unwrap_or_default();
        // An author's own page of HTML has no place for exercises.
        let Some(end) = page.rfind("</body>").filter(|_| page.contains("<main")) else { continue };
        let tags = html! {
            link rel="stylesheet" href={ (root) (folder) "asif.css" };
            link rel="stylesheet" href={ (root) (folder) "asif/live.css" };
            script #asif-script type="module" src={ (root) (folder) "asif.js" } data-root=(root)
                data-engine=[engine] {}
            @if let Some(engine) = engine {
                script { (PreEscaped(FILE_NOTICE)) }
                // Otherwise each would be asked for only once another had arrived.
                link rel="preload" as="fetch" crossorigin fetchpriority="low" href={ (root) (engine) };
                @for module in assets.under("asif").filter(|name| name.ends_with(".js")) {
                    link rel="modulepreload" href={ (root) (folder) "asif/" (module) };
                }
            }
        };
        page.insert_str(end, &tags.into_string());
        book.insert(path, page.into_bytes());
    }
}
