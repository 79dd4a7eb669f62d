//! Where on this machine a client may find anything other than a skill, and which of those places we do not read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Machine;
use super::coverage::Coverage;
use super::folders::{real, system_folder};
use super::settings::Settings;
use crate::catalog::agent_files::{self, Base, Form, Pattern};
use crate::catalog::clients::{CLIENTS, Client};
use crate::catalog::installations::{AGENT_FILES, NOT_READ};
use crate::policy::config::ClientId::{self, *};
use crate::source::tree_path;
use crate::text::{count, paths};
use crate::unit::{AgentFile, Homes, Location};

const NEVER_READ: &str = "installed programs, and settings that come from a device policy or a vendor's server";

/// The places of one tree.
#[derive(Default)]
pub struct Places {
    /// Those that are there.
    pub present: BTreeSet<PathBuf>,
    /// Each folder that was looked in, with its places, there or not.
    sought: BTreeMap<String, BTreeSet<String>>,
}

impl Places {
    pub fn coverage(&self) -> Coverage {
        Coverage::of(self.sought.clone())
    }

    fn cover(&mut self, folder: &Path, place: &str) {
        self.sought.entry(tree_path(folder).trim_end_matches('/').to_owned()).or_default().insert(place.to_owned());
    }

    fn look(&mut self, folder: &Path, pattern: &Pattern) {
        let place = pattern.fixed_part();
        if !place.is_empty() {
            self.cover(folder, place);
        }
        // A client's own folder is full of its caches and logs, so it is never listed whole.
        let is_narrow = place.contains('/') || pattern.base == Base::Home && !place.is_empty();
        let wanted = if is_narrow { place } else { pattern.path.split("/**").next().unwrap_or_default() };
        self.present.extend(fitting(folder, wanted));
    }

    /// Where the disk ignores letter case, `Rules` and `rules` are one place, which must be read once.
    fn drop_other_spellings(&mut self) {
        let mut alike: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for place in &self.present {
            alike.entry(tree_path(place).to_lowercase()).or_default().push(place.clone());
        }
        for spellings in alike.values().filter(|spellings| spellings.len() > 1) {
            let (real, others): (Vec<_>, Vec<_>) = spellings.iter().partition(|place| is_spelled_as_on_disk(place));
            for other in others.into_iter().skip(usize::from(real.is_empty())) {
                self.present.remove(other);
            }
        }
    }
}

fn is_spelled_as_on_disk(path: &Path) -> bool {
    let entries = path.parent().and_then(|folder| folder.read_dir().ok());
    entries.is_none_or(|entries| entries.flatten().any(|entry| entry.path() == path))
}

/// What `pattern` fits in `folder`.
pub(super) fn fitting(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut found = vec![folder.to_owned()];
    for name in pattern.split('/') {
        let Some((start, end)) = name.split_once('*') else {
            found = found.iter().map(|folder| folder.join(name)).filter(|path| path.exists()).collect();
            continue;
        };
        let fits = |name: &str| name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end));
        let entries = found.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
        found = entries.filter(|entry| fits(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect();
    }
    found.sort();
    found
}

/// OpenClaw's agent writes one in `memory` each day.
pub fn is_daily_note(unit: &Location) -> bool {
    let mut parts = unit.parts.iter();
    parts.any(|file| {
        file.clients().eq([Openclaw]) && paths::below(&file.root, paths::parent(&file.path)) == Some("memory")
    })
}

impl Machine {
    /// The files and folders in which agent files can be. Adds to `homes` the files that only a machine has.
    pub(super) fn agent_places(&self, only: Option<ClientId>, settings: &Settings, homes: &mut Homes) -> Places {
        let is_chosen = |client: ClientId| only.is_none_or(|only| only == client);
        let mut places = Places::default();
        places.present.extend(homes.plugins.iter().map(|(_, plugin)| self.top.join(plugin)));
        // A session can start in the home folder, and Claude Code reads its system folder as it does a project.
        let mut projects = self.projects.clone();
        if !self.is_listed_project {
            projects.extend(system_folder(ClaudeCode).map(real).into_iter().chain([self.home.clone()]));
        }
        let own: BTreeMap<ClientId, Vec<PathBuf>> =
            CLIENTS.iter().map(|client| (client.id, self.own_folders(client.id))).collect();
        for pattern in agent_files::patterns().iter().filter(|it| it.form != Form::Marketplace && is_chosen(it.client))
        {
            let folders = match pattern.base {
                Base::Home => &own[&pattern.client],
                Base::Project => &projects,
                Base::Plugin | Base::Loose => continue,
            };
            for folder in folders {
                places.look(folder, pattern);
            }
        }
        for library in self.possible_libraries(only, settings) {
            places.cover(&library, "");
        }
        if !self.is_listed_project {
            self.add_own_files(only, settings, homes, &mut places);
        }
        places.drop_other_spellings();
        places
    }

    fn add_own_files(&self, only: Option<ClientId>, settings: &Settings, homes: &mut Homes, places: &mut Places) {
        let is_chosen = |client: ClientId| only.is_none_or(|only| only == client);
        for &(client, form, patterns) in AGENT_FILES.iter().filter(|(client, ..)| is_chosen(*client)) {
            for (start, rest) in patterns.iter().filter_map(|pattern| pattern.split_once('/')) {
                for folder in self.starts(client, start, settings).into_iter().map(real) {
                    places.cover(&folder, paths::ancestors(rest).find(|part| !part.contains('*')).unwrap_or(rest));
                    for file in fitting(&folder, rest).into_iter().filter(|file| !file.is_dir()) {
                        homes.files.extend(self.agent_file(client, form, &folder, &file, &real(file.clone())));
                        places.present.insert(file);
                    }
                }
            }
        }
        for (client, file) in self.files_with_secrets().into_iter().filter(|(client, _)| is_chosen(*client)) {
            places.cover(&file, "");
            if file.is_file() {
                let folder = file.parent().unwrap_or(&file);
                homes.files.extend(self.agent_file(client, Form::Servers, folder, &file, &file));
            }
        }
    }

    /// `client` finds the file `real` at `seen`.
    fn agent_file(&self, client: ClientId, form: Form, root: &Path, seen: &Path, real: &Path) -> Option<AgentFile> {
        let readers = vec![(client, self.inside(seen)?)];
        let (path, root) = (self.inside(real)?, self.inside(root)?);
        Some(AgentFile { path, form, base: Base::Home, root, readers, is_confirmed: client == ClaudeCode })
    }

    /// The places from which a client may load something, and that this run does not read, in words.
    pub(super) fn not_read(&self, only: Option<ClientId>, settings: &Settings, has_projects: bool) -> Vec<String> {
        let mut all = Vec::new();
        let others = self.listed_projects(only).len();
        if others > 0 && !has_projects {
            all.push(format!("{} (add --all-projects)", count(others, "other project")));
        }
        for file in self.damaged_project_records(only).iter().filter_map(|file| self.inside(file)) {
            all.push(format!("any project that only `{}` lists, since that cannot be read", self.shown(&file)));
        }
        for plugin in self.plugins_of_unknown_version(settings) {
            all.push(format!("the older versions of `{plugin}`, since no record says which one is installed"));
        }
        all.extend(only.map(|only| format!("the files of clients other than {}", Client::of(only).name)));
        for &(client, pattern, words) in NOT_READ.iter().filter(|(client, ..)| only.is_none_or(|it| it == *client)) {
            let (start, rest) = pattern.split_once('/').unwrap_or_default();
            if self.starts(client, start, settings).iter().any(|folder| !fitting(folder, rest).is_empty()) {
                all.push(words.to_owned());
            }
        }
        all.push(NEVER_READ.to_owned());
        all
    }
}
