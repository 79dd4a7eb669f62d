//! Keeps the baseline in step with `fix`, and with `restore` when that undoes a fix.

use anyhow::{Context, Result};

use super::scope::Machine;
use crate::machine::amendment::{Amended, Amendment, Proposal};
use crate::machine::baseline::Baseline;
use crate::machine::{Extent, Inventory, Lock, Options};

pub fn baseline(lock: &Lock, amendments: &[Amendment]) -> Result<Amended> {
    if amendments.is_empty() {
        return Ok(Amended::default());
    }
    record(lock, amendments).context("the files were changed, but the baseline could not be brought up to date")
}

fn record(lock: &Lock, amendments: &[Amendment]) -> Result<Amended> {
    let Some(baseline) = Baseline::read(&lock.state)? else { return Ok(Amended::default()) };
    let proposal = Proposal::of(baseline, amendments);
    let units = proposal.units();
    if units.is_empty() {
        return Ok(Amended::default());
    }
    // A command or the like is recorded only as a part of its project, which may be any.
    let libraries = Machine::installed(units.iter().any(|unit| unit.is_file())).libraries(&units)?;
    let options = Options { is_recording: true, extent: Extent::Verdict, ..Options::default() };
    let taken = Inventory::of(&libraries, options)?.take_snapshots(libraries.len());
    proposal.record(lock, &libraries, taken)
}
