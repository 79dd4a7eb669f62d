//! What the target clients do with a flawed skill: the finding's tier, and the words that name them.

use crate::catalog::clients::Client;
use crate::catalog::refusals::{self, Flaw, Lack, Reaction};
use crate::finding::Tier;
use crate::policy::config::ClientId;
use crate::syntax::data::{Node, Value};
use crate::syntax::frontmatter::{Frontmatter, Problem};
use crate::syntax::yaml_readers::{self, Scalar};
use crate::text::join_and;

pub struct Verdict {
    /// Each target that minds the flaw.
    reactions: Vec<(ClientId, Reaction)>,
    /// Whether every target refuses the skill.
    is_refused_by_all: bool,
}

impl Verdict {
    pub fn new(targets: &[ClientId], reaction: impl Fn(ClientId) -> Option<Reaction>) -> Self {
        let reactions: Vec<_> = targets.iter().filter_map(|&client| Some((client, reaction(client)?))).collect();
        let refusing = reactions.iter().filter(|(_, reaction)| *reaction == Reaction::Refuses).count();
        Self { is_refused_by_all: refusing > 0 && refusing == targets.len(), reactions }
    }

    pub fn of(targets: &[ClientId], flaw: Flaw) -> Self {
        Self::new(targets, |client| refusals::reaction(client, flaw))
    }

    pub fn has(&self, reaction: Reaction) -> bool {
        self.reactions.iter().any(|(_, its)| *its == reaction)
    }

    pub fn is_tolerated(&self) -> bool {
        self.reactions.is_empty()
    }

    /// Whether each target refuses the skill, or loads it with nothing to choose it by.
    pub fn is_lost_by_all(&self, targets: &[ClientId]) -> bool {
        let lost = self.reactions.iter().filter(|(_, reaction)| *reaction >= Reaction::Undescribed).count();
        lost > 0 && lost == targets.len()
    }

    pub fn tier(&self, tolerated: Tier) -> Tier {
        if self.is_refused_by_all {
            Tier::Must
        } else if self.is_tolerated() {
            tolerated
        } else {
            Tier::Should
        }
    }

    /// The names of the targets that react so.
    pub fn who(&self, reaction: Reaction) -> String {
        let reacting = self.reactions.iter().filter(|(_, its)| *its == reaction);
        join_and(reacting.map(|&(client, _)| Client::of(client).name))
    }

    /// The end of a sentence, from its comma. Doubts are left out beside a refusal.
    pub fn consequence(&self) -> String {
        let mut clauses = Vec::new();
        if self.has(Reaction::Refuses) {
            clauses.push(format!("{} will not load the skill", self.who(Reaction::Refuses)));
        } else if self.has(Reaction::OnceRefused) {
            clauses.push(format!("older {} will not load the skill", self.who(Reaction::OnceRefused)));
        } else if self.has(Reaction::MayRefuse) {
            clauses.push(format!("{} may not load the skill", self.who(Reaction::MayRefuse)));
        }
        if self.has(Reaction::Undescribed) {
            clauses.push(format!("{} will find no description", self.who(Reaction::Undescribed)));
        }
        if clauses.is_empty() { String::new() } else { format!(", so {}", clauses.join(", and ")) }
    }
}

/// How `client` finds the field `key` to be no text, if it does.
pub fn lack(front: &Frontmatter, key: &str, client: ClientId) -> Option<Lack> {
    let Some(node) = front.fields.get(key) else {
        let is_alike = |(other, _): &(Node, Node)| other.as_str().is_some_and(|it| it.eq_ignore_ascii_case(key));
        return Some(if front.fields.entries().iter().any(is_alike) { Lack::Capitalised } else { Lack::Absent });
    };
    match &node.value {
        Value::Null => Some(Lack::Null),
        Value::List(_) | Value::Map(_) => Some(Lack::Collection),
        Value::Text { text, .. } if text.trim().is_empty() => Some(Lack::Blank),
        Value::Text { bare: false, .. } => None,
        Value::Text { text, .. } => match yaml_readers::scalar(client, text) {
            Scalar::Text => None,
            Scalar::Flag | Scalar::Number => Some(Lack::Number),
            Scalar::Date => Some(Lack::Date),
        },
    }
}

/// What the targets do about the field `key`, which `flaw` stands for.
pub fn of_field(targets: &[ClientId], front: &Frontmatter, key: &str, flaw: fn(Lack) -> Flaw) -> Verdict {
    Verdict::new(targets, |client| refusals::reaction(client, flaw(lack(front, key, client)?)))
}

/// What `client` does with frontmatter that its YAML parser may not take.
pub fn on_reading(client: ClientId, front: &Frontmatter, source: &str) -> Option<Reaction> {
    let has_line = |key: &str| {
        let mut keys = source[front.span.clone()].lines().filter_map(|line| line.split_once(':'));
        keys.any(|(written, _)| written.trim().eq_ignore_ascii_case(key))
    };
    match client {
        _ if matches!(front.problem, Some(Problem::TooLarge(_))) => None,
        // It falls back on a search for these two lines.
        ClientId::Gemini if front.problem.is_none() || has_line("name") && has_line("description") => None,
        ClientId::Gemini => Some(Reaction::Refuses),
        _ if matches!(front.problem, Some(Problem::NotAMap)) => {
            let reactions = [Flaw::Name(Lack::Absent), Flaw::Description(Lack::Absent)];
            reactions.into_iter().filter_map(|flaw| refusals::reaction(client, flaw)).max()
        }
        _ if !yaml_readers::fails(client, front, source) => None,
        ClientId::ClaudeCode => Some(Reaction::Undescribed),
        _ => Some(Reaction::Refuses),
    }
}
