//! Finds a client's program, and never one that came with what is audited.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Agent;
use crate::disk::{self, RealPath};

/// What marks a folder as a skill or a plugin, whose `bin` a client may have put on the `PATH`.
const UNIT_MARKS: &[&str] = &["SKILL.md", ".claude-plugin", ".codex-plugin", ".cursor-plugin", "gemini-extension.json"];

pub struct Search {
    audited: Vec<PathBuf>,
    home: Option<PathBuf>,
}

impl Search {
    /// `given` are the paths to audit. The repositories of those and of the current folder count too.
    pub fn outside(given: &[PathBuf]) -> Self {
        let mut search = Self { audited: Vec::new(), home: disk::real_home() };
        let given: Vec<PathBuf> = given.iter().filter_map(|path| path.real_path().ok()).collect();
        let here = Path::new(".").real_path().ok();
        let repositories =
            given.iter().chain(&here).flat_map(|path| path.ancestors()).filter(|above| above.join(".git").exists());
        // Many people work from their home folder or keep it in git, and install their programs there.
        let projects = repositories
            .chain(here.as_deref().filter(|_| given.is_empty()))
            .filter(|folder| !search.holds_home(folder));
        search.audited = projects.map(Path::to_owned).chain(given.iter().cloned()).collect();
        search
    }

    fn holds_home(&self, folder: &Path) -> bool {
        folder.parent().is_none() || self.home.as_ref().is_some_and(|home| home.starts_with(folder))
    }

    /// Whether the author of what is audited could have written `path`, or a link on the way to it.
    pub fn is_audited(&self, path: &Path) -> bool {
        let is_in_unit = |above: &Path| {
            !self.holds_home(above)
                && (above.ends_with("plugins/cache") || UNIT_MARKS.iter().any(|mark| above.join(mark).exists()))
        };
        let mut steps = path.ancestors().filter_map(|step| step.real_path().ok());
        steps.any(|real| self.audited.iter().any(|folder| real.starts_with(folder))) || path.ancestors().any(is_in_unit)
    }

    /// The folders of the `PATH` that may be used. A relative one leads into the current folder.
    fn folders(&self) -> Vec<PathBuf> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&path).filter(|folder| folder.is_absolute() && !self.is_audited(folder)).collect()
    }

    pub(super) fn path(&self) -> OsString {
        std::env::join_paths(self.folders()).unwrap_or_default()
    }

    pub fn find(&self, agent: Agent) -> Result<PathBuf, String> {
        let name = agent.name();
        let mut usable = which::which_in_global(name, Some(self.path())).into_iter().flatten();
        usable.find(|program| !self.is_audited(program)).ok_or_else(|| match which::which(name) {
            Ok(program) => {
                format!("{} is among the audited files, and is not run; install `{name}` elsewhere", program.display())
            }
            Err(_) => format!("`{name}` is not on the PATH; install it, or choose another judge"),
        })
    }
}
