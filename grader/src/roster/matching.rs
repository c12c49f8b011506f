//! Finding a student on a roster, and knowing those of one roster again on another.

use super::{Roster, Student, without_zeros};
use anyhow::{Result, bail, ensure};
use course::text::excerpt;
use std::collections::{BTreeSet, HashMap};

/// How two students' identifiers agree. The surer ways are tried first, for everybody.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    SameKind,
    AnyKind,
    ButForZeros,
}

/// Some students, indexed so that finding one takes no search through the others.
pub struct Register<'a> {
    students: Vec<&'a Student>,
    /// By each of their identifiers, [without its zeros](without_zeros).
    places: HashMap<String, Vec<usize>>,
}

impl<'a> Register<'a> {
    pub fn new(students: impl IntoIterator<Item = &'a Student>) -> Register<'a> {
        let mut register =
            Register { students: students.into_iter().collect(), places: HashMap::new() };
        for (place, student) in register.students.iter().enumerate() {
            for identifier in student.identifiers().chain([&student.id]) {
                register.places.entry(without_zeros(identifier)).or_default().push(place);
            }
        }
        register
    }

    /// The places, in order, of those who share something like one of these identifiers.
    fn near<'b>(&self, identifiers: impl IntoIterator<Item = &'b str>) -> BTreeSet<usize> {
        let places = identifiers.into_iter().filter_map(|it| self.places.get(&without_zeros(it)));
        places.flatten().copied().collect()
    }

    /// The places, in order, of those who [are](Student::is) this student.
    pub fn places_of(&self, student: &Student) -> Vec<usize> {
        let near = self.near(student.identifiers().chain([&student.id]).map(String::as_str));
        near.into_iter().filter(|&place| self.students[place].is(student)).collect()
    }

    /// The place of the one student with this ID, number, login or email address.
    pub fn find(&self, identifier: &str) -> Result<usize> {
        let (near, shown) = (self.near([identifier]), excerpt(identifier));
        let found: Vec<_> =
            near.iter().copied().filter(|&it| self.students[it].answers_to(identifier)).collect();
        match found[..] {
            [place] => Ok(place),
            [] => {
                let mut near = near.iter().flat_map(|&place| self.students[place].identifiers());
                let near = near.find(|own| without_zeros(own) == without_zeros(identifier));
                let advice =
                    near.map(|it| format!("; it has `{it}`, which differs in leading zeros"));
                let advice = advice.unwrap_or_default();
                bail!("nobody on the roster has the ID, login or email address `{shown}`{advice}")
            }
            [one, other, ..] => {
                bail!(
                    "`{shown}` could be either {} or {}",
                    self.students[one],
                    self.students[other]
                )
            }
        }
    }
}

impl Roster {
    /// Gives its students the email addresses that `second` has for them. Returns those who still have none.
    pub fn take_emails(&mut self, second: &Roster) -> Result<Vec<Student>> {
        ensure!(second.students.iter().any(|it| !it.email.is_empty()), "it has no email addresses");
        let matched = second.matched_with(&self.students.iter().collect::<Vec<_>>())?;
        ensure!(
            matched.iter().any(|(_, place)| place.is_some()),
            "it shares no ID or login with the roster, and names alone cannot tell students apart"
        );
        for (Student { email, .. }, place) in matched {
            if let Some(student) =
                place.map(|it| &mut self.students[it]).filter(|it| it.email.is_empty())
            {
                student.email = email;
            }
        }
        Ok(self.students.iter().filter(|it| it.email.is_empty()).cloned().collect())
    }

    /// Each student, with their place among the `known` if they have one. An ID that a spreadsheet
    /// has robbed of its leading zeros gets them back, unless the name differs too.
    pub fn matched_with(&self, known: &[&Student]) -> Result<Vec<(Student, Option<usize>)>> {
        let register = Register::new(known.iter().copied());
        let mut matched: Vec<_> = self.students.iter().map(|it| (it.clone(), None)).collect();
        let mut is_taken = vec![false; known.len()];
        for likeness in [Likeness::SameKind, Likeness::AnyKind, Likeness::ButForZeros] {
            for (student, found) in matched.iter_mut().filter(|it| it.1.is_none()) {
                let near = register.near(student.identifiers().map(String::as_str));
                let is_same = |place: &usize| match likeness {
                    Likeness::SameKind => known[*place].agrees_with(student) == Some(true),
                    Likeness::AnyKind => known[*place].is(student),
                    Likeness::ButForZeros => stripped(known[*place]).is(&stripped(student)),
                };
                let Some(place) = near.into_iter().filter(|&it| !is_taken[it]).find(is_same) else {
                    continue;
                };
                let earlier = known[place];
                ensure!(
                    likeness != Likeness::ButForZeros || earlier.may_be_called_as(student),
                    "{student} differs from {earlier} in name, and in leading zeros that a \
                     spreadsheet may have dropped. Format the IDs as text, and save the roster again"
                );
                restore_zeros(student, earlier);
                (*found, is_taken[place]) = (Some(place), true);
            }
        }
        Ok(matched)
    }
}

/// A student with no name goes by their ID, so the name is among what may lose its zeros.
fn fields(student: &mut Student) -> [&mut String; 5] {
    let Student { id, name, canvas_id, number, login, .. } = student;
    [id, name, canvas_id, number, login]
}

fn stripped(student: &Student) -> Student {
    let mut student = student.clone();
    for field in fields(&mut student) {
        *field = without_zeros(field);
    }
    student
}

fn restore_zeros(student: &mut Student, earlier: &Student) {
    for (field, was) in fields(student).into_iter().zip(fields(&mut earlier.clone())) {
        if was.len() > field.len() && without_zeros(was) == without_zeros(field) {
            field.clone_from(was);
        }
    }
}
