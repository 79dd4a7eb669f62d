use indoc::indoc;

use crate::catalog::clients::{self, Client};
use crate::catalog::refusals::{self, Flaw};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};
use crate::text::join_and;

pub const RULE: Rule = Rule {
    id: "field-unknown",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "The frontmatter has a key that no client documents, or that a target client refuses.",
    why: "Most clients ignore such a key, which is a COULD. It is a SHOULD when it looks like a slip for a real key, \
        since that setting then does nothing, or when fft_nano is a target.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            allowed_tools: Read
            ---
            List the changes."},
        indoc! {r#"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            allowed-tools: Read
            argument-hint: "[tag]"
            ---
            List the changes."#},
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let is_strict = |client: &&Client| refusals::refuses(client.id, Flaw::UnknownKey);
    let strict: Vec<&Client> = skill.clients().iter().map(|&id| Client::of(id)).filter(is_strict).collect();
    let (mut refused, mut ignored) = (Vec::new(), Vec::new());
    for key in skill.front().fields.entries().iter().filter_map(|(key, _)| key.as_str()) {
        if strict.iter().any(|client| !client.knows_field(key)) {
            refused.push(key);
        } else if !clients::known_fields().any(|known| known == key) {
            match nearest(key, clients::known_fields())
                .filter(|meant| skill.front().fields.get(meant).is_none() && changes_behaviour(meant))
            {
                Some(meant) => {
                    let message = format!("has the key `{key}`, which clients ignore");
                    let written = skill.front().fields.entry(key).map(|(written, _)| &written.span);
                    let fix = written.and_then(|span| crate::rules::names::respell(skill.main(), span, key, meant));
                    out.push(
                        skill.at_field(key, Tier::Should, message, format!("Write `{meant}`.")).key(key).fixed_by(fix),
                    );
                }
                None => ignored.push(key),
            }
        }
    }
    for (keys, (tier, consequence)) in [
        (refused, skill.refusal(Flaw::UnknownKey, Tier::Could)),
        (ignored, (Tier::Could, ", which no client documents".to_owned())),
    ] {
        if let Some(first) = keys.first() {
            let message =
                format!("has {} in its frontmatter{consequence}", join_and(keys.iter().map(|key| format!("`{key}`"))));
            out.push(skill.at_field(first, tier, message, "Move it under `metadata`.").key(keys.join(" ")));
        }
    }
}

fn changes_behaviour(key: &str) -> bool {
    key.contains(['-', '_']) || key == "description"
}

/// The one of `known` that `word` is most likely a slip for.
fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase().replace('_', "-");
    let distances = known
        .into_iter()
        .filter(|known| known.len().abs_diff(word.len()) <= (known.len() / 5).min(2))
        .map(|known| (strsim::osa_distance(&word, &known.to_lowercase().replace('_', "-")), known));
    distances.filter(|&(distance, known)| distance <= (known.len() / 5).min(2)).min().map(|(_, known)| known)
}
