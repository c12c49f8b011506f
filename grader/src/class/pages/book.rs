//! The book's pages as one student gets them: the site's, with their own exercises in place.

use super::layout::encoded;
use crate::book::PLACE;
use crate::class::Homework;
use crate::class::homework::HomeworkScore;
use crate::class::moment::time;
use crate::class::rulings::Award;
use crate::class::study::Study;
use crate::lab::Lab;
use anyhow::Result;
use course::content::quiz::split_name;
use course::format::lot;
use course::html::{self, ExerciseMode};
use course::text::{counted, pattern};
use maud::{Markup, html};

const HOMEWORK_PLACE: &str = r#"<div class="asif-homework">"#;

/// `page` lies `depth` folders down in the book. The page for homework shows that with the ID `chosen`.
pub fn filled(
    study: &Study,
    lab: &Lab,
    page: &str,
    depth: usize,
    chosen: Option<&str>,
) -> Result<String> {
    let (mut filled, mut copied) = (String::new(), 0);
    for found in
        pattern!(r#"<div class="([\w-]+)" data-exercise="([^"]+)"></div>"#).captures_iter(page)
    {
        if &found[1] == PLACE {
            let range = found.get_match().range();
            filled.extend([
                &page[copied..range.start],
                &exercise(study, lab, &found[2], None)?.into_string(),
            ]);
            copied = range.end;
        }
    }
    filled += &page[copied..];
    if let Some(start) = filled.find(HOMEWORK_PLACE) {
        let chosen = study.opened_homework().find(|it| Some(&*it.terms.id) == chosen);
        let body = chosen.map_or_else(|| list(study), |it| homework(study, lab, it))?;
        filled.insert_str(start + HOMEWORK_PLACE.len(), &body.into_string());
    }
    let bar = html! {
        p.asif-class {
            a href={ ("../".repeat(depth + 2)) "s/" (study.enrolled.token) } { "← " (study.class.records.about()?.title) }
            span { (study.enrolled.student) }
        }
    };
    Ok(filled.replacen("<main>", &format!("<main>{}", bar.into_string()), 1))
}

/// With `only` some questions, each as `EXERCISE/QUESTION`, or else with all that are within reach.
fn exercise(study: &Study, lab: &Lab, id: &str, only: Option<&[&str]>) -> Result<Markup> {
    let absent = |why: &str| html! { p.asif-invalid id={ "exercise-" (id) } { (why) } };
    Ok(match study.variant(lab, id)? {
        Ok(mut variant) => {
            let digest = digest(study, id);
            variant
                .questions
                .retain(|it| only.is_none_or(|names| names.contains(&&*format!("{id}/{}", it.id))));
            html! { div data-digest=(digest) { (html::exercise(&variant, ExerciseMode::Live { seed: study.seed(id) })) } }
        }
        Err(denial) => absent(&denial.to_string()),
    })
}

/// Tells one version of an exercise from another, so that an answer is never taken for one that was not shown.
pub fn digest(study: &Study, exercise: &str) -> String {
    let course = &study.book.course;
    let paths = course.any_exercise(exercise).into_iter().flat_map(|it| it.paths());
    lot(&paths.filter_map(|path| course.files.text(&path)).collect::<String>()).to_string()
}

fn list(study: &Study) -> Result<Markup> {
    let (scores, opened) = (study.scores()?, study.opened_homework().collect::<Vec<_>>());
    Ok(html! {
        @if opened.is_empty() { p { "None of your homework is open." } }
        ul { @for Homework { terms, .. } in opened { li {
            a href={ "homework.html?id=" (encoded(&terms.id)) } { (terms.title) }
            @if let Some(due) = scores.homework[&terms.id].deadline.due { ", due on " (time(due)) }
        } } }
    })
}

fn homework(study: &Study, lab: &Lab, homework: &Homework) -> Result<Markup> {
    let names: Vec<_> = homework.drawn(study.enrolled).into_iter().map(|(name, _)| name).collect();
    let mut exercises = Vec::new();
    for (id, _) in names.iter().copied().map(split_name) {
        exercises.extend((!exercises.contains(&id)).then_some(id));
    }
    let (terms, homes) = (&homework.terms, &study.book.site(lab, &study.closed)?.homes);
    let chapter = exercises.first().and_then(|id| homes.page_of(id));
    Ok(html! {
        h2 { (terms.title) }
        div.asif-tally data-url={ "~/" (encoded(&terms.id)) } { (tally(study, homework)?) }
        @if let Some(intro) = &terms.intro { (html::markdown(intro)) }
        @if let Some(path) = chapter {
            p { "Read " a href=(path) { "the chapter" } " first. An answer counts whether you give it there or here." }
        }
        @for id in exercises { (exercise(study, lab, id, Some(&names))?) }
    })
}

/// The score and the terms. The page asks for it again after each answer.
pub fn tally(study: &Study, homework: &Homework) -> Result<Markup> {
    let (terms, scores) = (&homework.terms, study.scores()?);
    let score @ HomeworkScore { deadline, questions, slip_days, .. } = &scores.homework[&terms.id];
    let allowance = study.class.records.about()?.settings.slip_days;
    let solved = questions.iter().filter(|it| it.solved.is_some() || it.is_free).count();
    let tense = |moment, past: &'static str, future| if moment < study.now { past } else { future };
    Ok(html! {
        p {
            strong { @match homework.rulings.on(study.enrolled.key).award() {
                Some(Award::Excused) => "You are excused.",
                Some(Award::Points(points)) => { (points) " of " (counted(terms.possible(), "point")) ", as set by staff." }
                None => { (score.points()) " of " (counted(terms.possible(), "point")) "." }
            } }
            " " (solved) " of " (counted(questions.len(), "question")) " solved."
            @if let Some((due, closes)) = deadline.due.zip(deadline.closes) {
                (tense(due, " It was due on ", " It is due on ")) (time(due)) "."
                @if due < closes && due < study.now { (tense(closes, " It closed on ", " It closes on ")) (time(closes)) "." }
            }
            @if *slip_days > 0 { " It has used " (counted(slip_days, "slip day")) "." }
        }
        p {
            (terms.rules(allowance).join(" "))
            @if allowance > 0 && terms.late.is_some() {
                " You have " (counted(scores.slip_days_left, "slip day")) " left, which late answers use by themselves."
            }
            " Hints cost nothing, and there is nothing to hand in."
        }
    })
}
