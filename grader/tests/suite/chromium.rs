//! Just enough of the DevTools protocol to type, click and read a page in headless Chromium.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Chromium {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<String>,
    requests: u64,
    _profile: TempDir,
}

impl Chromium {
    pub fn open(url: &str) -> Chromium {
        let profile = TempDir::new().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // Chromium reads commands from descriptor 3 and answers on 4.
        let mut child = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .args(["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic"])
            .args(["--no-first-run", "--disable-sync", "--disable-component-update"])
            .args(["--disable-background-networking", "--disable-dev-shm-usage"])
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .args(is_root.then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser =
            Chromium { child, replies, session: None, requests: 0, _profile: profile };
        let target = browser.call("Target.createTarget", json!({ "url": url }))["targetId"].take();
        let attached =
            browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.session = attached["sessionId"].as_str().map(str::to_owned);
        browser
    }

    /// Waits until the element that `selector` finds shows `text`.
    #[track_caller]
    pub fn sees(&mut self, selector: &str, text: &str) {
        let element = format!("document.querySelector({})", json!(selector));
        let expression = format!("{element}?.value || {element}?.innerText");
        let deadline = Instant::now() + PATIENCE;
        loop {
            let shown = self.evaluate(&expression);
            if shown.as_str().is_some_and(|shown| shown.contains(text)) {
                return;
            }
            assert!(Instant::now() < deadline, "{selector} shows {shown}, not {text:?}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn click(&mut self, selector: &str) {
        let centre = self.evaluate(&format!(
            "{{ const element = document.querySelector({});
                element.scrollIntoView({{ block: 'center', behavior: 'instant' }});
                const box = element.getBoundingClientRect();
                [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(selector)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": centre[0], "y": centre[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Replaces the text of a field, and presses Enter.
    pub fn enter(&mut self, selector: &str, text: &str) {
        self.click(selector);
        self.evaluate("document.activeElement.select()");
        self.call("Input.insertText", json!({ "text": text }));
        self.call(
            "Input.dispatchKeyEvent",
            json!({ "type": "keyDown", "key": "Enter", "text": "\r" }),
        );
    }

    pub fn reload(&mut self) {
        // Emptying the page first keeps the old one from being taken for the new.
        self.evaluate("document.body.replaceChildren()");
        self.call("Page.reload", json!({}));
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let parameters = json!({ "expression": expression, "returnByValue": true });
        self.call("Runtime.evaluate", parameters)["result"]["value"].take()
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.requests += 1;
        let mut request = json!({ "id": self.requests, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = json!(session);
        }
        self.child.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium did not start, or has stopped");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            if reply["id"] == self.requests {
                return reply["result"].take();
            }
        }
    }
}

impl Drop for Chromium {
    /// Chromium quits, and takes its own children along, when its commands end.
    fn drop(&mut self) {
        self.child.wait().unwrap();
    }
}
