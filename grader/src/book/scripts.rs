//! The scripts and styles of a book that grades, and the tags by which its pages load them.

use crate::disk;
use course::files::Files;
use include_dir::{Dir, include_dir};
use maud::{PreEscaped, html};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// mdBook shows the first under any path, and the second inside other pages.
const PLAIN_PAGES: [&str; 2] = ["404.html", "toc.html"];

/// In the order in which they must apply.
const STYLE_SHEETS: [&str; 7] = [
    "asif",
    "asif/editor",
    "asif/inspector",
    "asif/views",
    "asif/stepper",
    "asif/progress",
    "asif/live",
];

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
        let (Some(head_end), Some(body_end)) = (page.find("</head>"), page.rfind("</main>")) else {
            continue;
        };
        let folder = format!("{root}{folder}");
        let head = html! {
            @if let Some(engine) = engine { script { (PreEscaped(early_download(&folder, engine))) } }
            @for name in STYLE_SHEETS { link rel="stylesheet" href={ (folder) (name) ".css" }; }
        };
        let body = html! {
            script #asif-script type="module" src={ (folder) "asif.js" } data-root=(root) data-engine=[engine] {}
            // Otherwise each would be asked for only once another had arrived.
            @for module in assets.under("asif").filter(|name| name.ends_with(".js")) {
                link rel="modulepreload" href={ (folder) "asif/" (module) };
            }
            @if engine.is_some() { script { (PreEscaped(FILE_NOTICE)) } }
        };
        page.insert_str(body_end, &body.into_string());
        page.insert_str(head_end, &head.into_string());
        book.insert(path, page.into_bytes());
    }
}

/// The engine takes longest to arrive, so it does not wait for the modules.
fn early_download(folder: &str, engine: &str) -> String {
    format!(
        "var asifDownload = new Worker('{folder}workers/download.js');
        asifDownload.onerror = () => (asifDownload = null);
        asifDownload.postMessage({{ engine: '{engine}' }});"
    )
}
