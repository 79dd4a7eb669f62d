use super::outcome::Outcome;
use super::part::UnitPart;
use crate::catalog::strictness;
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId;
use crate::rules::names::is_remark;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::yaml_readers::repeated_keys;

pub const RULE: Rule = Rule {
    id: "key-repeated",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "Settings, a manifest or a prompt's frontmatter have the same key twice in one object.",
    why: "A JSON reader keeps the last and drops the other, so a second `PreToolUse` switches off the first. Where \
        the client refuses the file for it, the tier is that of any unreadable file.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "-- .claude/settings.json\n{\"permissions\": {\"deny\": [\"WebFetch\"], \"deny\": [\"WebSearch\"]}}\n",
        "-- .claude/settings.json\n{\"permissions\": {\"deny\": [\"WebFetch\", \"WebSearch\"]}}\n",
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::all(subject).filter(UnitPart::is_readable) {
        for (name, span) in repeated_keys(part.fields()).into_iter().filter(|(name, _)| !is_remark(name)) {
            let outcome = Outcome::unreadable(&part, |client| refuses(&part, client, name));
            let (tier, consequence) = if outcome.0.is_empty() {
                let is_cosmetic = !part.is_data() && name == "color";
                let tier = part.tier(if is_cosmetic { Tier::Could } else { Tier::Should });
                (tier, "one of its values is lost".to_owned())
            } else {
                (outcome.tier(&part), outcome.consequence(&part))
            };
            let message = format!("`{name}` is given twice, so {consequence}");
            out.push(Draft::new(tier, part.file, span, message, "Merge the two.").key(name));
        }
    }
}

fn refuses(part: &UnitPart<'_>, client: ClientId, key: &str) -> bool {
    part.form.is_some_and(|form| strictness::refuses_repeated(client, form, key))
}

/// Whether a repeated key keeps `client` from reading the file.
pub fn is_refused(part: &UnitPart<'_>, client: ClientId) -> bool {
    repeated_keys(part.fields()).iter().any(|(key, _)| refuses(part, client, key))
}
