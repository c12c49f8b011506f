//! A quiz: a list of the course's questions, with what each is worth.

use super::format::{Points, Text};
use super::{Course, Document, Fault};
use serde::Deserialize;
use std::collections::BTreeSet;

#[derive(Debug)]
pub struct Quiz {
    pub id: String,
    pub title: String,
    /// What each question is worth, in order.
    pub points: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QuizFile {
    #[serde(rename = "version")]
    _version: i64,
    id: Text,
    title: String,
    questions: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    exercise: Text,
    question: Text,
    points: Option<Points>,
}

impl Quiz {
    pub(super) fn load(document: &Document, course: &Course) -> Result<Quiz, Fault> {
        let file: QuizFile = document.parse()?;
        document.check_id(&file.id)?;
        if course.quizzes.iter().any(|quiz| quiz.id == *file.id.get_ref()) {
            return Err(document.fault(file.id.span(), &format!("duplicate quiz ID `{}`", file.id)));
        }
        if file.questions.is_empty() {
            return Err(document.fault(file.id.span(), "this quiz has no questions"));
        }
        let (mut seen, mut points) = (BTreeSet::new(), Vec::new());
        for entry in &file.questions {
            if !seen.insert((entry.exercise.get_ref(), entry.question.get_ref())) {
                return Err(document.fault(entry.question.span(), "the quiz asks this twice"));
            }
            points.push(entry.worth(document, course)?);
        }
        Ok(Quiz { id: file.id.into_inner(), title: file.title, points })
    }
}

impl Entry {
    fn worth(&self, document: &Document, course: &Course) -> Result<f64, Fault> {
        let blame =
            |text: &Text, error: anyhow::Error| document.fault(text.span(), &error.to_string());
        let exercise = course.exercise(self.exercise.get_ref());
        let variant = exercise.map_err(|error| blame(&self.exercise, error))?.variant(0)?;
        let question = variant.question(self.question.get_ref());
        let question = question.map_err(|error| blame(&self.question, error))?;
        Ok(self.points.map_or(question.points, |points| points.0))
    }
}
