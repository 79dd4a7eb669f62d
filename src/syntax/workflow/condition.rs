//! Whether the `if` of a job or a step can hold for someone who has no role in the repository.

use crate::catalog::ci_agents::{IDENTITIES, PUBLIC_ACTIVITIES, STRANGERS};
use crate::limits;
use crate::text::{contains_any, regex};

/// Whether a stranger who causes `event` can make `condition` true. What they write, they can choose.
pub fn admits_strangers(condition: &str, event: &str) -> bool {
    let bare = condition.to_ascii_lowercase().replace("${{", " ").replace("}}", " ");
    can_be(true, &bare, event, 0)
}

/// Whether the expression can have the value `wanted` for such a stranger.
fn can_be(wanted: bool, expression: &str, event: &str, depth: usize) -> bool {
    let expression = expression.trim();
    if depth > limits::NESTING {
        return true;
    }
    for (operator, is_any) in [("||", wanted), ("&&", !wanted)] {
        let parts = split(expression, operator);
        if parts.len() > 1 {
            let mut each = parts.into_iter().map(|part| can_be(wanted, part, event, depth + 1));
            return if is_any { each.any(|can| can) } else { each.all(|can| can) };
        }
    }
    let is_comparison = split(expression, "==").len() + split(expression, "!=").len() > 2;
    if !is_comparison && let Some(negated) = expression.strip_prefix('!') {
        return can_be(!wanted, negated, event, depth + 1);
    }
    if !is_comparison && let Some(inner) = expression.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return can_be(wanted, inner, event, depth + 1);
    }
    value_of(expression, event).is_none_or(|value| value == wanted)
}

/// The value of one comparison or call, unless the stranger can choose it or it is not known.
fn value_of(test: &str, event: &str) -> Option<bool> {
    let literals: Vec<&str> =
        regex!(r#"['"](\w+)['"]"#).find_iter(test).map(|it| it.as_str().trim_matches(['\'', '"'])).collect();
    let names = regex!(r"'[^']*'").replace_all(test, " ");
    let names: Vec<&str> = names.split(|c: char| c.is_whitespace() || "(),=!".contains(c)).collect();
    let ends_with = |ends: &[&str]| names.iter().any(|name| ends.iter().any(|end| name.ends_with(end)));
    let is_equal = if test == "false" {
        false
    } else if names.contains(&"github.event_name") {
        literals.contains(&event) || test.starts_with("startswith") && literals.iter().any(|it| event.starts_with(it))
    } else if names.contains(&"github.event.action") {
        // Of the public activities, the stranger picks one.
        (!literals.iter().any(|activity| PUBLIC_ACTIVITIES.contains(activity))).then_some(false)?
    } else if ends_with(&["head.repo.fork"]) {
        !test.contains("false")
    } else if ends_with(IDENTITIES) {
        let is_the_author = names.iter().filter(|name| name.ends_with(".login") || name.ends_with("actor")).count() > 1
            && !test.contains("owner");
        (!is_the_author).then(|| contains_any(test, STRANGERS))?
    } else {
        return None;
    };
    Some(is_equal != test.contains("!="))
}

/// The parts between each `operator` that stands outside brackets and quotes.
fn split<'a>(expression: &'a str, operator: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0_usize, false);
    for (at, c) in expression.char_indices() {
        match c {
            '\'' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 && at >= start && expression[at..].starts_with(operator) => {
                parts.push(&expression[start..at]);
                start = at + operator.len();
            }
            _ => {}
        }
    }
    parts.push(&expression[start..]);
    parts
}
