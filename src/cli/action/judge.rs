//! The judge that the Action's inputs ask for, with the login that the job has for it.

use anyhow::{Result, anyhow};

use super::settings::Settings;
use crate::cli::judging::Access;
use crate::github::event::Event;
use crate::github::runner;
use crate::judge::{Agent, AgentModel, Backend, Choice, Client, Judge, Search};

type Login = (&'static str, String);

pub fn choose(settings: &Settings, event: &Event) -> Result<Option<Judge>> {
    let backend = match &settings.judging.judge {
        None => return Ok(None),
        Some(Choice::Agent(choice)) => client(choice, settings, event)?,
        Some(Choice::Api(model)) => {
            let usual = Access::from_environment(model);
            let access = Access {
                key: runner::input("judge-api-key").or(usual.key),
                base_url: runner::input("judge-base-url").or(usual.base_url),
                holder: "the input `judge-api-key`, which is empty on a fork's pull request",
            };
            settings.judging.api(model, access)?
        }
    };
    settings.judging.with(backend).map(Some)
}

fn client(choice: &AgentModel, settings: &Settings, event: &Event) -> Result<Backend> {
    let login = match login(choice.agent, settings, event) {
        Ok(login) => login,
        Err(why) => return Ok(Backend::Absent { name: choice.to_string(), why: why.to_owned() }),
    };
    let search = Search::outside(std::slice::from_ref(&settings.workspace));
    search.find(choice.agent).map_err(|_| {
        anyhow!("the container cannot run `{}`; in `uses`, put `/judge` before the `@`", choice.agent.name())
    })?;
    Ok(Backend::Client(Client::new(choice.clone(), &search, vec![login], settings.judging.timeout())))
}

/// The variable that logs `agent` in, or why the job has none.
fn login(agent: Agent, settings: &Settings, event: &Event) -> Result<Login, &'static str> {
    let from = |input: &str, name: &'static str| Some((name, runner::input(input).or_else(|| runner::variable(name))?));
    match agent {
        Agent::Claude => from("judge-token", "CLAUDE_CODE_OAUTH_TOKEN")
            .or_else(|| from("judge-api-key", "ANTHROPIC_API_KEY"))
            .ok_or("there is no token in the input `judge-token`, which is empty on a fork's pull request"),
        Agent::Codex => from("judge-api-key", "CODEX_API_KEY")
            .ok_or("there is no key in the input `judge-api-key`, which is empty on a fork's pull request"),
        Agent::Copilot => {
            let is_from_fork = runner::variable("GITHUB_EVENT_NAME").as_deref() == Some("pull_request")
                && !event.is_from(&settings.repository);
            let own = || Some(("GITHUB_TOKEN", settings.token.clone().filter(|_| !is_from_fork)?));
            from("judge-token", "COPILOT_GITHUB_TOKEN")
                .or_else(own)
                .ok_or("the job has no token for Copilot, as on a fork's pull request, whose own is read-only")
        }
    }
}
