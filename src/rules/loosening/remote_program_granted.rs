use std::collections::BTreeSet;

use super::Compared;
use crate::catalog::keys::REMOTE_PROGRAMS;
use crate::catalog::permissions::SHELL_TOOLS;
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
    let had: BTreeSet<String> = compared.before.grants.iter().filter_map(command_prefix).collect();
    let is_new_program =
        |prefix: &String| REMOTE_PROGRAMS.contains(&prefix.as_str()) && !had.contains(prefix) && !had.contains("");
    let grants = compared.after.iter().flat_map(|after| &after.grants);
    let new: Vec<_> = grants.filter_map(|grant| Some((grant, command_prefix(grant).filter(is_new_program)?))).collect();
    let Some((first, _)) = new.first() else { return };
    let written = |grant: &Field| code(if grant.is_item { &grant.value.text } else { grant.last_key() });
    let programs: BTreeSet<&str> = new.iter().map(|(_, program)| program.as_str()).collect();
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
fn command_prefix(grant: &Field) -> Option<String> {
    let tool = grant.pre_approved()?;
    let (name, rule) = tool.trim_end_matches(')').split_once('(').unwrap_or((&tool, "*"));
    if !SHELL_TOOLS.contains(&name.to_lowercase().as_str()) {
        return None;
    }
    let is_regex = rule.starts_with('/') && rule.ends_with('/');
    let pattern = if is_regex {
        rule.trim_matches(['/', '^', '$', '*', '.']).trim_end_matches(r"\b")
    } else {
        rule.strip_suffix('*')?
    };
    let prefix = pattern.trim_end_matches(['*', ':', ' ']).trim_start();
    let prefix = ["npx ", "bunx ", "sudo "].iter().find_map(|runner| prefix.strip_prefix(runner)).unwrap_or(prefix);
    Some(if prefix.contains(' ') { prefix } else { paths::name(prefix).trim_end_matches(".exe") }.to_owned())
}
