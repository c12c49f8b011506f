//! The commands under `asif class`, and their options.

use super::times::ExtendOptions;
use crate::class::Penalty;
use crate::class::desk::typed::{self, Attempts, due_date, moment};
use crate::cli::quiz::{Columns, ExportOptions};
use crate::roster::NamedColumn;
use clap::{ArgGroup, Args, Subcommand};
use jiff::Timestamp;
use std::net::IpAddr;
use std::path::PathBuf;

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
    /// Set a quiz or homework, or change its terms
    #[command(
        after_help = "A TIME is `now`, or a date and a time, in this machine's zone unless it has an offset or ends in a zone such as [America/Chicago].\n\n\
                            Examples:\n  asif class assign cs101.db final --closes '2027-03-02 11:00' --minutes 90\n  \
                            asif class assign cs101.db --chapter 7 --due 2027-03-09 --late 2d --penalty 10%/day"
    )]
    Assign(AssignOptions),
    /// Take an assignment back; the students' work is kept
    #[command(after_help = "Example:\n  asif class unassign cs101.db warm-up")]
    Unassign {
        #[command(flatten)]
        target: ClassQuiz,
        /// Only from this section; may be repeated
        #[arg(long = "section", value_name = "SECTION")]
        sections: Vec<String>,
    },
    /// List the book's chapters, or open and close them
    #[command(after_help = "Example:\n  asif class book cs101.db --close all --open 1 --open 2")]
    Book {
        /// The class's file
        class: PathBuf,
        /// A chapter's folder or number, or `all`; may be repeated
        #[arg(long, value_name = "CHAPTER", value_delimiter = ',')]
        open: Vec<String>,
        /// The same
        #[arg(long, value_name = "CHAPTER", value_delimiter = ',')]
        close: Vec<String>,
    },
    /// List the staff, or give or revoke a link
    #[command(
        after_help = "Example:\n  asif class staff cs101.db --add 'Lab assistant' --section B"
    )]
    Staff {
        #[command(flatten)]
        site: LinkOptions,
        /// Give somebody a link, or change what theirs allows
        #[arg(long, value_name = "NAME", conflicts_with = "revoke")]
        add: Option<String>,
        /// Limit them to this section; may be repeated
        #[arg(long = "section", value_name = "SECTION", requires = "add")]
        sections: Vec<String>,
        /// Let them do all that you can
        #[arg(long, requires = "add", conflicts_with = "sections")]
        instructor: bool,
        /// Stop somebody's link from working
        #[arg(long, value_name = "NAME")]
        revoke: Option<String>,
    },
    /// Print the link of a new stand-in, to try the class as a student
    #[command(after_help = "Example:\n  asif class preview cs101.db --section B")]
    Preview {
        #[command(flatten)]
        site: LinkOptions,
        /// The section that they are in
        #[arg(long)]
        section: Option<String>,
    },
    /// Show what a student's home page shows them
    #[command(after_help = "Example:\n  asif class view cs101.db 00123")]
    View {
        /// The class's file
        class: PathBuf,
        /// The student's ID, login or email address
        student: String,
    },
    /// Set a student's score by hand
    #[command(
        after_help = "Example:\n  asif class override cs101.db final 00123 21.5 --reason 'oral exam'"
    )]
    Override {
        #[command(flatten)]
        work: StudentWork,
        /// Their score
        #[arg(value_parser = typed::amount)]
        points: f64,
        /// Allow more than the assignment is worth
        #[arg(long)]
        extra_credit: bool,
        /// Why, for the log
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// Leave an assignment out of a student's total
    #[command(
        after_help = "Example:\n  asif class excuse cs101.db warm-up 00123 --reason 'joined late'"
    )]
    Excuse {
        #[command(flatten)]
        work: StudentWork,
        /// Why, for the log
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// Take back a hand-in
    #[command(
        after_help = "Example:\n  asif class reopen cs101.db final 00123 --reason 'handed in by accident'"
    )]
    Reopen {
        #[command(flatten)]
        work: StudentWork,
        /// Give them at least this long from now, such as 30m
        #[arg(long = "for", value_name = "SPAN", value_parser = typed::time_limit)]
        minutes: Option<u32>,
        /// Why, for the log
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        reason: String,
    },
    /// Grant a student a fresh attempt, on a new variant
    #[command(
        after_help = "Example:\n  asif class fresh cs101.db final 00123 --due 2027-03-09 --reason 'power cut'"
    )]
    Fresh {
        #[command(flatten)]
        work: StudentWork,
        /// A later date, if theirs is too soon
        #[arg(long, value_name = "TIME", value_parser = due_date)]
        due: Option<Timestamp>,
        /// Of homework, only this exercise; may be repeated
        #[arg(long = "exercise", value_name = "EXERCISE")]
        exercises: Vec<String>,
        /// Why, for the log
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// List what staff have changed: who, when and why
    #[command(after_help = "Example:\n  asif class log cs101.db")]
    Log {
        /// The class's file
        class: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Undo a ruling, by its number in the log
    #[command(after_help = "Example:\n  asif class undo cs101.db 12")]
    Undo {
        /// The class's file
        class: PathBuf,
        /// The ruling's number
        number: i64,
        /// Why, for the log
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        reason: String,
    },
    /// Show how the total is worked out, or change that
    #[command(
        after_help = "Example:\n  asif class gradebook cs101.db --category homework --weight 40 --drop 1"
    )]
    Gradebook {
        /// The class's file
        class: PathBuf,
        /// The category to change: `homework`, `quizzes`, or one of your own
        #[arg(long, value_name = "NAME")]
        category: Option<String>,
        /// Its weight in the total
        #[arg(long, value_parser = typed::weight, requires = "category")]
        weight: Option<f64>,
        /// How many of each student's lowest scores in it do not count
        #[arg(long, value_name = "N", requires = "category")]
        drop: Option<usize>,
        /// How many days of lateness each student has free, for the whole term
        #[arg(long, value_name = "N")]
        slip_days: Option<u32>,
    },
    /// List the students who are behind
    #[command(after_help = "Example:\n  asif class behind cs101.db")]
    Behind {
        /// The class's file
        class: PathBuf,
    },
    /// List each chapter's commonest misconceptions
    #[command(after_help = "Example:\n  asif class misconceptions cs101.db")]
    Misconceptions {
        /// The class's file
        class: PathBuf,
    },
    /// Show code that is suspiciously alike, side by side
    #[command(after_help = "Example:\n  asif class alike cs101.db 15-first-passes")]
    Alike(ClassQuiz),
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
    Release {
        #[command(flatten)]
        target: ClassQuiz,
        /// Only the scores, without the answers
        #[arg(long)]
        scores: bool,
    },
    /// Show whose grade the course as it is now would change, and why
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
        /// The class's file
        class: PathBuf,
        /// The ID of the quiz or the homework
        #[arg(required_unless_present = "all")]
        quiz: Option<String>,
        /// Every assignment, and the total
        #[arg(long, conflicts_with_all = ["quiz", "grading", "out_of"])]
        all: bool,
        /// Only the students of this section; may be repeated
        #[arg(long = "section", value_name = "SECTION", conflicts_with = "grading")]
        sections: Vec<String>,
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
    pub class: PathBuf,
    /// A roster from Canvas, Moodle or a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub roster: PathBuf,
    #[command(flatten)]
    pub columns: Columns,
    /// A second file, with an ID or a login and the email address of each student
    #[arg(long, value_name = "FILE")]
    pub emails: Option<PathBuf>,
    /// As --column, for that file
    #[arg(long, value_name = "FIELD=HEADING", requires = "emails")]
    pub emails_column: Vec<NamedColumn>,
}

#[derive(Args)]
#[command(group(ArgGroup::new("subject").required(true).args(["quiz", "chapter"])))]
pub struct AssignOptions {
    /// The class's file
    pub class: PathBuf,
    /// The ID of a quiz, of anything that is assigned already, or for homework of --exercise
    pub quiz: Option<String>,
    /// Set a chapter as homework, by its folder or its number
    #[arg(long, conflicts_with_all = ["exercises", "homework"])]
    pub chapter: Option<String>,
    /// Set this exercise, or EXERCISE/QUESTION, as homework, or add it to some; may be repeated
    #[arg(long = "exercise", value_name = "EXERCISE", requires = "quiz", value_delimiter = ',')]
    pub exercises: Vec<String>,
    /// Set the quiz's questions as homework
    #[arg(long, requires = "quiz", conflicts_with = "exercises")]
    pub homework: bool,
    /// Give it, at these times, to this section and not to the whole class; may be repeated
    #[arg(long = "section", value_name = "SECTION")]
    pub sections: Vec<String>,
    /// Give the whole class what only some sections have
    #[arg(long, conflicts_with = "sections")]
    pub everybody: bool,
    /// When students may start
    #[arg(long, value_name = "TIME", value_parser = moment)]
    pub opens: Option<Timestamp>,
    /// Its category in the gradebook [default: homework, or quizzes]
    #[arg(long, value_name = "NAME")]
    pub category: Option<String>,
    /// When it ends for everybody without extra time
    #[arg(long, value_name = "TIME", value_parser = moment, help_heading = "For a quiz")]
    pub closes: Option<Timestamp>,
    /// The time limit
    #[arg(long, value_name = "N", value_parser = typed::time_limit, help_heading = "For a quiz")]
    pub minutes: Option<u32>,
    /// Whether a student has the book while their clock runs [default: closed]
    #[arg(long, value_parser = ["open", "closed"], help_heading = "For a quiz")]
    pub book: Option<String>,
    /// Let students who ran out of time and were shown the key change their answers
    #[arg(long, help_heading = "For a quiz")]
    pub reopen: bool,
    /// When it is due; a date alone means the end of that day
    #[arg(long, value_name = "TIME", value_parser = due_date, help_heading = "For homework")]
    pub due: Option<Timestamp>,
    /// How many each question takes [default: unlimited]
    #[arg(long, value_name = "N", value_parser = typed::attempts, help_heading = "For homework")]
    pub attempts: Option<Attempts>,
    /// How long after that answers still count, such as 2d; 0d for not at all
    #[arg(long, value_name = "SPAN", value_parser = typed::span, help_heading = "For homework")]
    pub late: Option<u32>,
    /// What a late answer loses unless slip days cover it, such as 20% or 10%/day
    #[arg(long, value_name = "SHARE", value_parser = typed::penalty, help_heading = "For homework")]
    pub penalty: Option<Penalty>,
    /// Take out this exercise, or EXERCISE/QUESTION; may be repeated
    #[arg(long, value_name = "EXERCISE", help_heading = "For homework")]
    pub drop: Vec<String>,
    /// What students see it called
    #[arg(long, help_heading = "For homework")]
    pub title: Option<String>,
}

#[derive(Args)]
pub struct ClassQuiz {
    /// The class's file
    pub class: PathBuf,
    /// The ID of the quiz or the homework
    pub quiz: String,
}

#[derive(Args)]
pub struct StudentWork {
    #[command(flatten)]
    pub target: ClassQuiz,
    /// The student's ID, login or email address
    pub student: String,
}

#[derive(Args)]
pub struct LinkOptions {
    /// The class's file
    pub class: PathBuf,
    /// The address at which students reach the server
    #[arg(long, default_value = "http://127.0.0.1:2744")]
    url: String,
}

impl LinkOptions {
    pub fn link(&self, role: &str, token: &str) -> String {
        format!("{}/{role}/{token}", self.url.trim_end_matches('/'))
    }
}
