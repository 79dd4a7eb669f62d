//! The security MUSTs that a change brings, and hides by its own edit to the config.

use std::collections::BTreeSet;

use super::{Comparing, open_and_compare};
use crate::audit::{Asking, Outcome, PolicyFrom};
use crate::finding::{Finding, Id};
use crate::policy::{CONFIG_PATH, Invalid};
use crate::text::{join_and, visible};
use crate::unit::Contents;

/// If `outcome` obeys the change's own config, compares under the base's too, and notes what only that finds.
pub fn note(outcome: &mut Outcome, request: &Comparing<'_>, contents: &Contents) -> Result<(), Invalid> {
    let mut edits = outcome.comparison.iter().flat_map(|comparison| &comparison.policy_edits);
    if !edits.any(|edit| edit.applied && edit.path == CONFIG_PATH) {
        return Ok(());
    }
    let under_base = Comparing {
        tip: request.base,
        policy: PolicyFrom::Base,
        whole: false,
        asking: Asking::default(),
        cache: None,
        ..*request
    };
    let strict = open_and_compare(&under_base, contents)?;
    let kept: BTreeSet<Id> = outcome.findings.iter().filter(|it| it.is_security_must()).map(|it| it.id).collect();
    let hidden =
        strict.items(|found: &Finding| found.is_security_must() && found.counts() && !kept.contains(&found.id));
    if !hidden.is_empty() {
        let names = hidden.iter().map(|item| format!("`{}` at `{}`", item.finding.rule, item.finding.place.label()));
        let notice = format!("This change's edit to {CONFIG_PATH} hides or lowers {}.", join_and(names));
        outcome.notices.push(visible(&notice));
    }
    outcome.excused_by_config = hidden.len();
    Ok(())
}
