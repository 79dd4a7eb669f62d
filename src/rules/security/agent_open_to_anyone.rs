use indoc::indoc;

use super::words;
use crate::catalog::agent_files::Form;
use crate::catalog::ci_agents::{
    ALLOWING_INPUTS, ActorCheck, Approval, HARMLESS_SCOPES, PROMPT_FILE_INPUTS, PROMPT_INPUTS, TALKING_SCOPES,
};
use crate::catalog::permissions::{self, Breadth, SHELL_TOOLS};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::{Node, Value};
use crate::syntax::workflow::{self, Agent, Input};
use crate::text::join_and;
use crate::unit::File;

pub const RULE: Rule = Rule {
    id: "agent-open-to-anyone",
    category: Category::Security,
    tier: Tier::Should,
    summary: "Anyone can start an agent in CI, and it may write to the repository or run any command.",
    why: "Whoever opens an issue writes a part of the agent's prompt, and the run holds the repository's token and \
        secrets. An agent that is held to a list of narrow tools, and may write only to issues, pull requests and \
        discussions, is a COULD.",
    tags: &["CWE-1427", "CWE-250", "AST03"],
    check: Check::Unit(check),
    examples: Some((
        indoc! {"
            -- .github/workflows/help.yml
            on: issues
            permissions: {contents: write}
            jobs:
              help:
                steps:
                  - uses: openai/codex-action@v1
                    with: {allow-users: '*'}
        "},
        indoc! {"
            -- .github/workflows/help.yml
            on: issues
            permissions: {contents: write}
            jobs:
              help:
                steps:
                  - uses: openai/codex-action@v1
        "},
    )),
};

const ADVICE: &str =
    "Let only people with write access start it, or give it a read-only token and a short list of tools.";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for file in subject.unit.files.iter().filter(|file| file.form == Some(Form::Workflow)) {
        let fields = &file.front.fields;
        let agents = if file.document.is_some() { vec![Agent::of_frontmatter(fields)] } else { Agent::all(fields) };
        for draft in agents.iter().filter_map(|agent| weigh(file, agent)) {
            out.push(draft);
        }
    }
}

fn weigh<'a>(file: &'a File, agent: &Agent<'_>) -> Option<Draft<'a>> {
    let (event, switch) = workflow::open_event(agent)?;
    let (access, tools) = (write_access(agent), Tools::of(agent));
    let mut scopes: Vec<String> = access.iter().map(Access::describe).collect();
    scopes.sort();
    let mut powers = Vec::new();
    if !scopes.is_empty() {
        powers.push(format!("has write access to {}", join_and(&scopes)));
    }
    if let Tools::Unchecked(why) = &tools {
        powers.push(format!("runs any command without asking ({why})"));
    }
    if powers.is_empty() {
        return None;
    }
    let talks = |access: &Access<'_>| matches!(access, Access::Scope(scope) if TALKING_SCOPES.contains(scope));
    let only_talks = tools == Tools::Narrow && access.iter().all(talks);
    let tier = if only_talks { Tier::Could } else { Tier::Should };
    let why = match agent.action.check {
        ActorCheck::WriteAccessOr(input) => format!("`{input}` admits everyone"),
        _ => "nothing checks who they are".to_owned(),
    };
    let (name, powers) = (agent.action.agent, powers.join(", and "));
    let message = format!("lets anyone start {name} through `{event}`, since {why}. The agent {powers}");
    let span = switch.as_ref().or(agent.step.get("uses")).map(|node| node.span.clone()).unwrap_or_default();
    // A decision holds until the agent is given more.
    let key = format!("{}\n{}\n{}", agent.job_name, scopes.join(" "), matches!(tools, Tools::Unchecked(_)));
    Some(Draft::new(tier, file, span, message, ADVICE).key(key))
}

/// Something that an agent's run may write to.
enum Access<'a> {
    Everything,
    Scope(&'a str),
    /// A workflow in Markdown can have a later job push what its agent made.
    Branch,
}

impl Access<'_> {
    /// These words go into the id too, so they must not change.
    fn describe(&self) -> String {
        match self {
            Self::Everything => "everything".to_owned(),
            Self::Scope(scope) => words::code(scope),
            Self::Branch => "a pull request's branch".to_owned(),
        }
    }
}

/// With no `permissions`, the repository's own default holds, which is not known here.
fn write_access<'a>(agent: &'a Agent<'_>) -> Vec<Access<'a>> {
    let permissions = agent.permissions();
    if permissions.and_then(Node::as_str) == Some("write-all") {
        return vec![Access::Everything];
    }
    let levels = permissions.map(Node::entries).unwrap_or_default().iter();
    let written = levels.filter(|(_, level)| level.as_str() == Some("write")).filter_map(|(scope, _)| scope.as_str());
    let pushes = agent.workflow.get("safe-outputs").and_then(|outputs| outputs.get("push-to-pull-request-branch"));
    let scopes = written.filter(|scope| !HARMLESS_SCOPES.contains(scope)).map(Access::Scope);
    scopes.chain(pushes.map(|_| Access::Branch)).collect()
}

/// What an agent may do with no prompt.
#[derive(PartialEq, Eq)]
enum Tools {
    /// It has only those that the workflow lists, and each does one thing.
    Narrow,
    /// They are the action's own choice, or one of them can be turned to much else.
    Open,
    /// Any command, with the words that show it.
    Unchecked(String),
}

impl Tools {
    fn of(agent: &Agent<'_>) -> Self {
        if agent.is_markdown() {
            return Self::of_frontmatter(agent.workflow);
        }
        let inputs = agent.inputs();
        if let Some(input) = inputs.iter().find(|input| input.lifts_every_check()) {
            return Self::Unchecked(words::code(format!("{} {}", input.name, input.text()).trim_end()));
        }
        let settings: Vec<Node> = inputs.iter().flat_map(Input::settings).collect();
        let at =
            |keys: &'static [&str]| settings.iter().find_map(|root| keys.iter().try_fold(root, |it, key| it.get(key)));
        if at(&["permissions", "defaultMode"]).and_then(Node::as_str) == Some("bypassPermissions") {
            return Self::Unchecked(words::code("bypassPermissions"));
        }
        let list = match agent.action.approval {
            Approval::Listed => at(&["permissions", "allow"]),
            Approval::Everything => at(&["tools", "core"]).or(at(&["coreTools"])),
        };
        let excluded = at(&["tools", "exclude"]).or(at(&["excludeTools"])).map(Node::items).unwrap_or_default();
        let has_no_shell = excluded.iter().filter_map(Node::as_str).any(is_any_command);
        // Settings that come from a file or an expression may hold the list.
        let is_unread = settings.is_empty() && inputs.iter().any(|input| input.name.starts_with("settings"));
        if agent.action.approval == Approval::Everything && list.is_none() && !has_no_shell && !is_unread {
            return Self::Unchecked("the action approves every tool, and no `tools.core` limits them".to_owned());
        }
        let mut tools: Vec<&str> = inputs.iter().filter(|it| it.is(ALLOWING_INPUTS)).flat_map(Input::tools).collect();
        tools.extend(list.map(Node::items).unwrap_or_default().iter().filter_map(Node::as_str));
        let is_read_only = inputs.iter().any(|it| it.is(&["sandbox", "safety-strategy"]) && it.text() == "read-only");
        // With no prompt of the workflow's own, the agent takes its task from the comment, and gets tools to edit.
        let is_given_a_task = inputs.iter().any(|it| it.is(PROMPT_INPUTS) || it.is(PROMPT_FILE_INPUTS));
        let gets_none_unlisted = agent.action.approval == Approval::Listed && is_given_a_task;
        if tools.is_empty() && list.is_none() && !is_read_only && !gets_none_unlisted {
            Self::Open
        } else {
            Self::of_list(&tools)
        }
    }

    fn of_frontmatter(fields: &Node) -> Self {
        let Some(bash) = fields.get("tools").and_then(|tools| tools.get("bash")) else { return Self::Narrow };
        if matches!(bash.value, Value::Text { .. }) && bash.as_bool() == Some(true) {
            return Self::Unchecked(words::code("bash: true"));
        }
        let tools: Vec<String> = bash.items().iter().filter_map(Node::as_str).map(|it| format!("Bash({it})")).collect();
        Self::of_list(&Vec::from_iter(tools.iter().map(String::as_str)))
    }

    fn of_list(tools: &[&str]) -> Self {
        match tools.iter().find(|tool| is_any_command(tool)) {
            Some(tool) => Self::Unchecked(words::code(tool)),
            None if tools.iter().all(|tool| permissions::of_tool(tool) == Breadth::Narrow) => Self::Narrow,
            None => Self::Open,
        }
    }
}

fn is_any_command(tool: &str) -> bool {
    let name = tool.split('(').next().unwrap_or(tool).to_lowercase();
    (name == "*" || SHELL_TOOLS.contains(&name.as_str())) && permissions::of_tool(tool) == Breadth::Total
}
