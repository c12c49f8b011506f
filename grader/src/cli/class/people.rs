//! Making a class, and handing out its links.

use super::arguments::{Enrolment, LinkOptions};
use super::{desk, note, say, tell};
use crate::class::desk::{Desk, Order, Subject};
use crate::class::{Class, EnrolledStudent, Records};
use crate::cli::quiz::emit;
use crate::gradebook::spreadsheet;
use crate::roster::Roster;
use anyhow::{Context, Result, ensure};
use course::text::counted;
use std::path::Path;

/// Everything is checked first and told last, so that neither a slip nor a closed pipe leaves a class
/// half made.
pub fn create(
    root: Option<&Path>,
    enrolment: &Enrolment,
    title: Option<String>,
    quizzes: &[String],
) -> Result<u8> {
    let (path, roster) = (&enrolment.class, enrolment.read()?);
    let course = crate::cli::open_course(root)?;
    ensure!(!path.exists(), "cannot make {}: it exists", path.display());
    quizzes.iter().try_for_each(|quiz| course.quiz(quiz).map(drop))?;
    let title = title.unwrap_or(path.file_stem().unwrap_or_default().display().to_string());
    let root = root.map(Path::canonicalize).transpose()?;
    let folder = tempfile::tempdir()?;
    let draft = folder.path().join("class");
    let records = Records::create(&draft, &title, root.as_deref())?;
    records.enrol(&roster)?;
    records.replace_book(&course.files)?;
    let class = Class::open(&draft, None)?;
    let assigned = quizzes
        .iter()
        .map(|quiz| desk(&class)?.assign(&Subject::Named(quiz.clone()), Order::default()));
    let receipts = assigned.collect::<Result<Vec<_>>>()?;
    class.records.back_up(path)?;
    say(format!("Made {}, with {}.", path.display(), counted(roster.students.len(), "student")))?;
    receipts.into_iter().try_fold(0, |_, receipt| tell(receipt))
}

pub fn links(site: &LinkOptions, out: Option<&Path>) -> Result<u8> {
    let rows = Records::open(&site.class)?.enrolled_students()?.into_iter().map(
        |EnrolledStudent { student, token, .. }| {
            vec![student.name, student.id, student.login, student.email, site.link("s", &token)]
        },
    );
    let header = ["Name", "ID", "Login", "Email", "Link"].map(String::from).to_vec();
    emit(&spreadsheet([header].into_iter().chain(rows))?, out).map(|()| 0)
}

/// Without a `student`, the instructor's.
pub fn reissue(desk: &Desk, site: &LinkOptions, student: Option<&str>) -> Result<u8> {
    let key = student.map(|student| desk.student(student)).transpose()?.map(|it| it.key);
    let token = desk.class.records.reissue(key)?;
    desk.note(
        "",
        key,
        if key.is_some() { "replaced their link" } else { "Replaced the instructor's link." }
            .into(),
    )?;
    say(site.link(if key.is_some() { "s" } else { "i" }, &token))
}

pub fn staff(site: &LinkOptions) -> Result<u8> {
    let records = Records::open(&site.class)?;
    say(format!("Instructor: {}", site.link("i", &records.about()?.secret)))?;
    for (staff, token) in records.staff()? {
        say(format!("{}, {}: {}", staff.name, staff.post(), site.link("i", &token)))?;
    }
    Ok(0)
}

impl Enrolment {
    pub fn read(&self) -> Result<Roster> {
        let mut roster = Roster::read(&self.roster, &self.columns.named)?;
        if let Some(path) = &self.emails {
            let second = Roster::read(path, &self.emails_column)?;
            let lacking = roster
                .take_emails(&second)
                .with_context(|| format!("cannot use {}", path.display()))?;
            for student in lacking {
                note(&format!("{} has no email address for {student}", path.display()));
            }
        }
        Ok(roster)
    }
}
