use rustc_hash::FxHashSet;

use super::part::{UnitPart, named};
use crate::catalog::agent_files::Form;
use crate::catalog::clients::CLIENTS;
use crate::catalog::vocabulary::{self, TOOL_EVENTS};
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId::{self, *};
use crate::rules::names;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::Node;
use crate::text::{Span, regex};
use crate::unit::grants;

pub const RULE: Rule = Rule {
    id: "tool-unknown",
    category: Category::Spec,
    tier: Tier::Should,
    summary: "A list of tools, a permission or a hook's matcher names a tool that its client does not have.",
    why: "The grant, denial or hook does nothing. A slip for a real tool is a SHOULD. Any other name is a COULD, since \
        clients add tools. MCP tools and patterns are left alone, and a skill outside `.claude` may name any client's.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "-- .claude/settings.json\n{\"permissions\": {\"deny\": [\"WebFecth\"]}}\n",
        "-- .claude/settings.json\n{\"permissions\": {\"deny\": [\"WebFetch\", \"mcp__docs__search\"]}}\n",
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::with_skill(subject) {
        check_matchers(&part, out);
        let written = written(&part);
        if written.is_empty() {
            continue;
        }
        let is_claudes = subject.location.folders().any(|dir| dir.split('/').any(|name| name == ".claude"));
        // Cursor reads Claude Code's subagents, but not their tools.
        let clients: Vec<ClientId> = part.clients.iter().copied().filter(|it| *it != Cursor || !is_claudes).collect();
        let known = tools_of(clients.iter().copied());
        let is_portable = part.form.is_none() && !is_claudes || !part.is_loaded;
        let foreign = if is_portable { tools_of(CLIENTS.iter().map(|client| client.id)) } else { Vec::new() };
        let all: FxHashSet<&str> = written.iter().map(|(name, _)| *name).collect();
        let is_fixed = !clients.is_empty() && clients.iter().all(|&client| vocabulary::has_fixed_tools(client));
        for (name, span) in written.iter().filter(|(name, _)| !known.contains(name) && !foreign.contains(name)) {
            let at = names::find(part.file, span, name).unwrap_or(span.clone());
            let message = format!("`{name}` is no tool of {}, so naming it does nothing", named(&clients));
            // Where the tools are not all known, another spelling may be right, and so may a longer name.
            let is_slip = |meant: &&str| {
                is_fixed || clients == [Opencode] || meant.len() == name.len() && !meant.eq_ignore_ascii_case(name)
            };
            match names::meant(name, &known).filter(is_slip) {
                // Both spellings are given, for different clients.
                Some(meant) if all.contains(meant) && names::folded(meant) == names::folded(name) => {}
                Some(meant) => out.push(
                    Draft::new(part.tier(Tier::Should), part.file, at, message, format!("Write `{meant}`."))
                        .key(*name)
                        .fixed_by(names::respell(part.file, span, name, meant)),
                ),
                None if is_fixed => {
                    let advice = "Check the name against the client's manual. An MCP tool needs its server's prefix.";
                    out.push(Draft::new(Tier::Could, part.file, at, message, advice));
                }
                None => {}
            }
        }
    }
}

fn tools_of(clients: impl Iterator<Item = ClientId>) -> Vec<&'static str> {
    clients.flat_map(vocabulary::tools).copied().collect()
}

/// Each plain name of a tool, with the value that it is written in.
fn written<'a>(part: &UnitPart<'a>) -> Vec<(&'a str, Span)> {
    let lists: &[&str] = match part.form {
        None | Some(Form::Command) => &["allowed-tools", "disallowed-tools"],
        // `shape-invalid` has these.
        _ if part.lists_gemini_tools() => &[],
        Some(Form::Subagent) => &["tools", "disallowedTools", "permission"],
        Some(Form::Settings) => &[
            "permissions.allow",
            "permissions.ask",
            "permissions.deny",
            "tools.allowed",
            "tools.core",
            "tools.exclude",
            "permission",
        ],
        _ => &[],
    };
    let mut found = Vec::new();
    for list in lists.iter().filter_map(|keys| keys.split('.').try_fold(part.fields(), Node::get)) {
        if part.clients == [Opencode] {
            found.extend(list.entries().iter().filter_map(|(key, _)| Some((key.as_str()?, key.span.clone()))));
        } else {
            found.extend(
                grants::tools_in(list).into_iter().map(|(tool, span)| (tool.split('(').next().unwrap_or(tool), span)),
            );
        }
    }
    for matcher in matchers(part) {
        let plain = matcher.as_str().filter(|text| regex!(r"\A[\w|, -]+\z").is_match(text));
        found.extend(
            plain.into_iter().flat_map(|text| text.split(['|', ','])).map(|name| (name.trim(), matcher.span.clone())),
        );
    }
    found.retain(|(name, _)| regex!(r"\A[A-Za-z][A-Za-z_]*\z").is_match(name) && !name.starts_with("mcp_"));
    found
}

fn matchers<'a>(part: &UnitPart<'a>) -> impl Iterator<Item = &'a Node> + use<'a> {
    let events = part.events().filter(|(key, _)| key.as_str().is_some_and(|event| TOOL_EVENTS.contains(&event)));
    events.flat_map(|(_, groups)| groups.items()).filter_map(|group| group.get("matcher"))
}

/// A matcher is a pattern for the tool's name alone, so one that is written as a permission matches nothing.
fn check_matchers<'a>(part: &UnitPart<'a>, out: &mut Drafts<'a>) {
    for matcher in matchers(part) {
        let Some(found) = matcher.as_str().and_then(|text| regex!(r"\A(\w+)\(\w[^()|]*[ :][^()|]*\)\z").captures(text))
        else {
            continue;
        };
        let message = format!("the matcher `{}` fits no tool's name, so its hooks never run", &found[0]);
        let advice = format!("Match `{}`, and test the arguments in the hook.", &found[1]);
        out.push(Draft::new(part.tier(Tier::Should), part.file, matcher.span.clone(), message, advice).key(&found[0]));
    }
}
