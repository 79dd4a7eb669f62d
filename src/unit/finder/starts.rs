//! Looks up the modes of the files that are started by their paths.

use super::Finder;
use crate::facts::{Anchor, Manner, Route, Start};
use crate::source::Resolved;
use crate::syntax::markdown::BlockKind;
use crate::syntax::{Format, Language};
use crate::text::paths;
use crate::unit::claims::StartClaim;
use crate::unit::{File, UnitKind};

impl Finder<'_> {
    pub(super) fn starts(&mut self, index: usize, file: &File) -> Vec<StartClaim> {
        // "Run `./check.sh`" holds no command, only a path.
        let ordered = file.uses().iter().filter(|used| {
            let is_one_word = file.source().get(used.span.clone()).is_some_and(|text| !text.contains(' '));
            let is_anchored = matches!(used.route.anchor, Anchor::Skill | Anchor::Plugin | Anchor::Project);
            let is_by_path = used.manner == Manner::Program || used.manner == Manner::Run && is_anchored;
            file.document.is_some() && is_by_path && used.context.stance.may_act() && is_one_word
        });
        let ordered: Vec<Start> = ordered
            .map(|used| Start {
                routes: vec![used.route.clone()],
                folders: used.folders.clone(),
                span: used.span.clone(),
            })
            .collect();
        let all = file.summary().starts.iter().chain(&ordered);
        all.filter(|start| !may_be_listed(file, start)).filter_map(|start| self.start(index, file, start)).collect()
    }

    fn start(&mut self, index: usize, file: &File, start: &Start) -> Option<StartClaim> {
        let (tree, homes) = (self.sources.tree, &self.sources.layout.homes);
        // The user's hooks and servers name their scripts by whole paths.
        let is_settings = self.location.kind == UnitKind::Settings;
        let whole = start.routes.iter().filter(|route| is_settings && route.anchor == Anchor::Machine);
        let on_machine: Vec<String> = whole.filter_map(|route| homes.path_of(tree, &route.path)).collect();
        let mut places = on_machine.clone();
        for route in &start.routes {
            for folder in start.folders.iter().filter(|_| route.anchor == Anchor::None) {
                let path = format!("{}/{}", folder.path, route.path);
                places.extend(self.places(file, &Route { anchor: folder.anchor, path }));
            }
            places.extend(self.places(file, route));
        }
        let entry =
            places.iter().find_map(|path| match tree.resolve(path, &mut |path| self.dependencies.note(path)) {
                Resolved::Entry(entry) if !tree.is_ignored(&entry.path) => Some(entry),
                _ => None,
            })?;
        // A path in a unit for any project may be one of the user's.
        let own = self.location.plugin.as_deref().unwrap_or(&self.location.home);
        let extension = paths::extension(&entry.path);
        let is_program = match Language::named(&extension) {
            Some(language) => language != Language::PowerShell,
            None => extension.is_empty(),
        };
        let is_executable = tree.is_executable(&entry)?;
        let is_meant = self.project.is_some() || paths::within(own, &entry.path) || !on_machine.is_empty();
        (is_program && is_meant).then(|| StartClaim {
            file: index,
            span: start.span.clone(),
            path: entry.path.clone(),
            is_executable,
            may_be_a_copy: !is_executable && tree.may_have_lost_modes(),
            is_on_disk: tree.takes_modes_from_disk(),
        })
    }
}

/// Whether what reads as a command in a document may be a line in a list of files, or a usage text.
fn may_be_listed(file: &File, start: &Start) -> bool {
    let Some(block) = file.document.as_ref().and_then(|document| document.block_at(start.span.start)) else {
        return file.format == Format::Data;
    };
    let text = file.source().get(start.span.clone()).unwrap_or_default();
    let is_explicit = start.routes.iter().any(|route| route.anchor != Anchor::None || route.path.starts_with("./"));
    let has_option = text.contains(" -") && !text.contains(" - ");
    match &block.kind {
        BlockKind::Fence(label) if Language::named(label) == Some(Language::Shell) => {
            !is_explicit && !text.contains(' ')
        }
        BlockKind::Fence(label) if !label.is_empty() => true,
        _ => !is_explicit && !has_option,
    }
}
