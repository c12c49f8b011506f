//! 500 students take the final in one minute, on loopback, and the server is killed half way. Then
//! their submissions are graded as a folder.
//!
//! `cargo bench --bench class [-- PATH-OF-ASIF]`

#[path = "../tests/suite/classroom.rs"]
mod classroom;

use classroom::{Classroom, paths, request};
use regex::Regex;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs, sync::LazyLock, thread};

const STUDENTS: usize = 500;
const QUIZ: &str = "final";
/// The students arrive over the first of these, and each spreads their answers over the second.
const ARRIVAL: Duration = Duration::from_secs(10);
const SITTING: Duration = Duration::from_secs(48);
const KILLED_AT: Duration = Duration::from_secs(30);
const RETRY: Duration = Duration::from_millis(100);
const GIVE_UP: Duration = Duration::from_secs(120);

/// What one student saw. A request's time runs from its first try, so the outage counts.
#[derive(Default)]
struct Log {
    saves: Vec<Duration>,
    others: Vec<Duration>,
    retries: usize,
    acknowledged: Vec<(String, String)>,
}

fn main() -> ExitCode {
    if !env::args().any(|word| word == "--bench") {
        return ExitCode::SUCCESS;
    }
    let binary = env::args().skip(1).find(|word| !word.starts_with('-'));
    let binary = PathBuf::from(binary.unwrap_or(env!("CARGO_BIN_EXE_asif").into()));
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let asif = |line: &str| {
        let mut command = Command::new(&binary);
        command.args(line.split(' ')).current_dir(&folder);
        command
    };
    let run = |line: &str| String::from_utf8(asif(line).output().unwrap().stdout).unwrap();
    let roster: String =
        (0..STUDENTS).map(|number| format!("Student {number},{number}\n")).collect();
    fs::write(folder.path().join("roster.csv"), format!("Name,ID\n{roster}")).unwrap();
    run(&format!("class create c.db --roster roster.csv --quiz {QUIZ}"));
    let links = paths(&run("class links c.db"));
    assert_eq!(links.len(), STUDENTS);

    let mut room = Classroom::start(asif("class serve c.db --port 0"));
    let (address, began) = (room.address.clone(), Instant::now());
    let (logs, room): (Vec<Log>, _) = thread::scope(|scope| {
        let address = &address;
        let students = links.iter().enumerate();
        let students: Vec<_> = students
            .map(|(number, link)| scope.spawn(move || sit(address, link, number, began)))
            .collect();
        thread::sleep(KILLED_AT);
        drop(room);
        let port = address.rsplit(':').next().unwrap();
        room = Classroom::start(asif(&format!("class serve c.db --port {port}")));
        (students.into_iter().map(|student| student.join().unwrap()).collect(), room)
    });
    let took = began.elapsed();
    assert_eq!(request(&address, &format!("GET {}", room.instructor), None).unwrap().0, 200);
    drop(room);

    let lost = keep_submissions(folder.path(), &logs);
    let answers: usize = logs.iter().map(|log| log.acknowledged.len()).sum();
    let retries: usize = logs.iter().map(|log| log.retries).sum();
    println!(
        "{STUDENTS} students, {answers} answers in {took:.1?}; {retries} retries; {lost} lost"
    );
    let slowest = [
        report("saves", logs.iter().flat_map(|log| &log.saves)),
        report("other requests", logs.iter().flat_map(|log| &log.others)),
    ];

    let began = Instant::now();
    let summary = run(&format!("quiz grade {QUIZ} submissions --roster roster.csv"));
    println!("{} It took {:.1?}.", summary.lines().last().unwrap_or_default(), began.elapsed());
    let is_met = lost == 0 && took.as_secs() < 60 && slowest.iter().all(|time| time.as_secs() < 1);
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Makes the requests that the page would, with answers that differ from student to student.
fn sit(address: &str, link: &str, number: usize, began: Instant) -> Log {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?s)/answers/([^"]+)"(.*?)</form>"#).unwrap());
    let arrival = began + ARRIVAL.mul_f64(number as f64 / STUDENTS as f64);
    let wait_until =
        |moment: Instant| thread::sleep(moment.saturating_duration_since(Instant::now()));
    let (mut log, quiz) = (Log::default(), format!("{link}/{QUIZ}"));
    wait_until(arrival);
    log.ask(address, &format!("GET {quiz}"), None);
    log.ask(address, &format!("POST {quiz}/start"), None);
    let page = log.ask(address, &format!("GET {quiz}"), None);
    let mut forms: Vec<_> = FORM.captures_iter(&page).collect();
    let count = forms.len();
    forms.rotate_left(number % count);
    for (index, form) in forms.iter().enumerate() {
        wait_until(arrival + SITTING.mul_f64((index + 1) as f64 / count as f64));
        let (question, answer) = (&form[1], answer(&form[2], number));
        log.ask(address, &format!("POST {quiz}/answers/{question}"), Some(&answer));
        log.acknowledged.push((question.to_owned(), answer));
        log.ask(address, &format!("GET {quiz}/answers/{question}"), None);
        log.ask(address, &format!("GET {quiz}/state"), None);
    }
    log.ask(address, &format!("POST {quiz}/submit"), None);
    log
}

fn answer(form: &str, number: usize) -> String {
    let area = form.split_once(">\n").and_then(|(_, rest)| rest.split_once("</textarea>"));
    match area.map(|(source, _)| source).filter(|source| !source.is_empty()) {
        Some(source) => {
            let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
            let source =
                entities.iter().fold(source.to_owned(), |text, it| text.replace(it.0, it.1));
            format!("{source}// {number}\n")
        }
        None if form.contains("<fieldset") => ["a", "b"][number % 2].into(),
        None => number.to_string(),
    }
}

impl Log {
    fn ask(&mut self, address: &str, line: &str, answer: Option<&str>) -> String {
        let began = Instant::now();
        loop {
            match request(address, line, answer) {
                Ok((200..400, body)) => {
                    let times = if answer.is_some() { &mut self.saves } else { &mut self.others };
                    times.push(began.elapsed());
                    return body;
                }
                Ok((429, _)) | Err(_) if began.elapsed() < GIVE_UP => self.retries += 1,
                other => panic!("{line}: {other:?}"),
            }
            thread::sleep(RETRY);
        }
    }
}

/// Writes each sheet out as a submission, and counts the acknowledged answers that it lacks.
fn keep_submissions(folder: &Path, logs: &[Log]) -> usize {
    let class = rusqlite::Connection::open(folder.join("c.db")).unwrap();
    fs::create_dir(folder.join("submissions")).unwrap();
    let lost = logs.iter().enumerate().map(|(number, log)| {
        let query = "SELECT sheet FROM sheets WHERE sheet ->> 'student' = ?";
        let text: String = class.query_row(query, [number.to_string()], |row| row.get(0)).unwrap();
        fs::write(folder.join(format!("submissions/{number}.json")), &text).unwrap();
        let sheet: Value = serde_json::from_str(&text).unwrap();
        log.acknowledged
            .iter()
            .filter(|(name, text)| sheet["answers"][name][0]["text"] != **text)
            .count()
    });
    lost.sum()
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
