//! `skilltriage quarantine`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::consent::Consent;
use super::scope::Machine;
use super::target::current_folder;
use super::{Exit, output};
use crate::machine::pruning::{self, Pruning};
use crate::machine::quarantine::{self, Record};
use crate::machine::removal::{self, Removal};
use crate::machine::usage::{DAYS, Use};
use crate::machine::{Entry, Inventory, Library, Lock, Options, Run};
use crate::policy::config::ClientId;
use crate::policy::state::State;
use crate::report::{self, headline, layout, quoted};
use crate::text::{count, visible};
use crate::unit::Location;

#[derive(clap::Args)]
pub struct Args {
    /// Skills, by name or folder
    #[arg(value_name = "NAME|PATH", required_unless_present_any = ["unused", "to_budget"])]
    skills: Vec<PathBuf>,
    /// Every installed skill that the logs show as unused for 30 days
    #[arg(long, conflicts_with_all = ["skills", "to_budget", "all_projects"])]
    unused: bool,
    /// As few installed skills as bring this client's list under its budget, the least used first
    #[arg(long, value_name = "CLIENT", value_enum, conflicts_with_all = ["skills", "client", "all_projects"])]
    to_budget: Option<ClientId>,
    #[command(flatten)]
    machine: Machine,
    /// Why [default: its gravest finding]
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    #[command(flatten)]
    consent: Consent,
}

impl Args {
    fn reason(&self) -> Option<&str> {
        self.reason.as_deref().filter(|reason| !reason.trim().is_empty())
    }
}

/// One skill's move, as it is shown and as it is recorded.
pub struct Move {
    text: String,
    record: Record,
}

pub fn run(args: &Args) -> Result<Exit> {
    if args.skills.is_empty() {
        return prune(args).map(|()| Exit::Passed);
    }
    // Nothing moves until every name is known to mean one skill.
    let mut moves: Vec<Move> = args.skills.iter().map(|skill| named(args, skill)).collect::<Result<_>>()?;
    let mut seen = BTreeSet::new();
    moves.retain(|planned| seen.insert(planned.record.paths.clone()));
    let mut run = Run::new("quarantine");
    let done = moves.iter().try_for_each(|planned| planned.offer(&args.consent, &mut run));
    args.consent.conclude_run(&run, moves.len(), done).map(|()| Exit::Passed)
}

fn named(args: &Args, skill: &PathBuf) -> Result<Move> {
    let libraries = match args.machine.linking_to(skill)? {
        Some(library) => vec![library],
        None => args.machine.libraries(std::slice::from_ref(skill))?,
    };
    let chosen = libraries.iter().flat_map(|library| {
        let units = library.selection.0.iter().filter_map(|dir| library.layout.location(dir));
        units.filter(|unit| quarantine::can_hold(library, unit)).map(move |location| (library, location))
    });
    let [(library, location)] = chosen.collect::<Vec<_>>()[..] else {
        bail!("{} is not one skill; give a name, or the folder that holds its SKILL.md", skill.display())
    };
    Move::plan(library, location, args.reason())
}

impl Move {
    pub fn plan(library: &Library, location: &Location, reason: Option<&str>) -> Result<Self> {
        let (paths, here) = (removal::paths(library, location), current_folder()?);
        ensure!(
            !paths.iter().any(|path| here.starts_with(path)),
            "you are inside that skill; run this from a folder above it"
        );
        let Removal { name, shown, gravest, has_drifted, notes } = Removal::of(library, location);
        let drift = has_drifted.then_some("it has changed since the baseline");
        let reason = reason.map(str::to_owned).or(gravest.as_ref().map(headline));
        let reason = reason.as_deref().or(drift).unwrap_or("no reason was given");
        let mut text = layout::paragraph(&format!("Move {} to the quarantine:", quoted(&name)), "");
        text.extend(shown.iter().map(|path| layout::hanging(&format!("  {}", visible(path)), "    ")));
        text += &(layout::labelled("Reason: ", &visible(reason)) + &layout::notes(&notes));
        Ok(Self { text, record: Record::new(&name, reason, paths, None) })
    }

    pub fn offer(&self, consent: &Consent, run: &mut Run) -> Result<()> {
        output::print(&self.text)?;
        if consent.is_given("Move it?")? {
            let held = quarantine::hold(&Lock::take(&State::locate()?)?, self.record.clone(), run)?;
            output::say(&format!("Moved. To bring it back: skilltriage restore {}", held.id));
        }
        Ok(())
    }
}

/// `--unused` and `--to-budget`, which ask once for the whole plan.
fn prune(args: &Args) -> Result<()> {
    let library = Machine::default().open()?;
    let inventory = Inventory::of(std::slice::from_ref(&library), Options { runtime: true, ..Options::default() })?;
    let (pruning, reason) = match args.to_budget {
        Some(client) => plan_to_budget(&inventory, &library, client)?,
        None => {
            let pruning = pruning::unused(&inventory, args.machine.client());
            let is_unknown = |entry: &&Entry| entry.usage == Use::Unknown && !entry.loaders().is_empty();
            let unknown: Vec<&Entry> = inventory.entries.values().filter(is_unknown).collect();
            output::print(&report::pruning::unused(&pruning, &unknown))?;
            (pruning, format!("it was not used in the last {DAYS} days"))
        }
    };
    let (records, mut run) = (records(&pruning, &library, args.reason().unwrap_or(&reason)), Run::new("quarantine"));
    let mut done = Ok(());
    if !records.is_empty() && args.consent.is_given(&format!("Move {}?", count(records.len(), "skill")))? {
        let lock = Lock::take(&State::locate()?)?;
        done = records.iter().try_for_each(|record| quarantine::hold(&lock, record.clone(), &mut run).map(drop));
    }
    args.consent.conclude_run(&run, records.len(), done)
}

/// Shows the plan. Gives it, and the reason to record.
fn plan_to_budget<'a>(inventory: &'a Inventory, library: &Library, client: ClientId) -> Result<(Pruning<'a>, String)> {
    let (pruning, figures) = pruning::to_budget(inventory, library, client)?;
    output::print(&report::pruning::to_budget(&pruning, &figures))?;
    ensure!(
        !figures.at_last.is_over(),
        "nothing was moved, since the skills that must stay take {} by themselves. Git tracks them, other units need \
         them, or you have accepted them. Shorten their descriptions, or quarantine some by name",
        figures.at_last.describe()
    );
    Ok((pruning, format!("{}'s list of skills was over its budget", figures.now.name)))
}

fn records(pruning: &Pruning<'_>, library: &Library, reason: &str) -> Vec<Record> {
    let location = |folder: &Path| library.layout.skill(&library.loading.as_ref()?.machine.inside(folder)?);
    let mut records = Vec::new();
    for (_, entry) in &pruning.skills {
        let paths = location(&entry.folder).map(|location| removal::paths(library, location));
        records.extend(paths.map(|paths| Record::new(&entry.metadata.name, reason, paths, None)));
    }
    records
}
