//! Whatever a repository's policy excuses.

use rustc_hash::FxHashMap;

use super::{Kind, Row};
use crate::changes::Spot;
use crate::policy::{CONFIG_PATH, DECISIONS_PATH, Policy};
use crate::source::Tree;
use crate::text::{self, Text};

pub fn all(tree: &Tree, Policy { config, decisions }: &Policy) -> Vec<Row> {
    let mut rows = Vec::new();
    let text = tree.text(CONFIG_PATH).unwrap_or_default();
    for (name, detail, needle) in config.own().exceptions() {
        let line = text.as_str().find(&needle).map_or(1, |at| text.line_at(at).0);
        rows.push(row(&text, CONFIG_PATH, line, &name, &detail));
    }

    let text = tree.text(DECISIONS_PATH).unwrap_or_default();
    let mut last_lines = FxHashMap::default();
    for (index, (_, line)) in text::lines(text.as_str()).enumerate() {
        last_lines.extend(line.split('"').filter(|word| word.len() == 32).map(|id| (id, index + 1)));
    }
    for decision in decisions.accepted() {
        let unit = if decision.skill.is_empty() { String::new() } else { format!(" in {}", decision.skill) };
        let until = match decision.expires {
            Some(day) if decision.is_expired() => format!("expired on {day}"),
            Some(day) => format!("until {day}"),
            None => "with no expiry".to_owned(),
        };
        let detail = format!("decision {}{unit}, {until}: {}", &decision.id[..12], decision.reason);
        let name = if decision.rule.is_empty() { &decision.id } else { &decision.rule };
        let line = last_lines.get(decision.id.as_str()).copied().unwrap_or(1);
        rows.push(row(&text, DECISIONS_PATH, line, name, &detail));
    }
    rows
}

fn row(text: &Text, path: &str, line: usize, name: &str, detail: &str) -> Row {
    let [name, detail] = [name, detail].map(|words| text.secrets(path).remove_from(words));
    Row::new(Kind::Exception, &name, &detail, &Spot { path: path.to_owned(), line })
}
