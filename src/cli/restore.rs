//! `skilltriage restore`

use anyhow::{Result, bail};

use super::Exit;
use super::consent::Consent;
use super::output::{self, Report};
use super::scope::Machine;
use crate::limits;
use crate::machine::Lock;
use crate::machine::quarantine::{self, Quarantined};
use crate::policy::state::State;
use crate::report::{json, quoted, terminal};
use crate::text::{clip, join_and, visible};

#[derive(clap::Args)]
pub struct Args {
    /// A skill's name, or its id in the quarantine [default: list what is there]
    #[arg(value_name = "NAME|ID")]
    skill: Option<String>,
    // There is one quarantine, so these change nothing. They are taken since `quarantine` takes them.
    #[command(flatten)]
    _machine: Machine,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> Result<Exit> {
    let state = State::locate()?;
    let (all, damaged) = quarantine::list(&state);
    let place =
        |held: &Quarantined| held.record.paths.first().map(|path| path.display().to_string()).unwrap_or_default();
    let Some(wanted) = &args.skill else {
        let row = |held: &Quarantined| {
            [
                &held.id,
                &held.record.date.strftime("%Y-%m-%d").to_string(),
                &place(held),
                &clip(&held.record.reason, limits::SENTENCE_CHARS),
            ]
            .map(|cell| visible(cell))
        };
        let table = terminal::table(["Id", "Date", "From", "Reason"], &all.iter().map(row).collect::<Vec<_>>());
        let entry = |Quarantined { id, record, .. }: &Quarantined| {
            let paths: Vec<_> = record.paths.iter().map(|path| path.to_string_lossy()).collect();
            serde_json::json!({"id": id, "name": record.name, "date": record.date, "reason": record.reason, "paths": paths})
        };
        args.report.write(
            || if all.is_empty() { "The quarantine is empty.\n".to_owned() } else { table },
            || {
                json::to_string(
                    &serde_json::json!({"schema": json::SCHEMA, "skills": all.iter().map(entry).collect::<Vec<_>>()}),
                )
            },
        )?;
        return damaged.into_iter().next().map_or(Ok(Exit::Passed), Err);
    };
    let path = std::path::absolute(wanted).unwrap_or_default();
    let is_wanted = |held: &&Quarantined| {
        held.record.name == *wanted || held.record.paths.iter().any(|from| from.ends_with(wanted) || *from == path)
    };
    let matching: Vec<&Quarantined> = all
        .iter()
        .find(|held| held.id == *wanted)
        .map_or_else(|| all.iter().filter(is_wanted).collect(), |held| vec![held]);
    let held = match (matching.last(), damaged.into_iter().next()) {
        (None, Some(error)) => return Err(error),
        (None, None) => bail!("`{wanted}` is not in quarantine; `skilltriage restore` lists what is"),
        // Of several from one place, the latest is meant.
        (Some(latest), _) if matching.iter().all(|held| place(held) == place(latest)) => *latest,
        _ => bail!(
            "several are named `{wanted}`; give one of {}",
            join_and(matching.iter().map(|held| format!("{} ({})", held.id, place(held))))
        ),
    };
    let lines: String =
        held.record.paths.iter().map(|path| format!("  {}\n", visible(&path.display().to_string()))).collect();
    output::print(&format!(
        "Move {} back to:\n{lines}It was put away because: {}\n",
        quoted(&held.record.name),
        visible(&held.record.reason)
    ))?;
    let is_given = args.consent.is_given("Restore it?")?;
    if is_given {
        quarantine::restore(&Lock::take(&state)?, held)?;
        output::say("Restored.");
    }
    args.consent.conclude(usize::from(is_given), 1).map(|()| Exit::Passed)
}
