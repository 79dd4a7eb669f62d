//! Finds what a write has brought: the project as it is, less the project with the written files as they were.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::edits::{Earlier, Version, read};
use super::memory::Memory;
use super::plan::Touched;
use super::{Host, reach};
use crate::audit::{self, Asking, Comparing, PolicyFrom};
use crate::finding::Finding;
use crate::limits;
use crate::machine::project::Project;
use crate::rules::house::version_not_raised;
use crate::rules::loosening;
use crate::rules::security::{capability_gain, drift, new_party, source_changed};
use crate::source::{EntryKind, Overlay, Tree};
use crate::text::paths;

/// These weigh a whole change for its reviewer. One edit among many is no such change, and has nothing to mend.
const FOR_REVIEWERS: &[&str] = &[
    capability_gain::RULE.id,
    drift::RULE.id,
    new_party::RULE.id,
    source_changed::RULE.id,
    version_not_raised::RULE.id,
];

/// The paths in one project that a tool may write.
pub struct Writes {
    pub project: Project,
    pub touched: Vec<(Touched, Earlier)>,
    /// Neither is read unless it is needed.
    disk: OnceCell<Result<Tree>>,
    committed: OnceCell<Option<Tree>>,
}

impl Writes {
    pub fn new(project: Project) -> Self {
        Self { project, touched: Vec::new(), disk: OnceCell::new(), committed: OnceCell::new() }
    }

    fn disk(&self) -> Result<&Tree> {
        let list = || self.project.tree(self.touched.iter().map(|(touched, _)| touched.path.as_path()));
        self.disk.get_or_init(list).as_ref().map_err(|error| anyhow::anyhow!("{error:#}"))
    }

    fn committed(&self) -> Option<&Tree> {
        let list = || self.project.repo().and_then(|repo| repo.commit_tree(repo.head()?).ok());
        self.committed.get_or_init(list).as_ref()
    }

    /// The plain files under `folder` that are not as they were committed.
    fn uncommitted(&self, folder: &Path) -> Vec<PathBuf> {
        let (Ok(disk), Some(inner), nothing) = (self.disk(), self.project.inside(folder), Tree::default()) else {
            return Vec::new();
        };
        let is_file = |path: &&str| disk.listed_entry(path).is_none_or(|entry| entry.kind == EntryKind::File);
        let changed = disk.changes(self.committed().unwrap_or(&nothing)).into_iter();
        changed
            .filter(|path| paths::within(&inner, path))
            .filter(is_file)
            .map(|it| self.project.root.join(it))
            .collect()
    }

    /// Before the tool runs.
    pub fn remember(&self, memory: &mut Memory) {
        for (Touched { path, .. }, _) in &self.touched {
            memory.files.retain(|known, _| !known.starts_with(path));
            let files = if path.is_dir() { self.uncommitted(path) } else { vec![path.clone()] };
            let bytes: u64 = files.iter().filter_map(|file| file.metadata().ok()).map(|found| found.len()).sum();
            if bytes > limits::GUARD_MEMORY_BYTES as u64 {
                memory.folders.remove(path);
                continue;
            }
            memory.files.extend(files.into_iter().map(|file| (file.clone(), read(&file))));
            if !path.is_file() {
                memory.folders.insert(path.clone());
            }
        }
    }

    /// Each file that may have been written, as it was: by our memory, the tool's word or the last commit.
    fn earlier(&self, memory: &Memory) -> BTreeMap<PathBuf, Version> {
        let mut earlier = BTreeMap::new();
        for (Touched { path, is_sure }, told) in &self.touched {
            let is_one_file = path.is_file() || !path.exists() && matches!(memory.files.get(path), Some(Some(_)));
            let was_absent = !path.exists() && memory.files.get(path) == Some(&None);
            let mut files = if is_one_file || was_absent { vec![path.clone()] } else { self.uncommitted(path) };
            files.extend(memory.under(path).filter(|file| !file.is_dir()).cloned());
            // With no record of it, one file or skill is taken for new. A whole library is not.
            let is_one_unit = is_one_file || path.join("SKILL.md").is_file();
            let is_known = *is_sure && is_one_unit || memory.folders.contains(path);
            for file in files {
                let version = memory.files.get(&file).cloned().or_else(|| told.version().filter(|_| file == *path));
                let version = version.or_else(|| match self.committed() {
                    Some(tree) => Some(tree.read_path(&self.project.inside(&file)?).and_then(Result::ok)),
                    None => is_known.then_some(None),
                });
                earlier.extend(version.map(|version| (file, version)));
            }
        }
        earlier
    }

    /// After the tool has run: the MUSTs and SHOULDs that it has brought.
    pub fn new_findings(&self, memory: &mut Memory, host: Host<'_>) -> Result<Vec<Finding>> {
        let mut overlay = Overlay::new();
        for (file, earlier) in self.earlier(memory) {
            let now = read(&file);
            if now != earlier {
                overlay.extend(self.project.inside(&file).map(|path| (path, earlier.map(Arc::new))));
                memory.files.insert(file, now);
            }
        }
        if overlay.is_empty() || !self.project.folder().exists() {
            return Ok(Vec::new());
        }
        let (head, cache) = (self.disk()?, reach::cache_of(&self.project));
        if let Some(cache) = &cache {
            reach::distrust(cache);
        }
        let base = head.overlaid(&overlay);
        let mut findings = audit::compare(&Comparing {
            base: &base,
            head,
            tip: &base,
            is_staged: true,
            selection: &self.project.selection(),
            policy: PolicyFrom::Author,
            org: host.org,
            whole: false,
            asking: Asking::default(),
            cache,
        })?
        .findings;
        let is_for_reviewers = |id: &str| FOR_REVIEWERS.contains(&id) || loosening::RULES.iter().any(|it| it.id == id);
        findings.retain(|found| found.needs_attention() && !is_for_reviewers(found.rule));
        Ok(findings)
    }
}
