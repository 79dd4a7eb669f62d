//! Sorts what a workflow gives its agents into grants and settings.

use super::values::flatten;
use crate::catalog::ci_agents::{ALLOWING_INPUTS, DENYING_INPUTS, GRANTING_INPUTS};
use crate::catalog::keys::Effect;
use crate::syntax::data::{Node, Value};
use crate::syntax::workflow::{self, Agent, Input};
use crate::text::Span;

/// Stands for every tool.
const EVERYTHING: &str = "*";

/// One value. With no effect, it is a setting.
pub struct Entry {
    pub keys: Vec<String>,
    pub value: String,
    pub span: Span,
    pub is_item: bool,
    pub effect: Option<Effect>,
}

impl Entry {
    fn grant(keys: &[&str], value: String, node: &Node, is_item: bool) -> Self {
        let keys = keys.iter().filter(|key| !key.is_empty()).map(|&key| key.to_owned()).collect();
        Self { keys, value, span: node.span.clone(), is_item, effect: Some(Effect::Sets) }
    }
}

/// Each event, and each activity of one, that starts the workflow.
pub fn triggers(root: &Node) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (name, filters) in workflow::events(root) {
        let event = flatten(name);
        let types = filters.and_then(|filters| filters.get("types")).map(Node::items).unwrap_or_default();
        for activity in types {
            entries.push(Entry::grant(&["on"], format!("{event} ({})", flatten(activity)), activity, true));
        }
        match filters {
            Some(value @ Node { value: Value::Text { .. } | Value::List(_), .. }) => {
                entries.push(Entry::grant(&["on"], format!("{event}: {}", flatten(value)), name, true));
            }
            _ if types.is_empty() => entries.push(Entry::grant(&["on"], event.clone(), name, true)),
            _ => {}
        }
        let others = filters.map(Node::entries).unwrap_or_default().iter();
        for (key, value) in others.filter(|(key, _)| !matches!(key.as_str(), Some("types" | "inputs" | "outputs"))) {
            entries.push(Entry::grant(&["on", &event, &flatten(key)], flatten(value), value, false));
        }
    }
    entries
}

/// What its token may do, and the conditions on which it runs.
pub fn of_job(agent: &Agent<'_>) -> Vec<Entry> {
    let (job, mut entries) = (agent.job_name, Vec::new());
    match agent.permissions() {
        Some(Node { value: Value::Map(scopes), .. }) if !scopes.is_empty() => {
            for (scope, level) in scopes {
                entries.push(Entry::grant(&[job, "permissions", &flatten(scope)], flatten(level), level, false));
            }
        }
        Some(all) => entries.push(Entry::grant(&[job, "permissions"], flatten(all), all, false)),
        None => {}
    }
    for key in ["if", "needs", "environment"] {
        entries.extend(agent.job.get(key).map(|value| Entry::grant(&[job, key], flatten(value), value, false)));
    }
    if !agent.is_markdown() {
        entries.extend(agent.step.get("if").map(|it| Entry::grant(&[job, "step", "if"], flatten(it), it, false)));
        let variables = agent.step.get("env").map(Node::entries).unwrap_or_default().iter();
        let variables = variables.map(|(name, it)| Entry::grant(&[job, "env", &flatten(name)], flatten(it), it, false));
        let action = agent.step.get("uses").map(|uses| Entry::grant(&[job, "uses"], flatten(uses), uses, false));
        entries.extend(variables.chain(action).map(|entry| Entry { effect: None, ..entry }));
    }
    entries
}

/// An input that is no prompt, and holds no settings.
pub fn of_input(job: &str, input: &Input) -> Vec<Entry> {
    let entry = |value: &str, is_item, effect| Entry {
        effect,
        ..Entry::grant(&[job, &input.name], value.to_owned(), &input.value, is_item)
    };
    if input.is(ALLOWING_INPUTS) || input.is(DENYING_INPUTS) {
        let effect = if input.is(ALLOWING_INPUTS) { Effect::PreApproves } else { Effect::Withholds };
        return input.tools().into_iter().map(|tool| entry(tool, true, Some(effect))).collect();
    }
    if input.lifts_every_check() && input.text().is_empty() {
        return vec![entry(EVERYTHING, true, Some(Effect::PreApproves))];
    }
    let value = Some(flatten(&input.value)).filter(|value| !value.is_empty()).unwrap_or_else(|| "true".to_owned());
    vec![entry(&value, false, (input.is(GRANTING_INPUTS) || input.lifts_every_check()).then_some(Effect::Sets))]
}

/// A field of a workflow in Markdown that says what its agent may use, reach or write. `keys` lead to `node`.
pub fn of_field(keys: &[&str], node: &Node) -> Vec<Entry> {
    match (&node.value, keys) {
        (Value::Map(entries), _) if !entries.is_empty() => {
            entries.iter().flat_map(|(key, value)| of_field(&[keys, &[&flatten(key)]].concat(), value)).collect()
        }
        (Value::List(commands), ["tools", "bash"]) => {
            let entry = |it: &Node| Entry::grant(keys, format!("Bash({})", flatten(it)), it, true);
            commands.iter().map(|it| Entry { effect: Some(Effect::PreApproves), ..entry(it) }).collect()
        }
        (Value::List(items), _) => items.iter().map(|item| Entry::grant(keys, flatten(item), item, true)).collect(),
        // A name with nothing after it switches that on.
        (Value::Null | Value::Map(_), _) => vec![Entry::grant(keys, "true".to_owned(), node, false)],
        (Value::Text { text, .. }, _) => vec![Entry::grant(keys, text.clone(), node, false)],
    }
}
