//! `skilltriage dedupe`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::consent::Consent;
use super::scope::{Namesakes, Scope};
use super::{Exit, output};
use crate::audit::Selection;
use crate::disk::RealPath;
use crate::machine::dedupe::{self, Cluster, Kind};
use crate::machine::{Inventory, Lock, Options, Run, quarantine};
use crate::policy::state::State;
use crate::report::{self, layout};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: Scope,
    /// Where skills differ, the folder of the one to keep. Other groups are then left alone
    #[arg(long, value_name = "PATH")]
    keep: Vec<PathBuf>,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut libraries = args.scope.libraries_with(Namesakes::All)?;
    let mut chosen = BTreeSet::new();
    for library in &mut libraries {
        chosen.extend(library.selection.skills(&library.layout).iter().map(|dir| library.root.join(dir)));
        // A copy that was not asked about must be audited too, before anything is linked to it.
        library.selection = Selection::all();
    }
    let inventory = Inventory::of(&libraries, Options::default())?;
    let clusters = dedupe::plan(&inventory, &chosen);
    let kept = args.keep.iter().map(|path| folder_of(path, &clusters)).collect::<Result<Vec<_>>>()?;
    // A skill that has copies is kept from among those, and not in place of the other skills that it overlaps with.
    let has_copies = |folder: &PathBuf| {
        let mut copies = clusters.iter().filter(|cluster| cluster.kind == Kind::Copies).flat_map(|it| &it.members);
        copies.any(|member| member.entry.folder == *folder)
    };
    let wanted = |cluster: &Cluster<'_>| {
        let is_kept = |folder: &PathBuf| kept.contains(folder) && (cluster.kind == Kind::Copies || !has_copies(folder));
        let named = Vec::from_iter((0..cluster.members.len()).filter(|&at| is_kept(&cluster.members[at].entry.folder)));
        ensure!(named.len() <= 1, "--keep names two of one group: {}", cluster.title);
        Ok(named.first().copied())
    };
    let wanted = clusters.iter().map(wanted).collect::<Result<Vec<_>>>()?;
    let (mut run, mut proposed) = (Run::new("dedupe"), 0);
    let done = clusters.iter().zip(wanted).try_for_each(|(cluster, wanted)| {
        let is_unrelated = wanted.is_none() && !kept.is_empty();
        // An earlier group may have taken one of these.
        if !is_unrelated && (cluster.is_still_so() || run.made == 0) {
            proposed += offer(args, cluster, wanted, &mut run)?;
        }
        Ok(())
    });
    if clusters.is_empty() {
        output::print("There are no copies, and no skills that overlap.\n")?;
    }
    output::print(&layout::notes(&inventory.outcome.notices))?;
    args.consent.conclude_run(&run, proposed, done).map(|()| Exit::Passed)
}

/// Shows what would become of one group, and does it if it is wanted. Gives how many changes it proposed.
fn offer(args: &Args, cluster: &Cluster<'_>, wanted: Option<usize>, run: &mut Run) -> Result<usize> {
    let Some(kept) = choose(args, cluster, wanted)? else { return Ok(0) };
    output::print(&report::dedupe::decided(cluster, kept))?;
    let records = cluster.records(kept);
    if !records.is_empty() && args.consent.is_given("Do this?")? {
        let lock = Lock::take(&State::locate()?)?;
        // Another run may have made the opposite choice meanwhile.
        ensure!(cluster.is_still_so(), "the skills have changed meanwhile; run this again");
        for record in &records {
            let held = quarantine::hold(&lock, record.clone(), run)?;
            output::say(&format!("Done. To undo it: skilltriage restore {}", held.id));
        }
    }
    Ok(records.len())
}

/// A member of some cluster, by its folder, or by a name that only it has.
fn folder_of(path: &Path, clusters: &[Cluster<'_>]) -> Result<PathBuf> {
    let real = path.real_path().ok();
    let entries = clusters.iter().flat_map(|cluster| &cluster.members).map(|member| member.entry);
    let meant = entries.filter(|entry| Some(&entry.folder) == real.as_ref() || path.as_os_str() == &*entry.handle);
    let folders: BTreeSet<&PathBuf> = meant.map(|entry| &entry.folder).collect();
    let only = folders.first().filter(|_| folders.len() == 1).map(|folder| folder.to_path_buf());
    only.with_context(|| format!("--keep {} is not one of the copies; give a folder that dedupe lists", path.display()))
}

/// Only of identical copies do we choose one ourselves.
fn choose(args: &Args, cluster: &Cluster<'_>, wanted: Option<usize>) -> Result<Option<usize>> {
    let choices = cluster.choices();
    let obvious = choices.first().copied().filter(|_| cluster.kind == Kind::Copies && cluster.are_identical());
    if let Some(kept) = wanted.or(obvious) {
        return Ok(Some(kept));
    }
    output::print(&report::dedupe::open(cluster, &args.scope.as_typed()))?;
    args.consent.choice("Keep which?", &choices)
}
