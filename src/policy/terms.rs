//! `[decisions]`: what a decision needs in order to count.

use std::num::NonZeroU16;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::Deserialize;

use super::Decision;
use super::decisions::today;

/// What a decision needs in order to count.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Terms {
    /// Whether a change's own decision on a security finding, or on a closed list, waits for another person's approval.
    pub approval: bool,
    /// Each decision must expire within so many days of its date.
    pub max_days: Option<NonZeroU16>,
}

impl Terms {
    /// The latest expiry that a decision may have, if it is made today.
    pub fn latest_expiry(self) -> Option<Date> {
        self.latest_from(today())
    }

    fn latest_from(self, day: Date) -> Option<Date> {
        self.max_days.map(|days| day.saturating_add(i32::from(days.get()).days()))
    }

    /// Its author writes a decision's date, so one in the future gains nothing.
    pub fn outlasted_by(self, decision: &Decision) -> bool {
        let latest = self.latest_from(decision.date.min(today()));
        latest.is_some_and(|latest| decision.expires.is_none_or(|expires| expires > latest))
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self {
            approval: self.approval || other.approval,
            max_days: self.max_days.into_iter().chain(other.max_days).min(),
        }
    }
}
