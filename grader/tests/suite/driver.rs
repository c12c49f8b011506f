//! A headless browser, driven through WebDriver by fantoccini. Every step waits until it can be taken.

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::wd::{WebDriverCompatibleCommand, WindowHandle};
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub use fantoccini::key::Key;

const PATIENCE: Duration = Duration::from_secs(90);
/// Two clicks that are closer than this are a double click.
const BETWEEN_CLICKS: Duration = Duration::from_millis(520);

pub struct Browser {
    client: Client,
    runtime: Runtime,
    driver: Child,
    clicked: Instant,
    profile: TempDir,
}

impl Browser {
    pub fn open(url: &str) -> Browser {
        Browser::chromium_with(json!({}), url)
    }

    /// One whose owner lets no site store anything.
    pub fn refusing_storage(url: &str) -> Browser {
        Browser::chromium_with(json!({ "profile.default_content_setting_values.cookies": 2 }), url)
    }

    pub fn firefox(url: &str) -> Browser {
        let options = json!({ "args": ["-headless"], "prefs": { "network.dns.disabled": true } });
        let wishes = json!({ "moz:firefoxOptions": options });
        Browser::start(["geckodriver", "Listening on"], wishes, TempDir::new().unwrap(), url)
    }

    /// The name `plain.test` leads to this machine too, and is not trusted as 127.0.0.1 is.
    fn chromium_with(mut preferences: Value, url: &str) -> Browser {
        let profile = TempDir::new().unwrap();
        let mut arguments = vec![
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--window-size=1280,900",
            "--disable-component-update",
            "--no-proxy-server",
            "--host-resolver-rules=MAP plain.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        if profile.path().metadata().unwrap().uid() == 0 {
            arguments.push("--no-sandbox");
        }
        preferences["download.default_directory"] = json!(profile.path());
        let wishes = json!({ "goog:chromeOptions": { "args": arguments, "prefs": preferences } });
        Browser::start(["chromedriver", "started successfully"], wishes, profile, url)
    }

    /// The driver ends the line that has `words` with its port.
    fn start(
        [program, words]: [&str; 2],
        mut wishes: Value,
        profile: TempDir,
        url: &str,
    ) -> Browser {
        let mut command = Command::new(program);
        command.arg("--port=0").env("TMPDIR", profile.path());
        if program == "geckodriver" {
            command.arg("--websocket-port=0");
        }
        let mut driver = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let announcement = lines.find(|line| line.contains(words)).unwrap();
        std::thread::spawn(|| lines.count());
        let port = announcement.trim_end_matches('.').rsplit([' ', ':']).next().unwrap();
        wishes["unhandledPromptBehavior"] = json!("accept");
        wishes["timeouts"] = json!({ "script": PATIENCE.as_millis() as u64 });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(wishes.as_object().unwrap().clone());
        let runtime = Runtime::new().unwrap();
        let client =
            runtime.block_on(builder.connect(&format!("http://127.0.0.1:{port}"))).unwrap();
        let mut browser = Browser { client, runtime, driver, clicked: Instant::now(), profile };
        browser.go(url);
        browser
    }

    /// The ID of the process from which all of the browser's descend.
    #[allow(dead_code, reason = "a benchmark uses it")]
    pub fn process(&self) -> u32 {
        self.driver.id()
    }

    /// Waits for a download, and moves it to `path`.
    pub fn downloaded(&mut self, name: &str, path: &Path) {
        self.awaits(name, |browser| {
            let file = browser.profile.path().join(name);
            let text = std::fs::read(&file).ok().filter(|it| !it.is_empty()).ok_or("nothing")?;
            std::fs::remove_file(file).and(std::fs::write(path, text)).map_err(|it| it.to_string())
        });
    }

    /// Picks a file in a field for one.
    pub fn choose(&mut self, selector: &str, path: &Path) {
        self.holds(&format!("{} !== null", element(selector)));
        let path = path.display().to_string();
        let choose =
            async { self.client.find(Locator::Css(selector)).await?.send_keys(&path).await };
        self.runtime.block_on(choose).unwrap();
    }

    pub fn go(&mut self, url: &str) {
        self.runtime.block_on(self.client.goto(url)).unwrap();
    }

    /// With the server away, this leaves the browser on its own error page.
    pub fn reload(&mut self) {
        _ = self.runtime.block_on(self.client.refresh());
    }

    pub fn back(&mut self) {
        self.runtime.block_on(self.client.back()).unwrap();
    }

    /// Opens and turns to another tab, and returns the one that was left.
    pub fn new_tab(&mut self, url: &str) -> WindowHandle {
        let tab = self.runtime.block_on(self.client.new_window(true)).unwrap();
        let left = self.turn_to(tab.handle);
        self.go(url);
        left
    }

    /// Returns the tab that was left.
    pub fn turn_to(&mut self, tab: WindowHandle) -> WindowHandle {
        let left = self.runtime.block_on(self.client.window()).unwrap();
        self.runtime.block_on(self.client.switch_to_window(tab)).unwrap();
        left
    }

    /// Waits until the element that `selector` finds shows `text`.
    #[track_caller]
    pub fn sees(&mut self, selector: &str, text: &str) {
        let expression = shown_by(selector);
        self.awaits(&format!("{selector} showing {text:?}"), |browser| {
            match browser.run(&expression)? {
                Value::String(shown) if shown.contains(text) => Ok(()),
                other => Err(other.to_string()),
            }
        });
    }

    /// What the element shows now.
    pub fn text(&mut self, selector: &str) -> String {
        self.evaluate(&shown_by(selector)).as_str().unwrap_or_default().to_owned()
    }

    /// Waits until a JavaScript expression is true.
    #[track_caller]
    pub fn holds(&mut self, expression: &str) {
        self.awaits(expression, |browser| match browser.run(expression)? {
            Value::Bool(true) => Ok(()),
            other => Err(other.to_string()),
        });
    }

    #[track_caller]
    pub fn evaluate(&mut self, expression: &str) -> Value {
        self.run(expression).unwrap()
    }

    /// The text of each element that `selector` finds.
    pub fn texts(&mut self, selector: &str) -> Value {
        self.evaluate(&format!(
            "[...document.querySelectorAll({})].map(it => it.textContent)",
            json!(selector)
        ))
    }

    /// Waits until the element is there and at rest, and nothing is about to move it.
    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        self.awaits(&format!("a click on {selector}"), |browser| {
            // Each time, since a page that is still loading may scroll the element under the menu bar.
            browser.settle(selector);
            let Browser { runtime, client, .. } = browser;
            let click = async { client.find(Locator::Css(selector)).await?.click().await };
            runtime.block_on(click).map_err(|error| error.to_string())
        });
        self.clicked = Instant::now();
    }

    /// The second click goes to whatever is under the pointer once `between` is true.
    #[track_caller]
    pub fn double_click(&mut self, selector: &str, between: &str) {
        let centre = self.settle(selector);
        for count in [1, 2] {
            for kind in ["mousePressed", "mouseReleased"] {
                let event = json!({ "type": kind, "x": centre[0], "y": centre[1], "button": "left", "clickCount": count });
                self.chromium("Input.dispatchMouseEvent", event);
            }
            self.holds(between);
        }
        self.clicked = Instant::now();
    }

    /// Replaces the text of a field.
    #[track_caller]
    pub fn fill(&mut self, selector: &str, text: &str) {
        let field = element(selector);
        self.holds(&format!(
            "{field}.focus(), {field}.select(), document.activeElement === {field}"
        ));
        self.write(text);
    }

    /// Replaces the text of a field, and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, selector: &str, text: &str) {
        self.fill(selector, text);
        self.press(&[Key::Enter]);
    }

    /// Puts text at the caret, as pasting does.
    pub fn write(&mut self, text: &str) {
        self.evaluate(&format!("document.execCommand('insertText', false, {})", json!(text)));
    }

    /// Presses keys together.
    pub fn press(&mut self, keys: &[Key]) {
        let downs = keys.iter().map(|&key| KeyAction::Down { value: key.into() });
        let ups = keys.iter().rev().map(|&key| KeyAction::Up { value: key.into() });
        let actions = downs.chain(ups).fold(KeyActions::new("keys".into()), KeyActions::then);
        self.runtime.block_on(self.client.perform_actions(actions)).unwrap();
    }

    /// The roles of the controls for which a screen reader has no name.
    pub fn unlabelled(&mut self) -> Value {
        let roles =
            ["button", "checkbox", "combobox", "dialog", "listbox", "radio", "tab", "textbox"];
        let tree = self.chromium("Accessibility.getFullAXTree", json!({}));
        let nodes = tree["nodes"].as_array().unwrap().iter();
        let nameless =
            nodes.filter(|node| node["name"]["value"] == "").map(|node| &node["role"]["value"]);
        nameless.filter(|&role| roles.iter().any(|known| role == known)).cloned().collect()
    }

    /// Takes on a screen `width` pixels wide, whose owner prefers the `light` or `dark` scheme.
    pub fn emulate(&mut self, width: u32, scheme: &str) {
        let screen =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.chromium("Emulation.setDeviceMetricsOverride", screen);
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.chromium("Emulation.setEmulatedMedia", json!({ "features": features }));
    }

    /// Gives this tab a network with so many milliseconds of delay, or none at all.
    pub fn network(&mut self, delay: Option<u32>) {
        let conditions = json!({
            "offline": delay.is_none(), "latency": delay.unwrap_or(0), "downloadThroughput": -1, "uploadThroughput": -1,
        });
        self.chromium("Network.enable", json!({}));
        self.chromium("Network.emulateNetworkConditions", conditions);
    }

    /// Makes this tab's requests fail if their address contains one of `parts`.
    pub fn block(&mut self, parts: &[&str]) {
        let urls: Vec<_> = parts.iter().map(|part| format!("*{part}*")).collect();
        self.chromium("Network.enable", json!({}));
        self.chromium("Network.setBlockedURLs", json!({ "urls": urls }));
    }

    /// The page's next request whose body contains `text` gets no reply, and sets `hasStalled`.
    pub fn stall(&mut self, text: &str) {
        self.evaluate(&format!(
            "(send => window.fetch = (url, options) => {{
                if (window.hasStalled || !options?.body?.includes({})) return send(url, options);
                return new Promise(() => window.hasStalled = true);
            }})(window.fetch), null",
            json!(text)
        ));
    }

    /// Saves a picture in the folder that `ASIF_SCREENSHOTS` names, if it names one.
    pub fn screenshot(&mut self, name: &str) {
        if let Ok(folder) = std::env::var("ASIF_SCREENSHOTS") {
            let picture = self.runtime.block_on(self.client.screenshot()).unwrap();
            std::fs::write(format!("{folder}/{name}.png"), picture).unwrap();
        }
    }

    /// Returns the element's centre.
    #[track_caller]
    fn settle(&mut self, selector: &str) -> Value {
        sleep(BETWEEN_CLICKS.saturating_sub(self.clicked.elapsed()));
        let element = element(selector);
        let centre = format!(
            "{element}.scrollIntoView({{ block: 'center', behavior: 'instant' }}),
             document.querySelector('[aria-busy=true]') ? null : [{element}.getBoundingClientRect()]
                .filter(box => box.width).map(box => [box.x + box.width / 2, box.y + box.height / 2])[0]"
        );
        let mut last = Value::Null;
        self.awaits(&format!("{selector} coming to rest"), |browser| {
            let before = std::mem::replace(&mut last, browser.run(&centre)?);
            if before == last && !last.is_null() { Ok(()) } else { Err(last.to_string()) }
        });
        last
    }

    #[track_caller]
    pub fn awaits(
        &mut self,
        what: &str,
        mut attempt: impl FnMut(&mut Browser) -> Result<(), String>,
    ) {
        let deadline = Instant::now() + PATIENCE;
        while let Err(found) = attempt(self) {
            assert!(Instant::now() < deadline, "waited in vain for {what}, and found {found}");
            sleep(Duration::from_millis(50));
        }
    }

    fn run(&mut self, expression: &str) -> Result<Value, String> {
        let script = format!("return ({expression});");
        self.runtime
            .block_on(self.client.execute(&script, Vec::new()))
            .map_err(|error| error.to_string())
    }

    pub fn chromium(&mut self, command: &str, parameters: Value) -> Value {
        let command = DevTools(json!({ "cmd": command, "params": parameters }));
        self.runtime.block_on(self.client.issue_cmd(command)).unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.runtime.block_on(self.client.clone().close());
        self.driver.kill().and_then(|()| self.driver.wait()).unwrap();
    }
}

pub fn element(selector: &str) -> String {
    format!("document.querySelector({})", json!(selector))
}

/// The parts of a row are laid out as boxes, which `innerText` puts on lines of their own.
fn shown_by(selector: &str) -> String {
    format!("({0}?.value || {0}?.innerText)?.replaceAll('\\n', ' ')", element(selector))
}

/// A command for what WebDriver has no word for, which only Chromium takes.
#[derive(Debug)]
struct DevTools(Value);

impl WebDriverCompatibleCommand for DevTools {
    fn endpoint(
        &self,
        base: &url::Url,
        session: Option<&str>,
    ) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/goog/cdp/execute", session.unwrap()))
    }

    fn method_and_body(&self, _: &url::Url) -> (hyper::Method, Option<String>) {
        (hyper::Method::POST, Some(self.0.to_string()))
    }
}
