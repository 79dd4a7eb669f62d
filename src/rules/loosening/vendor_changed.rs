use super::Compared;
use crate::finding::{Category, Tier};
use crate::rules::security::words::code;
use crate::rules::{Check, Draft, Drafts, Rule};

pub const RULE: Rule = Rule {
    id: "vendor-changed",
    category: Category::Security,
    tier: Tier::Should,
    summary: "A vendored unit now comes from another owner.",
    why: "Whoever controls the new source writes this update and every later one. A new version, or a move within one \
          account, is shown and is no finding. Only a comparison finds it.",
    tags: &["CWE-494", "AST02"],
    check: Check::Audit,
    examples: None,
};

pub(super) fn check(compared: &Compared<'_>, out: &mut Drafts<'_>) {
    let now = compared.after.and_then(|after| after.origin.as_ref());
    let Some((was, now)) = compared.before.origin.as_ref().zip(now).filter(|(was, now)| was.owner != now.owner) else {
        return;
    };
    let message = format!("now comes from {}, in place of {}", code(&now.source), code(&was.source));
    let advice = "Check that its author has moved it there, then accept this.";
    out.push(Draft::at(Tier::Should, crate::finding::Place::file(&now.spot.path), message, advice).key(&now.owner));
}
