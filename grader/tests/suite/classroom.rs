//! A running `asif class serve`, and requests to it. The benchmark uses this too.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// The server is killed, with SIGKILL, when this is dropped.
pub struct Classroom {
    pub child: Child,
    pub address: String,
    /// The path of the instructor's page.
    pub instructor: String,
}

impl Classroom {
    pub fn start(mut serve: Command) -> Classroom {
        let mut child = serve.stdout(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let url = line.split(' ').find_map(|word| word.strip_prefix("http://"));
        let (address, path) = url.and_then(|url| url.split_once('/')).expect("a URL is printed");
        Classroom { address: address.to_owned(), instructor: format!("/{path}"), child }
    }
}

impl Drop for Classroom {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// The path of each student's page, from the output of `asif class links`.
pub fn paths(links: &str) -> Vec<String> {
    links.lines().filter_map(|line| Some(line[line.rfind("/s/")?..].to_owned())).collect()
}

/// The status and the body. `line` is a method and a path.
pub fn request(address: &str, line: &str, answer: Option<&str>) -> io::Result<(u16, String)> {
    let body = answer.map(|answer| serde_json::json!({ "answer": answer }).to_string());
    send(address, line, &body.unwrap_or_default())
}

pub fn send(address: &str, line: &str, body: &str) -> io::Result<(u16, String)> {
    send_with(address, line, "Content-Type: application/json", body)
}

pub fn send_with(
    address: &str,
    line: &str,
    headers: &str,
    body: &str,
) -> io::Result<(u16, String)> {
    let headers = format!("{headers}\r\nContent-Length: {}", body.len());
    let (mut stream, mut response) = (TcpStream::connect(address)?, String::new());
    stream.set_read_timeout(Some(Duration::from_secs(120)))?;
    stream.write_all(format!("{line} HTTP/1.0\r\n{headers}\r\n\r\n{body}").as_bytes())?;
    stream.read_to_string(&mut response)?;
    let (head, body) = response.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok((head[9..12].parse().map_err(io::Error::other)?, body.to_owned()))
}
