use super::{ADVICE, Compared};
use crate::catalog::keys::{Effect, SERVERS};
use crate::changes::{Detail, Edit, Field, Outline};
use crate::finding::{Category, Tier};
use crate::rules::security::words::code;
use crate::rules::{Check, Draft, Drafts, Rule};
use crate::text::join_and;
use crate::unit::UnitKind;

pub const RULE: Rule = Rule {
    id: "tool-limit-lifted",
    category: Category::Security,
    tier: Tier::Should,
    summary: "A list of the only tools that a unit may use is dropped, or a tool that it was kept from is let in.",
    why: "A subagent with no `tools` gets every tool, so the edit that grants the most is a deleted line. A wildcard \
          does the same, and so does an agent that drops a `deny` or an `ask` under `permission`, or a read-only \
          mode. Dropping `allowed-tools` is no finding, since that list only spares prompts. Only a \
          comparison finds it.",
    tags: &["CWE-250", "AST03"],
    check: Check::Audit,
    examples: None,
};

pub(super) fn check(compared: &Compared<'_>, out: &mut Drafts<'_>) {
    let nothing = Outline::default();
    // A project's settings hold back an agent that is still there when they are gone.
    let Some(after) = compared.after.or((compared.kind == UnitKind::Settings).then_some(&nothing)) else { return };
    let mut let_in = Vec::new();
    for edit in compared.edits.iter().filter(|edit| !is_of_lost_server(edit, after)) {
        match (&edit.detail, &edit.before, &edit.after) {
            (Detail::ToolList, Some(tools), None) => {
                let message = format!("can now use every tool: {} held it to {}", code(&edit.key), code(tools));
                let draft = Draft::at(Tier::Should, compared.place_of_removal(&edit.spot), message, ADVICE);
                out.push(draft.key(format!("{}\n{tools}", edit.key)));
            }
            (Detail::Field(field), Some(was), now)
                if is_lifted(field, was, now.as_deref(), after)
                    || compared.kind != UnitKind::Settings && is_permitted(field, was, now.as_deref(), after) =>
            {
                let_in.push((edit, if field.is_item { was.clone() } else { format!("{}: {was}", edit.key) }));
            }
            _ => {}
        }
    }
    if let Some((first, _)) = let_in.first() {
        let limits: Vec<&str> = let_in.iter().map(|(_, limit)| limit.as_str()).collect();
        let message = format!("drops its limit on tools, {}", join_and(limits.iter().map(|limit| code(limit))));
        out.push(
            Draft::at(Tier::Should, compared.place_of_removal(&first.spot), message, ADVICE).key(limits.join("\n")),
        );
    }
}

fn is_of_lost_server(edit: &Edit, after: &Outline) -> bool {
    let Some((holder, rest)) = edit.key.split_once('.') else { return false };
    SERVERS.contains(&holder) && !after.servers.iter().any(|server| rest.starts_with(&format!("{}.", server.name)))
}

/// The denials under `permissions`, and Codex's rules, are `capability-gain`'s to report.
fn is_lifted(field: &Field, was: &str, now: Option<&str>, after: &Outline) -> bool {
    let keys: Vec<&str> = field.keys.iter().map(String::as_str).collect();
    match (field.effect, keys.as_slice()) {
        (_, ["permissions" | "prefix_rule", ..]) => false,
        (Some(Effect::Withholds), _) => now.is_none() && !is_kept_out(was, after),
        (Some(Effect::Sets), [.., "tools", tool]) => was == "false" && !is_denied(tool, after),
        (Some(Effect::Sets), ["readonly"]) => was == "true",
        // The modes that hold nothing back are `safeguard-off`'s.
        (Some(Effect::Sets), ["sandbox_mode"]) => was == "read-only" && now != Some("danger-full-access"),
        (Some(Effect::Sets), ["permissionMode"]) => was == "plan" && now != Some("bypassPermissions"),
        _ => false,
    }
}

/// Whether an OpenCode agent's `permission` holds a tool back less, and nothing else has taken that over.
fn is_permitted(field: &Field, was: &str, now: Option<&str>, after: &Outline) -> bool {
    let strictness = |answer: &str| ["ask", "deny"].iter().position(|known| *known == answer.replace("false", "deny"));
    let covers = |grant: &&Field| {
        let keys = grant.keys.strip_suffix(&["*".to_owned()]).unwrap_or(&grant.keys);
        keys.first().is_some_and(|key| key == "permission" || key == "tools")
            && field.keys[1..].starts_with(&keys[1..])
            && (now.is_none() || grant.keys[0] == "tools")
    };
    field.keys.first().is_some_and(|key| key == "permission")
        && strictness(was) > now.and_then(strictness)
        && !after.grants.iter().filter(covers).any(|grant| strictness(&grant.value.text) >= strictness(was))
}

/// Whether a list of the only tools does the job that a list of withheld ones did.
fn is_kept_out(tool: &str, after: &Outline) -> bool {
    let with = |effect| after.grants.iter().filter(move |grant| grant.effect == Some(effect));
    let is_limited = with(Effect::Limits).next().is_some();
    is_limited && with(Effect::Limits).all(|grant| grant.value.text != tool && grant.value.text != "*")
        || with(Effect::Withholds).any(|grant| grant.value.text == tool)
}

/// OpenCode has two ways to say it.
fn is_denied(tool: &str, after: &Outline) -> bool {
    after.grants.iter().any(|grant| grant.last_key() == tool && grant.value.text == "deny")
}
