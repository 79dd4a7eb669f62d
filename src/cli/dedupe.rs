//! `skilltriage dedupe`

use anyhow::Result;

use super::consent::Consent;
use super::scope::Scope;
use super::{Exit, output};
use crate::limits;
use crate::machine::dedupe::{self, Action, Step};
use crate::machine::{Inventory, Options};
use crate::machine::{Lock, quarantine};
use crate::policy::state::State;
use crate::report::terminal::{self, BOLD, DIM};
use crate::text::visible;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (inventory, state) = (Inventory::of(&args.scope.libraries()?, Options::default())?, State::locate()?);
    let (clusters, mut made, mut proposed) = (dedupe::plan(&inventory), 0, 0);
    for cluster in &clusters {
        output::print(&format!(
            "{BOLD}{}{BOLD:#}\n{}{}\n",
            visible(&cluster.title),
            cluster.steps.iter().map(line).collect::<String>(),
            terminal::short_diff(&cluster.losses(), limits::DEDUPE_DIFF_LINES)
        ))?;
        let records = cluster.records();
        proposed += records.len();
        if !records.is_empty() && args.consent.is_given("Do this?")? {
            let lock = Lock::take(&state)?;
            // Another run may have made the opposite choice meanwhile.
            anyhow::ensure!(cluster.is_still_so(), "the skills have changed meanwhile; run this again");
            for record in records {
                let held = quarantine::hold(&lock, record)?;
                output::say(&format!("Put a copy in quarantine. To undo that: skilltriage restore {}", held.id));
                made += 1;
            }
        }
    }
    if clusters.is_empty() {
        output::print("There are no copies, and no skills that overlap.\n")?;
    }
    args.consent.conclude(made, proposed).map(|()| Exit::Passed)
}

fn line(step: &Step<'_>) -> String {
    let action = match step.action {
        Action::Keep => "keep",
        Action::Link => "link",
        Action::Retire => "retire",
        Action::Sharpen => "sharpen",
    };
    format!("  {action:8}{} {DIM}({}){DIM:#}\n", visible(step.path), step.why)
}
