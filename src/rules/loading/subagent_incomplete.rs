use super::outcome::{self, Outcome};
use super::part::{UnitPart, named};
use crate::catalog::agent_files::{Base, Form};
use crate::catalog::strictness::{Loss, REMOTE_AGENT_KEYS, subagent_needs};
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId::{self, *};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::{Node, Value};
use crate::syntax::frontmatter::Problem;
use crate::text::{join_and, paths};

pub const RULE: Rule = Rule {
    id: "subagent-incomplete",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "A subagent lacks a name, a description or another field that its client needs.",
    why: "The client skips it without a word, which is a MUST if no other client loads it. In Claude Code's plugins it \
        is never chosen, which is a SHOULD, as is a file with no frontmatter at all. A README is no subagent, nor is \
        a plain page in a folder further down.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "-- .claude/agents/review.md\n---\nname: review\n---\nReview the change.\n",
        "-- .claude/agents/review.md\n---\nname: review\ndescription: Reviews a change.\n---\nReview the change.\n",
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::all(subject).filter(|part| part.form == Some(Form::Subagent)) {
        let (file, is_in_plugin) = (part.file, part.base == Base::Plugin);
        let is_plain = matches!(file.front.problem, Some(Problem::Absent | Problem::NotFirst));
        let is_page = is_plain && (!part.is_loaded || paths::name(paths::parent(&file.path)) != "agents");
        if is_page || !part.is_readable() && !matches!(file.front.problem, Some(Problem::Absent)) {
            continue;
        }
        for &client in &part.clients {
            if let Some(draft) = incomplete(subject, &part, client, is_plain) {
                out.push(draft);
            }
        }
        let is_refused = |name: &&str| name.contains(':') || name.starts_with('-');
        if let Some(name) = file.front.name().filter(is_refused).filter(|_| part.clients.contains(&ClaudeCode)) {
            let tier = part.tier(if is_in_plugin { Tier::Should } else { Tier::Must });
            let message =
                format!("the name `{name}` holds `:` or starts with `-`, so Claude Code will skip the subagent");
            let advice = "Use lower-case letters and hyphens.";
            out.push(Draft::new(tier, file, file.front.span_of("name"), message, advice).key("name"));
        }
    }
}

/// A value of the wrong type is `shape-invalid`'s.
pub fn lacks(part: &UnitPart<'_>, key: &str) -> bool {
    let is_blank =
        |value: &Node| matches!(value.value, Value::Null) || value.as_str().is_some_and(|it| it.trim().is_empty());
    part.fields().get(key).is_none_or(is_blank)
}

fn missing(part: &UnitPart<'_>, client: ClientId) -> Vec<&'static str> {
    let is_remote = client == Gemini && REMOTE_AGENT_KEYS.iter().any(|key| !lacks(part, key));
    let needed = subagent_needs(client, part.base == Base::Plugin).iter().copied();
    needed.filter(|key| !is_remote && lacks(part, key)).collect()
}

fn incomplete<'a>(subject: &Subject<'a>, part: &UnitPart<'a>, client: ClientId, is_plain: bool) -> Option<Draft<'a>> {
    let keys = missing(part, client);
    let is_blank = keys.iter().all(|key| is_tolerated(part, client, key));
    let keys = Some(join_and(keys.iter().map(|key| format!("`{key}`")))).filter(|keys| !keys.is_empty())?;
    let loss = outcome::unreadable(part, client);
    let (tier, consequence) = if client == Codex && has_config_beside(subject, part) {
        (part.tier(Tier::Should), "Codex can use it only if `config.toml` declares it under `agents`".to_owned())
    } else if loss < Loss::File || is_blank {
        (part.tier(Tier::Should), format!("{} cannot tell when to use it", named(&[client])))
    } else {
        let everywhere = Outcome::unreadable(part, |client| !missing(part, client).is_empty());
        let tier = if is_plain { part.tier(Tier::Should) } else { everywhere.tier(part) };
        (tier, Outcome(vec![(client, loss)]).consequence(part))
    };
    let (lack, advice) = if is_plain {
        ("has no frontmatter".to_owned(), format!("Add frontmatter with {keys}, or move the file out of this folder."))
    } else {
        (format!("lacks {keys}"), format!("Add {keys}."))
    };
    Some(Draft::new(tier, part.file, 0..3, format!("the file {lack}, so {consequence}"), advice))
}

/// Spaces pass for a description, and Copilot takes an empty one too.
fn is_tolerated(part: &UnitPart<'_>, client: ClientId, key: &str) -> bool {
    let text = part.fields().get(key).and_then(Node::as_str);
    client != Codex && text.is_some_and(|text| client == Copilot || !text.is_empty())
}

/// Codex's config can name a subagent's file, and give its name and description.
fn has_config_beside(subject: &Subject<'_>, part: &UnitPart<'_>) -> bool {
    let home = paths::ancestors(&part.file.path).find(|folder| paths::name(folder) == "agents").map(paths::parent);
    home.is_some_and(|home| subject.layout.is_entry(&paths::join(home, "config.toml")))
}
