//! `asif serve`: whom it answers, and what it keeps back.

use super::support::{Desk, FOLDER, MANIFEST};
use pretty_assertions::assert_eq;
use std::io::{BufRead, BufReader, Read, Write};
use std::{net::TcpStream, process::Child};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        a_foreign_host_or_origin_is_refused,
        nothing_is_sent_before_it_is_earned,
        an_answer_stays_text,
        bad_requests_are_refused_and_cost_nothing,
    ]
}

/// A running `asif serve`, which is stopped when this is dropped.
pub struct Server {
    child: Child,
    pub address: String,
}

impl Server {
    pub fn start(desk: &Desk) -> Server {
        Server::at(desk, &super::support::free_address())
    }

    /// Returns where it was.
    pub fn stop(self) -> String {
        self.address.clone()
    }

    pub fn at(desk: &Desk, address: &str) -> Server {
        let port = address.rsplit(':').next().unwrap();
        let mut command = desk.command(&["serve", "--port", port, "--no-open"]);
        let mut child = command.stderr(std::process::Stdio::inherit()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Server { child, address: line.split('/').nth(2).expect("a URL is printed").to_owned() }
    }

    pub fn url(&self, page: &str) -> String {
        format!("http://{}/{page}", self.address)
    }

    /// The status and the whole of the response.
    fn request(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let length = body.len();
        let head = format!(
            "{line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}"
        );
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let body = response.split_once("\r\n\r\n").unwrap().1;
        (response[9..12].parse().unwrap(), body.to_owned())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.request(&format!("GET {path}"), &format!("Host: {}", self.address), "")
    }

    pub fn post(&self, path: &str, body: &str) -> (u16, String) {
        let headers = format!(
            "Host: {0}\r\nOrigin: http://{0}\r\nContent-Type: application/json",
            self.address
        );
        self.request(&format!("POST {path}"), &headers, body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn a_foreign_host_or_origin_is_refused() {
    let desk = Desk::with_course();
    let server = Server::start(&desk);
    assert!(server.address.starts_with("127.0.0.1:"));
    for (headers, status) in [
        ("Host: localhost:9\r\nOrigin: http://localhost:9", 200),
        ("Host: example.test", 403),
        ("Host: localhost.example.test", 403),
        ("Host: localhost:9\r\nOrigin: http://example.test", 403),
        ("Host: localhost:9\r\nOrigin: http://localhost:8", 403),
        ("Host: localhost:9\r\nOrigin: null", 403),
    ] {
        for line in ["GET /", "POST /api/total/reads/hint"] {
            assert_eq!(server.request(line, headers, "").0, status, "{line} {headers}");
        }
    }
}

fn nothing_is_sent_before_it_is_earned() {
    let desk = Desk::with_course();
    let server = Server::start(&desk);
    let index = server.get("/").1;
    let search = index.split('"').find(|text| text.starts_with("searchindex")).unwrap();
    let mut sent = vec![server.post("/api/total/output/reveal", "").1];
    for path in [
        "/",
        "/print.html",
        &format!("/{search}"),
        "/asif.js",
        "/api/total/reads",
        "/api/total/code",
    ] {
        let (status, body) = server.get(path);
        assert_eq!(status, 200, "{path}");
        sent.push(body);
    }
    sent.push(server.post("/api/total/output/answer", r#"{"answer": "0"}"#).1);
    for secret in ["aardvark", "chinchilla", "dromedary", "elephant", "flamingo", "&gt;2468"] {
        assert!(sent.iter().all(|body| !body.contains(secret)), "{secret}");
    }
    for path in
        [format!("/../{MANIFEST}"), format!("/{FOLDER}/hidden.c"), "/%2e%2e/book.toml".into()]
    {
        assert_eq!(server.get(&path).0, 404, "{path}");
    }
    assert!(server.post("/api/total/output/reveal", "").1.contains("&gt;2468"));
}

fn an_answer_stays_text() {
    let desk = Desk::with_course();
    let server = Server::start(&desk);
    let reply = server.post("/api/total/reads/answer", r#"{"answer": "`<img src=x>`<b>"}"#).1;
    assert!(reply.contains("&lt;img") && !reply.contains("<img"), "{reply}");
    let linking = r#"int get(const int *p) __asm__("x`[here](javascript:x)`y");
        int get(const int *p) { return *p; }
        int total(const int *p, int n) { int sum = 0; while (n--) sum += get(p); return sum; }"#;
    let attempt = serde_json::json!({ "answer": linking }).to_string();
    let reply = server.post("/api/total/fix/answer", &attempt).1;
    assert!(reply.contains("</code>here<code>") && !reply.contains("<a "), "{reply}");
    let page = server.get("/").1;
    assert!(!page.contains("<script>alert") && page.contains("A &lt;b&gt;running"));
}

fn bad_requests_are_refused_and_cost_nothing() {
    let desk = Desk::with_course();
    let server = Server::start(&desk);
    assert_eq!(server.post("/api/total/reads/answer", "{").0, 400);
    assert_eq!(server.post("/api/total/reads/answer", &" ".repeat((256 << 10) + 1)).0, 413);
    assert_eq!(server.post("/api/total/absent/hint", "").0, 404);
    assert_eq!(desk.answer("reads", "1").json()["attempts"], 1);
}
