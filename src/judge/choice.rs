//! What `--judge` names.

use std::str::FromStr;

use super::api::{Dialect, Model};
use super::client::{Agent, AgentModel};

#[derive(Clone, Debug)]
pub enum Choice {
    Api(Model),
    Agent(AgentModel),
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let written = written.trim();
        let (name, model) = written.split_once(':').map_or((written, None), |(name, model)| (name, Some(model)));
        // A client would take that for a flag.
        let is_usable = model.is_none_or(|model| !model.is_empty() && !model.starts_with('-'));
        let agent = Agent::ALL.into_iter().find(|agent| agent.name() == name);
        match (name, agent, model.map(str::to_owned)) {
            (_, Some(agent), model) if is_usable => Ok(Self::Agent(AgentModel { agent, model })),
            ("anthropic", _, Some(name)) if is_usable => Ok(Self::Api(Model { dialect: Dialect::Anthropic, name })),
            ("openai", _, Some(name)) if is_usable => Ok(Self::Api(Model { dialect: Dialect::OpenAi, name })),
            _ => Err("write `claude`, `codex` or `copilot`, perhaps with `:MODEL`; `anthropic:MODEL`; or \
                `openai:MODEL` for any server that speaks that API"
                .to_owned()),
        }
    }
}
