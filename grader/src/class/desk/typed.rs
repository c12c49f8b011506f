//! Times, spans and shares as staff type them, in a command or a form. An error says what to type.

use crate::class::Extension;
use crate::class::homework_terms::Penalty;
use crate::class::rulings::Postponement;
use crate::quiz::now;
use course::content::quiz::MOST_MINUTES;
use course::text::{pattern, plain_punctuation};
use jiff::civil::{Date, DateTime};
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};

/// A year.
const LONGEST_SPAN: u32 = 366 * 1440;
const MOST_ATTEMPTS: u32 = 1000;

/// How many answers each question of homework takes.
#[derive(Clone, Copy)]
pub enum Attempts {
    Unlimited,
    Counted(u32),
}

/// In this machine's zone, unless it names another.
pub fn moment(text: &str) -> Result<Timestamp, String> {
    moment_in(&TimeZone::system(), text)
}

pub fn moment_in(zone: &TimeZone, text: &str) -> Result<Timestamp, String> {
    let text = text.trim();
    let usage = "give `now`, or a date and a time such as '2027-03-02 09:00'";
    if text.eq_ignore_ascii_case("now") {
        return Ok(now());
    }
    if !text.contains(':') {
        return Err(usage.into());
    }
    if text.contains('[') {
        return text.parse::<ZonedDateTime>().map(|it| it.timestamp()).map_err(|it| it.to_string());
    }
    text.parse().or_else(|_| {
        let time: DateTime = text.parse().map_err(|_| usage)?;
        let unclear = "the clocks change then; add the offset, as in '2027-11-07 01:30-05:00'";
        Ok(zone.to_ambiguous_timestamp(time).unambiguous().map_err(|_| unclear)?)
    })
}

/// A [`moment`], or the last second of a date.
pub fn due_date(text: &str) -> Result<Timestamp, String> {
    match text.trim().parse::<Date>() {
        Ok(date) if !text.contains(':') => moment(&format!("{date} 23:59:59")),
        _ => moment(text),
    }
}

/// The minutes of `2d`, `1 day and 12 hours` or `45m`.
pub fn span(text: &str) -> Result<u32, String> {
    let usage =
        || "give days, hours or minutes, such as 2d, 12h, 45m or 1d12h, up to a year".to_owned();
    let part = pattern!(r"(\d+(?:\.\d+)?) *(weeks?|w|days?|d|hours?|hrs?|h|minutes?|mins?|m)");
    let text = text.to_lowercase();
    if !part.is_match(&text)
        || !pattern!(r"^[ ,+]*(and *)*$").is_match(&part.replace_all(&text, ""))
    {
        return Err(usage());
    }
    let mut minutes = 0.0;
    for (_, [count, unit]) in part.captures_iter(&text).map(|found| found.extract()) {
        let unit = match &unit[..1] {
            "w" => 7.0 * 1440.0,
            "d" => 1440.0,
            "h" => 60.0,
            _ => 1.0,
        };
        minutes += count.parse::<f64>().map_err(|_| usage())? * unit;
    }
    (minutes <= f64::from(LONGEST_SPAN)).then_some(minutes.round() as u32).ok_or_else(usage)
}

/// Minutes, a [`span`], or a share of the time limit.
pub fn extension(text: &str) -> Result<Extension, String> {
    let number = |text: &str| text.trim().parse().ok();
    let extension = match text.trim().strip_suffix('%') {
        Some(share) => number(share).map(|percent| Extension { percent, minutes: 0 }),
        None => number(text).or(span(text).ok()).map(|minutes| Extension { minutes, percent: 0 }),
    };
    let usage =
        format!("give up to {MOST_MINUTES} minutes, as in 15, 2h or 1d, or a share such as 50%");
    extension.filter(|it| it.minutes.max(it.percent) <= MOST_MINUTES).ok_or(usage)
}

/// A time limit, in minutes unless it says otherwise.
pub fn time_limit(text: &str) -> Result<u32, String> {
    let minutes = extension(text).ok().map(|it| it.minutes).filter(|&minutes| minutes > 0);
    minutes.ok_or(format!("give from 1 to {MOST_MINUTES} minutes"))
}

/// A [`span`], or a [`due_date`].
pub fn postponement(text: &str) -> Result<Postponement, String> {
    if text.contains(['-', ':']) && text.trim().starts_with(|first: char| first.is_ascii_digit()) {
        return due_date(text).map(Postponement::Until);
    }
    span(text).map(Postponement::Minutes).map_err(|usage| usage + ", or a date and a time")
}

/// `20%` once, or `10%/day`.
pub fn penalty(text: &str) -> Result<Penalty, String> {
    let text = plain_punctuation(text).to_lowercase();
    let found = pattern!(r"^\s*(0|[\d.]+ *%)\s*((?:/|per |a |each )\s*(?:day|d)|daily)?\s*$")
        .captures(&text);
    let penalty = found.and_then(|found| {
        let percent = found[1].trim_end_matches(['%', ' ']).parse().ok()?;
        (percent <= 100.0).then_some(Penalty { percent, is_daily: found.get(2).is_some() })
    });
    penalty.ok_or("give a share such as 20%, or 10%/day".into())
}

pub fn attempts(text: &str) -> Result<Attempts, String> {
    match text.trim().parse() {
        Ok(count @ 1..=MOST_ATTEMPTS) => Ok(Attempts::Counted(count)),
        _ if text.trim().eq_ignore_ascii_case("unlimited") => Ok(Attempts::Unlimited),
        _ => Err(format!("give a number from 1 to {MOST_ATTEMPTS}, or `unlimited`")),
    }
}

/// Points or a weight, with a decimal point or a decimal comma.
pub fn amount(text: &str) -> Result<f64, String> {
    let is_plain = pattern!(r"^(\d{1,6}(\.\d*|,\d\d?)?|\.\d+)$").is_match(text.trim());
    let amount = text.trim().replace(',', ".").parse().ok().filter(|_| is_plain);
    amount.ok_or("give a number such as 7.5".into())
}

pub fn weight(text: &str) -> Result<f64, String> {
    amount(text.trim().trim_end_matches('%'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_needs_its_unit() {
        let spans = ["2d", "1D12h", "1 day and 30 minutes", "1.5 hours", "+45m", "0d"];
        assert_eq!(spans.map(|it| span(it).unwrap()), [2880, 2160, 1470, 90, 45, 0]);
        assert!(
            ["3", "", "2 months", "-2d", "1,5h", "400d", "2d3"].iter().all(|it| span(it).is_err())
        );
    }

    #[test]
    fn a_penalty_is_a_share() {
        let read = |text| penalty(text).ok().map(|it| (it.percent, it.is_daily));
        let wanted = [
            Some((20.0, false)),
            Some((2.5, true)),
            Some((10.0, true)),
            Some((0.0, false)),
            None,
            None,
        ];
        assert_eq!(["20%", "2.5%/day", "10 % per day", "0", "0.1", "120%"].map(read), wanted);
    }

    #[test]
    fn an_amount_is_never_guessed() {
        assert_eq!(
            ["7,5", " 7.5 ", "1,000", "NaN", "-1", "1e3"].map(|it| amount(it).ok()),
            [Some(7.5), Some(7.5), None, None, None, None]
        );
    }
}
