//! What concerns the whole class: its roster, staff, book and gradebook, and giving out or redoing grades.

use super::assigning::{category_name, chapter_named};
use super::{Desk, Receipt, one_line};
use crate::class::Assigned;
use crate::class::rulings::Award;
use crate::class::settings::Category;
use crate::class::staff::{Role, Staff};
use crate::quiz::{Grade, GradeChange, now};
use crate::roster::{Roster, Student};
use anyhow::{Context, Result, ensure};
use course::text::{counted, excerpt, suggest};
use indicatif::ProgressBar;
use std::collections::HashMap;

const MOST_SLIP_DAYS: u32 = 366;

/// What a regrading did, or would do.
pub struct Regrading {
    pub grades: Vec<Grade>,
    pub changes: Vec<GradeChange>,
    pub notes: Vec<String>,
}

impl Desk<'_> {
    pub fn enrol(&self, roster: &Roster) -> Result<Receipt> {
        let (records, mut receipt) = (&self.class.records, Receipt::default());
        let mut before: HashMap<_, _> =
            records.enrolled_students()?.into_iter().map(|it| (it.key, it)).collect();
        records.enrol(roster)?;
        let (after, mut moved) = (records.enrolled_students()?, Vec::new());
        for enrolled in &after {
            match before.remove(&enrolled.key) {
                None => receipt.lines.push(format!("joined: {}", enrolled.student)),
                Some(was) if was.student.section != enrolled.student.section => {
                    moved.push((was, enrolled))
                }
                Some(_) => {}
            }
        }
        let mut left: Vec<_> = before.into_values().collect();
        left.sort_by_key(|it| it.key);
        receipt.lines.extend(left.iter().map(|it| format!("left: {}", it.student)));
        let assigned = if moved.is_empty() { Vec::new() } else { self.class.all_assigned()? };
        for (was, is) in moved {
            receipt.lines.push(format!(
                "moved: {}, to section “{}”",
                is.student,
                excerpt(&is.student.section)
            ));
            let lost = assigned.iter().filter(|it| it.includes(&was) && !it.includes(is));
            receipt
                .lines
                .extend(lost.map(|it| format!("  That section does not have `{}`.", it.id())));
        }
        receipt.lines.push(format!("The class has {}.", counted(after.len(), "student")));
        Ok(receipt)
    }

    /// Gives the token of their link. Somebody of that name keeps theirs, and gets the new role.
    pub fn appoint(
        &self,
        name: &str,
        is_instructor: bool,
        sections: &[String],
    ) -> Result<(Staff, String)> {
        self.as_instructor()?;
        ensure!(!is_instructor || sections.is_empty(), "an instructor is not limited to sections");
        let role = if is_instructor {
            Role::Instructor
        } else {
            Role::Assistant { sections: self.known_sections(sections)? }
        };
        let staff = Staff { name: one_line("a name", name)?, role };
        ensure!(!staff.name.is_empty(), "give their name, for the log");
        let token = self.class.records.appoint(&staff, self.member(&staff.name)?.map(|it| it.1))?;
        self.note("", None, format!("Made {} {}.", staff.name, staff.post()))?;
        Ok((staff, token))
    }

    pub fn revoke(&self, name: &str) -> Result<Receipt> {
        self.as_instructor()?;
        let (staff, token) = self.member(name)?.with_context(|| {
            let names =
                self.class.records.staff().unwrap_or_default().into_iter().map(|it| it.0.name);
            format!("nobody on the staff is called `{}`{}", excerpt(name), suggest(name, names))
        })?;
        self.class.records.revoke(&token)?;
        self.noted("", format!("The link of {} no longer works.", staff.name))
    }

    fn member(&self, name: &str) -> Result<Option<(Staff, String)>> {
        let mut staff = self.class.records.staff()?.into_iter();
        Ok(staff.find(|(it, _)| it.name.to_lowercase() == name.trim().to_lowercase()))
    }

    /// Gives the token of a stand-in for a student of the section, whose work counts for nothing.
    pub fn preview(&self, section: Option<&str>) -> Result<String> {
        self.as_instructor()?;
        let section = self
            .known_sections(&Vec::from_iter(section.map(String::from)))?
            .pop()
            .unwrap_or_default();
        self.class
            .records
            .new_preview(&Student { section, ..Student::named("preview", Some("A stand-in")) })
    }

    /// Closes some chapters, and then opens some. A name may be `all`.
    pub fn open_chapters(&self, close: &[String], open: &[String]) -> Result<Receipt> {
        self.as_instructor()?;
        let book = self.class.book()?;
        let folders = |names: &[String]| -> Result<Vec<String>> {
            if names.iter().any(|name| name.eq_ignore_ascii_case("all")) {
                return Ok(book
                    .course
                    .chapters()
                    .map(|(_, exercises)| exercises[0].chapter.clone())
                    .collect());
            }
            names.iter().map(|name| chapter_named(&book.course, name)).collect()
        };
        let (close, open) = (folders(close)?, folders(open)?);
        // Of the two lists, the shorter is the exception.
        let opens_last = open.len() <= close.len();
        self.class.records.change_settings(|settings| {
            settings.closed_chapters.extend(close.iter().cloned());
            settings
                .closed_chapters
                .retain(|it| !open.contains(it) || !opens_last && close.contains(it));
            Ok(())
        })?;
        let chapters = self.chapters()?;
        let count = chapters.iter().filter(|it| it.is_open).count();
        self.noted(
            "",
            format!("The book has {count} of {} open.", counted(chapters.len(), "chapter")),
        )
    }

    pub fn chapters(&self) -> Result<Vec<Chapter>> {
        let (book, chosen) =
            (self.class.book()?, self.class.records.about()?.settings.closed_chapters);
        let closed = self.class.closed_chapters(&self.class.homework()?, now())?;
        let chapter = |(title, exercises): (String, &[course::content::Exercise])| {
            let folder = exercises[0].chapter.clone();
            Chapter {
                title,
                is_open: !closed.contains(&folder),
                is_chosen: !chosen.contains(&folder),
                folder,
            }
        };
        Ok(book.course.chapters().map(chapter).collect())
    }

    /// Sets those of a category's terms that are given.
    pub fn weigh(&self, name: &str, weight: Option<f64>, drop: Option<usize>) -> Result<Receipt> {
        self.as_instructor()?;
        let name = category_name(name)?;
        self.class.records.change_settings(|settings| {
            if settings.categories.iter().all(|it| it.name != name) {
                settings.categories.push(Category { name: name.clone(), ..Category::default() });
            }
            for category in settings.categories.iter_mut().filter(|it| it.name == name) {
                category.weight = weight.or(category.weight).filter(|&weight| weight > 0.0);
                category.drop = drop.unwrap_or(category.drop);
            }
            settings.categories.retain(|it| it.weight.is_some() || it.drop > 0);
            Ok(())
        })?;
        self.noted("", self.policy()?)
    }

    pub fn allow_slip_days(&self, days: u32) -> Result<Receipt> {
        self.as_instructor()?;
        ensure!(days <= MOST_SLIP_DAYS, "give up to {MOST_SLIP_DAYS} slip days");
        self.class.records.change_settings(|settings| {
            settings.slip_days = days;
            Ok(())
        })?;
        let mut receipt =
            self.noted("", format!("Each student has {}.", counted(days, "slip day")))?;
        if days > 0 && self.class.records.homework()?.iter().any(|it| it.late.is_none()) {
            receipt
                .notes
                .push("slip days are of use only on homework that has a late window".into());
        }
        Ok(receipt)
    }

    /// How the total is worked out.
    pub fn policy(&self) -> Result<Receipt> {
        let (term, mut receipt) = (self.class.term(now())?, Receipt::default());
        let sum: f64 = term.categories.iter().filter_map(|it| it.weight).sum();
        for Category { name, weight, drop } in &term.categories {
            let count = term.assigned.iter().filter(|it| it.category() == name).count();
            let weight = match weight {
                Some(weight) => format!("{}% of the total", (weight / sum * 1000.0).round() / 10.0),
                None if term.is_weighted() => "no weight, so it adds nothing to the total".into(),
                None => "counted by its points".into(),
            };
            let drop = if *drop > 0 {
                format!(", without the {}", counted(drop, "lowest score"))
            } else {
                String::new()
            };
            receipt
                .lines
                .push(format!("{name}: {}, {weight}{drop}.", counted(count, "assignment")));
        }
        if term.slip_days > 0 {
            receipt
                .lines
                .push(format!("Each student has {}.", counted(term.slip_days, "slip day")));
        }
        Ok(receipt)
    }

    pub fn release(&self, id: &str, only_scores: bool) -> Result<Receipt> {
        self.as_instructor()?;
        let records = &self.class.records;
        let line = match self.class.assigned(id)? {
            Assigned::Homework(_) if only_scores => {
                return Ok("Students always see their scores on homework.".to_owned().into());
            }
            Assigned::Homework(mut homework) => {
                homework.terms.is_released = true;
                records.set_homework(&homework.terms, None, &[])?;
                "Students can now ask for the answers, but for those whose own date is still to come."
            }
            Assigned::Quiz(_) if only_scores => {
                let mut terms = self.class.terms(id)?;
                terms.policy.are_scores_released = true;
                records.assign(id, &terms, None)?;
                "Students who have finished can now see their scores. The answers come no sooner than they would have."
            }
            Assigned::Quiz(_) => {
                records.release(id)?;
                "Students who have finished can now see their scores and the answers."
            }
        };
        self.noted(id, line.to_owned())
    }

    pub fn regrade(&self, id: &str, apply: bool, progress: &ProgressBar) -> Result<Regrading> {
        self.as_instructor()?;
        let mut notes = Vec::new();
        let assigned = self.class.assigned(id)?;
        let (grades, changes) = match &assigned {
            Assigned::Homework(homework) => {
                self.class.regrade_homework(homework, apply, progress)?
            }
            Assigned::Quiz(kept) => {
                let proposed = self.class.proposed(id)?;
                let [was, is] = [kept, &proposed].map(|it| it.described().join(" "));
                if was != is {
                    notes.push(format!(
                        "the quiz's file also changes its times. Before: {was} After: {is}"
                    ));
                }
                if kept.quiz().feedback != proposed.quiz().feedback {
                    notes.push("the quiz's file also changes `feedback`, and so when students see the answers".into());
                }
                self.class.regrade(id, apply, progress)?
            }
        };
        let possible = grades.first().map_or(assigned.possible(), |it| it.possible);
        for enrolled in self.students()?.iter().filter(|_| possible != assigned.possible()) {
            if let Some(Award::Points(points)) = assigned.rulings().on(enrolled.key).award() {
                let (student, was) = (&enrolled.student, assigned.possible());
                notes.push(format!("the score that staff set for {student} goes from {points}/{was} to {points}/{possible}"));
            }
        }
        if apply {
            self.note(
                id,
                None,
                format!("Regraded, which changed {}.", counted(changes.len(), "grade")),
            )?;
        }
        Ok(Regrading { grades, changes, notes })
    }
}

pub struct Chapter {
    pub folder: String,
    pub title: String,
    pub is_open: bool,
    /// Whether it would be open even if it were not homework.
    pub is_chosen: bool,
}
