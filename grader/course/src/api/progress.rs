//! The progress page: where to go on, what is worth another try, and each chapter's questions.

use super::Refusal;
use crate::content::Exercise;
use crate::files::Files;
use crate::html::inline;
use crate::progress::State;
use crate::question::{Question, Variant};
use crate::text::{counted, pattern};
use crate::tutor::{Tally, Tutor};
use anyhow::{Result, anyhow};
use maud::{Markup, PreEscaped, html};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Page {
    html: String,
}

/// What to forget, or the number of the reset to take back.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Reset {
    Chapter { chapter: String },
    Question { exercise: String, question: String },
    Undo { undo: i64 },
}

pub fn reset(tutor: &Tutor, reset: &Reset) -> Result<(), Refusal> {
    match reset {
        Reset::Chapter { chapter } => {
            let found = tutor.course.chapters().find(|it| it.1[0].chapter == *chapter);
            let missing = || Refusal::not_found(anyhow!("there is no chapter `{chapter}`"));
            tutor.reset_exercises(found.ok_or_else(missing)?.1)?;
        }
        Reset::Undo { undo } => tutor.progress.undo_reset(*undo)?,
        Reset::Question { exercise, question } => {
            let variant = tutor.variant(exercise).map_err(Refusal::not_found)?;
            tutor.reset(&variant, variant.question(question).map_err(Refusal::not_found)?)?;
        }
    }
    Ok(())
}

/// A page of the book.
#[derive(Serialize, Deserialize)]
struct Home {
    path: String,
    /// As HTML.
    heading: Option<String>,
}

/// For each exercise's ID, the page that has it.
#[derive(Default, Serialize, Deserialize)]
pub struct Homes(BTreeMap<String, Home>);

impl Homes {
    pub fn page_of(&self, exercise: &str) -> Option<&str> {
        self.0.get(exercise).map(|home| home.path.as_str())
    }

    pub fn of(site: &Files) -> Homes {
        let mut homes = BTreeMap::new();
        // The home page repeats the first chapter, unless it is that chapter's only page.
        let mut pages: Vec<_> = site.paths().filter(|path| path.ends_with(".html")).collect();
        pages.sort_by_key(|&path| (path == "print.html", path == "index.html"));
        for path in pages {
            let page = site.text(path).unwrap_or_default();
            let heading = pattern!(r#"<h1 id=[^>]*><a [^>]*>(.*?)</a></h1>"#).captures(&page);
            let heading = || heading.as_ref().map(|found| found[1].to_owned());
            for found in pattern!(r#"data-exercise="([^"]+)""#).captures_iter(&page) {
                homes
                    .entry(found[1].to_owned())
                    .or_insert_with(|| Home { path: path.to_owned(), heading: heading() });
            }
        }
        Homes(homes)
    }
}

/// An exercise, and how the learner stands with each of its questions.
struct ExerciseStanding<'a> {
    variant: Variant,
    states: Vec<State>,
    home: Option<&'a Home>,
}

impl<'a> ExerciseStanding<'a> {
    fn new(tutor: &Tutor, homes: &'a Homes, exercise: &Exercise) -> Result<ExerciseStanding<'a>> {
        let variant = tutor.draw(exercise)?;
        let states = variant.questions.iter().map(|it| Ok(tutor.standing(&variant, it)?.state));
        Ok(ExerciseStanding {
            states: states.collect::<Result<_>>()?,
            home: homes.0.get(&variant.id),
            variant,
        })
    }

    fn link(&self, anchor: &str) -> Markup {
        let Variant { id, title, .. } = &self.variant;
        html! {
            @if let Some(home) = self.home { a href={ "./" (home.path) "#" (anchor) } { (title) } }
            @else { (title) " (" code { "asif study " (id) } ")" }
        }
    }

    fn title(&self) -> Markup {
        self.link(&format!("exercise-{}", self.variant.id))
    }

    fn questions(&self) -> impl Iterator<Item = (&Question, State)> {
        self.variant.questions.iter().zip(self.states.iter().copied())
    }
}

pub fn page(tutor: &Tutor, homes: &Homes) -> Result<Page> {
    let mut chapters = Vec::new();
    for (title, exercises) in tutor.course.chapters() {
        let offered = exercises.iter().filter(|exercise| tutor.offers(exercise));
        let standings = offered.map(|exercise| ExerciseStanding::new(tutor, homes, exercise));
        chapters.push((title, &exercises[0].chapter, standings.collect::<Result<Vec<_>>>()?));
    }
    chapters.retain(|chapter| !chapter.2.is_empty());
    let may_reset = tutor.supervisor.is_none();
    let all = || chapters.iter().flat_map(|chapter| &chapter.2);
    let missed: Vec<_> = all()
        .flat_map(|standing| standing.questions().map(move |it| (standing, it.0, it.1)))
        .filter(|it| matches!(it.2, State::Missed | State::Revealed))
        .collect();
    let onward = tutor
        .onward()?
        .map(|exercise| ExerciseStanding::new(tutor, homes, exercise))
        .transpose()?;
    let Tally { solved, questions, attempted, points, points_possible, .. } =
        tutor.tally(tutor.course.exercises.iter().filter(|it| tutor.offers(it)))?;
    let due = tutor.rounds()?.into_iter().filter(|round| round.due <= tutor.progress.now());
    let due: usize = due.map(|round| round.questions.len()).sum();
    let html = html! {
        div.asif-overview {
            p { strong { (solved) } " of " (counted(questions, "question")) " solved" }
            p { strong { (points) } " of " (counted(points_possible, "point")) }
            p.asif-onward {
                @if let Some(next) = &onward {
                    (if attempted == 0 { "Begin with " } else { "Go on with " }) (next.title())
                } @else if may_reset { "You have finished the course." }
                @else { "You have finished all that is open." }
            }
        }
        @if due > 0 { p { a href="./review.html" { "Review " (counted(due, "question")) } " that you missed earlier." } }
        @if let Some((number, count)) = tutor.progress.latest_reset()? {
            p { button type="button" data-undo=(number) { "Undo the reset of " (counted(count, "question")) } }
        }
        @if !missed.is_empty() {
            h2 { "Worth another try" }
            ul.asif-missed { @for &(standing, question, state) in &missed { (retry(standing, question, state, may_reset)) } }
        }
        h2 { "Chapters" }
        p.asif-legend aria-hidden="true" {
            @for state in [State::Solved, State::Revealed, State::Missed, State::New] {
                span { i.asif-pip data-state=(state) {} " " (words(state)) }
            }
        }
        @for (title, folder, standings) in &chapters { (chapter(title, folder, standings, may_reset)) }
    };
    Ok(Page { html: html.into_string() })
}

fn retry(
    standing: &ExerciseStanding,
    question: &Question,
    state: State,
    may_reset: bool,
) -> Markup {
    let exercise = &standing.variant.id;
    html! {
        li data-state=(state) {
            div {
                (standing.link(&format!("ask-{exercise}/{}", question.id)))
                span.asif-state { (words(state)) }
                p { (inline(question.ask.split("\n\n").next().unwrap_or_default())) }
            }
            @if state == State::Revealed && may_reset {
                button type="button" data-exercise-id=(exercise) data-question-id=(question.id) { "Try afresh" }
            }
        }
    }
}

fn chapter(title: &str, folder: &str, standings: &[ExerciseStanding], may_reset: bool) -> Markup {
    let states: Vec<State> = standings.iter().flat_map(|it| it.states.clone()).collect();
    let attempted = states.iter().filter(|&&state| state != State::New).count();
    let heading = standings[0].home.and_then(|home| home.heading.as_ref());
    html! {
        details.asif-chapter data-chapter=(folder) {
            summary { span { @if let Some(heading) = heading { (PreEscaped(heading)) } @else { (title) } } (pips(&states)) }
            ul { @for standing in standings { li { span { (standing.title()) } (pips(&standing.states)) } } }
            @if attempted > 0 && may_reset {
                details.asif-reset {
                    summary { "Reset this chapter…" }
                    p { "Its questions become new again. Your drafts are kept, and you can undo it." }
                    button type="button" data-reset-chapter=(folder) { "Reset " (counted(attempted, "question")) }
                }
            }
        }
    }
}

fn pips(states: &[State]) -> Markup {
    let solved = states.iter().filter(|&&state| state == State::Solved).count();
    html! {
        span.asif-pips aria-hidden="true" { @for state in states { i.asif-pip data-state=(state) {} } }
        span.asif-fraction { (solved) " of " (states.len()) span.asif-unseen { " solved" } }
    }
}

fn words(state: State) -> &'static str {
    match state {
        State::New => "not tried",
        State::Missed => "missed",
        State::Revealed => "answer shown",
        State::Solved => "solved",
    }
}
