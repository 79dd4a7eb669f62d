//! The projects that the clients' own records list.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::excerpt::Excerpt;
use super::folders::up_to_repository;
use super::{Machine, settings};
use crate::catalog::clients::CLIENTS;
use crate::catalog::installations::PROJECT_RECORDS;
use crate::disk::RealPath;
use crate::policy::config::ClientId::{self, *};
use crate::syntax::data::Node;

impl Machine {
    /// The files of which only the servers are read.
    pub(super) fn files_with_secrets(&self) -> Vec<(ClientId, PathBuf)> {
        let (claude, openclaw) = (self.real_folder(ClaudeCode), self.real_folder(Openclaw));
        vec![
            (ClaudeCode, self.home.join(".claude.json")),
            // Where `CLAUDE_CONFIG_DIR` puts it, and where early releases had it.
            (ClaudeCode, claude.join(".claude.json")),
            (ClaudeCode, claude.join(".config.json")),
            (Openclaw, openclaw.join("openclaw.json")),
        ]
    }

    pub(super) fn excerpts(&self) -> &[Excerpt] {
        let read = |(client, file): (ClientId, PathBuf)| Excerpt::read(client, &file);
        self.excerpts.get_or_init(|| self.files_with_secrets().into_iter().filter_map(read).collect())
    }

    /// The folders of every project that a client lists and that is still there, other than the current one.
    pub(super) fn listed_projects(&self, only: Option<ClientId>) -> Vec<PathBuf> {
        let is_chosen = |client: ClientId| only.is_none_or(|only| only == client);
        let excerpts = self.excerpts().iter().filter(|excerpt| is_chosen(excerpt.client));
        let mut written: Vec<PathBuf> = excerpts.flat_map(|excerpt| excerpt.projects.clone()).collect();
        for &(client, file, key) in PROJECT_RECORDS.iter().filter(|(client, ..)| is_chosen(*client)) {
            let Some(Ok(root)) = settings::parse(&self.folder(client).join(file)) else { continue };
            let Some(record) = key.map_or(Some(&root), |key| root.get(key)) else { continue };
            let folders = record.entries().iter().map(|(folder, _)| folder).chain(record.items());
            written.extend(folders.filter_map(Node::as_str).map(PathBuf::from));
        }
        let mut folders = BTreeSet::new();
        for folder in written.iter().filter(|path| path.is_absolute()).filter_map(|path| path.real_path().ok()) {
            folders.extend(up_to_repository(&folder).map(Path::to_owned));
        }
        let clients: Vec<PathBuf> = CLIENTS.iter().map(|client| self.real_folder(client.id)).collect();
        let is_read_anyway =
            |folder: &PathBuf| *folder == self.home || self.projects.contains(folder) || clients.contains(folder);
        folders.into_iter().filter(|folder| folder.is_dir() && !is_read_anyway(folder)).collect()
    }

    /// The clients' records of projects that are there, and cannot be read.
    pub(super) fn damaged_project_records(&self, only: Option<ClientId>) -> Vec<PathBuf> {
        let excerpts = self.excerpts().iter().filter(|excerpt| excerpt.client == ClaudeCode && excerpt.text.is_err());
        let records = PROJECT_RECORDS.iter().map(|&(client, file, _)| (client, self.real_folder(client).join(file)));
        let damaged = records.filter(|(_, file)| matches!(settings::parse(file), Some(Err(_))));
        let all = excerpts.map(|excerpt| (excerpt.client, excerpt.file.clone())).chain(damaged);
        all.filter(|(client, _)| only.is_none_or(|only| only == *client)).map(|(_, file)| file).collect()
    }

    /// The machine as far as it is one listed project's.
    pub(super) fn narrowed_to(&self, project: PathBuf) -> Self {
        Self { projects: vec![project], roots: Vec::new(), is_listed_project: true, ..self.clone() }
    }
}
