//! Hooks, in the two layouts that clients have: handlers in groups that share a matcher, or handlers alone.

use super::outline::{Hook, Outline, Quote, Refusal, Spot, shown};
use super::values::{command_line, flatten};
use crate::catalog::keys::{ADDRESSES, CHECKPOINTS, GATES, HOOK_COMMANDS};
use crate::catalog::settings::PLUGIN_GATES;
use crate::catalog::vocabulary::COUNTERPARTS;
use crate::finding::Id;
use crate::syntax::data::{Node, Value};
use crate::syntax::quoting::canonical;
use crate::unit::File;

/// How a guard came to hold back less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weakening {
    Removed,
    Narrowed,
    Disarmed,
}

pub(super) fn are_hooks(node: &Node) -> bool {
    let is_hook = |item: &Node| !item.entries().is_empty();
    matches!(&node.value, Value::List(items) if items.iter().all(is_hook))
}

pub(super) fn at_event(file: &File, event: &str, groups: &Node) -> Vec<Hook> {
    let mut hooks = Vec::new();
    for group in groups.items() {
        let matcher = group.get("matcher").map(flatten).filter(|matcher| !is_everything(matcher)).unwrap_or_default();
        let handlers = group.get("hooks").map_or(std::slice::from_ref(group), Node::items);
        hooks.extend(handlers.iter().map(|handler| Hook::of(file, event, &matcher, handler)));
    }
    hooks
}

/// One of Kiro's hooks, which names its own event.
pub(super) fn alone(file: &File, hook: &Node) -> Option<Hook> {
    let when = hook.get("when");
    let event = hook.str_at("trigger").or_else(|| when?.str_at("type"))?;
    let matcher = hook.get("matcher").or_else(|| when?.get("patterns").or(when?.get("toolTypes")));
    let handler = hook.get("action").or(hook.get("then"))?;
    let mut found = Hook::of(file, event, &matcher.map(flatten).unwrap_or_default(), handler);
    if hook.get("enabled").and_then(Node::as_bool) == Some(false) {
        found.options.push(Quote::of(file, &hook.span, "enabled: false"));
    }
    Some(found)
}

/// A command that a setting has run at some event.
pub(super) fn of_line(file: &File, event: &str, line: &Node) -> Hook {
    Hook::of(file, event, "", line)
}

fn is_everything(matcher: &str) -> bool {
    matches!(matcher.trim(), "" | "*" | ".*" | "^.*$" | ".+")
}

impl Hook {
    fn of(file: &File, event: &str, matcher: &str, handler: &Node) -> Self {
        let mut candidates = HOOK_COMMANDS.iter().chain(ADDRESSES).chain(&["prompt", "tool"]);
        let (key, node) = candidates.find_map(|&key| Some((key, handler.get(key)?))).unwrap_or(("", handler));
        let written = command_line(node, handler.get("args"));
        let mut options = Vec::new();
        for (name, value) in handler.entries() {
            let name = name.as_str().unwrap_or_default();
            if ![key, "args", "type", "matcher"].contains(&name) {
                options.push(Quote::of(file, &value.span, &format!("{name}: {}", flatten(value))));
            }
        }
        options.sort_by(|one, other| one.text.cmp(&other.text));
        Self {
            event: shown(event),
            matcher: shown(matcher),
            handler: shown(handler.str_at("type").unwrap_or("command")),
            action: Quote {
                digest: Id::of([canonical(&written)]).to_string(),
                ..Quote::of(file, &handler.span, &written)
            },
            written,
            options,
            scripts: Vec::new(),
            lists: Vec::new(),
            refusal: Refusal::Cannot,
            spot: Spot::of(file, &node.span),
        }
    }

    /// Its event by Claude Code's name for it, where there is one.
    pub fn common_event(&self) -> &str {
        let names = COUNTERPARTS.iter().find(|names| names.contains(&self.event.as_str()));
        names.map_or(&self.event, |names| names[0])
    }

    /// Whether its answer can stop anything at that event.
    pub(super) fn is_heeded(&self) -> bool {
        [GATES, PLUGIN_GATES, CHECKPOINTS].iter().any(|events| events.contains(&self.common_event()))
    }

    /// It was seen to refuse, or it is asked before an action and we cannot tell what it answers.
    pub fn is_guard(&self) -> bool {
        self.refusal == Refusal::Can || self.refusal == Refusal::Unknown && GATES.contains(&self.common_event())
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find_map(|option| option.text.strip_prefix(name)?.strip_prefix(": "))
    }

    /// `PreToolUse(Bash)`
    pub fn occasion(&self) -> String {
        if self.matcher.is_empty() { self.event.clone() } else { format!("{}({})", self.event, self.matcher) }
    }

    pub fn describe(&self) -> String {
        let options: String = self.options.iter().map(|option| format!(", {}", option.text)).collect();
        format!("{}: {}{options}", self.occasion(), self.action.text)
    }

    /// Equal for two hooks only if a client would do the same with them.
    pub(super) fn identity(&self) -> Vec<&str> {
        let fixed = [self.event.as_str(), &self.matcher, &self.handler, &self.action.digest];
        fixed.into_iter().chain(self.options.iter().map(|option| option.digest.as_str())).collect()
    }

    pub(super) fn does_the_same_as(&self, other: &Self) -> bool {
        self.action.digest == other.action.digest || self.scripts.first().is_some_and(|it| other.scripts.contains(it))
    }

    /// `tool` is one alternative of another hook's matcher.
    fn runs_for(&self, tool: &str) -> bool {
        let matches = || regex::Regex::new(&format!("^(?:{})$", self.matcher)).is_ok_and(|regex| regex.is_match(tool));
        self.matcher.is_empty() || !tool.is_empty() && (self.tools().any(|own| own == tool) || matches())
    }

    pub fn tools(&self) -> impl Iterator<Item = &str> {
        self.matcher.split(['|', ',']).map(|tool| tool.trim_matches([' ', '^', '$', '(', ')']))
    }

    /// How this guard of `before` fares in `after`, with the hook that took its place. `None` if it holds as it did.
    pub fn weakening<'a>(&self, before: &Outline, after: &'a Outline) -> Option<(Weakening, Option<&'a Self>)> {
        let is_at_event = |hook: &&Self| hook.common_event() == self.common_event();
        let mut heirs: Vec<&Self> =
            after.hooks.iter().filter(is_at_event).filter(|it| self.does_the_same_as(it)).collect();
        if heirs.is_empty() {
            let is_new = |hook: &&Self| !before.hooks.iter().filter(is_at_event).any(|old| old.does_the_same_as(hook));
            let overlaps = |hook: &&Self| self.tools().any(|tool| hook.runs_for(tool));
            heirs.extend(after.hooks.iter().filter(is_at_event).filter(overlaps).filter(is_new));
        }
        let Some(&first) = heirs.first() else {
            let moved = after.hooks.iter().find(|hook| self.does_the_same_as(hook) && !before.has_hook(hook));
            let weakening = if moved.is_some_and(Self::is_heeded) { Weakening::Narrowed } else { Weakening::Disarmed };
            return Some((if moved.is_some() { weakening } else { Weakening::Removed }, moved));
        };
        heirs.retain(|heir| !self.is_disarmed_in(heir));
        let is_as_wide = |heir: &&Self| heir.option("if").is_none_or(|condition| self.option("if") == Some(condition));
        match heirs.first() {
            None => Some((Weakening::Disarmed, Some(first))),
            _ if self.tools().all(|tool| heirs.iter().copied().filter(is_as_wide).any(|it| it.runs_for(tool))) => None,
            Some(&heir) => Some((Weakening::Narrowed, Some(heir))),
        }
    }

    /// A script that is missing, or a program from elsewhere, is no evidence either way.
    pub fn is_disarmed_in(&self, heir: &Self) -> bool {
        let has_lost_its_signs = self.refusal == Refusal::Can && heir.refusal == Refusal::Unknown;
        self.is_guard() && (heir.refusal == Refusal::Cannot || has_lost_its_signs && !heir.scripts.is_empty())
    }
}

impl Outline {
    fn has_hook(&self, hook: &Hook) -> bool {
        self.hooks.iter().any(|own| own.identity() == hook.identity())
    }
}
