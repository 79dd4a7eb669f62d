use crate::catalog::{Destination, HostKind};
use crate::finding::{Category, Place, Tier};
use crate::limits;
use crate::rules::{Check, Draft, Rule, Subject};
use crate::syntax::{Format, Language};
use crate::text::{clip, regex};

pub const RULE: Rule = Rule {
    id: "url-dead",
    category: Category::Health,
    tier: Tier::Should,
    summary: "A URL in a skill no longer answers.",
    why: "It is checked only with `--online`. Dead is 404, 410, a server error, or no answer in 5 seconds; any other \
        refusal shows that the server is there. Placeholders, private addresses, webhooks and request catchers are \
        never contacted.",
    tags: &[],
    check: Check::Audit,
    examples: None,
};

/// Each URL in the documents and shell scripts that the skill leads to, at its first place.
pub fn urls(skill: &Subject<'_>) -> Vec<(String, Place)> {
    let mut found: Vec<(String, Place)> = Vec::new();
    let files = skill.unit.files.iter().filter(|file| file.own && file.reached);
    for file in files.filter(|file| matches!(file.format, Format::Markdown | Format::Code(Language::Shell))) {
        for written in regex!(r#"https?://[!#-&(-;=?-\[\]-_a-z~{}<]+"#).find_iter(file.source()) {
            let url = trimmed(written.as_str());
            let to = Destination::parse(url);
            let is_template = url.contains(['$', '{', '<', '*', '['])
                || url.contains("/:")
                || written.as_str().contains("...")
                || regex!(r"(?i)your[-_]|xxx|[/=](?-i:[A-Z]+_[A-Z_]+|OWNER|ID)\b").is_match(url);
            let is_trap = to.is_anonymous() && to.kind != HostKind::Address || to.kind == HostKind::Webhook;
            let is_struck = file.document.as_ref().is_some_and(|document| document.is_struck_through(written.start()));
            if found.len() < limits::URLS_PROBED
                && !is_struck
                && !is_template
                && !is_trap
                && found.iter().all(|(known, _)| known != url)
            {
                found.push((url.to_owned(), file.place(&(written.start()..written.start() + url.len()))));
            }
        }
    }
    found
}

/// Without the fragment, and without the punctuation of the sentence or link around it.
fn trimmed(written: &str) -> &str {
    let (mut url, mut depth) = (written, 0_usize);
    for (at, c) in written.char_indices() {
        match c {
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ')' | ']' | '#' => {
                url = &written[..at];
                break;
            }
            _ => {}
        }
    }
    url.split("</").next().unwrap_or(url).trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '_'])
}

/// `outcome` completes "it ...".
pub fn draft<'a>(url: &str, place: &Place, outcome: &str) -> Draft<'a> {
    let message = format!("names `{}`, which {outcome}", clip(url, 200));
    Draft::at(Tier::Should, place.clone(), message, "Update the URL, or remove it.").key(url)
}
