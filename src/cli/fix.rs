//! `skilltriage fix`

use anyhow::Result;

use super::consent::Consent;
use super::scope::{self, Scope};
use super::{Exit, amend, output};
use crate::audit::Outcome;
use crate::limits;
use crate::machine::amendment::Amendment;
use crate::machine::baseline::Baseline;
use crate::machine::fix::{self, Editor, Step};
use crate::machine::{Library, Lock, Paths, Run, decisions};
use crate::policy::state::State;
use crate::report::layout::{BOLD, DIM};
use crate::report::{layout, quoted, terminal};
use crate::text::{count, shell_word, visible};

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
    let (mut run, mut proposed, mut is_any_left, mut done) = (Run::new("fix"), 0, false, Ok(()));
    let mut made = Vec::new();
    for library in args.scope.libraries()? {
        let fix::Plan { changes, mut editor, left } = plan(&library, baseline.as_ref());
        for (dir, why) in &left {
            let path = library.shown(Paths::ForPeople)(dir);
            output::print(&(layout::advice(&format!("Left {path} as it is: {why}"), "") + "\n"))?;
            is_any_left = true;
        }
        done = changes.iter().try_for_each(|change| offer(args, &library, change, &mut editor, &mut run, &mut made));
        proposed += changes.len();
        for undo in editor.undos.values() {
            output::say(&format!("To undo it: skilltriage restore {}", undo.id));
        }
        if done.is_err() {
            break;
        }
    }
    if !made.is_empty() && baseline.is_some() {
        done = done.and(record(&made, &state, &args.scope));
    }
    if proposed == 0 && !is_any_left {
        output::print("Nothing has a mechanical fix.\n")?;
    }
    args.consent.conclude_run(&run, proposed, done).map(|()| Exit::Passed)
}

fn plan(library: &Library, baseline: Option<&Baseline>) -> fix::Plan {
    let installed = library.loading.is_none().then(|| scope::installed().ok()).flatten();
    fix::plan(library, installed.as_ref(), baseline)
}

/// Notes whether this command is worth running. On the machine it declines many of the fixes that findings carry, week
/// after week. To know that takes a second audit, which a project is spared.
pub fn note_if_due(outcome: &mut Outcome, libraries: &[Library]) -> Result<()> {
    let has_fixes = outcome.findings.iter().any(|found| found.needs_attention() && found.fix.is_some());
    if let Some(overview) = outcome.overview.as_mut().filter(|_| has_fixes) {
        let baseline = Baseline::read(&State::locate()?)?;
        let may_change =
            |library: &Library| library.loading.is_none() || !plan(library, baseline.as_ref()).changes.is_empty();
        overview.is_fix_due = libraries.iter().any(may_change);
    }
    Ok(())
}

fn record(made: &[Amendment], state: &State, scope: &Scope) -> Result<()> {
    let amended = amend::baseline(&Lock::take(state)?, made)?;
    if !amended.reviewed.is_empty() {
        let units = count(amended.reviewed.len(), "unit");
        output::say(&format!("The baseline has the fixes to {units}, so those are no drift."));
    }
    for unit in &amended.drifted {
        let command = format!("skilltriage updates {}{}", visible(&shell_word(unit)), scope.machine.as_typed());
        output::say(&format!("A unit had changed since the baseline, so its fixes count as drift too: {command}"));
    }
    Ok(())
}

/// Shows one change, which has a step for each copy of its skill, and makes it if it is wanted.
fn offer(
    args: &Args,
    library: &Library,
    change: &[Step],
    editor: &mut Editor,
    run: &mut Run,
    made: &mut Vec<Amendment>,
) -> Result<()> {
    for fix in change {
        let name = output::unit_name(&fix.skill, &library.root.join(&fix.dir));
        let title = format!("{BOLD}{}: {}{BOLD:#}", quoted(&name), visible(&fix.summary));
        let path = visible(&library.shown(Paths::ForPeople)(&fix.path));
        let place = layout::side_by_side(&["  ", &path, &format!(" {DIM}· {}{DIM:#}", fix.rule)], "  ");
        let diff = terminal::short_diff(&editor.diff(fix), limits::DIFF_LINES);
        output::print(&format!("{}{place}{diff}\n", layout::paragraph(&title, "")))?;
    }
    if !args.consent.is_given(if change.len() == 1 { "Apply it?" } else { "Apply it to each copy?" })? {
        return Ok(());
    }
    let lock = Lock::take(&State::locate()?)?;
    for (index, fix) in change.iter().enumerate() {
        made.push(editor.apply(&lock, fix, run)?);
        run.made += usize::from(index == 0);
        if !fix.decisions.is_empty() {
            decisions::append(&library.decisions_file, &fix.decisions)?;
            let file = library.decisions_file.display();
            output::say(&format!("Its decisions are recorded under its new name too, in {file}."));
        }
    }
    Ok(())
}
