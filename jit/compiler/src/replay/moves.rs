//! Going from one moment to the next of some kind, in one run or in two that keep abreast.

use super::{Recording, Time};
use serde::Deserialize;

/// How many lines ahead one build is searched for the line that the other comes to.
const LOOKAHEAD: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Forwards,
    Backwards,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stride<'a> {
    Instruction,
    Line,
    Iteration,
    /// To just after an access of the object with this key.
    Access(&'a str),
    /// To the end, or the start.
    All,
}

/// Where each build comes to. One that has nowhere to go stays, and so does one that is ahead in the source.
pub fn step(builds: &[(&Recording, Time)], stride: Stride, direction: Direction) -> Vec<Time> {
    let mut moves: Vec<_> =
        builds.iter().map(|&(it, from)| it.next(from, stride, direction)).collect();
    if let (Stride::Line, &[(one, _), (other, _)], &[Some(first), Some(second)]) =
        (stride, builds, &moves[..])
    {
        let first_is_behind_by = one.lines_until(first, other.line(second), direction);
        let second_is_behind_by = other.lines_until(second, one.line(first), direction);
        if first_is_behind_by < second_is_behind_by {
            moves[1] = None;
        } else if second_is_behind_by < first_is_behind_by {
            moves[0] = None;
        }
    }
    moves.into_iter().zip(builds).map(|(moved, &(_, from))| moved.unwrap_or(from)).collect()
}

impl Recording {
    fn next(&self, from: Time, stride: Stride, direction: Direction) -> Option<Time> {
        match (stride, direction) {
            (Stride::Instruction, _) => self.find(from, direction, |_| true),
            (Stride::Line, _) => self.find(from, direction, |time| self.begins_line(time)),
            (Stride::Iteration, _) => self.next_iteration(from, direction),
            (Stride::Access(key), _) => self.next_access(from, key, direction),
            (Stride::All, Direction::Forwards) => Some(self.last()),
            (Stride::All, Direction::Backwards) => Some(0),
        }
    }

    fn find(&self, from: Time, direction: Direction, is_it: impl Fn(Time) -> bool) -> Option<Time> {
        match direction {
            Direction::Forwards => (from + 1..=self.last()).find(|&time| is_it(time)),
            Direction::Backwards => (0..from).rfind(|&time| is_it(time)),
        }
    }

    fn line(&self, time: Time) -> (u32, &str) {
        let place = &self.site(time).place;
        (place.line, &place.file)
    }

    fn begins_line(&self, time: Time) -> bool {
        time == 0 || self.line(time) != self.line(time - 1)
    }

    /// It is [`LOOKAHEAD`] if the line does not come soon.
    fn lines_until(&self, from: Time, line: (u32, &str), direction: Direction) -> usize {
        let lines = std::iter::successors(Some(from), |&it| self.next(it, Stride::Line, direction));
        lines.take(LOOKAHEAD).position(|time| self.line(time) == line).unwrap_or(LOOKAHEAD)
    }

    /// Of the loop that the run is in or, failing that, of any.
    fn next_iteration(&self, from: Time, direction: Direction) -> Option<Time> {
        let here = self.site(from);
        let of_this_loop = here.begins.last().copied().or(here.in_loop).and_then(|number| {
            self.find(from, direction, |time| {
                let site = self.site(time);
                site.function == here.function && site.begins.contains(&number)
            })
        });
        of_this_loop
            .or_else(|| self.find(from, direction, |time| !self.site(time).begins.is_empty()))
    }

    fn next_access(&self, from: Time, key: &str, direction: Direction) -> Option<Time> {
        let object = Some(self.object(key)?);
        let touch = match direction {
            Direction::Forwards => {
                self.touches_in(from..self.last()).iter().find(|it| it.object == object)
            }
            Direction::Backwards => {
                self.touches_in(0..from.saturating_sub(1)).iter().rfind(|it| it.object == object)
            }
        };
        touch.map(|it| it.time + 1)
    }
}
