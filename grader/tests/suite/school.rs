//! The class `c.db`, being served, with the quiz `mid`.

use super::classroom::{Classroom, paths, request, send, send_with};
use super::support::{Desk, Outcome, free_address};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

pub struct School {
    pub desk: Desk,
    pub room: Option<Classroom>,
    pub address: String,
    /// The path of the instructor's page.
    pub instructor: String,
    /// The pages of ann, bob and cy.
    pub links: Vec<String>,
}

impl School {
    pub fn open(desk: Desk) -> School {
        desk.asif(&["class", "create", "c.db", "--roster", "roster.csv", "--quiz", "mid"]).exits(0);
        School::of(desk)
    }

    /// With nothing assigned.
    pub fn empty(desk: Desk) -> School {
        desk.asif(&["class", "create", "c.db", "--roster", "roster.csv"]).exits(0);
        School::of(desk)
    }

    /// For a class that is there already.
    pub fn of(desk: Desk) -> School {
        let links = paths(&desk.asif(&["class", "links", "c.db"]).stdout);
        let mut school =
            School { desk, room: None, address: free_address(), instructor: String::new(), links };
        school.restart();
        school
    }

    /// Kills the server, if it is running, and starts it at the same address.
    pub fn restart(&mut self) {
        self.room = None;
        let port = self.address.rsplit(':').next().unwrap();
        let room = Classroom::start(self.desk.command(&["class", "serve", "c.db", "--port", port]));
        self.instructor = room.instructor.clone();
        self.room = Some(room);
    }

    #[track_caller]
    pub fn class(&self, command: &str, arguments: &[&str]) -> Outcome {
        let outcome = self.try_class(command, arguments);
        outcome.exits(0);
        outcome
    }

    pub fn try_class(&self, command: &str, arguments: &[&str]) -> Outcome {
        self.desk.asif(&[&["class", command, "c.db"], arguments].concat())
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// The path of a student's page of the quiz.
    pub fn quiz(&self, student: usize) -> String {
        format!("{}/mid", self.links[student])
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        request(&self.address, &format!("GET {path}"), None).unwrap()
    }

    pub fn post(&self, student: usize, action: &str, answer: Option<&str>) -> u16 {
        request(&self.address, &format!("POST {}/{action}", self.quiz(student)), answer).unwrap().0
    }

    pub fn answer(&self, student: usize, question: &str, answer: &str) -> u16 {
        self.post(student, &format!("answers/total/{question}"), Some(answer))
    }

    /// Saves an answer with all that a page sends along.
    pub fn save(&self, student: usize, question: &str, letter: Value) -> u16 {
        let line = format!("POST {}/answers/total/{question}", self.quiz(student));
        send(&self.address, &line, &letter.to_string()).unwrap().0
    }

    pub fn page(&self, student: usize) -> String {
        self.get(&self.quiz(student)).1
    }

    /// The path of a page of a student's book.
    pub fn book(&self, student: usize, page: &str) -> String {
        format!("{}/{page}", self.links[student].replace("/s/", "/b/"))
    }

    /// What the book's server says to a request such as `total/reads/answer`.
    pub fn ask(&self, student: usize, request: &str, body: Value) -> (u16, String) {
        let line = format!("POST {}", self.book(student, &format!("api/{request}")));
        send(&self.address, &line, &body.to_string()).unwrap()
    }

    /// The reply to an answer that is given in the book, to `EXERCISE/QUESTION`.
    #[track_caller]
    pub fn tries(&self, student: usize, question: &str, answer: &str) -> Value {
        let (status, reply) =
            self.ask(student, &format!("{question}/answer"), json!({ "answer": answer }));
        assert_eq!(status, 200, "{reply}");
        serde_json::from_str(&reply).unwrap()
    }

    /// Sends one of the desk's forms from the page of `staff`.
    pub fn order(&self, staff: &str, order: &str, fields: &str) -> (u16, String) {
        let kind = "Content-Type: application/x-www-form-urlencoded";
        send_with(&self.address, &format!("POST {staff}/~/do/{order}"), kind, fields).unwrap()
    }

    /// The path of a new assistant's page.
    pub fn assistant(&self, name: &str, section: &str) -> String {
        let line = self.class("staff", &["--add", name, "--section", section]).stdout;
        line[line.rfind("/i/").unwrap()..].trim().to_owned()
    }

    /// Each student's part of the gradebook.
    pub fn gradebook(&self) -> Value {
        self.class("export", &["--all", "--format", "json"]).json()["students"].take()
    }

    /// Each student's score on one assignment.
    pub fn scores(&self, id: &str) -> Value {
        self.gradebook()
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["assignments"][id]["score"].clone())
            .collect()
    }

    /// The page, once it has `text`.
    #[track_caller]
    pub fn awaits(&self, path: &str, text: &str) -> String {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            let (_, page) = self.get(path);
            if page.contains(text) {
                return page;
            }
            assert!(Instant::now() < deadline, "no {text:?} in {page}");
            std::thread::sleep(Duration::from_millis(200));
        }
    }
}

#[track_caller]
pub fn assert_free_of(text: &str, secrets: &[&str]) {
    for secret in secrets {
        assert!(!text.contains(secret), "{secret:?} is in:\n{text}");
    }
}

/// A time so many hours from now, as a command takes it.
pub fn in_hours(hours: i64) -> String {
    (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(hours)).to_string()
}
