use version_compare::Cmp;

use crate::finding::{Category, Id, Place, Tier};
use crate::rules::{Check, Draft, Rule};

pub const RULE: Rule = Rule {
    id: "version-not-raised",
    category: Category::House,
    tier: Tier::Must,
    summary: "A skill or a plugin changed, and its version did not go up.",
    why: "Clients that cache by version never fetch the change. `version-bump` under `[require]` asks for this, in \
          comparisons only. It covers `metadata.version` or `version` in a skill, each manifest of a plugin, and its \
          marketplace entries. For what is staged it is a SHOULD, since another commit of the branch may raise it.",
    tags: &[],
    check: Check::Audit,
    examples: None,
};

/// One place where a version is written.
pub struct Version {
    pub text: String,
    pub place: Place,
}

/// `what` leads the message. `change` identifies what changed, so that a decision covers no later change.
pub fn check(what: &str, before: &Version, after: Option<&Version>, change: Id, tier: Tier) -> Option<Draft<'static>> {
    let old = &before.text;
    let fault = match after.map(|after| (&after.text, order(&after.text, old))) {
        None => format!("no longer has a version, which was `{old}`"),
        Some((_, Cmp::Eq)) => format!("still has the version `{old}`"),
        Some((new, Cmp::Lt)) => format!("has gone down from the version `{old}` to `{new}`"),
        Some(_) => return None,
    };
    let (message, advice) = (format!("{what}has changed, and {fault}"), format!("Give it a version above `{old}`."));
    Some(Draft::at(tier, after.unwrap_or(before).place.clone(), message, advice).about(&change.to_string()))
}

/// What is no number, such as a commit's id, need only differ.
fn order(new: &str, old: &str) -> Cmp {
    let number = |text: &'_ str| {
        let text = text.trim_start_matches(['v', 'V']).split('+').next().unwrap_or_default().to_owned();
        Some(text).filter(|text| text.split(['.', '-']).next().is_some_and(|first| first.parse::<u64>().is_ok()))
    };
    let compared = number(new).zip(number(old)).and_then(|(new, old)| version_compare::compare(new, old).ok());
    compared.unwrap_or(if new == old { Cmp::Eq } else { Cmp::Ne })
}
