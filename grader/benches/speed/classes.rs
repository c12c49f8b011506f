//! How the instructor's commands grow with the class.

#[path = "../../tests/suite/classroom.rs"]
mod classroom;

use super::Bench;
use super::timing::{Contender, race};
use classroom::{Classroom, paths, request};
use std::fs;
use std::path::Path;
use std::process::Command;

const SIZES: [usize; 2] = [500, 5000];
const WORK: [&str; 3] = ["class enrol", "quiz grade again", "class regrade --apply"];
const EXERCISE: &str = r#"id = "x"
title = "X"
flags = "-O2"
questions = [{ id = "q", ask = "?", measure = "f.slots" }]
"#;
const QUIZ: &str = r#"version = 1
id = "first"
title = "One prediction"
questions = [{ exercise = "x", question = "q", points = 1 }]
"#;

impl Bench {
    pub(super) fn classes(&self) {
        let [small, large] = SIZES.map(|students| self.seconds_for(students));
        for ((name, small), large) in WORK.into_iter().zip(small).zip(large) {
            let ratio = large / small;
            println!("  {name:22} ten times the class: {ratio:4.1} times the time, {large:.2} s");
        }
    }

    fn seconds_for(&self, students: usize) -> [f64; 3] {
        let folder = self.scratch.path().join(students.to_string());
        let write = |name: &str, text: &str| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&folder)).expect("the folder can be made");
            fs::write(path, text).expect("the file can be written");
        };
        let rows: String = (0..students).map(|id| format!("Student {id},s{id}\n")).collect();
        write("roster.csv", &format!("Name,ID\n{rows}"));
        write("exercises/1/x/exercise.toml", EXERCISE);
        write("exercises/1/x/subject.c", "void f(void) {}");
        write("exercises/1/x/driver.c", "int main(void) {}");
        write("quizzes/first.toml", QUIZ);
        self.converse(
            &folder,
            "quiz take first --course . --student s0 --out s.json",
            "0\nsubmit\n",
        );
        let sheet = fs::read_to_string(folder.join("s.json")).expect("the sheet was written");
        for id in 0..students {
            write(&format!("sheets/{id}.json"), &sheet.replace("\"s0\"", &format!("\"s{id}\"")));
        }
        self.converse(&folder, "class create c.db --course . --roster roster.csv --quiz first", "");
        self.sit(&folder);

        let asif = |line: &str| {
            let in_folder = Contender::new("env", ["-C"]).with(&folder).with(&self.asif);
            line.split(' ').chain(["--course", "."]).fold(in_folder, Contender::with)
        };
        let grade = || asif("quiz grade first sheets --roster roster.csv");
        grade().run();
        let [enrol, grade] = race([asif("class enrol c.db --roster roster.csv"), grade()], 3);
        write("quizzes/first.toml", &QUIZ.replace("points = 1", "points = 2"));
        let [regrade] = race([asif("class regrade c.db first --apply")], 1);
        [enrol.seconds, grade.seconds, regrade.seconds]
    }

    /// Has every student answer, and hand in.
    fn sit(&self, folder: &Path) {
        let asif = |line: &str| {
            let mut command = Command::new(&self.asif);
            command.args(line.split(' ')).args(["--course", "."]).current_dir(folder);
            command
        };
        let links = asif("class links c.db").output().expect("asif runs").stdout;
        let links = paths(&String::from_utf8_lossy(&links));
        let room = Classroom::start(asif("class serve c.db --port 0"));
        let post = |path: String, answer| {
            let reply = request(&room.address, &format!("POST {path}"), answer);
            assert!(reply.expect("the server replies").0 < 400, "{path}");
        };
        std::thread::scope(|scope| {
            for row in links.chunks(links.len() / 20) {
                scope.spawn(move || {
                    for link in row {
                        post(format!("{link}/first/start"), None);
                        post(format!("{link}/first/answers/x/q"), Some("0"));
                        post(format!("{link}/first/submit"), None);
                    }
                });
            }
        });
        let export = format!("GET {}/first/export/csv", room.instructor);
        assert_eq!(request(&room.address, &export, None).expect("the server replies").0, 200);
    }
}
