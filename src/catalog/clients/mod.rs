//! What each client loads and budgets for. Every rule about clients reads this table.

mod confirmed;
mod unconfirmed;

use super::form::Form;
use crate::policy::config::ClientId;
use crate::text::paths;

/// How much room a client gives the list of skills.
#[derive(Clone, Copy, Debug)]
pub enum Listing {
    /// A percentage of the context window, with each description cut to so many characters.
    Share {
        percent: usize,
        description_chars: usize,
    },
    Fixed {
        chars: usize,
        skills: usize,
        overhead_chars: usize,
    },
    Unknown,
}

#[derive(Debug)]
pub struct Client {
    pub id: ClientId,
    pub name: &'static str,
    /// Where it looks in a project, the winner of a clash first.
    pub project_folders: &'static [&'static str],
    /// Folders and manifests that only this client reads.
    markers: &'static [&'static str],
    /// Frontmatter keys that it adds to the specification's.
    fields: &'static [&'static str],
    pub listing: Listing,
    /// Everything else that it loads. `agent_files` says how the patterns are written.
    files: Rows,
    /// Files that it is only said to load, or whose checks are not known. No rule says that one of these does not load.
    unconfirmed_files: Rows,
    /// Whether anything is known of what it refuses.
    pub is_confirmed: bool,
    /// The folders of a project that are there for it. A file in one that no row names is listed as unread.
    pub own_folders: &'static [&'static str],
    /// Where it keeps a user's files, from the home folder. The main one is first.
    pub homes: &'static [&'static str],
    /// The variable that moves the main one.
    pub home_variable: Option<&'static str>,
}

/// Where two rows fit a file, the first holds.
type Rows = &'static [(Form, &'static [&'static str])];

/// What a row leaves out.
const BLANK: Client = Client {
    id: ClientId::ClaudeCode,
    name: "",
    project_folders: &[],
    markers: &[],
    fields: &[],
    listing: Listing::Unknown,
    files: &[],
    unconfirmed_files: &[],
    is_confirmed: false,
    own_folders: &[],
    homes: &[],
    home_variable: None,
};

pub const SPEC_FIELDS: &[&str] = &["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

pub static CLIENTS: [Client; 27] = [
    confirmed::CLAUDE_CODE,
    confirmed::CODEX,
    confirmed::OPENCLAW,
    confirmed::HERMES,
    confirmed::FFT_NANO,
    confirmed::GEMINI,
    confirmed::CURSOR,
    confirmed::COPILOT,
    confirmed::OPENCODE,
    unconfirmed::WINDSURF,
    unconfirmed::DEVIN,
    unconfirmed::KIRO,
    unconfirmed::CLINE,
    unconfirmed::ROO,
    unconfirmed::AMP,
    unconfirmed::GOOSE,
    unconfirmed::JUNIE,
    unconfirmed::CONTINUE,
    unconfirmed::FACTORY,
    unconfirmed::ANTIGRAVITY,
    unconfirmed::QWEN,
    unconfirmed::ZED,
    unconfirmed::KILO,
    unconfirmed::AUGMENT,
    unconfirmed::PI,
    unconfirmed::AGENT_PLUGINS,
    unconfirmed::GITHUB_ACTIONS,
];

impl Client {
    pub fn of(id: ClientId) -> &'static Self {
        &CLIENTS[id as usize]
    }

    /// Each form with its patterns, and whether the row is confirmed.
    pub(super) fn rows(&self) -> impl Iterator<Item = (Form, &'static [&'static str], bool)> + use<> {
        let confirmed = self.files.iter().map(|&(form, patterns)| (form, patterns, true));
        confirmed.chain(self.unconfirmed_files.iter().map(|&(form, patterns)| (form, patterns, false)))
    }

    pub fn knows_field(&self, key: &str) -> bool {
        SPEC_FIELDS.contains(&key) || self.fields.contains(&key)
    }

    /// Whether `path` is one of this client's own folders or manifests.
    pub fn is_marked_by(&self, path: &str) -> bool {
        self.markers.iter().any(|marker| paths::strip_tail(path, marker).is_some())
    }
}

/// Every key that the specification or some client documents.
pub fn known_fields() -> impl Iterator<Item = &'static str> {
    CLIENTS.iter().map(|client| client.fields).chain([SPEC_FIELDS]).flatten().copied()
}

/// Whether some client looks for a project's skills in `skills` below a folder of this name.
pub fn keeps_skills_in(name: &str) -> bool {
    let mut folders = CLIENTS.iter().flat_map(|client| client.project_folders);
    folders.any(|folder| folder.strip_suffix("/skills") == Some(name))
}

/// The folders of a project that are there for some client.
pub fn own_folders() -> impl Iterator<Item = &'static str> {
    CLIENTS.iter().flat_map(|client| client.own_folders).copied()
}

/// The clients' folders in a user's home folder, which is a project too.
pub fn folders_at_home() -> impl Iterator<Item = &'static str> {
    CLIENTS.iter().flat_map(|client| client.homes).copied().chain(own_folders())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_in_the_order_of_the_ids() {
        assert!(super::CLIENTS.iter().enumerate().all(|(index, client)| client.id as usize == index));
    }
}
