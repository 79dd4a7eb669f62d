//! Reads the parts of a GitHub workflow that bear on an agent. The rest is left to the tools that audit workflows.

use super::scan::Scan;
use super::setup;
use crate::catalog::ci_agents::{
    ALLOWING_INPUTS, DENYING_INPUTS, GRANTING_KEYS, PROMPT_FILE_INPUTS, PROMPT_INPUTS, SETTINGS_INPUTS,
};
use crate::catalog::permissions::{self, Breadth};
use crate::facts::{Act, Manner, Summary, Value};
use crate::syntax::data::{Node, Value as Data};
use crate::syntax::workflow::{self, Agent, Input};
use crate::syntax::{Format, Parsed};
use crate::text::{Span, regex};

/// Gives the settings that its agents are handed, to be read as any others are.
pub fn scan(scan: &mut Scan, root: &Node) -> Vec<Node> {
    for script in workflow::setup_steps(root).iter().filter_map(|step| step.get("run")) {
        setup::command(scan, script, None, None);
    }
    let mut all = Vec::new();
    for input in Agent::all(root).iter().flat_map(Agent::inputs) {
        let settings = input.settings();
        if settings.is_empty() {
            read_input(scan, &input);
        }
        for Node { value, span } in settings {
            let Data::Map(mut entries) = value else { continue };
            entries.retain(|(key, _)| key.as_str().is_none_or(|key| !GRANTING_KEYS.contains(&key)));
            all.push(Node { value: Data::Map(entries), span });
        }
    }
    all
}

fn read_input(scan: &mut Scan, input: &Input) {
    let (span, text) = (&input.value.span, input.value.as_str().unwrap_or_default());
    if input.is(PROMPT_INPUTS) || input.is(SETTINGS_INPUTS) && text.contains('{') {
        scan.unquoted(span, text, |scan| scan.prose(text));
    } else if input.is(PROMPT_FILE_INPUTS) {
        scan.refer(span, &Value::known(text.trim()), Manner::Include);
    } else if input.is(SETTINGS_INPUTS) {
        scan.refer(span, &Value::known(text.trim()), Manner::Follow);
    } else if input.lifts_every_check() {
        let what = format!("{} {}", input.name, input.text()).trim_end().to_owned();
        scan.emit(span, Act::Grant { what, breadth: Breadth::Wide });
    } else if input.is(ALLOWING_INPUTS) || input.is(DENYING_INPUTS) {
        for tool in input.tools() {
            // To edit its own checkout is what such an agent is for.
            let is_any_command = permissions::of_tool(tool) == Breadth::Total;
            let granted = if is_any_command { Breadth::Wide } else { Breadth::Narrow };
            let breadth = if input.is(DENYING_INPUTS) { Breadth::Denial } else { granted };
            scan.emit(span, Act::Grant { what: tool.to_owned(), breadth });
        }
    }
}

/// The pages that a workflow in Markdown takes into its prompt.
pub fn imports(scan: &mut Scan, source: &str, fields: &Node) {
    for item in fields.get("imports").map(Node::items).unwrap_or_default() {
        if let Some(path) = item.as_str().or(item.str_at("path")).or(item.str_at("uses")) {
            scan.refer(&item.span, &Value::known(path.split('#').next().unwrap_or(path)), Manner::Include);
        }
    }
    let directives = regex!(r"(?m)(?:\{\{#(?:runtime-)?import\??:?|^@(?:include|import)\??) +([^\s}#]+)");
    for path in directives.captures_iter(source).filter_map(|found| found.get(1)) {
        scan.refer(&path.range(), &Value::known(path.as_str()), Manner::Include);
    }
}

/// The parts of a workflow that bear on an agent.
pub struct Stretches {
    setup: Vec<Span>,
    agents: Vec<Span>,
}

impl Stretches {
    pub fn narrow(&self, summary: &mut Summary) {
        let is_in = |spans: &[Span], span: &Span| spans.iter().any(|stretch| stretch.contains(&span.start));
        let bears_on_an_agent = |span: &Span| is_in(&self.setup, span) || is_in(&self.agents, span);
        summary.entries.retain(|entry| bears_on_an_agent(&entry.span));
        summary.mentions.retain(|mention| bears_on_an_agent(&mention.span));
        // The machine that is being prepared is made for one run, and holds nobody's data.
        summary.facts.retain(|fact| !matches!(fact.act, Act::Delete { .. }) || !is_in(&self.setup, &fact.span));
    }
}

/// `None` unless the file is a workflow in YAML.
pub fn stretches(file: &Parsed<'_>) -> Option<Stretches> {
    let root = &file.front?.fields;
    if file.format != Format::Settings || !workflow::is_in_yaml(file.text, root) {
        return None;
    }
    let setup = workflow::setup_steps(root).iter().map(|step| step.span.clone()).collect();
    let mut agents = Vec::new();
    for agent in Agent::all(root) {
        agents.push(agent.step.span.clone());
        agents.extend(agent.inputs().into_iter().map(|input| input.value.span));
    }
    Some(Stretches { setup, agents })
}
