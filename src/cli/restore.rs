//! `skilltriage restore`

use std::path::PathBuf;

use anyhow::{Result, bail};
use jiff::Timestamp;

use super::Exit;
use super::consent::Consent;
use super::output::{self, Report};
use super::scope::Machine;
use crate::machine::Lock;
use crate::machine::baseline::Baseline;
use crate::machine::fix::undo::{self, Undo};
use crate::machine::quarantine::{self, Quarantined};
use crate::machine::superseded::{self, Superseded};
use crate::policy::state::State;
use crate::report::terminal::BOLD;
use crate::report::{json, layout, quoted};
use crate::text::{join_and, visible};

#[derive(clap::Args)]
pub struct Args {
    /// Skills' names, or the ids that quarantine, dedupe, fix and baseline gave [default: list what is there]
    #[arg(value_name = "NAME|ID")]
    skills: Vec<String>,
    // There is one quarantine, so these change nothing. They are taken since `quarantine` takes them.
    #[command(flatten)]
    _machine: Machine,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    report: Report,
}

enum Kind<'a> {
    Moved(&'a Quarantined),
    Fixed(&'a Undo),
    Baseline(&'a Superseded),
}

impl Kind<'_> {
    /// The list that it is in, in JSON.
    fn list(&self) -> &'static str {
        match self {
            Self::Moved(_) => "skills",
            Self::Fixed(_) => "fixes",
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
            reason: undo.summary(),
            paths: undo.paths(),
        }
    }

    fn baseline(earlier: &'a Superseded, state: &State) -> Self {
        Self {
            kind: Kind::Baseline(earlier),
            id: &earlier.id,
            name: superseded::NAME,
            date: earlier.date,
            reason: format!("the baseline until {}", earlier.date.strftime("%Y-%m-%d %H:%M UTC")),
            paths: vec![Baseline::file(state)],
        }
    }

    fn restore(&self, lock: &Lock) -> Result<()> {
        match self.kind {
            Kind::Moved(held) => quarantine::restore(lock, held)?,
            Kind::Fixed(undo) => undo.restore(lock)?,
            Kind::Baseline(earlier) => {
                if let Some(id) = earlier.restore(lock)? {
                    output::say(&format!("The baseline that it replaces is kept as {id}."));
                }
            }
        }
        output::say("Restored.");
        Ok(())
    }

    fn place(&self) -> String {
        self.paths.first().map(|path| path.display().to_string()).unwrap_or_default()
    }

    fn details(&self) -> String {
        let paths: String =
            self.paths.iter().map(|path| format!("  {}\n", visible(&path.display().to_string()))).collect();
        paths + &layout::paragraph(&visible(&self.reason), "  ")
    }
}

pub fn run(args: &Args) -> Result<Exit> {
    let state = State::locate()?;
    let ((moved, mut damaged), (fixed, mut more)) = (quarantine::list(&state), undo::list(&state));
    let (baselines, unreadable) = superseded::list(&state);
    damaged.append(&mut more);
    damaged.extend(unreadable);
    let mut all: Vec<Held<'_>> = moved.iter().map(Held::moved).chain(fixed.iter().map(Held::fixed)).collect();
    all.extend(baselines.iter().map(|earlier| Held::baseline(earlier, &state)));
    all.sort_by_key(|held| held.date);
    if args.skills.is_empty() {
        list(args, &all, &damaged)?;
        return damaged.pop().map_or(Ok(Exit::Passed), Err);
    }
    let mut wanted = args.skills.iter().map(|name| find(name, &all, &mut damaged)).collect::<Result<Vec<_>>>()?;
    // A later change may rest on an earlier one.
    wanted.sort_by_key(|held| std::cmp::Reverse((held.date, held.id)));
    wanted.dedup_by_key(|held| held.id);
    let mut made = 0;
    for held in &wanted {
        let what = if matches!(held.kind, Kind::Fixed(_)) { "Undo the fix of" } else { "Bring back" };
        output::print(&format!("{what} {}:\n{}", quoted(held.name), held.details()))?;
        if args.consent.is_given("Restore it?")? {
            held.restore(&Lock::take(&state)?)?;
            made += 1;
        }
    }
    args.consent.conclude(made, wanted.len()).map(|()| Exit::Passed)
}

fn list(args: &Args, all: &[Held<'_>], damaged: &[anyhow::Error]) -> Result<()> {
    let text = |held: &Held<'_>| format!("{BOLD}{}{BOLD:#}\n{}", visible(held.id), held.details());
    let entries = |list: &str| -> Vec<serde_json::Value> {
        let entry = |Held { id, name, date, reason, paths, .. }: &Held<'_>| {
            let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
            serde_json::json!({"id": id, "name": name, "date": date, "reason": reason, "paths": paths})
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
                "baselines": entries("baselines"),
            }))
        },
    )
}

fn find<'a>(wanted: &str, all: &'a [Held<'a>], damaged: &mut Vec<anyhow::Error>) -> Result<&'a Held<'a>> {
    let path = std::path::absolute(wanted).unwrap_or_default();
    let is_wanted = |held: &&Held<'_>| {
        let is_of_plugin =
            |(plugin, name): (&str, &str)| held.name == name && held.place().contains(&format!("/{plugin}/"));
        held.name == wanted
            || held.paths.iter().any(|from| from.ends_with(wanted) || *from == path)
            || wanted.split_once(':').is_some_and(is_of_plugin)
    };
    let by_id = all.iter().find(|held| held.id == wanted);
    let matching: Vec<&Held<'_>> = by_id.map_or_else(|| all.iter().filter(is_wanted).collect(), |held| vec![held]);
    let is_one_place = |one: &Held<'_>, other: &Held<'_>| one.paths.iter().any(|path| path.starts_with(other.place()));
    match matching.last() {
        None if let Some(error) = damaged.pop() => Err(error),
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
