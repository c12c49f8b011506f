//! What the desk's forms send. The reply is the desk's receipt, or its objection, as plain text.

use super::staff::own_student;
use super::{ClassState, Handled};
use crate::class::desk::{Desk, Order, Receipt, Subject, typed};
use crate::class::rulings::Postponement;
use crate::http::Refused;
use crate::quiz::GradeChange;
use anyhow::{Context, Result, anyhow, bail};
use axum::Form;
use axum::extract::Path;
use axum::http::StatusCode;
use indicatif::ProgressBar;
use jiff::{Timestamp, tz::TimeZone};

/// A field that was left empty is absent.
struct Fields(Vec<(String, String)>);

pub async fn carry_out(
    app: ClassState,
    Path((secret, order)): Path<(String, String)>,
    form: Result<Form<Vec<(String, String)>>, axum::extract::rejection::FormRejection>,
) -> Handled<String> {
    app.at_the_desk(secret, move |desk| {
        let Form(mut fields) =
            form.map_err(|error| Refused::new(error.status(), error.body_text()))?;
        fields.retain(|(_, value)| !value.trim().is_empty());
        let fields = Fields(fields);
        let receipt = match fields.text("student") {
            Some(key) => rule(&desk, &order, &fields, &own_student(&desk, key)?),
            None => manage(&desk, &order, &fields),
        };
        let Receipt { lines, notes } = receipt.map_err(|error| {
            Refused::new(
                StatusCode::UNPROCESSABLE_ENTITY,
                format!("Nothing was changed: {error:#}"),
            )
        })?;
        Ok(lines
            .into_iter()
            .chain(notes.iter().map(|note| format!("Note: {note}.")))
            .collect::<Vec<_>>()
            .join("\n"))
    })
    .await
}

/// An order about one student.
fn rule(
    desk: &Desk,
    order: &str,
    fields: &Fields,
    enrolled: &crate::class::EnrolledStudent,
) -> Result<Receipt> {
    let (id, reason) = (|| fields.needed("assignment"), fields.text("reason").unwrap_or_default());
    match order {
        "override" => {
            let points = fields.read("points", typed::amount)?.context("give the points")?;
            desk.override_score(id()?, enrolled, points, fields.has("extra"), reason)
        }
        "excuse" => desk.excuse(id()?, enrolled, reason),
        "reopen" => desk.reopen(id()?, enrolled, fields.read("for", typed::time_limit)?, reason),
        "fresh" => desk.grant_afresh(
            id()?,
            enrolled,
            &fields.words("exercises"),
            fields.moment("due")?,
            reason,
        ),
        "extend" => {
            let due = match (fields.read("later", typed::span)?, fields.moment("due")?) {
                (Some(_), Some(_)) => bail!("give either a span or a date"),
                (span, date) => span.map(Postponement::Minutes).or(date.map(Postponement::Until)),
            };
            desk.extend(
                fields.text("assignment"),
                enrolled,
                due,
                fields.read("limit", typed::extension)?,
                reason,
            )
        }
        _ => bail!("there is no such order about a student"),
    }
}

fn manage(desk: &Desk, order: &str, fields: &Fields) -> Result<Receipt> {
    let (id, sections) = (|| fields.needed("assignment"), fields.all("section"));
    match order {
        "assign" => assign(desk, fields),
        "unassign" => desk.unassign(id()?, &sections),
        "release" => desk.release(id()?, fields.has("scores")),
        "regrade" => {
            let regrading = desk.regrade(id()?, fields.has("apply"), &ProgressBar::hidden())?;
            let mut lines = GradeChange::told(&regrading.changes);
            lines.push(
                if fields.has("apply") { "It is applied." } else { "Nothing was recorded." }.into(),
            );
            Ok(Receipt { lines, notes: regrading.notes })
        }
        "undo" => desk.undo(
            fields.count("number")?.context("give the number")?,
            fields.text("reason").unwrap_or_default(),
        ),
        "weigh" => desk.weigh(
            fields.needed("category")?,
            fields.read("weight", typed::weight)?,
            fields.count("drop")?,
        ),
        "slip" => desk.allow_slip_days(fields.count("days")?.context("give a number of days")?),
        "chapters" => desk.open_chapters(&["all".into()], &fields.all("open")),
        "appoint" => {
            let (staff, _) =
                desk.appoint(fields.needed("name")?, fields.has("instructor"), &sections)?;
            Ok(format!(
                "{} is now {}. Send them their link, from the list below.",
                staff.name,
                staff.post()
            )
            .into())
        }
        "revoke" => desk.revoke(fields.needed("name")?),
        // The page goes there.
        "preview" => Ok(format!("../../../s/{}", desk.preview(fields.text("section"))?).into()),
        _ => bail!("there is no such order"),
    }
}

fn assign(desk: &Desk, fields: &Fields) -> Result<Receipt> {
    let names = fields.words("exercises");
    let subject = match fields.needed("subject")?.split_once('/') {
        Some(("exercises", _)) => Subject::Exercises {
            id: fields.text("id").context("give the homework an ID")?.into(),
            names,
        },
        Some(("named", id)) if !names.is_empty() => Subject::Exercises { id: id.into(), names },
        _ if !names.is_empty() => {
            bail!("to assign the exercises that you have named, choose that under “What”")
        }
        Some(("chapter", name)) => Subject::Chapter(name.into()),
        Some(("homework", id)) => Subject::QuizAsHomework(id.into()),
        Some(("quiz", id)) => Subject::Quiz(id.into()),
        Some(("named", id)) => Subject::Named(id.into()),
        _ => bail!("choose what to assign"),
    };
    let order = Order {
        sections: fields.all("section"),
        opens: fields.moment("opens")?,
        category: fields.text("category").map(String::from),
        closes: fields.moment("closes")?,
        minutes: fields.read("minutes", typed::time_limit)?,
        is_open_book: fields.text("book").map(|it| it == "open"),
        reopens: false,
        widens: fields.has("everybody"),
        dropped: fields.words("drop"),
        due: fields.moment("due")?,
        attempts: fields.read("attempts", typed::attempts)?,
        late_minutes: fields.read("late", typed::span)?,
        penalty: fields.read("penalty", typed::penalty)?,
        title: fields.text("title").map(String::from),
    };
    desk.assign(&subject, order)
}

impl Fields {
    fn all(&self, name: &str) -> Vec<String> {
        self.0.iter().filter(|it| it.0 == name).map(|it| it.1.clone()).collect()
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|it| it.0 == name).map(|it| it.1.trim())
    }

    fn has(&self, name: &str) -> bool {
        self.text(name).is_some()
    }

    fn needed(&self, name: &str) -> Result<&str> {
        self.text(name).with_context(|| format!("give the {name}"))
    }

    fn words(&self, name: &str) -> Vec<String> {
        let words = self.text(name).unwrap_or_default().split([' ', ',', ';']);
        words.filter(|it| !it.is_empty()).map(String::from).collect()
    }

    fn read<T>(&self, name: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>> {
        let fault = |text, why| anyhow!("“{}” will not do; {why}", course::text::excerpt(text));
        self.text(name).map(|text| read(text).map_err(|why| fault(text, why))).transpose()
    }

    fn count<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.read(name, |text| text.parse().map_err(|_| "give a whole number".into()))
    }

    /// In the zone of the browser, which is that in which its pages show times.
    fn moment(&self, name: &str) -> Result<Option<Timestamp>> {
        let zone = match self.text("zone").filter(|_| self.has(name)) {
            Some(zone) => {
                TimeZone::get(zone).context("the server does not know your browser's time zone")?
            }
            None => TimeZone::system(),
        };
        self.read(name, |text| typed::moment_in(&zone, text))
    }
}
