//! Reads the parts of a GitHub workflow that bear on an agent.

use super::scan::Scan;
use super::setup;
use crate::syntax::data::Node;

/// Copilot's cloud agent runs the steps of this job before it starts work.
const SETUP_JOB: &str = "copilot-setup-steps";

pub fn is_workflow(root: &Node) -> bool {
    root.get("jobs").is_some_and(|jobs| !jobs.entries().is_empty())
}

pub fn scan(scan: &mut Scan, root: &Node) {
    let steps = root.get("jobs").and_then(|jobs| jobs.get(SETUP_JOB)?.get("steps"));
    for script in steps.map(Node::items).unwrap_or_default().iter().filter_map(|step| step.get("run")) {
        setup::command(scan, script, None, None);
    }
}
