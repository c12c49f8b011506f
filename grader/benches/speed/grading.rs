//! Grades a class's answers to one rewrite question, all different, so that no run can be shared.

use super::timing::{Contender, race};
use super::{Bench, callgrind};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const STUDENTS: usize = 500;
/// gcc and callgrind are timed on one answer in this many.
const SAMPLED: usize = 50;
const QUIZ: &str = r#"version = 1
id = "first"
title = "One rewrite"
questions = [{ exercise = "task", question = "fix" }]
"#;

impl Bench {
    pub(super) fn grading(&self) {
        let course = self.scratch.path().join("course");
        let (task, sheets) = (course.join("exercises/01-first-lab/task"), course.join("sheets"));
        self.converse(self.scratch.path(), "lab new course", "");
        self.converse(&course, "lab new task --kind rewrite", "");
        fs::write(course.join("quizzes/first.toml"), QUIZ).expect("the quiz can be written");
        fs::create_dir(&sheets).expect("the folder can be made");
        let solution = fs::read_to_string(task.join("solution.c")).expect("there is a solution");

        let (mut theirs, answer) = (0.0, course.join("answer.c"));
        for student in 0..STUDENTS {
            // Another name for a variable would give the same machine code, which is run only once.
            let own = format!("{solution}\nint student(void) {{ return {student}; }}\n");
            fs::write(&answer, own).expect("the answer can be written");
            let take = format!("--student {student} --out sheets/{student}.json");
            let take = format!("quiz take first --course . {take}");
            self.converse(&course, &take, "@answer.c\nsubmit\n");
            for driver in ["driver.c", "hidden.c"].iter().filter(|_| student % SAMPLED == 0) {
                let (gcc, program) = self.gcc(&answer);
                let [gcc, counted] = race([gcc.with(task.join(driver)), callgrind(&program)], 1);
                let own = self.asif("run", &answer).with(task.join(driver)).run();
                assert_eq!(own.stdout, counted.stdout.as_bytes());
                theirs += (gcc.seconds + counted.seconds) * SAMPLED as f64;
            }
        }

        let grade = Contender::new(&self.asif, ["quiz", "grade", "first", "--json", "--course"]);
        let grade = grade.with(&course).with(&sheets).with("--grades").with(course.join("grades"));
        let [ours] = race([grade], 1);
        let report: serde_json::Value = serde_json::from_str(&ours.stdout).expect("it is JSON");
        let grades = report["grades"].as_array().expect("it has grades");
        assert_eq!(grades.iter().filter(|it| it["score"] == it["possible"]).count(), STUDENTS);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let ratio = theirs / cores as f64 / ours.seconds;
        println!(
            "  {STUDENTS} submissions in {:.1} s, {ratio:.1} times faster than gcc and callgrind \
             spread over the same {cores} cores",
            ours.seconds
        );
    }

    pub(super) fn converse(&self, folder: &Path, line: &str, typed: &str) {
        let mut command = Command::new(&self.asif);
        command.args(line.split(' ')).current_dir(folder).env("ASIF_HOME", self.scratch.path());
        let asif = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn();
        let mut asif = asif.expect("asif starts");
        asif.stdin.take().expect("it is a pipe").write_all(typed.as_bytes()).expect("asif reads");
        assert!(asif.wait().expect("asif ends").success(), "asif {line}");
    }
}
