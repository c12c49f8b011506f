//! Just enough of the DevTools protocol to type, click and read a page in headless Chromium.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const CONTROL: u8 = 2;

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
        // The parts of a row are laid out as boxes, which `innerText` puts on lines of their own.
        let expression =
            format!("({element}?.value || {element}?.innerText)?.replaceAll('\\n', ' ')");
        self.awaits(&expression, text, |shown| shown.as_str().is_some_and(|it| it.contains(text)));
    }

    /// Waits until a JavaScript expression is true.
    #[track_caller]
    pub fn holds(&mut self, expression: &str) {
        self.awaits(expression, "true", |value| value == true);
    }

    #[track_caller]
    fn awaits(&mut self, expression: &str, wanted: &str, is_met: impl Fn(&Value) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let value = self.evaluate(expression);
            if is_met(&value) {
                return;
            }
            assert!(Instant::now() < deadline, "{expression} is {value}, without {wanted:?}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// The text of each element that `selector` finds.
    pub fn texts(&mut self, selector: &str) -> Value {
        self.evaluate(&format!(
            "[...document.querySelectorAll({})].map(it => it.textContent)",
            json!(selector)
        ))
    }

    /// The roles of the controls for which a screen reader has no name.
    pub fn unlabelled(&mut self) -> Value {
        let roles =
            ["button", "checkbox", "combobox", "dialog", "listbox", "radio", "tab", "textbox"];
        let tree = self.call("Accessibility.getFullAXTree", json!({}));
        let nodes = tree["nodes"].as_array().unwrap().iter();
        let nameless =
            nodes.filter(|node| node["name"]["value"] == "").map(|node| &node["role"]["value"]);
        nameless.filter(|&role| roles.iter().any(|known| role == known)).cloned().collect()
    }

    /// Presses a key that has a name, such as `Tab`, while holding others such as [`CONTROL`].
    pub fn press_with(&mut self, key: &str, modifiers: u8) {
        let codes =
            [("Tab", 9), ("Enter", 13), ("Escape", 27), ("ArrowRight", 39), ("ArrowDown", 40)];
        let code = codes.iter().find(|known| known.0 == key).expect("the key is listed").1;
        let text = if key == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code, "modifiers": modifiers });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub fn press(&mut self, key: &str) {
        self.press_with(key, 0);
    }

    pub fn write(&mut self, text: &str) {
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// Takes on a screen `width` pixels wide, whose owner prefers the `light` or `dark` scheme.
    pub fn emulate(&mut self, width: u32, scheme: &str) {
        let screen =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
    }

    pub fn go(&mut self, url: &str) {
        self.evaluate("document.body.replaceChildren()");
        self.call("Page.navigate", json!({ "url": url }));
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
        // A click could miss, since a late reply may move the field.
        let field = format!("document.querySelector({})", json!(selector));
        self.holds(&format!("{field}.focus(), document.activeElement === {field}"));
        self.evaluate("document.activeElement.select()");
        self.write(text);
        self.press("Enter");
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
