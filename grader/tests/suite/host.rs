//! A plain file server, which has a folder under a path of its own and says nothing but each file's type.

use super::support::{Desk, free_address};
use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::routing::get;
use std::path::PathBuf;
use tokio::{net::TcpListener, runtime::Runtime};

/// It is stopped when this is dropped.
pub struct Host {
    address: String,
    _runtime: Runtime,
}

/// The engine that `.ci/engine` built.
pub fn engine() -> Option<String> {
    std::env::var("ASIF_ENGINE").ok()
}

/// Builds the desk's course into `www/NAME`.
pub fn publish(desk: &Desk, name: &str) {
    let (engine, out) = (engine().expect("ASIF_ENGINE is set"), format!("www/{name}"));
    desk.asif(&["book", "build", "--out", &out, "--engine", &engine]).exits(0).prints("for study");
}

impl Host {
    /// Serves the desk's course as the site `term`.
    pub fn of(desk: &Desk) -> Host {
        publish(desk, "term");
        Host::at(desk, &free_address())
    }

    pub fn at(desk: &Desk, address: &str) -> Host {
        let folder: PathBuf = desk.path("www");
        let file = async move |Path(path): Path<String>| {
            let path = folder.join(if path.ends_with('/') { path + "index.html" } else { path });
            let kind = mime_guess::from_path(&path).first_or_octet_stream().to_string();
            let bytes = std::fs::read(path).map_err(|_| StatusCode::NOT_FOUND)?;
            Ok::<_, StatusCode>(([(header::CONTENT_TYPE, kind)], bytes))
        };
        let router = Router::new().route("/~my%20class/{*path}", get(file));
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind(address)).unwrap();
        runtime.spawn(axum::serve(listener, router).into_future());
        Host { address: address.into(), _runtime: runtime }
    }

    /// Returns where it was.
    pub fn stop(self) -> String {
        self.address.clone()
    }

    pub fn url(&self, page: &str) -> String {
        format!("http://{}/~my%20class/term/{page}", self.address)
    }
}
