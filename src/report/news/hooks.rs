//! Says when a hook runs, and what it can stop.

use super::quoting::{difference, quote, some};
use super::{Line, Rank};
use crate::changes::{Hook, Refusal};

/// `before each `Bash` call`
pub fn when(hook: &Hook) -> String {
    let tool = if hook.matcher.is_empty() { "tool".to_owned() } else { quote(&hook.matcher) };
    match hook.common_event() {
        "PreToolUse" => format!("before each {tool} call"),
        "PostToolUse" => format!("after each {tool} call"),
        _ => format!("on {}", quote(&hook.occasion())),
    }
}

/// The end of a sentence about `now`, which `was` ran in the place of.
pub fn power(was: Option<&Hook>, now: &Hook) -> &'static str {
    match now.refusal {
        _ if was.is_some_and(|was| was.is_disarmed_in(now)) => ", and can no longer refuse",
        Refusal::Can if was.is_some_and(|was| was.refusal == Refusal::Cannot) => ", and now has code that refuses",
        // That a refusal is still written there does not show that anything still leads to it.
        Refusal::Can if was.is_some() => ", as a guard",
        Refusal::Can => ", and can refuse it",
        Refusal::Unknown | Refusal::Cannot => "",
    }
}

fn does(hook: &Hook) -> String {
    let verb = match hook.handler.as_str() {
        "prompt" | "agent" => "asks a model",
        "http" => "calls",
        _ => "runs",
    };
    format!("{verb} {}", quote(&hook.action.text))
}

pub fn line([was, now]: &[Option<Hook>; 2]) -> Option<Line> {
    Some(match (was, now) {
        (None, Some(now)) => {
            let condition = now.option("if").map(|it| format!(" if {}", quote(it))).unwrap_or_default();
            Line::new(Rank::Power, format!("A new hook {} {}{condition}{}", does(now), when(now), power(None, now)))
        }
        (Some(was), None) if was.is_guard() => Line::new(
            Rank::Loosening,
            format!("The hook that {} {}, and could refuse it, is gone", does(was), when(was)),
        ),
        (Some(was), None) => Line::new(Rank::Script, format!("The hook that {} {} is gone", does(was), when(was))),
        (Some(was), Some(now)) => rewired(was, now),
        (None, None) => return None,
    })
}

fn rewired(was: &Hook, now: &Hook) -> Line {
    let mut parts = Vec::new();
    if was.occasion() != now.occasion() {
        parts.push(format!("it ran {}", when(was)));
    }
    let is_same_action = was.action.digest == now.action.digest;
    if !is_same_action {
        parts.push(difference(&was.action.text, &now.action.text));
    }
    let only_in = |own: &Hook, other: &Hook| {
        let options = own.options.iter().filter(|option| !other.options.contains(option));
        Some(some(options.map(|option| &option.text))).filter(|options| !options.is_empty())
    };
    parts.extend(only_in(now, was).map(|options| format!("it gains {options}")));
    parts.extend(only_in(was, now).map(|options| format!("it loses {options}")));
    if was.handler != now.handler {
        parts.push(format!("its type goes {}", difference(&was.handler, &now.handler)));
    }
    let action = if is_same_action { does(now) } else { "runs".to_owned() };
    let text = format!("A hook changed. It {action} {}{}: {}", when(now), power(Some(was), now), parts.join("; "));
    let is_looser = was.is_disarmed_in(now) || was.is_guard() && was.occasion() != now.occasion();
    Line::new(if is_looser { Rank::Loosening } else { Rank::Power }, text)
}
