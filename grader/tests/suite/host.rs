//! A plain file server, which has a folder under a path of its own and says nothing but each file's type.

use super::support::{Desk, free_address};
use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::routing::get;
use axum::serve::ListenerExt;
use hyper::body::Frame;
use std::convert::Infallible;
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};
use tokio::{net::TcpListener, runtime::Runtime};

/// It is stopped when this is dropped.
pub struct Host {
    address: String,
    pub network: Arc<Mutex<Network>>,
    _runtime: Runtime,
}

/// What lies between the host and the browser. Chromium's own settings do not reach its workers.
#[derive(Default)]
pub struct Network {
    /// A file whose name has this in it does not get through.
    pub lost: Option<&'static str>,
    pub latency: Duration,
    /// All the responses share one line.
    pub time_per_byte: Duration,
    busy_until: Option<Instant>,
}

struct Trickle(mpsc::Receiver<Bytes>);

impl hyper::body::Body for Trickle {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(context).map(|piece| piece.map(|piece| Ok(Frame::data(piece))))
    }
}

async fn send(bytes: Vec<u8>, network: Arc<Mutex<Network>>, line: mpsc::Sender<Bytes>) {
    for piece in bytes.chunks(16 << 10) {
        let arrival = {
            let mut network = network.lock().unwrap();
            // A timer is up to two milliseconds late, and the line need not have stood idle for those.
            let start =
                network.busy_until.max(Some(Instant::now() - Duration::from_millis(2))).unwrap();
            let arrival = start + network.time_per_byte * piece.len() as u32;
            *network.busy_until.insert(arrival)
        };
        sleep_until(arrival).await;
        if line.send(Bytes::copy_from_slice(piece)).await.is_err() {
            return;
        }
    }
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
        let network = Arc::<Mutex<Network>>::default();
        let shared = network.clone();
        let file = async move |Path(path): Path<String>| {
            let Network { lost, latency, .. } = *shared.lock().unwrap();
            sleep(latency).await;
            if lost.is_some_and(|part| path.contains(part)) {
                return Err(StatusCode::GATEWAY_TIMEOUT);
            }
            let path = folder.join(if path.ends_with('/') { path + "index.html" } else { path });
            let kind = mime_guess::from_path(&path).first_or_octet_stream().to_string();
            let bytes = std::fs::read(path).map_err(|_| StatusCode::NOT_FOUND)?;
            let (line, pieces) = mpsc::channel(1);
            tokio::spawn(send(bytes, shared.clone(), line));
            Ok(([(header::CONTENT_TYPE, kind)], Body::new(Trickle(pieces))))
        };
        let router = Router::new().route("/~my%20class/{*path}", get(file));
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind(address)).unwrap();
        let listener = listener.tap_io(|stream| stream.set_nodelay(true).unwrap());
        runtime.spawn(axum::serve(listener, router).into_future());
        Host { address: address.into(), network, _runtime: runtime }
    }

    /// Returns where it was.
    pub fn stop(self) -> String {
        self.address.clone()
    }

    pub fn url(&self, page: &str) -> String {
        format!("http://{}/~my%20class/term/{page}", self.address)
    }
}
