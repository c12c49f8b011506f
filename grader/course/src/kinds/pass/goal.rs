//! A count that a pass must bring down, such as `loads <= 120`.

use crate::text::pattern;
use base::measurement::{Total, Totals};
use std::fmt;
use std::str::FromStr;
use strum::VariantNames;

#[derive(Debug)]
pub struct Goal {
    pub total: Total,
    most: u64,
}

impl Goal {
    pub fn is_met_by(&self, totals: &Totals) -> bool {
        totals[self.total] <= self.most
    }

    /// How much of the way from `before` to the goal has been come.
    pub fn progress(&self, before: &Totals, after: &Totals) -> f64 {
        let (saved, wanted) = (
            before[self.total].saturating_sub(after[self.total]),
            before[self.total].saturating_sub(self.most),
        );
        if self.is_met_by(after) { 1.0 } else { saved as f64 / wanted.max(1) as f64 }
    }
}

impl FromStr for Goal {
    type Err = String;

    fn from_str(text: &str) -> Result<Goal, String> {
        let parts = pattern!(r"^(\w+) *<= *(\d+)$").captures(text);
        let goal = parts
            .and_then(|it| Some(Goal { total: it[1].parse().ok()?, most: it[2].parse().ok()? }));
        goal.ok_or_else(|| {
            format!(
                "of a pass, require `COUNT <= NUMBER`, where COUNT is one of {}",
                Total::VARIANTS.join(", ")
            )
        })
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} <= {}", self.total, self.most)
    }
}
