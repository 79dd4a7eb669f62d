//! What one fault in a file costs in each client that reads it: its tier, and the words for it.

use super::part::UnitPart;
use crate::catalog::agent_files::{Base, Form};
use crate::catalog::clients::Client;
use crate::catalog::strictness::{self, Loss};
use crate::finding::Tier;
use crate::policy::config::ClientId::{self, *};
use crate::rules::Subject;
use crate::text::join_and;

/// The clients that mind a fault, each with what it loses.
#[derive(Default)]
pub struct Outcome(pub Vec<(ClientId, Loss)>);

impl Outcome {
    /// Each client of `part` that `fails` cannot read the file at all.
    pub fn unreadable(part: &UnitPart<'_>, fails: impl Fn(ClientId) -> bool) -> Self {
        let failing = part.clients.iter().filter(|&&client| fails(client));
        Self(failing.map(|&client| (client, unreadable(part, client))).collect())
    }

    pub fn gravest(&self) -> Option<Loss> {
        self.0.iter().map(|(_, loss)| *loss).max()
    }

    /// Not if a project's file suits the target that reads it, and only another client minds.
    pub fn matters(&self, subject: &Subject<'_>, part: &UnitPart<'_>) -> bool {
        let is_target = |client: &ClientId| subject.clients().contains(client);
        part.base != Base::Project
            || !part.clients.iter().any(is_target)
            || self.0.iter().any(|(client, _)| is_target(client))
    }

    pub fn tier(&self, part: &UnitPart<'_>) -> Tier {
        let is_whole = matches!(part.form, Some(Form::Settings | Form::Manifest | Form::Marketplace));
        part.tier(match self.gravest() {
            Some(Loss::Start) => Tier::Must,
            Some(Loss::File) if is_whole => Tier::Must,
            Some(Loss::Hook | Loss::Server | Loss::File) if self.is_lost_everywhere(part) => Tier::Must,
            // It loads the plugin, and `claude plugin validate` fails it.
            Some(Loss::Label) if self.0.iter().any(|(client, _)| *client == ClaudeCode) => Tier::Should,
            Some(Loss::Label) | None => Tier::Could,
            _ => Tier::Should,
        })
    }

    fn is_lost_everywhere(&self, part: &UnitPart<'_>) -> bool {
        let is_subagent = part.form == Some(Form::Subagent);
        part.clients.iter().all(|&client| match client {
            // Its editors read the same subagents, and were not run.
            Copilot if is_subagent => false,
            // It only borrows another client's folder.
            Cursor if is_subagent && part.base != Base::Plugin => true,
            _ => self.0.iter().any(|(minding, _)| *minding == client),
        })
    }

    /// What follows `so`. A client that was not seen to mind is named only if no other was.
    pub fn consequence(&self, part: &UnitPart<'_>) -> String {
        let mut losses: Vec<Loss> = self.0.iter().map(|(_, loss)| *loss).collect();
        losses.sort_by(|a, b| b.cmp(a));
        losses.dedup();
        if losses.len() > 1 {
            losses.retain(|loss| *loss != Loss::Unconfirmed);
        }
        join_and(losses.into_iter().map(|loss| {
            let clients = self.0.iter().filter(|(_, its)| *its == loss).map(|&(client, _)| name(client, loss));
            format!("{} {}", join_and(clients), verb(loss, part.form))
        }))
    }
}

/// Of Copilot's products, only the command line was run.
fn name(client: ClientId, loss: Loss) -> &'static str {
    match client {
        Copilot if loss > Loss::Value => "Copilot CLI",
        AgentPlugins => "a client of Agent Plugins",
        _ => Client::of(client).name,
    }
}

/// What it costs if `client` cannot read the file, or its frontmatter.
pub fn unreadable(part: &UnitPart<'_>, client: ClientId) -> Loss {
    part.form.map_or(Loss::Fields, |form| strictness::unreadable(client, form, part.base, &part.file.path))
}

fn verb(loss: Loss, form: Option<Form>) -> &'static str {
    match (loss, form) {
        (Loss::Label, _) => "will ignore it",
        (Loss::Unconfirmed, _) => "may not be able to use it",
        (Loss::Value, _) => "cannot use it",
        (Loss::Fields, _) => "will read none of its fields",
        (Loss::Entry, _) => "will skip that plugin",
        (Loss::Hook, _) => "will skip the hook",
        (Loss::Server, _) => "will skip the server",
        (Loss::File, Some(Form::Manifest)) => "will not load the plugin",
        (Loss::File, Some(Form::Marketplace)) => "will not load the marketplace",
        (Loss::File, Some(Form::Subagent)) => "will skip the subagent",
        (Loss::File, Some(Form::Command)) => "will skip the command",
        (Loss::File, _) => "will load none of the file",
        (Loss::Start, _) => "will not start",
    }
}
