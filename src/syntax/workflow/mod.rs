//! The coding agents that a GitHub workflow runs, each with what it is told and what it is given.

mod agent;
mod condition;
mod starters;

pub use agent::{Agent, Input};
pub use starters::{events, open_event};

use super::data::{self, Node};
use super::frontmatter::Frontmatter;
use crate::catalog::ci_agents::{ACTIONS, WORKFLOW_KEYS};
use crate::text::contains_any;

/// Copilot's cloud agent runs the steps of this job before it starts work.
const SETUP_JOB: &str = "copilot-setup-steps";

/// Whether a file of settings is a workflow, or an action that is made of steps.
pub fn is_in_yaml(source: &str, root: &Node) -> bool {
    // Any client would pass over `jobs` in its own settings, so they may not change how those are read.
    let is_all_workflow =
        root.entries().iter().all(|(key, _)| key.as_str().is_some_and(|key| WORKFLOW_KEYS.contains(&key)));
    is_all_workflow && root.get("jobs").or(root.get("runs")).is_some() && data::starts_as_yaml(source)
}

/// Whether frontmatter is that of a workflow which is written in Markdown.
pub fn is_agentic(fields: &Node) -> bool {
    fields.get("on").is_some()
}

/// Whether a file among the workflows runs a coding agent.
pub fn runs_an_agent(source: &str, is_markdown: bool) -> bool {
    if is_markdown {
        return is_agentic(&Frontmatter::parse(source).fields);
    }
    // Most workflows need no parse. An escape could spell a name.
    let lower = source.to_ascii_lowercase();
    let is_named = ACTIONS.iter().any(|action| contains_any(&lower, action.names));
    (is_named || contains_any(&lower, &["\\x", "\\u", "\\/"]))
        && data::yaml(source, 0).map_or(is_named, |root| !Agent::all(&root).is_empty())
}

pub fn setup_steps(root: &Node) -> &[Node] {
    root.get("jobs").and_then(|jobs| jobs.get(SETUP_JOB)?.get("steps")).map(Node::items).unwrap_or_default()
}
