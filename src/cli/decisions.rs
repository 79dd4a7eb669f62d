//! `skilltriage decisions`

use std::path::PathBuf;

use anyhow::Result;

use super::output::{self, Report};
use super::scope::Machine;
use super::target::Target;
use super::{Exit, accept};
use crate::machine;
use crate::policy::Decision;
use crate::policy::state::State;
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
    #[arg(long, value_name = "TEXT", requires = "revoke", default_value = "revoked", hide_default_value = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    reason: String,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (decisions, file) = if args.machine.is_chosen() {
        let state = State::locate()?;
        (state.policy(&rules::ids())?.decisions, state.decisions_file())
    } else {
        let target = Target::find(args.path.as_slice())?.remove(0);
        (target.policy()?.decisions, target.decisions_file()?)
    };
    let accepted: Vec<&Decision> = decisions.accepted().collect();
    if !args.revoke.is_empty() {
        let reason = Some(args.reason.trim()).filter(|reason| !reason.is_empty()).unwrap_or("revoked");
        let find = |id: &String| {
            accept::unique(
                &accept::prefix(id)?,
                accepted.iter().map(|decision| (decision.id.as_str(), decision.revoking(reason))),
                "decision",
            )
        };
        let revoked = args.revoke.iter().map(find).collect::<Result<Vec<_>>>()?;
        machine::decisions::append(&file, &revoked)?;
        revoked.iter().for_each(|decision| output::say(&format!("Revoked {}.", decision.label())));
        return Ok(Exit::Passed);
    }
    let row = |decision: &&Decision| {
        let until = decision
            .expires
            .map_or_else(String::new, |day| format!("{day}{}", if decision.is_expired() { " (expired)" } else { "" }));
        [&decision.id[..12], &decision.rule, &decision.skill, &decision.date.to_string(), &until, &decision.reason]
            .map(visible)
    };
    let on_machine = || Some(State::locate().ok()?.policy(&rules::ids()).ok()?.decisions.accepted().count());
    if accepted.is_empty() && on_machine().is_some_and(|decisions| decisions > 0) {
        output::say("For the decisions on installed skills, add --installed.");
    }
    let text = || match accepted.is_empty() {
        true => "No decisions are in force.\n".to_owned(),
        false => layout::table(
            ["Id", "Rule", "Skill", "Date", "Until", "Reason"],
            &accepted.iter().map(row).collect::<Vec<_>>(),
        ),
    };
    args.report.write(text, || {
        json::to_string(&serde_json::json!({"schema": json::SCHEMA, "complete": true, "decisions": accepted}))
    })?;
    Ok(Exit::Passed)
}
