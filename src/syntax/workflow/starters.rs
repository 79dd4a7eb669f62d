//! Who can start an agent: the workflow's events, the conditions on the way, and the action's own check.

use super::agent::Agent;
use super::condition::admits_strangers;
use crate::catalog::ci_agents::{ActorCheck, PUBLIC_ACTIVITIES, PUBLIC_EVENTS, ROLE_LOOKUPS};
use crate::syntax::data::{Node, Value};
use crate::text::contains_any;

/// The name of each event under `on`, with its filters if it has any.
pub fn events(workflow: &Node) -> Vec<(&Node, Option<&Node>)> {
    match workflow.get("on") {
        Some(Node { value: Value::Map(entries), .. }) => entries.iter().map(|(name, it)| (name, Some(it))).collect(),
        names => names.map(Node::items).unwrap_or_default().iter().map(|name| (name, None)).collect(),
    }
}

/// An event by which anyone can start the agent, and the value that switches its action's check off, if it has one.
pub fn open_event<'a>(agent: &Agent<'a>) -> Option<(&'a str, Option<Node>)> {
    let switch = match agent.action.check {
        ActorCheck::None => None,
        ActorCheck::WriteAccess => return None,
        ActorCheck::WriteAccessOr(input) => Some(admitting_everyone(agent, input)?),
    };
    let jobs = jobs_before(agent);
    let steps_of = |job: &&'a Node| job.get("steps").map(Node::items).unwrap_or_default();
    let mut steps = agent.earlier_steps().chain(jobs.iter().flat_map(steps_of));
    // An environment can ask for a reviewer, and a workflow that is called can check anything.
    let may_wait = |job: &Node| job.get("environment").is_some() || job.get("uses").is_some();
    let needs_approval = agent.workflow.get("on").is_some_and(|on| on.get("manual-approval").is_some());
    if needs_approval || may_wait(agent.job) || jobs.iter().any(|job| may_wait(job)) || steps.any(looks_up_a_role) {
        return None;
    }
    let levels = jobs.iter().copied().chain([agent.job, agent.step]);
    let conditions: Vec<&str> = levels.filter_map(|level| level.str_at("if")).collect();
    let mut public = events(agent.workflow).into_iter().filter_map(|(name, filters)| public_event(name, filters));
    public.find(|event| conditions.iter().all(|it| admits_strangers(it, event))).map(|event| (event, switch))
}

fn admitting_everyone(agent: &Agent<'_>, input: &str) -> Option<Node> {
    if agent.is_markdown() {
        let roles = agent.workflow.get("on").and_then(|on| on.get(input)).or(agent.workflow.get(input))?;
        return roles.items().iter().find(|role| role.as_str() == Some("all")).cloned();
    }
    let is_everyone = |users: &str| users.split(',').any(|user| user.trim() == "*");
    agent.inputs().into_iter().find(|it| it.name == input && is_everyone(it.text())).map(|it| it.value)
}

fn public_event<'a>(name: &'a Node, filters: Option<&'a Node>) -> Option<&'a str> {
    // A workflow in Markdown may write `/review` for a command, and `issue opened` for an activity.
    let mut words = name.as_str()?.split_whitespace();
    let event = match words.next()? {
        command if command.starts_with('/') => "slash_command",
        "issue" => "issues",
        event => event,
    };
    let types = filters.and_then(|filters| filters.get("types")).map(Node::items).unwrap_or_default();
    let activities: Vec<&str> = types.iter().filter_map(Node::as_str).chain(words).collect();
    let is_public = activities.is_empty() || activities.iter().any(|activity| PUBLIC_ACTIVITIES.contains(activity));
    (is_public && PUBLIC_EVENTS.contains(&event)).then_some(event)
}

/// The jobs that the agent's job waits for, however far back.
fn jobs_before<'a>(agent: &Agent<'a>) -> Vec<&'a Node> {
    let (mut jobs, mut next) = (vec![agent.job], 0);
    while let Some(job) = jobs.get(next).filter(|_| next < crate::limits::WORKFLOW_JOBS) {
        let names = job.get("needs").map(Node::items).unwrap_or_default().iter().filter_map(Node::as_str);
        for needed in names.filter_map(|name| agent.workflow.get("jobs")?.get(name)) {
            if !jobs.iter().any(|known| std::ptr::eq(*known, needed)) {
                jobs.push(needed);
            }
        }
        next += 1;
    }
    jobs.split_off(1)
}

/// What such a step decides is not followed, so it counts as a check.
fn looks_up_a_role(step: &Node) -> bool {
    let script = step.get("with").and_then(|with| with.get("script").or(with.get("route")));
    let variables = step.get("env").map(Node::entries).unwrap_or_default().iter().map(|(_, value)| value);
    let texts = [step.get("uses"), step.get("run"), step.get("if"), script].into_iter().flatten().chain(variables);
    texts.filter_map(Node::as_str).any(|text| contains_any(&text.to_ascii_lowercase(), ROLE_LOOKUPS))
}
