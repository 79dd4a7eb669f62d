//! `skilltriage quarantine`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::consent::Consent;
use super::scope::Machine;
use super::target::current_folder;
use super::{Exit, output};
use crate::finding::Tier;
use crate::machine::Lock;
use crate::machine::quarantine::{self, Record};
use crate::machine::{Inventory, Library, Options, Paths};
use crate::policy::state::State;
use crate::report::{headline, quoted};
use crate::text::{join_and, paths, visible};
use crate::unit::Location;

#[derive(clap::Args)]
pub struct Args {
    /// A skill's name or folder
    #[arg(value_name = "NAME|PATH")]
    skill: PathBuf,
    #[command(flatten)]
    machine: Machine,
    /// Why [default: its gravest finding]
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (libraries, state) = (args.machine.libraries(std::slice::from_ref(&args.skill))?, State::locate()?);
    let chosen = |library| -> Vec<(&Library, &Location)> {
        let library: &Library = library;
        library
            .selection
            .0
            .iter()
            .filter_map(|dir| library.layout.location(dir))
            .map(|location| (library, location))
            .collect()
    };
    let (library, location) = match libraries.iter().flat_map(chosen).collect::<Vec<_>>()[..] {
        [only] => only,
        [] => bail!("{} is not one skill; give a name, or the folder that holds its SKILL.md", args.skill.display()),
        ref several => {
            let places =
                join_and(several.iter().map(|(library, location)| library.shown(Paths::ForPeople)(&location.dir)));
            bail!("`{}` is in {places}; give the path of the one that you mean", args.skill.display())
        }
    };
    let moving = what_moves(library, location);
    let paths: Vec<PathBuf> = moving.iter().map(|path| library.root.join(path).components().collect()).collect();
    let here = current_folder()?;
    ensure!(
        !paths.iter().any(|path| here.starts_with(path)),
        "you are inside that skill; run this from a folder above it"
    );

    // A damaged baseline must not keep a harmful skill in place.
    let inventory = |options| Inventory::of(std::slice::from_ref(library), options);
    let Inventory { outcome, .. } =
        inventory(Options { drift: true, ..Options::default() }).or_else(|_| inventory(Options::default()))?;
    let dir = library.shown(Paths::ForPeople)(&location.dir);
    let name = outcome.skills.iter().find(|skill| skill.path == dir).map_or("skill", |skill| &skill.name);
    let gravest = outcome.findings.iter().find(|finding| finding.counts() && finding.tier > Tier::Could).map(headline);
    let reason = args
        .reason
        .clone()
        .filter(|reason| !reason.trim().is_empty())
        .or(gravest)
        .unwrap_or_else(|| "no reason was given".to_owned());
    let lines: String =
        moving.iter().map(|path| format!("  {}\n", visible(&library.shown(Paths::ForPeople)(path)))).collect();
    output::print(&format!(
        "Move {} to {}:\n{lines}Reason: {}\n",
        quoted(name),
        state.folder().join("quarantine").display(),
        visible(&reason)
    ))?;
    let is_given = args.consent.is_given("Move it?")?;
    if is_given {
        let held = quarantine::hold(&Lock::take(&state)?, Record::new(name, &reason, paths, None))?;
        output::say(&format!("Moved. To bring it back: skilltriage restore {}", held.id));
    }
    args.consent.conclude(usize::from(is_given), 1).map(|()| Exit::Passed)
}

/// The folder and each link to it. A folder that is only linked into the libraries stays where it is.
fn what_moves<'a>(library: &Library, location: &'a Location) -> Vec<&'a str> {
    let links: Vec<&str> = location
        .aliases
        .iter()
        .map(String::as_str)
        .filter(|alias| {
            library.tree.get(alias).is_some_and(|entry| matches!(entry.kind, crate::source::EntryKind::Link(_)))
        })
        .collect();
    let is_elsewhere = library
        .loading
        .as_ref()
        .is_some_and(|loading| !loading.machine.roots.iter().any(|root| paths::within(&root.path, &location.dir)));
    let stays = is_elsewhere && links.len() == location.aliases.len();
    (!stays).then_some(location.dir.as_str()).into_iter().chain(links).collect()
}
