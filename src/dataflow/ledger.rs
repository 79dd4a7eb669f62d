//! Every party that a unit names, whatever is done with it.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::Event;
use crate::catalog::installers::is_installer;
use crate::extract::sweep;
use crate::facts::{Act, Command, Entry, Offer, Stance, Usage};
use crate::text::paths;
use crate::unit::{File, Unit};

/// An entry of the ledger, with the file that it is in.
pub struct Sighting<'a> {
    pub file: &'a File,
    pub entry: Cow<'a, Entry>,
}

/// What the sweep found in each file, and then the parties that only show once a command or a setting is read.
pub fn ledger<'a>(unit: &'a Unit, events: &[Event<'a>]) -> Vec<Sighting<'a>> {
    let (mut assembled, mut lists) = (Vec::new(), FxHashSet::default());
    for event in events.iter().filter(|event| event.fact.context.stance == Stance::Does) {
        let sighting = |entry: Entry| Sighting { file: event.file, entry: Cow::Owned(entry) };
        if let Act::Offer(Offer { source: Some(source), .. }) = event.act() {
            assembled.extend(sweep::repository(source, &event.fact.span).map(sighting));
        }
        let Act::Run(command) = event.act() else { continue };
        lists.extend(package_lists(command));
        // A sentence in a fence of no language is read as a command too, and the sweep has weighed that.
        if event.file.document.is_none() || event.fact.context.concealed.is_some() || event.unasked().is_some() {
            assembled.extend(sweep::in_command(command, &event.fact.span).into_iter().map(sighting));
        }
    }
    let mut all = Vec::new();
    for file in &unit.files {
        let name = paths::name(&file.path);
        let is_manifest = file.path.contains("requirements") || lists.contains(name);
        let entries = file.summary().entries.iter().filter(|entry| entry.usage != Usage::Listed || is_manifest);
        let entries = entries.filter(|entry| file.is_in_use(entry.span.start));
        all.extend(entries.map(|entry| Sighting { file, entry: Cow::Borrowed(entry) }));
    }
    all.append(&mut assembled);
    all
}

/// The names of the files that an installer is given to take its packages from.
fn package_lists(command: &Command) -> impl Iterator<Item = &str> {
    // The installer may be a module of the program, or a variable.
    let verb = command.args.iter().position(|arg| arg == "install" || is_installer(arg));
    let start = if is_installer(&command.program) { Some(0) } else { verb };
    let pairs = start.into_iter().flat_map(|start| command.args[start..].windows(2));
    pairs.filter(|pair| pair[0] == "-r" || pair[0] == "--requirement").map(|pair| paths::name(&pair[1]))
}
