use std::collections::BTreeSet;

use super::Compared;
use crate::catalog::keys::{Effect, REMOTE_PROGRAMS, SHELL_TOOLS};
use crate::changes::Field;
use crate::finding::{Category, Tier};
use crate::rules::security::words::code;
use crate::rules::{Check, Draft, Drafts, Rule};
use crate::text::{join_and, paths};

pub const RULE: Rule = Rule {
    id: "remote-program-granted",
    category: Category::Security,
    tier: Tier::Should,
    summary: "A change pre-approves every command of a program that changes things remotely, such as `Bash(aws:*)`.",
    why: "The agent can then delete a bucket or merge a pull request with the user's login and no prompt. A grant of \
          one subcommand, such as `Bash(gh pr view:*)`, is no finding. Only a comparison finds it.",
    tags: &["CWE-250", "AST03"],
    check: Check::Audit,
    examples: None,
};

pub(super) fn check(compared: &Compared<'_>, out: &mut Drafts<'_>) {
    let had: BTreeSet<&str> = compared.before.grants.iter().filter_map(command_prefix).collect();
    let is_new_program = |prefix: &&str| REMOTE_PROGRAMS.contains(prefix) && !had.contains(prefix) && !had.contains("");
    let grants = compared.after.iter().flat_map(|after| &after.grants);
    let new: Vec<_> = grants.filter_map(|grant| Some((grant, command_prefix(grant).filter(is_new_program)?))).collect();
    let Some((first, _)) = new.first() else { return };
    let written = |grant: &Field| code(if grant.is_item { &grant.value.text } else { grant.last_key() });
    let programs: BTreeSet<&str> = new.iter().map(|(_, program)| *program).collect();
    let message = format!(
        "now pre-approves {}: every command of {}, with those that change things remotely",
        join_and(new.iter().map(|(grant, _)| written(grant))),
        join_and(programs.iter().map(|program| code(program))),
    );
    let advice = "Grant only the subcommands that the work needs, or accept this.";
    out.push(
        Draft::at(Tier::Should, compared.place(&first.spot), message, advice).key(Vec::from_iter(programs).join(" ")),
    );
}

/// The words that a command must start with to be pre-approved by `grant`. Empty if any command is.
fn command_prefix(grant: &Field) -> Option<&str> {
    let keys: Vec<&str> = grant.keys.iter().map(String::as_str).collect();
    let pattern = match (keys.as_slice(), grant.value.text.as_str()) {
        ([.., "permission", "bash", _], "allow") => grant.last_key().strip_suffix('*')?,
        ([.., "chat.tools.terminal.autoApprove", _], "true") => {
            grant.last_key().trim_matches(['/', '^', '$', '*', '.']).trim_end_matches(r"\b")
        }
        _ if grant.effect != Some(Effect::PreApproves) => return None,
        (["terminalAllowlist" | "prefix_rule"], prefix) => prefix,
        (_, tool) => {
            let (name, rule) = tool.trim_end_matches(')').split_once('(').unwrap_or((tool, "*"));
            let name = name.to_lowercase();
            // Claude Code takes a rule with no wildcard as one exact command. The other clients take it as a prefix.
            let is_exact = matches!(name.as_str(), "bash" | "powershell") && !rule.ends_with('*');
            Some(rule).filter(|_| SHELL_TOOLS.contains(&name.as_str()) && !is_exact)?
        }
    };
    let prefix = pattern.trim_end_matches(['*', ':', ' ']).trim_start();
    let prefix = ["npx ", "bunx ", "sudo "].iter().find_map(|runner| prefix.strip_prefix(runner)).unwrap_or(prefix);
    Some(if prefix.contains(' ') { prefix } else { paths::name(prefix).trim_end_matches(".exe") })
}
