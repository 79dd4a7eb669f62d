use super::part::{UnitPart, named};
use crate::catalog::agent_files::{Base, Form};
use crate::catalog::loaders::subagent_needs;
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId::*;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::Value;
use crate::syntax::frontmatter::Problem;
use crate::text::{join_and, paths};

pub const RULE: Rule = Rule {
    id: "subagent-incomplete",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "A subagent lacks a name, a description or another field that its client needs.",
    why: "In a project it is skipped without a word, which is a MUST. In a plugin or in Copilot it is never chosen, \
        which is a SHOULD, as is a file with no frontmatter at all. A README is no subagent, nor is a plain page in \
        a folder further down.",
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
        // A value of the wrong type is `shape-invalid`'s.
        let is_missing = |key: &&str| {
            part.fields()
                .get(key)
                .is_none_or(|it| matches!(it.value, Value::Null) || it.as_str().is_some_and(|it| it.trim().is_empty()))
        };
        for &client in &part.clients {
            let missing: Vec<&str> = subagent_needs(client, is_in_plugin).iter().copied().filter(is_missing).collect();
            if missing.is_empty() {
                continue;
            }
            let is_skipped = client != Copilot && !(client == ClaudeCode && is_in_plugin);
            let tier = part.tier(if is_skipped && !is_plain && !is_in_plugin { Tier::Must } else { Tier::Should });
            let (keys, who) = (join_and(missing.iter().map(|key| format!("`{key}`"))), named(&[client]));
            let consequence = if is_skipped { "will skip it" } else { "cannot tell when to use it" };
            let (lack, advice) = if is_plain {
                (
                    "has no frontmatter".to_owned(),
                    format!("Add frontmatter with {keys}, or move the file out of this folder."),
                )
            } else {
                (format!("lacks {keys}"), format!("Add {keys}."))
            };
            out.push(Draft::new(tier, file, 0..3, format!("the subagent {lack}, so {who} {consequence}"), advice));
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
