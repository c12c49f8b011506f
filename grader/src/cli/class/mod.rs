//! `asif class`: making, changing and serving a class.

use super::quiz::{Columns, ExportOptions, emit, print_changes, progress_bar};
use super::terminal::{NOTICE, complain, print_json};
use super::times::{self, ExtendOptions, moment};
use crate::class::{self, Class, EnrolledStudent, Records};
use crate::gradebook::spreadsheet;
use crate::quiz::Grade;
use crate::roster::Roster;
use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand, value_parser};
use course::content::Schedule;
use course::content::quiz::MOST_MINUTES;
use course::text::counted;
use jiff::Timestamp;
use serde_json::json;
use std::collections::HashSet;
use std::io::Write;
use std::net::{IpAddr, TcpListener};
use std::path::{Path, PathBuf};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum ClassCommand {
    /// Make a class from a roster
    #[command(
        after_help = "Example:\n  asif class create cs101.db --roster roster.csv --quiz warm-up"
    )]
    Create {
        #[command(flatten)]
        enrolment: Enrolment,
        /// What students see it called [default: the file's name]
        #[arg(long)]
        title: Option<String>,
        /// Assign this quiz, at the times in its file; may be repeated
        #[arg(long = "quiz", value_name = "QUIZ")]
        quizzes: Vec<String>,
    },
    /// Bring the class up to date with a new roster
    #[command(after_help = "Example:\n  asif class enrol cs101.db --roster roster.csv")]
    Enrol(Enrolment),
    /// Set a quiz, or change its times
    #[command(
        after_help = "A TIME is `now`, or a date and a time, in this machine's zone unless it has an offset or ends in a zone such as [America/Chicago].\n\n\
                            Example:\n  asif class assign cs101.db final --closes '2027-03-02 11:00' --minutes 90"
    )]
    Assign {
        #[command(flatten)]
        target: ClassQuiz,
        /// When students may start
        #[arg(long, value_name = "TIME", value_parser = moment)]
        opens: Option<Timestamp>,
        /// When it ends for everybody without extra time
        #[arg(long, value_name = "TIME", value_parser = moment)]
        closes: Option<Timestamp>,
        /// The time limit
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_MINUTES)))]
        minutes: Option<u32>,
        /// Let students who ran out of time and were shown the key change their answers
        #[arg(long)]
        reopen: bool,
    },
    /// List every student's private link, as CSV for a mail merge
    #[command(
        after_help = "Example:\n  asif class links cs101.db --url https://quiz.example.edu --out links.csv"
    )]
    Links {
        #[command(flatten)]
        site: LinkOptions,
        /// The file to write, in place of standard output
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Replace a link; the old one stops working at once
    #[command(after_help = "Example:\n  asif class reissue cs101.db 00123")]
    Reissue {
        #[command(flatten)]
        site: LinkOptions,
        /// The student's ID, login or email address
        #[arg(required_unless_present = "instructor", conflicts_with = "instructor")]
        student: Option<String>,
        /// Replace the instructor's link
        #[arg(long)]
        instructor: bool,
    },
    /// Give a student extra time
    #[command(
        after_help = "Exit status: 0, or 1 if it helps with none of the assigned quizzes.\n\n\
                            Example:\n  asif class extend cs101.db 00123 50%"
    )]
    Extend(ExtendOptions),
    /// List the answers that arrived after their student's time had ended
    #[command(after_help = "Example:\n  asif class late cs101.db final")]
    Late(ClassQuiz),
    /// Count a student's late answers
    #[command(after_help = "Example:\n  asif class accept cs101.db final 00123")]
    Accept {
        #[command(flatten)]
        target: ClassQuiz,
        /// The student's ID, login or email address
        student: String,
        /// Only the answer to this one
        #[arg(long, value_name = "EXERCISE/QUESTION")]
        question: Option<String>,
        /// Also those that arrived when the student had been shown the key
        #[arg(long)]
        even_after_key: bool,
    },
    /// Serve the class, and print the instructor's link
    #[command(after_help = "Example:\n  asif class serve cs101.db")]
    Serve {
        /// The class's file
        class: PathBuf,
        /// The port to listen on; 0 picks a free one
        #[arg(long, value_name = "N", default_value_t = 2744)]
        port: u16,
        /// The address to listen on; 0.0.0.0 is all of them
        #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
        host: IpAddr,
    },
    /// Show scores and answers to the students who have finished, whatever the quiz says
    #[command(after_help = "Example:\n  asif class release cs101.db final")]
    Release(ClassQuiz),
    /// Show whose grade the quiz as it is now would change, and why
    #[command(after_help = "Example:\n  asif class regrade cs101.db final --apply")]
    Regrade {
        #[command(flatten)]
        target: ClassQuiz,
        /// Record the new grades; the earlier ones are kept
        #[arg(long)]
        apply: bool,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Write the grades for a gradebook
    #[command(
        after_help = "Example:\n  asif class export cs101.db final --format canvas --out grades.csv"
    )]
    Export {
        #[command(flatten)]
        target: ClassQuiz,
        #[command(flatten)]
        options: ExportOptions,
    },
    /// Copy the class to a new file, even while it is being served
    #[command(after_help = "Example:\n  asif class backup cs101.db cs101-monday.db")]
    Backup {
        /// The class's file
        class: PathBuf,
        /// The file to make
        copy: PathBuf,
    },
}

#[derive(Args)]
pub struct Enrolment {
    /// The class's file
    class: PathBuf,
    /// A roster from Canvas, Moodle or a spreadsheet
    #[arg(long, value_name = "FILE")]
    roster: PathBuf,
    #[command(flatten)]
    columns: Columns,
}

#[derive(Args)]
pub struct ClassQuiz {
    /// The class's file
    class: PathBuf,
    /// The quiz's ID
    quiz: String,
}

#[derive(Args)]
pub struct LinkOptions {
    /// The class's file
    class: PathBuf,
    /// The address at which students reach the server
    #[arg(long, default_value = "http://127.0.0.1:2744")]
    url: String,
}

pub fn run(root: Option<&Path>, command: ClassCommand) -> Result<u8> {
    let open = |path: &Path| Class::open(path, root);
    match command {
        ClassCommand::Create { enrolment, title, quizzes } => {
            create(root, &enrolment, title, &quizzes)
        }
        ClassCommand::Enrol(enrolment) => {
            enrol(&Records::open(&enrolment.class)?, &enrolment.read()?)
        }
        ClassCommand::Assign { target, opens, closes, minutes, reopen } => {
            let times = Schedule { opens, closes, minutes };
            say(times::assign(&open(&target.class)?, &target.quiz, times, reopen)?)
        }
        ClassCommand::Links { site, out } => links(&site, out.as_deref()),
        ClassCommand::Reissue { site, student, .. } => {
            let records = Records::open(&site.class)?;
            let enrolled = student.map(|student| find(&records, &student)).transpose()?;
            let token = records.reissue(enrolled.as_ref().map(|enrolled| enrolled.key))?;
            say(site.link(if enrolled.is_some() { "s" } else { "i" }, &token))
        }
        ClassCommand::Extend(options) => return times::extend(&open(&options.class)?, &options),
        ClassCommand::Late(ClassQuiz { class, quiz }) => times::list_late(&open(&class)?, &quiz),
        ClassCommand::Accept {
            target: ClassQuiz { class, quiz },
            student,
            question,
            even_after_key,
        } => {
            return times::accept(
                &open(&class)?,
                &quiz,
                &student,
                question.as_deref(),
                even_after_key,
            );
        }
        ClassCommand::Serve { class, port, host } => serve(open(&class)?, host, port),
        ClassCommand::Release(ClassQuiz { class, quiz }) => {
            let class = open(&class)?;
            class.assignment(&quiz)?;
            class.records.release(&quiz)?;
            say("Students who have finished can now see their scores and the answers.")
        }
        ClassCommand::Regrade { target, apply, json } => {
            regrade(&open(&target.class)?, &target.quiz, apply, json)
        }
        ClassCommand::Export { target, options } => {
            return export(&open(&target.class)?, &target.quiz, &options);
        }
        ClassCommand::Backup { class, copy } => {
            Records::open(&class)?.back_up(&copy)?;
            say(format!("Wrote {}.", copy.display()))
        }
    }
    .map(|()| 0)
}

/// Everything is checked first and told last, so that neither a slip nor a closed pipe leaves a class
/// half made.
fn create(
    root: Option<&Path>,
    enrolment: &Enrolment,
    title: Option<String>,
    quizzes: &[String],
) -> Result<()> {
    let (path, roster) = (&enrolment.class, enrolment.read()?);
    let course = super::open_course(root)?;
    ensure!(!path.exists(), "cannot make {}: it exists", path.display());
    quizzes.iter().try_for_each(|quiz| course.quiz(quiz).map(drop))?;
    let title = title.unwrap_or(path.file_stem().unwrap_or_default().display().to_string());
    let root = root.map(Path::canonicalize).transpose()?;
    let folder = tempfile::tempdir()?;
    let draft = folder.path().join("class");
    Records::create(&draft, &title, root.as_deref())?.enrol(&roster)?;
    let class = Class::open(&draft, None)?;
    let assigned =
        quizzes.iter().map(|quiz| times::assign(&class, quiz, Schedule::default(), false));
    let reports = assigned.collect::<Result<Vec<_>>>()?;
    class.records.back_up(path)?;
    say(format!("Made {}, with {}.", path.display(), counted(roster.students.len(), "student")))?;
    reports.iter().try_for_each(say)
}

fn enrol(records: &Records, roster: &Roster) -> Result<()> {
    let before = records.enrolled_students()?;
    records.enrol(roster)?;
    let after = records.enrolled_students()?;
    for (verb, these, those) in [("joined", &after, &before), ("left", &before, &after)] {
        let keys: HashSet<_> = those.iter().map(|enrolled| enrolled.key).collect();
        let mut only_here = these.iter().filter(|enrolled| !keys.contains(&enrolled.key));
        only_here.try_for_each(|enrolled| say(format!("{verb}: {}", enrolled.student)))?;
    }
    say(format!("The class has {}.", counted(after.len(), "student")))
}

fn links(site: &LinkOptions, out: Option<&Path>) -> Result<()> {
    let rows = Records::open(&site.class)?.enrolled_students()?.into_iter().map(
        |EnrolledStudent { student, token, .. }| {
            vec![student.name, student.id, student.login, student.email, site.link("s", &token)]
        },
    );
    let header = ["Name", "ID", "Login", "Email", "Link"].map(String::from).to_vec();
    emit(&spreadsheet([header].into_iter().chain(rows))?, out)
}

/// While a student's clock is running, nothing may delay the saving of answers. The quizzes are then
/// vetted beside the server, and trouble is only reported.
fn serve(class: Class, host: IpAddr, port: u16) -> Result<()> {
    let prepare = |class: &Class| {
        for (quiz, drift) in &class.prepare()? {
            times::report_drift(quiz, drift);
        }
        anyhow::Ok(())
    };
    let is_urgent = class.is_in_session()?;
    if !is_urgent {
        prepare(&class)?;
    }
    let listener = TcpListener::bind((host, port))
        .with_context(|| format!("cannot listen on port {port} of {host}"))?;
    if !host.is_loopback() {
        complain(format!(
            "{NOTICE}note:{NOTICE:#} without a TLS proxy, links cross the network in the clear"
        ));
    }
    let (address, secret) = (listener.local_addr()?, class.records.about()?.secret);
    say(format!(
        "The instructor's page is at http://{address}/i/{secret} until you press Ctrl-C."
    ))?;
    class::serve(class, listener, move |class| {
        if is_urgent && let Err(error) = prepare(class) {
            complain(format!("error: {error:#}"));
        }
    })
}

fn regrade(class: &Class, quiz: &str, apply: bool, json: bool) -> Result<()> {
    times::report_new_terms(&class.assignment(quiz)?, &class.proposed(quiz)?);
    let (grades, changes) = class.regrade(quiz, apply, &progress_bar())?;
    report_problems(&grades);
    let grading = class.assignment(quiz)?.grading;
    if json {
        let grading = apply.then_some(grading);
        return print_json(
            &json!({ "quiz": quiz, "grading": grading, "grades": grades, "changes": changes }),
        );
    }
    print_changes(&mut anstream::stdout(), &changes)?;
    if apply {
        say(format!("This is grading {grading}."))
    } else {
        say("Nothing was recorded; --apply does that.")
    }
}

fn export(class: &Class, quiz: &str, options: &ExportOptions) -> Result<u8> {
    let assignment = class.assignment(quiz)?;
    let grades = match options.pick(assignment.grading)? {
        latest if latest == assignment.grading => {
            class.marked_grades(&assignment, &progress_bar())?
        }
        earlier => class.grades(&assignment, Some(earlier))?,
    };
    report_problems(&grades);
    for seat in class.seats(&assignment)? {
        if !class.undecided(&assignment, &seat)?.is_empty() {
            let student = seat.enrolled.student;
            complain(format!("note: {student} has late answers, which `asif class late` lists"));
        }
    }
    options.write(quiz, &assignment.quiz().title, grades)
}

fn report_problems(grades: &[Grade]) {
    for grade in grades {
        let student = &grade.student;
        grade
            .problems()
            .for_each(|it| complain(format!("{NOTICE}problem:{NOTICE:#} {student}: {it}")));
    }
}

pub fn find(records: &Records, identifier: &str) -> Result<EnrolledStudent> {
    let mut enrolled_students = records.enrolled_students()?;
    let roster = Roster {
        students: enrolled_students.iter().map(|enrolled| enrolled.student.clone()).collect(),
    };
    let student = roster.find(identifier)?;
    enrolled_students.retain(|enrolled| enrolled.student == *student);
    Ok(enrolled_students.remove(0))
}

pub fn say(line: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(anstream::stdout(), "{line}")?)
}

impl Enrolment {
    fn read(&self) -> Result<Roster> {
        Roster::read(&self.roster, &self.columns.named)
    }
}

impl LinkOptions {
    fn link(&self, role: &str, token: &str) -> String {
        format!("{}/{role}/{token}", self.url.trim_end_matches('/'))
    }
}
