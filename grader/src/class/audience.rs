//! Who has been given an assignment, and the times that sections have of their own.

use super::EnrolledStudent;
use course::content::Schedule;
use course::text::pattern;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Audience {
    /// If not, only the sections below.
    pub is_whole_class: bool,
    /// Each one's times replace the assignment's own, as far as they go.
    pub sections: BTreeMap<String, Schedule>,
    /// Whether it has been taken back from them all. It is theirs again, as it was, once it is assigned again.
    pub is_withdrawn: bool,
}

impl Default for Audience {
    fn default() -> Audience {
        Audience { is_whole_class: true, sections: BTreeMap::new(), is_withdrawn: false }
    }
}

impl Audience {
    pub fn nobody() -> Audience {
        Audience { is_whole_class: false, ..Audience::default() }
    }

    pub fn is_nobody(&self) -> bool {
        self.is_withdrawn || !self.is_whole_class && self.sections.is_empty()
    }

    /// The times of a student whose roster says `section`, unless they are not among the audience. One
    /// who is in two sections has the times of that which closes later.
    pub fn schedule(&self, usual: Schedule, section: &str) -> Option<Schedule> {
        let own = self.sections.iter().filter(|(name, _)| is_within(section, name));
        let own = own.map(|(_, times)| times.or(usual));
        let latest = own.max_by_key(|times| (times.closes.is_none(), times.closes));
        latest.or(self.is_whole_class.then_some(usual)).filter(|_| !self.is_withdrawn)
    }

    /// The same for any student. One who has the assignment on other grounds gets the earliest times.
    pub fn schedule_or_earliest(&self, usual: Schedule, section: &str) -> Schedule {
        let earliest =
            || self.schedules(usual).into_iter().map(|it| it.1).min_by_key(|it| it.closes);
        self.schedule(usual, section).or_else(earliest).unwrap_or(usual)
    }

    /// The section whose times a student has. That is the one which they left, if the assignment's date
    /// had passed in the new one by the time that they moved, or had passed and the new one lacks it.
    pub fn section_of<'a>(&self, usual: Schedule, enrolled: &'a EnrolledStudent) -> &'a str {
        let mut section = enrolled.student.section.as_str();
        for (former, moved) in enrolled.moves.iter().rev() {
            let deciding = self.schedule(usual, section).or(self.schedule(usual, former));
            if deciding.and_then(|it| it.closes).is_none_or(|closes| *moved < closes) {
                break;
            }
            section = former;
        }
        section
    }

    /// Gives it to these sections with those `times` that are given. With none, the times are for everybody
    /// who has it, and it goes to the whole class only if it is new or `widens`.
    pub fn admit(
        &mut self,
        usual: &mut Schedule,
        sections: &[String],
        times: Schedule,
        widens: bool,
    ) {
        self.is_withdrawn = false;
        for section in sections {
            let own = self.sections.entry(section.clone()).or_default();
            *own = times.or(*own);
        }
        if sections.is_empty() && (self.is_whole_class || widens || self.sections.is_empty()) {
            (self.is_whole_class, *usual) = (true, times.or(*usual));
        } else if sections.is_empty() {
            self.sections.values_mut().for_each(|own| *own = times.or(*own));
        }
    }

    /// Each section that has times of its own, after the whole class, which has no name.
    pub fn schedules(&self, usual: Schedule) -> Vec<(Option<&str>, Schedule)> {
        let own = self.sections.iter().map(|(name, times)| (Some(&**name), times.or(usual)));
        let all = self.is_whole_class.then_some((None, usual)).into_iter().chain(own);
        all.filter(|_| !self.is_withdrawn).collect()
    }
}

/// Whether a student whose roster says `listed` is in the section `name`.
pub fn is_within(listed: &str, name: &str) -> bool {
    let name = name.to_lowercase();
    listed.to_lowercase() == name || parts(listed).any(|part| part.to_lowercase() == name)
}

/// Canvas lists a student's several sections as `A, B, and C`.
pub fn parts(listed: &str) -> impl Iterator<Item = &str> {
    pattern!(r",? and |[,;] *").split(listed).filter(|part| !part.is_empty())
}
