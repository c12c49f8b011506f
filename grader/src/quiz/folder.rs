//! Grading a folder of submissions. No file is trusted for more than a name and some answers, and no
//! file's trouble keeps the others from being graded.

use super::{Clock, Deal, Grade, Ledger, Marker, Paper, Pending, Sheet};
use crate::disk;
use crate::parallel::in_parallel;
use crate::roster::{Register, Roster, Student};
use anyhow::{Context, Result, ensure};
use course::content::{Course, Quiz};
use course::text::{self, counted, excerpt};
use indicatif::ProgressBar;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub struct FolderGrader<'a> {
    pub course: &'a Course,
    pub quiz: &'a Quiz,
    pub roster: Option<&'a Roster>,
    /// The earlier gradings, which know what each student was asked, and the file that holds them.
    pub ledger: (&'a Ledger, &'a Path),
}

#[derive(Serialize)]
pub struct Problem {
    pub file: String,
    pub message: String,
    /// Whether the file could not be put down to any student.
    #[serde(skip)]
    pub is_unread: bool,
}

struct Submission {
    path: PathBuf,
    student: Student,
    sheet: Sheet,
}

impl Problem {
    fn new(path: &Path, message: String) -> Problem {
        Problem { file: path.display().to_string(), message, is_unread: false }
    }
}

impl FolderGrader<'_> {
    /// A grade for everybody on the roster, in its order, or else for everybody who submitted.
    pub fn grade(
        &self,
        folder: &Path,
        progress: &ProgressBar,
    ) -> Result<(Vec<Grade>, Vec<Problem>)> {
        let mut problems = Vec::new();
        let (submissions, mut unmarked) = self.collect(folder, &mut problems)?;
        progress.set_length(submissions.len() as u64);
        let marker = Marker::default();
        let gradings = self.ledger.0.gradings.iter().rev();
        let earlier: Vec<_> =
            gradings.flat_map(|it| &it.grades).filter(|it| !it.marks.is_empty()).collect();
        let register = Register::new(earlier.iter().map(|grade| &grade.student));
        let results = in_parallel(&submissions, |submission| {
            let latest =
                register.places_of(&submission.student).first().map(|&place| earlier[place]);
            let result = self.mark(&marker, submission, latest);
            progress.inc(1);
            result
        });
        let mut grades = Vec::new();
        for (Submission { path, student, .. }, result) in submissions.iter().zip(results) {
            match result {
                Ok((grade, remarks)) => {
                    problems.extend(remarks.into_iter().map(|it| Problem::new(path, it)));
                    grades.push(grade);
                }
                Err(error) => {
                    problems.push(Problem::new(path, format!("not graded: {error:#}")));
                    unmarked.push(student.clone());
                }
            }
        }
        let total = self.quiz.total();
        grades.extend(unmarked.into_iter().map(|it| Grade::awaited(it, total, Pending::Unmarked)));
        let Some(roster) = self.roster else { return Ok((grades, problems)) };
        let mut by_id: HashMap<_, _> =
            grades.into_iter().map(|it| (it.student.id.clone(), it)).collect();
        let of = |student: &Student| {
            by_id.remove(&student.id).unwrap_or_else(|| Grade::absent(student.clone(), total))
        };
        Ok((roster.students.iter().map(of).collect(), problems))
    }

    /// One submission for each student, and the students whose several submissions disagree.
    fn collect(
        &self,
        folder: &Path,
        problems: &mut Vec<Problem>,
    ) -> Result<(Vec<Submission>, Vec<Student>)> {
        let mut by_student: BTreeMap<String, Vec<Submission>> = BTreeMap::new();
        let register = Register::new(self.roster.iter().flat_map(|it| &it.students));
        let ledger = self.ledger.1.canonicalize().ok();
        for path in files(folder)?.into_iter().filter(|path| path.canonicalize().ok() != ledger) {
            match self.read(&path, &register) {
                Ok(it) => by_student.entry(it.student.id.to_lowercase()).or_default().push(it),
                Err(error) => {
                    let problem = Problem::new(&path, format!("not graded: {error:#}"));
                    problems.push(Problem { is_unread: true, ..problem });
                }
            }
        }
        let (mut submissions, mut disputed) = (Vec::new(), Vec::new());
        for mut own in by_student.into_values() {
            let first = own.remove(0);
            let agree = own.iter().all(|other| other.sheet.answers == first.sheet.answers);
            let (original, student) = (first.path.display(), &first.student);
            let message = if agree {
                format!("a duplicate of {original}, which is graded in its place")
            } else {
                format!(
                    "not graded, and nor is {original}: they are both from {student}, with \
                 different answers; remove one"
                )
            };
            problems.extend(own.iter().map(|other| Problem::new(&other.path, message.clone())));
            if agree { submissions.push(first) } else { disputed.push(first.student) }
        }
        Ok((submissions, disputed))
    }

    fn read(&self, path: &Path, register: &Register) -> Result<Submission> {
        let sheet = read_sheet(path, self.quiz)?;
        let student = match self.roster {
            Some(roster) => roster.students[register.find(&sheet.student)?].clone(),
            None => Student::named(&sheet.student, sheet.name.as_deref()),
        };
        Ok(Submission { path: path.to_owned(), student, sheet })
    }

    fn mark(
        &self,
        marker: &Marker,
        submission: &Submission,
        earlier: Option<&Grade>,
    ) -> Result<(Grade, Vec<String>)> {
        let Submission { student, sheet, .. } = submission;
        let fresh = Deal::default();
        let dealt = earlier.map(|grade| &grade.dealt).filter(|dealt| agrees(sheet, dealt));
        let paper = Paper::new(self.course, self.quiz, &sheet.student, dealt.unwrap_or(&fresh))?;
        check_deal(&paper, sheet)?;
        let grade = marker.grade(&paper, sheet, student.clone());
        let remarks = grade.problems().chain(timing(self.quiz, sheet)).collect();
        Ok((grade, remarks))
    }
}

/// The files under `folder`, less those that archivers and editors leave.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    ensure!(folder.exists(), "there is no folder {}", folder.display());
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "__MACOSX")
    });
    let paths = entries.map(|entry| entry.map(|entry| entry.into_path()));
    Ok(paths.collect::<Result<Vec<_>, _>>()?.into_iter().filter(|path| path.is_file()).collect())
}

pub fn read_sheet(path: &Path, quiz: &Quiz) -> Result<Sheet> {
    let sheet = Sheet::parse(&text::decode(&disk::read(path)?))?;
    ensure!(sheet.quiz == quiz.id, "it is for the quiz `{}`", excerpt(&sheet.quiz));
    Ok(sheet)
}

/// Whether the sheet was given the same values as `dealt` for the questions that both have.
fn agrees(sheet: &Sheet, dealt: &Deal) -> bool {
    dealt.0.iter().all(|(name, draw)| {
        sheet.dealt.0.get(name).is_none_or(|own| draw.clone().keeping(Some(own)) == *draw)
    })
}

/// Refuses a sheet that answers another paper: it was somebody else's, or the quiz has changed.
pub fn check_deal(paper: &Paper, sheet: &Sheet) -> Result<()> {
    let dealt = paper.deal();
    let mut offered = paper.quiz.questions();
    let has_other_question =
        offered.any(|name| sheet.dealt.0.contains_key(name) && !dealt.0.contains_key(name));
    (agrees(sheet, &dealt) && !has_other_question).then_some(()).with_context(|| {
        format!(
            "its questions are not those that `{}` draws. Either it was another student's, or a \
             pool or a list of parameters has changed since it was taken; then grade once with the \
             quiz as it was, and regrade",
            excerpt(&sheet.student)
        )
    })
}

/// The times are the student's own word, so they are reported and change no grade.
fn timing(quiz: &Quiz, sheet: &Sheet) -> impl Iterator<Item = String> {
    let clock = Clock::new(quiz.schedule, sheet.extra_minutes);
    let last = sheet.answers.values().flatten().map(|answer| answer.at).max();
    let is_late = last.zip(clock.deadline(sheet)).is_some_and(|(last, deadline)| last > deadline);
    let extra = counted(sheet.extra_minutes, "extra minute");
    let extra = (sheet.extra_minutes > 0).then(|| format!("graded, but it claims {extra}"));
    extra
        .into_iter()
        .chain(is_late.then(|| "graded, but an answer is dated after its deadline".into()))
}
