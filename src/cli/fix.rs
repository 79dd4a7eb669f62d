//! `skilltriage fix`

use anyhow::Result;

use super::consent::Consent;
use super::scope::Scope;
use super::{Exit, output};
use crate::machine::Paths;
use crate::machine::baseline::Baseline;
use crate::machine::{Lock, fix};
use crate::policy::state::State;
use crate::report::quoted;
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
    let state = State::locate()?;
    let baseline = Baseline::read(&state)?;
    let (mut made, mut proposed) = (0, 0);
    for library in args.scope.libraries()? {
        let (fixes, mut editor) = fix::plan(&library, baseline.as_ref());
        for fix in &fixes {
            let (title, path) = (
                format!("{}: {}", quoted(&fix.skill), visible(&fix.summary)),
                visible(&library.shown(Paths::ForPeople)(&fix.path)),
            );
            output::print(&format!(
                "{BOLD}{title}{BOLD:#}\n  {path} {DIM}· {}{DIM:#}\n{}\n",
                fix.rule,
                terminal::diff(&editor.diff(fix))
            ))?;
            if args.consent.is_given("Apply it?")? {
                editor.apply(&Lock::take(&state)?, fix)?;
                made += 1;
            }
        }
        proposed += fixes.len();
    }
    if made > 0 && baseline.is_some() {
        output::say("These changes count as drift until `skilltriage baseline` records them.");
    }
    if proposed == 0 {
        output::print("Nothing has a mechanical fix. `skilltriage check` lists what needs a person.\n")?;
    }
    args.consent.conclude(made, proposed).map(|()| Exit::Passed)
}
