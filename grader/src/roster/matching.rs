//! Knowing the students of an earlier roster again on a new one.

use super::{Roster, Student, without_zeros};
use anyhow::{Result, ensure};
use std::collections::HashMap;

/// How two students' identifiers agree. The surer ways are tried first, for everybody.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    SameKind,
    AnyKind,
    ButForZeros,
}

impl Roster {
    /// Each student, with their place among the `known` if they have one. An ID that a spreadsheet
    /// has robbed of its leading zeros gets them back, unless the name differs too.
    pub fn matched_with(&self, known: &[&Student]) -> Result<Vec<(Student, Option<usize>)>> {
        let mut by_identifier: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, student) in known.iter().enumerate() {
            for identifier in student.identifiers() {
                by_identifier.entry(without_zeros(identifier)).or_default().push(place);
            }
        }
        let mut matched: Vec<_> = self.students.iter().map(|it| (it.clone(), None)).collect();
        let mut is_taken = vec![false; known.len()];
        for likeness in [Likeness::SameKind, Likeness::AnyKind, Likeness::ButForZeros] {
            for (student, found) in matched.iter_mut().filter(|it| it.1.is_none()) {
                let near =
                    student.identifiers().filter_map(|it| by_identifier.get(&without_zeros(it)));
                let is_same = |place: &usize| match likeness {
                    Likeness::SameKind => known[*place].agrees_with(student) == Some(true),
                    Likeness::AnyKind => known[*place].is(student),
                    Likeness::ButForZeros => stripped(known[*place]).is(&stripped(student)),
                };
                let Some(place) = near.flatten().copied().filter(|&it| !is_taken[it]).find(is_same)
                else {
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
