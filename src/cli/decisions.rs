//! `skilltriage decisions`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::output::{self, Report};
use super::scope::Machine;
use super::target::Target;
use super::{Exit, accept};
use crate::machine;
use crate::policy::state::State;
use crate::policy::{Decision, Decisions};
use crate::report::{json, layout};
use crate::rules;
use crate::text::visible;

#[derive(clap::Args)]
pub struct Args {
    /// A path in the repository [default: .]
    path: Option<PathBuf>,
    /// Revoke these decisions, by id or the start of it
    #[arg(long, value_name = "ID", num_args = 1..)]
    revoke: Vec<String>,
    /// Why they are revoked
    #[arg(
        long,
        value_name = "TEXT",
        requires = "revoke",
        default_value = "revoked",
        hide_default_value = true,
        value_parser = clap::builder::NonEmptyStringValueParser::new()
    )]
    reason: String,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (decisions, file) = if args.machine.is_chosen() {
        on_machine()?
    } else {
        let target = Target::find(args.path.as_slice())?.remove(0);
        (target.policy()?.decisions, target.decisions_file()?)
    };
    if !args.revoke.is_empty() {
        return revoke(args, (decisions, file)).map(|()| Exit::Passed);
    }
    let accepted: Vec<&Decision> = decisions.accepted().collect();
    let row = |decision: &&Decision| {
        let until = decision
            .expires
            .map_or_else(String::new, |day| format!("{day}{}", if decision.is_expired() { " (expired)" } else { "" }));
        [&decision.id[..12], &decision.rule, &decision.skill, &decision.date.to_string(), &until, &decision.reason]
            .map(visible)
    };
    if accepted.is_empty() && on_machine().is_ok_and(|(decisions, _)| decisions.accepted().next().is_some()) {
        output::say("For the decisions on installed skills, add --installed.");
    }
    let text = || {
        if accepted.is_empty() {
            "No decisions are in force.\n".to_owned()
        } else {
            layout::table(
                ["Id", "Rule", "Skill", "Date", "Until", "Reason"],
                &accepted.iter().map(row).collect::<Vec<_>>(),
            )
        }
    };
    args.report.write(text, || {
        json::to_string(&serde_json::json!({"schema": json::SCHEMA, "complete": true, "decisions": accepted}))
    })?;
    Ok(Exit::Passed)
}

fn on_machine() -> Result<(Decisions, PathBuf)> {
    let state = State::locate()?;
    Ok((state.policy(&rules::ids())?.decisions, state.decisions_file()))
}

/// `accept` records a decision wherever its finding is reported, so it is revoked in each of those places too.
fn revoke(args: &Args, chosen: (Decisions, PathBuf)) -> Result<()> {
    let reason = Some(args.reason.trim()).filter(|reason| !reason.is_empty()).unwrap_or("revoked");
    let installed = on_machine().ok().filter(|(_, file)| *file != chosen.1);
    let places: Vec<_> = [chosen].into_iter().chain(installed).collect();
    let accepted = places.iter().flat_map(|(decisions, _)| decisions.accepted());
    let all: BTreeSet<&str> = accepted.map(|decision| decision.id.as_str()).collect();
    let find = |id: &String| accept::unique(&accept::prefix(id)?, all.iter().map(|id| (*id, *id)), "decision");
    let ids = args.revoke.iter().map(find).collect::<Result<Vec<_>>>()?;
    for (decisions, file) in &places {
        let named = decisions.accepted().filter(|decision| ids.contains(&decision.id.as_str()));
        let revoked: Vec<Decision> = named.map(|decision| decision.revoking(reason)).collect();
        if !revoked.is_empty() {
            machine::decisions::append(file, &revoked)?;
        }
        for decision in &revoked {
            output::say(&format!("Revoked {}. Recorded in {}.", decision.label(), file.display()));
        }
    }
    Ok(())
}
