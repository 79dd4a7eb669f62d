//! `skilltriage restore`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;

use super::consent::Consent;
use super::output::{self, Report};
use super::scope::Machine;
use super::{Exit, amend, to_baseline};
use crate::machine::Lock;
use crate::machine::amendment::Amendment;
use crate::machine::baseline::Baseline;
use crate::machine::fix::undo::{self, Undo};
use crate::machine::quarantine::{self, Quarantined};
use crate::machine::rollback::{self, Rollback};
use crate::machine::superseded::{self, Superseded};
use crate::policy::state::State;
use crate::report::layout::BOLD;
use crate::report::{json, layout, quoted};
use crate::text::{count, join_and, visible};

/// What `--run` takes for the latest run.
const LAST: &str = "last";

#[derive(clap::Args)]
pub struct Args {
    /// Skills' names, or the ids that quarantine, dedupe, fix and baseline gave [default: list what is there]
    #[arg(value_name = "NAME|ID")]
    skills: Vec<String>,
    /// Put these skills or other agent files back as they were when the baseline was recorded
    #[arg(long, requires = "skills")]
    to_baseline: bool,
    /// Undo all that one run of quarantine, dedupe, fix or --to-baseline did; `last` is the latest
    #[arg(long, value_name = "ID", conflicts_with_all = ["skills", "to_baseline"])]
    run: Option<String>,
    // There is one quarantine, so these only narrow the names that --to-baseline knows.
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    report: Report,
}

enum Kind<'a> {
    Moved(&'a Quarantined),
    Fixed(&'a Undo),
    RolledBack(&'a Rollback),
    Baseline(&'a Superseded),
}

impl Kind<'_> {
    /// The list that it is in, in JSON.
    fn list(&self) -> &'static str {
        match self {
            Self::Moved(_) => "skills",
            Self::Fixed(_) => "fixes",
            Self::RolledBack(_) => "rollbacks",
            Self::Baseline(_) => "baselines",
        }
    }
}

/// A change that can be undone.
struct Held<'a> {
    kind: Kind<'a>,
    id: &'a str,
    name: &'a str,
    date: Timestamp,
    run: Option<&'a str>,
    reason: String,
    paths: Vec<PathBuf>,
}

impl<'a> Held<'a> {
    fn moved(held: &'a Quarantined) -> Self {
        let (record, kind) = (&held.record, Kind::Moved(held));
        Self {
            kind,
            id: &held.id,
            name: &record.name,
            date: record.date,
            run: record.run.as_deref(),
            reason: record.reason.clone(),
            paths: record.paths.clone(),
        }
    }

    fn fixed(undo: &'a Undo) -> Self {
        Self {
            kind: Kind::Fixed(undo),
            id: &undo.id,
            name: &undo.name,
            date: undo.date,
            run: undo.run.as_deref(),
            reason: undo.summary(),
            paths: undo.paths(),
        }
    }

    fn rolled_back(rollback: &'a Rollback) -> Self {
        Self {
            kind: Kind::RolledBack(rollback),
            id: &rollback.id,
            name: &rollback.name,
            date: rollback.date,
            run: Some(&rollback.run),
            reason: format!("as it was before {} went back to the baseline", count(rollback.size(), "file")),
            paths: vec![rollback.place.clone()],
        }
    }

    fn baseline(earlier: &'a Superseded, state: &State) -> Self {
        Self {
            kind: Kind::Baseline(earlier),
            id: &earlier.id,
            name: superseded::NAME,
            date: earlier.date,
            run: None,
            reason: format!("the baseline until {}", earlier.date.strftime("%Y-%m-%d %H:%M UTC")),
            paths: vec![Baseline::file(state)],
        }
    }

    /// Gives what the baseline is to follow.
    fn restore(&self, lock: &Lock) -> Result<Vec<Amendment>> {
        match self.kind {
            Kind::Moved(held) => quarantine::restore(lock, held)?,
            Kind::Fixed(undo) => return undo.restore(lock),
            Kind::RolledBack(rollback) => rollback.undo(lock)?,
            Kind::Baseline(earlier) => {
                if let Some(id) = earlier.restore(lock)? {
                    output::say(&format!("The baseline that it replaces is kept as {id}."));
                }
            }
        }
        Ok(Vec::new())
    }

    fn place(&self) -> String {
        self.paths.first().map(|path| path.display().to_string()).unwrap_or_default()
    }

    fn details(&self) -> String {
        let line = |path: &PathBuf| layout::hanging(&format!("  {}", output::typed(path)), "    ");
        self.paths.iter().map(line).collect::<String>() + &layout::paragraph(&visible(&self.reason), "  ")
    }

    fn proposal(&self) -> String {
        let what = if matches!(self.kind, Kind::Fixed(_)) { "Undo the fix of" } else { "Bring back" };
        let name = self.paths.first().map_or_else(|| self.name.to_owned(), |path| output::unit_name(self.name, path));
        layout::paragraph(&format!("{what} {}:", quoted(&name)), "") + &self.details()
    }
}

pub fn run(args: &Args) -> Result<Exit> {
    if args.to_baseline {
        return to_baseline::run(&args.skills, &args.machine, &args.consent).map(|()| Exit::Passed);
    }
    let state = State::locate()?;
    let ((moved, mut damaged), fixed) = (quarantine::list(&state), undo::list(&state));
    let (rollbacks, baselines) = (rollback::list(&state), superseded::list(&state));
    let mut all: Vec<Held<'_>> = moved.iter().map(Held::moved).chain(fixed.0.iter().map(Held::fixed)).collect();
    all.extend(rollbacks.0.iter().map(Held::rolled_back));
    all.extend(baselines.0.iter().map(|earlier| Held::baseline(earlier, &state)));
    all.sort_by_key(|held| held.date);
    damaged.extend([fixed.1, rollbacks.1, baselines.1].into_iter().flatten());
    if let Some(run) = &args.run {
        undo_run(&of_run(run, &all, &mut damaged)?, &args.consent, &state)?;
    } else if args.skills.is_empty() {
        list(args, &all, &damaged)?;
    } else {
        let wanted = args.skills.iter().map(|name| find(name, &all, &mut damaged)).collect::<Result<Vec<_>>>()?;
        return undo_each(wanted, &args.consent, &state).map(|()| Exit::Passed);
    }
    // What cannot be read may belong in the list, or to the run.
    damaged.pop().map_or(Ok(Exit::Passed), Err)
}

fn undo_each(mut wanted: Vec<&Held<'_>>, consent: &Consent, state: &State) -> Result<()> {
    // A later change may rest on an earlier one.
    wanted.sort_by_key(|held| std::cmp::Reverse((held.date, held.id)));
    wanted.dedup_by_key(|held| held.id);
    let mut made = 0;
    for held in &wanted {
        output::print(&held.proposal())?;
        if consent.is_given("Restore it?")? {
            let lock = Lock::take(state)?;
            amend::baseline(&lock, &held.restore(&lock)?)?;
            output::say("Restored.");
            made += 1;
        }
    }
    consent.conclude(made, wanted.len())
}

/// The changes of a run, the latest first. A change that an earlier release made is a run by itself.
fn of_run<'a>(wanted: &str, all: &'a [Held<'a>], damaged: &mut Vec<anyhow::Error>) -> Result<Vec<&'a Held<'a>>> {
    let changes = || all.iter().rev().filter(|held| !matches!(held.kind, Kind::Baseline(_)));
    let run_of = |held: &'a Held<'a>| held.run.unwrap_or(held.id);
    let run = if wanted == LAST { changes().next().map(run_of) } else { Some(wanted) };
    let members: Vec<&Held<'_>> = changes().filter(|held| Some(run_of(held)) == run).collect();
    // A record that cannot be read may be of a later run.
    if (members.is_empty() || wanted == LAST)
        && let Some(error) = damaged.pop()
    {
        return Err(error);
    }
    ensure!(!members.is_empty(), "nothing of the run `{wanted}` is left to undo; `skilltriage restore` lists what is");
    Ok(members)
}

/// One change that cannot be undone does not hold up the others, and stays kept.
fn undo_run(changes: &[&Held<'_>], consent: &Consent, state: &State) -> Result<()> {
    output::print(&changes.iter().map(|held| held.proposal()).collect::<String>())?;
    let all = count(changes.len(), "change");
    if !consent.is_given(&format!("Undo {all}?"))? {
        return consent.conclude(0, changes.len());
    }
    let (lock, mut amendments, mut failures) = (Lock::take(state)?, Vec::new(), 0);
    for held in changes {
        match held.restore(&lock) {
            Ok(more) => amendments.extend(more),
            Err(error) => {
                output::say(&format!("Not undone, {}: {error:#}", held.id));
                failures += 1;
            }
        }
    }
    amend::baseline(&lock, &amendments)?;
    ensure!(
        failures == 0,
        "undid {} of {all}, and the rest is still kept; mend that, and run this again",
        changes.len() - failures
    );
    output::say(&format!("Undid {all}."));
    Ok(())
}

fn list(args: &Args, all: &[Held<'_>], damaged: &[anyhow::Error]) -> Result<()> {
    let text = |held: &Held<'_>| {
        let run = held.run.map(|run| format!(" (run {})", visible(run))).unwrap_or_default();
        layout::side_by_side(&[&format!("{BOLD}{}{BOLD:#}", visible(held.id)), &run], "  ") + &held.details()
    };
    let entries = |list: &str| -> Vec<serde_json::Value> {
        let entry = |Held { id, name, date, run, reason, paths, .. }: &Held<'_>| {
            let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
            serde_json::json!({"id": id, "name": name, "date": date, "run": run, "reason": reason, "paths": paths})
        };
        all.iter().filter(|held| held.kind.list() == list).map(entry).collect()
    };
    args.report.write(
        || if all.is_empty() { "The quarantine is empty.\n".to_owned() } else { all.iter().map(text).collect() },
        || {
            json::to_string(&serde_json::json!({
                "schema": json::SCHEMA,
                "complete": damaged.is_empty(),
                "skills": entries("skills"),
                "fixes": entries("fixes"),
                "rollbacks": entries("rollbacks"),
                "baselines": entries("baselines"),
            }))
        },
    )
}

fn find<'a>(wanted: &str, all: &'a [Held<'a>], damaged: &mut Vec<anyhow::Error>) -> Result<&'a Held<'a>> {
    let path = std::path::absolute(wanted).unwrap_or_default();
    let is_wanted = |held: &&Held<'_>| {
        let is_of_plugin = |(plugin, name): (&str, &str)| {
            held.name == name && held.paths.first().is_some_and(|path| path.iter().any(|folder| folder == plugin))
        };
        held.name == wanted
            || held.paths.iter().any(|from| from.ends_with(wanted) || *from == path)
            || wanted.split_once(':').is_some_and(is_of_plugin)
    };
    let by_id = all.iter().find(|held| held.id == wanted);
    let matching: Vec<&Held<'_>> = by_id.map_or_else(|| all.iter().filter(is_wanted).collect(), |held| vec![held]);
    let is_one_place = |one: &Held<'_>, other: &Held<'_>| one.paths.iter().any(|path| path.starts_with(other.place()));
    match matching.last() {
        None if let Some(error) = damaged.pop() => Err(error),
        None if all.iter().any(|held| held.run == Some(wanted)) => {
            bail!("`{wanted}` is a run. To undo it: skilltriage restore --run {wanted}")
        }
        None => bail!("`{wanted}` is not in quarantine; `skilltriage restore` lists what is"),
        // Of several from one place, the latest is meant.
        Some(latest) if matching.iter().all(|held| is_one_place(held, latest) || is_one_place(latest, held)) => {
            Ok(latest)
        }
        Some(_) => bail!(
            "several are named `{wanted}`; give one of {}",
            join_and(matching.iter().map(|held| format!("{} ({})", held.id, held.place())))
        ),
    }
}
