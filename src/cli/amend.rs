//! Keeps the baseline in step with `fix`, and with `restore` when that undoes a fix.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::scope::Machine;
use crate::machine::amendment::{self, Amended, Amendment};
use crate::machine::{Extent, Inventory, Lock, Options};

pub fn baseline(lock: &Lock, amendments: &[Amendment]) -> Result<Amended> {
    if amendments.is_empty() {
        return Ok(Amended::default());
    }
    let failure = "the files were changed, but the baseline could not be brought up to date";
    let amended = amendment::record(lock, amendments).context(failure)?;
    let units: Vec<PathBuf> = amended.units.iter().map(PathBuf::from).filter(|unit| unit.exists()).collect();
    if !units.is_empty() {
        describe_again(lock, &units).context(failure)?;
    }
    Ok(amended)
}

fn describe_again(lock: &Lock, units: &[PathBuf]) -> Result<()> {
    let libraries = Machine::installed().libraries(units)?;
    let options = Options { is_recording: true, extent: Extent::Verdict, ..Options::default() };
    let taken = Inventory::of(&libraries, options)?.take_snapshots(libraries.len());
    amendment::describe_again(lock, &libraries, taken)
}
