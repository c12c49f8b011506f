//! 5,000 students start the final within a minute, on loopback, and answer all of it. The server is killed
//! half way. Then their sheets are marked again, by a regrading.
//!
//! `cargo bench --bench class [-- STUDENTS]`. `ASIF` names another binary to measure. Leave the machine otherwise idle.

#[path = "../tests/suite/classroom.rs"]
mod classroom;

use classroom::{Classroom, paths, request};
use regex::Regex;
use serde_json::{Value, json};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs, sync::LazyLock, thread};

const STUDENTS: usize = 5000;
const QUIZ: &str = "final";
/// The students arrive over the first of these, and each spreads their answers over the second.
const ARRIVAL: Duration = Duration::from_secs(55);
const SITTING: Duration = Duration::from_secs(126);
const KILLED_AT: Duration = Duration::from_secs(90);
/// As often as the page asks how things stand.
const POLL: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_millis(200);
const GIVE_UP: Duration = Duration::from_secs(120);
const MOST_MEGABYTES: f64 = 300.0;
/// For each student.
const MOST_MARKING: Duration = Duration::from_millis(10);

/// One student's browser. A request's time runs from its first try, so the outage counts.
#[derive(Default)]
struct Visitor {
    address: String,
    connection: Option<BufReader<TcpStream>>,
    saves: Vec<Duration>,
    others: Vec<Duration>,
    retries: usize,
    refusals: usize,
    acknowledged: Vec<(String, String)>,
}

fn main() -> ExitCode {
    if !env::args().any(|word| word == "--bench") {
        return ExitCode::SUCCESS;
    }
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let students = env::args().find_map(|word| word.parse().ok()).unwrap_or(STUDENTS);
    let binary = env::var("ASIF").unwrap_or(env!("CARGO_BIN_EXE_asif").into());
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let asif = |line: &str| {
        let mut command = Command::new(&binary);
        command.args(line.split(' ')).current_dir(&folder);
        command
    };
    let run = |line: &str| String::from_utf8(asif(line).output().unwrap().stdout).unwrap();
    let roster: String =
        (0..students).map(|number| format!("Student {number},{number}\n")).collect();
    fs::write(folder.path().join("roster.csv"), format!("Name,ID\n{roster}")).unwrap();
    run(&format!("class create c.db --roster roster.csv --quiz {QUIZ}"));
    let links = paths(&run("class links c.db"));
    assert_eq!(links.len(), students);

    let room = Classroom::start(asif("class serve c.db --port 0"));
    let (address, began) = (room.address.clone(), Instant::now());
    let (visitors, room, before_the_kill) = thread::scope(|scope| {
        let mut sitters = Vec::new();
        for (number, link) in links.iter().enumerate() {
            let visitor = Visitor { address: address.clone(), ..Visitor::default() };
            let arrival = began + ARRIVAL.mul_f64(number as f64 / students as f64);
            sitters.push(scope.spawn(move || visitor.sit(link, number, arrival)));
        }
        wait_until(began + KILLED_AT);
        let megabytes = peak_megabytes(&room);
        drop(room);
        let room = Classroom::start(asif(&format!(
            "class serve c.db --port {}",
            address.rsplit(':').next().unwrap()
        )));
        (sitters.into_iter().map(|it| it.join().unwrap()).collect::<Vec<_>>(), room, megabytes)
    });
    let (took, while_sitting) = (began.elapsed(), peak_megabytes(&room).max(before_the_kill));
    for path in
        ["", "/final/export/json", "/final", "/~/gradebook", "/~/export/json", "/final/alike"]
    {
        assert_eq!(
            request(&address, &format!("GET {}{path}", room.instructor), None).unwrap().0,
            200
        );
    }
    let megabytes = peak_megabytes(&room).max(while_sitting);
    drop(room);

    let lost = lost_answers(folder.path(), &visitors);
    let sum = |count: fn(&Visitor) -> usize| visitors.iter().map(count).sum::<usize>();
    let (answers, retries, refusals) =
        (sum(|it| it.acknowledged.len()), sum(|it| it.retries), sum(|it| it.refusals));
    println!(
        "{students} students, {answers} answers in {took:.1?}; {retries} retries; {refusals} refused; {lost} lost"
    );
    let slowest = [
        report("saves", visitors.iter().flat_map(|it| &it.saves)),
        report("other requests", visitors.iter().flat_map(|it| &it.others)),
    ];
    println!(
        "The server's peak: {while_sitting:.0} MB, and {megabytes:.0} MB with the instructor's pages and exports"
    );

    let marking = processor_time(asif(&format!("class regrade c.db {QUIZ}")));
    println!("Marking them all again: {marking:.1?} of processor time");
    let is_met = lost + refusals == 0
        && slowest.iter().all(|time| time.as_secs() < 1)
        && megabytes < MOST_MEGABYTES
        && marking <= MOST_MARKING * students as u32;
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn wait_until(moment: Instant) {
    thread::sleep(moment.saturating_duration_since(Instant::now()));
}

impl Visitor {
    /// Makes the requests that the page would, with answers that differ from student to student.
    fn sit(mut self, link: &str, number: usize, arrival: Instant) -> Visitor {
        static FORM: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"(?s)/answers/([^"]+)"(.*?)</form>"#).unwrap());
        let quiz = format!("{link}/{QUIZ}");
        wait_until(arrival);
        self.ask(&format!("GET {link}"), None);
        self.ask(&format!("GET {quiz}"), None);
        self.ask(&format!("POST {quiz}/start"), None);
        let page = self.ask(&format!("GET {quiz}"), None);
        let mut answers: Vec<_> = FORM
            .captures_iter(&page)
            .map(|it| (it[1].to_owned(), answer(&it[2], number)))
            .collect();
        let (count, mut poll, mut revision) = (answers.len(), arrival + POLL, json!(1));
        answers.rotate_left(number % count);
        for (index, (question, answer)) in answers.into_iter().enumerate() {
            let due = arrival + SITTING.mul_f64((index + 1) as f64 / count as f64);
            while poll < due {
                wait_until(poll);
                let state = self.ask(&format!("GET {quiz}/state?revision={revision}"), None);
                revision = serde_json::from_str::<Value>(&state).unwrap()["revision"].take();
                poll = Instant::now() + POLL;
            }
            wait_until(due);
            self.ask(&format!("POST {quiz}/answers/{question}"), Some(&answer));
            self.ask(&format!("GET {quiz}/answers/{question}"), None);
            self.acknowledged.push((question, answer));
        }
        self.ask(&format!("POST {quiz}/submit"), None);
        self.connection = None;
        self
    }

    fn ask(&mut self, line: &str, answer: Option<&str>) -> String {
        let (began, body) = (
            Instant::now(),
            answer.map(|it| json!({ "answer": it }).to_string()).unwrap_or_default(),
        );
        loop {
            match self.exchange(line, &body) {
                Ok((200..400, reply)) => {
                    let times = if answer.is_some() { &mut self.saves } else { &mut self.others };
                    times.push(began.elapsed());
                    return reply;
                }
                other if began.elapsed() > GIVE_UP => panic!("{line}: {other:?}"),
                Ok(_) => self.refusals += 1,
                Err(_) => self.retries += 1,
            }
            thread::sleep(RETRY);
        }
    }

    /// Over one connection for as long as it lasts, as a browser would.
    fn exchange(&mut self, line: &str, body: &str) -> io::Result<(u16, String)> {
        let connect = || TcpStream::connect(&self.address).map(BufReader::new);
        let mut connection = self.connection.take().map_or_else(connect, Ok)?;
        let headers = format!(
            "Host: class\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        connection
            .get_mut()
            .write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes())?;
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if connection.read_line(&mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let length = head.lines().find_map(|it| it.strip_prefix("content-length: ")?.parse().ok());
        let mut reply = vec![0; length.unwrap_or(0)];
        connection.read_exact(&mut reply)?;
        self.connection = Some(connection);
        Ok((
            head[9..12].parse().map_err(io::Error::other)?,
            String::from_utf8(reply).map_err(io::Error::other)?,
        ))
    }
}

/// No two students give the same number or the same text.
fn answer(form: &str, number: usize) -> String {
    let area = form.split_once(">\n").and_then(|(_, rest)| rest.split_once("</textarea>"));
    match area.map(|(source, _)| source).filter(|source| !source.is_empty()) {
        Some(source) => {
            let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
            let source =
                entities.iter().fold(source.to_owned(), |text, it| text.replace(it.0, it.1));
            rewrite(&source, number)
        }
        None if form.contains("<fieldset") => ["a", "b"][number % 2].into(),
        None => number.to_string(),
    }
}

/// Every other one is right. Each has a name of its own, and one in five has machine code of its own.
fn rewrite(starter: &str, number: usize) -> String {
    let mut lines: Vec<_> = starter.lines().collect();
    if number.is_multiple_of(2) {
        let array = lines.iter().position(|it| it.contains("int pixels[")).unwrap();
        lines.swap(array - 1, array);
    }
    let mut source = lines.join("\n").replace("sum", &format!("sum_{number}"));
    if number.is_multiple_of(5) {
        source += &format!("\nint student(void) {{ return {number}; }}");
    }
    source
}

/// Counts the acknowledged answers that the class lacks.
fn lost_answers(folder: &Path, visitors: &[Visitor]) -> usize {
    let class = rusqlite::Connection::open(folder.join("c.db")).unwrap();
    let mut query = class.prepare("SELECT sheet FROM sheets ORDER BY student").unwrap();
    let sheets = query.query_map([], |row| row.get::<_, String>(0)).unwrap();
    let mut lost: usize = visitors.iter().map(|it| it.acknowledged.len()).sum();
    for sheet in sheets {
        let sheet: Value = serde_json::from_str(&sheet.unwrap()).unwrap();
        let visitor = &visitors[sheet["student"].as_str().unwrap().parse::<usize>().unwrap()];
        lost -= visitor
            .acknowledged
            .iter()
            .filter(|(name, text)| sheet["answers"][name][0]["text"] == **text)
            .count();
    }
    lost
}

/// Returns the 99th percentile.
fn report<'a>(name: &str, times: impl Iterator<Item = &'a Duration>) -> Duration {
    let mut times: Vec<_> = times.copied().collect();
    times.sort();
    let [median, high, most] =
        [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!(
        "{} {name}: median {median:.1?}, 99th percentile {high:.1?}, most {most:.1?}",
        times.len()
    );
    high
}

fn peak_megabytes(room: &Classroom) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", room.child.id())).unwrap();
    let line = status.lines().find_map(|it| it.strip_prefix("VmHWM:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<f64>().unwrap() / 1024.0
}

/// That of the whole machine while the command runs, since nothing waits for all of its workers.
fn processor_time(mut command: Command) -> Duration {
    const TICK: Duration = Duration::from_millis(10);
    const IDLE_COLUMNS: [usize; 3] = [3, 4, 7];
    let busy = || {
        let stat = fs::read_to_string("/proc/stat").unwrap();
        let ticks = stat.lines().next().unwrap().split_whitespace().skip(1).enumerate();
        ticks
            .filter(|it| !IDLE_COLUMNS.contains(&it.0))
            .map(|it| it.1.parse::<u64>().unwrap())
            .sum::<u64>()
    };
    let before = busy();
    assert!(command.output().unwrap().status.success());
    TICK * (busy() - before) as u32
}
