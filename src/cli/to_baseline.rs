//! `skilltriage restore NAME --to-baseline`

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::consent::Consent;
use super::scope::{self, Machine};
use super::target::{Target, current_folder};
use super::{output, quarantine};
use crate::audit::Selection;
use crate::disk;
use crate::limits;
use crate::machine::baseline::{self, Baseline, Snapshot};
use crate::machine::rollback::{Plan, Rollback, Step, Wanted};
use crate::machine::{Inventory, Library, Lock, Options, Run, plugins};
use crate::policy::state::State;
use crate::report::layout::BOLD;
use crate::report::{layout, quoted, terminal};
use crate::source::tree_path;
use crate::text::{count, paths, visible};
use crate::unit::{Location, UnitKind};

/// What brings one unit back to the baseline.
enum Remedy {
    Rollback(Plan),
    /// For a skill that the baseline lacks.
    Quarantine(quarantine::Move),
}

struct Finder<'a> {
    state: &'a State,
    baseline: Baseline,
    installed: Library,
}

pub fn run(names: &[String], machine: &Machine, consent: &Consent) -> Result<()> {
    let state = State::locate()?;
    let baseline = Baseline::read(&state)?
        .context("there is no baseline to go back to. To record one: skilltriage baseline --installed")?;
    let finder = Finder { state: &state, baseline, installed: machine.open_around(names)? };
    // Nothing changes until every name is known to have a way back.
    let (mut dirs, mut scripts) = (BTreeSet::new(), BTreeMap::new());
    for name in names {
        match finder.script_at(Path::new(name)) {
            Some((script, user)) => _ = scripts.insert(script, user),
            None => dirs.extend(finder.units_meant_by(name)?),
        }
    }
    let mut remedies = dirs.iter().map(|dir| finder.remedy(dir)).collect::<Result<Vec<_>>>()?;
    for (script, user) in scripts.iter().filter(|(_, user)| !dirs.contains(**user)) {
        remedies.push(Remedy::Rollback(finder.plan(user)?.narrowed_to(script)));
    }
    remedies.retain(|remedy| !matches!(remedy, Remedy::Rollback(plan) if plan.steps.is_empty()));
    if remedies.is_empty() {
        return output::print("Nothing differs from the baseline.\n");
    }
    let mut run = Run::new("rollback");
    let done = remedies.iter().try_for_each(|remedy| offer(remedy, consent, &state, &mut run));
    consent.conclude_run(&run, remedies.len(), done)
}

fn offer(remedy: &Remedy, consent: &Consent, state: &State, run: &mut Run) -> Result<()> {
    let plan = match remedy {
        Remedy::Rollback(plan) => plan,
        Remedy::Quarantine(planned) => return planned.offer(consent, run),
    };
    output::print(&described(plan))?;
    if consent.is_given("Roll it back?")? {
        let made = Rollback::make(&Lock::take(state)?, plan, run)?;
        output::say(&format!("Rolled back. To bring back what was there: skilltriage restore {}", made.id));
    }
    Ok(())
}

fn described(plan: &Plan) -> String {
    let name = output::unit_name(&plan.name, &plan.place);
    let title = format!("{BOLD}Roll {} back to the baseline:{BOLD:#}", quoted(&name));
    let (mut out, mut room) = (layout::paragraph(&title, ""), limits::DRIFT_LINES);
    let steps: Vec<(&Step, &str)> = plan.steps.iter().filter_map(|step| Some((step, action(step)?))).collect();
    let mut notes = plan.notes.clone();
    for (step, action) in steps.iter().take(limits::DRIFT_FILES) {
        out += &layout::side_by_side(&[&format!("  {action:10}"), &output::typed(&step.path)], "    ");
        let diff = step.diff();
        if step.changes_a_secret() {
            let file = output::typed(&step.path);
            notes.push(format!(
                "A secret in {file} goes back to its former value. If you had replaced it, do so again."
            ));
        }
        let shown = diff.len().min(limits::DIFF_LINES).min(room);
        out += &terminal::short_diff(&diff, shown);
        room -= shown;
    }
    if steps.len() > limits::DRIFT_FILES {
        out += &format!("  and {}\n", count(steps.len() - limits::DRIFT_FILES, "more file"));
    }
    out + &layout::notes(&Vec::from_iter(notes.iter().map(|note| visible(note))))
}

/// `None` for a folder that is only made again.
fn action(step: &Step) -> Option<&'static str> {
    match (&step.wanted, step.path.symlink_metadata().is_ok()) {
        (Wanted::Nothing, false) => None,
        (Wanted::Nothing, true) => Some("take out"),
        (Wanted::Servers(_), _) => Some("servers"),
        (_, true) => Some("replace"),
        (_, false) => Some("put back"),
    }
}

/// A path with its links resolved, as far as it still exists.
fn real(path: &Path) -> Option<String> {
    Some(tree_path(&disk::resolved(path)?))
}

impl Finder<'_> {
    fn installed_unit(&self, dir: &str) -> Option<&Location> {
        self.installed.layout.location(&self.installed.inside(dir)?)
    }

    /// The whole path of a file that is in no unit's folder, with the settings or the like that the baseline has it in.
    fn script_at(&self, typed: &Path) -> Option<(PathBuf, &String)> {
        let script =
            disk::resolved(typed).filter(|_| typed.components().count() > 1 && self.units_at(typed).is_empty())?;
        let user = self.baseline.user_of(&script)?;
        Some((script, user))
    }

    /// The whole path of each unit that `wanted` stands for: one by its name, or all that are in a folder.
    fn units_meant_by(&self, wanted: &str) -> Result<BTreeSet<String>> {
        let is_path = wanted.contains(['/', '\\']) || Path::new(wanted).exists();
        let mut dirs = if is_path { self.units_at(Path::new(wanted)) } else { BTreeSet::new() };
        if dirs.is_empty() {
            dirs = self.units_called(wanted)?;
        }
        ensure!(
            !dirs.is_empty(),
            "the baseline has nothing that is called `{wanted}`, and nothing installed is either"
        );
        Ok(dirs)
    }

    fn units_at(&self, typed: &Path) -> BTreeSet<String> {
        let recorded = || self.baseline.skills.keys();
        // A link may have taken the place of what was recorded.
        let itself = typed
            .parent()
            .zip(typed.file_name())
            .and_then(|(above, name)| Some(paths::join(&real(&Path::new(".").join(above))?, &name.to_string_lossy())));
        let Some(path) = itself.filter(|path| self.baseline.skills.contains_key(path)).or_else(|| real(typed)) else {
            return BTreeSet::new();
        };
        let mut dirs: BTreeSet<String> = recorded().filter(|dir| paths::within(&path, dir)).cloned().collect();
        dirs.extend(self.installed_unit(&path).map(|_| path.clone()));
        if dirs.is_empty() {
            let is_unit = |dir: &&str| self.baseline.skills.contains_key(*dir) || self.installed_unit(dir).is_some();
            dirs.extend(paths::ancestors(&path).find(is_unit).filter(|_| typed.is_file()).map(str::to_owned));
        }
        dirs
    }

    fn units_called(&self, name: &str) -> Result<BTreeSet<String>> {
        let library = &self.installed;
        let is_called = |(dir, was): &(&String, &Snapshot)| was.name == name || paths::name(dir) == name;
        let recorded: Vec<&String> = self.baseline.skills.iter().filter(is_called).map(|(dir, _)| dir).collect();
        let others = library.layout.locations.iter().filter(|it| !it.is_skill() && it.folder.as_deref() == Some(name));
        let installed = library.named(name).into_iter().chain(others.map(|unit| unit.dir.as_str()));
        let mut dirs: BTreeSet<String> = installed.map(|dir| library.absolute(dir)).collect();
        // The baseline also has other projects' units, and plugins' former versions.
        let here = current_folder()?;
        let is_near = |dir: &&&String| {
            let is_gone_from_library = library.roots().iter().any(|root| paths::within(&library.absolute(root), dir));
            self.installed_unit(dir).is_some()
                || plugins::in_cache(dir).is_none() && (is_gone_from_library || Path::new(dir).starts_with(&here))
        };
        dirs.extend(recorded.iter().filter(is_near).map(|dir| (*dir).clone()));
        if dirs.is_empty() {
            dirs.extend(recorded.into_iter().cloned());
        }
        if dirs.len() > 1 {
            let folders: Vec<PathBuf> = dirs.iter().map(PathBuf::from).collect();
            let machine = library.loading.as_ref().map(|loading| &loading.machine);
            return Err(scope::ambiguous(name, &Vec::from_iter(&folders), machine));
        }
        Ok(dirs)
    }

    fn remedy(&self, dir: &str) -> Result<Remedy> {
        if self.baseline.skills.contains_key(dir) {
            self.plan(dir).map(Remedy::Rollback)
        } else {
            self.remedy_for_new(dir)
        }
    }

    /// For a unit that the baseline has.
    fn plan(&self, dir: &str) -> Result<Plan> {
        let was = &self.baseline.skills[dir];
        if let Some(unit) = self.installed_unit(dir) {
            return Plan::of(self.state, dir, was, Some((&self.installed, unit)));
        }
        let is_there = Path::new(dir).symlink_metadata().is_ok_and(|found| !found.is_symlink());
        let library = is_there.then(|| Target::find(&[dir.into()])?.remove(0).library()).transpose()?;
        let present =
            library.as_ref().and_then(|library| Some((library, library.layout.location(&library.inside(dir)?)?)));
        Plan::of(self.state, dir, was, present)
    }

    /// What was not there at the baseline is moved away, but only if the baseline says that it was not.
    fn remedy_for_new(&self, dir: &str) -> Result<Remedy> {
        let shown = output::typed(Path::new(dir));
        let unit = self.installed_unit(dir).with_context(|| format!("the baseline does not have {shown}"))?;
        if unit.kind == UnitKind::Plugin && !baseline::is_single_file(unit) || plugins::in_cache(dir).is_some() {
            bail!("the baseline does not have this version of {shown}; switch the plugin off, or install the former");
        }
        let own = Library { selection: Selection(vec![unit.dir.clone()]), ..scope::installed()? };
        let library = if self.installed.is_listed_project() { &self.installed } else { &own };
        let options = Options { drift: true, is_dry_run: true, ..Options::default() };
        let inventory = Inventory::of(std::slice::from_ref(library), options)?;
        let mut drifts = inventory.units().filter(|it| it.location.dir == unit.dir);
        let is_new = drifts.any(|audited| audited.drift.as_ref().is_some_and(|drift| drift.is_new));
        ensure!(is_new, "the baseline does not cover {shown}, so what it held then is not known. Nothing was changed");
        if unit.is_skill() {
            let reason = "it has appeared since the baseline";
            return quarantine::Move::plan(&self.installed, unit, Some(reason)).map(Remedy::Quarantine);
        }
        Ok(Remedy::Rollback(Plan::of_new(&self.installed, unit)))
    }
}
