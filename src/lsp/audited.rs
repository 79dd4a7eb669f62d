//! One project that has a file open, with its findings as they stand.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::documents::Document;
use crate::audit::{self, Edited, Live};
use crate::finding::Finding;
use crate::machine::project::Project;
use crate::policy::state::State;
use crate::policy::{DECISIONS_PATH, Invalid, Org, Policy};
use crate::rules;
use crate::source::{KnownIds, Overlay, Tree};

/// What has happened since a project was last audited. Each implies those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stale {
    #[default]
    No,
    Buffers,
    Disk,
}

pub struct Audited {
    pub project: Project,
    pub stale: Stale,
    disk: Tree,
    ids: KnownIds,
    pub live: Live,
    /// The last that was valid, so that the findings do not come and go while one is being typed.
    pub policy: Policy,
    pub invalid: Option<Invalid>,
    was_invalid: bool,
    /// Those that no decision accepts.
    pub findings: Vec<Finding>,
}

impl Audited {
    pub fn new(project: Project) -> Self {
        let disk = Tree::default();
        Self {
            project,
            stale: Stale::Disk,
            live: Live::new(&disk),
            disk,
            ids: KnownIds::default(),
            policy: Policy::default(),
            invalid: None,
            was_invalid: false,
            findings: Vec::new(),
        }
    }

    /// A skill outside any project is one of the user's own, and their policy holds for it.
    pub fn decisions_file(&self) -> Result<PathBuf> {
        if self.project.is_whole() {
            Ok(self.project.root.join(DECISIONS_PATH))
        } else {
            Ok(State::locate()?.decisions_file())
        }
    }

    /// Whether a change to `file` on disk can change a finding.
    pub fn minds(&self, file: &Path) -> bool {
        self.project.inside(file).is_some_and(|path| {
            !path.split('/').any(|name| name == ".git") && (!self.disk.is_ignored(&path) || self.live.reaches(&path))
        })
    }

    fn list(&mut self, open: &[&Document]) -> Result<Tree> {
        let mut disk = self.project.tree(open.iter().map(|document| document.file.as_path()))?;
        disk.identify_files(&mut self.ids);
        Ok(disk)
    }

    /// For an editor that does not say when files change.
    pub fn look_at_disk(&mut self, open: &[&Document]) {
        if self
            .list(open)
            .is_ok_and(|disk| !disk.changes(&self.disk).is_empty() || !disk.mode_changes(&self.disk).is_empty())
        {
            self.stale = Stale::Disk;
        }
    }

    pub fn refresh(&mut self, open: &[&Document], org: Option<&Arc<Org>>) -> Result<()> {
        let edited = if std::mem::take(&mut self.stale) == Stale::Disk { Edited::Disk } else { Edited::Listing };
        if edited == Edited::Disk {
            self.disk = self.list(open)?;
            // A listing of one skill does not show what has changed around it.
            if self.live.tree().entries().is_empty() || !self.project.is_whole() {
                self.live = Live::new(&self.disk);
            }
        }
        let buffer = |it: &&Document| Some((self.project.inside(&it.file)?, Some(Arc::new(it.bytes()))));
        let tree = self.disk.overlaid(&open.iter().filter_map(buffer).collect::<Overlay>());
        self.invalid = None;
        if self.project.is_whole() {
            match audit::read_policy(&tree, org) {
                Ok(policy) => self.adopt(policy),
                Err(invalid) => (self.invalid, self.was_invalid) = (Some(invalid), true),
            }
        } else if edited == Edited::Disk {
            let Policy { config, decisions } = State::locate()?.policy(&rules::ids())?;
            self.policy = Policy { config: config.under(org), decisions };
        }
        self.findings = self.live.audit(tree, edited, &self.policy, &self.project.selection()).findings;
        self.findings.retain(Finding::counts);
        let roots = audit::require_roots(self.live.tree(), self.live.layout(), &self.policy.config);
        self.invalid = self.invalid.take().or(roots.err());
        Ok(())
    }

    /// The config may have changed while the decisions could not be read, and no unit has been audited under it.
    fn adopt(&mut self, policy: Policy) {
        if std::mem::take(&mut self.was_invalid) {
            self.live = Live::new(&self.disk);
        }
        self.policy = policy;
    }
}
