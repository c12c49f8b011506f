//! One learner working through one course: what is recorded, and what they have earned a sight of.
//!
//! Every host goes through here, so the rule stands once. Before an attempt there is only the question
//! and the hints taken. A wrong attempt adds a clue. The answer, its explanation and the full evidence
//! come with a right one, or on request after a wrong one. In a class, a [`Supervisor`] may hold back more.

use crate::bench::Bench;
use crate::content::quiz::rounded;
use crate::content::{Course, Exercise};
use crate::grade::{Exhibit, Graded, Judgement};
use crate::progress::{Progress, QuestionId, Seeds, State};
use crate::question::{AnswerField, Posed, Question, Variant};
use crate::review;
use crate::supervision::{Conditions, Supervisor};
use anyhow::{Context, Result};
use base::Job;
use serde::Serialize;

#[derive(Clone, Copy)]
pub struct Tutor<'a> {
    pub course: &'a Course,
    pub bench: &'a dyn Bench,
    pub progress: &'a dyn Progress,
    pub seeds: &'a Seeds,
    pub supervisor: Option<&'a dyn Supervisor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    Correct,
    Incorrect,
    Invalid,
}

/// All that a learner may see of one question at one moment. Its text is Markdown. This is also the
/// JSON of `asif answer`, so a field is never renamed or removed.
#[derive(Debug, Default, Serialize)]
pub struct Reply {
    pub verdict: Option<Verdict>,
    pub message: Option<String>,
    /// The changed assumption, spelled as flags, under which a wrong prediction would be right, or
    /// the name of its slip.
    pub misconception: Option<String>,
    pub state: State,
    pub attempts: u32,
    /// The learner's own answer on record.
    pub answer: Option<String>,
    pub hints: Vec<String>,
    pub hints_left: usize,
    pub measured: Option<String>,
    /// Whether that is instructions, which a reader may want in another syntax.
    #[serde(skip)]
    pub is_code: bool,
    /// For a task, the author's answer. It comes when `measured` would.
    pub solution: Option<String>,
    pub explanation: Option<String>,
    pub evidence: Vec<Exhibit>,
}

/// Progress through the questions of some exercises.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub questions: usize,
    pub attempted: usize,
    /// Solved or revealed.
    pub settled: usize,
    pub solved: usize,
    pub points: f64,
    pub points_possible: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Stage {
    New,
    Started,
    Done,
}

impl Tally {
    pub fn stage(&self) -> Stage {
        match self.attempted {
            0 => Stage::New,
            _ if self.settled == self.questions => Stage::Done,
            _ => Stage::Started,
        }
    }
}

impl Reply {
    /// An answer that was not graded.
    pub fn invalid(self, why: String) -> Reply {
        Reply { verdict: Some(Verdict::Invalid), message: Some(why), ..self }
    }

    /// Whether the learner has earned a free look at the program. It would give a prediction away,
    /// but a task's evidence is whole from the first attempt.
    pub fn may_inspect(&self, question: &Question) -> bool {
        self.state.is_settled() || question.is_task() && self.attempts > 0
    }

    /// Adds the answer, its explanation and its evidence.
    pub fn revealing(self, posed: Posed) -> Result<Reply> {
        Reply { evidence: posed.question.kind.proof(posed)?, ..self }.explaining(posed)
    }

    fn explaining(mut self, posed: Posed) -> Result<Reply> {
        self.evidence.extend(posed.beside_peers()?);
        let explanation = posed.question.explanation.clone();
        if posed.question.is_task() {
            return Ok(Reply { solution: posed.solution().ok(), explanation, ..self });
        }
        let is_code = posed.question.asks_for_code().is_some()
            && posed.question.kind.field() == AnswerField::Lines;
        Ok(Reply { measured: Some(posed.solution()?), is_code, explanation, ..self })
    }

    /// Adds what grading found, without the verdict.
    fn showing(self, graded: Graded, posed: Posed) -> Result<Reply> {
        let Graded { judgement, misconception, evidence, .. } = graded;
        let reply = Reply { misconception, evidence, ..self };
        match judgement {
            Judgement::Correct => reply.explaining(posed),
            Judgement::Incorrect(message) => Ok(Reply { message, ..reply }),
            Judgement::Invalid(why) => Ok(Reply { message: Some(why), ..reply }),
        }
    }
}

impl Tutor<'_> {
    pub fn pose<'a>(&'a self, variant: &'a Variant, question: &'a Question) -> Posed<'a> {
        Posed { variant, question, bench: self.bench }
    }

    pub fn conditions(&self, id: QuestionId) -> Result<Conditions> {
        self.supervisor.map_or(Ok(Conditions::default()), |it| it.conditions(id))
    }

    pub fn offers(&self, exercise: &Exercise) -> bool {
        self.supervisor.is_none_or(|it| it.offers(exercise))
    }

    /// The learner's own variant, as it is read. The ID may be that of a [review](review).
    pub fn variant(&self, exercise: &str) -> Result<Variant> {
        let original = self.course.exercise(review::original(exercise))?;
        let variant = if original.id() == exercise {
            self.draw(original)?
        } else {
            self.draw_for_review(original, exercise)?
        };
        variant.shown(self.bench)
    }

    /// The learner's own variant.
    pub fn draw(&self, exercise: &Exercise) -> Result<Variant> {
        let mut variant = exercise.variant(self.seeds.of(exercise.id()))?;
        for borrowed in &mut variant.borrowed {
            let progress = self.progress.of(QuestionId(&borrowed.exercise, &borrowed.question))?;
            if let (State::Solved, Some(answer)) = (progress.state, progress.answer) {
                (borrowed.file.text, borrowed.is_own) = (answer, true);
            }
        }
        Ok(variant)
    }

    /// Grades an answer, and records it before the verdict can be shown.
    pub fn answer(&self, variant: &Variant, question: &Question, answer: &str) -> Result<Reply> {
        self.take_answer(self.pose(variant, question), answer, Posed::grade)
    }

    /// The same with no diagnosis, which may take many runs. [`Tutor::diagnose`] gives it afterwards.
    pub fn answer_at_once(
        &self,
        variant: &Variant,
        question: &Question,
        answer: &str,
    ) -> Result<Reply> {
        self.take_answer(self.pose(variant, question), answer, Posed::judge)
    }

    /// The whole reply to the wrong answer on record. It is no new attempt.
    pub fn diagnose(&self, variant: &Variant, question: &Question, answer: &str) -> Result<Reply> {
        let (standing, posed) = (self.standing(variant, question)?, self.pose(variant, question));
        // The text on record is graded, and not one that differs from it, if only in its blank lines.
        let on_record = standing.answer.as_deref().filter(|it| it.trim() == answer.trim());
        let known = if standing.state.is_settled() { Some(answer) } else { on_record };
        let graded = known.map(|answer| posed.grade(answer)).transpose()?;
        let Some(graded @ Graded { judgement: Judgement::Incorrect(_), .. }) = graded else {
            return Ok(standing);
        };
        let reply = Reply { verdict: Some(Verdict::Incorrect), ..standing };
        self.without_spoilers(reply.showing(graded, posed)?, posed)
    }

    fn take_answer<'a>(
        &'a self,
        posed: Posed<'a>,
        answer: &str,
        grade: fn(Posed<'a>, &str) -> Result<Graded>,
    ) -> Result<Reply> {
        let Posed { variant, question, .. } = posed;
        if self.conditions(id(variant, question))?.is_out_of_attempts {
            return Ok(self.standing(variant, question)?.invalid("No attempt is left.".into()));
        }
        let mut graded = grade(posed, answer).with_context(|| ungradable(posed))?;
        if matches!(graded.judgement, Judgement::Incorrect(_))
            && let Some(peers) = posed.true_of(answer)?
        {
            graded = Graded::invalid(format!(
                "That is true of {peers}. asif's optimizer chooses otherwise here: what does it do?"
            ));
        }
        graded = posed.with_a_failing_input(graded, answer)?;
        let verdict = match graded.judgement {
            Judgement::Correct => Verdict::Correct,
            Judgement::Incorrect(_) => Verdict::Incorrect,
            Judgement::Invalid(_) => Verdict::Invalid,
        };
        if verdict != Verdict::Invalid {
            // A rewrite keeps its first lines, blank or not, so that line numbers stay true.
            let kept = if question.is_task() { answer } else { answer.trim() };
            let correct = verdict == Verdict::Correct;
            let seed = self.seeds.of(&variant.id);
            self.progress.record_attempt(id(variant, question), seed, kept, correct)?;
            if let Some(supervisor) = self.supervisor.filter(|_| !correct) {
                supervisor.note_diagnosis(id(variant, question), &graded)?;
            }
        }
        let reply = Reply { verdict: Some(verdict), ..self.standing(variant, question)? };
        self.without_spoilers(reply.showing(graded, posed)?, posed)
    }

    pub fn hint(&self, variant: &Variant, question: &Question) -> Result<Reply> {
        self.progress.take_hint(id(variant, question), question.hints.len() as u32)?;
        self.standing(variant, question)
    }

    pub fn reveal(&self, variant: &Variant, question: &Question) -> Result<Reply> {
        let standing = self.standing(variant, question)?;
        if standing.attempts == 0 {
            return Ok(standing.invalid("Make an attempt first: even a guess will do.".into()));
        }
        if self.conditions(id(variant, question))?.is_key_withheld {
            return Ok(
                standing.invalid("The answer is shown once it can earn nobody points.".into())
            );
        }
        let posed = self.pose(variant, question);
        let reply = standing.revealing(posed).with_context(|| ungradable(posed))?;
        self.progress.record_reveal(id(variant, question))?;
        let state = self.progress.of(id(variant, question))?.state;
        self.without_spoilers(Reply { state, ..reply }, posed)
    }

    /// What the learner had earned when they last left the question.
    pub fn recall(&self, variant: &Variant, question: &Question) -> Result<Reply> {
        let standing = self.standing(variant, question)?;
        let posed = self.pose(variant, question);
        let Some(answer) = &standing.answer else { return Ok(standing) };
        let is_key_withheld = self.conditions(id(variant, question))?.is_key_withheld;
        let revealing =
            |reply: Reply| if is_key_withheld { Ok(reply) } else { reply.revealing(posed) };
        if standing.state == State::Revealed {
            return self.without_spoilers(revealing(standing)?, posed);
        }
        // The answer on record may have been to another variant, or the exercise edited since.
        let graded = posed.grade(answer).with_context(|| ungradable(posed))?;
        let reply = match (standing.state == State::Solved, graded.judgement == Judgement::Correct)
        {
            (true, false) => {
                let message = "You solved this when it had other numbers or other code.";
                revealing(Reply { message: Some(message.into()), ..standing })?
            }
            (false, true) => standing,
            _ => {
                let graded = posed.with_a_failing_input(graded, answer)?;
                standing.showing(graded, posed)?
            }
        };
        self.without_spoilers(reply, posed)
    }

    /// Holds back a listing that is the answer to another question, while that one is open, and the
    /// author's answer to a task while that is withheld.
    fn without_spoilers(
        &self,
        mut reply: Reply,
        Posed { variant, question, .. }: Posed,
    ) -> Result<Reply> {
        if self.conditions(id(variant, question))?.is_key_withheld {
            reply.solution = None;
        }
        for (other, number) in variant.questions.iter().zip(1..).filter(|it| it.0.id != question.id)
        {
            let Some(function) = other.asks_for_code() else { continue };
            if self.progress.of(id(variant, other))?.state.is_settled() {
                continue;
            }
            let built = self.bench.compile(variant.job(other))?;
            let Some(facts) = built.measurement.functions.get(function) else { continue };
            for exhibit in
                reply.evidence.iter_mut().filter(|it| it.lists(function, &facts.instructions))
            {
                let notice = format!(
                    "The instructions of `{function}` are shown once question {number} is settled."
                );
                *exhibit = Exhibit::statement(notice);
            }
        }
        Ok(reply)
    }

    /// The record alone, which needs no measurement.
    pub fn standing(&self, variant: &Variant, question: &Question) -> Result<Reply> {
        let progress = self.progress.of(id(variant, question))?;
        let hints: Vec<_> = question.hints.iter().take(progress.hints as usize).cloned().collect();
        Ok(Reply {
            state: progress.state,
            attempts: progress.attempts,
            answer: progress.answer,
            hints_left: question.hints.len() - hints.len(),
            hints,
            ..Reply::default()
        })
    }

    /// The program behind a question, once it is earned. A task's has the learner's `answer` in it.
    pub fn inspectable(
        &self,
        variant: &Variant,
        question: &Question,
        answer: &str,
    ) -> Result<Option<Job>> {
        let job = question.kind.program(self.pose(variant, question), answer);
        let is_earned = self.standing(variant, question)?.may_inspect(question);
        Ok((is_earned && !self.borrows_a_secret(variant)?).then_some(job))
    }

    /// Whether the exercise builds on an answer of the author's that a student of a class has not been shown.
    pub fn borrows_a_secret(&self, variant: &Variant) -> Result<bool> {
        for lent in variant.borrowed.iter().filter(|it| !it.is_own && self.supervisor.is_some()) {
            if self.progress.of(QuestionId(&lent.exercise, &lent.question))?.state
                != State::Revealed
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Makes a question new again.
    pub fn reset(&self, variant: &Variant, question: &Question) -> Result<()> {
        self.progress.reset(&[id(variant, question)])
    }

    pub fn reset_exercises(&self, exercises: &[Exercise]) -> Result<()> {
        let variants = exercises.iter().map(|exercise| self.draw(exercise));
        let variants = variants.collect::<Result<Vec<_>>>()?;
        let ids = variants.iter().flat_map(|it| it.questions.iter().map(move |each| id(it, each)));
        self.progress.reset(&ids.collect::<Vec<_>>())
    }

    /// Where to go on: the first untried question since the latest attempt, or else any open one.
    pub fn onward(&self) -> Result<Option<&Exercise>> {
        let (latest, exercises) = (self.progress.latest_exercise()?, &self.course.exercises);
        let start = exercises
            .iter()
            .position(|it| Some(it.id()) == latest.as_deref().map(review::original));
        for exercise in exercises[start.unwrap_or(0)..].iter().filter(|it| self.offers(it)) {
            let tally = self.tally([exercise])?;
            if tally.attempted < tally.questions {
                return Ok(Some(exercise));
            }
        }
        Ok(self.unfinished()?.first().copied())
    }

    pub fn tally<'a>(&self, exercises: impl IntoIterator<Item = &'a Exercise>) -> Result<Tally> {
        let mut tally = Tally::default();
        for exercise in exercises {
            let variant = self.draw(exercise)?;
            for question in &variant.questions {
                let state = self.progress.of(id(&variant, question))?.state;
                tally.questions += 1;
                tally.attempted += usize::from(state != State::New);
                tally.settled += usize::from(state.is_settled());
                tally.solved += usize::from(state == State::Solved);
                tally.points += if state == State::Solved { question.points } else { 0.0 };
                tally.points_possible += question.points;
            }
        }
        let (points, points_possible) = (rounded(tally.points), rounded(tally.points_possible));
        Ok(Tally { points, points_possible, ..tally })
    }

    /// The exercises that still have an open question, in the course's order.
    pub fn unfinished(&self) -> Result<Vec<&Exercise>> {
        let mut unfinished = Vec::new();
        for exercise in self.course.exercises.iter().filter(|it| self.offers(it)) {
            let tally = self.tally([exercise])?;
            unfinished.extend((tally.settled < tally.questions).then_some(exercise));
        }
        Ok(unfinished)
    }
}

fn ungradable(Posed { variant, question, .. }: Posed) -> String {
    let (question, exercise) = (&question.id, &variant.id);
    format!("question `{question}` of `{exercise}` cannot be graded, through no fault of yours")
}

fn id<'a>(variant: &'a Variant, question: &'a Question) -> QuestionId<'a> {
    QuestionId(&variant.id, &question.id)
}
